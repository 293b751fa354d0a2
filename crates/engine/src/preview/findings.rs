//! What the check has found so far: the counts, the rejects by sort, and each column's profile.

use std::collections::{BTreeMap, VecDeque};
use std::mem::{Discriminant, discriminant};

use fanfold_core::{Batch, Cause, Fate, Fault, LineEntry, Program};
use fanfold_discover::{Case, fixes};
use fanfold_mapping::{FieldType, Mapping, Record};
use fanfold_protocol::{Instance, Place, Problem, Profile};
use fanfold_values::Decimal;

use super::context::Context;
use crate::account::Account;

const PROBLEMS: usize = 100;
const PROBLEMS_WITH_FIXES: usize = 25;
const INSTANCES: usize = 50;
/// How many of the latest rejects are remembered, as the causes of later ones.
const CAUSES: usize = 256;

/// Rejects are of one sort if they share the cause, the field, and where the cause has one the record type, cell or
/// output field.
pub type Sort = (Discriminant<Cause>, Option<(u16, u16)>, Option<u32>);

pub struct Findings {
    pub account: Account,
    pub problems: Vec<(Sort, Problem)>,
    /// The latest rejects with a fault of their own: the line's number, and the problem's place.
    causes: VecDeque<(u64, usize)>,
    /// Followers of a reject that is yet to come, by its line's number.
    early_followers: BTreeMap<u64, u64>,
    /// By record type: each own column's field, type and profile.
    pub columns: Vec<Vec<(usize, FieldType, Profile)>>,
    /// By record type and place: how many printed totals agree, how many differ, and the last sum.
    pub totals: BTreeMap<(usize, usize), (u64, u64, Option<Decimal>)>,
    pub unread_from: Option<u64>,
}

impl Findings {
    pub fn new(mapping: &Mapping) -> Self {
        let columns = mapping.record_types().into_iter().map(|record_type| {
            own_places(record_type.record)
                .map(|place| (place, record_type.record.fields[place].column_type(), Profile::default()))
                .collect()
        });
        Self {
            account: Account::new(mapping),
            problems: Vec::new(),
            causes: VecDeque::new(),
            early_followers: BTreeMap::new(),
            columns: columns.collect(),
            totals: BTreeMap::new(),
            unread_from: None,
        }
    }

    pub fn add(&mut self, batch: &mut Batch, program: &Program, context: &Context) {
        self.account.add(batch);
        self.unread_from = self.account.summary.stopped_early.then(|| batch.end());
        for total in &batch.totals {
            let key = (usize::from(total.record_type), usize::from(total.place));
            let (agreed, differ, last) = self.totals.entry(key).or_default();
            let count = if total.agrees { agreed } else { differ };
            *count += 1;
            *last = total.read;
        }
        for (index, line) in (batch.first..).zip(&batch.lines) {
            if let Some(fault) = batch.faults_of(line).next() {
                self.add_reject(index, line, fault, batch.text_of(line).as_str(), program, context);
            }
            // A row that only fails to fit the output is what its layout must be measured by.
            let is_read = line.fate != Fate::Rejected
                || batch.faults_of(line).all(|fault| matches!(fault.cause, Cause::Unfit { .. }));
            for row in batch.rows_of(line).iter().filter(|_| is_read) {
                for (column, (_, column_type, profile)) in
                    self.columns[usize::from(row.record_type)].iter_mut().enumerate()
                {
                    add_value(profile, *column_type, batch.value(row, column).bytes());
                }
            }
        }
    }

    fn add_reject(
        &mut self,
        index: u64,
        line: &LineEntry,
        fault: &Fault,
        text: &str,
        program: &Program,
        context: &Context,
    ) {
        if let Some(cause) = fault.follows() {
            match self.causes.iter().rfind(|(number, _)| *number == cause) {
                Some(&(_, problem)) => self.problems[problem].1.followers += 1,
                None if cause >= line.number => *self.early_followers.entry(cause).or_default() += 1,
                None => {}
            }
            return;
        }
        let followers = self.early_followers.remove(&line.number).unwrap_or(0);
        let is_total_missing = matches!(fault.cause, Cause::NoTotal { .. });
        let cause = if matches!(fault.cause, Cause::Orphan { .. }) {
            &Cause::NoRecordType { like: None }
        } else {
            &fault.cause
        };
        let within = match fault.cause {
            Cause::Unmapped => line.record_type.map(u32::from),
            Cause::UnmappedCell(cell, _) => Some(cell),
            Cause::Unfit { place, .. } => place.map(u32::from),
            _ => None,
        };
        let sort = (discriminant(cause), fault.field, within);
        let known = self.problems.iter().position(|(other, _)| *other == sort);
        let Some(place) = known.or((self.problems.len() < PROBLEMS).then_some(self.problems.len())) else { return };
        if known.is_none() {
            let taken_by = line.record_type.map(|record_type| (record_type.into(), u32::from(line.nth) + 1));
            let case = || Case {
                mapping: context.mapping,
                sample: context.sample,
                stretches: context.stretches(),
                fault,
                text,
                taken_by,
                index,
            };
            let fixes = if place < PROBLEMS_WITH_FIXES { fixes(&case()) } else { Vec::new() };
            let field = fault.field.map(|(record_type, place)| (record_type.into(), place.into()));
            self.problems.push((sort, Problem { field, count: 0, followers: 0, instances: Vec::new(), fixes }));
        }
        let problem = &mut self.problems[place].1;
        problem.count += 1;
        problem.followers += followers;
        // The rows that lack one total are one problem.
        let most_instances = if is_total_missing { 1 } else { INSTANCES };
        if problem.instances.len() < most_instances {
            let covers_from = if let Cause::TotalDiffers { lines, .. } = fault.cause { Some(lines.0) } else { None };
            let place = Place { index, positions: fault.positions.clone() };
            problem.instances.push(Instance {
                place,
                number: line.number,
                reason: fault.diagnostic(text, program),
                covers_from,
            });
        }
        if self.causes.len() == CAUSES {
            self.causes.pop_front();
        }
        self.causes.push_back((line.number, place));
    }
}

#[inline]
fn add_value(profile: &mut Profile, column_type: FieldType, value: &[u8]) {
    if value.is_empty() {
        profile.empty += 1;
        return;
    }
    profile.values += 1;
    profile.longest = profile.longest.max(value.len() as u32);
    if matches!(column_type, FieldType::Text | FieldType::Boolean) {
        return;
    }
    let text = || String::from_utf8_lossy(value).into_owned();
    let float = |text: &[u8]| String::from_utf8_lossy(text).parse::<f64>().unwrap_or(0.0);
    let is_less = |one: &[u8], other: &[u8]| match column_type {
        FieldType::Integer | FieldType::Decimal => Decimal::from_canonical(one) < Decimal::from_canonical(other),
        FieldType::Float => float(one) < float(other),
        _ => one < other,
    };
    let (least, most) = profile.range.get_or_insert_with(|| (text(), text()));
    if is_less(value, least.as_bytes()) {
        *least = text();
    } else if is_less(most.as_bytes(), value) {
        *most = text();
    }
}

/// The places of the fields that yield a record's own columns.
pub fn own_places(record: &Record) -> impl Iterator<Item = usize> {
    (0..record.fields.len()).filter(|&place| !record.fields[place].skip)
}
