//! Giving a field another type or storage, and dropping the keys that would no longer be valid.

use super::Field;
use super::notation::{ByteOrder, Notation, Sign, Storage};
use super::writing::{Overflow, Writing};
use crate::field_type::FieldType;

impl Field {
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
