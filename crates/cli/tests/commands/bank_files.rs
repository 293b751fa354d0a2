//! Files of the known bank formats, with no mapping. Each in `tests/bank` has a credit of 987.65 and a debit of 50.00,
//! as far as its format has debits.

use crate::folder::{Folder, Run, project_text};

const FORMATS: [&str; 17] = [
    "aba",
    "bacs",
    "bai2",
    "bgmax",
    "cfonb120",
    "cnab240",
    "cnab240-payments",
    "cnab240-remittance",
    "cnab240-statement",
    "cnab400",
    "cnab400-remittance",
    "coda",
    "mt940",
    "mt942",
    "nacha-advices",
    "nets-ocr",
    "norma43",
];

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

/// A line, a position in it, and the text to write over what stands there.
type Edit<'a> = (usize, usize, &'a str);

fn edited(text: &str, edits: &[Edit]) -> String {
    let mut lines: Vec<Vec<char>> = text.lines().map(|line| format!("{line:400}").chars().collect()).collect();
    for (line, start, new) in edits {
        lines[line - 1].splice(start - 1..start - 1 + new.chars().count(), new.chars());
    }
    lines.iter().map(|line| format!("{}\n", String::from_iter(line).trim_end())).collect()
}

/// Some columns of the first row, which has no comma in a value.
fn first_row(format: &str, text: &str, columns: &str) -> String {
    let run = convert(format, text.as_bytes());
    assert_eq!(run.exit, 0, "{run:?}");
    let mut lines = run.out.lines().map(|line| line.split(','));
    let row = Vec::from_iter(lines.next().unwrap().zip(lines.next().unwrap()));
    let value = |column| row.iter().find(|(name, _)| *name == column).unwrap().1;
    Vec::from_iter(columns.split(',').map(value)).join(",")
}

