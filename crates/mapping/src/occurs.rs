//! `occurs`: a record type whose rows are a repeated group of positions in its parent's line.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::{is_default, one};

/// The record's fields stand where they do in the first occurrence. All positions are those of a line
/// that has every occurrence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Occurs {
    pub start: u32,
    /// Of one occurrence.
    pub length: u32,
    /// How many there are, or at most.
    #[serde(default = "one")]
    pub times: u32,
    /// The field that says how many are used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depending_on: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stored: Stored,
}

/// Which occurrences take room in the line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stored {
    #[default]
    All,
    /// What follows moves left by those that are not used.
    Used,
}

impl Occurs {
    /// The positions of the first occurrence, 0-based.
    pub fn first(&self) -> Range<u32> {
        let start = self.start.saturating_sub(1);
        start..start.saturating_add(self.length)
    }

    /// The positions of all occurrences, 0-based.
    pub fn extent(&self) -> Range<u32> {
        let start = self.first().start;
        start..start.saturating_add(self.length.saturating_mul(self.times))
    }
}
