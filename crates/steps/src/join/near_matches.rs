//! Why few rows match: the first keys of both sides are tried again with more ignored.

use fanfold_core::Chunk;
use fanfold_mapping::{FieldType, Ignore};
use fanfold_protocol::NearMatch;

use crate::key::Key;
use crate::key_table::KeyTable;

/// The rows of each side that are looked at, and the bytes of the right's keys. So the advice does not depend on memory.
const ROWS: usize = 20_000;
const BYTES: usize = 2 << 20;

const LEFT: usize = 0;
const RIGHT: usize = 1;

pub struct NearMatches {
    /// The left side's and the right's, as the join has them.
    keys: [Key; 2],
    /// The same with all ignored.
    loosest: [Key; 2],
    known: KeyTable,
    known_loosely: KeyTable,
    /// For each of those: the values of its first row.
    examples: Chunk,
    seen: [usize; 2],
    pub found: Option<NearMatch>,
}

fn ignoring(keys: &[Key; 2], ignores: &[Ignore]) -> [Key; 2] {
    let [mut left, mut right] = keys.clone();
    for (one, other) in left.parts.iter_mut().zip(&mut right.parts) {
        if [one.value_type, other.value_type].contains(&FieldType::Text) {
            (one.ignores, other.ignores) = (ignores.into(), ignores.into());
        }
    }
    [left, right]
}

impl NearMatches {
    pub fn new(keys: [Key; 2], right_width: usize) -> Self {
        let (known, known_loosely, seen, found) = Default::default();
        let (loosest, examples) = (ignoring(&keys, &Ignore::ALL), Chunk::new(right_width));
        Self { keys, loosest, known, known_loosely, examples, seen, found }
    }

    /// Those of a chunk's rows that are among a side's first.
    fn rows(&mut self, side: usize, chunk: &Chunk) -> std::ops::Range<usize> {
        let count = chunk.len().min(ROWS - self.seen[side]);
        self.seen[side] += count;
        0..count
    }

    pub fn add_right(&mut self, chunk: &Chunk) {
        for row in self.rows(RIGHT, chunk) {
            let key = self.keys[RIGHT].non_null(chunk, row);
            let Some(key) = key.filter(|key| self.known.size() < BYTES && self.known.find(key).is_none()) else {
                continue;
            };
            self.known.add(key);
            let loosest = self.loosest[RIGHT].of(chunk, row);
            if self.known_loosely.find(loosest).is_none() {
                self.known_loosely.add(loosest);
                let is_key = |column| self.keys[RIGHT].parts.iter().any(|part| part.column == column);
                let values =
                    (0..chunk.columns.len()).map(|column| if is_key(column) { chunk.value(row, column) } else { &[] });
                self.examples.push(chunk.origins[row], values);
            }
        }
    }

    pub fn add_left(&mut self, chunk: &Chunk) {
        for row in self.rows(LEFT, chunk) {
            let is_unmatched = self.keys[LEFT].non_null(chunk, row).is_some_and(|key| self.known.find(key).is_none());
            let Some(near) = self.known_loosely.find(self.loosest[LEFT].of(chunk, row)).filter(|_| is_unmatched) else {
                continue;
            };
            let text = |key: &Key, chunk: &Chunk, row| {
                Vec::from_iter(key.parts.iter().map(|part| String::from_utf8_lossy(chunk.value(row, part.column))))
                    .join(", ")
            };
            let found = self.found.get_or_insert_with(|| NearMatch {
                left: text(&self.keys[LEFT], chunk, row),
                right: text(&self.keys[RIGHT], &self.examples, near),
                ignore: Vec::new(),
            });
            for each in Ignore::ALL {
                let is_known = found.ignore.contains(&each)
                    || self.keys[LEFT].parts.iter().any(|part| part.ignores.contains(&each));
                let [mut left, mut right] =
                    ignoring(&self.keys, &Vec::from_iter(Ignore::ALL.into_iter().filter(|other| *other != each)));
                // It is needed if the keys still differ with all else ignored.
                if !is_known && left.of(chunk, row) != right.of(&self.examples, near) {
                    found.ignore.push(each);
                }
            }
        }
    }
}
