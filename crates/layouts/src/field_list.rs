//! Gathers a record type's fields: keeps their names apart, holds them to the limits, and covers the gaps between them.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_core::gaps_between;
use fanfold_mapping::{Field, Record, Unmapped, limits, unused_name};
use fanfold_protocol::Diagnostic;

use crate::wording::{fault, too_many_fields};

/// The fields of one record type, with names that differ.
#[derive(Clone, Debug, Default)]
pub struct FieldList {
    pub fields: Vec<Field>,
    names: BTreeSet<String>,
}

impl FieldList {
    /// `line` is the layout's.
    pub fn add(&mut self, line: u64, field: Field) -> Result<(), Diagnostic> {
        let name = &field.name;
        if field.range().is_some_and(|range| range.is_empty() || range.end > limits::POSITION) {
            let most = limits::POSITION;
            return Err(fault(line, format!("“{name}” must take at least one position, and end by position {most}")));
        }
        if !(1..=limits::RECORD_LINES).contains(&field.line) {
            return Err(fault(line, format!("a record may take 1 to {} lines", limits::RECORD_LINES)));
        }
        if self.fields.len() >= limits::FIELDS {
            return Err(too_many_fields(line));
        }
        let field = self.named(field, self.fields.len());
        self.fields.push(field);
        Ok(())
    }

    fn named(&mut self, mut field: Field, length: usize) -> Field {
        // Counting on from the list's `length` spares a search through thousands of fillers.
        let is_crowded = self.names.contains(&format!("{}_9", field.name));
        let wanted = if is_crowded { format!("{}_{}", field.name, length + 1) } else { field.name };
        field.name = unused_name(&wanted, |name| self.names.contains(name));
        self.names.insert(field.name.clone());
        field
    }

    /// Covers with `skip` fields what neither a field nor `taken` does of `positions` on a line.
    pub fn cover(&mut self, line: u32, positions: Range<u32>, taken: &[Range<u32>]) {
        let mut covered: Vec<Range<u32>> = self.fields.iter().filter_map(|field| field.range_on(line)).collect();
        covered.extend_from_slice(taken);
        let gaps =
            gaps_between(covered).into_iter().map(|gap| gap.start.max(positions.start)..gap.end.min(positions.end));
        let mut gaps = gaps.filter(|gap| !gap.is_empty()).peekable();
        let (fields, mut covering) = (self.fields.len(), Vec::new());
        // Each goes before the first field that starts after it.
        for field in std::mem::take(&mut self.fields).into_iter().map(Some).chain([None]) {
            let is_before = |gap: &Range<u32>| {
                field.as_ref().is_none_or(|field| (field.line, field.start()) > (line, Some(gap.start + 1)))
            };
            while let Some(gap) = gaps.next_if(is_before) {
                covering.push(self.named(Field { line, ..filler(gap) }, fields + covering.len()));
            }
            covering.extend(field);
        }
        self.fields = covering;
    }

    /// A record of at least `lines` lines, with its gaps covered.
    pub fn into_record(mut self, name: &str, lines: u32) -> Record {
        let lines = self.fields.iter().map(|field| field.line).fold(lines, u32::max);
        for line in 1..=lines.min(limits::RECORD_LINES) {
            let end = self.fields.iter().filter_map(|field| field.range_on(line)).map(|range| range.end).max();
            self.cover(line, 0..end.unwrap_or(0), &[]);
        }
        let mut record = Record { lines, ..Record::new(name, self.fields) };
        if record.fields.len() > limits::FIELDS {
            // The gaps must not cost a layout its place within the limit.
            record.fields.retain(|field| !field.skip);
            record.unmapped = Unmapped::Ignore;
        }
        record
    }
}

impl From<Vec<Field>> for FieldList {
    fn from(fields: Vec<Field>) -> Self {
        Self { names: fields.iter().map(|field| field.name.clone()).collect(), fields }
    }
}

pub fn filler(range: Range<u32>) -> Field {
    Field { skip: true, ..Field::text("filler", range) }
}

/// `reading` with a name and a place.
pub fn placed(reading: &Field, name: &str, range: Range<u32>) -> Field {
    let mut field = Field { name: name.into(), ..reading.clone() };
    // A place that is too far out stays so, for the list to refuse.
    field.set_range(range.start.min(limits::POSITION)..range.end);
    field
}
