//! Writes the sheets one after another into the zip, and starts another where one is full.

use std::sync::{Mutex, PoisonError};

use fanfold_mapping::Workbook;
use fanfold_protocol::Diagnostic;

use super::block::Block;
use super::listing::{self, Listing};
use super::package;
use super::packer::Packer;
use super::sheet::{Sheet, SheetPlan};
use super::styles::Styles;
use super::table::TableSheet;
use crate::held::{HeldTable, take_value};
use crate::helpers::Helpers;
use crate::zipper::{LARGE, Zipper};

/// The rows that Excel holds in a sheet.
const ROWS: u32 = 1 << 20;
/// Blocks are packed side by side when their values come to this size.
const BYTES_AT_A_TIME: usize = 2 << 20;

pub enum Content {
    Table(HeldTable, Box<TableSheet>),
    Listing(Listing),
}

/// What has been written.
#[derive(Default)]
pub struct Book {
    pub zipper: Zipper,
    pub helpers: Helpers,
    /// Those that no thread is using.
    packers: Mutex<Vec<Packer>>,
    pub styles: Styles,
    sheets: Vec<Sheet>,
    pub open: Option<Sheet>,
    pub overflow_sheets: u64,
    /// The open sheet's full blocks, and the size of the XML before them.
    blocks: Vec<Block>,
    sheet_bytes: u64,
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
    pub fn start_sheet(&mut self, content: &mut Content) -> Result<(), Diagnostic> {
        let sheet = self.open.insert(Sheet::new(content.plan(), &self.sheets));
        match content {
            Content::Table(_, table) => table.start(sheet, &mut self.styles),
            // Only its first sheet has its headings.
            Content::Listing(listing) => (listing.plan.heading_row, listing.plan.repeated_row) = (None, None),
        }
        self.sheet_bytes = 0;
        self.zipper.start(&package::sheet_path(self.sheets.len() + 1), false)
    }

    pub fn end_sheet(&mut self, content: &mut Content, goes_on: bool, workbook: &Workbook) {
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
    pub fn write_rows(
        &mut self,
        content: &mut Content,
        mut piece: &[u8],
        workbook: &Workbook,
    ) -> Result<u64, Diagnostic> {
        let (width, most, mut values, mut rows) = (content.plan().widths.len(), content.most_rows(), Vec::new(), 0);
        while !piece.is_empty() {
            let is_sheet_full = self.open.as_ref().is_some_and(|sheet| sheet.rows >= most) || self.sheet_bytes > LARGE;
            if is_sheet_full {
                self.end_sheet(content, true, workbook);
                self.start_sheet(content)?;
                self.overflow_sheets += 1;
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
                if self.blocks.iter().map(Block::size).sum::<usize>() >= BYTES_AT_A_TIME {
                    self.pack_blocks(content);
                }
            }
            rows += 1;
        }
        Ok(rows)
    }

    pub fn close(&mut self) -> Result<(), Diagnostic> {
        for (name, text) in package::parts(&self.sheets, &self.styles) {
            self.zipper.start(name, false)?;
            self.zipper.write(text.as_bytes());
        }
        self.zipper.close();
        Ok(())
    }
}
