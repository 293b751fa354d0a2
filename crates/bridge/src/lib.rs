//! Messages as plain JavaScript values: `None` is null, a map is an object, and an integer is a number.
//!
//! [`from_js`] does not see unknown keys, so a document that a person wrote must not come this way.

use fanfold_protocol::{Diagnostic, DiagnosticKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
/// For a field that is to stay a JavaScript object.
pub use serde_wasm_bindgen::preserve;
use wasm_bindgen::JsValue;

/// A person may type an integer past 2^53, as a row limit or a line to go to. No number holds it, so that one
/// message has BigInts, which [`from_js`] reads back exactly.
pub fn to_js(message: &impl Serialize) -> JsValue {
    let plain = Serializer::json_compatible();
    message
        .serialize(&plain)
        .or_else(|_| message.serialize(&plain.serialize_large_number_types_as_bigints(true)))
        .expect("all keys are strings")
}

pub fn from_js<T: DeserializeOwned>(message: JsValue) -> Result<T, Diagnostic> {
    serde_wasm_bindgen::from_value(message).map_err(|error| Diagnostic::new(DiagnosticKind::Host, error.to_string()))
}
