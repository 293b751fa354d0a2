//! Zoned, packed and binary numbers, to and from a sign and plain digits.

use std::io::Write;

use fanfold_mapping::{ByteOrder, Field, Sign, Storage};

use crate::misfit::Misfit;
use crate::temporal::Pattern;

/// The last digits 1 to 9 of a zoned number that is positive, and of one that is negative.
const PUNCHED: [&str; 2] = ["ABCDEFGHI", "JKLMNOPQR"];

#[derive(Clone, Debug)]
pub struct Stored {
    pub storage: Storage,
    sign: Option<Sign>,
    byte_order: ByteOrder,
    zeros: [char; 2],
    is_ebcdic: bool,
    /// The digits of a date or a time, which keeps its leading zeros.
    least_digits: usize,
}

impl Stored {
    /// `zeros` are what a zero with a plus and with a minus punched over it is in the encoding.
    pub fn new(field: &Field, zeros: [char; 2], is_ebcdic: bool) -> Result<Option<Self>, String> {
        let Some(storage) = field.notation.storage else { return Ok(None) };
        let least_digits = match field.field_type.is_temporal() {
            true => {
                Pattern::new(field)?.digits().ok_or("with a storage, format may hold only digits, as %Y%m%d does")?
            }
            false => 1,
        };
        let (sign, byte_order) = (field.notation.sign, field.notation.byte_order);
        Ok(Some(Self { storage, sign, byte_order, zeros, is_ebcdic, least_digits }))
    }

    /// Whether a packed field holds nothing. Any bytes are a binary number.
    pub fn is_blank(&self, bytes: &[u8]) -> bool {
        self.storage == Storage::Packed && [0x00, 0x20, 0x40].iter().any(|blank| bytes.iter().all(|byte| byte == blank))
    }

    /// Replaces `out` with the number as `-123`, or says that the bytes are none. A zoned number is given as its text.
    pub fn read(&self, bytes: &[u8], out: &mut Vec<u8>) -> Option<()> {
        out.clear();
        let negative = match self.storage {
            Storage::Zoned => self.unpunch(std::str::from_utf8(bytes).ok()?, out)?,
            Storage::Packed => unpack(bytes, out)?,
            Storage::Binary => self.unbin(bytes, out),
        };
        let zeros = out.iter().take_while(|&&digit| digit == b'0').count();
        let significant = out.len() - zeros;
        let lead = (negative && significant > 0).then_some(b'-').into_iter();
        out.splice(..zeros, lead.chain(std::iter::repeat_n(b'0', self.least_digits.saturating_sub(significant))));
        (!negative || self.sign != Some(Sign::None)).then_some(())
    }

    fn unpunch(&self, text: &str, out: &mut Vec<u8>) -> Option<bool> {
        let (mut rest, leads) = (text.chars(), self.sign == Some(Sign::Leading));
        let (digit, negative) = match if leads { rest.next() } else { rest.next_back() }? {
            plain @ '0'..='9' => (plain as u8, false),
            zero if self.zeros.contains(&zero) => (b'0', zero == self.zeros[1]),
            positive @ 'A'..='I' => (positive as u8 - b'A' + b'1', false),
            negative @ 'J'..='R' => (negative as u8 - b'J' + b'1', true),
            // COBOL on ASCII machines sets a bit in the digit.
            negative @ 'p'..='y' if !self.is_ebcdic => (negative as u8 - b'p' + b'0', true),
            _ => return None,
        };
        out.extend_from_slice(rest.as_str().as_bytes());
        out.insert(if leads { 0 } else { out.len() }, digit);
        out.iter().all(u8::is_ascii_digit).then_some(negative)
    }

    fn unbin(&self, bytes: &[u8], out: &mut Vec<u8>) -> bool {
        let mut word = [0; 16];
        word[..bytes.len()].copy_from_slice(bytes);
        if self.byte_order == ByteOrder::Little {
            word[..bytes.len()].reverse();
        }
        let (spare_bits, signed) = (128 - 8 * bytes.len(), i128::from_be_bytes(word));
        let negative = signed < 0 && self.sign != Some(Sign::None);
        let size = if negative { (signed >> spare_bits).unsigned_abs() } else { signed.cast_unsigned() >> spare_bits };
        write!(out, "{size}").expect("a Vec takes any bytes");
        negative
    }

    /// Replaces the signed zeros that `other` read with this encoding's.
    pub fn repunch(&self, text: &str, other: &Self) -> String {
        let own = |character: char| match other.zeros.iter().position(|&zero| zero == character) {
            Some(sign) => self.zeros[sign],
            None if self.is_ebcdic && !other.is_ebcdic && ('p'..='y').contains(&character) => {
                self.punched(character as u8 - b'p', true)
            }
            None => character,
        };
        text.chars().map(own).collect()
    }

    fn punched(&self, digit: u8, negative: bool) -> char {
        let sign = usize::from(negative);
        digit.checked_sub(1).map_or(self.zeros[sign], |nth| PUNCHED[sign].as_bytes()[usize::from(nth)].into())
    }

    /// Appends `length` characters of a zoned number, or bytes of another.
    pub fn write(&self, negative: bool, digits: &str, length: usize, out: &mut Vec<u8>) -> Result<(), Misfit> {
        let digits = digits.trim_start_matches('0');
        let is_signed = self.sign != Some(Sign::None);
        let filled = |room: usize| {
            room.checked_sub(digits.len())
                .map(|zeros| std::iter::repeat_n(0, zeros).chain(digits.bytes().map(|digit| digit & 0x0F)))
        };
        match self.storage {
            Storage::Zoned => {
                let signed = if self.sign == Some(Sign::Leading) { 0 } else { length - 1 };
                for (nth, digit) in filled(length).ok_or(Misfit::TooLong { needs: digits.len() as u32 })?.enumerate() {
                    let character = if nth == signed && is_signed {
                        self.punched(digit, negative)
                    } else {
                        char::from(b'0' + digit)
                    };
                    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                }
            }
            Storage::Packed => {
                let sign = if !is_signed { 0xF } else { 0xC + u8::from(negative) };
                let mut nibbles =
                    filled(length * 2 - 1).ok_or(Misfit::TooLong { needs: digits.len() as u32 / 2 + 1 })?.chain([sign]);
                out.extend(std::iter::from_fn(|| Some(nibbles.next()? << 4 | nibbles.next()?)));
            }
            Storage::Binary => {
                let size = if digits.is_empty() { Ok(0) } else { digits.parse::<u128>() }
                    .map_err(|_| Misfit::TooLong { needs: 17 })?;
                let bits = 128 - size.saturating_sub(negative.into()).leading_zeros() + u32::from(is_signed);
                if bits as usize > 8 * length {
                    return Err(Misfit::TooLong { needs: bits.div_ceil(8) });
                }
                let start = out.len();
                out.extend_from_slice(&if negative { size.wrapping_neg() } else { size }.to_be_bytes()[16 - length..]);
                if self.byte_order == ByteOrder::Little {
                    out[start..].reverse();
                }
            }
        }
        Ok(())
    }
}

fn unpack(bytes: &[u8], out: &mut Vec<u8>) -> Option<bool> {
    out.extend(bytes.iter().flat_map(|byte| [b'0' + (byte >> 4), b'0' + (byte & 0x0F)]));
    let sign = out.pop()? - b'0';
    (sign > 9 && out.iter().all(u8::is_ascii_digit)).then_some(matches!(sign, 0xB | 0xD))
}
