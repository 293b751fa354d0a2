//! A field: where a value stands in a record, and how it is written there.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{is_default, is_one, is_yes, one, yes};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub length: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<Origin>,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub line: u32,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub lines: u32,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub field_type: FieldType,
    #[serde(default, skip_serializing_if = "is_default")]
    pub implied_decimals: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub decimal_mark: Option<char>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grouping: Option<char>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub currency: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub negative: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_year: Option<i16>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub null_values: Vec<String>,
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub trim: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub extract: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fill: Option<Fill>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub skip: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub check: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerance: Option<f64>,
}

impl Default for Field {
    fn default() -> Self {
        Self {
            name: String::new(),
            start: None,
            length: None,
            from: None,
            line: 1,
            lines: 1,
            field_type: FieldType::Text,
            implied_decimals: None,
            decimal_mark: None,
            grouping: None,
            currency: None,
            negative: None,
            format: None,
            first_year: None,
            null_values: Vec::new(),
            trim: true,
            extract: None,
            fill: None,
            required: false,
            skip: false,
            check: None,
            tolerance: None,
        }
    }
}

impl Field {
    /// A text field over a 0-based range of positions.
    pub fn text(name: impl Into<String>, range: Range<u32>) -> Self {
        let mut field = Self { name: name.into(), ..Self::default() };
        field.set_range(range);
        field
    }

    /// The positions that the field covers, 0-based. A field with `from` covers none.
    pub fn range(&self) -> Option<Range<u32>> {
        let start = self.start?.checked_sub(1)?;
        Some(start..start.saturating_add(self.length?))
    }

    /// As [`range`](Self::range), if the field reads this 1-based line of its record.
    pub fn range_on(&self, line: u32) -> Option<Range<u32>> {
        let reads_it = line >= self.line && line - self.line < self.lines;
        self.range().filter(|_| reads_it)
    }

    pub fn set_range(&mut self, range: Range<u32>) {
        self.start = Some(range.start + 1);
        self.length = Some(range.end.saturating_sub(range.start));
    }

    /// The type of the column that the field yields.
    pub fn column_type(&self) -> FieldType {
        match self.from {
            Some(Origin::File) => FieldType::Text,
            Some(Origin::Line | Origin::Page) => FieldType::Integer,
            None => self.field_type,
        }
    }

    /// The same field with the type and notation of `reading`.
    pub fn read_as(&self, reading: &Field) -> Self {
        let counts = reading.field_type.is_exact();
        let mut null_values = self.null_values.clone();
        null_values.extend(reading.null_values.iter().filter(|text| !self.null_values.contains(text)).cloned());
        Self {
            field_type: reading.field_type,
            implied_decimals: reading.implied_decimals,
            decimal_mark: reading.decimal_mark,
            grouping: reading.grouping,
            currency: reading.currency.clone(),
            negative: reading.negative.clone(),
            format: reading.format.clone(),
            first_year: reading.first_year,
            null_values,
            trim: self.trim || reading.field_type != FieldType::Text,
            check: self.check.clone().filter(|_| counts),
            tolerance: self.tolerance.filter(|_| counts),
            ..self.clone()
        }
    }

    /// The same field as `field_type`, in that type's plainest notation.
    pub fn retyped(&self, field_type: FieldType) -> Self {
        self.read_as(&Self { field_type, ..Self::default() })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldType {
    #[default]
    Text,
    Integer,
    Decimal,
    Float,
    Date,
    Time,
    Datetime,
    Boolean,
}

impl FieldType {
    pub const ALL: [Self; 8] =
        [Self::Text, Self::Integer, Self::Decimal, Self::Float, Self::Date, Self::Time, Self::Datetime, Self::Boolean];

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Integer => "integer",
            Self::Decimal => "decimal",
            Self::Float => "float",
            Self::Date => "date",
            Self::Time => "time",
            Self::Datetime => "datetime",
            Self::Boolean => "boolean",
        }
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal)
    }

    pub fn is_number(self) -> bool {
        self.is_exact() || self == Self::Float
    }

    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Date | Self::Time | Self::Datetime)
    }
}

/// A value that comes from where the record stands, not from its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    File,
    Line,
    Page,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fill {
    Down,
}
