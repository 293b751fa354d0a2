//! Cuts one record's lines into checked values.
//!
//! `field` reads any field. `quick` reads only plain ones, and gives up at the first thing amiss, so only `field` has
//! to say what is wrong. A new key that changes a value must be ruled out in `QuickCutter::new`, or the usual lines
//! will ignore it.

mod field;
mod field_test;
mod quick;

pub(crate) use field::{Cut, FieldReader, Piece, Source, YearSource, is_stars, separator};
pub use field_test::FieldTest;
pub(crate) use quick::QuickCutter;
