//! Rows of one table, on their way through the steps: columns of spans into one buffer, as in a batch.

use fanfold_values::Span;
use fanfold_values::scan::PADDING;

use crate::batch::{Batch, Fate};
use crate::tables::Table;

/// A chunk is full at this size, which keeps it in the processor's cache.
const FULL: usize = 256 << 10;

/// In a packed row, a length of this or more follows in four bytes.
const LONG: u8 = u8::MAX;

/// The line that a row comes from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// The file's place among the job's.
    pub file: u32,
    pub line: u64,
    /// The line's text, until the row is packed.
    pub(crate) text: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Chunk {
    /// Canonical values. Bytes are only ever added.
    pub text: Vec<u8>,
    pub columns: Vec<Vec<Span>>,
    pub origins: Vec<Origin>,
}

impl Origin {
    /// In a packed row: a line's number in six bytes, and a file's in three.
    pub const BYTES: usize = 9;

    pub fn without_text(self) -> Self {
        Self { text: Span::NULL, ..self }
    }

    #[inline]
    pub fn pack(self, out: &mut Vec<u8>) {
        out.extend_from_slice(&(u128::from(self.file) << 48 | u128::from(self.line)).to_le_bytes()[..Self::BYTES]);
    }

    /// Of a packed row.
    #[inline]
    pub fn of(row: &[u8]) -> Self {
        let mut bytes = [0; 16];
        bytes[..Self::BYTES].copy_from_slice(&row[..Self::BYTES]);
        let both = u128::from_le_bytes(bytes);
        Self { file: (both >> 48) as u32, line: both as u64 & ((1 << 48) - 1), text: Span::NULL }
    }
}

#[inline]
fn pack_length(len: usize, out: &mut Vec<u8>) {
    match u8::try_from(len) {
        Ok(short) if short < LONG => out.push(short),
        _ => out.extend([LONG].into_iter().chain((len as u32).to_le_bytes())),
    }
}

/// Appends a value to a packed row, which starts with its [`Origin`].
#[inline]
pub fn pack_value(value: &[u8], out: &mut Vec<u8>) {
    pack_length(value.len(), out);
    out.extend_from_slice(value);
}

/// Where each value of a packed row is.
#[inline]
fn packed_spans(row: &[u8]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut end = Origin::BYTES;
    std::iter::from_fn(move || {
        let (start, len) = match *row.get(end)? {
            LONG => (end + 5, u32::from_le_bytes(*row[end + 1..].first_chunk()?) as usize),
            short => (end + 1, short.into()),
        };
        end = start + len;
        Some(start..end)
    })
}

#[inline]
pub fn packed_values(row: &[u8]) -> impl Iterator<Item = &[u8]> {
    packed_spans(row).map(|range| &row[range])
}

impl Chunk {
    pub fn new(width: usize) -> Self {
        Self { columns: vec![Vec::new(); width], ..Self::default() }
    }

    /// A batch's good rows of a table, to which it gives up its text. `with_records` adds a last
    /// column with each row's record, as a fixed-width output has it.
    pub fn take(batch: &mut Batch, table: &Table, file: u32, with_records: bool) -> Self {
        let (mut chunk, mut records) = (Self::default(), Vec::new());
        chunk.origins.reserve(table.gather(batch, &mut chunk.columns));
        for (place, line) in batch.lines.iter().enumerate().filter(|(_, line)| line.fate == Fate::Row) {
            for _ in batch.rows_of(line).iter().filter(|row| table.takes(row)) {
                let text = if batch.raw.is_empty() { line.text } else { Span::NULL };
                chunk.origins.push(Origin { file, line: line.number, text });
                records.extend(with_records.then_some(place));
            }
        }
        chunk.text = std::mem::take(&mut batch.text);
        if with_records {
            let records = records.into_iter().map(|place| chunk.add(batch.fixed_record(place))).collect();
            chunk.columns.push(records);
        }
        chunk
    }

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    pub fn is_empty(&self) -> bool {
        self.origins.is_empty()
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.text.len() + self.len() * self.columns.len() * size_of::<Span>() >= FULL
    }

    #[inline]
    pub fn value(&self, row: usize, column: usize) -> &[u8] {
        &self.text[self.columns[column][row].range()]
    }

    /// Stores a value, for a column to point at.
    #[inline]
    pub fn add(&mut self, value: &[u8]) -> Span {
        self.text.extend_from_slice(value);
        Span::new(self.text.len() - value.len()..self.text.len())
    }

    pub fn push<'a>(&mut self, origin: Origin, values: impl IntoIterator<Item = &'a [u8]>) {
        self.origins.push(origin.without_text());
        for (column, value) in values.into_iter().enumerate() {
            let span = self.add(value);
            self.columns[column].push(span);
        }
    }

    /// Keeps these rows, in this order.
    pub fn pick(&mut self, rows: &[usize]) {
        self.origins = rows.iter().map(|&row| self.origins[row]).collect();
        self.columns.iter_mut().for_each(|column| *column = rows.iter().map(|&row| column[row]).collect());
    }

    /// Takes away the rows from `row` on, if there are any.
    pub fn split_off(&mut self, row: usize) -> Option<Self> {
        (row < self.len()).then(|| Self {
            text: self.text.clone(),
            columns: self.columns.iter_mut().map(|column| column.split_off(row)).collect(),
            origins: self.origins.split_off(row),
        })
    }

    /// Keeps these columns, in this order.
    pub fn select(&mut self, columns: &[usize]) {
        self.columns = columns.iter().map(|&column| self.columns[column].clone()).collect();
    }

    /// Appends a row as bytes that stand alone.
    #[inline]
    pub fn pack(&self, row: usize, out: &mut Vec<u8>) {
        self.origins[row].pack(out);
        for span in self.columns.iter().map(|column| column[row]) {
            pack_length(span.len(), out);
            match self.text[span.range().start..].first_chunk::<PADDING>().filter(|_| span.len() <= PADDING) {
                Some(block) => {
                    let end = out.len() + span.len();
                    out.extend_from_slice(block);
                    out.truncate(end);
                }
                None => out.extend_from_slice(&self.text[span.range()]),
            }
        }
    }

    #[inline]
    pub fn push_packed(&mut self, row: &[u8]) {
        let base = self.text.len();
        self.text.extend_from_slice(row);
        self.origins.push(Origin::of(row));
        for (column, range) in self.columns.iter_mut().zip(packed_spans(row)) {
            column.push(Span::new(base + range.start..base + range.end));
        }
    }

    /// What a list of rejects shows of a row: its line, or else the values of these columns.
    pub fn text_of(&self, row: usize, columns: impl Iterator<Item = usize>) -> String {
        let line = &self.text[self.origins[row].text.range()];
        let values =
            || columns.map(|column| String::from_utf8_lossy(self.value(row, column))).collect::<Vec<_>>().join("|");
        if line.is_empty() { values() } else { String::from_utf8_lossy(line).into() }
    }
}
