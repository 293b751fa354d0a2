//! A figure that can be checked is, though it differs. One that cannot be is named.

mod common;

use common::{account_file, converted, guessed, main_table, said};
use fanfold_discover::{Sample, review};
use fanfold_protocol::Review;

fn text_of(name: &str) -> String {
    String::from_utf8(account_file(name)).unwrap()
}

fn reviewed(text: &str) -> Review {
    let (sample, guess) = (Sample::of(text.as_bytes()), guessed(text));
    let stretches = sample.lines(&guess.mapping.input);
    review(&guess.mapping, &guess.doubts, &sample, || &stretches)
}

#[test]
fn a_figure_that_differs_keeps_its_check() {
    for (name, printed, altered, line) in [
        ("expenses-page-totals", "56,321.86", "56,921.86", 185),
        ("expenses-page-totals", "56,321.86", "96,321.86", 185),
        ("expenses-page-totals", "56,321.86", "     1.86", 185),
        ("expenses-continued", " 5 ITEMS", " 7 ITEMS", 14),
        ("expenses-continued", "93 ITEMS", "95 ITEMS", 181),
        ("ledger", "           78.14", "       99,078.14", 60),
        ("ledger", "68,263.34", "68,263.35", 113),
    ] {
        let right = converted(text_of(name));
        let reading = converted(text_of(name).replacen(printed, altered, 1));
        assert_eq!(reading.agreeing_totals + 1, right.agreeing_totals, "{name}: {altered}");
        assert!(
            reading.first_reject.unwrap().starts_with(&format!("line {line}: the printed total")),
            "{name}: {altered}"
        );
    }
}

#[test]
fn figures_that_nothing_checks_are_named() {
    let texts = |name: &str| Vec::from_iter(reviewed(&text_of(name)).unchecked.into_iter().map(|figure| figure.text));
    assert!(texts("payroll").iter().any(|text| text.starts_with("NET PAY")), "{:?}", texts("payroll"));
    assert_eq!(texts("ledger"), [""; 0]);
}

#[test]
fn an_account_with_a_balance_and_no_entries_is_asked_about() {
    let text = text_of("ledger");
    assert!(said(&guessed(&text)).contains("Dormant Account” has an amount but no rows"));
    let (mut mapping, choices) = (guessed(&text).mapping, reviewed(&text).choices);
    let choice = choices.into_iter().find(|choice| choice.lines == [177]).unwrap();
    mapping.apply(choice.fixes[0].change.clone());
    let balances = common::read(&mapping, "opening_balance", text.as_bytes()).joined();
    assert!(balances.contains(&"01-520-6400-0000-000|Dormant Account||19948.11".into()), "{balances:?}");
}

#[test]
fn columns_of_dates_that_could_be_read_two_ways_are_one_choice() {
    let text = "ITEM  SENT        PAID\nbolt  01/01/2026  05/06/2026\nnut   03/04/2026  07/08/2026\n";
    let [choice] = &reviewed(text).choices[..] else { panic!() };
    assert_eq!(choice.message, "What does 03/04/2026 mean, in “SENT” and “PAID”?");
    let mut mapping = guessed(text).mapping;
    mapping.apply(choice.fixes.iter().find(|fix| fix.label == "3 April 2026").unwrap().change.clone());
    assert_eq!(main_table(&mapping, text).joined()[1], "nut|2026-04-03|2026-08-07");
}

/// Four regions of so many rows, whose headings may come again on each page.
fn regions(rows: usize, repeats: bool) -> String {
    let (mut random, mut text, mut page, mut all) = (fastrand::Rng::with_seed(1), String::new(), 0, 0);
    let amount = |cents: u64| format!("{}.{:02}", cents / 100, cents % 100);
    for (nth, name) in ["NORTHEAST", "SOUTH", "MIDWEST", "WEST"].into_iter().enumerate() {
        let mut sum = 0;
        for row in 0..rows {
            if row % 53 == 0 {
                page += 1;
                text += &format!("\x0CEX220          NORTHWIND TRADING CO                          PAGE {page:>4}\n\n");
                text += "    VOUCHER DATE        EMPLOYEE          DESCRIPTION              AMOUNT\n";
                text += "    ------- ----------  ----------------- ---------------- -------------\n";
                text.extend((repeats || row == 0).then(|| format!("REGION: {}0  {name}\n", nth + 1)));
            }
            let (cents, day) = (random.u64(100..300_000), random.u8(13..29));
            let (who, what) =
                (random.choice(["GUPTA, RAVI", "HILL, TOM"]).unwrap(), random.choice(["MEALS", "TAXI"]).unwrap());
            text += &format!(
                "    {}  03/{day}/2026  {who:<17} {what:<16} {:>13}\n",
                100_000 + nth * rows + row,
                amount(cents)
            );
            sum += cents;
        }
        text += &format!("\n{:<56}{:>16}\n", format!("  TOTAL FOR REGION {}0", nth + 1), amount(sum));
        all += sum;
    }
    text + &format!("\n{:<56}{:>16}\n", "GRAND TOTAL", amount(all))
}

#[test]
fn a_large_report_keeps_its_few_groups_and_its_grand_total() {
    for (rows, repeats) in [(8000, true), (8000, false), (19_000, true), (19_000, false), (3000, false)] {
        let reading = converted(regions(rows, repeats));
        let last = reading.joined().pop().unwrap();
        assert!(last.starts_with("40|WEST|"), "{rows} {repeats}: {last}");
        assert_eq!((reading.rows.len(), reading.agreeing_totals), (rows * 4, 5), "{rows} {repeats}");
    }
}

#[test]
fn a_starred_percentage_does_not_put_the_subtotals_on_the_rows() {
    let group = |first: u32, change: &str| {
        let row =
            |nth: u32| format!("  {:05} CUSTOMER {nth}      {:>9}.25    +{nth}.5\n", first + nth, first + nth * 7);
        format!(
            "{}\n           REP TOTAL  {:>9}.75   {change}*\n\n",
            (1..4).map(row).collect::<String>(),
            first * 3 + 42
        )
    };
    let text = format!(
        "  NO    NAME                  SALES  CHANGE\n{}",
        [group(100, "-41.8"), group(230, "+12.1"), group(410, " -7.3")].concat()
    );
    let reading = common::main_table(&common::guessed(text.as_bytes()).mapping, &text);
    assert!(reading.agreeing_totals == 3 && !reading.joined()[0].contains("342.75"), "{:?}", reading.joined());
}
