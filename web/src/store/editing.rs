//! Changes to the mapping.

use fanfold_mapping::{Change, Field, FieldType, Format, Input, Mapping, Placement, Record};
use fanfold_protocol::{Code, Hint, Lesson, Request};
use leptos::prelude::*;

use super::{Focus, History, Notice, Store};

/// What is left of a notice after an edit: the doubts that the edit has not answered.
fn still_holds(notice: Notice, mapping: &Mapping, same_input: bool) -> Option<Notice> {
    let Notice::Doubts(mut doubts) = notice else { return None };
    let is_text = |name: &str| {
        mapping
            .records
            .iter()
            .flat_map(|record| &record.fields)
            .any(|field| field.name == name && field.field_type == FieldType::Text)
    };
    doubts.retain(|doubt| doubt.place.field.as_deref().map_or(same_input, is_text));
    (!doubts.is_empty() && mapping.is_flat()).then_some(Notice::Doubts(doubts))
}

impl Store {
    pub fn edit(self, change: impl FnOnce(&mut Mapping)) {
        self.edit_as(None, change);
    }

    /// Edits of one `gesture` in a row are undone together.
    pub fn edit_as(self, gesture: Option<&'static str>, change: impl FnOnce(&mut Mapping)) {
        let before = self.mapping.get_untracked();
        let mut after = before.clone();
        change(&mut after);
        after.forget_missing();
        if after != before && self.admits_edit() {
            self.history.update(|history| history.record(before, gesture));
            // The open file is what an edited mapping is for, unless it has just been refused as another.
            let is_refused = untrack(|| self.unreadable()).is_some_and(|(why, _)| why.code == Code::OtherFile);
            let reads_anew =
                self.mapping.with_untracked(|old| old.input != after.input || old.records != after.records);
            self.adopt_as(after, reads_anew && !is_refused);
        }
    }

    /// The guess would overwrite an edit that came before it, so the person is told to make that one again.
    fn admits_edit(self) -> bool {
        let is_early = self.can_edit() && untrack(|| self.awaits_guess());
        self.missed_edit.set(is_early);
        self.can_edit() && !is_early
    }

    /// Has the engine work out an edit, which its reply then makes.
    fn ask_for_edit(self, request: &Request) {
        if self.admits_edit() {
            self.awaits_edit.set(true);
            self.ask(request);
        }
    }

    pub(super) fn adopt(self, mapping: Mapping) {
        self.adopt_as(mapping, false);
    }

    fn adopt_as(self, mapping: Mapping, is_edited: bool) {
        // The passes over the file start again only if what they find can have changed.
        let reads_alike = self.mapping.with_untracked(|old| {
            let (was, is) = (&old.output, &mapping.output);
            old.input == mapping.input
                && old.records == mapping.records
                && old.expect == mapping.expect
                && old.steps.is_empty() == mapping.steps.is_empty()
                && was.table == is.table
                && was.encoding_label() == is.encoding_label()
                && (was == is || ![was.format, is.format].contains(&Format::Fixed))
        });
        let same_input = self.mapping.with_untracked(|old| old.input == mapping.input);
        self.is_guessed.update(|is_guessed| *is_guessed &= same_input);
        self.notice
            .update(|notice| *notice = notice.take().and_then(|notice| still_holds(notice, &mapping, same_input)));
        let kinds = mapping.kinds();
        let mut focus = self.focus.get_untracked();
        match kinds.get(focus.kind).map(|kind| kind.record) {
            Some(record) => {
                focus.field = focus.field.filter(|&place| place < record.fields.len());
                focus.line = focus.line.clamp(1, record.lines.max(1));
            }
            None => focus = Focus::on_kind(0),
        }
        self.focus.set(focus);
        self.mapping.set(mapping);
        self.keep();
        if !reads_alike {
            self.send_mapping_as(is_edited);
        } else {
            let Mapping { output, steps, .. } = self.mapping.get_untracked();
            self.ask(&Request::SetOutput(output));
            self.ask(&Request::SetSteps(steps));
        }
    }

