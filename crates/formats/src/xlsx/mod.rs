//! An Excel workbook: a sheet for each table, and more where one has too many rows.

mod cells;
mod package;

use std::collections::VecDeque;

use fanfold_core::{Batch, Scratch, Table};
use fanfold_protocol::{Diagnostic, thousands};

use crate::held::{HeldTable, values};
use crate::zipper::{LARGE, Zipper};
use crate::{Spool, Writer};
use cells::{SheetColumn, Styles};
use package::Sheet;

/// Excel's limits. The header is one of the rows.
const ROWS: u32 = 1 << 20;
const CELL_UNITS: usize = 32_767;

pub struct Xlsx {
    tables: VecDeque<HeldTable>,
    /// Of the table being written.
    columns: Vec<SheetColumn>,
    sheets: Vec<Sheet>,
    styles: Styles,
    zipper: Zipper,
    piece: Vec<u8>,
    xml: Vec<u8>,
    sheet_bytes: u64,
    rows_written: u64,
    rows_held: u64,
}

impl Xlsx {
    pub fn new(tables: Vec<Table>) -> Self {
        Self {
            tables: tables.into_iter().map(HeldTable::new).collect(),
            columns: Vec::new(),
            sheets: Vec::new(),
            styles: Styles::default(),
            zipper: Zipper::new(),
            piece: Vec::new(),
            xml: Vec::new(),
            sheet_bytes: 0,
            rows_written: 0,
            rows_held: 0,
        }
    }

    fn start_sheet(&mut self) -> Result<(), Diagnostic> {
        let sheet = Sheet::new(&self.tables[0].table.name, self.columns.len(), &self.sheets);
        self.sheets.push(sheet);
        self.sheet_bytes = 0;
        self.zipper.start(&package::sheet_path(self.sheets.len()), false)?;
        cells::write_head(&self.columns, &mut self.xml);
        Ok(())
    }

    fn end_sheet(&mut self) -> Result<(), Diagnostic> {
        self.xml.extend(self.sheets.last().into_iter().flat_map(|sheet| sheet.foot().into_bytes()));
        self.flush()
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        self.sheet_bytes += self.xml.len() as u64;
        self.zipper.write(&self.xml).inspect(|()| self.xml.clear())
    }

    fn write_rows(&mut self, piece: &[u8]) -> Result<(), Diagnostic> {
        let mut values = values(piece).peekable();
        while values.peek().is_some() {
            if self.sheets.last().is_some_and(|sheet| sheet.rows == ROWS) || self.sheet_bytes > LARGE {
                self.end_sheet()?;
                self.start_sheet()?;
            }
            let sheet = self.sheets.last_mut().expect("a sheet was started");
            sheet.rows += 1;
            cells::write_row(sheet.rows, &self.columns, &mut values, &mut self.xml);
            self.rows_written += 1;
        }
        self.flush()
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
        self.tables.iter_mut().try_for_each(|held| held.add(batch, scratch).and_then(|()| check_lengths(held, batch)))
    }

    fn finish(&mut self, _: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        self.rows_held = self.tables.iter().map(|held| held.rows).sum();
        Ok(())
    }

    fn write_held(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<Option<f64>, Diagnostic> {
        let mut piece = std::mem::take(&mut self.piece);
        match self.tables.front_mut() {
            None if self.zipper.is_closed() => return Ok(None),
            None => {
                for (name, text) in package::parts(&self.sheets, &self.styles) {
                    self.zipper.start(name, false).and_then(|()| self.zipper.write(text.as_bytes()))?;
                }
                self.zipper.close()?;
            }
            Some(held) if self.columns.is_empty() => {
                self.columns = cells::columns(held, &mut self.styles);
                self.start_sheet()?;
            }
            Some(held) => match held.take(&mut piece, scratch)? {
                true => self.write_rows(&piece)?,
                false => {
                    self.end_sheet()?;
                    self.columns.clear();
                    self.tables.pop_front();
                }
            },
        }
        self.piece = piece;
        self.zipper.drain_into(&mut out.tail);
        Ok(Some(self.rows_written as f64 / self.rows_held.max(1) as f64))
    }
}
