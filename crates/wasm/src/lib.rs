//! The engine, exported to JavaScript. Messages, and the errors that are thrown, cross as plain objects.
//!
//! These are thin wrappers, so that the browser and the command line cannot disagree. JavaScript drives the steps and
//! does all that waits. It calls these methods by name, which no compiler checks.

mod documents;
mod job;
mod part;
mod preview;
mod sample;
mod unpacker;

use fanfold_bridge::{from_js, to_js};
use fanfold_engine as engine;
use fanfold_mapping::Mapping;
use fanfold_protocol::Diagnostic;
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
