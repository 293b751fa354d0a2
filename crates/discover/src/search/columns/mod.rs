//! Where some lines have their columns.
//!
//! The runs of positions that have ink in some row are *pieces*. A blank between two pieces may be only the space in a
//! name, so a model weighs each such gap, and the pieces of one value are joined. Then [`touching`] splits the columns
//! that hold several values with no blank between them.

pub mod gaps;
pub mod headings;
pub mod touching;

use std::ops::Range;

use fanfold_mapping::limits;

use crate::guess::grid::{LineChars, is_number, runs};
use crate::search::printout::word::{Sort, Word};
use crate::search::printout::{PrintedLine, spread};
use crate::search::shares::share_of;
use crate::search::weights::Weights;
use gaps::Gap;
use headings::ColumnHeadings;

/// Rows that show what most of them are like.
pub const ENOUGH: usize = 300;

/// How many of the rows have a word at each position.
fn ink_counts(rows: &[&PrintedLine]) -> Vec<u32> {
    let mut counts = vec![0; rows.iter().map(|row| row.end()).max().unwrap_or(0) as usize];
    for word in rows.iter().flat_map(|row| &row.words) {
        counts[word.start as usize..word.end as usize].iter_mut().for_each(|count| *count += 1);
    }
    counts
}

/// The runs of positions that some row has a word in.
pub fn pieces(rows: &[&PrintedLine]) -> Vec<Range<u32>> {
    let counts = ink_counts(rows);
    runs(counts.len() as u32, |position| counts[position as usize] > 0).take(limits::FIELDS).collect()
}

/// The pieces, parted also where only a few rows that are out of line have words.
pub fn usual_pieces(rows: &[&PrintedLine]) -> Vec<Range<u32>> {
    let counts = ink_counts(rows);
    let mut found = Vec::new();
    for piece in pieces(rows) {
        let most = |range: Range<u32>| range.map(|position| counts[position as usize]).max().unwrap_or(0);
        let few = most(piece.clone()) / 6;
        let mut start = piece.start;
        for valley in runs(piece.len() as u32, |offset| counts[(piece.start + offset) as usize] <= few) {
            let valley = piece.start + valley.start..piece.start + valley.end;
            let lowest = valley.clone().rev().min_by_key(|&position| counts[position as usize]).unwrap_or(valley.start);
            if valley.start > start && valley.end < piece.end {
                found.push(std::mem::replace(&mut start, lowest + 1)..lowest);
            }
        }
        found.push(start..piece.end);
    }
    found.retain(|piece| rows.iter().any(|row| !row.words_in(piece).is_empty()));
    found
}

/// Joins the pieces that are parts of one value. `parts` is asked of each gap that has no bar.
pub fn join_by(rows: &[&PrintedLine], pieces: &[Range<u32>], mut parts: impl FnMut(&Gap) -> bool) -> Vec<Range<u32>> {
    let some = spread(rows, ENOUGH);
    let mut columns: Vec<Range<u32>> = Vec::new();
    for right in pieces {
        if let Some(left) = columns.last_mut() {
            // A rare piece may be in none of those rows.
            let shows = |range: &Range<u32>| some.iter().any(|row| !row.words_in(range).is_empty());
            let rows = if shows(left) && shows(right) { &some } else { rows };
            let gap = Gap { rows, left: left.clone(), right: right.clone() };
            if !gap.has_bar() && !parts(&gap) {
                left.end = right.end;
                continue;
            }
        }
        columns.push(right.clone());
    }
    columns
}

pub fn join(
    rows: &[&PrintedLine],
    pieces: &[Range<u32>],
    headings: &ColumnHeadings,
    weights: &Weights,
) -> Vec<Range<u32>> {
    let is_amount = |word: &Word| word.sort == Sort::Amount;
    let is_sign = |text: &str| text.chars().all(|c| c.is_ascii_punctuation() || "€£¥₹￥−".contains(c));
    join_by(rows, pieces, |gap| {
        let are_amounts = share_of(gap.neighbours(), |(_, left, right)| is_amount(left) && is_amount(right)) > 0.5;
        let is_in_phrase =
            share_of(gap.neighbours(), |(row, left, right)| row.is_typeset && left.end + 1 == right.start) > 0.5;
        // The gaps within a typeset cell are single blanks.
        let are_cells = share_of(gap.neighbours(), |(row, left, right)| row.is_typeset && left.end + 1 < right.start)
            > 0.9
            && gap.neighbours().any(|(row, left, right)| !is_sign(row.text(left)) && !is_sign(row.text(right)));
        let is_likely = || weights.gap.odds(&gap.features(headings, pieces)) > 0.0;
        are_amounts || are_cells || (!is_in_phrase && is_likely())
    })
}

