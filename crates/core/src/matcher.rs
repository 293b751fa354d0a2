//! Compiled matches.
//!
//! `holds` is the rule. `holds_on` and the prefilter are quicker ways to the same answer, which the test below keeps
//! them to. `nearly_holds` never gives a line to a record type: it tells a damaged line from an unrelated one.

use std::ops::Range;

use fanfold_mapping::{Condition, Input, Match, limits};
use fanfold_values::compile_regex;
use fanfold_values::scan::ByteRanges;
use regex::bytes::Regex;

use crate::encoding::Encoding;
use crate::label::Label;
use crate::line::{Line, width_of};
use crate::mask::{
    Block, CharClass, has_outline, is_start, is_written_out, mask_length, nearly_fits, specific_classes,
};
use crate::prefilter::Requirement;

/// Positions to either side within which a damaged label is looked for, and characters if it may be anywhere.
const NEAR: u32 = 2;
const SEARCHED: usize = 500;
/// Fewer digits and letters than this are nearly anywhere.
const LEAST_SPECIFIC: usize = 3;

/// What a match may look at.
pub(crate) trait MatchContext {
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
    predicate: Predicate,
}

#[derive(Clone, Debug)]
enum Predicate {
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
    Mask(Vec<CharClass>, Option<Vec<Block>>),
    MaskAnywhere(Vec<CharClass>),
    Regex(Regex),
}

impl Matcher {
    pub fn new(matching: &Match, input: &Input, encoding: &Encoding, resolve: Resolver) -> Result<Self, String> {
        let compile = |test: &Condition| {
            let predicate = if let Some(line) = test.page_line {
                Predicate::PageLine { line: line.into(), every: test.every_pages.unwrap_or(1).into() }
            } else if !test.any.is_empty() {
                Predicate::Any(
                    test.any.iter().map(|each| Self::new(each, input, encoding, resolve)).collect::<Result<_, _>>()?,
                )
            } else if let Some(bytes) = test.bytes() {
                if !input.binary {
                    return Err("hex is for binary data; set binary in input".into());
                }
                let start = test.start.unwrap_or(1) - 1;
                Predicate::Bytes(start..start.saturating_add(bytes.len() as u32), bytes)
            } else if let Some(path) = &test.field {
                let (depth, column) = resolve(path).ok_or(format!("no ancestor has the field \"{path}\""))?;
                Predicate::Ancestor { depth, column, pattern: Pattern::new(test)? }
            } else {
                let position = test.start.unwrap_or(1) - 1;
                let label = test.text.as_deref().filter(|_| test.start.is_some() && !test.not);
                let covers = label.map(|text| position..position.saturating_add(width_of_text(text, input, encoding)));
                Predicate::At { position, pattern: Pattern::new(test)?, covers }
            };
            Ok(Test { nth: test.line as usize - 1, not: test.not, predicate })
        };
        matching.0.iter().map(compile).collect::<Result<_, String>>().map(Self)
    }

    pub fn of_labels(labels: Vec<Label>) -> Self {
        Self(vec![Test { nth: 0, not: false, predicate: Predicate::Labels(labels) }])
    }

