//! What is worked out from a sample of a file: a guess, a layout's reading, or another mapping.

use fanfold_bridge::{from_js, to_js};
use fanfold_engine as engine;
use fanfold_mapping::{DocumentSettings, Mapping, Sheet};
use fanfold_protocol::{Diagnostic, Guess, Hint};
use fanfold_sources::Unpacker;
use wasm_bindgen::prelude::*;

use crate::{thrown, valid_mapping};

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
            Some((mapping, record_type)) => engine::import_for_record_type(&text, &self.sample, &mapping, record_type),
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
