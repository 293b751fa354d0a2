//! `expect`: what the file that a mapping was made from looked like. It holds no value of that file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    /// The lines of column headings. A word of question marks stands for any word.
    #[serde(skip_serializing_if = "is_default")]
    pub headings: Vec<String>,
    /// The characters in a row's line, with or without the blanks at its end.
    #[serde(skip_serializing_if = "is_default")]
    pub width: Option<u32>,
    /// The fields that were never empty, each as `record.field`.
    #[serde(skip_serializing_if = "is_default")]
    pub filled: Vec<String>,
}

impl Expect {
    /// Takes the place of each character of a heading's word that changes from file to file, such as a month.
    pub const ANY: char = '?';

    pub fn is_empty(&self) -> bool {
        is_default(self)
    }
}
