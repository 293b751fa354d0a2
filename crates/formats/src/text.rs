//! Plain text: the lines as `input` leaves them.

use fanfold_core::{Batch, Fate, Scratch};
use fanfold_mapping::Output;
use fanfold_protocol::Diagnostic;

use crate::spool::Spool;
use crate::transcoder::Transcoder;
use crate::writer::Writer;

pub struct Text {
    line_end: &'static str,
    transcoder: Transcoder,
}

impl Text {
    pub fn new(output: &Output) -> Result<Self, Diagnostic> {
        Ok(Self { line_end: output.line_end.unwrap_or_default().text(), transcoder: Transcoder::new(output)? })
    }
}

impl Writer for Text {
    fn write(&mut self, batch: &Batch, out: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        self.transcoder.write(&mut out.tail, |out| {
            for line in batch.lines.iter().filter(|line| line.fate == Fate::Row) {
                batch.text_of(line).append_to(out);
                out.extend_from_slice(self.line_end.as_bytes());
            }
            Ok(())
        })
    }

    fn finish(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.write(&Batch::default(), out, scratch)
    }
}
