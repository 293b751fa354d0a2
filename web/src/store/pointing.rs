//! What the person is working on: the cursor, the focused part of the mapping, and the table on show.

use std::ops::Range;

use fanfold_mapping::{Field, Mapping, Record};
use leptos::prelude::*;

use super::Store;

/// A place in the viewer. With an anchor, the positions from it to the cursor are selected.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cursor {
    pub index: u64,
    pub position: u32,
    pub anchor: Option<u32>,
}

impl Cursor {
    pub fn selection(self) -> Option<Range<u32>> {
        self.anchor.map(|anchor| anchor.min(self.position)..anchor.max(self.position) + 1)
    }
}

/// The part of the mapping that is being worked on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    pub kind: usize,
    /// The line of the record whose fields the ruler shows, from 1.
    pub line: u32,
    pub field: Option<usize>,
    pub boundary: Option<u32>,
}

impl Default for Focus {
    fn default() -> Self {
        Self::on_kind(0)
    }
}

impl Focus {
    pub fn on_kind(kind: usize) -> Self {
        Self { kind, line: 1, field: None, boundary: None }
    }
}

/// One value's source: its line's index, its kind and its field's place.
pub type Spot = (u64, usize, usize);

/// The first of the deepest kinds that write to a table.
pub(super) fn deepest_with_table(mapping: &Mapping) -> Option<usize> {
    let kinds = mapping.kinds();
    (0..kinds.len())
        .filter(|&kind| kinds[kind].record.table_name().is_some())
        .min_by_key(|&kind| std::cmp::Reverse(kinds[kind].depth))
}

impl Store {
    pub fn with_record<T>(self, read: impl FnOnce(&Record) -> T) -> Option<T> {
        let kind = self.focus.with(|focus| focus.kind);
        self.mapping.with(|mapping| mapping.record(kind).map(read))
    }

    pub fn with_field<T>(self, read: impl FnOnce(&Field) -> T) -> Option<T> {
        let place = self.focus.with(|focus| focus.field)?;
        self.with_record(|record| record.fields.get(place).map(read))?
    }

    /// The table on show: the one that was picked, or else the mapping's, or else the deepest.
    pub fn shown_table(self) -> Option<String> {
        self.mapping.with(|mapping| {
            let picked = self
                .picked_table
                .get()
                .or(mapping.output.table.clone())
                .filter(|name| mapping.tables().contains(&name.as_str()));
            picked.or_else(|| mapping.record(deepest_with_table(mapping)?)?.table_name().map(String::from))
        })
    }

    pub fn hover_over(self, spot: Option<Spot>) {
        if self.hover.get_untracked() != spot {
            self.hover.set(spot);
        }
    }

    /// The value that is pointed at, or else the one under the cursor.
    pub fn spot(self) -> Option<Spot> {
        self.hover.get().or_else(|| {
            let Cursor { index, position, .. } = self.cursor.get();
            self.spot_at(index, position)
        })
    }

    pub fn spot_at(self, index: u64, position: u32) -> Option<Spot> {
        self.seen.readings.with(|readings| {
            let reading = readings.get(index)?;
            // A delimiter goes with the value before it.
            let in_cell = || {
                reading
                    .fields
                    .iter()
                    .position(|range| !range.is_empty() && (range.start..=range.end).contains(&position))
            };
            let place = self.mapping.with(|mapping| mapping.record(reading.kind?)?.field_at(reading.nth, position));
            Some((index, reading.kind?, if reading.fields.is_empty() { place } else { in_cell() }?))
        })
    }

    /// The text at some positions of a line in view.
    pub fn text_at(self, index: u64, positions: Range<u32>) -> String {
        self.seen.lines.with(|lines| {
            let glyphs = lines
                .get(index)
                .into_iter()
                .flat_map(|line| &line.runs)
                .flat_map(|run| (run.position..).zip(run.text.chars()));
            glyphs.filter(|(position, _)| positions.contains(position)).map(|(_, character)| character).collect()
        })
    }

    /// Where a value stands on its line.
    pub fn positions_of(self, (index, kind, place): Spot) -> Option<Range<u32>> {
        let on_line = self.seen.readings.with(|readings| readings.get(index)?.fields.get(place).cloned());
        on_line.or_else(|| self.mapping.with(|mapping| mapping.record(kind)?.fields.get(place)?.range()))
    }
}
