//! What each role does with its line: opening and closing records, joining parts, and passing a
//! rejection on to all that depends on it.

use std::ops::Range;

use fanfold_mapping::{FieldType, Role, limits};
use fanfold_protocol::Reject;
use fanfold_values::Span;

use super::classify::Classifier;
use super::hold::Hold;
use super::state::{Open, PageRecord, State};
use super::window::{Claim, Window};
use crate::batch::{Amendment, Fate, LineEntry, NONE, Revision};
use crate::fault::{Cause, Fault};
use crate::layout::Layout;
use crate::line::Standing;
use crate::lines::Run;
use crate::occurs::Spread;
use crate::program::Program;

/// Memory that is used again for each record.
#[derive(Default)]
pub struct Buffers {
    /// Where in the window the record's lines are.
    pub places: Vec<usize>,
    /// The record's faults, each with the line of the record that it is on.
    pub faults: Vec<(usize, Fault)>,
    /// The kinds that read the record: one, or several sibling parts.
    pub readers: Vec<usize>,
    pub value: Vec<u8>,
    /// Of the row last cut.
    pub weight: usize,
    pub run: Run,
    /// How many lines the last run took.
    pub last_run: usize,
    /// For a record with groups: where its fields are, and the slot that is being cut.
    pub spread: Spread,
    pub slot: Option<usize>,
}

