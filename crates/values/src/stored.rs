//! Zoned, packed, binary and floating-point numbers, to and from a sign and plain digits.

use std::array::from_fn;
use std::io::Write;

use fanfold_mapping::{ByteOrder, Field, Sign, Storage};

use crate::float;
use crate::misfit::Misfit;
use crate::temporal::Pattern;

const EBCDIC_BLANK: u8 = 0x40;
/// The bytes of the longest binary number.
const WIDEST: usize = size_of::<u128>();
/// The last half byte of a packed number, as it is written.
const PLUS: u8 = 0xC;
const MINUS: u8 = 0xD;
const UNSIGNED: u8 = 0xF;
/// The zones that stand for a sign in EBCDIC, each with whether it is a minus. The first two are the ones written.
const ZONES: [(u8, bool); 5] = [(0xC0, false), (0xD0, true), (0xA0, false), (0xB0, true), (0xE0, false)];
/// The same for the digits 0 to 9 in other encodings. COBOL on ASCII machines sets a bit in the digit instead.
const PUNCHED: [(&str, bool); 3] = [("{ABCDEFGHI", false), ("}JKLMNOPQR", true), ("pqrstuvwxy", true)];

#[derive(Clone, Debug)]
pub struct Stored {
    pub storage: Storage,
    sign: Option<Sign>,
    byte_order: ByteOrder,
    /// For a zoned number: the digits with each sign over them, as [`ZONES`] and [`PUNCHED`] order them.
    punched: Vec<([char; 10], bool)>,
    blank: u8,
    /// The digits that its picture allows.
    most_digits: Option<u8>,
    /// The digits of a date or a time, which keeps its leading zeros.
    least_digits: usize,
}

impl Stored {
    /// `ebcdic` is the character of each byte, if the encoding is one of those.
    pub fn new(field: &Field, ebcdic: Option<&[char; 256]>) -> Result<Option<Self>, String> {
        let Some(storage) = field.notation.storage else { return Ok(None) };
        let least_digits = if field.field_type.is_temporal() {
            Pattern::new(field)?.digits().ok_or("with a storage, format may hold only digits, as %Y%m%d does")?
        } else {
            1
        };
        let (sign, byte_order) = (field.notation.sign, field.notation.byte_order);
        let punched = match ebcdic {
            _ if storage != Storage::Zoned => Vec::new(),
            Some(page) => {
                // In a field with no sign, the rare zones are likelier to be letters.
                let zones = ZONES.iter().take(if sign == Some(Sign::None) { 2 } else { ZONES.len() });
                zones.map(|&(zone, minus)| (from_fn(|digit| page[usize::from(zone) + digit]), minus)).collect()
            }
            None => PUNCHED.map(|(digits, minus)| (from_fn(|digit| digits.as_bytes()[digit].into()), minus)).into(),
        };
        let (blank, most_digits) = (if ebcdic.is_some() { EBCDIC_BLANK } else { b' ' }, field.writing.digits);
        Ok(Some(Self { storage, sign, byte_order, punched, blank, most_digits, least_digits }))
    }

    /// Whether the field holds nothing. Blanks are also digits with no sign, and a binary number.
    pub fn is_blank(&self, bytes: &[u8]) -> bool {
        let is_all = |blank: u8| bytes.iter().all(|byte| *byte == blank);
        match self.storage {
            Storage::Packed => [0, b' ', EBCDIC_BLANK].into_iter().any(is_all),
            Storage::HexFloat | Storage::Float => is_all(self.blank),
            Storage::Zoned | Storage::Binary | Storage::Bcd => false,
        }
    }

    /// Whether the bytes, which read as `number`, are blanks in a field with a picture. Two of them may be meant as a
    /// number, if the picture allows it.
    pub fn is_blanks_as_number(&self, bytes: &[u8], number: &[u8]) -> bool {
        self.storage == Storage::Binary
            && self.most_digits.is_some_and(|most| number.len() > most.into() || bytes.len() > 2)
            && bytes.iter().all(|byte| *byte == self.blank)
    }

    /// Replaces `out` with the number as `-123`, or says that the bytes are none. A zoned number is given as its text.
    pub fn read(&self, bytes: &[u8], out: &mut Vec<u8>) -> Option<()> {
        out.clear();
        let negative = match self.storage {
            Storage::Zoned => self.read_zoned(std::str::from_utf8(bytes).ok()?, out)?,
            Storage::Packed => read_packed(bytes, out)?,
            Storage::Bcd => {
                out.extend(nibbles(bytes));
                out.iter().all(u8::is_ascii_digit).then_some(false)?
            }
            Storage::Binary => self.read_binary(bytes, out),
            Storage::HexFloat | Storage::Float => {
                out.extend_from_slice(float::read(self.storage, &self.in_order(bytes.into()))?.as_bytes());
                return Some(());
            }
        };
        let zeros = out.iter().take_while(|&&digit| digit == b'0').count();
        let significant = out.len() - zeros;
        let lead = (negative && significant > 0).then_some(b'-').into_iter();
        out.splice(..zeros, lead.chain(std::iter::repeat_n(b'0', self.least_digits.saturating_sub(significant))));
        (!negative || self.sign != Some(Sign::None)).then_some(())
    }

