//! Records that are counted out in bytes before any is read as text: behind a length prefix, or in a binary file.

use std::ops::Range;

use fanfold_mapping::RecordPrefix;
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::scanner::{Ending, Scanner, Stop};
use crate::encoding::{Shift, Symbol};
use crate::fault::{Cause, hex};
use crate::line::Line;

impl Scanner<'_> {
    #[inline]
    pub fn is_framed(&self) -> bool {
        self.input.binary || self.input.record_prefix.is_some()
    }

    pub fn fill_framed(&mut self, line: &mut Line) -> Result<Ending, Stop> {
        let data = match self.input.record_prefix {
            Some(form) => self.prefixed(form)?,
            None => self.counted()?,
        };
        self.advance(data.start);
        let record = &self.rest[..data.len()];
        if self.input.binary {
            self.fill_binary(record, line);
        } else {
            let mut inner = Scanner { rest: record, finished: true, probed: None, ..*self };
            inner.at.record_left = u32::MAX;
            match inner.fill(line) {
                Ok(_) | Err(Stop::End) => self.probed = inner.probed,
                Err(other) => return Err(other),
            }
        }
        if self.input.record_length.is_some_and(|length| line.width < length) {
            line.mark_flaw(Cause::ShortRecord { has: line.width }, 0);
        }
        self.advance(record.len());
        self.at.number += 1;
        Ok(Ending::Whole)
    }

    /// The character that the next line starts with.
    pub fn next_line_start(&self) -> Result<Option<char>, Stop> {
        match self.input.record_prefix.map(|form| self.prefixed(form)) {
            None => self.peek_character(),
            Some(Ok(data)) => {
                Scanner { rest: &self.rest[data], finished: true, probed: None, ..*self }.peek_character()
            }
            Some(Err(Stop::NeedBytes)) => Err(Stop::NeedBytes),
            // A damaged prefix is reported when its turn comes.
            Some(Err(_)) => Ok(None),
        }
    }

    fn counted(&self) -> Result<Range<usize>, Stop> {
        let length = self.input.record_length.unwrap_or(1) as usize;
        match self.rest {
            whole if whole.len() >= length => Ok(0..length),
            _ if !self.finished => Err(Stop::NeedBytes),
            [] | b"\n" | b"\r\n" => Err(Stop::End),
            [0x15 | 0x25] if self.encoding.is_ebcdic() => Err(Stop::End),
            tail => Ok(0..tail.len()),
        }
    }

    /// Where in the bytes ahead the next record's data is.
    fn prefixed(&self, form: RecordPrefix) -> Result<Range<usize>, Stop> {
        let fault = |what: String| {
            Diagnostic::data(self.at.number, format!("at byte offset {}, {what}", self.at.offset))
                .with_code(Code::BadFraming)
        };
        let refuse = |what: String| Stop::from(fault(what));
        let cut_off = |what: String| match self.finished {
            true => fault(what + ".").with_repair(Repair::CheckRecordPrefix).into(),
            false => Stop::NeedBytes,
        };
        let prefix = match self.rest.first_chunk() {
            Some(prefix) => *prefix,
            None if self.finished && self.rest.is_empty() => return Err(Stop::End),
            None => return Err(cut_off("the file ends inside a length prefix".into())),
        };
        let length = form.read(prefix).ok_or_else(|| match prefix {
            [_, _, 1..=3, 0] if form == RecordPrefix::Rdw => refuse(
                "the record is spanned over several segments (RECFM=VBS), which Fanfold does not read. Copy the data set to RECFM=VB first.".into(),
            ),
            _ => fault(format!("the bytes {} are no length prefix.", hex(&prefix))).with_repair(Repair::CheckTransfer).into(),
        })?;
        let data = RecordPrefix::BYTES..RecordPrefix::BYTES + length;
        let left = self.rest.len() - data.start;
        let record = self
            .rest
            .get(data.clone())
            .ok_or_else(|| cut_off(format!("the prefix announces {length} bytes, but {left} are left")))?;
        if self.at.number == 1 && form == RecordPrefix::Rdw && is_block(record) {
            return Err(refuse(
                "the file is blocked: a block descriptor (BDW) stands before the records' own. Transfer it with the RDW option, which leaves those out.".into(),
            ));
        }
        Ok(data)
    }

    /// The text is for matching and showing. Fields are cut from the bytes, so nothing in it is a flaw.
    fn fill_binary(&mut self, record: &[u8], line: &mut Line) {
        line.raw.clear();
        line.raw.extend_from_slice(record);
        loop {
            line.width +=
                self.encoding.copy_printable(&record[line.width as usize..], Shift::default(), &mut line.text) as u32;
            let at = line.width;
            let swallows_anchor = |len: usize| self.anchors.range(at + 1..at + len as u32).next().is_some();
            match self.encoding.symbol(&record[at as usize..], Shift::default()) {
                Some((Symbol::Char(character), len)) if len == 1 || !swallows_anchor(len) => {
                    line.push(character, len as u32)
                }
                _ if at as usize == record.len() => break,
                _ => line.push(char::REPLACEMENT_CHARACTER, 1),
            }
        }
        let probe = self.probe.filter(|&probe| probe < line.width).map(|probe| self.at.offset + u64::from(probe));
        self.probed = probe.map(|offset| offset..offset + 1);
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
