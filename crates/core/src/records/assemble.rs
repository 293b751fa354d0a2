//! Gives each line to its role, and opens and closes records.

use fanfold_mapping::Role;
use fanfold_protocol::Reject;

use super::classify::Classifier;
use super::state::{OpenRecord, PageRecord, State};
use super::view::Seen;
use super::waiting::WaitingBatches;
use super::window::{Claim, Window};
use crate::batch::{Amendment, Fate, LineEntry, NONE, Revision};
use crate::fault::{Cause, Fault};
use crate::layout::Layout;
use crate::line::Standing;
use crate::lines::Run;
use crate::locate::Located;
use crate::occurs::Expansion;
use crate::program::Program;

/// Memory that is used again for each record.
#[derive(Default)]
pub struct Buffers {
    /// Where in the window the record's lines are.
    pub places: Vec<usize>,
    /// The record's faults, each with the line of the record that it is on.
    pub faults: Vec<(usize, Fault)>,
    /// The record types that read the record: one, or several sibling parts.
    pub readers: Vec<usize>,
    pub value: Vec<u8>,
    /// Of the row last cut.
    pub weight: usize,
    pub run: Run,
    /// How many lines the last run took.
    pub last_run: usize,
    /// For a record with groups: where its fields are, and the occurrence that is being cut.
    pub expansion: Expansion,
    pub occurrence: Option<usize>,
    /// For a record whose fields are not at the mapping's positions: where they are.
    pub located: Option<Located>,
}

pub struct Assembler<'a> {
    pub program: &'a Program,
    pub file: &'a str,
    pub window: &'a mut Window,
    pub(super) state: &'a mut State,
    pub waiting: &'a mut WaitingBatches,
    pub first_reject: &'a mut Option<Reject>,
    pub buffers: &'a mut Buffers,
}

