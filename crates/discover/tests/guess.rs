mod common;

use fanfold_discover::{Fitting, Sample};
use fanfold_mapping::{FieldType, Mapping, Positions};

fn guessed(bytes: impl AsRef<[u8]>) -> Mapping {
    common::guessed(bytes).mapping
}

/// The guessed table: `name:type` for each column, then each row's trimmed text, with `|` between cells.
fn table(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let mapping = guessed(&bytes);
    let fields = mapping.records.last().unwrap().columns();
    let head: Vec<String> = fields.iter().map(|field| format!("{}:{}", field.name, field.field_type.name())).collect();
    let mut as_text = mapping.clone();
    as_text.edit_records(|record| record.fields.iter_mut().for_each(|field| *field = field.retyped(FieldType::Text)));
    [vec![head.join("|")], common::main_table(&as_text, &bytes).joined()].concat()
}

fn type_of(values: &[&str]) -> String {
    let text: String = values.iter().map(|value| format!("item  {value:>24}\n")).collect();
    fanfold_discover::describe(&guessed(format!("NAME  {:>24}\n{text}", "VALUE")).records[0].fields[1])
}

#[test]
fn records_whose_fields_touch_ask_for_their_layout_and_long_codes_do_not() {
    let asks = |word: &str| {
        let text: String = ["ALDER", "BIRCH", "CEDAR"].map(|name| format!("{name}     {word}     12.50\n")).concat();
        common::guessed(text).questions.iter().any(|question| question.message.contains("fields that touch"))
    };
    for word in
        ["001000SMITH", "01000SMITH", "4800020208Y", "202401010017611", "000377P000762L", "00000415000000000042200000"]
    {
        assert!(asks(word), "{word}");
    }
    for word in ["GB29NWBK60161331926819", "4111111111111111", "20240101093000", "2024-01-01T09:30:00.123456"] {
        assert!(!asks(word), "{word}");
    }
}

#[test]
fn headings_are_found_and_data_is_not_taken_for_one() {
    let rows = "Hex bolt      12  2026-01-31\nNut            7  2026-02-01\nSeal kit     130  2026-02-02\nWing nut xl    9  2026-02-03\n";
    let names = "Item name    Qty  Counted\n";
    for above in [
        names.to_owned(),
        format!("STOCK LIST 2026\n\n{names}"),
        format!("Stock\n=====\n{names}-----------  ---  ----------\n"),
        format!("\n{names}{}\n\n", "=".repeat(28)),
    ] {
        let table = table(format!("{above}{rows}"));
        assert_eq!(table[..2], ["Item name:text|Qty:integer|Counted:date", "Hex bolt|12|2026-01-31"], "{above}");
        assert_eq!(table.len(), 5);
    }
    assert_eq!(table(format!("Printed from the stock system\n\n{rows}"))[1], "Hex bolt|12|2026-01-31");
    for first in [
        "Washer       N/A  2026-01-01\n",
        "Washer        1x  2026-01-01\n",
        "Washer\n",
        "Washer                      \n",
        "Washer       ***  ----------\n",
    ] {
        let guess = common::guessed(format!("{first}{rows}"));
        assert!(guess.mapping.input.lines_set_aside() == 0 || !guess.questions.is_empty(), "{first}");
    }
    assert_eq!(table("  Q1  V102\n   4    17\n  12     3\n   7   250\n")[0], "Q1:integer|V102:integer");
    assert_eq!(table("NAME    CITY\nAlder   Leeds\nBrine   York\nCopper  Hull\n")[0], "NAME:text|CITY:text");
    assert_eq!(table("Alder   Leeds\nBrine   York\nCopper  Hull\n").len(), 4);
}

#[test]
fn ruled_tables_and_trailers_keep_their_columns() {
    let ruled = table(
        " id | name     | cost\n----+----------+------\n  1 | Hex bolt | 1.50\n 22 | Nut      | 0.25\n333 | Pin      | 9.00\n",
    );
    assert_eq!(ruled[..2], ["id:integer|name:text|cost:decimal", "1|Hex bolt|1.50"]);
    let rows = "A1   bolt   12\nB2   nut     7\n".repeat(4);
    assert_eq!(table(format!("CODE NAME    N\n{rows}\n(8 rows)\n"))[0], "CODE:text|NAME:text|N:integer");
}

#[test]
fn words_that_line_up_by_chance_stay_together() {
    assert_eq!(
        table(" 1  Iron bar    5\n 2  Zinc       17\n10  Lead pipe   3\n 4  Tin         8\n")[1],
        "1|Iron bar|5"
    );
}

