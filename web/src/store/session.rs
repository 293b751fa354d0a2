//! The preview of the open files: starting it, giving it mappings, and taking in its replies.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Envelope, Event, Fit, Reply, Request, Taught, stem_of};
use leptos::prelude::*;
use web_sys::File;

use super::pointing::deepest_with_table;
use super::{Cursor, Focus, Mode, Notice, OpenFile, Part, Store, Tab, Window};
use crate::host::text_file;

/// A smaller file is guessed so soon that nothing need be shown before.
const GLANCED_BYTES: f64 = 256_000.0;

/// Whether the mapping is from a glance at the file's start, and stands in for the guess.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Glance {
    #[default]
    None,
    /// The guess is not asked for yet, since it would hold up the first rows.
    Showing,
    Guessing,
}

impl Store {
    pub(super) fn open(self, files: Vec<File>) {
        // A portal is told of each mapping, so it gets none that will not stand.
        let glances = self.mode == Mode::Site && files.first().is_some_and(|file| file.size() > GLANCED_BYTES);
        self.start_preview(files, 0);
        self.tab.set(Tab::Table);
        self.recall_saved();
        if glances { self.ask(&Request::Glance { in_hand: self.kept.get_untracked() }) } else { self.ask_for_guess() }
    }

    fn ask_for_guess(self) {
        self.ask(&Request::Guess { in_hand: self.kept.get_untracked(), saved: self.saved.get_untracked() });
    }

    /// A sample neither uses nor replaces the mapping that is kept, until it is edited.
    pub fn open_sample(self, name: &str, text: &str, mapping: &str) {
        let (Some(file), Ok(mapping)) = (text_file(text, name), Mapping::from_json(mapping)) else { return };
        self.start_preview(vec![file], 0);
        self.show(mapping, false);
    }

    /// Shows one of the open files, with the same mapping. It also starts the preview again after a failure.
    pub fn show_file(self, place: usize) {
        let files = self.handles.with_value(|handles| handles.files.clone());
        if !untrack(|| self.is_mapped()) {
            return self.open(files);
        }
        self.start_preview(files, place);
        self.send_mapping();
    }

    pub fn give_password(self, password: &str) {
        self.with_host(|host| host.add_password(password));
        self.show_file(self.shown_file.get_untracked());
    }

    pub fn guess_afresh(self) {
        self.ask(&Request::Guess { in_hand: None, saved: Vec::new() });
    }

    /// With no files, it closes those that were open.
    pub(super) fn start_preview(self, files: Vec<File>, shown: usize) {
        let file = files.get(shown).cloned();
        self.forget_opening();
        self.file.set(file.as_ref().map(|file| OpenFile {
            name: file.name(),
            size: file.size() as u64,
            unpacked_size: file.size() as u64,
            unpacked_share: 1.0,
            sheets: Vec::new(),
        }));
        self.file_names.set(files.iter().map(File::name).collect());
        self.shown_file.set(shown);
        if self.handles.with_value(|handles| handles.files != files) {
            self.files_changed.update(|count| *count += 1);
            self.wants_whole.set(false);
        }
        self.seen.output.set(None);
        self.revision.set(0);
        self.missed_edit.set(false);
        self.questions.set(Vec::new());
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
        if !untrack(|| self.is_downloading()) {
            self.end_download();
        }
        self.handles.update_value(|handles| {
            handles.preview = file.map(|file| handles.host.preview(&file, move |event| self.hear(event)));
            handles.files = files;
        });
    }

    fn forget_readings(self) {
        self.seen.tables.set(Vec::new());
        self.seen.checked.set(Default::default());
        self.seen.readings.set(Window::default());
        self.seen.rows.set(Default::default());
        self.seen.family.set(Default::default());
    }

    /// Puts a mapping to use, and keeps it for the next file.
    pub fn take_up(self, mapping: Mapping) {
        self.notice.set(None);
        self.show(mapping, false);
        self.keep();
    }

    pub fn save_mapping(self) {
        let mapping = self.mapping.get_untracked();
        let stem = if mapping.name.trim().is_empty() { self.file_stem() } else { mapping.name.trim().to_owned() };
        self.with_host(|host| host.save_text(&mapping.to_json(), &format!("{stem}.fanfold.json")));
    }

    /// The first file's name, less its extensions.
    pub(super) fn file_stem(self) -> String {
        self.file_names.with_untracked(|names| names.first().map_or("mapping", |name| stem_of(name)).to_owned())
    }

    /// Puts another mapping in place of the current one, which undo brings back.
    pub fn show(self, mapping: Mapping, is_guessed: bool) {
        let before = self.mapping.get_untracked();
        if before != mapping && before != Mapping::default() && self.glance.get_untracked() == Glance::None {
            self.history.update(|history| history.record(before, None));
        }
        self.focus.set(Focus::on_kind(deepest_with_table(&mapping).unwrap_or(0)));
        self.mapping.set(mapping);
        self.is_guessed.set(is_guessed);
        self.hints.set_value(Vec::new());
        self.answered.set_value(Vec::new());
        self.questions.set(Vec::new());
        self.picked_table.set(None);
        self.pick_part(Part::Rows);
        self.owes_matches.set_value(true);
        self.send_mapping();
    }

