//! Puts a changed value into a record that is otherwise written as it was read.

use fanfold_mapping::{Field, Mapping, Positions, RecordPrefix, Writing};
use fanfold_protocol::{Code, Diagnostic};
use fanfold_values::{Column, Misfit, Printed};

use super::fields::FieldWriter;
use super::frame::Frame;
use crate::encoding::{Encoding, Shift, Symbol};
use crate::line::width_of;
use crate::misfit::misfit_reason;

pub struct Patch {
    frame: Frame,
    writer: FieldWriter,
    /// For a number: the writer for where the old value was filled with zeros.
    zero_filling: Option<FieldWriter>,
}

impl Patch {
    /// `column` has the new values for `field`.
    pub fn new(mapping: &Mapping, field: &Field, column: &Column) -> Result<Self, String> {
        let frame = Frame::new(mapping, &Encoding::for_label(mapping.output.encoding_label())?)?;
        let field = field.for_writing().with_writing(|writing| Writing {
            column: Some(column.name.clone()),
            text: None,
            ..writing
        });
        let writer = |pad| FieldWriter::new(0, &field, pad, std::slice::from_ref(column), &frame);
        let is_printed_number = field.field_type.is_number() && field.notation.storage.is_none();
        Ok(Self { writer: writer(None)?, zero_filling: writer(Some('0')).ok().filter(|_| is_printed_number), frame })
    }

    /// Appends the record with the new value, or says why that does not fit.
    pub fn apply(&self, record: &[u8], value: &str, out: &mut Vec<u8>) -> Result<(), Diagnostic> {
        let (frame, range) = (&self.frame, &self.writer.range);
        let record = &record[frame.prefix.map_or(0, |_| RecordPrefix::BYTES)..record.len() - frame.line_end.len()];
        let [(start, reached), (end, _), (_, width)] =
            [range.start, range.end, u32::MAX].map(|position| self.find(record, position));
        let mut old = Vec::new();
        let is_zero_filled = frame.encoding.decode(&record[start..end], &mut old).is_ok()
            && matches!(old[..], [b'0', b'0'..=b'9', ..] | [b'-' | b'+', b'0', b'0'..=b'9', ..]);
        let writer = self.zero_filling.as_ref().filter(|_| is_zero_filled).unwrap_or(&self.writer);
        let patched = |out: &mut Vec<u8>| {
            out.extend_from_slice(&record[..start]);
            frame.fill(&frame.blank, range.start.saturating_sub(reached), out.len(), out);
            writer.write(Some(value), frame, &mut Printed::default(), out)?;
            out.extend_from_slice(&record[end..]);
            Ok::<_, Misfit>(width.max(range.end))
        };
        frame.record(out, patched, |why| why).map_err(|why| {
            let (what, repair) = misfit_reason(why, value, Some(&writer.field));
            repair.into_iter().fold(Diagnostic::reject(Code::DoesNotFit, what), Diagnostic::with_repair)
        })
    }

    /// The offset of a position in a record, or of its end; and the position that is there.
    fn find(&self, record: &[u8], position: u32) -> (usize, u32) {
        let (encoding, unit) = (&self.frame.encoding, self.frame.positions);
        let (mut offset, mut reached, mut shift) = (0, 0, Shift::default());
        let mut form_feed = Vec::new();
        // One that starts a page takes no position.
        if !self.frame.line_end.is_empty()
            && encoding.encode("\x0C", &mut form_feed).is_ok()
            && record.starts_with(&form_feed)
        {
            offset = form_feed.len();
        }
        while reached < position && offset < record.len() {
            let symbol = encoding.symbol(&record[offset..], shift).filter(|_| unit != Positions::Bytes);
            let (symbol, len) = symbol.unwrap_or((Symbol::Invalid, 1));
            match symbol {
                Symbol::Char(character) | Symbol::Pair(character, _) => reached += width_of(character, len, unit),
                Symbol::Shift(new) => shift = new,
                Symbol::Invalid => reached += 1,
            }
            offset += len;
        }
        (offset, reached)
    }
}
