//! How a value looks in its field, whether it is read or written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::field_type::FieldType;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notation {
    /// Its own, where that is not the file's.
    pub encoding: Option<String>,
    pub storage: Option<Storage>,
    pub sign: Option<Sign>,
    pub byte_order: ByteOrder,
    /// Negative for zeros that stand unprinted before the point.
    pub implied_decimals: Option<i8>,
    pub decimal_mark: Option<char>,
    pub grouping: Option<char>,
    pub currency: Option<String>,
    pub negative: Option<String>,
    pub positive: Option<String>,
    pub stars: Stars,
    pub leading_zeros: LeadingZeros,
    /// An edited COBOL picture, such as `-ZZ,ZZ9.99`.
    pub picture: Option<String>,
    pub format: Option<String>,
    /// Tried in turn on a date or time that is not in `format`.
    pub other_formats: Vec<String>,
    pub first_year: Option<i16>,
    /// For a date with no year: the fields of a heading that say when its period starts and ends.
    pub year_from: Option<String>,
    pub year_until: Option<String>,
    pub null_values: Vec<String>,
    pub align: Option<Align>,
    pub pad: Option<char>,
}

impl Notation {
    pub fn takes_year(&self) -> bool {
        self.year_from.is_some() || self.year_until.is_some()
    }
}

/// What becomes of stars that stand for a number too large for its column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stars {
    #[default]
    Reject,
    Null,
}

/// What becomes of zeros in front of an integer, which may show that it is a code after all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LeadingZeros {
    #[default]
    Drop,
    Reject,
}

/// How a mainframe keeps a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Storage {
    /// A digit to a byte, with the sign punched over one of them.
    Zoned,
    /// COMP-3: two digits to a byte, then the sign.
    Packed,
    /// COMP: two's complement.
    Binary,
    /// COMP-6: two digits to a byte, and no sign.
    Bcd,
    /// COMP-1 and COMP-2 on z/OS: IBM's hexadecimal floating point.
    HexFloat,
    /// IEEE 754 floating point.
    Float,
}

impl Storage {
    pub fn is_float(self) -> bool {
        matches!(self, Self::HexFloat | Self::Float)
    }

    pub fn has_byte_order(self) -> bool {
        matches!(self, Self::Binary | Self::Float)
    }

    /// Whether it can hold values of the type. Digits alone can be a date or a time.
    pub(crate) fn holds(self, field_type: FieldType) -> bool {
        if self.is_float() { field_type == FieldType::Float } else { field_type.is_exact() || field_type.is_temporal() }
    }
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
