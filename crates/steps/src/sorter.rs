//! A stable sort of any number of rows by their keys: sorted runs that wait in scratch, and their merge.
//!
//! Every step that spills does so here. Rows are not moved while they are sorted: each has a rank, one number that
//! holds the first bytes of its key and its place, and most comparisons need nothing more. The place also makes the
//! sort stable, so runs must be merged in the order in which they were made. Ranks pad short keys with zeros, which is
//! safe only because no key is the start of another.

use std::collections::VecDeque;

use fanfold_core::{Chunk, Kept, Scratch};
use fanfold_protocol::Diagnostic;

use crate::operator::Pull;

/// A larger run would be sorted outside the processor's cache.
const RUN_BYTES: usize = 8 << 20;
/// A merge holds one block of each run, so blocks shrink with the room, within these bounds.
const LEAST_BLOCK_BYTES: usize = 64;
const MOST_BLOCK_BYTES: usize = 64 << 10;
const BLOCKS_IN_ROOM: usize = 512;
/// An entry is a header with two lengths, then the key, then the row.
const HEADER_BYTES: usize = 8;
/// The bytes of a key that are compared as a number, with room beside them for an entry's place.
const PREFIX_BYTES: usize = 12;

#[inline]
fn entry_at(bytes: &[u8], at: usize) -> Option<Entry<'_>> {
    let lengths = u64::from_le_bytes(*bytes[at..].first_chunk()?);
    let (key, row) = (lengths as u32 as usize, (lengths >> 32) as usize);
    Some(Entry { whole: &bytes[at..at + HEADER_BYTES + key + row], key })
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    whole: &'a [u8],
    key: usize,
}

impl<'a> Entry<'a> {
    #[inline]
    pub fn key(self) -> &'a [u8] {
        &self.whole[HEADER_BYTES..][..self.key]
    }

    #[inline]
    pub fn row(self) -> &'a [u8] {
        &self.whole[HEADER_BYTES + self.key..]
    }

    /// For a row that was stored after its number: the number's bytes, which sort as it does, and the row.
    #[inline]
    pub fn numbered_row(self) -> (&'a [u8], &'a [u8]) {
        self.row().split_at(size_of::<u64>())
    }

    pub fn all_in(block: &'a [u8]) -> impl Iterator<Item = Self> {
        let mut at = 0;
        std::iter::from_fn(move || entry_at(block, at).inspect(|entry| at += entry.whole.len()))
    }
}

/// A rank: the first bytes of a key and, in the low 32 bits, a place that breaks ties.
#[inline]
fn ranked(key: &[u8], place: u32) -> u128 {
    let mut bytes = [0; 16];
    let len = key.len().min(PREFIX_BYTES);
    bytes[..len].copy_from_slice(&key[..len]);
    u128::from_be_bytes(bytes) | u128::from(place)
}

#[inline]
fn place_of(rank: u128) -> usize {
    rank as u32 as usize
}

#[inline]
fn have_same_prefix(one: u128, other: u128) -> bool {
    (one ^ other) >> u32::BITS == 0
}

/// Entries in order, in blocks that scratch keeps.
#[derive(Default)]
pub struct Run {
    pub blocks: VecDeque<Kept>,
    pub tail: Vec<u8>,
}

impl Run {
    #[inline]
    pub fn push(&mut self, entry: Entry, block_bytes: usize, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        if self.tail.len() + entry.whole.len() > self.tail.capacity() {
            self.seal(scratch)?;
            self.tail.reserve_exact(block_bytes.max(entry.whole.len()));
        }
        self.tail.extend_from_slice(entry.whole);
        Ok(())
    }

    fn seal(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        if !self.tail.is_empty() {
            self.blocks.push_back(scratch.keep(std::mem::take(&mut self.tail))?);
        }
        Ok(())
    }
}

/// A tournament between the first entries of some runs.
#[derive(Default)]
struct Merge {
    /// Each run's `tail` is the block being read, from this offset.
    runs: Vec<(Run, usize)>,
    /// The winner, then the loser of each match. Each is ranked with its run's number.
    tree: Vec<u128>,
}

