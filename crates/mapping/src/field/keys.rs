//! A field as JSON has it: one flat list of keys.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Align, ByteOrder, Field, Fill, Joint, LeadingZeros, Notation, Origin, Overflow, Place, Sign, Stars, Storage,
    Unnamed, Words, Writing,
};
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
    /// The label that the value follows.
    #[serde(default, skip_serializing_if = "is_default")]
    after: Option<String>,
    /// The text that ends the value.
    #[serde(default, skip_serializing_if = "is_default")]
    before: Option<String>,
    /// Which word it is: from 1, or back from -1.
    #[serde(default, skip_serializing_if = "is_default")]
    word: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    last_word: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    from: Option<Origin>,
    /// In a delimited file's header, or in the table that is written: the column, if `name` does not name it.
    #[serde(default, skip_serializing_if = "is_default")]
    column: Option<String>,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    line: u32,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    lines: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    join: Joint,
    /// Whether a value that is too long pushes the rest of its line to the right.
    #[serde(default, skip_serializing_if = "is_default")]
    pushes: bool,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    field_type: FieldType,
    #[serde(default, skip_serializing_if = "is_default")]
    encoding: Option<String>,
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
    positive: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    stars: Stars,
    #[serde(default, skip_serializing_if = "is_default")]
    leading_zeros: LeadingZeros,
    #[serde(default, skip_serializing_if = "is_default")]
    format: Option<String>,
    /// Tried in turn on a date or time that is not in `format`.
    #[serde(default, skip_serializing_if = "is_default")]
    other_formats: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    first_year: Option<i16>,
    /// For a date with no year: the field of a heading, as `record.field`, with the year or the first day.
    #[serde(default, skip_serializing_if = "is_default")]
    year_from: Option<String>,
    /// Likewise, with the last day.
    #[serde(default, skip_serializing_if = "is_default")]
    year_until: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    null_values: Vec<String>,
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    trim: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    extract: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    fill: Option<Fill>,
    /// The field that starts a new transaction wherever it is printed.
    #[serde(default, skip_serializing_if = "is_default")]
    fill_stops_at: Option<String>,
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

impl TryFrom<Keys> for Field {
    type Error = String;

    fn try_from(mut keys: Keys) -> Result<Self, String> {
        Ok(Self {
            place: keys.place().map_err(|what| format!("field \"{}\": {what}", keys.name))?,
            name: keys.name,
            unnamed: Unnamed(keys.unnamed),
            line: keys.line,
            lines: keys.lines,
            join: keys.join,
            pushes: keys.pushes,
            fill_stops_at: keys.fill_stops_at,
            field_type: keys.field_type,
            trim: keys.trim,
            extract: keys.extract,
            fill: keys.fill,
            required: keys.required,
            skip: keys.skip,
            check: keys.check,
            tolerance: keys.tolerance,
            notation: Notation {
                encoding: keys.encoding,
                storage: keys.storage,
                sign: keys.sign,
                byte_order: keys.byte_order,
                implied_decimals: keys.implied_decimals,
                decimal_mark: keys.decimal_mark,
                grouping: keys.grouping,
                currency: keys.currency,
                negative: keys.negative,
                positive: keys.positive,
                stars: keys.stars,
                leading_zeros: keys.leading_zeros,
                year_from: keys.year_from,
                year_until: keys.year_until,
                picture: keys.picture,
                format: keys.format,
                other_formats: keys.other_formats,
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
        let (after, before) = match &field.place {
            Place::Label { after, before, .. } => (after.clone(), before.clone()),
            _ => (None, None),
        };
        Self {
            after,
            before,
            word: field.place.words().map(|words| words.first),
            last_word: field.place.words().and_then(|words| words.last),
            start: field.start(),
            length: field.length(),
            from: field.origin(),
            column: field.column().map(String::from),
            name: field.name,
            unnamed: field.unnamed.0,
            line: field.line,
            lines: field.lines,
            join: field.join,
            pushes: field.pushes,
            fill_stops_at: field.fill_stops_at,
            field_type: field.field_type,
            trim: field.trim,
            extract: field.extract,
            fill: field.fill,
            required: field.required,
            skip: field.skip,
            check: field.check,
            tolerance: field.tolerance,
            encoding: field.notation.encoding,
            storage: field.notation.storage,
            sign: field.notation.sign,
            byte_order: field.notation.byte_order,
            implied_decimals: field.notation.implied_decimals,
            decimal_mark: field.notation.decimal_mark,
            grouping: field.notation.grouping,
            currency: field.notation.currency,
            negative: field.notation.negative,
            positive: field.notation.positive,
            stars: field.notation.stars,
            leading_zeros: field.notation.leading_zeros,
            year_from: field.notation.year_from,
            year_until: field.notation.year_until,
            picture: field.notation.picture,
            format: field.notation.format,
            other_formats: field.notation.other_formats,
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
