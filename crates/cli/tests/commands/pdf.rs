//! PDFs: their text on the grid, next month's, and those that cannot be read.

use std::io::Write;

use crate::folder::{Folder, project_text};

const RESOURCES: &str = "/Resources << /XObject << /Form 3 0 R /Picture 4 0 R >> /Font <<
    /Sans << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>
    /Mono << /Type /Font /Subtype /Type1 /BaseFont /Courier >>
    /OddMono << /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 5 0 R >>
    /Odd << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [1 /A] >> /ToUnicode 5 0 R >> >> >>";

/// In the font `Odd`, `a` to `c` are Hebrew letters, and the first glyph has no text.
const TEXTS: &[u8] = b"1 begincodespacerange <00> <FF> endcodespacerange
    4 beginbfchar <01> <0001> <61> <05D0> <62> <05D1> <63> <05D2> endbfchar";

fn stream(keys: &str, content: &[u8]) -> Vec<u8> {
    [format!("<< {keys} /Length {} >>\nstream\n", content.len()).as_bytes(), content, b"\nendstream"].concat()
}

/// `tree` has the tree of pages, unless that is to be the right one.
fn pdf_of(pages: &[Vec<u8>], tree: &str) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|nth| format!("{} 0 R ", 6 + nth * 2)).collect();
    let tree = if tree.is_empty() { format!("/Kids [{kids}] /Count {}", pages.len()) } else { tree.into() };
    let mut objects = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        format!("<< /Type /Pages /MediaBox [0 0 600 800] {RESOURCES} {tree} >>").into(),
        stream("/Subtype /Form /BBox [0 0 9 9]", b"/Form Do /Form Do"),
        stream("/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8", b"x"),
        stream("", TEXTS),
    ];
    for page in pages {
        objects.push(format!("<< /Type /Page /Parent 2 0 R /Contents {} 0 R >>", objects.len() + 2).into());
        objects.push(page.clone());
    }
    let (mut file, mut places) = (b"%PDF-1.4\n".to_vec(), String::new());
    for (nth, object) in objects.iter().enumerate() {
        places += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{} 0 obj\n", nth + 1).as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, file.len());
    let end = format!(
        "xref\n0 {size}\n0000000000 65535 f \n{places}trailer << /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n"
    );
    [file, end.into()].concat()
}

fn pdf(pages: &[&str]) -> Vec<u8> {
    pdf_of(&pages.iter().map(|page| stream("", page.as_bytes())).collect::<Vec<_>>(), "")
}

