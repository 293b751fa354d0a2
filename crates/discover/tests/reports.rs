//! The guess for reports, files of several record types and known formats.

mod common;

use common::{REGISTER, Reading, converted, guessed, main_table, read, said};
use fanfold_discover::{Guess, Sample, guess_with};
use fanfold_mapping::{CarriageControl, Mapping, RecordPrefix};
use fanfold_protocol::{Hint, Meaning};

/// The column names and the rows, with `|` between cells. Any reject fails the test.
fn lines(reading: &Reading) -> Vec<String> {
    [vec![reading.names.join("|")], reading.joined()].concat()
}

/// Each kind's name, indented by its depth.
fn outline(mapping: &Mapping) -> Vec<String> {
    mapping.record_types().iter().map(|record_type| " ".repeat(record_type.depth) + &record_type.record.name).collect()
}

fn ebcdic(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    fanfold_core::Encoding::for_label("cp037").unwrap().encode(text, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_register_is_worked_out_and_proven_with_no_question() {
    let Guess { mapping, questions, .. } = guessed(REGISTER);
    let types =
        ["ignored", "customer", " invoice", "  row", "   continuation", "  invoice_total", " customer_total", "total"];
    assert_eq!((outline(&mapping), questions), (types.map(String::from).to_vec(), vec![]));
    let reading = converted(REGISTER);
    assert_eq!(lines(&reading)[0], "CUSTOMER|CUSTOMER NAME|INVOICE|DATE|PART|DESCRIPTION|QTY|PRICE|AMOUNT|Remark");
    let by_hand = Mapping::from_json(include_str!("../../../web/samples/register.json")).unwrap();
    assert_eq!((reading.agreeing_totals, reading.rows), (51, read(&by_hand, "item", REGISTER.as_bytes()).rows));
}

#[test]
fn a_register_is_the_same_on_a_mainframe() {
    let record = |(number, line): (usize, &str)| {
        format!(
            "{}{:132}",
            if number == 0 || line.starts_with('\x0C') { '1' } else { ' ' },
            line.trim_start_matches('\x0C')
        )
    };
    let bytes = ebcdic(&REGISTER.lines().enumerate().map(record).collect::<String>());
    let input = guessed(&bytes).mapping.input;
    assert_eq!((input.record_length, input.carriage_control), (Some(133), Some(CarriageControl::Asa)));
    assert_eq!(lines(&converted(&bytes)), lines(&converted(REGISTER)));
}

#[test]
fn a_wrong_amount_or_a_lost_line_is_not_explained_away() {
    let row = REGISTER.lines().find(|line| line.contains("5,686.87")).unwrap();
    let last_total = REGISTER.trim_end();
    for damaged in [
        REGISTER.replace("5,686.87", "5,686.88"),
        REGISTER.replace("5,686.87", "5,6O6.87"),
        REGISTER.replace(row, ""),
        format!("{}{}\n", &last_total[..last_total.len() - 1], if last_total.ends_with('0') { 1 } else { 0 }),
    ] {
        let guess = guessed(&damaged);
        assert!(main_table(&guess.mapping, &damaged).first_reject.is_some(), "{}", guess.mapping.to_json());
        assert!(said(&guess).contains("Either the file or this guess is wrong"), "{}", said(&guess));
    }
}

#[test]
fn a_report_larger_than_the_sample_is_proven_to_its_last_total() {
    let mut text = String::new();
    let mut all = 0;
    for depot in 0..4000 {
        if depot % 8 == 0 {
            text += &format!("\x0CSTOCK LIST{:40}PAGE {}\n\n  PART   DESCRIPTION{:92}VALUE\n", "", depot / 8 + 1, "");
        }
        text += &format!("DEPOT D{depot:05}\n");
        let values = [depot * 7 + 100, depot % 97 * 1000 + 5, 250, 31];
        for (part, value) in values.iter().enumerate() {
            text += &format!(
                "  K{part}-{:02}  {:100}{:5}.{:02}\n",
                depot % 89,
                ["Hex bolt", "Seal kit"][part % 2],
                value / 100,
                value % 100
            );
        }
        let sum: usize = values.iter().sum();
        text += &format!("{:105}{:9}.{:02}\n", "DEPOT TOTAL", sum / 100, sum % 100);
        all += sum;
    }
    text += &format!("{:105}{:9}.{:02}\n", "GRAND TOTAL", all / 100, all % 100);
    assert!(text.len() as u64 > Sample::BYTES);
    let reading = converted(&text);
    assert_eq!((lines(&reading).len(), reading.agreeing_totals), (16_001, 4001));
}

#[test]
fn a_total_under_a_plain_table_is_no_row_and_a_firm_named_total_is() {
    let text = "FIRM             QTY    COST\nAlder Marine      12    1.50\nTotal Tools        7    0.25\nElm Press         30   11.00\nTOTAL             49   12.75\n";
    // It could as well be a wrong subtotal, so the guess may ask.
    let guess = guessed(text);
    assert!(said(&guess).contains("line 3") || converted(text).rows.len() == 3);
    let told = guess_with(&Sample::of(text.as_bytes()), &[Hint::Line { line: 3, meaning: Meaning::Detail }]).unwrap();
    assert!(told.questions.is_empty(), "{}", said(&told));
    let reading = main_table(&told.mapping, text);
    assert_eq!(lines(&reading), ["FIRM|QTY|COST", "Alder Marine|12|1.50", "Total Tools|7|0.25", "Elm Press|30|11.00"]);
    assert_eq!(reading.agreeing_totals, 2);
    let altered = text.replace("12.75", "12.70");
    assert!(converted(&altered).first_reject.is_some() || !guessed(&altered).questions.is_empty());
}

#[test]
fn values_that_are_printed_only_when_they_change_are_filled() {
    let text = "\
DEPOT PART          VALUE
----- --------- ---------
   20 Gasket        13000
*****           ---------
sum                 13000

   80 Valve         14000
      Seal kit      13500
*****           ---------
sum                 27500

   90 Pump          24000
      Belt          17000
*****           ---------
sum                 41000

5 rows selected.
";
    let reading = converted(text);
    assert_eq!(lines(&reading)[2..5], ["80|Valve|14000", "80|Seal kit|13500", "90|Pump|24000"]);
    assert_eq!(reading.agreeing_totals, 3);
    assert!(said(&guessed(text)).contains("“DEPOT” is blank"));
}

#[test]
fn a_sum_that_is_carried_over_is_neither_a_row_nor_a_total() {
    let page = |number: usize, rows: &str| {
        format!(
            "ALDER BANK                          Page {number}\n\nDate        Details          Paid    Balance\n{rows}"
        )
    };
    let carried = |way: &str| format!("            {way} forward            70.50\n");
    let first = "2026-03-01  Freight         20.00      80.00\n2026-03-02  Bank charges     9.50      70.50\n";
    let second = "2026-03-04  Rent            60.00      10.50\n2026-03-09  Postage          0.25      10.25\n";
    let text = page(1, first) + &carried("Carried") + "\x0C" + &page(2, &(carried("Brought") + second));
    assert_eq!(lines(&converted(&text))[2..4], ["2026-03-02|Bank charges|9.50|70.50", "2026-03-04|Rent|60.00|10.50"]);
    assert!(said(&guessed(&text)).contains("Carried forward"));
}

#[test]
fn a_centred_title_names_its_rows_and_a_page_of_notes_is_left_out() {
    let page =
        |number: usize, body: &str| format!("1PUMP TEST                                   PAGE {number}\n{body}");
    let table = |title: &str, first: usize| {
        let rows = (first..first + 6).map(|gauge| format!(" {gauge:>6}      {gauge}.250E+00      -{gauge}.500E-03\n"));
        format!("0{title:^38}\n0 GAUGE           MEAN           DRIFT\n{}", rows.collect::<String>())
    };
    let notes = " The rig was flushed at 08:15.\n Valve 7 was replaced after 12.50 hours\n0and the run went on.\n";
    let text = page(1, &table("F L O W", 1))
        + &page(2, &table("P R E S S U R E", 1))
        + &page(3, &table("F L O W", 3))
        + &page(4, notes);
    assert_eq!(converted(&text).joined()[5..7], ["F L O W|6|6.25|-0.0065", "P R E S S U R E|1|1.25|-0.0015"]);
    assert!(said(&guessed(&text)).contains("The rig was flushed"));
}

#[test]
fn a_dot_leader_is_no_part_of_a_name_and_its_own_dot_is() {
    let text = "\
North
 Elm Ltd. .  .  .  .     12
 Alder .  .  .  .  .      7
 Brine Co.   .  .  .    130

South
 Farrow.  .  .  .  .     41
 Kestrel  .  .  .  .      9
";
    let names: Vec<String> = converted(text).rows.iter().map(|row| row[1].clone()).collect();
    assert_eq!(names, ["Elm Ltd.", "Alder", "Brine Co.", "Farrow", "Kestrel"]);
}

#[test]
fn a_column_of_ones_and_blanks_is_no_printer_control() {
    for text in [
        "1 bolt   12\n  nut     7\n  pin   130\n  seal    4\n  belt    9\n",
        "10 bolt   12\n 9 nut     7\n 8 pin   130\n 7 seal    4\n",
    ] {
        assert_eq!(guessed(text).mapping.input.carriage_control, None, "{text}");
        assert!(
            converted(text).joined().len() == text.lines().count() || !guessed(text).questions.is_empty(),
            "{text}"
        );
    }
}

#[test]
fn a_table_with_many_blanks_is_no_report() {
    for seed in 0..40 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut row = || {
            let cells = [
                format!("K{:04}", random.u16(..9999)),
                random.choice(["Gasket", "Seal kit 12", "10 amp fuse"]).unwrap().into(),
                format!("{:>6}", random.u16(..5000)),
                format!("{:>9}.{:02}", random.u32(..90_000), random.u8(..100)),
                format!("2026-03-{:02}", random.u8(1..29)),
            ];
            cells.map(|cell| format!("{:14}", if random.u8(..4) == 0 { "" } else { &cell })).concat() + "\n"
        };
        let text: String = (0..40).map(|_| row()).collect();
        let guess = guessed(&text);
        let rows = text.lines().filter(|line| !line.trim().is_empty()).count();
        let is_whole = || guess.mapping.is_flat() && converted(&text).rows.len() == rows;
        assert!(!guess.questions.is_empty() || is_whole(), "seed {seed}:\n{text}");
    }
}

#[test]
fn record_types_nest_and_a_trailer_proves_the_amounts() {
    let firms = ["ALDER MARINE", "ELM PRESS", "COPPER HILL FREIGHT"];
    let rows: String = (1..=12).map(|n| format!("DTL{:<20}{:08}\n", firms[n % 3], n * 1234)).collect();
    let text = format!("HDR20260331 FEED\n{rows}TRL{:04}{:010}\n", 12, 78 * 1234);
    assert_eq!(outline(&guessed(&text).mapping), ["type_hdr", " type_dtl", " type_trl"]);
    let reading = converted(&text);
    assert_eq!((lines(&reading)[1].as_str(), reading.agreeing_totals), ("20260331|FEED|ELM PRESS|1234", 2));

    let order = |n: usize| {
        format!("{n:05}01{:<20}\n", firms[n % 3])
            + &format!("{n:05}02{:06} {:>7}.50\n", n * 31, n * 7).repeat(1 + n % 3)
    };
    assert_eq!(outline(&guessed((0..12).map(order).collect::<String>()).mapping), ["type_01", " type_02"]);
}

#[test]
fn a_status_that_leaves_a_field_blank_is_no_record_type() {
    let row = |n: usize| format!("{}{n:06} GASKET SET  {}\n", ["O", "C"][n % 2], ["", "2026-03-31"][n % 2]);
    assert!(guessed((0..60).map(row).collect::<String>()).mapping.is_flat());
}

#[test]
fn records_end_where_a_prefix_or_a_length_says() {
    let records = ["0001 ALDER MARINE", "0002 ELM", "0003 COPPER HILL"].map(ebcdic);
    for prefix in RecordPrefix::ALL {
        let framed = |record: &Vec<u8>| [&prefix.write(record.len()).unwrap()[..], record].concat();
        let bytes: Vec<u8> = records.iter().flat_map(framed).collect();
        assert_eq!(guessed(&bytes).mapping.input.record_prefix, Some(prefix));
        assert_eq!(lines(&converted(&bytes))[2], "0002|ELM");
    }
    for (text, length) in [
        ("Hex bolt    12Nut          7Seal kit   130", Some(14)),
        ("0001ALDER     00120002BRINE CO  0340", Some(18)),
        ("Hex bolt    12", None),
    ] {
        assert_eq!(guessed(text).mapping.input.record_length, length, "{text}");
    }

    let packed = |n: u8| {
        [
            ebcdic(&format!("{n:04}{:<12}", ["GASKET", "DRIVE BELT"][usize::from(n * n % 7 % 2)])),
            vec![0x01, 0x25, n << 4 | 0x0C],
        ]
        .concat()
    };
    let Guess { mapping, doubts, .. } = guessed((0..10).flat_map(packed).collect::<Vec<u8>>());
    assert_eq!((mapping.input.record_length, mapping.input.binary), (Some(19), true));
    assert!(doubts[0].to_string().contains("copybook"));
}

/// A NACHA file with one batch: a credit with an addendum, and a debit.
fn nacha() -> Vec<String> {
    let entry = |code: u8, cents: u32, firm: &str, addenda: u8| {
        format!("6{code}011000015{:<17}{cents:010}{:15}{firm:<24}{addenda}011000010000001", "4471", "")
    };
    let control = format!("{:010}{:012}{:012}", 2_200_002, 750, 120_000);
    let records = [
        format!("101 011000015 0110000152603310900A094101{:<23}LANTERN WORKS", "ALDER BANK"),
        format!("5200{:<36}1234567890CCDSUPPLIERS {:6}260401   1011000010000001", "LANTERN WORKS", ""),
        entry(22, 120_000, "ELM PRESS", 1),
        format!("705{:<80}00010000001", "INVOICE 4471"),
        entry(27, 750, "BRINE DAIRY", 0),
        format!("8200000003{control}1234567890{:25}011000010000001", ""),
        format!("900000100000100000003{control}"),
    ];
    records.into_iter().map(|record| format!("{record:<94}")).chain(vec!["9".repeat(94); 3]).collect()
}

#[test]
fn nacha_is_known_however_it_is_saved_and_its_controls_are_checked() {
    let records = nacha();
    let trimmed: Vec<&str> = records.iter().map(|record| record.trim_end()).collect();
    for bytes in [
        records.join("\r\n").into_bytes(),
        trimmed.join("\n").into(),
        records.concat().into(),
        ebcdic(&records.concat()),
    ] {
        let Guess { mapping, doubts, .. } = guessed(&bytes);
        let reading = read(&mapping, "entry", &bytes);
        assert_eq!((mapping.name.as_str(), doubts.len(), reading.agreeing_totals), ("NACHA ACH file", 0, 9));
        assert!(lines(&reading)[2].contains("|27|01100001|5|4471|7.50||BRINE DAIRY|"));
    }
    // The addendum, an entry, and both controls.
    for lost in [3, 4, 5, 6] {
        let text = [&records[..lost], &records[lost + 1..]].concat().join("\n");
        assert!(read(&guessed(&text).mapping, "entry", text.as_bytes()).first_reject.is_some(), "{lost}");
    }
    // A digit of an entry's bank and amount, then of the hash, the debits and the credits in each control.
    for (record, position) in [(2, 10), (4, 38), (5, 19), (5, 31), (5, 43), (6, 30), (6, 42), (6, 54)] {
        let mut altered = records.clone();
        altered[record].replace_range(position..=position, "9");
        let text = altered.join("\n");
        let reject = read(&guessed(&text).mapping, "entry", text.as_bytes()).first_reject;
        assert!(reject.is_some_and(|reject| reject.contains("the printed total is")), "{record} {position}");
    }
    assert_departs_at_header(records.join("\n").replace("A094101", "A120101").into());
}

#[track_caller]
fn assert_departs_at_header(bytes: Vec<u8>) {
    let Guess { mapping, questions, .. } = guessed(&bytes);
    assert!(questions[0].message.contains("departs from that in line 1"), "{questions:?}");
    assert!(read(&mapping, mapping.tables()[0], &bytes).first_reject.is_some());
}

#[test]
fn an_iat_entry_hash_keeps_its_last_ten_digits() {
    let control = |hash: u64| {
        let totals = format!("{hash:010}{:012}{:012}", 0, 101);
        let entry = format!("6229999999990000{:13}{:010}", "", 1);
        let mut records = vec![nacha().remove(0), format!("5220{:46}IAT", "")];
        records.extend(vec![entry; 101]);
        records.extend([format!("8220000101{totals}"), format!("900000100001100000101{totals}")]);
        let text: String = records.iter().map(|record| format!("{record:<94}\n")).collect();
        read(&guessed(&text).mapping, "iat_entry", text.as_bytes()).first_reject
    };
    let hash = 101 * 99_999_999 - 10_000_000_000;
    assert_eq!(control(hash), None);
    assert!(control(hash + 1).is_some());
}

#[test]
fn zengin_is_known_and_its_trailer_is_checked() {
    let transfer =
        |firm: &str, yen: u32| format!("20005{:<15}123{:<15}000011234567{firm:<30}{yen:010}0", "ﾐﾄﾞﾘ", "ﾎﾝﾃﾝ");
    let records = [
        format!("12101234567890{:<40}03310001{:<15}001{:<15}17654321", "ｶ)ﾗﾝﾀﾝ", "ｱｵｿﾞﾗ", "ﾎﾝﾃﾝ"),
        transfer("ｶ)ｴﾙﾑ", 115_000),
        transfer("ﾕ)ｱﾙﾀﾞ-", 15),
        format!("8{:06}{:012}", 2, 115_015),
        "9".into(),
    ]
    .map(|record| format!("{record:<120}"));
    let shift_jis = |text: String| encoding_rs::SHIFT_JIS.encode(&text).0.into_owned();
    for bytes in [shift_jis(records.join("\r\n")), shift_jis(records.concat()), records.join("\n").into()] {
        let reading = read(&guessed(&bytes).mapping, "transfer", &bytes);
        assert!(lines(&reading)[1].contains("|1234567|ｶ)ｴﾙﾑ|115000|"));
        assert_eq!(reading.agreeing_totals, 2);
    }
    let altered = shift_jis(records.concat().replace("0000115000", "0000116000"));
    assert!(read(&guessed(&altered).mapping, "transfer", &altered).first_reject.is_some());
    // A direct debit file has the same frame and other meanings.
    assert_departs_at_header(shift_jis(records.concat().replacen("121", "191", 1)));
}

#[test]
fn each_class_of_nacha_entry_has_its_own_layout() {
    let classes = [
        ("PPD", format!("{:15}{:22}", "ID7", "BRINE DAIRY"), "|ID7|BRINE DAIRY|"),
        ("CIE", format!("{:15}{:22}", "BRINE DAIRY", "ID7"), "|ID7|BRINE DAIRY|"),
        ("CTX", format!("{:15}0000{:18}", "ID7", "BRINE DAIRY"), "|ID7|BRINE DAIRY|"),
        ("POP", format!("{:9}TULSOK{:22}", "ID7", "BRINE DAIRY"), "|ID7|BRINE DAIRY|"),
        ("TRC", format!("{:15}{:22}", "ID7", "0011223344"), "|ID7||"),
    ];
    for (class, middle, wanted) in classes {
        let mut records = nacha();
        records[1].replace_range(50..53, class);
        records[4].replace_range(39..76, &middle);
        // A batch alone is known too.
        for text in [records.join("\n"), records[1..6].join("\n")] {
            let reading = read(&guessed(&text).mapping, "entry", text.as_bytes());
            assert!(reading.first_reject.is_none() && lines(&reading)[2].contains(wanted), "{:?}", lines(&reading));
        }
    }
}
