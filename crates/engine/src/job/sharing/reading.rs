//! What a job shares with its readers.

use std::sync::Arc;

use fanfold_core::{Program, WaitFor};
use fanfold_mapping::Mapping;

use super::part::Part;

/// All that a reader needs to know of a job.
pub struct Reading {
    /// The places of the main input's files among the job's.
    pub(super) files: Vec<usize>,
    pub(super) names: Vec<String>,
    pub(super) mapping: Mapping,
    pub(super) program: Arc<Program>,
    pub(super) wait_for: WaitFor,
    pub(super) keep_going: bool,
    pub(super) lists_rejects: bool,
    /// If readers write their own rows: what each output file holds.
    pub(super) contents: Option<Vec<Option<String>>>,
    /// If only a part is wanted. Its lines' numbers are then byte offsets.
    pub(super) part: Option<Part>,
}

impl Reading {
    pub fn files(&self) -> &[usize] {
        &self.files
    }
}
