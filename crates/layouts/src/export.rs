//! A mapping's records as a table of fields, for a spreadsheet or for print, and such a table read back.
//!
//! Whatever has no column of its own stands under `settings`, as the mapping's JSON has it. A row
//! whose type is `record` starts a record type; a plain table has none, and so suits csvkit.

use fanfold_core::TITLE_LINES;
use fanfold_mapping::{Field, Input, Mapping, Record, limits};
use fanfold_protocol::Diagnostic;
use serde_json::{Map, Value};

use crate::draft::Draft;
use crate::field_list::{FieldList, filler};
use crate::table::{Row, split_rows};
use crate::wording::{fault, too_many_fields, too_many_record_types};

const HEADINGS: [&str; 6] = ["column", "start", "end", "length", "type", "settings"];
/// What a spreadsheet would run, and the mark that stops it.
const GUARDED: [char; 5] = ['=', '+', '-', '@', '\''];
/// A longer name juts out of its column.
const WIDEST_COLUMN: usize = 200;

type Cells = [String; 6];

/// The layout as a CSV file that `import` reads back. For a plain table, csvkit reads it too.
pub fn schema_csv(mapping: &Mapping) -> String {
    let quoted = |cell: String| {
        if cell.contains([',', '"', '\n']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
    };
    rows(mapping).into_iter().map(|cells| cells.map(quoted).join(",") + "\n").collect()
}

/// The layout as a plain-text table that `import` reads back.
pub fn printable(mapping: &Mapping) -> String {
    let rows: Vec<Cells> = rows(mapping).into_iter().map(|cells| cells.map(|cell| cell.replace('|', "\\|"))).collect();
    let width =
        |column: usize| rows.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let widths: [usize; 5] = std::array::from_fn(width);
    let line = |[name, start, end, length, field_type, settings]: &Cells| {
        let [a, b, c, d, e] = widths;
        format!("{name:a$} | {start:>b$} | {end:>c$} | {length:>d$} | {field_type:e$} | {settings}")
            .trim_end()
            .to_owned()
            + "\n"
    };
    let rule: Cells =
        std::array::from_fn(|column| "-".repeat(widths.get(column).copied().unwrap_or(HEADINGS[5].len())));
    rows[..1].iter().chain([&rule]).chain(&rows[1..]).map(line).collect()
}

fn rows(mapping: &Mapping) -> Vec<Cells> {
    let mut rows = vec![HEADINGS.map(String::from)];
    let record_types = mapping.record_types();
    for record_type in &record_types {
        let bare = Record { fields: Vec::new(), children: Vec::new(), ..record_type.record.clone() };
        let fields = &record_type.record.fields;
        if record_types.len() > 1 || bare != Record::new(&bare.name, Vec::new()) {
            let mut keys = object(serde_json::to_value(&bare));
            keys.extend(
                record_type.parent.map(|parent| ("parent".into(), record_types[parent].record.name.as_str().into())),
            );
            rows.push(cells(&bare.name, None, "record", keys));
        } else if let Some(start) = fields.first().and_then(|first| first.start()).filter(|start| *start > 1) {
            // csvkit counts from 1 only if the first row starts there.
            rows.push(field_cells(&filler(0..start - 1)));
        }
        rows.extend(fields.iter().map(field_cells));
    }
    rows
}

fn object(value: serde_json::Result<Value>) -> Map<String, Value> {
    if let Ok(Value::Object(keys)) = value { keys } else { Map::new() }
}

fn field_cells(field: &Field) -> Cells {
    cells(&field.name, field.range(), field.field_type.name(), object(serde_json::to_value(field)))
}

fn cells(name: &str, range: Option<std::ops::Range<u32>>, type_name: &str, mut keys: Map<String, Value>) -> Cells {
    // A name that a cell cannot hold as it is stays among the settings.
    let shown = name.trim().replace(char::is_control, " ");
    let has_column = |key: &str| {
        (key == "name" && shown == name) || key == "type" || (range.is_some() && ["start", "length"].contains(&key))
    };
    keys.retain(|key, _| !has_column(key));
    let settings: Vec<String> = keys.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let [start, end, length] = range.map_or_else(Default::default, |range| {
        [range.start + 1, range.end, range.end - range.start].map(|number| number.to_string())
    });
    let guard = if shown.starts_with(GUARDED) { "'" } else { "" };
    [format!("{guard}{shown}"), start, end, length, type_name.into(), settings.join(" ")]
}

/// The rows under the headings, if the text has them near its top, with their cells in the usual order.
fn body(text: &str) -> Option<Vec<Row>> {
    let has_headings = |line: &String| HEADINGS.iter().all(|heading| line.contains(heading));
    let line = text.lines().take(TITLE_LINES).map(str::to_lowercase).find(has_headings)?;
    let mut rows = split_rows(text, line.chars().find(|mark| ",;|\t".contains(*mark))?).into_iter();
    let columns: Vec<usize> = rows.by_ref().take(TITLE_LINES).find_map(|row| {
        HEADINGS.iter().map(|heading| row.cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading))).collect()
    })?;
    let in_order = |row: Row| Row { cells: columns.iter().map(|&column| row.cell(column).into()).collect(), ..row };
    Some(rows.filter(|row| !row.is_rule()).map(in_order).collect())
}

