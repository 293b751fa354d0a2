//! A join of any size. Both sides are sorted by key and read together, and the result is sorted
//! back by the numbers that its rows had.

use fanfold_core::{Chunk, Scratch};
use fanfold_protocol::{Diagnostic, Matches};

use super::sides::Sides;
use crate::operator::{Pull, ROWS_AT_A_TIME};
use crate::sorter::{Entry, Run, Sorter};

/// The right side's rows are numbered from here, after any of the left.
const FIRST_RIGHT: u64 = 1 << 63;

pub struct Sorted {
    /// Both hold each row after its number.
    left: Sorter,
    right: Sorter,
    /// The number of the latest row on each side.
    left_number: u64,
    right_number: u64,
    result: Sorter,
    /// The key that both sides have reached, with its right rows, which may be too many for memory.
    key: Vec<u8>,
    group: Run,
    /// The group's next block for the left row in hand.
    next_block: usize,
}

impl Sorted {
    pub fn new(room: usize) -> Self {
        let [left, right, result] = [room / 4; 3].map(Sorter::new);
        Self {
            left,
            right,
            left_number: 0,
            right_number: FIRST_RIGHT,
            result,
            key: Vec::new(),
            group: Run::default(),
            next_block: 0,
        }
    }

    pub fn add_right(
        &mut self,
        key: Option<&[u8]>,
        row: &[u8],
        sides: &Sides,
        scratch: &mut Scratch,
    ) -> Result<(), Diagnostic> {
        self.right_number += 1;
        let number = self.right_number.to_be_bytes();
        match key {
            Some(key) => self.right.add(key, scratch, |out| out.extend(number.iter().chain(row))),
            None if sides.kind.keeps_right() => self.result.add(&number, scratch, |out| sides.right_alone(row, out)),
            None => Ok(()),
        }
    }

    pub fn add_left(&mut self, chunk: &Chunk, sides: &mut Sides, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        for row in 0..chunk.len() {
            self.left_number += 1;
            // The right side holds no key with a null in it, so such a row matches nothing.
            self.left.add(sides.left_key.of(chunk, row), scratch, |out| {
                out.extend(self.left_number.to_be_bytes());
                chunk.pack(row, out);
            })?;
        }
        Ok(())
    }

    pub fn pull(&mut self, sides: &Sides, matches: &mut Matches, scratch: &mut Scratch) -> Result<Pull, Diagnostic> {
        if !self.left.prepare(scratch)? || !self.right.prepare(scratch)? {
            return Ok(Pull::Working);
        }
        let mut done = 0;
        while done < ROWS_AT_A_TIME {
            done += 1;
            match (self.left.peek(), self.right.peek()) {
                (None, None) => {
                    self.forget_group(scratch);
                    return self.result.pull(sides.width(), scratch);
                }
                (_, Some(right)) if right.key() == self.key => {
                    matches.right_matched += 1;
                    if sides.kind.keeps_pairs() {
                        self.group.push(right, self.right.block_bytes(), scratch)?;
                    }
                    self.right.advance(scratch)?;
                }
                (Some(left), _) if left.key() == self.key => done += self.pair_up(sides, matches, scratch)?,
                (Some(left), Some(right)) if left.key() == right.key() => {
                    left.key().clone_into(&mut self.key);
                    self.forget_group(scratch);
                }
                (Some(left), right) if right.is_none_or(|right| left.key() < right.key()) => {
                    if sides.kind.keeps_left() {
                        add_pair(&mut self.result, left, None, sides, scratch)?;
                    }
                    self.left.advance(scratch)?;
                }
                (_, right) => {
                    if let Some((number, row)) = right.map(Entry::numbered_row).filter(|_| sides.kind.keeps_right()) {
                        self.result.add(number, scratch, |out| sides.right_alone(row, out))?;
                    }
                    self.right.advance(scratch)?;
                }
            }
        }
        Ok(Pull::Working)
    }

    fn forget_group(&mut self, scratch: &mut Scratch) {
        self.group.blocks.drain(..).for_each(|block| scratch.discard(block));
        self.group.tail.clear();
    }

    /// Joins the left row in hand to one block of its group, and gives the number of pairs.
    fn pair_up(&mut self, sides: &Sides, matches: &mut Matches, scratch: &mut Scratch) -> Result<usize, Diagnostic> {
        let block = self.group.blocks.get(self.next_block).map(|block| scratch.copy(block)).transpose()?;
        let mut pairs = 0;
        for (left, right) in
            self.left.peek().into_iter().cycle().zip(Entry::all_in(block.as_ref().unwrap_or(&self.group.tail)))
        {
            add_pair(&mut self.result, left, Some(right.numbered_row().1), sides, scratch)?;
            pairs += 1;
        }
        self.next_block += 1;
        if block.is_none() {
            matches.left_matched += 1;
            self.next_block = 0;
            self.left.advance(scratch)?;
        }
        Ok(pairs)
    }
}

fn add_pair(
    result: &mut Sorter,
    left: Entry,
    right: Option<&[u8]>,
    sides: &Sides,
    scratch: &mut Scratch,
) -> Result<(), Diagnostic> {
    let (number, row) = left.numbered_row();
    result.add(number, scratch, |out| {
        out.extend_from_slice(row);
        sides.add_right(right, out);
    })
}
