//! The engine, exported to JavaScript. Whatever has a shape crosses as JSON text, and so does each error that is thrown.

mod gunzip;
mod part;

use fanfold_engine as engine;
use fanfold_mapping::Mapping;
use fanfold_protocol::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use part::{PartReader, PartSource};

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("all keys are strings")
}

fn thrown(error: impl Into<Error>) -> String {
    to_json(&error.into())
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| thrown(Error::mapping(error.to_string())))
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Step {
    /// A job's `length` is any that suits the host.
    Need {
        source: usize,
        offset: u64,
        length: u64,
    },
    /// The preview has a reply to take.
    Reply,
    Output {
        stream: &'static str,
    },
    Working {
        share_written: Option<f64>,
    },
    Done,
}

#[wasm_bindgen]
pub struct Preview(engine::Preview, String);

/// Offsets are `f64`, JavaScript's own number, which is exact for any file.
#[wasm_bindgen]
impl Preview {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, size: f64) -> Self {
        Self(engine::Preview::new(name, size as u64), String::new())
    }

    pub fn request(&mut self, request: &str) -> Result<(), String> {
        from_json(request).map(|request| self.0.request(request))
    }

    pub fn feed(&mut self, offset: f64, bytes: Vec<u8>) {
        self.0.feed(offset as u64, bytes);
    }

    pub fn step(&mut self) -> String {
        to_json(&match self.0.step() {
            engine::PreviewStep::Need { offset, len } => Step::Need { source: 0, offset, length: len },
            engine::PreviewStep::Reply(envelope) => {
                self.1 = to_json(&envelope);
                Step::Reply
            }
            engine::PreviewStep::Working => Step::Working { share_written: None },
            engine::PreviewStep::Idle => Step::Done,
        })
    }

    #[wasm_bindgen(js_name = takeReply)]
    pub fn take_reply(&mut self) -> String {
        std::mem::take(&mut self.1)
    }
}

/// Pieces of a file, and what they suggest.
#[wasm_bindgen]
pub struct Sample {
    sample: engine::Sample,
    size: Option<u64>,
    is_packed: bool,
}

#[wasm_bindgen]
impl Sample {
    #[wasm_bindgen(constructor)]
    pub fn new(size: Option<f64>) -> Self {
        let size = size.map(|size| size as u64);
        Self { sample: engine::Sample::new(size), size, is_packed: false }
    }

    /// What to read of a file that can seek; of another, only the first.
    pub fn ranges(size: Option<f64>) -> String {
        to_json(&engine::Sample::ranges(size.map_or(engine::Sample::BYTES, |size| size as u64)))
    }

    /// Of a gzip file only the first piece is of use, and it is unpacked.
    pub fn add(&mut self, offset: f64, bytes: Vec<u8>) -> Result<(), String> {
        if offset == 0.0 && engine::Gunzip::recognises(&bytes) {
            let (head, is_whole) =
                engine::Gunzip::head(&bytes, self.size == Some(bytes.len() as u64), engine::Sample::BYTES as usize)
                    .map_err(thrown)?;
            (self.sample, self.is_packed) = (engine::Sample::new(is_whole.then_some(head.len() as u64)), true);
            self.sample.add(0, head);
        } else if !self.is_packed {
            self.sample.add(offset as u64, bytes);
        }
        Ok(())
    }

    pub fn guess(&self) -> String {
        let guess = engine::guess(&self.sample);
        let doubts: Vec<String> = guess.doubts.into_iter().map(|doubt| doubt.text).collect();
        to_json(&(guess.mapping, doubts))
    }

    /// Reads a layout, with this as its data if it has any bytes.
    #[wasm_bindgen(js_name = importLayout)]
    pub fn import_layout(&self, layout: &[u8]) -> Result<String, String> {
        let data = Some(&self.sample).filter(|sample| !sample.head().is_empty());
        Ok(to_json(&engine::import(&engine::layout_text(layout), data).map_err(thrown)?))
    }

    #[wasm_bindgen(js_name = wouldLoseRows)]
    pub fn would_lose_rows(&self, mapping: &str) -> Result<bool, String> {
        Ok(engine::would_lose_rows(&Mapping::from_json(mapping).map_err(thrown)?, &self.sample))
    }
}

