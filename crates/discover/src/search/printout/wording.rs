//! What a line's own words say: its label, how it starts, and what it says on every page.

use super::shape::shape;
use super::word::Sort;
use super::{PrintedLine, Printout};
use crate::guess::words;
use crate::hashing::hash;

/// The words up to a colon or an equals sign at the line's start.
pub fn label<'a>(line: &PrintedLine<'a>) -> Option<&'a str> {
    line.line().text().bytes().iter().find(|byte| b":=".contains(byte))?;
    let text = line.value(&(0..line.end()));
    let (label, rest) = text.split_once([':', '='])?;
    let is_in_word = rest.starts_with(|c: char| c.is_alphabetic() || "/\\:".contains(c))
        && !label.ends_with(' ')
        && (rest.starts_with(char::is_lowercase)
            || rest.split(' ').next().is_some_and(|word| word.contains([':', '/', '\\'])));
    let is_time = label.ends_with(|c: char| c.is_ascii_digit()) && rest.starts_with(|c: char| c.is_ascii_digit());
    let label = label.trim_end_matches([' ', '.']);
    let has_value = label.contains("   ")
        || label.split(' ').any(|word| word.trim_start_matches('#').starts_with(|c: char| c.is_ascii_digit()));
    Some(label).filter(|label| {
        label.contains(char::is_alphabetic) && label.len() < 50 && !has_value && !is_time && !is_in_word
    })
}

/// The same for lines that start alike.
pub fn lead(line: &PrintedLine) -> u64 {
    let first = line.words.iter().find(|word| word.sort != Sort::Filler).unwrap_or(&line.words[0]);
    *line.lead.get_or_init(|| match label(line) {
        Some(label) => hash(label),
        None if first.sort == Sort::Text => hash((line.start(), line.text(first), line.says_page)),
        // `(3 of 3 counted)` starts with its bracket.
        None if line.text(first).starts_with('(') && !line.text(first).contains(')') => hash((line.start(), '(')),
        None if first.sort.is_number() => {
            hash((first.edge, line.says_page, line.words.get(1).map(|word| word.sort.broad())))
        }
        None => hash((line.start(), shape(line.text(first)), line.says_page)),
    })
}

/// Whether the rows all start with one label.
pub fn is_form(printout: &Printout, rows: &[usize]) -> bool {
    let first = label(&printout.lines[rows[0]]);
    first.is_some() && rows.len() > 1 && rows.iter().take(50).all(|&row| label(&printout.lines[row]) == first)
}

/// What a line says, less its page number, the time and any remark that it is continued.
pub fn says(line: &PrintedLine) -> u64 {
    *line.says.get_or_init(|| hash(lasting_words(line)))
}

fn lasting_words<'a>(line: &PrintedLine<'a>) -> Vec<&'a str> {
    let words = &line.words;
    let is_numbers = words.iter().all(|word| word.sort != Sort::Text || line.text(word) == "of");
    let is_lone_number = is_numbers && words.len() < 4 && line.copies == 1 && line.stands_off() && line.start() > 20;
    let ends_page_heading = |nth: usize| line.starts_page && nth + 1 == words.len() && line.phrases.len() > 2;
    let page = words.iter().position(|word| line.says_page && words::is_page(line.text(word)));
    let is_page_number = |nth: usize| match page {
        Some(page) => (page..page + 5).contains(&nth),
        None if line.says_page && nth + 1 == words.len() && line.text(&words[nth]).contains('/') => true,
        None => {
            words[nth].sort == Sort::Integer
                && (is_lone_number || ends_page_heading(nth) || (line.says_page && nth + 2 == words.len()))
        }
    };
    let is_time =
        |text: &str| text.split_once(':').is_some_and(|(hours, _)| hours.len() <= 2 && hours.parse::<u8>().is_ok());
    let varies = |text: &str| ((line.says_page || line.starts_page) && is_time(text)) || words::is_continued(text);
    let kept = (0..words.len()).filter(|&nth| !is_page_number(nth) && words[nth].sort != Sort::Filler);
    kept.map(|nth| line.text(&words[nth])).filter(|text| !varies(text)).collect()
}