    pub fn end_gesture(self) {
        self.history.update_untracked(History::end_gesture);
    }

    pub fn undo(self) {
        self.travel(History::undo);
    }

    pub fn redo(self) {
        self.travel(History::redo);
    }

    fn travel(self, step: fn(&mut History, Mapping) -> Option<Mapping>) {
        let now = self.mapping.get_untracked();
        if let Some(mapping) = self.history.try_update(|history| step(history, now)).flatten() {
            self.focus.update(|focus| focus.boundary = None);
            let open = self
                .answered
                .with_value(|answered| Some(answered.iter().rfind(|(under, _)| *under == mapping)?.1.clone()));
            open.into_iter().for_each(|questions| self.questions.set(questions));
            self.adopt(mapping);
        }
    }

    pub fn edit_input(self, gesture: Option<&'static str>, change: impl FnOnce(&mut Input)) {
        self.edit_as(gesture, |mapping| change(&mut mapping.input));
    }

    /// Edits the focused record. A mapping with none gets one that takes every line.
    pub fn edit_record<T>(self, gesture: Option<&'static str>, change: impl FnOnce(&mut Record) -> T) -> Option<T> {
        let kind = self.focus.with_untracked(|focus| focus.kind);
        let mut outcome = None;
        self.edit_as(gesture, |mapping| {
            if mapping.records.is_empty() {
                mapping.records.push(Record::new("row", Vec::new()));
            }
            let count = |mapping: &Mapping| mapping.record(kind).map(|record| record.fields.len());
            let before = count(mapping);
            outcome = mapping.record_mut(kind).map(change);
            if count(mapping) != before {
                mapping.renumber_fields(kind);
            }
        });
        outcome
    }

    pub fn edit_field(self, gesture: Option<&'static str>, place: usize, change: impl FnOnce(&mut Field)) {
        self.edit_record(gesture, |record| record.fields.get_mut(place).map(change));
    }

    pub fn rename_field(self, place: usize, name: &str) {
        let (kind, name) = (self.focus.with_untracked(|focus| focus.kind), name.trim());
        let is_taken = |record: &Record| {
            record.fields.iter().enumerate().any(|(other, field)| other != place && field.name == name)
        };
        match untrack(|| self.with_record(is_taken)) {
            _ if name.is_empty() => self.warn("A field needs a name."),
            Some(true) => self.warn(format!("Another field is named “{name}”. Choose another name.")),
            _ if untrack(|| self.is_made_by_step(name)) => {
                self.warn(format!("A step makes a column named “{name}”. Choose another name."))
            }
            _ => self.edit(|mapping| mapping.rename_field(kind, place, name)),
        }
    }

    pub fn rename_kind(self, name: &str) {
        let (kind, name) = (self.focus.with_untracked(|focus| focus.kind), name.trim());
        match self.mapping.with_untracked(|mapping| mapping.kind_named(name)) {
            _ if name.is_empty() => self.warn("A kind of line needs a name."),
            Some(other) if other != kind => {
                self.warn(format!("Another kind of line is named “{name}”. Choose another name."))
            }
            _ => self.edit(|mapping| mapping.rename_kind(kind, name)),
        }
    }

    /// Applies the fix for a problem, unless the mapping has changed since it was offered.
    pub fn apply_fix(self, change: Change) {
        if matches!(change, Change::Input(_)) || self.seen.checked_is_current.get_untracked() {
            self.edit(|mapping| mapping.apply(change));
        }
    }

    /// The engine finds the notation: of `field_type`, or of the safest type.
    pub fn retype(self, places: Vec<usize>, field_type: Option<FieldType>) {
        self.retype_amends.set_value(field_type.is_none());
        self.ask_for_edit(&Request::Retype { kind: self.focus.with_untracked(|focus| focus.kind), places, field_type });
    }

