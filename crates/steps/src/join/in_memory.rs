//! A join whose right side fits in memory, so that the left streams past it.

use fanfold_core::Chunk;
use fanfold_protocol::Matches;

use super::sides::Sides;
use crate::key_table::{ByteStrings, KeyTable};
use crate::operator::Pull;

/// The right rows with one key.
struct Group {
    first: u32,
    last: u32,
    count: u32,
    is_matched: bool,
}

struct Link {
    /// None if the row's key is null.
    group: Option<u32>,
    /// The next row of that group.
    next: Option<u32>,
}

#[derive(Default)]
pub struct InMemory {
    keys: KeyTable,
    groups: Vec<Group>,
    rows: ByteStrings,
    /// One for each row.
    links: Vec<Link>,
    left: Chunk,
    next_left: usize,
    /// The next match of the left row before that.
    next_match: Option<u32>,
    next_unmatched: usize,
}

impl InMemory {
    pub fn size(&self) -> usize {
        self.keys.size()
            + self.rows.size()
            + self.groups.capacity() * size_of::<Group>()
            + size_of_val(self.links.as_slice())
    }

    pub fn add_right(&mut self, key: Option<&[u8]>, row: &[u8]) {
        let number = self.links.len() as u32;
        let group = key.map(|key| self.keys.find(key).unwrap_or_else(|| self.keys.add(key)));
        match group.map(|group| self.groups.get_mut(group)) {
            Some(Some(group)) => {
                self.links[std::mem::replace(&mut group.last, number) as usize].next = Some(number);
                group.count += 1;
            }
            Some(None) => self.groups.push(Group { first: number, last: number, count: 1, is_matched: false }),
            None => {}
        }
        self.links.push(Link { group: group.map(|group| group as u32), next: None });
        self.rows.push(|bytes| bytes.extend_from_slice(row));
    }

    pub fn right_rows(&self) -> impl Iterator<Item = (Option<&[u8]>, &[u8])> {
        let keys = self.links.iter().map(|link| link.group.map(|group| self.keys.keys.get(group as usize)));
        keys.zip((0..self.rows.len()).map(|row| self.rows.get(row)))
    }

    pub fn take_left(&mut self, chunk: Chunk) {
        (self.left, self.next_left) = (chunk, 0);
    }

    pub fn pull(&mut self, has_ended: bool, sides: &mut Sides, matches: &mut Matches) -> Pull {
        let (mut chunk, mut row) = (Chunk::new(sides.width()), Vec::new());
        while !chunk.is_full() {
            row.clear();
            if let Some(right) = self.next_match {
                self.left.pack(self.next_left - 1, &mut row);
                sides.add_right(Some(self.rows.get(right as usize)), &mut row);
                self.next_match = self.links[right as usize].next;
            } else if self.next_left < self.left.len() {
                if !self.look_up(sides, matches) && sides.kind.keeps_left() {
                    self.left.pack(self.next_left - 1, &mut row);
                    sides.add_right(None, &mut row);
                }
            } else if has_ended
                && sides.kind.keeps_right()
                && let Some(link) = self.links.get(self.next_unmatched)
            {
                if link.group.is_none_or(|group| !self.groups[group as usize].is_matched) {
                    sides.right_alone(self.rows.get(self.next_unmatched), &mut row);
                }
                self.next_unmatched += 1;
            } else {
                break;
            }
            if !row.is_empty() {
                chunk.push_packed(&row);
            }
        }
        if chunk.is_empty() { Pull::Nothing } else { Pull::Chunk(chunk) }
    }

    /// Moves to the next left row, and says whether it has a match.
    fn look_up(&mut self, sides: &mut Sides, matches: &mut Matches) -> bool {
        self.next_left += 1;
        let Some(group) = sides.left_key.non_null(&self.left, self.next_left - 1).and_then(|key| self.keys.find(key))
        else {
            return false;
        };
        let group = &mut self.groups[group];
        matches.left_matched += 1;
        if !group.is_matched {
            group.is_matched = true;
            matches.right_matched += u64::from(group.count);
        }
        self.next_match = Some(group.first).filter(|_| sides.kind.keeps_pairs());
        true
    }
}
