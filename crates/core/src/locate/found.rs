//! What has been found on a record's lines.

use std::ops::Range;

use crate::fault::Fault;

/// A field's positions on one line.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    /// The record type, and the field's place in it.
    pub field: (usize, usize),
    pub nth: usize,
    pub range: Range<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Located {
    pub pieces: Vec<Found>,
    /// Each with its line of the record, as the faults are.
    pub labels: Vec<(usize, Range<u32>)>,
    pub faults: Vec<(usize, Fault)>,
}

impl Located {
    /// From the top; none if the field is missing.
    pub fn pieces_of(&self, field: (usize, usize)) -> &[Found] {
        let rest = &self.pieces[self.pieces.partition_point(|piece| piece.field < field)..];
        &rest[..rest.partition_point(|piece| piece.field == field)]
    }

    /// The positions of one line that fields and their labels account for.
    pub fn covered(&self, nth: usize) -> impl Iterator<Item = Range<u32>> {
        let pieces = self.pieces.iter().map(|piece| (piece.nth, piece.range.clone()));
        pieces.chain(self.labels.iter().cloned()).filter(move |(line, _)| *line == nth).map(|(_, range)| range)
    }

    /// Where each of a record type's fields is on one line, for a viewer; nowhere is an empty range.
    pub fn positions(&self, record_type: usize, fields: usize, nth: usize) -> Vec<Range<u32>> {
        let on_line = |place| self.pieces_of((record_type, place)).iter().find(|piece| piece.nth == nth);
        (0..fields).map(|place| on_line(place).map_or(0..0, |piece| piece.range.clone())).collect()
    }
}
