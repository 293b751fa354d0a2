//! Rows of ruled cells: a cell's lines are joined, and one that is merged down stands in each of its rows.

use super::drawing::{MIDDLE, SMALL_PRINT};
use super::phrases::{Line, Phrase, join_split_words, lines};
use super::rules::{Cell, Rules};

/// A cell with more lines is a frame around some text.
const MOST_LINES: usize = 14;
/// Baselines that are further apart, in font sizes, have a blank line between them.
const BLANK_LINE: f32 = 2.6;
/// Phrases that are further apart, in font sizes, are in two columns.
const COLUMN_GAP: f32 = 2.0;
/// Characters in a bullet or a currency, which may stand far from its text.
const LONGEST_SIGN: usize = 3;

struct FilledCell {
    cell: Cell,
    lines: Vec<Line>,
}

impl FilledCell {
    /// Whether it could be one value. Column rules alone enclose a value of each row.
    fn is_one_value(&self) -> bool {
        let is_figure = |line: &&Line| line.phrases.iter().all(Phrase::is_figure);
        let has_gap = |pair: &[Line]| pair[1].baseline - pair[0].baseline > pair[0].size() * BLANK_LINE;
        let has_columns = |line: &Line| {
            line.phrases.windows(2).any(|pair| {
                pair[1].left - pair[0].right > pair[0].size * COLUMN_GAP && pair[0].text.chars().count() > LONGEST_SIGN
            })
        };
        // Justified text has wide gaps too, but not one above the other.
        let gaps = |line: &'_ Line| -> Vec<(f32, f32)> {
            line.phrases.windows(2).map(|pair| (pair[0].right, pair[1].left)).collect()
        };
        let has_gutter = |pair: &[Line]| {
            let is_wide =
                |(one, other): ((f32, f32), (f32, f32))| one.1.min(other.1) - one.0.max(other.0) > pair[0].size();
            gaps(&pair[0]).into_iter().any(|one| gaps(&pair[1]).into_iter().any(|other| is_wide((one, other))))
                && pair[0].phrases[0].text.chars().count() > LONGEST_SIGN
        };
        if self.lines.len() == 1 {
            return true;
        }
        self.lines.len() <= MOST_LINES
            && self.lines.iter().filter(is_figure).count() < 2
            && !self.lines.iter().any(has_columns)
            && !self.lines.windows(2).any(|pair| has_gap(pair) || has_gutter(pair))
    }

    /// A lone phrase takes the whole cell, so that it finds its column. In a row's first cell it may be indented.
    fn phrases(&self, is_first: bool) -> Vec<Phrase> {
        let Cell { left, right, .. } = self.cell;
        let mut phrases: Vec<Phrase> = self.lines.iter().flat_map(|line| line.phrases.iter().cloned()).collect();
        phrases.iter_mut().for_each(Phrase::put_in_reading_order);
        let is_sign = |phrase: &Phrase| phrase.text.chars().count() <= LONGEST_SIGN && !phrase.is_figure();
        phrases.dedup_by(|next, last| {
            let is_near = next.left - last.right < last.size * COLUMN_GAP
                && !(last.is_figure() && (next.is_figure() || next.size < last.size * SMALL_PRINT));
            let joins = self.lines.len() > 1 || is_near || is_sign(last);
            if joins {
                last.append(" ", next);
            }
            joins
        });
        if let [only] = &mut phrases[..] {
            let (before, after) = (only.left - left, right - only.right);
            let is_flush_right = after < only.size && before > after && !only.is_figure();
            let is_centred = (before - after).abs() < (only.size * 0.4).max(before.min(after) * 0.5);
            if !is_first || is_centred || is_flush_right {
                (only.left, only.right) = (left, right);
            }
        }
        for phrase in &mut phrases {
            (phrase.left, phrase.right) = (phrase.left.max(left + 1.0), phrase.right.min(right - 1.0));
        }
        phrases
    }

    fn lists_amounts(&self) -> bool {
        self.lines.iter().filter(|line| line.phrases.iter().all(Phrase::is_amount)).count() > 1
    }

    fn is_over(&self, other: &Self) -> bool {
        self.cell.bottom <= other.cell.top && self.cell.left <= other.cell.left && other.cell.right <= self.cell.right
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
    let filled = |same: &[(Cell, Phrase)]| {
        let mut phrases: Vec<Phrase> = same.iter().map(|(_, phrase)| phrase.clone()).collect();
        // Only the order in which they are drawn tells that of turned lines.
        phrases.dedup_by(|next, last| (next.is_turned && last.is_turned).then(|| last.append(" ", next)).is_some());
        FilledCell { cell: same[0].0, lines: lines(phrases) }
    };
    let mut cells: Vec<FilledCell> = inside.chunk_by(|(one, _), (other, _)| one == other).map(filled).collect();
    cells.iter_mut().flat_map(|filled| &mut filled.lines).for_each(|line| join_split_words(line, rules));
    let mut rows = Vec::new();
    while !cells.is_empty() {
        let mut bottom = cells[0].cell.bottom;
        let is_beside = |filled: &&FilledCell| {
            filled.cell.top < bottom && {
                bottom = bottom.max(filled.cell.bottom);
                true
            }
        };
        let mut block: Vec<FilledCell> = cells.drain(..cells.iter().take_while(is_beside).count()).collect();
        take_in_nested(&mut block);
        let has_several_rows = block.len() > 2 && block.iter().all(|filled| filled.lines.len() > 3);
        let is_title = matches!(&block[0].lines[..], [line] if line.phrases.len() == 1);
        // Where most cells have one line, a long one is wrapped however it looks.
        let short = block.iter().filter(|filled| filled.lines.len() == 1).count();
        let is_wrapped = short > 2 && short * 5 >= block.len() * 2 && !block.iter().any(FilledCell::lists_amounts);
        let may_be_row = (block.len() > 1 || is_title) && !has_several_rows;
        if is_wrapped || (may_be_row && block.iter().all(FilledCell::is_one_value)) {
            rows.extend(rows_of(&block));
        } else {
            loose.extend(block.into_iter().flat_map(|filled| filled.lines).flat_map(|line| line.phrases));
        }
    }
    (rows, loose)
}

