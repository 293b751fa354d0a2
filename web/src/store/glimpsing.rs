//! Tries the steps and the output with the very job that would write them: on the file's start, then on all of it.

use fanfold_mapping::{Mapping, Output, Step};
use fanfold_protocol::{Destination, Diagnostic, Event, Glimpse, Options, Summary};
use leptos::prelude::*;

use super::{Store, Tab};
use crate::host::Job;

const FIRST_BYTES: u64 = 4 << 20;
/// A larger input is read whole only on request, since each edit starts the reading again.
const WHOLE_UNASKED: u64 = 300_000_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// An older one stays on show until it is replaced.
    pub found: Option<Result<(Summary, Glimpse), Diagnostic>>,
    pub is_current: bool,
    /// While the whole input is being read: the percentage that is done.
    pub progress: Option<u64>,
}

impl Outcome {
    /// Rows that the steps, the output or a joined file's mapping reject.
    pub fn rejected(&self) -> Option<u64> {
        self.found.as_ref()?.as_ref().ok().map(|(summary, _)| summary.all_rejected() - summary.rejected)
    }
}

impl Store {
    /// Whether the output depends on more than the rows that come first.
    pub fn needs_glimpse(self) -> bool {
        self.mapping.with(|mapping| !mapping.steps.is_empty() || mapping.output.controls().next().is_some())
    }

    /// The mapping that the tab on show needs tried.
    fn to_try(self) -> Option<Mapping> {
        let mut mapping = self.mapping.get();
        let is_plain = match self.tab.get() {
            Tab::Steps | Tab::Problems if !mapping.steps.is_empty() => true,
            Tab::Output if self.needs_glimpse() => mapping.output.format.is_container(),
            _ => return None,
        };
        if is_plain {
            mapping.output = Output { table: mapping.output.table, ..Output::default() };
        }
        if let Some(sound) = self.sound_steps().filter(|_| self.tab.get() != Tab::Output) {
            // The rows show as they reach the step that is being worked on.
            mapping.steps.truncate(sound);
            mapping.steps.push(Step::Filter("true".into()));
        }
        (self.can_download() && self.missing_source().is_none()).then_some(mapping)
    }

    pub(super) fn keep_glimpsing(self) {
        let wanted = Memo::new(move |_| Some((self.to_try()?, self.files_changed.get(), self.wants_whole.get())));
        Effect::new(move || {
            let wanted = wanted.get();
            self.handles.update_value(|handles| handles.glimpse = None);
            let found = self.seen.outcome.get_untracked().found.filter(|_| wanted.is_some());
            self.seen.outcome.set(Outcome { found, ..Outcome::default() });
            let most = Some(FIRST_BYTES).filter(|most| self.total_size() > *most);
            wanted.into_iter().for_each(|(mapping, ..)| self.glimpse(mapping, most));
        });
    }

    fn glimpse(self, mapping: Mapping, read_at_most: Option<u64>) {
        let options =
            Options { destination: Destination::Glimpse, keep_going: true, read_at_most, ..Options::default() };
        let (size, outcome, again) = (self.total_size(), self.seen.outcome, mapping.clone());
        let listen = move |event| {
            let found = match event {
                Event::Done(job) => Ok((job.summary(), job.glimpse.unwrap_or_default())),
                Event::Failed(error) => Err(error),
                Event::Progress { read, .. } if read_at_most.is_none() => {
                    return outcome.update(|outcome| outcome.progress = Some(read * 100 / size.max(1)));
                }
                _ => return,
            };
            let goes_on = found.as_ref().is_ok_and(|(_, glimpse)| glimpse.is_partial)
                && (size <= WHOLE_UNASKED || self.wants_whole.get_untracked());
            outcome.set(Outcome { found: Some(found), is_current: true, progress: goes_on.then_some(0) });
            self.handles.with_value(|handles| handles.glimpse.as_ref().map(Job::release));
            if goes_on {
                self.glimpse(again.clone(), None);
            }
        };
        let job = self.start_job(&mapping, options, listen);
        self.handles.update_value(|handles| handles.glimpse = Some(job));
    }
}
