//! What a person says of lines, as hints to the search or as changes to a mapping of their own.

mod common;

use common::{REGISTER, guessed, main_table};
use fanfold_discover::{Sample, check_offers, guess_with, teach};
use fanfold_mapping::{FieldType, Mapping};
use fanfold_protocol::Meaning::{self, Continuation, Detail, GroupHeading, Ignore, PageHeading, Total};
use fanfold_protocol::{Hint, Lesson, Taught};

/// Starts empty, and points at the first line that holds each text.
fn taught(text: &str, lessons: &[(&str, Meaning)]) -> Mapping {
    taught_from(Mapping::default(), text, lessons).mapping
}

fn taught_from(mapping: Mapping, text: &str, lessons: &[(&str, Meaning)]) -> Taught {
    let sample = Sample::of(text.as_bytes());
    let start = Taught { mapping, record_type: 0, effect: Default::default(), hints: Vec::new(), open: None };
    lessons.iter().fold(start, |Taught { mapping, hints, .. }, (wanted, meaning)| {
        let stretches = sample.lines(&mapping.input);
        let example = stretches.lines().find(|line| line.text().as_str().contains(wanted)).unwrap();
        teach(&mapping, &sample, &stretches, example, Lesson::New(*meaning), &hints).unwrap()
    })
}

/// The rows, and how many totals agree. Any reject fails the test.
#[track_caller]
fn read(mapping: &Mapping, text: &str) -> (Vec<String>, usize) {
    let reading = main_table(mapping, text);
    (reading.joined(), reading.agreeing_totals)
}