    pub fn requirement(&self) -> Option<Requirement<impl Fn(char) -> bool>> {
        let requirements =
            self.0.iter().filter(|test| test.nth == 0 && !test.not).filter_map(|test| match &test.predicate {
                Predicate::At { position, pattern: Pattern::Mask(classes, _), .. } => {
                    let nth =
                        classes.iter().position(|class| !matches!(class, CharClass::Blank | CharClass::Anything))?;
                    Some(Requirement::Byte {
                        position: *position as usize + nth,
                        admits: move |byte| classes[nth].fits(byte),
                    })
                }
                Predicate::PageLine { line, .. } => Some(Requirement::PageLine(*line)),
                _ => None,
            });
        requirements.min_by_key(|requirement| matches!(requirement, Requirement::Byte { .. }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn holds(&self, context: &impl MatchContext) -> bool {
        self.0.iter().all(|test| test.holds(context))
    }

    /// As [`holds`](Self::holds), and quicker for masks. `line` is the first in the context.
    #[inline]
    pub fn holds_on(&self, line: &Line, context: &impl MatchContext) -> bool {
        let plain_len = if line.is_plain() { line.text().len() } else { 0 };
        self.0.iter().all(|test| match &test.predicate {
            Predicate::At { position, pattern: Pattern::Mask(classes, Some(blocks)), .. }
                if test.nth == 0 && *position as usize + classes.len() <= plain_len =>
            {
                let fits =
                    |(nth, block): (usize, &Block)| block.fits(line, *position as usize + nth * ByteRanges::LANES);
                blocks.iter().enumerate().all(fits) != test.not
            }
            _ => test.holds(context),
        })
    }

    /// The masks and texts that the record's first line must have, each with its position if it has one.
    fn masks(&self) -> impl Iterator<Item = (Option<u32>, &[CharClass])> {
        self.0.iter().filter(|test| test.nth == 0 && !test.not).filter_map(|test| match &test.predicate {
            Predicate::At { position, pattern: Pattern::Mask(classes, _), .. } => {
                Some((Some(*position), classes.as_slice()))
            }
            Predicate::At { pattern: Pattern::MaskAnywhere(classes), .. } => Some((None, classes.as_slice())),
            _ => None,
        })
    }

    fn alternatives(&self) -> impl Iterator<Item = &[Self]> {
        let of_test = |test| {
            if let &Test { not: false, predicate: Predicate::Any(ref all), .. } = test {
                Some(all.as_slice())
            } else {
                None
            }
        };
        self.0.iter().filter_map(of_test)
    }

    /// Whether the line has its masks and texts, but for a slip or a small shift, and is not ruled out.
    pub fn nearly_holds(&self, line: &Line, context: &impl MatchContext) -> bool {
        let is_near = |(position, classes): (Option<u32>, &[CharClass])| match position {
            Some(position) => {
                let start = line.drifted(position).saturating_sub(NEAR);
                nearly_fits(classes, characters(line, start).take(classes.len() + 2 * NEAR as usize))
                    || is_written_out(classes, characters(line, line.drifted(position)))
            }
            None => nearly_fits(classes, characters(line, 0).take(SEARCHED.min(line.width() as usize))),
        };
        let is_specific = self.masks().map(|(_, classes)| specific_classes(classes)).sum::<usize>() >= LEAST_SPECIFIC;
        let has_near = |all: &[Self]| all.iter().any(|each| each.nearly_holds(line, context));
        let is_ruled_out = self.0.iter().any(|test| test.not && !test.holds(context));
        !is_ruled_out && self.masks().all(is_near) && (is_specific || self.alternatives().any(has_near))
    }

    /// Whether it says where on the line ink must be.
    pub fn has_outline(&self) -> bool {
        self.masks().any(|(position, _)| position.is_some())
            || self.alternatives().any(|all| all.iter().all(Self::has_outline))
    }

    pub fn outline_holds(&self, line: &Line) -> bool {
        let holds = |(position, classes): (Option<u32>, &[CharClass])| {
            position.is_none_or(|position| has_outline(classes, characters(line, line.drifted(position))))
        };
        self.masks().all(holds) && self.alternatives().all(|all| all.iter().any(|each| each.outline_holds(line)))
    }

    /// The positions on a line of the record that labels account for: those that must be there, and
    /// with a context also those of the alternatives that hold.
    pub fn covers(&self, nth: usize, context: Option<&impl MatchContext>, found: &mut Vec<Range<u32>>) {
        for test in self.0.iter().filter(|test| !test.not) {
            match (&test.predicate, context) {
                (Predicate::At { covers: Some(range), .. } | Predicate::Bytes(range, _), _) if test.nth == nth => {
                    found.push(range.clone())
                }
                (Predicate::Any(alternatives), Some(seen)) => {
                    alternatives
                        .iter()
                        .filter(|each| each.holds(seen))
                        .for_each(|each| each.covers(nth, context, found));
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
    fn holds(&self, context: &impl MatchContext) -> bool {
        let found = match &self.predicate {
            Predicate::At { position, pattern, .. } => context.line(self.nth).is_some_and(|(line, ..)| {
                let text = line.text().bytes();
                line.offset(line.drifted(*position)).is_ok_and(|start| match pattern {
                    Pattern::Mask(classes, _) => mask_length(classes, &text[start..]).is_some(),
                    // Editors strip the blanks at a line's end, so a match may not depend on them.
                    Pattern::Regex(regex) => regex.is_match(&text[start..line.trim(start..text.len()).end]),
                    Pattern::MaskAnywhere(classes) => {
                        (0..=text.len()).any(|at| is_start(text, at) && mask_length(classes, &text[at..]).is_some())
                    }
                })
            }),
            Predicate::Bytes(range, bytes) => {
                context.line(self.nth).is_some_and(|(line, ..)| line.bytes(range.clone()) == bytes)
            }
            Predicate::Ancestor { depth, column, pattern } => {
                let value = context.ancestor(*depth, *column);
                match pattern {
                    Pattern::Mask(classes, _) | Pattern::MaskAnywhere(classes) => {
                        mask_length(classes, value) == Some(value.len())
                    }
                    Pattern::Regex(regex) => regex.is_match(value),
                }
            }
            Predicate::PageLine { line, every } => context
                .line(self.nth)
                .is_some_and(|(_, page, page_line)| page_line == *line && page.saturating_sub(1) % every == 0),
            Predicate::Any(alternatives) => alternatives.iter().any(|each| each.holds(context)),
            Predicate::Labels(labels) => context
                .line(0)
                .is_some_and(|(line, ..)| labels.iter().any(|label| label.find_in(line, line.body()).next().is_some())),
        };
        found != self.not
    }
}

impl Pattern {
    fn new(test: &Condition) -> Result<Self, String> {
        let literal = |character: char| match character {
            ' ' => CharClass::Blank,
            _ if test.ignore_case => CharClass::EitherCase(character),
            _ => CharClass::Exactly(character),
        };
        let classes: Vec<CharClass> = match (&test.text, &test.mask, &test.regex) {
            (Some(text), ..) => text.chars().map(literal).collect(),
            (_, Some(mask), _) => {
                let mut characters = mask.chars();
                let mut classes = Vec::new();
                while let Some(character) = characters.next() {
                    classes.push(match character {
                        '#' => CharClass::Digit,
                        'A' => CharClass::Letter,
                        '_' => CharClass::Blank,
                        '*' => CharClass::Ink,
                        '?' => CharClass::Anything,
                        '\\' => literal(
                            characters
                                .next()
                                .ok_or(format!("the mask {mask} ends in \\; write \\\\ for a backslash"))?,
                        ),
                        other => literal(other),
                    });
                }
                classes
            }
            (.., regex) => return compile_regex(regex.as_deref().unwrap_or(""), test.ignore_case).map(Self::Regex),
        };
        if classes.len() > limits::MATCH_CHARACTERS {
            return Err(format!("a text or a mask may have at most {} characters", limits::MATCH_CHARACTERS));
        }
        let blocks = classes.chunks(ByteRanges::LANES).map(Block::new).collect();
        Ok(if test.start.is_some() { Self::Mask(classes, blocks) } else { Self::MaskAnywhere(classes) })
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

impl MatchContext for Line {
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
    use crate::prefilter::Prefilter;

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
            let passes = Prefilter::new([matcher.requirement()].into_iter()).passing(&line, 1).take_first() == Some(0);
            prop_assert!(passes || !matcher.holds(&line));
        }
    }
}