pub fn recognises(text: &str) -> bool {
    body(&text.split_inclusive('\n').take(TITLE_LINES).collect::<String>()).is_some()
}

pub fn read(text: &str) -> Result<Vec<Draft>, Diagnostic> {
    let mut mapping = Mapping::default();
    let mut lists: Vec<(String, FieldList)> = Vec::new();
    let rows = body(text).unwrap_or_default();
    if let Some(row) = rows.get(limits::FIELDS + limits::KINDS) {
        return Err(too_many_fields(row.line));
    }
    for row in rows {
        let wrong = |what: &dyn std::fmt::Display| fault(row.line, what.to_string());
        let mut keys =
            settings(row.cell(5)).ok_or_else(|| wrong(&"the settings must be like skip=true format=\"%Y%m%d\""))?;
        keys.entry("name").or_insert(row.cell(0).strip_prefix('\'').unwrap_or(row.cell(0)).into());
        let type_name = row.cell(4).to_lowercase();
        if type_name == "record" {
            let parent = keys.remove("parent");
            let record: Record = serde_json::from_value(keys.into()).map_err(|error| wrong(&error))?;
            if lists.len() >= limits::KINDS {
                return Err(too_many_record_types(row.line));
            }
            lists.push((record.name.clone(), FieldList::default()));
            match parent {
                None => mapping.records.push(record),
                Some(name) => {
                    let parent = name
                        .as_str()
                        .and_then(|name| mapping.record_type_named(name))
                        .and_then(|record_type| mapping.record_mut(record_type));
                    parent
                        .ok_or_else(|| wrong(&format_args!("no record type above is named {name}")))?
                        .children
                        .push(record);
                }
            }
            continue;
        }
        if !type_name.is_empty() {
            keys.insert("type".into(), type_name.into());
        }
        let mut field: Field = serde_json::from_value(keys.into()).map_err(|error| wrong(&error))?;
        match [1, 2, 3].map(|column| row.cell(column)).map(|cell| (cell.is_empty(), cell.parse::<u32>().ok())) {
            [(true, _), (true, _), (true, _)] => {}
            [(_, Some(start @ 1..)), (_, Some(end)), (_, Some(length))]
                if end.checked_sub(start - 1) == Some(length) =>
            {
                field.set_range(start - 1..end);
            }
            _ => return Err(wrong(&"the start, end and length must be numbers that agree")),
        }
        if lists.is_empty() {
            mapping.records.push(Record::new("row", Vec::new()));
            lists.push(("row".into(), FieldList::default()));
        }
        if let Some((_, list)) = lists.last_mut() {
            list.add(row.line, field)?;
        }
    }
    if lists.is_empty() {
        return Err(fault(1, "the schema has headings but no fields"));
    }
    mapping.edit_records(|record| {
        let list = lists.iter_mut().find(|(name, _)| *name == record.name);
        record.fields = list.map(|(_, list)| std::mem::take(&mut list.fields)).unwrap_or_default();
    });
    Ok(vec![Draft::new(Input::default(), mapping.records, Vec::new())])
}

/// `key=value` pairs, each value in JSON.
fn settings(mut text: &str) -> Option<Map<String, Value>> {
    let mut keys = Map::new();
    while !text.trim().is_empty() {
        let (key, rest) = text.split_once('=')?;
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        keys.insert(key.trim().into(), values.next()?.ok()?);
        text = &rest[values.byte_offset()..];
    }
    Some(keys)
}
