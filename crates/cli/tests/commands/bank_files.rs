//! Files of the known bank formats, with no mapping. Each in `tests/bank` has a credit of 987.65 and a debit of 50.00,
//! as far as its format has debits.

use crate::folder::{Folder, Run, project_text};

const FORMATS: [&str; 11] =
    ["aba", "bacs", "bai2", "bgmax", "cfonb120", "cnab240", "cnab400", "coda", "mt940", "nets-ocr", "norma43"];

fn sample(format: &str) -> String {
    project_text(&format!("tests/bank/{format}.txt"))
}

fn convert(format: &str, bytes: &[u8]) -> Run {
    let table = match format {
        "bgmax" => " --table payment",
        "coda" => " --table transaction",
        _ => "",
    };
    Folder::with(&[("in.txt", bytes)]).run(&format!("convert in.txt{table}"))
}

#[test]
fn each_format_gives_its_table_however_it_is_saved() {
    for format in FORMATS {
        let text = sample(format);
        let saved = [
            ("UTF-8", text.clone().into_bytes()),
            ("Latin-1", text.chars().map(|sign| sign as u8).collect()),
            ("CRLF and a mark", format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
            ("blanks", format!("\n{}\n", text.replace('\n', "  \n")).into()),
            ("a transmission line", format!("$$ADD ID=LANTERN\n{text}").into()),
        ];
        for (way, bytes) in saved {
            let run = convert(format, &bytes);
            assert_eq!(run.out, project_text(&format!("tests/bank/{format}.csv")), "{format}, {way}: {}", run.said);
        }
    }
}

#[test]
fn a_file_that_has_lost_a_row_or_its_end_is_refused() {
    for format in FORMATS {
        let text = sample(format);
        let (before, last) = text.trim_end().rsplit_once(if format == "mt940" { "\n:62F" } else { "\n" }).unwrap();
        let row = text.lines().find(|line| line.contains("9876") || line.contains("987,65")).unwrap();
        for damaged in [format!("{before}\n"), text.replacen(&format!("{row}\n"), "", 1)] {
            let run = convert(format, damaged.as_bytes());
            assert!(run.exit == 1 && run.said.contains("line "), "{format} without {row} or {last}: {run:?}");
        }
    }
}

#[test]
fn an_altered_amount_is_refused_where_the_format_adds_them_up() {
    for format in FORMATS.into_iter().filter(|format| !["cnab240", "cnab400"].contains(format)) {
        let run = convert(format, sample(format).replacen("9876", "9877", 1).replacen("987,", "988,", 1).as_bytes());
        assert!(run.exit == 1 && run.said.contains("the printed total is"), "{format}: {run:?}");
    }
}

#[test]
fn a_file_that_only_starts_as_a_format_says_where_it_departs() {
    let run = convert("nets-ocr", sample("nets-ocr").replace("NY09", "NY21").as_bytes());
    assert!(run.exit != 0 && run.said.contains("“Nets OCR giro file”, but departs from that in line 2"), "{run:?}");
}
