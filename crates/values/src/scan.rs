//! The loops that look at every byte, sixteen at a time.
//!
//! They read whole blocks, and so past the end of a text. [`Padded`] promises that those bytes exist, but not what they
//! hold: they may be the next value. Every result must be masked or cut to the text's length.

use std::ops::RangeInclusive;

use wide::{i8x16, u8x16};

use crate::span::Span;

/// Bytes that must be readable after the end of a [`Padded`] text.
pub const PADDING: usize = 32;

#[inline]
fn vector(bytes: &[u8]) -> u8x16 {
    u8x16::from_array(*bytes.first_chunk().expect("the text is padded"))
}

/// A bit for each lane that holds a byte from `low` to `high`, both below 0x80.
#[inline]
fn between(lanes: u8x16, low: u8, high: u8) -> u32 {
    let lanes = i8x16::from_array(lanes.to_array().map(u8::cast_signed));
    (lanes.simd_gt(i8x16::splat(low.cast_signed() - 1)) & lanes.simd_lt(i8x16::splat(high.cast_signed() + 1)))
        .to_bitmask()
}

#[inline]
fn any_of<const N: usize>(lanes: u8x16, wanted: [u8; N]) -> u32 {
    wanted.iter().fold(u8x16::splat(0), |found, &byte| found | lanes.simd_eq(u8x16::splat(byte))).to_bitmask()
}

#[inline]
fn control_or<const N: usize>(lanes: u8x16, wanted: [u8; N]) -> u32 {
    let controls = lanes.min(u8x16::splat(0x1F)).simd_eq(lanes);
    wanted.iter().fold(controls, |found, &byte| found | lanes.simd_eq(u8x16::splat(byte))).to_bitmask()
}

/// How many bytes at the start are printable ASCII.
#[inline]
pub fn printable_prefix(bytes: &[u8]) -> usize {
    let (blocks, rest) = bytes.as_chunks::<16>();
    for (number, block) in blocks.iter().enumerate() {
        let printable = between(u8x16::from_array(*block), b' ', b'~');
        if printable != 0xFFFF {
            return number * 16 + printable.trailing_ones() as usize;
        }
    }
    blocks.len() * 16 + rest.iter().take_while(|byte| (b' '..=b'~').contains(byte)).count()
}

/// Writes a bit for each byte of `text` that is not a space, a NUL or a tab.
#[inline]
pub fn mark_ink(text: &[u8], ink: &mut Vec<u8>) {
    let blocks = text.as_chunks::<16>().0;
    // Eight bytes more, so that a `u64` can be read at any bit. What they hold is masked off.
    if ink.len() < blocks.len() * 2 + 8 {
        ink.resize(blocks.len() * 2 + 8, 0);
    }
    for (block, bits) in blocks.iter().zip(ink.as_chunks_mut::<2>().0) {
        *bits = (!any_of(u8x16::from_array(*block), [b' ', 0, b'\t']) as u16).to_le_bytes();
    }
}

/// [`printable_prefix`], a copy of it and [`mark_ink`] in one pass, if it ends within the whole blocks of all three.
#[inline(always)]
pub fn copy_and_mark_printable(source: &[u8], text: &mut [u8], ink: &mut [u8]) -> Option<usize> {
    let (blocks, copies, marks) =
        (source.as_chunks::<16>().0, text.as_chunks_mut::<16>().0, ink.as_chunks_mut::<2>().0);
    for number in 0..blocks.len().min(copies.len()).min(marks.len()) {
        let lanes = u8x16::from_array(blocks[number]);
        (copies[number], marks[number]) = (blocks[number], (!any_of(lanes, [b' ']) as u16).to_le_bytes());
        let printable = between(lanes, b' ', b'~');
        if printable != 0xFFFF {
            return Some(number * 16 + printable.trailing_ones() as usize);
        }
    }
    None
}

/// A range of bytes for each of sixteen places.
#[derive(Clone, Debug)]
pub struct ByteRanges {
    case_bits: [u8; 16],
    lows: [u8; 16],
    highs: [u8; 16],
}

impl ByteRanges {
    pub const LANES: usize = 16;
    pub const ANY: Self = Self { case_bits: [0; 16], lows: [0; 16], highs: [u8::MAX; 16] };

    /// A range that `folds` case is one of small letters.
    pub fn set(&mut self, lane: usize, range: RangeInclusive<u8>, folds: bool) {
        (self.lows[lane], self.highs[lane]) = range.into_inner();
        self.case_bits[lane] = if folds { b'a' - b'A' } else { 0 };
    }

    /// Whether each of the first bytes, padding included, is in its range.
    #[inline(always)]
    pub fn hold(&self, text: Padded) -> bool {
        let lanes = vector(text.with_padding) | u8x16::from_array(self.case_bits);
        lanes.max(u8x16::from_array(self.lows)).min(u8x16::from_array(self.highs)).simd_eq(lanes).to_bitmask() == 0xFFFF
    }
}

/// UTF-8 text with at least [`PADDING`] readable bytes after it, so that it can be tested and copied
/// in whole blocks.
#[derive(Clone, Copy)]
pub struct Padded<'a> {
    with_padding: &'a [u8],
    len: usize,
}

