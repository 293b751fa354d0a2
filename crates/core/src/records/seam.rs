//! Joins pieces of a file that were read side by side, though their lines depend on those above.
//!
//! A piece's reader takes the state in which the file's head left off, and warms up on the lines just above its piece.
//! By then it has nearly always come to the true state, but for its numbers and its grand totals. That is only a guess.
//! When the piece before has ended, the two states are compared, and only if they are the same does the reading count.

use std::collections::BTreeSet;

use fanfold_mapping::Role;

use super::reader::RecordCheckpoint;
use super::state::State;
use super::tally::Tally;
use crate::batch::Batch;
use crate::program::Program;
use crate::record_type::Feed;
use crate::renumbering::{Renumbering, Shortfall};

/// A piece that was read from a guessed state, and had no rejects.
pub struct GuessedPiece {
    start: RecordCheckpoint,
    /// The record type and the place of each field whose total was compared.
    compared: BTreeSet<(usize, usize)>,
}

impl RecordCheckpoint {
    /// The same state at the start of some later line, with no count of the lines between.
    pub fn moved_to(&self, offset: u64) -> Self {
        let mut moved = self.clone();
        if offset > self.offset() {
            moved.lines.move_to(offset);
        }
        moved
    }

    /// Whether all that only a file's head has is over.
    pub fn is_past_head(&self, program: &Program) -> bool {
        self.state.heading_check.is_settled
            && self.state.last_row.is_some()
            && self.index() > program.input.lines_in_head()
    }

    fn renumbered(mut self, renumbering: &Renumbering) -> Self {
        let Renumbering { index, number, page, taken, .. } = *renumbering;
        index.mend(&mut self.lines.index);
        number.mend(&mut self.lines.number);
        self.window.renumber(renumbering);
        let mend_both = |(own_index, own_number): &mut (u64, u64)| {
            index.mend(own_index);
            number.mend(own_number);
        };
        // The rest has no numbers, or only those of rejects, which no guessed piece adds to.
        let State { open, pages, tallies, dates, above, last_number, last_row, batch, .. } = &mut self.state;
        for open in open {
            index.mend(&mut open.index);
            index.mend(&mut open.first_index);
            number.mend(&mut open.number);
        }
        for record in pages {
            page.mend(&mut record.page);
            record.awaited_since.iter_mut().for_each(mend_both);
        }
        for tally in tallies {
            number.mend(&mut tally.since);
            taken.mend(&mut tally.taken_at_start);
            tally.unproven.iter_mut().for_each(mend_both);
        }
        dates.iter_mut().for_each(|dated| index.mend(&mut dated.under.1));
        if let Some(above) = above {
            index.mend(&mut above.index);
            number.mend(&mut above.number);
        }
        number.mend(last_number);
        last_row.iter_mut().for_each(|row| index.mend(row));
        renumbering.mend(batch);
        taken.mend(&mut self.state.taken);
        self
    }

    /// Drops what only a reject or the file's end would ask for, and what depends on where batches ended.
    fn forget(&mut self) {
        self.state.has_left_out = false;
        self.state.goes_without_total.fill(false);
        self.state.marks.iter_mut().for_each(Vec::clear);
        self.state.open.iter_mut().for_each(|open| open.changed_late = false);
    }
}

impl GuessedPiece {
    /// `start` is where the warming up ended. Gives the state to read from, too.
    pub fn new(mut start: RecordCheckpoint) -> (Self, RecordCheckpoint) {
        start.forget();
        (Self { start: start.clone(), compared: BTreeSet::new() }, start)
    }

    pub fn add(&mut self, batch: &Batch) {
        self.compared.extend(batch.totals.iter().map(|total| (total.record_type.into(), total.place.into())));
    }

    /// If a reader in the `right` state would have read the same: what the numbers lack, and the true state at the end.
    /// The guess came from `head`.
    pub fn confirm(
        self,
        head: &RecordCheckpoint,
        right: &RecordCheckpoint,
        end: RecordCheckpoint,
        program: &Program,
    ) -> Option<(Renumbering, RecordCheckpoint)> {
        let (own, [head_page, _], [right_page, right_line]) = (&self.start, head.window.page(), right.window.page());
        let [own_page, own_line] = own.window.page();
        let renumbering = Renumbering {
            index: Shortfall::new(head.lines.index, own.lines.index, right.lines.index)?,
            number: Shortfall::new(head.lines.number, own.lines.number, right.lines.number)?,
            page: Shortfall::new(head_page + 1, own_page, right_page)?,
            taken: Shortfall::new(head.state.taken + 1, own.state.taken, right.state.taken)?,
            page_line: if own_page == head_page && !program.uses_page_line() {
                right_line.checked_sub(own_line)?
            } else {
                0
            },
        };
        let (mut own, mut end, mut wanted) =
            (self.start.renumbered(&renumbering), end.renumbered(&renumbering), right.clone());
        wanted.forget();
        let [own_tallies, right_tallies] = [&mut own, &mut wanted].map(|each| std::mem::take(&mut each.state.tallies));
        let is_same = own.lines == wanted.lines && own.state == wanted.state && own.window.is_same_as(&wanted.window);
        if !is_same || end.state.heading_check != own.state.heading_check || end.window.foresees_rejects() {
            return None;
        }
        for (check, at_end) in end.state.tallies.iter_mut().enumerate() {
            let (own, right_tally, about) = (&own_tallies[check], &right_tallies[check], &program.checks[check]);
            let is_open = about.top_level
                || right.state.open.iter().any(|open| program.types[open.record_type].scoped_checks.contains(&check));
            let has_restarted = at_end.since != own.since;
            if own == right_tally || (has_restarted && !is_open) {
                continue;
            }
            let may_miss_reject = !about.top_level && own.unproven.is_some() != right_tally.unproven.is_some();
            if has_restarted
                || may_miss_reject
                || self.compared.contains(&(about.record_type, about.place))
                || !program.only_adds(check)
            {
                return None;
            }
            *at_end = right_tally.carried(own, at_end)?;
        }
        end.state.has_left_out |= right.state.has_left_out;
        for (at_end, before) in end.state.goes_without_total.iter_mut().zip(&right.state.goes_without_total) {
            *at_end |= before;
        }
        Some((renumbering, end))
    }
}

impl Tally {
    /// With the rows that took another tally from `before` to `after`.
    fn carried(&self, before: &Self, after: &Self) -> Option<Self> {
        let sum = self.sum.checked_add(after.sum.checked_add(before.sum.negated())?).filter(|_| !after.overflowed)?;
        Some(Self { sum, unproven: self.unproven.or(after.unproven), ..self.clone() })
    }
}

impl Program {
    fn uses_page_line(&self) -> bool {
        self.input.pages.is_some()
            || self.types.iter().any(|record_type| record_type.mentions_page_line || record_type.role == Role::Page)
    }

    /// Whether what a row does to a tally is the same whatever came before.
    fn only_adds(&self, check: usize) -> bool {
        let is_same_check = |other: usize| {
            let [one, other] = [check, other].map(|check| (self.checks[check].record_type, self.checks[check].place));
            one == other
        };
        self.types.iter().all(|record_type| {
            record_type.grouped.iter().all(|(other, _)| !is_same_check(*other))
                && record_type
                    .feeds
                    .iter()
                    .all(|(other, feed)| !(matches!(feed, Feed::Extreme(..)) && is_same_check(*other)))
        })
    }
}
