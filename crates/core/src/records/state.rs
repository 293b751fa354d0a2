//! All that earlier lines mean for later ones.
//!
//! A copy of it is a checkpoint, and `seam` compares two of them. So a new field that holds a line's index, its number
//! or its page must be renumbered there, and one that holds a row of the batch must be copied in `State::seal`.

use std::sync::Arc;

use fanfold_mapping::{Role, limits};
use fanfold_values::Decimal;

use super::binding::HeaderSearch;
use super::fill::FillDown;
use super::heading_check::HeadingCheck;
use super::tally::Tally;
use super::usual::Usual;
use super::waiting::Awaited;
use crate::batch::{Batch, NONE};
use crate::checks::CheckProgram;
use crate::program::Program;

/// A record whose children may still come.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpenRecord {
    pub record_type: usize,
    /// Its row in the batch being filled.
    pub row: u32,
    pub index: u64,
    /// That of its first part above, or else its own.
    pub first_index: u64,
    pub number: u64,
    /// The number of the line for which it is rejected.
    pub rejected: Option<u64>,
    /// Whether a part has added to it since its own batch was sealed.
    pub changed_late: bool,
    /// Roughly the bytes that it and its ancestors add to each row under it.
    pub weight: usize,
    /// For a keyed record: its own values as first printed.
    pub printed: Vec<Vec<u8>>,
    /// The columns whose text so far reaches its field's edge, where that may have cut a word.
    pub cut_columns: Vec<usize>,
}

/// The page record in force for one record type; or for a footing, the row that its values are yet to fill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PageRecord {
    pub row: u32,
    pub page: u64,
    pub page_line: u64,
    pub rejected: Option<u64>,
    /// For a footing: the index and number of the first line that waits for it.
    pub awaited_since: Option<(u64, u64)>,
}

impl PageRecord {
    pub const NONE: Self = Self { row: NONE, page: 0, page_line: 0, rejected: None, awaited_since: None };
}

/// Parts that have been read, whose parent's line is yet to come.
#[derive(Clone, Debug, PartialEq)]
pub struct PartsAbove {
    pub parent: usize,
    /// Of the first.
    pub index: u64,
    pub number: u64,
    /// By column of the parent.
    pub values: Vec<Vec<u8>>,
    pub cut_columns: Vec<usize>,
    pub rejected: Option<u64>,
}

/// The last date that a field has given a year.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LastDate {
    pub date: Vec<u8>,
    /// The heading's values then, and the index of the parent's line.
    pub under: (Vec<u8>, u64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub open: Vec<OpenRecord>,
    pub pages: Vec<PageRecord>,
    pub tallies: Vec<Tally>,
    /// The sums as they were when each open record, by depth, then each check's unproven rows, and then each
    /// footing's rows began.
    pub marks: Vec<Vec<Decimal>>,
    pub fills: Vec<FillDown>,
    pub dates: Vec<LastDate>,
    pub above: Option<PartsAbove>,
    /// By record type, for those that test it: the indent of the last line.
    pub indents: Vec<Option<u32>>,
    /// Lines that record types have taken, for `count(*)`.
    pub taken: u64,
    /// The line that nothing took, if no data record has come since.
    pub stray: Option<u64>,
    pub last_number: u64,
    /// The index of the latest line that started a data record.
    pub last_row: Option<u64>,
    pub has_left_out: bool,
    /// By record type: whether a group has ended with nothing under its heading, which shows that it needs no total
    /// then.
    pub goes_without_total: Vec<bool>,
    pub header: HeaderSearch,
    pub heading_check: HeadingCheck,
    /// Known from the end of the first batch on.
    pub usual: Option<Arc<Usual>>,
    pub batch: Batch,
}

