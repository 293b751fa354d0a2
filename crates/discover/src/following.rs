//! A mapping for a file whose columns have moved or changed places, or have new ones among them.

use fanfold_core::Table;
use fanfold_mapping::{Field, Mapping, loose_name};

use crate::expecting::expectation;
use crate::guess::Guess;
use crate::guess::grid::overlap;
use crate::refusal::refusal;
use crate::sample::Sample;

/// How far sideways a whole report is looked for.
const SHIFT: i32 = 20;

/// The mapping, moved sideways by the fewest positions that make it fit.
fn shifted(mapping: &Mapping, sample: &Sample) -> Option<Mapping> {
    // Only headings or positioned matches pin a shift down; a plain table would read under several.
    let is_pinned = (!mapping.is_flat() || !mapping.expect.headings.is_empty()) && sample.started().is_none();
    if !is_pinned {
        return None;
    }
    (1..=SHIFT).flat_map(|by| [by, -by]).find_map(|by| {
        let mut shifted = mapping.clone();
        let fits = shifted.shift(by).is_ok() && refusal(&shifted, sample).is_none();
        fits.then_some(shifted)
    })
}

/// One that gives the same table, each field from under its own heading, and then any new columns.
pub fn followed(mapping: &Mapping, sample: &Sample, guess: &Guess) -> Option<Mapping> {
    if let Some(shifted) = shifted(mapping, sample) {
        return Some(shifted);
    }
    let fresh = guess.questions.is_empty().then_some(&guess.mapping)?;
    let (own, theirs) = (row_type(mapping)?, row_type(fresh)?);
    let found = &fresh.record(theirs)?.fields;
    let mut result = Mapping { input: fresh.input.clone(), expect: fresh.expect.clone(), ..mapping.clone() };
    (result.records, result.steps, result.results) = (fresh.records.clone(), Vec::new(), Vec::new());
    let mut moved = Vec::new();
    for field in &mapping.record(own)?.fields {
        let wanted = heading_of(field, mapping);
        // Where columns overlap, the guess picks each value out of the whole line, and only its name tells which.
        let is_picked = |other: &Field| other.extract.is_some() && field.extract.is_none();
        let is_under = |other: &Field| {
            heading_of(other, fresh) == wanted || (is_picked(other) && loose_name(&other.name) == wanted)
        };
        let mut places = (0..found.len()).filter(|&place| is_under(&found[place]));
        match places.next().filter(|_| places.next().is_none()) {
            _ if field.origin().is_some() => moved.push((None, field.clone())),
            Some(place) => moved.push((Some(place), moved_to(&found[place], field))),
            None => return None,
        }
    }
    let known = loose_name(&mapping.expect.headings.concat());
    let is_new = |place: &usize| {
        let heading = heading_of(&found[*place], fresh);
        let is_moved = moved.iter().any(|(taken, _)| *taken == Some(*place));
        !is_moved && !known.is_empty() && !known.contains(&heading)
    };
    let new = Vec::from_iter((0..found.len()).filter(is_new).map(|place| found[place].clone()));
    // With more, it is another report.
    if new.len() * 2 > moved.len() {
        return None;
    }
    // In two steps, since a field may take the name that another has yet to give up.
    for is_final in [false, true] {
        for (place, field) in moved.iter().filter_map(|(place, field)| Some(((*place)?, field))) {
            let name = if is_final { field.name.clone() } else { format!("moved_{place}") };
            result.rename_field(theirs, place, &name);
        }
    }
    result.rename_record_type(theirs, &mapping.record(own)?.name);
    result.record_mut(theirs)?.fields = moved.into_iter().map(|(_, field)| field).chain(new.iter().cloned()).collect();
    (result.steps, result.results) = (mapping.steps.clone(), mapping.results.clone());
    result.output = mapping.output.clone();
    result.input.max_rows = mapping.input.max_rows;
    result.expect = expectation(&result, &*sample.under(&result.input.document()).ok()?);
    let mut tables = columns(&result)?;
    tables.iter_mut().for_each(|names| names.retain(|name| new.iter().all(|field| field.name != *name)));
    (tables == columns(mapping)? && checks(&result) >= checks(mapping) && refusal(&result, sample).is_none())
        .then_some(result)
}

/// The field, taking its text as the `found` one does.
fn moved_to(found: &Field, field: &Field) -> Field {
    let extract = field.extract.clone().or(found.extract.clone());
    Field { place: found.place.clone(), pushes: found.pushes, extract, required: found.required, ..field.clone() }
}

/// The innermost record type with a table.
fn row_type(mapping: &Mapping) -> Option<usize> {
    let record_types = mapping.record_types();
    (0..record_types.len())
        .filter(|&record_type| {
            record_types[record_type].record.table_name().is_some() && !record_types[record_type].record.total
        })
        .max_by_key(|&record_type| record_types[record_type].depth)
}

/// The words that stand over a field; or its name, if the mapping knows of none.
fn heading_of(field: &Field, mapping: &Mapping) -> String {
    let Some(range) = field.range().filter(|_| !mapping.expect.headings.is_empty()) else {
        return loose_name(&field.name);
    };
    let mut over = String::new();
    for line in &mapping.expect.headings {
        let mut start = 0;
        for word in line.split(' ') {
            let width = word.chars().count() as u32;
            if overlap(&(start..start + width), &range) * 2 > width {
                over.push_str(word);
            }
            start += width + 1;
        }
    }
    loose_name(&over)
}

/// The names of each table's columns.
fn columns(mapping: &Mapping) -> Option<Vec<Vec<String>>> {
    let names =
        |table: &str| Some(Table::flat(mapping, table).ok()?.columns.into_iter().map(|column| column.name).collect());
    mapping.tables().into_iter().map(names).collect()
}

fn checks(mapping: &Mapping) -> usize {
    mapping
        .record_types()
        .iter()
        .flat_map(|record_type| &record_type.record.fields)
        .filter(|field| field.check.is_some())
        .count()
}
