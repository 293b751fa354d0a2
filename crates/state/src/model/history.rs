//! The steps that undo and redo go through.

use fanfold_mapping::Mapping;

use super::shared::Shared;
use super::work::WorkInProgress;

/// A mapping, and what was said and still asked under it.
pub type Step = Shared<(Mapping, WorkInProgress)>;

#[derive(Clone, Debug, Default)]
pub struct History {
    pub(crate) past: Vec<Step>,
    pub(crate) future: Vec<Step>,
    /// Edits of one gesture, such as a drag or the typing of a number, are one step.
    pub(crate) gesture: Option<&'static str>,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// From the latest back.
    pub(crate) fn mappings(&self) -> impl Iterator<Item = &Mapping> {
        self.past.iter().rev().map(|step| &step.0)
    }
}
