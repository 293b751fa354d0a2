//! Deflate (RFC 1951), for pieces that are packed apart and joined end to end.
//!
//! A sheet is mostly markup that repeats in long runs, a few bytes back. So one look into a table finds a repeat, and
//! the bytes within it are passed over. General deflaters spend most of their time on entering those in their tables.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wide::u8x32;

/// What follows the last piece: an empty block that is marked as the last.
pub const END: [u8; 2] = [3, 0];

const WINDOW: usize = 32 << 10;
/// Bytes that are compared at once.
const STRIDE: usize = 32;
/// The lengths of a repeat: from one word to nearly the most that the format has.
const SHORTEST: usize = 8;
const LONGEST: usize = SHORTEST + 7 * STRIDE;
const TABLE_BITS: u32 = 13;
const LONGEST_CODE: u32 = 15;

/// The symbols of the first alphabet are the bytes, the end of a block, and lengths. The second has distances.
const END_OF_BLOCK: usize = 256;
const SYMBOLS: usize = 286;
const DISTANCES: usize = 30;

/// A token's values from here on are repeats.
const FIRST_REPEAT: usize = 256;
/// The sizes of the tables by value and by distance. As powers of two, they need no check of bounds after a `%`.
const VALUE_TABLE: usize = 512;
const DISTANCE_TABLE: usize = 32;

/// A byte, or a repeat of earlier ones. Both are written by the same steps, so that there is no branch to mispredict.
#[derive(Clone, Copy)]
struct Token {
    /// The byte, or [`FIRST_REPEAT`] more than the repeat's length.
    value: u16,
    /// The symbol of the repeat's distance, or [`DISTANCES`] for a byte; and the bits that follow it.
    distance: u8,
    extra_length: u8,
    extra: u16,
}

/// How many tokens have each value, and how many repeats each symbol of a distance.
struct Counts {
    of_values: [u64; VALUE_TABLE],
    of_distances: [u64; DISTANCE_TABLE],
}

/// Bits as they are written, the first lowest.
#[derive(Clone, Copy, Default)]
struct Bits {
    bits: u32,
    length: u32,
}

/// Room for the result is made beforehand, so that each write can be of a whole word.
struct BitWriter {
    bytes: Vec<u8>,
    end: usize,
    held: u64,
    length: u32,
}

/// It keeps its memory from piece to piece.
#[derive(Default)]
pub struct Deflater {
    tokens: Vec<Token>,
}

impl Deflater {
    /// The result ends at the edge of a byte.
    pub fn pack(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut counts = Counts { of_values: [0; VALUE_TABLE], of_distances: [0; DISTANCE_TABLE] };
        self.tokens = find_tokens(bytes, std::mem::take(&mut self.tokens), &mut counts);
        write_block(&self.tokens, &counts)
    }
}

fn write_block(tokens: &[Token], Counts { of_values, of_distances }: &Counts) -> Vec<u8> {
    let mut of_symbols = [0; SYMBOLS];
    of_values.iter().enumerate().for_each(|(value, count)| of_symbols[symbol_of(value).0] += count);
    of_symbols[END_OF_BLOCK] = 1;
    let (codes, distance_codes) = (huffman_codes(&of_symbols), huffman_codes(&of_distances[..DISTANCES]));
    let values: [Bits; VALUE_TABLE] = std::array::from_fn(|value| {
        let (symbol, extra) = symbol_of(value);
        Bits {
            bits: codes[symbol].bits | extra.bits << codes[symbol].length,
            length: codes[symbol].length + extra.length,
        }
    });
    let distances: [Bits; DISTANCE_TABLE] =
        std::array::from_fn(|symbol| distance_codes.get(symbol).copied().unwrap_or_default());

    let value_bits: u64 = of_values.iter().zip(&values).map(|(count, bits)| count * u64::from(bits.length)).sum();
    // A distance takes at most four bytes, and the header less than one for each symbol.
    let room = value_bits / 8 + of_distances[..DISTANCES].iter().sum::<u64>() * 4 + SYMBOLS as u64;
    let mut out = BitWriter { bytes: vec![0; room as usize], end: 0, held: 0, length: 0 };
    out.put_header(codes.iter().chain(&distance_codes));
    for token in tokens {
        out.put(values[usize::from(token.value) % VALUE_TABLE]);
        out.put(distances[usize::from(token.distance) % DISTANCE_TABLE]);
        out.put(Bits { bits: token.extra.into(), length: token.extra_length.into() });
        out.flush();
    }
    out.put(codes[END_OF_BLOCK]);
    out.finish()
}

