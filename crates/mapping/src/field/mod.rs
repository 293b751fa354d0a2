//! A field: its [`Place`] in a record, its type and [`Notation`], and its way of [`Writing`].
//!
//! JSON has all of that as one flat list, which `keys` defines. A new key goes there, and into both conversions at the
//! foot of this file. If it suits only some types, `retype` must drop it for the others.

mod continuation;
mod keys;
mod notation;
mod place;
mod retype;
mod writing;

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use continuation::{Fill, Joint};
pub use notation::{Align, ByteOrder, LeadingZeros, Notation, Sign, Stars, Storage};
pub use place::{Origin, Place, Words};
pub use writing::{Overflow, Writing};

use crate::field_type::FieldType;
use keys::Keys;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Keys", into = "Keys")]
pub struct Field {
    pub name: String,
    pub unnamed: Unnamed,
    pub place: Place,
    /// The first of its record's lines that it reads, from 1.
    pub line: u32,
    pub lines: u32,
    pub join: Joint,
    /// Whether a value that is too long for the span pushes the rest of its line to the right.
    pub pushes: bool,
    pub field_type: FieldType,
    pub notation: Notation,
    pub trim: bool,
    pub extract: Option<String>,
    pub fill: Option<Fill>,
    /// The field that starts a new transaction wherever it is printed.
    pub fill_stops_at: Option<String>,
    pub required: bool,
    pub skip: bool,
    pub check: Option<String>,
    pub tolerance: Option<f64>,
    pub writing: Writing,
}

/// Whether a field's name is a mere number, which an edit may change. It is not saved: from then on, others may rely on
/// the name. So fields that differ only in this are equal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unnamed(pub bool);

impl PartialEq for Unnamed {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Default for Field {
    fn default() -> Self {
        Self {
            name: String::new(),
            unnamed: Unnamed(false),
            place: Place::default(),
            line: 1,
            lines: 1,
            join: Joint::Space,
            pushes: false,
            field_type: FieldType::Text,
            notation: Notation::default(),
            trim: true,
            extract: None,
            fill: None,
            fill_stops_at: None,
            required: false,
            skip: false,
            check: None,
            tolerance: None,
            writing: Writing::default(),
        }
    }
}

impl Field {
    /// A text field over a 0-based range of positions.
    pub fn text(name: impl Into<String>, range: Range<u32>) -> Self {
        Self { name: name.into(), place: Place::span(range), ..Self::default() }
    }

    /// The name of a field that nobody has named.
    pub fn numbered_name(number: usize) -> String {
        format!("field_{number}")
    }

    /// The positions of a span, 0-based.
    pub fn range(&self) -> Option<Range<u32>> {
        let Place::Span { start, length } = self.place else { return None };
        let start = start.checked_sub(1)?;
        Some(start..start.saturating_add(length))
    }

    /// As [`range`](Self::range), if the field reads this 1-based line of its record.
    pub fn range_on(&self, line: u32) -> Option<Range<u32>> {
        let reads_it = line >= self.line && line - self.line < self.lines;
        self.range().filter(|_| reads_it)
    }

    /// Makes it a span.
    pub fn set_range(&mut self, range: Range<u32>) {
        if let Place::Column { name: Some(name), .. } = std::mem::replace(&mut self.place, Place::span(range)) {
            self.writing.column = Some(name);
        }
    }

    /// The first position of a span, or the number of a column.
    pub fn start(&self) -> Option<u32> {
        match self.place {
            Place::Span { start, .. } => Some(start),
            Place::Column { number, .. } => number,
            _ => None,
        }
    }

    /// Moves a span, or numbers a column.
    pub fn set_start(&mut self, new: Option<u32>) {
        match &mut self.place {
            Place::Span { start, .. } => *start = new.unwrap_or(*start),
            Place::Column { number, .. } => *number = new,
            _ => {}
        }
    }

    pub fn length(&self) -> Option<u32> {
        if let Place::Span { length, .. } = self.place { Some(length) } else { None }
    }

    /// Resizes a span.
    pub fn set_length(&mut self, new: Option<u32>) {
        if let Place::Span { length, .. } = &mut self.place {
            *length = new.unwrap_or(*length);
        }
    }

    pub fn origin(&self) -> Option<Origin> {
        if let Place::From(origin) = self.place { Some(origin) } else { None }
    }

    /// The column that it reads from a delimited file, or writes from a table, if its name does not name it.
    pub fn column(&self) -> Option<&str> {
        if let Place::Column { name, .. } = &self.place { name.as_deref() } else { self.writing.column.as_deref() }
    }

    pub fn set_column(&mut self, column: Option<String>) {
        match &mut self.place {
            Place::Column { name, .. } => *name = column,
            _ => self.writing.column = column,
        }
    }

    pub fn column_name(&self) -> &str {
        self.column().unwrap_or(&self.name)
    }

    /// The type of the column that the field yields.
    pub fn column_type(&self) -> FieldType {
        match self.origin() {
            Some(Origin::Text) => FieldType::Text,
            Some(Origin::Line | Origin::Page | Origin::Occurrence) => FieldType::Integer,
            Some(Origin::File) | None => self.field_type,
        }
    }

    /// Whether its bytes are no text in the file's encoding.
    pub fn is_binary(&self) -> bool {
        self.notation.encoding.is_some() || self.notation.storage.is_some_and(|storage| storage != Storage::Zoned)
    }

    /// The side that a value keeps to: numbers go right, and all else left.
    pub fn side(&self) -> Align {
        self.notation.align.unwrap_or(if self.field_type.is_number() { Align::Right } else { Align::Left })
    }

    /// A field with no place: a way to read a text, for [`read_as`](Self::read_as) or a codec.
    pub fn reading(field_type: FieldType, notation: Notation) -> Self {
        Self { field_type, notation, ..Self::default() }
    }

    pub fn with_notation(self, change: impl FnOnce(Notation) -> Notation) -> Self {
        Self { notation: change(self.notation), ..self }
    }

    pub fn with_writing(self, change: impl FnOnce(Writing) -> Writing) -> Self {
        Self { writing: change(self.writing), ..self }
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
