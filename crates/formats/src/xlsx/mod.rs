//! An Excel workbook: a sheet for each table and each listing, and more where one has too many rows.

mod block;
mod cells;
mod columns;
mod listing;
mod package;
mod sheet;
mod styles;
mod table;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, PoisonError};

use fanfold_core::{Batch, Scratch, Table};
use fanfold_mapping::Workbook;
use fanfold_protocol::{Diagnostic, thousands};

pub use listing::{Cell, Listing};
pub use styles::Look;

use crate::held::{HeldTable, take_value};
use crate::zipper::{LARGE, Zipper};
use crate::{Helpers, Spool, Writer};
use block::{Block, Packer};
use columns::Choices;
use sheet::{Sheet, SheetPlan};
use styles::Styles;
use table::TableSheet;

/// Excel's limits.
const ROWS: u32 = 1 << 20;
const CELL_UNITS: usize = 32_767;
/// Blocks are packed side by side when their values come to this size.
const ROUND_BYTES: usize = 2 << 20;

/// What only the job's end can tell a workbook.
#[derive(Default)]
pub struct Cover {
    /// By table: its title, and the lines under that.
    pub above: BTreeMap<String, Vec<(String, Look)>>,
    /// By table: the files whose rows its total adds together, if they are several.
    pub files: BTreeMap<String, usize>,
    /// The sheets that follow the tables.
    pub listings: Vec<Listing>,
}

enum Content {
    Table(HeldTable, Box<TableSheet>),
    Listing(Listing),
}

pub struct Xlsx {
    workbook: Workbook,
    tables: Vec<(HeldTable, Choices)>,
    cover: Cover,
    /// After the last row: what is yet to be written.
    contents: VecDeque<Content>,
    book: Book,
    piece: Vec<u8>,
    rows_written: u64,
    rows_held: u64,
}

/// What has been written.
#[derive(Default)]
struct Book {
    zipper: Zipper,
    helpers: Helpers,
    /// Those that no thread is using.
    packers: Mutex<Vec<Packer>>,
    styles: Styles,
    sheets: Vec<Sheet>,
    open: Option<Sheet>,
    /// The open sheet's full blocks, and the size of the XML before them.
    blocks: Vec<Block>,
    sheet_bytes: u64,
}

impl Xlsx {
    pub fn new(tables: Vec<Table>, workbook: &Workbook) -> Result<Self, Diagnostic> {
        let held = |table: Table| {
            Choices::new(&table.name, &table.columns, workbook).map(|choices| (HeldTable::new(table), choices))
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

impl Content {
    fn plan(&self) -> &SheetPlan {
        match self {
            Self::Table(_, table) => &table.plan,
            Self::Listing(listing) => &listing.plan,
        }
    }

    /// The rows that a sheet can take, with room for the sums that may follow.
    fn most_rows(&self) -> u32 {
        ROWS - if let Self::Table(_, table) = self { table.rows_of_sums() } else { 0 }
    }
}

impl Book {
    fn start_sheet(&mut self, content: &mut Content) -> Result<(), Diagnostic> {
        let sheet = self.open.insert(Sheet::new(content.plan(), &self.sheets));
        match content {
            Content::Table(_, table) => table.start(sheet, &mut self.styles),
            // Only its first sheet has its headings.
            Content::Listing(listing) => (listing.plan.heading_row, listing.plan.repeated_row) = (None, None),
        }
        self.sheet_bytes = 0;
        self.zipper.start(&package::sheet_path(self.sheets.len() + 1), false)
    }

    fn end_sheet(&mut self, content: &mut Content, goes_on: bool, workbook: &Workbook) {
        let Some(mut sheet) = self.open.take() else { return };
        match content {
            Content::Table(_, table) => table.end(goes_on, &mut sheet, &mut self.styles),
            Content::Listing(_) => sheet.last_filtered = sheet.rows,
        }
        sheet.end(workbook);
        self.blocks.push(std::mem::take(&mut sheet.block));
        self.pack_blocks(content);
        self.sheets.push(sheet);
    }

    fn pack_blocks(&mut self, content: &Content) {
        let table = if let Content::Table(_, table) = content { Some(&**table) } else { None };
        let idle = || self.packers.lock().unwrap_or_else(PoisonError::into_inner);
        let pack = |mut block| {
            let mut packer = idle().pop().unwrap_or_default();
            let packed = packer.pack(&mut block, table);
            idle().push(packer);
            packed
        };
        for packed in self.helpers.map(self.blocks.drain(..), pack) {
            self.sheet_bytes += packed.size;
            self.zipper.add(&packed);
        }
    }

    /// Gives the number of rows.
    fn write_rows(&mut self, content: &mut Content, mut piece: &[u8], workbook: &Workbook) -> Result<u64, Diagnostic> {
        let (width, most, mut values, mut rows) = (content.plan().widths.len(), content.most_rows(), Vec::new(), 0);
        while !piece.is_empty() {
            if self.open.as_ref().is_some_and(|sheet| sheet.rows >= most) || self.sheet_bytes > LARGE {
                self.end_sheet(content, true, workbook);
                self.start_sheet(content)?;
            }
            let (sheet, start) = (self.open.as_mut().expect("a sheet was started"), piece);
            values.clear();
            values.extend((0..width).map_while(|_| take_value(&mut piece)));
            let held = &start[..start.len() - piece.len()];
            match content {
                Content::Table(_, table) => table.add_row(&values, held, sheet, &mut self.styles),
                Content::Listing(_) => listing::write_row(&values, sheet, &mut self.styles),
            }
            if sheet.block.is_full() {
                self.blocks.push(std::mem::take(&mut sheet.block));
                if self.blocks.iter().map(Block::size).sum::<usize>() >= ROUND_BYTES {
                    self.pack_blocks(content);
                }
            }
            rows += 1;
        }
        Ok(rows)
    }

    fn close(&mut self) -> Result<(), Diagnostic> {
        for (name, text) in package::parts(&self.sheets, &self.styles) {
            self.zipper.start(name, false)?;
            self.zipper.write(text.as_bytes());
        }
        self.zipper.close();
        Ok(())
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
        self.tables
            .iter_mut()
            .try_for_each(|(held, _)| held.add(batch, scratch).and_then(|()| check_lengths(held, batch)))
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
        for (held, choices) in self.tables.drain(..) {
            let above = self.cover.above.remove(&held.table.name).unwrap_or_default();
            let mut table = TableSheet::new(&held, choices, above, &self.workbook, &mut self.book.styles);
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
}
