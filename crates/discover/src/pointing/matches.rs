//! Works a match out from one line and the others like it.
//!
//! Headings and totals are known by their words; details and continuations by their shape; the
//! records of a bank file by the code in their first position.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Condition, Match, Record};
use fanfold_protocol::Meaning;

use super::corpus::{Corpus, Seen};
use super::only;
use crate::guess::grid::{Class, Row};

/// Lines at least this much alike are of one kind; those less than `UNLIKE` are not. Between, either may be.
const ALIKE: f64 = 0.7;
const UNLIKE: f64 = 0.4;

/// The places where a line's parts stand, whatever they say.
fn anchors(row: &Row) -> BTreeSet<(u8, u32)> {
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

fn likeness(one: &BTreeSet<(u8, u32)>, other: &Row) -> f64 {
    let other = anchors(other);
    let has_numbers = |anchors: &BTreeSet<(u8, u32)>| anchors.first().is_some_and(|(sort, _)| *sort == 0);
    let shared = one.intersection(&other).count() as f64 / one.union(&other).count().max(1) as f64;
    if has_numbers(one) == has_numbers(&other) { shared } else { shared / 2.0 }
}

pub fn for_line(corpus: &Corpus, example: &Line, meaning: Meaning) -> Match {
    let row = Row::new(example);
    let lines: Vec<&Line> = corpus.written().map(|seen| seen.row.line).collect();
    if has_type_codes(&lines) {
        return by_type_code(corpus, &row);
    }
    let shape = anchors(&row);
    let alike: Vec<&Seen> = corpus.written().filter(|seen| likeness(&shape, &seen.row) >= ALIKE).collect();
    let is_shared = |label: &Condition| {
        let test = corpus.test(&only(label.clone()));
        alike.iter().filter(|seen| test(seen.row.line)).count() * 10 >= alike.len() * 6
    };
    match (meaning, label(corpus, &row, meaning)) {
        (Meaning::Total | Meaning::Ignore | Meaning::PageHeading, Some(label)) => only(label),
        (Meaning::GroupHeading, Some(label)) if is_shared(&label) && alike.len() > 1 => only(label),
        _ => by_shape(corpus, &row, &shape, &alike),
    }
}

/// The line's first words, as far as they are the same on lines of its kind.
fn label(corpus: &Corpus, row: &Row, meaning: Meaning) -> Option<Condition> {
    let has_digit = |token: &Range<u32>| token.clone().any(|position| row.class(position) == Class::Digit);
    let is_word = |token: &Range<u32>| token.clone().any(|position| row.class(position) == Class::Letter);
    let tokens: Vec<Range<u32>> = row.tokens().collect();
    let recurs = |token: &Range<u32>| {
        corpus.written().filter(|seen| seen.row.text(token.clone()) == row.text(token.clone())).count() > 1
    };
    let is_heading = matches!(meaning, Meaning::Ignore | Meaning::PageHeading);
    let first = tokens.iter().position(|token| !has_digit(token) || (is_heading && is_word(token) && recurs(token)))?;
    let says_total = |token: &Range<u32>| row.text(token.clone()).to_lowercase().contains("total");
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
    Some(Condition::text_at(label.start, row.text(label)))
}

/// The conditions that a line's shape offers, the most telling first.
fn shape_conditions(row: &Row) -> Vec<Condition> {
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
fn by_shape(corpus: &Corpus, row: &Row, shape: &BTreeSet<(u8, u32)>, alike: &[&Seen]) -> Match {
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
fn separate(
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

fn by_type_code(corpus: &Corpus, row: &Row) -> Match {
    // Where the first digit is only the start of a number, lines under other digits are just like this one.
    let is_twin = |seen: &&Seen| class_agreement(row, &seen.row) >= 0.85;
    let others = corpus.written().filter(|seen| seen.row.class(0) == Class::Digit && seen.row.at(0) != row.at(0));
    if row.class(0) == Class::Digit && others.clone().filter(is_twin).count() * 10 > others.count() * 8 {
        return only(Condition::mask_at(0, "#"));
    }
    only(Condition::text_at(0, row.at(0)))
}

/// The match and the line count of the block that stands with the example on every page.
///
/// Each line gets a condition of its own, so that the count can never swallow data.
pub fn page_heading(corpus: &Corpus, example: &Line) -> (Match, u32) {
    let own = for_line(corpus, example, Meaning::PageHeading);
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
            return Some(Condition { regex: Some("^$".into()), ..Condition::default() });
        }
        let label = label(corpus, &first.row, Meaning::PageHeading)?;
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

/// The kind's match, made to take the example too.
pub fn widened(corpus: &Corpus, kind: usize, record: &Record, example: &Line) -> Match {
    let holds = |condition: &Condition| {
        condition.line != 1 || condition.field.is_some() || corpus.test(&only(condition.clone()))(example)
    };
    if record.matching.0.iter().all(holds) {
        return record.matching.clone();
    }
    let row = Row::new(example);
    let loosened = record
        .matching
        .0
        .iter()
        .filter_map(|condition| if holds(condition) { Some(condition.clone()) } else { loosen(condition, &row) });
    let loosened = Match(loosened.collect());
    let (test, shape) = (corpus.test(&loosened), anchors(&row));
    let mut gained = corpus.written().filter(|seen| seen.kind != Some(kind) && test(seen.row.line));
    let was =
        corpus.written().find(|seen| seen.row.line.text().bytes() == example.text().bytes()).and_then(|seen| seen.kind);
    if !loosened.is_empty()
        && test(example)
        && gained.all(|seen| seen.kind == was && likeness(&shape, &seen.row) >= UNLIKE)
    {
        return loosened;
    }
    let by_words = record.matching.conditions().iter().any(|condition| condition.text.is_some());
    let added = for_line(corpus, example, if by_words { Meaning::Total } else { Meaning::Detail });
    let any = match record.matching.0.as_slice() {
        [single] if !single.any.is_empty() && !single.not => [single.any.clone(), vec![added]].concat(),
        _ => vec![record.matching.clone(), added],
    };
    only(Condition { any, ..Condition::default() })
}

/// As much of a positioned text or mask as the row agrees with.
fn loosen(condition: &Condition, row: &Row) -> Option<Condition> {
    let start = condition.start.filter(|_| !condition.not)? - 1;
    let found = row
        .line
        .glyphs(start)
        .map(|glyph| if glyph.is_blank() { ' ' } else { glyph.character })
        .chain(std::iter::repeat(' '));
    if let Some(text) = &condition.text {
        let common: String = text.chars().zip(found).take_while(|(a, b)| a == b).map(|(a, _)| a).collect();
        return common
            .rsplit_once(' ')
            .map(|(words, _)| Condition::text_at(start, words.trim_end()))
            .filter(|_| common.contains(char::is_alphabetic));
    }
    let slot = |(wanted, seen): (char, char)| match (wanted, Class::of(seen)) {
        ('#', Class::Digit) | ('A', Class::Letter) | ('_', Class::Blank) | ('?', _) => wanted,
        _ if wanted == seen => wanted,
        ('_', _) | (_, Class::Blank) => '?',
        _ => '*',
    };
    let mask: String =
        condition.mask.as_ref().filter(|mask| !mask.contains('\\'))?.chars().zip(found).map(slot).collect();
    Some(Condition::mask_at(start, mask.trim_end_matches('?'))).filter(|_| mask.contains(|c| c != '?' && c != '_'))
}

/// The kind's match, made to leave the example and the lines like it.
pub fn narrowed(corpus: &Corpus, kind: usize, record: &Record, example: &Line) -> Match {
    let row = Row::new(example);
    let taken: Vec<&Seen> = corpus.written().filter(|seen| seen.kind == Some(kind) && seen.nth == 1).collect();
    // The shortest run of the example's first words that most of the kind's lines lack.
    let start = row.tokens().next().map_or(0, |token| token.start);
    let is_rare = |end: &u32| {
        taken.iter().filter(|seen| seen.row.text(start..*end) == row.text(start..*end)).count() * 2 <= taken.len()
    };
    let end = row.tokens().map(|token| token.end).find(is_rare).unwrap_or(row.width());
    let opening = Condition::text_at(start, row.text(start..end));

    let is_like = corpus.test(&only(opening.clone()));
    let shape = anchors(&row);
    let (_, kept): (Vec<&Seen>, Vec<&Seen>) = taken.iter().partition(|seen| is_like(seen.row.line));
    let differs_in_shape = |seen: &&&Seen| likeness(&shape, &seen.row) < 1.0;
    let others: Vec<&Seen> = kept.iter().filter(differs_in_shape).copied().collect();
    let kept = if others.len() * 2 > kept.len() { others } else { kept };
    let candidates = kept.first().map(|seen| shape_conditions(&seen.row)).unwrap_or_default();
    let wanted: Vec<&Line> = kept.iter().map(|seen| seen.row.line).collect();
    let mut added = separate(corpus, candidates, &wanted, vec![example], 1).0;
    if added.is_empty() || wanted.len() < 3 {
        added = vec![Condition { not: true, ..opening }];
    }
    Match([record.matching.0.clone(), added].concat())
}
