//! Converts the benchmark's `ledger` file to Excel with `rust_xlsxwriter`, in constant memory.

use std::fs::File;
use std::io::{BufRead, BufReader};

use anyhow::{Result, bail};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

/// Names and lengths.
const FIELDS: [(&str, usize); 11] = [
    ("id", 10),
    ("account", 12),
    ("name", 30),
    ("city", 20),
    ("state", 2),
    ("posted", 8),
    ("quantity", 6),
    ("amount", 12),
    ("currency", 3),
    ("status", 1),
    ("memo", 16),
];

fn main() -> Result<()> {
    let [input, output] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        bail!("usage: fanfold-xlsx-peer IN OUT")
    };
    let mut book = Workbook::new();
    let sheet = book.add_worksheet_with_constant_memory()?;
    sheet.write_row(0, 0, FIELDS.map(|(name, _)| name))?;
    sheet.set_column_format(5, &Format::new().set_num_format("yyyy-mm-dd"))?;
    sheet.set_column_format(7, &Format::new().set_num_format("#,##0.00"))?;
    for (row, line) in (1..).zip(BufReader::new(File::open(input)?).lines()) {
        let (line, mut start) = (line?, 0);
        for (column, (name, length)) in (0..).zip(FIELDS) {
            let text = line[start..start + length].trim();
            start += length;
            match name {
                _ if text.is_empty() => continue,
                "id" | "quantity" => sheet.write_number(row, column, text.parse::<u32>()?),
                "amount" => sheet.write_number(row, column, text.parse::<i64>()? as f64 / 100.0),
                "posted" => {
                    let date = ExcelDateTime::from_ymd(text[..4].parse()?, text[4..6].parse()?, text[6..].parse()?)?;
                    sheet.write_datetime(row, column, date)
                }
                _ => sheet.write_string(row, column, text),
            }?;
        }
    }
    Ok(book.save(output)?)
}
