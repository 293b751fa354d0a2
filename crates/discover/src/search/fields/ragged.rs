//! Fields for rows that do not keep to their columns, because a long value pushes the rest along or nothing pads them.

use std::ops::Range;

use fanfold_mapping::{Place, Words};

use super::cut::Cut;
use crate::guess::grid::is_number;
use crate::search::model::share_of;
use crate::search::outline::groups::commonest;
use crate::search::sheet::Printed;
use crate::sorting::sort_by_key;

/// The fields, and where each stands on a usual row.
pub type Cuts<'a> = (Vec<Cut<'a>>, Vec<Range<u32>>);

/// The best way to cut the rows into more than `fewest` fields, if there is one. Most rows keep to `usual` columns.
pub fn cuts<'a>(rows: &[&Printed<'a>], usual: &[Range<u32>], fewest: usize) -> Option<Cuts<'a>> {
    let ways = [by_phrases(rows), by_words(rows, &word_by_word(rows)), by_words(rows, usual)];
    ways.into_iter().flatten().filter(|(cuts, _)| cuts.len() > fewest).max_by_key(|(cuts, _)| cuts.len())
}

/// The words of a usual row, with those of a text as one.
fn word_by_word(rows: &[&Printed]) -> Vec<Range<u32>> {
    let order = commonest(rows.iter().map(|row| row.order));
    let example = rows.iter().find(|row| Some(row.order) == order);
    let is_apart = |place: usize| {
        let alike = rows.iter().filter(|row| Some(row.words.len()) == example.map(|example| example.words.len()));
        share_of(alike, |row| {
            let (one, next) = (row.words[place], row.words[place + 1]);
            next.start > one.end + 1 || one.sort.is_number() || next.sort.is_number()
        }) > 0.3
    };
    let mut columns: Vec<Range<u32>> = Vec::new();
    for (place, word) in example.iter().flat_map(|row| &row.words).enumerate() {
        match columns.last_mut() {
            Some(last) if !is_apart(place - 1) => last.end = word.end,
            _ => columns.push(word.range()),
        }
    }
    columns
}

/// Counts words from both ends of the line. One column may have any number.
fn by_words<'a>(rows: &[&Printed<'a>], columns: &[Range<u32>]) -> Option<Cuts<'a>> {
    let tokens: Vec<Vec<Range<u32>>> = rows.iter().map(|row| row.row.tokens().collect()).collect();
    let counts_of = |tokens: &Vec<Range<u32>>| {
        let within = |column: &Range<u32>| {
            tokens.iter().filter(|token| column.start <= token.start && token.end <= column.end).count()
        };
        Some(columns.iter().map(within).collect::<Vec<_>>())
            .filter(|counts| counts.iter().sum::<usize>() == tokens.len())
    };
    let lined_up: Vec<Vec<usize>> = tokens.iter().filter_map(counts_of).collect();
    let counts: Vec<usize> =
        (0..columns.len()).map(|nth| commonest(lined_up.iter().map(|counts| counts[nth]))).collect::<Option<_>>()?;
    let example = tokens.iter().position(|tokens| counts_of(tokens).as_ref() == Some(&counts))?;
    let total: usize = counts.iter().sum();
    let with_free = |free: Option<usize>| {
        let places = |nth: usize| {
            let (before, after) =
                (counts[..nth].iter().sum::<usize>() as i32, counts[nth + 1..].iter().sum::<usize>() as i32);
            let first = if free.is_some_and(|free| free < nth) { before - total as i32 } else { before + 1 };
            (first, if free.is_some_and(|free| free <= nth) { -after - 1 } else { before + counts[nth] as i32 })
        };
        let cut = |nth: usize| {
            let (first, last) = places(nth);
            let value = |(row, tokens): (&&Printed<'a>, &Vec<Range<u32>>)| {
                let place = |word: i32| if word > 0 { word - 1 } else { tokens.len() as i32 + word };
                let token = |word: i32| tokens.get(usize::try_from(place(word)).ok()?);
                let fits = free.map_or(tokens.len() == total, |free| tokens.len() >= total - counts[free]);
                if place(first) > place(last) {
                    fits.then_some("")
                } else {
                    Some(row.row.text(token(first)?.start..token(last)?.end)).filter(|_| fits)
                }
            };
            let values: Vec<&str> = rows.iter().zip(&tokens).map(value).collect::<Option<_>>()?;
            // A value that has slipped into its neighbour's field shows as a word among numbers, or the reverse.
            let usual = is_number(values[example]);
            let keeps_count = lined_up.iter().all(|each| each[nth] == counts[nth]);
            let is_safe = match free {
                Some(free) if free == nth => !usual,
                Some(free) => keeps_count && free + 1 == columns.len(),
                None => true,
            };
            let is_steady = is_safe || values.iter().all(|value| is_number(value) == usual);
            let is_whole = Some(nth) == free || (counts[nth] > 0 && keeps_count);
            (is_steady && is_whole).then(|| {
                Cut::new(Place::Words(Words { first, last: Some(last).filter(|last| *last != first) }), values)
            })
        };
        (0..columns.len()).map(cut).collect::<Option<Vec<Cut>>>()
    };
    let mut frees: Vec<usize> =
        (0..columns.len()).filter(|&nth| !is_number(rows[example].value(&columns[nth]))).collect();
    sort_by_key(&mut frees, |&nth| {
        (lined_up.iter().all(|each| each[nth] == counts[nth]), std::cmp::Reverse(columns[nth].len()))
    });
    let cuts = with_free(None).or_else(|| frees.into_iter().take(4).find_map(|free| with_free(Some(free))))?;
    Some((cuts, columns.to_vec()))
}

