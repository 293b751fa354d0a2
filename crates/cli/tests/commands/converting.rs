//! What `convert`, `guess` and `view` read and write.

use crate::folder::{Folder, MAPPING, gzip};

#[test]
fn patterns_gzip_and_standard_input_are_read_as_one() {
    let folder = Folder::with(&[("b.dat", &gzip(b"BBB2\n")), ("a.dat", b"AAA1\n\n")]);
    let run = folder.piping(b"CCC3", "convert *.dat - -m m.json");
    assert_eq!(
        (run.out.as_str(), run.said.as_str()),
        ("t,n\nAAA,1\nBBB,2\nCCC,3\n", "4 lines = 3 read + 1 blank + 0 rejected\n")
    );
    assert!(folder.run("convert *.txt -m m.json").said.contains("no file matches"));
}

#[test]
fn a_guess_from_a_pipe_loses_none_of_what_it_sampled() {
    let (input, expected) = (
        format!("ITEM  COUNT\n{}", "bolt     12\nnut       7\n".repeat(100_000)),
        format!("ITEM,COUNT\n{}", "bolt,12\nnut,7\n".repeat(100_000)),
    );
    let folder = Folder::with(&[("in.txt", input.as_bytes())]);
    assert!(folder.piping(input.as_bytes(), "convert").out == expected);
    assert!(folder.piping(&gzip(input.as_bytes()), "convert").out == expected);
    std::fs::write(folder.0.path().join("guess.json"), folder.run("guess in.txt").out).unwrap();
    assert!(folder.run("convert in.txt -m guess.json").out == expected);
}

#[test]
fn a_guessed_header_takes_no_row_from_a_file_without_one() {
    let rows = "bolt     12\nnut       7\npin     130\n";
    let folder = Folder::with(&[("a.txt", format!("ITEM  COUNT\n{rows}").as_bytes()), ("b.txt", rows.as_bytes())]);
    assert_eq!(folder.run("convert a.txt a.txt").out.lines().count(), 7);
    assert!(folder.run("convert a.txt b.txt").said.contains("b.txt, line 1: the column headings differ"));
}

#[test]
fn outputs_go_to_a_file_a_folder_and_the_lists() {
    let folder = Folder::with(&[("in.txt", b"AAA1\n=B1x\nCCC3 extra\n")]);
    assert_eq!(
        folder.run("convert in.txt -m m.json -o tables/ --rejects r.csv --summary s.json --unmapped ignore").exit,
        0
    );
    assert_eq!(folder.read("tables/stock.csv"), "t,n\nAAA,1\nCCC,3\n");
    assert!(
        folder.read("r.csv").starts_with("file,line,field,reason,text\nin.txt,2,n,")
            && folder.read("r.csv").ends_with(",'=B1x\n")
    );
    assert_eq!(serde_json::from_str::<serde_json::Value>(&folder.read("s.json")).unwrap()["summary"]["rejected"], 1);

    assert_eq!(folder.run("convert in.txt -m m.json -o out.jsonl --on-reject continue").exit, 0);
    assert_eq!(folder.read("out.jsonl"), "{\"t\":\"AAA\",\"n\":1}\n");
}

#[test]
fn a_mapping_may_be_saved_with_a_mark_or_as_utf16() {
    let marked = format!("\u{FEFF}{MAPPING}");
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::with(&[("marked.json", marked.as_bytes()), ("wide.json", &wide), ("bare.json", &wide[2..])]);
    for name in ["marked", "wide"] {
        assert_eq!(folder.piping(b"AAA1", &format!("convert -m {name}.json")).out, "t,n\nAAA,1\n");
    }
    assert!(folder.run("convert -m bare.json").said.contains("UTF-16 with no byte-order mark"));
}

