//! The pass that reads the whole file with the mapping, for the counts and the problems.
//!
//! It leaves checkpoints with the open records, so that a jump deep into a report need not read from the start. The
//! preview has no scratch file, so a row cannot wait long for its total. If a line amends rows that have gone by, the
//! pass starts once more, and knows that beforehand.

use std::sync::Arc;

use fanfold_core::{LineCheckpoint, Program, RecordCheckpoint, RecordReader, Scratch, WaitFor, Yield};
use fanfold_discover::failure_fixes;
use fanfold_mapping::{FieldType, Mapping};
use fanfold_protocol::{Checked, Diagnostic, Fix, Profile};

use super::blocks::{ReadAhead, Want};
use super::context::Context;
use super::findings::Findings;

const CHECKPOINTS: usize = 1024;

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

impl Check {
    pub fn new(program: Arc<Program>, mapping: &Mapping, name: &str) -> Self {
        let reader = RecordReader::new(program.clone(), name, WaitFor::NearLines);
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

    pub fn profile(&self, record_type: usize, column: usize) -> Option<(FieldType, &Profile)> {
        self.findings.columns.get(record_type)?.get(column).map(|(_, column_type, profile)| (*column_type, profile))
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
            Ok(Yield::NeedBytes) => return context.blocks.feed(self.reader.lines(), ReadAhead::WholeFile),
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
            self.reader.amend_in_advance(amendments);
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
        RecordReader::starting_at(self.program.clone(), &self.name, WaitFor::NearLines, lines)
            .knowing(self.reader.usual())
    }

    /// A reader that starts at or before a line and knows all above it, once the pass has come that far.
    pub fn reader_for(&self, index: u64) -> Option<RecordReader> {
        let passed = self.checkpoints.partition_point(|checkpoint| checkpoint.index() <= index);
        let checkpoint = self.checkpoints.get(passed.checked_sub(1)?).filter(|_| self.done || index <= self.read_to)?;
        let mut reader = RecordReader::resume(self.program.clone(), &self.name, WaitFor::NearLines, checkpoint.clone());
        reader.amend_in_advance(self.reader.far_amendments().to_vec());
        Some(reader)
    }

    pub fn report(&mut self, mapping: &Mapping) -> Checked {
        let profiles = mapping.record_types().into_iter().zip(&self.findings.columns).map(|(record_type, columns)| {
            let mut profiles = vec![Profile::default(); record_type.record.fields.len()];
            columns.iter().for_each(|(place, _, profile)| profiles[*place] = profile.clone());
            profiles
        });
        let mut profiles: Vec<Vec<Profile>> = profiles.collect();
        for (&(record_type, place), &(agreed, differ, last)) in &self.findings.totals {
            if let Some(profile) = profiles.get_mut(record_type).and_then(|profiles| profiles.get_mut(place)) {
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
