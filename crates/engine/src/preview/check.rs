//! The pass that reads the whole file with the mapping, for the counts and the problems.

use std::collections::{BTreeMap, VecDeque};
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use fanfold_core::{
    Batch, Cause, Fate, Fault, LineCheckpoint, LineEntry, Patience, Program, RecordCheckpoint, RecordReader, Scratch,
    Yield,
};
use fanfold_discover::{Case, failure_fixes, fixes};
use fanfold_mapping::{FieldType, Mapping};
use fanfold_protocol::{Checked, Diagnostic, Fix, Instance, Place, Problem, Profile};
use fanfold_values::Decimal;

use super::blocks::{Appetite, Want};
use super::{Context, own_places};
use crate::account::Account;

const CHECKPOINTS: usize = 1024;
const PROBLEMS: usize = 100;
const PROBLEMS_WITH_FIXES: usize = 25;
const INSTANCES: usize = 50;

/// Rejects are of one sort if they share the cause, the field, and where the cause has one the kind, cell or output field.
type Sort = (Discriminant<Cause>, Option<(u16, u16)>, Option<u32>);

pub struct Check {
    pub program: Arc<Program>,
    name: String,
    reader: RecordReader,
    scratch: Scratch,
    checkpoints: Vec<RecordCheckpoint>,
    /// Lines between checkpoints; it doubles whenever there are too many.
    spacing: u64,
    /// A second reading is told what the first found too late for the rows that it concerns.
    is_second_reading: bool,
    findings: Findings,
    read_to: u64,
    done: bool,
    failure: Option<(Diagnostic, Vec<Fix>)>,
}

struct Findings {
    account: Account,
    problems: Vec<(Sort, Problem)>,
    /// The latest rejects with a fault of their own: the line's number, and the problem's place.
    causes: VecDeque<(u64, usize)>,
    /// Followers of a reject that is yet to come, by its line's number.
    early_followers: BTreeMap<u64, u64>,
    /// By kind: each own column's field, type and profile.
    columns: Vec<Vec<(usize, FieldType, Profile)>>,
    /// By kind and place: how many printed totals agree, how many differ, and the last sum.
    totals: BTreeMap<(usize, usize), (u64, u64, Option<Decimal>)>,
    unread_from: Option<u64>,
}

impl Check {
    pub fn new(program: Arc<Program>, mapping: &Mapping, name: &str) -> Self {
        let reader = RecordReader::new(program.clone(), name, Patience::NearLines);
        Self {
            checkpoints: reader.checkpoint().into_iter().collect(),
            name: name.into(),
            scratch: Scratch::new(None),
            spacing: 1,
            is_second_reading: false,
            findings: Findings::new(mapping),
            read_to: 0,
            done: false,
            failure: None,
            program,
            reader,
        }
    }

    pub fn is_done(&self) -> bool {
        self.done
    }

    pub fn profile(&self, kind: usize, column: usize) -> Option<(FieldType, &Profile)> {
        self.findings.columns.get(kind)?.get(column).map(|(_, column_type, profile)| (*column_type, profile))
    }

    pub fn unread_from(&self) -> Option<u64> {
        self.findings.unread_from
    }

    pub fn has_findings(&self) -> bool {
        self.read_to > 0
    }

    pub fn bytes_read(&mut self) -> u64 {
        self.reader.lines().checkpoint().offset
    }

    pub fn step(&mut self, context: &Context) -> Result<(), Want> {
        match self.reader.next(&mut self.scratch) {
            Ok(Yield::NeedBytes) => return context.blocks.feed(self.reader.lines(), Appetite::WholeFile),
            Ok(Yield::Working) => {}
            Ok(Yield::Batch(mut batch)) => {
                self.findings.add(&mut batch, &self.program, context);
                self.read_to = batch.end();
                self.reader.recycle(*batch);
            }
            Ok(Yield::End) => self.done = true,
            Err(failure) => {
                let fixes = failure_fixes(&failure, context.mapping, context.sample);
                (self.done, self.failure) = (true, Some((failure, fixes)));
            }
        }
        self.done |= self.findings.unread_from.is_some();
        if self.done && !self.is_second_reading && !self.reader.far_amendments().is_empty() {
            let amendments = self.reader.far_amendments().to_vec();
            *self = Self::new(self.program.clone(), context.mapping, &self.name);
            self.reader.foretell(amendments);
            self.is_second_reading = true;
        } else if !self.program.is_stateless() {
            self.leave_checkpoint();
        }
        Ok(())
    }

