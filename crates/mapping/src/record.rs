//! `records`: the record types, and how they nest.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::{is_default, is_one, one};
use crate::field::{Field, Place};
use crate::matching::Match;
use crate::occurs::{Occurs, Stored};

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

    /// The children that occur within its own positions.
    pub fn groups(&self) -> impl Iterator<Item = (&Record, &Occurs)> {
        self.children.iter().filter_map(|child| Some((child, child.occurs.as_ref()?)))
    }

    /// Whether it, or a group in it, is shorter where occurrences are not used.
    pub fn shrinks(&self) -> bool {
        self.occurs.as_ref().is_some_and(|occurs| occurs.stored == Stored::Used)
            || self.groups().any(|(group, _)| group.shrinks())
    }

    /// Keeps the groups in it counted by a field that is renamed.
    pub(crate) fn rename_counter(&mut self, new_name: &impl Fn(&str) -> Option<String>) {
        for child in &mut self.children {
            let Some(occurs) = &mut child.occurs else { continue };
            occurs.depending_on = occurs.depending_on.take().map(|name| new_name(&name).unwrap_or(name));
            child.rename_counter(new_name);
        }
    }

    /// The last position that a field, a group or a positioned text of the record reaches.
    pub fn reach(&self) -> Option<u32> {
        let conditions = self.matching.conditions();
        let end = |start: u32, text: &str| start.saturating_sub(1).saturating_add(text.chars().count() as u32);
        let labels = conditions.iter().filter_map(|test| Some(end(test.start?, test.text.as_ref()?)));
        self.fields
            .iter()
            .filter_map(Field::range)
            .map(|range| range.end)
            .chain(labels)
            .chain(self.groups().map(|(_, occurs)| occurs.extent().end))
            .max()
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
