//! A workbook's sheet as comma-separated values, or as the report that it would be in print.
//!
//! The sheet is held as a list of the cells that are not empty, in order of row and column. Lookups are binary
//! searches, so whatever adds cells must put them in order again.

mod cells;
mod file;
mod formulas;
mod merged;
mod values;

use std::io::Cursor;
use std::sync::Arc;

use calamine::{Reader, SheetType, SheetVisible, Sheets};
use fanfold_mapping::{Code, Diagnostic, DocumentSettings, Repair, Sheet, Unread, limits};
use fanfold_sources::{BYTE_ORDER_MARK, Document, Started};

use cells::Cell;
use file::{Bytes, check_zip, too_large};
use values::CellType;

/// Bytes of text that are given at a time.
const AT_A_TIME: usize = 256 << 10;
/// The blanks between two columns, at least.
const GAP: u32 = 2;

pub struct Workbook {
    file: Sheets<Bytes>,
    awaits_calculation: bool,
    /// The names of the sheets that are shown and have cells.
    sheets: Vec<String>,
    /// The sheet that is being read. Its cells are in order, and none is empty.
    name: Option<String>,
    cells: Vec<Cell>,
    widths: Option<Vec<u32>>,
    columns: u32,
    /// The cells, rows and bytes that have been given.
    given: (usize, u32, usize),
}

impl Workbook {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        if bytes.starts_with(b"PK") {
            check_zip(&bytes)?;
        }
        let awaits_calculation = formulas::await_calculation(&bytes);
        let mut file = calamine::open_workbook_auto_from_rs(Cursor::new(Arc::from(bytes))).map_err(|_| {
            Diagnostic::refusal(
                Code::Damaged,
                "this Office file is no workbook, has a password or is damaged. Save its sheet anew, with none.",
            )
        })?;
        let shown = file
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
        let mut sheets: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
        sheets.retain(|name| !cells::of(&mut file, name, 1).is_ok_and(|cells| cells.is_empty()));
        let (name, cells, widths, columns, given) = Default::default();
        Ok(Self { file, awaits_calculation, sheets, name, cells, widths, columns, given })
    }

    /// Room for each column's longest value, and some more. A text with nothing beside it runs on, as it does in Excel.
    fn fitting_widths(&self) -> Vec<u32> {
        let mut widths = vec![GAP; self.columns as usize];
        for (place, cell) in self.cells.iter().enumerate() {
            let next = self.cells.get(place + 1).filter(|next| next.row == cell.row).map(|next| next.column);
            let length = cell.text.chars().count() as u32;
            let (wanted, until) = match (cell.cell_type, next) {
                (CellType::Text, None) if place > 0 && self.cells[place - 1].row == cell.row => {
                    (length + length / 2, cell.column + 1)
                }
                (CellType::Text, None) => continue,
                (CellType::Text, Some(next)) => (length + length / 2 + 4, next),
                _ => (length + 4, cell.column + 1),
            };
            let has: u32 = widths[cell.column as usize..until as usize].iter().sum();
            widths[until as usize - 1] += (wanted + GAP).saturating_sub(has);
        }
        widths
    }

    fn write_separated(&self, row: &[Cell], out: &mut Vec<u8>) {
        let mut column = 0;
        for cell in row {
            out.extend(std::iter::repeat_n(b',', (cell.column - std::mem::replace(&mut column, cell.column)) as usize));
            out.extend(cell.mark());
            if cell.text.contains([',', '"', '\n', '\r']) {
                out.extend(format!("\"{}\"", cell.text.replace('"', "\"\"")).bytes());
            } else {
                out.extend(cell.text.bytes());
            }
        }
        if !row.is_empty() {
            out.extend(std::iter::repeat_n(b',', (self.columns - 1 - column) as usize));
        }
    }
}

