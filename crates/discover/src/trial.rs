//! What the real reader makes of the head of a file under a mapping.

use std::collections::BTreeSet;
use std::sync::Arc;

use fanfold_core::{Cause, Fate, Fault, Line, Program, RecordReader, Scratch, WaitFor, Yield};
use fanfold_mapping::{Expect, Mapping};
use fanfold_protocol::{Code, Diagnostic, Reject, plural};

/// A line that a record type has taken, whatever became of it then.
#[derive(Clone, Copy)]
pub struct Taken {
    pub index: u64,
    pub number: u64,
    pub record_type: usize,
    /// Which line of its record it is, from 1.
    pub nth: u32,
    /// Whether it only adds to a row that starts elsewhere, as a repeated heading does.
    pub is_joined: bool,
}

#[derive(Clone, Default)]
pub struct Trial {
    pub taken: Vec<Taken>,
    /// Lines that went into rows, or would have if the head had reached their total.
    pub read: u64,
    pub rejected: u64,
    /// Of the rejected, those that have nothing wrong with them but a total.
    pub unproven: u64,
    /// The numbers of the lines that are rejects for a fault of their own, other than a total's.
    pub faulty_lines: Vec<u64>,
    /// The indexes of those lines, and of the lines that start rows of a table.
    pub faulty: Vec<u64>,
    pub rows: Vec<u64>,
    /// The record type and place of each field that could not be read on some line.
    pub faulty_fields: BTreeSet<(usize, usize)>,
    /// The indexes and the numbers of the lines whose totals differ.
    pub differing: Vec<u64>,
    differing_totals: Vec<u64>,
    pub totals_checked: u64,
    pub totals_agreed: u64,
    pub first_reject: Option<Reject>,
    /// Whether the reader could not go on, and why.
    pub broke_off: bool,
    pub failure: Option<Diagnostic>,
    /// The lines that can be read but are rejected for what they seem to be, by number. They count as if they were not.
    pub suspects: Vec<(u64, Cause)>,
    /// By record type: whether its lines are the rows, as against headings, parts and totals.
    pub is_row: Vec<bool>,
    /// What the first rows lead one to expect of other files.
    pub expectation: Expect,
}

