//! Finds the next record of a file whose records say how long they are: by a prefix or a field, and perhaps in blocks.

use std::borrow::Cow;
use std::ops::Range;

use fanfold_mapping::{RecordPrefix, hex, limits};
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::length_field::LengthReader;
use super::scanner::{Scanner, Stop};

/// In the third byte of a z/OS descriptor: that more segments follow, and that others went before.
const CONTINUES: u8 = 1;
const CONTINUED: u8 = 2;

impl<'a> Scanner<'a> {
    /// Passes the next record, and gives its data with the file offset at which that starts.
    pub fn take_measured(&mut self) -> Result<(Cow<'a, [u8]>, u64), Stop> {
        let (first, mut place) = self.take_segment(0)?;
        let (mut record, offset) = (Cow::Borrowed(first), self.at.offset - first.len() as u64);
        while place & CONTINUES != 0 {
            if record.len() > limits::LINE_BYTES {
                return Err(self
                    .misframed(format!("a spanned record is longer than {} bytes.", limits::LINE_BYTES))
                    .into());
            }
            let (segment, next) = self.take_segment(CONTINUED).map_err(|stop| match stop {
                Stop::End => self.cut_off("the file ends inside a spanned record".into()),
                other => other,
            })?;
            record.to_mut().extend_from_slice(segment);
            place = next;
        }
        Ok((record, offset))
    }

    /// Passes a record or a piece of one, and says which piece it is. `follows` is [`CONTINUED`] inside a record.
    fn take_segment(&mut self, follows: u8) -> Result<(&'a [u8], u8), Stop> {
        while let Some(form) = self.input.block_prefix.filter(|_| self.at.block_left == 0) {
            self.at.block_left = self.take_block_prefix(form)?;
        }
        if self.finished && self.rest.is_empty() {
            return Err(match self.at.block_left {
                0 => Stop::End,
                left => self.cut_off(format!("the file ends {left} bytes before its last block does")),
            });
        }
        let (data, place) = match (self.input.record_prefix, self.length) {
            (Some(form), _) => self.behind_prefix(form, follows)?,
            (None, Some(field)) => (0..self.length_in(field)?, 0),
            (None, None) => return Err(Stop::End),
        };
        if self.input.block_prefix.is_some() {
            let left = self.at.block_left.checked_sub(data.end as u32);
            let past_block = || self.misframed(format!("a record of {} bytes runs past its block's end.", data.len()));
            self.at.block_left = left.ok_or_else(|| past_block().with_repair(Repair::CheckTransfer))?;
        }
        let Some(segment) = self.rest.get(data.clone()) else {
            let (announced, left) = (data.len(), self.rest.len() - data.start);
            let source = if self.length.is_some() { "length field" } else { "prefix" };
            return Err(self.cut_off(format!("the {source} announces {announced} bytes, but {left} are left")));
        };
        self.advance(data.end);
        Ok((segment, place))
    }

    /// Gives the bytes of records in the block.
    fn take_block_prefix(&mut self, form: RecordPrefix) -> Result<u32, Stop> {
        if self.finished && self.rest.is_empty() {
            return Err(Stop::End);
        }
        let prefix = self.prefix()?;
        let length = match u32::from_be_bytes(prefix).checked_sub(1 << 31) {
            // A large block, as on tape, has its first bit set and its length in the other 31.
            Some(length) if form == RecordPrefix::Rdw => length.checked_sub(RecordPrefix::BYTES as u32),
            _ => form.read(prefix).map(|length| length as u32),
        };
        let length = length.ok_or_else(|| self.no_length(&prefix, "block prefix"))?;
        self.advance(RecordPrefix::BYTES);
        Ok(length)
    }

    /// Where in the bytes ahead the data is, and which piece of its record.
    fn behind_prefix(&self, form: RecordPrefix, follows: u8) -> Result<(Range<usize>, u8), Stop> {
        let prefix = self.prefix()?;
        let place = if form == RecordPrefix::Rdw { prefix[2] & (CONTINUES | CONTINUED) } else { 0 };
        let length = form.read([prefix[0], prefix[1], prefix[2] - place, prefix[3]]);
        let length = length.ok_or_else(|| self.no_length(&prefix, "length prefix"))?;
        if place & CONTINUED != follows {
            let lost = if follows == 0 { "first" } else { "last" };
            let what = format!("a spanned record lacks its {lost} segment.");
            return Err(self.misframed(what).with_repair(Repair::CheckTransfer).into());
        }
        Ok((RecordPrefix::BYTES..RecordPrefix::BYTES + length, place))
    }

    fn prefix(&self) -> Result<[u8; RecordPrefix::BYTES], Stop> {
        self.rest.first_chunk().copied().ok_or_else(|| self.cut_off("the file ends inside a length prefix".into()))
    }

    fn length_in(&self, field: &LengthReader) -> Result<usize, Stop> {
        let ends_early = || self.cut_off("the file ends inside a length field".into());
        let bytes = self.rest.get(field.range.clone()).ok_or_else(ends_early)?;
        field.read(bytes, self.encoding).ok_or_else(|| self.no_length(bytes, "record length"))
    }

    fn misframed(&self, what: String) -> Diagnostic {
        Diagnostic::data(self.at.number, format!("at byte offset {}, {what}", self.at.offset))
            .with_code(Code::BadFraming)
    }

    fn no_length(&self, bytes: &[u8], wanted: &str) -> Stop {
        self.misframed(format!("the bytes {} are no {wanted}.", hex(bytes))).with_repair(Repair::CheckTransfer).into()
    }

    /// For bytes that are missing, or have not yet arrived.
    fn cut_off(&self, what: String) -> Stop {
        if !self.finished {
            return Stop::NeedBytes;
        }
        self.misframed(what + ".").with_repair(Repair::CheckRecordPrefix).into()
    }
}
