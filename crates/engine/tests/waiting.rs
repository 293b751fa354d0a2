//! Rows that wait: for a far footer, for their total, or for their table's turn.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::{MemoryFile, keep_going, mapping, run, run_with};
use fanfold_engine::{Destination, Options, Scratch};
use fanfold_mapping::{Format, Mapping};
use fanfold_protocol::{DiagnosticKind, Repair};
use serde_json::{Value, json};

const ROWS: usize = 30_000;

fn groups() -> Mapping {
    let record = |name: &str, code: &str, field: Value| json!({"name": name, "match": {"start": 1, "text": code}, "fields": [field]});
    let number = |name: &str| json!({"name": name, "start": 3, "length": 9, "type": "integer"});
    let (mut group, mut foot, mut total) =
        (record("group", "G", number("id")), record("foot", "F", number("clerk")), record("total", "T", number("sum")));
    (foot["role"], total["table"], total["fields"][0]["check"]) = (json!("part"), json!(false), json!("sum(item.n)"));
    group["children"] = json!([record("item", "D", number("n")), record("note", "N", number("about")), foot, total]);
    mapping(json!({"version": 1, "records": [group]}))
}

fn items() -> Mapping {
    let mut mapping = groups();
    mapping.output.table = Some("item".into());
    mapping
}

fn group(id: u32, ending: &str) -> String {
    format!("G {id}\n{}{ending}", "D 2\nN 7\n".repeat(ROWS))
}

/// Runs with so little memory that nearly everything goes through scratch, and checks that this changes nothing.
fn spilled(mapping: &Mapping, input: &str, options: Options) -> common::Outcome {
    let file = MemoryFile::default();
    let scratch = Scratch::new(Some(Box::new(file.clone()))).with_budget(100_000);
    let outcome = run_with(mapping, &[input.into()], options.clone(), &[50_000], scratch).unwrap();
    assert!(!file.0.borrow().is_empty());
    assert!(outcome == run(mapping, input, options).unwrap());
    outcome
}

#[test]
fn a_far_footer_reaches_every_row() {
    let input = group(1, "T 60000\nF 11\n") + &group(2, "F 22\nT 60000\n");
    let expected = format!("id,clerk,n\n{}{}", "1,11,2\n".repeat(ROWS), "2,22,2\n".repeat(ROWS));
    assert!(spilled(&items(), &input, Options::default()).text() == expected);
}

#[test]
fn a_far_fault_rejects_its_group_and_no_other() {
    for (ending, rejected) in [("T 60000\nF x\n", 2 * ROWS + 3), ("F 11\n", ROWS)] {
        let outcome = spilled(&items(), &(group(1, ending) + &group(2, "T 60000\n")), keep_going());
        assert!(outcome.text() == format!("id,clerk,n\n{}", "2,,2\n".repeat(ROWS)));
        assert_eq!(outcome.summary.rejected, rejected as u64);
    }
}

#[test]
fn interleaved_tables_nest_as_json() {
    let mut mapping = groups();
    mapping.output.format = Format::Json;
    let outcome = spilled(&mapping, &(group(1, "T 60000\n") + "G 2\nT 0\n"), Options::default());
    let expected = json!([
        {"id": 1, "clerk": null, "item": vec![json!({"n": 2}); ROWS], "note": vec![json!({"about": 7}); ROWS]},
        {"id": 2, "clerk": null, "item": [], "note": []},
    ]);
    assert!(serde_json::from_str::<Value>(outcome.text()).unwrap() == expected);
}

#[test]
fn a_zip_holds_the_files_that_a_folder_would() {
    let input = group(1, "T 60000\n");
    let to = |destination| Options { destination, ..Options::default() };
    let zip = spilled(&groups(), &input, to(Destination::FileOrZip)).files.remove(0);
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(zip)).unwrap();
    for (name, expected) in ["group.csv", "item.csv", "note.csv"]
        .into_iter()
        .zip(run(&groups(), &input, to(Destination::Folder)).unwrap().files)
    {
        assert!(std::io::read_to_string(archive.by_name(name).unwrap()).unwrap().as_bytes() == expected);
    }
}

#[test]
fn with_nowhere_to_spill_the_job_refuses() {
    let error = run_with(
        &items(),
        &[group(1, "T 60000\n").into()],
        Options::default(),
        &[50_000],
        Scratch::new(None).with_budget(100_000),
    )
    .unwrap_err();
    assert_eq!(error.kind, DiagnosticKind::Host);
    assert!(error.message.contains("no temporary storage"), "{error}");
}

#[test]
fn the_audit_has_the_digest_of_the_whole_file_and_every_total() {
    let options = Options { audit: true, ..keep_going() };
    let audit: Value = serde_json::from_str(&run(&items(), "G 1\nD 5\nT 6\n", options.clone()).unwrap().audit).unwrap();
    let total = json!({"file": "in0.txt", "line": 3, "record": "total", "field": "sum", "check": "sum(item.n)",
        "first_line": 2, "last_line": 2, "printed": "6", "read": "5", "agrees": false});
    assert_eq!(audit["totals"], json!([total]));
    assert_eq!(audit["mapping"], serde_json::to_value(items()).unwrap());
    assert_eq!(
        audit["summary"]["kinds"][1],
        json!({"name": "item", "lines": 1, "rows": 1, "rejected": 0, "totals_differ": 0})
    );

    // The digest of a million letters "a" is one of the standard's own examples.
    let limited =
        mapping(json!({"version": 1, "input": {"record_length": 10, "max_rows": 1}, "output": {"format": "text"}}));
    let audit: Value = serde_json::from_str(&run(&limited, "a".repeat(1_000_000), options).unwrap().audit).unwrap();
    assert_eq!(audit["inputs"][0]["sha256"], "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

#[test]
fn a_line_with_no_end_is_refused_quickly() {
    let text = mapping(json!({"version": 1, "output": {"format": "text"}}));
    for filler in ["a", "é", "\u{FEFF}"] {
        let error = run_with(&text, &[filler.repeat(4_100_000).into()], keep_going(), &[2_000_000], Scratch::new(None))
            .unwrap_err();
        assert!(error.kind == DiagnosticKind::Data && error.repairs == [Repair::EndLines], "{error}");
    }
}
