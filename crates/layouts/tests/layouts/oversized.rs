//! Layouts that ask for far more than they take to write.

use fanfold_discover::Sample;
use fanfold_layouts::{import, printable};
use fanfold_mapping::{Field, Mapping, Record};

#[test]
fn each_is_refused_with_its_line_and_its_limit() {
    let long = "q".repeat(300);
    let types = "if t = 1 then input x 5;\nif t = 2 then input x 5;";
    for (layout, line, limit) in [
        ("input (q1-q999999999) (1.);".into(), 1, "10000 fields"),
        ("input (a b) (2. +4294967295);".into(), 1, "position 1000000"),
        (format!("input ({long}1-{long}9000) (1.);"), 1, "256 bytes"),
        (format!("input t 1 (q1-q6000) (1.) @;\n{types}"), 3, "10000 fields"),
        (format!("input t 1-99999 @;\n{types}"), 2, "100 columns"),
        (format!("input a 1;\n{}", "do;".repeat(2000)), 2, "1000 deep"),
        (format!("DATA LIST /a ({}F1).", "0(29999X,29999F1),".repeat(9)), 1, "10000 fields"),
        (format!("record {{null_field='{long}'}} (a[9000]:string[1];)"), 1, "256 bytes"),
        (format!("01 R.\n05 {long} PIC X."), 2, "256 bytes"),
        ("01 R.\n05 A PIC X OCCURS 999999999.".into(), 2, "100000 times"),
    ] {
        let error = import(&layout, None).unwrap_err();
        assert!(error.place.line == Some(line) && error.message.contains(limit), "{error} for {layout:.80}");
    }
}

#[test]
fn wide_fields_and_long_names_are_no_fault() {
    let views = "05 A.\n10 B PIC S9(7)V9 COMP-3.\n10 C PIC X(70000).\n05 D REDEFINES A.\n10 E PIC 9V9.\n10 F PIC X.";
    let layout = format!("01 R.\n05 TEXT-1 PIC X(70000).\n{views}");
    assert!(import(&layout, Some(&Sample::of(&[b'A'; 140_005]))).is_ok());

    let record = Record::new("row", vec![Field::text("n".repeat(70_000), 0..1)]);
    assert!(printable(&Mapping { records: vec![record], ..Mapping::default() }).contains("n |     1 |"));
}

#[test]
fn a_schema_with_a_match_outside_the_line_is_refused() {
    for start in [0, u32::MAX] {
        let record = format!(r#"item | | | | record | match={{"start":{start},"text":"DD"}}"#);
        let schema = format!("column | start | end | length | type | settings\n{record}\nn | 3 | 8 | 6 | text |");
        assert!(import(&schema, None).is_err_and(|error| error.message.contains("start")), "{schema}");
    }
}
