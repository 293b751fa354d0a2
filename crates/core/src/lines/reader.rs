//! Reads the lines of one file, from chunks of any size.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use fanfold_mapping::{Input, Positions};
use fanfold_protocol::Diagnostic;

use super::checkpoint::{ByteOrderMark, LineCheckpoint};
use super::length_field::LengthReader;
use super::no_text;
use super::scanner::{Scanner, Stop};
use super::side_by_side::{Columns, Flow, SharedLines};
use crate::encoding::{Encoding, Shift};
use crate::line::{Line, Standing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Line,
    NeedBytes,
    End,
}

/// Reads one file's lines.
///
/// Call [`next`](Self::next) until it needs bytes; then [`feed`](Self::feed) it those at
/// [`wanted_offset`](Self::wanted_offset), or [`finish`](Self::finish). An empty chunk means nothing.
/// A line is read whole or not at all, so chunking cannot change it.
#[derive(Clone, Debug)]
pub struct LineReader {
    pub(super) input: Input,
    pub(super) encoding: Encoding,
    pub(super) at: LineCheckpoint,
    pub(super) buffer: Vec<u8>,
    pub(super) buffer_offset: u64,
    finished: bool,
    /// Whether ASCII is itself, and only a line end ends a line.
    pub(super) has_plain_lines: bool,
    /// Whether, besides, the line last read leaves nothing for the next.
    is_in_plain_body: bool,
    /// The offset to which bytes must be fed before the next line is tried again.
    retry_at: u64,
    /// Whether nothing but a line end or `record_length` shapes a line.
    pub(super) has_runs: bool,
    /// No line that starts at this offset or later is read.
    pub(super) stop: u64,
    pub(super) numbers_by_offset: bool,
    /// A position whose source bytes are wanted, and where in the file they were last found.
    pub(super) probe: Option<u32>,
    probed: Option<Range<u64>>,
    /// In a binary file: positions at which a character is sure to start, whatever bytes stand before.
    pub(crate) anchors: BTreeSet<u32>,
    length: Option<LengthReader>,
    columns: Option<Arc<Columns>>,
    shared: SharedLines,
}

impl LineReader {
    /// Positions in a plain line or a line of a run; the scanner takes longer ones.
    pub(crate) const LONGEST_IN_RUN: usize = 32 << 10;

    pub fn new(input: &Input) -> Result<Self, Diagnostic> {
        input.validate()?;
        let encoding = Encoding::for_label(input.encoding_label())
            .map_err(|what| Diagnostic::mapping(format!("input: {what}")))?;
        let at = LineCheckpoint {
            number: 1,
            to_remove: input.add_characters.min(0).unsigned_abs(),
            added_blanks: input.add_characters.max(0) as u32,
            ..LineCheckpoint::default()
        };
        if input.binary && encoding.unit() > 1 && input.positions != Positions::Bytes {
            return Err(Diagnostic::mapping("input: binary data is counted in bytes; set positions to bytes"));
        }
        let columns = input.side_by_side.as_ref().map(|settings| Columns::new(settings, input).map(Arc::new));
        let columns =
            columns.transpose().map_err(|what| Diagnostic::mapping(format!("input: side_by_side: {what}")))?;
        Ok(Self { columns, ..Self::standing_at(at, input.settled(), encoding, BTreeSet::new()) })
    }

    /// A reader of the same file that starts at `checkpoint`.
    pub fn resume(&self, checkpoint: LineCheckpoint) -> Self {
        let given = checkpoint.pieces_given;
        let at = LineCheckpoint { index: checkpoint.index - u64::from(given), pieces_given: 0, ..checkpoint };
        let mut reader = Self::standing_at(at, self.input.clone(), self.encoding.clone(), self.anchors.clone());
        (reader.columns, reader.shared.given) = (self.columns.clone(), given);
        reader
    }

    fn standing_at(at: LineCheckpoint, input: Input, encoding: Encoding, anchors: BTreeSet<u32>) -> Self {
        let mut reader = Self {
            length: input.length_field.and_then(|field| LengthReader::new(field, &encoding)),
            input,
            encoding,
            at,
            buffer: Vec::new(),
            buffer_offset: at.offset,
            finished: false,
            has_plain_lines: false,
            is_in_plain_body: false,
            retry_at: 0,
            has_runs: false,
            stop: u64::MAX,
            numbers_by_offset: false,
            probe: None,
            probed: None,
            anchors,
            columns: None,
            shared: SharedLines::default(),
        };
        reader.obey_mark();
        reader
    }

