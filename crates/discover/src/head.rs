//! A file's first lines, as a finished mapping reads them.

use fanfold_core::{Bounds, Line, blank_borders};
use fanfold_mapping::{Mapping, Record, RecordNode, Role};

use crate::sample::Sample;
use crate::search::printout::Printout;
use crate::trial::{Taken, Trial};
use crate::values::STUDIED;

/// A file's first lines, less those outside its section, and what a mapping makes of them.
pub struct Head<'a> {
    pub record_types: Vec<RecordNode<'a>>,
    pub runs: [Vec<Line>; 1],
    pub trial: Trial,
    pub is_whole: bool,
}

impl<'a> Head<'a> {
    pub fn new(mapping: &'a Mapping, sample: &Sample) -> Option<Self> {
        let input = mapping.settled_input();
        let trial =
            Trial::of_lines(mapping, sample, STUDIED).ok().filter(|_| input.delimiter.is_none() && !input.binary)?;
        let mut lines = sample.first_lines(&input.without_head(), STUDIED as usize);
        if input.borders {
            blank_borders(&mut lines);
        }
        let is_whole = sample.is_whole() && lines.len() < STUDIED as usize;
        if let Some(section) = &input.section {
            let bounds = Bounds::new(&section.from, &section.until, &input).ok()?;
            let mut is_inside = bounds.from.is_none();
            lines.retain(|line| {
                is_inside = bounds.starts_at(line) || (is_inside && !bounds.ends_at(line));
                is_inside
            });
        }
        Some(Self { record_types: mapping.record_types(), runs: [lines], trial, is_whole })
    }

    pub fn printout(&self) -> Printout<'_> {
        Printout::new(&self.runs, self.is_whole)
    }

    /// Of the lines that no record uses, and those of the records that are `wanted`. As a rule those are few.
    pub fn printout_with(&self, wanted: fn(&Record) -> bool) -> Printout<'_> {
        let is_wanted = |line: &Line| self.user_of(line).is_none_or(|(_, record)| wanted(record));
        Printout::of_some(&self.runs, self.is_whole, &is_wanted)
    }

    pub fn lines(&self) -> &[Line] {
        &self.runs[0]
    }

    /// How the line is taken, unless that is only to ignore it.
    pub fn user_of(&self, line: &Line) -> Option<(Taken, &'a Record)> {
        let found = self.trial.taken.binary_search_by_key(&line.index, |taken| taken.index).ok()?;
        let (taken, record) = (self.trial.taken[found], self.record_types[self.trial.taken[found].record_type].record);
        (record.role != Role::Ignore || record.has_checks()).then_some((taken, record))
    }
}
