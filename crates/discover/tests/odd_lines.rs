//! Lines that could be taken for what they are not, which would double an amount or give a row the wrong parent.

mod common;

use common::{Reading, guessed, main_table, said};

/// The main table, and the doubts and questions.
fn converted(text: &str) -> (Reading, String) {
    let guess = guessed(text);
    (main_table(&guess.mapping, text), said(&guess))
}

#[track_caller]
fn rows(reading: &Reading) -> Vec<String> {
    reading.joined()
}

/// Whether a job with no mapping would stop.
fn is_refused(text: &str) -> bool {
    !guessed(text).questions.is_empty() || converted(text).0.first_reject.is_some()
}

fn money(cents: usize) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

const CREW: [&str; 6] = ["Amara", "Bertil", "Chiyo", "Dario", "Edda", "Femi"];

/// Six people with 15 jobs between them, each closed by a line with the sum of their pay.
fn wages(closing_words: impl Fn(usize) -> String) -> String {
    let mut text = "   Job               Hours        Pay\n-------------------------------------\n".to_owned();
    for (person, name) in CREW.iter().enumerate() {
        text += &format!("W{person}7  {name}\n");
        let mut sum = 0;
        for (nth, job) in ["Picking", "Packing", "Driving", "Loading"][..[3, 2, 1, 4, 2, 3][person]].iter().enumerate()
        {
            let pay = 10_007 + person * 3_119 + nth * nth * 1_733;
            text += &format!("   {job:<16}{:>7}{:>11}\n", money(725 + nth * 50), money(pay));
            sum += pay;
        }
        text += &format!("   {:<23}{:>11}\n\n", closing_words(person), money(sum));
    }
    text
}

#[test]
fn a_line_that_keeps_equalling_the_sum_above_is_a_total_whatever_its_words() {
    for text in [wages(|_| "Earned".into()), wages(|person| format!("Due to {}", CREW[person]))] {
        let (reading, _) = converted(&text);
        assert_eq!((rows(&reading).len(), reading.agreeing_totals), (15, 6), "{text}");
        assert!(converted(&text.replace(" 100.07", " 100.08")).0.first_reject.is_some());
    }
}

#[test]
fn a_row_that_once_equals_the_sum_above_is_a_row() {
    let text = "\
Hall
  Chairs     10.00
  Tables     20.00
  Lamps      30.00

Yard
  Chairs     15.00
  Tables     25.00
  Lamps      12.50

Loft
  Chairs      5.00
  Lamps      45.00
";
    assert_eq!(rows(&converted(text).0).len(), 8);
}

#[test]
fn one_total_that_agrees_keeps_the_check_on_one_that_does_not() {
    let text = "\
  Item           Cost
---------------------
SITE 1 NORTH
  Sand          10.25
  Gravel        21.50
  Lime           3.00
SITE TOTAL      34.75
SITE 2 SOUTH
  Sand          11.00
  Cement        40.10
  Slate          7.15
SITE TOTAL      58.25
";
    assert_eq!(converted(text).0.agreeing_totals, 2);
    let reject = converted(&text.replace("40.10", "41.10")).0.first_reject;
    assert!(reject.is_some_and(|reject| reject.contains("the printed total is 58.25")));
}

/// Five groups of three dockets, each under its heading.
fn dockets(heading: impl Fn(usize) -> String, has_totals: bool) -> String {
    let mut text = "    Docket   Date             Value\n-----------------------------------\n".to_owned();
    let mut all = 0;
    for group in 0..5 {
        text += &(heading(group) + "\n");
        let values = [1_205 + group * 977, 48_810 + group * 31, 733 + group * group];
        for (nth, value) in values.into_iter().enumerate() {
            text += &format!("    DK{group}{nth}41   2026-05-1{nth}{:>12}\n", money(value));
        }
        let sum: usize = values.iter().sum();
        all += sum;
        text += &if has_totals { format!("  Subtotal{:>25}\n\n", money(sum)) } else { "\n".into() };
    }
    text + &if has_totals { format!("Grand total{:>24}\n", money(all)) } else { String::new() }
}

#[test]
fn a_heading_of_an_odd_shape_ends_the_group_above_it_or_is_asked_about() {
    for odd in ["    Not yet matched", "Not yet matched", "         Not yet matched"] {
        for (place, has_totals) in [(2, false), (2, true), (4, false), (4, true)] {
            let heading = |group: usize| if group == place { odd.into() } else { format!("Grower: {}", CREW[group]) };
            let text = dockets(heading, has_totals);
            if !is_refused(&text) {
                let rows = rows(&converted(&text).0);
                assert!(rows.len() == 15 && rows[place * 3].contains("Not yet matched|"), "{text}{rows:#?}");
                assert!(!rows[place * 3].contains(CREW[place - 1]) && !rows[9].contains("Not yet"), "{text}{rows:#?}");
            }
        }
    }
}

