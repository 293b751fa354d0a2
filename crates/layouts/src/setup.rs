//! What the setups of SAS, SPSS and Stata share: a pointer that moves over a record's lines, and a
//! point for a missing number.

use std::ops::Range;

use fanfold_discover::one_of;
use fanfold_mapping::{BlankLines, Field, FieldType, Input, Record, limits};
use fanfold_protocol::Diagnostic;

use crate::draft::{Draft, table_name};
use crate::field_list::{FieldList, placed};
use crate::selection::Selection;
use crate::tokens::{Cursor, whole_number};
use crate::wording::{fault, listed, too_many_fields};

const LONGEST_CODE: usize = 100;
const MOST_CODES: usize = 1000;
/// A later century would run past the year 9999.
const LATEST_FIRST_YEAR: u32 = 9900;

/// The variables of one record type, and where the next would be read.
#[derive(Clone, Debug)]
pub struct Pointer {
    pub list: FieldList,
    pub column: u32,
    pub line: u32,
    /// The lines that the record is known to take.
    pub lines: u32,
}

impl Default for Pointer {
    fn default() -> Self {
        Self { list: FieldList::default(), column: 0, line: 1, lines: 1 }
    }
}

impl Pointer {
    pub fn go_to_line(&mut self, line: u32) {
        (self.line, self.column, self.lines) = (line, 0, self.lines.max(line));
    }

    pub fn next_line(&mut self) {
        self.go_to_line(self.line.saturating_add(1));
    }

    pub fn skip(&mut self, columns: u32) {
        self.column = self.column.saturating_add(columns);
    }

    /// `at` is the setup's line.
    pub fn read(&mut self, at: u64, name: &str, reading: &Field, columns: Range<u32>) -> Result<(), Diagnostic> {
        self.column = columns.end;
        let mut field = Field { line: self.line, ..placed(reading, name, columns) };
        if (field.field_type.is_number() || field.field_type.is_temporal()) && field.notation.storage.is_none() {
            field.notation.null_values.push(".".into());
        }
        self.list.add(at, field)
    }

    pub fn read_next(&mut self, at: u64, name: &str, reading: &Field, width: u32) -> Result<(), Diagnostic> {
        self.read(at, name, reading, self.column..self.column.saturating_add(width))
    }

    /// Shares the columns equally among the names.
    pub fn read_each(
        &mut self,
        at: u64,
        names: &[String],
        reading: &Field,
        columns: Range<u32>,
    ) -> Result<(), Diagnostic> {
        let (count, width) = (names.len() as u32, columns.end - columns.start);
        if !width.is_multiple_of(count) {
            return Err(fault(at, format!("{count} variables cannot share {width} columns equally")));
        }
        self.column = columns.start;
        names.iter().try_for_each(|name| self.read_next(at, name, reading, width / count))
    }

    pub fn into_record(self) -> Record {
        self.list.into_record("row", self.lines)
    }

    /// The record type that has one of `codes` in the columns of `field`.
    pub fn into_record_with(self, at: u64, field: &Field, codes: &[&str]) -> Result<Record, Diagnostic> {
        let columns =
            field.range().ok_or_else(|| fault(at, format!("{} has no columns to hold a code.", field.name)))?;
        let width = columns.len();
        if width > LONGEST_CODE || codes.len() > MOST_CODES {
            return Err(fault(
                at,
                format!("a record type may have at most {MOST_CODES} codes, of {LONGEST_CODE} columns"),
            ));
        }
        let spellings = |code: &&str| {
            if field.field_type.is_number() {
                vec![format!("{code:0>width$}"), format!("{code:>width$}")]
            } else {
                vec![format!("{code:width$}")]
            }
        };
        let mut texts: Vec<String> = codes.iter().flat_map(spellings).collect();
        texts.dedup();
        let name = table_name(&format!("{}_{}", field.name, codes.join("_")));
        Ok(Record { name, matching: one_of(columns.start, &texts), ..self.into_record() })
    }
}

/// What a setup says besides where its variables are.
#[derive(Default)]
pub struct Extras<'a> {
    /// The lines on which it goes on to change values.
    changes: Vec<u64>,
    pub selection: Selection<'a>,
    /// Where the century of two-digit years starts.
    pub first_year: Option<u32>,
}

impl Extras<'_> {
    pub fn change_values(&mut self, line: u64) {
        self.changes.push(line);
        self.selection.may_differ_from_file = true;
    }
}

pub fn draft(mut input: Input, mut records: Vec<Record>, mut notes: Vec<String>, extras: Extras) -> Vec<Draft> {
    let Extras { changes, selection, first_year } = extras;
    let mut undated = Vec::new();
    let fields = records.iter_mut().flat_map(|record| &mut record.fields);
    for field in fields.filter(|field| field.field_type == FieldType::Date) {
        field.notation.first_year = first_year.map(|year| year.min(LATEST_FIRST_YEAR) as i16);
        let lacks_century =
            first_year.is_none() && field.notation.format.as_ref().is_some_and(|format| format.contains("%y"));
        if lacks_century {
            undated.push(field.name.clone());
        }
    }
    if !undated.is_empty() {
        notes.push(format!(
            "The setup names no century, so two-digit years are taken to be 1950 to 2049: {}. Set first_year if they are not.",
            listed(undated)
        ));
    }
    if !changes.is_empty() {
        notes.push(format!(
            "Values are as the file has them. The setup computes, recodes or declares missing values on line {}, and that is not applied.",
            listed(changes)
        ));
    }
    if records.iter().any(|record| record.lines > 1) {
        // A record's first line may be blank, and skipping it would put every later record out of step.
        input.blank_lines = BlankLines::Keep;
    }
    let mut draft = Draft { may_be_partial: true, ..Draft::new(input, records, notes) };
    draft.notes.extend(selection.apply(&mut draft.mapping));
    vec![draft]
}

/// A name, or the run of names that `through` joins it to.
pub fn names_at(cursor: &mut Cursor, through: &str) -> Result<Vec<String>, Diagnostic> {
    let name = cursor.name()?;
    if cursor.eat(through) { numbered_names(cursor.line, name, cursor.name()?) } else { Ok(vec![name.into()]) }
}

/// The names from `q1` to `q12`.
pub fn numbered_names(at: u64, first: &str, last: &str) -> Result<Vec<String>, Diagnostic> {
    let stem_length = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let ((stem, from), (other, to)) = (first.split_at(stem_length(first)), last.split_at(stem_length(last)));
    match (whole_number(from), whole_number(to)) {
        (Some(low), Some(high)) if stem.eq_ignore_ascii_case(other) && low <= high => {
            if (high - low) as usize >= limits::FIELDS {
                return Err(too_many_fields(at));
            }
            Ok((low..=high).map(|number| format!("{stem}{number:0digits$}", digits = from.len().min(10))).collect())
        }
        _ => Err(fault(at, format!("“{first}” to “{last}” is no run of numbered names, such as q1 to q12"))),
    }
}

/// A format such as `COMMA10.2`: its name in capitals, its width and its decimals.
pub fn format_parts(text: &str) -> Option<(String, Option<u32>, u32)> {
    let (head, decimals) = text.split_once('.').unwrap_or((text, ""));
    let (name, width) = head.split_at(head.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let decimals = if decimals.is_empty() { 0 } else { whole_number(decimals)? };
    Some((name.to_ascii_uppercase(), whole_number(width), decimals))
}
