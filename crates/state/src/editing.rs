//! Changes to the mapping.
//!
//! A person's edit goes through `replace`, which makes a step of undo and stores the work. Below that, `adopt` tells
//! the preview, and has the file read again only if the result can differ. A new key of the output that can reject a
//! row must be added to that comparison, or the counts on screen go stale.

use fanfold_mapping::{Change, Field, FieldType, Format, Input, Mapping, Placement, Record, Role};
use fanfold_protocol::{Code, Request};

use crate::model::cursor::Focus;
use crate::model::download::Download;
use crate::model::state::State;

/// Steps of undo in which a new field's positions are looked up, for the type that they had.
const STEPS_FOR_TYPES: usize = 10;

impl State {
    pub fn edit(&mut self, change: impl FnOnce(&mut Mapping)) {
        self.edit_as(None, change);
    }

    /// Edits of one `gesture` in a row are undone together.
    pub fn edit_as(&mut self, gesture: Option<&'static str>, change: impl FnOnce(&mut Mapping)) {
        let mut after = self.mapping.clone();
        change(&mut after);
        self.replace(gesture, after);
    }

    pub(crate) fn replace(&mut self, gesture: Option<&'static str>, mut after: Mapping) {
        if let [table] = self.mapping.tables()[..] {
            after.pin_steps_to(table);
        }
        after.forget_missing();
        if after == self.mapping || !self.can_edit() {
            return;
        } else if self.awaits_guess() {
            self.early.base.get_or_insert(std::mem::replace(&mut self.mapping, after));
            return;
        }
        self.remember(gesture);
        // The open file is what an edited mapping is for, unless it has just been refused as another.
        let is_refused = self.unreadable().is_some_and(|(why, _)| why.code == Code::OtherFile);
        if is_refused {
            self.session.refused.get_or_insert_with(|| self.mapping.clone());
        }
        let reads_anew = self.mapping.input != after.input || self.mapping.records != after.records;
        let was = &self.mapping.output;
        let is_work = reads_anew
            || (&self.mapping.steps, &self.mapping.results) != (&after.steps, &after.results)
            || (&was.fields, &was.workbook) != (&after.output.fields, &after.output.workbook);
        self.work.is_worked_on |= is_work;
        self.adopt(after, reads_anew && !is_refused);
        self.keep_work();
    }

    /// Has the engine work out an edit, which its reply then makes.
    pub(crate) fn ask_for_edit(&mut self, request: Request) {
        if self.awaits_guess() {
            self.early.request = Some(request);
        } else if self.can_edit() {
            self.session.awaits_edit = true;
            self.ask(request);
        }
    }

    /// With `is_edited`, the mapping is to expect files like this one.
    pub(crate) fn adopt(&mut self, mapping: Mapping, is_edited: bool) {
        let (old, was, is) = (&self.mapping, &self.mapping.output, &mapping.output);
        // The passes over the file start again only if what they find can have changed.
        let reads_alike = old.input == mapping.input
            && old.records == mapping.records
            && old.expect == mapping.expect
            && old.has_steps() == mapping.has_steps()
            && was.table == is.table
            && was.encoding_label() == is.encoding_label()
            && (was == is || ![was.format, is.format].contains(&Format::Fixed));
        self.work.follow(old, &mapping);
        match mapping.record(self.focus.record_type) {
            Some(record) => {
                self.focus.field = self.focus.field.filter(|&place| place < record.fields.len());
                self.focus.line = self.focus.line.clamp(1, record.lines.max(1));
            }
            None => self.focus = Focus::on_record_type(0),
        }
        (self.mapping, self.notice, self.portal.has_imported) = (mapping, None, false);
        self.download.take_if(|download| matches!(download, Download::Failed(_)));
        self.keep();
        if reads_alike {
            self.session.asked.retain(|request| !matches!(request, Request::Output { .. }));
            self.ask(Request::SetOutput(self.mapping.output.clone()));
            self.ask(Request::SetSteps(self.mapping.steps.clone(), self.mapping.results.clone()));
        } else {
            self.send_mapping(is_edited);
        }
    }

    pub fn edit_input(&mut self, gesture: Option<&'static str>, change: impl FnOnce(&mut Input)) {
        self.edit_as(gesture, |mapping| change(&mut mapping.input));
        self.work.has_own_input = true;
    }

    /// A header names the fields, so the engine has to read it.
    pub fn set_header(&mut self, has_header: bool) {
        match self.mapping.input.delimiter {
            None if has_header => self.ask_for_edit(Request::NameColumns),
            None => self.edit_input(None, |input| input.header = false),
            delimiter => self.ask_for_edit(Request::PartBy { delimiter, has_header: Some(has_header) }),
        }
    }

    /// The engine makes the fields anew.
    pub fn part_by(&mut self, delimiter: Option<char>) {
        self.ask_for_edit(Request::PartBy { delimiter, has_header: None });
    }

