//! The job that tries the steps and the output, and what it has found.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Excerpt, Summary};

use super::command::File;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrialResult {
    /// An older one stays on show until it is replaced.
    pub found: Option<Result<(Summary, Excerpt), Diagnostic>>,
    pub is_current: bool,
    /// While the whole input is being read: the percentage that is done.
    pub progress: Option<u64>,
}

impl TrialResult {
    /// Rows that the steps, the output or a joined file's mapping reject.
    pub fn rejected(&self) -> Option<u64> {
        self.found.as_ref()?.as_ref().ok().map(|(summary, _)| summary.all_rejected() - summary.rejected)
    }
}

#[derive(Clone, Default)]
pub struct TrialRun {
    /// What the running job was started for.
    pub tried: Option<(Mapping, Vec<File>, bool)>,
    /// Whether that job reads only the start.
    pub reads_start: bool,
    pub wants_whole: bool,
}
