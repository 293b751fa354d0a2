//! One table as Parquet, each column in the narrowest usual type that holds all its values exactly.
//!
//! Only the whole table tells a number's or a time's type, so those columns wait as text. The others are encoded a row
//! group at a time, and wait compressed. Pages end by the rows alone, so where batches end does not show in the file.
//!
//! The numbers that are passed to `thrift::Fields` are those of the fields in the format's `parquet.thrift`.

mod pages;
mod storage;
mod thrift;

use std::collections::VecDeque;
use std::ops::Range;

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
/// The years whose nanoseconds since 1970 all fit in 64 bits.
const NEAR_YEARS: Range<&[u8]> = b"1678"..b"2262";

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
    columns: Vec<ColumnChunk<Kept>>,
}

/// One column of a row group.
enum ColumnChunk<T> {
    /// Its pages were made when the group ended.
    Early(Kept, Description),
    /// Its type waits for the last row. `T` is its values, and in the end its pages.
    Late(T),
}

pub struct Parquet {
    table: Table,
    spans: Vec<Vec<Span>>,
    columns: Vec<OpenColumn>,
    helpers: Helpers,
    /// The rows and the bytes of the page being filled.
    page_rows: usize,
    page_bytes: usize,
    /// The rows of each earlier page of its group, and the bytes of them all.
    group_pages: Vec<usize>,
    group_bytes: usize,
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
        let is_far = |value: &[u8]| !value.is_empty() && !NEAR_YEARS.contains(&value);
        self.has_far_date |= column.column_type == FieldType::Datetime && values(&self.values).any(is_far);
        None
    }
}

impl Parquet {
    pub fn new(table: Table) -> Self {
        Self {
            columns: table.columns.iter().map(OpenColumn::new).collect(),
            helpers: Helpers::default(),
            spans: Vec::new(),
            page_rows: 0,
            page_bytes: 0,
            group_pages: Vec::new(),
            group_bytes: 0,
            groups: VecDeque::new(),
            rows: 0,
            footer: None,
            table,
        }
    }

    fn end_page(&mut self) {
        self.group_pages.push(std::mem::take(&mut self.page_rows));
        self.group_bytes += std::mem::take(&mut self.page_bytes);
    }

    fn end_group(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        let page_rows = std::mem::take(&mut self.group_pages);
        self.group_bytes = 0;
        let columns = self.columns.iter_mut().zip(&self.table.columns);
        let ended = self.helpers.map(columns, |(open, column)| open.end_group(column, &page_rows));
        let columns = ended.into_iter().zip(&mut self.columns).map(|(encoded, open)| {
            let kept = match encoded {
                Some((pages, description)) => ColumnChunk::Early(scratch.keep(pages)?, description),
                None => ColumnChunk::Late(scratch.keep(open.values.as_slice())?),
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
        // Only this thread can reach scratch, so values are fetched before the helpers encode them.
        let fetch = |chunk| match chunk {
            ColumnChunk::Early(pages, description) => Ok(ColumnChunk::Early(pages, description)),
            ColumnChunk::Late(values) => scratch.fetch(values).map(ColumnChunk::Late),
        };
        let fetched: Vec<_> = group.columns.into_iter().map(fetch).collect::<Result<_, _>>()?;
        let encoded = self.helpers.map(fetched.into_iter().zip(&footer.storages), |(chunk, &storage)| match chunk {
            ColumnChunk::Early(pages, description) => ColumnChunk::Early(pages, description),
            ColumnChunk::Late(values) => ColumnChunk::Late(encode(storage, &values, &group.page_rows)),
        });

        let (start, mut unpacked, mut chunks) = (footer.offset, 0, Vec::new());
        for (chunk, column) in encoded.into_iter().zip(&self.table.columns) {
            let description = match chunk {
                ColumnChunk::Early(pages, description) => {
                    out.push(pages, description.packed, scratch)?;
                    description
                }
                ColumnChunk::Late((mut pages, description)) => {
                    out.tail.append(&mut pages);
                    description
                }
            };
            write_struct(&mut chunks, |chunk| description.write(&column.name, footer.offset, chunk));
            footer.offset += description.packed;
            unpacked += description.unpacked;
        }
        let rows = group.page_rows.iter().sum::<usize>() as u64;
        write_struct(&mut footer.groups, |group| {
            group.list_of_structs(1, self.columns.len(), &chunks).i64(2, unpacked).i64(3, rows);
            group.i64(5, start).i64(6, footer.offset - start);
        });
        footer.group_count += 1;
        footer.rows += rows;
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
            while end < sizes.len() && self.page_bytes < full {
                self.page_rows += 1;
                self.page_bytes += sizes[end];
                end += 1;
            }
            for (open, spans) in self.columns.iter_mut().zip(&self.spans) {
                let mut values = std::mem::take(&mut open.values);
                spans[start..end].iter().for_each(|&span| pack(batch.padded(span), &mut values));
                open.values = values;
            }
            if self.page_bytes >= full {
                self.end_page();
            }
            if self.group_bytes >= GROUP_BYTES {
                self.end_group(scratch)?;
            }
            start = end;
        }
        self.rows += sizes.len() as u64;
        Ok(())
    }

    fn finish(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        if self.page_rows > 0 {
            self.end_page();
        }
        if !self.group_pages.is_empty() {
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