    /// Keeps only how bytes become lines.
    pub fn start_empty(&mut self) {
        let input = Input { delimiter: None, section: None, ..self.mapping.input.without_head() };
        self.show(Mapping { input, ..Mapping::default() });
        self.notice = None;
        self.keep();
    }

    /// Edits the focused record. A mapping with none gets one that takes every line.
    pub fn edit_record<T>(
        &mut self,
        gesture: Option<&'static str>,
        change: impl FnOnce(&mut Record) -> T,
    ) -> Option<T> {
        let (record_type, mut outcome) = (self.focus.record_type, None);
        self.edit_as(gesture, |mapping| {
            if mapping.records.is_empty() {
                mapping.records.push(Record::new("row", Vec::new()));
            }
            let count = |mapping: &Mapping| mapping.record(record_type).map(|record| record.fields.len());
            let before = count(mapping);
            outcome = mapping.record_mut(record_type).map(change);
            if count(mapping) != before {
                mapping.renumber_fields(record_type);
            }
        });
        outcome
    }

    pub fn edit_field(&mut self, gesture: Option<&'static str>, place: usize, change: impl FnOnce(&mut Field)) {
        let line_end = self.record().and_then(|record| self.line_end_within(record.fields.get(place)?));
        let change = |field: &mut Field| {
            let had_none = field.notation.implied_decimals.is_none();
            change(field);
            // The guess leaves a last number room to grow, but implied decimals are counted from its column's end.
            let gains_decimals = had_none && field.notation.implied_decimals.is_some();
            if gains_decimals && let Some((range, end)) = field.range().zip(line_end) {
                field.set_length(Some(end.saturating_sub(range.start).max(1)));
            }
        };
        self.edit_record(gesture, |record| record.fields.get_mut(place).map(change));
    }

    /// Where the lines in view end, if all that reach the field end at one place inside it.
    fn line_end_within(&self, field: &Field) -> Option<u32> {
        let (range, seen) = (field.range()?, &self.seen);
        let has_field = |index: u64| {
            seen.readings
                .get(index)
                .is_some_and(|reading| (reading.record_type, reading.nth) == (Some(self.focus.record_type), field.line))
        };
        let lines = (seen.lines.first..).zip(&seen.lines.items).filter(|(index, _)| has_field(*index));
        let mut ends = lines.map(|(_, line)| line.width).filter(|end| *end > range.start);
        ends.next().filter(|first| *first < range.end && ends.all(|end| end == *first))
    }

    pub fn rename_field(&mut self, place: usize, name: &str) {
        let (record_type, name) = (self.focus.record_type, name.trim());
        let mut fields = self.record().into_iter().flat_map(|record| &record.fields).enumerate();
        if name.is_empty() {
            self.warn("A column needs a name.");
        } else if fields.any(|(other, field)| other != place && field.name == name) {
            self.warn(format!("Another column is named “{name}”. Choose another name."));
        } else if self.is_made_by_step(name) {
            self.warn(format!("A step makes a column named “{name}”. Choose another name."));
        } else {
            self.edit(|mapping| mapping.rename_field(record_type, place, name));
        }
    }

    pub fn rename_record_type(&mut self, name: &str) {
        let (record_type, name) = (self.focus.record_type, name.trim());
        match self.mapping.record_type_named(name) {
            _ if name.is_empty() => self.warn("A line type needs a name."),
            Some(other) if other != record_type => {
                self.warn(format!("Another line type is named “{name}”. Choose another name."))
            }
            _ => self.edit(|mapping| mapping.rename_record_type(record_type, name)),
        }
    }

    /// Only data has a key, so a line type that becomes data again gets back the one that it last had.
    pub fn set_role(&mut self, role: Role, above: bool) {
        let Some(name) = self.record().map(|record| record.name.clone()) else { return };
        let earlier = self.history.mappings().filter_map(|mapping| mapping.record(mapping.record_type_named(&name)?));
        let key =
            earlier.filter(|record| role == Role::Data && record.role == role).map(|record| record.key.clone()).next();
        self.edit_record(None, |record| {
            (record.role, record.above, record.key) = (role, above, key.unwrap_or_default())
        });
    }

    /// Applies the fix for a problem, unless the mapping has changed since it was offered.
    pub fn apply_fix(&mut self, change: Change) {
        if matches!(change, Change::Input(_)) || self.seen.checked_is_current {
            self.edit(|mapping| mapping.apply(change));
        }
    }

    /// The engine finds the notation: of `field_type`, or of the safest type.
    pub fn retype(&mut self, places: Vec<usize>, field_type: Option<FieldType>) {
        self.session.retype_amends = field_type.is_none();
        self.ask_for_edit(Request::Retype { record_type: self.focus.record_type, places, field_type });
    }

