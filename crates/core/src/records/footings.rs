//! Footings, whose values go up to the rows above them.
//!
//! Those rows point at an empty row of the footing's kind, as they do at a page heading. The footing fills it in.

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

    /// Before a row of `kind` is cut.
    #[inline(never)]
    pub fn await_footings(&mut self, kind: usize, number: u64) {
        for &shared in &self.program.kinds[kind].footings {
            if self.state.pages[shared].awaited_since.is_some() {
                continue;
            }
            let (footing, index, batch) = (self.program.shared_kinds[shared], self.now(), &mut self.state.batch);
            batch.columns[footing].iter_mut().for_each(|column| column.push(Span::NULL));
            let row = batch.add_row(footing, index, NONE, 0);
            self.state.pages[shared] = PageRecord { row, awaited_since: Some((index, number)), ..PageRecord::NONE };
            self.state.list_pages();
            self.mark_sums(self.footing_mark(shared));
        }
    }

    #[inline(never)]
    pub fn take_footing(&mut self, kind: usize, entry: &mut LineEntry) {
        let (program, shared) = (&self.program.kinds[kind], self.program.shared_number(kind));
        self.give_up_above(None);
        self.close_from(program.depth, None);
        let row = self.cut(kind, self.parent_row(kind), entry);
        (entry.fate, entry.row, self.state.stray) = (Fate::Joined, row, None);
        self.depend_on(self.state.open.last().and_then(|parent| parent.rejected));
        if let Some(line) = self.rejected_for() {
            self.give_up_footing(shared, Some(line));
        }
        let awaited = std::mem::replace(&mut self.state.pages[shared], PageRecord::NONE);
        if let Some((index, _)) = awaited.awaited_since {
            let batch = &mut self.state.batch;
            (0..program.columns.len()).for_each(|column| *batch.cell(awaited.row, column) = *batch.cell(row, column));
            if index < batch.first {
                let change = Revision::Values { kind, values: self.values_of(row, kind) };
                self.waiting.amend(Amendment { lines: index..self.now(), change });
            }
            self.state.list_pages();
        }
        // A total that differs says nothing against the other values.
        self.settle_totals(kind, row, entry.number);
    }

    /// Of the footings under a record that closes, or at the top level.
    pub fn give_up_footings(&mut self, parent: Option<usize>, after: Option<u64>) {
        for (shared, &kind) in self.program.shared_kinds.iter().enumerate() {
            if self.program.kinds[kind].parent == parent {
                self.give_up_footing(shared, after);
            }
        }
    }

    /// The rows that wait for a footing will get none. `after` is a rejected line that was it, or may have been.
    pub fn give_up_footing(&mut self, shared: usize, after: Option<u64>) {
        let Some((index, number)) = self.state.pages[shared].awaited_since else { return };
        self.state.pages[shared] = PageRecord::NONE;
        self.state.list_pages();
        let (kind, kinds) = (self.program.shared_kinds[shared], &self.program.kinds);
        if after.is_none() && !kinds[kind].is_required {
            return;
        }
        let is_rejected =
            |target: &usize| kinds[kind].rows_above.iter().any(|&above| kinds[above].subtree.contains(target));
        self.return_to_mark(self.footing_mark(shared), |check| check.targets.iter().all(is_rejected));
        let fault = Fault::new(after.map_or(Cause::NoFooting { kind: kind as u16 }, |line| Cause::Because { line }));
        self.note(&fault, number, None);
        for &above in &kinds[kind].rows_above {
            self.reject_earlier(index..self.now(), kinds[above].subtree.clone(), fault.clone());
        }
    }
}
