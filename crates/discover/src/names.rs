//! Names for record types and fields.

use fanfold_mapping::{Field, unused_name};

/// The name of the rows' record.
pub const ROWS: &str = "row";

/// The name of the record that ignores lines.
pub const IGNORED: &str = "ignored";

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

/// A label as a name.
pub fn label_name(label: &str) -> Option<String> {
    let name = label
        .trim_start_matches(|c: char| !c.is_alphanumeric() && c != '%')
        .trim_end_matches(|c: char| !c.is_alphanumeric() && !"#%)]".contains(c));
    Some(name.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|name| name.contains(char::is_alphabetic))
}

/// `Customer name` for the text after a customer's number.
pub fn name_after(name: &str) -> String {
    let stem = name.trim_end_matches(['#', ' ']);
    let stem = ["NUMBER", "Number", "number", " NO", " No", " no", " ID", " Id", " id", "CODE", "Code", "code"]
        .iter()
        .find_map(|end| stem.strip_suffix(end))
        .filter(|stem| !stem.is_empty())
        .unwrap_or(stem);
    format!("{} {}", stem.trim_end(), if name.contains(char::is_lowercase) { "name" } else { "NAME" })
}
