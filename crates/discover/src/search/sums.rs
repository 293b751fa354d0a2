//! Which printed numbers are sums of the rows.
//!
//! A run of rows adds up to a number if the running sum was less by just that number where the run starts. So one
//! look-up tries every run that ends at a line. Amounts are millionths, and sums wrap rather than overflow.

use std::ops::Range;

use super::printout::{PrintedLine, Printout};
use crate::hashing::HashMap;

/// Columns of numbers that are added up, from the right.
pub const COLUMNS: usize = 16;
/// A sum is beyond chance if it has this many terms and significant digits together.
pub const BEYOND_CHANCE: u32 = 6;

/// What a line has in a column of numbers.
pub fn amount(line: &PrintedLine, column: &Range<u32>) -> i64 {
    line.words_in(column).iter().rfind(|word| word.sort.is_number()).map_or(0, |word| word.units)
}

/// What it has in the last of these columns.
pub fn amounts(line: &PrintedLine, columns: &[Range<u32>]) -> Vec<i64> {
    columns.iter().rev().take(COLUMNS).map(|column| amount(line, column)).collect()
}

/// The running sum of one column, and what it was wherever a group could start.
#[derive(Clone, Default)]
pub struct RunningSum {
    sum: i64,
    terms: u32,
    /// For each such sum, the terms until then.
    starts: HashMap<i64, u32>,
}

/// A run of rows that ends with the last one, and adds up to some number.
#[derive(Clone, Copy)]
pub struct Agreement {
    /// Rows whose amount is not zero.
    pub terms: u32,
    /// Its terms and significant digits together, or 0 for a single term.
    pub strength: u32,
}

impl RunningSum {
    /// Notes that a group could start with the next term.
    pub fn mark(&mut self) {
        self.starts.insert(self.sum, self.terms);
    }

    pub fn add(&mut self, units: i64) {
        (self.sum, self.terms) = (self.sum.wrapping_add(units), self.terms + u32::from(units != 0));
    }

    pub fn agreement(&self, units: i64) -> Option<Agreement> {
        let earlier = self.starts.get(&self.sum.wrapping_sub(units)).filter(|_| units != 0)?;
        let terms = self.terms - earlier;
        Some(Agreement { terms, strength: if terms > 1 { terms.min(3) + significant_digits(units) } else { 0 } })
    }
}

pub fn significant_digits(units: i64) -> u32 {
    let mut digits = units.unsigned_abs();
    while digits > 0 && digits.is_multiple_of(10) {
        digits /= 10;
    }
    digits.checked_ilog10().map_or(0, |log| log + 1)
}

/// How a line's numbers agree with the rows before it, each in its own column.
#[derive(Clone, Copy, Default)]
pub struct SumEvidence {
    pub strength: u32,
    /// The shares of its numbers that are sums of several rows, and that repeat a lone row.
    pub sums: f32,
    pub repeats: f32,
}

impl SumEvidence {
    pub fn is_beyond_chance(self) -> bool {
        self.strength >= BEYOND_CHANCE && self.sums * 3.0 >= 1.0
    }
}

/// A line, for adding up.
pub struct Step {
    /// One for each column.
    pub amounts: Vec<i64>,
    pub is_row: bool,
    /// Whether a group could start with it.
    pub may_start: bool,
}

/// Goes through the lines in the given order. A row that is beyond doubt a sum is not added.
pub fn sum_evidence(steps: impl Iterator<Item = Step>) -> Vec<SumEvidence> {
    let (mut running_sums, mut follows_row) = (Vec::<RunningSum>::new(), false);
    let evidence = |Step { amounts, is_row, may_start }| {
        running_sums.resize_with(amounts.len(), RunningSum::default);
        let each = 1.0 / amounts.iter().filter(|units| **units != 0).count().max(1) as f32;
        let mut evidence = SumEvidence::default();
        for agreement in running_sums.iter().zip(&amounts).filter_map(|(running, units)| running.agreement(*units)) {
            evidence.strength += agreement.strength;
            if agreement.terms > 1 {
                evidence.sums += each;
            } else {
                evidence.repeats += each;
            }
        }
        let is_added = is_row && !evidence.is_beyond_chance();
        if is_added {
            for (running, units) in running_sums.iter_mut().zip(&amounts) {
                if may_start || !follows_row {
                    running.mark();
                }
                running.add(*units);
            }
        }
        follows_row = is_added;
        evidence
    };
    steps.map(evidence).collect()
}

/// The rows that are the sum of some above them.
pub fn sums_among(printout: &Printout, rows: &[usize], columns: &[Range<u32>]) -> Vec<usize> {
    let step = |nth: usize| Step {
        amounts: amounts(&printout.lines[rows[nth]], columns),
        is_row: true,
        may_start: nth == 0 || rows[nth - 1] + 1 < rows[nth],
    };
    // In a long run some sum agrees by chance, unless it has many digits or comes last.
    let needed = |row: usize| BEYOND_CHANCE + if Some(&row) == rows.last() { 0 } else { rows.len().ilog10() };
    let sum_evidence = rows.iter().copied().zip(sum_evidence((0..rows.len()).map(step)));
    sum_evidence
        .filter(|(row, evidence)| evidence.is_beyond_chance() && evidence.strength >= needed(*row))
        .map(|(row, _)| row)
        .collect()
}
