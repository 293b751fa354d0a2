//! What the figures prove about some lines, however those look.

use fanfold_protocol::Meaning;

use super::odd_lines;
use super::outline::Outline;
use super::printout::word::Sort;
use super::sums::{self, BEYOND_CHANCE};
use crate::guess::words;

/// The lines that the outline has taken for something else, with what they are.
pub fn corrections(outline: &Outline) -> Vec<(usize, Meaning)> {
    let all = |places: Option<Vec<usize>>, meaning| places.map(|places| (places, meaning));
    let proven = all(last_total(outline), Meaning::Total)
        .or_else(|| all(headings_with_totals(outline), Meaning::GroupHeading))
        .or_else(|| all(other_side_of_journal(outline), Meaning::Detail));
    let is_open = |(places, _): &(Vec<usize>, Meaning)| {
        outline.printout.whole && places.iter().all(|place| !outline.hinted.contains(place))
    };
    proven
        .filter(is_open)
        .map_or(Vec::new(), |(places, meaning)| places.iter().map(|&place| (place, meaning)).collect())
}

/// The last row, if so many of its digits are sums of the others that it can only be their total.
fn last_total(outline: &Outline) -> Option<Vec<usize>> {
    let (lines, rows, columns) = (&outline.printout.lines, &outline.rows, outline.template.number_columns());
    let step = |&row: &usize| sums::Step {
        amounts: sums::amounts(&lines[row], &columns),
        is_row: true,
        may_start: row == rows[0],
    };
    let last = *sums::sum_evidence(rows.iter().map(step)).last()?;
    (last.strength >= BEYOND_CHANCE * 4 && last.sums > 0.5 && rows.len() > 3).then(|| vec![rows[rows.len() - 1]])
}

/// Rows that each have the sums of those down to the next of them, if that accounts for all the rows.
fn headings_with_totals(outline: &Outline) -> Option<Vec<usize>> {
    let (lines, columns) = (&outline.printout.lines, outline.template.number_columns());
    let (mut found, mut below, mut strength) = (Vec::new(), Vec::<Vec<i64>>::new(), 0);
    let mut totals = vec![0_i64; columns.len().min(sums::COLUMNS)];
    for &row in outline.rows.iter().rev() {
        let amounts = sums::amounts(&lines[row], &columns);
        if amounts == totals && amounts.iter().any(|units| *units != 0) {
            let has_terms = |nth: &usize| below.iter().filter(|row| row[*nth] != 0).count() > 1;
            strength +=
                (0..amounts.len()).filter(has_terms).map(|nth| sums::significant_digits(amounts[nth])).sum::<u32>();
            found.push(row);
            below.clear();
            totals.fill(0);
        } else {
            totals.iter_mut().zip(&amounts).for_each(|(total, units)| *total = total.wrapping_add(*units));
            below.push(amounts);
        }
    }
    (below.is_empty() && found.len() > 1 && strength >= BEYOND_CHANCE * 2).then_some(found)
}

/// Lines whose amounts stand beside the rows' and balance them, as debits do credits; and with them the first row.
fn other_side_of_journal(outline: &Outline) -> Option<Vec<usize>> {
    let (lines, others) = (&outline.printout.lines, odd_lines::named_amounts(outline));
    let last_amount =
        |place: &usize| lines[*place].words.iter().rfind(|word| word.sort == Sort::Amount).map_or(0, |word| word.units);
    let sum = |places: &[usize]| places.iter().map(last_amount).fold(0, i64::wrapping_add);
    // A heading with its group's total would balance them too.
    let is_journal =
        outline.headings.names.iter().any(|names| names.words.iter().any(|word| words::is_debit(names.text(word))));
    (is_journal && others.len() > 1 && sum(&others) != 0 && sum(&others) == sum(&outline.rows))
        .then(|| [&outline.rows[..1], &others].concat())
}
