//! The readers of PDF and workbooks, exported to JavaScript as a module of their own.

use fanfold_bridge::{from_js, to_js};
use fanfold_mapping::Diagnostic;
use wasm_bindgen::prelude::*;

fn thrown(error: Diagnostic) -> JsValue {
    to_js(&error)
}

#[wasm_bindgen]
pub struct OpenDocument {
    document: Box<dyn fanfold_sources::Document>,
    share: f32,
}

#[wasm_bindgen]
impl OpenDocument {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, password: &str) -> Result<Self, JsValue> {
        Ok(Self { document: fanfold_documents::open(bytes, password).map_err(thrown)?, share: 0.0 })
    }

    pub fn start(&mut self, settings: JsValue) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.document.start(&from_js(settings).map_err(thrown)?).map_err(thrown)?))
    }

    pub fn read(&mut self) -> Result<Vec<u8>, JsValue> {
        let mut text = Vec::new();
        self.share = self.document.read(&mut text).map_err(thrown)?;
        Ok(text)
    }

    /// That which was done after the last read.
    pub fn share(&self) -> f32 {
        self.share
    }
}
