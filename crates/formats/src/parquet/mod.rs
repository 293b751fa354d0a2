//! One table as Parquet, each column in the narrowest usual type that holds all its values exactly.
//!
//! Only the whole table tells a number's or a time's type, so those columns wait as text. The others are encoded a row
//! group at a time, and wait compressed. Pages end by the rows alone, so where batches end does not show in the file.

mod pages;
mod storage;
mod thrift;

use std::collections::VecDeque;

use fanfold_core::{Batch, Kept, Scratch, Table};
use fanfold_mapping::FieldType;
use fanfold_protocol::Diagnostic;
use fanfold_values::{Column, Span};

use crate::held::{Measure, pack, values};
use crate::helpers::Helpers;
use crate::spool::Spool;
use crate::writer::Writer;
use pages::{Description, encode};
use storage::Storage;
use thrift::write_struct;

const MAGIC: &[u8] = b"PAR1";
/// A row group is in memory until its last row. It ends at about this size.
const GROUP_BYTES: usize = 32 << 20;
/// All columns' pages end at the same row, when they have this size on average.
const PAGE_BYTES: usize = 128 << 10;
/// What a value counts for in those sizes, besides its text.
const VALUE_BYTES: usize = 8;

/// One column, while rows come.
#[derive(Default)]
struct OpenColumn {
    /// Those of the row group being filled.
    values: Vec<u8>,
    measure: Measure,
    /// Whether it has a datetime whose nanoseconds since 1970 would not fit in 64 bits.
    has_far_date: bool,
}

/// A row group that waits for the last row.
struct Group {
    page_rows: Vec<usize>,
    /// Each column's pages, or else its held values.
    columns: Vec<(Kept, Option<Description>)>,
}

pub struct Parquet {
    table: Table,
    spans: Vec<Vec<Span>>,
    columns: Vec<OpenColumn>,
    helpers: Helpers,
    /// The rows and the bytes of the page being filled, and of the earlier pages of its group.
    page: (usize, usize),
    group: (Vec<usize>, usize),
    groups: VecDeque<Group>,
    rows: u64,
    /// From the last row until the file is whole.
    footer: Option<Footer>,
}

#[derive(Default)]
struct Footer {
    storages: Vec<Storage>,
    /// The descriptions of the row groups that are written, their number and their rows.
    groups: Vec<u8>,
    group_count: usize,
    rows: u64,
    offset: u64,
}

impl OpenColumn {
    fn new(column: &Column) -> Self {
        Self { measure: Measure::new(column), ..Self::default() }
    }

    fn storage(&self, column: &Column) -> Storage {
        Storage::new(column, &self.measure, self.has_far_date)
    }

    /// Gives the row group's pages, unless its values must wait.
    fn end_group(&mut self, column: &Column, page_rows: &[usize]) -> Option<(Vec<u8>, Description)> {
        if !Storage::must_be_measured(column) {
            return Some(encode(self.storage(column), &self.values, page_rows));
        }
        self.measure.add_all(values(&self.values), column.column_type);
        let has_far_date = |value: &[u8]| !value.is_empty() && !(b"1678".as_slice()..b"2262").contains(&value);
        self.has_far_date |= column.column_type == FieldType::Datetime && values(&self.values).any(has_far_date);
        None
    }
}

impl Parquet {
    pub fn new(table: Table) -> Self {
        Self {
            columns: table.columns.iter().map(OpenColumn::new).collect(),
            helpers: Helpers::default(),
            spans: Vec::new(),
            page: (0, 0),
            group: (Vec::new(), 0),
            groups: VecDeque::new(),
            rows: 0,
            footer: None,
            table,
        }
    }

    fn end_page(&mut self) {
        let (rows, bytes) = std::mem::take(&mut self.page);
        self.group.0.push(rows);
        self.group.1 += bytes;
    }

    fn end_group(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        let page_rows = std::mem::take(&mut self.group).0;
        let columns = self.columns.iter_mut().zip(&self.table.columns);
        let ended = self.helpers.map(columns, |(open, column)| open.end_group(column, &page_rows));
        let columns = ended.into_iter().zip(&mut self.columns).map(|(encoded, open)| {
            let kept = match encoded {
                Some((pages, description)) => (scratch.keep(pages)?, Some(description)),
                None => (scratch.keep(open.values.as_slice())?, None),
            };
            open.values.clear();
            Ok(kept)
        });
        self.groups.push_back(Group { columns: columns.collect::<Result<_, Diagnostic>>()?, page_rows });
        Ok(())
    }

