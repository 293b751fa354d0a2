//! The tree of record types as a numbered list, and what each finds above or beside it.

use std::ops::Range;

use crate::record::{Record, Role};

/// A record type with its place in the tree. Everywhere, a record type's number is its place in document
/// order, so a record type and its descendants are a range of numbers.
#[derive(Clone, Debug)]
pub struct RecordNode<'a> {
    pub record: &'a Record,
    pub parent: Option<usize>,
    pub depth: usize,
    /// The record type itself and all that stand under it.
    pub subtree: Range<usize>,
}

/// The record types whose values rows take without standing under them: page headings and footings.
pub fn pages_and_footings(types: &[RecordNode]) -> Vec<usize> {
    (0..types.len())
        .filter(|&record_type| matches!(types[record_type].record.role, Role::Page | Role::Footing))
        .collect()
}

/// The record types beside a footing whose rows, and those under them, take its values.
pub fn types_above_footing(types: &[RecordNode], footing: usize) -> Vec<usize> {
    let has_table = |record_type: &RecordNode| {
        types[record_type.subtree.clone()].iter().any(|each| each.record.table_name().is_some())
    };
    let is_served = |record_type: &RecordNode| {
        record_type.parent == types[footing].parent && record_type.record.occurs.is_none() && has_table(record_type)
    };
    (0..types.len()).filter(|&record_type| is_served(&types[record_type])).collect()
}

/// The record type and column that `record.field` names, among the page headings and the records that a record type
/// stands under.
pub fn heading_column(types: &[RecordNode], record_type: usize, path: &str) -> Option<(usize, usize)> {
    heading_columns(types, record_type)
        .into_iter()
        .find(|(name, ..)| name == path)
        .map(|(_, record_type, column)| (record_type, column))
}

/// All of those, each with its name.
pub fn heading_columns(types: &[RecordNode], record_type: usize) -> Vec<(String, usize, usize)> {
    let own = types[record_type].parent.filter(|_| types[record_type].record.role == Role::Part).unwrap_or(record_type);
    let own = holders(types, own).last().unwrap_or(own);
    let ancestors = std::iter::successors(types[own].parent, |&record_type| types[record_type].parent);
    let pages = (0..types.len()).filter(|&other| other != record_type && types[other].record.role == Role::Page);
    let of_type = |record_type: usize| {
        let record = types[record_type].record;
        let columns = record.columns().into_iter().enumerate();
        columns.map(move |(column, field)| (format!("{}.{}", record.name, field.name), record_type, column))
    };
    ancestors.chain(pages).flat_map(of_type).collect()
}

/// The record type, then each that it occurs in, up to the one that takes the line.
pub fn holders<'a>(types: &'a [RecordNode], record_type: usize) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(Some(record_type), |&record_type| {
        types[record_type].parent.filter(|_| types[record_type].record.occurs.is_some())
    })
}

/// The record type and place of the field that a record type's occurrences depend on: the nearest of that name.
pub fn counter_of(types: &[RecordNode], record_type: usize) -> Option<(usize, usize)> {
    let name = types[record_type].record.occurs.as_ref()?.depending_on.as_ref()?;
    let place_in = |holder: usize| types[holder].record.fields.iter().position(|field| field.name == *name);
    holders(types, record_type).skip(1).find_map(|holder| Some((holder, place_in(holder)?)))
}