pub struct Assembler<'a> {
    pub program: &'a Program,
    pub file: &'a str,
    pub window: &'a mut Window,
    pub(super) state: &'a mut State,
    pub hold: &'a mut Hold,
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
        let slot = self.window.at(0);
        let mut entry = LineEntry {
            number: slot.line.number,
            page: slot.page,
            starts_page: slot.page_line == 1,
            fate: Fate::Blank,
            kind: None,
            nth: 0,
            overprints: slot.line.overprints,
            text: self.state.batch.append(slot.line.text().bytes()),
            row: NONE,
            occurrences: 0,
            fault: NONE,
        };
        match slot.line.standing {
            Standing::Removed => entry.fate = Fate::Removed,
            _ if slot.claim.is_some() => self.take_claimed(&mut entry),
            _ if self.program.input.delimiter.is_some() => match self.take_heading() {
                Some(fate) => entry.fate = fate,
                None => self.take_body(&mut entry),
            },
            Standing::Header => entry.fate = Fate::Header,
            Standing::Body => self.take_body(&mut entry),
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
        if let (Some(binding), Some(kind)) = (&self.state.columns.binding, entry.kind) {
            let cells =
                binding.cells[usize::from(kind)].iter().map(|cell| cell.map_or(0..0, |cell| line.cell_positions(cell)));
            batch.add_field_positions(cells);
        }
        let Some(Layout::Kept(layout)) = &self.program.layout else { return };
        let outcome = match layout.wants(entry) {
            true => layout.write(
                &self.program.kinds,
                entry.kind.map(usize::from),
                entry.nth.into(),
                line,
                &mut batch.written,
            ),
            false => Ok(()),
        };
        batch.written_ends.push(batch.written.len() as u32);
        if let Err(fault) = outcome {
            self.note(&fault, entry.number, Some(0));
            self.reject(entry, vec![*fault]);
        }
    }

    fn take_claimed(&mut self, entry: &mut LineEntry) {
        let Some(Claim { kind, nth, faults }) = self.window.at_mut(0).claim.take() else { return };
        (entry.kind, entry.nth) = (Some(kind as u16), nth as u16);
        entry.fate = if self.program.kinds[kind].role == Role::Ignore { Fate::Ignored } else { Fate::Joined };
        self.reject(entry, faults);
    }

    #[inline]
    fn take_body(&mut self, entry: &mut LineEntry) {
        let skipped = self.classifier().is_skipped(&self.window.at(0).line);
        if self.program.has_until
            && !skipped
            && let Some(depth) = self.classifier().first_ended()
        {
            self.close_from(depth, None);
        }
        let kind = if skipped { self.classifier().kind_of_blank() } else { self.classifier().kind() };
        let Some(kind) = kind else {
            if !skipped {
                self.take_stray(entry);
            }
            return;
        };
        entry.kind = Some(kind as u16);
        self.gather(kind);
        match self.program.kinds[kind].role {
            Role::Data => self.take_data(kind, entry),
            Role::Part => self.take_parts(kind, entry),
            Role::Page => self.take_page(kind, entry),
            Role::Ignore => entry.fate = Fate::Ignored,
        }
        self.state.taken += self.buffers.places.len() as u64;
        if self.buffers.places.len() > 1 || !self.buffers.faults.is_empty() {
            self.share_out(kind, entry);
        }
    }

    /// Finds the kinds that read the record, its lines, and the flaws that those lines bring.
    #[inline]
    fn gather(&mut self, kind: usize) {
        let (program, Buffers { places, faults, readers, .. }) = (&self.program.kinds[kind], &mut *self.buffers);
        faults.clear();
        readers.clear();
        readers.push(kind);
        places.clear();
        let is_one_line = program.lines == 1 && program.siblings.is_empty();
        if is_one_line && self.window.at(0).line.flaw.is_none() && !self.program.keeps_sources {
            places.push(0);
        } else {
            self.gather_with_care(kind);
        }
    }

    #[inline(never)]
    fn gather_with_care(&mut self, kind: usize) {
        let kinds = &self.program.kinds;
        let classifier =
            Classifier { program: self.program, window: self.window, open: &self.state.open, batch: &self.state.batch };
        let Buffers { places, faults, readers, value, .. } = &mut *self.buffers;
        readers.extend(kinds[kind].siblings.iter().filter(|&&other| classifier.matches(other)));
        let longest = readers.iter().copied().max_by_key(|&reader| kinds[reader].lines).unwrap_or(kind);
        match kinds[longest].lines {
            1 => places.push(0),
            lines => places.extend(classifier.candidate(longest, 0).places().take(lines)),
        }
        for (nth, &place) in places.iter().enumerate() {
            let line = &self.window.at(place).line;
            if let Some(flaw) = &line.flaw {
                faults.push((nth, Fault::clone(flaw)));
            } else if let Some(Layout::Kept(layout)) = &self.program.layout {
                // Tried now, so that what depends on a line that cannot be written falls with it.
                value.clear();
                faults.extend(
                    layout
                        .takes(kind)
                        .then(|| layout.write(kinds, Some(kind), nth, line, value).err())
                        .flatten()
                        .map(|fault| (nth, *fault)),
                );
            }
        }
        if places.len() < kinds[longest].lines {
            faults.push((0, Fault::new(Cause::MissingLines { has: places.len() as u32 })));
        }
    }

    #[inline]
    fn take_data(&mut self, kind: usize, entry: &mut LineEntry) {
        let program = &self.program.kinds[kind];
        let parent = program.depth.checked_sub(1).map(|depth| &self.state.open[depth]);
        let inherited = parent
            .and_then(|parent| parent.rejected)
            .or_else(|| self.state.pages.iter().find_map(|page| page.rejected));
        let parent = parent.map_or(NONE, |parent| parent.row);
        let row = match program.repetition {
            None => self.cut(kind, parent, entry),
            Some(_) => self.cut_with_occurrences(kind, parent, entry),
        };
        if !program.key.is_empty() && self.continues_open(kind, row, inherited) {
            entry.fate = Fate::Joined;
            return;
        }
        (entry.fate, entry.row) = (Fate::Row, row);
        self.state.stray = None;
        self.close_from(program.depth, None);
        self.state.last_row = self.now();
        self.depend_on(inherited);
        if program.has_parts || !program.prints.is_empty() {
            self.mark_sums(program.depth);
        }
        if entry.occurrences > 0 {
            // Should their total never come, the whole line is taken out of the sums again.
            self.for_counted_occurrences(entry, |assembler, kind, _, number| assembler.await_totals(kind, number));
        }
        if !program.feeds.is_empty() && self.buffers.faults.is_empty() {
            self.count_row(kind, row, entry.number);
        }
        if !program.prints.is_empty() {
            self.settle_totals(kind, row, entry.number);
        }
        if program.subtree.len() > 1 || !program.key.is_empty() {
            let printed = if program.key.is_empty() { Vec::new() } else { self.values_of(row, kind) };
            let (index, rejected, weight) = (self.now(), self.rejected_for(), self.buffers.weight);
            self.state.open.push(Open {
                kind,
                row,
                index,
                number: entry.number,
                rejected,
                changed_late: false,
                weight,
                printed,
            });
            self.start_tallies(&program.scopes, entry.number);
            self.for_counted_occurrences(entry, Self::count_row);
            program.child_fills.iter().for_each(|&fill| self.state.fills[fill].forget());
        }
    }

    /// Whether the record repeats the open one. If it has that one's key but another value, it gets a fault.
    fn continues_open(&mut self, kind: usize, row: u32, inherited: Option<u64>) -> bool {
        let program = &self.program.kinds[kind];
        let Some(open) = self.state.open.get(program.depth).filter(|open| open.kind == kind) else { return false };
        let differs = |column: usize| self.state.batch.bytes(row, column) != open.printed[column];
        if !self.buffers.faults.is_empty() || program.key.iter().any(|&column| differs(column)) {
            return false;
        }
        let mut printed = program.fields.iter().enumerate().filter(|(_, field)| field.source.origin().is_none());
        if let Some((place, field)) = printed.find(|(_, field)| field.column.is_some_and(differs)) {
            self.buffers.faults.push(field.fault_in_value(Cause::KeyDiffers { first: open.number }, kind, place));
            self.note_first_fault();
            return false;
        }
        self.depend_on(open.rejected.or(inherited));
        true
    }

    fn take_parts(&mut self, kind: usize, entry: &mut LineEntry) {
        let depth = self.program.kinds[kind].depth - 1;
        self.close_from(depth + 1, None);
        entry.fate = Fate::Joined;
        for reader in 0..self.buffers.readers.len() {
            let part = self.buffers.readers[reader];
            let row = self.cut(part, self.state.open[depth].row, entry);
            if reader == 0 {
                entry.row = row;
            }
            self.depend_on(self.state.open[depth].rejected);
            self.settle_totals(part, row, entry.number);
            if self.buffers.faults.is_empty() {
                self.join(part, row, depth);
            }
        }
        if let Some(line) = self.rejected_for()
            && self.state.open[depth].rejected.is_none()
        {
            self.note_first_fault();
            self.return_to_mark(depth, |_| true);
            self.state.open[depth].rejected = Some(line);
            let Open { kind: parent, index, .. } = self.state.open[depth];
            self.reject_earlier(
                index..self.now(),
                self.program.kinds[parent].subtree.clone(),
                Fault::new(Cause::Because { line }),
            );
        }
    }

    /// Adds a part's values to the open record at `depth`.
    fn join(&mut self, part: usize, row: u32, depth: usize) {
        let program = &self.program.kinds[part];
        let Open { kind: parent, row: parent_row, index, .. } = self.state.open[depth];
        for (place, field) in program.fields.iter().enumerate() {
            let Some(own) = field.column else { continue };
            let batch = &mut self.state.batch;
            let (added, held) = (*batch.cell(row, own), *batch.cell(parent_row, program.joins[own]));
            let joined = match (added.range(), held.range()) {
                _ if added.is_null() => continue,
                _ if held.is_null() => Ok(added),
                _ if program.columns[own] != FieldType::Text => Err(Cause::RepeatedValue),
                (added, held) if added.len() + held.len() >= limits::JOINED_BYTES => Err(Cause::JoinedTooLong),
                (added, held) => {
                    let start = batch.text.len();
                    batch.text.extend_from_within(held);
                    batch.text.push(b' ');
                    batch.text.extend_from_within(added);
                    Ok(Span::new(start..batch.text.len()))
                }
            };
            match joined {
                Ok(value) => {
                    *batch.cell(parent_row, program.joins[own]) = value;
                    self.state.open[depth].changed_late |= index < batch.first;
                    self.count_value(parent, parent_row, program.joins[own]);
                }
                Err(cause) => self.buffers.faults.push(field.fault_in_value(cause, part, place)),
            }
        }
    }

    fn take_page(&mut self, kind: usize, entry: &mut LineEntry) {
        let row = self.cut(kind, NONE, entry);
        (entry.fate, entry.row) = (Fate::Joined, row);
        self.settle_totals(kind, row, entry.number);
        let number = self.program.page_kinds.partition_point(|&other| other < kind);
        self.state.pages[number] = PageRecord { row, page: entry.page, rejected: self.rejected_for() };
        self.state.list_pages();
    }

    /// A line that nothing takes may be a damaged heading, so no later row may join what was open.
    fn take_stray(&mut self, entry: &mut LineEntry) {
        let orphan =
            self.classifier().orphaned_kind().map(|kind| Cause::Orphan { kind: kind as u16, after: self.state.stray });
        let fault =
            self.window.at(0).line.flaw.as_deref().cloned().unwrap_or(Fault::new(orphan.unwrap_or(Cause::NoKind)));
        let line = fault.follows().unwrap_or(entry.number);
        self.note(&fault, entry.number, Some(0));
        self.reject(entry, vec![fault]);
        self.state.stray = Some(line);
        self.state.taken += 1;
        self.state.fills.iter_mut().for_each(|fill| fill.spoil(line));
        // On a later page than its heading, it may be the next heading.
        for (page, &kind) in self.state.pages.iter_mut().zip(&self.program.page_kinds) {
            if page.row != NONE && page.page != entry.page && !self.program.kinds[kind].columns.is_empty() {
                page.rejected.get_or_insert(line);
            }
        }
        self.close_from(0, Some(line));
    }

    /// Closes the open records from `depth` down. `after` is the rejected line that closes them, if one does.
    #[inline(always)]
    fn close_from(&mut self, depth: usize, after: Option<u64>) {
        while self.state.open.len() > depth
            && let Some(open) = self.state.open.pop()
        {
            if open.changed_late {
                self.amend_values(&open);
            }
            if !self.program.kinds[open.kind].scopes.is_empty() {
                self.close_tallies(&open, after);
            }
        }
    }

    #[cold]
    fn amend_values(&mut self, open: &Open) {
        let change = Revision::Values(self.values_of(open.row, open.kind));
        self.hold.amend(Amendment { lines: open.index..self.now(), change });
    }

    /// `whole` is false if reading broke off, when missing totals prove nothing.
    pub fn end_file(&mut self, whole: bool) {
        if whole {
            self.reject_bare_heading();
        } else {
            self.state.tallies.iter_mut().for_each(|tally| tally.unproven = None);
        }
        self.close_from(0, None);
        for check in (0..self.program.checks.len()).filter(|&check| self.program.checks[check].top_level) {
            self.reject_unproven(check, None);
        }
    }

    fn values_of(&self, row: u32, kind: usize) -> Vec<Vec<u8>> {
        (0..self.program.kinds[kind].columns.len()).map(|column| self.state.batch.bytes(row, column).to_vec()).collect()
    }

    /// Rejects the record being read, if it has no fault of its own, because that line is a reject.
    #[inline]
    fn depend_on(&mut self, rejected: Option<u64>) {
        if let Some(line) = rejected
            && self.buffers.faults.is_empty()
        {
            self.buffers.faults.push((0, Fault::new(Cause::Because { line })));
        }
    }

    /// The number of the line for which the record being read is rejected.
    #[inline]
    fn rejected_for(&self) -> Option<u64> {
        let (nth, fault) = self.buffers.faults.first()?;
        Some(fault.follows().unwrap_or(self.window.at(self.buffers.places.get(*nth).copied().unwrap_or(0)).line.number))
    }

    /// Gives each of the record's lines its faults, and claims the later ones.
    fn share_out(&mut self, kind: usize, entry: &mut LineEntry) {
        self.note_first_fault();
        let because = self.rejected_for().map(|line| Fault::new(Cause::Because { line }));
        for nth in 0..self.buffers.places.len() {
            let own = self.buffers.faults.iter().filter(|(on, _)| *on == nth);
            let mut faults: Vec<Fault> = own.map(|(_, fault)| fault.clone()).collect();
            if faults.is_empty() && self.program.kinds[kind].role != Role::Ignore {
                faults.extend(because.clone());
            }
            match nth {
                0 => self.reject(entry, faults),
                _ => self.window.at_mut(self.buffers.places[nth]).claim = Some(Claim { kind, nth, faults }),
            }
        }
    }

    fn reject(&mut self, entry: &mut LineEntry, faults: Vec<Fault>) {
        let batch = &mut self.state.batch;
        if !faults.is_empty() {
            (entry.fate, entry.fault) = (Fate::Rejected, batch.faults.len() as u32);
            let place = batch.lines.len() as u32;
            batch.faults.extend(faults.into_iter().map(|fault| (place, fault)));
        }
    }

    pub fn reject_earlier(&mut self, lines: Range<u64>, kinds: Range<usize>, fault: Fault) {
        let amendment = Amendment { lines, change: Revision::Reject { kinds, fault } };
        self.state.batch.amend(&amendment);
        self.hold.amend(amendment);
    }

    /// Notes the record's own fault before what it does to other records is noted.
    pub fn note_first_fault(&mut self) {
        if self.first_reject.is_none()
            && let Some((nth, fault)) = self.buffers.faults.first().cloned()
        {
            let place = self.buffers.places.get(nth).copied().unwrap_or(0);
            self.note(&fault, self.window.at(place).line.number, Some(place));
        }
    }

    /// `place` is where in the window the line is, if it is still there.
    pub fn note(&mut self, fault: &Fault, number: u64, place: Option<usize>) {
        if self.first_reject.is_none() && fault.follows().is_none() {
            let line = place.map(|place| &self.window.at(place).line);
            let (text, raw) = line.map_or(("", &[][..]), |line| (line.text().as_str(), &line.raw));
            *self.first_reject = Some(self.program.reject(fault, self.file, number, text, raw));
        }
    }
}