fn find_tokens(bytes: &[u8], mut tokens: Vec<Token>, counts: &mut Counts) -> Vec<Token> {
    let word_at = |at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let plain = |byte: u8| Token { value: byte.into(), distance: DISTANCES as u8, extra_length: 0, extra: 0 };
    // The latest word for each of some bits of a hash: more bits of its hash, and its position. The further bits spare
    // most looks at the word itself.
    let (mut latest, mut at) = ([[0_u16; 2]; 1 << TABLE_BITS], 0);
    tokens.clear();
    while let Some(word) = word_at(at) {
        let hash = word.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let (entry, tag) = (&mut latest[(hash >> (u64::BITS - TABLE_BITS)) as usize], (hash >> 32) as u16);
        let [earlier_tag, earlier] = std::mem::replace(entry, [tag, at as u16]);
        let back = usize::from((at as u16).wrapping_sub(earlier));
        let is_repeat = tag == earlier_tag && (1..=WINDOW).contains(&back) && word_at(at - back) == Some(word);
        if !is_repeat {
            counts.of_values[usize::from(word as u8)] += 1;
            tokens.push(plain(word as u8));
            at += 1;
            continue;
        }
        let length = SHORTEST + shared_length(&bytes[at - back + SHORTEST..], &bytes[at + SHORTEST..]);
        let (distance, extra) = symbol_and_extra(back as u32 - 1, 1);
        counts.of_values[FIRST_REPEAT + length] += 1;
        counts.of_distances[distance] += 1;
        tokens.push(Token {
            value: (FIRST_REPEAT + length) as u16,
            distance: distance as u8,
            extra_length: extra.length as u8,
            extra: extra.bits as u16,
        });
        at += length;
    }
    for byte in &bytes[at..] {
        counts.of_values[usize::from(*byte)] += 1;
        tokens.push(plain(*byte));
    }
    tokens
}

#[inline]
fn shared_length(earlier: &[u8], later: &[u8]) -> usize {
    let mut length = 0;
    for (one, other) in earlier.as_chunks().0.iter().zip(later.as_chunks().0).take((LONGEST - SHORTEST) / STRIDE) {
        let same = u8x32::from(*one).simd_eq(u8x32::from(*other)).to_bitmask().trailing_ones() as usize;
        length += same;
        if same < STRIDE {
            break;
        }
    }
    length
}

/// The symbol of a token's value, and the bits that follow it.
fn symbol_of(value: usize) -> (usize, Bits) {
    let Some(length) = value.checked_sub(FIRST_REPEAT) else { return (value, Bits::default()) };
    let (symbol, extra) = symbol_and_extra(length.saturating_sub(3) as u32, 2);
    (END_OF_BLOCK + 1 + symbol, extra)
}

/// A symbol that tells a number's size and so many `bits` after its first; and the rest of the number.
#[inline]
fn symbol_and_extra(number: u32, bits: u32) -> (usize, Bits) {
    let length = (number | 1 << bits).ilog2() - bits;
    (((length << bits) + (number >> length)) as usize, Bits { bits: number & ((1 << length) - 1), length })
}

/// They are given out in the order that lets their lengths stand for them.
fn huffman_codes(counts: &[u64]) -> Vec<Bits> {
    // Rare symbols count for more and more, until no code is too long.
    let mut tries = (0..u64::BITS).map(|power| code_lengths(counts, 1 << power));
    let lengths = tries.find(|lengths| lengths.iter().all(|length| *length <= LONGEST_CODE)).expect("equal counts fit");
    let (mut codes, mut next) = (vec![Bits::default(); counts.len()], 0_u32);
    for length in 1..=LONGEST_CODE {
        for (code, _) in codes.iter_mut().zip(&lengths).filter(|(_, own)| **own == length) {
            *code = Bits { bits: next.reverse_bits() >> (u32::BITS - length), length };
            next += 1;
        }
        next <<= 1;
    }
    codes
}

