//! Rows whose figures stand on the last line of a wrapped text, as on many bank statements.

use super::LEANING;
use super::template::{Column, Template, keeps_to_columns};
use crate::search::printout::word::Sort;
use crate::search::printout::{PrintedLine, Printout};

/// Lines that one row's text may take.
const LINES: usize = 12;

fn fills(line: &PrintedLine, column: &Column) -> bool {
    line.cell(&column.range).is_some_and(|cell| !column.holds_digits() || cell.sort != Sort::Text)
}

/// The lines that start each row whose own line lacks its first value. None unless every such row has them.
pub fn starts(printout: &Printout, rows: &[usize], template: &Template) -> Option<Vec<usize>> {
    let (lines, [lead, .., last]) = (&printout.lines, &template.columns[..]) else { return None };
    let mut found = Vec::new();
    for (nth, &row) in rows.iter().enumerate().filter(|(_, row)| lines[**row].cell(&lead.range).is_none()) {
        let above = (nth.checked_sub(1).map_or(0, |last| rows[last] + 1)..row).rev().take(LINES);
        let mut above = above.take_while(|&place| {
            printout.touches_above(place + 1) && keeps_to_columns(&lines[place], &template.columns, |_| true)
        });
        found.extend(
            above.find(|&place| {
                fills(&lines[place], lead) && lines[place].phrases.len() > 1 && !fills(&lines[place], last)
            })?..row,
        );
    }
    (!found.is_empty() && rows.iter().any(|&row| fills(&lines[row], lead))).then_some(found)
}

/// The lines among and beside the `rows` that end in figures, if the others all start those.
pub fn rows(printout: &Printout, rows: &[usize], odds: &[f32], template: &Template) -> Option<Vec<usize>> {
    let (lines, columns) = (&printout.lines, &template.columns);
    let is_candidate =
        |place: &usize| odds[*place] > -LEANING && !lines[*place].says_total && !lines[*place].says_summary;
    let candidates: Vec<usize> =
        (rows[0]..(rows[rows.len() - 1] + LINES).min(lines.len())).filter(is_candidate).collect();
    let past = |first: usize| {
        let ends = candidates
            .iter()
            .copied()
            .filter(|&place| columns[first..].iter().any(|column| fills(&lines[place], column)));
        let ends: Vec<usize> = ends.collect();
        let starts = starts(printout, &ends, template)?;
        rows.iter().all(|row| ends.contains(row) || starts.contains(row)).then_some(ends)
    };
    (2..columns.len().min(8)).filter(|&first| !columns[first - 1].holds_digits()).find_map(past)
}
