//! The settings of each step. Those of a join hold a mapping, and so are in `mapping`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;
use crate::field::Field;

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

/// A sort key's column, and whether it descends. A column may itself be named `Item desc`.
pub fn sort_key(key: &str, is_column: impl Fn(&str) -> bool) -> (&str, bool) {
    match key.rsplit_once(' ').filter(|_| !is_column(key)) {
        Some((name, way)) if way.eq_ignore_ascii_case("desc") => (name.trim_end(), true),
        Some((name, way)) if way.eq_ignore_ascii_case("asc") => (name.trim_end(), false),
        _ => (key, false),
    }
}

impl Compare {
    /// The digits of the first date in a period's name that starts with its year, as in `aged-2026-01.txt`.
    pub fn date_in(name: &str) -> Option<String> {
        let runs = Vec::from_iter(name.split(|sign: char| !sign.is_ascii_digit()));
        (0..runs.len()).filter(|&first| [4, 6, 8].contains(&runs[first].len())).find_map(|first| {
            let rest = runs[first + 1..].iter().take_while(|run| run.len() == 2);
            let digits = String::from_iter([&runs[first]].into_iter().chain(rest).copied());
            let is_year = ("1900"..="2099").contains(&&digits[..4]);
            let is_month = ("01"..="12").contains(&digits.get(4..6)?);
            (is_year && is_month).then_some(digits)
        })
    }

    /// The names of the columns that one compared column becomes.
    pub fn names_for(column: &str) -> [String; 3] {
        ["before", "after", "difference"].map(|word| format!("{column} {word}"))
    }
}
