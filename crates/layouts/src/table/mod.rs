//! Tables of fields, as pasted from a PDF, a README or a spreadsheet, and csvkit's schema files. A specification has
//! one for each record type.
//!
//! There is no grammar to go by, so the work is in stages. `cells` cuts the text into rows, or `prose` does where the
//! columns are lost. `sections` parts them into tables, `columns` finds what each column holds, and `positions` lists
//! the ways in which the numbers could place fields. `fields` makes a draft of each way, and `record_types` joins the
//! tables. A line that may have been meant as a field is an error and is never passed over, since with widths alone a
//! lost row moves every later field.

mod cells;
mod columns;
mod fields;
mod headings;
mod positions;
mod prose;
mod record_types;
mod sections;
mod types;

use std::collections::BTreeSet;

use fanfold_mapping::{Field, Input, limits, parse_widths};
use fanfold_protocol::Diagnostic;

pub use cells::{Row, split_rows};

use crate::draft::Draft;
use crate::field_list::FieldList;
use crate::framing::Framer;
use crate::wording::{fault, too_many_fields};
use cells::Position;
use columns::Columns;
use headings::Heading;
use positions::{Flaws, Numbers, Placing};
use record_types::TableDraft;

const LONGEST_LINE: usize = 20_000;
/// A table is recognised by so many of its first lines, up to one that is this long.
const HEAD_LINES: usize = 300;
const HEAD_LINE_BYTES: usize = 4000;
/// More lines than this around a table make a text in which it stands.
const AROUND_A_TABLE: usize = 15;

