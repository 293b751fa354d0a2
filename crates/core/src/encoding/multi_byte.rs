//! The East Asian encodings, a character at a time.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use encoding_rs::{BIG5, DecoderResult, EUC_JP, EUC_KR, GB18030, GBK, ISO_2022_JP, SHIFT_JIS};

use super::symbol::{Shift, Symbol};

const LENGTH_SHIFT: u32 = 24;

/// For each encoding with no state, by a byte from 0x80 up and the next: the character that starts there, with
/// its length above it, or 0 if that is not known yet. It spares starting a decoder for each character.
static KNOWN: [OnceLock<Vec<AtomicU32>>; 6] = [const { OnceLock::new() }; _];

#[derive(Clone, Debug)]
pub struct MultiByte {
    pub encoding: &'static encoding_rs::Encoding,
    known: &'static [AtomicU32],
}

impl MultiByte {
    pub fn new(encoding: &'static encoding_rs::Encoding) -> Self {
        let place = [BIG5, EUC_JP, EUC_KR, GB18030, GBK, SHIFT_JIS].iter().position(|other| *other == encoding);
        let unknown = || std::iter::repeat_with(AtomicU32::default).take(0x8000).collect();
        Self { encoding, known: place.map_or(&[], |place| KNOWN[place].get_or_init(unknown)) }
    }

    pub fn has_shifts(&self) -> bool {
        self.encoding == ISO_2022_JP
    }

    #[inline(always)]
    fn entry(&self, bytes: &[u8]) -> Option<&AtomicU32> {
        let [lead, next] = *bytes.first_chunk()?;
        self.known.get(usize::from(u16::from_be_bytes([lead.checked_sub(0x80)?, next])))
    }

    /// The first character and its length, if it has been met before.
    #[inline(always)]
    pub fn known(&self, bytes: &[u8]) -> Option<(char, usize)> {
        let known = Some(self.entry(bytes)?.load(Ordering::Relaxed)).filter(|known| *known != 0)?;
        Some((char::from_u32(known % (1 << LENGTH_SHIFT))?, (known >> LENGTH_SHIFT) as usize))
    }

    #[inline]
    pub fn symbol(&self, bytes: &[u8], shift: Shift) -> Option<(Symbol, usize)> {
        if let Some((character, len)) = self.known(bytes) {
            return Some((Symbol::Char(character), len));
        }
        let symbol = self.decode(bytes, shift);
        if let (Some(entry), Some((Symbol::Char(character), len @ ..=2))) = (self.entry(bytes), symbol) {
            entry.store((len as u32) << LENGTH_SHIFT | u32::from(character), Ordering::Relaxed);
        }
        symbol
    }

    fn decode(&self, bytes: &[u8], shift: Shift) -> Option<(Symbol, usize)> {
        if self.has_shifts() && bytes[0] == 0x1B {
            let escape = *bytes.first_chunk::<3>()?;
            return Some(match &escape[1..] {
                b"(B" => (Symbol::Shift(Shift::None), 3),
                b"(J" | b"(I" | b"$@" | b"$B" => (Symbol::Shift(Shift::Escape(escape)), 3),
                _ => (Symbol::Invalid, 1),
            });
        }
        if bytes[0] <= b' ' {
            return Some((Symbol::Char(bytes[0].into()), 1));
        }
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        let mut decoded = [0; 16];
        if let Shift::Escape(escape) = shift {
            let _ = decoder.decode_to_utf8_without_replacement(&escape, &mut decoded, false);
        }
        for (fed, byte) in bytes.iter().enumerate() {
            match decoder.decode_to_utf8_without_replacement(&[*byte], &mut decoded, false) {
                // The lead byte alone is at fault: what follows it may be a line end.
                (DecoderResult::Malformed(..), ..) => return Some((Symbol::Invalid, 1)),
                (_, _, 0) => {}
                (_, _, written) => {
                    let mut characters = std::str::from_utf8(&decoded[..written]).ok()?.chars();
                    let first = characters.next()?;
                    return Some((
                        characters.next().map_or(Symbol::Char(first), |mark| Symbol::Pair(first, mark)),
                        fed + 1,
                    ));
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_remembered_is_what_the_decoder_says() {
        for scheme in [BIG5, EUC_JP, EUC_KR, GB18030, GBK, SHIFT_JIS].map(MultiByte::new) {
            for [lead, next] in (0x8000..=u16::MAX).map(u16::to_be_bytes) {
                for bytes in [[lead, next, 0x81, 0x30], [lead, next, 0xB0, 0x31]] {
                    assert_eq!(scheme.symbol(&bytes, Shift::default()), scheme.decode(&bytes, Shift::default()));
                }
            }
        }
    }
}
