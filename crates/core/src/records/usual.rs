//! What a file's first rows have in common, against which its odd lines show.

use fanfold_mapping::{Expect, FieldType};
use fanfold_protocol::{Code, Diagnostic, Repair};

use crate::batch::{Batch, Fate, LineEntry};
use crate::program::Program;
use crate::record_type::RecordType;
use crate::total_words::has_total_word;

/// Rows of each record type that are studied.
const STUDIED: usize = 200;
/// A field has to be empty on so many rows to show another file.
const EMPTY_ROWS: usize = 5;

/// It is taken from the file's first batch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usual {
    /// By record type, for those that are rows.
    pub(super) profiles: Vec<Option<RowProfile>>,
    /// The last line that `input` set aside with words on it.
    pub(super) heading: Vec<u8>,
}

/// What all the studied rows of a record type have.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct RowProfile {
    pub filled: Vec<usize>,
    /// Those of them that hold no numbers, and so are empty on a line of totals.
    pub labels: Vec<usize>,
    /// Each column of decimals that keeps to one number of them, with that number.
    pub scales: Vec<(usize, usize)>,
    /// Where the line ends, unless that could be chance.
    pub end: Option<usize>,
    /// The fewest delimiters in a line.
    pub delimiters: usize,
    pub rows: usize,
    /// The line's length, with the blanks at its end.
    length: Option<usize>,
}

pub(super) fn text_of<'a>(batch: &'a Batch, line: &LineEntry) -> &'a str {
    std::str::from_utf8(&batch.text[line.text.range()]).unwrap_or_default()
}

pub(super) fn end_of(text: &str) -> usize {
    text.trim_end().chars().count()
}

pub(super) fn scale_of(value: &[u8]) -> usize {
    value.iter().rev().position(|&byte| byte == b'.').unwrap_or(0)
}

pub(super) fn delimiters_in(text: &str, program: &Program) -> usize {
    program.input.delimiter.map_or(0, |delimiter| text.matches(delimiter).count())
}

fn rows_of(batch: &Batch, record_type: usize) -> impl Iterator<Item = &LineEntry> {
    batch.good_lines().filter(move |line| line.record_type == Some(record_type as u16)).take(STUDIED)
}

/// The value that all have, if they have only one.
fn shared<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|other| other == *first))
}

impl Usual {
    pub(super) fn new(batch: &Batch, program: &Program) -> Self {
        let last = batch.lines.iter().rfind(|line| line.fate == Fate::Row).map(|line| line.row);
        let profile = |record_type: usize| {
            // Those that may be odd have no say.
            let is_plain = |line: &&LineEntry| Some(line.row) != last && !has_total_word(text_of(batch, line));
            let rows: Vec<&LineEntry> = rows_of(batch, record_type).filter(is_plain).collect();
            if rows.is_empty() { RowProfile::default() } else { RowProfile::new(&rows, record_type, batch, program) }
        };
        let is_heading = |line: &&LineEntry| {
            matches!(line.fate, Fate::Header | Fate::Removed) && text_of(batch, line).contains(char::is_alphabetic)
        };
        let head =
            batch.lines.iter().take(program.input.lines_set_aside() as usize).skip(program.input.skip_lines as usize);
        Self {
            profiles: (0..program.types.len())
                .map(|record_type| program.is_row(record_type).then(|| profile(record_type)))
                .collect(),
            heading: head.rev().find(is_heading).map_or(Vec::new(), |line| text_of(batch, line).trim_end().into()),
        }
    }

