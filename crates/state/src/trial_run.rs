//! Tries the steps and the output with the very job that would write them: on the file's start, then on all of it.

use fanfold_mapping::{Format, JoinKind, Mapping, Output, Step};
use fanfold_protocol::{Code, Destination, Event, Excerpt, Options, Summary};

use crate::model::command::{Command, JobKind};
use crate::model::screen::Tab;
use crate::model::state::State;
use crate::model::trial_run::TrialResult;
use crate::model::work::JoinDoubts;

const FIRST_BYTES: u64 = 4 << 20;
/// A larger input is read whole only on request, since each edit starts the reading again.
pub const MOST_BYTES_UNASKED: u64 = 300_000_000;

impl State {
    /// Whether the output depends on more than the rows that come first.
    pub fn needs_trial_run(&self) -> bool {
        self.mapping.has_steps() || self.mapping.output.controls().next().is_some()
    }

    /// Has a large input read to its end.
    pub fn read_whole(&mut self) {
        self.trial_run.wants_whole = true;
    }

    /// The mapping that the tab on show needs tried.
    fn to_try(&self) -> Option<Mapping> {
        let (mut mapping, table) = (self.mapping.clone(), self.stepped_table().filter(|_| self.needs_trial_run())?);
        match self.tab {
            Tab::Steps if mapping.has_steps() => {
                // The rows show as they reach the step that is being worked on.
                mapping = mapping.up_to(&table, self.sound_steps().unwrap_or(usize::MAX));
                if !mapping.has_steps() {
                    mapping.set_steps(&table, vec![Step::Filter("true".into())]);
                }
            }
            // A workbook holds all tables, and a trial run does not write it.
            Tab::Problems if mapping.has_steps() => {
                mapping.output = Output { format: Format::Xlsx, table: mapping.output.table, ..Output::default() }
            }
            Tab::Output if mapping.only_table().is_none() && mapping.output.format.is_delimited() => {
                mapping.choose_table(Some(table))
            }
            Tab::Output => {}
            _ => return None,
        }
        (self.can_download() && self.missing_source().is_none()).then_some(mapping)
    }

    pub(crate) fn keep_trial_running(&mut self) {
        let wanted =
            self.to_try().map(|mapping| (mapping, self.job_files(&self.mapping).0, self.trial_run.wants_whole));
        if wanted != self.trial_run.tried {
            let found = self.seen.trial.found.take().filter(|_| wanted.is_some());
            (self.seen.trial, self.trial_run.tried) = (TrialResult { found, ..TrialResult::default() }, wanted);
            self.start_trial_run(Some(FIRST_BYTES).filter(|most| self.total_size() > *most));
        }
    }

    fn start_trial_run(&mut self, read_at_most: Option<u64>) {
        let options =
            Options { destination: Destination::Excerpt, keep_going: true, read_at_most, ..Options::default() };
        self.trial_run.reads_start = read_at_most.is_some();
        match self.trial_run.tried.clone() {
            Some((mapping, ..)) => self.start_job(JobKind::Trial, &mapping, options),
            None => self.commands.push(Command::Job(JobKind::Trial, None)),
        }
    }

    pub(crate) fn hear_trial_run(&mut self, event: Event) {
        let size = self.total_size();
        let found = match event {
            Event::Done(job) => Ok((job.summary(), job.excerpt.unwrap_or_default())),
            // The other period may come later.
            Event::Failed(error) if self.trial_run.reads_start && error.code == Code::NoPeriods => {
                Ok((Summary::default(), Excerpt { is_partial: true, ..Excerpt::default() }))
            }
            Event::Failed(error) => Err(error),
            Event::Progress { read, .. } => {
                if let Some(progress) = &mut self.seen.trial.progress {
                    *progress = read * 100 / size.max(1);
                }
                return;
            }
            _ => return,
        };
        if let Ok((summary, _)) = &found {
            self.work
                .joins
                .extend(self.trial_run.tried.iter().flat_map(|(mapping, ..)| doubts_of_joins(mapping, summary)));
        }
        let is_partial = found.as_ref().is_ok_and(|(_, excerpt)| excerpt.is_partial);
        let goes_on = is_partial && (size <= MOST_BYTES_UNASKED || self.trial_run.wants_whole);
        self.seen.trial = TrialResult { found: Some(found), is_current: true, progress: goes_on.then_some(0) };
        self.commands.push(Command::Release(JobKind::Trial));
        if goes_on {
            self.start_trial_run(None);
        }
    }
}

/// By source.
fn doubts_of_joins(mapping: &Mapping, summary: &Summary) -> Vec<(String, JoinDoubts)> {
    let tried = mapping
        .needed_tables()
        .into_iter()
        .flat_map(|table| mapping.steps_of(table).iter().zip(summary.steps_of(mapping, table)));
    let doubts = tried.filter_map(|(step, count)| {
        let (Step::Join(join), Some(matches)) = (step, count.matches) else { return None };
        let own =
            if matches!(join.kind, JoinKind::Left | JoinKind::Full) { matches.left } else { matches.left_matched };
        let others = if matches!(join.kind, JoinKind::Right | JoinKind::Full) {
            matches.right - matches.right_matched
        } else {
            0
        };
        let pairs = !matches!(join.kind, JoinKind::LeftOnly | JoinKind::RightOnly);
        let repeats = (pairs && count.rows > own + others).then_some((own + others, count.rows));
        Some((
            join.source.clone(),
            JoinDoubts { join: (**join).clone(), repeats, near_match: count.near_match.clone() },
        ))
    });
    doubts.collect()
}
