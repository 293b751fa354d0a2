//! Boundaries between fields that touch. A missed one leaves two values as one text, which a person
//! sees; a wrong one cuts a number, which nobody sees. So the evidence must be strong.

use std::ops::Range;

use fanfold_mapping::{Field, FieldType, Notation};
use fanfold_values::Codec;

use crate::guess::grid::{Class, LineChars, is_number, runs};
use crate::readings::Evidence;
use crate::search::shares::share_of;
use crate::sorting::sort_by;

/// A run this wide, with no name over it, is more likely several fields than one code.
const WIDE: usize = 14;

/// What the lines do at one boundary.
#[derive(Clone, Copy, Default)]
struct Edge {
    starts: usize,
    /// Starts after two blanks or more: padding, not the space between words.
    padded_starts: usize,
    ends: usize,
    crossings: usize,
    /// Whether a crossing is surely inside one number or one word.
    crosses_value: bool,
}

/// For the boundary after each position of the run. Each line is read once, since there may be more than a cache holds.
fn edges(rows: &[&LineChars], run: &Range<u32>) -> Vec<Edge> {
    let is_numeric = |c: char| matches!(c, '0'..='9' | '.' | ',' | '+' | '-' | '(' | ')' | '$');
    let mut edges = vec![Edge::default(); run.len()];
    for row in rows {
        for (edge, at) in edges.iter_mut().zip(run.start + 1..) {
            let (before, after) = (row.at(at - 1), row.at(at));
            let (is_after_ink, is_before_ink) = (before != ' ', after != ' ');
            let (starts, crosses) = (!is_after_ink & is_before_ink, is_after_ink & is_before_ink);
            edge.starts += usize::from(starts);
            edge.padded_starts += usize::from(starts & (at > 1 && !row.inked(at - 2)));
            edge.ends += usize::from(is_after_ink & !is_before_ink);
            edge.crossings += usize::from(crosses);
            edge.crosses_value = edge.crosses_value
                || (is_numeric(before) && is_numeric(after))
                || (after.is_lowercase() && before.is_alphabetic());
        }
    }
    edges
}

