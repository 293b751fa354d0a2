//! `join`. Rows come in the left side's order, each with its matches in the right side's; the
//! right rows that match nothing come last.

mod in_memory;
mod near_matches;
mod sorted;

use fanfold_core::{Chunk, Origin, pack_value, packed_values};
use fanfold_mapping::JoinKind;
use fanfold_protocol::Diagnostic;

use crate::key::Key;
use crate::operator::{Context, Operator, Pull};
use in_memory::InMemory;
use near_matches::NearMatches;
use sorted::Sorted;

/// How the two sides' rows make one. A right row is packed with its keys last.
pub struct Sides {
    pub kind: JoinKind,
    pub left_key: Key,
    pub right_key: Key,
    pub left_width: usize,
    /// The right side's columns that the result has.
    pub others: Vec<usize>,
}

impl Sides {
    fn width(&self) -> usize {
        self.left_width + self.others.len()
    }

    /// Completes a packed left row, with its match if it has one. The right's keys trail behind, unread.
    #[inline]
    fn add_right(&self, right: Option<&[u8]>, out: &mut Vec<u8>) {
        match right {
            Some(right) => out.extend_from_slice(&right[Origin::BYTES..]),
            None => self.others.iter().for_each(|_| pack_value(&[], out)),
        }
    }

    fn right_alone(&self, right: &[u8], out: &mut Vec<u8>) {
        let keys: Vec<&[u8]> = packed_values(right).skip(self.others.len()).collect();
        out.extend_from_slice(&right[..Origin::BYTES]);
        for column in 0..self.left_width {
            pack_value(
                self.left_key.parts.iter().position(|part| part.column == column).map_or(&[], |part| keys[part]),
                out,
            );
        }
        self.add_right(Some(right), out);
    }
}

enum Way {
    InMemory(Box<InMemory>),
    /// The right side has outgrown its room.
    Sorted(Box<Sorted>),
}

pub struct Join {
    sides: Sides,
    /// The right side's columns, in the order in which they are packed.
    packed: Vec<usize>,
    room: usize,
    way: Way,
    near_matches: NearMatches,
}

impl Join {
    pub fn new(mut sides: Sides, room: usize) -> Self {
        let mut packed = sides.others.clone();
        for part in &mut sides.right_key.parts {
            packed.push(std::mem::replace(&mut part.column, packed.len()));
        }
        let near_matches = NearMatches::new([sides.left_key.clone(), sides.right_key.clone()], packed.len());
        Self { sides, packed, room, way: Way::InMemory(Box::default()), near_matches }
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
            match &mut self.way {
                Way::InMemory(table) => table.add_right(key.whole(&chunk, number), &row),
                Way::Sorted(sorted) => {
                    sorted.add_right(key.whole(&chunk, number), &row, &self.sides, context.scratch)?
                }
            }
            self.sides.right_key = key;
            if let Way::InMemory(table) = &self.way
                && table.size() > self.room / 2
            {
                let mut sorted = Sorted::new(self.room);
                table
                    .right_rows()
                    .try_for_each(|(key, row)| sorted.add_right(key, row, &self.sides, context.scratch))?;
                self.way = Way::Sorted(Box::new(sorted));
            }
        }
        Ok(())
    }

    fn push(&mut self, chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        context.count.matches.get_or_insert_default().left += chunk.len() as u64;
        self.near_matches.add_left(&chunk);
        match &mut self.way {
            Way::InMemory(table) => table.take_left(chunk),
            Way::Sorted(sorted) => sorted.add_left(&chunk, &mut self.sides, context.scratch)?,
        }
        Ok(None)
    }

    fn pull(&mut self, has_ended: bool, context: &mut Context) -> Result<Pull, Diagnostic> {
        let matches = context.count.matches.get_or_insert_default();
        let pull = match &mut self.way {
            Way::InMemory(table) => table.pull(has_ended, &mut self.sides, matches),
            Way::Sorted(sorted) if has_ended => sorted.pull(&self.sides, matches, context.scratch)?,
            Way::Sorted(_) => Pull::Nothing,
        };
        if has_ended {
            context.count.near_match = self.near_matches.found.clone().filter(|_| matches.left_matched < matches.left);
        }
        Ok(pull)
    }
}
