//! The lines in view: the one being read and those that follow, each with its place on its page.

use std::collections::VecDeque;
use std::ops::Range;

use fanfold_mapping::limits;
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::view::{Seen, View};
use crate::fault::Fault;
use crate::line::{Line, Standing};
use crate::lines::{LineReader, Next};
use crate::prefilter::RecordTypeSet;
use crate::program::Program;
use crate::renumbering::Renumbering;

#[derive(Clone, Debug, Default)]
pub struct WindowLine {
    pub line: Line,
    pub page: u64,
    pub page_line: u64,
    pub(crate) may_be: RecordTypeSet,
    pub seen: Seen,
    /// Set when a record that starts above has taken this line.
    pub claim: Option<Claim>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub record_type: usize,
    pub nth: usize,
    pub faults: Vec<Fault>,
    /// Where the record type's fields are on the line, if they had to be located.
    pub positions: Vec<Range<u32>>,
}

/// A few lines, whose buffers are used again. For most lines only the first is needed.
#[derive(Clone, Debug)]
pub struct Window {
    first: WindowLine,
    /// The others, from `front` on.
    ring: Vec<WindowLine>,
    front: usize,
    len: usize,
    bytes: usize,
    /// Lines that know their page. The others wait for a match below them that may start one.
    paged: usize,
    delay: usize,
    page: u64,
    page_line: u64,
    page_length: u64,
    /// Indexes of lines to come that start a page.
    page_starts: VecDeque<u64>,
    ended: bool,
    /// Whether a line's page and drift are known without a look at its text or at the lines below.
    is_direct: bool,
    pub view: View,
}

impl Window {
    pub fn new(program: &Program) -> Self {
        let delay = program.input.pages.as_ref().map_or(0, |pages| pages.offset.min(0).unsigned_abs() as usize);
        let delay = delay + if program.column_headings.is_some() { limits::ABOVE_COLUMN_HEADINGS } else { 0 };
        let ring = vec![WindowLine::default(); (program.lookahead + delay).next_power_of_two()];
        Self {
            first: WindowLine::default(),
            ring,
            front: 0,
            len: 0,
            bytes: 0,
            paged: 0,
            delay,
            page: 0,
            page_line: 0,
            page_length: program.input.pages.as_ref().and_then(|pages| pages.lines).map_or(u64::MAX, u64::from),
            page_starts: VecDeque::new(),
            ended: false,
            is_direct: delay == 0 && program.page_start.is_none(),
            view: View::new(program),
        }
    }

    #[inline]
    fn place(&self, nth: usize) -> usize {
        (self.front + nth - 1) & (self.ring.len() - 1)
    }

    #[inline]
    pub fn get(&self, nth: usize) -> Option<&WindowLine> {
        (nth < self.paged).then(|| self.at(nth))
    }

    #[inline]
    pub fn at(&self, nth: usize) -> &WindowLine {
        if nth == 0 { &self.first } else { &self.ring[self.place(nth)] }
    }

    #[inline]
    pub fn at_mut(&mut self, nth: usize) -> &mut WindowLine {
        if nth == 0 {
            return &mut self.first;
        }
        let place = self.place(nth);
        &mut self.ring[place]
    }

    #[inline]
    pub fn pop(&mut self) {
        self.bytes -= self.first.line.text().len();
        self.len -= 1;
        self.paged -= 1;
        if self.len > 0 {
            std::mem::swap(&mut self.first, &mut self.ring[self.front]);
            self.front = self.place(2);
        }
    }

    /// The page, if one has begun and no line is in view.
    #[inline]
    pub fn idle_page(&self) -> Option<u64> {
        (self.len == 0 && self.page > 0 && !self.ended).then_some(self.page)
    }

    /// The lines to come continue a first page.
    pub fn begin_page(&mut self) {
        (self.page, self.page_line) = (1, 1);
    }

    /// Counts lines that were read without coming into view.
    pub fn pass(&mut self, lines: usize) {
        self.page_line += lines as u64;
    }

    /// That of the last line that knows its page, and its line on that.
    pub fn page(&self) -> [u64; 2] {
        [self.page, self.page_line]
    }

    pub fn renumber(&mut self, renumbering: &Renumbering) {
        let mend_page = |page: &mut u64, page_line: &mut u64| {
            *page_line += if renumbering.page.affects(*page) { 0 } else { renumbering.page_line };
            renumbering.page.mend(page);
        };
        mend_page(&mut self.page, &mut self.page_line);
        self.page_starts.iter_mut().for_each(|start| renumbering.index.mend(start));
        for nth in 0..self.len {
            let in_view = self.at_mut(nth);
            renumbering.index.mend(&mut in_view.line.index);
            renumbering.number.mend(&mut in_view.line.number);
            mend_page(&mut in_view.page, &mut in_view.page_line);
        }
    }