#[wasm_bindgen(js_name = isLayout)]
pub fn is_layout(bytes: &[u8]) -> bool {
    engine::is_layout(&engine::layout_text(bytes))
}

#[wasm_bindgen(js_name = exportLayout)]
pub fn export_layout(mapping: &str, is_for_print: bool) -> Result<String, String> {
    let mapping = Mapping::from_json(mapping).map_err(thrown)?;
    Ok(to_json(&if is_for_print { engine::printable(&mapping) } else { engine::schema_csv(&mapping) }))
}

#[wasm_bindgen]
extern "C" {
    /// A temporary file whose methods move all the bytes or throw.
    pub type ScratchFile;

    #[wasm_bindgen(method, catch)]
    fn write(this: &ScratchFile, bytes: &[u8], offset: f64) -> Result<(), js_sys::Error>;

    #[wasm_bindgen(method, catch)]
    fn read(this: &ScratchFile, bytes: &mut [u8], offset: f64) -> Result<(), js_sys::Error>;

    #[wasm_bindgen(method, js_name = release)]
    fn let_go(this: &ScratchFile, offset: f64);

    /// Where one output goes.
    pub type Sink;

    #[wasm_bindgen(method, catch)]
    fn append(this: &Sink, bytes: &[u8]) -> Result<(), JsValue>;
}

impl engine::ScratchFile for ScratchFile {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<(), String> {
        self.write(bytes, offset as f64).map_err(|error| error.message().into())
    }

    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), String> {
        self.read(bytes, offset as f64).map_err(|error| error.message().into())
    }

    fn release(&mut self, offset: u64) {
        self.let_go(offset as f64);
    }
}

/// A job that writes one file, which may be a zip.
#[wasm_bindgen]
pub struct Job(engine::Job, Option<PartReader>);

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new(mapping: &str, names: Vec<String>, options: &str, scratch: ScratchFile) -> Result<Job, String> {
        let mapping = Mapping::from_json(mapping).map_err(thrown)?;
        engine::Job::new(&mapping, names, from_json(options)?, engine::Scratch::new(Some(Box::new(scratch))))
            .map(|job| Self(job, None))
            .map_err(thrown)
    }

    /// Before the first step. The job then converts the part `K/N` alone, and reads for itself.
    #[wasm_bindgen(js_name = takePart)]
    pub fn take_part(&mut self, part: &str, source: PartSource) -> Result<(), String> {
        PartReader::new(&mut self.0, part, source).map(|reader| self.1 = Some(reader)).map_err(thrown)
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.0.feed(bytes);
    }

    #[wasm_bindgen(js_name = endSource)]
    pub fn end_source(&mut self) {
        self.0.end_source();
    }

    pub fn step(&mut self) -> Result<String, String> {
        Ok(to_json(&match self.0.step().map_err(thrown)? {
            engine::Step::Need { source, offset } => match &mut self.1 {
                Some(part) => {
                    part.meet_need(&mut self.0).map(|()| Step::Working { share_written: None }).map_err(thrown)?
                }
                None => Step::Need { source, offset, length: 0 },
            },
            engine::Step::Output(engine::Stream::File(0)) => Step::Output { stream: "table" },
            engine::Step::Output(engine::Stream::File(_)) => {
                return Err(thrown(Error::mapping("several files can be taken only as a zip")));
            }
            engine::Step::Output(engine::Stream::Rejects) => Step::Output { stream: "rejects" },
            engine::Step::Output(engine::Stream::Audit) => Step::Output { stream: "audit" },
            engine::Step::Progress => Step::Working { share_written: self.0.share_written() },
            engine::Step::Done => Step::Done,
        }))
    }

    /// Lends `sink` the bytes that the last step announced.
    pub fn output(&self, sink: &Sink) -> Result<(), JsValue> {
        sink.append(self.0.output())
    }

    /// What the engine would call the table's file.
    #[wasm_bindgen(js_name = fileName)]
    pub fn file_name(&self) -> Option<String> {
        self.0.file_names().into_iter().next()
    }

    pub fn summary(&self) -> String {
        to_json(&self.0.summary())
    }

    pub fn glimpse(&self) -> String {
        to_json(&self.0.glimpse())
    }
}
