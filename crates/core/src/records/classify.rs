//! Which record type takes a line, and which lines its record takes. Nothing here changes any state.

use fanfold_mapping::{BlankLines, Role};

use super::state::OpenRecord;
use super::view::Seen;
use super::window::Window;
use crate::batch::Batch;
use crate::line::Line;
use crate::matcher::{MatchContext, Matcher};
use crate::prefilter::RecordTypeSet;
use crate::program::Program;
use crate::record_type::RecordType;

#[derive(Clone, Copy)]
pub struct Classifier<'a> {
    pub program: &'a Program,
    pub window: &'a Window,
    pub open: &'a [OpenRecord],
    pub batch: &'a Batch,
}

/// A record that would start at a place in the window.
pub struct Candidate<'a> {
    classifier: Classifier<'a>,
    record_type: usize,
    start: usize,
}

impl MatchContext for Candidate<'_> {
    #[inline]
    fn line(&self, nth: usize) -> Option<(&Line, u64, u64)> {
        let place = if nth == 0 { self.start } else { self.places().nth(nth)? };
        self.classifier.window.get(place).map(|in_view| (&in_view.line, in_view.page, in_view.page_line))
    }

    fn ancestor(&self, depth: usize, column: usize) -> &[u8] {
        self.classifier.open.get(depth).map_or(&[], |open| self.classifier.batch.bytes(open.row, column))
    }
}

impl Candidate<'_> {
    /// Where in the window its lines are. A page heading may stand between two of them.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let Self { classifier, record_type, start } = *self;
        let record = &classifier.program.types[record_type];
        let (mut place, mut nth) = (start, 0);
        std::iter::from_fn(move || {
            if nth > 0 && !record.is_heading() {
                let tested = record.tested_lines.get(nth) == Some(&true);
                while let Some(after) = classifier.past_heading(place, record_type, tested) {
                    place = after;
                }
            }
            while classifier.window.get(place)?.claim.is_some() {
                place += 1;
            }
            // A heading's count of lines does not reach onto the next page, where it would swallow data.
            if record.is_heading()
                && nth > 0
                && record.tested_lines.get(nth) != Some(&true)
                && classifier.window.at(place).page_line == 1
            {
                return None;
            }
            if !record.is_heading() && nth > 0 && classifier.window.at(place).seen == Seen::Outside {
                return None;
            }
            (place, nth) = (place + 1, nth + 1);
            Some(place - 1)
        })
    }
}