    /// Whether the lines to come would be read alike.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let has_same_line = |nth: usize| {
            let (one, other) = (self.at(nth), other.at(nth));
            let [line, other_line] = [&one.line, &other.line].map(|line| {
                (line.index, line.number, line.starts_page, line.overprints, line.text().bytes(), &line.flaw)
            });
            let [place, other_place] = [one, other]
                .map(|in_view| (in_view.page, in_view.page_line, in_view.seen, &in_view.claim, &in_view.line.drift));
            line == other_line && (nth >= self.paged || place == other_place)
        };
        let [own, others] = [self, other]
            .map(|window| (window.len, window.paged, window.page(), &window.page_starts, window.ended, &window.view));
        own == others && (0..self.len).all(has_same_line)
    }

    pub fn foresees_rejects(&self) -> bool {
        self.view.is_lost() || (0..self.len).any(|nth| self.at(nth).line.flaw.is_some())
    }

    /// No more lines will come.
    pub fn end(&mut self, program: &Program) {
        self.ended = true;
        while self.paged < self.len {
            self.number_next(program);
        }
    }

    /// Reads until all that bears on the first line is in view. `End` means that no line is left in view.
    #[inline]
    pub fn fill(&mut self, reader: &mut LineReader, program: &Program) -> Result<Next, Diagnostic> {
        if self.len == 0 && !self.ended && self.is_direct && reader.next_plain(&mut self.first.line) {
            (self.first.claim, self.bytes, self.len) = (None, self.first.line.text().len(), 1);
            self.number_next(program);
        }
        if self.wants_more(program) || self.len == 0 { self.fill_general(reader, program) } else { Ok(Next::Line) }
    }

    #[inline]
    fn wants_more(&self, program: &Program) -> bool {
        let looks_ahead = || self.first.claim.is_none() && !self.first.may_be.and(program.looking_ahead).is_empty();
        !self.ended && (self.paged == 0 || (looks_ahead() && self.paged < program.lookahead))
    }

    #[inline(never)]
    fn fill_general(&mut self, reader: &mut LineReader, program: &Program) -> Result<Next, Diagnostic> {
        while self.wants_more(program) {
            let in_view = self.at_mut(self.len);
            match reader.next(&mut in_view.line)? {
                Next::Line => in_view.claim = None,
                Next::NeedBytes => return Ok(Next::NeedBytes),
                Next::End => {
                    self.end(program);
                    break;
                }
            }
            let (number, bytes) = (in_view.line.number, in_view.line.text().len());
            self.bytes += bytes;
            self.len += 1;
            if self.bytes > limits::HELD_BYTES {
                let message = format!("the lines of one record hold more than {} MB.", limits::HELD_BYTES >> 20);
                // What is in view would be a record that is cut short, and hide the cause.
                (self.len, self.paged) = (0, 0);
                return Err(Diagnostic::data(number, message)
                    .with_code(Code::TooLong)
                    .with_repair(Repair::ShortenRecords));
            }
            if program.page_start.is_some() {
                self.look_for_page_start(program);
            }
            if self.len > self.paged + self.delay {
                self.number_next(program);
            }
        }
        Ok(if self.len == 0 { Next::End } else { Next::Line })
    }

    fn look_for_page_start(&mut self, program: &Program) {
        let line = &self.at(self.len - 1).line;
        let offset = program.input.pages.as_ref().map_or(0, |pages| pages.offset);
        if line.standing != Standing::Removed && program.page_start.as_ref().is_some_and(|test| test.holds(line)) {
            self.page_starts.extend(line.index.checked_add_signed(offset.into()));
        }
    }

    #[inline(always)]
    fn number_next(&mut self, program: &Program) {
        let Line { index, standing, starts_page, .. } = self.at(self.paged).line;
        let matched = self.page_starts.pop_front_if(|start| *start <= index).is_some();
        let (page, page_line) = if standing == Standing::Removed {
            (0, 0)
        } else {
            if starts_page || matched || self.page_line >= self.page_length || self.page == 0 {
                (self.page, self.page_line) = (self.page + 1, 0);
            }
            self.page_line += 1;
            (self.page, self.page_line)
        };
        if program.has_view {
            self.see_next(program, page_line == 1);
        }
        let in_view = self.at_mut(self.paged);
        (in_view.page, in_view.page_line, in_view.may_be) =
            (page, page_line, program.prefilter.passing(&in_view.line, page_line));
        self.paged += 1;
    }

    #[inline(never)]
    fn see_next(&mut self, program: &Program, starts_page: bool) {
        if starts_page && let Some(headings) = &program.column_headings {
            // What stands above the headings moves as their first word does.
            let end = self.len.min(self.paged + 1 + limits::ABOVE_COLUMN_HEADINGS.min(self.page_length as usize - 1));
            let next_page = self.page_starts.front().copied().unwrap_or(u64::MAX);
            let is_on_page = |&nth: &usize| {
                nth == self.paged || (!self.at(nth).line.starts_page && self.at(nth).line.index < next_page)
            };
            if let Some(found) =
                (self.paged..end).take_while(is_on_page).find_map(|nth| headings.find(&self.at(nth).line))
            {
                self.view.follow(headings.drift(&found[..1]));
            }
        }
        let mut view = std::mem::take(&mut self.view);
        let in_view = self.at_mut(self.paged);
        in_view.seen = view.see(&mut in_view.line, program);
        self.view = view;
    }
}
