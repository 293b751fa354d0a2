//! A field: where a value stands in a record, and how it is written there.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{is_default, is_one, is_yes, one, yes};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub length: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<Origin>,
    /// In a delimited file's header, or in the table that is written: the column, if `name` does not name it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub column: Option<String>,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub line: u32,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub lines: u32,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub field_type: FieldType,
    #[serde(default, skip_serializing_if = "is_default")]
    pub storage: Option<Storage>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sign: Option<Sign>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub byte_order: ByteOrder,
    /// Negative for zeros that stand unprinted before the point.
    #[serde(default, skip_serializing_if = "is_default")]
    pub implied_decimals: Option<i8>,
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub align: Option<Align>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pad: Option<char>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub overflow: Overflow,
    /// Digits to write after a printed point.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decimals: Option<u8>,
    /// The most digits to write, decimals included, where the field has room for more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub digits: Option<u8>,
    /// An edited COBOL picture to write a number by, such as `-ZZ,ZZ9.99`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub picture: Option<String>,
    /// A text to write in every record, in place of a column.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// In a header or trailer record: an expression over all the rows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<String>,
}

impl Default for Field {
    fn default() -> Self {
        Self {
            name: String::new(),
            start: None,
            length: None,
            from: None,
            column: None,
            line: 1,
            lines: 1,
            field_type: FieldType::Text,
            storage: None,
            sign: None,
            byte_order: ByteOrder::Big,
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
            align: None,
            pad: None,
            overflow: Overflow::Reject,
            decimals: None,
            digits: None,
            picture: None,
            text: None,
            value: None,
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
        self.start = Some(range.start.saturating_add(1));
        self.length = Some(range.end.saturating_sub(range.start));
    }

    /// The type of the column that the field yields.
    pub fn column_type(&self) -> FieldType {
        match self.from {
            Some(Origin::File | Origin::Text) => FieldType::Text,
            Some(Origin::Line | Origin::Page | Origin::Occurrence) => FieldType::Integer,
            None => self.field_type,
        }
    }

    /// The name of the column that it reads from a delimited file, or writes from a table.
    pub fn column_name(&self) -> &str {
        self.column.as_deref().unwrap_or(&self.name)
    }

    /// Whether its bytes are no text.
    pub fn is_binary(&self) -> bool {
        matches!(self.storage, Some(Storage::Packed | Storage::Binary))
    }

    /// The side that a value keeps to: numbers go right, and all else left.
    pub fn side(&self) -> Align {
        self.align.unwrap_or(if self.field_type.is_number() { Align::Right } else { Align::Left })
    }

    /// The same field in another storage, with a type and keys that suit it.
    pub fn stored_as(&self, storage: Option<Storage>) -> Self {
        if storage.is_none() {
            return Self { storage, byte_order: ByteOrder::Big, ..self.clone() };
        }
        let field_type = if self.field_type.can_be_stored() { self.field_type } else { FieldType::Integer };
        let reading = Self {
            field_type,
            implied_decimals: self.implied_decimals,
            format: self.format.clone(),
            ..Self::default()
        };
        Self {
            storage,
            sign: self.sign.filter(|sign| storage == Some(Storage::Zoned) || *sign == Sign::None),
            byte_order: if storage == Some(Storage::Binary) { self.byte_order } else { ByteOrder::Big },
            first_year: self.first_year,
            extract: None,
            align: None,
            pad: None,
            decimals: None,
            ..self.read_as(&reading)
        }
    }

    /// The same field with the type and notation of `reading`.
    pub fn read_as(&self, reading: &Field) -> Self {
        let counts = reading.field_type.is_exact();
        let is_stored = self.storage.is_some() && reading.field_type.can_be_stored();
        let mut null_values = self.null_values.clone();
        null_values.extend(reading.null_values.iter().filter(|text| !self.null_values.contains(text)).cloned());
        Self {
            field_type: reading.field_type,
            storage: self.storage.filter(|_| is_stored),
            sign: self.sign.filter(|_| is_stored || reading.field_type.is_number()),
            byte_order: if is_stored { self.byte_order } else { ByteOrder::Big },
            decimals: self
                .decimals
                .filter(|_| reading.field_type == FieldType::Decimal && reading.implied_decimals.is_none()),
            digits: self.digits.filter(|_| counts),
            picture: reading.picture.clone(),
            overflow: if reading.field_type == FieldType::Text { self.overflow } else { Overflow::Reject },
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

    /// Whether its values can be digits alone, as `storage` needs.
    pub(crate) fn can_be_stored(self) -> bool {
        self.is_exact() || self.is_temporal()
    }

    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Date | Self::Time | Self::Datetime)
    }
}

/// A value that has no positions: where the record stands, or the whole text of its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    File,
    Line,
    Page,
    Occurrence,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fill {
    Down,
}

/// How a mainframe keeps digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Storage {
    /// A digit to a byte, with the sign punched over one of them.
    Zoned,
    /// COMP-3: two digits to a byte, then the sign.
    Packed,
    /// COMP: two's complement.
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    Leading,
    Trailing,
    /// Unsigned.
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ByteOrder {
    #[default]
    Big,
    Little,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    Left,
    Right,
}

/// What becomes of a text that is too long for its field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Overflow {
    #[default]
    Reject,
    Truncate,
}
