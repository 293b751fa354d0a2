//! Runs the job of a download or an import, and saves its files.

use std::collections::BTreeMap;

use fanfold_mapping::{Format, Mapping};
use fanfold_protocol::{Code, Destination, Diagnostic, DiagnosticKind, Event, Finished, Options, Request};

use crate::messages::{advice, capitalised, in_open_file, sentence};
use crate::model::command::{Command, File, JobKind, JobOrder};
use crate::model::download::{Download, DownloadPlan, Wanted};
use crate::model::screen::Tab;
use crate::model::state::{Mode, State};

impl State {
    pub fn can_download(&self) -> bool {
        self.is_mapped() && !self.is_downloading()
    }

    pub(crate) fn is_downloading(&self) -> bool {
        matches!(self.download, Some(Download::Running { .. }))
    }

    pub fn start_download(&mut self) {
        if !self.can_download() || self.portal.has_imported {
            return;
        } else if let Some(source) = self.missing_source() {
            self.tab = Tab::Steps;
            return self.warn(format!("The join with “{source}” needs its file. Open it under Steps."));
        } else if let Some(table) = self.unfinished_table() {
            (self.tab, self.picked_table) = (Tab::Steps, Some(table));
            return self.warn("A step is not finished. Finish it or delete it, and download again.");
        }
        self.download_plan.awaits_review =
            self.seen.review.is_none() && self.seen.failure.is_none() && !self.work.doubts.is_empty();
        if self.download_plan.awaits_review {
            return;
        }
        let questions = self.questions();
        match questions.first().filter(|_| self.mapping.output.format != Format::Text) {
            Some(first) => {
                self.download = Some(Download::Unsure { count: questions.len(), first: first.message.clone() })
            }
            None => self.download_anyway(),
        }
    }

    /// One that is needed, and has a step at fault.
    fn unfinished_table(&self) -> Option<String> {
        let has_mistake = |table: &&str| {
            self.shapes_of(table).is_some_and(|shapes| shapes.mistake.is_some() && !shapes.columns.is_empty())
        };
        self.mapping
            .needed_tables()
            .into_iter()
            .find(has_mistake)
            .filter(|_| !self.session.awaits_shapes)
            .map(String::from)
    }

    pub(crate) fn resume_download(&mut self) {
        if std::mem::take(&mut self.download_plan.awaits_review) {
            self.start_download();
        }
    }

    /// Goes on though questions are open.
    pub fn download_anyway(&mut self) {
        let (checked, output) = (&self.seen.checked, &self.mapping.output);
        // Plain text is written with no regard to the fields. In a batch, rejects cost only their own file.
        let is_batch = output.per_file && self.files.len() > 1;
        let counts_apply = self.seen.checked_is_current && output.format != Format::Text && !is_batch;
        let first = checked.problems.first().and_then(|problem| problem.instances.first()).filter(|_| counts_apply);
        let rejected =
            if self.files.len() > 1 { self.batch.rejected() } else { checked.done.then_some(checked.summary.rejected) };
        let Some(first) = first else { return self.run(Wanted::WholeTable) };
        let first = format!("Line {}: {}", self.number_shown(first.place.index, first.number), advice(&first.reason));
        self.download = Some(Download::Rejecting { rejected, first });
    }

    pub fn take_good_rows(&mut self) {
        self.run(Wanted::GoodRowsAndRejects);
    }

    pub fn save_audit(&mut self) {
        self.run(Wanted::Audit);
    }

    pub fn save_left_out(&mut self) {
        self.run(Wanted::LeftOut);
    }

    pub fn save_again(&mut self, stream: &'static str, name: String) {
        self.commands.push(Command::SaveResult { stream, name });
    }

    fn run(&mut self, wanted: Wanted) {
        if self.is_downloading() {
            return;
        }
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
        let mut mapping = self.mapping.clone();
        if imports {
            mapping.choose_table(self.written_name());
        }
        let input_names = self.files.iter().map(|file| file.name.clone()).collect();
        let stem = match self.files.len() {
            0 | 1 => self.file_stem().into(),
            count => format!("{} and {} more", self.file_stem(), count - 1),
        };
        self.download_plan = DownloadPlan { wanted, stem, input_names, awaits_review: false };
        self.download = Some(Download::Running { size: self.total_size(), read: 0, share_written: None });
        self.ask(Request::Rest(true));
        self.start_job(JobKind::Download, &mapping, options);
    }

    pub(crate) fn hear_download(&mut self, event: Event) {
        match (event, &mut self.download) {
            (
                Event::Progress { read: now, share_written: share },
                Some(Download::Running { read, share_written, .. }),
            ) => {
                (*read, *share_written) = (now, share);
            }
            (Event::Done(job), _) => self.deliver(*job),
            (Event::Failed(error), _) => self.fail(error),
            _ => {}
        }
    }

