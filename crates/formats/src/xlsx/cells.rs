//! A sheet's columns and cells. What Excel cannot hold exactly as a number is written as text.

use std::io::Write;

use fanfold_mapping::FieldType;

use crate::calendar::{days, nanoseconds};
use crate::held::{HeldTable, Measure};
use crate::markup::escape;

/// Significant digits that Excel keeps, and decimals that it shows.
const DIGITS: usize = 15;
const DECIMALS: usize = 30;
const WIDEST: usize = 60;
/// From Excel's day 0 to 1970, counting the 29 February 1900 that it believes in.
const EPOCH: i64 = 25_569;

/// The number formats in use. Each is a style, after the plain one, the header's and that of text.
#[derive(Default)]
pub struct Styles(pub Vec<String>);

impl Styles {
    const HEADER: usize = 1;
    const TEXT: usize = 2;

    fn with_format(&mut self, format: String) -> usize {
        let place = self.0.iter().position(|known| *known == format).unwrap_or(self.0.len());
        self.0.extend((place == self.0.len()).then_some(format));
        Self::TEXT + 1 + place
    }
}

pub struct SheetColumn {
    name: String,
    letters: String,
    column_type: FieldType,
    width: usize,
    /// What follows a number's reference in its tag.
    number_tail: String,
}

/// `A`, … `Z`, `AA`, from 0.
pub fn letters(column: usize) -> String {
    (column / 26).checked_sub(1).map_or(String::new(), letters) + &char::from(b'A' + (column % 26) as u8).to_string()
}

pub fn columns(held: &HeldTable, styles: &mut Styles) -> Vec<SheetColumn> {
    let column = |(number, (column, measure)): (usize, (&fanfold_values::Column, &Measure))| {
        let decimals = |most: usize| {
            format!(
                "{:0<1$}",
                if measure.scale > 0 { "." } else { "" },
                measure.scale.min(most) + usize::from(measure.scale > 0)
            )
        };
        let (format, shown) = match column.column_type {
            FieldType::Text => (None, measure.bytes + measure.bytes / 5),
            FieldType::Float | FieldType::Boolean => (None, measure.bytes),
            FieldType::Integer => (Some("0".into()), measure.bytes),
            FieldType::Decimal => {
                (Some(format!("#,##0{}", decimals(DECIMALS))), measure.whole + measure.whole / 3 + measure.scale + 2)
            }
            FieldType::Date => (Some("yyyy\\-mm\\-dd".into()), measure.bytes),
            FieldType::Time => (Some(format!("hh:mm:ss{}", decimals(3))), measure.bytes),
            FieldType::Datetime => (Some(format!("yyyy\\-mm\\-dd\\ hh:mm:ss{}", decimals(3))), measure.bytes),
        };
        SheetColumn {
            // The header is bold, and has the filter's button beside it.
            width: (shown + 2).max(column.name.len() * 6 / 5 + 4).min(WIDEST),
            name: column.name.clone(),
            letters: letters(number),
            column_type: column.column_type,
            number_tail: format!("\" s=\"{}\"><v>", format.map_or(0, |format| styles.with_format(format))),
        }
    };
    held.table.columns.iter().zip(&held.measures).enumerate().map(column).collect()
}

/// All of a sheet up to its first row of values.
pub fn write_head(columns: &[SheetColumn], out: &mut Vec<u8>) {
    let width = |(number, column): (usize, &SheetColumn)| {
        format!(r#"<col min="{number}" max="{number}" width="{}" customWidth="1"/>"#, column.width)
    };
    let pane = r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>"#;
    let head = format!(
        r#"{}<worksheet xmlns="{}"><sheetViews><sheetView workbookViewId="0">{pane}</sheetView></sheetViews><cols>{}</cols><sheetData><row r="1">"#,
        super::package::DECLARATION,
        super::package::MAIN,
        (1..).zip(columns).map(width).collect::<String>()
    );
    out.extend_from_slice(head.as_bytes());
    for column in columns {
        write!(out, "<c r=\"{}1", column.letters).expect("a Vec takes any bytes");
        write_text(column.name.as_bytes(), Styles::HEADER, out);
    }
    out.extend_from_slice(b"</row>");
}

pub fn write_row<'a>(
    row: u32,
    columns: &[SheetColumn],
    values: &mut impl Iterator<Item = &'a [u8]>,
    out: &mut Vec<u8>,
) {
    let row = row.to_string();
    append(out, [b"<row r=\"", row.as_bytes(), b"\">"]);
    for (column, value) in columns.iter().zip(values).filter(|(_, value)| !value.is_empty()) {
        append(out, [b"<c r=\"", column.letters.as_bytes(), row.as_bytes()]);
        let number =
            |digits: &[u8], out: &mut Vec<u8>| append(out, [column.number_tail.as_bytes(), digits, b"</v></c>"]);
        match column.column_type {
            FieldType::Boolean => {
                append(out, [b"\" t=\"b\"><v>", if value == b"true" { b"1" } else { b"0" }, b"</v></c>"])
            }
            FieldType::Float => number(value, out),
            FieldType::Integer | FieldType::Decimal if significant_digits(value) <= DIGITS => number(value, out),
            FieldType::Date | FieldType::Time | FieldType::Datetime => match serial(value, column.column_type) {
                Some(serial) => number(serial.as_bytes(), out),
                None => write_text(value, Styles::TEXT, out),
            },
            _ => write_text(value, Styles::TEXT, out),
        }
    }
    out.extend_from_slice(b"</row>");
}

#[inline]
fn append<const N: usize>(out: &mut Vec<u8>, parts: [&[u8]; N]) {
    parts.into_iter().for_each(|part| out.extend_from_slice(part));
}

/// Ends a cell whose reference is written.
fn write_text(text: &[u8], style: usize, out: &mut Vec<u8>) {
    let keeps_blanks = text.trim_ascii().len() < text.len();
    let opening: &[u8] = if keeps_blanks { b"<t xml:space=\"preserve\">" } else { b"<t>" };
    append(out, [b"\" s=\"", &[b'0' + style as u8], b"\" t=\"inlineStr\"><is>", opening]);
    let mut rest = text;
    // Excel would take `_x0041_` for the letter A.
    while let Some(at) = rest
        .windows(7)
        .position(|code| code.starts_with(b"_x") && code[6] == b'_' && code[2..6].iter().all(u8::is_ascii_hexdigit))
    {
        escape(&rest[..at], out);
        out.extend_from_slice(b"_x005F_");
        rest = &rest[at + 1..];
    }
    escape(rest, out);
    out.extend_from_slice(b"</t></is></c>");
}

fn significant_digits(number: &[u8]) -> usize {
    let idle_zeros =
        if number.contains(&b'.') { number.iter().rev().take_while(|&&digit| digit == b'0').count() } else { 0 };
    number[..number.len() - idle_zeros]
        .iter()
        .filter(|byte| byte.is_ascii_digit())
        .skip_while(|&&digit| digit == b'0')
        .count()
}

/// A date or time as Excel counts it, which is to the millisecond. Readers disagree on the days before
/// March 1900, since only some copy its false leap day.
fn serial(value: &[u8], column_type: FieldType) -> Option<String> {
    let day = match column_type {
        FieldType::Time => 0,
        _ if value < b"1900-03".as_slice() => return None,
        _ => days(value) + EPOCH,
    };
    match nanoseconds(value) {
        0 => Some(day.to_string()),
        time if time % 1_000_000 == 0 => Some((day as f64 + time as f64 / 86_400e9).to_string()),
        _ => None,
    }
}
