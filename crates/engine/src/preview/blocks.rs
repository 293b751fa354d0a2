//! The pieces of the file that were read last. Every reader in the preview is fed from here.

use std::collections::VecDeque;

use fanfold_core::LineReader;

const KEPT_BYTES: usize = 12 << 20;

/// Bytes that a reader is given at a time, which bounds a step's work.
const FEED: usize = 256 << 10;
/// Bytes that the host reads at a time for a pass over the whole file.
const PASS_READ: u64 = 2 << 20;

/// Bytes that the host is to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Want {
    pub offset: u64,
    pub len: u64,
}

/// How far a reader means to go.
#[derive(Clone, Copy)]
pub enum ReadAhead {
    Screenful,
    WholeFile,
}

pub struct Blocks {
    pub size: u64,
    /// The oldest first.
    blocks: VecDeque<(u64, Vec<u8>)>,
}

impl Blocks {
    pub fn new(size: u64) -> Self {
        Self { size, blocks: VecDeque::new() }
    }

    pub fn add(&mut self, offset: u64, bytes: Vec<u8>) {
        self.blocks.push_back((offset, bytes));
        while self.blocks.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > KEPT_BYTES {
            self.blocks.pop_front();
        }
    }

    /// The bytes at hand from `offset` on.
    pub fn at(&self, offset: u64) -> Option<&[u8]> {
        let holding = self.blocks.iter().rfind(|(start, bytes)| (*start..start + bytes.len() as u64).contains(&offset));
        holding.map(|(start, bytes)| &bytes[(offset - start) as usize..])
    }

    /// The next bytes for a reader, none at the end; or which the host must read first.
    pub fn next(&self, offset: u64, read_ahead: ReadAhead) -> Result<Option<&[u8]>, Want> {
        if offset >= self.size {
            return Ok(None);
        }
        let len = match read_ahead {
            ReadAhead::Screenful => FEED as u64,
            ReadAhead::WholeFile => PASS_READ,
        };
        let bytes = self.at(offset).ok_or(Want { offset, len: len.min(self.size - offset) })?;
        Ok(Some(&bytes[..bytes.len().min(FEED)]))
    }

    pub fn feed(&self, reader: &mut LineReader, read_ahead: ReadAhead) -> Result<(), Want> {
        match self.next(reader.wanted_offset(), read_ahead)? {
            Some(bytes) => reader.feed(bytes),
            None => reader.finish(),
        }
        Ok(())
    }
}
