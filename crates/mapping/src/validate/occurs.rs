//! The rules for a record type that occurs within its parent's line.

use std::ops::Range;

use super::verdict::{Verdict, require, within};
use crate::field::Origin;
use crate::field_type::FieldType;
use crate::input::Input;
use crate::limits;
use crate::names::suggestion;
use crate::occurs::{Occurs, Stored};
use crate::record::{Record, Role};
use crate::record_tree::{RecordNode, counter_of, holders};

/// What a value takes in a written row, besides its text.
const BYTES_AROUND_VALUE: u64 = 16;

pub fn record(number: usize, types: &[RecordNode], input: &Input) -> Verdict {
    let record = types[number].record;
    let Some(occurs) = &record.occurs else {
        let is_numbered = record.fields.iter().any(|field| field.origin() == Some(Origin::Occurrence));
        return require(!is_numbered, "only a record with occurs can have a field from its occurrence");
    };
    let parent = types[number].parent.map(|parent| types[parent].record);
    let parent = parent.ok_or("a record with occurs must stand among the children of the one whose line it is in")?;
    require(input.delimiter.is_none(), "a delimited file has no positions for occurs")?;
    require(parent.lines == 1 && parent.key.is_empty(), "occurs needs a parent of one line, with no key")?;
    let is_bare = record.matching.is_empty() && record.until.is_empty() && record.key.is_empty() && record.lines == 1;
    require(
        is_bare && record.role == Role::Data && record.children.iter().all(|child| child.occurs.is_some()),
        "a record with occurs takes no line of its own, so it has no match, until, key, lines or role, and its children need occurs too",
    )?;
    require(
        record.fields.iter().all(|field| field.check.is_none() && field.fill.is_none()),
        "the fields of a record with occurs take no check or fill",
    )?;
    positions(record, occurs, parent)?;
    counter(number, types, occurs)?;
    size(number, types)
}

fn positions(record: &Record, occurs: &Occurs, parent: &Record) -> Verdict {
    within("occurs.start", Some(occurs.start), limits::POSITION)?;
    within("occurs.length", Some(occurs.length), limits::POSITION)?;
    within("occurs.times", Some(occurs.times), limits::OCCURRENCES)?;
    within("the last position of its occurrences", Some(occurs.extent().end), limits::POSITION)?;
    let (first, extent) = (occurs.first(), occurs.extent());
    if let Some((name, _)) = members(record).find(|(_, range)| range.start < first.start || range.end > first.end) {
        return Err(
            format!("\"{name}\" must lie within the first occurrence, from {} to {}", occurs.start, first.end).into()
        );
    }
    if !record.shrinks() {
        return Ok(());
    }
    require(
        members(parent).filter(|(_, range)| range.start < extent.end && extent.start < range.end).count() == 1,
        "where only used occurrences are stored, nothing else may share their positions",
    )?;
    require(
        parent.matching.conditions().iter().all(|test| test.start.is_none_or(|start| start <= occurs.start)),
        "where only used occurrences are stored, the parent's match can test no position after them",
    )
}

/// The names and positions of a record's fields and groups.
fn members(record: &Record) -> impl Iterator<Item = (&String, Range<u32>)> {
    let fields = record.fields.iter().filter_map(|field| Some((&field.name, field.range()?)));
    fields.chain(record.groups().map(|(group, occurs)| (&group.name, occurs.extent())))
}

fn counter(number: usize, types: &[RecordNode], occurs: &Occurs) -> Verdict {
    let Some(name) = &occurs.depending_on else {
        return require(occurs.stored == Stored::All, "occurs.stored needs depending_on, to say how many are used");
    };
    let Some((holder, place)) = counter_of(types, number) else {
        let fields = holders(types, number).skip(1).flat_map(|holder| &types[holder].record.fields);
        let names: Vec<&str> = fields.map(|field| field.name.as_str()).collect();
        return Err(format!("occurs.depending_on names no field \"{name}\"; {}", suggestion(name, &names)).into());
    };
    let field = &types[holder].record.fields[place];
    let groups = holders(types, number).take_while(|&record_type| record_type != holder);
    let start =
        groups.filter_map(|record_type| types[record_type].record.occurs.as_ref()).map(|occurs| occurs.start).min();
    require(
        field.field_type == FieldType::Integer && field.range().is_some_and(|range| Some(range.end) < start),
        format_args!("occurs.depending_on needs \"{name}\" to be an integer that stands before the occurrences"),
    )
}

/// Each row of a flat table repeats its ancestors, so one line can yield far more than it holds.
fn size(number: usize, types: &[RecordNode]) -> Verdict {
    let lineage = || {
        std::iter::successors(Some(number), |&record_type| types[record_type].parent)
            .map(|record_type| types[record_type].record)
    };
    let times = lineage().filter_map(|record| record.occurs.as_ref()).map(|occurs| u64::from(occurs.times));
    let rows = times.fold(1, u64::saturating_mul);
    let fields = lineage().flat_map(|record| &record.fields);
    let width: u64 =
        fields.map(|field| BYTES_AROUND_VALUE + u64::from(field.length().filter(|_| !field.skip).unwrap_or(0))).sum();
    require(
        rows <= limits::OCCURRENCES.into() && rows.saturating_mul(width) <= limits::OCCURRENCE_BYTES,
        format_args!(
            "one line may yield at most {} occurrences, of {} bytes together with their parents' fields",
            limits::OCCURRENCES,
            limits::OCCURRENCE_BYTES
        ),
    )
}
