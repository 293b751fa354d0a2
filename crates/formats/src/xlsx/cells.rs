//! Rows and cells, as XML. What Excel cannot hold exactly as a number is written as text.

use fanfold_mapping::FieldType;
use fanfold_values::Padded;

use crate::calendar::{NANOSECONDS_A_DAY, days, nanoseconds};
use crate::markup::{ESCAPED, escape};

/// Significant digits that Excel keeps.
const DIGITS: usize = 15;
/// From Excel's day 0 to 1970, counting the 29 February 1900 that it believes in.
const EPOCH: i64 = 25_569;

/// In points.
pub const LINE_HEIGHT: usize = 15;
const TALLEST: usize = 409;

/// The bytes that a text cannot be copied with: XML's, and the `_` that may start what Excel takes for an escape.
const NOT_PLAIN: [u8; ESCAPED.len() + 1] = {
    let mut bytes = [b'_'; ESCAPED.len() + 1];
    bytes.split_at_mut(ESCAPED.len()).0.copy_from_slice(&ESCAPED);
    bytes
};

/// The widths of characters, in a unit of their own. A column's width counts digits.
const DIGIT_WIDTH: usize = 5;
const CAPITAL_WIDTH: usize = 6;

/// Roughly the lines of a text that wraps in a column. Not every program works out a row's height itself.
pub fn lines_of(text: &[u8], width: usize) -> usize {
    let (mut lines, mut used, width) = (1, 0, width * DIGIT_WIDTH);
    for word in String::from_utf8_lossy(text).split_inclusive([' ', '\n']) {
        let own: usize = word.chars().map(|sign| if sign.is_uppercase() { CAPITAL_WIDTH } else { DIGIT_WIDTH }).sum();
        if used > 0 && used + own > width {
            (lines, used) = (lines + 1, 0);
        }
        // A word that is wider than the column is broken.
        let last = used + own - 1;
        (lines, used) = (lines + last / width, last % width + 1);
        if word.ends_with('\n') {
            (lines, used) = (lines + 1, 0);
        }
    }
    lines
}

/// A part of a cell's tag, which is copied in one move.
#[derive(Clone, Copy)]
pub struct TagPart {
    bytes: [u8; 16],
    len: usize,
}

impl TagPart {
    #[inline]
    pub fn new(text: &str) -> Self {
        let mut bytes = [0; 16];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Self { bytes, len: text.len() }
    }

    #[inline]
    fn of_number(number: u32) -> Self {
        Self::new(itoa::Buffer::new().format(number))
    }
}

impl std::fmt::Display for TagPart {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.bytes[..self.len]))
    }
}

/// `A`, … `Z`, `AA`, from 0.
pub fn letters(column: usize) -> TagPart {
    let before = (column / 26).checked_sub(1).map_or(String::new(), |before| letters(before).to_string());
    TagPart::new(&format!("{before}{}", char::from(b'A' + (column % 26) as u8)))
}

