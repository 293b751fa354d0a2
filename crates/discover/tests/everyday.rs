//! Small files as people have them, from `everyday.json`.
//!
//! Each `text` is guessed with its `hints`, and then it or the `next` file is read. Either the table `has` some rows
//! among so many `rows`, or it `rejects` a line.

mod common;

use fanfold_discover::{Sample, guess_with};
use fanfold_protocol::Hint;
use serde_json::Value;

fn fault(case: &Value) -> Option<String> {
    let lines = |key: &str| Some(case[key].as_array()?.iter().filter_map(Value::as_str).collect::<Vec<_>>());
    let text = lines("text")?.join("\n");
    let hints: Vec<Hint> = serde_json::from_value(case["hints"].clone()).unwrap_or_default();
    let mapping = guess_with(&Sample::of(text.as_bytes()), &hints).unwrap().mapping;
    let reading = common::main_table(&mapping, lines("next").map_or(text, |lines| lines.join("\n")));
    let rows: Vec<String> = reading.rows.iter().map(|row| row.join("|")).collect();
    let is_right = match (case["rejects"].as_str(), &reading.first_reject) {
        (Some(line), Some(reject)) => reject.starts_with(line),
        (None, None) => {
            case["rows"] == rows.len()
                && lines("has").unwrap_or_default().iter().all(|row| rows.iter().any(|other| other == row))
        }
        _ => false,
    };
    (!is_right).then(|| format!("{}: {rows:?} {:?}", case["name"], reading.first_reject))
}

#[test]
fn everyday_files_give_their_tables() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("everyday.json")).unwrap();
    let faults: Vec<String> = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
