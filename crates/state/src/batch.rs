//! Checks each of several open files, since the preview has only the one on show.

use fanfold_mapping::{Mapping, Output};
use fanfold_protocol::{Destination, Diagnostic, Event, Options, Outcome};

use crate::glimpsing::WHOLE_UNASKED;
use crate::{Command, Slot, State, Tab};

#[derive(Clone, Default)]
pub struct Batch {
    /// One for each file. Those of an older mapping stay on show until they are replaced.
    pub outcomes: Vec<Outcome>,
    pub failure: Option<Diagnostic>,
    pub is_current: bool,
    /// The mapping that the files are checked with, and whether each may have its own.
    checked_with: Option<(Mapping, bool)>,
}

pub fn has_problems(outcome: &Outcome) -> bool {
    outcome.summary.as_ref().is_none_or(|summary| summary.all_rejected() > 0)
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

impl State {
    /// Whether the files are so large that they are checked only on request.
    pub fn awaits_order_to_check(&self) -> bool {
        self.files.iter().map(|file| file.size).sum::<u64>() > WHOLE_UNASKED && !self.glimpse.wants_whole
    }

    pub(crate) fn keep_checking_files(&mut self) {
        // An edit is left to settle first, since each one starts the reading again.
        if self.files.len() < 2 || self.awaits_order_to_check() || !self.is_mapped() || self.session.awaits_edit {
            return;
        }
        let (own, per_file) = (&self.mapping, self.mapping.output.per_file);
        let is_same = |(checked, had_own): &(Mapping, bool)| {
            (&checked.input, &checked.records, &checked.expect, *had_own)
                == (&own.input, &own.records, &own.expect, per_file)
        };
        if self.batch.checked_with.as_ref().is_some_and(is_same) {
            return;
        }
        let mapping = own.without_steps(Output { per_file: true, ..Output::default() });
        self.start_job(
            Slot::Files,
            &mapping,
            Options { destination: Destination::Nowhere, keep_going: true, ..Options::default() },
        );
        (self.batch.checked_with, self.batch.is_current) = (Some((mapping, per_file)), false);
    }

    pub(crate) fn hear_files(&mut self, event: Event) {
        (self.batch.outcomes, self.batch.failure) = match event {
            Event::Done(job) => (job.outcomes, None),
            Event::Failed(error) => (Vec::new(), Some(error)),
            _ => return,
        };
        self.batch.is_current = true;
        self.commands.push(Command::Release(Slot::Files));
    }

    /// Shows a file, with its first problem if it has one.
    pub fn show_problems_of(&mut self, place: usize) {
        let has_some = self.batch.outcomes.get(place).is_some_and(has_problems);
        self.show_file(place);
        (self.tab, self.session.awaits_problem) = (if has_some { Tab::Problems } else { Tab::Table }, has_some);
    }
}
