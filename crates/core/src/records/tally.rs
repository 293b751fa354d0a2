//! What the rows have come to, for one sum or count in a check.

use fanfold_values::Decimal;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub sum: Decimal,
    pub overflowed: bool,
    /// The number of the line after which it started.
    pub since: u64,
    pub taken_at_start: u64,
    /// The index and number of the first row that no total has covered yet.
    pub unproven: Option<(u64, u64)>,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, amount: &Decimal) {
        self.overflowed |= !self.sum.accumulate(amount);
    }
}