    fn read_zoned(&self, text: &str, out: &mut Vec<u8>) -> Option<bool> {
        let (mut rest, leads) = (text.chars(), self.sign == Some(Sign::Leading));
        let signed = if leads { rest.next() } else { rest.next_back() };
        let (digit, negative) = match signed? {
            plain @ '0'..='9' => (plain as u8, false),
            other => self.sign_in(other).map(|(digit, negative)| (b'0' + digit, negative))?,
        };
        out.extend_from_slice(rest.as_str().as_bytes());
        out.insert(if leads { 0 } else { out.len() }, digit);
        out.iter().all(u8::is_ascii_digit).then_some(negative)
    }

    /// The digit under a sign, and whether that is a minus.
    fn sign_in(&self, character: char) -> Option<(u8, bool)> {
        let digit = |digits: &[char; 10]| digits.iter().position(|known| *known == character);
        let found = self.punched.iter().find_map(|(digits, negative)| Some((digit(digits)? as u8, *negative)));
        found.filter(|_| character != char::REPLACEMENT_CHARACTER)
    }

    /// Turns the field's order of bytes into the big end first, and back.
    fn in_order(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        if self.byte_order == ByteOrder::Little {
            bytes.reverse();
        }
        bytes
    }

    fn read_binary(&self, bytes: &[u8], out: &mut Vec<u8>) -> bool {
        let mut word = [0; WIDEST];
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

    /// Replaces the signs that `other` read with this encoding's, where it has others.
    pub fn repunch(&self, text: &str, other: &Self) -> String {
        let own = |character: char| match other.sign_in(character) {
            Some(meant @ (digit, negative)) if self.sign_in(character) != Some(meant) => self.punched(digit, negative),
            _ => character,
        };
        text.chars().map(own).collect()
    }

    fn punched(&self, digit: u8, negative: bool) -> char {
        self.punched[usize::from(negative)].0[usize::from(digit)]
    }

    /// Appends `length` characters of a zoned number, or bytes of another.
    pub fn write(&self, negative: bool, digits: &str, length: usize, out: &mut Vec<u8>) -> Result<(), Misfit> {
        let (whole, digits) = (digits, digits.trim_start_matches('0'));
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
            Storage::HexFloat | Storage::Float => {
                let size: f64 = whole.parse().map_err(|_| Misfit::WrongType)?;
                let bytes = float::write(self.storage, if negative { -size } else { size }, length);
                out.extend(self.in_order(bytes.ok_or(Misfit::WrongType)?));
            }
            Storage::Bcd if negative => return Err(Misfit::Negative),
            Storage::Packed | Storage::Bcd => {
                let sign = if negative { MINUS } else { PLUS };
                let sign = if is_signed { sign } else { UNSIGNED };
                let sign = (self.storage == Storage::Packed).then_some(sign);
                let needs = (digits.len() + sign.iter().len()).div_ceil(2) as u32;
                let mut nibbles = filled(length * 2 - sign.iter().len()).ok_or(Misfit::TooLong { needs })?.chain(sign);
                out.extend(std::iter::from_fn(|| Some(nibbles.next()? << 4 | nibbles.next()?)));
            }
            Storage::Binary => {
                let too_long = |_| Misfit::TooLong { needs: WIDEST as u32 + 1 };
                let size: u128 = if digits.is_empty() { 0 } else { digits.parse().map_err(too_long)? };
                let bits = 128 - size.saturating_sub(negative.into()).leading_zeros() + u32::from(is_signed);
                if bits as usize > 8 * length {
                    return Err(Misfit::TooLong { needs: bits.div_ceil(8) });
                }
                let start = out.len();
                out.extend_from_slice(
                    &if negative { size.wrapping_neg() } else { size }.to_be_bytes()[WIDEST - length..],
                );
                if self.byte_order == ByteOrder::Little {
                    out[start..].reverse();
                }
            }
        }
        Ok(())
    }
}

fn nibbles(bytes: &[u8]) -> impl Iterator<Item = u8> {
    bytes.iter().flat_map(|byte| [b'0' + (byte >> 4), b'0' + (byte & 0x0F)])
}

fn read_packed(bytes: &[u8], out: &mut Vec<u8>) -> Option<bool> {
    out.extend(nibbles(bytes));
    let sign = out.pop()? - b'0';
    (sign > 9 && out.iter().all(u8::is_ascii_digit)).then_some(matches!(sign, 0xB | MINUS))
}
