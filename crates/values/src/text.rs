//! What counts as a blank, how a message quotes a text, and regular expressions within their limit.

use fanfold_mapping::limits;
use regex::bytes::{Regex, RegexBuilder};

#[inline]
pub fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\0' | '\t' | '\u{A0}' | '\u{3000}')
}

/// The start of a text, in quotes, with nothing in it that a terminal would obey.
pub fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let shown: String = text
        .chars()
        .take(SHOWN)
        .map(|c| if c.is_control() { c.escape_debug().to_string() } else { c.into() })
        .collect();
    format!("“{shown}{}”", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}

pub fn compile_regex(pattern: &str, ignore_case: bool) -> Result<Regex, String> {
    let mut builder = RegexBuilder::new(pattern);
    builder.case_insensitive(ignore_case).size_limit(limits::PATTERN_BYTES).dfa_size_limit(limits::PATTERN_BYTES);
    builder.build().map_err(|error| {
        let error = error.to_string();
        let what = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("the regular expression {pattern} is not valid: {what}")
    })
}