fn assert_refused(format: &str, text: &str, why: &str) {
    let run = convert(format, text.as_bytes());
    assert!(run.exit != 0 && run.said.contains(why), "{run:?}");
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
fn records_of_one_length_need_no_line_ends() {
    for format in FORMATS.into_iter().filter(|format| format.starts_with("cnab") || format.starts_with("nacha")) {
        let width = if format.starts_with("nacha") { 94 } else { format[4..7].parse().unwrap() };
        let run =
            convert(format, String::from_iter(sample(format).lines().map(|line| format!("{line:width$}"))).as_bytes());
        assert_eq!(run.out, project_text(&format!("tests/bank/{format}.csv")), "{format}: {}", run.said);
    }
}

#[test]
fn an_extra_reference_has_the_serial_of_its_payment_or_deduction() {
    let extra = |reference: &str| format!("220005550002{reference:>25}{:018}21\n", 0);
    let text = edited(&sample("bgmax"), &[(5, 58, "000000000002")]);
    let text = text.replace("\n26", &format!("\n{}26", extra("71"))).replace("\n15", &format!("\n{}15", extra("72")));
    let text = edited(&text, &[(9, 19, "00000002")]);
    let run = Folder::with(&[("in.txt", text.as_bytes())]).run("convert in.txt --table extra_reference");
    assert!(run.out.contains(",000000000001,71,") && run.out.contains(",000000000002,72,"), "{run:?}");
}

#[test]
fn records_that_have_lost_their_header_their_trailer_and_their_padding_ask_for_a_layout() {
    let text = sample("cfonb120");
    let rows = text.lines().filter(|line| line.starts_with("04"));
    let rows = String::from_iter(rows.map(|line| format!("{}\n", line.trim_end())));
    assert_refused("cfonb120", &rows, "fields that touch");
}

#[test]
fn a_file_whose_first_lines_are_lost_or_damaged_is_never_read_with_no_checks() {
    for format in FORMATS {
        let text = sample(format);
        let without = |count| String::from_iter(text.split_inclusive('\n').skip(count));
        for damaged in [without(1), without(2), format!("X{}", &text[1..]), format!("{}\n{}", &text[..8], without(1))] {
            let run = convert(format, damaged.as_bytes());
            let is_proven = run.exit == 0 && run.said.contains("printed total");
            assert!(is_proven || (run.exit == 1 && run.said.contains("line ")), "{format}: {damaged}{run:?}");
        }
    }
    for (format, name) in
        [("bai2", "BAI2 statement"), ("cfonb120", "CFONB 120 statement"), ("cnab400", "CNAB 400 return file")]
    {
        let why = format!("“{name}”, but departs from that in line 1: that format’s header is missing");
        assert_refused(format, sample(format).split_once('\n').unwrap().1, &why);
    }
}

#[test]
fn records_from_the_middle_of_a_file_are_not_taken_for_a_plain_table() {
    for (format, first, last) in [
        ("bai2", 3, 7),
        ("bai2", 5, 7),
        ("coda", 4, 7),
        ("coda", 4, 8),
        ("cnab240-remittance", 3, 6),
        ("norma43", 3, 4),
    ] {
        let part = String::from_iter(sample(format).split_inclusive('\n').take(last).skip(first - 1));
        assert_refused(format, &part, "the guess is unsure");
    }
}

#[test]
fn a_total_that_a_bank_does_not_give_is_not_counted_as_checked() {
    let run = convert("cnab400", sample("cnab400").as_bytes());
    assert!(run.said.contains("1 of 1 printed total"), "{run:?}");
}

#[test]
fn a_balance_that_cannot_be_worked_out_is_not_counted_as_checked() {
    let statement = sample("cnab240-statement");
    for (nature, totals) in [("DPV", "6 of 6 printed totals"), ("SCR", "5 of 5 printed totals")] {
        let run = convert("cnab240-statement", statement.replacen("DPV", nature, 1).as_bytes());
        assert!(run.said.contains(totals), "{run:?}");
    }
}

#[test]
fn a_file_that_has_lost_a_row_or_its_end_is_refused() {
    for format in FORMATS {
        let text = sample(format);
        let (before, last) = text.trim_end().rsplit_once(if format == "mt940" { "\n:62F" } else { "\n" }).unwrap();
        let row = text.lines().find(|line| line.contains("9876") || line.contains("987,65")).unwrap();
        // An MT942 may end with no totals.
        let cut = (format != "mt942").then(|| format!("{before}\n"));
        for damaged in cut.into_iter().chain([text.replacen(&format!("{row}\n"), "", 1)]) {
            let run = convert(format, damaged.as_bytes());
            assert!(run.exit == 1 && run.said.contains("line "), "{format} without {row} or {last}: {run:?}");
        }
    }
}

#[test]
fn an_altered_amount_is_refused_where_the_format_adds_them_up() {
    for format in FORMATS.into_iter().filter(|format| !["cnab240", "cnab240-remittance", "cnab400"].contains(format)) {
        let run = convert(format, sample(format).replacen("9876", "9877", 1).replacen("987,", "988,", 1).as_bytes());
        assert!(run.exit == 1 && run.said.contains("the printed total is"), "{format}: {run:?}");
    }
}

#[test]
fn a_file_that_only_starts_as_a_format_says_where_it_departs() {
    let run = convert("nets-ocr", sample("nets-ocr").replace("NY09", "NY21").as_bytes());
    assert!(run.exit != 0 && run.said.contains("“Nets OCR giro file”, but departs from that in line 2"), "{run:?}");
    assert_refused(
        "coda",
        &edited(&sample("coda"), &[(1, 128, "1")]),
        "“CODA statement”, but departs from that in line 1",
    );
}

#[test]
fn a_cnab_400_return_is_read_by_its_banks_own_layout() {
    let columns = "nosso_numero,paid,net,fee,other_costs,other_credits,fine,credit_date";
    let banks: [(&str, &[Edit], &str); 7] = [
        (
            "001",
            &[(2, 1, "7"), (2, 64, "12345670000007011"), (2, 176, "020426")],
            "12345670000007011,987.65,,2.52,0.00,0.00,,2026-04-02",
        ),
        ("004", &[(2, 63, "00007011"), (2, 280, "0000000000111"), (2, 296, "001110")], "00007011,987.65,,2.52,0.00,,,"),
        (
            "104",
            &[
                (2, 57, "14000000000007011"),
                (2, 189, "004101020426"),
                (2, 280, "00000000001501030426  "),
                (3, 294, "000000"),
            ],
            "14000000000007011,987.65,,2.52,,,1.50,2026-04-03",
        ),
        (
            "136",
            &[(2, 46, "00000000000007011"), (2, 176, "020426"), (2, 280, "4471")],
            "00000000000007011,987.65,,2.52,,,,2026-04-02",
        ),
        (
            "341",
            &[(2, 63, "00007011"), (2, 254, "0000000098513"), (4, 5, "341"), (4, 221, "00000000197530")],
            "00007011,,985.13,2.52,,0.00,,2026-04-01",
        ),
        (
            "748",
            &[(2, 48, "262070115"), (2, 280, "0000000000150"), (2, 329, "20260402")],
            "262070115,987.65,,2.52,0.00,,1.50,2026-04-02",
        ),
        ("999", &[(2, 176, "020426"), (2, 189, "0000000000111")], ",987.65,,,,,,"),
    ];
    for (bank, edits, wanted) in banks {
        let text = edited(&edited(&sample("cnab400"), &[(1, 77, bank)]), edits);
        assert_eq!(first_row("cnab400", &text, columns), wanted, "{bank}");
    }
    let of_bank = |bank| edited(&sample("cnab400"), &[(1, 77, bank), (4, 5, bank), (4, 221, "00000000197531")]);
    assert_refused("cnab400", &of_bank("341"), "the printed total is 1975.31");
    assert_refused("cnab400", &of_bank("097"), "line 2");
}

#[test]
fn banco_inter_has_every_cnab_400_field_in_another_place() {
    let title = format!(
        "{:70}{:16}11206310326{:21}300326{:013}077000101{:13}{:013}010426",
        "1", "00000007011", "INV 1", 98765, "", 98865
    );
    let title = format!("{title:394}000002");
    let text = edited(&sample("cnab400"), &[(1, 77, "077"), (2, 1, &title), (3, 1, &title)]);
    assert_eq!(
        first_row("cnab400", &text, "nosso_numero,occurrence,date,document,due_date,face_value,paid,fee,credit_date"),
        "00000007011,06,2026-03-31,INV 1,2026-03-30,987.65,988.65,,2026-04-01"
    );
}

#[test]
fn a_damaged_title_of_a_cnab_400_remittance_is_not_taken_for_an_addition() {
    let text = edited(&sample("cnab400-remittance"), &[(1, 77, "001"), (2, 1, "7"), (3, 1, "7")]);
    assert_eq!(first_row("cnab400-remittance", &text, "face_value"), "987.65");
    assert_refused("cnab400-remittance", &text.replace("01INV 2", "  INV 2"), "line 3");
}

#[test]
fn a_cnab_240_return_has_no_date_for_on_sight_and_no_paid_amount_from_itau() {
    let text = edited(&sample("cnab240"), &[(2, 1, "341"), (3, 38, "109000070115"), (3, 74, "11111111")]);
    assert_eq!(first_row("cnab240", &text, "portfolio,due_date,paid,net"), "109,,,986.13");
}

#[test]
fn itau_leaves_a_deleted_payment_out_of_its_total_and_has_its_own_utility_segment() {
    let (format, zeros) = ("cnab240-payments", "0".repeat(18));
    let deleted = edited(&sample(format), &[(3, 15, "999"), (5, 24, &zeros)]);
    assert_refused(format, &deleted, "the printed total is 0.00");
    assert_eq!(first_row(format, &edited(&deleted, &[(2, 1, "341")]), "movement,amount"), "999,987.65");

    let utility =
        format!("3410001300001O000{:048}{:30}02042026REA{:015}{:015}31032026{:015}", 836, "ALDER LIGHT", 0, 98765, 0);
    let text = edited(&sample(format), &[(3, 1, &format!("{utility:240}"))]);
    assert_eq!(
        first_row(format, &text, "payee,due_date,date,amount,paid"),
        "ALDER LIGHT,2026-04-02,2026-03-31,987.65,"
    );
    assert_refused(format, &edited(&sample(format), &[(12, 1, "341")]), "line 12");
}

#[test]
fn a_cnab_240_balance_is_checked_unless_an_amount_is_blocked() {
    let format = "cnab240-statement";
    let text = edited(&sample(format), &[(5, 151, "000000000000015000D")]);
    assert_refused(format, &text, "the printed total is 150.00");
    assert_eq!(first_row(format, &edited(&text, &[(3, 109, "SSR")]), "nature,amount"), "SSR,987.65");
}

#[test]
fn a_value_date_of_30_february_is_the_months_last_day() {
    for (printed, wanted) in [("2602300302", "2026-02-28,2026-03-02"), ("2402300301", "2024-02-29,2024-03-01")] {
        assert_eq!(
            first_row("mt940", &sample("mt940").replace("2512310102", printed), "value_date,entry_date"),
            wanted
        );
    }
    assert_refused("mt940", &sample("mt940").replace("2512310102", "2602310302"), "line 6");
}

#[test]
fn a_coda_file_counts_its_records_and_may_have_no_movements() {
    let text = sample("coda");
    let lines = Vec::from_iter(text.lines());
    assert_refused("coda", &text.replace(&format!("{}\n", lines[4]), ""), "the printed total is 8");
    let run = convert("coda", format!("{}\n{}\n{:16}000001{:030}\n", lines[0], lines[1], "9", 0).as_bytes());
    assert_eq!((run.exit, run.out.lines().count()), (0, 1), "{run:?}");
}

#[test]
fn what_banks_vary_within_a_format_is_read() {
    let loan = sample("bai2").replace("16,195", "16,721").replace(",0900,", ",09:00:00,");
    assert!(convert("bai2", loan.as_bytes()).out.contains(",721,987.65,987.65,"));
    assert_eq!(first_row("cfonb120", &edited(&sample("cfonb120"), &[(1, 8, "0000")]), "amount"), "987.65");
    let dos = Vec::from_iter(sample("norma43").replace("LECHERÍA", "CABA\u{a5}AS").chars().map(|sign| sign as u8));
    assert!(convert("norma43", &dos).out.contains("CABAÑAS BRINE"));
}
