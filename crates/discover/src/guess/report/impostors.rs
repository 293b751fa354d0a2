//! Lines that keep to a table's columns, but are its totals or its groups' headings.

use super::clusters::shape;
use super::places::{membership, most};
use super::printed::{Printed, adding_up};
use crate::guess::cells::Sort;
use crate::guess::hidden_totals::{self, Figures};

/// How many rows a sum may cover and still be noticed. Longer ones are found by their likeness to it.
const REACH: usize = 100;
/// Lines that are tried as the model of a total.
const MODELS: usize = 6;
/// Enough for headings, totals, and totals of totals.
const ROUNDS: usize = 5;

/// The rows that are no total and no heading.
pub fn true_rows(lines: &[Printed], rows: &[usize]) -> Vec<usize> {
    let mut rows = rows.to_vec();
    for _ in 0..ROUNDS {
        let Some(found) =
            headings(lines, &rows).or_else(|| totals(lines, &rows)).or_else(|| closing_totals(lines, &rows))
        else {
            break;
        };
        rows.retain(|row| found.binary_search(row).is_err());
    }
    rows
}

fn those(rows: &[usize], holds: &dyn Fn(usize) -> bool) -> Vec<usize> {
    rows.iter().copied().filter(|&row| holds(row)).collect()
}

/// Headings come first and open runs of rows. They have a label that rows lack, or lack the amounts that rows have.
fn headings(lines: &[Printed], rows: &[usize]) -> Option<Vec<usize>> {
    let is_row = membership(rows, lines.len());
    let has_label = |row: usize| {
        let line = &lines[row];
        line.cells.iter().any(|cell| line.row.text(cell.range.clone()).split(' ').any(|word| word.ends_with(':')))
    };
    let odd = those(rows, &|row| has_label(row) || !lines[row].has_amount());
    let opens_run = |row: usize| row == rows[0] || lines[row].is_spaced || !is_row[row - 1];
    let openers = those(&odd, &opens_run);
    let are_headings = openers.len() > 1
        && openers[0] == rows[0]
        && openers.len() * 10 >= odd.len() * 9
        && odd.len() * 2 <= rows.len()
        && !most(rows, |row| opens_run(row) && odd.binary_search(&row).is_err());
    are_headings.then_some(openers)
}

/// A total keeps equalling the sum of the rows before it. Its fellows have its words, its shape, or its place at a run's end.
fn totals(lines: &[Printed], rows: &[usize]) -> Option<Vec<usize>> {
    let sums = sums_of_several(lines, rows);
    let is_row = membership(rows, lines.len() + 1);
    let words = |row: usize| {
        let line = &lines[row];
        line.cells.iter().find(|cell| cell.sort == Sort::Words).map(|cell| line.row.text(cell.range.clone()))
    };
    let ends_run = |row: usize| !is_row[row + 1] || lines[row + 1].is_spaced;
    let scored = |fellows: Vec<usize>| {
        let mut is_row = is_row.clone();
        fellows.iter().for_each(|&row| is_row[row] = false);
        let adds_up = adding_up(lines, &is_row);
        let agreeing = those(&fellows, &|row| adds_up[row]);
        let score = agreeing.len().checked_sub(2 * (fellows.len() - agreeing.len()))?;
        (those(&agreeing, &|row| sums.binary_search(&row).is_ok()).len() > 1).then_some((score, fellows))
    };
    sums.iter().step_by(sums.len() / MODELS + 1).find_map(|&model| {
        let model_shape = shape(&lines[model]);
        let likenesses: [&dyn Fn(usize) -> bool; 3] =
            [&ends_run, &|row| shape(&lines[row]) == model_shape, &|row| words(row) == words(model)];
        let best =
            likenesses.into_iter().filter_map(|is_like| scored(those(rows, is_like))).max_by_key(|(score, _)| *score);
        best.map(|(_, fellows)| fellows)
    })
}

/// Totals that have nothing in common are believed if they account for every row, down to the last.
fn closing_totals(lines: &[Printed], rows: &[usize]) -> Option<Vec<usize>> {
    let figures: Vec<_> = rows.iter().map(|&row| Figures { amounts: lines[row].amounts(), opens_run: false }).collect();
    let totals: Vec<usize> = hidden_totals::find(&figures).into_iter().map(|nth| rows[nth]).collect();
    (totals.last()? == rows.last()?).then_some(totals)
}

/// The rows with a figure that is the sum of two or more straight above it. A small one may be so by chance.
fn sums_of_several(lines: &[Printed], rows: &[usize]) -> Vec<usize> {
    let figures: Vec<_> = rows.iter().map(|&row| lines[row].amounts()).collect();
    let is_sum = |nth: usize, (column, total): (u32, i64)| {
        let above = figures[nth.saturating_sub(REACH)..nth].iter().rev().flatten();
        let mut rest = total;
        above.filter(|(other, units)| *other == column && *units != 0).enumerate().any(|(before, (_, units))| {
            rest = rest.wrapping_sub(*units);
            rest == 0 && before > 0
        })
    };
    let has_sum = |nth: &usize| {
        figures[*nth].iter().rev().take(3).any(|&figure| figure.1.unsigned_abs() >= 100 && is_sum(*nth, figure))
    };
    (0..rows.len()).filter(has_sum).map(|nth| rows[nth]).collect()
}