fn text(font: &str, x: f32, y: f32, text: &str) -> String {
    format!("BT /{font} 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

/// Each row's texts, at 50, 150 and 300 points.
fn table(rows: &[[&str; 3]], spacing: f32) -> String {
    let row = |(nth, row): (usize, &[&str; 3])| -> String {
        row.iter()
            .zip([50.0, 150.0, 300.0])
            .map(|(cell, x)| text("Sans", x, 500.0 - nth as f32 * spacing, cell))
            .collect()
    };
    rows.iter().enumerate().map(row).collect()
}

const ROWS: [[&str; 3]; 4] = [
    ["Code", "Name", "Town"],
    ["A1", "Alder Ltd", "Oslo"],
    ["B22", "Moss and Co", "Bern"],
    ["C3", "Park Dairy", "Graz"],
];

/// The lines, with a bar for each run of blanks.
fn cells(pdf: &[u8]) -> String {
    let run = Folder::with(&[("in.pdf", pdf)]).piping(br#"{"version": 1}"#, "convert in.pdf -m - --to text");
    assert_eq!(run.exit, 0, "{}", run.said);
    let line =
        |line: &str| line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join("|");
    run.out.lines().map(line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn how_a_table_is_drawn_does_not_change_it() {
    let plain = table(&ROWS, 14.0);
    let ways = [
        ("plain", plain.clone()),
        ("twice, for bold", format!("{plain} 1 0 0 1 0.3 0 cm {plain}")),
        ("again in part", plain.clone() + &text("Sans", 150.0, 472.0, "Moss")),
        ("sideways", format!("0 1 -1 0 600 0 cm {plain}")),
        ("upside down", format!("-1 0 0 -1 600 800 cm {plain}")),
        ("from its end", plain.lines().rev().collect::<Vec<_>>().join("\n")),
        ("under a watermark", format!("{plain} 0.7 0.7 -0.7 0.7 100 400 cm {}", text("Sans", 0.0, 0.0, "DRAFT"))),
        ("with text that is clipped away", format!("{plain} 0 0 9 9 re W n {}", text("Sans", 400.0, 486.0, "99"))),
    ];
    for (way, page) in ways {
        assert_eq!(cells(&pdf(&[&page])), ROWS.map(|row| row.join("|")).join("\n"), "{way}");
    }
}

#[test]
fn what_is_drawn_far_off_the_page_takes_no_room() {
    let (plain, rows) = (table(&ROWS, 14.0), ROWS.map(|row| row.join("|")).join("\n"));
    for far in ["2147483647", "18446744073709551615"] {
        let ruled = |nth| format!("48 {y} 100 14 re S 148 {y} 150 14 re S 298 {y} {far} 14 re S\n", y = 497 - nth * 14);
        assert_eq!(cells(&pdf(&[&((0..4).map(ruled).collect::<String>() + &plain)])), rows);
        let first = format!("q BT /Sans 10 Tf {far} Tc 50 600 Td (ab) Tj ET Q {plain}");
        assert!(cells(&pdf(&[&first])).ends_with(&rows));
    }
    let sideways = pdf(&[&format!("0 1 -1 0 9 0 cm {}", text("Sans", 50.0, 1.0, "Code"))]);
    let tall = String::from_utf8(sideways).unwrap().replace("[0 0 600 800]", "[0 0 9 99999]");
    let run = Folder::with(&[("in.pdf", tall.as_bytes())]).run("convert in.pdf");
    assert!(run.exit == 1 && run.said.contains("page 1 is turned, and wider than 14400 points"), "{run:?}");
}

#[test]
fn a_monospaced_font_keeps_its_own_grid() {
    let lines = ["NO NAME      SUM", " 1 Alder   12.50", "22 Moss  1130.00"];
    let page: String = lines.iter().zip([500.0, 488.0, 476.0]).map(|(line, y)| text("Mono", 40.0, y, line)).collect();
    let run = Folder::with(&[("in.pdf", &pdf(&[&page]))]).piping(br#"{"version": 1}"#, "convert in.pdf -m - --to text");
    assert_eq!(run.out, lines.join("\n") + "\n");
}

#[test]
fn wrapped_text_joins_its_row() {
    let page = table(&ROWS, 26.0) + &text("Sans", 150.0, 463.0, "and Sons");
    assert!(cells(&pdf(&[&page])).contains("A1|Alder Ltd and Sons|Oslo\nB22|"));
}

#[test]
fn wrapped_text_joins_its_row_wherever_the_figures_stand() {
    let texts: [&[&str]; 7] = [
        &["Fee"],
        &["Rent for", "the old", "mill and", "yard"],
        &["Tax"],
        &["Oil for", "the new", "press"],
        &["Post"],
        &["Tea"],
        &["Ink"],
    ];
    // Figures at the top, in the middle or at the bottom, and the padding between rows.
    for (share, padding) in [(0.0, 6.0), (0.5, 6.0), (1.0, 6.0), (0.5, 0.0)] {
        let (mut page, mut y) = (String::new(), 700.0);
        for lines in texts {
            let level = y - (lines.len() - 1) as f32 * 12.0 * share;
            page += &(text("Sans", 50.0, level, "03/04") + &text("Sans", 300.0, level, "12.50"));
            for line in lines {
                page += &text("Sans", 150.0, y, line);
                y -= 12.0;
            }
            y -= padding;
        }
        let rows = texts.map(|lines| format!("03/04|{}|12.50", lines.join(" ")));
        assert_eq!(cells(&pdf(&[&page])), rows.join("\n"), "{share} {padding}");
    }
}

#[test]
fn a_word_that_wraps_at_a_hyphen_gets_no_blank() {
    let page = table(&ROWS, 26.0) + &text("Sans", 150.0, 463.0, "Co-") + &text("Sans", 150.0, 452.5, "op");
    let page = page.replace("50 448", "50 426").replace("300 448", "300 426").replace(" 422 ", " 400 ");
    assert!(cells(&pdf(&[&page])).contains("A1|Alder Ltd Co-op|Oslo"), "{}", cells(&pdf(&[&page])));
}

#[test]
fn a_table_inside_a_cell_repeats_no_figure() {
    let mut page =
        String::from("45 440 100 60 re 145 440 100 60 re 245 440 150 60 re 260 446 60 30 re 260 461 60 15 re S\n");
    for (x, y, cell) in [
        (50.0, 486.0, "North"),
        (150.0, 486.0, "2103"),
        (250.0, 486.0, "Seen in"),
        (264.0, 465.0, "Oslo"),
        (264.0, 450.0, "Bern"),
    ] {
        page += &text("Sans", x, y, cell);
    }
    assert_eq!(cells(&pdf(&[&page])), "North|2103|Seen in Oslo Bern");
}

#[test]
fn a_second_table_with_other_columns_is_asked_about() {
    let page = |names: &[&str], first: usize| -> String {
        let row = |nth: usize| {
            let cell = |column: usize| match (nth, column) {
                (0, _) => names[column].to_owned(),
                (_, 0) => account(nth % 12),
                _ => format!("{}.25", (first + nth) * (column * 31 + 7)),
            };
            let drawn = (0..names.len())
                .map(|column| text("Sans", 50.0 + column as f32 * 110.0, 700.0 - nth as f32 * 14.0, &cell(column)));
            drawn.collect::<String>()
        };
        (0..24).map(row).collect()
    };
    let first = page(&["Account", "Net", "Tax", "Freight", "Gross"], 0);
    for names in [&["Account", "Net", "Freight", "Gross"][..], &["Account", "Day", "Night"]] {
        let run = Folder::with(&[("in.pdf", &pdf(&[&first, &page(names, 30)]))]).run("convert in.pdf");
        assert!(run.exit == 1 && run.said.contains("Which lines are the rows"), "{names:?} {run:?}");
    }
}

#[test]
fn a_table_with_no_headings_is_asked_about() {
    let rows = [&ROWS[1..], &[["D4", "Quay Side", "Lund"], ["E5", "Reed", "Riga"]]].concat();
    let run = Folder::with(&[("in.pdf", &pdf(&[&table(&rows, 14.0)]))]).run("convert in.pdf");
    assert!(run.exit == 1 && run.said.contains("unsure"), "{run:?}");
}

#[test]
fn a_stripe_holds_one_row_however_its_lines_are_spaced() {
    let rows = [&ROWS[..], &[["D4", "Quay Side", "Lund"], ["E5", "Reed", "Riga"]]].concat();
    let stripes: String = [0, 2, 4].map(|nth| format!("40 {} 320 24 re f\n", 497 - nth * 24)).concat();
    let page = stripes + &table(&rows, 24.0) + &text("Sans", 150.0, 464.0, "Estate of");
    assert!(cells(&pdf(&[&page])).contains("A1|Alder Ltd|Oslo\nB22|Estate of Moss and Co|Bern"));
}

#[test]
fn one_operation_may_draw_cells_that_nearly_touch() {
    // The name ends three points before the towns start.
    let row = "BT /Sans 10 Tf 50 444 Td [(D4) -8722 (Reed Mills) -5777 (and Sons) -331 (Riga)] TJ ET";
    let page = table(&ROWS, 14.0) + row;
    assert!(cells(&pdf(&[&page])).ends_with("and Sons|Riga"), "{}", cells(&pdf(&[&page])));
}

#[test]
fn a_raised_mark_is_no_line_and_no_digit() {
    let mark = |x: f32, y: f32| format!("BT /Sans 6 Tf {x} {y} Td (12) Tj ET\n");
    let page =
        [text("Sans", 50.0, 500.0, "Rent"), mark(71.2, 504.5), text("Sans", 150.0, 500.0, "40"), mark(161.2, 504.5)];
    assert_eq!(cells(&pdf(&[&page.concat()])).replace('|', " "), "Rent¹² 40 ¹²");
}

#[test]
fn hebrew_comes_in_the_order_in_which_it_is_read() {
    assert_eq!(cells(&pdf(&[&(text("Odd", 50.0, 500.0, "cba") + &text("Sans", 150.0, 500.0, "12 mm"))])), "אבג|12 mm");
    assert_eq!(cells(&pdf(&[&text("OddMono", 50.0, 500.0, "cba ba   12 34")])), "אב אבג|12 34");
}

#[test]
fn a_ruled_heading_over_two_others_is_a_part_of_each() {
    let mut page = String::from("45 460 100 40 re 145 480 200 20 re 145 460 100 20 re 245 460 100 20 re S\n");
    for (x, y, cell) in [(50.0, 477.0, "Name"), (230.0, 486.0, "Sales"), (150.0, 466.0, "Net"), (250.0, 466.0, "Tax")] {
        page += &text("Sans", x, y, cell);
    }
    assert_eq!(cells(&pdf(&[&page])), "Name|Sales Net|Sales Tax");
}

#[test]
fn a_column_that_is_seldom_or_never_filled_keeps_its_name_and_takes_no_figure() {
    let mut page = String::new();
    for (x, name) in [(50.0, "Item"), (150.0, "Flag"), (200.0, "Result"), (260.0, "Unit"), (330.0, "Remark")] {
        page += &text("Sans", x, 500.0, name);
    }
    for (nth, item) in ["Iron", "Zinc", "Lead", "Tin", "Gold", "Boron", "Neon", "Argon"].into_iter().enumerate() {
        let (y, result) = (486.0 - nth as f32 * 14.0, format!("{}.5", nth * 7 + 3));
        let cells = [(50.0, item), (150.0, if nth == 2 { "H" } else { "" }), (200.0, &result), (260.0, "mg")];
        page.extend(cells.map(|(x, cell)| text("Sans", x, y, cell)));
    }
    let run = Folder::with(&[("in.pdf", &pdf(&[&page]))]).run("convert in.pdf");
    assert!(
        run.out.starts_with("Item,Flag,Result,Unit,Remark\nIron,,3.5,mg,\nZinc,,10.5,mg,\nLead,H,17.5,"),
        "{run:?}"
    );
}

#[test]
fn a_merged_label_stands_in_each_of_its_rows_and_a_merged_amount_in_one() {
    let mut page = String::from("45 460 300 40 re 145 460 150 20 re 145 480 150 20 re S\n");
    for (x, y, cell) in
        [(50.0, 477.0, "North"), (150.0, 486.0, "Alder"), (150.0, 466.0, "Moss"), (300.0, 477.0, "12.50")]
    {
        page += &text("Sans", x, y, cell);
    }
    assert_eq!(cells(&pdf(&[&page])), "North|Alder|12.50\nNorth|Moss");
}

#[test]
fn a_saved_mapping_reads_a_longer_month_with_longer_texts() {
    let folder = Folder::with_documents(&["january.pdf", "february.pdf"]);
    assert_eq!(folder.run("convert january.pdf").out, project_text("tests/documents/january.csv"));
    let run = folder.piping(folder.run("guess january.pdf").out.as_bytes(), "convert february.pdf -m -");
    assert_eq!(run.out, project_text("tests/documents/february.csv"), "{}", run.said);
}

/// Twelve rows under a title. Amounts end at the last two of the `stops`.
fn costs(stops: [f32; 3], name: impl Fn(usize) -> String, amounts: impl Fn(usize) -> [String; 2]) -> String {
    let width = |figure: &str| figure.chars().map(|c| if c.is_ascii_digit() { 5.56 } else { 2.78 }).sum::<f32>();
    let mut page = text("Sans", 20.0, 540.0, "Costs");
    for (x, name) in [(stops[0], "Account"), (stops[1] - 23.35, "Debit"), (stops[2] - 26.67, "Credit")] {
        page += &text("Sans", x, 500.0, name);
    }
    for nth in 0..12 {
        let y = 486.0 - nth as f32 * 14.0;
        page += &text("Sans", stops[0], y, &name(nth));
        page.extend(amounts(nth).iter().zip(&stops[1..]).map(|(amount, x)| text("Sans", x - width(amount), y, amount)));
    }
    page
}

fn account(nth: usize) -> String {
    ["Rent", "Wages", "Light and heat", "Post", "Repairs", "Travel"][nth % 6].to_owned() + ["", " north"][nth / 6]
}

#[test]
fn a_saved_mapping_reads_a_month_that_differs() {
    let stops = [120.0, 340.0, 420.0];
    let both = |nth: usize| [format!("{}.25", nth * 37 + 5), format!("{}.10", nth * 91 + 2)];
    let debits = |nth: usize| [both(nth)[0].clone(), String::new()];
    let whole = |nth: usize| {
        [nth * 53 + 7, nth * 29 + 3].map(|units| if nth % 3 == 1 { "-".into() } else { units.to_string() })
    };
    let like_heading = |nth: usize| if nth == 5 { "Account fees".into() } else { account(nth) };
    let millions = |nth: usize| [format!("{}123456.25", nth + 1), both(nth)[1].clone()];
    let cases = [
        ("moved", costs(stops, account, both), costs([95.0, 362.0, 455.0], account, both), "Travel,190.25,457.10"),
        ("larger", costs(stops, account, both), costs(stops, account, millions), "Travel,6123456.25,457.10"),
        ("filled", costs(stops, account, debits), costs(stops, account, both), "Travel,190.25,457.10"),
        ("a name", costs(stops, account, whole), costs(stops, like_heading, whole), "Account fees,272,148"),
    ];
    for (how, first, next, row) in cases {
        let folder = Folder::with(&[("1.pdf", &pdf(&[&first, &first])), ("2.pdf", &pdf(&[&next, &next]))]);
        let run = folder.piping(folder.run("guess 1.pdf").out.as_bytes(), "convert 2.pdf -m -");
        assert_eq!((run.out.lines().count(), run.out.lines().nth(6)), (25, Some(row)), "{how}: {run:?}");
    }
}

#[test]
fn a_column_that_no_heading_names_is_not_followed() {
    let page = |x: f32| -> String {
        let row = |nth: usize| {
            let y = 700.0 - nth as f32 * 14.0;
            text("Sans", 50.0, y, &account(nth % 12)) + &text("Sans", x, y, &(nth * 37 + 105).to_string())
        };
        (0..20).map(row).collect()
    };
    let folder = Folder::with(&[("1.pdf", &pdf(&[&page(300.0)])), ("2.pdf", &pdf(&[&page(420.0)]))]);
    let saved = folder.run("guess 1.pdf").out;
    assert_eq!(folder.piping(saved.as_bytes(), "convert 1.pdf -m -").exit, 0);
    let run = folder.piping(saved.as_bytes(), "convert 2.pdf -m -");
    assert_eq!(run.exit, 1, "{run:?}");
}

#[test]
fn the_end_of_a_text_on_the_next_page_is_not_dropped_unasked() {
    let page = |first: usize, rest: &str| {
        let cells = |nth: usize| [format!("A{nth:03}"), account(nth % 12), format!("{}.50", nth * 7 + 100)];
        let cells: Vec<[String; 3]> = (first..first + 15).map(cells).collect();
        let rows = cells.iter().map(|row| row.each_ref().map(String::as_str));
        let head = [["Code", "Name", "Sum"]].into_iter().chain((!rest.is_empty()).then_some(["", rest, ""]));
        table(&head.chain(rows).collect::<Vec<_>>(), 14.0)
    };
    let folder = Folder::with(&[("in.pdf", &pdf(&[&page(0, ""), &page(15, "in May"), &page(30, "")]))]);
    let run = folder.run("convert in.pdf");
    assert!(run.out.contains("in May") || (run.exit == 1 && run.said.contains("(“in May”)")), "{run:?}");
}

#[test]
fn chosen_pages_keep_their_numbers() {
    let pages = ["one", "two", "three", "four"].map(|word| text("Sans", 50.0, 500.0, word));
    let mapping = br#"{"version": 1, "records": [{"name": "r", "fields": [{"name": "t", "from": "text"}, {"name": "p", "from": "page"}], "unmapped": "ignore"}]}"#;
    let folder = Folder::with(&[("in.pdf", &pdf(&pages.each_ref().map(String::as_str)))]);
    assert_eq!(folder.piping(mapping, "convert in.pdf -m - --pages 2,4-").out.replace(' ', ""), "t,p\ntwo,2\nfour,4\n");
    assert!(folder.piping(mapping, "convert in.pdf -m - --pages 5").said.contains("the PDF's 4"));
}

#[test]
fn a_password_is_asked_for() {
    let folder = Folder::with_documents(&["locked.pdf"]);
    assert!(folder.run("convert locked.pdf").said.contains("FANFOLD_PASSWORD"));
    let with =
        |password: &str| folder.command("convert locked.pdf").env("FANFOLD_PASSWORD", password).output().unwrap();
    assert!(String::from_utf8_lossy(&with("wrong").stderr).contains("not the PDF's password"));
    assert_eq!(with("mill").stdout, project_text("tests/documents/january.csv").as_bytes());
}

#[test]
fn what_cannot_be_read_is_named() {
    let (plain, scan) = (table(&ROWS, 14.0), "600 0 0 800 0 0 cm /Picture Do");
    let packed = |bytes: &[u8]| {
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(bytes).unwrap();
        packer.finish().unwrap()
    };
    let (page, whole, bomb) = ([stream("", plain.as_bytes())], pdf(&[&plain]), packed(&vec![b' '; 40_000_000]));
    let cases = [
        ("page 1 is a scan", pdf(&[scan])),
        ("page 1 is a scan", pdf(&[&format!("q {scan} Q 3 Tr {plain}")])),
        ("on page 2, the page is a scan", pdf(&[&plain, scan])),
        (
            "on page 1, the PDF does not say which character",
            pdf(&[&(plain.clone() + &text("Odd", 330.0, 472.0, "\\001"))]),
        ),
        ("has no text", pdf(&[""])),
        ("cut off", whole[..whole.len() * 2 / 3].into()),
        ("page 1 cannot be read", pdf_of(&[stream("/Filter /FlateDecode", &packed(plain.as_bytes())[..60])], "")),
        ("page 1 cannot be read", pdf(&["/Form Do"])),
        ("only 1 of its 2 pages", pdf_of(&page, "/Kids [6 0 R 2 0 R] /Count 2")),
        ("at most 50000 pages", pdf_of(&page, "/Kids [6 0 R] /Count 1000000")),
        ("more than 32 MB", pdf_of(&[stream("/Filter /FlateDecode", &bomb)], "")),
        ("more than 32 MB", pdf_of(&[stream("/Filter [/FlateDecode /FlateDecode]", &packed(&bomb))], "")),
    ];
    for (cause, file) in cases {
        let run = Folder::with(&[("in.pdf", &file)]).run("convert in.pdf --accept-guess -o out.csv");
        assert!(run.exit == 1 && run.said.contains(cause), "{cause}: {run:?}");
    }
}
