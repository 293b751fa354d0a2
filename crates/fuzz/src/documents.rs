//! A sound PDF or workbook around what is fuzzed. A change to a whole file would seldom get past the crates that
//! unpack it, and so would not reach the code that lays it out.

use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::input::divided;

/// Its sheets are the seeds, and each input takes the place of the first.
const WORKBOOK: &[u8] = include_bytes!("../../../tests/documents/shapes.xlsx");
const FIRST_SHEET: &str = "xl/worksheets/sheet1.xml";

/// Its files, by name.
static PARTS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let (mut zip, mut parts) = (ZipArchive::new(Cursor::new(WORKBOOK)).unwrap(), Vec::new());
    for number in 0..zip.len() {
        let (mut file, mut bytes) = (zip.by_index(number).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        parts.push((file.name().unwrap().to_string(), bytes));
    }
    parts
});

/// The input is what two pages draw.
pub fn pdf(input: &[u8]) -> Vec<u8> {
    let font = |name: &str| format!("/{name} << /Type /Font /Subtype /Type1 /BaseFont /{name} >>");
    let resources = format!("/Resources << /Font << {} {} >> >>", font("Helvetica"), font("Courier"));
    let stream =
        |page: &[u8]| [format!("<< /Length {} >>\nstream\n", page.len()).as_bytes(), page, b"\nendstream"].concat();
    let (first, second) = divided(input);
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /MediaBox [0 0 800 800] {resources} /Kids [3 0 R 4 0 R] /Count 2 >>").into(),
        "<< /Type /Page /Parent 2 0 R /Contents 5 0 R >>".into(),
        "<< /Type /Page /Parent 2 0 R /Contents 6 0 R >>".into(),
        stream(first),
        stream(second),
    ];
    let (mut file, mut offsets) = (b"%PDF-1.4\n".to_vec(), String::new());
    for (number, object) in (1..).zip(&objects) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("trailer << /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n");
    file.extend(format!("xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}").bytes());
    file
}

/// A page that shows the lines of a report, each phrase at its position. With rules, each has a box around it.
pub fn page(lines: &[&str], font: &str, has_rules: bool) -> String {
    let mut page = String::new();
    for (row, line) in lines.iter().enumerate() {
        let y = 760 - row * 12;
        let mut position = 0;
        for phrase in line.split_inclusive("  ") {
            let (x, text) = (20 + position * 6, phrase.trim_end().replace(['(', ')', '\\'], ""));
            position += phrase.len();
            if text.is_empty() {
                continue;
            }
            page += &format!("BT /{font} 10 Tf {x} {y} Td ({text}) Tj ET\n");
            if has_rules {
                page += &format!("{} {} {} 12 re S\n", x - 2, y - 3, phrase.len() * 6);
            }
        }
    }
    page
}

pub fn sheets() -> Vec<Vec<u8>> {
    PARTS.iter().filter(|(name, _)| name.starts_with("xl/worksheets/")).map(|(_, sheet)| sheet.clone()).collect()
}

/// The input is the XML of the only sheet that has cells.
pub fn workbook(input: &[u8]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in &*PARTS {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        let content: &[u8] = match name.as_str() {
            FIRST_SHEET => input,
            name if name.starts_with("xl/worksheets/") => b"<worksheet><sheetData/></worksheet>",
            _ => bytes,
        };
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
