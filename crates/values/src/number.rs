//! Numbers as they are printed. Digits are checked and copied, never converted, so none is lost.
//!
//! `read` has two quick paths, for bare digits and for amounts such as `1,234.50-`. Each declines whatever it is unsure
//! of, and `read_any` decides. So a new notation goes into `read_any`, and the quick paths must be made to decline it.

use fanfold_mapping::{Field, FieldType, LeadingZeros, limits};

use crate::fault::ValueFault;
use crate::scan::Padded;
use crate::span::Span;

/// The bytes that a quick path writes into: a sign, 16 digits and a point, with room to copy 16 bytes at a time.
const ROOM: usize = 48;

#[derive(Clone, Debug)]
pub struct Style {
    field_type: FieldType,
    implied_decimals: usize,
    implied_zeros: usize,
    decimal_mark: Box<[u8]>,
    grouping: Option<Box<[u8]>>,
    currency: Option<Box<[u8]>>,
    negative: Option<Box<[u8]>>,
    positive: Option<Box<[u8]>>,
    /// Whether its picture has stars in place of leading zeros.
    is_protected: bool,
    rejects_zeros: bool,
    /// Digits that a number needs for its point to be placed among them.
    fewest_quick_digits: usize,
    /// For a decimal whose marks are one byte each: the decimal mark and the grouping.
    amount_marks: Option<(u8, u8)>,
}

/// What stands around the digits; each may appear once.
#[derive(Default)]
struct Affixes {
    negative: Option<bool>,
    currency: bool,
    open_bracket: bool,
}

impl Style {
    pub fn new(field: &Field) -> Self {
        let bytes = |text: &str| Box::from(text.as_bytes());
        let ascii = |mark: char| u8::try_from(mark).ok().filter(u8::is_ascii);
        // No UTF-8 text holds the byte 0xFF.
        let marks =
            ascii(field.notation.decimal_mark.unwrap_or('.')).zip(field.notation.grouping.map_or(Some(0xFF), ascii));
        let scale = usize::try_from(field.notation.implied_decimals.unwrap_or(0))
            .ok()
            .filter(|_| field.field_type != FieldType::Float);
        Self {
            fewest_quick_digits: scale.map_or(usize::MAX, |scale| scale + 1),
            amount_marks: marks.filter(|_| field.field_type == FieldType::Decimal),
            field_type: field.column_type(),
            implied_decimals: field.notation.implied_decimals.unwrap_or(0).max(0) as usize,
            implied_zeros: field.notation.implied_decimals.unwrap_or(0).min(0).unsigned_abs().into(),
            decimal_mark: bytes(&field.notation.decimal_mark.unwrap_or('.').to_string()),
            grouping: field.notation.grouping.map(|mark| bytes(&mark.to_string())),
            currency: field.notation.currency.as_deref().map(str::trim).map(bytes),
            negative: field.notation.negative.as_deref().map(str::trim).map(bytes),
            positive: field.notation.positive.as_deref().map(str::trim).map(bytes),
            rejects_zeros: field.notation.leading_zeros == LeadingZeros::Reject,
            is_protected: field.notation.picture.as_ref().is_some_and(|picture| picture.contains('*')),
        }
    }

