//! Compiled matches.

use std::ops::Range;

use fanfold_mapping::{Condition, Input, Match, limits};
use fanfold_values::compile_regex;
use fanfold_values::scan::ByteRanges;
use regex::bytes::Regex;

use crate::encoding::Encoding;
use crate::label::Label;
use crate::line::{Line, width_of};
use crate::mask::{Block, Slot, has_outline, is_start, is_written_out, mask_length, nearly_fits, telling_slots};
use crate::sieve::Gate;

/// Positions to either side within which a damaged label is looked for, and characters if it may be anywhere.
const NEAR: u32 = 2;
const SEARCHED: usize = 500;
/// Fewer digits and letters than this are nearly anywhere.
const TELLING: usize = 3;

/// What a match may look at.
pub(crate) trait Scene {
    /// The line being tried (0) or one that follows it, with its page and its line on that page.
    fn line(&self, nth: usize) -> Option<(&Line, u64, u64)>;
    /// A column of the open record at a depth.
    fn ancestor(&self, depth: usize, column: usize) -> &[u8];
}

/// Finds `record.field` among the ancestors, as a depth and a column.
pub(crate) type Resolver<'a> = &'a dyn Fn(&str) -> Option<(usize, usize)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Matcher(Vec<Test>);

#[derive(Clone, Debug)]
struct Test {
    nth: usize,
    not: bool,
    what: What,
}

#[derive(Clone, Debug)]
enum What {
    At {
        position: u32,
        pattern: Pattern,
        covers: Option<Range<u32>>,
    },
    Bytes(Range<u32>, Vec<u8>),
    Ancestor {
        depth: usize,
        column: usize,
        pattern: Pattern,
    },
    PageLine {
        line: u64,
        every: u64,
    },
    Any(Vec<Matcher>),
    /// One of them stands on the line.
    Labels(Vec<Label>),
}

#[derive(Clone, Debug)]
enum Pattern {
    /// Tried where the text starts. If it is all ASCII, it is in blocks too.
    Mask(Vec<Slot>, Option<Vec<Block>>),
    MaskAnywhere(Vec<Slot>),
    Regex(Regex),
}

impl Matcher {
    pub fn new(matching: &Match, input: &Input, encoding: &Encoding, resolve: Resolver) -> Result<Self, String> {
        let compile = |test: &Condition| {
            let what = if let Some(line) = test.page_line {
                What::PageLine { line: line.into(), every: test.every_pages.unwrap_or(1).into() }
            } else if !test.any.is_empty() {
                What::Any(
                    test.any.iter().map(|each| Self::new(each, input, encoding, resolve)).collect::<Result<_, _>>()?,
                )
            } else if let Some(bytes) = test.bytes() {
                if !input.binary {
                    return Err("hex is for binary data; set binary in input".into());
                }
                let start = test.start.unwrap_or(1) - 1;
                What::Bytes(start..start.saturating_add(bytes.len() as u32), bytes)
            } else if let Some(path) = &test.field {
                let (depth, column) = resolve(path).ok_or(format!("no ancestor has the field \"{path}\""))?;
                What::Ancestor { depth, column, pattern: Pattern::new(test)? }
            } else {
                let position = test.start.unwrap_or(1) - 1;
                let label = test.text.as_deref().filter(|_| test.start.is_some() && !test.not);
                let covers = label.map(|text| position..position.saturating_add(width_of_text(text, input, encoding)));
                What::At { position, pattern: Pattern::new(test)?, covers }
            };
            Ok(Test { nth: test.line as usize - 1, not: test.not, what })
        };
        matching.0.iter().map(compile).collect::<Result<_, String>>().map(Self)
    }

    pub fn of_labels(labels: Vec<Label>) -> Self {
        Self(vec![Test { nth: 0, not: false, what: What::Labels(labels) }])
    }

