//! What `input` says that a line is, before any record type is tried: outside the section, a rule, or the column
//! headings.

use std::sync::Arc;

use fanfold_protocol::{Code, Diagnostic, Repair};

use crate::borders::Bars;
use crate::drift::Drift;
use crate::fault::{Cause, Fault};
use crate::line::{Line, Standing};
use crate::program::Program;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Seen {
    #[default]
    Text,
    Outside,
    /// The line at which the section starts.
    Opening,
    Rule,
    ColumnHeadings,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    is_in_section: bool,
    /// Whether the section has been entered at all.
    has_section: bool,
    bars: Bars,
    drift: Option<Arc<Drift>>,
    /// None until a line with text has come.
    has_headings: Option<bool>,
    /// The line of altered headings, under which no position can be trusted.
    lost_at: Option<u64>,
}

impl View {
    pub fn new(program: &Program) -> Self {
        let is_in_section = program.section.as_ref().is_none_or(|section| section.from.is_none());
        Self { is_in_section, has_section: is_in_section, ..Self::default() }
    }

    /// At the file's end: why it cannot be the one that the mapping is for.
    pub fn failure(&self) -> Option<Diagnostic> {
        let (message, code, repair) = match self {
            Self { has_section: false, .. } => ("no line starts the section.", Code::NoSection, Repair::CheckSection),
            Self { has_headings: Some(false), .. } => {
                ("no line has the column headings.", Code::NoHeader, Repair::CheckHeadings)
            }
            _ => return None,
        };
        Some(Diagnostic::refusal(code, message).with_repair(repair))
    }

    pub fn is_lost(&self) -> bool {
        self.lost_at.is_some()
    }

    /// The column headings have been found, and so far from where the mapping has them.
    pub fn follow(&mut self, drift: Option<Drift>) {
        (self.drift, self.has_headings, self.lost_at) = (drift.map(Arc::new), Some(true), None);
    }

    /// Says what the next line is, and fits it to be read.
    pub fn see(&mut self, line: &mut Line, program: &Program) -> Seen {
        (line.drift, line.is_adjusted) = (None, false);
        if line.standing != Standing::Body {
            return Seen::Text;
        }
        let mut seen = Seen::Text;
        if let Some(headings) = &program.column_headings
            && let Some(found) = headings.find(line)
        {
            self.follow(headings.drift(&found));
            seen = Seen::ColumnHeadings;
        }
        (line.drift, line.is_adjusted) = (self.drift.clone(), self.drift.is_some());

        if let Some(section) = &program.section {
            if section.starts_at(line) {
                (self.is_in_section, self.has_section) = (true, true);
                seen = if seen == Seen::Text { Seen::Opening } else { seen };
            } else if section.ends_at(line) {
                self.is_in_section = false;
            }
        }
        if program.input.borders && self.bars.blank_rule_or_bars(line) {
            seen = Seen::Rule;
        }
        if !self.is_in_section {
            return Seen::Outside;
        }
        if let Some(headings) = program.column_headings.as_ref().filter(|_| seen == Seen::Text && !line.is_blank()) {
            self.has_headings.get_or_insert(false);
            let cause = match self.lost_at {
                Some(line) => Cause::Because { line },
                None if headings.are_altered_on(line, self.drift.as_deref()) => Cause::OtherHeadings,
                None => return seen,
            };
            self.lost_at.get_or_insert(line.number);
            line.flaw = Some(Box::new(Fault::new(cause)));
        }
        seen
    }
}
