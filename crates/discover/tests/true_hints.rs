//! A true hint never makes things worse.

mod common;

use common::{Reading, account_file, guessed, main_table};
use fanfold_discover::{Sample, teach};
use fanfold_generator::{Report, Role, Sort, report};
use fanfold_mapping::Mapping;
use fanfold_protocol::{Hint, Lesson, Meaning, Taught};

const SEEDS: std::ops::Range<u64> = 7000..7080;
const HINTS: usize = 4;

fn say(mapping: &Mapping, hints: &[Hint], bytes: &[u8], number: u64, lesson: Lesson) -> Result<Taught, String> {
    let sample = Sample::of(bytes);
    let stretches = sample.lines(&mapping.input);
    let example = stretches.lines().find(|line| line.number == number).unwrap();
    teach(mapping, &sample, &stretches, example, lesson, hints)
}

/// The table with the most rows.
fn read(mapping: &Mapping, bytes: &[u8]) -> Reading {
    let tables = mapping.tables().into_iter().map(|table| common::read(mapping, table, bytes));
    tables.max_by_key(|reading| reading.rows.len()).unwrap_or_default()
}

/// The rows of the right table that are there with all their texts and numbers.
fn right_rows(report: &Report, reading: &Reading) -> usize {
    let plain = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let digits =
        |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>().trim_matches('0').to_owned();
    let rows: Vec<(String, Vec<String>)> =
        reading.rows.iter().map(|row| (plain(&row.concat()), row.iter().map(|cell| digits(cell)).collect())).collect();
    let is_there = |nth: &usize| {
        rows.iter().any(|(text, numbers)| {
            report.columns.iter().all(|column| match column.sort {
                Sort::Number { .. } => column.cells[*nth].is_empty() || numbers.contains(&digits(&column.cells[*nth])),
                Sort::Text | Sort::Carried if !column.cells[*nth].contains(char::is_numeric) => {
                    text.contains(&plain(&column.cells[*nth]))
                }
                _ => true,
            })
        })
    };
    (0..report.columns[0].cells.len()).filter(is_there).count()
}

