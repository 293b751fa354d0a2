//! The tree of record types as a numbered list, and what each finds above or beside it.

use std::ops::Range;

use crate::record::{Record, Role};

/// A record type with its place in the tree. Everywhere, a record type's number is its place in document
/// order, so a record type and its descendants are a range of numbers.
#[derive(Clone, Debug)]
pub struct Kind<'a> {
    pub record: &'a Record,
    pub parent: Option<usize>,
    pub depth: usize,
    /// The record type itself and all that stand under it.
    pub subtree: Range<usize>,
}

/// The record types whose values rows take without standing under them: page headings and footings.
pub fn pages_and_footings(kinds: &[Kind]) -> Vec<usize> {
    (0..kinds.len()).filter(|&kind| matches!(kinds[kind].record.role, Role::Page | Role::Footing)).collect()
}

/// The record types beside a footing whose rows, and those under them, take its values.
pub fn types_above_footing(kinds: &[Kind], footing: usize) -> Vec<usize> {
    let has_table = |kind: &Kind| kinds[kind.subtree.clone()].iter().any(|each| each.record.table_name().is_some());
    let is_served =
        |kind: &Kind| kind.parent == kinds[footing].parent && kind.record.occurs.is_none() && has_table(kind);
    (0..kinds.len()).filter(|&kind| is_served(&kinds[kind])).collect()
}

/// The record type and column that `record.field` names, among the page headings and the records that a record type
/// stands under.
pub fn heading_column(kinds: &[Kind], kind: usize, path: &str) -> Option<(usize, usize)> {
    heading_columns(kinds, kind).into_iter().find(|(name, ..)| name == path).map(|(_, kind, column)| (kind, column))
}

/// All of those, each with its name.
pub fn heading_columns(kinds: &[Kind], kind: usize) -> Vec<(String, usize, usize)> {
    let own = kinds[kind].parent.filter(|_| kinds[kind].record.role == Role::Part).unwrap_or(kind);
    let own = holders(kinds, own).last().unwrap_or(own);
    let ancestors = std::iter::successors(kinds[own].parent, |&kind| kinds[kind].parent);
    let pages = (0..kinds.len()).filter(|&other| other != kind && kinds[other].record.role == Role::Page);
    let of_kind = |kind: usize| {
        let record = kinds[kind].record;
        let columns = record.columns().into_iter().enumerate();
        columns.map(move |(column, field)| (format!("{}.{}", record.name, field.name), kind, column))
    };
    ancestors.chain(pages).flat_map(of_kind).collect()
}

/// The record type, then each that it occurs in, up to the one that takes the line.
pub fn holders<'a>(kinds: &'a [Kind], kind: usize) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(Some(kind), |&kind| kinds[kind].parent.filter(|_| kinds[kind].record.occurs.is_some()))
}

/// The record type and place of the field that a record type's occurrences depend on: the nearest of that name.
pub fn counter_of(kinds: &[Kind], kind: usize) -> Option<(usize, usize)> {
    let name = kinds[kind].record.occurs.as_ref()?.depending_on.as_ref()?;
    let place_in = |holder: usize| kinds[holder].record.fields.iter().position(|field| field.name == *name);
    holders(kinds, kind).skip(1).find_map(|holder| Some((holder, place_in(holder)?)))
}
