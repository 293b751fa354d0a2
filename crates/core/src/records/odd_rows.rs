//! Lines that read as rows and are none: a total, a title, a repeated heading, or what is left of a row that is cut off.

use fanfold_mapping::FieldType;
use fanfold_values::{Decimal, Span};

use super::usual::{Habit, Usual, delimiters_in, end_of, scale_of, text_of};
use crate::batch::{Batch, Fate, LineEntry};
use crate::fault::Cause;
use crate::kind::KindProgram;
use crate::program::Program;
use crate::total_words::{has_total_word, is_total_label};

/// How the file ends, if it does so in the batch.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Later,
    AfterLineEnd,
    InLine,
}

struct Row<'a> {
    batch: &'a Batch,
    program: &'a Program,
    line: &'a LineEntry,
    number: usize,
    kind: &'a KindProgram,
    habit: &'a Habit,
}

/// Each with its place among the batch's lines.
pub fn find(batch: &Batch, usual: &Usual, end: End, program: &Program) -> Vec<(usize, Cause)> {
    let row = |place: usize| {
        let line = batch.lines.get(place).filter(|line| line.fate == Fate::Row)?;
        let number = usize::from(line.kind?);
        let (kind, habit) = (&program.kinds[number], usual.habits.get(number)?.as_ref()?);
        // A printed total proves the rows that it adds up.
        let is_open = kind.lines == 1 && !kind.is_block && kind.feeds.is_empty() && kind.prints.is_empty();
        (is_open && !program.input.binary).then_some(Row { batch, program, line, number, kind, habit })
    };
    let mut found = Vec::new();
    if (0..usual.habits.len()).any(|kind| may_have_odd_rows(kind, batch, usual, program)) {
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
fn may_have_odd_rows(kind: usize, batch: &Batch, usual: &Usual, program: &Program) -> bool {
    let Some(habit) = &usual.habits[kind] else { return false };
    let has_gap =
        |column: &usize| batch.columns[kind][*column].iter().fold(false, |has, span: &Span| has | span.is_null());
    // Such a line lacks half of those values, so it lacks one of any half and one more.
    let any_of_half = |columns: &[usize]| columns.iter().take(columns.len() / 2 + 1).any(has_gap);
    let is_all_text = program.kinds[kind].columns.iter().all(|column| *column == FieldType::Text);
    (is_all_text && !usual.heading.is_empty())
        || any_of_half(&habit.labels)
        || any_of_half(&program.expected.filled[kind])
        || (program.input.delimiter.is_some() && program.expected.filled[kind].last().is_some_and(has_gap))
}

impl Row<'_> {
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
        let printed = self.kind.fields.iter().filter(|field| field.source.origin().is_none() && field.fill.is_none());
        printed.filter_map(|field| field.column).filter(|&column| !self.value(column).is_empty())
    }

    fn oddity(&self, usual: &Usual) -> Option<Cause> {
        let (labels, expected) = (&self.habit.labels, &self.program.expected.filled[self.number]);
        let (unlabelled, missing) = (self.empty_among(labels), self.empty_among(expected));
        let lacks_labels = unlabelled > 0 && unlabelled * 2 >= labels.len();
        // Where a value is left out with its delimiter, those after it have moved.
        let cells = self.kind.fields.iter().filter(|field| field.source.origin().is_none());
        let is_short =
            || self.program.input.delimiter.is_some() && delimiters_in(self.text(), self.program) + 1 < cells.count();
        if lacks_labels && has_total_word(self.text()) && self.has_figure() {
            (!self.program.input.totals_are_rows).then_some(Cause::TotalLine)
        } else if missing * 2 > expected.len() && missing > 1 || missing > 0 && is_short() {
            Some(Cause::LacksValues)
        } else {
            let is_heading = self.batch.text[self.line.text.range()].trim_ascii_end() == usual.heading;
            (is_heading && !usual.heading.is_empty()).then_some(Cause::RepeatedHeading)
        }
    }

    fn is_closing_total(&self) -> bool {
        let mut texts = self.columns().filter(|&column| !self.kind.columns[column].is_number());
        let says_total = texts.next().is_some_and(|first| is_total_label(&String::from_utf8_lossy(self.value(first))));
        let has_no_label =
            !self.habit.labels.is_empty() && self.empty_among(&self.habit.labels) == self.habit.labels.len();
        let is_telling = self.habit.rows >= Habit::TELLING;
        // A payment may settle the rows above it, but that has a date.
        let has_date = self.columns().any(|column| self.kind.columns[column].is_temporal());
        self.has_figure()
            && (says_total
                || (has_no_label && is_telling)
                || (!has_date && self.columns().any(|column| self.is_sum(column))))
    }

    /// Whether the value is the sum of those above it, and not by chance. Only a file of one batch has them all here.
    fn is_sum(&self, column: usize) -> bool {
        let digits = self.value(column).iter().filter(|byte| matches!(byte, b'1'..=b'9')).count();
        if !self.kind.columns[column].is_exact() || self.batch.first > 0 || digits < 3 {
            return false;
        }
        let above = self.batch.good_lines().filter(|line| line.kind == self.line.kind && line.row != self.line.row);
        let values = above
            .map(|line| self.batch.bytes(line.row, column))
            .filter(|value| value.iter().any(|byte| matches!(byte, b'1'..=b'9')));
        let values: Vec<Decimal> = values.map(Decimal::from_canonical).collect();
        let sum = values.iter().try_fold(Decimal::default(), |sum, value| sum.checked_add(*value));
        values.len() > if self.empty_among(&self.habit.labels) > 0 { 1 } else { 2 }
            && sum.is_some_and(|sum| sum.is_within(Decimal::default(), Decimal::from_canonical(self.value(column))))
    }

    fn is_cut_off(&self) -> bool {
        let (Habit { filled, scales, end, delimiters, .. }, text) = (self.habit, self.text());
        let ends_in = |column: usize| {
            let digits = text.trim_end_matches(['.', ',']).rsplit(|c: char| !c.is_ascii_digit()).next().unwrap_or("");
            !digits.is_empty() && self.value(column).ends_with(digits.as_bytes())
        };
        let last =
            self.kind.fields.iter().rev().find(|field| field.source.origin().is_none()).and_then(|field| field.column);
        let lacks_number = last.is_some_and(|last| {
            filled.contains(&last) && self.kind.columns[last].is_number() && self.value(last).is_empty()
        });
        scales.iter().any(|&(column, scale)| ends_in(column) && scale_of(self.value(column)) < scale)
            || end.is_some_and(|end| end_of(text) < end)
            || delimiters_in(text, self.program) < *delimiters
            || (lacks_number && !text.ends_with(char::is_alphabetic))
    }
}
