//! The cases in `tests/layouts`. Each has a `layout` and perhaps `data` or `data_hex`, and says what
//! must come of them: `fields`, `tables`, several `readings` or that it `fails`.

use fanfold_discover::Sample;
use fanfold_layouts::{import, is_layout, printable, schema_csv};
use fanfold_mapping::{Field, FieldType, Mapping, Record};
use serde_json::{Value, json};

use crate::{from_hex, json_files, tables};

fn cases() -> Vec<Value> {
    json_files("layouts").flat_map(|text| serde_json::from_str::<Vec<Value>>(&text).unwrap()).collect()
}

fn layout_of(case: &Value, line_end: &str) -> String {
    case["layout"].as_array().unwrap().iter().flat_map(|line| [line.as_str().unwrap(), line_end]).collect()
}

fn data_of(case: &Value) -> Option<Vec<u8>> {
    case["data"].as_str().map(|text| text.into()).or(case["data_hex"].as_str().map(from_hex))
}

/// Such as `pay 2:4-8 decimal/2 packed`, with the name of a skip field in brackets.
fn in_brief(field: &Field) -> String {
    let range = field.range().unwrap();
    let name = if field.skip { format!("({})", field.name) } else { field.name.clone() };
    let line = if field.line > 1 { format!("{}:", field.line) } else { String::new() };
    let mut brief = format!("{name} {line}{}-{}", range.start + 1, range.end);
    brief.extend((field.field_type != FieldType::Text).then(|| format!(" {}", field.field_type.name())));
    brief.extend(field.notation.implied_decimals.map(|digits| format!("/{digits}")));
    brief.extend(field.notation.storage.map(|storage| format!(" {storage:?}").to_lowercase()));
    brief.extend(field.notation.format.as_ref().map(|format| format!(" {format}")));
    brief
}

fn check(case: &Value, line_end: &str) -> Result<(), String> {
    let same = |key: &str, found: Value| match case.get(key) {
        Some(wanted) if *wanted != found => Err(format!("{key} should be {wanted}, not {found}")),
        _ => Ok(()),
    };
    let (layout, data) = (layout_of(case, line_end), data_of(case));
    let imported = match import(&layout, data.as_deref().map(Sample::of).as_ref()) {
        Ok(imported) if case.get("fails").is_none() => imported,
        Ok(imported) => return Err(format!("it should fail, but gives {imported:?}")),
        Err(error) => {
            let says = case["fails"]["says"].as_str().is_some_and(|words| error.message.contains(words));
            return if says && error.place.line == case["fails"]["line"].as_u64() {
                Ok(())
            } else {
                Err(error.to_string())
            };
        }
    };
    if is_layout(&layout) != case["is_layout"].as_bool().unwrap_or(true) {
        return Err("is_layout gives the wrong answer".into());
    }
    same("kind", json!(imported.kind))?;
    for words in case["notes"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        if !imported.notes.iter().any(|note| note.contains(words)) {
            return Err(format!("no note says “{words}”: {:?}", imported.notes));
        }
    }
    let labels: Vec<&String> = imported.readings.iter().map(|(label, _)| label).collect();
    match imported.readings.as_slice() {
        _ if case.get("readings").is_some() => same("readings", json!(labels)),
        [(_, mapping)] => match data {
            Some(data) => same("tables", json!(tables(mapping, &data)?)),
            None => {
                same("fields", json!(mapping.records[0].fields.iter().map(in_brief).collect::<Vec<_>>().join(", ")))
            }
        },
        _ => Err(format!("there are several readings: {labels:?}")),
    }
}

#[test]
fn layouts_give_what_their_cases_say() {
    let fault = |case: &Value| {
        let fault = ["\n", "\r\n", "\r"].into_iter().try_for_each(|line_end| check(case, line_end)).err()?;
        Some(format!("{}: {fault}", case["name"]))
    };
    let faults: Vec<String> = cases().iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn exported_layouts_import_back() {
    let imported = cases().into_iter().filter_map(|case| import(&layout_of(&case, "\n"), None).ok());
    let public = json_files("public").map(|text| Mapping::from_json(&text).unwrap());
    for mapping in imported.flat_map(|imported| imported.readings).map(|(_, mapping)| mapping).chain(public) {
        for text in [schema_csv(&mapping), printable(&mapping)] {
            let mut back = import(&text, None).unwrap_or_else(|error| panic!("{error}\n{text}")).readings.remove(0).1;
            if let ([own], [read]) = (mapping.records.as_slice(), back.records.as_mut_slice()) {
                // A plain table has no row for its name, and starts with a field at position 1.
                read.name.clone_from(&own.name);
                read.fields.drain(..read.fields.len() - own.fields.len());
            }
            assert_eq!(back.records, mapping.records, "{text}");
        }
    }
}

#[test]
fn exported_names_are_no_formulas() {
    let names = ["=1+1", "@sum", "-a", "'quoted", "a,\"b\"|c", " two\nlines "];
    let fields = (0..).zip(names).map(|(place, name)| Field::text(name, place..place + 1)).collect();
    let mapping = Mapping { records: vec![Record::new("row", fields)], ..Mapping::default() };
    let csv = schema_csv(&mapping);
    assert!(csv.starts_with("column,start,end,length,type,settings\n'=1+1,1,1,1,text,\n'@sum,"), "{csv}");
    for text in [csv, printable(&mapping)] {
        assert_eq!(import(&text, None).unwrap().readings[0].1.records, mapping.records);
    }
}

#[test]
fn damaged_layouts_never_panic() {
    let mut random = fastrand::Rng::with_seed(6);
    let insertions = ["0", "4294967295", " ", "\n", "(", ")", "'", "\"", ".", "-", "é", "項", "\t", ",", "/", "*"];
    for case in cases() {
        let sample = data_of(&case).as_deref().map(Sample::of);
        for round in 0..60 {
            let mut layout: Vec<char> = layout_of(&case, "\n").chars().collect();
            for _ in 0..random.usize(1..4) {
                let start = random.usize(..=layout.len());
                let end = layout.len().min(start + random.usize(..4));
                layout.splice(start..end, random.choice(insertions).unwrap().chars());
            }
            let layout: String = layout.into_iter().collect();
            is_layout(&layout);
            if let Ok(imported) = import(&layout, sample.as_ref().filter(|_| round % 4 == 0)) {
                assert!(!imported.readings.is_empty(), "{layout}");
            }
        }
    }
}
