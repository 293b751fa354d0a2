//! Layouts in place of mappings, and `fanfold import`.

use crate::folder::Folder;

#[test]
fn a_layout_serves_as_a_mapping_and_exports() {
    let copybook = b"01 PAY.\n 05 ID PIC X(3). *> Schl\xFCssel\n 05 NET PIC S9V99 COMP-3.\n";
    let folder = Folder::with(&[("pay.cpy", copybook), ("pay.csv", b"ID,NET\nANN,-1.25\nBOB,3.00\n")]);
    assert_eq!(folder.run("convert pay.csv --layout pay.cpy -o pay.dat").exit, 0);
    assert_eq!(std::fs::read(folder.0.path().join("pay.dat")).unwrap(), b"\xC1\xD5\xD5\x12\x5D\xC2\xD6\xC2\x30\x0C");
    assert_eq!(folder.run("convert pay.dat -m pay.cpy").out, "ID,NET\nANN,-1.25\nBOB,3.00\n");
    let schema = folder.run("import m.json --to schema").out;
    assert_eq!(schema, "column,start,end,length,type,settings\nt,1,3,3,text,\nn,4,4,1,integer,\n");
    assert!(folder.piping(schema.as_bytes(), "import - --to table").out.contains("n      |     4 |   4 |"));
}

#[test]
fn a_specification_may_be_a_workbook_with_a_sheet_for_each_record_type_or_a_pdf() {
    let workbook = include_bytes!("../../../../tests/documents/specification.xlsx");
    let pdf = include_bytes!("../../../../tests/documents/specification.pdf");
    let folder = Folder::with(&[("s.xlsx", workbook), ("s.pdf", pdf), ("pay.txt", b"H20260401\nDANN 001250\nT01\n")]);
    for layout in ["s.xlsx", "s.pdf"] {
        let run = folder.run(&format!("convert pay.txt -m {layout} --table detail"));
        assert_eq!(run.out, "Record Type,Employee,Net Pay\nD,ANN,12.50\n", "{run:?}");
    }
}

#[test]
fn a_layout_with_two_readings_is_never_chosen_from_silently() {
    let folder = Folder::with(&[("layout.txt", b"a 1 4\nb 10 12\nc 30 35\n")]);
    let asked = folder.run("import layout.txt");
    assert!(asked.exit == 2 && asked.out.is_empty(), "{asked:?}");
    assert!(asked.said.contains("2: starts and lengths") && asked.said.contains("--reading N"), "{asked:?}");
    assert!(folder.run("import layout.txt --reading 2 --to schema").out.contains("b,10,21,12"));
    assert_eq!(folder.run("import layout.txt --reading 3").exit, 2);
}

#[test]
fn a_heading_found_for_a_layout_takes_no_row_from_a_later_file() {
    let layout = b"Field,Width\nname,5\ntown,5\n";
    let folder =
        Folder::with(&[("l.csv", layout), ("a.txt", b"name town\nAnn  Rome\n"), ("b.txt", b"Bo   Oslo\nCy   Bern\n")]);
    assert_eq!(folder.run("convert a.txt a.txt -m l.csv").out, "name,town\nAnn,Rome\nAnn,Rome\n");
    assert_eq!(folder.run("convert a.txt b.txt -m l.csv").exit, 1);
}