    pub fn gate(&self) -> Option<Gate<impl Fn(char) -> bool>> {
        let gates = self.0.iter().filter(|test| test.nth == 0 && !test.not).filter_map(|test| match &test.what {
            What::At { position, pattern: Pattern::Mask(slots, _), .. } => {
                let nth = slots.iter().position(|slot| !matches!(slot, Slot::Blank | Slot::Anything))?;
                Some(Gate::Byte { position: *position as usize + nth, admits: move |byte| slots[nth].fits(byte) })
            }
            What::PageLine { line, .. } => Some(Gate::PageLine(*line)),
            _ => None,
        });
        gates.min_by_key(|gate| matches!(gate, Gate::Byte { .. }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn holds(&self, scene: &impl Scene) -> bool {
        self.0.iter().all(|test| test.holds(scene))
    }

    /// As [`holds`](Self::holds), and quicker for masks. `line` is the scene's first.
    #[inline]
    pub fn holds_on(&self, line: &Line, scene: &impl Scene) -> bool {
        let plain_len = if line.is_plain() { line.text().len() } else { 0 };
        self.0.iter().all(|test| match &test.what {
            What::At { position, pattern: Pattern::Mask(slots, Some(blocks)), .. }
                if test.nth == 0 && *position as usize + slots.len() <= plain_len =>
            {
                let fits =
                    |(nth, block): (usize, &Block)| block.fits(line, *position as usize + nth * ByteRanges::LANES);
                blocks.iter().enumerate().all(fits) != test.not
            }
            _ => test.holds(scene),
        })
    }

    /// The masks and texts that the record's first line must have, each with its position if it has one.
    fn masks(&self) -> impl Iterator<Item = (Option<u32>, &[Slot])> {
        self.0.iter().filter(|test| test.nth == 0 && !test.not).filter_map(|test| match &test.what {
            What::At { position, pattern: Pattern::Mask(slots, _), .. } => Some((Some(*position), slots.as_slice())),
            What::At { pattern: Pattern::MaskAnywhere(slots), .. } => Some((None, slots.as_slice())),
            _ => None,
        })
    }

    fn alternatives(&self) -> impl Iterator<Item = &[Self]> {
        let of_test = |test| {
            if let &Test { not: false, what: What::Any(ref all), .. } = test { Some(all.as_slice()) } else { None }
        };
        self.0.iter().filter_map(of_test)
    }

    /// Whether the line has its masks and texts, but for a slip or a small shift, and is not ruled out.
    pub fn nearly_holds(&self, line: &Line, scene: &impl Scene) -> bool {
        let is_near = |(position, slots): (Option<u32>, &[Slot])| match position {
            Some(position) => {
                let start = line.drifted(position).saturating_sub(NEAR);
                nearly_fits(slots, characters(line, start).take(slots.len() + 2 * NEAR as usize))
                    || is_written_out(slots, characters(line, line.drifted(position)))
            }
            None => nearly_fits(slots, characters(line, 0).take(SEARCHED.min(line.width() as usize))),
        };
        let is_telling = self.masks().map(|(_, slots)| telling_slots(slots)).sum::<usize>() >= TELLING;
        let has_near = |all: &[Self]| all.iter().any(|each| each.nearly_holds(line, scene));
        let is_ruled_out = self.0.iter().any(|test| test.not && !test.holds(scene));
        !is_ruled_out && self.masks().all(is_near) && (is_telling || self.alternatives().any(has_near))
    }

    /// Whether it says where on the line ink must be.
    pub fn has_outline(&self) -> bool {
        self.masks().any(|(position, _)| position.is_some())
            || self.alternatives().any(|all| all.iter().all(Self::has_outline))
    }

    pub fn outline_holds(&self, line: &Line) -> bool {
        let holds = |(position, slots): (Option<u32>, &[Slot])| {
            position.is_none_or(|position| has_outline(slots, characters(line, line.drifted(position))))
        };
        self.masks().all(holds) && self.alternatives().all(|all| all.iter().any(|each| each.outline_holds(line)))
    }

    /// The positions on a line of the record that labels account for: those that must be there, and
    /// with a scene also those of the alternatives that hold.
    pub fn covers(&self, nth: usize, scene: Option<&impl Scene>, found: &mut Vec<Range<u32>>) {
        for test in self.0.iter().filter(|test| !test.not) {
            match (&test.what, scene) {
                (What::At { covers: Some(range), .. } | What::Bytes(range, _), _) if test.nth == nth => {
                    found.push(range.clone())
                }
                (What::Any(alternatives), Some(seen)) => {
                    alternatives.iter().filter(|each| each.holds(seen)).for_each(|each| each.covers(nth, scene, found));
                }
                _ => {}
            }
        }
    }
}

/// From a position on, and then blanks without end.
fn characters(line: &Line, position: u32) -> impl Iterator<Item = char> {
    line.glyphs(position).map(|glyph| glyph.character).chain(std::iter::repeat(' '))
}

pub(crate) fn width_of_text(text: &str, input: &Input, encoding: &Encoding) -> u32 {
    let mut bytes = Vec::new();
    let mut width = |character: char| {
        bytes.clear();
        // A character that the encoding lacks never matches, so its width is of no account.
        let _ = encoding.encode(character.encode_utf8(&mut [0; 4]), &mut bytes);
        width_of(character, bytes.len(), input.positions)
    };
    text.chars().map(&mut width).sum()
}

impl Test {
    fn holds(&self, scene: &impl Scene) -> bool {
        let found = match &self.what {
            What::At { position, pattern, .. } => scene.line(self.nth).is_some_and(|(line, ..)| {
                let text = line.text().bytes();
                line.offset(line.drifted(*position)).is_ok_and(|start| match pattern {
                    Pattern::Mask(slots, _) => mask_length(slots, &text[start..]).is_some(),
                    // Editors strip the blanks at a line's end, so a match may not depend on them.
                    Pattern::Regex(regex) => regex.is_match(&text[start..line.trim(start..text.len()).end]),
                    Pattern::MaskAnywhere(slots) => {
                        (0..=text.len()).any(|at| is_start(text, at) && mask_length(slots, &text[at..]).is_some())
                    }
                })
            }),
            What::Bytes(range, bytes) => {
                scene.line(self.nth).is_some_and(|(line, ..)| line.bytes(range.clone()) == bytes)
            }
            What::Ancestor { depth, column, pattern } => {
                let value = scene.ancestor(*depth, *column);
                match pattern {
                    Pattern::Mask(slots, _) | Pattern::MaskAnywhere(slots) => {
                        mask_length(slots, value) == Some(value.len())
                    }
                    Pattern::Regex(regex) => regex.is_match(value),
                }
            }
            What::PageLine { line, every } => scene
                .line(self.nth)
                .is_some_and(|(_, page, page_line)| page_line == *line && page.saturating_sub(1) % every == 0),
            What::Any(alternatives) => alternatives.iter().any(|each| each.holds(scene)),
            What::Labels(labels) => scene
                .line(0)
                .is_some_and(|(line, ..)| labels.iter().any(|label| label.find_in(line, line.body()).next().is_some())),
        };
        found != self.not
    }
}

impl Pattern {
    fn new(test: &Condition) -> Result<Self, String> {
        let literal = |character: char| match character {
            ' ' => Slot::Blank,
            _ if test.ignore_case => Slot::EitherCase(character),
            _ => Slot::Exactly(character),
        };
        let slots: Vec<Slot> = match (&test.text, &test.mask, &test.regex) {
            (Some(text), ..) => text.chars().map(literal).collect(),
            (_, Some(mask), _) => {
                let mut characters = mask.chars();
                let mut slots = Vec::new();
                while let Some(character) = characters.next() {
                    slots.push(match character {
                        '#' => Slot::Digit,
                        'A' => Slot::Letter,
                        '_' => Slot::Blank,
                        '*' => Slot::Ink,
                        '?' => Slot::Anything,
                        '\\' => literal(
                            characters
                                .next()
                                .ok_or(format!("the mask {mask} ends in \\; write \\\\ for a backslash"))?,
                        ),
                        other => literal(other),
                    });
                }
                slots
            }
            (.., regex) => return compile_regex(regex.as_deref().unwrap_or(""), test.ignore_case).map(Self::Regex),
        };
        if slots.len() > limits::MATCH_CHARACTERS {
            return Err(format!("a text or a mask may have at most {} characters", limits::MATCH_CHARACTERS));
        }
        let blocks = slots.chunks(ByteRanges::LANES).map(Block::new).collect();
        Ok(if test.start.is_some() { Self::Mask(slots, blocks) } else { Self::MaskAnywhere(slots) })
    }
}

/// A match that looks at one line's text alone.
#[derive(Clone, Debug)]
pub struct LineTest(Matcher);

impl LineTest {
    pub fn nearly_holds(&self, line: &Line) -> bool {
        self.0.nearly_holds(line, line)
    }

    pub fn new(matching: &Match, input: &Input) -> Result<Self, String> {
        Matcher::new(matching, input, &Encoding::for_label(input.encoding_label())?, &|_| None).map(Self)
    }

    pub fn holds(&self, line: &Line) -> bool {
        self.0.holds(line)
    }
}

/// The lines at which a stretch of a file starts and ends.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub from: Option<LineTest>,
    pub until: Option<LineTest>,
}

impl Bounds {
    pub fn new(from: &Match, until: &Match, input: &Input) -> Result<Self, String> {
        let compile = |matching: &Match| (!matching.is_empty()).then(|| LineTest::new(matching, input)).transpose();
        Ok(Self { from: compile(from)?, until: compile(until)? })
    }

    pub fn starts_at(&self, line: &Line) -> bool {
        self.from.as_ref().is_some_and(|test| test.holds(line))
    }

    pub fn ends_at(&self, line: &Line) -> bool {
        self.until.as_ref().is_some_and(|test| test.holds(line))
    }
}

impl Scene for Line {
    fn line(&self, nth: usize) -> Option<(&Line, u64, u64)> {
        (nth == 0).then_some((self, 0, 0))
    }

    fn ancestor(&self, _depth: usize, _column: usize) -> &[u8] {
        &[]
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::sieve::Sieve;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn the_quick_ways_agree_with_the_general_one(
            mask in "\\?{0,18}[#A_*?bB@`1 \t\u{212A}]{1,2}\\?{0,18}",
            text in "[bBk@`1 \t\\x00\\x11]{0,44}é?",
            (start, ignore_case, not) in (1..4_u32, any::<bool>(), any::<bool>()),
        ) {
            let condition = Condition { start: Some(start), mask: Some(mask), ignore_case, not, ..Condition::default() };
            let (LineTest(matcher), line) = (LineTest::new(&Match(vec![condition]), &Input::default()).unwrap(), Line::from_text(&text));
            prop_assert_eq!(matcher.holds_on(&line, &line), matcher.holds(&line));
            let passes = Sieve::new([matcher.gate()].into_iter()).passing(&line, 1).take_first() == Some(0);
            prop_assert!(passes || !matcher.holds(&line));
        }
    }
}
