//! Rows for the groups that occur in a line. They follow its own row in the batch, and share its fate.

use super::assemble::Assembler;
use crate::batch::LineEntry;
use crate::fault::Fault;
use crate::gaps::text_in;
use crate::occurs::Walk;

/// Faults of one line that are kept; a wrong layout makes one of every occurrence.
const FAULTS: usize = 100;

impl Assembler<'_> {
    /// As [`cut`](Self::cut), for a record type with groups. Gives the line's own row.
    #[inline(never)]
    pub fn cut_with_occurrences(&mut self, record_type: usize, parent: u32, entry: &mut LineEntry) -> u32 {
        let (line, expansion) = (&self.window.at(0).line, &mut self.buffers.expansion);
        let is_whole = self.program.input.has_records();
        expansion.lay_out(Walk { types: &self.program.types, line, is_whole, wants_unused: false }, record_type);
        let fault =
            expansion.fault.take().or_else(|| text_in(&expansion.gaps, line).map(|text| Fault::unmapped(line, text)));
        self.buffers.faults.extend(fault.map(|fault| (0, fault)));
        self.state.batch.add_field_positions(expansion.ranges.iter().cloned());

        self.buffers.occurrence = Some(0);
        let row = self.cut(record_type, parent, entry);
        let own_weight = self.buffers.weight;
        // By occurrence: the bytes that a flat row repeats of it and of the occurrences that it is in.
        let mut weights = vec![own_weight];
        for number in 1..self.buffers.expansion.occurrences.len() {
            let occurrence = self.buffers.expansion.occurrences[number];
            self.buffers.occurrence = Some(number);
            let added = self.cut(occurrence.record_type, row + occurrence.holder as u32, entry);
            debug_assert_eq!(added, row + number as u32);
            self.buffers.faults.truncate(FAULTS);
            self.state.batch.weight += weights[occurrence.holder];
            weights
                .push(weights[occurrence.holder] + self.buffers.weight - self.inherited_weight(occurrence.record_type));
        }
        (self.buffers.occurrence, self.buffers.weight) = (None, own_weight);
        entry.occurrences = self.buffers.expansion.occurrences.len() as u32 - 1;
        row
    }

    /// Calls `each` with the record type and row of every occurrence that a total covers, unless the line is a reject.
    pub fn for_counted_occurrences(&mut self, entry: &LineEntry, each: fn(&mut Self, usize, u32, u64)) {
        for row in entry.row + 1..=entry.row + entry.occurrences {
            let record_type = usize::from(self.state.batch.rows[row as usize].record_type);
            if self.buffers.faults.is_empty() && !self.program.types[record_type].feeds.is_empty() {
                each(self, record_type, row, entry.number);
            }
        }
    }
}
