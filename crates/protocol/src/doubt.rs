//! What a guess is unsure of.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doubt {
    /// In sentences.
    pub text: String,
    /// The field whose type is in doubt, if it is about one.
    pub field: Option<String>,
}

impl Doubt {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), field: None }
    }

    /// `rest` goes on from the field's name.
    pub fn of_field(name: &str, rest: &str) -> Self {
        Self { text: format!("“{name}” {rest}"), field: Some(name.into()) }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
