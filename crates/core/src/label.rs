//! Finding labels in a line's text.

use std::cmp::Reverse;
use std::ops::Range;

use fanfold_values::is_blank;

use crate::line::Line;

/// Its words, between which a line may have any number of blanks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label(Vec<String>);

impl Label {
    pub fn new(text: &str) -> Self {
        Self(text.split(is_blank).filter(|word| !word.is_empty()).map(String::from).collect())
    }

    /// The offsets of each place in `within` where it stands, and is no part of a longer word.
    pub fn find_in<'a>(&'a self, line: &'a Line, within: Range<usize>) -> impl Iterator<Item = Range<usize>> + 'a {
        let text = line.text().as_str();
        let starts = self.0.first().into_iter().flat_map(move |first| {
            text[within.clone()].match_indices(first.as_str()).map(move |(at, _)| (within.start + at, within.end))
        });
        starts.filter_map(move |(start, limit)| {
            let words = &mut self.0.iter();
            let rest = words.try_fold(&text[start..limit], |rest, word| {
                rest.trim_start_matches(is_blank).strip_prefix(word.as_str())
            })?;
            let end = limit - rest.len();
            (!is_in_word(text, start) && !is_in_word(text, end)).then_some(start..end)
        })
    }
}

/// Scripts with no case often have no blanks between words either.
fn is_in_word(text: &str, at: usize) -> bool {
    let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
    let sides = text[..at].chars().next_back().zip(text[at..].chars().next());
    sides.is_some_and(|(one, other)| {
        (has_case(one) && has_case(other)) || (one.is_ascii_digit() && other.is_ascii_digit())
    })
}

/// The labels on a line, from the left. Of two that overlap, the first counts, and then the longer.
pub(crate) fn labels_on<'a>(line: &Line, labels: impl Iterator<Item = &'a Label>) -> Vec<(&'a Label, Range<usize>)> {
    let mut found = Vec::new();
    for label in labels {
        found.extend(label.find_in(line, line.body()).map(|at| (label, at)));
    }
    found.sort_by_key(|(_, at)| (at.start, Reverse(at.end)));
    found.dedup_by(|(_, later), (_, kept)| later.start < kept.end);
    found
}
