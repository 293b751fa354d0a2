//! The preview of the open files: starting it, giving it mappings, and taking in its replies.
//!
//! Replies come late, so each mapping that is sent has a revision, and a reply for another revision is dropped. On the
//! site, a large file is first shown under a quick guess from its start. The full guess is asked for only when the
//! first lines have come, and edits that were made meanwhile are carried over into it.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Envelope, Event, Fit, Question, Reply, Request, stem_of};

use crate::model::command::{Command, File, JobKind};
use crate::model::cursor::{Cursor, Focus};
use crate::model::early::{self, EarlyEdits};
use crate::model::screen::{Notice, OutputRecord, Tab};
use crate::model::seen::{Seen, Window};
use crate::model::session::{QuickGuess, Session};
use crate::model::state::{Mode, OpenFile, State};
use crate::model::work::WorkInProgress;

/// A smaller file is guessed so soon that nothing need be shown before.
const QUICK_GUESS_FROM_BYTES: u64 = 256_000;

impl State {
    pub(crate) fn open(&mut self, files: Vec<File>) {
        // A portal is told of each mapping, so it gets none that will not stand.
        let guesses_quickly =
            self.mode == Mode::Site && files.first().is_some_and(|file| file.size > QUICK_GUESS_FROM_BYTES);
        self.start_preview(files, 0);
        self.tab = Tab::Table;
        if guesses_quickly {
            self.ask(Request::Glance { in_hand: self.stored.last.clone() })
        } else {
            self.ask_for_guess()
        }
    }

    fn ask_for_guess(&mut self) {
        self.ask(Request::Guess { in_hand: self.stored.last.clone(), saved: self.stored.saved.clone() });
    }

    /// With no mapping, it is guessed.
    pub fn open_sample(&mut self, file: File, mapping: Option<Mapping>) {
        self.end_joining(false);
        self.start_preview(vec![file], 0);
        (self.session.is_sample, self.tab) = (true, Tab::Table);
        match mapping {
            Some(mapping) => self.show(mapping),
            None => self.ask(Request::Guess { in_hand: None, saved: Vec::new() }),
        }
    }

    /// Shows one of the open files, with the same mapping. It also starts the preview again after a failure.
    pub fn show_file(&mut self, place: usize) {
        if !self.is_mapped() {
            return self.open(self.files.clone());
        }
        if place != self.shown_file {
            // They go by the numbers of another file's lines.
            self.work.hints.clear();
        }
        self.start_preview(self.files.clone(), place);
        self.send_mapping(false);
    }

    pub fn give_password(&mut self, password: &str) {
        self.commands.push(Command::AddPassword(password.into()));
        self.batch.forget();
        self.show_file(self.shown_file);
    }

    /// The input settings that the person has corrected stay.
    pub fn guess_afresh(&mut self) {
        let fresh = Request::Guess { in_hand: None, saved: Vec::new() };
        self.ask_for_edit(if self.work.has_own_input { Request::GuessAgain } else { fresh });
    }

    /// With no files, it closes those that were open.
    pub(crate) fn start_preview(&mut self, files: Vec<File>, shown: usize) {
        let file = files.get(shown).cloned();
        self.opening.forget();
        self.file = file.as_ref().map(|File { name, size, .. }| OpenFile {
            name: name.clone(),
            size: *size,
            unpacked_size: *size,
            unpacked_share: 1.0,
            sheets: Vec::new(),
        });
        if self.files != files {
            (self.trial_run.wants_whole, self.batch, self.portal.has_imported) = Default::default();
            self.commands.push(Command::Job(JobKind::Files, None));
        }
        (self.files, self.shown_file) = (files, shown);
        let Seen { shapes, trial, .. } = std::mem::take(&mut self.seen);
        self.seen = Seen { shapes, trial, ..Seen::default() };
        (self.session, self.early, self.cursor, self.focus) =
            (Session::default(), EarlyEdits::default(), Cursor::default(), Focus::default());
        (self.notice, self.offer, self.found) = (None, None, None);
        self.scroll_to(0);
        if !self.is_downloading() {
            self.end_download();
        } else if self.mode == Mode::Import {
            self.cancel();
        }
        self.commands.push(Command::Preview(file));
    }

    /// Whether the open file has had its mapping.
    pub fn is_mapped(&self) -> bool {
        self.session.revision > 0 && self.session.quick_guess == QuickGuess::None
    }

    pub fn awaits_guess(&self) -> bool {
        self.has_file() && !self.is_mapped() && self.seen.failure.is_none()
    }

    /// Puts a mapping to use, and keeps it for the next file.
    pub fn take_up(&mut self, mapping: Mapping) {
        self.notice = None;
        self.show(mapping);
        self.keep();
    }

    pub fn save_mapping(&mut self) {
        let name = self.mapping.name.trim();
        let name = format!("{}.fanfold.json", if name.is_empty() { self.file_stem() } else { name });
        self.commands.push(Command::SaveText { text: self.mapping.to_json(), name });
    }

