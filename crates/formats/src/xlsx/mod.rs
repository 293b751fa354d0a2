//! An Excel workbook: a sheet for each table and each listing, and more where one has too many rows.
//!
//! A sheet states its columns' widths before its rows, so rows are held until the last has come. Then one thread goes
//! through them in order, numbering them and adding up subtotals, and cuts them into blocks. Helpers make the blocks
//! into XML and deflate them side by side. So whatever depends on earlier rows belongs in `TableSheet::add_row`, and
//! not in `TableSheet::write_row`. Text stands in its cell, since a table of shared strings would grow without bound.

mod block;
mod book;
mod cells;
mod columns;
pub mod cover;
mod listing;
mod package;
mod packer;
mod preamble;
mod sheet;
mod styles;
mod table;

use std::collections::VecDeque;

use fanfold_core::{Batch, Scratch, Table};
use fanfold_mapping::Workbook;
use fanfold_protocol::{Diagnostic, thousands};

pub use listing::{Cell, Listing};
pub use styles::Look;

use crate::held::HeldTable;
use crate::helpers::Helpers;
use crate::spool::Spool;
use crate::writer::Writer;
use book::{Book, Content};
use columns::SheetOptions;
use cover::Cover;
use table::TableSheet;

/// The UTF-16 units that Excel holds in a cell.
const CELL_UNITS: usize = 32_767;

pub struct Xlsx {
    workbook: Workbook,
    tables: Vec<(HeldTable, SheetOptions)>,
    cover: Cover,
    /// After the last row: what is yet to be written.
    contents: VecDeque<Content>,
    book: Book,
    piece: Vec<u8>,
    rows_written: u64,
    rows_held: u64,
}

impl Xlsx {
    pub fn new(tables: Vec<Table>, workbook: &Workbook) -> Result<Self, Diagnostic> {
        let held = |table: Table| {
            SheetOptions::new(&table.name, &table.columns, workbook).map(|options| (HeldTable::new(table), options))
        };
        Ok(Self {
            workbook: workbook.clone(),
            tables: tables.into_iter().map(held).collect::<Result<_, _>>()?,
            cover: Cover::default(),
            contents: VecDeque::new(),
            book: Book::default(),
            piece: Vec::new(),
            rows_written: 0,
            rows_held: 0,
        })
    }
}

/// Excel would cut a longer text short, and call the file damaged.
fn check_lengths(held: &HeldTable, batch: &Batch) -> Result<(), Diagnostic> {
    if held.measures.iter().all(|measure| measure.bytes <= CELL_UNITS) {
        return Ok(());
    }
    let mut rows = held.table.rows(batch);
    let all = batch.good_lines().flat_map(|line| batch.rows_of(line).iter().map(move |row| (line, row)));
    for (line, row) in all.filter(|(_, row)| held.table.takes(row)) {
        if let Some(column) = rows
            .values(row)
            .position(|value| value.len() > CELL_UNITS && value.as_str().encode_utf16().count() > CELL_UNITS)
        {
            let message = format!(
                "an Excel cell holds at most {} characters. Choose another format, or a shorter field.",
                thousands(CELL_UNITS as u64)
            );
            return Err(Diagnostic::data(line.number, message).in_field(Some(&held.table.columns[column].name)));
        }
    }
    Ok(())
}

impl Writer for Xlsx {
    fn write(&mut self, batch: &Batch, _: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        for (held, _) in &mut self.tables {
            held.add(batch, scratch)?;
            check_lengths(held, batch)?;
        }
        Ok(())
    }

    fn take_helpers(&mut self, helpers: Helpers) {
        self.book.helpers = helpers;
    }

    fn take_cover(&mut self, cover: &mut Cover) {
        self.cover = Cover {
            above: cover.above.clone(),
            files: cover.files.clone(),
            listings: std::mem::take(&mut cover.listings),
        };
    }

    fn finish(&mut self, _: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        for (held, options) in self.tables.drain(..) {
            let above = self.cover.above.remove(&held.table.name).unwrap_or_default();
            let mut table = TableSheet::new(&held, options, above, &self.workbook, &mut self.book.styles);
            table.files = self.cover.files.remove(&held.table.name);
            self.rows_held += held.rows;
            self.contents.push_back(Content::Table(held, Box::new(table)));
        }
        self.rows_held += self.cover.listings.iter().map(|listing| listing.count).sum::<u64>();
        self.contents.extend(self.cover.listings.drain(..).map(Content::Listing));
        Ok(())
    }

    fn write_held(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<Option<f64>, Diagnostic> {
        match self.contents.front_mut() {
            None if self.book.zipper.is_closed() => return Ok(None),
            None => self.book.close()?,
            Some(content) if self.book.open.is_none() => self.book.start_sheet(content)?,
            Some(content) => {
                let has_rows = match content {
                    Content::Table(held, _) => held.take(&mut self.piece, scratch),
                    Content::Listing(listing) => listing.rows.take(&mut self.piece, scratch),
                }?;
                if has_rows {
                    self.rows_written += self.book.write_rows(content, &self.piece, &self.workbook)?;
                } else {
                    self.book.end_sheet(content, false, &self.workbook);
                    self.contents.pop_front();
                }
            }
        }
        self.book.zipper.drain_into(&mut out.tail);
        Ok(Some(self.rows_written as f64 / self.rows_held.max(1) as f64))
    }

    fn overflow_sheets(&self) -> u64 {
        self.book.overflow_sheets
    }
}
