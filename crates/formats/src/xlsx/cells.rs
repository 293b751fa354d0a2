//! Rows and cells, as XML. What Excel cannot hold exactly as a number is written as text.

use fanfold_mapping::FieldType;

use crate::calendar::{days, nanoseconds};
use crate::markup::escape;

/// Significant digits that Excel keeps.
const DIGITS: usize = 15;
/// From Excel's day 0 to 1970, counting the 29 February 1900 that it believes in.
const EPOCH: i64 = 25_569;

/// In points.
pub const LINE_HEIGHT: usize = 15;
const TALLEST: usize = 409;

/// Roughly those of a text that wraps in a column. Not every program works out a row's height itself.
pub fn lines_of(text: &[u8], width: usize) -> usize {
    let (mut lines, mut used) = (1, 0);
    for word in String::from_utf8_lossy(text).split_inclusive([' ', '\n']) {
        // In fifths of a digit's width. A capital is wider.
        let own: usize = word.chars().map(|sign| if sign.is_uppercase() { 6 } else { 5 }).sum();
        if used > 0 && used + own > width * 5 {
            (lines, used) = (lines + 1, 0);
        }
        (lines, used) = (lines + (used + own - 1) / (width * 5), (used + own - 1) % (width * 5) + 1);
        if word.ends_with('\n') {
            (lines, used) = (lines + 1, 0);
        }
    }
    lines
}

/// `A`, … `Z`, `AA`, from 0.
pub fn letters(column: usize) -> String {
    (column / 26).checked_sub(1).map_or(String::new(), letters) + &char::from(b'A' + (column % 26) as u8).to_string()
}

/// A row that is being written. Each cell is given its column's letters, and its style's attribute.
pub struct Row<'a> {
    pub number: String,
    out: &'a mut Vec<u8>,
}

impl Drop for Row<'_> {
    fn drop(&mut self) {
        self.out.extend_from_slice(b"</row>");
    }
}

impl<'a> Row<'a> {
    /// `level` is its depth in the outline, and `lines` are those of its tallest cell.
    pub fn new(number: u32, level: u8, lines: usize, out: &'a mut Vec<u8>) -> Self {
        let number = number.to_string();
        append(out, [b"<row r=\"", number.as_bytes()]);
        if level > 0 {
            append(out, [b"\" outlineLevel=\"", &[b'0' + level]]);
        }
        if lines > 1 {
            append(out, [b"\" ht=\"", (LINE_HEIGHT * lines).min(TALLEST).to_string().as_bytes()]);
        }
        out.extend_from_slice(b"\">");
        Self { number, out }
    }

    #[inline]
    fn start(&mut self, letters: &str, style: &str) {
        append(self.out, [b"<c r=\"", letters.as_bytes(), self.number.as_bytes(), style.as_bytes()]);
    }

    pub fn empty(&mut self, letters: &str, style: &str) {
        self.start(letters, style);
        self.out.extend_from_slice(b"/>");
    }

    #[inline]
    pub fn number(&mut self, letters: &str, style: &str, digits: &[u8]) {
        self.start(letters, style);
        append(self.out, [b"><v>", digits, b"</v></c>"]);
    }

    /// One of our own, with its value, so that a program that calculates nothing shows it too.
    pub fn formula(&mut self, letters: &str, style: &str, formula: &str, digits: &str) {
        self.start(letters, style);
        append(self.out, [b"><f>", formula.as_bytes(), b"</f><v>", digits.as_bytes(), b"</v></c>"]);
    }

    /// A canonical value that is not null. `text_style` is for one that must be text.
    #[inline]
    pub fn value(&mut self, letters: &str, [style, text_style]: &[String; 2], value: &[u8], of: FieldType) {
        match of {
            FieldType::Boolean => {
                self.start(letters, style);
                append(self.out, [b" t=\"b\"><v>", if value == b"true" { b"1" } else { b"0" }, b"</v></c>"]);
            }
            FieldType::Float => self.number(letters, style, value),
            FieldType::Integer | FieldType::Decimal if fits_excel(value) => self.number(letters, style, value),
            FieldType::Date | FieldType::Time | FieldType::Datetime => match serial(value, of) {
                Some(serial) => self.number(letters, style, serial.as_bytes()),
                None => self.text(letters, text_style, value),
            },
            _ => self.text(letters, text_style, value),
        }
    }

    pub fn text(&mut self, letters: &str, style: &str, text: &[u8]) {
        self.start(letters, style);
        let (out, keeps_blanks) = (&mut *self.out, text.trim_ascii().len() < text.len());
        append(out, [b" t=\"inlineStr\"><is>", if keeps_blanks { b"<t xml:space=\"preserve\">" } else { b"<t>" }]);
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
}

#[inline]
fn append<const N: usize>(out: &mut Vec<u8>, parts: [&[u8]; N]) {
    parts.into_iter().for_each(|part| out.extend_from_slice(part));
}

#[inline]
pub fn fits_excel(number: &[u8]) -> bool {
    number.len() <= DIGITS || significant_digits(number) <= DIGITS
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
