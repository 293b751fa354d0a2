//! Matches from where a line's parts stand, whatever they say.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Condition, Match};

use super::corpus::{Corpus, Seen};
use super::only;
use crate::guess::grid::{Class, Row};

/// Lines at least this much alike are of one kind; those less than `UNLIKE` are not. Between, either may be.
const ALIKE: f64 = 0.7;
pub const UNLIKE: f64 = 0.4;

/// The places where a line's parts stand, each with its sort.
pub fn anchors(row: &Row) -> BTreeSet<(u8, u32)> {
    let mut anchors = BTreeSet::new();
    for (nth, token) in row.tokens().enumerate() {
        let opens_phrase = token.start < 2 || !row.inked(token.start - 2);
        let anchor = match number_end(row, &token) {
            Some(end) if opens_phrase || !row.inked(token.end + 1) => (0, end),
            _ if opens_phrase => (1, token.start),
            _ => continue,
        };
        anchors.insert(anchor);
        // How a line begins tells most.
        if nth == 0 {
            anchors.extend([(anchor.0 + 2, anchor.1), (4 + row.class(token.start) as u8, anchor.1)]);
        }
    }
    anchors
}

/// Where a number's last digit ends.
fn number_end(row: &Row, token: &Range<u32>) -> Option<u32> {
    token
        .clone()
        .rfind(|&position| row.class(position) == Class::Digit)
        .filter(|_| row.is_number(token.clone()))
        .map(|last| last + 1)
}

pub fn likeness(one: &BTreeSet<(u8, u32)>, other: &Row) -> f64 {
    let other = anchors(other);
    let has_numbers = |anchors: &BTreeSet<(u8, u32)>| anchors.first().is_some_and(|(sort, _)| *sort == 0);
    let shared = one.intersection(&other).count() as f64 / one.union(&other).count().max(1) as f64;
    if has_numbers(one) == has_numbers(&other) { shared } else { shared / 2.0 }
}

pub fn lines_like<'c, 'a>(corpus: &'c Corpus<'a>, example: &Line) -> Vec<&'c Seen<'a>> {
    let shape = anchors(&Row::new(example));
    corpus.written().filter(|seen| likeness(&shape, &seen.row) >= ALIKE).collect()
}

/// The conditions that a line's shape offers, the most telling first.
pub fn shape_conditions(row: &Row) -> Vec<Condition> {
    let mask_of = |range: Range<u32>| -> String {
        let glyphs = row.line.glyphs(range.start).take_while(|glyph| glyph.position < range.end);
        let slot = |character: char| match Class::of(character) {
            Class::Digit => "#".into(),
            Class::Letter => "A".into(),
            _ if "#_*?\\".contains(character) => format!("\\{character}"),
            _ => String::from(character),
        };
        glyphs.map(|glyph| slot(glyph.character)).collect()
    };
    let (mut codes, mut numbers, mut words) = (Vec::new(), Vec::new(), Vec::new());
    for token in row.tokens() {
        let has_digit = token.clone().any(|position| row.class(position) == Class::Digit);
        match number_end(row, &token) {
            Some(end) => {
                let point = (token.start..end)
                    .rfind(|&position| ".,".contains(row.at(position)))
                    .filter(|point| end - point != 4);
                numbers.push(Condition::mask_at(point.unwrap_or(end - 1), mask_of(point.unwrap_or(end - 1)..end)));
                codes.extend(
                    (point.is_none() && token.len() > 3).then(|| Condition::mask_at(token.start, mask_of(token))),
                );
            }
            None if has_digit && token.len() <= 24 => codes.push(Condition::mask_at(token.start, mask_of(token))),
            None => words.push(Condition::text_at(token.start, row.text(token))),
        }
    }
    let (start, indent) = (row.line.control(), row.tokens().next().map_or(0, |token| token.start));
    let indented = |last: &str| Condition::mask_at(start, "_".repeat((indent - start) as usize) + last);
    let blanks = row.phrases().last().map(|last| last.end).map(|end| Condition {
        start: Some(end.max(indent + 30) + 1),
        regex: Some("^$".into()),
        ..Condition::default()
    });
    let indents = [indented(&mask_of(indent..indent + 1)), indented("*")];
    codes.into_iter().chain(indents).chain(numbers.into_iter().rev()).chain(words).chain(blanks).collect()
}

