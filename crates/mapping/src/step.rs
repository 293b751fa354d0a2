//! `steps`: what is done to a table between reading and writing it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::expression::rename_columns;
use crate::{Field, Mapping, is_default};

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
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Computed {
    pub name: String,
    /// An expression.
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Split {
    pub field: String,
    pub fields: Vec<Field>,
}

/// A row for each item of the list in a column.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SplitRows {
    pub field: String,
    /// What stands between two items, as a line end always may.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Aggregate {
    pub by: Vec<String>,
    pub values: Vec<Computed>,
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JoinKind {
    #[default]
    Inner,
    Left,
    Right,
    Full,
    LeftOnly,
    RightOnly,
}

impl JoinKind {
    pub fn keeps_pairs(self) -> bool {
        !matches!(self, Self::LeftOnly | Self::RightOnly)
    }

    /// Whether it keeps the left rows that match nothing.
    pub fn keeps_left(self) -> bool {
        matches!(self, Self::Left | Self::Full | Self::LeftOnly)
    }

    pub fn keeps_right(self) -> bool {
        matches!(self, Self::Right | Self::Full | Self::RightOnly)
    }
}

impl Join {
    pub fn right_keys(&self) -> &[String] {
        if self.right_on.is_empty() { &self.on } else { &self.right_on }
    }
}

/// A sort key's column, and whether it descends. A column may itself be named `Item desc`.
pub fn sort_key(key: &str, is_column: impl Fn(&str) -> bool) -> (&str, bool) {
    match key.rsplit_once(' ').filter(|_| !is_column(key)) {
        Some((name, way)) if way.eq_ignore_ascii_case("desc") => (name.trim_end(), true),
        Some((name, way)) if way.eq_ignore_ascii_case("asc") => (name.trim_end(), false),
        _ => (key, false),
    }
}

impl Step {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Filter(_) => "filter",
            Self::Compute(_) => "compute",
            Self::Select(_) => "select",
            Self::Split(_) => "split",
            Self::SplitRows(_) => "split_rows",
            Self::Sort(_) => "sort",
            Self::Merge(_) => "merge",
            Self::Distinct(_) => "distinct",
            Self::Aggregate(_) => "aggregate",
            Self::Join(_) => "join",
        }
    }

    /// Follows the renaming of columns that it reads.
    pub(crate) fn rename(&mut self, new_name: &dyn Fn(&str) -> Option<String>) {
        let plain = |name: &mut String| new_name(name).into_iter().for_each(|new| *name = new);
        let within = |text: &mut String| rename_columns(text, &mut |parts| Some(vec![new_name(&parts.join("."))?]));
        match self {
            Self::Filter(text) => within(text),
            Self::Compute(Computed { name, value }) => {
                plain(name);
                within(value);
            }
            Self::Select(names) | Self::Distinct(names) => names.iter_mut().for_each(plain),
            Self::Split(Split { field, .. }) | Self::SplitRows(SplitRows { field, .. }) => plain(field),
            Self::Sort(keys) | Self::Merge(keys) => {
                for key in keys {
                    let (name, _) = sort_key(key, |name| new_name(name).is_some());
                    if let Some(new) = new_name(name) {
                        *key = new + &key[name.len()..];
                    }
                }
            }
            Self::Aggregate(Aggregate { by, values }) => {
                by.iter_mut().for_each(plain);
                for Computed { name, value } in values {
                    plain(name);
                    within(value);
                }
            }
            Self::Join(join) => {
                let right = join.right_keys().to_vec();
                join.on.iter_mut().for_each(plain);
                join.right_on = if right == join.on { Vec::new() } else { right };
            }
        }
    }
}

impl Mapping {
    /// Every join, those within a join's own mapping first.
    pub fn joins(&self) -> Vec<&Join> {
        let own = self.steps.iter().filter_map(|step| if let Step::Join(join) = step { Some(&**join) } else { None });
        own.flat_map(|join| join.mapping.joins().into_iter().chain([join])).collect()
    }

    /// The table that is chosen, or else the only one.
    pub fn only_table(&self) -> Option<&str> {
        match (self.output.table.as_deref(), self.tables().as_slice()) {
            (Some(name), _) | (None, &[name]) => Some(name),
            _ => None,
        }
    }
}
