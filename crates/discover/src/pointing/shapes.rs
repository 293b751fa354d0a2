//! Matches from where a line's parts stand, whatever they say.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Condition, Match};

use crate::guess::grid::{Class, Row};
use crate::kinds::conditions::{blank_from, mask_of, separate};
use crate::kinds::corpus::{Corpus, Seen};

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
    let (mut codes, mut numbers, mut words) = (Vec::new(), Vec::new(), Vec::new());
    for token in row.tokens() {
        let has_digit = row.has_digit(token.clone());
        match number_end(row, &token) {
            Some(end) => {
                let point = (token.start..end)
                    .rfind(|&position| ".,".contains(row.at(position)))
                    .filter(|point| end - point != 4);
                numbers.push(Condition::mask_at(point.unwrap_or(end - 1), mask_of(row, point.unwrap_or(end - 1)..end)));
                codes.extend(
                    (point.is_none() && token.len() > 3).then(|| Condition::mask_at(token.start, mask_of(row, token))),
                );
            }
            None if has_digit && token.len() <= 24 => codes.push(Condition::mask_at(token.start, mask_of(row, token))),
            None => words.push(Condition::text_at(token.start, row.text(token))),
        }
    }
    let (start, indent) = (row.line.control(), row.tokens().next().map_or(0, |token| token.start));
    let indented = |last: &str| Condition::mask_at(start, "_".repeat((indent - start) as usize) + last);
    let blanks = row.phrases().last().map(|last| blank_from(last.end.max(indent + 30)));
    let indents = [indented(&mask_of(row, indent..indent + 1)), indented("*")];
    codes.into_iter().chain(indents).chain(numbers.into_iter().rev()).chain(words).chain(blanks).collect()
}

/// The few conditions that hold for all the lines alike and fail for the most lines unlike.
pub fn by_shape(corpus: &Corpus, example: &Line, alike: &[&Seen]) -> Match {
    let row = &Row::new(example);
    let shape = &anchors(row);
    // A line that another kind has taken says nothing for this one, unless the example is such a line too.
    let free: Vec<&Line> = alike.iter().filter(|seen| seen.kind.is_none()).map(|seen| seen.row.line).collect();
    let wanted = if free.is_empty() { alike.iter().map(|seen| seen.row.line).collect() } else { free };
    let mut unwanted =
        corpus.written().filter(|seen| likeness(shape, &seen.row) < UNLIKE).map(|seen| seen.row.line).collect();
    let mut candidates = shape_conditions(row);
    // One line cannot tell a label from a value.
    candidates.retain(|condition| condition.text.is_none() || wanted.len() > 3);
    let chosen = separate(&corpus.input, candidates, &wanted, &mut unwanted, 3);
    if chosen.is_empty() { Match(shape_conditions(row).into_iter().take(1).collect()) } else { chosen }
}
