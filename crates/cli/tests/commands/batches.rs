//! Many files at once, and next month's file.

use std::io::Write;

use crate::folder::{Folder, gzip};

const LEDGER: &str = "\
DATE        MEMO         DEBIT   CREDIT
2026-01-05  Rent       1200.00     0.00
2026-01-13  Sale          0.00   310.50
2026-01-19  Paper        44.60     0.00
";
const SWAPPED: &str = "\
DATE        MEMO        CREDIT    DEBIT
2026-02-05  Rent          0.00  1210.00
2026-02-17  Sale        520.75     0.00
2026-02-23  Paper         0.00    12.50
";
const STAFF: &str = "Name,Town,Hours\nAnna,Oslo,38\nBo,Bern,21\nCy,Graz,40\n";

/// With the guesses for a ledger and a staff list in the folder `kept`.
fn with_kept(files: &[(&str, &[u8])]) -> Folder {
    let folder =
        Folder::with(&[&[("january.txt", LEDGER.as_bytes()), ("staff.csv", STAFF.as_bytes())], files].concat());
    std::fs::create_dir(folder.0.path().join("kept")).unwrap();
    for (file, name) in [("january.txt", "ledger"), ("staff.csv", "staff")] {
        let mapping = folder.run(&format!("guess {file}")).out;
        std::fs::write(folder.0.path().join(format!("kept/{name}.json")), mapping).unwrap();
    }
    folder
}

#[test]
fn each_input_can_have_its_own_output() {
    let names: Vec<String> = (0..200).map(|number| format!("{number}.dat")).collect();
    let mut files: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), b"AAA1\n".as_slice())).collect();
    files.extend([("b.txt", b"BBB2\n".as_slice()), ("B.prn", b"")]);
    let folder = Folder::with(&files);
    assert_eq!(folder.run("convert *.dat b.txt B.prn -m m.json -o out/ --per-file").exit, 0);
    assert_eq!(
        ["199", "b", "B_2"].map(|name| folder.read(&format!("out/{name}.csv"))),
        ["t,n\nAAA,1\n", "t,n\nBBB,2\n", "t,n\n"]
    );
    assert!(folder.run("convert *.dat -m m.json --per-file").said.contains("Name a folder"));
}

#[test]
fn a_file_that_fails_costs_the_others_nothing() {
    let packed = gzip("AAA1\n".repeat(1000).as_bytes());
    let folder = Folder::with(&[
        ("a.txt", b"AAA1\n"),
        ("b.txt", b"BBB2\nBBBx\n"),
        ("c.gz", &packed[..packed.len() - 6]),
        ("d.png", b"\x89PNG\r\n\x1A\n"),
        ("e.txt", b"EEE5\nEEE6\n"),
        ("b.csv", b"older\n"),
    ]);
    let run = folder.run("convert a.txt b.txt c.gz d.png e.txt -m m.json --per-file -o ./");
    assert_eq!(run.exit, 1);
    for said in ["a.txt: 1 row, 0 rejected", "FAILED b.txt, line 2", "FAILED c.gz", "PNG", "2 of 5 files converted"] {
        assert!(run.said.contains(said), "{}", run.said);
    }
    let tables: Vec<String> = folder.names().into_iter().filter(|name| name.ends_with(".csv")).collect();
    assert_eq!(tables, ["a.csv", "b.csv", "e.csv"]);
    assert_eq!([folder.read("b.csv"), folder.read("e.csv")], ["older\n", "t,n\nEEE,5\nEEE,6\n"]);
}

#[test]
fn the_rejects_and_the_summary_cover_the_batch() {
    let folder = Folder::with(&[("a.txt", b"AAAx\nAAA1\n"), ("b.png", b"\x89PNG\r\n"), ("c.txt", b"CCC3\nCCCx\n")]);
    let run = folder.run("convert a.txt b.png c.txt -m m.json --per-file -o out/ --rejects r.csv --summary s.json");
    assert_eq!(run.exit, 1);
    let rejects = folder.read("r.csv");
    assert_eq!(rejects.lines().map(|line| &line[..7]).collect::<Vec<_>>(), ["file,li", "a.txt,1", "c.txt,2"]);
    let summary: serde_json::Value = serde_json::from_str(&folder.read("s.json")).unwrap();
    assert_eq!([0, 1, 2].map(|nth| summary["files"][nth]["rows"].as_u64().unwrap()), [1, 0, 1]);
    assert_eq!(summary["files"][1]["failure"]["code"], "not_text");
}