    /// The width and the filled fields that other files of this sort can be expected to have.
    pub fn expectation(&self, program: &Program) -> Expect {
        let studied = program.types.iter().zip(&self.profiles);
        let studied = studied.filter_map(|(record_type, profile)| {
            Some((record_type, profile.as_ref().filter(|profile| profile.rows > 1)?))
        });
        let mut expect = Expect::default();
        for (record_type, profile) in studied.clone() {
            let filled = record_type
                .fields
                .iter()
                .filter(|field| field.column.is_some_and(|column| profile.filled.contains(&column)));
            expect.filled.extend(filled.map(|field| format!("{}.{}", record_type.name, field.source.name)));
        }
        // An editor may trim the blanks, so they count only where nothing else would show another file.
        let width = |(record_type, profile): (&RecordType, &RowProfile)| {
            profile.end.or(profile.length.filter(|_| {
                profile.rows >= RowProfile::ENOUGH_ROWS
                    && record_type.columns.iter().all(|column| *column == FieldType::Text)
            }))
        };
        let is_placed = program.input.delimiter.is_none() && !program.input.has_records();
        let is_placed = is_placed && program.types.iter().all(|record_type| !record_type.floats);
        expect.width =
            shared(studied.map(width)).flatten().filter(|width| is_placed && *width > 0).map(|width| width as u32);
        expect
    }
}

impl RowProfile {
    /// What so many rows have in common is no chance.
    pub const ENOUGH_ROWS: usize = 8;

    fn new(rows: &[&LineEntry], record_type: usize, batch: &Batch, program: &Program) -> Self {
        let (texts, record_type) = (rows.iter().map(|line| text_of(batch, line)), &program.types[record_type]);
        let values = |column: usize| rows.iter().map(move |line| batch.bytes(line.row, column));
        let printed = record_type.fields.iter().filter(|field| field.fill.is_none() && field.source.origin().is_none());
        let columns: Vec<usize> = printed.filter_map(|field| field.column).collect();
        let filled: Vec<usize> =
            columns.iter().copied().filter(|&column| values(column).all(|value| !value.is_empty())).collect();
        let scale = |&column: &usize| {
            let scales = values(column).filter(|value| !value.is_empty()).map(scale_of);
            Some((
                column,
                shared(scales).filter(|_| record_type.columns[column] == FieldType::Decimal && rows.len() > 1)?,
            ))
        };
        let end_in_digits =
            rows.len() > 1 && texts.clone().all(|text| text.trim_end().ends_with(|c: char| c.is_ascii_digit()));
        Self {
            labels: filled.iter().copied().filter(|&column| !record_type.columns[column].is_number()).collect(),
            scales: columns.iter().filter_map(scale).collect(),
            end: shared(texts.clone().map(end_of))
                .filter(|_| (end_in_digits || rows.len() >= Self::ENOUGH_ROWS) && program.input.delimiter.is_none()),
            rows: rows.len(),
            length: shared(texts.clone().map(|text| text.chars().count())),
            delimiters: texts.map(|text| delimiters_in(text, program)).min().unwrap_or(0),
            filled,
        }
    }
}

/// Why the first rows show another file than the mapping expects.
pub(super) fn unexpected(batch: &Batch, program: &Program) -> Option<Diagnostic> {
    let refusal = |line: &LineEntry, message: String| {
        Some(Diagnostic::refusal(Code::OtherFile, message).on_line(line.number).with_repair(Repair::CheckFile))
    };
    let is_row = |line: &&LineEntry| {
        line.nth == 0 && line.record_type.is_some_and(|record_type| program.is_row(record_type.into()))
    };
    let rows = batch.lines.iter().filter(is_row).take(STUDIED);
    if let Some((width, first)) = program.expected.width.zip(rows.clone().next())
        && !rows
            .map(|line| text_of(batch, line))
            .any(|text| [end_of(text), text.chars().count()].contains(&(width as usize)))
    {
        let found = text_of(batch, first).chars().count();
        return refusal(first, format!("the line has {found} characters, but the mapping expects records of {width}."));
    }
    program.expected.filled.iter().enumerate().find_map(|(record_type, filled)| {
        let rows: Vec<&LineEntry> = rows_of(batch, record_type).take_while(|_| !filled.is_empty()).collect();
        let is_empty = |column: &&usize| rows.iter().all(|line| batch.bytes(line.row, **column).is_empty());
        let column = filled.iter().find(is_empty).filter(|_| rows.len() >= EMPTY_ROWS)?;
        let name = &program.types[record_type].fields.iter().find(|field| field.column == Some(*column))?.source.name;
        let count = rows.len();
        refusal(
            rows[0],
            format!("the field \"{name}\" is empty on all {count} rows from here, but the mapping expects it filled."),
        )
    })
}