/// The first two symbols always have a code, since not every reader takes fewer than two.
fn code_lengths(counts: &[u64], least: u64) -> Vec<u32> {
    let used = counts.iter().enumerate().filter(|(symbol, count)| **count > 0 || *symbol < 2);
    let mut trees = BinaryHeap::from_iter(used.map(|(symbol, count)| Reverse((least.max(*count), symbol))));
    let mut parents = vec![None; counts.len()];
    while let (Some(Reverse((count, one))), Some(Reverse((other_count, other)))) = (trees.pop(), trees.pop()) {
        let parent = parents.len();
        (parents[one], parents[other]) = (Some(parent), Some(parent));
        parents.push(None);
        trees.push(Reverse((count + other_count, parent)));
    }
    let depth = |symbol: usize| std::iter::successors(parents[symbol], |node| parents[*node]).count() as u32;
    (0..counts.len()).map(depth).collect()
}

impl BitWriter {
    /// At most 56 bits may come between two flushes.
    #[inline]
    fn put(&mut self, Bits { bits, length }: Bits) {
        self.held |= u64::from(bits) << self.length;
        self.length += length;
    }

    #[inline]
    fn flush(&mut self) {
        self.bytes[self.end..][..8].copy_from_slice(&self.held.to_le_bytes());
        self.end += self.length as usize / 8;
        self.held >>= self.length & !7;
        self.length &= 7;
    }

    /// That of a block with codes of its own, whose lengths are written as they are, in four bits each.
    #[inline]
    fn put_header<'a>(&mut self, codes: impl Iterator<Item = &'a Bits>) {
        let sizes = [(0b100, 3), (SYMBOLS as u32 - 257, 5), (DISTANCES as u32 - 1, 5), (19 - 4, 4)];
        // Of the 19 symbols for lengths, the first three stand for runs, and get no code.
        let of_lengths = (0..19).map(|nth| (if nth < 3 { 0 } else { 4 }, 3));
        let lengths = codes.map(|code| (code.length.reverse_bits() >> (u32::BITS - 4), 4));
        for (bits, length) in sizes.into_iter().chain(of_lengths).chain(lengths) {
            self.put(Bits { bits, length });
            self.flush();
        }
    }

    /// An empty stored block reaches the edge of a byte.
    #[inline]
    fn finish(mut self) -> Vec<u8> {
        self.length = (self.length + 3).next_multiple_of(8);
        self.flush();
        self.bytes.truncate(self.end);
        self.bytes.extend([0, 0, 0xFF, 0xFF]);
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn round_trip(pieces: &[Vec<u8>]) -> Vec<u8> {
        let packed: Vec<u8> = pieces.iter().flat_map(|piece| Deflater::default().pack(piece)).chain(END).collect();
        let mut unpacked = Vec::new();
        flate2::read::DeflateDecoder::new(packed.as_slice()).read_to_end(&mut unpacked).unwrap();
        unpacked
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(200) })]

        #[test]
        fn any_pieces_unpack_to_themselves(
            pieces in prop::collection::vec(prop::collection::vec((prop::collection::vec(any::<u8>(), 0..40), 1..60_usize), 0..8), 0..4)
        ) {
            let piece = |runs: &Vec<(Vec<u8>, usize)>| runs.iter().flat_map(|(run, times)| run.repeat(*times)).collect();
            let pieces: Vec<Vec<u8>> = pieces.iter().map(piece).collect();
            prop_assert_eq!(round_trip(&pieces), pieces.concat());
        }
    }

    #[test]
    fn a_repeat_may_be_of_any_length_and_at_any_distance() {
        let distances = (1..300).chain((1..=15).flat_map(|power| [-1, 0, 1].map(|more| (1 << power) + more)));
        for distance in distances.map(|distance: i32| distance as usize) {
            let mut state = distance as u64;
            let noise = |_| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                (state >> 56) as u8
            };
            let mut bytes = Vec::from_iter((0..distance.min(300)).map(noise));
            bytes.resize(distance, 0);
            let bytes = [bytes.repeat(2), vec![1; 40]].concat();
            assert!(round_trip(std::slice::from_ref(&bytes)) == bytes, "{distance}");
        }
    }

    #[test]
    fn no_code_is_too_long_however_uneven_the_counts() {
        let codes = huffman_codes(&Vec::from_iter((0..30).map(|power| 1 << power)));
        assert!(codes.iter().all(|code| (1..=LONGEST_CODE).contains(&code.length)));
        assert_eq!(codes.iter().map(|code| 1 << (LONGEST_CODE - code.length)).sum::<u32>(), 1 << LONGEST_CODE);
    }
}
