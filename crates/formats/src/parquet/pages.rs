//! One column of one row group, as compressed pages. Values go through a dictionary for as long as they repeat.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::storage::{Bounds, Storage};
use super::thrift::{Fields, varint, write_struct};
use crate::held::values;

// The numbers of `parquet.thrift`, for a `PageType`, an `Encoding` and a `CompressionCodec`.
const DATA_PAGE: usize = 0;
const DICTIONARY_PAGE: usize = 2;
const PLAIN: usize = 0;
const RLE: usize = 3;
const RLE_DICTIONARY: usize = 8;
const SNAPPY: usize = 1;

const DICTIONARY_BYTES: usize = 1 << 20;
/// Longer texts would swell the footer.
const LONGEST_BOUND: usize = 64;

struct Compressor {
    snappy: snap::raw::Encoder,
    body: Vec<u8>,
    packed: Vec<u8>,
}

struct Pages {
    storage: Storage,
    /// Of the page being filled: 1 for each row with a value, and those values, plain or as places in the dictionary.
    levels: Vec<u8>,
    plain: Vec<u8>,
    places: Vec<u32>,
    dictionary: Dictionary,
    uses_dictionary: bool,
    written: Written,
    rows: u64,
    values: u64,
    bounds: Bounds,
}

#[derive(Default)]
struct Dictionary {
    table: HashTable<Entry>,
    /// The canonical values that are longer than their ends.
    long: Vec<u8>,
    plain: Vec<u8>,
}

struct Entry {
    ends: [u64; 2],
    len: u32,
    /// Where it is among the long values, if it is one.
    start: u32,
    hash: u32,
    place: u32,
}

#[derive(Default)]
struct Written {
    bytes: Vec<u8>,
    unpacked: u64,
}

/// What the footer says of finished pages.
pub struct Description {
    storage: Storage,
    pub packed: u64,
    pub unpacked: u64,
    dictionary_bytes: u64,
    rows: u64,
    nulls: u64,
    bounds: [Vec<u8>; 2],
}

/// `held` has the values of pages of so many rows each.
pub fn encode(storage: Storage, held: &[u8], page_rows: &[usize]) -> (Vec<u8>, Description) {
    let (mut pages, mut compressor, mut values) = (Pages::new(storage), Compressor::new(), values(held));
    pages.written.bytes.reserve(held.len());
    for &rows in page_rows {
        pages.add(values.by_ref().take(rows));
        pages.end_page(&mut compressor);
    }
    pages.finish(&mut compressor)
}

impl Compressor {
    fn new() -> Self {
        Self { snappy: snap::raw::Encoder::new(), body: Vec::new(), packed: Vec::new() }
    }

    /// Writes `body` as a page, whose header `describe` ends.
    fn write(&mut self, page_type: usize, out: &mut Written, describe: impl FnOnce(&mut Fields)) {
        self.packed.resize(self.packed.len().max(snap::raw::max_compress_len(self.body.len())), 0);
        let len = self.snappy.compress(&self.body, &mut self.packed).expect("a page is far smaller than 4 GB");
        let start = out.bytes.len();
        write_struct(&mut out.bytes, |header| describe(header.i32(1, page_type).i32(2, self.body.len()).i32(3, len)));
        out.unpacked += (out.bytes.len() - start + self.body.len()) as u64;
        out.bytes.extend_from_slice(&self.packed[..len]);
    }
}

/// A value's first and last bytes, which with its length tell all of one that has up to 16.
#[inline]
fn ends_of(value: &[u8]) -> [u64; 2] {
    if let Some((first, last)) = value.first_chunk().zip(value.last_chunk()) {
        [*first, *last].map(u64::from_le_bytes)
    } else if let Some((first, last)) = value.first_chunk().zip(value.last_chunk()) {
        [*first, *last].map(|end| u32::from_le_bytes(end).into())
    } else {
        [u64::from(value[0]) << 8 | u64::from(value[value.len() / 2]), value[value.len() - 1].into()]
    }
}

impl Dictionary {
    /// For a value that is not null.
    #[inline]
    fn place_of(&mut self, value: &[u8], storage: Storage, bounds: &mut Bounds) -> u32 {
        let Self { table, long, plain } = self;
        let (ends, len, state) = (ends_of(value), value.len() as u32, FixedState::default());
        let is_long = value.len() > size_of_val(&ends);
        let hash = if is_long { state.hash_one(value) } else { state.hash_one((ends[0], ends[1])) } as u32;
        // The table looks at both ends of a hash.
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |entry: &Entry| {
            (entry.ends, entry.len) == (ends, len) && (!is_long || long[entry.start as usize..].starts_with(value))
        };
        if let Some(entry) = table.find(spread(hash), is_same) {
            return entry.place;
        }
        let (start, place) = (long.len() as u32, table.len() as u32);
        if is_long {
            long.extend_from_slice(value);
        }
        table.insert_unique(spread(hash), Entry { ends, len, start, hash, place }, |entry| spread(entry.hash));
        storage.write(value, bounds, plain);
        place
    }
}

impl Pages {
    fn new(storage: Storage) -> Self {
        let (levels, plain, places, dictionary, written, bounds) = Default::default();
        let uses_dictionary = storage != Storage::Boolean;
        Self { storage, levels, plain, places, dictionary, uses_dictionary, written, rows: 0, values: 0, bounds }
    }

