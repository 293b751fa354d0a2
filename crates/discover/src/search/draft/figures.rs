//! The numbers on a type of total, and how each compares with the sums of the rows.

use std::ops::Range;

use fanfold_mapping::{Check, Field, Notation, Place, Words};
use fanfold_values::Codec;

use crate::guess::grid::overlap;
use crate::names::ROWS;
use crate::readings::Evidence;
use crate::search::columns;
use crate::search::printout::PrintedLine;
use crate::search::printout::word::{Sort, Word};
use crate::search::sums::{self, BEYOND_CHANCE};

/// A column of the rows that totals may add up.
pub struct Source {
    /// The place of its field, or None for the count of the rows.
    pub field: Option<usize>,
    pub range: Range<u32>,
    /// The sum of the first so many rows.
    sums: Vec<i64>,
    decimals: u8,
}

impl Source {
    pub fn new(field: Option<usize>, range: Range<u32>, amounts: impl Iterator<Item = i64>, decimals: u8) -> Self {
        let mut sums = vec![0_i64];
        amounts.for_each(|units| sums.push(sums[sums.len() - 1].wrapping_add(units)));
        Self { field, range, sums, decimals }
    }

    pub fn count(rows: usize) -> Self {
        Self::new(None, 0..0, std::iter::repeat_n(Word::ONE, rows), 0)
    }

    pub fn sum(&self, rows: &Range<usize>) -> i64 {
        self.sums[rows.end].wrapping_sub(self.sums[rows.start])
    }
}

/// A number that each line of a line type has, or leaves blank.
pub struct Figure<'a> {
    place: Place,
    ink: Range<u32>,
    words: Vec<Option<Word>>,
    texts: Vec<&'a str>,
}

/// How a figure compares with one source.
#[derive(Clone, Copy, Default)]
pub struct Proof {
    pub source: usize,
    pub tried: usize,
    pub agreed: usize,
    /// Those that differ by no more than rounding could make them, and the greatest such difference.
    pub rounded: usize,
    pub rounding: u64,
    /// Those that differ, but are the sum of other rows that end here.
    pub of_other_rows: usize,
    /// Those that differ, and are of the sum's size.
    pub near: usize,
    /// Of the agreement that is least likely to be chance.
    pub strength: u32,
    pub stands_under: bool,
}

impl Proof {
    pub fn is_beyond_chance(&self) -> bool {
        let needed = if self.stands_under { BEYOND_CHANCE - 2 } else { BEYOND_CHANCE };
        self.strength + self.agreed.min(4) as u32 > needed && self.agreed > 0
    }
}

/// Those that stand in a column of their own, and those that are always so many words from the line's end.
pub fn find<'a>(lines: &[&PrintedLine<'a>]) -> Vec<Figure<'a>> {
    let figure = |place: Place, words: Vec<Option<Word>>| {
        let present = || words.iter().flatten();
        let ink = present().map(|word| word.start).min()?..present().map(|word| word.end).max()?;
        let texts = lines.iter().zip(&words).map(|(line, word)| word.map_or("", |word| line.text(&word))).collect();
        let is_figure = present().all(|word| word.sort.is_number() || word.sort == Sort::Filler)
            && present().any(|word| word.sort.is_number());
        is_figure.then_some(Figure { place, ink, words, texts })
    };
    let pieces = columns::pieces(lines);
    let in_column = |nth: usize| {
        let piece = &pieces[nth];
        let last = nth.checked_sub(1).map(|last| &pieces[last]);
        // A label grows towards the figure, and a number does not.
        let is_number =
            |last: &Range<u32>| lines.iter().filter_map(|line| line.cell(last)).all(|cell| cell.sort.is_number());
        let room = if last.is_some_and(is_number) { 12 } else { 5 };
        let start = last.map_or(lines[0].line().control(), |last| last.end + 1).max(piece.start.saturating_sub(room));
        let stars =
            piece.clone().rev().take_while(|&at| lines.iter().all(|line| " *".contains(line.chars.at(at)))).count()
                as u32;
        let end = if stars > 0 {
            piece.end - stars
        } else {
            pieces.get(nth + 1).map_or(u32::MAX, |next| next.start - 1).min(piece.end + 1)
        };
        let mut figure = figure(Place::span(start..end), lines.iter().map(|line| line.cell(piece)).collect())?;
        figure.texts = lines.iter().map(|line| line.value(&(start..end))).collect();
        Some(figure)
    };
    let mut found: Vec<Figure> = (0..pieces.len().min(200)).filter_map(in_column).collect();
    for back in 1..=8 {
        let word = |line: &&PrintedLine| {
            let token = line.chars.tokens().collect::<Vec<_>>().into_iter().nth_back(back - 1)?;
            line.words
                .iter()
                .find(|word| word.range() == token)
                .copied()
                .filter(|word| found.iter().all(|figure| !word.overlaps(&figure.ink)))
        };
        let words: Option<Vec<Word>> = lines.iter().map(word).collect();
        let place = Place::Words(Words { first: -(back as i32), last: None });
        found.extend(words.and_then(|words| figure(place, words.into_iter().map(Some).collect())));
    }
    found.truncate(2 * sums::COLUMNS);
    found
}

