//! Fields for rows that keep to their columns until a long text pushes the rest of its line along.

use std::ops::Range;

use super::cut::{self, Cut, Cuts};
use crate::search::columns;
use crate::search::columns::headings::ColumnHeadings;
use crate::search::printout::PrintedLine;
use crate::search::printout::word::{Sort, Word};
use crate::search::shares::share_of;
use crate::search::weights::Weights;
use crate::sorting::commonest;

/// The blanks that may follow a long text.
const GUTTER: u32 = 4;

/// One way for each set of rows that could be those in line. Most rows keep to `usual` columns.
pub fn ways<'a>(
    rows: &[&PrintedLine<'a>],
    usual: &[Range<u32>],
    headings: &ColumnHeadings,
    weights: &Weights,
) -> Vec<Cuts<'a>> {
    let last = |row: &PrintedLine| row.words[row.words.len() - 1];
    let (start, edge) =
        (commonest(rows.iter().map(|row| last(row).start)), commonest(rows.iter().map(|row| last(row).edge)));
    let is_in_usual = |word: &Word| usual.iter().any(|column| column.start <= word.start && word.end <= column.end);
    let tests: [&dyn Fn(&PrintedLine) -> bool; 3] =
        [&|row| row.words.iter().all(is_in_usual), &|row| Some(last(row).start) == start, &|row| {
            Some(last(row).edge) == edge
        }];
    let way = |is_in_line: &dyn Fn(&PrintedLine) -> bool| {
        let in_line: Vec<&PrintedLine> = rows.iter().copied().filter(|row| is_in_line(row)).collect();
        (in_line.len() > 2 && in_line.len() * 4 > rows.len() && in_line.len() < rows.len())
            .then(|| cuts(rows, &in_line, headings, weights))?
    };
    tests.into_iter().filter_map(way).collect()
}

struct Column {
    ink: Range<u32>,
    range: Range<u32>,
    holds_numbers: bool,
}

fn cuts<'a>(
    rows: &[&PrintedLine<'a>],
    in_line: &[&PrintedLine<'a>],
    headings: &ColumnHeadings,
    weights: &Weights,
) -> Option<Cuts<'a>> {
    let inks = columns::exact(in_line, headings, true, weights);
    let ranges = cut::widened(&inks, in_line, headings.main(), rows[0].line().control()..u32::MAX);
    let column = |(ink, range): (&Range<u32>, Range<u32>)| {
        let cells = in_line.iter().filter_map(|row| row.cell(ink)).filter(|cell| cell.sort != Sort::Filler);
        Column { ink: ink.clone(), range, holds_numbers: share_of(cells, |cell| cell.sort.is_number()) == 1.0 }
    };
    let columns: Vec<Column> = inks.iter().zip(ranges).map(column).collect();
    let mut cuts: Vec<Cut> = columns.iter().map(|column| Cut::of_span(column.range.clone(), &[])).collect();
    for row in rows {
        let mut shift = 0;
        for (cut, push) in cuts.iter_mut().zip(pushes(&row.words, &columns, 0, 2)?) {
            let range = cut.field.range()?;
            cut.values.push(row.value(&(range.start + shift..range.end + shift + push)));
            (cut.field.pushes, cut.stays_text) = (cut.field.pushes || push > 0, cut.stays_text || push > 0);
            shift += push;
        }
    }
    Some((cuts, inks))
}

/// How far each column's value pushes the rest, with at most so many that do. The columns stand `shift` to the right.
fn pushes(words: &[Word], columns: &[Column], shift: u32, most: usize) -> Option<Vec<u32>> {
    let [column, later @ ..] = columns else { return words.is_empty().then(Vec::new) };
    let (start, end) = (column.range.start + shift, column.range.end + shift);
    let count = words.partition_point(|word| word.start < end);
    let with = |count: usize, push: u32| {
        let rest = pushes(&words[count..], later, shift + push, most - usize::from(push > 0))?;
        Some([vec![push], rest].concat())
    };
    let own = &words[..count];
    let is_placed = own.first().is_none_or(|first| first.start >= start && first.start < column.ink.end + shift);
    if !is_placed || (column.holds_numbers && (count > 1 || own.iter().any(|word| word.sort == Sort::Text))) {
        return None;
    }
    let in_place = own.last().is_none_or(|last| last.end <= end).then(|| with(count, 0)).flatten();
    if in_place.is_some() || column.holds_numbers || most == 0 || count == 0 {
        return in_place;
    }
    let goes_on = (count..words.len()).take_while(|&nth| words[nth].start == words[nth - 1].end + 1).count();
    (count..=(count + goes_on).min(words.len() - 1)).find_map(|count| {
        let least = words[count - 1].end.checked_sub(end)?.max(1);
        (least..=least + GUTTER).find_map(|push| with(count, push))
    })
}
