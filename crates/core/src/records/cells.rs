//! Delimited files: finds the header under any titles, and holds each line to it.

use std::sync::Arc;

use fanfold_protocol::{Code, Diagnostic, DiagnosticKind};

use super::assemble::Assembler;
use super::binding::{Binding, HeaderSearch};
use crate::batch::Fate;
use crate::fault::{Cause, Fault};
use crate::header::{column_names, lacks_columns, other_delimiter};

impl Assembler<'_> {
    /// The fate of the line in view if it is the header, or stands above it.
    pub fn take_heading(&mut self) -> Option<Fate> {
        let (line, search) = (&self.window.at(0).line, &mut self.state.header);
        match &search.binding {
            // Files that were joined end to end keep each one's header.
            Some(binding) => {
                return (binding.names.is_some() && binding.header == line.text().bytes()).then_some(Fate::Header);
            }
            None if line.is_blank() => return Some(Fate::Blank),
            None => {}
        }
        let named =
            self.program.types.first().map_or(0, |record_type| {
                record_type.fields.iter().filter(|field| field.source.origin().is_none()).count()
            });
        let other = other_delimiter(line, named, &self.program.input);
        let flaw = other.map(|other| Fault::new(Cause::OtherDelimiter(other)));
        let (lacking, complaint) = match (line.flaw.as_deref(), Binding::new(self.program, Some(line))) {
            (_, Err(missing)) if let Some(flaw) = flaw => (missing.len() - 1, flaw.diagnostic("", self.program)),
            (Some(flaw), found) => {
                (found.err().map_or(0, |missing| missing.len()), flaw.diagnostic(line.text().as_str(), self.program))
            }
            (None, Err(missing)) => (
                missing.len(),
                Diagnostic::from(lacks_columns(&missing, &column_names(line))).with_code(Code::NoHeader),
            ),
            (None, Ok(binding)) => {
                *search = HeaderSearch { binding: Some(Arc::new(binding)), ..HeaderSearch::default() };
                return Some(Fate::Header);
            }
        };
        search.titles += 1;
        if search.nearest.as_ref().is_none_or(|(fewest, _)| lacking < *fewest) {
            search.nearest = Some((lacking, complaint.with_kind(DiagnosticKind::Data).on_line(line.number)));
        }
        Some(Fate::Removed)
    }

    /// Looks for values that no field takes, and for a delimiter that has split one.
    pub fn check_cells(&mut self, record_type: usize) {
        let HeaderSearch { binding: Some(binding), in_first_row, .. } = &mut self.state.header else { return };
        for (nth, &place) in self.buffers.places.iter().enumerate() {
            let line = &self.window.at(place).line;
            let (has, header) = (line.cell_count(), binding.names.as_ref().map_or(usize::MAX, Vec::len));
            let is_filled = |cell: &usize| line.has_ink(line.cells[*cell].text.clone());
            let is_taken = |cell: &usize| {
                self.buffers.readers.iter().any(|&reader| binding.taken[reader].get(*cell) == Some(&true))
            };
            let (usual, wanted) = (*in_first_row.get_or_insert(has), binding.taken[record_type].len());
            if (has.max(usual) < wanted && binding.names.is_none())
                && let Some(other) = other_delimiter(line, wanted, &self.program.input)
            {
                // It is the cause of any other fault.
                self.buffers.faults.insert(0, (nth, Fault::new(Cause::OtherDelimiter(other))));
                continue;
            }
            let has_too_many = has > header && (has != usual || (header..has).any(|cell| is_filled(&cell)));
            let (cell, cause) = if has_too_many {
                (header, Cause::TooManyCells { has: has as u32, header: header as u32 })
            } else if self.program.types[record_type].rejects_unmapped
                && let Some(cell) = (0..has).find(|cell| !is_taken(cell) && is_filled(cell))
            {
                (cell, Cause::UnmappedCell(cell as u32, binding.names.as_ref().map(|names| names[cell].clone())))
            } else {
                continue;
            };
            let fault = Fault::new(cause).at(line.cell_positions(cell)).quoting(line.cells[cell].text.clone());
            self.buffers.faults.push((nth, fault));
        }
    }
}
