//! Which lines are a table's rows: the largest cluster, and the lines of other shapes that keep to its columns.

use super::clusters::{Cluster, by_shape, meet, weight};
use super::impostors::true_rows;
use super::places::{membership, most};
use super::printed::{Mark, Printed, adding_up};
use crate::guess::cells::{Cell, Sort};

/// Shapes from which a table is grown, before the largest result is taken.
const SEEDS: usize = 4;

/// The largest table among these lines.
pub fn table(lines: &[Printed], places: impl Iterator<Item = usize>) -> Option<Cluster> {
    let shapes = by_shape(lines, places.filter(|&place| lines[place].mark != Mark::Rule));
    let is_plain = |group: &[usize]| lines[group[0]].mark == Mark::Plain;
    let mut unseeded: Vec<&[usize]> = shapes.iter().map(Vec::as_slice).collect();
    let mut grown = Vec::new();
    while let Some(seed) = unseeded
        .iter()
        .position(|group| is_plain(group) && lines[group[0]].cells.len() > 1)
        .filter(|_| grown.len() < SEEDS)
    {
        let mut cluster = Cluster::new(lines, unseeded.remove(seed));
        cluster.grow(lines, &mut unseeded, |cluster, group| {
            (is_plain(group) && cluster.is_row(&lines[group[0]])).then_some(false)
        });
        grown.push(cluster);
    }
    // Rows come in runs, which totals and headings seldom do.
    let in_runs = |cluster: &Cluster| cluster.lines.windows(2).filter(|pair| pair[0] + 1 == pair[1]).count();
    let worth = |cluster: &Cluster| weight(lines, &cluster.lines) + 6 * in_runs(cluster);
    let mut table = grown.into_iter().min_by_key(|cluster| std::cmp::Reverse(worth(cluster)))?;

    let is_member = membership(&table.lines, lines.len());
    let adds_up = adding_up(lines, &is_member);
    let mut rest: Vec<&[usize]> = shapes.iter().map(Vec::as_slice).filter(|group| !is_member[group[0]]).collect();
    table.grow(lines, &mut rest, |table, group| {
        let line = &lines[group[0]];
        // A row that starts with its code or date is one, whatever its text says.
        let is_coded = line.opening().sort != Sort::Words && table.opens_like(line) && table.fit(line).is_complete;
        let is_row = (is_plain(group) || is_coded).then(|| table.is_row(line))?;
        // A total may have its group's name in a column of text. One small amount may add up by chance.
        let is_telling = group.len() > 2 || line.cells.iter().filter(|cell| !cell.is_number()).count() < 2;
        if is_row {
            Some(false)
        } else {
            table.is_odd_row(lines, group).filter(|_| !is_telling || !most(group, |place| adds_up[place]))
        }
    });
    // A row may speak of a total, but then it does not add up.
    let adds_up = adding_up(lines, &membership(&table.lines, lines.len()));
    let last = table.lines[table.lines.len() - 1];
    let halves =
        rest.into_iter().flat_map(|group| <[_; 2]>::from(group.split_at(group.partition_point(|&place| place < last))));
    let mut rest: Vec<&[usize]> = halves.filter(|half| !half.is_empty()).collect();
    table.grow(lines, &mut rest, |table, group| {
        let line = &lines[group[0]];
        let is_final = group[0] > last && line.row.text(line.opening().range.clone()).split_whitespace().count() <= 2;
        let starts_otherwise = !table.opens_like(line) && line.opening().range.start <= table.indent();
        let sums = group.iter().filter(|&&place| adds_up[place]).count();
        let may_be_row = line.mark != Mark::PageNumber && !is_final && !starts_otherwise && sums * 3 < group.len();
        may_be_row.then(|| table.is_odd_row(lines, group))?
    });
    // Rows may leave any of their columns blank.
    let adds_up = adding_up(lines, &membership(&table.lines, lines.len()));
    let (first, is_spaced) = (table.lines[0], most(&table.lines, |place| lines[place].is_spaced));
    table.grow(lines, &mut rest, |table, group| {
        let line = &lines[group[0]];
        let is_heading =
            (group[0] < first && group.len() > 2) || (!is_spaced && most(group, |place| lines[place].is_spaced));
        let is_total = line.cells.iter().all(Cell::is_number) || most(group, |place| adds_up[place]);
        let texts = line.cells.iter().filter(|cell| !cell.is_number()).count();
        let is_row = (line.mark == Mark::Plain || texts > 2) && !is_heading && !is_total && table.fit(line).matched > 2;
        (is_row && table.could_hold(line)).then_some(false)
    });
    let table = without_second_lines(table, lines);
    let rows = true_rows(lines, &table.lines);
    Some(if rows.len() < table.lines.len() { Cluster::of(lines, rows) } else { table })
        .filter(|table| table.lines.len() > 1)
}

