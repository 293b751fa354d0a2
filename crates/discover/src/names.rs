//! Names for kinds and fields.

use fanfold_mapping::{Field, unused_name};

/// `Invoice No.` as `invoice_no`, if it will do as the name of a table's file.
pub fn table_name(words: &str) -> Option<String> {
    let is_accent = |c: char| ('\u{300}'..='\u{36F}').contains(&c);
    let words = words.split(|c: char| !c.is_alphanumeric() && !is_accent(c)).filter(|word| !word.is_empty());
    let name = words.take(4).map(str::to_lowercase).collect::<Vec<_>>().join("_");
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&stem);
    let is_word = name.chars().count() > 1 && name.len() < 60 && name.contains(char::is_alphabetic);
    (is_word && !is_device).then_some(name)
}

pub fn unused_field_name(wanted: &str, fields: &[Field]) -> String {
    unused_name(wanted, |name| fields.iter().any(|field| field.name == name))
}
