//! Runs the job of a download or an import, and saves its files.

use std::collections::BTreeMap;

use fanfold_mapping::{Format, Mapping};
use fanfold_protocol::{Destination, DiagnosticKind, Event, Finished, Options, Outcome, Request};
use leptos::prelude::*;

use super::{Mode, Store, Tab};
use crate::host::Job;
use crate::messages::{advice, capitalised, in_open_file, sentence};

#[derive(Clone, Debug, PartialEq)]
pub enum Download {
    /// There are rejects: how many, if that is known, and the first.
    Asking {
        rejected: Option<u64>,
        first: String,
    },
    Running {
        size: u64,
        read: u64,
        share_written: Option<f64>,
    },
    /// Each saved file's stream and name.
    Done {
        summary: String,
        files: Vec<(&'static str, String)>,
        /// For a batch: one for each input.
        outcomes: Vec<Outcome>,
    },
    Failed(String),
}

impl Download {
    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running { .. })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    WholeTable,
    GoodRowsAndRejects,
    LeftOut,
    Audit,
}

impl Store {
    pub fn can_download(self) -> bool {
        self.is_mapped() && !self.is_downloading()
    }

    pub(super) fn is_downloading(self) -> bool {
        self.download.with(|download| download.as_ref().is_some_and(Download::is_running))
    }

    pub fn start_download(self) {
        if let Some(source) = untrack(|| self.missing_source()) {
            self.tab.set(Tab::Steps);
            return self.warn(format!("The join with “{source}” needs its file. Open it under Steps."));
        }
        // Plain text is written with no regard to the fields, so their rejects are not its own.
        let counts_apply = self.seen.checked_is_current.get_untracked()
            && self.mapping.with_untracked(|mapping| mapping.output.format != Format::Text)
            // In a batch they cost only their own file.
            && !(self.mapping.read_untracked().output.per_file && self.file_names.read_untracked().len() > 1);
        let known = self.seen.checked.with_untracked(|checked| {
            let first = checked.problems.first()?.instances.first()?;
            Some(Download::Asking {
                rejected: checked.done.then_some(checked.summary.rejected),
                first: format!("Line {}: {}", first.number, advice(&first.reason)),
            })
        });
        match known.filter(|_| counts_apply) {
            Some(asking) => self.download.set(Some(asking)),
            None => self.run(Wanted::WholeTable),
        }
    }

    pub fn take_good_rows(self) {
        self.run(Wanted::GoodRowsAndRejects);
    }

    pub fn save_audit(self) {
        self.run(Wanted::Audit);
    }

    pub fn save_left_out(self) {
        self.run(Wanted::LeftOut);
    }

    fn run(self, wanted: Wanted) {
        let imports = self.mode == Mode::Import;
        let options = Options {
            destination: match wanted {
                Wanted::LeftOut | Wanted::Audit => Destination::Nowhere,
                _ if imports => Destination::Rows,
                _ => Destination::FileOrZip,
            },
            rejects_as_json: imports,
            keep_going: wanted != Wanted::WholeTable,
            list_rejects: wanted == Wanted::GoodRowsAndRejects,
            list_left_out: wanted == Wanted::LeftOut,
            audit: wanted == Wanted::Audit,
            ..Options::default()
        };
        let mut mapping = self.mapping.get_untracked();
        let (stem, names) = (self.file_stem(), self.file_names.get_untracked());
        if imports {
            mapping.output.table = untrack(|| self.stepped_table());
        }
        let size = self.total_size();
        let listen = move |event| match event {
            Event::Progress { read, share_written } => {
                self.download.set(Some(Download::Running { size, read, share_written }))
            }
            Event::Done(job) => self.deliver(wanted, *job, &stem, &names),
            Event::Failed(error) => {
                self.ask(&Request::Rest(false));
                if error.kind != DiagnosticKind::Reject {
                    self.tell_error(&error);
                }
                // A file's name keeps its case.
                let file = error
                    .place
                    .file
                    .clone()
                    .filter(|file| names != std::slice::from_ref(file))
                    .map_or(String::new(), |name| format!("In {name}: "));
                let (kind, text) = (error.kind, file + &sentence(&in_open_file(error)));
                self.download.set(Some(if kind == DiagnosticKind::Reject {
                    Download::Asking { rejected: None, first: text }
                } else {
                    Download::Failed(text)
                }));
            }
            Event::Reply(_) | Event::Size(_) => {}
        };
        self.download.set(Some(Download::Running { size, read: 0, share_written: None }));
        self.ask(&Request::Rest(true));
        self.set_job(Some(self.start_job(&mapping, options, listen)));
    }

