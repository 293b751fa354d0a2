//! Opening files and mappings, and taking in the engine's replies.

use fanfold_mapping::{Mapping, limits};
use fanfold_protocol::{Envelope, Fit, Reply, Request, Taught};
use leptos::prelude::*;
use web_sys::File;

use super::{Cursor, Focus, Notice, OpenFile, Store, Window, deepest_with_table};
use crate::host::{Event, text_file};

impl Store {
    /// Opens data, a mapping, or both, in whatever order they were dropped.
    pub fn open_all(self, files: Vec<File>) {
        let (mappings, data): (Vec<File>, Vec<File>) =
            files.into_iter().partition(|file| file.name().to_lowercase().ends_with(".json"));
        if data.len() > 1 || mappings.len() > 1 {
            return self.warn(
                "Open one file at a time, with its mapping if you like. The command line converts many at once.",
            );
        }
        match (mappings.first(), data.into_iter().next()) {
            (Some(mapping), data) => self.load_mapping(mapping, data),
            (None, Some(data)) => self.open(&data),
            (None, None) => {}
        }
    }

    pub fn open(self, file: &File) {
        self.start_preview(file);
        self.ask(&Request::Guess { in_hand: self.kept.get_untracked() });
    }

    /// A sample neither uses nor replaces the mapping that is kept, until it is edited.
    pub fn open_sample(self, name: &str, text: &str, mapping: &str) {
        let (Some(file), Ok(mapping)) = (text_file(text, name), Mapping::from_json(mapping)) else { return };
        self.start_preview(&file);
        self.show(mapping, false);
    }

    /// Starts the preview again after a failure, with the same mapping.
    pub fn reopen(self) {
        let Some(file) = self.handles.with_value(|handles| handles.file.clone()) else { return };
        if self.revision.get_untracked() == 0 {
            return self.open(&file);
        }
        self.start_preview(&file);
        self.send_mapping();
    }

    pub fn guess_afresh(self) {
        self.ask(&Request::Guess { in_hand: None });
    }

    fn start_preview(self, file: &File) {
        let size = file.size() as u64;
        self.file.set(Some(OpenFile { name: file.name(), size, unpacked_size: size }));
        self.revision.set(0);
        self.notice.set(None);
        self.if_not_found.set(None);
        self.cursor.set(Cursor::default());
        self.focus.set(Focus::on_kind(0));
        self.scroll_to(0);
        self.seen.failure.set(None);
        self.seen.refusal.set(None);
        self.seen.extent.set(Default::default());
        self.seen.lines.set(Window::default());
        self.forget_readings();
        if !self.download.with_untracked(|download| download.as_ref().is_some_and(|download| download.is_running())) {
            self.end_download();
        }
        self.handles.update_value(|handles| {
            handles.preview = Some(handles.host.preview(file, move |event| self.hear(event)));
            handles.file = Some(file.clone());
        });
    }

    fn forget_readings(self) {
        self.seen.tables.set(Vec::new());
        self.seen.checked.set(Default::default());
        self.seen.readings.set(Window::default());
        self.seen.rows.set(Default::default());
        self.seen.family.set(Default::default());
    }

    /// `data` is a file to open with it.
    pub fn load_mapping(self, file: &File, data: Option<File>) {
        let name = file.name();
        if file.size() > 2.0 * limits::MAPPING_BYTES as f64 {
            return self.warn(format!("{name} is too large to be a mapping."));
        }
        let load = move |text: Option<String>| match text.as_deref().map(Mapping::from_draft_json) {
            Some(Ok(mapping)) => {
                data.iter().for_each(|data| self.start_preview(data));
                self.notice.set(None);
                self.show(mapping, false);
                self.keep();
            }
            Some(Err(error)) => self.warn(format!("{name} was not loaded: {error}")),
            None => self.warn(format!("{name} cannot be read.")),
        };
        self.with_host(|host| host.read_text(file, load));
    }

    pub fn save_mapping(self) {
        let mapping = self.mapping.get_untracked();
        let stem = if mapping.name.trim().is_empty() { self.file_stem() } else { mapping.name.trim().to_owned() };
        self.with_host(|host| host.save_text(&mapping.to_json(), &format!("{stem}.fanfold.json")));
    }