/// Splits a column where its runs of text hold several fields.
pub fn split(
    rows: &[&LineChars],
    column: Range<u32>,
    names: Option<&LineChars>,
    strokes: &[Range<u32>],
    print: bool,
) -> Vec<Range<u32>> {
    let inked = runs(column.len() as u32, |offset| rows.iter().any(|row| row.inked(column.start + offset)));
    let pieces =
        |run: Range<u32>| split_run(rows, column.start + run.start..column.start + run.end, names, strokes, print);
    let cuts = inked.flat_map(|run| pieces(run).into_iter().skip(1)).map(|piece| piece.start);
    let edges: Vec<u32> = [column.start].into_iter().chain(cuts).chain([column.end]).collect();
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Splits a run of positions, each of which has text in some line. In `print`, a run that is never
/// blank is one value, however its digits and letters alternate.
fn split_run(
    rows: &[&LineChars],
    run: Range<u32>,
    names: Option<&LineChars>,
    strokes: &[Range<u32>],
    print: bool,
) -> Vec<Range<u32>> {
    let edges = edges(rows, &run);
    let edge_at = |at: u32| edges[(at - run.start - 1) as usize];
    let mut pieces = Vec::new();
    let mut start = run.start;
    for at in run.start + 1..run.end {
        let edge = edge_at(at);
        // Most lines pad the field on the left and start a new one here; the rest fill it.
        let starts_text = || {
            let has_left = |row: &&&LineChars| !row.inked(at - 1) && row.inked(at) && row.extent(start..at).is_some();
            edge.starts >= edge.crossings
                && edge.padded_starts * 3 >= edge.starts
                && !edge.crosses_value
                && edge.ends * 20 <= edge.starts
                && rows.iter().filter(has_left).count() * 2 > edge.starts
        };
        // Most lines end a number here, and the rest have the next one at its full width.
        let ends_number = || {
            let next = (at + 1..=run.end).find(|&later| edge_at(later).ends > 0).unwrap_or(run.end);
            let is_apart = |row: &&&LineChars| row.inked(at - 1) && !row.inked(at) && row.inked(next - 1);
            let in_digits =
                |row: &&LineChars| [at - 1, next - 1].into_iter().all(|position| !row.at(position).is_alphabetic());
            let fills = |row: &&LineChars| !row.inked(at) || (at..next).all(|position| row.inked(position));
            edge.ends >= edge.crossings * 3
                && next > at + 1
                && rows.iter().all(in_digits)
                && rows.iter().filter(is_apart).count() * 2 > edge.ends
                && rows.iter().all(fills)
        };
        // A sign may hang past its column's underline.
        let starts_stroke = || {
            strokes.iter().any(|stroke| stroke.start == at)
                && rows.iter().all(|row| " -".contains(row.at(at - 1)))
                && !strokes.iter().any(|stroke| stroke.contains(&(at - 1)))
        };
        // Each line has a number's last decimal here, and another number after it.
        let ends_decimals = || {
            let decimals = |row: &LineChars| {
                (start..at).rev().take_while(|&before| row.at(before).is_ascii_digit()).count() as u32
            };
            let is_full = |row: &&LineChars| {
                decimals(row) > 0
                    && at > decimals(row)
                    && row.at(at - decimals(row) - 1) == '.'
                    && decimals(row) == decimals(rows[0])
            };
            let has_next = |row: &&LineChars| {
                " -+".contains(row.at(at))
                    && is_number(
                        row.text(at..run.end).split([' ', '-', '+']).find(|piece| !piece.is_empty()).unwrap_or(""),
                    )
            };
            edge.ends > 0 && rows.iter().all(|row| is_full(row) && has_next(row))
        };
        // Words of one text may all end or start here by chance, but only one blank from each other.
        let parts_values = || {
            let are_numbers = |side: Range<u32>| {
                share_of(rows.iter().filter(|row| row.extent(side.clone()).is_some()), |row| {
                    row.is_number(side.clone())
                }) > 0.8
            };
            edge.padded_starts * 2 > edge.starts
                || are_numbers(start..at)
                || (edge.starts > 4 && are_numbers(at..run.end))
        };
        let is_clear = edge.crossings == 0 && parts_values();
        if is_clear
            || starts_stroke()
            || ends_decimals()
            || (edge.starts > 4 && starts_text())
            || (edge.ends > 2 && ends_number())
        {
            pieces.push(std::mem::replace(&mut start, at)..at);
        }
    }
    pieces.push(start..run.end);
    if print {
        return pieces;
    }
    pieces.into_iter().flat_map(|piece| split_by_class(rows, piece, names)).collect()
}

/// Splits where every line turns from digits to letters or back, and around dates.
fn split_by_class(rows: &[&LineChars], piece: Range<u32>, names: Option<&LineChars>) -> Vec<Range<u32>> {
    let filled: Vec<&LineChars> = rows.iter().copied().filter(|row| row.extent(piece.clone()).is_some()).collect();
    let is_one_value = || {
        !Evidence::new(filled.iter().take(200).map(|row| row.text(piece.clone())), false)
            .readings()
            .iter()
            .all(|reading| reading.field_type == FieldType::Integer)
    };
    if filled.len() < 2 || piece.len() < 2 || is_one_value() {
        return vec![piece];
    }
    let class_at = |at: u32| Some(filled[0].class(at)).filter(|class| filled.iter().all(|row| row.class(at) == *class));
    let classes: Vec<Option<Class>> = piece.clone().map(class_at).collect();
    let class = |at: u32| if piece.contains(&at) { classes[(at - piece.start) as usize] } else { None };
    let run_back = |at: u32| (piece.start..at).rev().take_while(|&before| class(before) == class(at - 1)).count();
    let run_on = |at: u32| (at..piece.end).take_while(|&after| class(after) == class(at)).count();
    let is_padded_number = |end: u32| {
        filled.iter().any(|row| {
            (piece.start..end).rev().find(|&at| row.class(at) != Class::Digit).is_some_and(|at| !row.inked(at))
        })
    };

    let mut cuts = Vec::new();
    for at in piece.start + 1..piece.end {
        let is_named = names.is_some_and(|names| {
            (names.inked(at) && !names.inked(at - 1) && names.extent(piece.start..at).is_some())
                || (names.inked(at - 1) && !names.inked(at) && names.extent(at..piece.end).is_some())
        });
        let is_wide = names.is_none() && piece.len() >= WIDE;
        let cut = match (class(at - 1), class(at)) {
            (Some(Class::Digit), Some(Class::Letter)) => {
                is_named
                    || (is_wide && (run_back(at) > 2 || run_on(at) > 2))
                    || (names.is_none() && run_on(at) > 2 && is_padded_number(at))
            }
            // A few letters before digits are a code's prefix.
            (Some(Class::Letter), Some(Class::Digit)) => is_named || (is_wide && run_back(at) > 4),
            // Between two runs of digits a sign could be either's. It goes with a zero-filled number, if only one is.
            (before, Some(Class::Sign))
                if is_wide && class(at + 1) == Some(Class::Digit) && filled.iter().any(|row| row.at(at) == '+') =>
            {
                if before == Some(Class::Digit) && !is_padded_number(at) {
                    cuts.push(at + 1);
                }
                true
            }
            _ => false,
        };
        if cut {
            cuts.push(at);
        }
    }
    if names.is_none() && piece.len() > 8 {
        let dates =
            runs(piece.end, |at| class(at) == Some(Class::Digit)).filter_map(|digits| date_within(&filled, digits));
        cuts.extend(dates.flat_map(|start| [start, start + 8]));
    }
    cuts.extend([piece.start, piece.end]);
    sort_by(&mut cuts, Ord::cmp);
    cuts.dedup();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Where, among some digits, every line has a likely `YYYYMMDD`.
fn date_within(rows: &[&LineChars], digits: Range<u32>) -> Option<u32> {
    let codec = Codec::new(&Field {
        field_type: FieldType::Date,
        notation: Notation { format: Some("%Y%m%d".into()), ..Notation::default() },
        ..Field::default()
    })
    .ok()?;
    let is_date = |text: &str| ("1900".."2100").contains(&text) && codec.parse(text).is_ok();
    let varies = |start: u32| rows.iter().any(|row| row.text(start..start + 8) != rows[0].text(start..start + 8));
    let mut starts = (digits.start..digits.end.saturating_sub(7))
        .filter(|&start| rows.iter().all(|row| is_date(row.text(start..start + 8))) && varies(start));
    starts.next().filter(|_| rows.len() >= 3 && starts.next().is_none())
}
