//! Keys as bytes that compare as their values do. Equal values have the same bytes, and no key starts another.
//!
//! So sorting, grouping and joining compare plain bytes, and know nothing of types. A descending part is inverted, and
//! a null comes last either way. A new encoding must end itself, or a key of several parts would run them together.

use fanfold_core::Chunk;
use fanfold_mapping::{FieldType, Ignore};
use fanfold_values::{Column, Value, shortest_moment};

/// No value's bytes start with it, either way up.
const NULL: u8 = 0xFF;
/// An exact zero, which lies between the negative numbers and the positive. It also starts each float.
const ZERO: u8 = 0x80;
/// A positive number starts with this plus the place of its first digit, which keeps it between `ZERO` and `NULL`.
const POSITIVE: i32 = 0xC0;
const FURTHEST_PLACE: i32 = 0x3E;
const SIGN_BIT: u64 = 1 << 63;

#[derive(Clone, Debug)]
pub struct KeyPart {
    pub column: usize,
    pub value_type: FieldType,
    pub descends: bool,
    /// With any of these, the value counts as its text without them.
    pub ignores: Vec<Ignore>,
}

#[derive(Clone, Debug, Default)]
pub struct Key {
    pub parts: Vec<KeyPart>,
    bytes: Vec<u8>,
}

impl Key {
    pub fn new(parts: Vec<KeyPart>) -> Self {
        Self { parts, bytes: Vec::new() }
    }

    pub fn ascending(columns: &[Column], places: &[usize]) -> Self {
        Self::new(places.iter().map(|&column| KeyPart::new(column, columns[column].column_type)).collect())
    }

    #[inline]
    pub fn of(&mut self, chunk: &Chunk, row: usize) -> &[u8] {
        self.bytes.clear();
        for part in &self.parts {
            part.encode(chunk.value(row, part.column), &mut self.bytes);
        }
        &self.bytes
    }

    /// None if a part is null.
    #[inline]
    pub fn non_null(&mut self, chunk: &Chunk, row: usize) -> Option<&[u8]> {
        self.parts.iter().all(|part| !chunk.value(row, part.column).is_empty()).then(|| self.of(chunk, row))
    }
}

impl KeyPart {
    pub fn new(column: usize, value_type: FieldType) -> Self {
        Self { column, value_type, descends: false, ignores: Vec::new() }
    }

    fn loose(&self, value: &[u8]) -> String {
        let mut loose = String::from_utf8_lossy(value).into_owned();
        if self.value_type.is_exact() && loose.contains('.') {
            loose.truncate(loose.trim_end_matches('0').trim_end_matches('.').len());
        }
        if self.ignores.contains(&Ignore::Blanks) {
            loose.retain(|character| !character.is_whitespace());
        }
        if self.ignores.contains(&Ignore::LeadingZeros) {
            loose.drain(..loose.len() - loose.trim_start_matches('0').len());
        }
        if self.ignores.contains(&Ignore::Case) { loose.to_uppercase() } else { loose }
    }

    #[inline]
    pub fn encode(&self, value: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        match self.value_type {
            _ if value.is_empty() => return out.push(NULL),
            _ if !self.ignores.is_empty() => encode_text(self.loose(value).as_bytes(), out),
            FieldType::Integer | FieldType::Decimal => encode_exact(value, out),
            FieldType::Float => {
                let bits = Value::read(FieldType::Float, value).as_float().to_bits();
                out.push(ZERO);
                let ordered = if bits & SIGN_BIT != 0 { !bits } else { bits | SIGN_BIT };
                out.extend(ordered.to_be_bytes());
            }
            FieldType::Time | FieldType::Datetime => encode_text(shortest_moment(value), out),
            _ => encode_text(value, out),
        }
        if self.descends {
            invert(&mut out[start..]);
        }
    }
}

fn invert(bytes: &mut [u8]) {
    bytes.iter_mut().for_each(|byte| *byte = !*byte);
}

/// UTF-8 leaves room to move each byte up by one, which frees 0 to end the text.
#[inline]
fn encode_text(value: &[u8], out: &mut Vec<u8>) {
    out.extend(value.iter().map(|byte| byte + 1));
    out.push(0);
}

/// The place of the first digit, then the digits in pairs.
fn encode_exact(value: &[u8], out: &mut Vec<u8>) {
    let magnitude = value.strip_prefix(b"-").unwrap_or(value);
    let is_significant = |byte: &u8| (b'1'..=b'9').contains(byte);
    let Some((first, last)) = magnitude.iter().position(is_significant).zip(magnitude.iter().rposition(is_significant))
    else {
        return out.push(ZERO);
    };
    let (start, point) = (out.len(), magnitude.iter().position(|&byte| byte == b'.').unwrap_or(magnitude.len()));
    let place = point as i32 - first as i32 + i32::from(first > point);
    out.push((POSITIVE + place.clamp(-FURTHEST_PLACE, FURTHEST_PLACE)) as u8);
    let mut digits = magnitude[first..=last].iter().filter(|&&byte| byte != b'.').map(|digit| digit - b'0');
    while let Some(tens) = digits.next() {
        out.push(1 + tens * 10 + digits.next().unwrap_or(0));
    }
    out.push(0);
    let is_negative = magnitude.len() < value.len();
    if is_negative {
        invert(&mut out[start..]);
    }
}
