//! The fields of each line type: by the rows' columns, around labels, or by counting words.

pub mod cut;
pub mod forms;
pub mod labels;
pub mod phrases;
pub mod pushed;
pub mod ragged;
pub mod rows;
pub mod years;