#[test]
fn a_heading_that_only_some_rows_have_is_asked_about() {
    let headings = ["Grower: Amara", "  Apples", "  Pears", "Grower: Dario", "  Plums"];
    assert_eq!(guessed(dockets(|group| headings[group].into(), false)).questions[0].lines, [8, 13, 23]);
}

#[test]
fn an_odd_outer_heading_ends_the_outer_group_or_is_asked_about() {
    let outer = ["Valley: Upper\n", "", "Valley: Lower\n", "Bought in\n", ""];
    let text = dockets(|group| format!("{}  Grower: {}", outer[group], CREW[group]), false);
    let rows = rows(&converted(&text).0);
    assert!(is_refused(&text) || (rows[12].contains("Bought in") && !rows[12].contains("Lower")), "{rows:#?}");
}

#[test]
fn a_heading_in_the_columns_of_the_rows_is_no_row() {
    let heading = |group: usize| {
        let terms = if group == 3 { "SUSPENDED".into() } else { format!("Quota:  {}00", group + 11) };
        format!("    G{group}05  {:<11}{terms}", CREW[group])
    };
    let (reading, _) = converted(&dockets(heading, true));
    let rows = rows(&reading);
    assert_eq!((rows.len(), reading.agreeing_totals), (15, 6));
    assert!((0..15).all(|row| rows[row].contains(CREW[row / 3])), "{rows:#?}");
}

#[test]
fn a_charge_with_no_date_is_one_of_the_rows_or_is_asked_about() {
    let (mut text, mut all) = (String::new(), 0);
    for day in 10..25 {
        if day % 5 == 0 {
            text += "\x0CDate        Payee             Paid\n----------------------------------\n";
        }
        text += &format!("2026-05-{day}  {:<12}{:>10}\n", CREW[day % 6], money(day * day * 37));
        all += day * day * 37;
        if day % 5 == 2 {
            text += "Card service charge           4.75\n";
            all += 475;
        }
    }
    for (ending, totals) in [(String::new(), 0), (format!("Total{:>29}\n", money(all)), 1)] {
        let text = text.clone() + &ending;
        if !is_refused(&text) {
            let (reading, _) = converted(&text);
            assert_eq!((rows(&reading).len(), reading.agreeing_totals), (18, totals));
        }
    }
}

#[test]
fn a_dash_among_amounts_is_nil() {
    let text = "\
Ref  Fund            In        Out
----------------------------------
OPEN
A11  Roof        120.50          -
A12  Organ            -      33.10
A13  Bells            -          -
A14  Flowers      14.25       2.00
     Total       134.75      35.10

CLOSED
B21  Hall             -      80.00
B22  Choir            -       9.45
     Total            -      89.45
";
    let (reading, _) = converted(text);
    assert_eq!(rows(&reading)[..3], ["OPEN|A11|Roof|120.50|", "OPEN|A12|Organ||33.10", "OPEN|A13|Bells||"]);
    assert_eq!(reading.agreeing_totals, 4);
}

#[test]
fn a_letterhead_gives_the_groups_no_empty_columns() {
    let section = |name: &str, first: usize| {
        let row = |day: usize| format!("2026-05-{day}  {:<12}{:>10}\n", CREW[day % 6], money(day * day * 37));
        format!("\n{name}\nDate        Name            Amount\n{}", (first..first + 4).map(row).collect::<String>())
    };
    let text = "HARBOUR CREDIT UNION      SHARE ACCOUNT\nMember 55120     May 2026\n".to_owned()
        + &section("PAID IN", 10)
        + &section("PAID OUT", 14)
        + &section("CHARGES", 20);
    assert_eq!(rows(&converted(&text).0)[0], "PAID IN|2026-05-10|Edda|37.00");
}

/// Rows of pay under a heading. One with no amount of its own has the sum of those since the last such row.
fn pay_list(rows: &[(&str, Option<usize>)]) -> String {
    let (mut text, mut sum) = ("Name        City           Pay\n------------------------------\n".to_owned(), 0);
    for (name, pay) in rows {
        text += &format!("{name:<12}Oslo    {:>10}\n", money(pay.unwrap_or(sum)));
        sum = pay.map_or(0, |pay| sum + pay);
    }
    text
}

const PAY: [(&str, Option<usize>); 3] = [("Amara", Some(1_205)), ("Bertil", Some(48_810)), ("Chiyo", Some(733))];

