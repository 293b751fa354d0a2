//! Which cell of a delimited line each field reads.

use std::collections::{BTreeMap, BTreeSet};

use fanfold_mapping::{Field, Input, loose_name, suggestion, unused_name};
use fanfold_values::quote;

use crate::line::Line;

/// Lines with text that may stand above a header.
pub const TITLE_LINES: usize = 30;
/// Columns that a message chooses from.
const MOST_LISTED: usize = 40;

/// The names of a header's columns: a blank one is numbered, and so is one that repeats.
pub fn column_names(header: &Line) -> Vec<String> {
    let (mut taken, mut repeats) = (BTreeSet::new(), BTreeMap::<String, usize>::new());
    let name = |number: usize| {
        let mut text = Vec::new();
        header.copy_cell(number, true, &mut text);
        let words = String::from_utf8_lossy(&text).split_whitespace().collect::<Vec<_>>().join(" ");
        let wanted = if words.is_empty() { Field::numbered_name(number + 1) } else { words };
        let nth = *repeats.entry(wanted.to_lowercase()).and_modify(|nth| *nth += 1).or_insert(1);
        let name = unused_name(&if nth > 1 { format!("{wanted}_{nth}") } else { wanted }, |name| taken.contains(name));
        taken.insert(name.clone());
        name
    };
    (0..header.cell_count()).map(name).collect()
}

/// For each field, its cell: by its `start`, or by name among `names`, or with no header by its order.
/// The error lists the fields that have none.
pub fn find_cells<'a>(
    fields: impl Iterator<Item = &'a Field>,
    names: Option<&[String]>,
) -> Result<Vec<Option<usize>>, Vec<&'a str>> {
    let numbered = || names.unwrap_or_default().iter().enumerate();
    let exact: BTreeMap<&str, usize> = numbered().map(|(cell, name)| (name.as_str(), cell)).collect();
    let loose: BTreeMap<String, usize> = numbered().rev().map(|(cell, name)| (loose_name(name), cell)).collect();
    let (mut next, mut missing) = (0, Vec::new());
    let cell = |field: &'a Field| {
        let name = field.column_name();
        let cell = match (field.origin(), field.start(), names) {
            (Some(_), ..) => return None,
            (_, Some(start), _) => Some(start as usize - 1),
            (_, _, None) => Some(next),
            _ => exact.get(name).or_else(|| loose.get(&loose_name(name))).copied(),
        };
        if cell.is_none() && !field.skip {
            missing.push(name);
        }
        next = cell.map_or(next, |cell| cell + 1);
        cell
    };
    let cells = fields.map(cell).collect();
    if missing.is_empty() { Ok(cells) } else { Err(missing) }
}

/// Why the line with `names` is not the header that the fields need.
pub fn lacks_columns(missing: &[&str], names: &[String]) -> String {
    let first = missing.first().copied().unwrap_or("");
    let others =
        if missing.len() > 1 { format!(", nor {} more of the fields", missing.len() - 1) } else { String::new() };
    let advice = match names {
        [_] => "it is one column, so check the delimiter.".into(),
        _ => suggestion(first, &names.iter().take(MOST_LISTED).map(String::as_str).collect::<Vec<_>>()),
    };
    format!("the header has no column {}{others}; {advice}", quote(first))
}

/// A usual delimiter that would cut the line into at least `wanted` values, where its own does not.
pub fn other_delimiter(line: &Line, wanted: usize, input: &Input) -> Option<char> {
    let parts = |delimiter: char| line.text().as_str().split(delimiter).count();
    let own = input.delimiter.filter(|&own| parts(own) < wanted)?;
    [',', ';', '\t', '|'].into_iter().find(|&other| other != own && parts(other) >= wanted)
}

pub fn separated_by(found: char, input: &Input) -> String {
    let name = |delimiter: char| if delimiter == '\t' { "a tab".into() } else { format!("“{delimiter}”") };
    format!(
        "the values are separated by {}, but the mapping's delimiter is {}.",
        name(found),
        name(input.delimiter.unwrap_or(','))
    )
}
