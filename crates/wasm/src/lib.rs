//! The engine, exported to JavaScript. Messages, and the errors that are thrown, cross as plain objects.
//!
//! These are thin wrappers, so that the browser and the command line cannot disagree. JavaScript drives the steps and
//! does all that waits. It calls these methods by name, which no compiler checks.

mod documents;
mod job;
mod part;
mod unpacker;

use fanfold_bridge::{from_js, to_js};
use fanfold_engine as engine;
use fanfold_mapping::{DocumentSettings, Mapping, Sheet};
use fanfold_protocol::{Diagnostic, Guess, Hint, Step};
use fanfold_sources::Unpacker;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn thrown(error: impl Into<Diagnostic>) -> JsValue {
    to_js(&error.into())
}

/// Text is a person's document, whose mistakes need explaining. An object is the page's own mapping, perhaps half-made.
fn valid_mapping(mapping: JsValue) -> Result<Mapping, JsValue> {
    if let Some(document) = mapping.as_string() {
        return Mapping::from_json(&document).map_err(thrown);
    }
    let mapping: Mapping = from_js(mapping).map_err(thrown)?;
    mapping.validate().map_err(thrown)?;
    Ok(mapping)
}

#[wasm_bindgen]
pub struct Preview(engine::Preview);

/// Offsets are `f64`, JavaScript's own number, which is exact for any file.
#[wasm_bindgen]
impl Preview {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, size: f64) -> Self {
        Self(engine::Preview::new(name, size as u64))
    }

    pub fn request(&mut self, request: JsValue) -> Result<(), JsValue> {
        from_js(request).map(|request| self.0.request(request)).map_err(thrown)
    }

    pub fn feed(&mut self, offset: f64, bytes: Vec<u8>) {
        self.0.feed(offset as u64, bytes);
    }

    pub fn step(&mut self) -> JsValue {
        preview_step(self.0.step())
    }
}

fn preview_step(step: engine::PreviewStep) -> JsValue {
    to_js(&match step {
        engine::PreviewStep::Need { offset, len } => Step::Need { source: 0, offset, length: len },
        engine::PreviewStep::Reply(envelope) => Step::Reply { envelope },
        engine::PreviewStep::Working => Step::Working { share_written: None },
        engine::PreviewStep::Idle => Step::Done,
    })
}

#[wasm_bindgen]
pub struct DocumentPreview(engine::DocumentPreview);

#[wasm_bindgen]
impl DocumentPreview {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Self, JsValue> {
        engine::DocumentPreview::new(name, bytes).map(Self).map_err(thrown)
    }

    pub fn request(&mut self, request: JsValue) -> Result<(), JsValue> {
        from_js(request).map(|request| self.0.request(request)).map_err(thrown)
    }

    pub fn step(&mut self) -> Result<JsValue, JsValue> {
        self.0.step().map(preview_step).map_err(thrown)
    }
}

/// Pieces of a file, and what they suggest.
#[wasm_bindgen]
pub struct Sample {
    sample: engine::Sample,
    size: Option<u64>,
    is_packed: bool,
    settings: DocumentSettings,
}

#[wasm_bindgen]
impl Sample {
    #[wasm_bindgen(constructor)]
    pub fn new(size: Option<f64>, sheet: Option<String>) -> Self {
        let settings =
            DocumentSettings { pdf: None, sheet: sheet.map(|name| Sheet { name: Some(name), widths: None }) };
        let size = size.map(|size| size as u64);
        Self { sample: engine::Sample::new(size), size, is_packed: false, settings }
    }

    /// What to read of a file that can seek; of another, only the first.
    pub fn ranges(size: Option<f64>) -> JsValue {
        to_js(&engine::Sample::ranges(size.map_or(engine::Sample::BYTES, |size| size as u64)))
    }

    /// Of a gzip file only the first piece is of use, and it is unpacked. A document must come whole, as the first.
    pub fn add(&mut self, offset: f64, bytes: Vec<u8>) -> Result<(), JsValue> {
        if offset == 0.0 && fanfold_sources::is_document(&bytes) {
            let laid = engine::Laid::new(fanfold_sources::open_document(bytes).map_err(thrown)?);
            (self.sample, self.is_packed) = (engine::Sample::of_document(laid, &self.settings).map_err(thrown)?, true);
        } else if offset == 0.0 && Unpacker::recognises(&bytes) {
            let (head, is_whole) =
                Unpacker::head(&bytes, self.size == Some(bytes.len() as u64), engine::Sample::BYTES as usize)
                    .map_err(thrown)?;
            (self.sample, self.is_packed) = (engine::Sample::new(is_whole.then_some(head.len() as u64)), true);
            self.sample.add(0, head);
        } else if !self.is_packed {
            self.sample.add(offset as u64, bytes);
        }
        Ok(())
    }

    pub fn guess(&self, hints: JsValue) -> Result<JsValue, JsValue> {
        let wrong = |_| {
            Diagnostic::mapping(
                r#"a hint is { line, is: "row" | "heading" | "more" | "total" | "names" | "ignore" } or { start, length }"#,
            )
        };
        let hints: Vec<Hint> = from_js(hints).map_err(wrong).map_err(thrown)?;
        let mut guess = engine::guess_with(&self.sample, &hints).map_err(thrown)?;
        guess.questions.splice(0..0, engine::which_sheet(&self.sample).filter(|_| self.settings.sheet.is_none()));
        let doubts = guess.doubts.into_iter().map(|doubt| doubt.to_string()).collect();
        Ok(to_js(&Guess { mapping: guess.mapping.with_final_names(), doubts, questions: guess.questions }))
    }

    /// Reads a layout, with this as its data if it has any bytes. It may be for one kind of a mapping.
    #[wasm_bindgen(js_name = importLayout)]
    pub fn import_layout(&self, layout: &[u8], only: JsValue) -> Result<JsValue, JsValue> {
        let data = Some(&self.sample).filter(|sample| !sample.head().is_empty());
        let text = engine::layout_text(&Unpacker::layout(layout).map_err(thrown)?);
        let imported = match from_js::<Option<(Mapping, usize)>>(only).map_err(thrown)? {
            Some((mapping, kind)) => engine::import_for_kind(&text, &self.sample, &mapping, kind),
            None => engine::import(&text, data),
        };
        Ok(to_js(&imported.map_err(thrown)?))
    }

    /// The one of `others` that is to read this file of a batch, if `mapping` does not fit it and just one of them does.
    #[wasm_bindgen(js_name = otherMapping)]
    pub fn other_mapping(&self, mapping: JsValue, others: JsValue) -> Result<JsValue, JsValue> {
        let (file, others): (_, Vec<Mapping>) =
            (engine::Fitting::new(&self.sample, None), from_js(others).map_err(thrown)?);
        let chosen = if file.fits(&valid_mapping(mapping)?) { None } else { file.choose(&others).ok() };
        Ok(to_js(&chosen.map(|place| &others[place])))
    }
}

#[wasm_bindgen(js_name = isLayout)]
pub fn is_layout(bytes: &[u8]) -> bool {
    Unpacker::layout(bytes).is_ok_and(|text| engine::is_layout(&engine::layout_text(&text)))
}

#[wasm_bindgen(js_name = exportLayout)]
pub fn export_layout(mapping: JsValue, is_for_print: bool) -> Result<String, JsValue> {
    let mapping = valid_mapping(mapping)?;
    Ok(if is_for_print { engine::printable(&mapping) } else { engine::schema_csv(&mapping) })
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
