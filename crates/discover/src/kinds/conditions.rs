//! Conditions that tell some lines from others.

use std::ops::Range;

use fanfold_core::{Line, LineTest};
use fanfold_mapping::{Condition, Input, Match};

use crate::guess::grid::{Class, Row};

/// A match of one condition.
pub fn only(condition: Condition) -> Match {
    Match(vec![condition])
}

/// A match that holds if one of these does.
pub fn any_of(mut matches: Vec<Match>) -> Match {
    if matches.len() == 1 { matches.remove(0) } else { only(Condition { any: matches, ..Condition::default() }) }
}

/// A match for any of `texts` at a 0-based position.
pub fn one_of(position: u32, texts: &[String]) -> Match {
    any_of(texts.iter().map(|text| only(Condition::text_at(position, text))).collect())
}

pub fn blank_from(position: u32) -> Condition {
    Condition { start: Some(position + 1), regex: Some("^ *$".into()), ..Condition::default() }
}

pub fn negated(condition: Condition) -> Condition {
    Condition { not: !condition.not, ..condition }
}

/// A test of one line's text. A match that does not compile holds for none.
pub fn test(matching: &Match, input: &Input) -> impl Fn(&Line) -> bool + use<> {
    let test = LineTest::new(matching, input).ok();
    move |line| test.as_ref().is_some_and(|test| test.holds(line))
}

/// The mask that these positions fit, whatever their digits and letters.
pub fn mask_of(row: &Row, range: Range<u32>) -> String {
    let glyphs = row.line.glyphs(range.start).take_while(|glyph| glyph.position < range.end);
    let slot = |character: char| match Class::of(character) {
        Class::Digit => "#".into(),
        Class::Letter => "A".into(),
        Class::Blank => "_".into(),
        _ if "#_*?\\".contains(character) => format!("\\{character}"),
        _ => String::from(character),
    };
    glyphs.map(|glyph| slot(glyph.character)).collect()
}

/// Picks, greedily, conditions that keep every wanted line and turn away unwanted ones. Of two that
/// do as well, the earlier is taken. `unwanted` is left with the lines that still pass.
pub fn separate(
    input: &Input,
    candidates: Vec<Condition>,
    wanted: &[&Line],
    unwanted: &mut Vec<&Line>,
    most: usize,
) -> Match {
    let tested = candidates.into_iter().map(|condition| (test(&only(condition.clone()), input), condition));
    let usable: Vec<_> =
        tested.filter(|(test, _)| !unwanted.is_empty() && wanted.iter().all(|line| test(line))).collect();
    let mut chosen = Vec::new();
    while chosen.len() < most {
        let best = usable
            .iter()
            .map(|(test, condition)| (unwanted.iter().filter(|line| test(line)).count(), test, condition))
            .min_by_key(|(left, ..)| *left);
        let Some((_, test, condition)) = best.filter(|(left, ..)| *left < unwanted.len()) else { break };
        unwanted.retain(|line| test(line));
        chosen.push(condition.clone());
    }
    chosen.sort_by_key(|condition| condition.start);
    Match(chosen)
}