impl State {
    /// `first` is the index of the first line.
    pub fn new(program: &Program, first: u64) -> Self {
        let mut state = Self {
            open: Vec::new(),
            pages: vec![PageRecord::NONE; program.pages_and_footings.len()],
            tallies: vec![Tally::default(); program.checks.len()],
            marks: vec![Vec::new(); limits::DEPTH + program.checks.len() + program.pages_and_footings.len()],
            fills: vec![FillDown::default(); program.counts.fills],
            dates: vec![LastDate::default(); program.counts.years],
            above: None,
            indents: vec![None; program.types.len()],
            taken: 0,
            stray: None,
            last_number: 0,
            last_row: None,
            has_left_out: false,
            goes_without_total: vec![false; program.types.len()],
            header: HeaderSearch::new(program),
            heading_check: HeadingCheck::new(program, first > 0),
            usual: None,
            batch: Batch::default(),
        };
        state.batch.reset(&program.widths, first);
        state.list_pages();
        state
    }

    pub fn awaited(&self, program: &Program) -> Awaited {
        let first_open = |wanted: &dyn Fn(usize) -> bool| {
            self.open.iter().find(|open| wanted(open.record_type)).map(|open| open.index)
        };
        let heading = first_open(&|record_type| {
            program.types[record_type].printed_checks.iter().any(|&check| program.checks[check].on_heading)
        });
        let headings = heading.into_iter().chain(self.bare_heading(program).map(|(open, _)| open.index));
        let footings = self.pages.iter().filter_map(|page| Some(page.awaited_since?.0));
        Awaited {
            parts: first_open(&|record_type| program.types[record_type].has_parts)
                .into_iter()
                .chain(footings)
                .chain(self.above.as_ref().map(|above| above.index))
                .min(),
            totals: self
                .tallies
                .iter()
                .filter_map(|tally| tally.unproven)
                .map(|(index, _)| index)
                .chain(headings)
                .min(),
        }
    }

    /// The open record that has nothing under it yet, and a total that it needs.
    pub fn bare_heading<'a>(&self, program: &'a Program) -> Option<(&OpenRecord, &'a CheckProgram)> {
        let is_bare =
            |open: &&OpenRecord| Some(open.index) == self.last_row && !self.goes_without_total[open.record_type];
        let open = self.open.last().filter(is_bare).filter(|open| open.rejected.is_none())?;
        let mut checks = program.types[open.record_type].scoped_checks.iter().map(|&check| &program.checks[check]);
        let has_own_row = |record_type: usize| {
            program.types[record_type].role == Role::Data && program.types[record_type].line_owner == record_type
        };
        Some((open, checks.find(|check| check.required && has_own_row(check.record_type))?))
    }

    /// Notes the page records that rows will join from here on.
    pub fn list_pages(&mut self) {
        self.batch.page_rows.extend(self.pages.iter().map(|page| page.row));
    }

    /// Where the latest list of page records starts.
    #[inline]
    pub fn page_list(&self) -> u32 {
        (self.batch.page_rows.len() - self.pages.len()) as u32
    }

    /// Gives the full batch, and starts `next` with a copy of each record that is still in force.
    pub fn seal(&mut self, program: &Program, mut next: Batch) -> Batch {
        next.reset(&program.widths, self.batch.end());
        let mut sealed = std::mem::replace(&mut self.batch, next);
        let mut copy = |row: u32, parent: u32| {
            let Some(&source) = sealed.rows.get(row as usize) else { return NONE };
            let record_type = usize::from(source.record_type);
            for column in 0..program.types[record_type].columns.len() {
                let value = self.batch.append(sealed.bytes(row, column));
                self.batch.columns[record_type][column].push(value);
            }
            self.batch.add_row(record_type, source.index, parent, 0)
        };
        for page in &mut self.pages {
            page.row = copy(page.row, NONE);
        }
        let mut parent = NONE;
        for open in &mut self.open {
            open.row = copy(open.row, parent);
            parent = open.row;
        }
        self.list_pages();
        sealed.pad();
        sealed
    }
}