    pub fn checkpoint(&self) -> LineCheckpoint {
        let (at, given) = (self.shared.start.unwrap_or(self.at), self.shared.given);
        LineCheckpoint { index: at.index + u64::from(given), pieces_given: given, ..at }
    }

    /// The encoding in force, which a byte-order mark may have changed.
    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    /// How far into the file lines have been read.
    #[inline]
    pub(crate) fn offset(&self) -> u64 {
        self.at.offset
    }

    pub fn wanted_offset(&self) -> u64 {
        self.buffer_offset + self.buffer.len() as u64
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.buffer.drain(..(self.at.offset - self.buffer_offset) as usize);
        self.buffer_offset = self.at.offset;
        self.buffer.extend_from_slice(bytes);
    }

    pub fn finish(&mut self) {
        self.finished = true;
    }

    /// Asks for the source of one position in each line.
    pub fn probe(&mut self, position: u32) {
        (self.probe, self.is_in_plain_body) = (Some(position), false);
    }

    /// The file offset and the bytes of the probed position in the line just read.
    pub fn probed(&self) -> Option<(u64, &[u8])> {
        let source = self.probed.as_ref()?;
        let within = |offset: u64| (offset - self.buffer_offset) as usize;
        Some((source.start, &self.buffer[within(source.start)..within(source.end)]))
    }

    pub fn next(&mut self, line: &mut Line) -> Result<Next, Diagnostic> {
        if self.next_plain(line) {
            return Ok(Next::Line);
        }
        if self.columns.is_some() { self.next_piece(line) } else { self.next_whole(line) }
    }

    #[inline(never)]
    fn next_piece(&mut self, line: &mut Line) -> Result<Next, Diagnostic> {
        let columns = self.columns.clone().expect("the caller has seen them");
        while !self.shared.is_complete {
            let before = self.at;
            let next = self.next_whole(line)?;
            let flow = (next == Next::Line).then(|| columns.flow_at(line, before.is_flowing));
            if next == Next::NeedBytes {
                return Ok(next);
            } else if self.shared.start.is_some() && flow != Some(Flow::GoesOn) {
                // That line is read again once the pieces are given.
                (self.at, self.shared.is_complete) = (before, true);
                continue;
            }
            self.at.is_flowing = flow.is_some_and(|flow| flow != Flow::Across);
            if !self.at.is_flowing {
                return Ok(next);
            }
            self.shared.add(line, before)?;
        }
        self.probed = None;
        if self.shared.give(&columns, line) {
            (self.at.index, self.shared) = (line.index + 1, SharedLines::default());
        }
        Ok(Next::Line)
    }

    #[inline]
    fn next_whole(&mut self, line: &mut Line) -> Result<Next, Diagnostic> {
        if self.wanted_offset() < self.retry_at && !self.finished {
            return Ok(Next::NeedBytes);
        }
        match self.read(line) {
            Ok(()) => {
                self.is_in_plain_body = self.has_plain_lines && self.probe.is_none() && self.is_in_body();
                Ok(Next::Line)
            }
            Err(Stop::NeedBytes) => {
                // A line is read afresh each time, so a long one waits until its bytes have doubled.
                let pending = self.wanted_offset() - self.at.offset;
                if pending > Self::LONGEST_IN_RUN as u64 {
                    self.retry_at = self.stop.min(self.wanted_offset() + pending);
                }
                Ok(Next::NeedBytes)
            }
            Err(Stop::End) => Ok(Next::End),
            Err(Stop::Fatal(error)) if self.numbers_by_offset => Err(error.on_line(self.at.offset)),
            Err(Stop::Fatal(error)) => Err(error),
        }
    }

    fn read(&mut self, line: &mut Line) -> Result<(), Stop> {
        if self.at.mark == ByteOrderMark::Unread || self.at.to_remove > 0 {
            self.read_head()?;
        }
        let LineCheckpoint { index, offset, .. } = self.at;
        if offset >= self.stop {
            return Err(Stop::End);
        }
        if index < self.input.add_lines.max(0).unsigned_abs() {
            *line = Line::from_text("");
            self.probed = None;
        } else {
            let mut scanner = self.scanner();
            let ending = scanner.line(line)?;
            if let Some(control) = self.input.carriage_control {
                scanner.overprints(control, ending, line)?;
            }
            if let Some(delimiter) = self.input.delimiter {
                scanner.cells(delimiter as u8, ending, line)?;
            }
            (self.at, self.probed) = (scanner.at, scanner.probed);
        }
        line.index = index;
        if self.numbers_by_offset {
            line.number = offset;
        }
        line.standing = match index.checked_sub(self.input.lines_removed()) {
            None => Standing::Removed,
            Some(0) if self.input.header => Standing::Header,
            Some(_) => Standing::Body,
        };
        self.at.index = index + 1;
        Ok(())
    }