pub fn recognises(text: &str) -> bool {
    let head =
        text.split_inclusive('\n').take(HEAD_LINES).take_while(|line| line.len() < HEAD_LINE_BYTES).map(str::len).sum();
    let text = cells::with_rows_joined(&uncommented(&text[..head]));
    let start_as_fields = |rows: Vec<Row>| are_fields(&sections::sections(rows, "")[0].rows);
    let is_table = |text: &str| match cells::delimited(text) {
        Some(rows) => start_as_fields(rows),
        None => cells::aligned(text).is_some_and(start_as_fields) || start_as_fields(prose::rows(text)),
    };
    let lines: Vec<&str> = text.lines().collect();
    let first = || sections::stretches(&lines, rows_of).into_iter().next();
    is_table(&text)
        || first().is_some_and(|first| is_table(&sections::only(&lines, first.lines.start..first.least_end)))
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
    let is_placed = if columns.meanings.iter().all(Option::is_none) {
        columns.says(Heading::places_field)
    } else {
        headed_numbers > 0
    };
    let is_headed = is_placed && columns.name.is_some();
    let is_described = (is_typed && columns.says(|heading| heading == Heading::Type))
        || (names_fields && headed_numbers == columns.numbers.len());
    let lies_as_fields = |placing: &Placing| {
        let (Flaws { overlaps, gaps }, count) = (placing.flaws(), placing.ranges.len());
        let is_close = if is_headed {
            count > 1 && overlaps * 3 < count && (gaps * 2 < count || is_typed || names_fields)
        } else {
            names.len() > 2 && columns.heading.is_none() && overlaps == 0 && (gaps == 0 || is_typed)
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
pub fn read(text: &str, framer: &Framer) -> Result<(&'static str, Vec<Draft>), Diagnostic> {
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
    let text = cells::with_rows_joined(&uncommented(text));
    let lines: Vec<&str> = text.lines().collect();
    let stretches = sections::stretches(&lines, rows_of);
    let of_stretch = |stretch: &sections::Stretch| {
        let to = |end: usize| read_text(&sections::only(&lines, stretch.lines.start..end), &stretch.title);
        to(stretch.lines.end).or_else(|fault| to(stretch.least_end).map_err(|_| fault))
    };
    let tables = match stretches.as_slice() {
        [] => read_text(&text, "")?,
        // A table alone must account for its every line, unless it stands in a longer text.
        [only] if lines.len() < only.lines.len() + AROUND_A_TABLE => read_text(&text, &only.title)?,
        all => all.iter().map(of_stretch).collect::<Result<Vec<_>, _>>()?.concat(),
    };
    if let [(kind, only)] = tables.as_slice() {
        return Ok((kind, only.iter().map(|table| table.draft.clone()).collect()));
    }
    let ways = tables.iter().map(|(_, ways)| ways.len()).max().unwrap_or(0);
    let in_way = |way: usize| {
        let tables = Vec::from_iter(tables.iter().filter_map(|(_, ways)| ways.get(way).or(ways.last()).cloned()));
        record_types::draft(&tables, |length| framer.lines(length))
    };
    Ok(("specification", (0..ways).map(in_way).collect::<Result<_, _>>()?))
}

fn cut_by_columns(text: &str) -> Option<Vec<Row>> {
    cells::delimited(text).or_else(|| cells::aligned(text)).or_else(|| cells::names_and_types(text))
}

fn rows_of(text: &str) -> Vec<Row> {
    cut_by_columns(text).unwrap_or_else(|| prose::rows(text))
}

/// The name of a table's kind, and each way to read it.
type Ways = (&'static str, Vec<TableDraft>);

/// The record types of a text that has one set of columns.
fn read_text(text: &str, title: &str) -> Result<Vec<Ways>, Diagnostic> {
    let each = |rows: Vec<Row>| -> Result<Vec<Ways>, Diagnostic> {
        sections::sections(rows, title).into_iter().map(|section| read_rows(section.rows, &section.title)).collect()
    };
    let Some(rows) = cut_by_columns(text) else { return each(prose::rows(text)) };
    let fields_in = |rows: &[Row]| Columns::find(rows).map_or(0, |columns| columns.fields.len());
    let least = fields_in(&rows);
    // Columns that are not quite kept to may still be read by their words, if no field is lost by it.
    each(rows).or_else(|fault| {
        Some(prose::rows(text)).filter(|rows| fields_in(rows) > least).and_then(|rows| each(rows).ok()).ok_or(fault)
    })
}

fn read_rows(mut rows: Vec<Row>, title: &str) -> Result<Ways, Diagnostic> {
    columns::take_scales(&mut rows);
    let columns = Columns::find(&rows).ok_or_else(|| {
        Diagnostic::mapping(
            "this is no layout that Fanfold knows. It reads tables of names and positions, COBOL copybooks, SAS, SPSS and Stata setups, and csvkit and DataStage schemas.",
        )
    })?;
    if let Some(row) = columns.fields.get(limits::FIELDS) {
        return Err(too_many_fields(row.line));
    }
    let table = |placing: Placing| {
        let constants = record_types::constants(&columns, &placing.ranges, title);
        let draft = fields::draft(&rows, &columns, placing)?;
        Ok(TableDraft { title: title.into(), line: columns.fields[0].line, draft, constants })
    };
    let drafts = placings(&columns)?.into_iter().map(table).collect::<Result<_, Diagnostic>>()?;
    Ok((if columns.is_csvkit() { "csvkit schema" } else { "table of fields" }, drafts))
}

/// A last row that only adds the lengths up.
fn is_total(columns: &Columns, row: &Row) -> bool {
    let name = columns.name.map(|column| row.cell(column).to_lowercase()).unwrap_or_default();
    let length = |row: &Row| Position::parse(row.cell(columns.numbers[0])).map_or(0, |value| u64::from(value.first));
    (name.starts_with("total") || name.contains("length"))
        && !columns.types.iter().any(|column| types::is_type(row.cell(*column)))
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
    let table = positions::NumberTable {
        columns: columns.numbers.iter().map(numbers).collect(),
        type_widths: fields.iter().map(type_width).collect(),
        lines: &lines,
        is_csvkit: columns.is_csvkit(),
    };
    table.placings()
}
