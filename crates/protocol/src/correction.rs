//! What a person corrects on the page, what that does, and what is left for them to look at.

use fanfold_mapping::{Change, Diagnostic, Mapping};
use serde::{Deserialize, Serialize};

use crate::hint::{Hint, Meaning, Question};
use crate::wording::thousands;

/// What a person says of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lesson {
    New(Meaning),
    Is(usize),
    IsNot(usize),
    OnlyTable,
    /// These 0-based positions are a column.
    Column {
        start: u32,
        end: u32,
    },
    /// No line that has the text at these positions is needed.
    Without {
        start: u32,
        end: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Taught {
    pub mapping: Mapping,
    /// The record type that the lesson was about.
    pub record_type: usize,
    pub effect: Effect,
    /// The hints that hold now.
    pub hints: Vec<Hint>,
    /// What the guess still asks and doubts, if the mapping is a new guess.
    pub open: Option<(Vec<Question>, Vec<Diagnostic>)>,
}

/// How a lesson changes what is read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// How many lines it gives another meaning.
    pub lines: u64,
    /// How many of those gave values, and are now left out.
    pub dropped: u64,
    pub before: Tally,
    pub after: Tally,
    /// The names of columns.
    pub gained: Vec<String>,
    pub lost: Vec<String>,
    /// Whether the line is to be a total, and no sum equals a number on it.
    pub is_unchecked_total: bool,
    /// Whether the counts are of the file's start alone.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub rows: u64,
    pub rejected: u64,
    pub totals_agreed: u64,
    pub totals_checked: u64,
}

/// What a mapping leaves open in a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub choices: Vec<Choice>,
    pub unchecked: Vec<Unchecked>,
}

/// Doubts of the guess that a person can settle with one change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub doubts: Vec<Diagnostic>,
    pub message: String,
    /// The numbers of lines that show it.
    pub lines: Vec<u64>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub label: String,
    pub change: Change,
}

impl Fix {
    /// The label of the fix that accepts headings which have moved, and moves no column.
    pub const ACCEPT_MOVED: &str = "I have corrected the columns";
}

/// Printed figures of one sort that are neither in a table nor checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unchecked {
    /// The first, with its label, and the number of its line.
    pub text: String,
    pub line: u64,
    /// How many lines have such figures, if the whole file was seen.
    pub count: Option<u64>,
}

impl Unchecked {
    pub fn in_words(&self) -> String {
        match self.count {
            Some(1) => format!("“{}”", self.text),
            Some(count) => format!("“{}”, and {} like it", self.text, thousands(count - 1)),
            None => format!("“{}”, and any like it", self.text),
        }
    }
}
