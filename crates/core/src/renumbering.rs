//! What the numbers of a reader lack, if it has passed over a stretch of its file without counting.

use crate::batch::Batch;

/// For one sort of number: those from `first` on were given after the stretch, and lack so much.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shortfall {
    first: u64,
    by: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Renumbering {
    pub(crate) index: Shortfall,
    pub(crate) number: Shortfall,
    pub(crate) page: Shortfall,
    /// The count of lines that record types have taken.
    pub(crate) taken: Shortfall,
    /// What the lines lack that are on the page which the stretch began in.
    pub(crate) page_line: u64,
}

impl Shortfall {
    /// From the reader's own number and the true one at some later place.
    pub fn new(first: u64, own: u64, right: u64) -> Option<Self> {
        Some(Self { first, by: right.checked_sub(own)? })
    }

    pub fn affects(self, number: u64) -> bool {
        number >= self.first
    }

    #[inline]
    pub fn mend(self, number: &mut u64) {
        *number += if self.affects(*number) { self.by } else { 0 };
    }
}

impl Renumbering {
    /// For a batch with no rejects.
    pub fn mend(&self, batch: &mut Batch) {
        self.index.mend(&mut batch.first);
        batch.rows.iter_mut().for_each(|row| self.index.mend(&mut row.index));
        for line in &mut batch.lines {
            self.number.mend(&mut line.number);
            self.page.mend(&mut line.page);
        }
        for total in &mut batch.totals {
            self.index.mend(&mut total.settled_at);
            for number in [&mut total.number, &mut total.lines.0, &mut total.lines.1] {
                self.number.mend(number);
            }
        }
    }
}
