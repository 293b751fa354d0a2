//! The faults and notes that several readers give.

use fanfold_mapping::limits;
use fanfold_protocol::Diagnostic;

pub fn fault(line: u64, message: impl Into<String>) -> Diagnostic {
    Diagnostic::mapping(message).on_line(line)
}

pub fn too_many_record_types(line: u64) -> Diagnostic {
    fault(line, format!("a layout may have at most {} record types", limits::KINDS))
}

pub fn too_many_fields(line: u64) -> Diagnostic {
    fault(line, format!("a layout may have at most {} fields", limits::FIELDS))
}

pub fn unread_note(line: u64, format: &str) -> String {
    format!("Line {line}: values stored as {format} cannot be read, so the field is skipped.")
}

pub fn as_text_note(line: u64, format: &str) -> String {
    format!("Line {line}: the format {format} is not known, so the field is kept as text.")
}

/// The first few of some things, in words.
pub fn listed<T: ToString>(things: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 8;
    let all: Vec<String> = things.into_iter().map(|thing| thing.to_string()).collect();
    let more = if all.len() > SHOWN { format!(" and {} more", all.len() - SHOWN) } else { String::new() };
    all[..all.len().min(SHOWN)].join(", ") + &more
}
