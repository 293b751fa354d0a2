//! Sheets as input, as a join's side and as a layout.

use crate::folder::Folder;

const VENDORS: &str = "\
Vendor,Name,Since,Balance
00417,Alder Ltd,2026-01-05,0.1
00032,\"Moss, Shaw & Co\",2026-02-13,0.3
01200,Park Dairy,2026-03-01,-1250.125
";

fn folder() -> Folder {
    Folder::with_documents(&["book.xlsx", "vendors.xls", "vendors.ods"])
}

#[test]
fn codes_dates_and_numbers_are_what_was_typed() {
    for file in ["book.xlsx --sheet vendors", "vendors.xls", "vendors.ods"] {
        let run = folder().run(&format!("convert {file}"));
        assert_eq!(run.out, VENDORS, "{file}: {}", run.said);
    }
}

#[test]
fn no_sheet_is_passed_over_unasked() {
    let folder = folder();
    let asked = folder.run("convert book.xlsx");
    assert!(asked.exit == 1 && asked.said.contains("“Vendors”, “Broken”, “Report”. "), "{asked:?}");
    std::fs::write(folder.0.path().join("saved.json"), folder.run("guess vendors.xls").out).unwrap();
    assert!(folder.run("convert book.xlsx -m saved.json").said.contains("--sheet"));
    assert_eq!(folder.run("convert book.xlsx -m saved.json --sheet Vendors").exit, 0);
    assert!(folder.run("convert book.xlsx --sheet Missing").said.contains("no sheet “Missing”"));
}

#[test]
fn an_error_cell_is_a_reject() {
    let folder = folder();
    let run = folder.run("convert book.xlsx --sheet Broken --accept-guess --rejects r.csv");
    assert_eq!(run.out, "Name,Rate\nAlder,1.5\nPark,2.25\n", "{}", run.said);
    assert!(folder.read("r.csv").contains("book.xlsx,3,,\"a cell holds an error"), "{}", folder.read("r.csv"));
}

#[test]
fn a_report_in_a_sheet_has_its_groups_and_totals() {
    let run = folder().run("convert book.xlsx --sheet Report");
    assert!(run.said.contains("3 of 3 printed totals agree"), "{run:?}");
    assert!(run.out.lines().count() == 10 && run.out.lines().all(|row| row.contains("C-0") != row.contains("Invoice")));
}

#[test]
fn each_cell_is_one_value_under_its_own_heading() {
    let folder = Folder::with_documents(&["shapes.xlsx"]);
    let cases = [
        (
            "Merged",
            "Team,Account,Actual Month,Actual Year,Budget Month,Budget Year\nSales,Rent,10.5,20,30,40\nSales,Post,",
        ),
        ("Months", "Account,2026-01-01,2026-02-01,2026-03-01\nRent,"),
        ("Blanks", "Ref,Note,Amount\nA0,Paid,101.25\nA1,Awaits  invoice,"),
    ];
    for (sheet, start) in cases {
        let run = folder.run(&format!("convert shapes.xlsx --sheet {sheet}"));
        assert!(run.out.starts_with(start), "{sheet}: {run:?}");
    }
}

#[test]
fn a_formula_that_was_never_worked_out_is_a_reject() {
    for sheet in ["Zeros", "Nothing"] {
        let run = Folder::with_documents(&["shapes.xlsx"])
            .run(&format!("convert shapes.xlsx --sheet {sheet} --accept-guess"));
        assert!(run.exit == 1 && run.said.contains("never been worked out"), "{sheet}: {run:?}");
    }
}

#[test]
fn a_sheet_is_the_side_of_a_join_and_goes_to_fixed_width() {
    let folder = folder();
    let vendors = folder.run("guess vendors.xls").out;
    let joining = format!(
        r#"{{"version": 1, "records": [{{"name": "r", "fields": [{{"name": "Vendor", "start": 1, "length": 5}}]}}],
        "steps": [{{"join": {{"source": "v", "on": ["Vendor"], "mapping": {vendors}}}}}, {{"select": ["Name"]}}]}}"#
    );
    std::fs::write(folder.0.path().join("join.json"), joining).unwrap();
    assert_eq!(folder.piping(b"01200\n", "convert -m join.json --source v=vendors.ods").out, "Name\nPark Dairy\n");
    let layout = b"01 R.\n 05 VENDOR PIC X(5).\n 05 NAME PIC X(16).\n";
    assert!(folder.piping(layout, "convert vendors.xls --layout -").out.starts_with("00417Alder Ltd       \n"));
}

#[test]
fn a_workbook_that_is_cut_off_is_refused() {
    let folder = folder();
    for name in ["book.xlsx", "vendors.xls", "vendors.ods"] {
        let bytes = std::fs::read(folder.0.path().join(name)).unwrap();
        let run = folder.piping(&bytes[..bytes.len() / 2], "convert --accept-guess");
        assert!(run.exit == 1 && run.said.contains("damaged"), "{name}: {run:?}");
    }
}
