use std::sync::Arc;

use fanfold_core::{Fate, Patience, Program, RecordReader, Scratch, Table, Yield};
use fanfold_discover::{Sample, check_offers, guess, teach};
use fanfold_mapping::{FieldType, Mapping};
use fanfold_protocol::Lesson;
use fanfold_protocol::Meaning::{self, Continuation, Detail, GroupHeading, Ignore, PageHeading, Total};

/// Starts empty, and points at the first line that holds each text.
fn taught(text: &str, lessons: &[(&str, Meaning)]) -> Mapping {
    taught_from(Mapping::default(), text, lessons)
}

fn taught_from(start: Mapping, text: &str, lessons: &[(&str, Meaning)]) -> Mapping {
    let sample = Sample::of(text.as_bytes());
    lessons.iter().fold(start, |mapping, (wanted, meaning)| {
        let stretches = sample.lines(&mapping.input);
        let example = stretches.lines().find(|line| line.text().as_str().contains(wanted)).unwrap();
        teach(&mapping, &sample, &stretches, example, Lesson::New(*meaning)).unwrap().mapping
    })
}

/// The last table's rows, and how many totals agree. Any reject fails the test.
fn read(mapping: &Mapping, text: &str) -> (Vec<String>, usize) {
    let mut reader = RecordReader::new(Arc::new(Program::new(mapping).unwrap()), "", Patience::Everything);
    reader.lines().feed(text.as_bytes());
    reader.lines().finish();
    let table = Table::flat(mapping, mapping.tables().last().unwrap()).unwrap();
    let (mut rows, mut agreed) = (Vec::new(), 0);
    while let Yield::Batch(batch) = reader.next(&mut Scratch::new(None)).unwrap() {
        assert!(
            batch.lines.iter().all(|line| line.fate != Fate::Rejected),
            "{:?}\n{}",
            reader.first_reject(),
            mapping.to_json()
        );
        let mut view = table.rows(&batch);
        rows.extend(
            batch
                .good_rows()
                .filter(|row| table.takes(row))
                .map(|row| view.values(row).map(|value| value.as_str()).collect::<Vec<_>>().join("|")),
        );
        agreed += batch.totals.len();
    }
    (rows, agreed)
}

#[test]
fn a_register_is_learnt_in_any_order() {
    let text = include_str!("../../../web/samples/register.txt");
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
    for _ in 0..25 {
        // A continuation must come after the line that it continues.
        let place =
            |lessons: &[(&str, Meaning)], meaning| lessons.iter().position(|(_, other)| *other == meaning).unwrap();
        let (detail, continuation) = (place(&lessons, Detail), place(&lessons, Continuation));
        if continuation < detail {
            lessons.swap(detail, continuation);
        }
        assert_eq!(read(&taught(text, &lessons), text), (items.clone(), 51), "{lessons:?}");
        random.shuffle(&mut lessons);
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
    let mapping = taught(text, &[("Stores", GroupHeading), ("bolt", Detail), ("Total", Total)]);

    assert!(mapping.to_json().contains("sum(detail."));

    let text = text.replace(" Total      9.99", " Total 77");
    let (sample, mapping) = (Sample::of(text.as_bytes()), taught(&text, &[("Stores", GroupHeading), ("bolt", Detail)]));
    let stretches = sample.lines(&mapping.input);
    let remark = teach(&mapping, &sample, &stretches, &stretches.runs[0][3], Lesson::New(Total)).unwrap().remark;
    assert!(remark.unwrap().contains("not checked"));
}

#[test]
fn a_plain_table_that_was_guessed_for_a_report_gives_way() {
    let text = "Stores\n  bolt      red\n  washer    zinc\nShop\n  nut       brass\n  pin       steel\n";
    let table = guess(&Sample::of(text.as_bytes())).mapping;
    assert!(table.is_flat());
    let mapping = taught_from(table, text, &[("Stores", GroupHeading), ("bolt", Detail)]);
    assert_eq!(mapping.tables(), ["detail"], "no guessed table is left to take damaged lines");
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
    let codes: Vec<_> =
        mapping.kinds().iter().map(|kind| (kind.depth, kind.record.matching.0[0].text.clone().unwrap())).collect();
    assert_eq!(codes, [(0, "1".into()), (1, "2".into()), (1, "8".into())]);
    assert_eq!(read(&mapping, &text).0[2], "ALDER BANK|0131|ELM PRESS|0090000");

    // Once the rows' amount is a number, the trailer's digits are offered their sum.
    let (mut mapping, detail) = (mapping.clone(), mapping.kind_named("detail").unwrap());
    let amount = &mut mapping.record_mut(detail).unwrap().fields[1];
    (amount.field_type, amount.notation.implied_decimals) = (FieldType::Decimal, Some(2));
    let offer = check_offers(&mapping, detail + 1, 0, &Sample::of(text.as_bytes()).lines(&mapping.input)).remove(0);
    assert_eq!((offer.likely, offer.field.notation.implied_decimals), (true, Some(2)));
}

#[test]
fn a_plain_table_keeps_its_fields_when_a_trailer_is_marked() {
    let text = format!(
        "ITEM      QTY   COST\n{}TOTAL      57   5.25\n",
        "bolt       12   1.50\nwasher      7   0.25\n".repeat(3)
    );
    let table = guess(&Sample::of(text.replace("TOTAL      57   5.25", "seals      58   5.35").as_bytes())).mapping;
    let (rows, agreed) = read(&taught_from(table, &text, &[("TOTAL", Total)]), &text);
    assert_eq!((rows.len(), rows[0].as_str(), agreed), (6, "bolt|12|1.50", 2));
}
