//! What a reader makes of a layout before the data is heard, and the list in which it gathers fields.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_core::gaps_between;
use fanfold_mapping::{Field, Input, Mapping, Record, Unmapped, limits, unused_name};
use fanfold_protocol::Diagnostic;

pub fn fault(line: u64, message: impl Into<String>) -> Diagnostic {
    Diagnostic::mapping(message).on_line(line)
}

/// One way to read a layout.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// What sets it apart from the other ways.
    pub label: String,
    /// What it takes where only a person can say, and the drafts that take something else. The data has no say in those.
    pub answer: String,
    pub others: Vec<Draft>,
    pub mapping: Mapping,
    pub notes: Vec<String>,
    /// Whether it counts only where the data speaks against the usual ways.
    pub is_fallback: bool,
    /// Whether layouts of its kind often leave out the end of the line.
    pub may_be_partial: bool,
    /// Fields whose type is named too loosely to be trusted against the data, each with its record type's place.
    pub loosely_typed: Vec<(usize, String)>,
    /// The positions that a whole record takes; 0 if the layout does not say.
    pub length: u32,
    /// The length at which the file repeats itself, if that speaks against the record length.
    pub other_period: Option<u32>,
}

impl Draft {
    pub fn new(input: Input, records: Vec<Record>, notes: Vec<String>) -> Self {
        let mapping = Mapping { input, records, ..Mapping::default() };
        let length = mapping.kinds().iter().filter_map(|kind| kind.record.reach()).max().unwrap_or(0);
        Self { mapping, notes, length, ..Self::default() }
    }
}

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

/// Adds a record type, unless there would be more than a mapping may have. `line` is the layout's.
pub fn add_record(records: &mut Vec<Record>, record: Record, line: u64) -> Result<(), Diagnostic> {
    fn fields(records: &[Record]) -> usize {
        records.iter().map(|record| record.fields.len() + fields(&record.children)).sum()
    }
    records.push(record);
    if records.len() > limits::KINDS {
        return Err(too_many_kinds(line));
    }
    if fields(records) > limits::FIELDS { Err(too_many_fields(line)) } else { Ok(()) }
}

pub fn too_many_kinds(line: u64) -> Diagnostic {
    fault(line, format!("a layout may have at most {} record types", limits::KINDS))
}

pub fn too_many_fields(line: u64) -> Diagnostic {
    fault(line, format!("a layout may have at most {} fields", limits::FIELDS))
}

/// `reading` with a name and a place.
pub fn placed(reading: &Field, name: &str, range: Range<u32>) -> Field {
    let mut field = Field { name: name.into(), ..reading.clone() };
    // A place that is too far out stays so, for the list to refuse.
    field.set_range(range.start.min(limits::POSITION)..range.end);
    field
}

/// A name that will do for a table's file.
pub fn table_name(wanted: &str) -> String {
    let name: String = wanted.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).take(40).collect();
    let name = name.trim_matches('-');
    let trial = Mapping { records: vec![Record::new(name, Vec::new())], ..Mapping::default() };
    if trial.validate().is_ok() { name.into() } else { format!("{name}_record") }
}

/// The first few of some things, in words.
pub fn listed<T: ToString>(things: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 8;
    let all: Vec<String> = things.into_iter().map(|thing| thing.to_string()).collect();
    let more = if all.len() > SHOWN { format!(" and {} more", all.len() - SHOWN) } else { String::new() };
    all[..all.len().min(SHOWN)].join(", ") + &more
}