#[test]
fn totals_with_the_shape_of_rows_and_no_words_in_common_are_found_by_their_sums_or_asked_about() {
    let more = [("Dario", Some(9_921)), ("Edda", Some(15_075)), ("Sweden", None)];
    for (rows_and_totals, expected) in [
        ([&PAY[..], &[("Norway", None)], &more].concat(), (5, 2)),
        ([&PAY[..], &[("Norway", None)], &more, &[("World", Some(75_744))]].concat(), (5, 3)),
    ] {
        let text = pay_list(&rows_and_totals);
        let (reading, _) = converted(&text);
        assert!((rows(&reading).len(), reading.agreeing_totals) == expected || is_refused(&text), "{text}");
    }
}

#[test]
fn a_last_line_that_could_be_a_row_or_a_total_is_asked_about() {
    for last in [("Dario", None), ("Total Wine", Some(5_000)), ("TotalEnergy", Some(5_000))] {
        let guess = guessed(pay_list(&[&PAY[..], &[last]].concat()));
        assert!(guess.questions.iter().any(|question| question.lines == [6]), "{last:?}: {}", said(&guess));
    }
    let guess = guessed("Name,Pay\nAmara,12.05\nBertil,488.10\nChiyo,7.33\nTotal,507.49\n");
    assert_eq!(said(&guess), "Is line 5 (“Total,507.49”) a row, or the total of those above it?");
}

#[test]
fn a_total_with_the_shape_of_a_row_is_not_taken_for_one_unasked() {
    let long: Vec<_> = PAY.into_iter().cycle().take(3000).chain([("Everyone", None)]).collect();
    let beyond_the_sample: Vec<_> = PAY.into_iter().cycle().take(75_000).chain([("Everyone", None)]).collect();
    let in_the_middle = [&PAY[..], &[("Everyone", None)], &PAY].concat();
    for list in [long, beyond_the_sample, in_the_middle] {
        let text = pay_list(&list);
        assert!(is_refused(&text) || rows(&converted(&text).0).len() == list.len() - 1, "{} rows", list.len());
    }
}

#[test]
fn an_odd_heading_with_no_blank_line_above_it_is_a_heading_or_is_asked_about() {
    for indent in ["    ", ""] {
        let heading =
            |group| if group == 2 { "    Not yet matched".into() } else { format!("{indent}Grower: {}", CREW[group]) };
        let text = dockets(heading, false).replace("\n\n", "\n");
        assert!(is_refused(&text) || rows(&converted(&text).0)[6].contains("Not yet matched|DK2041|"), "{text}");
    }
}

#[test]
fn a_total_that_nothing_bears_out_is_asked_about() {
    let said = converted(&(pay_list(&PAY) + "Total                   599.99\n")).1;
    assert!(said.contains("line 6 (“Total 599.99”)") && said.contains('?'), "{said}");
}

#[test]
fn rows_that_are_like_the_page_headings_do_not_vanish_into_them() {
    let text = "STOCK P1\nITEM QTY\nBOLT  12\n  hot\n\x0CSTOCK P2\nITEM QTY\n  zinc\nNUT    7\nTOTAL 19\n";
    assert!(is_refused(text) || rows(&converted(text).0).len() == 2);
}

#[test]
fn a_damaged_line_in_a_long_run_of_rows_is_a_reject_and_no_heading() {
    let row = |nth: usize| {
        format!("{nth:06}  {:<12}2026-03-{:02}{:>12}", CREW[nth % 6], nth % 28 + 1, money(nth * nth * 7_919 % 100_003))
    };
    for damage in ["000700  Amara", "*** BLOCK 7731 SENT AGAIN ***"] {
        let mut lines: Vec<String> = (1..=1200).map(row).collect();
        lines[699] = damage.into();
        let head = "ALDER MARINE\nBalances as of 03/28/2026\nACCOUNT NAME        DATE            AMOUNT\n";
        let (reading, _) = converted(&(head.to_owned() + &lines.join("\n")));
        assert_eq!(reading.rows.len(), 1199, "{damage}");
        assert!(reading.first_reject.is_some_and(|reject| reject.contains("703")), "{damage}");
    }
}

#[test]
fn a_first_row_with_a_code_like_those_below_is_not_taken_for_names_unasked() {
    let rows =
        "E1002,Yu Model,976-00-7891,3630.08\nE1003,Ash Model,978-00-3487,744.68\nE1004,Fir Blank,912-00-8211,60.01\n";
    for first in ["TEMP,Ash Sample,900-00-6789,VOID", "E1001,Ash Sample,APPLIED FOR,HOLD"] {
        let text = format!("{first}\n{rows}");
        assert!(is_refused(&text) || converted(&text).0.rows.len() == 4, "{first}");
    }
}
