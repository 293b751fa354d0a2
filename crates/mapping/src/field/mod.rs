//! A field: its [`Place`] in a record, its type and [`Notation`], and its way of [`Writing`].

mod keys;
mod notation;
mod place;
mod writing;

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use notation::{Align, ByteOrder, LeadingZeros, Notation, Sign, Stars, Storage};
pub use place::{Origin, Place, Words};
pub use writing::{Overflow, Writing};

use crate::FieldType;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "keys::Keys", into = "keys::Keys")]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fill {
    Down,
}

/// What stands between the pieces of a text that is on several lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Joint {
    #[default]
    Space,
    /// Nothing where the field's edge has cut a word, and otherwise a space.
    MidWord,
    Line,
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

    /// The same field in another storage, with a type and keys that suit it.
    pub fn stored_as(&self, storage: Option<Storage>) -> Self {
        let old = &self.notation;
        let Some(way) = storage else {
            return Self { notation: Notation { storage, byte_order: ByteOrder::Big, ..old.clone() }, ..self.clone() };
        };
        let usual = if way.is_float() { FieldType::Float } else { FieldType::Integer };
        let field_type = if way.holds(self.field_type) { self.field_type } else { usual };
        let notation = Notation {
            storage,
            encoding: old.encoding.clone().filter(|_| way == Storage::Zoned),
            sign: old.sign.filter(|sign| way == Storage::Zoned || *sign == Sign::None),
            byte_order: if way.has_byte_order() { old.byte_order } else { ByteOrder::Big },
            implied_decimals: old.implied_decimals.filter(|_| !way.is_float()),
            format: old.format.clone().filter(|_| field_type.is_temporal()),
            first_year: old.first_year.filter(|_| field_type.is_temporal()),
            null_values: old.null_values.clone(),
            ..Notation::default()
        };
        let mut stored = Self { notation, extract: None, ..self.retyped(field_type) };
        stored.writing.decimals = None;
        stored
    }

    /// The same field with the type and notation of `reading`.
    pub fn read_as(&self, reading: &Field) -> Self {
        let (field_type, old, new) = (reading.field_type, &self.notation, &reading.notation);
        let counts = field_type.is_exact();
        let is_stored = old.storage.is_some_and(|storage| storage.holds(field_type));
        let mut null_values = old.null_values.clone();
        null_values.extend(new.null_values.iter().filter(|text| !old.null_values.contains(text)).cloned());
        let notation = Notation {
            encoding: old.encoding.clone(),
            storage: old.storage.filter(|_| is_stored).or(new.storage),
            sign: old.sign.filter(|_| is_stored || field_type.is_number()),
            byte_order: if is_stored { old.byte_order } else { ByteOrder::Big },
            null_values,
            align: old.align,
            pad: old.pad,
            ..new.clone()
        };
        let has_point = field_type == FieldType::Decimal && new.implied_decimals.is_none();
        let writing = Writing {
            decimals: self.writing.decimals.filter(|_| has_point),
            digits: self.writing.digits.filter(|_| counts),
            overflow: if field_type == FieldType::Text { self.writing.overflow } else { Overflow::Reject },
            ..self.writing.clone()
        };
        Self {
            field_type,
            notation,
            writing,
            pushes: self.pushes && field_type == FieldType::Text,
            trim: self.trim || field_type != FieldType::Text,
            check: self.check.clone().filter(|_| counts),
            tolerance: self.tolerance.filter(|_| counts),
            ..self.clone()
        }
    }

    /// The same field as `field_type`, in that type's plainest notation.
    pub fn retyped(&self, field_type: FieldType) -> Self {
        self.read_as(&Self::reading(field_type, Notation::default()))
    }
}
