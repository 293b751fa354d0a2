//! What the host looks up for a task, since this crate opens no file.

use fanfold_protocol::Diagnostic;

/// What a task takes from outside itself.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The value of a `$NAME`.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// The text of the file that a `/DATADICTIONARY` names.
    pub dictionary: &'a dyn Fn(&str) -> Result<String, Diagnostic>,
}