#[test]
fn view_lines_text_up_under_its_ruler() {
    let folder = Folder::with(&[("v.json", br#"{"version": 1, "input": {"positions": "bytes", "add_lines": -1}}"#)]);
    let shown = folder.piping("top\n東\x1bx\n".as_bytes(), "view -m v.json").out;
    assert_eq!(shown, "    ····+···10\n1 - top\n2 | 東 ␛x\n");
}

#[test]
fn what_holds_no_text_is_not_guessed() {
    let noise: Vec<u8> = (0..5003_u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 19) as u8).collect();
    for (bytes, cause) in [(&b""[..], "empty"), (b" \r\n\n", "empty"), (&noise, "not text")] {
        let run = Folder::with(&[("in", bytes)]).run("convert in --accept-guess");
        assert!(run.exit == 1 && run.said.contains(cause), "{run:?}");
    }
}

#[test]
fn an_answer_gives_a_minus_to_its_number() {
    let folder = Folder::with(&[(
        "in",
        b"Anna  120.50-150.25\nBob    44.10 130.75\nCy    310.00-120.20\nDi     12.00 145.00\n",
    )]);
    let asked = folder.run("convert in").said;
    for (words, row) in [("before it", "Anna,-120.50,150.25"), ("after it", "Anna,120.50,-150.25")] {
        let answer: Vec<&str> =
            asked.lines().find(|line| line.ends_with(words)).expect(&asked).split_whitespace().collect();
        assert!(folder.run(&format!("convert in {}", answer[..2].join(" "))).out.contains(row), "{asked}");
    }
}

#[test]
fn a_total_that_a_hint_names_is_never_written_as_a_row() {
    let report = "\
                       Actual       Budget
Income
  Product sales     52,000.00    50,000.00
  Service income    11,250.00    12,000.00
Total income        63,250.00    62,000.00

Expenses
  Wages             21,400.00    21,000.00
  Rent               4,000.00     4,000.00
  Marketing          3,300.00     2,500.00
Total expenses      28,700.00    27,500.00

Net profit          34,550.00    34,500.00
";
    let folder = Folder::with(&[("in", report.as_bytes())]);
    assert!(!folder.run("convert in --total 11").out.contains("Total"));
    assert_eq!(folder.run("convert in --total 11 --total 13").out.lines().count(), 6);
}

#[test]
fn a_csv_becomes_the_file_that_a_layout_reads() {
    let folder = Folder::with(&[("in.csv", "Stock;\r\n;\r\nN;T\r\n1;é\r\n2;\"B;\"\r\n".as_bytes())]);
    assert_eq!(folder.run("convert in.csv --layout m.json").out, "é  1\nB; 2\n");
    assert_eq!(folder.run("convert in.csv --to excel-csv --delimiter ;").out, "\u{FEFF}N;T\r\n1;é\r\n2;\"B;\"\r\n");
}

#[test]
fn lines_that_are_left_out_are_counted_and_listed() {
    let mapping = br#"{"version": 1, "input": {"other_lines": "leave_out"}, "records": [
        {"name": "row", "match": {"start": 1, "text": "1"}, "fields": [{"name": "n", "start": 1, "length": 3, "type": "integer"}]}]}"#;
    let folder = Folder::with(&[("in.txt", b"=Title of the list\n123\n"), ("some.json", mapping)]);
    let run = folder.run("convert in.txt -m some.json --left-out l.csv");
    assert_eq!((run.out.as_str(), run.said.as_str()), ("n\n123\n", "2 lines = 1 read + 1 left out + 0 rejected\n"));
    assert_eq!(folder.read("l.csv"), "file,line,text\nin.txt,1,'=Title of the list\n");
    assert_eq!(folder.run("convert in.txt -m some.json --left-out in.txt").exit, 2);
}

#[test]
fn a_repair_names_the_option_for_it() {
    let kind = |name: &str| {
        format!(r#"{{"name": "{name}", "match": {{"text": "{name}"}}, "fields": [{{"name": "t", "from": "text"}}]}}"#)
    };
    let two = format!(r#"{{"version": 1, "records": [{}, {}]}}"#, kind("a"), kind("b"));
    let one = format!(r#""version": 1, "records": [{}]"#, kind("a"));
    let join = format!(r#"{{{one}, "steps": [{{"join": {{"source": "towns", "on": ["t"], "mapping": {{{one}}}}}}}]}}"#);
    let folder = Folder::with(&[("in.txt", b"a\n"), ("two.json", two.as_bytes()), ("join.json", join.as_bytes())]);
    assert!(folder.run("convert in.txt -m two.json").said.contains("--table"));
    assert!(folder.run("convert in.txt -m join.json").said.contains("--source towns=FILE"));
}

#[test]
fn an_unsure_guess_writes_nothing_until_it_is_answered_or_accepted() {
    let pay = "Name      Pay\nAmara   12.05\nBertil 488.10\nChiyo    7.33\nDario  507.48\n";
    let folder = Folder::with(&[("pay.txt", pay.as_bytes())]);
    let unsure = folder.run("convert pay.txt");
    assert_eq!((unsure.exit, unsure.out.as_str()), (1, ""));
    let manual = include_str!("../../../../docs/guess.md");
    assert!(unsure.said.contains("--total 5") && manual.contains(&unsure.said), "{}", unsure.said);

    for (options, rows) in [("--row 5", 4), ("--total 5", 3)] {
        assert_eq!(folder.run(&format!("convert pay.txt {options}")).out.lines().count(), 1 + rows);
    }
    assert_eq!(folder.run("convert pay.txt --accept-guess").exit, 0);
    let guessed = folder.run("guess pay.txt");
    assert!(guessed.exit == 0 && guessed.out.contains("\"records\"") && guessed.said.contains("--total 5"));
    for wrong in ["--row 9", "--row 2 -m m.json", "--column 0-4"] {
        assert_eq!(folder.run(&format!("convert pay.txt {wrong}")).exit, 2, "{wrong}");
    }
}

#[test]
fn a_zero_in_front_that_the_sample_missed_is_kept() {
    let line = |n: usize| {
        format!("{:<20}{:>6}\n", "a part of some sort", if n == 24_000 { "007".into() } else { (n % 900).to_string() })
    };
    let folder = Folder::with(&[("in.txt", (0..200_000).map(line).collect::<String>().as_bytes())]);
    assert_eq!(folder.run("convert in.txt -o out.csv").exit, 0);
    assert!(folder.read("out.csv").contains(",007\n"));
    // Rows that have gone to standard output cannot be taken back.
    assert_eq!(folder.run("convert in.txt").exit, 1);
}

#[test]
fn a_text_that_a_stray_form_feed_cuts_is_not_lost_unasked() {
    let row = |nth: usize| {
        let vendor = ["North Dairy", "Alder Tools", "Moss \x0C&\x0C Shaw Traders", "Park Glass"][nth % 4];
        format!("     01/{:02}/2026   {:>8}.25   GJ{nth:04}   {vendor}\n", nth % 28 + 1, nth * 137 + 20)
    };
    let report = "     Date              Amount   Source   Vendor\n".to_owned() + &(0..40).map(row).collect::<String>();
    let run = Folder::with(&[("in.txt", report.as_bytes())]).run("convert in.txt");
    assert!(run.exit == 1 && run.said.contains("Shaw Traders"), "{run:?}");
}