    #[inline(always)]
    pub fn read(&self, value: Padded, at: usize, out: &mut Vec<u8>) -> Result<Span, ValueFault> {
        if self.rejects_zeros && matches!(value.bytes(), [b'0', b'0'..=b'9', ..]) {
            return Err(ValueFault::LeadingZero);
        }
        if self.grouping.is_some()
            && let Some(amount) = self.read_amount(value, at, out)
        {
            return Ok(amount);
        }
        let first = value.bytes().first().copied().unwrap_or(0);
        let signed = usize::from(first == b'-' || first == b'+');
        let digits = value.slice(signed, value.len());
        let start = out.len();
        match digits.leading_zeros_of_digits() {
            Some(zeros) if digits.len() >= self.fewest_quick_digits => {
                let negative = first == b'-' && zeros < digits.len();
                let point = digits.len() - self.implied_decimals;
                let whole = zeros.min(point - 1);
                if self.implied_decimals == 0 && !negative {
                    return Ok(Span::new(at + signed + whole..at + value.len()));
                }
                // The sign is always written and then stepped over, which spares a branch that cannot be predicted.
                out.extend_from_slice(&[b'-'; ROOM]);
                let (written, block, len) = (&mut out[start..][..ROOM], digits.block(), point - whole);
                written[1..17].copy_from_slice(&block[whole..][..16]);
                written[1 + len] = b'.';
                written[2 + len..][..16].copy_from_slice(&block[point..][..16]);
                out.truncate(start + 1 + len + self.implied_decimals + usize::from(self.implied_decimals > 0));
                Ok(Span::new(start + usize::from(!negative)..out.len()))
            }
            _ => self.read_other(value, at, out),
        }
    }

    #[inline(never)]
    fn read_other(&self, value: Padded, at: usize, out: &mut Vec<u8>) -> Result<Span, ValueFault> {
        self.read_amount(value, at, out).map_or_else(|| self.read_any(value.bytes(), out), Ok)
    }

    /// An amount as reports print it, such as `1,234.50-`: short, with no leading zero, and with its decimals shown.
    #[inline(always)]
    fn read_amount(&self, value: Padded, at: usize, out: &mut Vec<u8>) -> Option<Span> {
        let (mark, grouping) = self.amount_marks?;
        let (leading, trailing) = (value.bytes().first() == Some(&b'-'), value.bytes().last() == Some(&b'-'));
        let negative = leading | trailing;
        let len = value.len().checked_sub(negative.into()).filter(|len| (3..=16).contains(len))?;
        let number = value.slice(leading.into(), usize::from(leading) + len);
        let within = (1 << len) - 1;
        let [digits, marks, groups] = number.digits_and(mark, grouping).map(|bits| bits & within);
        let point = marks.trailing_zeros() as usize;
        // Every fourth byte back from the point.
        let thousands = (0x1111 << (point % 4)) & ((1 << point.min(16)) - 1);
        let is_usual = marks.is_power_of_two()
            && digits | marks | groups == within
            && (groups == 0 || groups == thousands)
            && digits & 1 == 1;
        if !is_usual || point + 1 == len || (number.bytes()[0] == b'0' && (point > 1 || negative)) {
            return None;
        }
        if groups == 0 && mark == b'.' && !trailing {
            return Some(Span::new(at..at + value.len()));
        }
        // The sign is always written, and each group of digits is copied in a whole block over the mark before it.
        let (start, block) = (out.len(), number.block());
        out.extend_from_slice(&[b'-'; ROOM]);
        let written = &mut out[start..][..ROOM];
        written[1..17].copy_from_slice(&block[..16]);
        let (mut rest, mut dropped) = (groups, 0);
        while rest != 0 {
            let group = rest.trailing_zeros() as usize % 16;
            written[(1 + group - dropped) % 32..][..16].copy_from_slice(&block[group + 1..][..16]);
            (rest, dropped) = (rest & (rest - 1), dropped + 1);
        }
        written[(1 + point - dropped) % 32] = b'.';
        out.truncate(start + 1 + len - dropped);
        Some(Span::new(start + usize::from(!negative)..out.len()))
    }

