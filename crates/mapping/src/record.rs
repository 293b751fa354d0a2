//! `records`: the kinds of line, and how they nest.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Field, Mapping, Match, Occurs, Place, holders, is_default, is_one, one};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
    /// For a part: whether it stands above its parent's line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub above: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: Table,
    #[serde(rename = "match", default, skip_serializing_if = "is_default")]
    pub matching: Match,
    #[serde(default, skip_serializing_if = "is_default")]
    pub occurs: Option<Occurs>,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub lines: u32,
    /// Whether it also takes the lines below that have its labels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub block: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Match,
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub total: bool,
    /// For a total: the fields that the rows under one total have in common.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: Required,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unmapped: Unmapped,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<Field>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub children: Vec<Record>,
}

impl Record {
    /// A data record that takes every line.
    pub fn new(name: impl Into<String>, fields: Vec<Field>) -> Self {
        Self {
            name: name.into(),
            role: Role::Data,
            above: false,
            table: Table::Own,
            matching: Match::default(),
            occurs: None,
            lines: 1,
            block: false,
            until: Match::default(),
            key: Vec::new(),
            total: false,
            by: Vec::new(),
            required: Required::Always,
            unmapped: Unmapped::Reject,
            fields,
            children: Vec::new(),
        }
    }

    /// The fields that yield a column in the record's row: its own, then its parts'. A part's field
    /// that has the name of an earlier one adds to that column.
    pub fn columns(&self) -> Vec<&Field> {
        let parts = self.children.iter().filter(|child| child.role == Role::Part);
        let fields = self.fields.iter().chain(parts.flat_map(|part| &part.fields));
        let mut seen = std::collections::BTreeSet::new();
        fields.filter(|field| !field.skip && seen.insert(&field.name)).collect()
    }

    /// The table that the record's rows go to, if they go to one.
    pub fn table_name(&self) -> Option<&str> {
        match &self.table {
            _ if self.role != Role::Data || self.columns().is_empty() => None,
            Table::Own => Some(&self.name),
            Table::Named(name) => Some(name),
            Table::None => None,
        }
    }

    /// Whether it is a line of totals, checked or not.
    pub fn is_total(&self) -> bool {
        self.role == Role::Data
            && self.children.iter().all(|child| child.role != Role::Data)
            && (self.total || self.has_checks())
    }

    pub fn is_unchecked_total(&self) -> bool {
        self.is_total() && !self.has_checks()
    }

    pub fn has_labels(&self) -> bool {
        self.fields.iter().any(|field| matches!(field.place, Place::Label { .. }))
    }

    /// Whether, having no match, it takes just the lines that have one of its labels.
    pub fn goes_by_labels(&self) -> bool {
        let needs_no_place = |field: &Field| matches!(field.place, Place::Label { .. } | Place::From(_));
        self.matching.is_empty() && self.has_labels() && self.fields.iter().all(needs_no_place)
    }

    pub fn has_checks(&self) -> bool {
        self.fields.iter().any(|field| field.check.is_some())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Data,
    Part,
    Page,
    Footing,
    Ignore,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "TableJson", into = "TableJson")]
pub enum Table {
    /// The table that has the record's name.
    #[default]
    Own,
    Named(String),
    None,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a table's name, or false for none")]
enum TableJson {
    Name(String),
    Wanted(bool),
}

impl From<TableJson> for Table {
    fn from(json: TableJson) -> Self {
        match json {
            TableJson::Name(name) => Self::Named(name),
            TableJson::Wanted(true) => Self::Own,
            TableJson::Wanted(false) => Self::None,
        }
    }
}

impl From<Table> for TableJson {
    fn from(table: Table) -> Self {
        match table {
            Table::Named(name) => Self::Name(name),
            other => Self::Wanted(other == Table::Own),
        }
    }
}

/// When rows are rejects if their total or footing never comes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "RequiredJson", into = "RequiredJson")]
pub enum Required {
    #[default]
    Always,
    UnlessAlone,
    Never,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true, false or \"unless_alone\"")]
enum RequiredJson {
    Wanted(bool),
    Except(Exception),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Exception {
    UnlessAlone,
}

impl From<RequiredJson> for Required {
    fn from(json: RequiredJson) -> Self {
        match json {
            RequiredJson::Wanted(true) => Self::Always,
            RequiredJson::Wanted(false) => Self::Never,
            RequiredJson::Except(Exception::UnlessAlone) => Self::UnlessAlone,
        }
    }
}

impl From<Required> for RequiredJson {
    fn from(required: Required) -> Self {
        match required {
            Required::UnlessAlone => Self::Except(Exception::UnlessAlone),
            other => Self::Wanted(other == Required::Always),
        }
    }
}

/// What becomes of text outside every field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unmapped {
    #[default]
    Reject,
    Ignore,
}

