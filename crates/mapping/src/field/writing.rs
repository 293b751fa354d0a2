//! What only a field of a fixed-width output has a use for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Writing {
    /// The table's column, if the field's name does not name it.
    pub column: Option<String>,
    /// A text to write in every record, in place of a column.
    pub text: Option<String>,
    /// In a header or trailer record: an expression over all the rows.
    pub value: Option<String>,
    pub overflow: Overflow,
    /// Digits to write after a printed point.
    pub decimals: Option<u8>,
    /// The most digits to write, decimals included, where the field has room for more.
    pub digits: Option<u8>,
}

/// What becomes of a text that is too long for its field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Overflow {
    #[default]
    Reject,
    Truncate,
}