    pub(super) fn take_types(self, changes: Vec<Change>) {
        let apply = |mapping: &mut Mapping| changes.into_iter().for_each(|change| mapping.apply(change));
        if !self.retype_amends.get_value() {
            return self.edit(apply);
        }
        let mut mapping = self.mapping.get_untracked();
        apply(&mut mapping);
        self.adopt(mapping);
    }

    /// Runs an edit that cuts fields anew, focuses the last of them, and has their types guessed.
    pub fn recut(self, cut: impl FnOnce(&mut Record, u32) -> Vec<usize>) {
        if untrack(|| self.is_delimited()) {
            return;
        }
        let line = self.focus.with_untracked(|focus| focus.line);
        let places = self.edit_record(None, |record| cut(record, line)).unwrap_or_default();
        if let Some(&place) = places.last() {
            self.focus.update(|focus| (focus.field, focus.boundary) = (Some(place), None));
            self.retype(places, None);
        }
    }

    /// Whether there are boundaries that this person may change.
    pub fn has_boundaries(self) -> bool {
        self.can_edit() && !self.is_delimited()
    }

    /// The engine makes the fields anew.
    pub fn part_by(self, delimiter: Option<char>, has_header: Option<bool>) {
        self.ask_for_edit(&Request::PartBy { delimiter, has_header });
    }

    /// Adds a boundary if there is none, and picks it up.
    pub fn pick_boundary(self, boundary: u32) {
        if !untrack(|| self.has_boundaries()) {
            return;
        }
        self.recut(|record, line| record.add_boundary(line, boundary));
        self.focus.update(|focus| focus.boundary = Some(boundary));
    }

    pub fn move_boundary(self, to: u32) {
        let Focus { line, boundary: Some(from), .. } = self.focus.get_untracked() else { return };
        let reached = self.edit_record(Some("boundary"), |record| record.move_boundary(line, from, to));
        self.focus.update(|focus| focus.boundary = reached);
    }

    pub fn make_field(self) {
        let Some(range) = self.cursor.get_untracked().selection() else { return };
        self.cursor.update(|cursor| cursor.anchor = None);
        self.recut(|record, line| vec![record.make_field(line, range)]);
    }

    pub fn remove_field(self, place: usize) {
        // A delimited column that no field took would reject its rows.
        match untrack(|| {
            self.is_delimited()
                && self.with_record(|record| {
                    record.fields.get(place).is_some_and(|field| field.origin().is_none() && !field.skip)
                }) == Some(true)
        }) {
            true => self.edit_field(None, place, |field| field.skip = true),
            false => drop(self.edit_record(None, |record| record.remove_field(place))),
        }
        self.focus.update(|focus| focus.field = None);
    }

    /// Removes the picked boundary, or else the focused field.
    pub fn remove_focused(self) {
        match self.focus.get_untracked() {
            Focus { boundary: Some(boundary), .. } => {
                self.recut(|record, line| record.remove_boundary(line, boundary).into_iter().collect())
            }
            Focus { field: Some(place), .. } => self.remove_field(place),
            _ => {}
        }
    }

    pub fn teach(self, lesson: Lesson) {
        if !untrack(|| self.has_boundaries()) {
            return;
        }
        if let Some(refusal) = self.seen.refusal.get_untracked() {
            return self.warn(format!("Mend the mapping first: {refusal}"));
        }
        self.ask_for_edit(&Request::Teach {
            index: self.cursor.get_untracked().index,
            lesson,
            earlier: self.hints.get_value(),
        });
    }

    pub fn answer(self, hint: Hint) {
        self.ask_for_edit(&Request::Answer { hint, earlier: self.hints.get_value() });
    }

    pub fn move_kind(self, kind: usize, placement: Placement) {
        let mut moved = None;
        self.edit(|mapping| moved = mapping.move_kind(kind, placement));
        self.focus.set(Focus::on_kind(moved.unwrap_or(kind)));
    }

    pub fn shift(self, by: i32) {
        let mut outcome = Ok(());
        self.edit(|mapping| outcome = mapping.shift(by));
        outcome.unwrap_or_else(|error| self.warn(format!("Nothing was moved: {error}.")));
    }
}