/// A table inside one of a row's cells is more of that cell's text, and makes no rows of its own.
fn take_in_nested(block: &mut Vec<FilledCell>) {
    let first = block[0].cell;
    let row = block.iter().take_while(|filled| filled.cell.top == first.top).count();
    let holds = |outer: &Cell, inner: &Cell| {
        outer.left <= inner.left && inner.right <= outer.right && inner.bottom <= outer.bottom
    };
    // A frame around the whole table has no neighbours.
    for filled in block.split_off(if row > 2 { row } else { block.len() }) {
        match block[..row].iter_mut().find(|outer| holds(&outer.cell, &filled.cell)) {
            Some(outer) => outer.lines.extend(filled.lines),
            None => block.push(filled),
        }
    }
    block[..row].iter_mut().for_each(|filled| filled.lines.sort_by(|one, other| one.top.total_cmp(&other.top)));
}

/// For cells that stand beside each other, or beside one that is merged down.
fn rows_of(block: &[FilledCell]) -> Vec<Line> {
    let mut edges: Vec<f32> = block.iter().flat_map(|filled| [filled.cell.top, filled.cell.bottom]).collect();
    edges.sort_by(f32::total_cmp);
    edges.dedup();
    let starts = |band: &(f32, f32)| block.iter().any(|filled| filled.cell.top == band.0);
    let bands: Vec<(f32, f32)> = edges.windows(2).map(|pair| (pair[0], pair[1])).filter(starts).collect();
    let is_over_several = |wide: &FilledCell| {
        block.iter().any(|other| other.cell.left > wide.cell.left && other.cell.left < wide.cell.right)
    };
    let has_wide_cell = |top: f32| block.iter().any(|filled| filled.cell.top == top && is_over_several(filled));
    let first = block.iter().map(|filled| filled.cell.left).fold(f32::MAX, f32::min);
    // Headings of two levels.
    let is_heading = bands.len() < 4 && has_wide_cell(edges[0]);
    // A heading over a few others is a part of each. One over most of them is a title.
    let is_shared = |upper: &FilledCell| {
        let lower = || block.iter().filter(|lower| upper.is_over(lower));
        is_heading
            && (2..=block.len() / 2).contains(&lower().count())
            && upper.phrases(false).len() == 1
            && lower().all(|lower| !lower.lines[0].phrases[0].is_amount())
    };
    let row = |(nth, &band): (usize, &(f32, f32))| {
        let first_own = block
            .iter()
            .filter(|filled| filled.cell.top == band.0)
            .map(|filled| filled.cell.left)
            .fold(f32::MAX, f32::min);
        let is_total = has_wide_cell(band.0);
        let stands_here = |filled: &&FilledCell| {
            if !filled.spans(band) {
                return false;
            }
            if is_heading {
                return bands.get(nth + 1).is_none_or(|next| !filled.spans(*next));
            }
            // An amount that was repeated would be counted twice.
            let may_repeat = || filled.cell.left < first_own || !filled.lines[0].phrases[0].is_figure();
            filled.cell.top == band.0 || (!is_total && may_repeat())
        };
        let own = |filled: &FilledCell| {
            let mut phrases = filled.phrases(filled.cell.left == first);
            for upper in block.iter().rev().filter(|upper| is_shared(upper) && upper.is_over(filled)) {
                phrases[0].text.insert_str(0, &format!("{} ", upper.phrases(false)[0].text));
            }
            phrases
        };
        let mut phrases: Vec<Phrase> =
            block.iter().filter(stands_here).filter(|filled| !is_shared(filled)).flat_map(own).collect();
        phrases.sort_by(|one, other| one.left.total_cmp(&other.left));
        let size = phrases.first()?.size;
        Some(Line { phrases, top: (band.0 + size).min(band.1), baseline: band.1 - size * MIDDLE, is_ruled: true })
    };
    bands.iter().enumerate().filter_map(row).collect()
}
