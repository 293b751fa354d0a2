//! What a mapping makes of the file's first lines, for holding one mapping against another.

use std::collections::BTreeSet;

use fanfold_mapping::{Mapping, Record, RecordNode, Role};
use fanfold_protocol::{Effect, Hint, Meaning, Tally};

use crate::sample::Sample;
use crate::sorting::commonest;
use crate::trial::{Taken, Trial};
use crate::values::STUDIED;

/// How many losses weigh as much as a new reject.
const REJECT: u64 = 4;

/// What following a hint in one way costs, beyond what the hint calls for.
#[derive(Clone, Copy, Default)]
pub struct Harm {
    pub defies: bool,
    pub rejects: u64,
    /// Totals that no longer agree, and lines that no longer give their values.
    pub losses: u64,
}

impl Harm {
    /// To reject lines that were read is worse than to lose a check, which may have held by chance.
    pub fn rank(self) -> (bool, u64) {
        (self.defies, REJECT * self.rejects + self.losses)
    }

    pub fn is_none(self) -> bool {
        self.rank() == (false, 0)
    }

    /// New rejects alone may only show what else is to be said.
    pub fn is_grave(self) -> bool {
        self.rejects > 0 && self.losses > 0
    }
}

fn gives_values(meaning: Option<Meaning>) -> bool {
    !matches!(meaning, None | Some(Meaning::Ignore | Meaning::Total))
}

pub struct Outcome<'a> {
    record_types: Vec<RecordNode<'a>>,
    trial: Trial,
    is_partial: bool,
}

impl<'a> Outcome<'a> {
    pub fn new(mapping: &'a Mapping, sample: &Sample) -> Self {
        let trial = Trial::of_lines(mapping, sample, STUDIED).unwrap_or_default();
        let is_partial = !sample.is_whole() || trial.read + trial.rejected >= STUDIED;
        Self { record_types: mapping.record_types(), trial, is_partial }
    }

    fn taken(&self, number: u64) -> Option<Taken> {
        let taken = &self.trial.taken;
        taken.get(taken.partition_point(|taken| taken.number < number)).copied().filter(|taken| taken.number == number)
    }

    pub fn record_type_of(&self, number: u64) -> Option<usize> {
        self.taken(number).map(|taken| taken.record_type)
    }

