//! Unpacks the page's other modules. LZMA makes them over a quarter smaller than gzip, which is all that browsers unpack.

use std::io::Read;

use wasm_bindgen::prelude::wasm_bindgen;

/// `known` are the bytes that these were packed after, if any. Gives nothing if the bytes are damaged.
#[wasm_bindgen]
pub fn unpack(packed: &[u8], known: Option<Vec<u8>>) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    lzma_rust2::LzmaReader::new_mem_limit(packed, u32::MAX, known.as_deref()).ok()?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
