//! The readers of PDF, workbooks and zips, exported to JavaScript as a module of their own.

use fanfold_bridge::{from_js, to_js};
use fanfold_mapping::Diagnostic;
use wasm_bindgen::prelude::*;

fn thrown(error: Diagnostic) -> JsValue {
    to_js(&error)
}

#[wasm_bindgen]
pub struct Zip(fanfold_sources::Archive<std::io::Cursor<Vec<u8>>>);

#[wasm_bindgen]
impl Zip {
    /// Nothing for any other file.
    pub fn open(bytes: Vec<u8>) -> Result<Option<Self>, JsValue> {
        Ok(fanfold_sources::Archive::open(std::io::Cursor::new(bytes)).map_err(thrown)?.map(Self))
    }

    pub fn names(&self) -> Vec<String> {
        self.0.names.clone()
    }

    pub fn read(&mut self, nth: usize) -> Result<Vec<u8>, JsValue> {
        self.0.read(nth).map_err(|error| thrown(error.in_file(&self.0.names[nth])))
    }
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
