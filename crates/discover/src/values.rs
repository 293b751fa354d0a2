//! What a mapping's record types and fields hold in a sample.

use fanfold_core::{Line, Standing, TITLE_LINES, column_names, find_cells};
use fanfold_mapping::Mapping;

use crate::readings::Evidence;
use crate::sample::Sample;
use crate::stretches::Stretches;
use crate::trial::Trial;

/// Lines of a report that can be studied between two clicks.
pub const STUDIED: u64 = 6000;

/// The sampled lines that are the `nth` line, from 1, of a record of `record_type`.
pub fn lines_of<'a>(
    mapping: &Mapping,
    record_type: usize,
    nth: u32,
    sample: &Sample,
    stretches: &'a Stretches,
) -> Vec<&'a Line> {
    if mapping.is_flat() {
        return stretches.lines().skip(mapping.input.lines_set_aside() as usize).collect();
    }
    let trial = Trial::of_lines(mapping, sample, STUDIED).unwrap_or_default();
    let taken = trial.taken_among(stretches.head());
    taken.filter(|(taken, _)| taken.record_type == record_type && taken.nth == nth).map(|(_, line)| line).collect()
}

/// The values that a field of a mapping has in a sample.
pub fn evidence_for<'a>(
    mapping: &Mapping,
    record_type: usize,
    place: usize,
    sample: &Sample,
    stretches: &'a Stretches,
) -> Evidence<'a> {
    let none = || Evidence::new([], false);
    let Some((record, field)) =
        mapping.record(record_type).and_then(|record| Some((record, record.fields.get(place)?)))
    else {
        return none();
    };
    if field.notation.storage.is_some() {
        return none();
    }
    let lines = lines_of(mapping, record_type, field.line, sample, stretches);
    if mapping.input.delimiter.is_none() {
        return Evidence::of_field(field, lines.into_iter(), stretches.whole);
    }
    let by_header =
        |line: &'a Line| Some((Some(line), find_cells(record.fields.iter(), Some(&column_names(line))).ok()?));
    let found = if mapping.input.header {
        let written = stretches.lines().filter(|line| line.standing != Standing::Removed && !line.is_blank());
        written.take(TITLE_LINES + 1).find_map(by_header)
    } else {
        find_cells(record.fields.iter(), None).ok().map(|cells| (None, cells))
    };
    let Some((header, cell)) = found.and_then(|(header, cells)| Some((header, cells[place]?))) else { return none() };
    let head = stretches.head().as_ptr_range();
    let is_heading = |line: &Line| {
        header.is_some_and(|header| {
            line.text().bytes() == header.text().bytes()
                || (head.contains(&std::ptr::from_ref(line)) && line.index < header.index)
        })
    };
    let rows =
        lines.into_iter().filter(|line| line.standing != Standing::Removed && line.flaw.is_none() && !is_heading(line));
    Evidence::new(
        rows.map(|line| line.cell(cell)).filter(|value| !field.notation.null_values.iter().any(|null| null == value)),
        stretches.whole,
    )
}
