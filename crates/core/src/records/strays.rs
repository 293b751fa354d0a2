//! A line that no record type takes. It costs that line, and what would depend on it if it is a damaged line of some
//! record type.

use fanfold_mapping::{FieldType, Role};
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::assemble::Assembler;
use super::likeness::Likeness;
use super::tally::Previous;
use super::view::Seen;
use super::window::WindowLine;
use crate::batch::{Fate, LineEntry, NONE};
use crate::fault::{Cause, Fault};
use crate::record_type::RecordType;

impl Assembler<'_> {
    #[inline(never)]
    pub fn take_stray(&mut self, entry: &mut LineEntry, may_leave_out: bool) {
        self.state.taken += 1;
        let orphan = self.classifier().orphaned_type();
        // The match of a part, which need only tell it from its parent's other lines, may hold for any text.
        let holds_data = |record_type: &usize| match self.program.types[*record_type].role {
            Role::Data | Role::Footing => true,
            _ => self.program.types[*record_type].columns.iter().any(|column| *column != FieldType::Text),
        };
        let alike = orphan.filter(holds_data).map_or_else(|| self.most_alike(), |record_type| vec![record_type]);
        // The line that opens the section is known to be there, so a mere chance that it is a row does not count.
        let is_opening = self.window.at(0).seen == Seen::Opening && orphan.is_none();
        if may_leave_out
            && !self.may_change_the_view()
            && alike.iter().all(|&record_type| is_opening && self.likeness(record_type) < Likeness::Likely)
        {
            (entry.fate, self.state.has_left_out) = (Fate::LeftOut, true);
            return;
        }
        let cause = orphan.map_or(
            Cause::NoRecordType { like: alike.first().map(|record_type| *record_type as u16) },
            |record_type| Cause::Orphan { record_type: record_type as u16, after: self.state.stray },
        );
        let fault = self.window.at(0).line.flaw.as_deref().cloned().unwrap_or(Fault::new(cause));
        let line = fault.follows().unwrap_or(entry.number);
        self.note(&fault, entry.number, Some(0));
        self.reject(entry, vec![fault]);
        // The innermost first, so that each is still available.
        for &record_type in alike.iter().rev() {
            if orphan == Some(record_type) || self.classifier().is_available(record_type) {
                self.lose_line_of(record_type, line);
            }
        }
    }

    /// Whether the line may be a damaged end of the section, or stands where the columns have been lost.
    fn may_change_the_view(&self) -> bool {
        let WindowLine { line, seen, .. } = self.window.at(0);
        let until = self.program.section.as_ref().and_then(|section| section.until.as_ref());
        (*seen == Seen::Text && until.is_some_and(|until| until.nearly_holds(line)))
            || line.flaw.as_ref().is_some_and(|flaw| matches!(flaw.cause, Cause::OtherHeadings | Cause::Because { .. }))
    }

    /// At the file's end. A mapping for another report would otherwise give an empty table, and no complaint.
    pub fn failure_for_no_rows(&self) -> Option<Diagnostic> {
        let has_none = self.state.has_left_out && self.state.last_row.is_none() && self.first_reject.is_none();
        let failure = || Diagnostic::refusal(Code::NoRows, "no line is a row; all were left out.");
        (has_none && self.program.leaves_out).then(|| failure().with_repair(Repair::CheckMatches))
    }

    /// The record types that the line is most like, if it is like any.
    fn most_alike(&self) -> Vec<usize> {
        let likeness = |(number, record_type): (usize, &RecordType)| match record_type.role {
            _ if record_type.line_owner != number => Likeness::None,
            Role::Ignore => Likeness::None,
            Role::Part if !self.classifier().is_available(number) => Likeness::None,
            Role::Page => self.likeness_to_page(number),
            _ => self.likeness(number),
        };
        let likenesses: Vec<Likeness> = self.program.types.iter().enumerate().map(likeness).collect();
        let most = likenesses.iter().copied().max().unwrap_or(Likeness::None).max(Likeness::Possible);
        (0..likenesses.len()).filter(|&record_type| likenesses[record_type] == most).collect()
    }

    /// On a page that has not had its heading yet, a line in that heading's place is likely to be it.
    fn likeness_to_page(&self, record_type: usize) -> Likeness {
        let (in_view, heading) = (self.window.at(0), self.state.pages[self.program.shared_number(record_type)]);
        let is_due = heading.row != NONE && heading.page != in_view.page;
        match self.likeness(record_type) {
            _ if self.program.types[record_type].columns.is_empty() => Likeness::None,
            _ if is_due && heading.page_line == in_view.page_line => Likeness::Likely,
            Likeness::Possible if !is_due => Likeness::None,
            likeness => likeness,
        }
    }

    /// The rejected line `line` may have been one of `record_type`, so nothing may take its values from another in its
    /// place.
    fn lose_line_of(&mut self, record_type: usize, line: u64) {
        let (types, compiled) = (&self.program.types, &self.program.types[record_type]);
        compiled.fields.iter().filter_map(|field| field.fill).for_each(|fill| self.state.fills[fill].spoil(line));
        compiled.printed_checks.iter().for_each(|&check| self.state.tallies[check].previous = Previous::Unknown);
        if self.state.above.as_ref().is_some_and(|above| above.parent == record_type) {
            self.give_up_above(Some(line));
        }
        let is_orphan = !self.classifier().is_available(record_type);
        let opens = compiled.role == Role::Data && (compiled.subtree.len() > 1 || !compiled.key.is_empty());
        if opens || is_orphan || compiled.role == Role::Footing {
            let is_ancestor = |other: usize| other != record_type && types[other].subtree.contains(&record_type);
            self.close_from(
                self.state.open.iter().take_while(|open| is_ancestor(open.record_type)).count(),
                Some(line),
            );
            self.state.stray = Some(line);
        }
        match compiled.role {
            Role::Footing => self.give_up_footing(self.program.shared_number(record_type), Some(line)),
            Role::Page => {
                self.state.pages[self.program.shared_number(record_type)].rejected.get_or_insert(line);
            }
            _ => {}
        }
    }
}
