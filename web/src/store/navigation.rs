//! Moving about the file, with the viewer and the table in step.

use fanfold_protocol::{Place, Request, Target};
use leptos::prelude::*;

use super::{Cursor, Focus, Notice, Spot, Store};

/// Where the viewer and the table stand.
#[derive(Clone, Copy, Default)]
pub struct Scroll {
    pub top: RwSignal<u64>,
    pub lines_in_view: RwSignal<u32>,
    pub table_top: RwSignal<u64>,
    pub rows_in_view: RwSignal<u32>,
}

impl Store {
    pub fn scroll_to(self, top: u64) {
        self.scroll.top.set(top);
        self.scroll.table_top.set(top);
    }

    /// An estimate of the file's length may have let the view run past its end.
    pub(super) fn stay_within(self, last: u64) {
        if self.scroll.top.get_untracked() > last {
            self.scroll_to((last + 1).saturating_sub(self.scroll.lines_in_view.get_untracked().into()));
        }
        if self.cursor.get_untracked().index > last {
            self.cursor.update(|cursor| cursor.index = last);
        }
    }

    /// Moves the cursor, brings its line into both views, and focuses the field under it.
    pub fn move_cursor(self, cursor: Cursor) {
        let (top, in_view) =
            (self.scroll.top.get_untracked(), u64::from(self.scroll.lines_in_view.get_untracked().max(1)));
        self.scroll.top.set(top.clamp((cursor.index + 1).saturating_sub(in_view), cursor.index));
        self.bring_row_into_view(cursor.index);
        self.cursor.set(cursor);
        self.hover.set(None);
        self.focus_under_cursor();
    }

    fn bring_row_into_view(self, index: u64) {
        let in_view = self.scroll.rows_in_view.get_untracked().max(1) as usize;
        let top = self.scroll.table_top.get_untracked();
        let new_top = self.seen.rows.with_untracked(|(_, rows)| {
            let above = rows.partition_point(|row| row.index <= index);
            match above.checked_sub(in_view) {
                _ if index < top || (above == rows.len() && above > in_view) => index,
                Some(hidden) if hidden > 0 => rows[hidden].index,
                _ => top,
            }
        });
        self.scroll.table_top.set(new_top);
    }

    pub(super) fn focus_under_cursor(self) {
        let Cursor { index, position, .. } = self.cursor.get_untracked();
        let reading = self
            .seen
            .readings
            .with_untracked(|readings| readings.get(index).map(|reading| (reading.kind, reading.nth)));
        self.awaits_reading.set_value(reading.is_none());
        let Some((kind, line)) = reading else { return };
        let held = self.focus.get_untracked();
        let is_flat = self.mapping.with_untracked(|mapping| mapping.is_flat());
        let (kind, line, is_taken) = kind.map_or((held.kind, held.line, is_flat), |kind| (kind, line, true));
        // The later lines of a block have no fixed place in it.
        let line =
            self.mapping.with_untracked(|mapping| mapping.record(kind).map_or(line, |record| line.min(record.lines)));
        let in_columns = || self.mapping.with_untracked(|mapping| mapping.record(kind)?.field_at(line, position));
        let field =
            untrack(|| self.spot_at(index, position)).map(|(.., place)| place).or_else(in_columns).filter(|_| is_taken);
        self.focus.set(Focus { kind, line, field, boundary: None });
    }

    /// Shows a place, in the middle of the viewer if it was out of sight.
    pub fn reveal(self, place: &Place) {
        self.centre_on(place.index);
        let Place { index, ref positions } = *place;
        self.move_cursor(Cursor { index, position: positions.start, anchor: None });
        self.found.set(Some(place.clone()).filter(|_| !positions.is_empty()));
    }

    /// Shows where a cell's value stands in the text, and leaves the table as it is.
    pub fn show_source(self, (index, kind, place): Spot) {
        let position = untrack(|| self.positions_of((index, kind, place))).map_or(0, |range| range.start);
        self.centre_on(index);
        self.cursor.set(Cursor { index, position, anchor: None });
        self.focus_field(kind, place);
    }

    fn centre_on(self, index: u64) {
        let (top, in_view) = (self.scroll.top.get_untracked(), u64::from(self.scroll.lines_in_view.get_untracked()));
        if !(top..top + in_view).contains(&index) {
            let last_top =
                self.seen.extent.with_untracked(|extent| extent.lines).max(index + 1).saturating_sub(in_view);
            self.scroll.top.set(index.saturating_sub(in_view / 2).min(last_top));
        }
    }

    pub fn seek(self, target: Target) {
        let Cursor { index, position, .. } = self.cursor.get_untracked();
        // A search that has just found something goes on after it.
        let is_on_find = self.found.with_untracked(|found| {
            found.as_ref().is_some_and(|found| (found.index, found.positions.start) == (index, position))
        });
        let (index, position, otherwise) = match &target {
            Target::Text { text, backward: true } => (index, position, format!("“{text}” is not above this place.")),
            Target::Text { text, .. } => {
                (index, position + u32::from(is_on_find), format!("“{text}” is not in the file."))
            }
            Target::Stray => (index + 1, 0, "Every line has a kind.".into()),
            Target::Number(_) | Target::Last => (0, 0, "The file has no lines.".into()),
        };
        if self.notice.with_untracked(|notice| matches!(notice, Some(Notice::Info(_)))) {
            self.notice.set(None);
        }
        self.if_not_found.set(Some(otherwise));
        self.ask(&Request::Seek { target, index, position });
    }

    pub fn is_seeking(self) -> bool {
        self.if_not_found.with(Option::is_some)
    }

    pub fn focus_field(self, kind: usize, place: usize) {
        let line =
            self.mapping.with_untracked(|mapping| Some(mapping.record(kind)?.fields.get(place)?.line)).unwrap_or(1);
        self.focus.set(Focus { kind, line, field: Some(place), boundary: None });
    }

    pub fn focus_viewer(self) {
        if let Some(viewer) = self.viewer.get_untracked() {
            let _ = viewer.focus();
        }
    }
}
