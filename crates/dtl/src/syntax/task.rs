//! The tree that a task is parsed to.

use fanfold_mapping::JoinKind;

use super::expression::{Expression, Function, Reference};
use super::tokens::{Literal, Name};
use crate::dates::Pattern;
use crate::encoding::Encoding;
use crate::framing::RecordEnd;
use crate::plan::OlderFile;

#[derive(Debug, Default)]
pub struct Task {
    pub task_type: TaskType,
    /// The line of `/TASKTYPE`.
    pub line: u64,
    /// A join has two, and any other task one.
    pub sides: Vec<Side>,
    pub outfiles: Vec<Outfile>,
    pub layouts: Vec<Layout>,
    pub keys: Vec<SortKey>,
    pub groups: Vec<Reference>,
    pub summaries: Vec<Summary>,
    /// Values and conditions.
    pub definitions: Vec<(Name, Expression)>,
    /// With its line.
    pub pad: Option<(Literal, u64)>,
    pub collates_as_ascii: bool,
}

impl Task {
    /// Whether any expression that a target could use calls the function.
    pub fn calls(&self, function: Function) -> bool {
        let of_target = |target| Outfile::expressions(target).into_iter();
        let defined = self.definitions.iter().map(|(_, expression)| expression);
        defined.chain(self.outfiles.iter().flat_map(of_target)).any(|expression| expression.calls(function))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TaskType {
    #[default]
    Copy,
    Sort {
        is_merge: bool,
        drops_duplicates: bool,
    },
    Aggregate,
    Join {
        kind: JoinKind,
        /// Of a full join: only the records that have no partner.
        drops_pairs: bool,
        is_sorted: bool,
    },
}

#[derive(Debug, Default)]
pub struct Side {
    pub infiles: Vec<Infile>,
    pub filters: Vec<Filter>,
    pub join_keys: Vec<Reference>,
}

/// What sources and targets have in common.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub line: u64,
    pub path: String,
    pub record_end: Option<RecordEnd>,
    pub encoding: Option<Encoding>,
    pub separator: Option<Literal>,
    pub is_not_enclosed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Infile {
    pub file: File,
    pub is_pattern: bool,
    pub header_bytes: u32,
    pub is_enclosed: bool,
    pub records_discarded: u32,
    pub layout: Option<Name>,
}

#[derive(Debug, Default)]
pub struct Outfile {
    pub file: File,
    pub older_file: OlderFile,
    pub has_header: bool,
    pub filters: Vec<Filter>,
    pub reformat: Option<Reformat>,
}

impl Outfile {
    fn expressions(&self) -> Vec<&Expression> {
        let written: Vec<&Expression> = match &self.reformat {
            Some(Reformat::Create { items, .. }) => items.iter().map(|item| &item.value).collect(),
            Some(Reformat::MapTo { mappings, .. }) => mappings.iter().map(|(_, value)| value).collect(),
            None => Vec::new(),
        };
        self.filters.iter().filter_map(|filter| filter.condition.as_ref()).chain(written).collect()
    }
}

#[derive(Debug, Default)]
pub struct Filter {
    pub line: u64,
    pub discard_first: Option<u32>,
    pub discard_after: Option<u32>,
    pub discards_blank: bool,
    pub discard_short: Option<u32>,
    pub condition: Option<Expression>,
}

#[derive(Debug)]
pub struct Layout {
    pub name: Name,
    pub is_delimited: bool,
    pub fields: Vec<LayoutField>,
}

#[derive(Debug)]
pub struct LayoutField {
    pub name: Name,
    pub format: Format,
    /// From 0: the bytes before it, or in a delimited layout the fields.
    pub offset: u32,
    pub is_null_if_empty: bool,
    pub is_filler: bool,
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Format {
    pub data_type: DataType,
    pub length: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DataType {
    Text,
    Number,
    Datetime(Pattern),
    /// Of a condition, which no field can hold.
    Boolean,
}

#[derive(Debug)]
pub struct SortKey {
    pub field: Reference,
    pub descends: bool,
}

#[derive(Debug)]
pub struct Summary {
    pub name: Name,
    /// None for `COUNT`.
    pub of: Option<(Statistic, Reference)>,
    /// Its bytes in a positional target.
    pub length: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Total,
    Average,
    Minimum,
    Maximum,
    First,
    Last,
}

#[derive(Debug)]
pub enum Reformat {
    Create { layout: Name, is_delimited: bool, items: Vec<Item> },
    MapTo { layout: Name, mappings: Vec<(Name, Expression)> },
}

#[derive(Debug)]
pub struct Item {
    pub value: Expression,
    pub data_type: Option<DataType>,
    pub length: Option<u32>,
    pub alias: Option<Name>,
}
