//! A file of a known format whose first record is missing or damaged. Its other records give it away.

use fanfold_core::{Line, LineTest};
use fanfold_mapping::{Condition, Field, FieldType, Input, Mapping, Match, Record, Required, Role, Unmapped};
use fanfold_protocol::{Code, Diagnostic};

use super::Guess;
use crate::conditions::only;
use crate::sample::Sample;
use crate::trial::Trial;

/// Lines in which the format's records are looked for.
const TRIED: u64 = 500;

/// `lines` are the first of the sample.
pub fn recognise(format: &Mapping, input: &Input, lines: &[Line], sample: &Sample) -> Option<Guess> {
    let record_types = format.record_types();
    let records = record_types.iter().map(|record_type| record_type.record);
    let mut rows = records.clone().filter(|record| is_row(record)).filter_map(|row| by_text(&row.matching));
    if !rows.any(|matching| first_of(&matching, lines, input).is_some()) || !has_rows_and_frame(records, input, sample)
    {
        return None;
    }
    let mapping = Mapping { input: input.clone(), ..format.clone() };
    cut_batches(mapping.clone(), sample).or_else(|| {
        let message = format!(
            "It has the records of the format “{}”, but departs from that in line {}: that format’s header is missing. Get a whole copy or, if this is a related format, its layout. For now it is read as the known one.",
            mapping.name,
            lines.first()?.number
        );
        Some(Guess { doubts: vec![Diagnostic::doubt(Code::Unsure, message)], ..Guess::sure(mapping) })
    })
}

/// The number of the first line that matches. Every guess asks this of every format, so a condition is
/// compiled only if some line has passed those before it.
pub fn first_of(matching: &Match, lines: &[Line], input: &Input) -> Option<u64> {
    let mut lines = Vec::from_iter(lines);
    for condition in &matching.0 {
        if lines.is_empty() {
            return None;
        }
        let test = LineTest::new(&only(condition.clone()), input).ok()?;
        lines.retain(|line| test.holds(line));
    }
    lines.first().map(|line| line.number)
}

/// What a match asks of a line's own text. None if it needs a value of the header.
fn by_text(matching: &Match) -> Option<Match> {
    let of = |condition: &Condition| {
        let any = Vec::from_iter(condition.any.iter().filter_map(by_text));
        let can_hold = condition.field.is_none() && any.is_empty() == condition.any.is_empty();
        can_hold.then(|| Condition { any, ..condition.clone() })
    };
    let asked = matching.0.iter().filter(|condition| condition.field.is_none() || !condition.not);
    asked.map(of).collect::<Option<_>>().map(Match)
}

fn is_row(record: &Record) -> bool {
    record.table_name().is_some()
        && !record.has_checks()
        && record.fields.iter().any(|field| field.field_type.is_exact())
}

/// Whether rows can be read, and a heading or a trailer too. Rows alone might be another file's by chance.
fn has_rows_and_frame<'a>(records: impl Iterator<Item = &'a Record>, input: &Input, sample: &Sample) -> bool {
    let (records, each): (Vec<_>, Vec<_>) = records.filter_map(|record| Some((record, on_its_own(record)?))).unzip();
    let mapping = Mapping { input: input.clone(), records: each, ..Mapping::default() };
    let Ok(trial) = Trial::of_lines(&mapping, sample, TRIED) else { return false };
    let read = trial.taken.iter().filter(|taken| !trial.faulty.contains(&taken.index));
    let telling = read.filter(|taken| !mapping.records[taken.record_type].fields.is_empty());
    let mut read = telling.map(|taken| records[taken.record_type]);
    trial.is_sound(2) && read.clone().any(is_row) && read.any(|record| !is_row(record))
}

/// The record's fields that not every text would fit, with no need of another record. One number must be there.
fn on_its_own(record: &Record) -> Option<Record> {
    let is_telling =
        |field: &&Field| (field.field_type != FieldType::Text || field.extract.is_some()) && field.range().is_some();
    let mut fields = Vec::from_iter(record.fields.iter().filter(is_telling).cloned());
    for field in &mut fields {
        (field.check, field.tolerance) = (None, None);
    }
    let numbers = fields.iter_mut().filter(|field| field.field_type.is_exact());
    if let Some(amount) = numbers.min_by_key(|field| field.extract.is_some()) {
        amount.required = true;
    }
    Some(Record {
        matching: by_text(&record.matching)?,
        role: if fields.is_empty() { Role::Ignore } else { Role::Data },
        unmapped: Unmapped::Ignore,
        ..Record::new(&record.name, fields)
    })
}

/// Batches that were cut from a file are proven by their own totals.
fn cut_batches(mut mapping: Mapping, sample: &Sample) -> Option<Guess> {
    let trailers = mapping.records.iter_mut().filter(|record| record.has_checks());
    trailers.for_each(|trailer| trailer.required = Required::Never);
    let trial = Trial::new(&mapping, sample).ok()?;
    let is_proven = trial.totals_agreed > 1 && trial.totals_agreed == trial.totals_checked;
    (trial.faulty_lines.is_empty() && is_proven).then(|| Guess::sure(mapping))
}
