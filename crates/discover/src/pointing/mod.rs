//! What becomes of a mapping when a person says what a line is.
//!
//! That is a hint, and the search makes the mapping again with it and the earlier ones. The fields and names that the
//! person has set are carried over. A mapping whose kinds the person has made cannot be made again, and is
//! [`by_hand`]'s to change.

mod by_hand;

use fanfold_core::Line;
use fanfold_mapping::{Field, Input, Kind, Mapping, Record, Role};
use fanfold_protocol::{Hint, Lesson, Meaning, Taught};

use crate::guess::grid::overlap;
use crate::guess::typed::TypeCodes;
use crate::guess::{Guess, delimited};
use crate::sample::{Sample, Stretches};
use crate::search;
use crate::search::View;
use crate::search::outline::groups::commonest;
use crate::trial::Trial;
use crate::values::STUDIED;

/// `stretches` must hold the line `example` and its neighbours. `earlier` are the hints that were given before.
pub fn teach(
    mapping: &Mapping,
    sample: &Sample,
    stretches: &Stretches,
    example: &Line,
    lesson: Lesson,
    earlier: &[Hint],
) -> Result<Taught, String> {
    if example.is_blank() {
        return Err("A blank line needs no kind. Select a line with text.".into());
    }
    let written: Vec<&Line> = stretches.lines().filter(|line| !line.is_blank()).collect();
    let codes = TypeCodes::find(&written, &mapping.input);
    let is_in_head = stretches.head().last().is_some_and(|last| example.index <= last.index);
    if let Lesson::New(meaning) = lesson
        && (is_in_head && codes.is_none() && !mapping.input.binary && search::sheet::has_text(example))
        && let Some(taught) = answer(mapping, sample, Hint::Line { line: example.number, meaning }, earlier)
    {
        return Ok(taught);
    }
    let (mapping, kind) = by_hand::change(mapping, sample, stretches, example, lesson, codes.as_ref())?;
    let remark = remark(mapping.record(kind), lesson == Lesson::New(Meaning::Total));
    Ok(Taught { mapping, kind, remark, hints: earlier.into(), questions: Vec::new() })
}

/// The mapping with one more hint, unless the person has made its kinds.
pub fn answer(mapping: &Mapping, sample: &Sample, hint: Hint, earlier: &[Hint]) -> Option<Taught> {
    let now = Reading::new(mapping, sample);
    // One that was undone since, or overruled by hand, no longer holds.
    let mut hints: Vec<Hint> =
        earlier.iter().filter(|other| now.follows(other) && other.line() != hint.line()).cloned().collect();
    let before =
        if mapping.records.is_empty() { mapping.clone() } else { search_again(mapping, sample, &hints).mapping };
    if !mapping.is_flat() && structure(mapping) != structure(&before) {
        return None;
    }

    hints.push(hint.clone());
    let mut guess = search_again(mapping, sample, &hints);
    crate::expecting::complete(&mut guess, sample, &hints);
    let Guess { mapping: mut after, questions, .. } = guess;
    let counterparts = now.counterparts(&Reading::new(&after, sample));
    let guessed = before.kinds();
    for (kind, counterpart) in counterparts {
        let record = mapping.record(kind)?;
        let own = |field: &&Field| guessed.iter().all(|guessed| !guessed.record.fields.contains(field));
        record.fields.iter().filter(own).for_each(|field| carry_over(field, &mut after, counterpart));
        if before.kind_named(&record.name).is_none() && after.kind_named(&record.name).is_none() {
            after.rename_kind(counterpart, &record.name);
        }
    }
    after.forget_missing();
    after.validate().ok()?;
    let kind = Reading::new(&after, sample).kind_of(hint.line().unwrap_or(0));
    let is_total = matches!(hint, Hint::Line { meaning: Meaning::Total, .. });
    let remark = remark(kind.and_then(|kind| after.record(kind)), is_total && mapping.input.delimiter.is_none());
    Some(Taught { mapping: after, kind: kind.unwrap_or(0), remark, hints, questions })
}

fn remark(record: Option<&Record>, is_total: bool) -> Option<String> {
    (is_total && !record.is_some_and(Record::has_checks))
        .then(|| "No sum or count of the rows equals a number here, so this total is not checked.".into())
}

