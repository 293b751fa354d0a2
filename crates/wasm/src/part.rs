//! One share of a file, for one of several workers.

use fanfold_engine as engine;
use fanfold_protocol::{Diagnostic, DiagnosticKind};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A file that can be read anywhere without waiting.
    pub type PartSource;

    #[wasm_bindgen(method, getter, js_name = size)]
    fn bytes_in_all(this: &PartSource) -> f64;

    #[wasm_bindgen(method, catch)]
    fn take(this: &PartSource, buffer: &mut [u8], offset: f64) -> Result<usize, js_sys::Error>;
}

impl engine::Bytes for PartSource {
    fn size(&mut self, _: usize) -> Result<u64, Diagnostic> {
        Ok(self.bytes_in_all() as u64)
    }

    fn read_at(&mut self, _: usize, offset: u64, buffer: &mut [u8]) -> Result<usize, Diagnostic> {
        self.take(buffer, offset as f64).map_err(|error| Diagnostic::new(DiagnosticKind::Host, error.message()))
    }
}

pub struct PartReader {
    reader: engine::PieceReader<'static>,
    portion: engine::Portion,
    source: PartSource,
}

impl PartReader {
    /// `part` is written `K/N`.
    pub fn new(job: &mut engine::Job, part: &str, mut source: PartSource) -> Result<Self, Diagnostic> {
        if !job.parts_join() {
            return Err(Diagnostic::mapping("this format cannot be written in parts"));
        }
        // The worker ends with its one job.
        let reading = Box::leak(Box::new(job.reading_of_part(part.parse().map_err(Diagnostic::mapping)?)?));
        let piece = reading.pieces(source.bytes_in_all() as u64).next(&mut source)?;
        let mut reader = engine::PieceReader::new(reading, engine::Scratch::new(None))?;
        reader.start(piece.expect("each file has a piece"), &mut source);
        job.share();
        Ok(Self { reader, portion: engine::Portion::default(), source })
    }

    pub fn meet_need(&mut self, job: &mut engine::Job) -> Result<(), Diagnostic> {
        self.reader.read(&mut self.portion, &mut self.source);
        job.accept(&mut self.portion)
    }
}
