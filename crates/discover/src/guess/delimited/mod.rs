//! The guess for a file whose values are separated, not lined up.

mod header;
mod odd_lines;

use std::collections::BTreeMap;

use fanfold_core::{Line, TITLE_LINES, column_names};
use fanfold_mapping::{Field, Input, Mapping, Place, Record, Unnamed, limits};
use fanfold_protocol::{Hint, Meaning};

use super::Guess;
use super::doubts;
use super::encoding;
use crate::names::ROWS;
use crate::readings::Evidence;
use crate::sample::Sample;
use crate::search::questions;
use header::{find_header, is_name, overruns, short_header};

const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
/// The head's bytes in which each delimiter is tried.
const TRIED: usize = 128 << 10;

/// None if the file is not delimited.
pub fn guess(sample: &Sample, hints: &[Hint]) -> Option<Guess> {
    let head = Sample::of(&sample.head()[..sample.head().len().min(TRIED)]);
    let label = encoding::label(&head).0;
    let split = |delimiter: char| {
        let input = Input { encoding: Some(label.clone()), delimiter: Some(delimiter), ..Input::default() };
        let stretches = head.lines(&input);
        let lines: Vec<&Line> = stretches.lines().filter(|line| !line.is_blank()).collect();
        Some((agreement(&lines, delimiter)?, delimiter))
    };
    // Decimal commas part every row alike too, so the comma must do better than the others to win.
    let (_, delimiter) = DELIMITERS.into_iter().filter_map(split).min_by_key(|(share, _)| std::cmp::Reverse(*share))?;
    Some(guess_with(sample, delimiter, None, hints))
}

/// `has_header` is what a person has said, if anything.
pub fn guess_with(sample: &Sample, delimiter: char, has_header: Option<bool>, hints: &[Hint]) -> Guess {
    let (label, is_doubtful) = encoding::label(sample);
    let mut doubts = Vec::from_iter(is_doubtful.then(|| encoding::doubt(&label)));
    let mut input = Input {
        encoding: Some(label).filter(|label| label != "utf-8"),
        delimiter: Some(delimiter),
        ..Input::default()
    };
    let stretches = sample.lines(&input);
    let written: Vec<&Line> = stretches.lines().filter(|line| !line.is_blank()).collect();
    let cells = usual_cells(&written).map_or(1, |(cells, _)| cells);
    let cells = short_header(&written, cells).filter(|_| has_header != Some(false)).unwrap_or(cells);
    let found = find_header(&written, cells);
    let first = written.get(found.map_or(0, |header| header.place)).and_then(|line| odd_lines::meaning(line, hints));
    let has_header = has_header.or(first.map(|meaning| meaning != Meaning::Detail));
    let header = match has_header {
        Some(false) => None,
        Some(true) => found
            .map(|header| header.place)
            .or_else(|| written.iter().take(TITLE_LINES).position(|line| line.cell_count() >= cells)),
        None => found.map(|header| header.place),
    };
    let names = match header {
        Some(header) => column_names(written[header]),
        None => (1..=cells).map(Field::numbered_name).collect(),
    };
    input.header = header.is_some();
    if let Some(title) =
        header.filter(|header| *header > 0).map(|_| written[0]).filter(|line| !line.cell(0).starts_with("sep="))
    {
        doubts.push(doubts::of_lines("Removed as a title, with all down to the column names", [title]));
    }
    let doubtful = found.filter(|header| header.is_doubtful && has_header.is_none());
    let mut questions = Vec::from_iter(doubtful.map(|header| questions::of_first_line(written[header.place].into())));

    let width = names.len();
    let mut body: Vec<&Line> = written[header.map_or(0, |header| header + 1)..]
        .iter()
        .copied()
        .filter(|line| line.flaw.is_none() && !overruns(line, width))
        .filter(|line| header.is_none_or(|header| line.text().bytes() != written[header].text().bytes()))
        .collect();
    let ignored = odd_lines::take_ignored(&mut body, &input, hints);
    let evidence: Vec<Evidence> = (0..names.len().min(limits::FIELDS))
        .map(|cell| Evidence::new(body.iter().map(|line| line.cell(cell)), stretches.whole))
        .collect();
    let file_mark = Evidence::file_mark(&evidence);
    let (mut fields, mut cells) = (Vec::new(), Vec::new());
    for (cell, (name, evidence)) in names.into_iter().zip(&evidence).enumerate() {
        // Only commas between the values rule out a decimal comma, so elsewhere `1.234` may be a thousand.
        let verdict = match file_mark {
            None if delimiter != ',' => evidence.verdict_under_either_mark(),
            mark => evidence.verdict(mark),
        };
        let nulls = verdict.reading.notation.null_values.join("” and “");
        let of_nulls = || doubts::of_field(&name, &format!("has “{nulls}”, which is read as empty."));
        doubts.extend(verdict.doubt(&name).or((!nulls.is_empty()).then(of_nulls)));
        let is_spare = header.is_some_and(|header| written[header].cell(cell).is_empty())
            && body.iter().all(|line| line.cell(cell).is_empty());
        let place = Place::Column { number: header.is_none().then_some(cell as u32 + 1), name: None };
        let field = Field { name, unnamed: Unnamed(header.is_none()), place, ..Field::default() };
        if !is_spare {
            fields.push(field.read_as(&verdict.reading));
            cells.push(cell);
        }
    }
    let numbers: Vec<(&Field, usize)> =
        fields.iter().zip(cells).filter(|(field, _)| field.field_type.is_exact()).collect();
    questions.extend(odd_lines::questions(&body, stretches.head(), &numbers, width, hints));
    let records = ignored.into_iter().chain([Record::new(ROWS, fields)]).collect();
    Guess { mapping: Mapping { input, records, ..Mapping::default() }, doubts: doubts::shortened(doubts), questions }
}

