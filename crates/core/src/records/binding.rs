//! Which cell of a delimited file each field reads.

use std::sync::Arc;

use fanfold_mapping::Role;
use fanfold_protocol::Diagnostic;

use crate::header::{TITLE_LINES, column_names, find_cells};
use crate::line::Line;
use crate::program::Program;

#[derive(Debug, PartialEq)]
pub struct Binding {
    /// By record type, then by the place of the field.
    pub cells: Vec<Vec<Option<usize>>>,
    /// By record type, then by cell: whether a field takes it.
    pub taken: Vec<Vec<bool>>,
    pub names: Option<Vec<String>>,
    pub header: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeaderSearch {
    pub binding: Option<Arc<Binding>>,
    pub titles: usize,
    /// Of the lines tried for the header, the one that lacks fewest fields: how many, and the complaint.
    pub nearest: Option<(usize, Diagnostic)>,
    /// Some programs end each row with a delimiter, but not the header. The first row shows it.
    pub in_first_row: Option<usize>,
}

impl Binding {
    pub fn new<'a>(program: &'a Program, header: Option<&Line>) -> Result<Self, Vec<&'a str>> {
        let names = header.map(column_names);
        let of_type = |record_type: &'a crate::record_type::RecordType| {
            find_cells(
                record_type.fields.iter().map(|field| &field.source),
                names.as_deref().filter(|_| record_type.role != Role::Ignore),
            )
        };
        let cells: Vec<Vec<Option<usize>>> = program.types.iter().map(of_type).collect::<Result<_, _>>()?;
        let taken = |cells: &Vec<Option<usize>>| {
            let mut taken = vec![false; cells.iter().flatten().max().map_or(0, |last| last + 1)];
            cells.iter().flatten().for_each(|&cell| taken[cell] = true);
            taken
        };
        let header = header.map_or(Vec::new(), |line| line.text().bytes().into());
        Ok(Self { taken: cells.iter().map(taken).collect(), cells, names, header })
    }
}

impl HeaderSearch {
    pub fn new(program: &Program) -> Self {
        let goes_by_order = program.input.delimiter.is_some() && !program.input.header;
        Self {
            binding: goes_by_order.then(|| Binding::new(program, None).ok()).flatten().map(Arc::new),
            ..Self::default()
        }
    }

    /// The cell that a field reads, if the file is delimited and its header is known.
    #[inline]
    pub fn cell_of(&self, record_type: usize, place: usize) -> Option<usize> {
        self.binding.as_ref().and_then(|binding| binding.cells[record_type][place])
    }

    /// Whether more lines have passed than may stand above a header.
    #[inline]
    pub fn has_given_up(&self) -> bool {
        self.titles > TITLE_LINES
    }

    /// Why the file cannot be read, if it has shown no such header.
    pub fn failure(&self) -> Option<Diagnostic> {
        let mut error = self.nearest.as_ref()?.1.clone();
        if self.has_given_up() {
            let why =
                format!("at most {TITLE_LINES} lines with text may stand above the header, and this comes nearest");
            error.message = format!("{why}: {}", error.message);
        }
        Some(error)
    }
}