impl Merge {
    fn new(runs: impl Iterator<Item = Run>, scratch: &mut Scratch) -> Result<Self, Diagnostic> {
        let mut merge = Self { runs: runs.map(|run| (run, 0)).collect(), tree: Vec::new() };
        let count = merge.runs.len();
        let mut winners = vec![0; count];
        for run in 0..count {
            winners.push(merge.head(run, scratch)?);
        }
        merge.tree = vec![0; count];
        for node in (1..count).rev() {
            let (one, other) = (winners[2 * node], winners[2 * node + 1]);
            (winners[node], merge.tree[node]) = if merge.precedes(one, other) { (one, other) } else { (other, one) };
        }
        if let Some(winner) = merge.tree.first_mut() {
            *winner = winners[1];
        }
        Ok(merge)
    }

    #[inline]
    fn entry_of(&self, head: u128) -> Option<Entry<'_>> {
        let (run, at) = &self.runs[place_of(head)];
        entry_at(&run.tail, *at)
    }

    /// The rank of a run's next entry. A run that has ended ranks last.
    #[inline]
    fn head(&mut self, number: usize, scratch: &mut Scratch) -> Result<u128, Diagnostic> {
        let (run, at) = &mut self.runs[number];
        if *at == run.tail.len() {
            (run.tail, *at) = (run.blocks.pop_front().map_or(Ok(Vec::new()), |block| scratch.fetch(block))?, 0);
        }
        Ok(ranked(entry_at(&run.tail, *at).map_or(&[u8::MAX; PREFIX_BYTES], Entry::key), number as u32))
    }

    #[inline]
    fn precedes(&self, one: u128, other: u128) -> bool {
        if !have_same_prefix(one, other) {
            return one < other;
        }
        match (self.entry_of(one), self.entry_of(other)) {
            (Some(first), Some(_)) if first.key <= PREFIX_BYTES => one < other,
            (Some(first), Some(second)) => (first.key(), one) < (second.key(), other),
            (first, _) => first.is_some(),
        }
    }

    #[inline]
    fn peek(&self) -> Option<Entry<'_>> {
        self.entry_of(*self.tree.first()?)
    }

    #[inline]
    fn advance(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        let number = place_of(self.tree[0]);
        self.runs[number].1 += self.peek().map_or(0, |entry| entry.whole.len());
        let (mut winner, mut node) = (self.head(number, scratch)?, (self.runs.len() + number) / 2);
        while node > 0 {
            let other = self.tree[node];
            (winner, self.tree[node]) = if self.precedes(other, winner) { (other, winner) } else { (winner, other) };
            node /= 2;
        }
        self.tree[0] = winner;
        Ok(())
    }
}

/// Add every row, call [`prepare`](Self::prepare) until it is ready, and then read.
pub struct Sorter {
    room: usize,
    /// Entries that are in no run yet, and each one's rank.
    unsorted: Vec<u8>,
    ranks: Vec<u128>,
    longest_entry: usize,
    runs: VecDeque<Run>,
    /// While there are too many runs to merge at once: the longer ones that are made of them.
    merged: Vec<Run>,
    merge: Merge,
    is_ready: bool,
}

impl Sorter {
    pub fn new(room: usize) -> Self {
        let (unsorted, ranks, runs, merged, merge) = Default::default();
        Self { room, unsorted, ranks, longest_entry: 0, runs, merged, merge, is_ready: false }
    }

    pub fn block_bytes(&self) -> usize {
        (self.room / BLOCKS_IN_ROOM).clamp(LEAST_BLOCK_BYTES, MOST_BLOCK_BYTES)
    }

