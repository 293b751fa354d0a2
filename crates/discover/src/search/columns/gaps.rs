//! Whether the blanks between two pieces of the rows part two columns, or only two words of one value.

use std::ops::Range;

use fanfold_core::Glyph;

use super::headings::ColumnHeadings;
use crate::guess::grid::overlap;
use crate::guess::words;
use crate::hashing::HashSet;
use crate::search::features::GapFeatures;
use crate::search::printout::PrintedLine;
use crate::search::printout::word::{Sort, Word};
use crate::search::shares::{flag, share, share_of};

pub struct Gap<'a, 'b> {
    pub rows: &'b [&'b PrintedLine<'a>],
    /// The column so far.
    pub left: Range<u32>,
    pub right: Range<u32>,
}

impl<'a> Gap<'a, '_> {
    /// The words on either side, in each row that has both.
    pub fn neighbours(&self) -> impl Iterator<Item = (&PrintedLine<'a>, &Word, &Word)> {
        self.rows
            .iter()
            .filter_map(|row| Some((*row, row.words_in(&self.left).last()?, row.words_in(&self.right).first()?)))
    }

    pub fn has_bar(&self) -> bool {
        share_of(self.rows, |row| has_bar(row, self.left.end..self.right.start)) > 0.5
    }

    /// `pieces` are all of the rows' pieces.
    pub fn features(&self, headings: &ColumnHeadings, pieces: &[Range<u32>]) -> GapFeatures {
        let Self { rows, left, right } = self;
        let lefts: Vec<_> = rows.iter().filter_map(|row| Some((*row, *row.words_in(left).last()?))).collect();
        let rights: Vec<_> = rows.iter().filter_map(|row| Some((*row, *row.words_in(right).first()?))).collect();
        let flowing = self.neighbours().filter(|(_, before, after)| before.end + 1 == after.start).count();
        let of_sort = |side: &[(&PrintedLine, Word)], sort: Sort| share_of(side, |(_, word)| word.sort == sort);
        let variety = |side: &[(&PrintedLine, Word)]| {
            share(side.iter().map(|(row, word)| row.text(word)).collect::<HashSet<_>>().len() - 1, side.len() - 1)
        };
        let cells = |range: &Range<u32>| rows.iter().filter_map(|row| row.cell(range)).collect::<Vec<_>>();
        let ends = |cells: &[Word]| {
            let edge = cells.iter().map(|cell| cell.edge).max();
            share_of(cells, |cell| Some(cell.edge) == edge)
        };
        let (left_cells, right_cells) = (cells(left), cells(right));
        let word_count = |range: &Range<u32>| rows.iter().map(|row| row.words_in(range).len()).sum::<usize>();
        let is_month = |(row, word): &(&PrintedLine, Word)| word.sort == Sort::Text && words::is_date(row.text(word));

        let names = || headings.names.iter().flat_map(|line| &line.words);
        let next = pieces.iter().find(|piece| piece.start >= right.end).map_or(u32::MAX, |piece| piece.start);
        let is_own = |name: &&Word| name.start >= left.end && name.start < next && !name.overlaps(&(next..u32::MAX));
        let starts_apart = |line: &&PrintedLine| {
            let is_apart = |name: &Word| name.start < 2 || !line.chars.inked(name.start - 2);
            line.words.iter().any(|name| (left.end..right.end).contains(&name.start) && is_apart(name))
        };
        let strokes = |range: &Range<u32>| headings.strokes.iter().position(|stroke| overlap(stroke, range) > 0);
        let (before, after) = (strokes(&(left.end - 1..left.end)).or(strokes(left)), strokes(right));
        let narrow = pieces.windows(2).filter(|pair| pair[0].end + 1 == pair[1].start && pair[1] != *right).count();
        GapFeatures {
            width: (right.start - left.end) as f32,
            rows: rows.len() as f32,
            flows: share(flowing, rights.len()),
            breaks: (rights.len() - flowing) as f32,
            right_alone: 1.0 - share(self.neighbours().count(), rights.len()),
            left_filled: share(lefts.len(), rows.len()),
            right_filled: share(rights.len(), rows.len()),
            right_count: rights.len() as f32,
            left_numbers: share_of(&left_cells, |cell| cell.sort.is_number()),
            left_amounts: of_sort(&lefts, Sort::Amount),
            left_codes: of_sort(&lefts, Sort::Code),
            left_texts: of_sort(&lefts, Sort::Text),
            left_fillers: of_sort(&lefts, Sort::Filler),
            right_numbers: share_of(&right_cells, |cell| cell.sort.is_number()),
            right_amounts: of_sort(&rights, Sort::Amount),
            right_codes: of_sort(&rights, Sort::Code),
            right_texts: of_sort(&rights, Sort::Text),
            right_fillers: of_sort(&rights, Sort::Filler),
            left_starts: share_of(&left_cells, |cell| cell.start == left.start),
            left_ends: ends(&left_cells),
            right_starts: share_of(&right_cells, |cell| cell.start == right.start),
            right_ends: ends(&right_cells),
            left_variety: variety(&lefts),
            right_variety: variety(&rights),
            left_width: left.len() as f32,
            right_width: right.len() as f32,
            left_words: share(word_count(left), lefts.len()),
            right_words: share(word_count(right), rights.len()),
            names_month: share_of(&lefts, is_month).max(share_of(&rights, is_month)),
            right_is_time: share_of(&rights, |(row, word)| word.sort == Sort::Code && row.text(word).contains(':')),
            right_is_lower_case: share_of(&rights, |(row, word)| row.text(word).starts_with(char::is_lowercase)),
            left_ends_in_mark: share_of(&lefts, |(row, word)| row.text(word).ends_with([',', '-', '/', '&', '#'])),
            is_last: flag(next == u32::MAX),
            has_names: flag(!headings.names.is_empty()),
            left_named: flag(names().any(|name| name.overlaps(left) && !name.overlaps(right))),
            right_named: flag(names().filter(is_own).any(|name| name.overlaps(right) || right.len() < 3)),
            name_at_right_edge: flag(
                names().filter(is_own).any(|name| name.start == right.start || name.end == right.end),
            ),
            name_starts_apart: flag(headings.names.iter().any(starts_apart)),
            name_spans: flag(names().any(|name| name.overlaps(left) && name.overlaps(right))),
            phrase_spans: flag(
                headings
                    .names
                    .iter()
                    .flat_map(|line| &line.phrases)
                    .any(|name| name.overlaps(left) && name.overlaps(right))
                    && headings.names.iter().any(|line| line.phrases.len() * 2 > line.words.len().min(pieces.len())),
            ),
            stroke_spans: flag(before.is_some() && before == after),
            stroke_ends: flag(after.is_some() && before != after),
            has_bars: share_of(rows.iter(), |row| has_bar(row, 0..row.chars.width())),
            narrow_gaps: share(narrow, pieces.len().saturating_sub(2)),
        }
    }
}

fn has_bar(row: &PrintedLine, range: Range<u32>) -> bool {
    let glyphs = || row.line().glyphs(range.start).take_while(|glyph| glyph.position < range.end);
    let is_bar = |glyph: Glyph| !glyph.is_blank() && glyph.character != '.' && !row.chars.inked(glyph.position);
    (row.chars.has_borders || row.line().control() > range.start) && glyphs().any(is_bar)
}
