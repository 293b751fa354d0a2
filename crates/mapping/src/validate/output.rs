//! The rules for `output`. What depends on a column's type is checked where the layout is compiled.

use super::field::{PAD, is_pad, place};
use super::input::delimiter;
use super::verdict::{Verdict, at, require, within};
use crate::field::Field;
use crate::format_code::FormatCode;
use crate::limits;
use crate::mapping::Mapping;
use crate::names::suggestion;
use crate::output::{Control, Format, LineEnd, Output};
use crate::workbook::{Title, Workbook};

pub fn output(mapping: &Mapping) -> Verdict {
    let (output, tables) = (&mapping.output, mapping.all_tables());
    if let Some(table) = output.table.as_deref().filter(|table| !tables.contains(table)) {
        return Err(format!("there is no table \"{table}\"; {}", suggestion(table, &tables)).into());
    }
    delimiter(output.delimiter)?;
    require(output.decimal_mark.is_none_or(|c| ".,".contains(c)), "decimal_mark must be a point or a comma")?;
    require(
        output.line_end != Some(LineEnd::None) || !output.format.is_delimited(),
        "line_end none would run the rows together; choose lf, crlf or cr",
    )?;
    match output.format {
        Format::Fixed => fixed(mapping),
        Format::Xlsx => at("workbook", workbook(&output.workbook, &tables)),
        _ => Ok(()),
    }
}

fn workbook(workbook: &Workbook, tables: &[&str]) -> Verdict {
    let most = limits::TITLE_CHARACTERS;
    require(
        !matches!(&workbook.title, Title::Text(title) if title.chars().count() > most),
        format_args!("the title may have at most {most} characters"),
    )?;
    for (key, code, example) in [("amounts", &workbook.amounts, "#,##0.00"), ("dates", &workbook.dates, "dd.mm.yyyy")] {
        let parsed = code.as_deref().map(FormatCode::parse).transpose()?;
        require(
            parsed.is_none_or(|code| code.is_for_dates() == (key == "dates")),
            format_args!("{key} needs a format such as {example}"),
        )?;
    }
    for (place, sheet) in workbook.sheets.iter().enumerate() {
        let table = sheet.table.as_str();
        require(tables.contains(&table), format_args!("there is no table \"{table}\"; {}", suggestion(table, tables)))?;
        let is_first = workbook.sheets[..place].iter().all(|other| other.table != table);
        require(is_first, format_args!("sheets has the table \"{table}\" twice"))?;
    }
    Ok(())
}

fn fixed(mapping: &Mapping) -> Verdict {
    let output = &mapping.output;
    require(output.pad.is_none_or(is_pad), PAD)?;
    within("record_length", output.record_length, limits::POSITION)?;
    require(
        output.record_prefix.is_none() || output.line_end.is_none_or(|end| end == LineEnd::None),
        "records with a record_prefix take no line_end",
    )?;
    require(
        output.fields.len() + output.controls().map(|control| control.fields.len()).sum::<usize>() <= limits::FIELDS,
        format_args!("a layout may have at most {} fields", limits::FIELDS),
    )?;
    require(
        output.fields.iter().all(|field| field.writing.value.is_none()),
        "value is for header and trailer records; for rows, add a compute step",
    )?;
    for (noun, controls) in [("header", &output.header_records), ("trailer", &output.trailer_records)] {
        let most = limits::CONTROL_RECORDS;
        require(controls.len() <= most, format_args!("there may be at most {most} {noun} records"))?;
        require(
            controls.is_empty() || !output.fields.is_empty(),
            format_args!("{noun} records need the rows' fields too"),
        )?;
        for (number, Control { fields }) in (1..).zip(controls) {
            at(format_args!("{noun} record {number}"), control(fields).and_then(|()| record(fields, output)))?;
        }
    }
    record(&output.fields, output)
}

fn control(fields: &[Field]) -> Verdict {
    require(!fields.is_empty(), "it needs a field")?;
    for field in fields {
        let contents = [field.writing.value.is_some(), field.writing.text.is_some(), field.skip];
        let has_one = contents.into_iter().filter(|has| *has).count() == 1;
        require(has_one, format_args!("field \"{}\" needs one of value, text and skip", field.name))?;
    }
    Ok(())
}

fn record(fields: &[Field], output: &Output) -> Verdict {
    for field in fields {
        let writes = require(
            *field == field.for_writing(),
            "an output field takes none of the keys for reading, such as from, after, line, lines, trim, extract, fill and check",
        );
        at(format_args!("field \"{}\"", field.name), writes.and_then(|()| place(field)))?;
    }
    let mut placed: Vec<(&Field, _)> = fields.iter().filter_map(|field| Some((field, field.range()?))).collect();
    placed.sort_by_key(|(_, range)| range.start);
    if let Some([(one, _), (other, range)]) =
        placed.array_windows().find(|[(_, one), (_, other)]| one.end > other.start)
    {
        return Err(format!(
            "the fields \"{}\" and \"{}\" overlap at position {}; move one",
            one.name,
            other.name,
            range.start + 1
        )
        .into());
    }
    match (placed.last(), output.record_length) {
        (Some((last, range)), Some(length)) if range.end > length => {
            Err(format!("the field \"{}\" ends at {}, past record_length", last.name, range.end).into())
        }
        _ => Ok(()),
    }
}