    #[inline(never)]
    fn read_any(&self, text: &[u8], out: &mut Vec<u8>) -> Result<Span, ValueFault> {
        let mut affixes = Affixes::default();
        let mut rest = text;
        while !rest.first().is_some_and(u8::is_ascii_digit)
            && let Some(after) = self.affix(rest, &mut affixes, true)
        {
            rest = after.trim_ascii_start();
        }

        let sign = out.len();
        out.push(b'-');
        let has_whole = self.whole_part(&mut rest, out)?;
        let mut scale = 0;
        let marked = self.field_type != FieldType::Integer && strip(&mut rest, &self.decimal_mark);
        if marked {
            let fraction = take_digits(&mut rest);
            out.extend_from_slice(fraction);
            scale = fraction.len();
        }
        if !has_whole && scale == 0 {
            return Err(ValueFault::Malformed);
        }
        let exponent = if self.field_type == FieldType::Float { take_exponent(&mut rest) } else { 0 };

        while !rest.is_empty() {
            rest = self.affix(rest.trim_ascii_start(), &mut affixes, false).ok_or(ValueFault::Malformed)?;
        }
        if affixes.open_bracket {
            return Err(ValueFault::Malformed);
        }
        let negative = affixes.negative == Some(true);
        if self.field_type == FieldType::Float {
            return write_float(out, sign, negative, exponent.saturating_sub(scale as i64));
        }
        out.resize(out.len() + if marked { 0 } else { self.implied_zeros }, b'0');
        place_point(out, sign, negative, if marked { scale } else { self.implied_decimals })
    }

    /// What follows the sign, bracket or currency that `text` starts with.
    fn affix<'a>(&self, mut text: &'a [u8], seen: &mut Affixes, leading: bool) -> Option<&'a [u8]> {
        if leading && self.is_protected && text.starts_with(b"*") {
            return Some(&text[1..]);
        }
        let mut starts_with = |affix: &[u8]| strip(&mut text, affix);
        if !seen.currency && self.currency.as_deref().is_some_and(&mut starts_with) {
            seen.currency = true;
        } else if !leading && seen.open_bracket && starts_with(b")") {
            seen.open_bracket = false;
        } else if seen.negative.is_some() {
            return None;
        } else if leading && starts_with(b"(") {
            (seen.negative, seen.open_bracket) = (Some(true), true);
        } else if starts_with(b"-")
            || self.negative.as_deref().is_some_and(&mut starts_with)
            || starts_with("−".as_bytes())
        {
            seen.negative = Some(true);
        } else if starts_with(b"+") || self.positive.as_deref().is_some_and(&mut starts_with) {
            seen.negative = Some(false);
        } else {
            return None;
        }
        Some(text)
    }

    /// Copies the digits before the decimal mark, and says whether there were any.
    fn whole_part(&self, rest: &mut &[u8], out: &mut Vec<u8>) -> Result<bool, ValueFault> {
        let first = take_digits(rest);
        out.extend_from_slice(first);
        let Some(grouping) = self.grouping.as_deref() else { return Ok(!first.is_empty()) };
        let (mut pairs, mut triples, mut last) = (0, 0, 0);
        loop {
            let mut ahead = *rest;
            if !strip(&mut ahead, grouping) || !ahead.first().is_some_and(u8::is_ascii_digit) {
                break;
            }
            let group = take_digits(&mut ahead);
            out.extend_from_slice(group);
            (*rest, last) = (ahead, group.len());
            match last {
                2 => pairs += 1,
                3 => triples += 1,
                _ => return Err(ValueFault::Grouping),
            }
        }
        // Thousands, or India's 12,34,567. A lone `0,125` has a decimal comma, not grouping.
        let regular = match (pairs, triples) {
            (0, 0) => true,
            (0, _) => {
                (1..=3).contains(&first.len())
                    && !(first == b"0" && triples == 1 && !rest.starts_with(&self.decimal_mark))
            }
            (_, 1) => (1..=2).contains(&first.len()) && last == 3 && grouping == b",",
            _ => false,
        };
        if regular { Ok(!first.is_empty()) } else { Err(ValueFault::Grouping) }
    }
}

#[inline]
fn strip(text: &mut &[u8], prefix: &[u8]) -> bool {
    let found = text.len() >= prefix.len() && text.iter().zip(prefix).all(|(a, b)| a.eq_ignore_ascii_case(b));
    if found {
        *text = &text[prefix.len()..];
    }
    found
}

