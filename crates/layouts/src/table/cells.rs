//! Cuts a table into rows of cells, where delimiters or blank columns part them.

use std::ops::Range;

use super::headings;
use super::types;
use crate::tokens::whole_number;

/// So many tenths of a column's cells say what the column holds.
const MOST_TENTHS: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: u64,
    /// Empty if the line does not have the table's shape.
    pub cells: Vec<String>,
    pub text: String,
    /// The decimals that stood with its length.
    pub scale: u32,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn is_rule(&self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }

    pub fn has_position(&self) -> bool {
        self.cells.iter().any(|cell| Position::parse(cell).is_some())
    }
}

/// A number, or a range such as `13-20`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub first: u32,
    pub last: Option<u32>,
}

impl Position {
    pub fn parse(cell: &str) -> Option<Self> {
        let cell = cell.trim_matches(['(', ')', '[', ']', ' ']).trim_end_matches([',', ';', ':']);
        let number = |text: &str| {
            let text = text.trim();
            whole_number(text.strip_suffix(".0").or(text.strip_suffix('.')).unwrap_or(text))
        };
        match ["-", "..", " to ", " thru ", ":", "~", "～"].iter().find_map(|mark| cell.split_once(mark)) {
            Some((first, last)) => Some(Self { first: number(first)?, last: Some(number(last)?) }),
            None => Some(Self { first: number(cell)?, last: None }),
        }
    }
}

/// The rows that are not blank. Bars are escaped as in Markdown, and other delimiters quoted as in CSV.
pub fn split_rows(text: &str, delimiter: char) -> Vec<Row> {
    let (mut rows, mut rest, mut line) = (Vec::new(), text, 1);
    while !rest.is_empty() {
        let (mut cells, start) = (Vec::new(), rest);
        loop {
            let (cell, after) = if delimiter == '|' { barred_cell(rest) } else { quoted_cell(rest, delimiter) };
            if cells.len() <= headings::MOST_COLUMNS {
                cells.push(cell.trim().to_owned());
            }
            rest = after.get(1..).unwrap_or("");
            if !after.starts_with(delimiter) {
                break;
            }
        }
        let whole = &start[..start.len() - rest.len()];
        if delimiter == '|' && whole.trim_start().starts_with('|') {
            cells.remove(0);
        }
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { line, cells, text: whole.trim_end().into(), scale: 0 });
        }
        line += whole.matches('\n').count() as u64;
    }
    rows
}

fn barred_cell(text: &str) -> (String, &str) {
    let mut ends = text.match_indices(['|', '\n']).map(|(at, _)| at);
    let end = ends.find(|&at| !text[..at].ends_with('\\') || text[at..].starts_with('\n')).unwrap_or(text.len());
    (text[..end].replace("\\|", "|"), &text[end..])
}

fn quoted_cell(text: &str, delimiter: char) -> (String, &str) {
    if let Some(inside) = text.trim_start_matches(' ').strip_prefix('"') {
        let mut at = 0;
        while let Some(quote) = inside[at..].find('"').map(|found| at + found) {
            let after = inside[quote + 1..].trim_start_matches(' ');
            if inside[quote + 1..].starts_with('"') {
                at = quote + 2;
            } else if after.is_empty() || after.starts_with([delimiter, '\n']) {
                return (inside[..quote].replace("\"\"", "\""), after);
            } else {
                break;
            }
        }
    }
    let (cell, after) = text.split_at(text.find([delimiter, '\n']).unwrap_or(text.len()));
    (cell.into(), after)
}

/// The rows, if one delimiter sets a position apart in most of the lines that have digits.
pub fn delimited(text: &str) -> Option<Vec<Row>> {
    let is_field = |row: &&Row| row.has_position() && row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
    let split = |delimiter: char| {
        let mut rows = split_rows(text, delimiter);
        let first_number = |row: &Row| row.cells.iter().position(|cell| Position::parse(cell).is_some());
        let mut places = rows.iter().filter(is_field).map(|row| (first_number(row), row.cell(0).is_empty()));
        let first = places.next()?;
        // Tabs that line columns up come in runs of any length.
        if delimiter == '\t' && places.any(|place| place.0 != first.0 && place.1 == first.1) {
            let mut closed = rows.clone();
            closed.iter_mut().for_each(|row| row.cells.retain(|cell| !cell.is_empty()));
            let closed_places = Vec::from_iter(closed.iter().filter(is_field).map(first_number));
            if closed_places.windows(2).all(|pair| pair[0] == pair[1]) {
                rows = closed;
            }
        }
        let with_digits = rows.iter().filter(|row| row.text.contains(|c: char| c.is_ascii_digit())).count();
        (rows.iter().filter(is_field).count() * 2 > with_digits).then_some(rows)
    };
    ['\t', '|', ';', ','].into_iter().filter(|delimiter| text.contains(*delimiter)).find_map(split)
}

/// The rows with their widths, if each is just a name and a type that has one, such as `NAME X(20)`.
pub fn names_and_types(text: &str) -> Option<Vec<Row>> {
    let row = |(line, text): (u64, &str)| {
        let (name, declared) = text.trim().split_once([' ', '\t', ';', ','])?;
        let width = types::declared(declared)?.width?;
        Some(Row {
            line,
            cells: vec![name.into(), width.to_string(), declared.trim().into()],
            text: text.into(),
            scale: 0,
        })
    };
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).peekable();
    lines.next_if(|(_, heading)| {
        !heading.contains(|c: char| c.is_ascii_digit()) && headings::Heading::of(heading).is_some()
    });
    lines.map(row).collect::<Option<Vec<Row>>>().filter(|rows| !rows.is_empty())
}

