//! Records that are counted out in bytes before any is read as text: by a length that they state, or in a binary file.

use std::borrow::Cow;

use fanfold_mapping::RecordPrefix;
use fanfold_protocol::{Code, Diagnostic};

use super::scanner::{Ending, Scanner, Stop};
use crate::encoding::{Encoding, Shift, Symbol};
use crate::fault::Cause;
use crate::line::Line;

impl<'a> Scanner<'a> {
    #[inline]
    pub fn is_framed(&self) -> bool {
        self.input.binary || self.input.record_prefix.is_some()
    }

    pub fn fill_framed(&mut self, line: &mut Line) -> Result<Ending, Stop> {
        let (record, offset) = if self.input.states_lengths() { self.take_measured()? } else { self.take_counted()? };
        let is_unblocked = self.input.record_prefix == Some(RecordPrefix::Rdw) && self.input.block_prefix.is_none();
        if self.at.number == 1 && is_unblocked && is_block(&record) {
            let what = "the file is blocked: a block descriptor (BDW) stands before the records' own. Set block_prefix to rdw.";
            return Err(Diagnostic::data(1, what).with_code(Code::BadFraming).into());
        }
        if self.input.binary {
            self.fill_binary(&record, line);
            self.probed =
                self.probe.filter(|&probe| probe < line.width).map(u64::from).map(|at| offset + at..offset + at + 1);
        } else {
            let mut inner = Scanner { rest: &record, finished: true, probed: None, ..*self };
            (inner.at.offset, inner.at.record_left) = (offset, u32::MAX);
            match inner.fill(line) {
                Ok(_) | Err(Stop::End) => self.probed = inner.probed,
                Err(other) => return Err(other),
            }
        }
        if matches!(record, Cow::Owned(_)) {
            // The segments' prefixes stand between its positions.
            self.probed = None;
        }
        if self.input.record_length.is_some_and(|length| line.width < length) {
            line.mark_flaw(Cause::ShortRecord { has: line.width }, 0);
        }
        self.at.number += 1;
        Ok(Ending::Whole)
    }

    /// The character that the next line starts with.
    pub fn next_line_start(&self) -> Result<Option<char>, Stop> {
        if !self.input.states_lengths() {
            return self.peek_character();
        }
        match (Scanner { probed: None, ..*self }).take_measured() {
            Ok((record, _)) => Scanner { rest: &record, finished: true, probed: None, ..*self }.peek_character(),
            Err(Stop::NeedBytes) => Err(Stop::NeedBytes),
            // A damaged prefix is reported when its turn comes.
            Err(_) => Ok(None),
        }
    }

    /// As [`take_measured`](Self::take_measured), for records of one length.
    fn take_counted(&mut self) -> Result<(Cow<'a, [u8]>, u64), Stop> {
        let (length, offset) = (self.input.record_length.unwrap_or(1) as usize, self.at.offset);
        let record = match self.rest {
            whole if whole.len() >= length => &whole[..length],
            _ if !self.finished => return Err(Stop::NeedBytes),
            [] | b"\n" | b"\r\n" => return Err(Stop::End),
            [Encoding::NEW_LINE | Encoding::LINE_FEED] if self.encoding.is_ebcdic() => return Err(Stop::End),
            tail => tail,
        };
        self.advance(record.len());
        Ok((Cow::Borrowed(record), offset))
    }

    /// The text is for matching and showing. Fields are cut from the bytes, so nothing in it is a flaw.
    fn fill_binary(&self, record: &[u8], line: &mut Line) {
        line.raw.clear();
        line.raw.extend_from_slice(record);
        let mut shift = Shift::None;
        loop {
            if shift != Shift::None && self.anchors.contains(&line.width) {
                shift = Shift::None;
            }
            line.width += self.encoding.copy_printable(&record[line.width as usize..], shift, &mut line.text) as u32;
            let at = line.width;
            let swallows_anchor = |len: usize| self.anchors.range(at + 1..at + len as u32).next().is_some();
            match self.encoding.symbol(&record[at as usize..], shift) {
                Some((Symbol::Char(character), len)) if len == 1 || !swallows_anchor(len) => {
                    line.push(character, len as u32)
                }
                Some((Symbol::Shift(new), 1)) => {
                    shift = new;
                    line.push(' ', 1);
                }
                _ if at as usize == record.len() => break,
                _ => {
                    // What looked like a shift was a byte of a number.
                    shift = Shift::None;
                    line.push(char::REPLACEMENT_CHARACTER, 1);
                }
            }
        }
    }
}

/// Whether the bytes are nothing but records behind descriptors.
fn is_block(mut bytes: &[u8]) -> bool {
    while let Some((prefix, after)) = bytes.split_first_chunk()
        && let Some(rest) = RecordPrefix::Rdw.read(*prefix).and_then(|length| after.get(length..))
    {
        if rest.is_empty() {
            return true;
        }
        bytes = rest;
    }
    false
}
