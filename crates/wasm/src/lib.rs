//! The engine, exported to JavaScript. `js/worker` is its host.

use fanfold_engine as engine;
use fanfold_protocol::{Envelope, Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn to_js(value: &impl Serialize) -> JsValue {
    value
        .serialize(&serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true))
        .unwrap_or_else(JsValue::from)
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    serde_wasm_bindgen::from_value(value).map_err(|error| to_js(&Error::mapping(error.to_string())))
}

/// Offsets are `f64`, JavaScript's own number, which is exact for any file.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Step {
    Need { offset: f64, length: f64 },
    Reply { envelope: Box<Envelope> },
    Output { stream: &'static str },
    Working,
    Done,
}

#[wasm_bindgen]
pub struct Preview(engine::Preview);

#[wasm_bindgen]
impl Preview {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, size: f64) -> Self {
        Self(engine::Preview::new(name, size as u64))
    }

    pub fn request(&mut self, request: JsValue) -> Result<(), JsValue> {
        from_js(request).map(|request| self.0.request(request))
    }

    pub fn feed(&mut self, offset: f64, bytes: Vec<u8>) {
        self.0.feed(offset as u64, bytes);
    }

    pub fn step(&mut self) -> JsValue {
        to_js(&match self.0.step() {
            engine::PreviewStep::Need { offset, len } => Step::Need { offset: offset as f64, length: len as f64 },
            engine::PreviewStep::Reply(envelope) => Step::Reply { envelope },
            engine::PreviewStep::Working => Step::Working,
            engine::PreviewStep::Idle => Step::Done,
        })
    }
}

#[wasm_bindgen]
extern "C" {
    /// A temporary file whose methods move all the bytes or throw.
    pub type ScratchFile;

    #[wasm_bindgen(method, catch)]
    fn write(this: &ScratchFile, bytes: &[u8], offset: f64) -> Result<(), js_sys::Error>;

    #[wasm_bindgen(method, catch)]
    fn read(this: &ScratchFile, bytes: &mut [u8], offset: f64) -> Result<(), js_sys::Error>;
}

impl engine::ScratchFile for ScratchFile {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<(), String> {
        self.write(bytes, offset as f64).map_err(|error| error.message().into())
    }

    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), String> {
        self.read(bytes, offset as f64).map_err(|error| error.message().into())
    }
}

/// A job with one source. Its methods throw the protocol's `Error`.
#[wasm_bindgen]
pub struct Job(engine::Job);

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new(mapping: JsValue, name: String, options: JsValue, scratch: Option<ScratchFile>) -> Result<Job, JsValue> {
        let scratch = engine::Scratch::new(scratch.map(|file| Box::new(file) as Box<dyn engine::ScratchFile>));
        engine::Job::new(&from_js(mapping)?, vec![name], from_js(options)?, scratch)
            .map(Self)
            .map_err(|error| to_js(&error))
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.0.feed(bytes);
    }

    #[wasm_bindgen(js_name = endSource)]
    pub fn end_source(&mut self) {
        self.0.end_source();
    }

    pub fn step(&mut self) -> Result<JsValue, JsValue> {
        Ok(to_js(&match self.0.step().map_err(|error| to_js(&error))? {
            engine::Step::Need { offset, .. } => Step::Need { offset: offset as f64, length: f64::INFINITY },
            engine::Step::Output(engine::Stream::File(0)) => Step::Output { stream: "table" },
            engine::Step::Output(engine::Stream::File(_)) => {
                return Err(to_js(&Error::new(ErrorKind::Mapping, "a browser takes several tables only as a zip")));
            }
            engine::Step::Output(engine::Stream::Rejects) => Step::Output { stream: "rejects" },
            engine::Step::Output(engine::Stream::Audit) => Step::Output { stream: "audit" },
            engine::Step::Progress => Step::Working,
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

    pub fn summary(&self) -> JsValue {
        to_js(self.0.summary())
    }
}

#[wasm_bindgen]
extern "C" {
    /// Where one output goes.
    pub type Sink;

    #[wasm_bindgen(method, catch)]
    fn append(this: &Sink, bytes: &[u8]) -> Result<(), JsValue>;
}
