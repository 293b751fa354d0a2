//! Fixed width. The reader has made the rows' records, since it must reject those that do not fit.

use fanfold_core::{Batch, Program, Scratch};
use fanfold_mapping::Mapping;
use fanfold_protocol::Diagnostic;

use crate::controls::Controls;
use crate::spool::Spool;
use crate::transcoder::Transcoder;
use crate::writer::Writer;

pub struct Fixed {
    /// The byte-order mark, until it is written.
    bom: Vec<u8>,
    controls: Option<Controls>,
    needs_headers: bool,
    /// The column names and the records, while the header records wait for their totals.
    body: Spool,
}

impl Fixed {
    pub fn new(mapping: &Mapping, program: &Program) -> Result<Self, Diagnostic> {
        let (mut bom, mut body) = (Vec::new(), Spool::default());
        Transcoder::new(&mapping.output)?.write(&mut bom, |_| Ok(()))?;
        body.tail.extend_from_slice(program.fixed_header());
        Ok(Self { bom, controls: Controls::new(mapping)?, needs_headers: true, body })
    }

    fn start(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        if std::mem::take(&mut self.needs_headers) {
            out.tail.append(&mut self.bom);
            if let Some(controls) = &self.controls {
                controls.write_headers(&mut out.tail)?;
            }
            out.append(&mut self.body, scratch)?;
        }
        Ok(())
    }
}

impl Writer for Fixed {
    fn write(&mut self, batch: &Batch, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        if let Some(controls) = &mut self.controls {
            controls.add(batch)?;
        }
        if self.controls.as_ref().is_some_and(Controls::headers_need_rows) {
            batch.fixed_records().for_each(|record| self.body.tail.extend_from_slice(record));
            return self.body.park(scratch);
        }
        self.start(out, scratch)?;
        batch.fixed_records().for_each(|record| out.tail.extend_from_slice(record));
        Ok(())
    }

    fn finish(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.start(out, scratch)?;
        if let Some(controls) = &self.controls {
            controls.write_trailers(&mut out.tail)?;
        }
        Ok(())
    }
}
