//! `output.workbook`: how an Excel workbook looks.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Workbook {
    #[serde(skip_serializing_if = "is_default")]
    pub title: Title,
    /// Whether each sheet ends in a row of totals.
    #[serde(skip_serializing_if = "is_default")]
    pub totals: bool,
    /// By default there is one if any printed total is checked.
    #[serde(skip_serializing_if = "is_default")]
    pub tie_out: Option<bool>,
    /// Excel's format code for decimals of up to two places.
    #[serde(skip_serializing_if = "is_default")]
    pub amounts: Option<String>,
    /// Excel's format code for dates.
    #[serde(skip_serializing_if = "is_default")]
    pub dates: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub paper: Option<Paper>,
    /// By default, as each sheet's width asks.
    #[serde(skip_serializing_if = "is_default")]
    pub orientation: Option<Orientation>,
    #[serde(skip_serializing_if = "is_default")]
    pub sheets: Vec<Worksheet>,
}

/// A text, or whether there is to be the one that the report prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a title, or true for the one that is printed")]
pub enum Title {
    Printed(bool),
    Text(String),
}

impl Default for Title {
    fn default() -> Self {
        Self::Printed(false)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Paper {
    A4,
    A3,
    Letter,
    Legal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    Portrait,
    Landscape,
}

/// The sheet of one table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Worksheet {
    pub table: String,
    /// By default, the table's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The columns that totals and subtotals add up. By default, those that are known to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sums: Option<Vec<String>>,
    /// The column at each change of which there is a subtotal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub subtotals: Option<String>,
    /// Excel's format codes, by column.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formats: BTreeMap<String, String>,
}

impl Workbook {
    pub fn sheet(&self, table: &str) -> Worksheet {
        let found = self.sheets.iter().find(|sheet| sheet.table == table).cloned();
        found.unwrap_or(Worksheet { table: table.into(), ..Worksheet::default() })
    }

    /// Under a title, the name that a guess gives its table would be out of place.
    pub fn sheet_name(&self, table: &str) -> String {
        self.sheet(table).name.unwrap_or(if self.has_title() && table == "row" { "Detail" } else { table }.into())
    }

    pub fn set_sheet(&mut self, sheet: Worksheet) {
        let place = self.sheets.iter().position(|other| other.table == sheet.table).unwrap_or(self.sheets.len());
        self.sheets.splice(place..self.sheets.len().min(place + 1), [sheet]);
    }

    pub fn has_title(&self) -> bool {
        self.title != Title::Printed(false)
    }
}

impl Worksheet {
    /// Whether it has no setting.
    pub(crate) fn is_plain(&self) -> bool {
        *self == Self { table: self.table.clone(), ..Self::default() }
    }

    pub(crate) fn rename(&mut self, new_name: &dyn Fn(&str) -> Option<String>) {
        let renamed = |name: &String| new_name(name).unwrap_or(name.clone());
        self.sums.iter_mut().flatten().chain(&mut self.subtotals).for_each(|name| *name = renamed(name));
        self.formats = self.formats.iter().map(|(name, code)| (renamed(name), code.clone())).collect();
    }
}