    /// The open file's name, less its extensions.
    pub fn file_stem(self) -> String {
        let name = self.file.with_untracked(|file| file.as_ref().map_or("mapping".into(), |file| file.name.clone()));
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name).to_owned()
    }

    pub fn keep(self) {
        let mapping = self.mapping.get_untracked();
        let is_stored = self.with_host(|host| host.keep_mapping(&mapping.to_json()));
        if !is_stored && self.kept.with_untracked(Option::is_none) {
            self.warn("This browser lets the page store nothing, so the mapping will not survive a reload. Save it from the Mapping menu.");
        }
        self.kept.set(Some(mapping));
    }

    pub fn forget_kept(self) {
        self.show(Mapping::default(), false);
        self.with_host(|host| host.keep_mapping(""));
        self.kept.set(None);
    }

    /// Puts another mapping in place of the current one, which undo brings back.
    pub fn show(self, mapping: Mapping, is_guessed: bool) {
        let before = self.mapping.get_untracked();
        if before != mapping && before != Mapping::default() {
            self.history.update(|history| history.record(before, None));
        }
        self.focus.set(Focus::on_kind(deepest_with_table(&mapping).unwrap_or(0)));
        self.mapping.set(mapping);
        self.is_guessed.set(is_guessed);
        self.picked_table.set(None);
        self.send_mapping();
    }

    pub(super) fn send_mapping(self) {
        if self.file.with_untracked(Option::is_none) {
            return;
        }
        self.revision.update(|revision| *revision += 1);
        self.seen.checked_is_current.set(false);
        self.awaits_edit.set(false);
        self.found.set(None);
        self.if_not_found.set(None);
        self.ask(&Request::SetMapping {
            revision: self.revision.get_untracked(),
            mapping: self.mapping.get_untracked(),
        });
    }

    fn hear(self, event: Event) {
        match event {
            Event::Reply(envelope) => {
                let Envelope { revision, reply } = *envelope;
                if revision == self.revision.get_untracked() {
                    self.take(reply);
                }
            }
            Event::Size(bytes) => self.file.update(|file| file.iter_mut().for_each(|file| file.unpacked_size = bytes)),
            Event::Failed(error) => self.seen.failure.set(Some(error)),
            Event::Progress(_) | Event::Done { .. } => {}
        }
    }

    fn take(self, reply: Reply) {
        let seen = self.seen;
        if matches!(reply, Reply::Retyped(_) | Reply::Taught(_)) {
            self.awaits_edit.set(false);
        }
        match reply {
            Reply::Guessed { mapping, doubts, in_hand } => self.take_guess(mapping, doubts, in_hand),
            Reply::Compiled(Ok(tables)) => {
                seen.refusal.set(None);
                seen.tables.set(tables);
            }
            Reply::Compiled(Err(error)) => {
                self.forget_readings();
                seen.refusal.set(Some(error));
            }
            Reply::Extent(extent) => {
                let last = extent.done.then(|| extent.lines.saturating_sub(1));
                seen.extent.set(extent);
                last.into_iter().for_each(|last| self.stay_within(last));
            }
            Reply::Checked(checked) => {
                seen.checked.set(checked);
                seen.checked_is_current.set(true);
            }
            Reply::Lines { first, lines } => seen.lines.set(Window { first, items: lines }),
            Reply::Readings { first, readings } => {
                seen.readings.set(Window { first, items: readings });
                if self.awaits_reading.get_value() {
                    self.focus_under_cursor();
                }
            }
            Reply::Rows { columns, rows, .. } => seen.rows.set((columns.start, rows)),
            Reply::Family { members, cut_short } => seen.family.set((members, cut_short)),
            Reply::Probed { offset, bytes, .. } => seen.probed.set((!bytes.is_empty()).then_some((offset, bytes))),
            Reply::Found(place) => match (place, self.if_not_found.try_update(Option::take).flatten()) {
                (Some(place), _) => self.reveal(&place),
                (None, message) => self.notice.set(message.map(Notice::Info)),
            },
            Reply::Suggested { kind, place, suggestions } => seen.suggestions.set(Some((kind, place, suggestions))),
            Reply::Retyped(changes) => self.take_types(changes),
            Reply::Taught(Ok(Taught { mapping, kind, remark })) => {
                self.edit(|current| (current.input, current.records) = (mapping.input, mapping.records));
                self.notice.set(remark.map(Notice::Info));
                self.focus.set(Focus::on_kind(kind));
            }
            Reply::Taught(Err(why)) => self.warn(why),
        }
    }

    fn take_guess(self, guess: Mapping, doubts: Vec<String>, fit: Fit) {
        let is_new_file = self.revision.get_untracked() == 0;
        match self.kept.get_untracked().filter(|kept| is_new_file && !kept.records.is_empty() && *kept != guess) {
            Some(kept) if fit == Fit::Good => {
                self.show(kept, false);
                self.notice.set(Some(Notice::Kept));
            }
            Some(_) => {
                self.show(guess, true);
                self.notice.set(Some(Notice::Choice { fit, doubts }));
            }
            None => self.accept_guess(guess, doubts),
        }
    }

    pub fn accept_guess(self, guess: Mapping, doubts: Vec<String>) {
        self.notice.set((!doubts.is_empty()).then_some(Notice::Doubts(doubts)));
        self.show(guess, true);
        self.keep();
    }

    /// Uses the kept mapping on a file that it does not fit as it stands.
    pub fn insist_on_kept(self, shift: i32) {
        let Some(mut mapping) = self.kept.get_untracked() else { return };
        self.notice.set(mapping.shift(shift).err().map(|error| Notice::Warning(error.0)));
        self.show(mapping, false);
        self.keep();
    }
}
