//! `split_rows`: a row for each item of a list.

use fanfold_core::Chunk;
use fanfold_protocol::Diagnostic;
use fanfold_values::{Span, is_blank};

use crate::operator::{Context, Operator, Pull};

/// Roughly the bytes of the rows that are given at once. They share their text, but writing repeats it.
const GIVEN_BYTES: usize = 4 << 20;

pub struct SplitRows {
    column: usize,
    separator: String,
    chunk: Chunk,
    /// The items yet to be given, each with its row; the next is the last.
    items: Vec<(usize, Span)>,
}

impl SplitRows {
    pub fn new(column: usize, separator: Option<&str>) -> Self {
        Self { column, separator: separator.unwrap_or("\n").into(), chunk: Chunk::default(), items: Vec::new() }
    }

    /// A list with no item still has its row.
    fn add_items(&mut self, row: usize) {
        let (list, before) = (self.chunk.columns[self.column][row].range(), self.items.len());
        let text = str::from_utf8(&self.chunk.text[list.clone()]).expect("a text column is UTF-8");
        let items =
            text.split('\n').flat_map(|line| line.split(&self.separator)).map(|item| item.trim_matches(is_blank));
        for item in items.filter(|item| !item.is_empty()) {
            let start = list.start + (item.as_ptr().addr() - text.as_ptr().addr());
            self.items.push((row, Span::new(start..start + item.len())));
        }
        if self.items.len() == before {
            self.items.push((row, Span::NULL));
        }
    }
}

impl Operator for SplitRows {
    fn push(&mut self, chunk: Chunk, _: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        self.chunk = chunk;
        (0..self.chunk.len()).for_each(|row| self.add_items(row));
        self.items.reverse();
        Ok(None)
    }

    fn pull(&mut self, _: bool, _: &mut Context) -> Result<Pull, Diagnostic> {
        let (mut rows, mut items, mut bytes) = (Vec::new(), Vec::new(), 0);
        while bytes < GIVEN_BYTES
            && let Some((row, item)) = self.items.pop()
        {
            let others = self.chunk.columns.iter().enumerate().filter(|(column, _)| *column != self.column);
            bytes += others
                .map(|(_, values)| values[row])
                .chain([item])
                .map(|value| size_of::<Span>() + value.len())
                .sum::<usize>();
            rows.push(row);
            items.push(item);
        }
        if rows.is_empty() {
            return Ok(Pull::Nothing);
        }
        let mut chunk = if self.items.is_empty() { std::mem::take(&mut self.chunk) } else { self.chunk.clone() };
        chunk.pick(&rows);
        chunk.columns[self.column] = items;
        Ok(Pull::Chunk(chunk))
    }
}