#[inline]
fn take_digits<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let digits;
    (digits, *text) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    digits
}

fn take_exponent(text: &mut &[u8]) -> i64 {
    let mut ahead = *text;
    if !strip(&mut ahead, b"e") && !strip(&mut ahead, b"d") {
        return 0;
    }
    // Old Fortran prints a blank for the exponent's plus sign.
    let negative = strip(&mut ahead, b"-");
    if !negative && !strip(&mut ahead, b"+") {
        strip(&mut ahead, b" ");
    }
    let digits = take_digits(&mut ahead);
    if digits.is_empty() {
        return 0;
    }
    *text = ahead;
    let size = digits.iter().fold(0_i64, |size, digit| size.saturating_mul(10).saturating_add((digit - b'0').into()));
    if negative { -size } else { size }
}

/// Turns the `-` at `sign` and the digits after it into a canonical number with `scale` decimals.
fn place_point(out: &mut Vec<u8>, sign: usize, negative: bool, scale: usize) -> Result<Span, ValueFault> {
    let digits = sign + 1;
    let significant = out[digits..].iter().skip_while(|&&digit| digit == b'0').count();
    if significant.max(scale) > limits::DIGITS {
        return Err(ValueFault::TooManyDigits);
    }
    let kept = significant.max(scale + 1);
    for _ in out.len() - digits..kept {
        out.insert(digits, b'0');
    }
    let start = out.len() - kept;
    if scale > 0 {
        out.insert(out.len() - scale, b'.');
    }
    out[start - 1] = b'-';
    Ok(Span::new(start - usize::from(negative && significant > 0)..out.len()))
}

/// Replaces the `-` at `sign` and the digits after it with the shortest text that reads back the same.
fn write_float(out: &mut Vec<u8>, sign: usize, negative: bool, exponent: i64) -> Result<Span, ValueFault> {
    use std::io::Write;

    let is_zero = out[sign + 1..].iter().all(|&digit| digit == b'0');
    write!(out, "e{exponent}").expect("a Vec takes any bytes");
    let size: f64 =
        std::str::from_utf8(&out[sign + 1..]).ok().and_then(|text| text.parse().ok()).ok_or(ValueFault::Malformed)?;
    if !is_zero && !size.is_normal() {
        return Err(ValueFault::OutOfRange);
    }
    out.truncate(sign + usize::from(negative && !is_zero));
    append_float(size, out);
    Ok(Span::new(sign..out.len()))
}

/// Appends a finite float in canonical notation.
#[inline]
pub fn append_float(number: f64, out: &mut Vec<u8>) {
    let mut buffer = ryu::Buffer::new();
    let shortest = buffer.format_finite(number);
    out.extend_from_slice(shortest.strip_suffix(".0").unwrap_or(shortest).as_bytes());
}

#[cfg(test)]
mod tests {
    use fanfold_mapping::Notation;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn the_quick_ways_agree_with_the_general_one(
            text in "[-+]?[0-2]{0,4}([.,][0-2]{2,4}){0,3}([.,][0-2]{0,2})?-?",
            (decimal_mark, grouping) in prop::sample::select(&[('.', None), ('.', Some(',')), (',', Some('.')), (',', None)][..]),
            implied_decimals in prop::option::of(-2..4_i8),
        ) {
            let style = Style::new(&Field { field_type: FieldType::Decimal, notation: Notation { decimal_mark: Some(decimal_mark), grouping, implied_decimals, ..Notation::default() }, ..Field::default() });
            let (mut source, mut quick, mut general) = (text.clone().into_bytes(), text.clone().into_bytes(), Vec::new());
            let quickly = style.read(Padded::pad(&mut source), 0, &mut quick).map(|span| &quick[span.range()]);
            prop_assert_eq!(quickly, style.read_any(text.as_bytes(), &mut general).map(|span| &general[span.range()]));
        }
    }
}
