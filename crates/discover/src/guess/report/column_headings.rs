//! The lines that name a table's columns.

use super::clusters::Cluster;
use super::pages::HEADING;
use super::printed::{Mark, Printed};
use crate::guess::cells::{Cell, Sort};
use crate::guess::grid::overlap;

/// The line above a table's first row that names its columns, and those stacked with it.
pub fn find(lines: &[Printed], table: &Cluster, never_rows: &[bool]) -> Vec<usize> {
    let first = table.lines[0];
    let columns: Vec<&Cell> = table.columns().filter(|cell| cell.sort != Sort::Leader).collect();
    let figures: Vec<&Cell> = table.figure_columns().collect();
    let around = |cell: &Cell| {
        if cell.is_number() {
            cell.core().saturating_sub(9)..cell.anchors.1 + 5
        } else {
            cell.range.start.saturating_sub(1)..cell.range.end + 2
        }
    };
    let covered =
        |line: &Printed, cells: &[&Cell]| cells.iter().filter(|cell| line.row.extent(around(cell)).is_some()).count();
    let aligned = |line: &Printed| {
        let is_at_edge = |cell: &&&Cell| {
            line.row.tokens().any(|word| {
                if cell.is_number() { word.end.abs_diff(cell.anchors.1) <= 2 } else { word.start == cell.range.start }
            })
        };
        columns.iter().filter(is_at_edge).count()
    };
    let is_underlined = |place: usize| lines[place + 1].mark == Mark::Rule;
    let is_words = |place: &usize| {
        let line = &lines[*place];
        // Ages and years head columns too, but beside words, or where no row could stand.
        let numbers = line.figures().count();
        let has_few_numbers = numbers == 0
            || never_rows[*place]
            || (numbers < figures.len()
                && numbers * 2 < line.cells.len() - 1
                && line.cells.iter().all(|cell| cell.sort != Sort::Leader));
        !line.has_amount() && !matches!(line.mark, Mark::Rule | Mark::PageNumber) && has_few_numbers
    };
    let names_columns = |place: &usize| {
        let line = &lines[*place];
        let is_spread = line.cells.len() > 1 || aligned(line) > 1;
        // A group's heading is like others that say something else.
        let is_one_of_many = || {
            lines.iter().any(|other| {
                other.first_word() == line.first_word()
                    && other.ink().start == line.ink().start
                    && other.ink().end.abs_diff(line.ink().end) < 12
                    && other.text() != line.text()
                    && line.text().contains(':')
            })
        };
        is_spread
            && covered(line, &columns) * 2 >= columns.len()
            && covered(line, &figures) * 2 >= figures.len()
            && (!figures.is_empty() || aligned(line) * 3 >= columns.len() * 2)
            && (line.row.tokens().any(|word| word.len() > 1) && !is_one_of_many())
    };
    let worth = |place: &usize| {
        covered(&lines[*place], &columns)
            + aligned(&lines[*place]) * 2
            + lines[*place].cells.len().min(columns.len())
            + 2 * usize::from(is_underlined(*place))
    };
    let page_start = (0..=first).rfind(|&place| lines[place].starts_page).unwrap_or(0);
    let above = page_start.max(first.saturating_sub(HEADING))..first;
    let Some(best) = above.clone().filter(is_words).filter(names_columns).max_by_key(worth) else { return Vec::new() };

    // A line is stacked with it if the same text stands beside it every time.
    let same: Vec<usize> = (0..lines.len()).filter(|&place| lines[place].text() == lines[best].text()).collect();
    let is_stacked = |place: &usize| {
        let beside =
            |other: &usize| lines.get((other + place).checked_sub(best)?).filter(|line| line.run == lines[*other].run);
        let line = &lines[*place];
        let is_over_figures = figures.iter().any(|figure| {
            line.cells.iter().any(|cell| cell.range.len() < 16 && overlap(&cell.range, &around(figure)) > 0)
        });

        let is_constant = same.iter().filter_map(beside).all(|other| other.text() == line.text());
        let fits = match *place < best {
            true => !lines[place + 1].is_spaced && (is_over_figures || aligned(line) >= line.cells.len()),
            false => {
                !line.is_spaced
                    && (is_underlined(*place)
                        || (is_over_figures
                            && line.cells.len() >= lines[best].cells.len().min(figures.len())
                            && aligned(line) >= line.cells.len()))
            }
        };
        is_words(place) && is_constant && fits && !line.text().contains(':')
    };
    let upwards = (above.start..best).rev().take(3).take_while(is_stacked);
    upwards.chain([best]).chain((best + 1..first).take(3).take_while(is_stacked)).collect()
}