    /// Reads the next line if it is printable ASCII up to LF or CRLF, which needs no [`Scanner`].
    #[inline(always)]
    pub(crate) fn next_plain(&mut self, line: &mut Line) -> bool {
        if !self.is_in_plain_body || self.at.offset >= self.stop {
            return false;
        }
        let bytes = &self.buffer[(self.at.offset - self.buffer_offset) as usize..];
        let len = line.set_printable_start(&bytes[..bytes.len().min(Self::LONGEST_IN_RUN)]);
        let with_end = match bytes[len..] {
            [b'\n', ..] => len + 1,
            [b'\r', b'\n', ..] => len + 2,
            _ => return false,
        };
        let at = &mut self.at;
        line.number = if self.numbers_by_offset { at.offset } else { at.number };
        (line.index, line.starts_page) = (at.index, std::mem::take(&mut at.page_break));
        (at.offset, at.number, at.index) = (at.offset + with_end as u64, at.number + 1, at.index + 1);
        true
    }

    /// Whether the file's head is past, and nothing of an earlier line bears on the next one's text.
    pub(super) fn is_in_body(&self) -> bool {
        let LineCheckpoint { index, shift, added_blanks, tab_blanks, record_left, column, .. } = self.at;
        let in_body = index >= self.input.lines_in_head();
        let owes_nothing = added_blanks | tab_blanks | record_left == 0 && column | self.at.to_remove == 0;
        in_body && owes_nothing && shift == Shift::default() && !self.at.removal_split
    }

    #[inline]
    fn scanner(&self) -> Scanner<'_> {
        Scanner {
            input: &self.input,
            encoding: &self.encoding,
            rest: &self.buffer[(self.at.offset - self.buffer_offset) as usize..],
            finished: self.finished,
            at: self.at,
            probe: self.probe,
            probed: None,
            anchors: &self.anchors,
            length: self.length.as_ref(),
        }
    }

    /// The byte-order mark, then the characters to remove.
    #[cold]
    fn read_head(&mut self) -> Result<(), Stop> {
        if self.at.mark == ByteOrderMark::Unread {
            if !self.finished && !no_text::can_tell(&self.buffer) {
                return Err(Stop::NeedBytes);
            }
            if let Some(refusal) = no_text::refusal_of_no_text(&self.buffer) {
                return Err(refusal.into());
            }
            (self.at.mark, self.at.offset) = match self.buffer[..] {
                _ if self.input.binary || self.input.record_prefix.is_some() => (ByteOrderMark::Absent, 0),
                _ if self.buffer.len() < 4 && !self.finished => return Err(Stop::NeedBytes),
                [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                    return Err(Diagnostic::data(
                        1,
                        "the file's encoding is UTF-32, which Fanfold does not read. Save it as UTF-8.",
                    )
                    .into());
                }
                [0xEF, 0xBB, 0xBF, ..] => (ByteOrderMark::Utf8, 3),
                [0xFF, 0xFE, ..] => (ByteOrderMark::Utf16Le, 2),
                [0xFE, 0xFF, ..] => (ByteOrderMark::Utf16Be, 2),
                _ => (ByteOrderMark::Absent, 0),
            };
            self.obey_mark();
        }
        let mut scanner = self.scanner();
        let outcome = scanner.remove_characters();
        self.at = scanner.at;
        outcome
    }

    fn obey_mark(&mut self) {
        match self.at.mark {
            ByteOrderMark::Unread | ByteOrderMark::Absent => {}
            ByteOrderMark::Utf8 => self.encoding = Encoding::UTF_8,
            ByteOrderMark::Utf16Le => self.encoding = Encoding::UTF_16LE,
            ByteOrderMark::Utf16Be => self.encoding = Encoding::UTF_16BE,
        }
        let Input { max_line_length, carriage_control, delimiter, .. } = self.input;
        let is_shaped = max_line_length.is_some()
            || carriage_control.is_some()
            || delimiter.is_some()
            || self.input.side_by_side.is_some();
        self.has_plain_lines = !is_shaped && !self.input.has_records() && self.encoding.extends_ascii();
        let is_framed = self.input.binary || self.input.record_prefix.is_some();
        let is_short = self.input.record_length.is_none_or(|length| length as usize <= Self::LONGEST_IN_RUN);
        self.has_runs = !is_shaped && !is_framed && is_short;
    }
}
