//! A field as JSON has it: one flat list of keys.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Align, ByteOrder, Field, Fill, Notation, Origin, Overflow, Place, Sign, Storage, Unnamed, Writing};
use crate::{FieldType, is_default, is_one, is_yes, one, yes};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Field")]
pub struct Keys {
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(skip)]
    unnamed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    start: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    length: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    from: Option<Origin>,
    /// In a delimited file's header, or in the table that is written: the column, if `name` does not name it.
    #[serde(default, skip_serializing_if = "is_default")]
    column: Option<String>,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    line: u32,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    lines: u32,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    field_type: FieldType,
    #[serde(default, skip_serializing_if = "is_default")]
    storage: Option<Storage>,
    #[serde(default, skip_serializing_if = "is_default")]
    sign: Option<Sign>,
    #[serde(default, skip_serializing_if = "is_default")]
    byte_order: ByteOrder,
    /// Negative for zeros that stand unprinted before the point.
    #[serde(default, skip_serializing_if = "is_default")]
    implied_decimals: Option<i8>,
    #[serde(default, skip_serializing_if = "is_default")]
    decimal_mark: Option<char>,
    #[serde(default, skip_serializing_if = "is_default")]
    grouping: Option<char>,
    #[serde(default, skip_serializing_if = "is_default")]
    currency: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    negative: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    format: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    first_year: Option<i16>,
    #[serde(default, skip_serializing_if = "is_default")]
    null_values: Vec<String>,
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    trim: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    extract: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    fill: Option<Fill>,
    #[serde(default, skip_serializing_if = "is_default")]
    required: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    skip: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    check: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    tolerance: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    align: Option<Align>,
    #[serde(default, skip_serializing_if = "is_default")]
    pad: Option<char>,
    #[serde(default, skip_serializing_if = "is_default")]
    overflow: Overflow,
    /// Digits to write after a printed point.
    #[serde(default, skip_serializing_if = "is_default")]
    decimals: Option<u8>,
    /// The most digits to write, decimals included, where the field has room for more.
    #[serde(default, skip_serializing_if = "is_default")]
    digits: Option<u8>,
    /// An edited COBOL picture to write a number by, such as `-ZZ,ZZ9.99`.
    #[serde(default, skip_serializing_if = "is_default")]
    picture: Option<String>,
    /// A text to write in every record, in place of a column.
    #[serde(default, skip_serializing_if = "is_default")]
    text: Option<String>,
    /// In a header or trailer record: an expression over all the rows.
    #[serde(default, skip_serializing_if = "is_default")]
    value: Option<String>,
}

impl Keys {
    fn place(&mut self) -> Result<Place, &'static str> {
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

impl TryFrom<Keys> for Field {
    type Error = String;

    fn try_from(mut keys: Keys) -> Result<Self, String> {
        Ok(Self {
            place: keys.place().map_err(|what| format!("field \"{}\": {what}", keys.name))?,
            name: keys.name,
            unnamed: Unnamed(keys.unnamed),
            line: keys.line,
            lines: keys.lines,
            field_type: keys.field_type,
            trim: keys.trim,
            extract: keys.extract,
            fill: keys.fill,
            required: keys.required,
            skip: keys.skip,
            check: keys.check,
            tolerance: keys.tolerance,
            notation: Notation {
                storage: keys.storage,
                sign: keys.sign,
                byte_order: keys.byte_order,
                implied_decimals: keys.implied_decimals,
                decimal_mark: keys.decimal_mark,
                grouping: keys.grouping,
                currency: keys.currency,
                negative: keys.negative,
                picture: keys.picture,
                format: keys.format,
                first_year: keys.first_year,
                null_values: keys.null_values,
                align: keys.align,
                pad: keys.pad,
            },
            writing: Writing {
                column: keys.column,
                text: keys.text,
                value: keys.value,
                overflow: keys.overflow,
                decimals: keys.decimals,
                digits: keys.digits,
            },
        })
    }
}

impl From<Field> for Keys {
    fn from(field: Field) -> Self {
        Self {
            start: field.start(),
            length: field.length(),
            from: field.origin(),
            column: field.column().map(String::from),
            name: field.name,
            unnamed: field.unnamed.0,
            line: field.line,
            lines: field.lines,
            field_type: field.field_type,
            trim: field.trim,
            extract: field.extract,
            fill: field.fill,
            required: field.required,
            skip: field.skip,
            check: field.check,
            tolerance: field.tolerance,
            storage: field.notation.storage,
            sign: field.notation.sign,
            byte_order: field.notation.byte_order,
            implied_decimals: field.notation.implied_decimals,
            decimal_mark: field.notation.decimal_mark,
            grouping: field.notation.grouping,
            currency: field.notation.currency,
            negative: field.notation.negative,
            picture: field.notation.picture,
            format: field.notation.format,
            first_year: field.notation.first_year,
            null_values: field.notation.null_values,
            align: field.notation.align,
            pad: field.notation.pad,
            text: field.writing.text,
            value: field.writing.value,
            overflow: field.writing.overflow,
            decimals: field.writing.decimals,
            digits: field.writing.digits,
        }
    }
}
