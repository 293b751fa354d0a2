//! `sort` and `merge`. A stable sort of files that are each in order is their merge.

use std::collections::BTreeMap;

use fanfold_core::Chunk;
use fanfold_protocol::{Code, Diagnostic, Repair};

use crate::key::Key;
use crate::operator::{Context, Operator, Pull};
use crate::sorter::Sorter;

pub struct Sort {
    key: Key,
    sorter: Sorter,
    /// For a merge: the last key and line of each file.
    last: Option<BTreeMap<u32, (Vec<u8>, u64)>>,
}

impl Sort {
    pub fn new(key: Key, is_merge: bool, room: usize) -> Self {
        Self { key, sorter: Sorter::new(room), last: is_merge.then(BTreeMap::new) }
    }
}

impl Operator for Sort {
    fn push(&mut self, chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        for (row, origin) in chunk.origins.iter().enumerate() {
            let key = self.key.of(&chunk, row);
            if let Some((last, line)) = self.last.as_mut().map(|last| last.entry(origin.file).or_default()) {
                if key < last.as_slice() {
                    let message = format!("the row belongs before that of line {line}, and merge needs sorted files.");
                    return Err(Diagnostic::data(origin.line, message)
                        .with_code(Code::NotSorted)
                        .with_repair(Repair::SortInstead)
                        .in_file(&context.files[origin.file as usize]));
                }
                key.clone_into(last);
                *line = origin.line;
            }
            self.sorter.add(key, context.scratch, |out| chunk.pack(row, out))?;
        }
        Ok(None)
    }

    fn pull(&mut self, has_ended: bool, context: &mut Context) -> Result<Pull, Diagnostic> {
        if has_ended { self.sorter.pull(context.columns.len(), context.scratch) } else { Ok(Pull::Nothing) }
    }
}
