//! Totals over rows that share a key, with no heading to say where they start.

use super::assemble::Assembler;
use crate::fault::{Cause, Fault};

impl Assembler<'_> {
    /// Before a good row is counted. A row with another key ends the group above it, which has had no total.
    #[inline(never)]
    pub fn join_groups(&mut self, record_type: usize, row: u32) {
        let grouped = &self.program.types[record_type].grouped;
        let key =
            |columns: &[usize]| columns.iter().map(|&column| self.state.batch.bytes(row, column).to_vec()).collect();
        let keys: Vec<(usize, Vec<Vec<u8>>)> = grouped.iter().map(|(check, columns)| (*check, key(columns))).collect();
        let has_ended =
            |(check, key): &&(usize, _)| self.state.tallies[*check].rows > 0 && self.state.tallies[*check].key != *key;
        let ended: Vec<usize> = keys.iter().filter(has_ended).map(|(check, _)| *check).collect();
        // Taking rows out of the sums goes back to marks, so no tally may start afresh before all of that is done.
        ended.iter().for_each(|&check| self.reject_unproven(check, None));
        ended.iter().for_each(|&check| self.restart_tally(check, self.state.last_number, 0));
        for (check, key) in keys {
            let tally = &mut self.state.tallies[check];
            (tally.key, tally.rows) = (key, tally.rows + 1);
        }
    }

    /// For a total that prints its group's key.
    pub fn other_group(&self, check: usize, row: u32) -> Option<(usize, Fault)> {
        let (key, check) = (&self.state.tallies[check].key, &self.program.checks[check]);
        let differs = |(of_rows, place): (&Vec<u8>, &Option<usize>)| {
            let field = &self.program.types[check.record_type].fields[(*place)?];
            let printed = self.state.batch.bytes(row, field.column?);
            (!printed.is_empty() && printed != of_rows).then_some(field.fault_in_value(
                Cause::OtherGroup,
                check.record_type,
                (*place)?,
            ))
        };
        key.iter().zip(&check.printed_key).find_map(differs)
    }
}
