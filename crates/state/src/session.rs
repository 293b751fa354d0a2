//! The preview of the open files: starting it, and giving it mappings.
//!
//! Replies come late, so each mapping that is sent has a revision, and a reply for another revision is dropped. On the
//! site, a large file is first shown under a quick guess from its start. The full guess is asked for only when the
//! first lines have come, and edits that were made meanwhile are carried over into it.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Fit, Request, stem_of};

use crate::effects::listed;
use crate::model::command::{Command, File, JobKind};
use crate::model::cursor::{Cursor, Focus};
use crate::model::early::EarlyEdits;
use crate::model::screen::{Notice, OutputRecord, Tab};
use crate::model::seen::Seen;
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
            self.ask(Request::QuickGuess { in_hand: self.stored.last.clone() })
        } else {
            self.ask_for_guess()
        }
    }

    pub(crate) fn ask_for_guess(&mut self) {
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
        (self.session.first_focus, self.session.refused) = (Some(self.focus), None);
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

    /// Keeps the fresh guess in place of the mapping that did not fit.
    pub fn accept_guess(&mut self) {
        self.notice = None;
        self.keep();
    }

    /// The mapping that a notice calls the person's own: the one whose headings the file has, or else the last.
    pub fn kept_mapping(&self) -> Option<&Mapping> {
        let last = self.stored.last.as_ref();
        match &self.notice {
            Some(Notice::Choice(Fit::Poor { followed: Some(followed), .. })) => {
                last.filter(|last| last.name == followed.name).or(self.stored.named(&followed.name))
            }
            _ => last,
        }
    }

    /// Uses that mapping with each column under its heading, as the notice has it.
    pub fn follow_headings(&mut self) {
        let Some(Notice::Choice(Fit::Poor { followed: Some(followed), .. })) = self.notice.clone() else { return };
        let new = self.kept_mapping().map(|kept| followed.columns_beyond(kept)).unwrap_or_default();
        let mut words = "Each column is read from under its heading.".to_owned();
        if !new.is_empty() {
            words += &format!(" New, at the table’s end: {}.", listed(&new));
        }
        if self.stored.named(&followed.name).is_some() {
            words += &format!(" “{}” now expects files like this one.", followed.name);
        }
        self.take_up(*followed);
        self.keep_work();
        self.notice = Some(Notice::Info(words));
    }

    /// Uses that mapping on a file that it does not fit as it stands.
    pub fn insist_on_kept(&mut self) {
        if let Some(kept) = self.kept_mapping().cloned() {
            self.take_up(kept);
        }
    }
}
