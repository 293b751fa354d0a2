//! Compiled matches.

use std::ops::Range;

use fanfold_mapping::{Condition, Input, Match, limits};
use fanfold_values::scan::ByteRanges;
use fanfold_values::{compile_regex, is_blank};
use regex::bytes::Regex;

use crate::encoding::Encoding;
use crate::line::{Line, width_of};
use crate::sieve::Gate;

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
    At { position: u32, pattern: Pattern, covers: Option<Range<u32>> },
    Ancestor { depth: usize, column: usize, pattern: Pattern },
    PageLine { line: u64, every: u64 },
    Any(Vec<Matcher>),
}

#[derive(Clone, Debug)]
enum Pattern {
    /// Tried where the text starts. If it is all ASCII, it is in blocks too.
    Mask(Vec<Slot>, Option<Vec<Block>>),
    MaskAnywhere(Vec<Slot>),
    Regex(Regex),
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    Digit,
    Letter,
    Blank,
    Ink,
    Anything,
    Exactly(char),
    EitherCase(char),
}

/// Sixteen slots, to be tried on a plain line at once.
#[derive(Clone, Debug)]
struct Block {
    ranges: ByteRanges,
    /// A bit for each slot that asks for a blank or for ink, and a bit for each that asks for ink.
    minds_ink: u64,
    ink: u64,
}

impl Block {
    fn new(slots: &[Slot]) -> Option<Self> {
        let mut block = Self { ranges: ByteRanges::ANY, minds_ink: 0, ink: 0 };
        for (lane, slot) in slots.iter().enumerate() {
            match *slot {
                Slot::Digit => block.ranges.set(lane, b'0'..=b'9', false),
                Slot::Letter => block.ranges.set(lane, b'a'..=b'z', true),
                Slot::Blank | Slot::Ink => {
                    block.minds_ink |= 1 << lane;
                    block.ink |= u64::from(matches!(slot, Slot::Ink)) << lane;
                }
                Slot::Anything => {}
                Slot::Exactly(wanted) | Slot::EitherCase(wanted) => {
                    let wanted = u8::try_from(wanted).ok().filter(u8::is_ascii)?;
                    let folds = matches!(slot, Slot::EitherCase(_)) && wanted.is_ascii_alphabetic();
                    let wanted = if folds { wanted.to_ascii_lowercase() } else { wanted };
                    block.ranges.set(lane, wanted..=wanted, folds);
                }
            }
        }
        Some(block)
    }

    #[inline(always)]
    fn fits(&self, line: &Line, at: usize) -> bool {
        self.ranges.hold(line.text().slice(at, at)) && line.ink_word(at, ByteRanges::LANES) & self.minds_ink == self.ink
    }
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

    /// The positions on a line of the record that labels account for: those that must be there, and
    /// with a scene also those of the alternatives that hold.
    pub fn covers(&self, nth: usize, scene: Option<&impl Scene>, found: &mut Vec<Range<u32>>) {
        for test in self.0.iter().filter(|test| !test.not) {
            match (&test.what, scene) {
                (What::At { covers: Some(range), .. }, _) if test.nth == nth => found.push(range.clone()),
                (What::Any(alternatives), Some(seen)) => {
                    alternatives.iter().filter(|each| each.holds(seen)).for_each(|each| each.covers(nth, scene, found));
                }
                _ => {}
            }
        }
    }
}

fn width_of_text(text: &str, input: &Input, encoding: &Encoding) -> u32 {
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
                line.offset(*position).is_ok_and(|start| match pattern {
                    Pattern::Mask(slots, _) => mask_length(slots, &text[start..]).is_some(),
                    // Editors strip the blanks at a line's end, so a match may not depend on them.
                    Pattern::Regex(regex) => regex.is_match(&text[start..line.trim(start..text.len()).end]),
                    Pattern::MaskAnywhere(slots) => {
                        (0..=text.len()).any(|at| is_start(text, at) && mask_length(slots, &text[at..]).is_some())
                    }
                })
            }),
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

impl Slot {
    #[inline(always)]
    fn fits(self, character: char) -> bool {
        #[inline(never)]
        fn differ_only_in_case(one: char, other: char) -> bool {
            one.to_lowercase().eq(other.to_lowercase())
        }

        match self {
            Self::Exactly(wanted) => character == wanted,
            Self::Blank => is_blank(character),
            Self::Digit => character.is_ascii_digit(),
            Self::Letter => character.is_alphabetic(),
            Self::Ink => !is_blank(character),
            Self::Anything => true,
            Self::EitherCase(wanted) => character == wanted || differ_only_in_case(character, wanted),
        }
    }
}

#[inline]
fn is_start(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(|byte| byte & 0xC0 != 0x80)
}

/// The bytes of `text` that the mask takes, if it fits the text's start. Past its end are blanks.
#[inline]
fn mask_length(slots: &[Slot], text: &[u8]) -> Option<usize> {
    let mut at = 0;
    for slot in slots {
        let (character, len) = match text.get(at) {
            None => (' ', 0),
            Some(&byte) if byte.is_ascii() => (byte.into(), 1),
            Some(&lead) => {
                let len = lead.leading_ones() as usize;
                (std::str::from_utf8(text.get(at..at + len)?).ok()?.chars().next()?, len)
            }
        };
        if !slot.fits(character) {
            return None;
        }
        at += len;
    }
    Some(at)
}

/// A match that looks at one line's text alone.
#[derive(Clone, Debug)]
pub struct LineTest(Matcher);

impl LineTest {
    pub fn new(matching: &Match, input: &Input) -> Result<Self, String> {
        Matcher::new(matching, input, &Encoding::for_label(input.encoding_label())?, &|_| None).map(Self)
    }

    pub fn holds(&self, line: &Line) -> bool {
        self.0.holds(line)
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