    fn deliver(self, wanted: Wanted, job: Finished, stem: &str, input_names: &[String]) {
        let (summary, file_name) = (job.summary(), job.file_name.as_deref());
        let has_nothing = !job.outcomes.is_empty() && job.outcomes.iter().all(|outcome| outcome.failure.is_some());
        self.ask(&Request::Rest(false));
        let extension = file_name.and_then(|name| name.rsplit('.').next()).unwrap_or_default();
        let table = Some(format!("{stem}.{extension}"))
            .filter(|name| !input_names.contains(name))
            .unwrap_or(format!("{stem}.converted.{extension}"));
        let files = match wanted {
            _ if self.mode == Mode::Import || has_nothing => Vec::new(),
            Wanted::WholeTable => vec![("table", table)],
            Wanted::GoodRowsAndRejects => vec![("table", table), ("rejects", format!("{stem}.rejects.csv"))],
            Wanted::LeftOut => vec![("left_out", format!("{stem}.left-out.csv"))],
            Wanted::Audit => vec![("audit", format!("{stem}.summary.json"))],
        };
        self.with_job(|job| files.iter().for_each(|(stream, name)| job.save(stream, name)));
        // A browser may hold back the second of two files, so those stay at hand until the message is closed.
        if files.len() == 1 {
            self.with_job(Job::release);
        }
        self.download.set(Some(Download::Done {
            summary: capitalised(&summary.to_string()),
            files,
            outcomes: job.outcomes,
        }));
    }

    pub fn end_download(self) {
        self.set_job(None);
        self.download.set(None);
        self.ask(&Request::Rest(false));
    }

    pub fn go_to_first_problem(self) {
        self.end_download();
        let place = self
            .seen
            .checked
            .with_untracked(|checked| Some(checked.problems.first()?.instances.first()?.place.clone()));
        let has_steps = self.mapping.with_untracked(|mapping| !mapping.steps.is_empty());
        self.tab.set(if place.is_none() && has_steps { Tab::Steps } else { Tab::Problems });
        place.inspect(|place| self.reveal(place));
    }

    fn set_job(self, job: Option<Job>) {
        self.handles.update_value(|handles| handles.job = job);
    }

    /// The open files and then those of the joins, with the places of each join's.
    fn job_files(self, mapping: &Mapping) -> (Vec<web_sys::File>, BTreeMap<String, Vec<usize>>) {
        self.handles.with_value(|handles| {
            let (mut files, mut places) = (handles.files.clone(), BTreeMap::new());
            for join in mapping.joins() {
                let first = files.len();
                files.extend(handles.sources.get(&join.source).into_iter().flatten().cloned());
                places.insert(join.source.clone(), (first..files.len()).collect());
            }
            (files, places)
        })
    }

    pub(super) fn start_job(self, mapping: &Mapping, options: Options, listen: impl Fn(Event) + 'static) -> Job {
        let (files, sources) = self.job_files(mapping);
        let is_batch = mapping.output.per_file && files.len() > 1 && options.destination != Destination::Glimpse;
        let mut others = if is_batch { self.saved.get_untracked() } else { Vec::new() };
        others.retain(|other| other.joins().is_empty() && other.validate().is_ok());
        let options = Options { sources, ..options };
        self.with_host(|host| host.job(files, &mapping.with_final_names(), &others, &options, listen))
    }

    /// Bytes in all the files that a job would read.
    pub(super) fn total_size(self) -> u64 {
        self.mapping.with_untracked(|mapping| self.job_files(mapping)).0.iter().map(|file| file.size() as u64).sum()
    }

    pub fn with_job(self, act: impl FnOnce(&Job)) {
        self.handles.with_value(|handles| handles.job.as_ref().map(act));
    }
}
