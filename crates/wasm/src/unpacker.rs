//! Unpacks a gzip file for the preview. A browser's own stream stops after the first member.

use wasm_bindgen::prelude::*;

use crate::thrown;

#[wasm_bindgen]
#[derive(Default)]
pub struct Unpacker(fanfold_sources::Unpacker);

#[wasm_bindgen]
impl Unpacker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn recognises(head: &[u8]) -> bool {
        fanfold_sources::Unpacker::recognises(head)
    }

    /// For a file that it recognises, which passes nothing straight through.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.0.feed(bytes, |_| {});
    }

    pub fn finish(&mut self) {
        self.0.finish();
    }

    /// The next piece, or none when all that was fed has been given.
    pub fn take(&mut self) -> Result<Option<Vec<u8>>, JsValue> {
        let mut piece = Vec::new();
        Ok(self.0.advance(|plain| piece.extend_from_slice(plain)).map_err(thrown)?.then_some(piece))
    }
}
