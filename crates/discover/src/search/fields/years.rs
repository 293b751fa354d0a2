//! Dates that are printed with no year, under a line that gives the period.

use fanfold_mapping::{Field, FieldType, Mapping, Notation, Role};
use fanfold_values::Codec;

use crate::names::ROWS;
use crate::readings::Evidence;
use crate::search::outline::Outline;
use crate::search::printout::PrintedLine;

/// Each with a year that has every day, and how it would follow.
const FORMATS: [(&str, &str); 6] =
    [("%d.%m.", ""), ("%d/%m", "/"), ("%m/%d", "/"), ("%d %b", " "), ("%b %d", " "), ("%d-%b", "-")];

/// The one format, if any, in which the values are days with no year.
fn format<'a>(values: impl Iterator<Item = &'a str> + Clone) -> Option<&'static str> {
    let fits = |(format, mark): &&(&str, &str)| {
        let notation = Notation { format: Some(format!("{format}{mark}%Y")), ..Notation::default() };
        let Ok(codec) = Codec::new(&Field::reading(FieldType::Date, notation)) else { return false };
        let mut values = values.clone().filter(|value| !value.is_empty()).peekable();
        values.peek().is_some() && values.all(|value| codec.parse(&format!("{value}{mark}2000")).is_ok())
    };
    let mut fitting = FORMATS.iter().filter(fits);
    fitting.next().filter(|_| fitting.next().is_none()).map(|(format, _)| *format)
}

pub fn is_date(text: &str) -> bool {
    text.len() > 7 && !Evidence::new([text], true).readings_as(FieldType::Date).is_empty()
}

/// The place of a line above the rows that gives their period, if they have such dates.
pub fn period(outline: &Outline) -> Option<usize> {
    let (lines, rows) = (&outline.printout.lines, &outline.rows);
    let has_two_dates = |line: &PrintedLine| line.words.iter().filter(|word| is_date(line.text(word))).count() == 2;
    let lacks_years = || {
        outline
            .template
            .columns
            .iter()
            .take(3)
            .any(|column| format(rows.iter().take(50).map(|&row| lines[row].value(&column.range))).is_some())
    };
    (0..rows[0]).rev().take(20).find(|&place| has_two_dates(&lines[place])).filter(|_| lacks_years())
}

/// The mapping with such dates typed, if it has any and a heading with two dates.
pub fn given(mapping: &Mapping, outline: &Outline) -> Option<Mapping> {
    let period = |record_type: &fanfold_mapping::RecordNode| {
        let dates = record_type.record.fields.iter().filter(|field| field.field_type == FieldType::Date);
        let names: Vec<String> = dates.map(|field| format!("{}.{}", record_type.record.name, field.name)).collect();
        <[String; 2]>::try_from(names)
            .ok()
            .filter(|_| record_type.record.role == Role::Data && record_type.record.table_name().is_none())
    };
    let [from, until] = mapping.record_types().iter().find_map(period)?;
    let (mut dated, rows) = (mapping.clone(), outline.printout.pick(&outline.rows));
    for field in dated
        .record_mut(mapping.record_type_named(ROWS)?)?
        .fields
        .iter_mut()
        .filter(|field| field.field_type == FieldType::Text)
    {
        let Some(format) = field.range().and_then(|range| format(rows.iter().map(|row| row.value(&range)))) else {
            continue;
        };
        let notation = Notation {
            format: Some(format.into()),
            year_from: Some(from.clone()),
            year_until: Some(until.clone()),
            ..Notation::default()
        };
        *field = field.read_as(&Field::reading(FieldType::Date, notation));
    }
    Some(dated).filter(|dated| dated != mapping)
}
