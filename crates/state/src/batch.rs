//! Checks each of several open files, since the preview has only the one on show.

use fanfold_mapping::{Mapping, Output};
use fanfold_protocol::{Destination, Event, Options};

use crate::model::batch::has_problems;
use crate::model::command::{Command, JobKind};
use crate::model::screen::Tab;
use crate::model::state::State;
use crate::trial_run::MOST_BYTES_UNASKED;

impl State {
    /// Whether the files are so large that they are checked only on request.
    pub fn checks_only_on_request(&self) -> bool {
        self.files.iter().map(|file| file.size).sum::<u64>() > MOST_BYTES_UNASKED && !self.trial_run.wants_whole
    }

    pub(crate) fn keep_checking_files(&mut self) {
        // An edit is left to settle first, since each one starts the reading again.
        if self.files.len() < 2 || self.checks_only_on_request() || !self.is_mapped() || self.session.awaits_edit {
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
            JobKind::Files,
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
        self.commands.push(Command::Release(JobKind::Files));
    }

    /// Shows a file, with its first problem if it has one.
    pub fn show_problems_of(&mut self, place: usize) {
        let has_some = self.batch.outcomes.get(place).is_some_and(has_problems);
        self.show_file(place);
        (self.tab, self.session.awaits_problem) = (if has_some { Tab::Problems } else { Tab::Table }, has_some);
    }
}
