//! Merged cells, of which a sheet keeps only the first.

use calamine::{Dimensions, Sheets};
use fanfold_mapping::Diagnostic;

use super::cells::{self, Cell};
use super::file::{Bytes, damaged};
use super::values::CellType;

/// The rows among which headings are sought.
const HEAD_ROWS: u32 = 30;

/// Only an xlsx and an xls tell theirs.
pub fn regions(file: &mut Sheets<Bytes>, sheet: &str) -> Result<Vec<Dimensions>, Diagnostic> {
    let mut regions = match file {
        Sheets::Xlsx(file) => file.merge_cells_by_sheet_name(sheet).map_err(damaged)?,
        Sheets::Xls(file) => file.merge_cells_by_sheet_name(sheet).map_err(damaged)?,
        _ => Vec::new(),
    };
    // Sound ones never overlap, so the work stays in proportion to the sheet.
    regions.sort_by_key(|region| (region.start.1, region.start.0));
    regions.dedup_by(|next, last| next.start.1 == last.start.1 && next.start.0 <= last.end.0);
    Ok(regions)
}

fn row_of(cells: &[Cell], row: u32) -> &[Cell] {
    &cells[cells.partition_point(|cell| cell.row < row)..cells.partition_point(|cell| cell.row <= row)]
}

fn cell_at(cells: &[Cell], place: (u32, u32)) -> Option<&Cell> {
    cells.binary_search_by_key(&place, Cell::place).ok().map(|nth| &cells[nth])
}

/// Headings of two levels become one row, and a label that is merged down stands in each of its rows.
pub fn spread(regions: &[Dimensions], cells: &mut Vec<Cell>) {
    if regions.is_empty() {
        return;
    }
    let first_figure =
        cells.iter().find(|cell| cell.cell_type == CellType::Number && row_of(cells, cell.row).len() > 2);
    let above_figures = 0..first_figure.map_or(0, |cell| cell.row).min(HEAD_ROWS);
    if let Some((row, names)) = above_figures.rev().find_map(|row| Some((row, joined_names(row, regions, cells)?))) {
        cells.retain(|cell| cell.row != row && cell.row != row + 1);
        cells.extend(names);
        cells::put_in_order(cells);
    }
    let mut copies = Vec::new();
    for Dimensions { start, end } in regions {
        // An amount that was repeated would be counted twice.
        let is_label =
            |cell: &&Cell| cell.cell_type == CellType::Text || row_of(cells, cell.row)[0].column == cell.column;
        let Some(label) = cell_at(cells, *start).filter(is_label) else { continue };
        let below = &cells[cells.partition_point(|cell| cell.row <= start.0)..];
        let rows = below.chunk_by(|one, next| one.row == next.row).take_while(|row| row[0].row <= end.0);
        copies.extend(rows.map(|row| Cell { row: row[0].row, ..label.clone() }));
    }
    cells.extend(copies);
    cells::put_in_order(cells);
}

/// The names that a row makes with the next, if each of its cells is merged over several of those or stands over none.
fn joined_names(row: u32, regions: &[Dimensions], cells: &[Cell]) -> Option<Vec<Cell>> {
    let (uppers, lowers) = (row_of(cells, row), row_of(cells, row + 1));
    if uppers.len() < 2 || lowers.len() < 2 || lowers.iter().any(|cell| cell.cell_type != CellType::Text) {
        return None;
    }
    let mut names = lowers.to_vec();
    let mut has_levels = false;
    for upper in uppers {
        let end =
            regions.iter().find(|region| region.start == upper.place()).map_or(upper.column, |region| region.end.1);
        let is_under = |cell: &&mut Cell| (upper.column..=end).contains(&cell.column);
        let under: Vec<&mut Cell> = names.iter_mut().filter(is_under).collect();
        has_levels |= under.len() > 1;
        match under.len() {
            0 => names.push(Cell { row: row + 1, ..upper.clone() }),
            1 => return None,
            _ => under.into_iter().for_each(|lower| lower.text = format!("{} {}", upper.text, lower.text).into()),
        }
    }
    has_levels.then_some(names)
}
