//! Formulas that were never worked out. A program that writes a workbook leaves that to Excel, and saves nothing or 0.

use std::io::{Cursor, read_to_string};

use calamine::{DataRef, Sheets};
use fanfold_mapping::{Diagnostic, Unread};

use super::cells::{self, Cell};
use super::file::{Bytes, damaged};
use super::values::CellType;

/// Whether it is an xlsx that Excel is to calculate on opening: one that asks for that, or tells of no calculation.
pub fn await_calculation(bytes: &[u8]) -> bool {
    let book = || read_to_string(zip::ZipArchive::new(Cursor::new(bytes)).ok()?.by_name("xl/workbook.xml").ok()?).ok();
    book().is_some_and(|book| book.contains("fullCalcOnLoad") || !book.contains("calcPr"))
}

/// Has each formula with no value reject its line, and all of them if they all say 0.
pub fn mark_unsaved(file: &mut Sheets<Bytes>, sheet: &str, cells: &mut Vec<Cell>) -> Result<(), Diagnostic> {
    let Sheets::Xlsx(file) = file else { return Ok(()) };
    let mut reader = file.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut unsaved, mut zeros, mut has_value) = (Vec::new(), Vec::new(), false);
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        match cell.formula.map(|_| cell.value) {
            Some(DataRef::Empty) => unsaved.push(cell.pos),
            Some(DataRef::Float(0.0)) => zeros.push(cell.pos),
            value => has_value |= value.is_some(),
        }
    }
    unsaved.extend(zeros.into_iter().filter(|_| !has_value));
    let marked = |(row, column)| Cell { row, column, text: "=?".into(), cell_type: CellType::Unread(Unread::Formula) };
    cells.splice(0..0, unsaved.into_iter().map(marked));
    cells::put_in_order(cells);
    Ok(())
}