/// A row that is being written. Each cell is given its column's letters, and its style's attribute.
pub struct Row<'a> {
    pub number: TagPart,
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
        let number = TagPart::of_number(number);
        append(out, [b"<row r=\"", &number.bytes[..number.len]]);
        if level > 0 {
            append(out, [b"\" outlineLevel=\"", &[b'0' + level]]);
        }
        if lines > 1 {
            append(out, [b"\" ht=\"", (LINE_HEIGHT * lines).min(TALLEST).to_string().as_bytes()]);
        }
        out.extend_from_slice(b"\">");
        Self { number, out }
    }

    #[inline(always)]
    fn start(&mut self, letters: &TagPart, style: &TagPart) {
        self.out.extend_from_slice(b"<c r=\"");
        for part in [letters, &self.number, style] {
            let end = self.out.len() + part.len;
            self.out.extend_from_slice(&part.bytes);
            self.out.truncate(end);
        }
    }

    pub fn empty(&mut self, letters: &TagPart, style: &TagPart) {
        self.start(letters, style);
        self.out.extend_from_slice(b"/>");
    }

    /// With a value that needs no escapes.
    #[inline(always)]
    fn plain<const N: usize, const M: usize>(
        &mut self,
        letters: &TagPart,
        style: &TagPart,
        (before, value, after): (&[u8; N], Padded, &[u8; M]),
    ) {
        self.start(letters, style);
        self.out.extend_from_slice(before);
        value.append_to(self.out);
        self.out.extend_from_slice(after);
    }

    /// One of our own, with its value, so that a program that calculates nothing shows it too.
    pub fn formula(&mut self, letters: &TagPart, style: &TagPart, formula: &str, digits: &str) {
        self.start(letters, style);
        append(self.out, [b"><f>", formula.as_bytes(), b"</f><v>", digits.as_bytes(), b"</v></c>"]);
    }

    /// A canonical value that is not null. `text_style` is for one that must be text.
    #[inline]
    pub fn value(
        &mut self,
        letters: &TagPart,
        [style, text_style]: &[TagPart; 2],
        value: Padded,
        column_type: FieldType,
    ) {
        let bytes = value.bytes();
        let is_plain = || !value.holds_control_or(NOT_PLAIN) && bytes[0] != b' ' && !bytes.ends_with(b" ");
        match column_type {
            FieldType::Text if is_plain() => {
                self.plain(letters, text_style, (b" t=\"inlineStr\"><is><t>", value, b"</t></is></c>"));
            }
            FieldType::Boolean => {
                self.start(letters, style);
                append(self.out, [b" t=\"b\"><v>", if bytes == b"true" { b"1" } else { b"0" }, b"</v></c>"]);
            }
            _ if column_type == FieldType::Float || (column_type.is_exact() && fits_excel(bytes)) => {
                self.plain(letters, style, (b"><v>", value, b"</v></c>"));
            }
            FieldType::Date | FieldType::Time | FieldType::Datetime
                if let Some((day, time)) = serial(bytes, column_type) =>
            {
                self.start(letters, style);
                if time == 0 {
                    append(self.out, [b"><v>", itoa::Buffer::new().format(day).as_bytes(), b"</v></c>"]);
                } else {
                    let serial = day as f64 + time as f64 / NANOSECONDS_A_DAY as f64;
                    append(self.out, [b"><v>", serial.to_string().as_bytes(), b"</v></c>"]);
                }
            }
            _ => self.text(letters, text_style, bytes),
        }
    }

    pub fn text(&mut self, letters: &TagPart, style: &TagPart, text: &[u8]) {
        self.start(letters, style);
        let (out, keeps_blanks) = (&mut *self.out, text.trim_ascii().len() < text.len());
        append(out, [b" t=\"inlineStr\"><is>", if keeps_blanks { b"<t xml:space=\"preserve\">" } else { b"<t>" }]);
        let mut rest = text;
        // Excel would take `_x0041_` for the letter A.
        while let Some(at) = rest.windows(b"_x0041_".len()).position(looks_like_escape) {
            escape(&rest[..at], out);
            out.extend_from_slice(b"_x005F_");
            rest = &rest[at + 1..];
        }
        escape(rest, out);
        out.extend_from_slice(b"</t></is></c>");
    }
}

fn looks_like_escape(code: &[u8]) -> bool {
    matches!(code, [b'_', b'x', digits @ .., b'_'] if digits.iter().all(u8::is_ascii_hexdigit))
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

/// The day as Excel counts it and the nanoseconds since midnight, unless they are finer than its milliseconds. Readers
/// disagree on the days before March 1900, since only some copy its false leap day.
fn serial(value: &[u8], column_type: FieldType) -> Option<(i64, i64)> {
    let day = match column_type {
        FieldType::Time => 0,
        _ if value < b"1900-03".as_slice() => return None,
        _ => days(value) + EPOCH,
    };
    let time = if column_type == FieldType::Date { 0 } else { nanoseconds(value) };
    (time % 1_000_000 == 0).then_some((day, time))
}
