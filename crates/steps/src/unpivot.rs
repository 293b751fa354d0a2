//! `unpivot`: a row for each group of columns that has a value.

use fanfold_core::Chunk;
use fanfold_protocol::Diagnostic;

use crate::operator::{Context, Operator, Pull};

pub struct Unpivot {
    /// The columns that each new row repeats.
    kept: Vec<usize>,
    /// Each label, with the group's columns.
    groups: Vec<(String, Vec<Option<usize>>)>,
    chunk: Chunk,
    /// Counts the groups of each row in turn.
    next: usize,
}

impl Unpivot {
    pub fn new(kept: Vec<usize>, groups: Vec<(String, Vec<Option<usize>>)>) -> Self {
        Self { kept, groups, chunk: Chunk::default(), next: 0 }
    }
}

impl Operator for Unpivot {
    fn push(&mut self, chunk: Chunk, _: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        (self.chunk, self.next) = (chunk, 0);
        Ok(None)
    }

    fn pull(&mut self, _: bool, _: &mut Context) -> Result<Pull, Diagnostic> {
        let mut given = Chunk::new(self.kept.len() + 1 + self.groups[0].1.len());
        while self.next < self.chunk.len() * self.groups.len() && !given.is_full() {
            let (row, (label, columns)) = (self.next / self.groups.len(), &self.groups[self.next % self.groups.len()]);
            let values = columns.iter().map(|column| column.map_or(&[][..], |column| self.chunk.value(row, column)));
            if values.clone().any(|value| !value.is_empty()) {
                let kept = self.kept.iter().map(|&column| self.chunk.value(row, column));
                given.push(self.chunk.origins[row], kept.chain([label.as_bytes()]).chain(values));
            }
            self.next += 1;
        }
        Ok(if given.is_empty() { Pull::Nothing } else { Pull::Chunk(given) })
    }
}
