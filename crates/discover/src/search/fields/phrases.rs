//! The fixed phrases that some lines have in common, and which of them are labels of values.

use std::ops::Range;

use super::years;
use crate::guess::grid::{has_digit, is_number};
use crate::guess::words;
use crate::search::printout::PrintedLine;
use crate::search::printout::wording::label;

/// Words of a line among which labels are looked for.
const WORDS: usize = 60;
const COLONS: [char; 2] = [':', '='];

/// The line's words, parted also after a label's colon and before the next label.
fn tokens(line: &PrintedLine) -> Vec<Range<u32>> {
    let mut found = Vec::new();
    for word in &line.words {
        let mut start = word.start;
        for at in word.start + 1..word.end {
            let (last, next) = (line.chars.at(at - 1), line.chars.at(at));
            let has_colon = COLONS.contains(&last) && at > start + 1 && line.chars.at(at - 2).is_alphabetic();
            // Not so in `http://`, `a::b` or `mailto:name`.
            let starts_value = || {
                !":/\\".contains(next) && (!next.is_alphabetic() || (start == line.start() && label(line).is_some()))
            };
            if last == ',' && next.is_alphabetic() && start > word.start {
                found.push(std::mem::replace(&mut start, at - 1)..at - 1);
            } else if has_colon && starts_value() && !has_digit(line.chars.text(start..at)) {
                found.push(std::mem::replace(&mut start, at)..at);
            }
        }
        found.push(start..word.end);
    }
    found
}

/// A fixed phrase on one line, with the words beside it.
struct Phrase<'a> {
    text: &'a str,
    range: Range<u32>,
    /// Each with the blanks that part it from the phrase.
    before: Option<(&'a str, u32)>,
    after: Option<(&'a str, u32)>,
    /// Where the word before the last one ends.
    earlier_end: Option<u32>,
}

/// Each phrase without digits that all the lines have, in order, as it stands on each of them.
fn common<'a>(lines: &[&PrintedLine<'a>]) -> Vec<Vec<Phrase<'a>>> {
    let all: Vec<Vec<Range<u32>>> = lines.iter().map(|line| tokens(line)).collect();
    let text = |line: usize, nth: usize| lines[line].chars.text(all[line][nth].clone());
    // For each common word, its place among the words of each line.
    let mut words: Vec<Vec<usize>> = Vec::new();
    for first in 0..all[0].len().min(WORDS) {
        let wanted = text(0, first);
        let place = |line: usize| match line {
            0 => Some(first),
            _ => {
                (words.last().map_or(0, |last| last[line] + 1)..all[line].len()).find(|&nth| text(line, nth) == wanted)
            }
        };
        if (!has_digit(wanted) || wanted.ends_with(':')) && !words::is_date(wanted) {
            words.extend((0..lines.len()).map(place).collect::<Option<Vec<usize>>>());
        }
    }
    let goes_on = |one: &Vec<usize>, next: &Vec<usize>| {
        let is_near = all[0][next[0]].start <= all[0][one[0]].end + 1 || text(0, next[0]).starts_with(COLONS);
        is_near && !text(0, one[0]).ends_with(COLONS) && one.iter().zip(next).all(|(one, next)| one + 1 == *next)
    };
    let phrase = |run: &[Vec<usize>], line: usize| {
        let (first, last, tokens) = (run[0][line], run[run.len() - 1][line], &all[line]);
        let range = tokens[first].start..tokens[last].end;
        Phrase {
            text: lines[line].chars.text(range.clone()),
            before: first.checked_sub(1).map(|nth| (text(line, nth), range.start - tokens[nth].end)),
            after: tokens.get(last + 1).map(|next| (text(line, last + 1), next.start - range.end)),
            earlier_end: first.checked_sub(2).map(|nth| tokens[nth].end),
            range,
        }
    };
    words.chunk_by(goes_on).map(|run| (0..lines.len()).map(|line| phrase(run, line)).collect()).collect()
}

impl Phrase<'_> {
    /// As `DATE` does in `INVOICE 12  DATE 3/1`. It takes several `lines` to tell a label from a text that has no
    /// digits.
    fn has_value(&self, lines: usize) -> bool {
        let Some((value, blanks)) = self.after else { return false };
        let blanks_before = self.before.map(|(_, blanks)| blanks);
        let has_number = has_digit(value)
            && (blanks_before.is_none_or(|blanks| blanks > 1) || self.text.chars().all(char::is_lowercase));
        let is_word_apart = blanks_before > Some(2) && blanks == 1 && self.text.len() > 2 && !self.text.contains(' ');
        let opens_line = blanks_before.is_none() && blanks > 1;
        has_number || (is_word_apart && lines > 2) || (opens_line && lines > 1)
    }

    /// As `to` does in a period.
    fn joins_dates(&self) -> bool {
        let is_date =
            |word: Option<(&str, u32)>| word.is_some_and(|(text, blanks)| blanks == 1 && years::is_date(text));
        self.text.chars().all(char::is_alphabetic) && is_date(self.before) && is_date(self.after)
    }

    /// As `seconds` does.
    fn follows_number(&self) -> bool {
        let leads_to_number = self.after.is_some_and(|(next, blanks)| blanks <= 1 && has_digit(next));
        self.text.len() <= 8
            && !leads_to_number
            && self.before.is_some_and(|(last, blanks)| is_number(last) && blanks < 4)
    }
}

/// Where each line has each of the labels. Units and marks that stay put count as such, since they bound values too.
pub fn labels(lines: &[&PrintedLine]) -> Vec<Vec<Range<u32>>> {
    let phrases = common(lines);
    let has_colons = phrases.iter().any(|phrase| phrase[0].text.ends_with(COLONS));
    let mut labels: Vec<&[Phrase]> = Vec::new();
    for each in &phrases {
        let (first, last_label) = (&each[0], labels.last().map(|label| &label[0]));
        let is_wordy = first.text.contains(char::is_alphanumeric);
        let is_apart = |(last, blanks): (&str, u32)| blanks > 1 || (has_digit(last) && !has_colons);
        let is_set_off = each.iter().all(|phrase| phrase.before.is_none_or(is_apart));

        let has_colon = is_wordy && first.text.ends_with(COLONS) && (first.after.is_some() || lines.len() > 1);
        let is_unit = lines.len() > 2
            && is_wordy
            && each.iter().all(Phrase::follows_number)
            && last_label.is_some_and(|label| first.earlier_end == Some(label.range.end));
        let stays_put = first.after.is_some() && each.iter().all(|phrase| phrase.range == first.range);
        let is_mark = !is_wordy && stays_put && (first.text.len() > 1 || (is_set_off && first.text == "-"));
        let is_bare = is_set_off
            && !first.text.ends_with(['$', '(', '-', '+'])
            && each.iter().all(|phrase| phrase.has_value(lines.len()));
        let is_value = last_label.zip(first.before).is_some_and(|(label, (_, blanks))| {
            label.text.ends_with(COLONS) && label.range.end + blanks == first.range.start
        });
        if has_colon || is_unit || each.iter().all(Phrase::joins_dates) || (!is_value && (is_mark || is_bare)) {
            labels.push(each);
        }
    }
    labels.into_iter().map(|each| each.iter().map(|phrase| phrase.range.clone()).collect()).collect()
}

/// Those that end in a colon or an equals sign.
pub fn with_colons(lines: &[&PrintedLine]) -> Vec<Vec<Range<u32>>> {
    labels(lines).into_iter().filter(|label| lines[0].value(&label[0]).ends_with(COLONS)).collect()
}
