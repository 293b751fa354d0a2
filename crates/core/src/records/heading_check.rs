//! How far a file has shown itself to be what the mapping expects.

use fanfold_protocol::Diagnostic;

use crate::program::Program;

/// What stands for one line of the expected headings.
#[derive(Clone, Debug, PartialEq)]
pub enum HeadingMatch {
    Nothing,
    Same,
    /// The line that comes nearest, and the words that it shares.
    Other {
        shared: usize,
        refusal: Diagnostic,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeadingCheck {
    pub headings: Vec<HeadingMatch>,
    /// Whether rows have begun under the right headings.
    pub is_settled: bool,
    /// Whether some line has shown that this is the mapping's sort of file.
    pub is_known: bool,
    pub refusal: Option<Diagnostic>,
}

impl HeadingCheck {
    /// In mid-file, the head is another reader's concern.
    pub fn new(program: &Program, is_past_head: bool) -> Self {
        let found = if is_past_head { HeadingMatch::Same } else { HeadingMatch::Nothing };
        let headings = vec![found; program.expected.headings.len()];
        Self { headings, is_settled: is_past_head, is_known: is_past_head, refusal: None }
    }
}
