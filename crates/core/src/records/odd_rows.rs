//! Lines that read as rows and are none: a total, a title, a repeated heading, or what is left of a row that is cut
//! off.

use fanfold_mapping::FieldType;
use fanfold_values::{Decimal, Span};

use super::usual::{RowProfile, Usual, delimiters_in, end_of, scale_of, text_of};
use crate::batch::{Batch, Fate, LineEntry};
use crate::fault::Cause;
use crate::program::Program;
use crate::record_type::RecordType;
use crate::total_words::{has_total_word, is_total_label};

/// The most rows that a subtotal is sought over.
const SUMMED: usize = 100;
/// A sum with fewer digits other than 0 may agree by chance. A subtotal is tried more often, and so needs more.
const DIGITS_OF_GRAND_TOTAL: usize = 3;
const DIGITS_OF_SUBTOTAL: usize = 4;

/// How the file ends, if it does so in the batch.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Later,
    AfterLine,
    InLine,
}

struct Suspect<'a> {
    batch: &'a Batch,
    program: &'a Program,
    line: &'a LineEntry,
    number: usize,
    record_type: &'a RecordType,
    profile: &'a RowProfile,
}

/// Each with its place among the batch's lines.
pub fn find(batch: &Batch, usual: &Usual, end: End, program: &Program) -> Vec<(usize, Cause)> {
    let row = |place: usize| {
        let line = batch.lines.get(place).filter(|line| line.fate == Fate::Row)?;
        let number = usize::from(line.record_type?);
        let (record_type, profile) = (&program.types[number], usual.profiles.get(number)?.as_ref()?);
        // A printed total proves the rows that it adds up.
        let is_open = record_type.lines == 1
            && !record_type.is_block
            && record_type.feeds.is_empty()
            && record_type.printed_checks.is_empty();
        (is_open && !program.input.binary).then_some(Suspect { batch, program, line, number, record_type, profile })
    };
    let mut found = Vec::new();
    if (0..usual.profiles.len()).any(|record_type| may_have_odd_rows(record_type, batch, usual, program)) {
        found.extend((0..batch.lines.len()).filter_map(|place| Some((place, row(place)?.oddity(usual)?))));
    }
    let last = batch.lines.iter().rposition(|line| matches!(line.fate, Fate::Row | Fate::Rejected));
    if let Some((place, row)) = last.zip(last.and_then(row)).filter(|_| end != End::Later)
        && found.last().is_none_or(|(other, _)| *other != place)
    {
        if !program.input.totals_are_rows && row.is_closing_total() {
            found.push((place, Cause::TotalLine));
        } else if end == End::InLine && place + 1 == batch.lines.len() && row.is_cut_off() {
            found.push((place, Cause::CutOff));
        }
    }
    found
}

/// Most batches have no empty value where it counts, which a look down those columns shows.
fn may_have_odd_rows(record_type: usize, batch: &Batch, usual: &Usual, program: &Program) -> bool {
    let Some(profile) = &usual.profiles[record_type] else { return false };
    let has_gap = |column: &usize| {
        batch.columns[record_type][*column].iter().fold(false, |has, span: &Span| has | span.is_null())
    };
    // Such a line lacks half of those values, so it lacks one of any half and one more.
    let any_of_half = |columns: &[usize]| columns.iter().take(columns.len() / 2 + 1).any(has_gap);
    let is_all_text = program.types[record_type].columns.iter().all(|column| *column == FieldType::Text);
    (is_all_text && !usual.heading.is_empty())
        || profile.labels.iter().any(has_gap)
        || (batch.first == 0 && !program.expected.filled[record_type].is_empty())
        || any_of_half(&program.expected.filled[record_type])
        || (program.input.delimiter.is_some() && program.expected.filled[record_type].last().is_some_and(has_gap))
}