#[test]
fn right_rows_and_agreeing_totals_never_get_fewer() {
    let (mut faults, mut gains) = (Vec::new(), 0);
    for seed in SEEDS {
        let (report, mut random) = (report(seed), fastrand::Rng::with_seed(seed));
        let bytes = report.text.as_bytes();
        let score = |mapping: &Mapping| {
            let reading = read(mapping, bytes);
            (right_rows(&report, &reading), reading.agreeing_totals)
        };
        let (mut mapping, mut hints) = (guessed(bytes).mapping, Vec::new());
        // The guess is mostly right, so some are spoilt first, to leave the hints something to mend.
        let spoilt = random.choice(Vec::from_iter(report.roles.iter().filter(|(_, role)| *role != Role::Row)));
        let spoilt = spoilt.filter(|_| seed % 2 == 0);
        if let Some((line, _)) = spoilt
            && let Ok(taught) = say(&mapping, &[], bytes, *line, Lesson::New(Meaning::Ignore))
        {
            mapping = taught.mapping;
            hints = taught.hints;
        }
        // Each role is as likely as the others, however few its lines are.
        for nth in 0..HINTS {
            let role = random.choice([Role::Row, Role::Note, Role::Heading, Role::Total, Role::PageHeading]).unwrap();
            let lines: Vec<u64> = report.roles.iter().filter(|(_, own)| *own == role).map(|(line, _)| *line).collect();
            let chosen = random.choice(lines).map(|line| (line, role));
            let Some((line, role)) = spoilt.copied().filter(|_| nth == 1).or(chosen) else { continue };
            let meaning = match role {
                Role::Row => Meaning::Detail,
                Role::Note => Meaning::Continuation,
                Role::Heading => Meaning::GroupHeading,
                Role::Total => Meaning::Total,
                Role::PageHeading => Meaning::PageHeading,
            };
            let Ok(taught) = say(&mapping, &hints, bytes, line, Lesson::New(meaning)) else { continue };
            let (before, after) = (score(&mapping), score(&taught.mapping));
            if after.0 < before.0 || after.1 < before.1 {
                faults.push(format!(
                    "seed {seed}: line {line} as {meaning:?} after {hints:?} takes {before:?} to {after:?}"
                ));
            }
            gains += usize::from(after > before);
            (mapping, hints) = (taught.mapping, taught.hints);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(gains > 5, "only {gains} hints helped");
}

/// The number of the first line that has the text.
fn line_of(bytes: &[u8], text: &str) -> u64 {
    String::from_utf8_lossy(bytes).split('\n').position(|line| line.contains(text)).unwrap() as u64 + 1
}

#[test]
fn pointing_at_an_accountants_reports_keeps_every_row_and_total() {
    use Meaning::{Continuation, Detail, GroupHeading, Ignore, PageHeading, Total};
    let expenses = [
        ("TAXI", Detail),
        ("NORTHEAST", GroupHeading),
        ("SALES", GroupHeading),
        ("EX220", PageHeading),
        ("TOTAL", Total),
    ];
    let outline = [("TAXI", Detail), ("NORTHEAST", Detail), ("EX220", PageHeading), ("TOTAL", Total)];
    type Lessons<'a> = &'a [(&'a str, Meaning)];
    let cases: [(&str, usize, Lessons); 8] = [
        (
            "aged-debts",
            69,
            &[
                ("COMPANY 01", PageHeading),
                ("25.3%", Ignore),
                ("ACME", GroupHeading),
                ("5315 IND", Continuation),
                ("482612", Detail),
            ],
        ),
        ("sap-open-items", 24, &[("0000100010", GroupHeading), ("1900000881", Detail), ("13.291,02", Total)]),
        (
            "ledger",
            63,
            &[
                ("Account:", GroupHeading),
                ("Period Total", Total),
                ("Ending Balance", Total),
                ("legal serv", Continuation),
            ],
        ),
        ("expenses-continued", 93, &expenses),
        ("expenses-bare-names", 69, &expenses),
        ("expenses-same-totals", 69, &expenses),
        ("expenses-outline", 69, &outline),
        ("expenses-page-totals", 93, &expenses),
    ];
    for (name, rows, lessons) in cases {
        let bytes = account_file(name);
        let guess = guessed(&bytes).mapping;
        let right = main_table(&guess, &bytes);
        for start in [guess.clone(), Mapping { input: guess.input.without_head(), ..Mapping::default() }] {
            let (mut mapping, mut hints) = (start, Vec::new());
            for &(text, meaning) in lessons {
                let taught = say(&mapping, &hints, &bytes, line_of(&bytes, text), Lesson::New(meaning)).unwrap();
                (mapping, hints) = (taught.mapping, taught.hints);
                let reading = main_table(&mapping, &bytes);
                assert_eq!((reading.rows.len(), &reading.first_reject), (rows, &None), "{name}: {text}");
                assert!(reading.agreeing_totals >= right.agreeing_totals, "{name}: {text}");
                assert!(reading.names.len() >= right.names.len(), "{name}: {text} leaves {:?}", reading.names);
            }
        }
    }
}

#[test]
fn telling_a_line_what_it_is_already_changes_nothing() {
    let mapping = Mapping::from_json(include_str!("../../../web/samples/register.json")).unwrap();
    let bytes = common::REGISTER.as_bytes();
    for (text, meaning) in
        [("K753-85", Meaning::Detail), ("INVOICE TOTAL", Meaning::Total), ("CUSTOMER C", Meaning::GroupHeading)]
    {
        let taught = say(&mapping, &[], bytes, line_of(bytes, text), Lesson::New(meaning)).unwrap();
        assert_eq!((&taught.mapping, taught.effect.lines), (&mapping, 0), "{text}");
    }
}

#[test]
fn a_heading_that_is_continued_is_not_ignored_by_its_name() {
    let bytes = account_file("expenses-continued");
    let guess = guessed(&bytes).mapping;
    let line = line_of(&bytes, "(CONTINUED)");
    let start = String::from_utf8_lossy(&bytes).lines().nth(line as usize - 1).unwrap().find('(').unwrap() as u32;
    for lesson in [Lesson::New(Meaning::Ignore), Lesson::Without { start, end: start + 11 }] {
        let taught = say(&guess, &[], &bytes, line, lesson).unwrap();
        assert!(main_table(&taught.mapping, &bytes) == main_table(&guess, &bytes), "{lesson:?}");
    }
}

#[test]
fn text_in_a_page_heading_or_a_title_becomes_a_column() {
    let plain = "Stock at 2026-01-31\n\nITEM    QTY\nbolt     12\nnut       7\npin     130\n";
    for (bytes, value, next_month, name, read_as) in [
        (account_file("aged-debts"), "12/31/25", " 1/31/26", "AS OF", "1/31/26"),
        (plain.into(), "2026-01-31", "2026-02-28", "Stock at", "2026-02-28"),
    ] {
        let (text, line) = (String::from_utf8_lossy(&bytes), line_of(&bytes, value));
        let start = text.lines().nth(line as usize - 1).unwrap().find(value).unwrap() as u32;
        let guess = guessed(&bytes).mapping;
        let taught = say(&guess, &[], &bytes, line, Lesson::Column { start: start + 1, end: start + 5 }).unwrap();
        assert_eq!(taught.effect.gained, [name]);
        // It outlasts a later hint.
        let row = line_of(&bytes, if name == "AS OF" { "482612" } else { "bolt" });
        let mapping = say(&taught.mapping, &taught.hints, &bytes, row, Lesson::New(Meaning::Detail)).unwrap().mapping;
        let reading = main_table(&mapping, text.replace(&format!("{name} {value}"), &format!("{name} {next_month}")));
        assert_eq!(reading.joined().len(), main_table(&guess, &bytes).rows.len());
        assert!(reading.rows.iter().all(|row| row[0] == read_as), "{:?}", reading.rows[0]);
    }
}

#[test]
fn only_one_table_is_read() {
    let table = |title: &str, names: &str, first: usize| {
        let row = |nth: usize| {
            format!("  {:<14}{:>8}{:>9}\n", ["Fees", "Rent", "Wages", "Fuel"][nth], first + nth * 7, first * 31 + nth)
        };
        format!("{title}\n\n  {names}\n{}\n", (0..4).map(row).collect::<String>())
    };
    let names = "Item             Today    Month";
    for titles in
        [["TABLE I  Cash", "TABLE II  Deposits", "TABLE III  Debt"], ["Cash in hand", "Deposits made", "Public debt"]]
    {
        let text = [table(titles[0], names, 100), table(titles[1], names, 200), table(titles[2], names, 300)].concat();
        let bytes = text.as_bytes();
        let taught = say(&guessed(bytes).mapping, &[], bytes, line_of(bytes, " 207 "), Lesson::OnlyTable).unwrap();
        let rows = main_table(&taught.mapping, bytes).joined();
        assert!(rows.len() == 4 && rows[0].ends_with("Fees|200|6200"), "{rows:?}");
    }
}

#[test]
fn a_heading_goes_for_its_fellows_though_they_print_a_sum_of_the_rows_before() {
    let month = |name: &str, opening: &str, amounts: [&str; 4]| {
        let rows = amounts
            .iter()
            .enumerate()
            .map(|(nth, amount)| format!("        0{}/01/2026 {amount:>12}   GJ00{nth}   Paper\n", nth + 1));
        format!("{name} 2026\n  123-03     Purchases {opening:>30}\n\n{}\n", rows.collect::<String>())
    };
    let text = [
        month("Jan", "0.00", ["101.10", "2,202.20", "33.03", "404.40"]),
        month("Feb", "2,740.73", ["511.15", "62.26", "7,007.07", "80.80"]),
        month("Mar", "7,661.28", ["19.91", "288.82", "37.73", "4,646.64"]),
    ]
    .concat();
    let bytes = text.as_bytes();
    let taught = say(&guessed(bytes).mapping, &[], bytes, 2, Lesson::New(Meaning::GroupHeading)).unwrap();
    let rows = main_table(&taught.mapping, bytes).joined();
    assert!(rows.len() == 12 && rows[11].starts_with("Mar") && rows[11].contains("7661.28"), "{rows:?}");
}

#[test]
fn a_label_that_wraps_above_its_row_is_told_from_one_that_ends_in_a_colon() {
    let row = |label: &str, nth: usize| format!("  {label:<30}{:>8}{:>10}\n", 100 + nth * 37, 5000 + nth * 911);
    let mut text = String::from("  Item                             Today     Month\n");
    for (nth, label) in [
        "Fees",
        "Rent",
        "By states:",
        "Levies",
        "Tolls",
        "Income and",
        "wealth taxes",
        "Fines",
        "Change in",
        "funds",
        "Gifts",
    ]
    .into_iter()
    .enumerate()
    {
        let is_alone = matches!(label, "By states:" | "Income and" | "Change in");
        text += &if is_alone { format!("  {label}\n") } else { row(label, nth) };
    }
    let hints = [(7, Meaning::Continuation), (4, Meaning::Ignore)].map(|(line, meaning)| Hint::Line { line, meaning });
    let mapping = fanfold_discover::guess_with(&Sample::of(text.as_bytes()), &hints).unwrap().mapping;
    let rows = main_table(&mapping, &text).joined().join("\n");
    assert!(rows.contains("Income and") && rows.contains("Change in") && !rows.contains("states"), "{rows}");
}
