//! What a person tells the guess, and what it asks.

use std::ops::Range;

use fanfold_mapping::{Record, Role, Table};
use serde::{Deserialize, Serialize};

/// What a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Meaning {
    #[serde(rename = "row")]
    Detail,
    #[serde(rename = "heading")]
    GroupHeading,
    /// Column names, or any other line that heads each page.
    #[serde(rename = "names")]
    PageHeading,
    #[serde(rename = "more")]
    Continuation,
    #[serde(rename = "total")]
    Total,
    #[serde(rename = "ignore")]
    Ignore,
}

impl Meaning {
    /// Of the `nth` line, from 1, that a record takes.
    pub fn of(record: &Record, nth: u32) -> Self {
        let has_rows_below = record.children.iter().any(|child| child.role == Role::Data && child.occurs.is_none());
        match record.role {
            Role::Ignore if !record.has_checks() => Self::Ignore,
            Role::Page => Self::PageHeading,
            Role::Footing if record.has_checks() => Self::Total,
            Role::Part | Role::Footing => Self::Continuation,
            _ if record.role == Role::Ignore || (record.is_total() && record.table_name().is_none()) => Self::Total,
            _ if nth > 1 => Self::Continuation,
            _ if has_rows_below || record.table == Table::None => Self::GroupHeading,
            _ => Self::Detail,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Hint {
    /// What the line with this number is, and so those like it.
    Line {
        line: u64,
        #[serde(rename = "is")]
        meaning: Meaning,
    },
    /// These positions of a title or another line that is no row are a column of the rows.
    Value { line: u64, start: u32, length: u32 },
    /// Only the table that has this line is to be read.
    Only { only: u64 },
    /// The rows have a column from this position, counting from 1.
    Column { start: u32, length: u32 },
}

impl Hint {
    /// At 0-based positions.
    pub fn column(positions: Range<u32>) -> Self {
        Self::Column { start: positions.start + 1, length: positions.len() as u32 }
    }

    /// The number of the line of which it says what it is.
    pub fn line(&self) -> Option<u64> {
        match self {
            Self::Line { line, .. } => Some(*line),
            _ => None,
        }
    }
}

/// What an unsure guess needs to know.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub message: String,
    /// The numbers of the lines that it is about.
    pub lines: Vec<u64>,
    pub answers: Vec<Answer>,
    /// Whether it asks for the file's layout, which a person also gives by parting the columns.
    pub wants_layout: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub words: String,
    /// What to guess again with.
    pub hint: Hint,
}
