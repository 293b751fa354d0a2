//! `carry`: each row is given what an expression made of the row before.

use fanfold_core::Chunk;
use fanfold_protocol::Diagnostic;
use fanfold_values::{Expr, Inputs, Span};

use crate::operator::{Context, Operator};
use crate::row_cursor::RowCursor;

pub struct Carry {
    pub name: String,
    /// Over the row's columns, and after them this one.
    pub value: Expr,
    pub carried: Vec<u8>,
    pub seen: u64,
}

impl Operator for Carry {
    fn push(&mut self, mut chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let (mut rows, base) = (RowCursor::new(&mut self.seen), chunk.text.len());
        let (mut text, mut column) = (Vec::new(), Vec::new());
        while let Some(row) = rows.next(&mut chunk, text.len(), context) {
            let start = text.len();
            text.extend_from_slice(&self.carried);
            column.push(Span::new(base + start..base + text.len()));
            let value_at = |place| if place < chunk.columns.len() { chunk.value(row, place) } else { &text[start..] };
            match self.value.evaluate(&Inputs::new(&value_at, rows.number())) {
                Ok(value) => {
                    self.carried.clear();
                    value.append_to(&mut self.carried);
                }
                Err(why) => rows.reject(&chunk, row, Some(&self.name), why, context),
            }
        }
        chunk.text.append(&mut text);
        chunk.columns.push(column);
        Ok(Some(rows.keep_good(chunk)))
    }
}
