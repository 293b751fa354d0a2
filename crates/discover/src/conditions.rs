//! Short ways to write a mapping's conditions and matches.

use fanfold_mapping::{Condition, Match};

pub fn only(condition: Condition) -> Match {
    Match(vec![condition])
}

/// A match that holds if one of these does.
pub fn any_of(mut matches: Vec<Match>) -> Match {
    if matches.len() == 1 { matches.remove(0) } else { only(Condition { any: matches, ..Condition::default() }) }
}

/// A match for any of `texts` at a 0-based position.
pub fn one_of(position: u32, texts: &[String]) -> Match {
    any_of(texts.iter().map(|text| only(Condition::text_at(position, text))).collect())
}

pub fn regex(pattern: String) -> Condition {
    Condition { regex: Some(pattern), ..Condition::default() }
}

/// For a pattern, inside brackets or outside.
pub fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| r"\.+*?()|[]{}^$#&-~".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