/// A record type with its place in the tree. Everywhere, a kind's number is its place in document
/// order, so a kind and its descendants are a range of numbers.
#[derive(Clone, Debug)]
pub struct Kind<'a> {
    pub record: &'a Record,
    pub parent: Option<usize>,
    pub depth: usize,
    /// The kind itself and all that stand under it.
    pub subtree: Range<usize>,
}

/// The kinds whose values rows take without standing under them: page headings and footings.
pub fn shared_kinds(kinds: &[Kind]) -> Vec<usize> {
    (0..kinds.len()).filter(|&kind| matches!(kinds[kind].record.role, Role::Page | Role::Footing)).collect()
}

/// The kinds beside a footing whose rows, and those under them, take its values.
pub fn kinds_above_footing(kinds: &[Kind], footing: usize) -> Vec<usize> {
    let has_table = |kind: &Kind| kinds[kind.subtree.clone()].iter().any(|each| each.record.table_name().is_some());
    let is_served =
        |kind: &Kind| kind.parent == kinds[footing].parent && kind.record.occurs.is_none() && has_table(kind);
    (0..kinds.len()).filter(|&kind| is_served(&kinds[kind])).collect()
}

/// The kind and column that `record.field` names, among the page headings and the records that a kind stands under.
pub fn heading_column(kinds: &[Kind], kind: usize, path: &str) -> Option<(usize, usize)> {
    heading_columns(kinds, kind).into_iter().find(|(name, ..)| name == path).map(|(_, kind, column)| (kind, column))
}

/// All of those, each with its name.
pub fn heading_columns(kinds: &[Kind], kind: usize) -> Vec<(String, usize, usize)> {
    let own = kinds[kind].parent.filter(|_| kinds[kind].record.role == Role::Part).unwrap_or(kind);
    let own = holders(kinds, own).last().unwrap_or(own);
    let ancestors = std::iter::successors(kinds[own].parent, |&kind| kinds[kind].parent);
    let pages = (0..kinds.len()).filter(|&other| other != kind && kinds[other].record.role == Role::Page);
    let of_kind = |kind: usize| {
        let record = kinds[kind].record;
        let columns = record.columns().into_iter().enumerate();
        columns.map(move |(column, field)| (format!("{}.{}", record.name, field.name), kind, column))
    };
    ancestors.chain(pages).flat_map(of_kind).collect()
}

impl Mapping {
    pub fn kinds(&self) -> Vec<Kind<'_>> {
        fn walk<'a>(records: &'a [Record], parent: Option<usize>, depth: usize, kinds: &mut Vec<Kind<'a>>) {
            for record in records {
                let number = kinds.len();
                kinds.push(Kind { record, parent, depth, subtree: number..number });
                walk(&record.children, Some(number), depth + 1, kinds);
                kinds[number].subtree.end = kinds.len();
            }
        }
        let mut kinds = Vec::new();
        walk(&self.records, None, 0, &mut kinds);
        kinds
    }

    pub fn record(&self, kind: usize) -> Option<&Record> {
        self.kinds().get(kind).map(|kind| kind.record)
    }

    pub fn record_mut(&mut self, kind: usize) -> Option<&mut Record> {
        let (siblings, place) = self.siblings_mut(kind)?;
        siblings.get_mut(place)
    }

    pub fn kind_named(&self, name: &str) -> Option<usize> {
        self.kinds().iter().position(|kind| kind.record.name == name)
    }

    /// The list that holds a kind, and its place in that list.
    pub(crate) fn siblings_mut(&mut self, kind: usize) -> Option<(&mut Vec<Record>, usize)> {
        let kinds = self.kinds();
        let parent = kinds.get(kind)?.parent;
        let place = kinds[..kind].iter().filter(|other| other.parent == parent).count();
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
        for name in self.kinds().iter().filter_map(|kind| kind.record.table_name()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// One record type that takes every line: a plain fixed-width table.
    pub fn is_flat(&self) -> bool {
        matches!(self.records.as_slice(), [only]
            if only.role == Role::Data && only.matching.is_empty() && only.children.is_empty() && only.lines == 1 && !only.has_labels())
    }
}
