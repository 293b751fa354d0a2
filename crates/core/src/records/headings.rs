//! Holds the lines above the rows against the mapping: its headings must be there, and no row may pass for one.

use fanfold_protocol::{Code, Diagnostic, Repair};

use super::assemble::Assembler;
use super::heading_check::HeadingMatch;
use crate::batch::{Fate, LineEntry};
use crate::expected::Difference;
use crate::fault::{Cause, Fault};
use crate::line::Standing;

/// Lines in which the fields' names are looked for.
const NAMED_WITHIN: u64 = 100;

fn other_file(message: String, repair: Repair) -> Diagnostic {
    Diagnostic::refusal(Code::OtherFile, message).with_repair(repair)
}

impl Assembler<'_> {
    /// For each line up to the first row, and after that for those that are no data.
    #[inline(never)]
    pub fn check_headings(&mut self, entry: &mut LineEntry) {
        let line = &self.window.at(0).line;
        let is_skipped = line.index < self.program.input.skip_lines.into();
        if line.is_blank() || (is_skipped && self.program.expected.headings.is_empty()) {
            return;
        }
        let is_heading = self.look_for_headings();
        let record_type = entry.record_type.map(usize::from);
        if record_type.is_some_and(|record_type| self.program.is_row(record_type)) && entry.nth == 0 {
            self.state.heading_check.refusal = self.lack_of_headings(entry.number, is_heading);
            self.state.heading_check.is_settled = self.state.heading_check.refusal.is_none();
        } else if self.state.last_row.is_none() && !is_heading && entry.fate != Fate::Rejected {
            self.check_unread_line(entry);
        }
    }

    /// Says whether the line is one of the expected headings.
    fn look_for_headings(&mut self) -> bool {
        let (line, heading_check, wanted) =
            (&self.window.at(0).line, &mut self.state.heading_check, &self.program.expected.headings);
        let is_same = |nth: usize| wanted[nth].is_printed_as(line);
        if heading_check.is_settled
            && ((0..wanted.len()).any(is_same) || !wanted.iter().any(|heading| heading.may_be_rearranged_on(line)))
        {
            return false;
        }
        let differences: Vec<Option<Difference>> = wanted.iter().map(|heading| heading.difference(line)).collect();
        let is_heading = differences.iter().any(Option::is_none);
        for (found, difference) in heading_check.headings.iter_mut().zip(differences) {
            let Some(Difference { shared, has_same_words, has_moved_word, message }) = difference else {
                (*found, heading_check.is_known) = (HeadingMatch::Same, true);
                continue;
            };
            let is_nearer = match found {
                HeadingMatch::Nothing => shared > 0 || line.standing == Standing::Header,
                HeadingMatch::Other { shared: most, .. } => shared > *most,
                HeadingMatch::Same => has_same_words,
            };
            if is_nearer && !is_heading {
                let repair = match (has_same_words, has_moved_word) {
                    (true, _) => Repair::FollowHeadings,
                    (false, true) => Repair::CorrectColumns,
                    (false, false) => Repair::CheckFile,
                };
                *found = HeadingMatch::Other { shared, refusal: other_file(message, repair).on_line(line.number) };
                heading_check.is_settled = false;
            }
        }
        is_heading
    }

    /// Why no row may come on this line.
    fn lack_of_headings(&self, number: u64, is_heading: bool) -> Option<Diagnostic> {
        if is_heading {
            let message = "the column headings stand where the mapping has rows, so the file has a new title.";
            return Some(other_file(message.into(), Repair::FollowHeadings).on_line(number));
        }
        self.unseen_headings(|quoted| {
            other_file(
                format!("the column headings {quoted} do not come before this line, where the rows start."),
                Repair::CheckFile,
            )
            .on_line(number)
        })
    }

    fn unseen_headings(&self, of_none: impl Fn(String) -> Diagnostic) -> Option<Diagnostic> {
        self.state.heading_check.headings.iter().zip(&self.program.expected.headings).find_map(|(found, wanted)| {
            match found {
                HeadingMatch::Same => None,
                HeadingMatch::Other { refusal, .. } => Some(refusal.clone()),
                HeadingMatch::Nothing => Some(of_none(wanted.quoted())),
            }
        })
    }

    /// A line above the first record that the mapping does not read.
    fn check_unread_line(&mut self, entry: &mut LineEntry) {
        let (program, line) = (self.program, &self.window.at(0).line);
        let rows = (0..program.types.len())
            .filter(|&record_type| program.is_row(record_type))
            .map(|record_type| &program.types[record_type]);
        let is_early = line.index < NAMED_WITHIN;
        let has_names = is_early && rows.clone().any(|record_type| record_type.is_named_on(line));
        let is_matched = entry
            .record_type
            .map(|record_type| &program.types[usize::from(record_type)])
            .is_some_and(|record_type| !record_type.matcher.is_empty() && !record_type.tests_page_line);
        let is_bound = program.input.delimiter.is_some() && entry.fate == Fate::Header;
        self.state.heading_check.is_known |= has_names || is_matched || is_bound;
        if has_names && program.expected.headings.is_empty() && program.column_headings.is_none() {
            let crossed = rows.clone().find_map(|record_type| record_type.crossed_names(line));
            self.state.heading_check.refusal =
                crossed.map(|message| other_file(message, Repair::FollowHeadings).on_line(entry.number));
        }
        let is_unread = line.standing != Standing::Body && line.index >= program.input.skip_lines.into();
        let has_places = program.input.delimiter.is_none() || !program.input.header;
        if is_unread
            && has_places
            && !has_names
            && (0..program.types.len()).any(|record_type| self.starts_row(record_type, 0))
        {
            let fault = Fault::new(Cause::RowInHeading);
            self.note(&fault, entry.number, Some(0));
            self.reject(entry, vec![fault]);
        }
    }

    /// At the file's end. An error message or an empty export must not become an empty table.
    pub fn failure_for_no_content(&self) -> Option<Diagnostic> {
        if self.state.heading_check.is_settled {
            return None;
        }
        let unseen = self.unseen_headings(|quoted| {
            other_file(
                format!("the mapping finds no rows, and the file lacks the column headings {quoted}."),
                Repair::CheckFile,
            )
        });
        let is_bare = self.state.last_row.is_none() && self.first_reject.is_none();
        let message =
            "the file has neither rows nor the mapping's heading. It may be a failed export, so get a fresh copy.";
        let unknown = (is_bare && self.program.expected.wants_content && !self.state.heading_check.is_known)
            .then(|| Diagnostic::refusal(Code::NoRows, message));
        // Headings may be altered after the last row, where they do no harm.
        unknown.or(unseen.filter(|_| self.state.last_row.is_none()))
    }
}
