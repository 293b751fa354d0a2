//! The previews of a file and of a document.

use fanfold_bridge::{from_js, to_js};
use fanfold_engine as engine;
use fanfold_protocol::Step;
use wasm_bindgen::prelude::*;

use crate::thrown;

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
