//! Places in the middle of a file at which one reader can stop and another start.

use fanfold_mapping::Positions;

use super::checkpoint::LineCheckpoint;
use super::reader::LineReader;
use crate::encoding::{Shift, Symbol};

impl LineReader {
    /// Why no cut can be told from the bytes around it, if none can.
    pub fn why_uncuttable(&self) -> Option<&'static str> {
        let (input, has_length) = (&self.input, self.input.record_length.is_some());
        let counts_bytes = match input.positions {
            Positions::Bytes => true,
            Positions::Characters => self.encoding.is_single_byte(),
            Positions::Cells => false,
        };
        let reasons = [
            (input.delimiter.is_some(), "in a delimited file a line end may stand inside a quoted value"),
            (input.record_prefix.is_some(), "with record_prefix only the record before tells where one starts"),
            (input.length_field.is_some(), "with length_field only the record before tells where one starts"),
            (input.carriage_control.is_some(), "with carriage_control a line may overprint the one before"),
            (input.printer_codes.is_some(), "with printer_codes a line end may stand inside a code's data"),
            (has_length && !counts_bytes, "record_length does not count bytes (positions can make it)"),
            (
                has_length && self.encoding.has_shifts(),
                "a record may start under the escape sequence of the one before",
            ),
            (has_length && input.max_line_length.is_some(), "max_line_length wraps the records"),
        ];
        reasons.into_iter().find_map(|(holds, why)| holds.then_some(why))
    }

    /// Where the reader stands, if a reader that starts at any later cut would stand the same way.
    pub fn first_cut(&self) -> Option<LineCheckpoint> {
        // The first line of the body starts a page, and the second record is tested for a line end before it.
        let is_past_head = self.at.index > self.input.lines_in_head() && self.at.number > 2 && self.at.offset > 0;
        (is_past_head && self.is_in_body() && !self.at.page_break).then_some(self.at)
    }

    /// For a reader at its [first cut](Self::first_cut): the first cut after `offset`, if `bytes`, which stand
    /// there, show it. They must reach a character past it.
    pub fn cut_after(&self, offset: u64, bytes: &[u8]) -> Option<u64> {
        let into_body = offset - self.at.offset;
        if let Some(length) = self.input.record_length.map(u64::from) {
            return Some(offset + length - into_body % length);
        }
        // No encoding has the bytes of a line end inside another character.
        let unit = self.encoding.unit();
        let symbol = |at: usize| Some(self.encoding.symbol(bytes.get(at..at + unit)?, Shift::default())?.0);
        let ends_line = |at: &usize| match symbol(*at) {
            Some(Symbol::Char('\r')) => symbol(at + unit) != Some(Symbol::Char('\n')),
            other => other == Some(Symbol::Char('\n')),
        };
        let mut starts = ((into_body % unit as u64) as usize..(bytes.len() + 1).saturating_sub(2 * unit)).step_by(unit);
        starts.find(ends_line).map(|at| offset + (at + unit) as u64)
    }

    /// Ends the reading at a cut.
    pub fn stop_at(&mut self, offset: u64) {
        self.stop = offset;
    }

    /// Whether the last line that it gives is the file's.
    pub(crate) fn reads_to_end(&self) -> bool {
        self.stop == u64::MAX
    }

    /// Gives each line the offset of its first byte as its number.
    pub fn number_by_offset(&mut self) {
        self.numbers_by_offset = true;
    }

    /// Takes over the memory of another reader, before any bytes are fed.
    pub(crate) fn reuse(&mut self, spent: Self) {
        self.buffer = spent.buffer;
        self.buffer.clear();
    }
}
