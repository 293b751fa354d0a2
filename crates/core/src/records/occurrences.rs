//! Rows for the groups that occur in a line. They follow its own row in the batch, and share its fate.

use super::assemble::Assembler;
use crate::batch::LineEntry;
use crate::fault::Fault;
use crate::gaps::text_in;
use crate::occurs::Walk;

/// Faults of one line that are kept; a wrong layout makes one of every occurrence.
const FAULTS: usize = 100;

impl Assembler<'_> {
    /// As [`cut`](Self::cut), for a kind with groups. Gives the line's own row.
    #[inline(never)]
    pub fn cut_with_occurrences(&mut self, kind: usize, parent: u32, entry: &mut LineEntry) -> u32 {
        let (line, spread) = (&self.window.at(0).line, &mut self.buffers.spread);
        let is_whole = self.program.input.has_records();
        spread.lay_out(Walk { kinds: &self.program.kinds, line, is_whole, wants_unused: false }, kind);
        let fault = spread.fault.take().or_else(|| text_in(&spread.gaps, line).map(|text| Fault::unmapped(line, text)));
        self.buffers.faults.extend(fault.map(|fault| (0, fault)));
        self.state.batch.add_field_positions(spread.ranges.iter().cloned());

        self.buffers.slot = Some(0);
        let row = self.cut(kind, parent, entry);
        let own_weight = self.buffers.weight;
        // By slot: the bytes that a flat row repeats of it and of the slots that it is in.
        let mut weights = vec![own_weight];
        for number in 1..self.buffers.spread.slots.len() {
            let slot = self.buffers.spread.slots[number];
            self.buffers.slot = Some(number);
            let added = self.cut(slot.kind, row + slot.holder as u32, entry);
            debug_assert_eq!(added, row + number as u32);
            self.buffers.faults.truncate(FAULTS);
            self.state.batch.weight += weights[slot.holder];
            weights.push(weights[slot.holder] + self.buffers.weight - self.inherited_weight(slot.kind));
        }
        (self.buffers.slot, self.buffers.weight) = (None, own_weight);
        entry.occurrences = self.buffers.spread.slots.len() as u32 - 1;
        row
    }

    /// Calls `each` with the kind and row of every occurrence that a total covers, unless the line is a reject.
    pub fn for_counted_occurrences(&mut self, entry: &LineEntry, each: fn(&mut Self, usize, u32, u64)) {
        for row in entry.row + 1..=entry.row + entry.occurrences {
            let kind = usize::from(self.state.batch.rows[row as usize].kind);
            if self.buffers.faults.is_empty() && !self.program.kinds[kind].feeds.is_empty() {
                each(self, kind, row, entry.number);
            }
        }
    }
}