#[test]
fn a_number_is_never_cut_in_two() {
    let amounts = ["1", "100", "2", "3", "400", "5", "6", "7"];
    for style in ["", ".25", "-", ".50CR"] {
        let text: String = amounts
            .iter()
            .enumerate()
            .map(|(n, amount)| format!("{:<9}{amount:>3}{style}\n", ["bolt", "wing nuts"][usize::from(n == 1)]))
            .collect();
        assert!(table(&text).iter().any(|row| row.ends_with(&format!("400{style}"))), "{:?}", table(&text));
    }
}

#[test]
fn a_first_line_that_looks_like_a_wrapped_text_has_none_above_it() {
    let text = "who,job,,pay,tax,due\n,pN,day,8,80.00,state,5.00\nANN,day,8,80.00,state,5.00\n\
        %Y%m%d%H%M%%M%Shours,pay,tax,due\n%Y%m%d%H%M%S 1{}234{fraction} who,job,,pay,tax,due\n\
        ,pN,day,8,80.00,state,5.00\n%Y%m%d%H%M%Shours,pay,tax,due\n%Y%m%d%H%M%Shours,pay,tax,due\n\
        ANN,day,8,80.00,state,5.00\n%Y%m%d%H%M%S ";
    assert_eq!(guessed(text).validate(), Ok(()));
}

#[test]
fn a_line_may_start_with_a_no_break_space() {
    assert_eq!(table("\u{A0}120  bolt\n\u{A0}340  nut\n"), table(" 120  bolt\n 340  nut\n"));
}

#[test]
fn an_amount_keeps_its_groups_and_its_sign() {
    for (amounts, first) in [
        (["-6 829,02", "   200,94", " 4 006,87"], "-6 829,02"),
        (["-  1717.50", "     12.00", "    830.25"], "-  1717.50"),
        (["3236.16 -", "  76.49  ", " 896.08  "], "3236.16 -"),
        (["$( 5,267.35)", "$     12.00 ", "$  1,830.25 "], "$( 5,267.35)"),
    ] {
        let text: String = ["Hex bolt", "Nut", "Seal kit xl"]
            .iter()
            .zip(amounts)
            .map(|(name, amount)| format!("{name:<14}{amount}\n"))
            .collect();
        assert_eq!(table(&text)[..2], ["field_1:text|field_2:decimal".to_owned(), format!("Hex bolt|{first}")]);
    }
    let underlined = table(
        "NAME     AMOUNT DEPT\n----  --------- ----\nbolt    4242.01-SALE\nnut       88.28 SHOP\npin        4.59-SALE\n",
    );
    assert_eq!(underlined[1], "bolt|4242.01-|SALE");
    let doubts = common::guessed("bolt   5 - 563\nnut   42 + 743\npins  79 + 111\n").doubts;
    assert!(doubts[0].to_string().contains("signs that belong to no number"), "{doubts:?}");
}

#[test]
fn a_rare_wide_value_is_not_shared_between_neighbours() {
    let usual = "Hex bolt, zinc     88.45  SALES\nNut              9279.64  SALES\nSeal kit xl         3.15  SALES\n"
        .repeat(30);
    for (rare, value) in
        [("RARE      12345678100.00  SALES", "12345678100.00"), ("RARE              100.00CRSALES", "100.00CR")]
    {
        let text = format!("{usual}{rare}\n{usual}");
        let is_rejected = common::converted(&text).first_reject.is_some_and(|reject| reject.starts_with("line 91"));
        assert!(is_rejected || table(&text)[91].contains(value), "{rare}");
    }
}

#[test]
fn types_are_assumed_only_where_they_are_safe() {
    for (values, expected) in [
        (&["7", "-12", "300"][..], "integer"),
        (&["0071", "1200", "0003"], "text"),
        (&["12345", "99501", "10001"], "text"),
        (&["4111111111111111", "5"], "text"),
        (&["12E3", "1E5", "7"], "text"),
        (&["1,200.50", "(44.60)", "$7.00"], "decimal 1,234.56"),
        (&["1.200,50", "44,60-", "7,00"], "decimal 1.234,56"),
        (&["1,200", "7", "12,000"], "integer 1,234"),
        (&["1,200", "7,125", "12,000"], "text"),
        (&["1.200", "7", "12.000"], "text"),
        (&["1.0E-03", "-2.5D+01", "0.0"], "float"),
        (&["1.5E+03", "12345678901234567.89"], "text"),
        (&["5", "NA", "17"], "integer"),
        (&["20260131", "19991205"], "date YYYYMMDD"),
        (&["31/01/2026", "01/02/2026"], "date DD/MM/YYYY"),
        (&["01/31/2026", "01/02/2026"], "date MM/DD/YYYY"),
        (&["01/02/2026", "03/04/2026"], "text"),
        (&["01/01/2026", "02/02/2026"], "text"),
        (&["31/01/26", "15/02/26"], "text"),
        (&["2026-01-31 08:05:00", "2026-02-01 23:00:00"], "datetime YYYY-MM-DD hh:mm:ss"),
        (&["Y", "N", "Y"], "text"),
    ] {
        assert_eq!(type_of(values), expected, "{values:?}");
    }
}

