//! Writing a name or a text so that SQL's syntax reads it back.

use super::tokens::is_word;

pub const KEYWORDS: [&str; 20] = [
    "and", "as", "between", "case", "distinct", "else", "end", "escape", "false", "from", "ilike", "in", "is", "like",
    "not", "null", "or", "then", "true", "when",
];

/// A column's name as an expression must write it.
pub fn quoted_name(name: &str) -> String {
    let is_plain = name.chars().all(is_word)
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && !KEYWORDS.contains(&name.to_lowercase().as_str());
    if is_plain { name.into() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
}

pub fn quoted_text(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
