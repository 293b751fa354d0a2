//! What all records of a fixed-width output share.

use fanfold_mapping::{Mapping, Positions, RecordPrefix};
use fanfold_values::Misfit;

use crate::encoding::Encoding;
use crate::line::width_of;

/// Characters of a value that a reject keeps for its message.
pub const QUOTED: usize = 50;

/// What all records share: how text is encoded and counted, and what stands around it.
#[derive(Clone, Debug)]
pub struct Frame {
    pub encoding: Encoding,
    pub positions: Positions,
    pub pad: Pad,
    pub blank: Pad,
    pub prefix: Option<RecordPrefix>,
    pub line_end: Vec<u8>,
    /// Whether a record that was read with EBCDIC's new line keeps it, since no line end is asked for.
    pub keeps_new_line: bool,
    pub length: Option<u32>,
    /// Whether any byte may stand in a record.
    pub is_raw: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Pad {
    pub bytes: Vec<u8>,
    pub width: u32,
    pub is_digit: bool,
}

impl Frame {
    pub fn new(mapping: &Mapping, encoding: &Encoding) -> Result<Self, String> {
        let (prefix, end) = mapping.output_framing();
        let mut line_end = Vec::new();
        encoding.encode(end.text(), &mut line_end).map_err(|_| "the encoding has no line end")?;
        let mut frame = Self {
            encoding: encoding.clone(),
            positions: mapping.output_positions(),
            pad: Pad::default(),
            blank: Pad::default(),
            length: mapping.output_length(),
            is_raw: mapping.writes_binary() && line_end.is_empty(),
            keeps_new_line: encoding.is_ebcdic() && mapping.output.line_end.is_none() && !line_end.is_empty(),
            prefix,
            line_end,
        };
        if mapping.output.bom && (prefix.is_some() || mapping.writes_binary()) {
            return Err("a byte-order mark would be read as data in these records; take bom away".into());
        }
        (frame.blank, frame.pad) = (frame.pad_of(' ')?, frame.pad_of(mapping.output.pad.unwrap_or(' '))?);
        Ok(frame)
    }

    /// For a field with an encoding of its own, which counts bytes.
    pub fn in_encoding(&self, encoding: Encoding) -> Result<Self, String> {
        let frame = Self { encoding, positions: Positions::Bytes, ..self.clone() };
        Ok(Self { blank: frame.pad_of(' ')?, ..frame })
    }

    pub fn pad_of(&self, pad: char) -> Result<Pad, String> {
        let mut bytes = Vec::new();
        let width = self.push(pad.encode_utf8(&mut [0; 4]), &mut bytes).ok().filter(|width| *width > 0);
        Ok(Pad {
            width: width.ok_or(format!("“{}” cannot pad in {}", pad.escape_debug(), self.encoding.name()))?,
            is_digit: pad.is_ascii_digit(),
            bytes,
        })
    }

    /// Appends a text, and gives the positions that it takes.
    #[inline]
    pub fn push(&self, text: &str, out: &mut Vec<u8>) -> Result<u32, Misfit> {
        let start = out.len();
        let is_plain = fanfold_values::scan::printable_prefix(text.as_bytes()) == text.len();
        let ends_line = |c: char| matches!(c, '\n' | '\r' | '\x0C') || (c == '\u{85}' && self.encoding.is_ebcdic());
        if !is_plain && !self.is_raw && text.contains(ends_line) {
            return Err(Misfit::LineEnd);
        }
        self.encoding.encode(text, out).map_err(Misfit::Lacks)?;
        Ok(match self.positions {
            Positions::Bytes => (out.len() - start) as u32,
            _ if is_plain => text.len() as u32,
            unit => text.chars().map(|character| width_of(character, 0, unit)).sum(),
        })
    }

    /// Puts `width` positions of padding at `at`. Blanks take what a wide pad leaves.
    pub fn fill(&self, pad: &Pad, width: u32, at: usize, out: &mut Vec<u8>) {
        let end = out.len();
        match pad.bytes[..] {
            [byte] => out.resize(end + width as usize, byte),
            _ => {
                (0..width / pad.width).for_each(|_| out.extend_from_slice(&pad.bytes));
                (0..width % pad.width / self.blank.width).for_each(|_| out.extend_from_slice(&self.blank.bytes));
            }
        }
        out[at..].rotate_left(end - at);
    }

    /// Appends a packed field that holds nothing.
    pub fn push_blank_bytes(&self, count: usize, out: &mut Vec<u8>) {
        out.resize(out.len() + count, self.encoding.blank_byte());
    }

    /// Appends a record whose text `write` appends, giving its positions. After a failure, `out` is as it was.
    pub fn record<E>(
        &self,
        out: &mut Vec<u8>,
        write: impl FnOnce(&mut Vec<u8>) -> Result<u32, E>,
        too_long: impl Fn(Misfit) -> E,
    ) -> Result<(), E> {
        let start = out.len();
        out.extend(self.prefix.map(|_| [0; RecordPrefix::BYTES]).into_iter().flatten());
        let outcome = write(out).and_then(|width| {
            let room = self.length.unwrap_or(width).checked_sub(width);
            self.fill(&self.pad, room.ok_or_else(|| too_long(Misfit::TooLong { needs: width }))?, out.len(), out);
            if let Some(form) = self.prefix {
                let prefix =
                    form.write(out.len() - start - RecordPrefix::BYTES).ok_or_else(|| too_long(Misfit::PastPrefix))?;
                out[start..][..prefix.len()].copy_from_slice(&prefix);
            }
            out.extend_from_slice(&self.line_end);
            Ok(())
        });
        outcome.inspect_err(|_| out.truncate(start))
    }
}
