//! Parts, whose values join their parent's row.

use fanfold_mapping::{FieldType, Joint, limits};
use fanfold_values::Span;

use super::assemble::Assembler;
use super::state::OpenRecord;
use crate::batch::{Fate, LineEntry};
use crate::cut::separator;
use crate::fault::{Cause, Fault};
use crate::record_type::RecordType;

impl RecordType {
    /// What stands between a column's value so far and one that is added to it, if they can be joined.
    pub fn separator(&self, column: usize, lengths: usize, is_cut: bool) -> Result<Option<u8>, Cause> {
        if self.columns[column] != FieldType::Text {
            Err(Cause::RepeatedValue)
        } else if lengths >= limits::JOINED_BYTES {
            Err(Cause::JoinedTooLong)
        } else {
            Ok(separator(self.joints[column], is_cut))
        }
    }
}

impl Assembler<'_> {
    pub fn take_parts(&mut self, record_type: usize, entry: &mut LineEntry) {
        let depth = self.program.types[record_type].depth - 1;
        self.give_up_above(None);
        self.close_from(depth + 1, None);
        entry.fate = Fate::Joined;
        for reader in 0..self.buffers.readers.len() {
            let part = self.buffers.readers[reader];
            let row = self.cut(part, self.state.open[depth].row, entry);
            if reader == 0 {
                entry.row = row;
            }
            self.depend_on(self.state.open[depth].rejected);
            self.settle_totals(part, row, entry.number);
            if self.buffers.faults.is_empty() {
                self.join(part, row, depth);
            }
        }
        if let Some(line) = self.rejected_for()
            && self.state.open[depth].rejected.is_none()
        {
            self.note_first_fault();
            self.return_to_mark(depth, |_| true);
            self.state.open[depth].rejected = Some(line);
            let OpenRecord { record_type: parent, first_index, .. } = self.state.open[depth];
            let types = self.program.types[parent].subtree.clone();
            self.reject_earlier(first_index..self.now(), types, Fault::new(Cause::Because { line }));
        }
    }

    /// Adds a part's values to the open record at `depth`.
    fn join(&mut self, part: usize, row: u32, depth: usize) {
        let compiled = &self.program.types[part];
        let OpenRecord { record_type: parent, row: parent_row, index, .. } = self.state.open[depth];
        for (place, field) in compiled.fields.iter().enumerate() {
            let Some(own) = field.column else { continue };
            let (column, added) = (compiled.joins[own], *self.state.batch.cell(row, own));
            if added.is_null() {
                continue;
            }
            let is_cut = self.program.types[parent].joints[column] == Joint::MidWord && {
                let (starts_at_edge, reaches_edge) = self.edges(part, place);
                note_cut(&mut self.state.open[depth].cut_columns, column, reaches_edge) && starts_at_edge
            };
            let batch = &mut self.state.batch;
            let held = *batch.cell(parent_row, column);
            let joined = if held.is_null() {
                Ok(added)
            } else {
                self.program.types[parent].separator(column, held.len() + added.len(), is_cut).map(|separator| {
                    let start = batch.text.len();
                    batch.text.extend_from_within(held.range());
                    batch.text.extend(separator);
                    batch.text.extend_from_within(added.range());
                    Span::new(start..batch.text.len())
                })
            };
            match joined {
                Ok(value) => {
                    *batch.cell(parent_row, column) = value;
                    self.state.open[depth].changed_late |= index < batch.first;
                    self.count_value(parent, parent_row, column);
                }
                Err(cause) => self.buffers.faults.push(field.fault_in_value(cause, part, place)),
            }
        }
    }

    /// Whether a field's text starts at its first position, and whether it reaches its last.
    #[inline(never)]
    pub fn edges(&self, record_type: usize, place: usize) -> (bool, bool) {
        let pieces = self.lines().pieces(record_type, place, None, None);
        let written: Vec<_> = pieces.filter(|piece| !piece.is_blank()).collect();
        (
            written.first().is_some_and(|piece| piece.starts_at_edge()),
            written.last().is_some_and(|piece| piece.reaches_edge()),
        )
    }

    /// The record's own columns whose text reaches its field's edge.
    pub fn cut_columns(&self, record_type: usize) -> Vec<usize> {
        let fields = self.program.types[record_type].fields.iter().enumerate();
        fields.filter_map(|(place, field)| field.column.filter(|_| self.edges(record_type, place).1)).collect()
    }
}

/// Notes whether a column's text now reaches its field's edge, and says whether it did before.
pub fn note_cut(columns: &mut Vec<usize>, column: usize, reaches_edge: bool) -> bool {
    let was_cut = columns.contains(&column);
    columns.retain(|other| *other != column);
    columns.extend(reaches_edge.then_some(column));
    was_cut
}
