//! The cells of a sheet that are not empty.

use calamine::{Data, Reader, Sheets};
use fanfold_mapping::Diagnostic;

use super::file::{Bytes, damaged};
use super::values::{CellType, value_of};

/// Cells that are enough to tell a column of numbers.
const STUDIED: usize = 5000;
/// The most that Excel allows.
const SHEET_ROWS: u32 = 1 << 20;
const SHEET_COLUMNS: u32 = 1 << 14;

#[derive(Clone)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
    pub text: Box<str>,
    pub cell_type: CellType,
}

impl Cell {
    pub fn place(&self) -> (u32, u32) {
        (self.row, self.column)
    }

    /// The byte that rejects its line.
    pub fn mark(&self) -> Option<u8> {
        if let CellType::Unread(unread) = self.cell_type { Some(unread as u8) } else { None }
    }
}

/// Of two in one place, the earlier stays.
pub fn put_in_order(cells: &mut Vec<Cell>) {
    cells.sort_by_key(Cell::place);
    cells.dedup_by_key(|cell| cell.place());
}

fn cell((row, column): (u32, u32), data: &Data, format: &str) -> Option<Cell> {
    let (text, cell_type) = value_of(data, format);
    (!text.trim().is_empty()).then(|| Cell { row, column, text: text.into(), cell_type })
}

/// In order, and at most so many. Only an xlsx tells the formats of its numbers.
pub fn of(file: &mut Sheets<Bytes>, sheet: &str, most: usize) -> Result<Vec<Cell>, Diagnostic> {
    let Sheets::Xlsx(file) = file else {
        let range = file.worksheet_range(sheet).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let placed =
            |(row, column, data): (usize, usize, &Data)| cell((top + row as u32, left + column as u32), data, "");
        return Ok(range.used_cells().filter_map(placed).take(most).collect());
    };
    let (mut reader, mut cells) = (file.worksheet_cells_reader(sheet).map_err(damaged)?, Vec::new());
    while let Some((found, style)) = reader.next_cell_with_style_id().map_err(damaged)?.filter(|_| cells.len() < most) {
        let (row, column) = found.get_position();
        if row >= SHEET_ROWS || column >= SHEET_COLUMNS {
            return Err(damaged("a cell lies outside the sheet"));
        }
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        cells.extend(cell(
            (row, column),
            &found.get_value().clone().into(),
            format.map_or("", |format| &format.format_code),
        ));
    }
    put_in_order(&mut cells);
    Ok(cells)
}

/// For each column, whether most of its first cells are numbers.
pub fn number_columns(cells: &[Cell], columns: u32) -> Vec<bool> {
    let mut votes = vec![0; columns as usize];
    cells
        .iter()
        .take(STUDIED)
        .for_each(|cell| votes[cell.column as usize] += if cell.cell_type == CellType::Number { 1 } else { -1 });
    votes.into_iter().map(|votes: i32| votes > 0).collect()
}