    fn write_group(
        &mut self,
        group: Group,
        footer: &mut Footer,
        out: &mut Spool,
        scratch: &mut Scratch,
    ) -> Result<(), Diagnostic> {
        let (mut waiting, mut ready) = (Vec::new(), Vec::new());
        for ((kept, description), &storage) in group.columns.into_iter().zip(&footer.storages) {
            ready.push(match description {
                Some(description) => Some((kept, description)),
                None => {
                    waiting.push((storage, scratch.fetch(kept)?));
                    None
                }
            });
        }
        let encoded = self.helpers.map(waiting.into_iter(), |(storage, held)| encode(storage, &held, &group.page_rows));
        let (start, mut unpacked, mut chunks, mut encoded) = (footer.offset, 0, Vec::new(), encoded.into_iter());
        for (ready, column) in ready.into_iter().zip(&self.table.columns) {
            let description = match ready {
                Some((pages, description)) => out.push(pages, description.packed, scratch).map(|()| description)?,
                None => {
                    let (mut pages, description) = encoded.next().expect("each waiting column was encoded");
                    out.tail.append(&mut pages);
                    description
                }
            };
            write_struct(&mut chunks, |chunk| description.write(&column.name, footer.offset, chunk));
            (footer.offset, unpacked) = (footer.offset + description.packed, unpacked + description.unpacked);
        }
        let rows = group.page_rows.iter().sum::<usize>() as u64;
        write_struct(&mut footer.groups, |group| {
            group.list_of_structs(1, self.columns.len(), &chunks).i64(2, unpacked).i64(3, rows);
            group.i64(5, start).i64(6, footer.offset - start);
        });
        (footer.group_count, footer.rows) = (footer.group_count + 1, footer.rows + rows);
        Ok(())
    }

    fn write_footer(&self, footer: &Footer, out: &mut Vec<u8>) {
        let (start, width, mut schema, mut orders) = (out.len(), self.columns.len(), Vec::new(), Vec::new());
        write_struct(&mut schema, |root| _ = root.binary(4, b"schema").i32(5, width));
        for (storage, column) in footer.storages.iter().zip(&self.table.columns) {
            write_struct(&mut schema, |element| storage.describe(&column.name, element));
            // Its statistics go by its type's order.
            write_struct(&mut orders, |order| _ = order.empty(1));
        }
        write_struct(out, |file| {
            file.i32(1, 1).list_of_structs(2, width + 1, &schema).i64(3, footer.rows);
            file.list_of_structs(4, footer.group_count, &footer.groups);
            file.binary(6, concat!("fanfold version ", env!("CARGO_PKG_VERSION")).as_bytes());
            file.list_of_structs(7, width, &orders);
        });
        out.extend(((out.len() - start) as u32).to_le_bytes().iter().chain(MAGIC));
    }
}

impl Writer for Parquet {
    fn take_helpers(&mut self, helpers: Helpers) {
        self.helpers = helpers;
    }

    fn write(&mut self, batch: &Batch, _: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        let mut sizes = vec![0; self.table.gather(batch, &mut self.spans)];
        for spans in &self.spans {
            sizes.iter_mut().zip(spans).for_each(|(size, span)| *size += span.len() + VALUE_BYTES);
        }
        let (full, mut start) = (GROUP_BYTES.min(PAGE_BYTES.saturating_mul(self.columns.len())), 0);
        while start < sizes.len() {
            let mut end = start;
            while end < sizes.len() && self.page.1 < full {
                (self.page, end) = ((self.page.0 + 1, self.page.1 + sizes[end]), end + 1);
            }
            for (open, spans) in self.columns.iter_mut().zip(&self.spans) {
                let mut values = std::mem::take(&mut open.values);
                spans[start..end].iter().for_each(|&span| pack(batch.padded(span), &mut values));
                open.values = values;
            }
            if self.page.1 >= full {
                self.end_page();
            }
            if self.group.1 >= GROUP_BYTES {
                self.end_group(scratch)?;
            }
            start = end;
        }
        self.rows += sizes.len() as u64;
        Ok(())
    }

    fn finish(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        if self.page.0 > 0 {
            self.end_page();
        }
        if !self.group.0.is_empty() {
            self.end_group(scratch)?;
        }
        let storages = self.columns.iter().zip(&self.table.columns).map(|(open, column)| open.storage(column));
        self.footer = Some(Footer { storages: storages.collect(), offset: MAGIC.len() as u64, ..Footer::default() });
        out.tail.extend_from_slice(MAGIC);
        Ok(())
    }

    fn write_held(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<Option<f64>, Diagnostic> {
        let Some(mut footer) = self.footer.take() else { return Ok(None) };
        let Some(group) = self.groups.pop_front() else {
            self.write_footer(&footer, &mut out.tail);
            return Ok(Some(1.0));
        };
        self.write_group(group, &mut footer, out, scratch)?;
        Ok(Some(self.footer.insert(footer).rows as f64 / self.rows as f64))
    }
}