impl<'a> Padded<'a> {
    pub const BLOCK: usize = PADDING;

    #[inline]
    pub fn new(with_padding: &'a [u8], len: usize) -> Self {
        debug_assert!(with_padding.len() >= len + PADDING);
        Self { with_padding, len }
    }

    /// Pads `text` in place and borrows it.
    pub fn pad(text: &'a mut Vec<u8>) -> Self {
        let len = text.len();
        text.extend_from_slice(&[b' '; PADDING]);
        Self::new(text, len)
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.with_padding[..self.len]
    }

    pub fn as_str(self) -> &'a str {
        std::str::from_utf8(self.bytes()).expect("text is cut only between characters")
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn slice(self, start: usize, end: usize) -> Self {
        Self::new(&self.with_padding[start..], end - start)
    }

    #[inline(always)]
    pub fn at(self, span: Span) -> Self {
        span.within(self.with_padding)
    }

    /// The first bytes, with padding after them if the text is shorter.
    #[inline(always)]
    pub fn block(self) -> &'a [u8; PADDING] {
        self.with_padding.first_chunk().expect("the text is padded")
    }

    #[inline(always)]
    pub fn append_to(self, out: &mut Vec<u8>) {
        if self.len <= PADDING {
            let end = out.len() + self.len;
            out.extend_from_slice(&self.with_padding[..PADDING]);
            out.truncate(end);
        } else {
            out.extend_from_slice(self.bytes());
        }
    }

    /// Whether the text holds a control character or one of `wanted`.
    #[inline(always)]
    pub fn holds_control_or<const N: usize>(self, wanted: [u8; N]) -> bool {
        let found = |at: usize| control_or(vector(&self.with_padding[at..]), wanted);
        let first_in = |at: usize| (found(at) | found(at + 16) << 16).trailing_zeros() as usize;
        if self.len <= 32 {
            return first_in(0) < self.len;
        }
        (0..self.len).step_by(32).any(|at| first_in(at) < (self.len - at).min(32))
    }

    /// Where in the first 16 bytes, padding included, a control character or one of `wanted` is; 16 if none is.
    #[inline(always)]
    pub fn first_control_or<const N: usize>(self, wanted: [u8; N]) -> usize {
        (control_or(vector(self.with_padding), wanted) | 1 << 16).trailing_zeros() as usize
    }

    /// For each of the first 16 bytes, a bit if it is a digit, a bit if it is `one`, and a bit if it is `other`.
    #[inline(always)]
    pub(crate) fn digits_and(self, one: u8, other: u8) -> [u32; 3] {
        let lanes = vector(self.with_padding);
        [between(lanes, b'0', b'9'), any_of(lanes, [one]), any_of(lanes, [other])]
    }

    /// If the text is 1 to 16 digits, how many zeros lead it.
    #[inline(always)]
    pub(crate) fn leading_zeros_of_digits(self) -> Option<usize> {
        let lanes = vector(self.with_padding);
        let all_digits = self.len > 0 && between(lanes, b'0', b'9').trailing_ones() as usize >= self.len;
        all_digits.then(|| (any_of(lanes, [b'0']).trailing_ones() as usize).min(self.len))
    }
}

impl Span {
    #[inline]
    pub fn within(self, padded_text: &[u8]) -> Padded<'_> {
        Padded::new(&padded_text[self.range().start..], self.len())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn each_kernel_agrees_with_a_plain_loop(text in "0{0,3}[0-9]{0,14}([ -~]{0,70}[\\x00\t\né,]?){0,2}", after in "[0-9,\n]{32}") {
            let bytes = [text.as_bytes(), after.as_bytes()].concat();
            let padded = Padded::new(&bytes, text.len());
            let plain = text.bytes();

            prop_assert_eq!(printable_prefix(text.as_bytes()), plain.clone().take_while(|byte| (32..127).contains(byte)).count());
            prop_assert_eq!(padded.holds_control_or([b',']), plain.clone().any(|byte| byte < 32 || byte == b','));
            prop_assert_eq!(padded.first_control_or([b',']), bytes.iter().take(16).take_while(|&&byte| byte >= 32 && byte != b',').count());
            let digits = (1..=16).contains(&text.len()) && plain.clone().all(|byte| byte.is_ascii_digit());
            prop_assert_eq!(padded.leading_zeros_of_digits(), digits.then(|| plain.clone().take_while(|&byte| byte == b'0').count()));

            let mut ink = Vec::new();
            mark_ink(&bytes, &mut ink);
            let (mut copy, mut marks) = ([0; 256], [0; 32]);
            if let Some(len) = copy_and_mark_printable(&bytes, &mut copy, &mut marks) {
                prop_assert_eq!(&copy[..len], &bytes[..printable_prefix(&bytes)]);
                prop_assert!((0..len).all(|at| (marks[at / 8] ^ ink[at / 8]) >> (at % 8) & 1 == 0));
            }
            for (at, byte) in plain.enumerate() {
                prop_assert_eq!(ink[at / 8] >> (at % 8) & 1 == 1, !b" \0\t".contains(&byte));
            }
        }
    }
}