/// With the mapping's way of turning bytes into lines, which the person may have corrected.
fn search_again(mapping: &Mapping, sample: &Sample, hints: &[Hint]) -> Guess {
    if let Some(delimiter) = mapping.input.delimiter {
        let mut guess = delimited::guess_with(sample, delimiter, None, hints);
        guess.mapping.input.set_document(mapping.input.document());
        return guess;
    }
    let Input { section, other_lines, column_headings, side_by_side, .. } = Input::default();
    let input = Input {
        section,
        other_lines,
        column_headings,
        side_by_side,
        borders: false,
        totals_are_rows: false,
        ..mapping.input.without_head()
    };
    search::guess(sample, &View::new(sample.lines(&input), input), hints)
}

/// The kinds, less their names and fields.
fn structure(mapping: &Mapping) -> Vec<impl PartialEq> {
    let of = |kind: &Kind| (kind.depth, kind.record.role, kind.record.lines, kind.record.matching.clone());
    mapping.kinds().iter().map(of).collect()
}

/// Puts a field in place of those that the kind has there. Checks of the first of them follow.
fn carry_over(field: &Field, mapping: &mut Mapping, kind: usize) {
    let is_in_the_way = |other: &Field| match field.range().zip(other.range()) {
        Some((own, theirs)) => other.line == field.line && overlap(&own, &theirs) > 0,
        None => other.place == field.place,
    };
    let first = mapping.record(kind).and_then(|record| record.fields.iter().position(is_in_the_way));
    first.into_iter().for_each(|place| mapping.rename_field(kind, place, &field.name));
    if !field.field_type.is_exact() {
        // Only numbers add up.
        let sum = format!(".{})", field.name);
        mapping.edit_records(|record| {
            record.fields.iter_mut().for_each(|field| drop(field.check.take_if(|check| check.ends_with(&sum))))
        });
    }
    if let Some(record) = mapping.record_mut(kind) {
        record.fields.retain(|other| !is_in_the_way(other));
        record.fields.insert(first.unwrap_or(record.fields.len()), field.clone());
    }
}

/// What a mapping makes of the file's first lines.
struct Reading<'a> {
    mapping: &'a Mapping,
    trial: Trial,
}

impl<'a> Reading<'a> {
    fn new(mapping: &'a Mapping, sample: &Sample) -> Self {
        Self { mapping, trial: Trial::of_lines(mapping, sample, STUDIED).unwrap_or_default() }
    }

    fn kind_of(&self, number: u64) -> Option<usize> {
        self.trial.taken.iter().find(|taken| taken.number == number).map(|taken| taken.kind)
    }

    /// Whether the line is a row if the hint says so, and only then.
    fn follows(&self, hint: &Hint) -> bool {
        let Hint::Line { line, meaning } = hint else { return true };
        let record = self.kind_of(*line).and_then(|kind| self.mapping.record(kind));
        let is_row = record.is_some_and(|record| record.table_name().is_some());
        let is_used = record.is_some_and(|record| record.role != Role::Ignore);
        match meaning {
            Meaning::Detail => is_row,
            Meaning::GroupHeading | Meaning::Continuation => is_used,
            Meaning::Total | Meaning::PageHeading => !is_row,
            Meaning::Ignore => !is_used,
        }
    }

    /// Each kind with the one of the same role that takes most of its lines in the other reading.
    fn counterparts(&self, other: &Reading) -> Vec<(usize, usize)> {
        let theirs = &other.trial.taken;
        let counterpart = |(kind, Kind { record, .. }): (usize, &Kind)| {
            let own = self.trial.taken.iter().filter(|taken| taken.kind == kind);
            let places = own.filter_map(|taken| theirs.binary_search_by_key(&taken.index, |theirs| theirs.index).ok());
            let counterpart = commonest(places.map(|place| theirs[place].kind))?;
            let their_record = other.mapping.record(counterpart)?;
            (their_record.role == record.role && their_record.total == record.total).then_some((kind, counterpart))
        };
        self.mapping.kinds().iter().enumerate().filter_map(counterpart).collect()
    }
}
