//! The rules for record types: their names, their nesting and their fields.

use std::collections::BTreeMap;

use super::check::check;
use super::field;
use super::matching::conditions;
use super::occurs;
use super::report;
use super::verdict::{Verdict, at, require, within};
use crate::field::Field;
use crate::input::Input;
use crate::limits;
use crate::names::{is_barred_from_file_names, suggestion};
use crate::record::{Record, Role, Table};
use crate::record_tree::RecordNode;

pub fn records(types: &[RecordNode], input: &Input) -> Verdict {
    let fields: usize = types.iter().map(|record_type| record_type.record.fields.len()).sum();
    require(fields <= limits::FIELDS, format_args!("a mapping may have at most {} fields", limits::FIELDS))?;
    require(types.len() <= limits::KINDS, format_args!("a mapping may have at most {} record types", limits::KINDS))?;
    let mut tables = BTreeMap::new();
    for (number, record_type) in types.iter().enumerate() {
        let name = &record_type.record.name;
        at(format_args!("record \"{name}\""), record(number, types, input))?;
        require(
            types[..number].iter().all(|earlier| earlier.record.name != *name),
            format_args!(
                "two record types are named \"{name}\"; rename one, and give both the same table if they belong in one"
            ),
        )?;
        if let Some(table) = record_type.record.table_name() {
            let other = *tables.entry(table.to_lowercase()).or_insert(table);
            require(
                other == table,
                format_args!("the tables \"{other}\" and \"{table}\" differ only in case; rename one"),
            )?;
        }
    }
    Ok(())
}

fn record(number: usize, types: &[RecordNode], input: &Input) -> Verdict {
    let RecordNode { record, parent, depth, .. } = types[number];
    file_name(&record.name)?;
    if let Table::Named(table) = &record.table {
        at(format_args!("table \"{table}\""), file_name(table))?;
    }
    require(depth < limits::DEPTH, format_args!("records may nest at most {} deep", limits::DEPTH))?;
    within("lines", Some(record.lines), limits::RECORD_LINES)?;
    require(
        record.role != Role::Part || parent.is_some(),
        "a part must stand among the children of the record that it adds to",
    )?;
    require(
        record.role == Role::Data || (record.children.is_empty() && record.key.is_empty() && record.until.is_empty()),
        "only a data record can have children, a key or until",
    )?;

    occurs::record(number, types, input)?;
    report::record(number, types, input)?;

    let open: Vec<&Record> = std::iter::successors(Some(number), |&record_type| types[record_type].parent)
        .map(|record_type| types[record_type].record)
        .collect();
    at("match", conditions(&record.matching, &open[1 + usize::from(record.above)..]))?;
    at("until", conditions(&record.until, &open))?;

    let mut names = std::collections::BTreeSet::new();
    for each in &record.fields {
        let place = format_args!("field \"{}\"", each.name);
        at(place, field::for_reading(each, record, input).and_then(|()| check(each, number, types)))?;
        at(place, report::field(each, number, types, input))?;
        require(names.insert(&each.name), format_args!("two fields are named \"{}\"; rename one", each.name))?;
    }
    let read: u64 =
        record.fields.iter().map(|field| u64::from(field.length().unwrap_or(0)) * u64::from(field.lines)).sum();
    require(
        read <= limits::POSITIONS_READ,
        format_args!("its fields together may be at most {} positions long", limits::POSITIONS_READ),
    )?;

    let own: Vec<&str> = record.fields.iter().filter(|field| !field.skip).map(|field| field.name.as_str()).collect();
    if let Some(key) = record.key.iter().find(|key| !own.contains(&key.as_str())) {
        return Err(format!("key names no field \"{key}\"; {}", suggestion(key, &own)).into());
    }
    let Some(parent) = parent.filter(|_| record.role == Role::Part) else { return Ok(()) };
    for column in types[parent].record.columns() {
        let clashes =
            |field: &Field| !field.skip && field.name == column.name && field.column_type() != column.column_type();
        require(
            !record.fields.iter().any(clashes),
            format_args!(
                "field \"{}\" adds to a column of type {}, so it must have that type",
                column.name,
                column.column_type().name()
            ),
        )?;
    }
    Ok(())
}

/// Tables become files, on any system.
pub fn file_name(name: &str) -> Verdict {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let numbered_port =
        stem.strip_suffix(|last: char| last.is_ascii_digit()).is_some_and(|port| ["com", "lpt"].contains(&port));
    let plain = (1..=200).contains(&name.len())
        && !name.contains(is_barred_from_file_names)
        && !name.starts_with(['.', ' '])
        && !name.ends_with(['.', ' '])
        && !numbered_port
        && !["con", "prn", "aux", "nul"].contains(&stem.as_str());
    require(
        plain,
        r#"the name must do as a file's name: 1 to 200 bytes, none of / \ : * ? " < > |, no dot or blank at either end, and no device such as CON"#,
    )
}