    /// Adds canonical values to the page being filled.
    fn add<'a>(&mut self, values: impl Iterator<Item = &'a [u8]>) {
        for value in values {
            self.levels.push(u8::from(!value.is_empty()));
            match value {
                [] => {}
                _ if self.uses_dictionary => {
                    self.places.push(self.dictionary.place_of(value, self.storage, &mut self.bounds))
                }
                _ => self.storage.write(value, &mut self.bounds, &mut self.plain),
            }
        }
    }

    fn end_page(&mut self, compressor: &mut Compressor) {
        let (rows, body) = (self.levels.len(), &mut compressor.body);
        let values: usize = self.levels.iter().map(|&level| usize::from(level)).sum();
        body.clear();
        // The levels follow their length in four bytes. Where all are alike, they are one run.
        body.extend_from_slice(&[0; 4]);
        if values == 0 || values == rows {
            varint((rows as u64) << 1, body);
            body.push(u8::from(values > 0));
        } else {
            pack_run(self.levels.iter().map(|&level| level.into()), 1, body);
        }
        let levels_len = body.len() as u32 - 4;
        body[..4].copy_from_slice(&levels_len.to_le_bytes());

        let encoding = if self.places.is_empty() { PLAIN } else { RLE_DICTIONARY };
        if encoding == RLE_DICTIONARY {
            let width = (self.dictionary.table.len() - 1).max(1).ilog2() + 1;
            body.push(width as u8);
            pack_run(self.places.iter().copied(), width, body);
        } else if self.storage == Storage::Boolean {
            pack_bits(self.plain.iter().map(|&truth| truth.into()), 1, body);
        } else {
            body.extend_from_slice(&self.plain);
        }
        let describe = |data: &mut Fields| _ = data.i32(1, rows).i32(2, encoding).i32(3, RLE).i32(4, RLE);
        compressor.write(DATA_PAGE, &mut self.written, |header| _ = header.nested(5, describe));

        (self.rows, self.values) = (self.rows + rows as u64, self.values + values as u64);
        let Dictionary { table, plain, .. } = &self.dictionary;
        let values_repeat = table.len() as u64 <= self.values * 3 / 4;
        // A page of nulls alone is plain, and some readers take no dictionary pages after a plain one.
        self.uses_dictionary &= values > 0 && values_repeat && plain.len() < DICTIONARY_BYTES;
        self.levels.clear();
        self.plain.clear();
        self.places.clear();
    }

    fn finish(mut self, compressor: &mut Compressor) -> (Vec<u8>, Description) {
        let (mut whole, entries) = (Written::default(), self.dictionary.table.len());
        if entries > 0 {
            compressor.body.clear();
            compressor.body.append(&mut self.dictionary.plain);
            let describe = |dictionary: &mut Fields| _ = dictionary.i32(1, entries).i32(2, PLAIN);
            compressor.write(DICTIONARY_PAGE, &mut whole, |header| _ = header.nested(7, describe));
        }
        let dictionary_bytes = whole.bytes.len() as u64;
        let Self { storage, mut written, rows, values, bounds, .. } = self;
        written.bytes.splice(..0, whole.bytes);
        let (packed, unpacked) = (written.bytes.len() as u64, whole.unpacked + written.unpacked);
        let (nulls, bounds) = (rows - values, storage.written_bounds(bounds));
        (written.bytes, Description { storage, packed, unpacked, dictionary_bytes, rows, nulls, bounds })
    }
}

impl Description {
    /// Writes a `ColumnChunk`, for pages that stand at an offset in the file.
    pub fn write(&self, name: &str, offset: u64, chunk: &mut Fields) {
        let has_dictionary = self.dictionary_bytes > 0;
        chunk.i64(2, 0).nested(3, |column| {
            column.i32(1, self.storage.physical());
            column.list_of_i32(2, if has_dictionary { &[PLAIN, RLE, RLE_DICTIONARY] } else { &[PLAIN, RLE] });
            column.list_of_one_text(3, name).i32(4, SNAPPY).i64(5, self.rows).i64(6, self.unpacked).i64(7, self.packed);
            column.i64(9, offset + self.dictionary_bytes);
            if has_dictionary {
                column.i64(11, offset);
            }
            column.nested(12, |statistics| {
                statistics.i64(3, self.nulls);
                if self.bounds.iter().all(|bound| (1..=LONGEST_BOUND).contains(&bound.len())) {
                    statistics.binary(5, &self.bounds[1]).binary(6, &self.bounds[0]);
                }
            });
        });
    }
}

/// One bit-packed run of the hybrid encoding, which holds whole groups of eight numbers.
fn pack_run(numbers: impl ExactSizeIterator<Item = u32>, width: u32, out: &mut Vec<u8>) {
    let groups = numbers.len().div_ceil(8);
    varint((groups as u64) << 1 | 1, out);
    let end = out.len() + groups * width as usize;
    pack_bits(numbers, width, out);
    out.resize(end, 0);
}

fn pack_bits(numbers: impl Iterator<Item = u32>, width: u32, out: &mut Vec<u8>) {
    let (mut bits, mut held) = (0_u64, 0);
    for number in numbers {
        (bits, held) = (bits | u64::from(number) << held, held + width);
        if held >= 32 {
            out.extend_from_slice(&(bits as u32).to_le_bytes());
            (bits, held) = (bits >> 32, held - 32);
        }
    }
    out.extend_from_slice(&bits.to_le_bytes()[..held.div_ceil(8) as usize]);
}
