//! Makes a draft of a table whose fields have their places: their names and types, and notes on the other lines.

use fanfold_core::gaps_between;
use fanfold_mapping::{Field, FieldType, Input, limits};
use fanfold_protocol::Diagnostic;

use super::cells::{Position, Row};
use super::columns::Columns;
use super::positions::Placing;
use super::types::{self, Declared};
use crate::draft::Draft;
use crate::field_list::{FieldList, placed};
use crate::wording::{fault, listed};

const UNUSED: [&str; 8] = ["filler", "blank", "blanks", "unused", "reserved", "spare", "spaces", "not used"];
const LONGEST_NAME: usize = 80;
/// Of a line, in a message about it.
const QUOTED_CHARACTERS: usize = 60;

pub fn draft(rows: &[Row], columns: &Columns, placing: Placing) -> Result<Draft, Diagnostic> {
    let mut notes = Vec::from_iter(other_lines(rows, columns, &placing)?);
    let (mut list, mut loosely_typed, mut unclear) = (FieldList::default(), Vec::new(), Vec::new());
    for (place, (row, range)) in columns.fields.iter().zip(&placing.ranges).enumerate() {
        let is_short = |next: &std::ops::Range<u32>| next.start == range.end.saturating_add(row.scale);
        if row.scale > 0 && placing.ranges.get(place + 1).is_some_and(is_short) {
            let whole = range.len() as u32 + row.scale;
            let what = format!(
                "the length leaves out the decimals, going by the next field; write it as {whole},{}",
                row.scale
            );
            return Err(fault(row.line, what));
        }
        let words: Vec<&str> = columns.name.map_or("", |column| row.cell(column)).split_whitespace().collect();
        let name: String = words.join(" ").trim_matches(['`', '*', ':', ' ']).chars().take(LONGEST_NAME).collect();
        let name = if name.is_empty() { Field::numbered_name(place + 1) } else { name };
        let declared = declared(columns, row, range.len()).unwrap_or_else(|| {
            unclear.push(row.line);
            Declared::default()
        });
        if types::is_in_cents(&row.text) {
            notes.push(match declared.reading.notation.implied_decimals {
                Some(_) => format!("“{name}” is in cents, so it has implied decimals: 1250 in the file is 12.50 in the table."),
                None => format!("“{name}” is in cents, and stays so: 1250 in the file is 1250 in the table. For 12.50, make it a decimal with 2 implied decimals."),
            });
        }
        // csvkit gives every row a column.
        let skip = !columns.is_csvkit() && UNUSED.iter().any(|unused| name.eq_ignore_ascii_case(unused));
        let reading = if skip { Field { skip, ..Field::default() } } else { declared.reading };
        list.add(row.line, placed(&reading, &name, range.clone()))?;
        if declared.is_loose
            && !skip
            && let Some(field) = list.fields.last()
        {
            loosely_typed.push((0, field.name.clone()));
        }
    }
    let gaps =
        gaps_between(placing.ranges.clone()).into_iter().filter(|gap| gap.len() > 1 && gap.end <= limits::POSITION);
    let gaps: Vec<String> = gaps.map(|gap| format!("{}–{}", gap.start + 1, gap.end)).collect();
    if !gaps.is_empty() {
        notes.push(format!("No field covers positions {}, so they are skipped.", listed(gaps)));
    }
    if !unclear.is_empty() {
        notes.push(format!(
            "The type or the decimals on line {} are not understood, so those fields are kept as text.",
            listed(unclear)
        ));
    }
    let overlapping =
        placing.ranges.windows(2).zip(&columns.fields[1..]).filter(|(pair, _)| pair[0].contains(&pair[1].start));
    let overlapping: Vec<u64> = overlapping.map(|(_, row)| row.line).collect();
    if !overlapping.is_empty() {
        notes.push(format!("The field on line {} overlaps the one above it.", listed(overlapping)));
    }
    let mut draft = Draft {
        label: placing.label,
        loosely_typed,
        ..Draft::new(Input::default(), vec![list.into_record("row", 1)], notes)
    };
    if placing.is_open_ended {
        draft.notes.push(format!(
            "The table does not say where the last field ends, so it runs to position {}.",
            draft.length
        ));
        draft.length = 0;
    }
    Ok(draft)
}

