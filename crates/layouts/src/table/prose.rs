//! Cuts a table whose columns are lost, as one copied from a PDF, by the pattern of words and
//! numbers that most of its lines share.

use std::collections::BTreeMap;

use super::cells::{Position, Row};
use super::headings::{self, Heading};
use super::types;

/// Words of a line that are looked at; the rest can only be description.
const WORDS: usize = 24;
/// Ways to cut one line that are weighed.
const WAYS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Words,
    Number,
}

struct Word {
    text: String,
    position: Option<Position>,
    /// Whether more than one blank stands before it.
    stands_apart: bool,
}

fn words(line: &str) -> Vec<Word> {
    let mut found: Vec<Word> = Vec::new();
    let mut stands_apart = false;
    for text in line.replace('\t', "  ").split(' ') {
        if text.is_empty() {
            stands_apart = true;
            continue;
        }
        found.push(Word {
            text: text.into(),
            position: Position::parse(text),
            stands_apart: std::mem::take(&mut stands_apart),
        });
        // `13 - 20` and `1- 4` are one range.
        for pieces in [3, 2] {
            let Some(first) = found.len().checked_sub(pieces) else { continue };
            if !found[first].text.starts_with(|c: char| c.is_ascii_digit()) {
                continue;
            }
            let text = joined(&found[first..]);
            if let Some(position) =
                Position::parse(&text).filter(|position| position.last.is_some() && !text.contains(':'))
            {
                found.truncate(first + 1);
                (found[first].text, found[first].position) = (text, Some(position));
                break;
            }
        }
    }
    found
}

fn joined(words: &[Word]) -> String {
    let spaced = words.iter().flat_map(|word| [if word.stands_apart { "  " } else { " " }, &word.text]);
    spaced.skip(1).collect()
}

/// The line's parts up to its last number.
fn pattern(words: &[Word]) -> Vec<Part> {
    let mut parts: Vec<Part> =
        words.iter().take(WORDS).map(|word| word.position.map_or(Part::Words, |_| Part::Number)).collect();
    parts.dedup_by(|one, other| *one == Part::Words && *other == Part::Words);
    parts.pop_if(|last| *last == Part::Words);
    parts
}

/// Every way to share out the words, each as the word that every part ends before.
fn fits(words: &[Word], parts: &[Part], ends: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let from = ends.last().copied().unwrap_or(0);
    let last = match parts.first() {
        None => return found.push(ends.clone()),
        Some(Part::Number) => from + usize::from(words.get(from).is_some_and(|word| word.position.is_some())),
        Some(Part::Words) => words.len().min(WORDS),
    };
    for end in from + 1..=last {
        if found.len() < WAYS
            && (parts[0] == Part::Number || words[from..end].iter().any(|word| word.position.is_none()))
        {
            ends.push(end);
            fits(words, &parts[1..], ends, found);
            ends.pop();
        }
    }
}

/// How well numbers agree with each other and follow on from those of the row above.
fn agreement(numbers: &[u64], above: &[u64]) -> usize {
    let has_pair =
        |all: &[u64], sum: u64| (0..all.len()).any(|at| all[..at].iter().any(|other| all[at] + other == sum));
    let follows = |number: &&u64| above.contains(&number.wrapping_sub(1)) || has_pair(above, **number);
    let is_end = |at: &usize| has_pair(&[&numbers[..*at], &numbers[at + 1..]].concat(), numbers[*at] + 1);
    let is_first = above.is_empty() && numbers.iter().any(|number| *number <= 1);
    usize::from(is_first) + numbers.iter().filter(follows).count() + (0..numbers.len()).filter(is_end).count()
}

/// A line's fields, where it lists several: `id 1-3, name 4-8`.
fn listed_fields(mut words: Vec<Word>) -> Vec<Vec<Word>> {
    let places: Vec<(usize, Position)> =
        words.iter().enumerate().filter_map(|(at, word)| Some((at, word.position?))).collect();
    let follow_on = places
        .windows(2)
        .all(|pair| pair[1].0 > pair[0].0 + 1 && pair[1].1.first > pair[0].1.last.unwrap_or(pair[0].1.first));
    let is_list = follow_on
        && places.iter().filter(|(_, position)| position.last.is_some()).count() * 2 > places.len()
        && places.first().is_some_and(|(first, _)| *first > 0)
        && places.last().is_some_and(|(last, _)| last + 1 == words.len());
    let cuts = places.iter().rev().skip(1).filter(|_| is_list);
    let mut fields: Vec<Vec<Word>> = cuts.map(|(at, _)| words.split_off(at + 1)).collect();
    fields.push(words);
    fields.reverse();
    fields
}

