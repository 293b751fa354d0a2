//! How a value goes on: down into the blanks below it, or over several lines.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fill {
    Down,
}

/// What stands between the pieces of a text that is on several lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Joint {
    #[default]
    Space,
    /// Nothing where the field's edge has cut a word, and otherwise a space.
    MidWord,
    Line,
}