    fn leave_checkpoint(&mut self) {
        let due = self.checkpoints.last().map_or(0, RecordCheckpoint::index) + self.spacing;
        if self.read_to >= due {
            self.checkpoints.extend(self.reader.checkpoint());
        }
        if self.checkpoints.len() > CHECKPOINTS {
            self.checkpoints = std::mem::take(&mut self.checkpoints).into_iter().step_by(2).collect();
            self.spacing = self.read_to / self.checkpoints.len() as u64;
        }
    }

    /// A reader for a stateless program, which may start anywhere.
    pub fn reader_at(&self, lines: LineCheckpoint) -> RecordReader {
        RecordReader::starting_at(self.program.clone(), &self.name, Patience::NearLines, lines)
            .knowing(self.reader.usual())
    }

    /// A reader that starts at or before a line and knows all above it, once the pass has come that far.
    pub fn reader_for(&self, index: u64) -> Option<RecordReader> {
        let passed = self.checkpoints.partition_point(|checkpoint| checkpoint.index() <= index);
        let checkpoint = self.checkpoints.get(passed.checked_sub(1)?).filter(|_| self.done || index <= self.read_to)?;
        let mut reader =
            RecordReader::resume(self.program.clone(), &self.name, Patience::NearLines, checkpoint.clone());
        reader.foretell(self.reader.far_amendments().to_vec());
        Some(reader)
    }

    pub fn report(&mut self, mapping: &Mapping) -> Checked {
        let profiles = mapping.kinds().into_iter().zip(&self.findings.columns).map(|(kind, columns)| {
            let mut profiles = vec![Profile::default(); kind.record.fields.len()];
            columns.iter().for_each(|(place, _, profile)| profiles[*place] = profile.clone());
            profiles
        });
        let mut profiles: Vec<Vec<Profile>> = profiles.collect();
        for (&(kind, place), &(agreed, differ, last)) in &self.findings.totals {
            if let Some(profile) = profiles.get_mut(kind).and_then(|profiles| profiles.get_mut(place)) {
                (profile.agreed, profile.differ, profile.last_sum) = (agreed, differ, last.map(|sum| sum.to_string()));
            }
        }
        Checked {
            summary: self.findings.account.summary.clone(),
            problems: self.findings.problems.iter().map(|(_, problem)| problem.clone()).collect(),
            profiles,
            unread_from: self.findings.unread_from,
            done: self.done,
            failure: self.failure.clone(),
            bytes_read: self.bytes_read(),
        }
    }
}

impl Findings {
    fn new(mapping: &Mapping) -> Self {
        let columns = mapping.kinds().into_iter().map(|kind| {
            own_places(kind.record)
                .map(|place| (place, kind.record.fields[place].column_type(), Profile::default()))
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

    fn add(&mut self, batch: &mut Batch, program: &Program, context: &Context) {
        self.account.add(batch);
        self.unread_from = self.account.summary.stopped_early.then(|| batch.end());
        for total in &batch.totals {
            let key = (usize::from(total.kind), usize::from(total.place));
            let (agreed, differ, last) = self.totals.entry(key).or_default();
            *(if total.agrees { agreed } else { differ }) += 1;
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
                for (column, (_, column_type, profile)) in self.columns[usize::from(row.kind)].iter_mut().enumerate() {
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
        let cause =
            if matches!(fault.cause, Cause::Orphan { .. }) { &Cause::NoKind { like: None } } else { &fault.cause };
        let within = match fault.cause {
            Cause::Unmapped => line.kind.map(u32::from),
            Cause::UnmappedCell(cell, _) => Some(cell),
            Cause::Unfit { place, .. } => place.map(u32::from),
            _ => None,
        };
        let sort = (discriminant(cause), fault.field, within);
        let known = self.problems.iter().position(|(other, _)| *other == sort);
        let Some(place) = known.or((self.problems.len() < PROBLEMS).then_some(self.problems.len())) else { return };
        if known.is_none() {
            let taken_by = line.kind.map(|kind| (kind.into(), u32::from(line.nth) + 1));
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
            let field = fault.field.map(|(kind, place)| (kind.into(), place.into()));
            self.problems.push((sort, Problem { field, count: 0, followers: 0, instances: Vec::new(), fixes }));
        }
        let problem = &mut self.problems[place].1;
        problem.count += 1;
        problem.followers += followers;
        // The rows that lack one total are one problem.
        if problem.instances.len() < if is_total_missing { 1 } else { INSTANCES } {
            let covers_from = if let Cause::TotalDiffers { lines, .. } = fault.cause { Some(lines.0) } else { None };
            let place = Place { index, positions: fault.positions.clone() };
            problem.instances.push(Instance {
                place,
                number: line.number,
                reason: fault.diagnostic(text, program),
                covers_from,
            });
        }
        if self.causes.len() == 256 {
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
