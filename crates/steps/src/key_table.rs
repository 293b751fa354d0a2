//! Numbers distinct keys from 0, in the order in which they come.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// Byte strings, one after another.
#[derive(Default)]
pub struct ByteStrings {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl ByteStrings {
    #[inline]
    pub fn get(&self, number: usize) -> &[u8] {
        &self.bytes[number.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[number] as usize]
    }

    #[inline]
    pub fn push(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.bytes);
        self.ends.push(self.bytes.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn size(&self) -> usize {
        self.bytes.capacity() + self.ends.capacity() * size_of::<u32>()
    }
}

#[derive(Default)]
pub struct KeyTable {
    pub keys: ByteStrings,
    numbers: HashTable<u32>,
}

#[inline]
fn hash(key: &[u8]) -> u64 {
    FixedState::default().hash_one(key)
}

impl KeyTable {
    #[inline]
    pub fn find(&self, key: &[u8]) -> Option<usize> {
        self.numbers.find(hash(key), |&number| self.keys.get(number as usize) == key).map(|&number| number as usize)
    }

    /// For a key that is not there yet.
    pub fn add(&mut self, key: &[u8]) -> usize {
        let number = self.keys.len();
        self.keys.push(|bytes| bytes.extend_from_slice(key));
        self.numbers.insert_unique(hash(key), number as u32, |&number| hash(self.keys.get(number as usize)));
        number
    }

    /// Roughly the memory in use.
    pub fn size(&self) -> usize {
        self.keys.size() + self.numbers.allocation_size()
    }
}
