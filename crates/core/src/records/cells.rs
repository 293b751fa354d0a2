//! Delimited files: finds the header under any titles, and holds each line to it.

use std::sync::Arc;

use fanfold_mapping::Role;
use fanfold_protocol::Error;

use super::assemble::Assembler;
use crate::batch::Fate;
use crate::fault::{Cause, Fault};
use crate::header::{TITLE_LINES, column_names, find_cells, lacks_columns};
use crate::line::Line;
use crate::program::Program;

#[derive(Debug)]
pub struct Binding {
    /// By kind, then by the place of the field.
    pub cells: Vec<Vec<Option<usize>>>,
    /// By kind, then by cell: whether a field takes it.
    taken: Vec<Vec<bool>>,
    names: Option<Vec<String>>,
    header: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub binding: Option<Arc<Binding>>,
    titles: usize,
    /// Of the lines tried for the header, the one that lacks fewest fields: how many, and the complaint.
    nearest: Option<(usize, Error)>,
    /// Some programs end each row with a delimiter, but not the header. The first row shows it.
    in_first_row: Option<usize>,
}

impl Binding {
    fn new<'a>(program: &'a Program, header: Option<&Line>) -> Result<Self, Vec<&'a str>> {
        let names = header.map(column_names);
        let of_kind = |kind: &'a crate::program::KindProgram| {
            find_cells(
                kind.fields.iter().map(|field| &field.source),
                names.as_deref().filter(|_| kind.role != Role::Ignore),
            )
        };
        let cells: Vec<Vec<Option<usize>>> = program.kinds.iter().map(of_kind).collect::<Result<_, _>>()?;
        let taken = |cells: &Vec<Option<usize>>| {
            let mut taken = vec![false; cells.iter().flatten().max().map_or(0, |last| last + 1)];
            cells.iter().flatten().for_each(|&cell| taken[cell] = true);
            taken
        };
        let header = header.map_or(Vec::new(), |line| line.text().bytes().into());
        Ok(Self { taken: cells.iter().map(taken).collect(), cells, names, header })
    }
}

impl Columns {
    pub fn new(program: &Program) -> Self {
        let goes_by_order = program.input.delimiter.is_some() && !program.input.header;
        Self {
            binding: goes_by_order.then(|| Binding::new(program, None).ok()).flatten().map(Arc::new),
            ..Self::default()
        }
    }

    /// Whether more lines have passed than may stand above a header.
    #[inline]
    pub fn is_hopeless(&self) -> bool {
        self.titles > TITLE_LINES
    }

    /// Why the file cannot be read, if it has shown no such header.
    pub fn failure(&self) -> Option<Error> {
        let mut error = self.nearest.as_ref()?.1.clone();
        if self.is_hopeless() {
            let why =
                format!("at most {TITLE_LINES} lines with text may stand above the header, and this comes nearest");
            error.message = format!("{why}: {}", error.message);
        }
        Some(error)
    }
}

impl Assembler<'_> {
    /// The fate of the line in view if it is the header, or stands above it.
    pub fn take_heading(&mut self) -> Option<Fate> {
        let (line, columns) = (&self.window.at(0).line, &mut self.state.columns);
        match &columns.binding {
            // Files that were joined end to end keep each one's header.
            Some(binding) => {
                return (binding.names.is_some() && binding.header == line.text().bytes()).then_some(Fate::Header);
            }
            None if line.is_blank() => return Some(Fate::Blank),
            None => {}
        }
        let (lacking, complaint) = match (&line.flaw, Binding::new(self.program, Some(line))) {
            (Some(flaw), found) => {
                (found.err().map_or(0, |missing| missing.len()), flaw.reason(line.text().as_str(), self.program))
            }
            (None, Err(missing)) => (missing.len(), lacks_columns(&missing, &column_names(line))),
            (None, Ok(binding)) => {
                *columns = Columns { binding: Some(Arc::new(binding)), ..Columns::default() };
                return Some(Fate::Header);
            }
        };
        columns.titles += 1;
        if columns.nearest.as_ref().is_none_or(|(fewest, _)| lacking < *fewest) {
            columns.nearest = Some((lacking, Error::data(line.number, complaint)));
        }
        Some(Fate::Removed)
    }

    /// Looks for values that no field takes, and for a delimiter that has split one.
    pub fn check_cells(&mut self, kind: usize) {
        let Columns { binding: Some(binding), in_first_row, .. } = &mut self.state.columns else { return };
        for (nth, &place) in self.buffers.places.iter().enumerate() {
            let line = &self.window.at(place).line;
            let (has, header) = (line.cell_count(), binding.names.as_ref().map_or(usize::MAX, Vec::len));
            let is_filled = |cell: &usize| line.has_ink(line.cells[*cell].text.clone());
            let is_taken = |cell: &usize| {
                self.buffers.readers.iter().any(|&reader| binding.taken[reader].get(*cell) == Some(&true))
            };
            let usual = *in_first_row.get_or_insert(has);
            let (cell, cause) = if has > header && (has != usual || (header..has).any(|cell| is_filled(&cell))) {
                (header, Cause::TooManyCells { has: has as u32, header: header as u32 })
            } else if self.program.kinds[kind].rejects_unmapped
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