impl Figure<'_> {
    pub fn ink(&self) -> Range<u32> {
        self.ink.clone()
    }

    pub fn has_only_amounts(&self) -> bool {
        self.words.iter().flatten().all(|word| word.sort == Sort::Amount)
    }

    /// `covered` has each line's rows, unless the sample lacks some. `beside` has the numbers of the other lines
    /// between it and them, such as a fee that it includes.
    pub fn held_against(&self, source: &Source, covered: &[Option<Range<usize>>], beside: &[Vec<i64>]) -> Proof {
        let stands_under =
            overlap(&self.ink, &source.range) as usize * 2 >= self.ink.len().min(source.range.len()).max(1);
        let mut proof = Proof { stands_under, ..Proof::default() };
        for ((word, rows), beside) in self.words.iter().zip(covered).zip(beside) {
            let Some(rows) = rows else { continue };
            let (printed, decimals) = word.map_or((0, 0), |word| (word.units, word.decimals.min(source.decimals)));
            let (sum, is_count) = (source.sum(rows), source.field.is_none());
            let difference = printed.abs_diff(sum);
            // Each row may be off by half a unit of its last decimal.
            let rounding = Word::ONE as u64 / 10_u64.pow(decimals.min(6).into()) * (rows.len() as u64).div_ceil(2);
            proof.tried += 1;
            if difference == 0 {
                proof.agreed += 1;
                if rows.len() > 1 && sum != 0 {
                    let terms = if is_count { 3 } else { rows.len().min(3) as u32 };
                    proof.strength = proof.strength.max(terms + sums::significant_digits(sum));
                }
            } else if !is_count && rows.len() > 1 && difference <= rounding && difference < sum.unsigned_abs() / 200 {
                proof.rounded += 1;
                proof.rounding = proof.rounding.max(rounding);
            } else if stands_under {
                let mut starts = (0..rows.end).rev().take(2000).chain([0]);
                // Any count is that of some rows.
                let is_other_sum = printed != 0
                    && !is_count
                    && rows.len() > 2
                    && proof.of_other_rows == 0
                    && starts.any(|start| source.sum(&(start..rows.end)) == printed);
                let includes_more = !is_count && beside.iter().any(|units| units.unsigned_abs() == difference);
                let is_of_size = difference <= sum.unsigned_abs().max(printed.unsigned_abs()) / 3;
                proof.of_other_rows += usize::from(is_other_sum || includes_more);
                proof.near += usize::from(is_of_size || (covered.len() > 1 && printed != 0));
            }
        }
        proof
    }

    pub fn field(&self, source: &Source, summed: Option<&Field>, tolerance: Option<u64>) -> Option<Field> {
        let is_nil = self.texts.iter().all(|text| *text == "0");
        let readings = match summed.filter(|summed| is_nil && summed.field_type.is_exact()) {
            Some(summed) => vec![Field::reading(summed.field_type, summed.notation.clone())],
            None => Evidence::in_print(&self.texts, true).numbers(),
        };
        let reads_as_seen = |reading: &&Field| {
            let Ok(codec) = Codec::new(reading) else { return false };
            let is_seen = |(text, word): (&&str, &Word)| {
                codec.parse(text).ok().and_then(|value| value.parse::<f64>().ok()).is_some_and(|value| {
                    (value - word.units as f64 / Word::ONE as f64).abs() < 1e-4 * value.abs().max(1.0)
                })
            };
            self.texts
                .iter()
                .zip(&self.words)
                .filter_map(|(text, word)| Some((text, word.as_ref().filter(|word| word.sort.is_number())?)))
                .all(is_seen)
        };
        let reading = readings.iter().filter(|reading| reading.field_type.is_exact()).find(reads_as_seen)?;
        // Its few values may not show all of the notation, which is that of the column.
        let (own, theirs) = (reading.notation.clone(), summed.map(|field| field.notation.clone()).unwrap_or_default());
        let grouping = own.grouping.or(theirs.grouping.filter(|mark| {
            *mark != own.decimal_mark.unwrap_or('.')
                && (own.decimal_mark == theirs.decimal_mark || source.decimals == 0)
        }));
        let notation = Notation {
            grouping,
            currency: own.currency.clone().or(theirs.currency),
            negative: own.negative.clone().or(theirs.negative),
            ..own
        };
        let (name, check) = match summed {
            Some(summed) => (summed.name.clone(), Check::Sum { rows: ROWS.into(), field: summed.name.clone() }),
            None => ("count".into(), Check::Count { rows: ROWS.into() }),
        };
        let tolerance = tolerance.map(|units| units as f64 / Word::ONE as f64);
        Some(Field {
            name,
            place: self.place.clone(),
            check: Some(check.to_string()),
            tolerance,
            ..Field::reading(reading.field_type, notation)
        })
    }
}
