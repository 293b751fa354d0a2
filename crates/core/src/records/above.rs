//! Parts that stand above their parent's line. Their values wait for it, and come first in its columns.

use super::assemble::Assembler;
use super::parts::note_cut;
use super::state::PartsAbove;
use crate::batch::{Fate, LineEntry, NONE};
use crate::fault::{Cause, Fault};

impl Assembler<'_> {
    #[inline(never)]
    pub fn take_above(&mut self, record_type: usize, entry: &mut LineEntry) {
        let parent = self.program.types[record_type].parent.expect("a part has a parent");
        if self.state.above.as_ref().is_some_and(|above| above.parent != parent) {
            self.give_up_above(None);
        }
        self.close_from(self.program.types[parent].depth, None);
        let mut above = self.state.above.take().unwrap_or_else(|| PartsAbove {
            parent,
            index: self.now(),
            number: entry.number,
            values: vec![Vec::new(); self.program.widths[parent]],
            cut_columns: Vec::new(),
            rejected: None,
        });
        entry.fate = Fate::Joined;
        for reader in 0..self.buffers.readers.len() {
            let part = self.buffers.readers[reader];
            let row = self.cut(part, NONE, entry);
            if reader == 0 {
                entry.row = row;
            }
            for (place, field) in self.program.types[part].fields.iter().enumerate() {
                let Some(own) = field.column else { continue };
                let column = self.program.types[part].joins[own];
                let added = self.state.batch.bytes(row, own).to_vec();
                if let Err(cause) = self.add_to_above(&mut above, column, &added, self.edges(part, place)) {
                    self.buffers.faults.push(field.fault_in_value(cause, part, place));
                }
            }
        }
        above.rejected = above.rejected.or(self.rejected_for());
        self.state.above = Some(above);
    }

    fn add_to_above(
        &self,
        above: &mut PartsAbove,
        column: usize,
        added: &[u8],
        edges: (bool, bool),
    ) -> Result<(), Cause> {
        if added.is_empty() {
            return Ok(());
        }
        let (starts_at_edge, reaches_edge) = edges;
        let is_cut = note_cut(&mut above.cut_columns, column, reaches_edge) && starts_at_edge;
        let held = &mut above.values[column];
        if !held.is_empty() {
            held.extend(self.program.types[above.parent].separator(column, held.len() + added.len(), is_cut)?);
        }
        held.extend_from_slice(added);
        Ok(())
    }

    /// Puts the waiting values before those of a row that has just been cut, and gives the index of their first line.
    #[inline(never)]
    pub fn join_above(&mut self, record_type: usize, row: u32) -> Option<u64> {
        let Some(mut above) = self.state.above.take_if(|above| above.parent == record_type) else {
            self.give_up_above(None);
            return None;
        };
        for (place, field) in self.program.types[record_type].fields.iter().enumerate() {
            let Some(column) = field.column else { continue };
            let own = self.state.batch.bytes(row, column).to_vec();
            if let Err(cause) = self.add_to_above(&mut above, column, &own, self.edges(record_type, place)) {
                self.buffers.faults.push(field.fault_in_value(cause, record_type, place));
            }
        }
        for (column, value) in above.values.iter().enumerate() {
            *self.state.batch.cell(row, column) = self.state.batch.append(value);
        }
        self.depend_on(above.rejected);
        Some(above.index)
    }

    /// Rejects the parts that wait, since their line is not the next. `after` is a rejected line that may have been it.
    #[inline]
    pub fn give_up_above(&mut self, after: Option<u64>) {
        let Some(PartsAbove { parent, index, number, .. }) = self.state.above.take() else { return };
        let fault = Fault::new(after.map_or(Cause::NoRowBelow, |line| Cause::Because { line }));
        self.note(&fault, number, None);
        self.reject_earlier(index..self.now(), self.program.types[parent].subtree.clone(), fault);
    }
}
