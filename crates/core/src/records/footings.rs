//! Footings, whose values go up to the rows above them.
//!
//! Those rows point at an empty row of the footing's record type, as they do at a page heading. The footing fills it
//! in.

use fanfold_mapping::limits;
use fanfold_values::Span;

use super::assemble::Assembler;
use super::state::PageRecord;
use crate::batch::{Amendment, Fate, LineEntry, NONE, Revision};
use crate::fault::{Cause, Fault};

impl Assembler<'_> {
    fn footing_mark(&self, shared: usize) -> usize {
        limits::DEPTH + self.program.checks.len() + shared
    }

    /// Before a row of `record_type` is cut.
    #[inline(never)]
    pub fn await_footings(&mut self, record_type: usize, number: u64) {
        for &shared in &self.program.types[record_type].footings {
            if self.state.pages[shared].awaited_since.is_some() {
                continue;
            }
            let (footing, index, batch) = (self.program.pages_and_footings[shared], self.now(), &mut self.state.batch);
            batch.columns[footing].iter_mut().for_each(|column| column.push(Span::NULL));
            let row = batch.add_row(footing, index, NONE, 0);
            self.state.pages[shared] = PageRecord { row, awaited_since: Some((index, number)), ..PageRecord::NONE };
            self.state.list_pages();
            self.mark_sums(self.footing_mark(shared));
        }
    }

    #[inline(never)]
    pub fn take_footing(&mut self, record_type: usize, entry: &mut LineEntry) {
        let (compiled, shared) = (&self.program.types[record_type], self.program.shared_number(record_type));
        self.give_up_above(None);
        self.close_from(compiled.depth, None);
        let row = self.cut(record_type, self.parent_row(record_type), entry);
        (entry.fate, entry.row, self.state.stray) = (Fate::Joined, row, None);
        self.depend_on(self.state.open.last().and_then(|parent| parent.rejected));
        if let Some(line) = self.rejected_for() {
            self.give_up_footing(shared, Some(line));
        }
        let awaited = std::mem::replace(&mut self.state.pages[shared], PageRecord::NONE);
        if let Some((index, _)) = awaited.awaited_since {
            let batch = &mut self.state.batch;
            (0..compiled.columns.len()).for_each(|column| *batch.cell(awaited.row, column) = *batch.cell(row, column));
            if index < batch.first {
                let change = Revision::Values { record_type, values: self.values_of(row, record_type) };
                self.waiting.amend(Amendment { lines: index..self.now(), change });
            }
            self.state.list_pages();
        }
        // A total that differs says nothing against the other values.
        self.settle_totals(record_type, row, entry.number);
    }

    /// Of the footings under a record that closes, or at the top level.
    pub fn give_up_footings(&mut self, parent: Option<usize>, after: Option<u64>) {
        for (shared, &record_type) in self.program.pages_and_footings.iter().enumerate() {
            if self.program.types[record_type].parent == parent {
                self.give_up_footing(shared, after);
            }
        }
    }

    /// The rows that wait for a footing will get none. `after` is a rejected line that was it, or may have been.
    pub fn give_up_footing(&mut self, shared: usize, after: Option<u64>) {
        let Some((index, number)) = self.state.pages[shared].awaited_since else { return };
        self.state.pages[shared] = PageRecord::NONE;
        self.state.list_pages();
        let (record_type, types) = (self.program.pages_and_footings[shared], &self.program.types);
        if after.is_none() && !types[record_type].is_required {
            return;
        }
        let is_rejected =
            |target: &usize| types[record_type].rows_above.iter().any(|&above| types[above].subtree.contains(target));
        self.return_to_mark(self.footing_mark(shared), |check| check.targets.iter().all(is_rejected));
        let fault = Fault::new(
            after.map_or(Cause::NoFooting { record_type: record_type as u16 }, |line| Cause::Because { line }),
        );
        self.note(&fault, number, None);
        for &above in &types[record_type].rows_above {
            self.reject_earlier(index..self.now(), types[above].subtree.clone(), fault.clone());
        }
    }
}