/// None if the row says something of its type that is not understood.
fn declared(columns: &Columns, row: &Row, length: usize) -> Option<Declared> {
    let names_type = |cell: &&str| !cell.is_empty() && !types::is_constant(cell);
    let stated: Vec<&str> = columns.types.iter().map(|column| row.cell(*column)).filter(names_type).collect();
    let detail = |declared: &Declared| {
        (
            declared.reading.notation.storage.is_some(),
            declared.reading.notation.implied_decimals.is_some(),
            declared.reading.notation.format.is_some(),
        )
    };
    let known = stated.iter().rev().filter_map(|cell| types::declared(cell)).max_by_key(detail);
    // csvkit gives each value as it stands, whatever else its schema says.
    let is_scaled =
        !columns.is_csvkit() && ["implied", "decimal"].iter().all(|word| row.text.to_lowercase().contains(word));
    let unstated = || types::declared(if is_scaled { "number" } else { "text" });
    let declared = types::declared(&stated.join(" ")).or(known).or_else(|| unstated().filter(|_| stated.is_empty()))?;
    let declared = types::with_scale(declared, types::scale_of_type(&stated.join(" "), length).unwrap_or(0));
    let is_number = declared.reading.field_type.is_number() || stated.is_empty();
    let declared = types::with_scale(declared, if is_number { row.scale } else { 0 });
    let scale = columns.decimals.map(|column| row.cell(column)).filter(|cell| !["", "-"].contains(cell));
    let declared =
        match scale.map(|cell| Position::parse(cell).filter(|scale| scale.last.is_none()).map(|scale| scale.first)) {
            Some(Some(scale)) if declared.reading.field_type.is_number() || stated.is_empty() => {
                types::with_scale(Declared { is_loose: declared.reading.notation.storage.is_none(), ..declared }, scale)
            }
            Some(None) if declared.reading.field_type.is_number() => return None,
            _ => declared,
        };
    if columns.has_stray_decimals
        && declared.reading.field_type != FieldType::Text
        && declared.reading.notation.implied_decimals.is_none()
    {
        return None;
    }
    // The name of a type that was understood says nothing more.
    let is_description = |(column, cell): &(usize, &String)| {
        // A column named "Amount in cents" holds what it says, and has no decimals.
        let names_unit = columns.name == Some(*column) && types::is_in_cents(cell);
        !names_unit && (!columns.types.contains(column) || types::declared(cell).is_none())
    };
    let description =
        Vec::from_iter(row.cells.iter().enumerate().filter(is_description).map(|(_, cell)| cell.as_str()));
    types::described(declared, &description.join(" "), length)
}

/// A note on the lines that gave no field, or an error for one that may have been meant to.
fn other_lines(rows: &[Row], columns: &Columns, placing: &Placing) -> Result<Option<String>, Diagnostic> {
    let (fields, ranges) = (&columns.fields[..placing.ranges.len()], &placing.ranges);
    let words = |row: &Row| row.text.split_whitespace().collect::<String>();
    let indent = |row: &Row| row.text.len() - row.text.trim_start().len();
    let mut passed = Vec::new();
    for row in
        rows.iter().filter(|row| !row.is_rule() && columns.heading.is_none_or(|heading| words(heading) != words(row)))
    {
        let Err(next) = fields.binary_search_by_key(&row.line, |field| field.line) else { continue };
        let above = next.checked_sub(1);
        let has_digits = row.text.contains(|c: char| c.is_ascii_digit());
        let is_continued = match columns.name.filter(|_| !row.cells.is_empty()) {
            Some(name) => row.cell(name).is_empty(),
            None => above.is_some_and(|above| indent(row) > indent(fields[above]) + 2),
        };
        let has_several_cells = row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
        let stands_as_field = above.is_some() && !is_continued && has_several_cells;
        let has_place = columns
            .numbers
            .iter()
            .map(|column| row.cell(*column))
            .any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()) || (stands_as_field && !cell.is_empty()));

        let is_title = next == 0
            && match columns.heading {
                Some(heading) => row.line < heading.line,
                None => !has_place && (!has_digits || (placing.has_starts && ranges[0].start == 0)),
            };
        let is_total = || row.text.to_lowercase().trim_start_matches(['|', ' ', ',', '\t']).starts_with("total");
        let follows_blank_line = || row.line > fields[next - 1].line + 1;
        let is_footer = next == fields.len() && (is_total() || (!has_place && (!has_digits || follows_blank_line())));
        let leaves_no_gap = placing.has_starts
            && ranges.get(next).is_some_and(|range| range.start <= above.map_or(0, |above| ranges[above].end));
        let is_harmless = !has_place
            && (is_continued || (leaves_no_gap && !placing.is_open_ended) || (placing.has_starts && !has_digits));
        if !is_title && !is_footer && !is_harmless {
            let shown: String = row.text.trim().chars().take(QUOTED_CHARACTERS).collect();
            return Err(fault(
                row.line,
                format!("“{shown}” does not place a field as the other rows do; correct it or take it out"),
            ));
        }
        passed.push(row.line);
    }
    Ok((!passed.is_empty()).then(|| format!("No field was read from line {} of the layout.", listed(passed))))
}
