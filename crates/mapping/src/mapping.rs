//! The whole mapping, and the ways to its record types.
//!
//! A mapping has steps, and a join is a step that has a mapping, so those types are defined together.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;
use crate::diagnostic::Diagnostic;
use crate::expect::Expect;
use crate::field::Field;
use crate::input::Input;
use crate::output::Output;
use crate::record::{Record, Role};
use crate::record_tree::RecordNode;
use crate::step_settings::{Aggregate, Compare, Computed, Ignore, JoinKind, Pivot, Split, SplitRows, Unpivot, Window};

/// The format version that this build writes, and the newest that it reads.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mapping {
    pub version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: Input,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
    #[serde(default)]
    pub records: Vec<Record>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub results: Vec<ResultTable>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub output: Output,
}

impl Default for Mapping {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: String::new(),
            notes: String::new(),
            input: Input::default(),
            expect: Expect::default(),
            records: Vec::new(),
            steps: Vec::new(),
            results: Vec::new(),
            output: Output::default(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResultTable {
    pub name: String,
    /// A table that is read, or an earlier result. By default, the only table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<String>,
    #[serde(default)]
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Keeps the rows for which an expression is true.
    Filter(String),
    Compute(Computed),
    Select(Vec<String>),
    Split(Split),
    SplitRows(SplitRows),
    /// Columns, each with an optional ` desc`.
    Sort(Vec<String>),
    /// As `sort`, of files that are sorted already.
    Merge(Vec<String>),
    /// Keeps the first row for each value of these columns, or of all.
    Distinct(Vec<String>),
    Aggregate(Aggregate),
    Join(Box<Join>),
    Pivot(Pivot),
    Unpivot(Unpivot),
    /// The sum of a column from its group's first row to each.
    RunningTotal(Window),
    /// A value over the sum of its group's.
    Share(Window),
    /// The value in its group's row before.
    Previous(Window),
    /// Adds a text column that holds what the expression gave in the row before. The expression may name that column.
    Carry(Computed),
    Compare(Compare),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Join {
    /// The name under which the right side's files are given.
    pub source: String,
    pub mapping: Mapping,
    pub on: Vec<String>,
    /// The right side's keys, if they have other names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub right_on: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: JoinKind,
    /// The ways in which two texts may differ, and still be one key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore: Vec<Ignore>,
}

impl Join {
    pub fn right_keys(&self) -> &[String] {
        if self.right_on.is_empty() { &self.on } else { &self.right_on }
    }
}

impl Mapping {
    pub fn record_types(&self) -> Vec<RecordNode<'_>> {
        fn walk<'a>(records: &'a [Record], parent: Option<usize>, depth: usize, types: &mut Vec<RecordNode<'a>>) {
            for record in records {
                let number = types.len();
                types.push(RecordNode { record, parent, depth, subtree: number..number });
                walk(&record.children, Some(number), depth + 1, types);
                types[number].subtree.end = types.len();
            }
        }
        let mut types = Vec::new();
        walk(&self.records, None, 0, &mut types);
        types
    }

    pub fn record(&self, record_type: usize) -> Option<&Record> {
        self.record_types().get(record_type).map(|record_type| record_type.record)
    }

    pub fn record_mut(&mut self, record_type: usize) -> Option<&mut Record> {
        let (siblings, place) = self.siblings_mut(record_type)?;
        siblings.get_mut(place)
    }

    pub fn record_type_named(&self, name: &str) -> Option<usize> {
        self.record_types().iter().position(|record_type| record_type.record.name == name)
    }

    /// The list that holds a record type, and its place in that list.
    pub(crate) fn siblings_mut(&mut self, record_type: usize) -> Option<(&mut Vec<Record>, usize)> {
        let types = self.record_types();
        let parent = types.get(record_type)?.parent;
        let place = types[..record_type].iter().filter(|other| other.parent == parent).count();
        Some((self.children_mut(parent)?, place))
    }

    pub(crate) fn children_mut(&mut self, parent: Option<usize>) -> Option<&mut Vec<Record>> {
        match parent {
            Some(parent) => Some(&mut self.record_mut(parent)?.children),
            None => Some(&mut self.records),
        }
    }

    /// Calls `edit` on every record, in document order.
    pub fn edit_records(&mut self, mut edit: impl FnMut(&mut Record)) {
        fn walk(records: &mut [Record], edit: &mut impl FnMut(&mut Record)) {
            for record in records {
                edit(record);
                walk(&mut record.children, edit);
            }
        }
        walk(&mut self.records, &mut edit);
    }

    /// The names of the tables, in document order.
    pub fn tables(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.record_types().iter().filter_map(|record_type| record_type.record.table_name()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The fields of the record types that have a table.
    pub fn table_fields(&self) -> Vec<&Field> {
        let records = self.record_types().into_iter().map(|record_type| record_type.record);
        records.filter(|record| record.table_name().is_some()).flat_map(|record| &record.fields).collect()
    }

    /// The names of those that the other mapping lacks.
    pub fn columns_beyond(&self, other: &Self) -> Vec<String> {
        let known = other.table_fields();
        let names = self.table_fields().into_iter().map(|field| field.name.clone());
        names.filter(|name| known.iter().all(|field| field.name != *name)).collect()
    }

    /// One record type that takes every line: a plain fixed-width table.
    pub fn is_flat(&self) -> bool {
        let [only] = self.records.as_slice() else { return false };
        let takes_every_line = only.matching.is_empty() && !only.has_labels();
        only.role == Role::Data && takes_every_line && only.children.is_empty() && only.lines == 1
    }

    /// `input`, with all that the fields and its own keys imply.
    pub fn settled_input(&self) -> Input {
        Input { binary: self.input.binary || self.has_binary_fields(), ..self.input.clone() }.settled()
    }

    pub fn has_binary_fields(&self) -> bool {
        self.record_types().iter().flat_map(|record_type| &record_type.record.fields).any(Field::is_binary)
    }
}

pub(crate) fn check_version(version: u32) -> Result<(), Diagnostic> {
    match version {
        VERSION => Ok(()),
        0 => Err(Diagnostic::mapping(format!("version must be {VERSION}"))),
        _ => Err(Diagnostic::mapping(format!(
            "the mapping has version {version}, and this Fanfold reads version {VERSION}: use a newer Fanfold"
        ))),
    }
}
