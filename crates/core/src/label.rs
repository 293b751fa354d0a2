//! Finding labels in a line's text.

use std::cmp::Reverse;
use std::ops::Range;

use fanfold_values::is_blank;

use crate::line::Line;

/// Characters in a name that is too short to be known after a slip.
const SHORT_NAME: usize = 4;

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

    /// Whether a phrase of the line starts with it, but for a slip.
    pub fn is_nearly_on(&self, line: &Line) -> bool {
        let (text, wanted) = (line.text().as_str(), self.0.concat());
        phrases(line, line.body()).into_iter().any(|phrase| {
            let words = line.words(phrase.start..line.body().end).take(self.0.len());
            let found: String = words.map(|word| &text[word]).collect();
            found.chars().next_back() == wanted.chars().next_back() && is_same_but_for_a_slip(&found, &wanted)
        })
    }
}

/// Another digit makes another name, as does any change to a short one.
pub(crate) fn is_same_but_for_a_slip(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(str::to_lowercase);
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let has_like_length = one.len().abs_diff(other.len()) <= char::MAX.len_utf8();
    let may_slip = other.chars().count() > SHORT_NAME && has_like_length && digits(&one) == digits(&other);
    one == other || (may_slip && strsim::osa_distance(&one, &other) == 1)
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

/// Runs of words with just one blank between.
pub(crate) fn phrases(line: &Line, within: Range<usize>) -> Vec<Range<usize>> {
    let mut phrases: Vec<Range<usize>> = Vec::new();
    for word in line.words(within) {
        match phrases.last_mut().filter(|last| last.end + 1 == word.start) {
            Some(last) => last.end = word.end,
            None => phrases.push(word),
        }
    }
    phrases
}
