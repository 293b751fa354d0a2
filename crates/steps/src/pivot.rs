//! `pivot`: an aggregate by its rows and its columns, whose groups are then laid side by side.
//!
//! Steps are planned before any data is read, so columns that only the data tell cannot be named by later ones. They
//! travel packed in one hidden column, which the pipeline unpacks on the way out.

use fanfold_core::{Chunk, Origin, pack_value};
use fanfold_protocol::Diagnostic;
use fanfold_values::{Expr, Inputs, Span, quote};

use crate::aggregate::Aggregate;
use crate::key::Key;
use crate::operator::{Context, Operator, Pull};
use crate::value_list::{ValueList, name_of};

/// Marks the groups that are over a whole row.
const WHOLE: &[u8] = b"true";

pub struct Pivot {
    /// By the row's columns, the mark, and the value that goes across.
    pub groups: Aggregate,
    pub across: Expr,
    pub values: ValueList,
    /// Empty if the data tell the columns.
    pub listed: Vec<String>,
    pub has_total: bool,
    /// Of the row's columns among the groups'.
    pub row_key: Key,
    pub spreading: Spreading,
}

/// How far the groups have been spread over the columns of their rows.
#[derive(Default)]
pub struct Spreading {
    /// The column of each of the values.
    columns: Vec<usize>,
    groups: Chunk,
    next: usize,
    open: Option<Row>,
}

struct Row {
    key: Vec<u8>,
    origin: Origin,
    /// Its own columns, each cell, and the total.
    values: Vec<Vec<u8>>,
}

impl Pivot {
    fn own_width(&self) -> usize {
        self.row_key.parts.len()
    }

    fn across_in(&self, chunk: &mut Chunk) -> Result<Vec<Span>, Diagnostic> {
        if let Some(column) = self.across.as_slot() {
            return Ok(chunk.columns[column].clone());
        }
        let of_row = |row| {
            let mut text = Vec::new();
            self.across.evaluate(&Inputs::new(&|column| chunk.value(row, column), 0))?.append_to(&mut text);
            Ok(text)
        };
        let texts: Vec<Vec<u8>> = (0..chunk.len()).map(of_row).collect::<Result<_, Diagnostic>>()?;
        Ok(texts.iter().map(|text| chunk.add(text)).collect())
    }

    fn give(&self, Row { origin, values, .. }: Row, chunk: &mut Chunk) {
        let (own, rest) = values.split_at(self.own_width());
        let (cells, total) = rest.split_at(rest.len() - usize::from(self.has_total));
        let mut packed = [Vec::new()];
        origin.pack(&mut packed[0]);
        cells.iter().for_each(|cell| pack_value(cell, &mut packed[0]));
        let cells = if self.listed.is_empty() { &packed } else { cells };
        chunk.push(origin, own.iter().chain(cells).chain(total).map(Vec::as_slice));
    }

    fn spread_next(&mut self, chunk: &mut Chunk, context: &Context) -> Result<(), Diagnostic> {
        let (own, cells) = (self.own_width(), self.listed.len().max(self.values.names.len()));
        let (groups, group) = (&self.spreading.groups, self.spreading.next);
        let key = self.row_key.of(groups, group).to_vec();
        if let Some(finished) = self.spreading.open.take_if(|row| row.key != key) {
            self.give(finished, chunk);
        }
        let row = self.spreading.open.get_or_insert_with(|| {
            let mut values = Vec::from_iter((0..own).map(|column| groups.value(group, column).to_vec()));
            values.resize(own + cells + usize::from(self.has_total), Vec::new());
            Row { key, origin: groups.origins[group], values }
        });
        let column = match groups.value(group, own) {
            WHOLE => cells,
            _ => self.spreading.columns[self.values.place(groups.value(group, own + 1), context)?],
        };
        row.values[own + column] = groups.value(group, own + 2).into();
        self.spreading.next += 1;
        Ok(())
    }

    fn columns_of_values(&self) -> Vec<usize> {
        let (names, mut columns) = (&self.values.names, vec![0; self.values.names.len()]);
        for (rank, place) in self.values.sorted().into_iter().enumerate() {
            columns[place] = self.listed.iter().position(|name| *name == names[place]).unwrap_or(rank);
        }
        columns
    }
}

impl Operator for Pivot {
    fn push(&mut self, mut chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let width = context.columns.len();
        // Rows that were left over have the two columns already.
        if chunk.columns.len() == width {
            let across = self.across_in(&mut chunk)?;
            chunk.columns.extend([vec![Span::NULL; chunk.len()], across]);
        }
        let (mut operands, good) = self.groups.operands(&mut chunk, context);
        let mut rows = Vec::new();
        for row in good {
            let value = chunk.value(row, width + 1);
            if self.listed.is_empty() || self.listed.contains(&name_of(value)) {
                self.values.place(value, context)?;
                rows.push(row);
            } else {
                let why = format!("the pivot has no column for {}. Add it to the list.", quote(&name_of(value)));
                context.reject_row(&chunk, row, None, why.into());
            }
        }
        self.groups.add(&chunk, &operands, &rows, context)?;
        if self.has_total {
            for (nth, value) in [chunk.add(WHOLE), Span::NULL].into_iter().enumerate() {
                chunk.columns[width + nth].fill(value);
                operands[self.own_width() + nth].fill(value);
            }
            self.groups.add(&chunk, &operands, &rows, context)?;
        }
        Ok(None)
    }

    fn pull(&mut self, has_ended: bool, context: &mut Context) -> Result<Pull, Diagnostic> {
        let cells = self.listed.len().max(1);
        let mut chunk = Chunk::new(self.own_width() + cells + usize::from(self.has_total));
        if self.spreading.next == self.spreading.groups.len() {
            match self.groups.pull(has_ended, context)? {
                Pull::Chunk(groups) => {
                    self.spreading = Spreading {
                        columns: self.columns_of_values(),
                        groups,
                        next: 0,
                        open: self.spreading.open.take(),
                    };
                }
                Pull::Nothing if let Some(last) = self.spreading.open.take() => self.give(last, &mut chunk),
                other => return Ok(other),
            }
        }
        while self.spreading.next < self.spreading.groups.len() && !chunk.is_full() {
            self.spread_next(&mut chunk, context)?;
        }
        Ok(if chunk.is_empty() { Pull::Working } else { Pull::Chunk(chunk) })
    }

    fn found_columns(&self) -> Vec<String> {
        self.values.sorted().into_iter().map(|place| self.values.names[place].clone()).collect()
    }
}
