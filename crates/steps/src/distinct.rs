//! `distinct`. Rows pass at once while their keys fit in memory. Later ones are sorted by key to
//! find each first, and then back into their order.

use fanfold_core::Chunk;
use fanfold_protocol::Diagnostic;

use crate::key::Key;
use crate::key_table::KeyTable;
use crate::operator::{Context, Operator, Pull, ROWS_AT_A_TIME};
use crate::sorter::Sorter;

pub struct Distinct {
    key: Key,
    seen: KeyTable,
    room: usize,
    /// Each row after its number among those that wait.
    by_key: Sorter,
    waiting: u64,
    last_key: Vec<u8>,
    by_number: Sorter,
}

impl Distinct {
    pub fn new(key: Key, room: usize) -> Self {
        let [by_key, by_number] = [room / 4; 2].map(Sorter::new);
        Self { key, seen: KeyTable::default(), room: room / 4, by_key, waiting: 0, last_key: Vec::new(), by_number }
    }
}

impl Operator for Distinct {
    fn push(&mut self, mut chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let mut firsts = Vec::new();
        for row in 0..chunk.len() {
            let key = self.key.of(&chunk, row);
            if self.seen.find(key).is_some() {
                continue;
            }
            if self.seen.size() < self.room {
                self.seen.add(key);
                firsts.push(row);
                continue;
            }
            self.waiting += 1;
            self.by_key.add(key, context.scratch, |out| {
                out.extend(self.waiting.to_be_bytes());
                chunk.pack(row, out);
            })?;
        }
        chunk.pick(&firsts);
        Ok(Some(chunk))
    }

    fn pull(&mut self, has_ended: bool, context: &mut Context) -> Result<Pull, Diagnostic> {
        if !has_ended {
            return Ok(Pull::Nothing);
        }
        if !self.by_key.prepare(context.scratch)? {
            return Ok(Pull::Working);
        }
        for _ in 0..ROWS_AT_A_TIME {
            let Some(entry) = self.by_key.peek() else {
                return self.by_number.pull(context.columns.len(), context.scratch);
            };
            if entry.key() != self.last_key {
                entry.key().clone_into(&mut self.last_key);
                let (number, row) = entry.numbered_row();
                self.by_number.add(number, context.scratch, |out| out.extend_from_slice(row))?;
            }
            self.by_key.advance(context.scratch)?;
        }
        Ok(Pull::Working)
    }
}
