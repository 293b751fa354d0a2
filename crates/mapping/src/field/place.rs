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
    From(Origin),
}

impl Default for Place {
    fn default() -> Self {
        Self::Column { number: None, name: None }
    }
}

impl Place {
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
