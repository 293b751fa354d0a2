//! What the person is working on: the cursor, the focused part of the mapping, and the table on show.

use std::cmp::Reverse;
use std::ops::Range;

use fanfold_mapping::Record;

use crate::model::cursor::Spot;
use crate::model::state::State;

impl State {
    /// The focused one.
    pub fn record(&self) -> Option<&Record> {
        self.mapping.record(self.focus.record_type)
    }

    /// The record type and the place of the focused field.
    pub fn focused(&self) -> Option<(usize, usize)> {
        Some((self.focus.record_type, self.focus.field?)).filter(|focused| self.field(*focused).is_some())
    }

    /// Of the record types that write to a table: those that the first result is made of, and then the one with the
    /// most rows, or until that is known the deepest and widest.
    pub(crate) fn main_record_type(&self) -> Option<usize> {
        let record_types = self.mapping.record_types();
        let first = self.mapping.results.first().map(|result| self.mapping.lineage(&result.name)[0]);
        let rank = |&record_type: &usize| {
            let record = record_types[record_type].record;
            let count = self.seen.checked.summary.kinds.iter().find(|count| count.name == record.name);
            let rows = count.map(|count| count.rows + count.rejected);
            (
                record.table_name() == first,
                rows,
                record_types[record_type].depth,
                record.fields.len(),
                Reverse(record_type),
            )
        };
        (0..record_types.len())
            .filter(|&record_type| record_types[record_type].record.table_name().is_some())
            .max_by_key(rank)
    }

    /// The table on show: the one that was picked, or else the mapping's, or else the main one.
    pub fn shown_table(&self) -> Option<String> {
        let picked = self.picked_table.clone().or(self.mapping.output.table.clone());
        let picked = picked.map(|name| self.mapping.lineage(&name)[0].to_owned());
        let picked = picked.filter(|name| self.mapping.tables().contains(&name.as_str()));
        picked.or_else(|| self.mapping.record(self.main_record_type()?)?.table_name().map(String::from))
    }

    pub fn spot_at(&self, index: u64, position: u32) -> Option<Spot> {
        let reading = self.seen.readings.get(index)?;
        let record_type = reading.record_type?;
        // A delimiter goes with the value before it.
        let is_at = |range: &Range<u32>| !range.is_empty() && (range.start..=range.end).contains(&position);
        let place = if reading.fields.is_empty() {
            self.mapping.record(record_type)?.field_at(reading.nth, position)
        } else {
            reading.fields.iter().position(is_at)
        };
        Some((index, record_type, place?))
    }

    /// The text at some positions of a line in view.
    pub fn text_at(&self, index: u64, positions: Range<u32>) -> String {
        let runs = self.seen.lines.get(index).into_iter().flat_map(|line| &line.runs);
        let glyphs = runs.flat_map(|run| (run.position..).zip(run.text.chars()));
        glyphs.filter(|(position, _)| positions.contains(position)).map(|(_, character)| character).collect()
    }

    /// Where a value stands on its line.
    pub fn positions_of(&self, (index, record_type, place): Spot) -> Option<Range<u32>> {
        let on_line = self.seen.readings.get(index).and_then(|reading| reading.fields.get(place).cloned());
        on_line.or_else(|| self.field((record_type, place))?.range())
    }

    /// What the page calls the line at `index`. The pieces of a wrapped line share its `number`, so they are counted.
    pub fn number_shown(&self, index: u64, number: u64) -> u64 {
        if self.mapping.input.max_line_length.is_some() && number > 0 { index + 1 } else { number }
    }
}
