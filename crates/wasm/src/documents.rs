//! The engine's side of the readers of documents, which are in a module of their own.

use fanfold_bridge::{from_js, to_js};
use fanfold_mapping::{Code, Diagnostic, DiagnosticKind, DocumentSettings};
use fanfold_sources::{Document, Started};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Readers;

    #[wasm_bindgen(method, catch)]
    fn open(this: &Readers, bytes: &[u8]) -> Result<OpenDocument, JsValue>;

    type OpenDocument;

    #[wasm_bindgen(method, catch)]
    fn start(this: &OpenDocument, settings: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn read(this: &OpenDocument) -> Result<Vec<u8>, JsValue>;

    #[wasm_bindgen(method)]
    fn share(this: &OpenDocument) -> f32;

    #[wasm_bindgen(method, catch)]
    fn free(this: &OpenDocument) -> Result<(), JsValue>;
}

struct Opened(OpenDocument);

/// Anything but a diagnostic means that the reader has crashed, or run out of memory.
fn caught(thrown: JsValue) -> Diagnostic {
    let message = "the file is damaged or too large, and could not be read. Save it anew.";
    from_js(thrown).unwrap_or_else(|_| Diagnostic::new(DiagnosticKind::Data, message).with_code(Code::Damaged))
}

impl Document for Opened {
    fn start(&mut self, settings: &DocumentSettings) -> Result<Started, Diagnostic> {
        from_js(self.0.start(to_js(settings)).map_err(caught)?)
    }

    fn read(&mut self, text: &mut Vec<u8>) -> Result<f32, Diagnostic> {
        text.extend(self.0.read().map_err(caught)?);
        Ok(self.0.share())
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        // One that has crashed cannot be freed.
        let _ = self.0.free();
    }
}

#[wasm_bindgen(js_name = useDocuments)]
pub fn use_documents(readers: Readers) {
    fanfold_sources::use_documents(Box::new(move |bytes| Ok(Box::new(Opened(readers.open(&bytes).map_err(caught)?)))));
}

#[wasm_bindgen(js_name = isDocument)]
pub fn is_document(head: &[u8]) -> bool {
    fanfold_sources::is_document(head)
}