    pub(crate) fn take_types(&mut self, changes: Vec<Change>) {
        let mut mapping = self.mapping.clone();
        changes.into_iter().for_each(|change| mapping.apply(change));
        if self.session.retype_amends {
            self.adopt(mapping, false);
            self.keep_work();
        } else {
            self.replace(None, mapping);
        }
    }

    /// Runs an edit that cuts fields anew, and focuses the last of them. Each gets the type that its positions last had,
    /// or else a guessed one.
    pub fn recut(&mut self, cut: impl FnOnce(&mut Record, u32) -> Vec<usize>) {
        if self.is_delimited() {
            return;
        }
        let Focus { record_type, line, .. } = self.focus;
        let records = self.history.mappings().filter_map(|mapping| mapping.record(record_type));
        let is_typed = |field: &&Field| field.field_type != FieldType::Text && field.line == line;
        let same_input = self.history.mappings().take_while(|mapping| mapping.input == self.mapping.input).count();
        let typed: Vec<Field> = records
            .take(same_input.min(STEPS_FOR_TYPES))
            .flat_map(|record| &record.fields)
            .filter(is_typed)
            .cloned()
            .collect();
        let places = self.edit_record(None, |record| {
            let places = cut(record, line);
            for &place in &places {
                let field = &mut record.fields[place];
                if let Some(known) =
                    typed.iter().find(|known| known.place == field.place && field.field_type == FieldType::Text)
                {
                    *field = field.read_as(known);
                }
            }
            places
        });
        let mut places = places.unwrap_or_default();
        if let Some(&place) = places.last() {
            (self.focus.field, self.focus.boundary) = (Some(place), None);
            places.retain(|&place| {
                self.field((record_type, place)).is_some_and(|field| field.field_type == FieldType::Text)
            });
            self.retype(places, None);
        }
    }

    /// Whether there are boundaries that this person may change.
    pub fn has_boundaries(&self) -> bool {
        self.can_edit() && !self.is_delimited()
    }

    /// Adds a boundary if there is none, and picks it up.
    pub fn pick_boundary(&mut self, boundary: u32) {
        if self.has_boundaries() {
            self.recut(|record, line| record.add_boundary(line, boundary));
            (self.focus.boundary, self.offer) = (Some(boundary), None);
        }
    }

    pub fn move_boundary(&mut self, to: u32) {
        let Focus { line, boundary: Some(from), .. } = self.focus else { return };
        self.focus.boundary = self.edit_record(Some("boundary"), |record| record.move_boundary(line, from, to));
    }

    pub fn remove_field(&mut self, place: usize) {
        let is_cell = |field: &Field| self.is_delimited() && field.origin().is_none() && !field.skip;
        // A delimited column that no field took would reject its rows.
        if self.field((self.focus.record_type, place)).is_some_and(is_cell) {
            self.edit_field(None, place, |field| field.skip = true);
        } else {
            self.edit_record(None, |record| record.remove_field(place));
        }
        self.focus.field = None;
    }

    /// Removes the picked boundary, or else the focused field.
    pub fn remove_focused(&mut self) {
        match self.focus {
            Focus { boundary: Some(boundary), .. } => {
                self.recut(|record, line| record.remove_boundary(line, boundary).into_iter().collect())
            }
            Focus { field: Some(place), .. } => self.remove_field(place),
            _ => {}
        }
    }

    /// Swaps two fields in the table's order.
    pub fn swap_fields(&mut self, place: usize, other: Option<usize>) {
        let goes_by_order = self.is_delimited() && !self.mapping.input.header;
        let swapped = self.edit_record(None, |record| {
            // Each must keep its column.
            let mut last = 0;
            for field in record.fields.iter_mut().filter(|field| goes_by_order && field.origin().is_none()) {
                last = field.start().unwrap_or(last + 1);
                field.set_start(Some(last));
            }
            other.filter(|&other| other < record.fields.len()).inspect(|&other| record.fields.swap(place, other))
        });
        self.focus.field = swapped.flatten().or(Some(place));
    }

    pub fn move_record_type(&mut self, record_type: usize, placement: Placement) {
        let mut moved = None;
        self.edit(|mapping| moved = mapping.move_record_type(record_type, placement));
        self.focus = Focus::on_record_type(moved.unwrap_or(record_type));
    }

    /// Makes the selected positions a group that repeats within the line.
    pub fn make_group(&mut self) {
        let Some(positions) = self.cursor.selection() else {
            return self.warn("First select the text of the whole group, on any one line.");
        };
        let (record_type, mut group) = (self.focus.record_type, None);
        self.edit(|mapping| group = mapping.make_group(record_type, positions));
        self.focus = group.map_or(self.focus, Focus::on_record_type);
    }

    pub fn shift(&mut self, by: i32) {
        let mut outcome = Ok(());
        self.edit(|mapping| outcome = mapping.shift(by));
        if let Err(error) = outcome {
            self.warn(format!("Nothing was moved: {error}."));
        }
    }
}
