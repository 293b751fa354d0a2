//! The steps that need no other row: `filter`, `compute`, `select` and `split`.

use fanfold_core::{Chunk, Patch, Splitter};
use fanfold_mapping::limits;
use fanfold_protocol::{Code, Diagnostic};
use fanfold_values::{Expr, Inputs, Span};

use crate::operator::{Context, Operator};

/// Once a step has added so many bytes to a chunk, it leaves the other rows for later.
const GROWTH: usize = 4 << 20;

/// A chunk's rows while one step works on them.
pub struct Rows<'a> {
    /// How many the step has come to, in all its chunks.
    seen: &'a mut u64,
    is_dropped: Vec<bool>,
}

impl<'a> Rows<'a> {
    pub fn new(seen: &'a mut u64) -> Self {
        Self { seen, is_dropped: Vec::new() }
    }

    /// The next row to work on. `added` is the bytes that those before have made.
    pub fn next(&mut self, chunk: &mut Chunk, added: usize, context: &mut Context) -> Option<usize> {
        let row = self.is_dropped.len();
        if row == chunk.len() || added > GROWTH {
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

    pub fn reject(&mut self, chunk: &Chunk, row: usize, field: Option<&str>, why: Diagnostic, context: &mut Context) {
        self.is_dropped[row] = true;
        context.reject_row(chunk, row, field, why);
    }

    pub fn keep_good(self, mut chunk: Chunk) -> Result<Option<Chunk>, Diagnostic> {
        if self.is_dropped.contains(&true) {
            chunk.pick(&self.good().collect::<Vec<_>>());
        }
        Ok(Some(chunk))
    }
}

/// A column of each expression's values. A row for which one fails is rejected.
pub fn evaluate(
    exprs: &[&Expr],
    name: Option<&str>,
    chunk: &mut Chunk,
    rows: &mut Rows,
    context: &mut Context,
) -> Vec<Vec<Span>> {
    let (base, mut text, mut columns) = (chunk.text.len(), Vec::new(), vec![Vec::new(); exprs.len()]);
    let mut worked_out: Vec<_> = exprs.iter().zip(&mut columns).filter(|(expr, _)| expr.as_slot().is_none()).collect();
    while let Some(row) = rows.next(chunk, text.len(), context) {
        let slots = |column| chunk.value(row, column);
        let (inputs, most, mut is_emptied) = (Inputs::new(&slots, *rows.seen), text.len() + limits::ROW_BYTES, false);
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

pub struct Filter {
    pub test: Expr,
    pub seen: u64,
}

impl Operator for Filter {
    fn push(&mut self, mut chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let mut rows = Rows::new(&mut self.seen);
        while let Some(row) = rows.next(&mut chunk, 0, context) {
            let slots = |column| chunk.value(row, column);
            let inputs = Inputs::new(&slots, *rows.seen);
            match self.test.evaluate(&inputs) {
                Ok(value) => {
                    context.count.emptied += u64::from(inputs.has_emptied(&value));
                    rows.is_dropped[row] = value.truth() != Some(true);
                }
                Err(why) => rows.reject(&chunk, row, None, why, context),
            }
        }
        rows.keep_good(chunk)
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
        let mut rows = Rows::new(&mut self.seen);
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
        rows.keep_good(chunk)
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
        let (mut rows, mut text) = (Rows::new(seen), Vec::new());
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
                columns.next().into_iter().for_each(|column| column[row] = span);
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
        rows.keep_good(chunk)
    }
}
