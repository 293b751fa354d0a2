//! Rejects the record being read, and passes that on to the lines that depend on it.

use std::ops::Range;

use fanfold_mapping::Role;

use super::assemble::Assembler;
use super::window::Claim;
use crate::batch::{Amendment, Fate, LineEntry, Revision};
use crate::fault::{Cause, Fault};

impl Assembler<'_> {
    /// Rejects the record being read, if it has no fault of its own, because that line is a reject.
    #[inline]
    pub fn depend_on(&mut self, rejected: Option<u64>) {
        if let Some(line) = rejected
            && self.buffers.faults.is_empty()
        {
            self.buffers.faults.push((0, Fault::new(Cause::Because { line })));
        }
    }

    /// The number of the line for which the record being read is rejected.
    #[inline]
    pub fn rejected_for(&self) -> Option<u64> {
        let (nth, fault) = self.buffers.faults.first()?;
        Some(fault.follows().unwrap_or(self.window.at(self.buffers.places.get(*nth).copied().unwrap_or(0)).line.number))
    }

    /// Gives each of the record's lines its faults, and claims the later ones.
    pub fn assign_faults(&mut self, record_type: usize, entry: &mut LineEntry) {
        self.note_first_fault();
        let because = self.rejected_for().map(|line| Fault::new(Cause::Because { line }));
        for nth in 0..self.buffers.places.len() {
            let own = self.buffers.faults.iter().filter(|(on, _)| *on == nth);
            let mut faults: Vec<Fault> = own.map(|(_, fault)| fault.clone()).collect();
            if faults.is_empty() && self.program.types[record_type].role != Role::Ignore {
                faults.extend(because.clone());
            }
            match nth {
                0 => self.reject(entry, faults),
                _ => {
                    let fields = self.program.types[record_type].fields.len();
                    let positions = self
                        .buffers
                        .located
                        .as_ref()
                        .map_or(Vec::new(), |located| located.positions(record_type, fields, nth));
                    self.window.at_mut(self.buffers.places[nth]).claim =
                        Some(Claim { record_type, nth, faults, positions });
                }
            }
        }
    }

    pub fn reject(&mut self, entry: &mut LineEntry, faults: Vec<Fault>) {
        let batch = &mut self.state.batch;
        if !faults.is_empty() {
            (entry.fate, entry.fault) = (Fate::Rejected, batch.faults.len() as u32);
            let place = batch.lines.len() as u32;
            batch.faults.extend(faults.into_iter().map(|fault| (place, fault)));
        }
    }

    pub fn reject_earlier(&mut self, lines: Range<u64>, types: Range<usize>, fault: Fault) {
        let amendment = Amendment { lines, change: Revision::Reject { types, fault } };
        self.state.batch.amend(&amendment);
        self.waiting.amend(amendment);
    }

    /// Notes the record's own fault before what it does to other records is noted.
    pub fn note_first_fault(&mut self) {
        if self.first_reject.is_none()
            && let Some((nth, fault)) = self.buffers.faults.first().cloned()
        {
            let place = self.buffers.places.get(nth).copied().unwrap_or(0);
            self.note(&fault, self.window.at(place).line.number, Some(place));
        }
    }

    /// `place` is where in the window the line is, if it is still there.
    pub fn note(&mut self, fault: &Fault, number: u64, place: Option<usize>) {
        if self.first_reject.is_none() && fault.follows().is_none() {
            let line = place.map(|place| &self.window.at(place).line);
            let (text, raw, at) =
                line.map_or(("", &[][..], 0), |line| (line.text().as_str(), &line.raw, line.wrapped_at));
            let page = place.map_or(0, |place| self.window.at(place).page);
            *self.first_reject = Some(self.program.reject(fault, self.file, (number, page, at), text, raw));
        }
    }
}
