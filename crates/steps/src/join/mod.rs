//! `join`. Rows come in the left side's order, each with its matches in the right side's; the
//! right rows that match nothing come last.
//!
//! A join starts in memory, and changes to sorting both sides once the right one outgrows its room. The two strategies
//! must give the same rows in the same order, and the same counts of matches.

mod in_memory;
mod near_matches;
mod sides;
mod sorted;

use fanfold_core::Chunk;
use fanfold_protocol::Diagnostic;

pub use sides::Sides;

use crate::operator::{Context, Operator, Pull};
use in_memory::InMemory;
use near_matches::NearMatches;
use sorted::Sorted;

enum Strategy {
    InMemory(Box<InMemory>),
    /// The right side has outgrown its room.
    Sorted(Box<Sorted>),
}

pub struct Join {
    sides: Sides,
    /// The right side's columns, in the order in which they are packed.
    packed: Vec<usize>,
    room: usize,
    strategy: Strategy,
    near_matches: NearMatches,
}

impl Join {
    pub fn new(mut sides: Sides, room: usize) -> Self {
        let mut packed = sides.others.clone();
        for part in &mut sides.right_key.parts {
            packed.push(std::mem::replace(&mut part.column, packed.len()));
        }
        let near_matches = NearMatches::new([sides.left_key.clone(), sides.right_key.clone()], packed.len());
        Self { sides, packed, room, strategy: Strategy::InMemory(Box::default()), near_matches }
    }
}

impl Operator for Join {
    fn push_right(&mut self, mut chunk: Chunk, context: &mut Context) -> Result<(), Diagnostic> {
        chunk.select(&self.packed);
        self.near_matches.add_right(&chunk);
        context.count.matches.get_or_insert_default().right += chunk.len() as u64;
        let mut row = Vec::new();
        for number in 0..chunk.len() {
            row.clear();
            chunk.pack(number, &mut row);
            let mut key = std::mem::take(&mut self.sides.right_key);
            match &mut self.strategy {
                Strategy::InMemory(table) => table.add_right(key.non_null(&chunk, number), &row),
                Strategy::Sorted(sorted) => {
                    sorted.add_right(key.non_null(&chunk, number), &row, &self.sides, context.scratch)?
                }
            }
            self.sides.right_key = key;
            if let Strategy::InMemory(table) = &self.strategy
                && table.size() > self.room / 2
            {
                let mut sorted = Sorted::new(self.room);
                for (key, row) in table.right_rows() {
                    sorted.add_right(key, row, &self.sides, context.scratch)?;
                }
                self.strategy = Strategy::Sorted(Box::new(sorted));
            }
        }
        Ok(())
    }

    fn push(&mut self, chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        context.count.matches.get_or_insert_default().left += chunk.len() as u64;
        self.near_matches.add_left(&chunk);
        match &mut self.strategy {
            Strategy::InMemory(table) => table.take_left(chunk),
            Strategy::Sorted(sorted) => sorted.add_left(&chunk, &mut self.sides, context.scratch)?,
        }
        Ok(None)
    }

    fn pull(&mut self, has_ended: bool, context: &mut Context) -> Result<Pull, Diagnostic> {
        let matches = context.count.matches.get_or_insert_default();
        let pull = match &mut self.strategy {
            Strategy::InMemory(table) => table.pull(has_ended, &mut self.sides, matches),
            Strategy::Sorted(sorted) if has_ended => sorted.pull(&self.sides, matches, context.scratch)?,
            Strategy::Sorted(_) => Pull::Nothing,
        };
        if has_ended {
            context.count.near_match = self.near_matches.found.clone().filter(|_| matches.left_matched < matches.left);
        }
        Ok(pull)
    }
}