/// A cell for each part and one for the rest, with the row's numbers; none unless one way to cut it is best.
fn cut(words: &[Word], parts: &[Part], above: &[u64]) -> Option<(Vec<String>, Vec<u64>)> {
    let mut ways = Vec::new();
    fits(words, parts, &mut Vec::new(), &mut ways);
    let positions = |ends: &[usize]| -> Vec<Position> {
        let numbered = ends.iter().zip(parts).filter(|(_, part)| **part == Part::Number);
        numbered.filter_map(|(end, _)| words[end - 1].position).collect()
    };
    let numbers = |ends: &[usize]| -> Vec<u64> {
        positions(ends)
            .into_iter()
            .flat_map(|position| [Some(position.first), position.last])
            .flatten()
            .map(u64::from)
            .collect()
    };
    let score = |ends: &[usize]| {
        let at_gaps = ends.iter().filter(|end| words.get(**end).is_some_and(|next| next.stands_apart)).count();
        let ranges = positions(ends).iter().filter(|position| position.last.is_some()).count();
        let leaves_number = ends.last().and_then(|end| words.get(*end)).is_some_and(|next| next.position.is_some());
        (at_gaps + agreement(&numbers(ends), above) + ranges, !leaves_number)
    };
    ways.sort_by_cached_key(|ends| std::cmp::Reverse(score(ends)));
    let ends =
        ways.first().filter(|best| !best.is_empty() && ways.get(1).is_none_or(|next| score(next) < score(best)))?;
    let cuts: Vec<usize> = [0].into_iter().chain(ends.iter().copied()).chain([words.len()]).collect();
    Some((cuts.windows(2).map(|pair| joined(&words[pair[0]..pair[1]])).collect(), numbers(ends)))
}

pub fn rows(text: &str) -> Vec<Row> {
    let fields_on = |(number, line)| listed_fields(words(line)).into_iter().map(move |words| (number, line, words));
    let lines: Vec<(u64, &str, Vec<Word>)> =
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).flat_map(fields_on).collect();
    let parts = commonest_pattern(&lines);
    let ends_with_decimals = parts.len() > 3
        && parts.ends_with(&[Part::Words, Part::Number])
        && lines.iter().take(5).any(|(_, line, _)| {
            headings::numeric_words(line).last().and_then(|word| Heading::of(word)) == Some(Heading::Decimals)
        });
    let (mut rows, mut above) = (Vec::new(), Vec::new());
    for (line, text, words) in &lines {
        // Text has no decimals.
        let without_decimals = || cut(words, &parts[..parts.len() - 2], &above);
        let found = cut(words, &parts, &above).or_else(|| ends_with_decimals.then(without_decimals)?);
        let mut cells = Vec::new();
        if let Some(found) = found {
            (cells, above) = found;
            cells.resize(parts.len() + 1, String::new());
        }
        rows.push(Row { line: *line, cells, text: (*text).into(), scale: 0 });
    }
    let heading = rows.iter().position(|row| {
        row.cells.is_empty()
            && !headings::numeric_words(&row.text).is_empty()
            && row.text.split_whitespace().count() < 20
    });
    let heading = heading.filter(|&at| rows[..at].iter().filter(|row| !row.cells.is_empty()).count() < 2);
    // A title may hold numbers by chance.
    rows[..heading.unwrap_or(0)].iter_mut().for_each(|row| row.cells.clear());
    let describes = heading
        .is_none_or(|at| rows[at].text.split_whitespace().any(|word| Heading::of(word) == Some(Heading::Description)));
    for column in (0..=parts.len()).rev().filter(|&column| parts.get(column) != Some(&Part::Number)) {
        let is_all_text = !parts.contains(&Part::Words);
        split_words(&mut rows, column, describes && is_all_text);
    }
    if let Some(at) = heading {
        rows[at].cells = heading_cells(&rows[at].text, &rows);
    }
    rows
}