    pub fn record_of(&self, number: u64) -> Option<&'a Record> {
        self.record_type_of(number).map(|record_type| self.record_types[record_type].record)
    }

    /// None for a reject. A line that is set aside is not needed, though it may be a page heading too.
    fn meaning_of(&self, number: u64) -> Option<Meaning> {
        let taken = self.taken(number);
        let meaning =
            taken.map_or(Meaning::Ignore, |taken| Meaning::of(self.record_types[taken.record_type].record, taken.nth));
        self.trial.faulty_lines.binary_search(&number).is_err().then_some(meaning)
    }

    /// Whether the line is read as just that already.
    pub fn has(&self, number: u64, meaning: Meaning) -> bool {
        let is_checked = || self.record_of(number).is_some_and(Record::has_checks);
        match (self.meaning_of(number), meaning) {
            (Some(Meaning::Total), Meaning::Total) => is_checked(),
            // A heading that is repeated on a new page adds nothing.
            (Some(Meaning::GroupHeading), Meaning::Ignore) => self.taken(number).is_some_and(|taken| taken.is_joined),
            (Some(Meaning::Ignore), Meaning::PageHeading) | (Some(Meaning::PageHeading), Meaning::GroupHeading) => true,
            (own, _) => own == Some(meaning),
        }
    }

    /// Whether the line is a row if the hint says so, and only then.
    pub fn follows(&self, hint: &Hint) -> bool {
        let Hint::Line { line, meaning } = hint else { return true };
        let record = self.record_of(*line);
        let is_row = record.is_some_and(|record| record.table_name().is_some());
        let is_used = record.is_some_and(|record| record.role != Role::Ignore);
        match meaning {
            Meaning::Detail => is_row,
            Meaning::GroupHeading | Meaning::Continuation => is_used,
            Meaning::Total | Meaning::PageHeading => !is_row,
            Meaning::Ignore => !is_used,
        }
    }

    /// The numbers of the lines that start rows.
    fn rows(&self) -> impl Iterator<Item = u64> {
        let is_row = |taken: &&Taken| {
            self.trial.is_row[taken.record_type] && self.trial.rows.binary_search(&taken.index).is_ok()
        };
        self.trial.taken.iter().filter(is_row).map(|taken| taken.number)
    }

    pub fn tally(&self) -> Tally {
        let Trial { rejected, totals_agreed, totals_checked, broke_off, .. } = self.trial;
        Tally {
            rows: self.rows().count() as u64,
            rejected: rejected + u64::from(broke_off),
            totals_agreed,
            totals_checked,
        }
    }

    /// If `after` is what comes of saying this of the line.
    pub fn harm(&self, after: &Self, number: u64, meaning: Meaning) -> Harm {
        let (old, new) = (self.tally(), after.tally());
        let is_other_table =
            meaning == Meaning::Detail && new.rows > 0 && self.rows().all(|row| !after.has(row, Meaning::Detail));
        if is_other_table {
            return Harm { rejects: new.rejected.saturating_sub(old.rejected), ..Harm::default() };
        }
        // A total that differs is news, and no harm.
        let differing = |tally: Tally| tally.totals_checked - tally.totals_agreed;
        let rejects =
            (new.rejected.saturating_sub(differing(new))).saturating_sub(old.rejected.saturating_sub(differing(old)));
        let was_total = self.meaning_of(number) == Some(Meaning::Total) && meaning != Meaning::Total;
        let totals = if was_total { 0 } else { old.totals_agreed.saturating_sub(new.totals_agreed) };
        let is_lost = |taken: &&Taken| {
            let (was, is) = (self.meaning_of(taken.number), after.meaning_of(taken.number));
            gives_values(was) && is != was && is != after.meaning_of(number)
        };
        let changed_rows =
            self.rows().filter(|&row| !after.has(row, Meaning::Detail) && after.has(row, meaning)).count() as u64;
        let rows = old.rows.saturating_sub(new.rows + changed_rows);
        let lines = self.trial.taken.iter().filter(is_lost).count() as u64;
        Harm { defies: false, rejects, losses: totals + lines.max(rows) }
    }

    /// Whether the file itself shows that `after` is nearer the truth.
    pub fn is_bettered_by(&self, after: &Self) -> bool {
        let (old, new) = (self.tally(), after.tally());
        new.rows >= old.rows && (new.rejected < old.rejected || new.totals_agreed > old.totals_agreed)
    }

    fn columns(&self) -> Vec<&str> {
        let gives_columns =
            |record_type: &&RecordNode| record_type.record.role != Role::Ignore && !record_type.record.is_total();
        let fields = self.record_types.iter().filter(gives_columns).flat_map(|record_type| &record_type.record.fields);
        let mut seen = BTreeSet::new();
        fields.filter(|field| !field.skip).map(|field| field.name.as_str()).filter(|name| seen.insert(*name)).collect()
    }

    pub fn effect(&self, after: &Self) -> Effect {
        let touched = [self, after].into_iter().flat_map(|outcome| {
            outcome.trial.taken.iter().map(|taken| taken.number).chain(outcome.trial.faulty_lines.iter().copied())
        });
        let numbers: BTreeSet<u64> = touched.collect();
        let meanings = numbers.into_iter().map(|number| (self.meaning_of(number), after.meaning_of(number)));
        let changes: Vec<_> = meanings.filter(|(was, is)| was != is).collect();
        let (old, new) = (self.columns(), after.columns());
        let only_in = |one: &[&str], other: &[&str]| {
            one.iter().filter(|name| !other.contains(name)).map(|name| (*name).to_owned()).collect()
        };
        Effect {
            lines: changes.len() as u64,
            dropped: changes.iter().filter(|(was, is)| gives_values(*was) && *is == Some(Meaning::Ignore)).count()
                as u64,
            before: self.tally(),
            after: after.tally(),
            gained: only_in(&new, &old),
            lost: only_in(&old, &new),
            is_unchecked_total: false,
            is_partial: self.is_partial || after.is_partial,
        }
    }

    /// Each record type with the one of the same role that takes most of its lines in the other outcome.
    pub fn counterparts(&self, other: &Self) -> Vec<(usize, usize)> {
        let counterpart = |(record_type, RecordNode { record, .. }): (usize, &RecordNode)| {
            let own = self.trial.taken.iter().filter(|taken| taken.record_type == record_type);
            let counterpart = commonest(own.filter_map(|taken| other.record_type_of(taken.number)))?;
            let theirs = other.record_types[counterpart].record;
            (theirs.role == record.role && theirs.total == record.total).then_some((record_type, counterpart))
        };
        self.record_types.iter().enumerate().filter_map(counterpart).collect()
    }
}