impl Assembler<'_> {
    #[inline]
    pub fn classifier(&self) -> Classifier<'_> {
        Classifier { program: self.program, window: self.window, open: &self.state.open, batch: &self.state.batch }
    }

    /// The index of the line being read.
    #[inline]
    pub fn now(&self) -> u64 {
        self.state.batch.end()
    }

    /// Reads the window's first line, and drops it from view.
    #[inline]
    pub fn take_line(&mut self) {
        let in_view = self.window.at(0);
        let mut entry = LineEntry {
            number: in_view.line.number,
            page: in_view.page,
            starts_page: in_view.page_line == 1,
            fate: Fate::Blank,
            record_type: None,
            nth: 0,
            overprints: in_view.line.overprints,
            text: self.state.batch.append(in_view.line.text().bytes()),
            row: NONE,
            occurrences: 0,
            fault: NONE,
        };
        if in_view.line.wrapped_at > 0 {
            self.state.batch.wraps.push((self.state.batch.lines.len(), in_view.line.wrapped_at));
        }
        match in_view.line.standing {
            Standing::Removed => entry.fate = Fate::Removed,
            _ if in_view.claim.is_some() => self.take_claimed(&mut entry),
            _ if self.program.input.delimiter.is_some() => match self.take_heading() {
                Some(fate) => entry.fate = fate,
                None => self.take_body(&mut entry),
            },
            Standing::Header => entry.fate = Fate::Header,
            Standing::Body => self.take_body(&mut entry),
        }
        let may_be_heading = matches!(entry.fate, Fate::Ignored | Fate::Header | Fate::LeftOut);
        if !self.state.heading_check.is_settled || (may_be_heading && !self.program.expected.headings.is_empty()) {
            self.check_headings(&mut entry);
        }
        if self.program.keeps_sources {
            self.keep_source(&mut entry);
        }
        self.state.last_number = entry.number;
        self.state.batch.lines.push(entry);
        self.window.pop();
    }

    /// Keeps what the line's text alone does not tell: its bytes, its cells, and itself as the output will have it.
    fn keep_source(&mut self, entry: &mut LineEntry) {
        let (line, batch) = (&self.window.at(0).line, &mut self.state.batch);
        if self.program.input.binary {
            let raw = batch.append(&line.raw);
            batch.raw.push(raw);
        }
        if let (Some(binding), Some(record_type)) = (&self.state.header.binding, entry.record_type) {
            let cells = binding.cells[usize::from(record_type)]
                .iter()
                .map(|cell| cell.map_or(0..0, |cell| line.cell_positions(cell)));
            batch.add_field_positions(cells);
        }
        let Some(Layout::Kept(layout)) = &self.program.layout else { return };
        let record_type = entry.record_type.map(usize::from);
        let outcome = if layout.wants(entry) {
            layout.write(&self.program.types, record_type, entry.nth.into(), line, &mut batch.written)
        } else {
            Ok(())
        };
        batch.written_ends.push(batch.written.len() as u32);
        if let Err(fault) = outcome {
            self.note(&fault, entry.number, Some(0));
            self.reject(entry, vec![*fault]);
        }
    }

    fn take_claimed(&mut self, entry: &mut LineEntry) {
        let Some(Claim { record_type, nth, faults, positions }) = self.window.at_mut(0).claim.take() else { return };
        (entry.record_type, entry.nth) = (Some(record_type as u16), nth as u16);
        entry.fate = if self.program.types[record_type].role == Role::Ignore { Fate::Ignored } else { Fate::Joined };
        if !positions.is_empty() {
            self.state.batch.add_field_positions(positions.into_iter());
        }
        self.reject(entry, faults);
    }

    #[inline]
    fn take_body(&mut self, entry: &mut LineEntry) {
        let skipped = self.classifier().is_skipped(&self.window.at(0).line);
        if self.program.has_until {
            self.close_ended(skipped);
        }
        let record_type = if skipped { self.classifier().type_of_blank() } else { self.classifier().record_type() };
        let record_type = match record_type {
            _ if self.program.has_view => self.type_in_view(record_type, skipped, entry),
            None if !skipped => return self.take_stray(entry, false),
            record_type => record_type,
        };
        let Some(record_type) = record_type else { return };
        entry.record_type = Some(record_type as u16);
        self.gather(record_type);
        match self.program.types[record_type].role {
            Role::Data => self.take_data(record_type, entry),
            Role::Part if self.program.types[record_type].is_above => self.take_above(record_type, entry),
            Role::Part => self.take_parts(record_type, entry),
            Role::Page => self.take_page(record_type, entry),
            Role::Footing => self.take_footing(record_type, entry),
            Role::Ignore => self.take_ignored(record_type, entry),
        }
        self.state.taken += self.buffers.places.len() as u64;
        if self.buffers.places.len() > 1 || !self.buffers.faults.is_empty() {
            self.assign_faults(record_type, entry);
        }
    }

    fn close_ended(&mut self, skipped: bool) {
        let seen = self.window.at(0).seen;
        let counts = seen == Seen::Rule || (!skipped && seen != Seen::Outside);
        if counts && let Some(depth) = self.classifier().first_ended() {
            self.close_from(depth, None);
        }
    }

    /// Has `input`'s say on the record type that would take the line. With no record type, the line has its fate.
    #[inline(never)]
    fn type_in_view(&mut self, record_type: Option<usize>, skipped: bool, entry: &mut LineEntry) -> Option<usize> {
        let (seen, classifier) = (self.window.at(0).seen, self.classifier());
        let heading = |wanted: &[Role]| {
            classifier.first_available(|number| {
                let other = &self.program.types[number];
                wanted.contains(&other.role) && !other.matcher.is_empty() && classifier.matches(number)
            })
        };
        let (record_type, otherwise) = match seen {
            Seen::Rule => (heading(&[Role::Page, Role::Ignore]), Fate::Ignored),
            Seen::ColumnHeadings => (heading(&[Role::Page, Role::Ignore]), Fate::Header),
            Seen::Outside if skipped => {
                (record_type.filter(|&record_type| self.program.types[record_type].role == Role::Page), Fate::Blank)
            }
            Seen::Outside => (heading(&[Role::Page]), Fate::LeftOut),
            Seen::Text | Seen::Opening if skipped => (record_type, Fate::Blank),
            Seen::Text | Seen::Opening => {
                let may_leave_out = self.program.leaves_out || seen == Seen::Opening;
                let record_type =
                    record_type.filter(|&record_type| !may_leave_out || !self.is_taken_by_default(record_type));
                if record_type.is_none() {
                    self.take_stray(entry, may_leave_out);
                }
                return record_type;
            }
        };
        entry.fate = otherwise;
        record_type
    }

    #[inline]
    pub fn parent_row(&self, record_type: usize) -> u32 {
        self.program.types[record_type].depth.checked_sub(1).map_or(NONE, |depth| self.state.open[depth].row)
    }

    #[inline]
    fn take_ignored(&mut self, record_type: usize, entry: &mut LineEntry) {
        entry.fate = Fate::Ignored;
        if !self.program.types[record_type].printed_checks.is_empty() {
            let row = self.cut(record_type, self.parent_row(record_type), entry);
            self.settle_totals(record_type, row, entry.number);
        }
    }

    #[inline]
    fn take_data(&mut self, record_type: usize, entry: &mut LineEntry) {
        let compiled = &self.program.types[record_type];
        let parent = compiled.depth.checked_sub(1).map(|depth| &self.state.open[depth]);
        let inherited = parent
            .and_then(|parent| parent.rejected)
            .or_else(|| self.state.pages.iter().find_map(|page| page.rejected));
        let parent = parent.map_or(NONE, |parent| parent.row);
        if !compiled.footings.is_empty() {
            self.await_footings(record_type, entry.number);
        }
        let row = match compiled.repetition {
            None => self.cut(record_type, parent, entry),
            Some(_) => self.cut_with_occurrences(record_type, parent, entry),
        };
        let above = if self.state.above.is_some() { self.join_above(record_type, row) } else { None };
        if !compiled.key.is_empty() && self.continues_open(record_type, row, inherited) {
            entry.fate = Fate::Joined;
            return;
        }
        (entry.fate, entry.row) = (Fate::Row, row);
        self.state.stray = None;
        self.close_from(compiled.depth, None);
        self.state.last_row = Some(self.now());
        self.depend_on(inherited);
        if !compiled.grouped.is_empty() && self.buffers.faults.is_empty() {
            self.join_groups(record_type, row);
        }
        if compiled.has_parts || !compiled.printed_checks.is_empty() {
            self.mark_sums(compiled.depth);
        }
        if entry.occurrences > 0 {
            // Should their total never come, the whole line is taken out of the sums again.
            self.for_counted_occurrences(entry, |assembler, record_type, _, number| {
                assembler.await_totals(record_type, number)
            });
        }
        if !compiled.feeds.is_empty() && self.buffers.faults.is_empty() {
            self.count_row(record_type, row, entry.number);
        }
        if !compiled.printed_checks.is_empty() {
            self.settle_totals(record_type, row, entry.number);
        }
        if let Some((first, line)) = above.zip(self.rejected_for()) {
            self.reject_earlier(first..self.now(), compiled.subtree.clone(), Fault::new(Cause::Because { line }));
        }
        if compiled.subtree.len() > 1 || !compiled.key.is_empty() {
            let cut_columns = if compiled.cuts_words { self.cut_columns(record_type) } else { Vec::new() };
            let printed = if compiled.key.is_empty() { Vec::new() } else { self.values_of(row, record_type) };
            let (index, rejected, weight) = (self.now(), self.rejected_for(), self.buffers.weight);
            self.state.open.push(OpenRecord {
                record_type,
                row,
                index,
                first_index: above.unwrap_or(index),
                number: entry.number,
                rejected,
                changed_late: false,
                weight,
                printed,
                cut_columns,
            });
            self.start_tallies(&compiled.scoped_checks, entry.number);
            self.for_counted_occurrences(entry, Self::count_row);
            compiled.child_fills.iter().for_each(|&fill| self.state.fills[fill].forget());
        }
    }

    /// Whether the record repeats the open one. If it has that one's key but another value, it gets a fault.
    fn continues_open(&mut self, record_type: usize, row: u32, inherited: Option<u64>) -> bool {
        let compiled = &self.program.types[record_type];
        let Some(open) = self.state.open.get(compiled.depth).filter(|open| open.record_type == record_type) else {
            return false;
        };
        let differs = |column: usize| self.state.batch.bytes(row, column) != open.printed[column];
        if !self.buffers.faults.is_empty() || compiled.key.iter().any(|&column| differs(column)) {
            return false;
        }
        let mut printed = compiled.fields.iter().enumerate().filter(|(_, field)| field.source.origin().is_none());
        if let Some((place, field)) = printed.find(|(_, field)| field.column.is_some_and(differs)) {
            self.buffers.faults.push(field.fault_in_value(
                Cause::KeyDiffers { first: open.number },
                record_type,
                place,
            ));
            self.note_first_fault();
            return false;
        }
        self.depend_on(open.rejected.or(inherited));
        true
    }

    fn take_page(&mut self, record_type: usize, entry: &mut LineEntry) {
        let row = self.cut(record_type, NONE, entry);
        (entry.fate, entry.row) = (Fate::Joined, row);
        self.settle_totals(record_type, row, entry.number);
        // Rows depend on a heading only for its values.
        let rejected = self.rejected_for().filter(|_| !self.program.types[record_type].columns.is_empty());
        let page_line = self.window.at(0).page_line;
        self.state.pages[self.program.shared_number(record_type)] =
            PageRecord { row, page: entry.page, page_line, rejected, awaited_since: None };
        self.state.list_pages();
    }

    /// Closes the open records from `depth` down. `after` is the rejected line that closes them, if one does.
    #[inline(always)]
    pub fn close_from(&mut self, depth: usize, after: Option<u64>) {
        while self.state.open.len() > depth
            && let Some(open) = self.state.open.pop()
        {
            if open.changed_late {
                self.amend_values(&open);
            }
            if self.program.types[open.record_type].awaits_closing_line {
                self.give_up_footings(Some(open.record_type), after);
                self.close_tallies(&open, after);
            }
        }
    }

    #[cold]
    fn amend_values(&mut self, open: &OpenRecord) {
        let change =
            Revision::Values { record_type: open.record_type, values: self.values_of(open.row, open.record_type) };
        self.waiting.amend(Amendment { lines: open.index..self.now(), change });
    }

    /// `whole` is false if reading broke off, when missing totals prove nothing.
    pub fn end_file(&mut self, whole: bool) {
        if whole {
            self.reject_bare_heading();
        } else {
            self.state.tallies.iter_mut().for_each(|tally| tally.unproven = None);
        }
        self.give_up_above(None);
        self.close_from(0, None);
        self.give_up_footings(None, None);
        for check in (0..self.program.checks.len()).filter(|&check| self.program.checks[check].top_level) {
            self.reject_unproven(check, None);
        }
    }

    pub fn values_of(&self, row: u32, record_type: usize) -> Vec<Vec<u8>> {
        (0..self.program.types[record_type].columns.len())
            .map(|column| self.state.batch.bytes(row, column).to_vec())
            .collect()
    }
}
