//! Values that wait in scratch for their table's last row. Excel wants its widths before the rows, and Parquet its
//! types, and only the whole table tells them.

use fanfold_core::{Batch, Scratch, Table};
use fanfold_mapping::FieldType;
use fanfold_protocol::Diagnostic;
use fanfold_values::{Column, Padded};

use crate::Spool;

/// A length of this or more follows in four bytes.
const LONG: u8 = u8::MAX;

/// The most that any value of a column has.
#[derive(Clone, Debug, Default)]
pub struct Measure {
    pub bytes: usize,
    /// Digits before and after the point.
    pub whole: usize,
    pub scale: usize,
}

pub struct HeldTable {
    pub table: Table,
    pub measures: Vec<Measure>,
    pub rows: u64,
    spool: Spool,
}

impl HeldTable {
    pub fn new(table: Table) -> Self {
        Self { measures: table.columns.iter().map(Measure::new).collect(), table, rows: 0, spool: Spool::default() }
    }

    pub fn add(&mut self, batch: &Batch, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        let (mut rows, out) = (self.table.rows(batch), &mut self.spool.tail);
        for row in batch.good_rows().filter(|row| self.table.takes(row)) {
            for ((value, measure), column) in rows.values(row).zip(&mut self.measures).zip(&self.table.columns) {
                pack(value, out);
                measure.add(value.bytes(), column.column_type);
            }
            self.rows += 1;
        }
        self.spool.park(scratch)
    }

    /// Replaces `piece` with the next whole rows, for [`values`], and says whether there were any.
    pub fn take(&mut self, piece: &mut Vec<u8>, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        self.spool.take(piece, scratch)
    }
}

impl Measure {
    pub fn new(column: &Column) -> Self {
        Self { scale: column.least_scale, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, value: &[u8], column_type: FieldType) {
        self.bytes = self.bytes.max(value.len());
        if matches!(column_type, FieldType::Integer | FieldType::Decimal | FieldType::Time | FieldType::Datetime) {
            let has_point = column_type != FieldType::Integer;
            let point = value.iter().rposition(|&byte| has_point && byte == b'.').unwrap_or(value.len());
            let lead =
                if value.starts_with(b"-0") { 2 } else { usize::from(matches!(value.first(), Some(b'-' | b'0'))) };
            self.whole = self.whole.max(point - lead);
            self.scale = self.scale.max(value.len().saturating_sub(point + 1));
        }
    }
}

/// Appends a value, for [`values`].
#[inline]
pub fn pack(value: Padded, out: &mut Vec<u8>) {
    pack_length(value.len(), out);
    value.append_to(out);
}

#[inline]
pub fn pack_length(len: usize, out: &mut Vec<u8>) {
    match u8::try_from(len) {
        Ok(short) if short < LONG => out.push(short),
        _ => out.extend([LONG].into_iter().chain((len as u32).to_le_bytes())),
    }
}

/// The values in a piece, row after row. An empty one is null.
pub fn values(mut piece: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let len = match *piece.split_off_first()? {
            LONG => u32::from_le_bytes(*piece.split_off(..4)?.first_chunk()?) as usize,
            short => short.into(),
        };
        piece.split_off(..len)
    })
}
