//! Moving about the file, with the viewer and the table in step.

use std::ops::Range;

use fanfold_protocol::{Place, Request, Target};

use crate::model::command::Command;
use crate::model::cursor::{Cursor, Focus, Spot};
use crate::model::screen::Notice;
use crate::model::state::State;

impl State {
    pub fn size_viewer(&mut self, lines: u32, positions: Range<u32>) {
        (self.viewport.lines, self.viewport.positions) = (lines.max(1), positions);
    }

    pub fn size_table(&mut self, rows: u32, columns: Range<usize>) {
        (self.viewport.rows, self.viewport.columns) = (rows.max(1), columns);
    }

    pub fn scroll_to(&mut self, top: u64) {
        (self.viewport.top, self.viewport.table_top) = (top, top);
    }

    pub fn scroll_table_to(&mut self, top: u64) {
        self.viewport.table_top = top;
    }

    /// An estimate of the file's length may have let the view run past its end.
    pub(crate) fn stay_within(&mut self, last: u64) {
        if self.viewport.top > last {
            self.scroll_to((last + 1).saturating_sub(self.viewport.lines.into()));
        }
        self.cursor.index = self.cursor.index.min(last);
    }

    /// Moves the cursor, brings its line into both views, and focuses the field under it.
    pub fn move_cursor(&mut self, cursor: Cursor) {
        let least = (cursor.index + 1).saturating_sub(self.viewport.lines.into());
        self.viewport.top = self.viewport.top.clamp(least, cursor.index);
        self.bring_row_into_view(cursor.index);
        (self.cursor, self.offer) = (cursor, None);
        self.dismiss_saved();
        self.focus_under_cursor();
    }

    /// Selects from where the cursor was, or its anchor is.
    pub fn select_to(&mut self, position: u32) {
        self.cursor = Cursor { position, anchor: self.cursor.anchor.or(Some(self.cursor.position)), ..self.cursor };
    }

    pub fn clear_selection(&mut self) {
        (self.cursor.anchor, self.offer) = (None, None);
    }

    fn bring_row_into_view(&mut self, index: u64) {
        let (in_view, top, rows) = (self.viewport.rows as usize, self.viewport.table_top, &self.seen.rows.1);
        let above = rows.partition_point(|row| row.index <= index);
        self.viewport.table_top = match above.checked_sub(in_view) {
            _ if index < top || (above == rows.len() && above > in_view) => index,
            Some(hidden) if hidden > 0 => rows[hidden].index,
            _ => top,
        };
    }

    pub(crate) fn focus_under_cursor(&mut self) {
        let Cursor { index, position, .. } = self.cursor;
        let reading = self.seen.readings.get(index).map(|reading| (reading.record_type, reading.nth));
        self.session.awaits_reading = reading.is_none();
        let Some((record_type, line)) = reading else { return };
        let held = (self.focus.record_type, self.focus.line, self.mapping.is_flat());
        let (record_type, line, is_taken) = record_type.map_or(held, |record_type| (record_type, line, true));
        let record = self.mapping.record(record_type);
        // The later lines of a block have no fixed place in it.
        let line = record.map_or(line, |record| line.min(record.lines));
        let field = self.spot_at(index, position).map(|(.., place)| place).or_else(|| record?.field_at(line, position));
        self.focus = Focus { record_type, line, field: field.filter(|_| is_taken), boundary: None };
    }

    /// Shows a place, in the middle of the viewer if it was out of sight.
    pub fn reveal(&mut self, place: &Place) {
        self.centre_on(place.index);
        self.move_cursor(Cursor { index: place.index, position: place.positions.start, anchor: None });
        self.found = Some(place.clone()).filter(|place| !place.positions.is_empty());
    }

    /// Shows where a cell's value stands in the text, and leaves the table as it is.
    pub fn show_source(&mut self, (index, record_type, place): Spot) {
        let position = self.positions_of((index, record_type, place)).map_or(0, |range| range.start);
        self.centre_on(index);
        (self.cursor, self.offer) = (Cursor { index, position, anchor: None }, None);
        self.focus_field(record_type, place);
    }

    fn centre_on(&mut self, index: u64) {
        let (top, in_view) = (self.viewport.top, u64::from(self.viewport.lines));
        if !(top..top + in_view).contains(&index) {
            let last_top = self.seen.extent.lines.max(index + 1).saturating_sub(in_view);
            self.viewport.top = index.saturating_sub(in_view / 2).min(last_top);
        }
    }

    /// By the number that the page shows.
    pub fn go_to_line(&mut self, number: u64) {
        if self.mapping.input.max_line_length.is_some() {
            let index = number.min(self.seen.extent.lines).saturating_sub(1);
            self.reveal(&Place { index, positions: 0..0 });
        } else {
            self.seek(Target::Number(number));
        }
    }

    pub fn seek(&mut self, target: Target) {
        let Cursor { index, position, .. } = self.cursor;
        // A search that has just found something goes on after it.
        let is_on_find =
            self.found.as_ref().is_some_and(|found| (found.index, found.positions.start) == (index, position));
        let (index, position, otherwise) = match &target {
            Target::Text { text, backward: true } => (index, position, format!("“{text}” is not above this place.")),
            Target::Text { text, .. } => {
                (index, position + u32::from(is_on_find), format!("“{text}” is not in the file."))
            }
            Target::Stray => (index + 1, 0, "Every line has a type.".into()),
            Target::Number(_) | Target::Last => (0, 0, "The file has no lines.".into()),
        };
        self.notice.take_if(|notice| matches!(notice, Notice::Info(_)));
        let request = Request::Seek { target, index, position };
        self.session.search = Some((request.clone(), otherwise));
        self.ask(request);
    }

    pub fn is_seeking(&self) -> bool {
        self.session.search.is_some()
    }

    pub fn focus_record_type(&mut self, record_type: usize) {
        self.focus = Focus::on_record_type(record_type);
    }

    pub fn focus_field(&mut self, record_type: usize, place: usize) {
        let line = self.field((record_type, place)).map_or(1, |field| field.line);
        self.focus = Focus { record_type, line, field: Some(place), boundary: None };
    }

    /// The focused record type's field at a position of the ruler, or with none no field.
    pub fn focus_position(&mut self, position: Option<u32>) {
        let field = position.and_then(|position| self.record()?.field_at(self.focus.line, position));
        (self.focus.field, self.focus.boundary) = (field, None);
    }

    pub fn focus_viewer(&mut self) {
        self.commands.push(Command::FocusViewer);
    }
}
