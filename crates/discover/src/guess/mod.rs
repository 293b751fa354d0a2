//! A guess, and a way to make one for each sort of file. [`text_file`] and [`document`] choose among the ways.

pub mod delimited;
pub mod document;
pub mod doubts;
pub mod encoding;
pub mod framing;
pub mod grid;
mod known;
pub mod lengths;
mod lost_header;
pub mod text_file;
pub mod typed;
pub mod words;

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Question};

#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub mapping: Mapping,
    /// What a person should look at.
    pub doubts: Vec<Diagnostic>,
    /// If there are any, the guess is unsure.
    pub questions: Vec<Question>,
}

impl Guess {
    pub fn sure(mapping: Mapping) -> Self {
        Self { mapping, doubts: Vec::new(), questions: Vec::new() }
    }
}
