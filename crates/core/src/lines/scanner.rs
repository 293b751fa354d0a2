//! Reads one line, on a copy of the reader's state that is thrown away if the bytes run out.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_mapping::{Input, Positions, limits};
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::checkpoint::LineCheckpoint;
use super::length_field::LengthReader;
use crate::encoding::{Encoding, Shift, Symbol};
use crate::fault::Cause;
use crate::line::{Line, width_of};

const CTRL_Z: char = '\x1A';

pub enum Stop {
    NeedBytes,
    End,
    Fatal(Diagnostic),
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Fatal(error)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A line feed, the end of a record, or the end of the file.
    Whole,
    BareReturn,
    FormFeed,
    Wrap,
}

pub struct Scanner<'a> {
    pub input: &'a Input,
    pub encoding: &'a Encoding,
    pub rest: &'a [u8],
    pub finished: bool,
    pub at: LineCheckpoint,
    pub probe: Option<u32>,
    pub probed: Option<Range<u64>>,
    pub anchors: &'a BTreeSet<u32>,
    pub length: Option<&'a LengthReader>,
}

impl Scanner<'_> {
    #[inline]
    pub fn line(&mut self, line: &mut Line) -> Result<Ending, Stop> {
        line.clear_text();
        (line.number, line.wrapped_at, line.overprints, line.control) = (self.at.number, self.at.column, 0, 0);
        line.flaw = None;
        if std::mem::take(&mut self.at.removal_split) {
            line.mark_flaw(Cause::SplitCharacter, 1);
        }
        let (start, buffered) = (self.at.offset, self.rest.len());
        let filled = if self.is_framed() { self.fill_framed(line) } else { self.fill(line) };
        let ending = match filled {
            Err(Stop::NeedBytes) if buffered > 2 * limits::LINE_BYTES => Err(self.too_long(line)),
            other => other,
        };
        if matches!(ending, Ok(_) | Err(Stop::NeedBytes)) {
            self.check_length(start, line)?;
        }
        let ending = ending?;
        line.has_new_line = self.at.has_new_line;
        line.starts_page = std::mem::replace(&mut self.at.page_break, ending == Ending::FormFeed);
        self.at.column = if ending == Ending::Wrap { self.at.column + u64::from(line.width.max(1)) } else { 0 };
        line.seal();
        Ok(ending)
    }

    #[inline]
    pub fn check_length(&self, start: u64, line: &Line) -> Result<(), Stop> {
        if self.at.offset - start > limits::LINE_BYTES as u64 || line.width as usize > limits::LINE_BYTES {
            return Err(self.too_long(line));
        }
        Ok(())
    }

    #[cold]
    fn too_long(&self, line: &Line) -> Stop {
        let what = format!("the line is longer than {} bytes.", limits::LINE_BYTES);
        Diagnostic::data(line.number, what).with_code(Code::TooLong).with_repair(Repair::EndLines).into()
    }

    #[inline]
    pub fn fill(&mut self, line: &mut Line) -> Result<Ending, Stop> {
        let wrap = self.input.max_line_length.unwrap_or(u32::MAX);
        let records = self.input.has_records();
        if records && self.at.record_left == 0 && self.at.tab_blanks == 0 {
            self.start_record()?;
        }
        let start = self.at.offset;
        loop {
            if self.at.tab_blanks | self.at.added_blanks != 0 && !self.place_blanks(line, wrap) {
                return Ok(Ending::Wrap);
            }
            let room = wrap.saturating_sub(line.width).min(if records { self.at.record_left } else { u32::MAX });
            let bytes = &self.rest[..self.rest.len().min(room as usize).min(limits::LINE_BYTES + 1)];
            let run = self.encoding.copy_printable(bytes, self.at.shift, &mut line.text);
            if let Some(into_run) =
                self.probe.and_then(|probe| probe.checked_sub(line.width)).filter(|&into| (into as usize) < run)
            {
                self.probed = Some(self.at.offset + u64::from(into_run)..self.at.offset + u64::from(into_run) + 1);
            }
            line.width += run as u32;
            self.advance(run);
            if records {
                self.at.record_left -= run as u32;
                if self.at.record_left == 0 {
                    self.at.number += 1;
                    return Ok(Ending::Whole);
                }
            }
            let Some((symbol, len)) = self.peek()? else { return self.end_of_file(line) };
            let ending = match symbol {
                Symbol::Char(end @ ('\n' | '\r')) if !records => Some(self.end_line(end, len)?),
                other => self.other_symbol(other, len, line, wrap)?,
            };
            if let Some(ending) = ending {
                return Ok(ending);
            }
            self.check_length(start, line)?;
        }
    }

    #[inline]
    fn end_line(&mut self, end: char, len: usize) -> Result<Ending, Stop> {
        self.at.has_new_line = self.rest[0] == Encoding::NEW_LINE;
        self.advance(len);
        self.at.number += 1;
        self.at.shift = Shift::default();
        let bare = end == '\r' && self.take_if(|next| next == '\n')?.is_none();
        Ok(if bare { Ending::BareReturn } else { Ending::Whole })
    }

    fn end_of_file(&mut self, line: &mut Line) -> Result<Ending, Stop> {
        if line.text.is_empty() {
            return Err(Stop::End);
        }
        if let Some(length) = self.input.record_length {
            line.flaw = None;
            line.mark_flaw(Cause::ShortRecord { has: length - self.at.record_left }, 0);
        }
        self.at.lacks_line_end = true;
        Ok(Ending::Whole)
    }

    /// Everything but printable ASCII and line ends.
    fn other_symbol(&mut self, symbol: Symbol, len: usize, line: &mut Line, wrap: u32) -> Result<Option<Ending>, Stop> {
        let (unit, records) = (self.input.positions, self.input.has_records());
        let at_line_start = line.text.is_empty() && line.wrapped_at == 0;
        let (character, mark) = match symbol {
            Symbol::Char('\x0C') if !records => {
                self.advance(len);
                self.at.page_break |= at_line_start;
                return Ok((!at_line_start).then_some(Ending::FormFeed));
            }
            // Files that were joined end to end keep each one's mark.
            Symbol::Char('\u{FEFF}') if at_line_start && !records => {
                self.advance(len);
                return Ok(None);
            }
            Symbol::Char('\x1B') if self.input.printer_codes.is_some() => {
                self.advance(len);
                return self.skip_pcl().map(|()| None);
            }
            Symbol::Shift(shift) => {
                self.at.shift = shift;
                self.advance(len);
                if unit == Positions::Bytes {
                    line.push_nothing(len as u32);
                    self.at.record_left = self.at.record_left.saturating_sub(len as u32);
                }
                return Ok(None);
            }
            Symbol::Char(character) => (character, None),
            Symbol::Pair(letter, mark) => (letter, Some(mark)),
            Symbol::Invalid => (char::REPLACEMENT_CHARACTER, None),
        };
        let width = width_of(character, len, unit);
        if line.width > 0 && line.width.saturating_add(width) > wrap {
            return Ok(Some(Ending::Wrap));
        }
        if records && width > self.at.record_left {
            // The next record must still start at its own first byte.
            let left = std::mem::take(&mut self.at.record_left);
            line.mark_flaw(Cause::SplitCharacter, left);
            line.push(char::REPLACEMENT_CHARACTER, left);
            self.advance(if unit == Positions::Bytes { left as usize } else { len });
            return Ok(None);
        }
        match symbol {
            Symbol::Invalid => {
                line.mark_flaw(Cause::Undecodable { byte: self.rest[0], encoding: self.encoding.name().into() }, width)
            }
            Symbol::Char('\t') if self.input.tab_size.is_none() => line.mark_flaw(Cause::Tab, width),
            Symbol::Char('\n' | '\r' | '\x0C') => line.mark_flaw(Cause::LineEndInRecord, width),
            _ => {}
        }
        let mut shown = width;
        if let Some(stop) = self.input.tab_size.filter(|&stop| character == '\t' && stop > 1) {
            shown = stop - ((self.at.column + u64::from(line.width)) % u64::from(stop)) as u32;
            self.at.tab_blanks = shown;
        }
        if self.probe.is_some_and(|probe| (line.width..line.width + shown).contains(&probe)) {
            self.probed = Some(self.at.offset..self.at.offset + len as u64);
        }
        if self.at.tab_blanks == 0 {
            line.push(character, width);
            if let Some(mark) = mark {
                line.push(mark, 0);
            }
        }
        self.at.record_left = self.at.record_left.saturating_sub(width);
        self.advance(len);
        Ok(None)
    }

    /// Writes the blanks that are owed, and says whether they fitted before the wrap.
    fn place_blanks(&mut self, line: &mut Line, wrap: u32) -> bool {
        let tabbed = self.at.tab_blanks.min(wrap.saturating_sub(line.width));
        line.push_blanks(tabbed);
        self.at.tab_blanks -= tabbed;

        let records = self.input.record_length.is_some();
        let owed = if records { self.at.added_blanks.min(self.at.record_left) } else { self.at.added_blanks };
        let added = owed.min(wrap.saturating_sub(line.width));
        line.push_blanks(added);
        self.at.added_blanks -= added;
        self.at.record_left = self.at.record_left.saturating_sub(added);
        self.at.tab_blanks == 0 && added == owed
    }

    fn start_record(&mut self) -> Result<(), Stop> {
        let length = self.input.record_length.unwrap_or(0);
        if self.at.added_blanks == 0 && matches!(self.peek_character()?, Some('\r' | '\n')) {
            let mut ahead = Scanner { probed: None, ..*self };
            ahead.take_if(|c| c == '\r')?;
            ahead.take_if(|c| c == '\n')?;
            if ahead.peek()?.is_none() {
                return Err(Stop::End);
            }
            if self.at.number == 2 {
                let message =
                    format!("a line end follows the record of {length} positions, so the file has line ends.");
                return Err(Diagnostic::data(1, message)
                    .with_code(Code::BadFraming)
                    .with_repair(Repair::UseLineEnds)
                    .into());
            }
        }
        self.at.record_left = length;
        Ok(())
    }

    /// Removes as many of the head's characters as have arrived.
    pub fn remove_characters(&mut self) -> Result<(), Stop> {
        if self.is_framed() {
            let at_hand = self.at.to_remove.min(self.rest.len() as u64);
            self.advance(at_hand as usize);
            self.at.to_remove = if self.finished { 0 } else { self.at.to_remove - at_hand };
            return if self.at.to_remove > 0 { Err(Stop::NeedBytes) } else { Ok(()) };
        }
        while self.at.to_remove > 0 {
            let Some((symbol, len)) = self.peek()? else { break };
            let width = match symbol {
                Symbol::Char(character) | Symbol::Pair(character, _) => width_of(character, len, self.input.positions),
                _ if self.input.positions == Positions::Bytes => len as u32,
                Symbol::Shift(_) => 0,
                Symbol::Invalid => 1,
            };
            if let Symbol::Shift(shift) = symbol {
                self.at.shift = shift;
            }
            let ends_line = match symbol {
                Symbol::Char('\r') => !matches!(self.symbol_at(len)?, Some((Symbol::Char('\n'), _))),
                other => other == Symbol::Char('\n'),
            };
            self.at.number += u64::from(ends_line && self.input.record_length.is_none());
            self.at.removal_split = u64::from(width) > self.at.to_remove;
            self.at.to_remove = self.at.to_remove.saturating_sub(width.into());
            self.advance(len);
        }
        self.at.to_remove = 0;
        Ok(())
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes..];
        self.at.offset += bytes as u64;
    }

    pub fn skip_bytes(&mut self, count: usize) -> Result<(), Stop> {
        // One byte past the limit is enough for the line to be refused.
        let count = count.min(limits::LINE_BYTES + 1);
        if count <= self.rest.len() {
            self.advance(count);
            return Ok(());
        }
        if !self.finished {
            return Err(Stop::NeedBytes);
        }
        let message = "a printer code announces more data than the file has left. The file is cut off, or is not PCL.";
        Err(Diagnostic::data(self.at.number, message).into())
    }

    #[inline]
    fn symbol_at(&self, offset: usize) -> Result<Option<(Symbol, usize)>, Stop> {
        let bytes = &self.rest[offset..];
        match self.encoding.symbol(bytes, self.at.shift) {
            None if !self.finished => Err(Stop::NeedBytes),
            None if bytes.is_empty() => Ok(None),
            None => Ok(Some((Symbol::Invalid, self.encoding.unit().min(bytes.len())))),
            whole => Ok(whole),
        }
    }

    /// The next symbol, or `None` at the end of the file or its final Ctrl-Z.
    #[inline]
    fn peek(&self) -> Result<Option<(Symbol, usize)>, Stop> {
        match self.symbol_at(0)? {
            Some((Symbol::Char(CTRL_Z), len)) if self.symbol_at(len)?.is_none() => Ok(None),
            other => Ok(other),
        }
    }

    pub fn peek_character(&self) -> Result<Option<char>, Stop> {
        Ok(self.peek()?.map(
            |(symbol, _)| if let Symbol::Char(character) = symbol { character } else { char::REPLACEMENT_CHARACTER },
        ))
    }

    #[inline]
    pub fn take_if(&mut self, wanted: impl Fn(char) -> bool) -> Result<Option<char>, Stop> {
        match self.peek()? {
            Some((Symbol::Char(character), len)) if wanted(character) => {
                self.advance(len);
                Ok(Some(character))
            }
            _ => Ok(None),
        }
    }
}
