//! What a person tells the guess, and what it asks.

use std::ops::Range;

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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Hint {
    /// What the line with this number is, and so those like it.
    Line {
        line: u64,
        #[serde(rename = "is")]
        meaning: Meaning,
    },
    /// The rows have a column from this position, counting from 1.
    Column { start: u32, length: u32 },
}

impl Hint {
    /// At 0-based positions.
    pub fn column(positions: Range<u32>) -> Self {
        Self::Column { start: positions.start + 1, length: positions.len() as u32 }
    }

    /// The number of the line that it is about, if it is about one.
    pub fn line(&self) -> Option<u64> {
        match self {
            Self::Line { line, .. } => Some(*line),
            Self::Column { .. } => None,
        }
    }
}

/// What an unsure guess needs to know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub message: String,
    /// The numbers of the lines that it is about.
    pub lines: Vec<u64>,
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub words: String,
    /// What to guess again with.
    pub hint: Hint,
}