    /// The first file's name, less its extensions.
    pub(crate) fn file_stem(&self) -> &str {
        self.files.first().map_or("mapping", |file| stem_of(&file.name))
    }

    /// Puts another mapping in place of the current one, which undo brings back.
    pub(crate) fn show(&mut self, mapping: Mapping) {
        let is_worth_undoing = self.mapping != mapping && self.mapping != Mapping::default();
        if is_worth_undoing && self.session.quick_guess == QuickGuess::None {
            self.remember(None);
        }
        self.stored.start_afresh();
        self.mapping = mapping;
        self.work = WorkInProgress::default();
        self.work.origin = self.stored.origins;
        self.focus = Focus::on_record_type(self.main_record_type().unwrap_or(0));
        self.session.first_focus = Some(self.focus);
        (self.picked_table, self.outputs, self.portal.owes_matches) = (None, Vec::new(), true);
        (self.portal.has_imported, self.seen.review) = (false, None);
        self.pick_output_record(OutputRecord::Rows);
        self.send_mapping(false);
    }

    /// With `is_edited`, the mapping is to expect files like this one.
    pub(crate) fn send_mapping(&mut self, is_edited: bool) {
        let session = &mut self.session;
        session.quick_guess = QuickGuess::None;
        if self.file.is_none() {
            return;
        }
        session.revision += 1;
        (session.asked, session.awaits_edit) = (Vec::new(), is_edited);
        (self.seen.checked_is_current, self.seen.review_is_current) = (false, false);
        (self.seen.distribution, self.found, self.offer) = (None, None, None);
        self.ask(Request::SetMapping { revision: self.session.revision, mapping: self.mapping.clone(), is_edited });
        // The preview drops all that was asked under the old mapping.
        if let Some((request, _)) = self.session.search.clone() {
            self.ask(request);
        }
    }

    /// What the preview reports.
    pub fn hear(&mut self, event: Event) {
        match event {
            Event::Reply(envelope) => {
                let Envelope { revision, reply } = *envelope;
                if revision == self.session.revision {
                    self.take(reply);
                }
            }
            Event::Size(bytes) => {
                if let Some(file) = &mut self.file {
                    file.unpacked_size = bytes;
                }
            }
            Event::Failed(error) => self.seen.failure = Some(error),
            Event::Progress { .. } | Event::Done(_) => {}
        }
    }

    fn take(&mut self, reply: Reply) {
        use Reply::{Expects, Guessed, Matched, Named, Parted, Retyped, Taught};
        if matches!(reply, Retyped(_) | Taught(_) | Parted(_) | Named(_) | Matched(_) | Expects(_) | Guessed { .. }) {
            self.session.awaits_edit = false;
        }
        // By now the first rows have been asked for, and will be answered first.
        let shows = matches!(reply, Reply::Lines { .. } | Reply::Extent(_) | Reply::Checked(_));
        if shows && self.session.quick_guess == QuickGuess::Showing {
            self.session.quick_guess = QuickGuess::Guessing;
            self.ask_for_guess();
        }
        match reply {
            Reply::Glanced(mapping) => self.take_quick_guess(mapping),
            Reply::NoGlance => self.ask_for_guess(),
            Guessed { mapping, doubts, questions, in_hand, fitting } => {
                self.take_guess(mapping, (questions, doubts), in_hand, fitting)
            }
            Parted(parted) => self.edit(|mapping| (mapping.input, mapping.records) = (parted.input, parted.records)),
            Named(named) => self.replace(None, named),
            Matched(matched) => self.take_matches(matched),
            Retyped(changes) => {
                self.take_types(changes);
                self.notice = self.session.remark.take().or(self.notice.take());
            }
            Taught(Ok(taught)) => self.take_lesson(taught),
            Taught(Err(why)) => self.warn(why),
            Reply::Tried { index, lesson, effect } => self.take_effect(index, lesson, effect),
            Reply::Expects(expect) if self.mapping.expect == expect => {}
            Reply::Expects(expect) => {
                self.mapping.expect = expect;
                self.keep();
                self.keep_work();
            }
            Reply::Found(place) => match (place, self.session.search.take()) {
                (Some(place), _) => self.reveal(&place),
                (None, search) => self.notice = search.map(|(_, message)| Notice::Info(message)),
            },
            reply => self.see(reply),
        }
    }

