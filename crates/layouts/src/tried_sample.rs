//! The sampled lines that each field of a draft reads.

use fanfold_core::Line;
use fanfold_discover::Trial;
use fanfold_mapping::{Field, Kind, Mapping};

/// Lines that say enough of how well a layout fits.
pub const TRIED_LINES: u64 = 2000;

/// A field, with the lines that its record takes. One that occurs stands for its first occurrence.
pub struct SampledField<'a> {
    pub record_type: usize,
    pub place: usize,
    pub field: Field,
    pub lines: Vec<&'a Line>,
}

/// The fields that are `wanted`, with their lines among those that the `trial` read.
pub fn columns<'a>(
    mapping: &Mapping,
    trial: &Trial,
    head: &'a [Line],
    wanted: fn(&Field) -> bool,
) -> Vec<SampledField<'a>> {
    let (record_types, mut columns) = (mapping.kinds(), Vec::new());
    for (record_type, own) in record_types.iter().enumerate() {
        let taker = taker(&record_types, record_type);
        let taken = trial.taken_among(head).filter(|(taken, _)| Some(taken.kind) == taker);
        let lines = Vec::from_iter(taken.map(|(_, line)| line));
        let fields = own.record.fields.iter().enumerate().filter(|(_, field)| wanted(field));
        columns.extend(fields.map(|(place, field)| SampledField {
            record_type,
            place,
            field: field.clone(),
            lines: lines.clone(),
        }));
    }
    columns
}

/// The kind that takes the lines in which a kind's fields stand.
fn taker(record_types: &[Kind], record_type: usize) -> Option<usize> {
    std::iter::successors(Some(record_type), |record_type| record_types[*record_type].parent)
        .find(|record_type| record_types[*record_type].record.occurs.is_none())
}
