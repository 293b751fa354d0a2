//! A line that became no data.

use fanfold_mapping::Diagnostic;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reject {
    /// It has the file and the line.
    pub why: Diagnostic,
    pub text: String,
}

/// A line that became no data.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Reject")]
pub struct ListedReject {
    pub file: String,
    /// As an editor numbers it, or the record's number where there are no line ends.
    pub line: u64,
    pub field: Option<String>,
    pub reason: String,
    pub text: String,
}

impl Reject {
    pub fn line(&self) -> u64 {
        self.why.place.line.unwrap_or(0)
    }

    /// As a list of rejects has it.
    pub fn listed(&self) -> ListedReject {
        ListedReject {
            file: self.why.place.file.clone().unwrap_or_default(),
            line: self.line(),
            field: self.why.place.field.clone(),
            reason: self.why.reason(Diagnostic::IN_KEYS),
            text: self.text.clone(),
        }
    }
}

impl From<Reject> for Diagnostic {
    fn from(reject: Reject) -> Self {
        reject.why
    }
}
