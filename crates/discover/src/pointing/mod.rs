//! Record types from lines that a person points at.

mod corpus;
mod fields;
mod matches;
mod nesting;
mod totals;

use fanfold_core::Line;
use fanfold_mapping::{Condition, Mapping, Match, Placement, Record, Role, Table, Unmapped, unused_name};
use fanfold_protocol::{Lesson, Meaning};

pub use corpus::lines_of;
pub use totals::check_offers;

use crate::guess::{begin_variously, guess};
use crate::sample::{Sample, Stretches};
use corpus::Corpus;

/// The mapping that has learnt `lesson` about the line `example`, and the kind that the lesson was about.
///
/// `stretches` must hold the example and its neighbours.
pub fn teach(
    mapping: &Mapping,
    sample: &Sample,
    stretches: &Stretches,
    example: &Line,
    lesson: Lesson,
) -> Result<(Mapping, usize), String> {
    if example.is_blank() {
        return Err("A blank line needs no kind. Select a line with text.".into());
    }
    let mut mapping = mapping.clone();
    let name = match lesson {
        Lesson::New(meaning) => {
            drop_stray_guess(&mut mapping, sample, stretches);
            add_kind(&mut mapping, stretches, example, meaning)?
        }
        Lesson::Is(kind) | Lesson::IsNot(kind) => {
            let corpus = Corpus::new(&mapping, stretches);
            let record = mapping.record(kind).ok_or("That kind of line is gone.")?;
            let refined = match lesson {
                Lesson::Is(_) => matches::widened(&corpus, kind, record, example),
                _ => matches::narrowed(&corpus, kind, record, example),
            };
            let name = record.name.clone();
            if let Some(record) = mapping.record_mut(kind) {
                record.matching = refined;
            }
            name
        }
    };
    let kind = mapping.kind_named(&name).unwrap_or(0);
    if !matches!(lesson, Lesson::IsNot(_)) {
        yield_to(&mut mapping, kind, stretches, example);
    }
    mapping.forget_missing();
    Ok((mapping, kind))
}

/// Kinds that are tried before `kind` give up the example.
fn yield_to(mapping: &mut Mapping, kind: usize, stretches: &Stretches, example: &Line) {
    for earlier in 0..kind {
        let corpus = Corpus::new(mapping, stretches);
        let Some(record) = mapping.record(earlier).filter(|_| corpus.would_take(earlier, example)) else { continue };
        let narrowed = matches::narrowed(&corpus, earlier, record, example);
        if let Some(record) = mapping.record_mut(earlier) {
            record.matching = narrowed;
        }
    }
}

fn add_kind(mapping: &mut Mapping, stretches: &Stretches, example: &Line, meaning: Meaning) -> Result<String, String> {
    // The record that takes every line would hide which lines are still free.
    let kept_table = if mapping.is_flat() { mapping.records.pop() } else { None };
    let corpus = Corpus::new(mapping, stretches);
    let mut record = Record::new("", Vec::new());
    match meaning {
        Meaning::PageHeading => (record.matching, record.lines) = matches::page_heading(&corpus, example),
        _ => record.matching = matches::for_line(&corpus, example, meaning),
    }
    let wanted = fields::kind_name(&record.matching, meaning);
    record.name = unused_name(&wanted, |name| {
        let records = mapping.kinds().into_iter().map(|kind| kind.record).chain(&kept_table);
        records.into_iter().any(|other| other.name.eq_ignore_ascii_case(name))
    });
    match (meaning, &kept_table) {
        (Meaning::Detail, Some(table)) => record = Record { matching: record.matching, ..table.clone() },
        (Meaning::Ignore, _) => record.role = Role::Ignore,
        (Meaning::PageHeading, _) => (record.role, record.unmapped) = (Role::Page, Unmapped::Ignore),
        _ => {
            record.role = if meaning == Meaning::Continuation { Role::Part } else { Role::Data };
            // A heading's fields reach the table through the rows under it.
            record.table =
                if matches!(meaning, Meaning::GroupHeading | Meaning::Total) { Table::None } else { Table::Own };
            fields::cut(&mut record, &corpus, example, meaning);
        }
    }
    if meaning != Meaning::Detail {
        mapping.records.extend(kept_table);
    }

    let name = record.name.clone();
    let first = if mapping.records.is_empty() { Placement::Inside(None) } else { Placement::Before(0) };
    mapping.insert_kind(record, first);
    nesting::place(mapping, &name, meaning, stretches)?;
    totals::add_checks(mapping, stretches, (meaning == Meaning::Total).then_some(&name));
    Ok(name)
}

/// A plain table that was guessed for a report or a bank file went astray, and so did its title lines.
/// One that a person has worked on is kept.
fn drop_stray_guess(mapping: &mut Mapping, sample: &Sample, stretches: &Stretches) {
    let lines: Vec<&Line> = stretches.lines().filter(|line| !line.is_blank()).collect();
    if mapping.is_flat()
        && (begin_variously(&lines) || matches::has_type_codes(&lines))
        && guess(sample).mapping.records == mapping.records
    {
        mapping.records.clear();
        (mapping.input.add_lines, mapping.input.header) = (0, false);
    }
}

/// A match of one condition.
fn only(condition: Condition) -> Match {
    Match(vec![condition])
}
