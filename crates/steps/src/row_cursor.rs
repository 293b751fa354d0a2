//! Goes through a chunk for a step that works out something for each row.

use fanfold_core::Chunk;
use fanfold_mapping::limits;
use fanfold_protocol::{Code, Diagnostic};
use fanfold_values::{Expr, Inputs, Span};

use crate::operator::Context;

/// Once a step has added so many bytes to a chunk, it leaves the other rows for later.
const MOST_ADDED_BYTES: usize = 4 << 20;

/// A chunk's rows while one step works on them.
pub struct RowCursor<'a> {
    /// How many the step has come to, in all its chunks.
    seen: &'a mut u64,
    is_dropped: Vec<bool>,
}

impl<'a> RowCursor<'a> {
    pub fn new(seen: &'a mut u64) -> Self {
        Self { seen, is_dropped: Vec::new() }
    }

    /// The next row to work on. `added` is the bytes that those before have made.
    pub fn next(&mut self, chunk: &mut Chunk, added: usize, context: &mut Context) -> Option<usize> {
        let row = self.is_dropped.len();
        if row == chunk.len() || added > MOST_ADDED_BYTES {
            *context.left_over = chunk.split_off(row);
            return None;
        }
        *self.seen += 1;
        self.is_dropped.push(false);
        Some(row)
    }

    /// Of the row in hand, among all that the step has come to.
    pub fn number(&self) -> u64 {
        *self.seen
    }

    pub fn good(&self) -> impl Iterator<Item = usize> {
        (0..self.is_dropped.len()).filter(|&row| !self.is_dropped[row])
    }

    #[inline]
    pub fn set_dropped(&mut self, row: usize, is_dropped: bool) {
        self.is_dropped[row] = is_dropped;
    }

    pub fn reject(&mut self, chunk: &Chunk, row: usize, field: Option<&str>, why: Diagnostic, context: &mut Context) {
        self.is_dropped[row] = true;
        context.reject_row(chunk, row, field, why);
    }

    pub fn keep_good(self, mut chunk: Chunk) -> Chunk {
        if self.is_dropped.contains(&true) {
            chunk.pick(&self.good().collect::<Vec<_>>());
        }
        chunk
    }
}

/// A column of each expression's values. A row for which one fails is rejected.
pub fn evaluate(
    exprs: &[&Expr],
    name: Option<&str>,
    chunk: &mut Chunk,
    rows: &mut RowCursor,
    context: &mut Context,
) -> Vec<Vec<Span>> {
    let (base, mut text, mut columns) = (chunk.text.len(), Vec::new(), vec![Vec::new(); exprs.len()]);
    let mut worked_out: Vec<_> = exprs.iter().zip(&mut columns).filter(|(expr, _)| expr.as_slot().is_none()).collect();
    while let Some(row) = rows.next(chunk, text.len(), context) {
        let value_at = |column| chunk.value(row, column);
        let (inputs, most, mut is_emptied) =
            (Inputs::new(&value_at, *rows.seen), text.len() + limits::ROW_BYTES, false);
        for (expr, column) in &mut worked_out {
            let start = text.len();
            match (!rows.is_dropped[row]).then(|| expr.evaluate(&inputs)) {
                None => {}
                Some(Ok(_)) if start > most => {
                    let why = format!("its values hold more than {} bytes together.", limits::ROW_BYTES);
                    rows.reject(chunk, row, name, Diagnostic::reject(Code::TooLong, why), context)
                }
                Some(Ok(value)) => {
                    is_emptied |= inputs.has_emptied(&value);
                    value.append_to(&mut text);
                }
                Some(Err(why)) => rows.reject(chunk, row, name, why, context),
            }
            column.push(Span::new(base + start..base + text.len()));
        }
        context.count.emptied += u64::from(is_emptied);
    }
    for (expr, column) in exprs.iter().zip(&mut columns) {
        column.extend(expr.as_slot().map_or(&[][..], |slot| &chunk.columns[slot]));
    }
    chunk.text.append(&mut text);
    columns
}
