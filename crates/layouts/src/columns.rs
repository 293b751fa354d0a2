//! The sampled lines that each field of a draft reads.

use fanfold_core::Line;
use fanfold_discover::Trial;
use fanfold_mapping::{Field, Kind, Mapping};

/// Lines that say enough of how well a layout fits.
pub const TRIED_LINES: u64 = 2000;

/// A field, with the lines that its record takes. One that occurs stands for its first occurrence.
pub struct Column<'a> {
    pub kind: usize,
    pub place: usize,
    pub field: Field,
    pub lines: Vec<&'a Line>,
}

/// The fields that are `wanted`, with their lines among those that the `trial` read.
pub fn columns<'a>(mapping: &Mapping, trial: &Trial, head: &'a [Line], wanted: fn(&Field) -> bool) -> Vec<Column<'a>> {
    let (kinds, mut columns) = (mapping.kinds(), Vec::new());
    for (kind, own) in kinds.iter().enumerate() {
        let taker = taker(&kinds, kind);
        let taken = trial.taken_among(head).filter(|(taken, _)| Some(taken.kind) == taker);
        let lines = Vec::from_iter(taken.map(|(_, line)| line));
        let fields = own.record.fields.iter().enumerate().filter(|(_, field)| wanted(field));
        columns.extend(fields.map(|(place, field)| Column { kind, place, field: field.clone(), lines: lines.clone() }));
    }
    columns
}

/// The kind that takes the lines in which a kind's fields stand.
fn taker(kinds: &[Kind], kind: usize) -> Option<usize> {
    std::iter::successors(Some(kind), |kind| kinds[*kind].parent).find(|kind| kinds[*kind].record.occurs.is_none())
}
