//! Cuts a value into fields, as if it were a line.

use fanfold_mapping::{Field, Input, Mapping, Positions, Record};
use fanfold_protocol::Diagnostic;

use crate::encoding::Encoding;
use crate::fault::Cause;
use crate::line::{Line, width_of};
use crate::program::Program;

pub struct Splitter {
    program: Program,
    encoding: Encoding,
    line: Line,
    buffers: (Vec<u8>, Vec<u8>),
}

impl Splitter {
    /// Positions count what those of `input` do.
    pub fn new(fields: &[Field], input: &Input) -> Result<Self, Diagnostic> {
        let input = Input { encoding: input.encoding.clone(), positions: input.positions, ..Input::default() };
        let program =
            Program::new(&Mapping { input, records: vec![Record::new("split", fields.into())], ..Mapping::default() })?;
        Ok(Self {
            encoding: program.lines.encoding().clone(),
            program,
            line: Line::default(),
            buffers: Default::default(),
        })
    }

    /// Gives `take` the value of each field that is not skipped, up to one that is at fault.
    pub fn split(&mut self, text: &str, mut take: impl FnMut(&[u8])) -> Result<(), Diagnostic> {
        let (line, (value, spare), unit) = (&mut self.line, &mut self.buffers, self.program.input.positions);
        line.clear_text();
        for character in text.chars() {
            spare.clear();
            if unit == Positions::Bytes && self.encoding.encode(character.encode_utf8(&mut [0; 4]), spare).is_err() {
                spare.push(b'?');
            }
            line.push(character, width_of(character, spare.len(), unit));
        }
        line.seal();
        for (place, field) in
            self.program.types[0].fields.iter().enumerate().filter(|(_, field)| field.column.is_some())
        {
            let Some(span) = &field.span else { continue };
            let read = field.read_alone(line, span.clone(), value, spare);
            match read.and_then(|value| {
                if value.is_empty() && field.source.required { Err(Cause::Required) } else { Ok(value) }
            }) {
                Ok(value) => take(value),
                Err(cause) => {
                    let reason = field.fault(cause, 0, place, line, span.clone()).diagnostic(text, &self.program);
                    return Err(reason.in_field(Some(&field.source.name)));
                }
            }
        }
        Ok(())
    }
}
