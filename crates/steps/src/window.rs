//! `running_total`, `share` and `previous`. Rows are sorted into their groups, given their values, and sorted back.

use fanfold_core::{Chunk, Origin, pack_value, packed_values};
use fanfold_protocol::Diagnostic;
use fanfold_values::{Accumulator, Aggregation, Expr, Inputs};

use crate::key::Key;
use crate::operator::{Context, Operator, Pull, ROWS_AT_A_TIME};
use crate::sorter::Sorter;

/// What ends a key. For a share, each row's value comes ahead of all its group's rows, so that their sum is known.
const AHEAD: u8 = 0;
const ROW: u8 = 1;

/// Each aggregation is of the column's sum.
pub enum Function {
    RunningTotal(Aggregation),
    /// The expression is over the value and that sum.
    Share(Aggregation, Expr),
    Previous,
}

pub struct Window {
    function: Function,
    name: String,
    column: usize,
    key: Key,
    /// Each row after its number.
    by_key: Sorter,
    rows: u64,
    by_number: Sorter,
    group: Group,
}

#[derive(Default)]
struct Group {
    key: Vec<u8>,
    sum: [Accumulator; 1],
    previous: Vec<u8>,
}

impl Window {
    pub fn new(function: Function, name: &str, column: usize, key: Key, room: usize) -> Self {
        let [by_key, by_number] = [room / 2; 2].map(Sorter::new);
        Self { function, name: name.into(), column, key, by_key, rows: 0, by_number, group: Group::default() }
    }
}

impl Function {
    /// For the group's next row, which has `value`.
    fn next(&self, value: &[u8], group: &mut Group) -> Result<Vec<u8>, Diagnostic> {
        let total = |sum: &Aggregation, group: &Group| {
            sum.results(&group.sum).map(|(mut results, _)| results.remove(0)).map_err(|(_, why)| why)
        };
        match self {
            Self::RunningTotal(sum) => {
                sum.add(&mut group.sum, std::iter::once(value));
                total(sum, group)
            }
            Self::Share(sum, share) => {
                let (total, mut text) = (total(sum, group)?, Vec::new());
                share.evaluate(&Inputs::new(&|slot| [value, &total][slot], 0))?.append_to(&mut text);
                Ok(text)
            }
            Self::Previous => Ok(std::mem::replace(&mut group.previous, value.into())),
        }
    }
}

impl Operator for Window {
    fn push(&mut self, chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let mut key = Vec::new();
        for row in 0..chunk.len() {
            self.key.of(&chunk, row).clone_into(&mut key);
            if matches!(self.function, Function::Share(..)) {
                key.push(AHEAD);
                self.by_key.add(&key, context.scratch, |out| out.extend_from_slice(chunk.value(row, self.column)))?;
                key.pop();
            }
            key.push(ROW);
            self.rows += 1;
            self.by_key.add(&key, context.scratch, |out| {
                out.extend(self.rows.to_be_bytes());
                chunk.pack(row, out);
            })?;
        }
        Ok(None)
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
                return self.by_number.pull(context.columns.len() + 1, context.scratch);
            };
            let (end, key) = entry.key().split_last().expect("each key has its end");
            if key != self.group.key {
                self.group = Group { key: key.into(), ..Group::default() };
            }
            if let (AHEAD, Function::Share(sum, _)) = (*end, &self.function) {
                sum.add(&mut self.group.sum, std::iter::once(entry.row()));
            } else {
                let (number, row) = entry.numbered_row();
                match self.function.next(packed_values(row).nth(self.column).unwrap_or_default(), &mut self.group) {
                    Ok(value) => self.by_number.add(number, context.scratch, |out| {
                        out.extend_from_slice(row);
                        pack_value(&value, out);
                    })?,
                    Err(why) => context.reject(Origin::of(row), Some(&self.name), why, String::new()),
                }
            }
            self.by_key.advance(context.scratch)?;
        }
        Ok(Pull::Working)
    }
}
