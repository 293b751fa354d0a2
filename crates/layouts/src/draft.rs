//! What a reader makes of a layout, before the data has had a say.

use fanfold_mapping::{Input, Mapping, Record, limits};
use fanfold_protocol::Diagnostic;

use crate::wording::{too_many_fields, too_many_record_types};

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
        let length =
            mapping.record_types().iter().filter_map(|record_type| record_type.record.reach()).max().unwrap_or(0);
        Self { mapping, notes, length, ..Self::default() }
    }
}

/// Adds a record type, unless there would be more than a mapping may have. `line` is the layout's.
pub fn add_record(records: &mut Vec<Record>, record: Record, line: u64) -> Result<(), Diagnostic> {
    fn fields(records: &[Record]) -> usize {
        records.iter().map(|record| record.fields.len() + fields(&record.children)).sum()
    }
    records.push(record);
    if records.len() > limits::KINDS {
        return Err(too_many_record_types(line));
    }
    if fields(records) > limits::FIELDS { Err(too_many_fields(line)) } else { Ok(()) }
}

/// A name that will do for a table's file.
pub fn table_name(wanted: &str) -> String {
    let name: String = wanted.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).take(40).collect();
    let name = name.trim_matches('-');
    let trial = Mapping { records: vec![Record::new(name, Vec::new())], ..Mapping::default() };
    if trial.validate().is_ok() { name.into() } else { format!("{name}_record") }
}
