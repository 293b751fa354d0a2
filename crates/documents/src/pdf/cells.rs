//! Rows of ruled cells: a cell's lines are joined, and one that is merged down stands in each of its rows.

use super::phrases::{Line, Phrase, lines};
use super::rules::{Cell, Rules};

/// A cell with more lines is a frame around some text.
const MOST_LINES: usize = 14;

struct Filled {
    cell: Cell,
    lines: Vec<Line>,
}

impl Filled {
    /// Whether it could be one value. Column rules alone enclose a value of each row.
    fn is_one_value(&self) -> bool {
        let is_figure = |line: &&Line| line.phrases.iter().all(Phrase::is_figure);
        let has_gap = |pair: &[Line]| pair[1].baseline - pair[0].baseline > pair[0].size() * 2.6;
        let has_columns = |line: &&Line| {
            line.phrases
                .windows(2)
                .any(|pair| pair[1].left - pair[0].right > pair[0].size * 2.0 && pair[0].text.chars().count() > 3)
        };
        self.lines.len() == 1
            || (self.lines.len() <= MOST_LINES
                && self.lines.iter().filter(is_figure).count() < 2
                && self.lines.iter().filter(has_columns).count() == 0
                && !self.lines.windows(2).any(has_gap))
    }

    /// What is centred takes the whole cell, so that it finds its column.
    fn phrases(&self) -> Vec<Phrase> {
        let Cell { left, right, .. } = self.cell;
        let mut phrases: Vec<Phrase> = self.lines.iter().flat_map(|line| line.phrases.iter().cloned()).collect();
        let is_sign = |phrase: &Phrase| phrase.text.chars().count() < 4 && !phrase.is_figure();
        phrases.dedup_by(|next, last| {
            let joins = self.lines.len() > 1 || next.left - last.right < last.size * 2.0 || is_sign(last);
            if joins {
                last.append(" ", next);
            }
            joins
        });
        if let [only] = &mut phrases[..] {
            let (before, after) = (only.left - left, right - only.right);
            let is_flush_right = after < only.size && before > after && !only.is_figure();
            if (before - after).abs() < (only.size * 0.4).max(before.min(after) * 0.5) || is_flush_right {
                (only.left, only.right) = (left, right);
            }
        }
        for phrase in &mut phrases {
            (phrase.left, phrase.right) = (phrase.left.max(left + 1.0), phrase.right.min(right - 1.0));
        }
        phrases
    }

    fn spans(&self, (top, bottom): (f32, f32)) -> bool {
        self.cell.top <= top && bottom <= self.cell.bottom
    }
}

/// The rows of cells, and the phrases that are in none.
pub fn rows(phrases: Vec<Phrase>, rules: &Rules) -> (Vec<Line>, Vec<Phrase>) {
    let (mut inside, mut loose) = (Vec::new(), Vec::new());
    for phrase in phrases {
        match rules.cell_at(phrase.centre(), phrase.middle()) {
            Some(cell) => inside.push((cell, phrase)),
            None => loose.push(phrase),
        }
    }
    inside.sort_by(|(one, _), (other, _)| one.top.total_cmp(&other.top).then(one.left.total_cmp(&other.left)));
    let filled = |same: &[(Cell, Phrase)]| Filled {
        cell: same[0].0,
        lines: lines(same.iter().map(|(_, phrase)| phrase.clone()).collect()),
    };
    let mut cells: Vec<Filled> = inside.chunk_by(|(one, _), (other, _)| one == other).map(filled).collect();
    let mut rows = Vec::new();
    while !cells.is_empty() {
        let mut bottom = cells[0].cell.bottom;
        let is_beside = |filled: &&Filled| {
            filled.cell.top < bottom && {
                bottom = bottom.max(filled.cell.bottom);
                true
            }
        };
        let block: Vec<Filled> = cells.drain(..cells.iter().take_while(is_beside).count()).collect();
        let has_several_rows = block.len() > 2 && block.iter().all(|filled| filled.lines.len() > 3);
        if block.len() > 1 && !has_several_rows && block.iter().all(Filled::is_one_value) {
            rows.extend(rows_of(&block));
        } else {
            let is_lone_line = |filled: &Filled| filled.lines.len() == 1 && block.len() == 1;
            let own = |filled: &Filled| -> Vec<Phrase> {
                if is_lone_line(filled) {
                    filled.phrases()
                } else {
                    filled.lines.iter().flat_map(|line| line.phrases.clone()).collect()
                }
            };
            loose.extend(block.iter().flat_map(own));
        }
    }
    (rows, loose)
}

/// For cells that stand beside each other, or beside one that is merged down.
fn rows_of(block: &[Filled]) -> Vec<Line> {
    let mut edges: Vec<f32> = block.iter().flat_map(|filled| [filled.cell.top, filled.cell.bottom]).collect();
    edges.sort_by(f32::total_cmp);
    edges.dedup();
    let starts = |band: &(f32, f32)| block.iter().any(|filled| filled.cell.top == band.0);
    let bands: Vec<(f32, f32)> = edges.windows(2).map(|pair| (pair[0], pair[1])).filter(starts).collect();
    let is_over_several =
        |wide: &Filled| block.iter().any(|other| other.cell.left > wide.cell.left && other.cell.left < wide.cell.right);
    let has_wide_cell = |top: f32| block.iter().any(|filled| filled.cell.top == top && is_over_several(filled));
    // Headings of two levels.
    let is_heading = bands.len() < 4 && has_wide_cell(edges[0]);
    let row = |(nth, &band): (usize, &(f32, f32))| {
        let first_own = block
            .iter()
            .filter(|filled| filled.cell.top == band.0)
            .map(|filled| filled.cell.left)
            .fold(f32::MAX, f32::min);
        let is_total = has_wide_cell(band.0);
        let stands_here = |filled: &&Filled| match filled.spans(band) {
            true if is_heading => bands.get(nth + 1).is_none_or(|next| !filled.spans(*next)),
            true if is_total => filled.cell.top == band.0,
            // An amount that was repeated would be counted twice.
            true => {
                filled.cell.top == band.0 || filled.cell.left < first_own || !filled.lines[0].phrases[0].is_figure()
            }
            false => false,
        };
        let mut phrases: Vec<Phrase> = block.iter().filter(stands_here).flat_map(Filled::phrases).collect();
        phrases.sort_by(|one, other| one.left.total_cmp(&other.left));
        let size = phrases.first()?.size;
        Some(Line { phrases, top: (band.0 + size).min(band.1), baseline: band.1 - size * 0.3, is_ruled: true })
    };
    bands.iter().enumerate().filter_map(row).collect()
}