    /// The replies that change nothing but what is on show.
    fn see(&mut self, reply: Reply) {
        let seen = &mut self.seen;
        match reply {
            Reply::Unpacking { share, size, sheets } => {
                if let Some(file) = &mut self.file {
                    (file.unpacked_share, file.unpacked_size, file.sheets) = (share, size, sheets);
                }
            }
            Reply::Compiled(Ok(tables)) => {
                (seen.refusal, seen.tables) = (None, tables);
                self.ask_for_sure_matches();
            }
            Reply::Compiled(Err(error)) => {
                (seen.tables, seen.checked, seen.readings, seen.rows, seen.family) = Default::default();
                seen.refusal = Some(error);
            }
            Reply::Extent(extent) => {
                let last = extent.done.then(|| extent.lines.saturating_sub(1));
                seen.extent = extent;
                if let Some(last) = last {
                    self.stay_within(last);
                }
            }
            Reply::Checked(checked) => {
                (seen.checked, seen.checked_is_current) = (checked.into(), true);
                self.follow_check();
            }
            Reply::Reviewed(review) => {
                (seen.review, seen.review_is_current) = (Some(review), true);
                self.resume_download();
            }
            Reply::Readings { first, readings } => {
                seen.readings = Window { first, items: readings }.into();
                if self.session.awaits_reading {
                    self.focus_under_cursor();
                }
            }
            Reply::Steps(shapes) => self.take_shapes(shapes),
            Reply::Lines { first, lines } => seen.lines = Window { first, items: lines }.into(),
            Reply::Rows { columns, rows, .. } => seen.rows = (columns.start, rows).into(),
            Reply::Family { members, cut_short } => seen.family = (members, cut_short),
            Reply::Probed { offset, bytes, .. } => seen.probed = (!bytes.is_empty()).then_some((offset, bytes)),
            Reply::Output(view) => seen.output = Some(view),
            Reply::Suggested { kind: record_type, place, suggestions } => {
                seen.suggestions = Some(((record_type, place), suggestions))
            }
            Reply::Distributed { kind: record_type, place, distribution } => {
                seen.distribution = Some(((record_type, place), distribution))
            }
            _ => {}
        }
    }

    fn follow_check(&mut self) {
        if self.seen.checked.done {
            // Some lines are known for rejects only when the pass has come to the end.
            self.session.asked.retain(|request| matches!(request, Request::Review(_) | Request::Try { .. }));
        }
        if self.session.first_focus.take() == Some(self.focus) {
            self.focus = Focus::on_record_type(self.main_record_type().unwrap_or(0));
        }
        if self.session.awaits_problem && (self.seen.checked.done || !self.seen.checked.problems.is_empty()) {
            self.session.awaits_problem = false;
            self.reveal_first_problem();
        }
    }

    /// What the person has changed while waiting, if anything, as it would be in `fresh`.
    fn early_edits_in(&mut self, fresh: &Mapping) -> Option<Mapping> {
        let base = self.early.base.take()?;
        let edited = std::mem::replace(&mut self.mapping, base);
        Some(early::merged(&self.mapping, &edited, fresh, self.session.quick_guess != QuickGuess::None))
    }

    fn take_quick_guess(&mut self, quick_guess: Mapping) {
        let edited = self.early_edits_in(&quick_guess);
        self.show(quick_guess);
        self.session.quick_guess = QuickGuess::Showing;
        if let Some(edited) = edited {
            self.replace(None, edited);
        }
    }

    fn take_guess(
        &mut self,
        guess: Mapping,
        open: (Vec<Question>, Vec<Diagnostic>),
        fit: Fit,
        mut fitting: Vec<String>,
    ) {
        let (is_new_file, is_sample) = (!self.is_mapped(), self.session.is_sample);
        let has_own_input = !is_new_file && self.work.has_own_input;
        let last = self.stored.last.clone().filter(|last| is_new_file && !is_sample && !last.records.is_empty());
        let last = last.filter(|last| *last != guess);
        let suitable =
            last.clone().filter(|_| fit == Fit::Good).or_else(|| self.stored.named(fitting.first()?).cloned());
        let edited = self.early_edits_in(suitable.as_ref().unwrap_or(&guess));
        if let Some(suitable) = suitable {
            fitting.retain(|name| *name != suitable.name);
            self.take_up(suitable);
            self.notice = Some(Notice::Kept { others: fitting });
        } else {
            self.show(guess);
            self.work.learn(Vec::new(), Some(open));
            (self.work.asks_sheet, self.work.has_own_input) = (is_new_file, has_own_input);
            self.notice = last.map(|_| Notice::Choice(fit));
            if self.notice.is_none() && !is_sample {
                self.keep();
            }
        }
        if let Some(edited) = edited {
            let notice = self.notice.take_if(|notice| matches!(notice, Notice::Kept { .. }));
            self.replace(None, edited);
            self.notice = notice.or(self.notice.take());
        }
        if let Some(request) = self.early.request.take() {
            self.ask_for_edit(request);
        }
    }

    /// Keeps the fresh guess in place of the mapping that did not fit.
    pub fn accept_guess(&mut self) {
        self.notice = None;
        self.keep();
    }

    /// Uses the last mapping on a file that it does not fit as it stands.
    pub fn insist_on_last(&mut self) {
        if let Some(last) = self.stored.last.clone() {
            self.take_up(last);
        }
    }
}
