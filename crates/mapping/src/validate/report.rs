//! The rules for the keys that describe a report's shape: sections, floating and wrapped text, footings and groups.

use super::verdict::{Verdict, require, within};
use crate::field::{Field, Joint, Place, Words};
use crate::field_type::FieldType;
use crate::input::Input;
use crate::limits;
use crate::names::suggestion;
use crate::record::{Record, Required, Role};
use crate::record_tree::{RecordNode, heading_column, heading_columns, types_above_footing};

pub fn input(input: &Input) -> Verdict {
    if let Some(section) = &input.section {
        require(!section.from.is_empty() || !section.until.is_empty(), "section needs from or until")?;
    }
    if let Some(flow) = &input.side_by_side {
        let rise = flow.starts.is_sorted_by(|one, next| one < next);
        require(
            rise && (2..=limits::SIDE_BY_SIDE).contains(&flow.starts.len()),
            format_args!("side_by_side.starts needs 2 to {} positions, from left to right", limits::SIDE_BY_SIDE),
        )?;
        for &start in &flow.starts {
            within("side_by_side.starts", Some(start), limits::POSITION)?;
        }
    }
    if let Some(line) = &input.column_headings {
        words("column_headings", line)?;
    }
    Ok(())
}

fn words(key: &str, text: &str) -> Verdict {
    require(
        !text.trim().is_empty() && !text.contains(char::is_control) && text.chars().count() <= limits::MATCH_CHARACTERS,
        format_args!("{key} needs 1 to {} characters, with no tab or line end", limits::MATCH_CHARACTERS),
    )
}

pub fn record(number: usize, types: &[RecordNode], input: &Input) -> Verdict {
    let record = types[number].record;
    require(!record.above || record.role == Role::Part, "only a part can stand above its parent's line")?;
    require(!record.above || !record.has_checks(), "a part above its parent's line cannot have a check")?;
    if record.block {
        require(record.lines == 1, "a block finds its own end, so it takes no lines")?;
        require(record.has_labels(), "a block needs a field that stands after a label")?;
        require(matches!(record.role, Role::Data | Role::Footing), "only a data record or a footing can be a block")?;
    }
    require(
        record.role != Role::Footing || !types_above_footing(types, number).is_empty(),
        "a footing must stand beside the record type of the rows that take its values",
    )?;
    require(
        record.required != Required::UnlessAlone || (record.has_checks() && record.role != Role::Footing),
        "only a total with a check can be required unless_alone",
    )?;
    require(record.by.is_empty() || record.has_checks(), "by needs a check, whose rows it groups")?;
    require(record.occurs.is_none() || input.column_headings.is_none(), "occurs cannot go with column_headings")
}

pub fn field(field: &Field, number: usize, types: &[RecordNode], input: &Input) -> Verdict {
    let record = types[number].record;
    if field.place.floats() || field.pushes {
        let has_groups = record.occurs.is_some() || record.groups().next().is_some();
        require(
            input.delimiter.is_none() && !input.binary && !has_groups && field.notation.storage.is_none(),
            "after, before, word and pushes cannot go with a delimiter, binary data, occurs or storage",
        )?;
    }
    require(
        !field.pushes || (field.range().is_some() && field.lines == 1),
        "pushes needs a start and a length, on one line",
    )?;
    require(field.join != Joint::MidWord || field.range().is_some(), "join mid_word needs a start and a length")?;
    place(field)?;
    fill(field, record)?;
    if let Some(parent) = types[number].parent.filter(|_| record.above) {
        let fills = |own: &Field| own.name == field.name && own.fill.is_some();
        require(!types[parent].record.fields.iter().any(fills), "a part above cannot add to a column that fills down")?;
    }
    year(field, number, types)
}

fn place(field: &Field) -> Verdict {
    if let Place::Label { after, before, .. } = &field.place {
        if let Some(label) = after {
            words("after", label)?;
        }
        if let Some(label) = before {
            words("before", label)?;
        }
        require(after.is_some() || field.lines == 1, "only a value after a label can go on below it")?;
    }
    let Some(Words { first, last }) = field.place.words() else { return Ok(()) };
    let is_word = |word: i32| (1..=limits::FIELDS).contains(&(word.unsigned_abs() as usize));
    require(
        is_word(first) && last.is_none_or(is_word),
        format_args!("a word is from 1 to {}, or counts back from -1 for the last", limits::FIELDS),
    )?;
    let is_ordered = |last: i32| if (first < 0) == (last < 0) { first <= last } else { last < 0 };
    require(last.is_none_or(is_ordered), "last_word cannot stand before word")?;
    require(field.lines == 1, "a field with word is on one line")
}

fn fill(field: &Field, record: &Record) -> Verdict {
    let Some(name) = &field.fill_stops_at else { return Ok(()) };
    require(field.fill.is_some(), "fill_stops_at needs fill")?;
    let others = record.fields.iter().filter(|other| other.origin().is_none() && other.name != field.name);
    let names: Vec<&str> = others.map(|other| other.name.as_str()).collect();
    require(
        names.contains(&name.as_str()),
        format_args!("fill_stops_at names no other field \"{name}\"; {}", suggestion(name, &names)),
    )
}

fn year(field: &Field, number: usize, types: &[RecordNode]) -> Verdict {
    let notation = &field.notation;
    require(!notation.takes_year() || notation.storage.is_none(), "a date with storage needs its own year")?;
    for (key, path) in [("year_from", &notation.year_from), ("year_until", &notation.year_until)] {
        let Some(path) = path else { continue };
        let Some((record_type, column)) = heading_column(types, number, path) else {
            let columns = heading_columns(types, number);
            let names: Vec<&str> = columns.iter().map(|(name, ..)| name.as_str()).collect();
            return Err(
                format!("{key}: no heading above has the field \"{path}\"; {}", suggestion(path, &names)).into()
            );
        };
        let column_type = types[record_type].record.columns()[column].column_type();
        let is_year = column_type == FieldType::Integer && notation.year_until.is_none();
        require(
            is_year || matches!(column_type, FieldType::Date | FieldType::Datetime),
            format_args!("{key} needs {path} to be a date; year_from by itself may be an integer too"),
        )?;
    }
    Ok(())
}
