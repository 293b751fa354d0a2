//! Cuts one record's lines into checked values.

mod field;
mod field_test;
mod quick;

pub(crate) use field::{Cut, FieldReader, Piece, Source, YearSource, is_stars, separator};
pub use field_test::FieldTest;
pub(crate) use quick::QuickCutter;
