//! A field as JSON has it: one flat list of keys.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::continuation::{Fill, Joint};
use super::notation::{Align, ByteOrder, LeadingZeros, Sign, Stars, Storage};
use super::place::{Origin, Place, Words};
use super::writing::Overflow;
use crate::defaults::{is_default, is_one, is_yes, one, yes};
use crate::field_type::FieldType;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Field")]
pub struct Keys {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(skip)]
    pub unnamed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub length: Option<u32>,
    /// The label that the value follows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: Option<String>,
    /// The text that ends the value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: Option<String>,
    /// Which word it is: from 1, or back from -1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub word: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub last_word: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<Origin>,
    /// In a delimited file's header, or in the table that is written: the column, if `name` does not name it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub column: Option<String>,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub line: u32,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub lines: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub join: Joint,
    /// Whether a value that is too long pushes the rest of its line to the right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pushes: bool,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub field_type: FieldType,
    #[serde(default, skip_serializing_if = "is_default")]
    pub encoding: Option<String>,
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
    pub positive: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stars: Stars,
    #[serde(default, skip_serializing_if = "is_default")]
    pub leading_zeros: LeadingZeros,
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<String>,
    /// Tried in turn on a date or time that is not in `format`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_formats: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_year: Option<i16>,
    /// For a date with no year: the field of a heading, as `record.field`, with the year or the first day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub year_from: Option<String>,
    /// Likewise, with the last day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub year_until: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub null_values: Vec<String>,
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub trim: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub extract: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fill: Option<Fill>,
    /// The field that starts a new transaction wherever it is printed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fill_stops_at: Option<String>,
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

impl Keys {
    pub fn place(&mut self) -> Result<Place, &'static str> {
        if self.word.is_none() && self.last_word.is_some() {
            return Err("last_word needs word");
        }
        let words = self.word.map(|first| Words { first, last: self.last_word });
        let floating = match (self.after.take(), self.before.take()) {
            (None, None) => words.map(Place::Words),
            (after, before) => Some(Place::Label { after, before, words }),
        };
        if let Some(place) = floating {
            let has_other = self.start.is_some() || self.length.is_some() || self.from.is_some();
            return if has_other {
                Err("after, before and word take the place of start, length and from")
            } else {
                Ok(place)
            };
        }
        Ok(match (self.from, self.start, self.length) {
            (Some(origin), None, None) => Place::From(origin),
            (Some(_), ..) => return Err("a field with from takes no position, type or notation"),
            (None, Some(start), Some(length)) => Place::Span { start, length },
            (None, None, Some(_)) => {
                return Err("it has a length, so it needs a start; in a delimited file, take length away");
            }
            (None, number, None) => Place::Column { number, name: self.column.take() },
        })
    }
}