/// The longest pattern that starts nearly as many lines as any does.
fn commonest_pattern(lines: &[(u64, &str, Vec<Word>)]) -> Vec<Part> {
    let mut counts = BTreeMap::new();
    for (_, _, words) in lines {
        let parts = pattern(words);
        for end in (1..=parts.len().min(8)).filter(|end| parts[end - 1] == Part::Number) {
            *counts.entry(parts[..end].to_vec()).or_insert(0) += 1;
        }
    }
    let weight = |(parts, count): (&Vec<Part>, &usize)| {
        count * parts.iter().filter(|part| **part == Part::Number).count().min(2)
    };
    let Some((start, most)) = counts.iter().max_by_key(|entry| weight(*entry)) else { return Vec::new() };
    let longer = counts.iter().filter(|(parts, count)| parts.starts_with(start) && **count * 10 >= most * 7);
    longer.map(|(parts, _)| parts.clone()).max_by_key(Vec::len).unwrap_or_default()
}

/// Cuts a column of words in three: a name, a type and the rest. Any of them may be empty.
fn split_words(rows: &mut [Row], column: usize, may_describe: bool) {
    let cells: Vec<&str> = rows.iter().filter(|row| !row.cells.is_empty()).map(|row| row.cell(column)).collect();
    let most = |test: &dyn Fn(&str) -> bool| cells.iter().filter(|cell| test(cell)).count() * 10 >= cells.len() * 7;
    let type_at = |cell: &str, nth: usize| cell.split_whitespace().nth(nth).is_some_and(types::is_type);
    let is_identifier = |cell: &str| {
        cell.split_once(' ').is_some_and(|(first, rest)| {
            !first.contains(char::is_lowercase) && rest.contains(char::is_lowercase) || first.contains('_')
        })
    };
    let leads = most(&|cell| type_at(cell, 0));
    let ends = most(&|cell| cell.rsplit_once(' ').is_some_and(|(_, last)| types::is_type(last)));
    let within = most(&|cell| cell.split_whitespace().skip(1).take(5).any(types::is_type));
    let (spaced, named) = (most(&|cell| cell.contains("  ")), may_describe && most(&is_identifier));
    for row in rows.iter_mut().filter(|row| !row.cells.is_empty()) {
        let cell = &row.cells[column];
        let words: Vec<&str> = cell.split_whitespace().collect();
        let first_phrase = cell.split("  ").next().map_or(0, |phrase| phrase.split_whitespace().count());
        let is_type = |at: &usize| types::is_type(words[*at]);
        let typed = if leads {
            type_at(cell, 0).then_some(0)
        } else if spaced {
            (first_phrase..words.len()).take(1).find(is_type).filter(|_| within || ends)
        } else if ends {
            (1..words.len()).rev().take(1).find(is_type)
        } else if within {
            (1..words.len()).find(is_type)
        } else {
            None
        };
        let name_end = typed.unwrap_or(if spaced {
            first_phrase
        } else if named {
            words.len().min(1)
        } else if leads {
            0
        } else {
            words.len()
        });
        let usage = words.iter().skip(name_end + 1).take_while(|word| types::is_usage(word)).count();
        let type_end = typed.map_or(name_end, |at| at + 1 + usage);
        let parts = [&words[..name_end], &words[name_end..type_end], &words[type_end..]].map(|part| part.join(" "));
        row.cells.splice(column..=column, parts);
    }
}

/// The heading's words over the columns of numbers, if there is one for each.
fn heading_cells(heading: &str, rows: &[Row]) -> Vec<String> {
    let Some(first) = rows.iter().find(|row| !row.cells.is_empty()) else { return Vec::new() };
    let is_numeric = |column: &usize| {
        let mut cells = rows.iter().map(|row| row.cell(*column)).filter(|cell| !cell.is_empty()).peekable();
        cells.peek().is_some() && cells.all(|cell| Position::parse(cell).is_some())
    };
    let columns: Vec<usize> = (0..first.cells.len()).filter(is_numeric).collect();
    let mut words = headings::numeric_words(heading);
    if words.len() + 1 == columns.len() && first.cell(columns[0]).trim_matches(['0', '.']) == "1" && columns[0] == 0 {
        let counts = rows
            .iter()
            .filter(|row| !row.cells.is_empty())
            .zip(1..)
            .all(|(row, number)| Position::parse(row.cell(0)).is_some_and(|position| position.first == number));
        if counts {
            words.insert(0, "#");
        }
    }
    let mut cells = vec![String::new(); first.cells.len()];
    if words.len() == columns.len() {
        columns.into_iter().zip(words).for_each(|(column, word)| cells[column] = word.into());
    }
    cells
}
