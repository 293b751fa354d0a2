//! Values that wait in scratch for their table's last row. Excel wants its widths before the rows, and Parquet its
//! types, and only the whole table tells them.

use fanfold_core::{Batch, Scratch, Table};
use fanfold_mapping::FieldType;
use fanfold_protocol::Diagnostic;
use fanfold_values::{Column, Padded, Span};

use crate::spool::Spool;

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
    spans: Vec<Vec<Span>>,
}

impl HeldTable {
    pub fn new(table: Table) -> Self {
        Self {
            measures: table.columns.iter().map(Measure::new).collect(),
            table,
            rows: 0,
            spool: Spool::default(),
            spans: Vec::new(),
        }
    }

    pub fn add(&mut self, batch: &Batch, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        let rows = self.table.gather(batch, &mut self.spans);
        for ((spans, measure), column) in self.spans.iter().zip(&mut self.measures).zip(&self.table.columns) {
            measure.add_all(spans.iter().map(|span| batch.padded(*span).bytes()), column.column_type);
        }
        let mut out = std::mem::take(&mut self.spool.tail);
        (0..rows).for_each(|row| self.spans.iter().for_each(|spans| pack(batch.padded(spans[row]), &mut out)));
        (self.spool.tail, self.rows) = (out, self.rows + rows as u64);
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
    pub fn add_all<'a>(&mut self, values: impl Iterator<Item = &'a [u8]>, column_type: FieldType) {
        let Self { mut bytes, mut whole, mut scale } = *self;
        if !matches!(column_type, FieldType::Integer | FieldType::Decimal | FieldType::Time | FieldType::Datetime) {
            self.bytes = values.fold(bytes, |most, value| most.max(value.len()));
            return;
        }
        let has_point = column_type != FieldType::Integer;
        for value in values {
            let point = if has_point { value.iter().rposition(|&byte| byte == b'.') } else { None };
            let point = point.unwrap_or(value.len());
            let sign = usize::from(value.first() == Some(&b'-'));
            let lead = sign + usize::from(value.get(sign) == Some(&b'0'));
            (bytes, whole) = (bytes.max(value.len()), whole.max(point - lead));
            scale = scale.max(value.len().saturating_sub(point + 1));
        }
        *self = Self { bytes, whole, scale };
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
    std::iter::from_fn(move || take_value(&mut piece))
}

#[inline]
pub fn take_value<'a>(piece: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = match *piece.split_off_first()? {
        LONG => u32::from_le_bytes(*piece.split_off(..4)?.first_chunk()?) as usize,
        short => short.into(),
    };
    piece.split_off(..len)
}