#[test]
fn each_file_is_read_by_the_mapping_in_a_folder_that_fits_it() {
    let folder = with_kept(&[(
        "rain.txt",
        b"DAY         PLACE         RAIN      SUN\n2026-01-05  Oslo          2.50     1.25\n",
    )]);
    let run = folder.run("convert january.txt rain.txt staff.csv -m kept -o out/");
    assert_eq!(run.exit, 1);
    assert!(run.said.contains("read by “ledger.json”") && run.said.contains("rain.txt: no mapping fits"), "{run:?}");
    assert!(folder.read("out/january.csv").starts_with("DATE,MEMO,DEBIT,CREDIT\n2026-01-05,Rent,1200.00,0.00\n"));
    assert_eq!(folder.read("out/staff.csv"), STAFF);
    assert_eq!(folder.run("convert staff.csv -m kept").out, STAFF);

    std::fs::copy(folder.0.path().join("kept/staff.json"), folder.0.path().join("kept/twin.json")).unwrap();
    assert!(folder.run("convert staff.csv -m kept").said.contains("both “staff.json” and “twin.json” fit"));
}

#[test]
fn columns_that_have_changed_places_are_followed_on_request() {
    let indented: String = LEDGER.lines().map(|line| format!("   {line}\n")).collect();
    let folder = with_kept(&[("february.txt", SWAPPED.as_bytes()), ("indented.txt", indented.as_bytes())]);
    let refused = folder.run("convert february.txt -m kept/ledger.json --on-reject continue");
    assert!(refused.exit == 1 && refused.said.contains("--follow-headings"), "{refused:?}");
    let followed = |file: &str| folder.run(&format!("convert {file} -m kept/ledger.json --follow-headings")).out;
    assert!(followed("february.txt").starts_with("DATE,MEMO,DEBIT,CREDIT\n2026-02-05,Rent,1210.00,0.00\n"));
    assert_eq!(followed("indented.txt"), followed("january.txt"));
    assert_eq!(folder.run("convert staff.csv -m kept/ledger.json --follow-headings").exit, 1);
}

#[test]
fn brackets_alone_make_no_pattern() {
    let folder = Folder::with(&[("pay1.txt", b"AAA1\n")]);
    assert_eq!(folder.run("convert pay[1].txt -m m.json").exit, 2);
    assert_eq!(folder.run("convert pay[1].* -m m.json").out, "t,n\nAAA,1\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_pattern_passes_over_names_that_are_not_utf8() {
    let folder = Folder::with(&[("pay1.txt", b"AAA1\n")]);
    assert_eq!(folder.script(r": > $'caf\xe9.pdf'; fanfold convert 'pay*' -m m.json").out, "t,n\nAAA,1\n");
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(*name, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zip_stands_for_its_files() {
    let packed = gzip(b"BBB2\n");
    let files = [("q1/b.gz", &packed[..]), ("../a.txt", b"AAA1\n"), ("q1/", b""), ("__MACOSX/._a.txt", b"\0\x05")];
    let folder = Folder::with(&[("in.zip", &zip(&files))]);
    assert_eq!(folder.run("convert in.zip -m m.json").out, "t,n\nAAA,1\nBBB,2\n");
    assert_eq!(folder.run("convert *.zip -m m.json -o out/ --per-file").exit, 0);
    assert_eq!([folder.read("out/a.csv"), folder.read("out/b.csv")], ["t,n\nAAA,1\n", "t,n\nBBB,2\n"]);
    assert_eq!(folder.run("convert in.zip -m m.json -o in.zip").exit, 2);
}

#[test]
fn each_file_of_a_zip_has_its_own_mapping_and_outcome() {
    let mut packed = zip(&[("a.txt", LEDGER.as_bytes()), ("b.csv", STAFF.as_bytes()), ("c.csv", STAFF.as_bytes())]);
    let last = packed.windows(4).rposition(|bytes| bytes == b"Graz").unwrap();
    packed[last] = b'B';
    let folder = with_kept(&[("in.zip", &packed), ("empty.zip", &zip(&[]))]);
    let run = folder.run("convert in.zip -m kept -o out/");
    assert!(run.exit == 1 && run.said.contains("in.zip/c.csv") && run.said.contains("its zip"), "{run:?}");
    assert_eq!((folder.read("out/a.csv").lines().count(), folder.read("out/b.csv")), (4, STAFF.into()));
    assert!(folder.run("convert empty.zip").said.contains("holds no file"));
}
