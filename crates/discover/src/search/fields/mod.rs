//! The fields of each line type: by the rows' columns, around labels, or by counting words.
//!
//! Each way gives [`Cut`](cut::Cut)s, which are fields with their values but no type yet. [`cut::fields`] then types
//! and names a line's cuts together, since one column may show the decimal mark of another.

pub mod cut;
pub mod forms;
pub mod labels;
pub mod phrases;
pub mod pushed;
pub mod ragged;
pub mod rows;
pub mod years;
