//! Lines of a delimited file that may be no rows: totals, and those that lack a value.

use fanfold_core::{Line, LineTest};
use fanfold_mapping::{Condition, Field, Input, Match, Record, Role};
use fanfold_protocol::{Hint, Meaning, Question};
use fanfold_values::Codec;

use crate::conditions::{any_of, escaped, only, regex};
use crate::guess::grid::is_number;
use crate::guess::words;
use crate::names::IGNORED;
use crate::search::printout::word;
use crate::search::questions::{self, Subject};
use crate::search::sums;

/// A row may leave out its last, empty cells. It is odd if there are this many full rows for each that does.
const FULL_ROWS: usize = 10;

/// What a person has said of the line.
pub fn meaning(line: &Line, hints: &[Hint]) -> Option<Meaning> {
    hints.iter().rev().find_map(|hint| match hint {
        Hint::Line { line: number, meaning } if *number == line.number => Some(*meaning),
        _ => None,
    })
}

/// Takes the lines that a person has called no rows out of the `body`, and gives a record that ignores them.
pub fn take_ignored(body: &mut Vec<&Line>, input: &Input, hints: &[Hint]) -> Option<Record> {
    let is_no_row = |line: &&&Line| meaning(line, hints).is_some_and(|meaning| meaning != Meaning::Detail);
    let matches: Vec<Match> = body.iter().filter(is_no_row).map(|line| only(condition(line, body, input))).collect();
    let matching = Some(matches).filter(|matches| !matches.is_empty()).map(any_of)?;
    let test = LineTest::new(&matching, input).ok()?;
    body.retain(|line| !test.holds(line));
    Some(Record { role: Role::Ignore, matching, ..Record::new(IGNORED, Vec::new()) })
}

/// By a line's words and its empty cells if those tell, so that its fellows and next month's are ignored too.
fn condition(line: &Line, body: &[&Line], input: &Input) -> Condition {
    let cells: Vec<&str> =
        (0..line.cell_count()).map(|cell| line.cell(cell)).take_while(|cell| !is_number(cell)).collect();
    let total = cells.iter().flat_map(|cell| cell.split(' ')).find(|word| words::is_total(word));
    if let Some((total, delimiter)) = total.zip(input.delimiter).filter(|_| cells.contains(&"")) {
        let mark = escaped(&delimiter.to_string());
        let cell = |cell: &&str| match *cell {
            "" => mark.clone(),
            _ if cell.contains(total) => format!("[^{mark}]*{}[^{mark}]*{mark}", escaped(total)),
            _ => format!("[^{mark}]*{mark}"),
        };
        return regex(format!("^{}", cells.iter().map(cell).collect::<String>()));
    }
    let text = line.text().as_str();
    let start = &text[..text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len())];
    let is_its_own = body.iter().filter(|other| other.text().as_str().starts_with(start)).count() == 1;
    Condition::text_at(0, if is_its_own && !start.is_empty() { start } else { text })
}

/// `numbers` has the fields of numbers, each with its cell, and `width` is the usual count of cells.
pub fn questions(
    body: &[&Line],
    head: &[Line],
    numbers: &[(&Field, usize)],
    width: usize,
    hints: &[Hint],
) -> Vec<Question> {
    let is_open = |line: &&Line| meaning(line, hints).is_none();
    let subject = |line| Subject { line, has_number: head.as_ptr_range().contains(&std::ptr::from_ref(line)) };
    let short: Vec<&Line> = body.iter().copied().filter(|line| line.cell_count() < width).collect();
    let short = short.iter().copied().filter(|_| short.len() * FULL_ROWS < body.len()).find(is_open);
    let total = totals(body, numbers)
        .into_iter()
        .find(is_open)
        .filter(|total| short.is_none_or(|short| !std::ptr::eq(*total, short)));
    let of_short = short.map(|line| questions::of_short_line(subject(line), width));
    of_short.into_iter().chain(total.map(|line| questions::of_likely_total(subject(line)))).collect()
}

/// The lines that are the sum of those above them, the last if it alone says so, and any that says so and has blanks.
fn totals<'a>(body: &[&'a Line], numbers: &[(&Field, usize)]) -> Vec<&'a Line> {
    let codecs: Vec<(Codec, usize)> = numbers
        .iter()
        .rev()
        .take(sums::COLUMNS)
        .filter_map(|(field, cell)| Some((Codec::new(field).ok()?, *cell)))
        .collect();
    let amount =
        |line: &Line, (codec, cell): &(Codec, usize)| Some(word::value(&codec.parse(line.cell(*cell)).ok()?, b'.')?.0);
    let amounts = |line: &Line| codecs.iter().map(|codec| amount(line, codec).unwrap_or(0)).collect();
    let sum_evidence = sums::sum_evidence(body.iter().map(|line| sums::Step {
        amounts: amounts(line),
        is_row: true,
        may_start: false,
    }));
    let mut found: Vec<&Line> = body
        .iter()
        .zip(sum_evidence)
        .filter(|(_, evidence)| evidence.is_beyond_chance())
        .map(|(line, _)| *line)
        .collect();
    let says_total = |line: &Line| (0..line.cell_count().min(3)).any(|cell| words::is_total(line.cell(cell)));
    if let [rows @ .., last] = body
        && !codecs.is_empty()
        && says_total(last)
        && !rows.iter().any(|row| says_total(row))
    {
        found.push(last);
    }
    let has_blank =
        |line: &Line| (0..line.cell_count()).any(|cell| line.cell(cell).is_empty() && !body[0].cell(cell).is_empty());
    found.extend(body.iter().filter(|line| {
        !codecs.is_empty()
            && has_blank(line)
            && (0..line.cell_count().min(3)).any(|cell| line.cell(cell).rsplit(' ').next().is_some_and(words::is_total))
    }));
    found
}
