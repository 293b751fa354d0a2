//! Many usual lines, decoded as one text, so that a field can be cut from all of them in one loop.
//!
//! A run ends before the first line that the [`Scanner`](super::scanner::Scanner) would have anything to say about.

use std::ops::Range;

use fanfold_values::{Span, is_blank};

use super::reader::LineReader;
use crate::encoding::Shift;
use crate::line::{Line, width_of};

/// Stands for the offset of a position inside a character.
const SPLIT: u16 = u16::MAX;

#[derive(Clone, Debug)]
pub(crate) struct RunLine {
    /// Where it is in the run's text.
    pub text: Range<usize>,
    pub width: u32,
    /// The source bytes of the run, up to the next line.
    pub source_end: usize,
    /// From the first to the last character that is not one byte of text and one position; empty if there is none.
    uneven: Range<u32>,
    /// Where the offsets of those positions start in the run's.
    table: usize,
}

#[derive(Default)]
pub(crate) struct Run {
    pub text: Line,
    pub lines: Vec<RunLine>,
    /// The places of the lines that have uneven positions, and all of those together.
    irregular: Vec<usize>,
    uneven: Range<u32>,
    /// For each uneven position of each line: its offset in the line's text.
    offsets: Vec<u16>,
    /// Where in the text each blank of several bytes is.
    long_blanks: Vec<usize>,
    /// No line has fewer positions, or fewer bytes of text.
    shortest: usize,
}

impl Run {
    /// The text of some positions of a line, unless an end of them is inside a character.
    #[inline]
    pub fn offsets(&self, line: &RunLine, positions: &Range<u32>) -> Option<Range<usize>> {
        let offset = |position: u32| match position {
            _ if position >= line.uneven.end => Some(line.text.end - line.width.saturating_sub(position) as usize),
            _ if position <= line.uneven.start => Some(line.text.start + position as usize),
            _ => {
                let at = self.offsets[line.table + (position - line.uneven.start) as usize];
                (at != SPLIT).then_some(line.text.start + usize::from(at))
            }
        };
        Some(offset(positions.start)?..offset(positions.end)?)
    }

    /// How many lines come before the first in which an end of these positions is inside a character.
    pub fn lines_whole_at(&self, positions: &Range<u32>) -> usize {
        let is_split = |place: &usize| self.offsets(&self.lines[*place], positions).is_none();
        self.irregular.iter().copied().find(is_split).unwrap_or(self.lines.len())
    }

    /// How many lines come before the first that may hold other text than ASCII.
    pub fn ascii_lines(&self) -> usize {
        self.irregular.first().copied().unwrap_or(self.lines.len())
    }

    /// Gives each of `values` its line's trimmed text at these positions, as a span of a copy of the run at `base`.
    /// It stops where they split a character, and says how many lines it got through.
    #[inline(never)]
    pub fn trim_each(&self, positions: &Range<u32>, base: usize, values: &mut [Span]) -> usize {
        let (start, end) = (positions.start as usize, positions.end as usize);
        let span = |ink: Range<usize>| Span::new(base + ink.start..base + ink.end);
        // Before a line's uneven positions, offsets count from its start; after them, from its end.
        let (is_before, is_after) = (positions.end <= self.uneven.start, positions.start >= self.uneven.end);
        let first = |line: &RunLine| {
            let line_end = if is_after { line.text.end } else { line.text.start + line.width as usize };
            start + line_end - line.width as usize
        };
        if end <= self.shortest && (1..=Line::WORD).contains(&positions.len()) {
            // In many columns every value fills its field, and then its ends are all that need be looked at.
            let (len, mut full) = (end - start, 0);
            let ends = 1 | 1 << (len - 1);
            for (line, value) in self.lines.iter().zip(&mut *values) {
                let at = first(line);
                if self.text.ink_word(at, Line::WORD) & ends != ends {
                    break;
                }
                (*value, full) = (span(at..at + len), full + 1);
            }
            for (line, value) in self.lines[full..].iter().zip(&mut values[full..]) {
                *value = span(self.text.trim_word(first(line), len));
            }
        } else {
            for (line, value) in self.lines.iter().zip(&mut *values) {
                let at = first(line);
                *value = span(self.text.trim(line.text.end.min(at)..line.text.end.min(at + end - start)));
            }
        }
        if is_before || is_after {
            return values.len();
        }
        // Otherwise that took positions for offsets, which is wrong for these lines only.
        for &place in &self.irregular {
            let Some(value) = values.get_mut(place) else { break };
            let Some(offsets) = self.offsets(&self.lines[place], positions) else { return place };
            *value = span(self.text.trim(offsets));
        }
        values.len()
    }
}

