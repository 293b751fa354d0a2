//! Where a field's text is.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// Fixed positions. `start` counts from 1.
    Span {
        start: u32,
        length: u32,
    },
    /// A value of a delimited line: by its number, or by a name in the header, or else by the field's name or order.
    Column {
        number: Option<u32>,
        name: Option<String>,
    },
    /// After a label, before a text, or between the two; perhaps only some of the words there.
    Label {
        after: Option<String>,
        before: Option<String>,
        words: Option<Words>,
    },
    Words(Words),
    From(Origin),
}

/// One word, or those from `first` to `last`. They count from 1, or back from -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words {
    pub first: i32,
    pub last: Option<i32>,
}

impl Default for Place {
    fn default() -> Self {
        Self::Column { number: None, name: None }
    }
}

impl Place {
    /// Whether it is found anew on each line.
    pub fn floats(&self) -> bool {
        matches!(self, Self::Label { .. } | Self::Words(_))
    }

    pub fn words(&self) -> Option<Words> {
        match *self {
            Self::Label { words, .. } => words,
            Self::Words(words) => Some(words),
            _ => None,
        }
    }

    /// Of a 0-based range.
    pub fn span(range: Range<u32>) -> Self {
        Self::Span { start: range.start.saturating_add(1), length: range.end.saturating_sub(range.start) }
    }
}

/// A value that has no positions: where the record stands, or the whole text of its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    File,
    Line,
    Page,
    Occurrence,
    Text,
}
