//! Cuts one record's lines into checked values.

mod field;
mod quick;

pub use field::FieldTest;
pub(crate) use field::{Cut, FieldReader, Piece, Source, YearSource, is_stars, separator};
pub(crate) use quick::QuickCutter;