/// The columns that hold every word of the rows. In `print`, a word is one value however its digits and letters
/// alternate.
pub fn exact(rows: &[&PrintedLine], headings: &ColumnHeadings, is_print: bool, weights: &Weights) -> Vec<Range<u32>> {
    let mut columns = join(rows, &pieces(rows), headings, weights);
    if rows.first().is_some_and(|row| row.is_typeset) {
        attach_signs(&mut columns, rows);
        return columns;
    } else if !is_print {
        columns = columns.into_iter().flat_map(|column| around_digits(rows, column)).collect();
    }
    join_grouped_numbers(&mut columns, rows);
    let grids: Vec<&LineChars> = rows.iter().map(|row| &row.chars).collect();
    let names = headings.main().map(|names| &names.chars);
    let split = |column: Range<u32>| {
        let is_plain = share_of(rows, |row| row.cell(&column).is_none_or(|cell| cell.sort.is_number())) == 1.0;
        if is_plain && is_print {
            without_stars(rows, column)
        } else {
            touching::split(&grids, column, names, &headings.strokes, is_print)
        }
    };
    let mut columns: Vec<Range<u32>> = columns.into_iter().flat_map(split).take(limits::FIELDS).collect();
    attach_signs(&mut columns, rows);
    columns
}

/// In a record, a long run of digits at the start of a text is a field of its own.
fn around_digits(rows: &[&PrintedLine], column: Range<u32>) -> Vec<Range<u32>> {
    let digits =
        column.clone().take_while(|&at| rows.iter().all(|row| row.chars.at(at).is_ascii_digit())).count() as u32;
    let end = column.start + digits;
    let is_own_field = digits > 5 && end + 1 < column.end && rows.iter().all(|row| !row.chars.inked(end));
    if is_own_field { vec![column.start..end, end + 1..column.end] } else { vec![column] }
}

/// Parts the stars that mark some numbers from them.
fn without_stars(rows: &[&PrintedLine], column: Range<u32>) -> Vec<Range<u32>> {
    let is_stars = |position: &u32| rows.iter().all(|row| " *".contains(row.chars.at(*position)));
    let end = column.clone().rev().take_while(is_stars).last().unwrap_or(column.end);
    [column.start..end, end..column.end].into_iter().filter(|piece| !piece.is_empty()).collect()
}

/// `6 829`: one to three digits, a blank, and then exactly three, where some rows have only the last.
fn join_grouped_numbers(columns: &mut Vec<Range<u32>>, rows: &[&PrintedLine]) {
    columns.dedup_by(|right, left| {
        let is_grouped = |row: &&PrintedLine| {
            let (high, low) = (row.value(left).trim_start_matches(['-', '+']), row.value(right));
            let is_digits = high.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
            let group = high.rsplit(' ').next().unwrap_or_default();
            let reaches = row.chars.inked(left.end - 1) && row.chars.inked(right.start);
            let low_digits = low.bytes().take_while(u8::is_ascii_digit).count();
            high.is_empty() || (is_digits && group.len() <= 3 && reaches && low_digits == 3)
        };
        let shows = || {
            rows.iter().any(|row| {
                let is_short = !row.value(right).is_empty() && row.value(left).is_empty();
                is_short || matches!(row.value(right).as_bytes(), [b'0', b'0'..=b'9', ..])
            })
        };
        let are_numbers = || rows.iter().flat_map(|row| row.words_in(right)).all(|word| word.sort.is_number());
        let joins = right.start == left.end + 1 && rows.iter().all(is_grouped) && are_numbers() && shows();
        if joins {
            left.end = right.end;
        }
        joins
    });
}

/// Whether the column holds signs, and not a dash that every row has.
pub fn holds_signs(rows: &[&PrintedLine], column: &Range<u32>) -> bool {
    let values = || rows.iter().map(|row| row.value(column));
    values().all(|value| ["", "-", "+", "CR", "DR"].contains(&value))
        && values().any(|value| ["-", "+"].contains(&value) || (value == "CR" && values().any(str::is_empty)))
        && values().any(|value| value != "-")
}

/// The position of a column of signs that belongs to no number, since either neighbour could have it.
pub fn loose_signs(rows: &[&PrintedLine], columns: &[Range<u32>]) -> Option<u32> {
    columns
        .iter()
        .find(|column| holds_signs(rows, column) && rows.iter().any(|row| row.value(column) == "+"))
        .map(|column| column.start)
}

/// Gives a column of signs to the number beside it, if only one could be meant.
fn attach_signs(columns: &mut Vec<Range<u32>>, rows: &[&PrintedLine]) {
    for place in (0..columns.len()).rev() {
        let signs = &columns[place];
        // As in `0101 - 0199`.
        let parts_two = |row: &&PrintedLine| {
            signs.start > 1
                && row.value(signs) == "-"
                && row.chars.inked(signs.start - 2)
                && row.chars.inked(signs.end + 1)
        };
        if !holds_signs(rows, signs) || rows.iter().all(parts_two) {
            continue;
        }
        let is_unsigned = |column: &Range<u32>| {
            rows.iter().all(|row| match row.value(column) {
                "" => row.value(signs).is_empty(),
                value => is_number(value) && !value.contains(['-', '+', '(']),
            })
        };
        let unsigned_column = |other: usize| columns.get(other).filter(|other| is_unsigned(other));
        let before = place
            .checked_sub(1)
            .and_then(unsigned_column)
            .map(|column| signs.start - column.end)
            .filter(|gap| *gap <= 2);
        let after = unsigned_column(place + 1).map(|column| column.start - signs.end).filter(|gap| *gap <= 8);
        let trails = match (before, after) {
            (Some(before), Some(after)) if after > before + 3 => true,
            (Some(_), None) => true,
            (None, Some(_)) => false,
            _ => continue,
        };
        let first = place - usize::from(trails);
        columns[first].end = columns.remove(first + 1).end;
    }
}
