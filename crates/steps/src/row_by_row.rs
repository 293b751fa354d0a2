//! The steps that need no other row: `filter`, `compute`, `select` and `split`.

use fanfold_core::{Chunk, Patch, Splitter};
use fanfold_protocol::Diagnostic;
use fanfold_values::{Expr, Inputs, Span};

use crate::operator::{Context, Operator};
use crate::row_cursor::{RowCursor, evaluate};

pub struct Filter {
    pub test: Expr,
    pub seen: u64,
}

impl Operator for Filter {
    fn push(&mut self, mut chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let mut rows = RowCursor::new(&mut self.seen);
        while let Some(row) = rows.next(&mut chunk, 0, context) {
            let value_at = |column| chunk.value(row, column);
            let inputs = Inputs::new(&value_at, rows.number());
            match self.test.evaluate(&inputs) {
                Ok(value) => {
                    context.count.emptied += u64::from(inputs.has_emptied(&value));
                    rows.set_dropped(row, value.truth() != Some(true));
                }
                Err(why) => rows.reject(&chunk, row, None, why, context),
            }
        }
        Ok(Some(rows.keep_good(chunk)))
    }
}

pub struct Compute {
    pub name: String,
    pub value: Expr,
    /// Of the column that it replaces, or after the last.
    pub place: usize,
    /// Where records are written as they were read: their column, and the way into them.
    pub patch: Option<(usize, Patch)>,
    pub seen: u64,
}

impl Operator for Compute {
    fn push(&mut self, mut chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let mut rows = RowCursor::new(&mut self.seen);
        let values = evaluate(&[&self.value], Some(&self.name), &mut chunk, &mut rows, context).remove(0);
        if let Some((records, patch)) = &self.patch {
            for row in rows.good().collect::<Vec<_>>() {
                let (value, mut record) = (&chunk.text[values[row].range()], Vec::new());
                if value != chunk.value(row, self.place) {
                    match patch.apply(chunk.value(row, *records), &String::from_utf8_lossy(value), &mut record) {
                        Ok(()) => chunk.columns[*records][row] = chunk.add(&record),
                        Err(why) => rows.reject(&chunk, row, Some(&self.name), why, context),
                    }
                }
            }
        }
        chunk.columns.splice(self.place..chunk.columns.len().min(self.place + 1), [values]);
        Ok(Some(rows.keep_good(chunk)))
    }
}

pub struct Select(pub Vec<usize>);

impl Operator for Select {
    fn push(&mut self, mut chunk: Chunk, _: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        chunk.select(&self.0);
        Ok(Some(chunk))
    }
}

pub struct Split {
    pub splitter: Splitter,
    pub column: usize,
    /// The column with the blanks that reading has trimmed, by which the positions count.
    pub untrimmed: Option<usize>,
    pub width: usize,
}

impl Operator for Split {
    fn push(&mut self, mut chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let seen = &mut 0;
        let (mut rows, mut text) = (RowCursor::new(seen), Vec::new());
        let (base, mut columns) = (chunk.text.len(), vec![vec![Span::NULL; chunk.len()]; self.width]);
        while let Some(row) = rows.next(&mut chunk, text.len(), context) {
            let trimmed = String::from_utf8_lossy(chunk.value(row, self.column));
            // A continuation may have added to the one and not to the other.
            let whole = self.untrimmed.map(|column| String::from_utf8_lossy(chunk.value(row, column)));
            let whole = whole.filter(|whole| !trimmed.is_empty() && whole.contains(&*trimmed));
            let mut columns = columns.iter_mut();
            let outcome = self.splitter.split(&whole.unwrap_or(trimmed), |value| {
                text.extend_from_slice(value);
                let span = Span::new(base + text.len() - value.len()..base + text.len());
                if let Some(column) = columns.next() {
                    column[row] = span;
                }
            });
            if let Err(mut why) = outcome {
                // They count within the value, and would mislead beside a line's number.
                why.place.positions = None;
                rows.reject(&chunk, row, why.place.field.clone().as_deref(), why, context);
            }
        }
        chunk.text.append(&mut text);
        columns.iter_mut().for_each(|column| column.truncate(chunk.len()));
        chunk.columns.append(&mut columns);
        Ok(Some(rows.keep_good(chunk)))
    }
}