impl Suspect<'_> {
    fn text(&self) -> &str {
        text_of(self.batch, self.line)
    }

    fn value(&self, column: usize) -> &[u8] {
        self.batch.bytes(self.line.row, column)
    }

    fn empty_among(&self, columns: &[usize]) -> usize {
        columns.iter().filter(|&&column| self.value(column).is_empty()).count()
    }

    fn has_figure(&self) -> bool {
        let is_figure =
            |value: &[u8]| value.iter().any(u8::is_ascii_digit) && !value.iter().any(u8::is_ascii_alphabetic);
        self.columns().any(|column| is_figure(self.value(column)))
    }

    /// Those that the line itself fills.
    fn columns(&self) -> impl Iterator<Item = usize> {
        let printed =
            self.record_type.fields.iter().filter(|field| field.source.origin().is_none() && field.fill.is_none());
        printed.filter_map(|field| field.column).filter(|&column| !self.value(column).is_empty())
    }

    fn oddity(&self, usual: &Usual) -> Option<Cause> {
        let (labels, expected) = (&self.profile.labels, &self.program.expected.filled[self.number]);
        let (unlabelled, missing) = (self.empty_among(labels), self.empty_among(expected));
        let lacks_labels = unlabelled > 0 && unlabelled * 2 >= labels.len();
        // Where a value is left out with its delimiter, those after it have moved.
        let cells = self.record_type.fields.iter().filter(|field| field.source.origin().is_none());
        let is_short =
            || self.program.input.delimiter.is_some() && delimiters_in(self.text(), self.program) + 1 < cells.count();
        let is_total = (lacks_labels && has_total_word(self.text()))
            || (unlabelled > 0 && self.says_total())
            || (missing > 0 && !self.has_date() && self.columns().any(|column| self.is_sum(column, false)));
        let lacks_most = missing > 1 && missing * 2 > expected.len();
        if is_total && self.has_figure() {
            (!self.program.input.totals_are_rows).then_some(Cause::TotalLine)
        } else if lacks_most || (missing > 0 && is_short()) {
            Some(Cause::LacksValues)
        } else {
            let is_heading = self.batch.text[self.line.text.range()].trim_ascii_end() == usual.heading;
            (is_heading && !usual.heading.is_empty()).then_some(Cause::RepeatedHeading)
        }
    }

    fn says_total(&self) -> bool {
        let mut texts = self.columns().filter(|&column| !self.record_type.columns[column].is_number());
        texts.next().is_some_and(|first| is_total_label(&String::from_utf8_lossy(self.value(first))))
    }

    /// A payment may settle the rows above it, but that has a date.
    fn has_date(&self) -> bool {
        self.columns().any(|column| self.record_type.columns[column].is_temporal())
    }

    fn is_closing_total(&self) -> bool {
        let RowProfile { labels, rows, .. } = self.profile;
        let has_no_label =
            !labels.is_empty() && self.empty_among(labels) == labels.len() && *rows >= RowProfile::ENOUGH_ROWS;
        self.has_figure()
            && (self.says_total()
                || has_no_label
                || (!self.has_date() && self.columns().any(|column| self.is_sum(column, true))))
    }

    /// Whether the value is the sum of all those above it, or of the nearest, and not by chance. Only the file's first
    /// batch is the same for any number of readers.
    fn is_sum(&self, column: usize, of_all: bool) -> bool {
        let digits = |value: &[u8]| value.iter().filter(|byte| matches!(byte, b'1'..=b'9')).count();
        let least_digits = if of_all { DIGITS_OF_GRAND_TOTAL } else { DIGITS_OF_SUBTOTAL };
        if !self.record_type.columns[column].is_exact()
            || self.batch.first > 0
            || digits(self.value(column)) < least_digits
        {
            return false;
        }
        let above = self.batch.lines.iter().rev().skip_while(|line| !std::ptr::eq(*line, self.line)).skip(1);
        let above = above.filter(|line| line.fate == Fate::Row && line.record_type == self.line.record_type);
        let values = above.map(|line| self.batch.bytes(line.row, column)).filter(|value| digits(value) > 0);
        let has_labels = self.empty_among(&self.profile.labels) == 0;
        // Where amounts cancel out, a row that repeats one is their sum by chance.
        if has_labels && values.clone().any(|value| value == self.value(column)) {
            return false;
        }
        let (wanted, least) = (Decimal::from_canonical(self.value(column)), if of_all && has_labels { 3 } else { 2 });
        let mut sums = values
            .scan(Decimal::default(), |sum, value| {
                sum.checked_add(Decimal::from_canonical(value)).inspect(|now| *sum = *now)
            })
            .skip(least - 1);
        let agrees = |sum: Decimal| sum.is_within(Decimal::default(), wanted);
        if of_all { sums.last().is_some_and(agrees) } else { sums.by_ref().take(SUMMED).any(agrees) }
    }

    fn is_cut_off(&self) -> bool {
        let (RowProfile { filled, scales, end, delimiters, .. }, text) = (self.profile, self.text());
        let ends_in = |column: usize| {
            let digits = text.trim_end_matches(['.', ',']).rsplit(|c: char| !c.is_ascii_digit()).next().unwrap_or("");
            !digits.is_empty() && self.value(column).ends_with(digits.as_bytes())
        };
        let last = self
            .record_type
            .fields
            .iter()
            .rev()
            .find(|field| field.source.origin().is_none())
            .and_then(|field| field.column);
        let lacks_number = last.is_some_and(|last| {
            filled.contains(&last) && self.record_type.columns[last].is_number() && self.value(last).is_empty()
        });
        // With too few rows to go by, an amount that was always there should have its decimals.
        let lacks_decimals = |&last: &usize| {
            self.record_type.columns[last] == FieldType::Decimal && ends_in(last) && scale_of(self.value(last)) == 0
        };
        (self.profile.rows < 2 && self.program.expected.filled[self.number].last().is_some_and(lacks_decimals))
            || scales.iter().any(|&(column, scale)| ends_in(column) && scale_of(self.value(column)) < scale)
            || end.is_some_and(|end| end_of(text) < end)
            || delimiters_in(text, self.program) < *delimiters
            || (lacks_number && !text.ends_with(char::is_alphabetic))
    }
}
