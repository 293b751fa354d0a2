//! What is known of each of several open files.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Outcome};

#[derive(Clone, Default)]
pub struct Batch {
    /// One for each file. Those of an older mapping stay on show until they are replaced.
    pub outcomes: Vec<Outcome>,
    pub failure: Option<Diagnostic>,
    pub is_current: bool,
    /// The mapping that the files are checked with, and whether each may have its own.
    pub(crate) checked_with: Option<(Mapping, bool)>,
}

impl Batch {
    pub fn with_problems(&self) -> usize {
        self.outcomes.iter().filter(|outcome| has_problems(outcome)).count()
    }

    pub(crate) fn first_with_problems(&self) -> Option<usize> {
        self.outcomes.iter().position(has_problems)
    }

    /// In all the files, if that is known.
    pub(crate) fn rejected(&self) -> Option<u64> {
        let each = self.outcomes.iter().map(|outcome| Some(outcome.summary.as_ref()?.rejected));
        each.sum::<Option<u64>>().filter(|_| self.is_current && self.failure.is_none())
    }

    pub(crate) fn forget(&mut self) {
        self.checked_with = None;
    }
}

pub fn has_problems(outcome: &Outcome) -> bool {
    outcome.summary.as_ref().is_none_or(|summary| summary.all_rejected() > 0)
}
