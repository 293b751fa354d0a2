//! A rejected line, as a list of rejects has it.

use fanfold_mapping::{DocumentSettings, Unread, hex};
use fanfold_protocol::Reject;

use crate::batch::Batch;
use crate::fault::{Cause, Fault};
use crate::program::Program;

impl Program {
    pub fn document(&self) -> DocumentSettings {
        self.input.document()
    }

    /// What a byte that cannot be decoded stands for, if the file is a document.
    pub(crate) fn unread(&self, byte: u8) -> Option<Unread> {
        Unread::of(byte).filter(|_| self.document() != DocumentSettings::default())
    }

    /// A binary record is listed by its `raw` bytes, which its text would not give back.
    pub(crate) fn reject(
        &self,
        fault: &Fault,
        file: &str,
        (line, page, wrapped_at): (u64, u64, u64),
        text: &str,
        raw: &[u8],
    ) -> Reject {
        // A missing total's field is the total's, and would mislead beside this line's number.
        let field = match fault.cause {
            Cause::NoTotal { .. } => None,
            Cause::Unfit { place: Some(place), .. } => self.output_field(place),
            _ => fault.field_in(self),
        };
        let mut why =
            fault.diagnostic(text, self).in_file(file).on_line(line).in_field(field.map(|field| field.name.as_str()));
        if field.is_some()
            && fault.field.is_some_and(|(record_type, _)| {
                self.types[usize::from(record_type)].line_owner != usize::from(record_type)
            })
        {
            why.message = format!("in its occurrence at position {}, {}", fault.positions.start + 1, why.message);
        }
        if wrapped_at > 0 {
            why.message = format!("in its piece from position {}, {}", wrapped_at + 1, why.message);
        }
        if self.input.pdf.is_some() && page > 0 {
            why.message = format!("on page {page}, {}", why.message);
        }
        Reject { why, text: if raw.is_empty() { text.into() } else { hex(raw) } }
    }
}

impl Batch {
    /// The line at a place in `lines`, if it is a reject.
    pub fn reject(&self, place: usize, program: &Program, file: &str) -> Option<Reject> {
        let line = &self.lines[place];
        let fault = self.faults_of(line).next()?;
        let wrap = self.wraps.binary_search_by_key(&place, |(place, _)| *place);
        let wrapped_at = wrap.map_or(0, |nth| self.wraps[nth].1);
        let text = String::from_utf8_lossy(&self.text[line.text.range()]);
        Some(program.reject(fault, file, (line.number, line.page, wrapped_at), &text, self.bytes_of(place)))
    }

    /// Those of all lines.
    pub fn rejects(&self, program: &Program, file: &str) -> Vec<Reject> {
        if !self.has_rejects() {
            return Vec::new();
        }
        (0..self.lines.len()).filter_map(|place| self.reject(place, program, file)).collect()
    }
}
