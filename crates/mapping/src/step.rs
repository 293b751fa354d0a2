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
    /// The ways in which two texts may differ, and still be one key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore: Vec<Ignore>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ignore {
    LeadingZeros,
    Case,
    Blanks,
}

impl Ignore {
    pub const ALL: [Self; 3] = [Self::LeadingZeros, Self::Case, Self::Blanks];

    pub fn words(self) -> &'static str {
        match self {
            Self::LeadingZeros => "leading zeros",
            Self::Case => "case",
            Self::Blanks => "blanks",
        }
    }
}

/// A row for each value of `by`, and a column for each of `across`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pivot {
    #[serde(default)]
    pub by: Vec<String>,
    pub across: String,
    /// What dates are gathered by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per: Option<Per>,
    /// An expression over each cell's rows.
    pub value: String,
    /// The values that get a column, in this order. By default, all that there are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
    /// The name of a last column, whose value is over all of the row.
    #[serde(default, skip_serializing_if = "is_default")]
    pub total: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Per {
    Month,
    Quarter,
    Year,
}

/// A row for each group of columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unpivot {
    /// The column that takes each group's label.
    pub name: String,
    /// The columns that take its values.
    pub values: Vec<String>,
    pub groups: Vec<ColumnGroup>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColumnGroup {
    /// By default, the name of its first column.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// One for each of `values`; an empty name where it has none.
    pub columns: Vec<String>,
}

/// A new column, made of another one's values in the rows that are alike in `by`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Window {
    pub name: String,
    pub of: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Vec<String>,
}

/// A row for each key of two periods, with what has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    /// The column that tells the periods apart.
    pub period: String,
    /// The earlier period and the later. By default, the last two.
    #[serde(default, skip_serializing_if = "is_default")]
    pub between: Option<[String; 2]>,
    pub on: Vec<String>,
    /// Those that are compared.
    #[serde(default)]
    pub columns: Vec<String>,
    /// Those that are only shown, from the later row if there is one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub show: Vec<String>,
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
            Self::Pivot(_) => "pivot",
            Self::Unpivot(_) => "unpivot",
            Self::RunningTotal(_) => "running_total",
            Self::Share(_) => "share",
            Self::Previous(_) => "previous",
            Self::Carry(_) => "carry",
            Self::Compare(_) => "compare",
        }
    }

    /// Whether what it makes of a row depends on other rows of its table.
    pub fn needs_other_rows(&self) -> bool {
        use Step::{Compute, Filter, Join, Select, Split, SplitRows, Unpivot};
        !matches!(self, Filter(_) | Compute(_) | Select(_) | Split(_) | SplitRows(_) | Unpivot(_) | Join(_))
    }

    pub fn expressions(&mut self) -> Vec<&mut String> {
        match self {
            Self::Filter(text)
            | Self::Compute(Computed { value: text, .. })
            | Self::Carry(Computed { value: text, .. })
            | Self::Pivot(Pivot { value: text, .. }) => {
                vec![text]
            }
            Self::Aggregate(aggregate) => aggregate.values.iter_mut().map(|computed| &mut computed.value).collect(),
            _ => Vec::new(),
        }
    }

    /// The names that it gives to columns.
    pub fn names_made(&self) -> Vec<&String> {
        match self {
            Self::Compute(Computed { name, .. }) | Self::Carry(Computed { name, .. }) => vec![name],
            Self::RunningTotal(window) | Self::Share(window) | Self::Previous(window) => vec![&window.name],
            Self::Aggregate(aggregate) => aggregate.values.iter().map(|value| &value.name).collect(),
            Self::Split(split) => split.fields.iter().map(|field| &field.name).collect(),
            Self::Pivot(pivot) => pivot.columns.iter().chain(&pivot.total).collect(),
            Self::Unpivot(unpivot) => std::iter::once(&unpivot.name).chain(&unpivot.values).collect(),
            _ => Vec::new(),
        }
    }

    /// Follows the renaming of columns that it reads.
    pub(crate) fn rename(&mut self, new_name: &dyn Fn(&str) -> Option<String>) {
        let plain = |name: &mut String| new_name(name).into_iter().for_each(|new| *name = new);
        for text in self.expressions() {
            rename_columns(text, &mut |parts| Some(vec![new_name(&parts.join("."))?]));
        }
        match self {
            Self::Filter(_) => {}
            Self::Compute(computed) | Self::Carry(computed) => plain(&mut computed.name),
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
                by.iter_mut().chain(values.iter_mut().map(|value| &mut value.name)).for_each(plain);
            }
            Self::Pivot(Pivot { by, across: other, .. })
            | Self::RunningTotal(Window { by, of: other, .. })
            | Self::Share(Window { by, of: other, .. })
            | Self::Previous(Window { by, of: other, .. }) => by.iter_mut().chain([other]).for_each(plain),
            Self::Unpivot(unpivot) => unpivot.groups.iter_mut().flat_map(|group| &mut group.columns).for_each(plain),
            Self::Compare(Compare { period, on, columns, show, .. }) => {
                on.iter_mut().chain(columns).chain(show).chain([period]).for_each(plain);
            }
            Self::Join(join) => {
                let right = join.right_keys().to_vec();
                join.on.iter_mut().for_each(plain);
                join.right_on = if right == join.on { Vec::new() } else { right };
            }
        }
    }
}

impl Compare {
    /// The digits of the first date in a period's name that starts with its year, as in `aged-2026-01.txt`.
    pub fn date_in(name: &str) -> Option<String> {
        let runs = Vec::from_iter(name.split(|sign: char| !sign.is_ascii_digit()));
        (0..runs.len()).filter(|&first| [4, 6, 8].contains(&runs[first].len())).find_map(|first| {
            let rest = runs[first + 1..].iter().take_while(|run| run.len() == 2);
            let digits = String::from_iter([&runs[first]].into_iter().chain(rest).copied());
            (("1900"..="2099").contains(&&digits[..4]) && ("01"..="12").contains(&digits.get(4..6)?)).then_some(digits)
        })
    }

    /// The names of the columns that one compared column becomes.
    pub fn names_for(column: &str) -> [String; 3] {
        ["before", "after", "difference"].map(|word| format!("{column} {word}"))
    }
}
