//! A workbook to hand over, as its XML has it. The browser tests have LibreOffice work out its formulas.

use std::io::Read;

use crate::folder::{Folder, project_text};

fn part(folder: &Folder, name: &str) -> String {
    let mut book = zip::ZipArchive::new(std::fs::File::open(folder.0.path().join("x.xlsx")).unwrap()).unwrap();
    let mut text = String::new();
    book.by_name(&format!("xl/{name}.xml")).unwrap().read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_ledger_proves_its_balances_with_no_mapping_and_an_altered_one_is_refused() {
    let ledger = project_text("tests/accounts/ledger.txt");
    let altered = ledger.replacen("    78.14", "99,078.14", 1);
    let folder = Folder::with(&[("ledger.txt", ledger.as_bytes()), ("altered.txt", altered.as_bytes())]);
    let run = folder.run("convert altered.txt -o x.xlsx");
    assert!(run.exit == 1 && run.said.contains("line 60") && !folder.0.path().join("x.xlsx").exists(), "{run:?}");

    assert_eq!(folder.run("convert ./ledger.txt -o x.xlsx").exit, 0);
    let (detail, tie_out) = (part(&folder, "worksheets/sheet1"), part(&folder, "worksheets/sheet2"));
    assert!(detail.contains("Account Analysis Report<") && detail.contains("<f>SUBTOTAL(9,I5:I67)</f><v>236367.19<"));
    assert!(tie_out.contains("21 of 21 printed totals agree. Nothing is rejected.") && !tie_out.contains("./ledger"));
}

/// Its first sheet and its tie-out.
fn guessed(report: &str) -> [String; 2] {
    let folder = Folder::with(&[("a.txt", report.as_bytes())]);
    let run = folder.run("convert a.txt -o x.xlsx --accept-guess");
    assert_eq!(run.exit, 0, "{run:?}");
    [1, 2].map(|number| part(&folder, &format!("worksheets/sheet{number}")))
}

#[test]
fn a_report_has_a_total_row_only_if_it_adds_its_groups_together_in_one_currency() {
    let report = |groups: [&str; 3], end: &str| {
        let group = |name| {
            format!(
                "DESK: {name}\n  A-1001   SPOT       1,200.50       10.25\n  A-1002   SWAP         300.25        5.50\n  \
                 A-1003   SPOT          99.00        1.00\n  DESK TOTAL          1,599.75 FEES  16.75\n\n"
            )
        };
        let head = "DEALS OUTSTANDING\nAS OF 12/31/2025\n\n  NUMBER   TYPE         AMOUNT         FEE\n\n";
        format!("{head}{}{end}", groups.map(group).concat())
    };
    let grand = "  GRAND TOTAL         4,799.25       50.25\n";
    let [detail, tie_out] = guessed(&report(["NORTH", "SOUTH", "WEST"], grand));
    assert!(detail.contains("<v>4799.25<") && detail.contains("<t>AS OF 12/31/2025<"), "{detail}");
    assert!(tie_out.contains("DESK: WEST: DESK TOTAL<") && tie_out.contains("DESK: WEST: FEES<"), "{tie_out}");
    for (groups, end) in [(["NORTH", "SOUTH", "WEST"], ""), (["USD", "EUR", "JPY"], grand)] {
        assert!(!guessed(&report(groups, end))[0].contains("<f>"), "{groups:?}");
    }
}

#[test]
fn the_tie_out_shows_the_steps_that_came_after_its_checks() {
    let mapping = r#"{"version": 1, "input": {"delimiter": ","}, "records": [{"name": "row", "fields": [{"name": "n", "type": "integer"}]}],
        "steps": [{"filter": "=[n]>1"}, {"compute": {"name": "n", "value": "=[n]*2"}}],
        "output": {"workbook": {"title": "Pay", "totals": true, "tie_out": true, "sheets": [{"table": "row", "sums": ["n"]}]}}}"#;
    let folder = Folder::with(&[("a.csv", b"1\n2\n"), ("b.csv", b"3\n"), ("own.json", mapping.as_bytes())]);
    assert_eq!(folder.run("convert a.csv b.csv -m own.json -o x.xlsx").exit, 0);
    let (detail, tie_out) = (part(&folder, "worksheets/sheet1"), part(&folder, "worksheets/sheet2"));
    assert!(detail.contains("Detail, filtered, from a.csv, b.csv") && detail.contains("<v>10<"), "{detail}");
    for words in ["as they were read", "filter gives 2 rows: =[n]&gt;1", "n = [n]*2"] {
        assert!(tie_out.contains(words), "{words}: {tie_out}");
    }
}

fn convert(rows: &str, workbook: &str) -> Folder {
    let fields = r#"[{"name": "=who"}, {"name": "n", "type": "decimal"}]"#;
    let mapping = format!(
        r#"{{"version": 1, "input": {{"delimiter": ","}}, "records": [{{"name": "row", "fields": {fields}}}], "output": {{"workbook": {workbook}}}}}"#
    );
    let folder = Folder::with(&[("=a.csv", rows.as_bytes()), ("own.json", mapping.as_bytes())]);
    let run = folder.run("convert =a.csv -m own.json -o x.xlsx --on-reject continue");
    assert_eq!(run.exit, 0, "{run:?}");
    folder
}

#[test]
fn a_users_text_is_no_formula_in_any_place() {
    let sheet = r#"{"table": "row", "name": "=1+1'/", "sums": ["n"], "subtotals": "=who"}"#;
    let folder =
        convert("=1+1,2\n=2+2,=3\n", &format!(r#"{{"title": "=NOW()", "tie_out": true, "sheets": [{sheet}]}}"#));
    let sheets = [1, 2, 3].map(|number| part(&folder, &format!("worksheets/sheet{number}")));
    assert_eq!(sheets.each_ref().map(|sheet| sheet.matches("<f>").count()), [2, 0, 0]);
    assert!(sheets[0].contains("<t>=NOW()</t>") && sheets[0].contains("<t>Total =1+1</t>"));
    assert!(sheets[2].contains("<t>=2+2,=3</t>") && part(&folder, "workbook").contains(r#"name="=1+1__""#));
}

#[test]
fn a_total_that_a_formula_would_get_wrong_is_text() {
    let workbook = r#"{"totals": true, "sheets": [{"table": "row", "sums": ["n"]}]}"#;
    for (rows, total) in
        [("a,1234567890123456.5\nb,-1234567890123450\n", "6.5"), ("a,999999999999999\nb,0.5\n", "999999999999999.5")]
    {
        let sheet = part(&convert(rows, workbook), "worksheets/sheet1");
        assert!(!sheet.contains("<f>") && sheet.contains(&format!("<t>{total}</t>")), "{sheet}");
    }
}

#[test]
fn a_mapping_that_asks_for_nothing_gives_its_headings_and_rows_alone() {
    let folder = convert("a,1\n", "{}");
    assert_eq!(part(&folder, "worksheets/sheet1").matches("<row ").count(), 2);
    assert_eq!(part(&folder, "workbook").matches("<sheet ").count(), 1);
}