    #[inline]
    pub fn add(
        &mut self,
        key: &[u8],
        scratch: &mut Scratch,
        write_row: impl FnOnce(&mut Vec<u8>),
    ) -> Result<(), Diagnostic> {
        let at = self.unsorted.len();
        self.unsorted.extend_from_slice(&[0; HEADER_BYTES]);
        self.unsorted.extend_from_slice(key);
        write_row(&mut self.unsorted);
        let len = self.unsorted.len() - at;
        let lengths = ((len - HEADER_BYTES - key.len()) as u64) << 32 | key.len() as u64;
        self.unsorted[at..][..HEADER_BYTES].copy_from_slice(&lengths.to_le_bytes());
        self.ranks.push(ranked(key, at as u32));
        self.longest_entry = self.longest_entry.max(len);
        let size = self.unsorted.len() + self.ranks.len() * size_of::<u128>();
        if size >= RUN_BYTES.min(self.room / 2) { self.make_run(scratch) } else { Ok(()) }
    }

    /// Sorts by the keys' first bytes, then each stretch that ties by the next.
    fn sort(&mut self) {
        let key = |rank: u128| entry_at(&self.unsorted, place_of(rank)).map_or(&[][..], Entry::key);
        let mut stretches = vec![(0..self.ranks.len(), PREFIX_BYTES)];
        while let Some((stretch, compared)) = stretches.pop() {
            let (mut start, ranks) = (stretch.start, &mut self.ranks[stretch]);
            ranks.sort_unstable();
            for tied in ranks.chunk_by_mut(|one, other| have_same_prefix(*one, *other)) {
                if tied.len() > 1 && key(tied[0]).len() > compared {
                    tied.iter_mut().for_each(|rank| *rank = ranked(&key(*rank)[compared..], *rank as u32));
                    stretches.push((start..start + tied.len(), compared + PREFIX_BYTES));
                }
                start += tied.len();
            }
        }
    }

    #[inline(never)]
    fn make_run(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.sort();
        let (mut run, block_bytes) = (Run::default(), self.block_bytes());
        for entry in self.ranks.drain(..).filter_map(|rank| entry_at(&self.unsorted, place_of(rank))) {
            run.push(entry, block_bytes, scratch)?;
        }
        self.unsorted.clear();
        run.seal(scratch)?;
        self.runs.push_back(run);
        Ok(())
    }

    /// Does a piece of what must be done after the last row, and says whether the rows can be read.
    pub fn prepare(&mut self, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        let (block_bytes, mut moved) = (self.block_bytes(), 0);
        let most_runs = (self.room / block_bytes.max(self.longest_entry)).max(2);
        if self.is_ready {
            return Ok(true);
        }
        if !self.ranks.is_empty() {
            self.make_run(scratch)?;
        } else if let Some(longer) = self.merged.last_mut().filter(|_| self.merge.peek().is_some()) {
            // Too many runs to merge at once: go on making a longer one of some.
            while moved < RUN_BYTES
                && let Some(entry) = self.merge.peek()
            {
                moved += entry.whole.len();
                longer.push(entry, block_bytes, scratch)?;
                self.merge.advance(scratch)?;
            }
            longer.seal(scratch)?;
        } else if self.runs.is_empty() && !self.merged.is_empty() {
            // A pass is over, and the longer runs start the next.
            self.runs.extend(self.merged.drain(..));
        } else {
            (self.unsorted, self.ranks) = Default::default();
            self.is_ready = self.merged.is_empty() && self.runs.len() <= most_runs;
            if !self.is_ready {
                self.merged.push(Run::default());
            }
            self.merge = Merge::new(self.runs.drain(..self.runs.len().min(most_runs)), scratch)?;
        }
        Ok(self.is_ready)
    }

    #[inline]
    pub fn peek(&self) -> Option<Entry<'_>> {
        self.merge.peek()
    }

    /// Moves past the entry that [`peek`](Self::peek) gave.
    #[inline]
    pub fn advance(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.merge.advance(scratch)
    }

    /// The next rows, which are packed ones of so many columns.
    pub fn pull(&mut self, width: usize, scratch: &mut Scratch) -> Result<Pull, Diagnostic> {
        if !self.prepare(scratch)? {
            return Ok(Pull::Working);
        }
        let mut chunk = Chunk::new(width);
        while let Some(entry) = self.peek()
            && !chunk.is_full()
        {
            chunk.push_packed(entry.row());
            self.advance(scratch)?;
        }
        Ok(if chunk.is_empty() { Pull::Nothing } else { Pull::Chunk(chunk) })
    }
}