#[test]
fn encodings_and_units() {
    let western = "NAME        N\nCafé Müller 1\nSão João    2\nZoë         3\n";
    let encode = |label: &str, text: &str| {
        encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text).0.into_owned()
    };
    let by_width = "東京都      12\n大阪府大阪  34\nｵｵｻｶ        56\n北海道札幌  78\n";
    let ebcdic: Vec<u8> = b"\xC1\xC2\x40\x40\xF1\xF2\x15\xC3\x40\x40\x40\x40\xF7\x15".to_vec();
    for (bytes, encoding, positions, last) in [
        (western.into(), "utf-8", Positions::Characters, "Zoë|3"),
        (encode("windows-1252", western), "windows-1252", Positions::Characters, "Zoë|3"),
        (western.encode_utf16().flat_map(u16::to_be_bytes).collect(), "utf-16be", Positions::Characters, "Zoë|3"),
        (encode("shift_jis", by_width), "shift_jis", Positions::Bytes, "北海道札幌|78"),
        (encode("shift_jis", "ﾔﾏﾀﾞ ｼﾖｳｼﾞ  12\nｻﾄｳ ｺｳｷﾞﾖｳ  34\nｽｽﾞｷ        56\n"), "shift_jis", Positions::Bytes, "ｽｽﾞｷ|56"),
        (by_width.into(), "utf-8", Positions::Cells, "北海道札幌|78"),
        ("Café   1\nTea     2\nThé    3\n".into(), "utf-8", Positions::Bytes, "Thé|3"),
        (b"M\x81ller  1\nK\x94ln    2\n".to_vec(), "cp850", Positions::Characters, "Köln|2"),
        (ebcdic, "cp037", Positions::Characters, "C|7"),
    ] {
        let input = guessed(&bytes).input;
        assert_eq!(
            (input.encoding_label(), input.positions, table(&bytes).pop().unwrap().as_str()),
            (encoding, positions, last)
        );
    }
}

fn word(random: &mut fastrand::Rng, longest: usize) -> String {
    (0..random.usize(2..=longest)).map(|_| random.uppercase()).collect()
}

/// Seeded tables of many layouts: the header, the lines, and each line's cells.
fn random_table(random: &mut fastrand::Rng, rows: usize) -> (String, Vec<String>, Vec<Vec<String>>) {
    let columns: Vec<(u8, usize)> =
        (0..random.usize(3..9)).map(|n| (if n == 1 { 1 } else { random.u8(0..5) }, random.usize(11..20))).collect();
    let place = |kind: u8, width: usize, text: &str| {
        if matches!(kind, 1 | 2) { format!("{text:>width$} ") } else { format!("{text:<width$} ") }
    };
    let header = columns.iter().map(|&(kind, width)| place(kind, width, &word(random, 8))).collect();
    let mut cell = |&(kind, width): &(u8, usize)| match kind {
        0 if random.bool() => word(random, width / 2) + " " + &word(random, width / 2 - 1),
        0 => word(random, width),
        1 => (random.i64(-99..99_999) / 10_i64.pow(random.u32(0..4))).to_string(),
        2 => format!("{}.{:02}", random.u32(0..99_999) / 10_u32.pow(random.u32(0..4)), random.u8(0..100)),
        3 => format!("20{}-{:02}-{:02}", random.u8(10..30), random.u8(1..13), random.u8(1..29)),
        _ => format!("{:05}", random.u32(0..20_000)),
    };
    let cells: Vec<Vec<String>> = (0..rows).map(|_| columns.iter().map(&mut cell).collect()).collect();
    let line =
        |row: &Vec<String>| columns.iter().zip(row).map(|(&(kind, width), text)| place(kind, width, text)).collect();
    (header, cells.iter().map(line).collect(), cells)
}