/// `starts` has the position of each column, and of the end of the last. Numbers go right.
fn write_lined_up(row: &[Cell], starts: &[u32], is_right: &[bool], out: &mut Vec<u8>) {
    let (mut written, mut is_crowded) = (0, false);
    for cell in row {
        let (column, length) = (cell.column as usize, cell.text.chars().count() as u32);
        let wanted = match starts.get(column..column + 2) {
            Some(&[_, end]) if cell.cell_type == CellType::Number || (is_right[column] && row.len() > 1) => {
                end.saturating_sub(GAP + length).max(starts[column].saturating_sub(length))
            }
            Some(&[start, _]) => start,
            _ => starts[starts.len() - 1],
        };
        let start = wanted.max(if written > 0 { written + GAP } else { 0 });
        is_crowded |= start > wanted + 1 && cell.cell_type == CellType::Number;
        out.resize(out.len() + (start - written) as usize, b' ');
        out.extend(cell.mark());
        out.extend(cell.text.replace(char::is_control, " ").bytes());
        written = start + length;
    }
    out.extend(is_crowded.then_some(Unread::Crowded as u8));
}

impl Document for Workbook {
    fn start(&mut self, settings: &DocumentSettings) -> Result<Started, Diagnostic> {
        let Sheet { name: asked, widths } = settings.sheet.clone().unwrap_or_default();
        let is_asked = |name: &String| asked.as_ref().is_some_and(|asked| asked.to_lowercase() == name.to_lowercase());
        let name = match &asked {
            Some(asked) => self.file.sheet_names().into_iter().find(is_asked).ok_or_else(|| {
                let message = format!("the workbook has no sheet “{asked}”, but “{}”.", self.sheets.join("”, “"));
                Diagnostic::refusal(Code::WhichSheet, message).with_repair(Repair::ChooseSheet)
            })?,
            None => self
                .sheets
                .first()
                .cloned()
                .ok_or_else(|| Diagnostic::refusal(Code::NoRows, "the workbook is empty."))?,
        };
        if self.name.as_ref() != Some(&name) {
            self.cells = cells::of(&mut self.file, &name, usize::MAX)?;
            if self.awaits_calculation {
                formulas::mark_unsaved(&mut self.file, &name, &mut self.cells)?;
            }
            merged::spread(&merged::regions(&mut self.file, &name)?, &mut self.cells);
            self.columns = self.cells.iter().map(|cell| cell.column + 1).max().unwrap_or(1);
            self.name = Some(name.clone());
        }
        self.widths = widths.map(|widths| if widths.is_empty() { self.fitting_widths() } else { widths });
        self.given = (0, 0, 0);
        let sheet =
            Sheet { name: (asked.is_some() || self.sheets.len() > 1).then_some(name), widths: self.widths.clone() };
        Ok(Started { settings: DocumentSettings { pdf: None, sheet: Some(sheet) }, sheets: self.sheets.clone() })
    }

    fn read(&mut self, out: &mut Vec<u8>) -> Result<f32, Diagnostic> {
        let ((mut cells, mut row, bytes), before) = (self.given, out.len());
        out.extend(if bytes == 0 { BYTE_ORDER_MARK } else { &[] });
        let mut starts = vec![0];
        self.widths.iter().flatten().for_each(|width| starts.push(starts[starts.len() - 1] + width));
        let is_right =
            if self.widths.is_some() { cells::number_columns(&self.cells, self.columns) } else { Vec::new() };
        while cells < self.cells.len() && out.len() - before < AT_A_TIME {
            let own = &self.cells[cells..][..self.cells[cells..].partition_point(|cell| cell.row == row)];
            match self.widths {
                Some(_) => write_lined_up(own, &starts, &is_right, out),
                None => self.write_separated(own, out),
            }
            out.push(b'\n');
            (cells, row) = (cells + own.len(), row + 1);
        }
        self.given = (cells, row, bytes + out.len() - before);
        if self.given.2 > limits::UNPACKED_BYTES {
            return Err(too_large());
        }
        Ok(if cells == self.cells.len() { 1.0 } else { (cells as f32 / self.cells.len() as f32).min(0.999) })
    }
}