/// The text with tabs between the cells of each table that was pasted one cell to a line. Each row keeps its first line.
pub fn with_rows_joined(text: &str) -> String {
    let lines = Vec::from_iter(text.lines());
    let meaning = |line: &&str| {
        headings::Heading::of(line)
            .filter(|_| line.split_whitespace().count() < 4 && !line.contains(['\t', ',', ';', '|']))
    };
    let (mut joined, mut at) = (String::new(), 0);
    while at < lines.len() {
        let meanings = Vec::from_iter(lines[at..].iter().take(headings::MOST_COLUMNS).map_while(meaning));
        let placing = Vec::from_iter((0..meanings.len()).filter(|column| meanings[*column].places_field()));
        let is_row = |row: &[&str]| {
            placing.iter().all(|column| row.get(*column).is_some_and(|cell| Position::parse(cell).is_some()))
        };
        // A field's name may read as a heading too.
        let width =
            placing.last().and_then(|last| (last + 1..=meanings.len()).find(|width| is_row(&lines[at + width..])));
        let width = width.filter(|width| *width > 2);
        let rows =
            width.map_or(0, |width| lines[at + width..].chunks_exact(width).take_while(|row| is_row(row)).count());
        for row in lines[at..].chunks(width.unwrap_or(1)).take(1 + rows) {
            joined += &(row.join("\t") + &"\n".repeat(row.len()));
            at += row.len();
        }
    }
    joined
}

/// The runs of a line that two blanks or more set apart.
fn phrases(line: &[char]) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    // The two ends of a range may each be lined up, as in `1-  4`.
    let ends_range = |last: &Range<usize>, at: usize| {
        matches!(line[last.clone()], [.., digit, '-'] if digit.is_ascii_digit())
            && line[at].is_ascii_digit()
            && at < last.end + 6
    };
    for at in (0..line.len()).filter(|&at| line[at] != ' ') {
        match found.last_mut() {
            Some(last) if at <= last.end + 1 || ends_range(last, at) => last.end = at + 1,
            _ => found.push(at..at + 1),
        }
    }
    found
}

/// The rows, if blank columns run down the whole table and leave no position joined to other text.
pub fn aligned(text: &str) -> Option<Vec<Row>> {
    let lines: Vec<(u64, &str, Vec<char>)> = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(number, line)| (number, line, line.chars().collect()))
        .collect();
    let text_of = |line: &[char], range: Range<usize>| line[range].iter().collect::<String>();
    let is_field = |line: &[char]| {
        let phrases = phrases(line);
        phrases.len() > 1 && phrases.into_iter().any(|phrase| Position::parse(&text_of(line, phrase)).is_some())
    };
    let mut ink = Vec::new();
    for (_, _, line) in lines.iter().filter(|(_, _, line)| is_field(line)) {
        ink.resize(ink.len().max(line.len()), ' ');
        phrases(line).into_iter().for_each(|phrase| ink[phrase].fill('#'));
    }
    let columns = phrases(&ink);
    if !(2..=headings::MOST_COLUMNS).contains(&columns.len()) || text.contains('\t') {
        return None;
    }
    let row = |(number, whole, line): &(u64, &str, Vec<char>)| {
        let mut cells = vec![String::new(); columns.len()];
        // Headings may stand far from their figures, but one for each column can only go in order.
        let is_in_order = phrases(line).len() == columns.len() && !is_field(line);
        for (nth, phrase) in phrases(line).into_iter().enumerate() {
            let apart = |column: &usize| {
                columns[*column].start.max(phrase.start) as i64 - columns[*column].end.min(phrase.end) as i64
            };
            let cell = &mut cells[if is_in_order { nth } else { (0..columns.len()).min_by_key(apart).unwrap_or(0) }];
            *cell = format!("{cell} {}", text_of(line, phrase)).trim_start().into();
        }
        Row { line: *number, cells, text: (*whole).into(), scale: 0 }
    };
    let rows: Vec<Row> = lines.iter().map(row).collect();
    let fields: Vec<&Row> =
        rows.iter().zip(&lines).filter(|(_, (_, _, line))| is_field(line)).map(|(row, _)| row).collect();
    let tenths = |column: usize, test: &dyn Fn(&str) -> bool| {
        fields.iter().filter(|row| test(row.cell(column))).count() * 10 / fields.len()
    };
    let is_position = |text: &str| Position::parse(text).is_some();
    let hides_position = |cell: &str| {
        !is_position(cell)
            && [cell.split(' ').next(), cell.split(' ').next_back()].into_iter().flatten().any(is_position)
    };
    let is_clean = |column: usize| {
        let too_many = if tenths(column, &is_position) > 0 { 1 } else { MOST_TENTHS };
        tenths(column, &hides_position) < too_many
    };
    let has_positions = (0..columns.len()).any(|column| tenths(column, &is_position) >= MOST_TENTHS);
    // A heading whose words are one blank apart cannot be shared out by its place.
    let has_crowded_heading = rows
        .iter()
        .take_while(|row| !row.has_position())
        .last()
        .is_some_and(|row| row.cells.iter().any(|cell| headings::numeric_words(cell).len() > 1));
    (has_positions && (0..columns.len()).all(is_clean) && !has_crowded_heading).then_some(rows)
}
