//! Reading and writing the document, with errors that name the place and the nearest known key.

use serde::Deserialize;

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::mapping::{Mapping, check_version};
use crate::names::suggestion;

impl Mapping {
    /// Parses and validates a mapping.
    pub fn from_json(text: &str) -> Result<Self, Diagnostic> {
        let mapping = Self::from_draft_json(text)?;
        mapping.validate()?;
        Ok(mapping)
    }

    /// Parses a mapping that may be half-made, for an editor that will show what it lacks.
    pub fn from_draft_json(text: &str) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        if text.len() > limits::MAPPING_BYTES {
            return Err(Diagnostic::mapping(format!("a mapping may hold at most {} bytes", limits::MAPPING_BYTES)));
        }
        if !text.trim_start().starts_with('{') {
            return Err(Diagnostic::mapping("this is not a mapping: a mapping is a JSON file that starts with {"));
        }
        // A later version's keys are not misspellings, so the version is read first.
        if let Ok(Versioned { version }) = serde_json::from_str(text) {
            check_version(version)?;
        }
        let mut reader = serde_json::Deserializer::from_str(text);
        let mapping = serde_path_to_error::deserialize(&mut reader).map_err(explain)?;
        reader.end().map_err(|error| Diagnostic::mapping(format!("the mapping is not valid JSON: {error}")))?;
        Ok(mapping)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.with_final_names()).expect("a mapping has only string keys") + "\n"
    }
}

fn explain(error: serde_path_to_error::Error<serde_json::Error>) -> Diagnostic {
    let (path, error) = (error.path().to_string(), error.into_inner());
    if error.to_string().starts_with("recursion limit") {
        let (line, most) = (error.line(), limits::DEPTH);
        return Diagnostic::mapping(format!(
            "line {line} of the mapping is nested too deep: records may nest at most {most} deep"
        ));
    }
    if !error.is_data() {
        return Diagnostic::mapping(format!("the mapping is not valid JSON: {error}"));
    }
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what);
    // serde quotes the unknown name first, then each known one.
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let what = match quoted.as_slice() {
        [unknown, known @ ..] if message.starts_with("unknown field") => {
            format!("unknown key \"{unknown}\"; {}", suggestion(unknown, known))
        }
        [unknown, known @ ..] if message.starts_with("unknown variant") => {
            format!("unknown value \"{unknown}\"; {}", suggestion(unknown, known))
        }
        [key] if message.starts_with("missing field") => format!("the key \"{key}\" is missing"),
        _ => ["u32", "u64", "u8"]
            .iter()
            .fold(message.to_owned(), |text, name| {
                text.replace(&format!("expected {name}"), "expected a whole number, not negative or huge")
            })
            .replace("expected i64", "expected a whole number")
            .replace("expected i8", "expected a small whole number"),
    };
    let place = if path == "." { String::new() } else { format!(", {path}") };
    Diagnostic::mapping(format!("line {} of the mapping{place}: {what}", error.line()))
}