/// For rows whose values are parted by bars, or by two blanks or more, and are as many in each.
fn by_phrases<'a>(rows: &[&Printed<'a>]) -> Option<Cuts<'a>> {
    let has_bars = rows.iter().all(|row| row.line().text().as_str().contains('|'));
    let text =
        |row: &Printed<'a>| row.line().text().as_str().get(row.line().control() as usize..).unwrap_or_default().trim();
    let pieces = |row: &&Printed<'a>| -> Vec<&'a str> {
        match has_bars {
            true => text(row).trim_matches('|').split('|').map(str::trim).collect(),
            false => text(row).split("  ").map(str::trim).filter(|piece| !piece.is_empty()).collect(),
        }
    };
    let split: Vec<Vec<&str>> = rows.iter().map(pieces).collect();
    let count = split[0].len();
    if count > 30
        || split.iter().any(|pieces| pieces.len() != count)
        || (has_bars && rows.iter().any(|row| row.value(&(0..row.end())).is_empty() || text(row).starts_with("||")))
    {
        return None;
    }
    let line = rows[0].line().control()..rows.iter().map(|row| row.row.width()).max()? * 2;
    let cut = |nth: usize| {
        let mut cut = Cut::new(Place::span(line.clone()), split.iter().map(|pieces| pieces[nth]).collect());
        cut.field.extract = Some(match has_bars {
            true => format!(
                r"^(?:[^|]*\|){{{nth}}}\s*([^|]*?)\s*(?:\||$)|^[^|]*(?:\|[^|]*){{0,{}}}()$",
                nth.saturating_sub(1)
            ),
            false => format!(r"^(?:\S+(?: \S+)*  +){{{nth}}}(\S+(?: \S+)*)(?:  +\S+(?: \S+)*){{{}}}$", count - 1 - nth),
        });
        cut
    };
    let place = |piece: &&str| {
        let line = rows[0].line();
        let offset = piece.as_ptr() as usize - line.text().as_str().as_ptr() as usize;
        line.position(offset)..line.position(offset + piece.len())
    };
    Some(((0..count).map(cut).collect(), split[0].iter().map(place).collect()))
}