impl Trial {
    /// `is_whole` tells whether the file ends with its `head`.
    pub(crate) fn run(mapping: &Mapping, head: &[u8], is_whole: bool, enough: u64) -> Result<Self, Diagnostic> {
        let program = Arc::new(Program::new(mapping)?);
        let mut reader = RecordReader::new(program.clone(), "", WaitFor::Parts);
        reader.lines().feed(head);
        reader.lines().finish();
        let (mut trial, mut scratch, mut last) = (Self::default(), Scratch::new(None), 0);
        let has_table: Vec<bool> =
            mapping.record_types().iter().map(|record_type| record_type.record.table_name().is_some()).collect();
        trial.is_row = (0..has_table.len()).map(|record_type| program.is_row(record_type)).collect();
        let is_about_totals = |fault: &Fault| matches!(fault.cause, Cause::NoTotal { .. } | Cause::TotalDiffers { .. });
        let awaits_total = |fault: &Fault| !is_whole && fault.cause == Cause::NoTotal { after: None };
        while trial.read + trial.rejected < enough {
            let batch = match reader.next(&mut scratch) {
                Ok(Yield::Batch(batch)) => batch,
                Ok(Yield::Working) => continue,
                end => {
                    (trial.broke_off, trial.failure) = (end.is_err(), end.err());
                    break;
                }
            };
            let differing: Vec<u64> =
                batch.totals.iter().filter(|total| !total.agrees).map(|total| total.number).collect();
            for (index, line) in (batch.first..).zip(&batch.lines) {
                let (mut first, mut fate) = (batch.faults_of(line).next(), line.fate);
                if let Some(Fault { cause, .. }) = first.take_if(|fault| fault.is_suspicion()) {
                    fate = if *cause == Cause::RowInHeading { Fate::Removed } else { Fate::Row };
                    trial.suspects.push((line.number, cause.clone()));
                }
                let own = first.filter(|fault| !is_about_totals(fault));
                if matches!(fate, Fate::Row | Fate::Joined) || first.is_some_and(awaits_total) {
                    trial.read += 1;
                } else if fate == Fate::Rejected {
                    trial.rejected += 1;
                    trial.unproven += u64::from(own.is_none());
                }
                if own.is_some_and(|fault| fault.follows().is_none()) {
                    trial.faulty_lines.push(line.number);
                    trial.faulty.push(index);
                }
                let (nth, is_joined) = (u32::from(line.nth) + 1, fate == Fate::Joined);
                trial.taken.extend(line.record_type.map(|record_type| Taken {
                    index,
                    number: line.number,
                    record_type: record_type.into(),
                    nth,
                    is_joined,
                }));
                if differing.contains(&line.number) {
                    trial.differing.push(index);
                }
                let is_of_table = line.record_type.is_some_and(|record_type| has_table[usize::from(record_type)]);
                if fate == Fate::Row && is_of_table {
                    trial.rows.push(index);
                }
                let fields = batch.faults_of(line).filter_map(|fault| fault.field);
                trial.faulty_fields.extend(fields.map(|(record_type, place)| (record_type.into(), place.into())));
                last = line.number;
            }
            trial.totals_checked += batch.totals.len() as u64;
            trial.totals_agreed += (batch.totals.len() - differing.len()) as u64;
            trial.differing_totals.extend(differing);
        }
        if !is_whole {
            // The last line may be cut short.
            trial.faulty_lines.retain(|&number| number != last);
            trial.differing_totals.retain(|&number| number != last);
            trial.suspects.retain(|(number, _)| *number != last);
        }
        trial.differing_totals.dedup();
        trial.expectation = reader.usual().map(|usual| usual.expectation(&program)).unwrap_or_default();
        trial.first_reject = reader.first_reject().cloned();
        Ok(trial)
    }

    /// Those of the file's first lines that a record type has taken.
    pub fn taken_among<'a>(&self, head: &'a [Line]) -> impl Iterator<Item = (Taken, &'a Line)> {
        let line = |taken: &Taken| Some(&head[head.binary_search_by_key(&taken.index, |line| line.index).ok()?]);
        self.taken.iter().filter_map(move |taken| Some((*taken, line(taken)?)))
    }

    pub fn suspects(&self, cause: &Cause) -> bool {
        self.suspects.iter().any(|(_, other)| other == cause)
    }

    /// The share of lines that are rejects.
    pub fn share_rejected(&self) -> f64 {
        let failed = self.rejected + u64::from(self.broke_off);
        failed as f64 / (self.read + failed).max(1) as f64
    }

    /// Whether the mapping reads the file, with at least `good` lines for each that may be damaged.
    pub fn is_sound(&self, good: u64) -> bool {
        let legible = self.read + self.unproven;
        !self.broke_off && legible > 1 && self.faulty_lines.len() as u64 * good <= legible
    }

    pub fn doubts(&self) -> Vec<Diagnostic> {
        let doubt = |lines: &[u64], code: Code, what: &str| {
            let more = Some(lines.len().checked_sub(1)? as u64).filter(|more| *more > 0);
            let more = more.map(|more| format!(", and so on {}", plural(more, "more line")));
            Some(
                Diagnostic::doubt(
                    code,
                    format!(
                        "On line {} {what}{}. Either the file or this guess is wrong.",
                        lines[0],
                        more.unwrap_or_default()
                    ),
                )
                .on_line(lines[0]),
            )
        };
        let faulty = doubt(&self.faulty_lines, Code::UnsureLines, "the text fits no line type, or none of its fields");
        faulty
            .into_iter()
            .chain(doubt(&self.differing_totals, Code::UnsureTotal, "a total differs from its rows"))
            .collect()
    }
}
