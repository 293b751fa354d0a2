//! What does not bear on a table leaves it as it was.

mod common;

use common::{REGISTER, Reading, converted, guessed, main_table, read};
use fanfold_generator::report;
use fastrand::Rng;

const SEEDS: std::ops::Range<u64> = 5000..5060;

/// The sample register, and the generated reports of which the guess is sure and has every row, each with its table.
fn reports() -> Vec<(String, Reading)> {
    let generated = SEEDS.map(report).filter_map(|report| {
        let guess = guessed(&report.text);
        let reading = main_table(&guess.mapping, &report.text);
        let is_right = reading.first_reject.is_none() && reading.rows.len() == report.columns[0].cells.len();
        (is_right && guess.questions.is_empty()).then_some((report.text, reading))
    });
    let reports: Vec<_> = generated.chain([(REGISTER.into(), converted(REGISTER))]).collect();
    assert!(reports.len() * 3 > SEEDS.count() * 2, "only {} are read", reports.len());
    reports
}

#[track_caller]
fn assert_unchanged(change: impl Fn(&str, &mut Rng) -> String) {
    let differs = |(seed, (text, before)): (u64, (String, Reading))| {
        let changed = change(&text, &mut Rng::with_seed(seed));
        let after = converted(&changed);
        let first = |reading: &Reading| {
            format!("{} rows like {:?} {:?}", reading.rows.len(), reading.rows.first(), reading.first_reject)
        };
        (after.rows != before.rows).then(|| {
            format!(
                "{}\n{}, not\n{}",
                changed.lines().take(14).collect::<Vec<_>>().join("\n"),
                first(&after),
                first(&before)
            )
        })
    };
    let faults: Vec<String> = (0..).zip(reports()).filter_map(differs).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_closing_line() {
    let endings = ["END OF REPORT", "\n      *** End of listing ***", "\nPrinted by the records office", "\n- end -"];
    assert_unchanged(|text, random| format!("{text}{}\n", random.choice(endings).unwrap()));
}

#[test]
fn a_title() {
    let titles = ["MONTHLY LISTING", "            Harbour Stores Ltd", "Copy for the file"];
    assert_unchanged(|text, random| format!("{}\n\n{text}", random.choice(titles).unwrap()));
}

#[test]
fn a_wider_margin() {
    assert_unchanged(|text, random| shifted(text, random.usize(1..9)));
}

fn shifted(text: &str, by: usize) -> String {
    let line = |line: &str| {
        let rest = line.trim_start_matches('\x0C');
        format!("{}{}{rest}\n", &line[..line.len() - rest.len()], " ".repeat(if rest.is_empty() { 0 } else { by }))
    };
    text.lines().map(line).collect()
}

#[test]
fn a_shifted_page() {
    let pages: Vec<&str> = REGISTER.split('\x0C').collect();
    for (moved, by) in (1..pages.len()).zip([1, 3, 6].into_iter().cycle()) {
        let page = |(nth, page): (usize, &&str)| if nth == moved { shifted(page, by) } else { page.to_string() };
        let text = pages.iter().enumerate().map(page).collect::<Vec<_>>().join("\x0C");
        assert_eq!(converted(&text), converted(REGISTER), "page {moved} by {by}");
    }
}

#[test]
fn a_blank_line() {
    // Anywhere but inside a record, where it may part two.
    assert_unchanged(|text, random| {
        let breaks = text.match_indices("\n\n").map(|(at, _)| at + 1).chain([0, text.len()]);
        let at = random.choice(breaks.collect::<Vec<_>>()).unwrap();
        format!("{}\n{}", &text[..at], &text[at..])
    });
}

#[test]
fn other_line_ends() {
    assert_unchanged(|text, _| text.replace("\r\n", "\n").replace('\n', "\r\n"));
}

#[test]
fn ten_times_the_rows() {
    for (text, before) in reports() {
        // In a plain table, the rows are the last lines.
        if guessed(&text).mapping.is_flat() {
            let lines: Vec<&str> = text.lines().collect();
            let is_written = |line: &&&str| !line.trim().is_empty();
            let rows: String = lines
                .iter()
                .filter(is_written)
                .skip(lines.iter().filter(is_written).count() - before.rows.len())
                .map(|line| format!("{line}\n"))
                .collect();
            let after = converted(format!("{}\n{}", text.trim_end(), rows.repeat(9)));
            assert_eq!(after.joined(), vec![before.joined(); 10].concat(), "{text}");
        }
    }
    let body = REGISTER[..REGISTER.find("** REPORT TOTAL").unwrap()].trim_end();
    assert_eq!(converted(format!("{body}\n\x0C").repeat(10)).joined(), vec![converted(REGISTER).joined(); 10].concat());
}

#[test]
fn a_mangled_report_still_gets_a_mapping_that_runs() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let mut bytes = report(seed).text.into_bytes();
        bytes.truncate(random.usize(20..6000));
        for _ in 0..random.usize(..40) {
            let (from, to) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
            let piece = bytes[from..bytes.len().min(from + random.usize(..90))].to_vec();
            let mark =
                random.choice([" ", "\n", "\x0C", "|", ":", ".", "(", "東", "\t", " total 1", "page 2"]).unwrap();
            bytes.splice(to..=to, if random.bool() { piece } else { mark.into() });
        }
        let mapping = guessed(&bytes).mapping;
        assert_eq!(mapping.validate(), Ok(()), "seed {seed}");
        for table in mapping.tables() {
            assert!(!read(&mapping, table, &bytes).names.is_empty(), "seed {seed}");
        }
    }
}