impl<'a> Classifier<'a> {
    #[inline]
    pub fn candidate(self, record_type: usize, start: usize) -> Candidate<'a> {
        Candidate { classifier: self, record_type, start }
    }

    #[inline]
    fn holds(self, matcher: &Matcher, record_type: usize, start: usize) -> bool {
        matcher.is_empty() || matcher.holds(&self.candidate(record_type, start))
    }

    #[inline]
    pub fn matches(self, record_type: usize) -> bool {
        self.holds(&self.program.types[record_type].matcher, record_type, 0)
    }

    pub fn matches_at(self, record_type: usize, place: usize) -> bool {
        self.holds(&self.program.types[record_type].matcher, record_type, place)
    }

    /// The depth of the outermost open record that its `until` closes.
    #[inline]
    pub fn first_ended(self) -> Option<usize> {
        self.open.iter().position(|open| {
            let until = &self.program.types[open.record_type].until;
            !until.is_empty() && self.holds(until, open.record_type, 0)
        })
    }

    /// Whether the record type takes lines of its own, and the record that it needs is open.
    pub fn is_available(self, number: usize) -> bool {
        let types = &self.program.types;
        let is_open = |parent: usize| self.open.get(types[parent].depth).is_some_and(|open| open.record_type == parent);
        types[number].line_owner == number && types[number].needs_open.is_none_or(is_open)
    }

    /// The first of those that `wanted` accepts.
    #[inline(never)]
    pub fn first_available(self, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.program.types.len()).find(|&number| self.is_available(number) && wanted(number))
    }

    #[inline]
    pub fn record_type(self) -> Option<usize> {
        let front = self.window.at(0);
        let tried = self.open.last().map_or(self.program.outermost, |open| self.program.types[open.record_type].within);
        let mut candidates = front.may_be.and(tried);
        while let Some(record_type) = candidates.take_first() {
            if record_type == RecordTypeSet::LAST {
                return self.first_available(|later| later >= record_type && self.matches(later));
            }
            if self.program.types[record_type].matcher.holds_on(&front.line, &self.candidate(record_type, 0)) {
                return Some(record_type);
            }
        }
        None
    }

    /// A blank line is skipped, unless a record of several lines starts at its place on the page.
    pub fn type_of_blank(self) -> Option<usize> {
        if self.window.at(0).may_be.and(self.program.looking_ahead).is_empty() {
            return None;
        }
        self.first_available(|number| {
            let record_type = &self.program.types[number];
            record_type.lines > 1 && record_type.tests_page_line && self.matches(number)
        })
    }

    /// Whether a block of `record_type` ends above the line at `place`.
    pub fn ends_block(self, record_type: usize, place: usize) -> bool {
        let is_its_own = self.program.types[record_type].goes_by_labels;
        let starts_record = |number: usize| {
            let other = &self.program.types[number];
            let is_candidate =
                matches!(other.role, Role::Data | Role::Footing) && !(is_its_own && number == record_type);
            is_candidate && !other.matcher.is_empty() && self.holds(&other.matcher, number, place)
        };
        if self.window.at(place).line.is_blank() { is_its_own } else { self.first_available(starts_record).is_some() }
    }

    /// Whether the match of any record type, open or not, holds for the line at `place`.
    pub fn is_matched(self, place: usize) -> bool {
        let holds = |(number, record_type): (usize, &RecordType)| {
            !record_type.matcher.is_empty() && self.holds(&record_type.matcher, number, place)
        };
        self.program.types.iter().enumerate().any(holds)
    }

    /// A record type that would take the line if its parent were open.
    pub fn orphaned_type(self) -> Option<usize> {
        (0..self.program.types.len())
            .find(|&record_type| !self.program.types[record_type].matcher.is_empty() && self.matches(record_type))
    }

    #[inline]
    pub fn is_skipped(self, line: &Line) -> bool {
        line.flaw.is_none()
            && match self.program.input.blank_lines {
                BlankLines::Skip => line.is_blank(),
                BlankLines::SkipEmpty => line.is_empty(),
                BlankLines::Keep => false,
            }
    }

    /// If a heading interrupts a record of the record type `interrupted` at `place`, the place after it.
    ///
    /// A page record always interrupts, and so does an ignored line that is known by its place on
    /// the page. Another ignored line does if it is tried before the record's record type, unless the
    /// record's match is to test this line and no page has begun.
    fn past_heading(self, place: usize, interrupted: usize, tested: bool) -> Option<usize> {
        let page = self.window.at(0).page;
        let mut start = place;
        loop {
            let in_view = self.window.get(start)?;
            let new_page = in_view.page != page;
            let skipped = self.is_skipped(&in_view.line);
            let is_matching_heading = |number: usize| {
                let record_type = &self.program.types[number];
                record_type.is_heading() && self.holds(&record_type.matcher, number, start)
            };
            if in_view.seen == Seen::ColumnHeadings && self.first_available(is_matching_heading).is_none() {
                return Some(start + 1);
            }
            let heading = self.first_available(|number| {
                let record_type = &self.program.types[number];
                let always = record_type.role == Role::Page || record_type.tests_page_line;
                record_type.is_heading()
                    && !record_type.matcher.is_empty()
                    && (always || (number < interrupted && (new_page || !tested)))
                    && (!skipped || (record_type.lines > 1 && record_type.tests_page_line))
                    && self.holds(&record_type.matcher, number, start)
            });
            match heading {
                Some(record_type) => return Some(start + self.program.types[record_type].lines),
                // Blank lines at the top of a page belong to the heading that follows them.
                None if skipped && new_page => start += 1,
                None => return None,
            }
        }
    }
}
