//! A line that no kind takes. It costs that line, and what would depend on it if it is a damaged line of some kind.

use fanfold_mapping::{FieldType, Role};
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::assemble::Assembler;
use super::likeness::Likeness;
use super::tally::Previous;
use super::view::Seen;
use super::window::WindowLine;
use crate::batch::{Fate, LineEntry, NONE};
use crate::fault::{Cause, Fault};
use crate::kind::KindProgram;

impl Assembler<'_> {
    #[inline(never)]
    pub fn take_stray(&mut self, entry: &mut LineEntry, may_leave_out: bool) {
        self.state.taken += 1;
        let orphan = self.classifier().orphaned_kind();
        // The match of a part, which need only tell it from its parent's other lines, may hold for any text.
        let holds_data = |kind: &usize| match self.program.kinds[*kind].role {
            Role::Data | Role::Footing => true,
            _ => self.program.kinds[*kind].columns.iter().any(|column| *column != FieldType::Text),
        };
        let alike = orphan.filter(holds_data).map_or_else(|| self.most_alike(), |kind| vec![kind]);
        // The line that opens the section is known to be there, so a mere chance that it is a row does not count.
        let is_opening = self.window.at(0).seen == Seen::Opening && orphan.is_none();
        if may_leave_out
            && !self.may_change_the_view()
            && alike.iter().all(|&kind| is_opening && self.likeness(kind) < Likeness::Likely)
        {
            (entry.fate, self.state.has_left_out) = (Fate::LeftOut, true);
            return;
        }
        let cause = orphan.map_or(Cause::NoKind { like: alike.first().map(|kind| *kind as u16) }, |kind| {
            Cause::Orphan { kind: kind as u16, after: self.state.stray }
        });
        let fault = self.window.at(0).line.flaw.as_deref().cloned().unwrap_or(Fault::new(cause));
        let line = fault.follows().unwrap_or(entry.number);
        self.note(&fault, entry.number, Some(0));
        self.reject(entry, vec![fault]);
        // The innermost first, so that each is still available.
        for &kind in alike.iter().rev() {
            if orphan == Some(kind) || self.classifier().is_available(kind) {
                self.lose_line_of(kind, line);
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

    /// The kinds that the line is most like, if it is like any.
    fn most_alike(&self) -> Vec<usize> {
        let likeness = |(number, kind): (usize, &KindProgram)| match kind.role {
            _ if kind.line_owner != number => Likeness::None,
            Role::Ignore => Likeness::None,
            Role::Part if !self.classifier().is_available(number) => Likeness::None,
            Role::Page => self.likeness_to_page(number),
            _ => self.likeness(number),
        };
        let likenesses: Vec<Likeness> = self.program.kinds.iter().enumerate().map(likeness).collect();
        let most = likenesses.iter().copied().max().unwrap_or(Likeness::None).max(Likeness::Possible);
        (0..likenesses.len()).filter(|&kind| likenesses[kind] == most).collect()
    }

    /// On a page that has not had its heading yet, a line in that heading's place is likely to be it.
    fn likeness_to_page(&self, kind: usize) -> Likeness {
        let (in_view, heading) = (self.window.at(0), self.state.pages[self.program.shared_number(kind)]);
        let is_due = heading.row != NONE && heading.page != in_view.page;
        match self.likeness(kind) {
            _ if self.program.kinds[kind].columns.is_empty() => Likeness::None,
            _ if is_due && heading.page_line == in_view.page_line => Likeness::Likely,
            Likeness::Possible if !is_due => Likeness::None,
            likeness => likeness,
        }
    }

    /// The rejected line `line` may have been one of `kind`, so nothing may take its values from another in its place.
    fn lose_line_of(&mut self, kind: usize, line: u64) {
        let (kinds, program) = (&self.program.kinds, &self.program.kinds[kind]);
        program.fields.iter().filter_map(|field| field.fill).for_each(|fill| self.state.fills[fill].spoil(line));
        program.printed_checks.iter().for_each(|&check| self.state.tallies[check].previous = Previous::Unknown);
        if self.state.above.as_ref().is_some_and(|above| above.parent == kind) {
            self.give_up_above(Some(line));
        }
        let is_orphan = !self.classifier().is_available(kind);
        let opens = program.role == Role::Data && (program.subtree.len() > 1 || !program.key.is_empty());
        if opens || is_orphan || program.role == Role::Footing {
            let is_ancestor = |other: usize| other != kind && kinds[other].subtree.contains(&kind);
            self.close_from(self.state.open.iter().take_while(|open| is_ancestor(open.kind)).count(), Some(line));
            self.state.stray = Some(line);
        }
        match program.role {
            Role::Footing => self.give_up_footing(self.program.shared_number(kind), Some(line)),
            Role::Page => {
                self.state.pages[self.program.shared_number(kind)].rejected.get_or_insert(line);
            }
            _ => {}
        }
    }
}