/// A row's second line may keep to its columns. Unlike a row that starts with blanks, it comes once
/// under nearly every row, and lacks a figure that they all have.
fn without_second_lines(table: Cluster, lines: &[Printed]) -> Cluster {
    let Some(opening) = table.openings.iter().min_by_key(|opening| opening.range.start) else { return table };
    let is_first = |place: &usize| meet(opening, lines[*place].opening());
    let (first, second): (Vec<usize>, Vec<usize>) = table.lines.iter().copied().partition(is_first);
    let figures = |place: &usize| lines[*place].figures().count();
    let alternate = second.len() > 2
        && second.len() * 10 >= first.len() * 8
        && table
            .lines
            .windows(2)
            .all(|pair| is_first(&pair[0]) || is_first(&pair[1]) || lines[pair[0]].run != lines[pair[1]].run)
        && second.iter().map(figures).max() < first.iter().map(figures).min();
    if alternate { Cluster::of(lines, first) } else { table }
}

impl Cluster {
    /// Whether lines are rows although they start otherwise or lack figures, and if so whether rows may start as they do.
    fn is_odd_row(&self, lines: &[Printed], group: &[usize]) -> Option<bool> {
        let line = &lines[group[0]];
        let fit = self.fit(line);
        let is_last_column = |cell: &Cell| self.figure_columns().all(|column| column.core() <= cell.anchors.1);
        let is_balance = line.mark == Mark::Carry
            && line.opening().sort == Sort::Words
            && self.figure_columns().count() > 1
            && line.figures().all(is_last_column);
        if fit.clashes > 0 || fit.strays * 2 >= fit.matched || is_balance {
            return None;
        }
        if self.opens_like(line) && line.cells.iter().any(|cell| cell.sort == Sort::Leader) && fit.matched > 1 {
            return Some(false);
        }
        if line.figures().next().is_none() && (self.fewest_figures > 0 || fit.matched < 3) {
            // A heading may have the columns of a row, but it comes first, or stands apart, or follows a total.
            let follows_row = |place: usize| {
                !lines[place].is_spaced && self.opens_like(&lines[place - 1]) && lines[place - 1].mark == Mark::Plain
            };
            let is_row = self.opens_like(line) && line.cells.len() > 1 && fit.strays == 0;
            return (is_row && group[0] > self.lines[0] && most(group, follows_row)).then_some(false);
        }
        let has_text = line.cells.iter().any(|cell| cell.sort != Sort::Amount);
        if !has_text || !(fit.is_complete || (fit.has_all_text && line.mark == Mark::Plain)) {
            return None;
        }
        if self.openings.iter().any(|opening| meet(opening, line.opening())) {
            return (fit.matched > 1).then_some(false);
        }
        if line.opening().range.start < self.indent() {
            let goes_on_as_row = |opening: &Cell| {
                line.row.inked(opening.core()) && (opening.is_number() || !line.row.inked(opening.range.start - 1))
            };
            return self.openings.iter().any(goes_on_as_row).then_some(true);
        }
        // Its first columns are blank. So are those of a line such as "Opening balance", whose words never change.
        let says = |place: usize| lines[place].row.text(line.opening().range.clone());
        let ends = [says(group[0]), says(group[group.len() - 1])];
        let is_label = group.len() > 2
            && line.cells.iter().filter(|cell| !cell.is_number()).count() == 1
            && group.iter().all(|&place| ends.contains(&says(place)))
            && !self.lines.iter().any(|&row| says(row) == ends[0]);
        let opens_in_column = self.has_slot_for(line.opening());

        let has_words = line.cells.iter().any(|cell| !cell.is_number());
        (opens_in_column && has_words && !is_label).then_some(false)
    }
}
