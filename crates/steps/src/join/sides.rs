//! How a left row and a right row make one row of a join.

use fanfold_core::{Origin, pack_value, packed_values};
use fanfold_mapping::JoinKind;

use crate::key::Key;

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
    pub fn width(&self) -> usize {
        self.left_width + self.others.len()
    }

    /// Completes a packed left row, with its match if it has one. The right's keys trail behind, unread.
    #[inline]
    pub fn add_right(&self, right: Option<&[u8]>, out: &mut Vec<u8>) {
        match right {
            Some(right) => out.extend_from_slice(&right[Origin::BYTES..]),
            None => self.others.iter().for_each(|_| pack_value(&[], out)),
        }
    }

    pub fn right_alone(&self, right: &[u8], out: &mut Vec<u8>) {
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