    fn fail(&mut self, error: Diagnostic) {
        self.ask(Request::Rest(false));
        let locked = self
            .files
            .iter()
            .position(|file| error.code == Code::Password && error.place.file.as_ref() == Some(&file.name));
        if let Some(place) = locked {
            // Its preview asks for the password.
            self.download = None;
            return self.show_file(place);
        } else if error.kind != DiagnosticKind::Reject {
            self.tell_error(&error);
        }
        // A file's name keeps its case.
        let file =
            error.place.file.as_ref().filter(|file| self.download_plan.input_names != std::slice::from_ref(*file));
        let (kind, file) = (error.kind, file.map_or(String::new(), |name| format!("In {name}: ")));
        let text = file + &sentence(&in_open_file(error));
        self.download = Some(match kind {
            DiagnosticKind::Reject => Download::Rejecting { rejected: None, first: text },
            _ => Download::Failed(text),
        });
    }

    fn deliver(&mut self, job: Finished) {
        let DownloadPlan { wanted, stem, input_names, .. } = &self.download_plan;
        let has_nothing = !job.outcomes.is_empty() && job.outcomes.iter().all(|outcome| outcome.failure.is_some());
        let extension = job.file_name.as_deref().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
        let table = Some(format!("{stem}.{extension}")).filter(|name| !input_names.contains(name));
        let table = table.unwrap_or(format!("{stem}.converted.{extension}"));
        let files = match wanted {
            _ if self.mode == Mode::Import || has_nothing => Vec::new(),
            Wanted::WholeTable => vec![("table", table)],
            // A workbook has them on a sheet.
            Wanted::GoodRowsAndRejects if extension == "xlsx" => vec![("table", table)],
            Wanted::GoodRowsAndRejects => vec![("table", table), ("rejects", format!("{stem}.rejects.csv"))],
            Wanted::LeftOut => vec![("left_out", format!("{stem}.left-out.csv"))],
            Wanted::Audit => vec![("audit", format!("{stem}.summary.json"))],
        };
        self.ask(Request::Rest(false));
        files.iter().for_each(|(stream, name)| self.save_again(stream, name.clone()));
        // A browser may hold back the second of two files, so those stay at hand until the message is closed.
        if files.len() == 1 {
            self.commands.push(Command::Release(JobKind::Download));
        }
        self.portal.has_imported = self.mode == Mode::Import;
        self.download =
            Some(Download::Done { summary: capitalised(&job.summary().to_string()), files, outcomes: job.outcomes });
    }

    /// The word that one file is saved covers the side panel, so it goes when the work goes on.
    pub(crate) fn dismiss_saved(&mut self) {
        self.download.take_if(
            |download| matches!(download, Download::Done { files, outcomes, .. } if files.len() == 1 && outcomes.is_empty()),
        );
    }

    pub fn end_download(&mut self) {
        (self.download, self.download_plan.awaits_review) = (None, false);
        self.commands.push(Command::Job(JobKind::Download, None));
        self.ask(Request::Rest(false));
    }

    /// In the file on show, or else in the first that has one.
    pub fn go_to_first_problem(&mut self) {
        self.end_download();
        match self.batch.first_with_problems() {
            _ if !self.seen.checked.problems.is_empty() => self.reveal_first_problem(),
            Some(place) => return self.show_problems_of(place),
            None if self.mapping.has_steps() => return self.tab = Tab::Steps,
            None if self.files.len() > 1 => return self.tab = Tab::Files,
            None => {}
        }
        self.tab = Tab::Problems;
    }

    pub(crate) fn reveal_first_problem(&mut self) {
        let first = self.seen.checked.problems.first().and_then(|problem| problem.instances.first());
        if let Some(place) = first.map(|first| first.place.clone()) {
            self.reveal(&place);
        }
    }

    /// The open files and then those of the joins, with the places of each join's.
    pub(crate) fn job_files(&self, mapping: &Mapping) -> (Vec<File>, BTreeMap<String, Vec<usize>>) {
        let (mut files, mut places) = (self.files.clone(), BTreeMap::new());
        for join in mapping.joins() {
            let first = files.len();
            files.extend(self.sources.get(&join.source).into_iter().flatten().cloned());
            places.insert(join.source.clone(), (first..files.len()).collect());
        }
        (files, places)
    }

    pub(crate) fn start_job(&mut self, job_kind: JobKind, mapping: &Mapping, options: Options) {
        let (files, sources) = self.job_files(mapping);
        let is_batch = self.mapping.output.per_file && files.len() > 1 && job_kind != JobKind::Trial;
        let is_usable = |other: &&Mapping| is_batch && other.joins().is_empty() && other.validate().is_ok();
        let others = self.stored.saved.iter().filter(is_usable).cloned().collect();
        let order =
            JobOrder { files, mapping: mapping.with_final_names(), others, options: Options { sources, ..options } };
        self.commands.push(Command::Job(job_kind, Some(Box::new(order))));
    }

    /// Bytes in all the files that a job would read.
    pub(crate) fn total_size(&self) -> u64 {
        self.job_files(&self.mapping).0.iter().map(|file| file.size).sum()
    }
}