#[test]
fn seeded_tables_come_back_whole_however_they_are_saved() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (header, lines, cells) = random_table(&mut random, 40);
        let expected: Vec<String> = cells.iter().map(|row| row.join("|")).collect();
        let trimmed: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
        for text in [
            format!("{header}\n{}\n", lines.join("\n")),
            trimmed.join("\r\n"),
            format!("REPORT OF 2026\n\n{header}\n{}", trimmed.join("\n")),
            lines.concat(),
        ] {
            assert_eq!(table(&text)[1..], expected, "seed {seed}:\n{text}");
        }
    }
}

#[test]
fn the_sample_reaches_the_end_and_fields_own_room_for_what_it_misses() {
    let line = |name: &str, code: &str, amount: &str| format!("{name:<20}{code:<8}{amount:>14}\n");
    let usual = (line("bolt", "12", "5") + &line("washer", "7", "12")).repeat(40_000);
    let mapping = guessed(format!("{usual}{}", line("nut", "007", "2.50")));
    let fields = &mapping.records[0].fields;
    assert_eq!(
        fields.iter().map(|field| field.field_type).collect::<Vec<_>>(),
        [FieldType::Text, FieldType::Text, FieldType::Decimal]
    );
    assert_eq!(fields[0].range(), Some(0..20));
    assert!(fields[2].length() >= Some(10));
}

fn fits(mapping: &Mapping, text: &str) -> bool {
    Fitting::new(&Sample::of(text.as_bytes()), None).fits(mapping)
}

#[test]
fn a_mapping_fits_its_own_kind_of_file_and_no_other() {
    let text = |seed, header: bool, from: usize| {
        let (names, lines, _) = random_table(&mut fastrand::Rng::with_seed(seed), 120);
        format!("{}{}\n", if header { names + "\n" } else { String::new() }, lines[from..from + 60].join("\n"))
    };
    for seed in 0..40 {
        let mapping = guessed(text(seed, true, 0));
        assert!(fits(&mapping, &text(seed, true, 60)), "seed {seed}");
        assert!(!fits(&mapping, &text(seed, false, 60)), "seed {seed}: the first row would be lost");
        assert!(!fits(&mapping, &text(seed + 100, true, 0)), "seed {seed}");
    }
    let payments = guessed("ID  NAME    AMOUNT\n 1  Alder    12.50\n22  Brine     7.00\n 3  Elm     100.25\n");
    assert!(!fits(&payments, "SKU COLOUR  WEIGHT\n 4  Red       2.50\n51  Green    17.00\n 6  Blue    300.75\n"));
}

#[test]
fn a_mapping_with_packed_numbers_fits_only_text_in_its_own_encoding() {
    let ebcdic = include_bytes!("../../../docs/examples/accounts.dat");
    let ascii = b"001042ALDER MARINE    \x00\x01\x25\x00\x0C".repeat(5);
    let fits = |label: &str, bytes: &[u8]| {
        let json = format!(
            r#"{{"version": 1, "input": {{"encoding": "{label}", "record_length": 27, "binary": true}},
            "records": [{{"name": "account", "fields": [{{"name": "holder", "start": 1, "length": 22}},
            {{"name": "balance", "start": 23, "length": 5, "type": "integer", "storage": "packed"}}]}}]}}"#
        );
        Fitting::new(&Sample::of(bytes), None).fits(&Mapping::from_json(&json).unwrap())
    };
    assert!(fits("cp037", ebcdic) && fits("windows-1252", &ascii));
    assert!(!fits("windows-1252", ebcdic) && !fits("cp037", &ascii));
}

#[test]
fn kana_are_not_taken_for_ebcdic() {
    let text = format!("なまえ,まち\n{}", "あいうえ,いえうあ\nうえあい,えいあう\n".repeat(9));
    assert!(fits(&guessed(&text), &text));
}

#[test]
fn a_report_fits_a_file_that_is_cut_off() {
    let mapping = Mapping::from_json(include_str!("../../../web/samples/register.json")).unwrap();
    let register = include_str!("../../../web/samples/register.txt");
    let text = &register[..register.find("** REPORT TOTAL").unwrap()];
    assert!(fits(&mapping, text));
}

#[test]
fn a_report_fits_though_its_total_lies_beyond_the_sample() {
    let mapping = Mapping::from_json(include_str!("../../../web/samples/register.json")).unwrap();
    let register = include_str!("../../../web/samples/register.txt");
    let pages = &register[..register.find("** REPORT TOTAL").unwrap()].trim_end().replace('\r', &" ".repeat(400));
    let text = format!("{pages}\n\x0C").repeat(20);
    assert!(fits(&mapping, &text));
}