impl LineReader {
    /// Decodes up to `most` lines of the body that come next on this page, without passing them.
    pub(crate) fn peek_run(&self, most: usize, run: &mut Run) {
        run.text.clear_text();
        run.lines.clear();
        run.irregular.clear();
        run.offsets.clear();
        run.long_blanks.clear();
        if !self.has_runs || self.probe.is_some() || !self.is_in_body() || self.at.page_break {
            return;
        }
        let ahead = &self.buffer[(self.at.offset - self.buffer_offset) as usize..];
        let ahead = &ahead[..self.stop.saturating_sub(self.at.offset).min(ahead.len() as u64) as usize];
        let (mut source, mut text_end) = (0, 0);
        let (mut first_uneven, mut past_uneven) = (u32::MAX, 0);
        run.shortest = usize::MAX;
        while run.lines.len() < most
            && let Some(line) = self.run_line(ahead, source, run)
        {
            if !line.uneven.is_empty() {
                run.irregular.push(run.lines.len());
                (first_uneven, past_uneven) = (first_uneven.min(line.uneven.start), past_uneven.max(line.uneven.end));
            }
            (source, text_end) = (line.source_end, line.text.end);
            run.shortest = run.shortest.min(line.text.len()).min(line.width as usize);
            run.lines.push(line);
        }
        run.uneven = first_uneven..past_uneven;
        run.text.text.truncate(text_end);
        run.text.seal();
        run.long_blanks.iter().filter(|at| **at < text_end).for_each(|&at| run.text.blank_out(at));
    }

    /// Appends the text of the line that starts at `at`.
    #[inline]
    fn run_line(&self, bytes: &[u8], mut at: usize, run: &mut Run) -> Option<RunLine> {
        let (start, table) = (run.text.text.len(), run.offsets.len());
        let (record, mut width, mut uneven) = (self.input.record_length, 0, 0..0);
        let most = record.unwrap_or(Self::LONGEST_IN_RUN as u32);
        let extends_ascii = self.encoding.extends_ascii();
        loop {
            if !extends_ascii || bytes.get(at).is_some_and(u8::is_ascii) {
                let room = &bytes[at..bytes.len().min(at + (most - width) as usize)];
                let printable = self.encoding.copy_printable(room, Shift::default(), &mut run.text.text);
                (at, width) = (at + printable, width + printable as u32);
            }
            if width == most {
                record?;
                break;
            }
            let (character, len) = self.character_at(bytes, at)?;
            at += len;
            match character {
                '\n' if record.is_none() => break,
                '\r' if record.is_none() => {
                    at += self.character_at(bytes, at).filter(|(next, _)| *next == '\n')?.1;
                    break;
                }
                '\t' | '\n' | '\x0C' | '\r' | '\x1A' | '\x1B' | '\u{FEFF}' => return None,
                _ => {}
            }
            let own = width_of(character, len, self.input.positions);
            if own == 0 || width + own > most {
                return None;
            }
            if own > 1 || !character.is_ascii() {
                let (offset, between) =
                    (run.text.text.len() - start, if uneven.is_empty() { 0 } else { width - uneven.end });
                (offset - between as usize..=offset).for_each(|offset| run.offsets.push(offset as u16));
                let first = if uneven.is_empty() { width } else { uneven.start };
                uneven = first..width + own;
                (1..own).for_each(|_| run.offsets.push(SPLIT));
                run.long_blanks.extend(is_blank(character).then_some(run.text.text.len()));
            }
            run.text.append(character);
            width += own;
        }
        let text = start..run.text.text.len();
        (text.len() < usize::from(SPLIT)).then_some(RunLine { text, width, source_end: at, uneven, table })
    }

    #[inline(always)]
    fn character_at(&self, bytes: &[u8], at: usize) -> Option<(char, usize)> {
        if let Some(&end @ (b'\n' | b'\r')) = bytes.get(at).filter(|_| self.has_plain_lines) {
            return Some((end.into(), 1));
        }
        self.encoding.character(&bytes[at..])
    }

    /// The numbers of a run's lines.
    pub(crate) fn numbers_in<'a>(&self, run: &'a Run) -> impl Fn(usize) -> u64 + use<'a> {
        let (at, by_offset) = (self.at, self.numbers_by_offset);
        move |place| {
            if by_offset {
                at.offset + place.checked_sub(1).map_or(0, |before| run.lines[before].source_end as u64)
            } else {
                at.number + place as u64
            }
        }
    }

    /// Passes the first lines of a run, of which there must be one.
    pub(crate) fn skip_run(&mut self, run: &Run, lines: usize) {
        self.at.offset += run.lines[lines - 1].source_end as u64;
        self.at.number += lines as u64;
        self.at.index += lines as u64;
    }
}
