//! The lines of the record being read, and the pieces of them that a field has.

use std::ops::Range;
use std::sync::LazyLock;

use super::window::Window;
use crate::cut::Piece;
use crate::line::Line;
use crate::locate::{Found, Located};
use crate::program::Program;

/// Stands for the lines that a record lacks at the end of a file.
static MISSING_LINE: LazyLock<Line> = LazyLock::new(|| Line::from_text(""));

#[derive(Clone, Copy)]
pub struct RecordLines<'a> {
    pub program: &'a Program,
    pub window: &'a Window,
    pub places: &'a [usize],
    pub located: Option<&'a Located>,
}

impl<'a> RecordLines<'a> {
    #[inline]
    pub fn line(self, nth: usize) -> &'a Line {
        self.places.get(nth).map_or_else(|| &*MISSING_LINE, |&place| &self.window.at(place).line)
    }

    /// From the top. `cell` is the field's in a delimited file, and `in_occurrence` its positions in one.
    #[inline]
    pub fn pieces(
        self,
        record_type: usize,
        place: usize,
        cell: Option<usize>,
        in_occurrence: Option<Range<u32>>,
    ) -> impl Iterator<Item = Piece<'a>> + Clone {
        let field = &self.program.types[record_type].fields[place];
        let found = self.located.map(|located| located.pieces_of((record_type, place)));
        let span = in_occurrence.or(field.span.clone());
        (0..found.map_or(field.source.lines as usize, <[Found]>::len)).filter_map(move |number| {
            let nth = found.map_or(field.nth + number, |found| found[number].nth);
            let line = self.line(nth);
            let range = match (found, cell) {
                (Some(found), _) => found[number].range.clone(),
                (None, Some(cell)) => line.cell_positions(cell),
                (None, None) => span.clone()?,
            };
            Some(Piece { line, nth, range, cell })
        })
    }
}