/// The few conditions that hold for all the lines alike and fail for the most lines unlike.
pub fn by_shape(corpus: &Corpus, example: &Line, alike: &[&Seen]) -> Match {
    let row = &Row::new(example);
    let shape = &anchors(row);
    // A line that another kind has taken says nothing for this one, unless the example is such a line too.
    let free: Vec<&Line> = alike.iter().filter(|seen| seen.kind.is_none()).map(|seen| seen.row.line).collect();
    let wanted = if free.is_empty() { alike.iter().map(|seen| seen.row.line).collect() } else { free };
    let unwanted =
        corpus.written().filter(|seen| likeness(shape, &seen.row) < UNLIKE).map(|seen| seen.row.line).collect();
    let mut candidates = shape_conditions(row);
    // One line cannot tell a label from a value.
    candidates.retain(|condition| condition.text.is_none() || wanted.len() > 3);
    let chosen = separate(corpus, candidates, &wanted, unwanted, 3);
    if chosen.is_empty() { Match(shape_conditions(row).into_iter().take(1).collect()) } else { chosen }
}

/// Picks, greedily, conditions that keep every wanted line and turn away unwanted ones.
pub fn separate(
    corpus: &Corpus,
    candidates: Vec<Condition>,
    wanted: &[&Line],
    mut unwanted: Vec<&Line>,
    most: usize,
) -> Match {
    let tested = candidates.into_iter().map(|condition| (corpus.test(&only(condition.clone())), condition));
    let usable: Vec<_> = tested.filter(|(test, _)| wanted.iter().all(|line| test(line))).collect();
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

/// The share of positions after the first in which two rows have the same class of character.
fn class_agreement(one: &Row, other: &Row) -> f64 {
    let inked = (1..one.width().max(other.width())).filter(|&position| one.inked(position) || other.inked(position));
    let same = inked.clone().filter(|&position| one.class(position) == other.class(position)).count();
    same as f64 / inked.count().max(1) as f64
}

/// Whether the lines start with a code that tells their layouts apart, as in a bank file.
pub fn has_type_codes(lines: &[&Line]) -> bool {
    let mut by_code = BTreeMap::<char, (usize, &Line)>::new();
    for line in lines {
        by_code.entry(line.glyphs(0).next().map_or(' ', |glyph| glyph.character)).or_insert((0, line)).0 += 1;
    }
    let has_digit_at =
        |line: &Line, position: u32| line.trimmed(position..position + 1).starts_with(|c: char| c.is_ascii_digit());
    let start_as_codes =
        lines.iter().filter(|line| has_digit_at(line, 0) || has_digit_at(line, 1)).count() * 10 >= lines.len() * 7;
    let Some(usual) = by_code.values().max_by_key(|(count, _)| *count).map(|(_, line)| Row::new(line)) else {
        return false;
    };
    let other_layouts = by_code.values().filter(|(_, line)| class_agreement(&usual, &Row::new(line)) < 0.8);
    let vary =
        other_layouts.clone().count() > 1 || other_layouts.map(|(count, _)| count).sum::<usize>() * 5 >= lines.len();
    start_as_codes && vary && by_code.len() <= 16 && by_code.keys().all(char::is_ascii_alphanumeric)
}

pub fn by_type_code(corpus: &Corpus, example: &Line) -> Match {
    let row = &Row::new(example);
    // Where the first digit is only the start of a number, lines under other digits are just like this one.
    let is_twin = |seen: &&Seen| class_agreement(row, &seen.row) >= 0.85;
    let others = corpus.written().filter(|seen| seen.row.class(0) == Class::Digit && seen.row.at(0) != row.at(0));
    if row.class(0) == Class::Digit && others.clone().filter(is_twin).count() * 10 > others.count() * 8 {
        return only(Condition::mask_at(0, "#"));
    }
    only(Condition::text_at(0, row.at(0)))
}
