//! What the rows have come to, for one sum or count in a check.

use fanfold_values::Decimal;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub sum: Decimal,
    pub overflowed: bool,
    /// The number of the line after which it started.
    pub since: u64,
    pub taken_at_start: u64,
    /// The index and number of the first row that no total has covered yet.
    pub unproven: Option<(u64, u64)>,
    /// Only for a total with `by` or `unless_alone`: the key of the rows, and how many they are.
    pub key: Vec<Vec<u8>>,
    pub rows: u64,
    pub previous: Previous,
}

/// Where a running balance stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Previous {
    #[default]
    First,
    /// A line could not be read, so the next balance cannot be checked.
    Unknown,
    /// As printed, and as worked out. Where they differ either may be the wrong one, and the next row is not to blame.
    Known([Decimal; 2]),
}

impl Tally {
    #[inline]
    pub fn add(&mut self, amount: &Decimal) {
        self.overflowed |= !self.sum.accumulate(amount);
    }
}