#[test]
fn a_true_hint_leaves_a_right_table_right() {
    let text = REGISTER;
    let items: Vec<String> = include_str!("../../../tests/browser/register-items.csv")
        .lines()
        .skip(1)
        .map(|row| row.replace(", ", "; ").replace(',', "|").replace("; ", ", ").replace('"', ""))
        .collect();
    let mut lessons = [
        ("K753-85", Detail),
        ("SPECIAL FINISH", Continuation),
        ("RUN 04", PageHeading),
        ("CUSTOMER C", GroupHeading),
        ("INVOICE 004", GroupHeading),
        ("INVOICE TOTAL", Total),
        ("CUSTOMER TOTAL", Total),
        ("REPORT TOTAL", Total),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for count in 1..=lessons.len() {
        random.shuffle(&mut lessons);
        assert_eq!(read(&taught(text, &lessons[..count]), text), (items.clone(), 51), "{:?}", &lessons[..count]);
    }
}

#[test]
fn a_hint_keeps_the_names_and_types_that_the_person_has_set() {
    let mut mapping = guessed(REGISTER).mapping;
    let record_type = mapping.record_type_named("row").unwrap();
    mapping.rename_field(record_type, 4, "net");
    mapping.rename_record_type(record_type, "item");
    let quantity = &mut mapping.record_mut(record_type).unwrap().fields[2];
    *quantity = quantity.retyped(FieldType::Decimal);
    let after = taught_from(mapping, REGISTER, &[("SPECIAL FINISH", Ignore)]).mapping;

    let reading = common::read(&after, "item", REGISTER.as_bytes());
    assert_eq!((&reading.names[6..], reading.agreeing_totals), (&["QTY", "PRICE", "net"].map(String::from)[..], 51));
    assert_eq!(
        after.record(after.record_type_named("item").unwrap()).unwrap().fields[2].field_type,
        FieldType::Decimal
    );
}

#[test]
fn a_mapping_that_a_person_has_built_only_gains_a_record_type() {
    let mapping = Mapping::from_json(include_str!("../../../web/samples/register.json")).unwrap();
    let text = format!("{REGISTER}\n   CHECKED BY THE AUDITOR\n");
    let after = taught_from(mapping.clone(), &text, &[("AUDITOR", Ignore)]).mapping;
    assert_eq!(after.records[1..], mapping.records);
    assert_eq!(common::read(&after, "item", text.as_bytes()), common::read(&mapping, "item", REGISTER.as_bytes()));
}

#[test]
fn a_row_chooses_its_table_and_a_column_is_cut_where_it_is_said() {
    let text = "\
Part     Bin    Qty
-------  -----  ---
AB12bolt A1      12
CD34nut  B2       7
EF56pin  C3     130
GH78clip D4       9

Clerk      Shift   Picked    Missed
---------  -----   ------    ------
Amara      early    41.50      0.25
Bertil     late     17.25      1.00
";
    let table = |hints: &[Hint]| read(&guess_with(&Sample::of(text.as_bytes()), hints).unwrap().mapping, text).0;
    assert_eq!(
        table(&[Hint::Line { line: 10, meaning: Detail }]),
        ["Amara|early|41.50|0.25", "Bertil|late|17.25|1.00"]
    );
    assert_eq!(table(&[Hint::Line { line: 3, meaning: Detail }, Hint::column(0..4)])[1], "CD34|nut|B2|7");
    let row = |line| Hint::Line { line, meaning: Detail };
    for (hints, message) in [
        (vec![row(2)], "a hint names line 2, which has no text to read"),
        (vec![row(99)], "a hint names line 99. Name one from 1 to 11."),
        (vec![row(3), Hint::Line { line: 3, meaning: Total }], "two hints say different things of line 3"),
        (vec![Hint::column(199..300)], "a hint has a column at position 200, but the lines end at 35"),
    ] {
        assert_eq!(guess_with(&Sample::of(text.as_bytes()), &hints).unwrap_err().message, message);
    }
}

#[test]
fn each_answer_settles_its_question() {
    let pay = "Amara,12.05,1\nBertil,488.10,2\nChiyo,7.33,1\n".repeat(5);
    for (text, rows_by_answer) in [
        (format!("Name,Pay,Shift\n{pay}Total,2537.40,\n"), [16, 15]),
        (format!("Name,Pay,Shift\n{pay}Dario,3.50\n"), [16, 15]),
        (format!("Dario,absent,absent\n{pay}"), [16, 15]),
        ("Name      Pay\nAmara   12.05\nBertil 488.10\nChiyo    7.33\nDario  507.48\n".into(), [4, 3]),
    ] {
        let questions = guessed(&text).questions;
        for (answer, rows) in questions[0].answers.iter().zip(rows_by_answer) {
            let guess = guess_with(&Sample::of(text.as_bytes()), std::slice::from_ref(&answer.hint)).unwrap();
            assert_eq!((read(&guess.mapping, &text).0.len(), guess.questions), (rows, vec![]), "{answer:?}\n{text}");
        }
    }
}

#[test]
fn a_payroll_with_unlabelled_groups_and_named_totals() {
    let mut text = String::new();
    let (mut expected, mut all) = (Vec::new(), 0);
    for (page, department) in ["Sales", "Field service", "Stores", "Head office"].into_iter().enumerate() {
        text += &format!(
            "{}PAYROLL REGISTER          Page {}\n\n  Staff  Grade      Hours       Pay\n\n{department}\n",
            if page > 0 { "\x0C" } else { "" },
            page + 1
        );
        let pays: Vec<usize> = (0..page + 3).map(|n| 900 + 137 * n * (page + 1)).collect();
        for (n, pay) in pays.iter().enumerate() {
            let (staff, grade, hours) = (format!("0{page}{n:02}"), ["Junior", "Senior 2", "Lead"][n % 3], 5 + 33 * n);
            text += &format!("  {staff}   {grade:<10}{hours:>6}{pay:>7},50\n");
            expected.push(format!("{department}|{staff}|{grade}|{hours}|{pay}.50"));
        }
        let cents = pays.iter().sum::<usize>() * 100 + 50 * pays.len();
        text += &format!("{:<25}{:>7},{:02}\n", format!("     Total for {department:.8}"), cents / 100, cents % 100);
        all += cents;
    }
    text += &format!("{:<25}{:>7},{:02}\n*** END OF REPORT ***\n", "Grand total", all / 100, all % 100);
    let lessons = [
        ("Junior", Detail),
        ("PAYROLL", PageHeading),
        ("Sales", GroupHeading),
        ("Total for", Total),
        ("Grand", Total),
        ("END OF", Ignore),
    ];
    assert_eq!(read(&taught(&text, &lessons), &text), (expected, 5));
}

#[test]
fn a_total_that_nothing_adds_up_to_is_not_passed_in_silence() {
    let text = "Stores\n  bolt      1.50\n  washer    2.25\n Total      9.99\nShop\n  nut       4.00\n  pin       0.10\n Total      9.99\n";
    let lessons = [("Stores", GroupHeading), ("bolt", Detail), ("Total", Total)];
    let Taught { mapping, effect, .. } = taught_from(Mapping::default(), text, &lessons);
    assert!(main_table(&mapping, text).first_reject.is_some() || effect.is_unchecked_total);

    let text = text.replace(" Total      9.99", " Total 77");
    assert!(taught_from(Mapping::default(), &text, &lessons).effect.is_unchecked_total);
}

#[test]
fn a_heading_can_be_made_of_a_row() {
    let text = "Stores\n  bolt      red\n  washer    zinc\nShop\n  nut       brass\n  pin       steel\n";
    let table = guess_with(&Sample::of(text.as_bytes()), &[Hint::Line { line: 1, meaning: Detail }]).unwrap().mapping;
    let mapping = taught_from(table, text, &[("Stores", GroupHeading), ("bolt", Detail)]).mapping;
    assert_eq!(read(&mapping, text).0[2], "Shop|nut|brass");
}

#[test]
fn a_title_used_twice_on_a_page_is_two_groups_and_leaders_are_no_names() {
    let contest = |title: &str, seats: u32| {
        format!("{title}\n(PICK)  {seats}\n Yes .  .  .  .  .   {seats}1\n No.  .  .  .  .  .   {seats}\n")
    };
    let text = format!(
        "0001 North\n{}{}\x0C0002 South\n{}",
        contest("Board", 3),
        contest("Board", 1),
        contest("Bond issue", 2)
    );
    let mapping =
        taught(&text, &[("0001", GroupHeading), ("Board", GroupHeading), ("PICK", Continuation), ("Yes", Detail)]);
    assert_eq!(
        read(&mapping, &text).0[1..4],
        ["0001|North|Board|3|No|3", "0001|North|Board|1|Yes|11", "0001|North|Board|1|No|1"]
    );
}

#[test]
fn a_bank_file_is_known_by_its_codes() {
    let lines = [
        "1ALDER BANK      0131",
        "2BRINE DAIRY  0001200",
        "2COPPER HILL  0000034",
        "2ELM PRESS    0090000",
        "8             0091234",
    ];
    let text = lines.join("\n");
    let mapping = taught(&text, &[("ALDER", GroupHeading), ("BRINE", Detail), ("0091234", Total)]);
    let codes: Vec<_> = mapping
        .record_types()
        .iter()
        .map(|record_type| (record_type.depth, record_type.record.matching.0[0].text.clone().unwrap()))
        .collect();
    assert_eq!(codes, [(0, "1".into()), (1, "2".into()), (1, "8".into())]);
    assert_eq!(read(&mapping, &text).0[2], "ALDER BANK|0131|ELM PRESS|0090000");

    // Once the rows' amount is a number, the trailer's digits are offered their sum.
    let (mut mapping, detail) = (mapping.clone(), mapping.record_type_named("detail").unwrap());
    let amount = &mut mapping.record_mut(detail).unwrap().fields[1];
    (amount.field_type, amount.notation.implied_decimals) = (FieldType::Decimal, Some(2));
    let sample = Sample::of(text.as_bytes());
    let offer = check_offers(&mapping, detail + 1, 0, &sample, &sample.lines(&mapping.input)).remove(0);
    assert_eq!((offer.likely, offer.field.notation.implied_decimals), (true, Some(2)));
}

#[test]
fn a_plain_table_keeps_its_fields_when_a_trailer_is_marked() {
    let text = format!(
        "ITEM      QTY   COST\n{}TOTAL      57   5.25\n",
        "bolt       12   1.50\nwasher      7   0.25\n".repeat(3)
    );
    let table = guessed(text.replace("TOTAL      57   5.25", "seals      58   5.35")).mapping;
    let (rows, agreed) = read(&taught_from(table, &text, &[("TOTAL", Total)]).mapping, &text);
    assert_eq!((rows.len(), rows[0].as_str(), agreed), (6, "bolt|12|1.50", 2));
}
