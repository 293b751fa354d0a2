//! The title and the period that a report prints above its first row.

use fanfold_mapping::{Mapping, Role};

use crate::head::Head;
use crate::sample::Sample;

/// The printed lines that it may stand on, and the phrases that it may have: as a rule, the firm's and the report's.
const LINES: usize = 3;
const PHRASES: usize = 2;
/// A shorter phrase is a label, such as `PAGE`.
const LETTERS: usize = 10;
const LONGEST: usize = 100;

const PERIOD_WORDS: [&str; 9] =
    ["as of", "as at", "period", "ended", "ending", "stichtag", "zeitraum", "période", "período"];

#[derive(Default)]
pub struct Titles {
    pub title: Option<String>,
    /// With its label, as in `AS OF 12/31/25`.
    pub period: Option<String>,
}

pub fn printed_titles(mapping: &Mapping, sample: &Sample) -> Option<Titles> {
    let head = Head::new(mapping, sample)?;
    let printout = head.printout();
    let is_over_columns = |text: &str| mapping.expect.headings.iter().any(|line| line.trim() == text.trim());
    let above = printout.lines.iter().take_while(|line| {
        head.user_of(line.line()).is_none_or(|(_, record)| record.role == Role::Page)
            && !is_over_columns(line.line().text().as_str())
    });
    let texts = above.map(|line| line.line().text().as_str()).filter(|text| !text.trim().is_empty()).take(LINES);
    let is_title = |phrase: &&str| {
        let letters = phrase.chars().filter(|sign| sign.is_alphabetic()).count();
        letters >= LETTERS
            && phrase.len() <= LONGEST
            && !phrase.contains(|sign: char| sign == ':' || sign.is_ascii_digit())
    };
    let phrases = texts.flat_map(|text| text.split("  ")).map(|phrase| phrase.trim_matches([' ', '*', '-', '=']));
    let phrases = Vec::from_iter(phrases);
    let mut titles = Vec::from_iter(phrases.iter().copied().filter(is_title));
    titles.dedup();
    titles.truncate(PHRASES);
    let is_period = |phrase: &&str| {
        let lower = phrase.to_lowercase();
        phrase.len() <= LONGEST
            && phrase.contains(char::is_numeric)
            && PERIOD_WORDS.iter().any(|word| lower.contains(word))
    };
    Some(Titles {
        title: Some(titles.join(" · ")).filter(|title| !title.is_empty()),
        period: phrases.into_iter().find(is_period).map(String::from),
    })
}
