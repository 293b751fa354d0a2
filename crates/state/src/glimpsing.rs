//! Tries the steps and the output with the very job that would write them: on the file's start, then on all of it.

use fanfold_mapping::{JoinKind, Mapping, Output, Step};
use fanfold_protocol::{Destination, Diagnostic, Event, Glimpse, Options, Summary};

use crate::{Command, File, Slot, State, Tab};

const FIRST_BYTES: u64 = 4 << 20;
/// A larger input is read whole only on request, since each edit starts the reading again.
pub const WHOLE_UNASKED: u64 = 300_000_000;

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

#[derive(Clone, Default)]
pub struct Glimpsing {
    /// What the running job was started for.
    tried: Option<(Mapping, Vec<File>, bool)>,
    pub wants_whole: bool,
}

impl State {
    /// Whether the output depends on more than the rows that come first.
    pub fn needs_glimpse(&self) -> bool {
        !self.mapping.steps.is_empty() || self.mapping.output.controls().next().is_some()
    }

    /// Has a large input read to its end.
    pub fn read_whole(&mut self) {
        self.glimpse.wants_whole = true;
    }

    /// The mapping that the tab on show needs tried.
    fn to_try(&self) -> Option<Mapping> {
        let is_plain = match self.tab {
            Tab::Steps | Tab::Problems if !self.mapping.steps.is_empty() => true,
            Tab::Output if self.needs_glimpse() => self.mapping.output.format.is_container(),
            _ => return None,
        };
        let mut mapping = self.mapping.clone();
        if is_plain {
            mapping.output = Output { table: mapping.output.table, ..Output::default() };
        }
        if let Some(sound) = self.sound_steps().filter(|_| self.tab != Tab::Output) {
            // The rows show as they reach the step that is being worked on.
            mapping.steps.truncate(sound);
            mapping.steps.push(Step::Filter("true".into()));
        }
        (self.can_download() && self.missing_source().is_none()).then_some(mapping)
    }

    pub(crate) fn keep_glimpsing(&mut self) {
        let wanted = self.to_try().map(|mapping| (mapping, self.job_files(&self.mapping).0, self.glimpse.wants_whole));
        if wanted != self.glimpse.tried {
            let found = self.seen.outcome.found.take().filter(|_| wanted.is_some());
            (self.seen.outcome, self.glimpse.tried) = (Outcome { found, ..Outcome::default() }, wanted);
            self.start_glimpse(Some(FIRST_BYTES).filter(|most| self.total_size() > *most));
        }
    }

    fn start_glimpse(&mut self, read_at_most: Option<u64>) {
        let options =
            Options { destination: Destination::Glimpse, keep_going: true, read_at_most, ..Options::default() };
        match self.glimpse.tried.clone() {
            Some((mapping, ..)) => self.start_job(Slot::Glimpse, &mapping, options),
            None => self.commands.push(Command::Job(Slot::Glimpse, None)),
        }
    }

    pub(crate) fn hear_glimpse(&mut self, event: Event) {
        let size = self.total_size();
        let found = match event {
            Event::Done(job) => Ok((job.summary(), job.glimpse.unwrap_or_default())),
            Event::Failed(error) => Err(error),
            Event::Progress { read, .. } => {
                return self.seen.outcome.progress.iter_mut().for_each(|progress| *progress = read * 100 / size.max(1));
            }
            _ => return,
        };
        self.open.repeats = found.as_ref().ok().and_then(|(summary, _)| repeats(&self.mapping.steps, summary));
        let is_partial = found.as_ref().is_ok_and(|(_, glimpse)| glimpse.is_partial);
        let goes_on = is_partial && (size <= WHOLE_UNASKED || self.glimpse.wants_whole);
        self.seen.outcome = Outcome { found: Some(found), is_current: true, progress: goes_on.then_some(0) };
        self.commands.push(Command::Release(Slot::Glimpse));
        if goes_on {
            self.start_glimpse(None);
        }
    }
}

/// The rows that the first join to repeat any would give if it repeated none, and those that it gives.
fn repeats(steps: &[Step], summary: &Summary) -> Option<(u64, u64)> {
    steps.iter().zip(&summary.steps).find_map(|(step, count)| {
        let (Step::Join(join), Some(matches)) = (step, count.matches) else { return None };
        let own =
            if matches!(join.kind, JoinKind::Left | JoinKind::Full) { matches.left } else { matches.left_matched };
        let others = if matches!(join.kind, JoinKind::Right | JoinKind::Full) {
            matches.right - matches.right_matched
        } else {
            0
        };
        let pairs = !matches!(join.kind, JoinKind::LeftOnly | JoinKind::RightOnly);
        (pairs && count.rows > own + others).then_some((own + others, count.rows))
    })
}