    pub(super) fn send_mapping(self) {
        self.send_mapping_as(false);
    }

    pub(super) fn send_mapping_as(self, is_edited: bool) {
        self.glance.set(Glance::None);
        if self.file.with_untracked(Option::is_none) {
            return;
        }
        self.revision.update(|revision| *revision += 1);
        self.seen.checked_is_current.set(false);
        self.seen.distribution.set(None);
        self.awaits_edit.set(is_edited);
        self.found.set(None);
        self.if_not_found.set(None);
        self.ask(&Request::SetMapping {
            revision: self.revision.get_untracked(),
            mapping: self.mapping.get_untracked(),
            is_edited,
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
            Event::Progress { .. } | Event::Done(_) => {}
        }
    }

    fn take(self, reply: Reply) {
        let seen = self.seen;
        if matches!(
            reply,
            Reply::Retyped(_) | Reply::Taught(_) | Reply::Parted(_) | Reply::Matched(_) | Reply::Compiled(_)
        ) {
            self.awaits_edit.set(false);
        }
        // By now the first rows have been asked for, and will be answered first.
        let shows = matches!(reply, Reply::Lines { .. } | Reply::Extent(_) | Reply::Checked(_));
        if shows && self.glance.get_untracked() == Glance::Showing {
            self.glance.set(Glance::Guessing);
            self.ask_for_guess();
        }
        match reply {
            Reply::Glanced(mapping) => {
                self.show(mapping, false);
                self.glance.set(Glance::Showing);
            }
            Reply::NoGlance => self.ask_for_guess(),
            Reply::Unpacking { share, size, sheets } => self.file.update(|file| {
                if let Some(file) = file {
                    (file.unpacked_share, file.unpacked_size, file.sheets) = (share, size, sheets);
                }
            }),
            Reply::Guessed { mapping, doubts, questions, in_hand, fitting } => {
                self.take_guess(mapping, doubts, in_hand, fitting);
                self.questions.set(if self.is_guessed.get_untracked() { questions } else { Vec::new() });
            }
            Reply::Parted(parted) => {
                self.edit(|mapping| (mapping.input, mapping.records) = (parted.input, parted.records))
            }
            Reply::Expects(expect) if self.mapping.read_untracked().expect == expect => {}
            Reply::Expects(expect) => {
                self.mapping.update(|mapping| mapping.expect = expect);
                self.keep();
            }
            Reply::Matched(matched) => self.take_matches(matched),
            Reply::Output(view) => seen.output.set(Some(view)),
            Reply::Steps(shapes) => seen.shapes.set(shapes),
            Reply::Distributed { kind, place, distribution } => {
                seen.distribution.set(Some((kind, place, distribution)))
            }
            Reply::Compiled(Ok(tables)) => {
                seen.refusal.set(None);
                seen.tables.set(tables);
                self.ask_for_sure_matches();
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
            Reply::Taught(Ok(Taught { mapping, kind, remark, hints, questions })) => {
                let before = (self.mapping.get_untracked(), self.questions.get_untracked());
                self.answered.update_value(|answered| answered.push(before));
                self.edit(|current| (current.input, current.records) = (mapping.input, mapping.records));
                self.notice.set(remark.map(Notice::Info));
                self.hints.set_value(hints);
                self.questions.set(questions);
                self.focus.set(Focus::on_kind(kind));
            }
            Reply::Taught(Err(why)) => self.warn(why),
        }
    }

    fn take_guess(self, guess: Mapping, doubts: Vec<Diagnostic>, fit: Fit, mut fitting: Vec<String>) {
        let is_new_file = !untrack(|| self.is_mapped());
        let kept = self.kept.get_untracked().filter(|kept| is_new_file && !kept.records.is_empty() && *kept != guess);
        let suitable = kept.clone().filter(|_| fit == Fit::Good).or_else(|| self.saved_named(fitting.first()?));
        match (suitable, kept) {
            (Some(suitable), _) => {
                fitting.retain(|name| *name != suitable.name);
                self.take_up(suitable);
                self.notice.set(Some(Notice::Kept { others: fitting }));
            }
            (None, Some(_)) => {
                self.show(guess, true);
                self.notice.set(Some(Notice::Choice { fit, doubts }));
            }
            (None, None) => self.accept_guess(guess, doubts),
        }
    }

    pub fn accept_guess(self, guess: Mapping, doubts: Vec<Diagnostic>) {
        self.notice.set((!doubts.is_empty()).then_some(Notice::Doubts(doubts)));
        self.show(guess, true);
        self.keep();
    }

    /// Uses the kept mapping on a file that it does not fit as it stands.
    pub fn insist_on_kept(self) {
        self.kept.get_untracked().into_iter().for_each(|kept| self.take_up(kept));
    }
}
