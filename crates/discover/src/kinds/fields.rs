//! The fields of a kind of line.

use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{FieldType, Record};
use fanfold_protocol::{Diagnostic, Meaning};

use super::names::{self, identifier};
use crate::guess::columns::{self, Column};
use crate::guess::grid::{self, is_number, overlap};
use crate::guess::table::typed_fields;
use crate::guess::words;
use crate::readings::Evidence;

/// Lines that show what most of a kind's are like.
const ENOUGH: usize = 300;

/// The lines of one kind, and what is known about them.
pub struct Material<'a> {
    pub lines: &'a [&'a Line],
    /// Lines among which the column headings may be, in the file's order.
    pub above: &'a [&'a Line],
    pub meaning: Meaning,
    /// Whether it is print, where fields stand apart, or records, where they may touch.
    pub is_print: bool,
    /// Whether the file has no other lines of the kind.
    pub whole: bool,
}

/// Gives the record a field for all but the labels in its match.
pub fn cut(record: &mut Record, material: &Material, doubts: &mut Vec<Diagnostic>) {
    let Material { lines, above, meaning, is_print, whole } = *material;
    let Some(example) = lines.first() else { return };
    let label_range = |start: u32, text: &str| {
        let last = example.glyphs(start).take(text.chars().count()).last();
        start..last.map_or(start, |last| last.position + last.width)
    };
    let positive = record.matching.0.iter().filter(|test| !test.not);
    let labels: Vec<Range<u32>> =
        positive.filter_map(|test| Some(label_range(test.start? - 1, test.text.as_deref()?))).collect();
    // A few lines show roughly where the columns are, which is enough to find their headings.
    let some: Vec<&Line> = lines.iter().copied().step_by(lines.len() / ENOUGH + 1).collect();
    let rough = if above.is_empty() { Vec::new() } else { columns::beside_labels(&some, &labels, None, is_print) };
    let must_line_up = !matches!(meaning, Meaning::Detail | Meaning::Total);
    let headings = names::column_headings(above, &rough, must_line_up);
    let mut columns =
        columns::beside_labels(lines, &labels, headings.last().filter(|_| meaning == Meaning::Detail), is_print);
    let over = names::of_columns(&columns, &headings, &some);
    name_columns(&mut columns, over, &labels, &record.name, material);

    // The match itself accounts for its labels.
    columns.retain(|column| !labels.iter().any(|label| label.start <= column.ink.start && column.ink.end <= label.end));
    let weigh = |values| {
        let evidence = Evidence::new(values, whole).forgiving();
        if is_print { evidence.with_dashes_as_null() } else { evidence }
    };
    record.fields = typed_fields(&columns, lines, weigh, doubts);
    for place in 0..record.fields.len() {
        let Some(range) = record.fields[place].range() else { continue };
        if record.fields[place].field_type == FieldType::Text {
            record.fields[place].extract = without_leader(&grid::values(some.iter().copied(), &range));
        }
        if record.fields[place].skip {
            record.fields[place].name = names::unused_field_name("label", &record.fields);
        }
    }
}

/// A pattern that takes a dot leader off the values, if most have one. A dot that is out of step with it, as in `Ltd.`, stays.
fn without_leader(values: &[&str]) -> Option<String> {
    let mut gaps: Vec<usize> = values.iter().filter_map(|value| grid::leader_gap(value)).collect();
    gaps.sort_unstable();
    (gaps.len() * 2 > values.len()).then(|| format!(r"^(.*?)\s*\.(?:{}\.)+$|(.*)", " ".repeat(gaps[gaps.len() / 2])))
}

/// Marks the columns that are labels, and names the others from the heading `over` them or the label before them.
fn name_columns(
    columns: &mut [Column],
    over: Vec<Option<String>>,
    labels: &[Range<u32>],
    kind: &str,
    material: &Material,
) {
    let Material { lines, meaning, is_print, .. } = *material;
    let (mut label, mut follows_label, mut named): (Option<String>, bool, Option<String>) = (None, false, None);
    let count = columns.len();
    for (place, (column, over)) in columns.iter_mut().zip(over).enumerate() {
        let values = grid::values(lines.iter().copied(), &column.ink);
        let first = values.first().copied().unwrap_or_default();
        let is_fixed = values.iter().all(|value| *value == first) && !first.contains(|c: char| c.is_ascii_digit());
        let is_remark = values.len() < lines.len() && words::is_continued(first);
        let precedes_value = !follows_label && place + 1 < count && values.len() > 2 && values.len() == lines.len();
        let is_label = first.ends_with(':') || (meaning != Meaning::Detail && precedes_value);
        follows_label = labels.iter().any(|label| overlap(label, &column.ink) > 0)
            || (is_print && meaning != Meaning::Continuation && is_fixed && (is_label || is_remark));
        if follows_label {
            column.is_rule = true;
            label = identifier(first).filter(|_| is_print).or(label);
            continue;
        }
        let is_words = values.iter().all(|value| value.contains(char::is_alphabetic));
        let fallback = match meaning {
            _ if !is_print => None,
            Meaning::Total if values.iter().all(|value| is_number(value)) => Some("total".into()),
            Meaning::GroupHeading | Meaning::Continuation if named.is_some() && is_words => {
                named.take().map(|name| format!("{name}_name"))
            }
            Meaning::Continuation => Some("remark".into()),
            Meaning::GroupHeading if place == 0 => Some(kind.into()),
            _ => None,
        };
        column.label = match meaning {
            Meaning::Detail => over.or(label.take()),
            Meaning::Total => over.or(fallback),
            _ => label.take().or(over).or(fallback),
        };
        named = column.label.clone().filter(|name| !name.ends_with("_name"));
    }
}
