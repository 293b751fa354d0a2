//! Matches from the words that lines of one kind share.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Condition, Match};
use fanfold_protocol::Meaning;

use super::match_for;
use crate::guess::grid::{Class, Row};
use crate::guess::words;
use crate::kinds::conditions::only;
use crate::kinds::corpus::{Corpus, Seen};

/// The line's first words, as far as they are the same on lines of its kind.
pub fn label(corpus: &Corpus, example: &Line, meaning: Meaning) -> Option<Condition> {
    let row = &Row::new(example);
    let has_digit = |token: &Range<u32>| row.has_digit(token.clone()) || words::is_date(row.text(token.clone()));
    let is_word = |token: &Range<u32>| token.clone().any(|position| row.class(position) == Class::Letter);
    let tokens: Vec<Range<u32>> = row.tokens().collect();
    let recurs = |token: &Range<u32>| {
        corpus.written().filter(|seen| seen.row.text(token.clone()) == row.text(token.clone())).count() > 1
    };
    let is_heading = matches!(meaning, Meaning::Ignore | Meaning::PageHeading);
    let first = tokens.iter().position(|token| {
        !has_digit(token)
            || (is_heading
                && token.start == 0
                && row.class(0) == Class::Letter
                && recurs(token)
                && !words::is_date(row.text(token.clone())))
    })?;
    let says_total = |token: &Range<u32>| words::is_total(row.text(token.clone()));
    // In `SALES TOTAL` the first word is the group's name, so the label starts at a later one and may stand anywhere.
    if meaning == Meaning::Total
        && !recurs(&tokens[first])
        && let Some(word) = tokens[first + 1..].iter().find(|token| says_total(token))
    {
        let anywhere = Condition { text: Some(row.text(word.clone()).into()), ..Condition::default() };
        let test = corpus.test(&only(anywhere.clone()));
        let shares_indent = |seen: &&Seen| {
            seen.kind.is_none()
                && test(seen.row.line)
                && seen.row.tokens().next().map(|token| token.start) == Some(tokens[0].start)
        };
        let others: BTreeSet<&str> =
            corpus.written().filter(shares_indent).map(|seen| seen.row.text(0..word.end)).collect();
        if others.len() > 2 {
            return Some(anywhere);
        }
    }

    let mut label = tokens[first].clone();
    for next in &tokens[first + 1..] {
        let sharing: Vec<&Seen> =
            corpus.written().filter(|seen| seen.row.text(label.clone()) == row.text(label.clone())).collect();
        let word_after = |other: &Row<'_>| {
            other.tokens().find(|token| token.start >= label.end).map(|token| other.text(token).to_owned())
        };
        let mut words = BTreeMap::<Option<String>, usize>::new();
        sharing.iter().for_each(|seen| *words.entry(word_after(&seen.row)).or_default() += 1);
        let same = words.get(&word_after(row)).copied().unwrap_or(1);
        let is_constant = same * 10 >= sharing.len() * 9 && (sharing.len() > 1 || meaning != Meaning::GroupHeading);
        // `TOTAL FOR DEPT` and `TOTAL FOR DIVISION` are two kinds; `TOTAL FOR` and many names are one.
        let is_level = meaning == Meaning::Total && words.len() <= 3 && words.values().any(|&count| count > 1);
        let is_near = next.start == label.end + 1 || (is_heading && label.len() < 24);
        if has_digit(next) || !is_near || !(is_constant || is_level || is_heading && same > 1 || !is_word(&label)) {
            break;
        }
        label.end = next.end;
    }
    let positioned = Condition::text_at(label.start, row.text(label.clone()));
    // Some programs print one page's heading a position off from the others'.
    let near = |by: i32| Some(Condition::text_at(label.start.checked_add_signed(by)?, row.text(label.clone())));
    let is_seen =
        |condition: &Condition| corpus.written().map(|seen| seen.row.line).any(corpus.test(&only(condition.clone())));
    let wanders = is_heading
        && label.len() > 8
        && is_word(&label)
        && [-1, 1].into_iter().filter_map(near).any(|condition| is_seen(&condition));
    Some(Condition { start: positioned.start.filter(|_| !wanders), ..positioned })
}

/// The match and the line count of the block that stands with the example on every page.
///
/// Each line gets a condition of its own, so that the count can never swallow data.
pub fn page_heading(corpus: &Corpus, example: &Line) -> (Match, u32) {
    let own = match_for(corpus, example, Meaning::PageHeading);
    let test = corpus.test(&own);
    let places: Vec<usize> = (0..corpus.lines.len())
        .filter(|&place| corpus.lines[place].run == 0 && test(corpus.lines[place].row.line))
        .collect();
    let wording = |seen: &Seen| seen.row.line.text().as_str().replace(|c: char| c.is_ascii_digit() || c == ' ', "");
    let beside =
        |place: usize, offset: isize| corpus.lines.get(place.checked_add_signed(offset)?).filter(|seen| seen.run == 0);
    let condition_at = |offset: isize| {
        let lines: Vec<&Seen> = places.iter().filter_map(|&place| beside(place, offset)).collect();
        // The sample may end inside the last heading.
        let first = lines.first().filter(|_| lines.len() >= 2.max(places.len() - usize::from(offset > 0)))?;
        if !lines
            .iter()
            .all(|seen| wording(seen) == wording(first) && seen.row.line.is_blank() == first.row.line.is_blank())
        {
            return None;
        }
        if first.row.line.is_blank() {
            return Some(Condition { regex: Some("^ *$".into()), ..Condition::default() });
        }
        let has_date = || Condition { mask: Some("#".into()), ..Condition::default() };
        let Some(label) = label(corpus, first.row.line, Meaning::PageHeading) else { return Some(has_date()) };
        let test = corpus.test(&only(label.clone()));
        let elsewhere = corpus.written().filter(|seen| seen.run == 0 && test(seen.row.line)).count() > lines.len();
        (lines.iter().all(|seen| test(seen.row.line)) && (!elsewhere || crate::guess::heading::is_rule(first.row.line)))
            .then_some(label)
    };
    let starts_page =
        |offset: isize| places.iter().any(|&place| beside(place, offset).is_some_and(|seen| seen.row.line.starts_page));
    let reach = |step: isize| {
        let offsets = (1..12)
            .map(|distance| distance * step)
            .take_while(|&offset| !starts_page(if step < 0 { offset + 1 } else { offset }));
        let mut found: Vec<Condition> = offsets.map_while(condition_at).collect();
        while found.last().is_some_and(|condition| condition.regex.is_some()) {
            found.pop();
        }
        found
    };
    if places.len() < 2 {
        return (own, 1);
    }
    let lines: Vec<Match> =
        reach(-1).into_iter().rev().map(only).chain([own]).chain(reach(1).into_iter().map(only)).collect();
    let numbered = lines
        .iter()
        .zip(1..)
        .flat_map(|(matching, line)| matching.0.iter().map(move |condition| Condition { line, ..condition.clone() }));
    (Match(numbered.collect()), lines.len() as u32)
}