/// The commonest number of cells above one, and how many lines have it.
fn usual_cells(lines: &[&Line]) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    lines.iter().filter(|line| line.flaw.is_none()).for_each(|line| *counts.entry(line.cell_count()).or_insert(0) += 1);
    counts.into_iter().filter(|(cells, _)| *cells > 1).max_by_key(|(_, count)| *count)
}

/// If the delimiter parts the lines alike: how well, from 0 to 20.
fn agreement(lines: &[&Line], delimiter: char) -> Option<usize> {
    let (cells, usual) = usual_cells(lines)?;
    let fewest = short_header(lines, cells).unwrap_or(cells);
    let body = &lines[lines.iter().take(TITLE_LINES).position(|line| line.cell_count() >= fewest)?..];
    let rows: Vec<&Line> = body.iter().copied().filter(|line| (fewest..=cells).contains(&line.cell_count())).collect();
    // A row may leave out its last, empty cells, but hardly all.
    let parted = body.iter().filter(|line| line.cell_count() > 1).count();
    let is_regular = rows.len() * 2 > body.len()
        && parted * 10 >= body.len() * 9
        && (rows.len() > 1 || (cells > 2 && lines.len() == 1));
    (is_regular && !is_lined_up(&rows, fewest, delimiter)).then_some(usual * 20 / body.len())
}

/// Fixed-width text has commas in its names and amounts, and may have tabs for blanks and bars for rules.
fn is_lined_up(rows: &[&Line], cells: usize, delimiter: char) -> bool {
    let mostly = |test: &dyn Fn(&Line) -> bool| rows.iter().filter(|line| test(line)).count() * 2 > rows.len();
    let has_gap = |line: &Line, gap: &str| (0..cells).any(|cell| line.cell(cell).contains(gap));
    let is_padded = |line: &Line| line.text().as_str().contains("  ");
    let stays_put =
        |cell: usize| rows.iter().all(|line| line.cell_positions(cell).start == rows[0].cell_positions(cell).start);
    let parts_numbers = |line: &Line| {
        let is_digit = |c: char| c.is_ascii_digit();
        line.text().as_str().contains(' ')
            && (1..cells).all(|cell| line.cell(cell - 1).ends_with(is_digit) && line.cell(cell).starts_with(is_digit))
    };
    let has_names = (0..cells)
        .all(|cell| is_name(rows[0].cell(cell)) && !rows[0].cell(cell).ends_with(|c: char| c.is_ascii_digit()));
    mostly(&|line| has_gap(line, "   "))
        || match delimiter {
            '\t' => !has_names && rows.iter().any(|line| line.cell(0).is_empty() && line.cell(1).is_empty()),
            '|' => mostly(&is_padded) && (1..cells).all(stays_put),
            ',' if has_names => mostly(&|line| has_gap(line, "  ")),
            ',' => {
                let is_one_width = rows.iter().all(|line| line.width() == rows[0].width());
                let is_prose = rows.iter().all(|line| line.text().as_str().contains(", "));
                mostly(&|line| is_padded(line) || parts_numbers(line)) || (cells == 2 && (is_one_width || is_prose))
            }
            _ => false,
        }
}

/// Whether the file has what only print has: rules, labels, indented lines of several shapes, or titles and runs of
/// tabs around rows that tabs line up.
pub fn may_be_print(mapping: &Mapping, sample: &Sample) -> bool {
    let lines = sample.first_lines(&mapping.input, 300);
    let written: Vec<&Line> = lines.iter().filter(|line| !line.is_blank()).collect();
    let count = |holds: &dyn Fn(&Line) -> bool| written.iter().filter(|line| holds(line)).count();
    let is_rule = |line: &Line| {
        ["----", "===="].iter().any(|rule| line.text().as_str().contains(rule))
            && crate::search::printout::is_rule(line)
    };
    let has_labels = |line: &Line| {
        (line.cell_count() == 2 && line.cell(0).ends_with(':'))
            || (0..line.cell_count()).all(|cell| line.cell(cell).contains(": ") || line.cell(cell).contains('='))
    };
    let usual = usual_cells(&written).map_or(0, |(cells, _)| cells);
    let (lines, delimiter) = (written.len(), mapping.input.delimiter);
    let odd_lines = count(&|line| line.cell_count() != usual);
    let has_rules = || count(&is_rule) > 0 && delimiter != Some(',');
    let is_form = || count(&has_labels) * 2 > lines;
    let is_indented = || count(&|line| line.text().as_str().starts_with("   ")) * 4 > lines && odd_lines * 4 > lines;
    let is_tabbed =
        || delimiter == Some('\t') && count(&|line| line.text().as_str().contains("\t\t")) * 2 > lines && odd_lines > 1;
    has_rules() || is_form() || is_indented() || is_tabbed()
}
