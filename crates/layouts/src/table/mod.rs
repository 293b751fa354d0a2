//! Tables of fields, as pasted from a PDF, a README or a spreadsheet, and csvkit's schema files.

mod cells;
mod columns;
mod fields;
mod headings;
mod positions;
mod prose;
mod types;

use std::collections::BTreeSet;

use fanfold_mapping::{Field, Input, limits, parse_widths};
use fanfold_protocol::Diagnostic;

pub use cells::{Row, split_rows};

use super::draft::{Draft, FieldList, fault, too_many_fields};
use cells::Position;
use columns::Columns;
use headings::Heading;
use positions::{Numbers, Placing};

const LONGEST_LINE: usize = 20_000;

pub fn recognises(text: &str) -> bool {
    let head = text.split_inclusive('\n').take(300).take_while(|line| line.len() < 4000).map(str::len).sum();
    let text = uncommented(&text[..head]);
    match cells::delimited(&text) {
        Some(rows) => are_fields(&rows),
        None => cells::aligned(&text).is_some_and(|rows| are_fields(&rows)) || are_fields(&prose::rows(&text)),
    }
}

/// Data may have columns named `start` and `length` too, so the rows must also lie as fields do.
fn are_fields(rows: &[Row]) -> bool {
    let Some(columns) = Columns::find(rows) else { return false };
    let names: BTreeSet<&str> = columns.fields.iter().filter_map(|row| Some(row.cell(columns.name?))).collect();
    let is_typed = columns
        .types
        .first()
        .is_some_and(|column| columns.fields.iter().all(|row| types::declared(row.cell(*column)).is_some()));
    let names_fields = columns
        .heading
        .is_some_and(|row| ["field", "variable", "column"].iter().any(|word| row.text.to_lowercase().contains(word)));
    let headed_numbers = columns.numbers.iter().filter(|column| columns.meanings[**column].is_some()).count();
    let is_placed = match columns.meanings.iter().all(Option::is_none) {
        true => columns.says(Heading::places_field),
        false => headed_numbers > 0,
    };
    let is_headed = is_placed && columns.name.is_some();
    let is_described = (is_typed && columns.says(|heading| heading == Heading::Type))
        || (names_fields && headed_numbers == columns.numbers.len());
    let lies_as_fields = |placing: &Placing| {
        let ((overlaps, gaps), count) = (placing.flaws(), placing.ranges.len());
        let is_close = match is_headed {
            true => count > 1 && overlaps * 3 < count && (gaps * 2 < count || is_typed || names_fields),
            false => names.len() > 2 && columns.heading.is_none() && overlaps == 0 && (gaps == 0 || is_typed),
        };
        is_close && placing.has_starts && !placing.is_open_ended && placing.ranges[0].start <= 1
    };
    columns.is_csvkit()
        || (is_headed && is_described)
        || placings(&columns).is_ok_and(|placings| placings.iter().any(lies_as_fields))
}

/// Without the mark that starts every line of a table taken from a program's comments.
fn uncommented(text: &str) -> String {
    let starts_all =
        |mark: &&str| text.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with(mark));
    let Some(mark) = ["#'", "#", "//", "%", "* ", "-- "].into_iter().find(starts_all) else { return text.into() };
    text.lines().map(|line| line.replacen(mark, "", 1) + "\n").collect()
}

/// The name of the kind of table, and its drafts.
pub fn read(text: &str) -> Result<(&'static str, Vec<Draft>), Diagnostic> {
    let is_list =
        !text.trim().contains('\n') || text.lines().all(|line| line.trim().bytes().all(|byte| byte.is_ascii_digit()));
    if let Some(widths) = parse_widths(text).ok().filter(|_| is_list) {
        let mut list = FieldList::default();
        for (number, range) in (1..).zip(Placing::by_widths(&widths).ranges) {
            list.add(1, Field::text(Field::numbered_name(number), range))?;
        }
        return Ok((
            "list of widths",
            vec![Draft::new(Input::default(), vec![list.into_record("row", 1)], Vec::new())],
        ));
    }
    if let Some((line, _)) = (1..).zip(text.lines()).find(|(_, line)| line.len() > LONGEST_LINE) {
        return Err(fault(line, format!("this is no layout: a table’s lines may hold at most {LONGEST_LINE} bytes")));
    }
    let mut numbered = (1..).zip(text.lines()).filter(|(_, line)| line.contains(|c: char| c.is_ascii_digit()));
    let mut written = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    if let Some((line, _)) = numbered.nth(2 * limits::FIELDS).or_else(|| written.nth(10 * limits::FIELDS)) {
        return Err(too_many_fields(line));
    }
    let text = uncommented(text);
    let Some(rows) =
        cells::delimited(&text).or_else(|| cells::aligned(&text)).or_else(|| cells::names_and_types(&text))
    else {
        return read_rows(&prose::rows(&text), 0);
    };
    // Columns that are not quite kept to may still be read by their words, if no field is lost by it.
    read_rows(&rows, 0).or_else(|fault| {
        let least = Columns::find(&rows).map_or(0, |columns| columns.fields.len());
        read_rows(&prose::rows(&text), least + 1).map_err(|_| fault)
    })
}

fn read_rows(rows: &[Row], least_fields: usize) -> Result<(&'static str, Vec<Draft>), Diagnostic> {
    let columns = Columns::find(rows).filter(|columns| columns.fields.len() >= least_fields).ok_or_else(|| {
        Diagnostic::mapping(
            "this is no layout that Fanfold knows. It reads tables of names and positions, COBOL copybooks, SAS, SPSS and Stata setups, and csvkit and DataStage schemas.",
        )
    })?;
    if let Some(row) = columns.fields.get(limits::FIELDS) {
        return Err(too_many_fields(row.line));
    }
    let drafts = placings(&columns)?
        .into_iter()
        .map(|placing| fields::draft(rows, &columns, placing))
        .collect::<Result<_, _>>()?;
    Ok((if columns.is_csvkit() { "csvkit schema" } else { "table of fields" }, drafts))
}

/// A last row that only adds the lengths up.
fn is_total(columns: &Columns, row: &Row) -> bool {
    let name = columns.name.map(|column| row.cell(column).to_lowercase()).unwrap_or_default();
    let length = |row: &Row| Position::parse(row.cell(columns.numbers[0])).map_or(0, |value| u64::from(value.first));
    (name.starts_with("total") || name.contains("length"))
        && columns.fields.iter().map(|row| length(row)).sum::<u64>() == 2 * length(row)
}

fn placings(columns: &Columns) -> Result<Vec<Placing>, Diagnostic> {
    let fields = match columns.fields.split_last() {
        Some((last, above)) if above.len() > 1 && is_total(columns, last) => above,
        _ => &columns.fields,
    };
    let numbers = |&column: &usize| Numbers {
        heading: columns.meanings[column],
        values: columns.positions(column).take(fields.len()).collect(),
    };
    let type_width = |row: &&Row| columns.types.iter().find_map(|column| types::declared(row.cell(*column))?.width);
    let lines: Vec<u64> = fields.iter().map(|row| row.line).collect();
    let table = positions::Table {
        columns: columns.numbers.iter().map(numbers).collect(),
        type_widths: fields.iter().map(type_width).collect(),
        lines: &lines,
        is_csvkit: columns.is_csvkit(),
    };
    table.placings()
}
