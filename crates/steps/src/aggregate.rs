//! `aggregate`. Groups are gathered in memory while they fit. The rows of later groups are sorted
//! by key, and gathered one group at a time, so every group sees its rows in their order.

use fanfold_core::{Chunk, Origin, packed_values};
use fanfold_protocol::Diagnostic;
use fanfold_values::{Accumulator, Aggregation, Span};

use crate::key::Key;
use crate::key_table::KeyTable;
use crate::operator::{Context, Operator, Pull};
use crate::row_cursor::{RowCursor, evaluate};
use crate::sorter::Sorter;

/// In one pull. A turn gathers a row or gives a group.
const TURNS_AT_A_TIME: usize = 20_000;

pub struct Aggregate {
    aggregation: Aggregation,
    names: Vec<String>,
    key: Key,
    room: usize,
    rows_seen: u64,
    groups: KeyTable,
    /// Those of each group in turn.
    accumulators: Vec<Accumulator>,
    first_rows: Vec<Origin>,
    /// The bytes of the values that accumulators hold, as those of `min` and `first` do.
    bytes_chosen: usize,
    /// The rows of the groups that came when memory was full.
    later: Sorter,
    /// After the last row: the groups in memory that are yet to be given, the first last.
    pending: Option<Vec<usize>>,
    /// The later group that is being gathered.
    open: Option<(Vec<u8>, Origin, Vec<Accumulator>)>,
}

impl Aggregate {
    pub fn new(aggregation: Aggregation, names: Vec<String>, key: Key, room: usize) -> Self {
        Self {
            aggregation,
            names,
            key,
            room: room / 2,
            rows_seen: 0,
            groups: KeyTable::default(),
            accumulators: Vec::new(),
            first_rows: Vec::new(),
            bytes_chosen: 0,
            later: Sorter::new(room / 4),
            pending: None,
            open: None,
        }
    }

    fn width(&self) -> usize {
        self.aggregation.operands().len()
    }

    fn size(&self) -> usize {
        self.groups.size()
            + self.accumulators.capacity() * size_of::<Accumulator>()
            + self.first_rows.capacity() * size_of::<Origin>()
            + self.bytes_chosen
    }

    fn give(&self, origin: Origin, group: &[Accumulator], chunk: &mut Chunk, context: &mut Context) {
        match self.aggregation.results(group) {
            Ok((values, is_emptied)) => {
                context.count.emptied += u64::from(is_emptied);
                chunk.push(origin, values.iter().map(Vec::as_slice));
            }
            Err((place, why)) => {
                let why = format!("in the group that starts here, {why}");
                context.reject(origin, place.map(|place| self.names[place].as_str()), why.into(), String::new());
            }
        }
    }

    fn in_key_order(&mut self) -> Vec<usize> {
        // With nothing to group by, even no rows make one group.
        if self.key.parts.is_empty() && self.first_rows.is_empty() {
            self.groups.add(&[]);
            self.first_rows.push(Origin::default());
            self.accumulators.resize_with(self.width(), Accumulator::default);
        }
        let mut order: Vec<usize> = (0..self.first_rows.len()).collect();
        order.sort_unstable_by_key(|&group| std::cmp::Reverse(self.groups.keys.get(group)));
        order
    }

    /// Works out a column for each term, and gives those with the rows for which that could be done.
    pub fn operands(&mut self, chunk: &mut Chunk, context: &mut Context) -> (Vec<Vec<Span>>, Vec<usize>) {
        let mut rows = RowCursor::new(&mut self.rows_seen);
        let operands = evaluate(&Vec::from_iter(self.aggregation.operands()), None, chunk, &mut rows, context);
        (operands, rows.good().collect())
    }

    pub fn add(
        &mut self,
        chunk: &Chunk,
        operands: &[Vec<Span>],
        rows: &[usize],
        context: &mut Context,
    ) -> Result<(), Diagnostic> {
        let width = self.width();
        for &row in rows {
            let values = operands.iter().map(|column| &chunk.text[column[row].range()]);
            let has_room = self.first_rows.is_empty() || self.size() < self.room;
            let key = self.key.of(chunk, row);
            let group = match self.groups.find(key) {
                Some(group) => group,
                None if has_room => {
                    self.first_rows.push(chunk.origins[row].without_text());
                    self.accumulators.resize_with(self.accumulators.len() + width, Accumulator::default);
                    self.groups.add(key)
                }
                None => {
                    self.later.add(key, context.scratch, |out| {
                        chunk.origins[row].pack(out);
                        values.for_each(|value| fanfold_core::pack_value(value, out));
                    })?;
                    continue;
                }
            };
            self.bytes_chosen += self.aggregation.add(&mut self.accumulators[group * width..][..width], values);
        }
        Ok(())
    }
}

impl Operator for Aggregate {
    fn push(&mut self, mut chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let (operands, rows) = self.operands(&mut chunk, context);
        self.add(&chunk, &operands, &rows, context)?;
        Ok(None)
    }

    fn pull(&mut self, has_ended: bool, context: &mut Context) -> Result<Pull, Diagnostic> {
        if !has_ended {
            return Ok(Pull::Nothing);
        }
        if !self.later.prepare(context.scratch)? {
            return Ok(Pull::Working);
        }
        let (mut chunk, width) = (Chunk::new(self.names.len()), self.width());
        let mut pending = self.pending.take().unwrap_or_else(|| self.in_key_order());
        let mut has_more = true;
        for _ in 0..TURNS_AT_A_TIME {
            let next = self.later.peek();
            if let Some((_, origin, group)) = self.open.take_if(|(key, ..)| next.is_none_or(|next| next.key() != key)) {
                self.give(origin, &group, &mut chunk, context);
            } else if let Some(group) =
                pending.pop_if(|group| next.is_none_or(|next| self.groups.keys.get(*group) < next.key()))
            {
                self.give(self.first_rows[group], &self.accumulators[group * width..][..width], &mut chunk, context);
            } else if let Some(next) = next {
                let fresh = || (next.key().into(), Origin::of(next.row()), vec![Accumulator::default(); width]);
                self.aggregation.add(&mut self.open.get_or_insert_with(fresh).2, packed_values(next.row()));
                self.later.advance(context.scratch)?;
            } else {
                has_more = false;
            }
            if !has_more || chunk.is_full() {
                break;
            }
        }
        self.pending = Some(pending);
        Ok(Pull::of(chunk, has_more))
    }
}
