//! Running totals, and their comparison with the printed ones.
//!
//! A row is counted as soon as it is read, though a later line may make it a reject. So the sums are noted at a *mark*
//! before such rows, and are set back to it if that happens.

use fanfold_mapping::limits;
use fanfold_values::{Decimal, Inputs, Value};

use super::assemble::Assembler;
use super::state::OpenRecord;
use super::tally::{Previous, Tally};
use crate::batch::Total;
use crate::checks::{CheckProgram, Method, Variable};
use crate::fault::{Cause, Fault};
use crate::record_type::Feed;

impl Assembler<'_> {
    pub fn start_tallies(&mut self, checks: &[usize], number: u64) {
        let taken_at_start = self.state.taken + self.buffers.places.len() as u64;
        for &check in checks {
            self.state.tallies[check] = Tally { since: number, taken_at_start, ..Tally::default() };
        }
    }

    /// Starts a tally afresh under the same parent, after line `number` and so many `lines` that are being read.
    pub fn restart_tally(&mut self, check: usize, number: u64, lines: usize) {
        let (tally, taken_at_start) = (&mut self.state.tallies[check], self.state.taken + lines as u64);
        *tally = Tally { since: number, taken_at_start, previous: tally.previous, ..Tally::default() };
    }

    fn amount(&self, row: u32, column: usize) -> Decimal {
        Decimal::from_canonical(self.state.batch.bytes(row, column))
    }

    /// Notes that a row of `record_type` needs the totals that cover it.
    #[inline(always)]
    pub fn await_totals(&mut self, record_type: usize, number: u64) {
        for &(check, _) in &self.program.types[record_type].feeds {
            if self.state.tallies[check].unproven.is_none() && self.program.checks[check].required {
                self.state.tallies[check].unproven = Some((self.now(), number));
                self.mark_sums(limits::DEPTH + check);
            }
        }
    }

    pub fn count_row(&mut self, record_type: usize, row: u32, number: u64) {
        self.await_totals(record_type, number);
        // Totals at several levels add up the same column, which need be read only once.
        let mut last = (usize::MAX, Decimal::default());
        for (check, feed) in &self.program.types[record_type].feeds {
            match feed {
                Feed::One => self.state.tallies[*check].add(&Decimal::from(1)),
                Feed::Column(column) => {
                    if *column != last.0 {
                        last = (*column, self.amount(row, *column));
                    }
                    self.state.tallies[*check].add(&last.1);
                }
                other => self.count_otherwise(*check, other, row),
            }
        }
    }

    #[inline(never)]
    fn count_otherwise(&mut self, check: usize, feed: &Feed, row: u32) {
        let (batch, tallies) = (&self.state.batch, &mut self.state.tallies);
        let value = |column: usize| {
            Some(batch.bytes(row, column)).filter(|value| !value.is_empty()).map(Decimal::from_canonical)
        };
        match feed {
            Feed::Computed(expr) => match expr.evaluate(&Inputs::new(&|column| batch.bytes(row, column), 0)) {
                Ok(amount) => tallies[check].add(&amount.as_exact()),
                Err(_) => tallies[check].overflowed = true,
            },
            Feed::Filled(column) => tallies[check].add(&Decimal::from(u64::from(value(*column).is_some()))),
            Feed::Extreme(column, order) => {
                let is_first = tallies[check + 1].sum == Decimal::default();
                let sum = &mut tallies[check].sum;
                *sum = value(*column).filter(|value| is_first || value.cmp(sum) == *order).unwrap_or(*sum);
            }
            Feed::One | Feed::Column(_) => unreachable!("count_row takes the usual feeds"),
        }
    }

    /// Counts a value that a part has just given a row.
    pub fn count_value(&mut self, record_type: usize, row: u32, column: usize) {
        for &(check, _) in self.program.types[record_type]
            .feeds
            .iter()
            .filter(|(_, feed)| matches!(feed, Feed::Column(summed) if *summed == column))
        {
            let amount = self.amount(row, column);
            self.state.tallies[check].add(&amount);
        }
    }

    #[inline]
    pub fn mark_sums(&mut self, mark: usize) {
        self.state.marks[mark].clear();
        self.state.marks[mark].extend(self.state.tallies.iter().map(|tally| tally.sum));
    }

    /// Takes the rows since a mark, which have turned out to be rejects, out of the checks that `counted` them.
    pub fn return_to_mark(&mut self, mark: usize, counted: impl Fn(&CheckProgram) -> bool) {
        for ((tally, sum), check) in
            self.state.tallies.iter_mut().zip(&self.state.marks[mark]).zip(&self.program.checks)
        {
            if counted(check) {
                tally.sum = *sum;
            }
        }
    }

    /// Compares the totals printed on the record being read with the rows above it.
    pub fn settle_totals(&mut self, record_type: usize, row: u32, number: u64) {
        let readable = self.buffers.faults.is_empty();
        for &check in &self.program.types[record_type].printed_checks {
            let program = &self.program.checks[check];
            // A running balance that is left blank is carried on to the next that is printed.
            let is_put_off = || program.runs && readable && self.state.batch.bytes(row, program.column).is_empty();
            if program.on_heading || is_put_off() {
                continue;
            }
            if !readable {
                self.state.tallies[check].previous = Previous::Unknown;
            } else if let Some(fault) = self.compare(check, row, number, self.now()) {
                self.buffers.faults.push((self.program.types[record_type].fields[program.place].nth, fault));
            } else if !program.printed_key.is_empty() && self.buffers.faults.is_empty() {
                let fault = self.other_group(check, row);
                self.buffers.faults.extend(fault);
            }
            self.state.tallies[check].unproven = None;
            if program.restarts {
                self.restart_tally(check, number, self.buffers.places.len());
            }
        }
    }

    /// Settles what a record leaves behind: the totals on it, and rows under it that no total covered.
    pub fn close_tallies(&mut self, open: &OpenRecord, after: Option<u64>) {
        let record_type = &self.program.types[open.record_type];
        let now = self.now();
        self.state.goes_without_total[open.record_type] |= Some(open.index) == self.state.last_row;
        for &check in &record_type.scoped_checks {
            if !self.program.checks[check].on_heading {
                self.reject_unproven(check, after);
            } else if open.rejected.is_none()
                && let Some(fault) = self.compare(check, open.row, open.number, now - 1)
            {
                self.note(&fault, open.number, None);
                self.return_to_mark(record_type.depth, |other| !record_type.subtree.contains(&other.record_type));
                self.reject_earlier(open.index..now, open.record_type..open.record_type + 1, fault);
                self.reject_earlier(
                    open.first_index..now,
                    record_type.subtree.clone(),
                    Fault::new(Cause::Because { line: open.number }),
                );
            }
        }
    }

    /// At the file's end, such a heading is where the file was cut.
    pub fn reject_bare_heading(&mut self) {
        let Some((&OpenRecord { index, number, record_type, .. }, check)) = self.state.bare_heading(self.program)
        else {
            return;
        };
        let fault = Fault::new(Cause::NoTotal { after: None }).in_field(check.record_type, check.place);
        self.note(&fault, number, None);
        self.reject_earlier(index..self.now(), self.program.types[record_type].subtree.clone(), fault);
    }

    pub fn reject_unproven(&mut self, check: usize, after: Option<u64>) {
        let Some((index, number)) = self.state.tallies[check].unproven.take() else { return };
        if self.program.checks[check].spares_lone_row && self.state.tallies[check].rows == 1 {
            return;
        }
        let (mark, check, types) = (limits::DEPTH + check, &self.program.checks[check], &self.program.types);
        let is_rejected =
            |record_type: &usize| check.targets.iter().any(|&target| types[target].subtree.contains(record_type));
        self.return_to_mark(mark, |other| other.targets.iter().all(is_rejected));
        let fault = Fault::new(Cause::NoTotal { after }).in_field(check.record_type, check.place);
        self.note(&fault, number, None);
        for &target in &check.targets {
            self.reject_earlier(index..self.now(), self.program.types[target].subtree.clone(), fault.clone());
        }
    }

    fn tallied(&self, check: usize) -> Option<Decimal> {
        let tally = &self.state.tallies[check];
        if self.program.checks[check].counts_lines {
            Some(Decimal::from(self.state.taken - tally.taken_at_start))
        } else {
            Some(tally.sum).filter(|_| !tally.overflowed)
        }
    }

    /// A blank amount is zero here too. The result is None if it cannot be worked out, and may be null.
    fn work_out(&self, check: usize, row: u32, previous: Option<Decimal>) -> Option<Option<Decimal>> {
        let Method::Formula(formula, variables) = &self.program.checks[check].method else {
            return self.tallied(check).map(Some);
        };
        let batch = &self.state.batch;
        let value = |variable: &Variable| match *variable {
            Variable::Tally(term) => Some(self.tallied(check + term)?.to_string().into_bytes()),
            Variable::Mean(term) => Some(
                Decimal::mean(self.tallied(check + term)?, self.tallied(check + term + 1)?)?.to_string().into_bytes(),
            ),
            Variable::Previous => Some(previous.map_or(Vec::new(), |balance| balance.to_string().into_bytes())),
            Variable::Field { up, column } => {
                let owner = (0..up).try_fold(row, |row, _| Some(batch.rows.get(row as usize)?.parent))?;
                let column_type =
                    self.program.types[usize::from(batch.rows.get(owner as usize)?.record_type)].columns[column];
                let value = batch.bytes(owner, column);
                Some(if value.is_empty() && column_type.is_exact() { b"0" } else { value }.into())
            }
        };
        let values: Vec<Vec<u8>> = variables.iter().map(value).collect::<Option<_>>()?;
        let result = formula.evaluate(&Inputs::new(&|slot| &values[slot], 0)).ok()?;
        Some((!matches!(result, Value::Null)).then(|| result.as_exact()))
    }

    /// What a formula says that a total should be. The outer None says that it gives null, and so checks nothing.
    fn expected(&self, check: usize, row: u32) -> Option<Option<Decimal>> {
        self.work_out(check, row, None).map_or(Some(None), |read| read.map(Some))
    }

    /// What a running balance should be. The outer None says that there is nothing to go by.
    #[inline(never)]
    fn next_balance(&mut self, check: usize, row: u32, printed: Decimal) -> Option<Option<Decimal>> {
        let agrees = |read: &Decimal| read.is_within(self.program.checks[check].tolerance, printed);
        let read = match self.state.tallies[check].previous {
            Previous::Unknown => None,
            Previous::First => self.expected(check, row),
            Previous::Known(balances) => {
                let [as_printed, as_read] = balances.map(|balance| self.work_out(check, row, Some(balance)).flatten());
                Some(as_printed.filter(agrees).or(as_read.filter(agrees)).or(as_printed))
            }
        };
        self.state.tallies[check].previous = Previous::Known([printed, read.flatten().unwrap_or(printed)]);
        read
    }

    /// Records one total, and gives a fault if it differs. A blank total is zero.
    fn compare(&mut self, number_of_check: usize, row: u32, number: u64, settled_at: u64) -> Option<Fault> {
        let check = &self.program.checks[number_of_check];
        let printed = self.amount(row, check.column);
        let mut read = match &check.method {
            Method::Plain => self.tallied(number_of_check),
            Method::Formula(..) if check.runs => self.next_balance(number_of_check, row, printed)?,
            Method::Formula(..) => self.expected(number_of_check, row)?,
            Method::Term => return None,
        };
        if check.has_mean {
            read = read.and_then(|mean| mean.rounded_like(printed));
        }
        let agrees = read.is_some_and(|read| read.is_within(check.tolerance, printed));
        let last = if check.runs { number } else { self.state.last_number };
        let lines = ((self.state.tallies[number_of_check].since + 1).min(last), last);
        let (record_type, place) = (check.record_type as u16, check.place as u16);
        self.state.batch.totals.push(Total { settled_at, number, record_type, place, printed, read, agrees, lines });
        let field = &self.program.types[check.record_type].fields[check.place];
        (!agrees).then(|| {
            field.fault_in_value(Cause::TotalDiffers { printed, read, lines }, check.record_type, check.place).1
        })
    }
}
