//! Where one of a report's tables starts and ends.

use std::ops::Range;

use fanfold_mapping::{Match, Section};

use super::printout::word::Sort;
use super::printout::wording::lead;
use super::printout::{PrintedLine, Printout};
use crate::conditions::{escaped, only, regex};
use crate::guess::words;

/// Lines under a title within which its column headings come.
const REACH: usize = 5;

/// The section of the table that has the line with this number, and the indexes of its lines. None if it is the only
/// one.
pub fn find(printout: &Printout, number: u64) -> Option<(Section, Range<u64>)> {
    let lines = &printout.lines[..printout.lines.partition_point(|line| line.run == 0)];
    let place = lines.iter().position(|line| line.line().number >= number)?;
    let starts = starts(printout, lines).into_iter().find(|starts| {
        starts.first().is_some_and(|first| *first <= place + REACH)
            && starts.iter().any(|&other| !are_alike(&lines[other], &lines[starts[0]]))
    })?;
    let own = starts.partition_point(|&start| start <= place).saturating_sub(1);
    let goes_on = |start: &&usize| are_alike(&lines[**start], &lines[starts[own]]);
    let from = &lines[*starts[..=own].iter().rev().take_while(goes_on).last()?];
    let until = starts[own..].iter().find(|start| !goes_on(start)).map(|&start| &lines[start]);
    let section = Section { from: named(from), until: until.map(named).unwrap_or_default() };
    Some((section, from.line().index..until.map_or(u64::MAX, |until| until.line().index)))
}

/// Sorts of line at which tables may start, the surest first: numbered titles, other titles, and column headings.
fn starts(printout: &Printout, lines: &[PrintedLine]) -> [Vec<usize>; 3] {
    let has_numbers = |line: &PrintedLine| line.phrases.iter().any(|phrase| phrase.sort.is_number());
    let is_names = |line: &PrintedLine| line.phrases.len() > 1 && !has_numbers(line) && !line.says_page;
    // The texts that wrap under a row may look like either.
    let is_wrapped = |place: usize| {
        let mut above = (1..=place)
            .rev()
            .take(REACH)
            .take_while(|&below| printout.touches_above(below))
            .map(|below| &lines[below - 1]);
        above.find(|line| line.has_figures()).is_some_and(|row| row.start() + 4 < lines[place].start())
    };
    let is_title = |place: &usize| {
        let (line, below) = (&lines[*place], lines[place + 1..].iter().take(REACH));
        let is_worded = line.phrases.len() == 1 || (line.phrases.len() == 2 && line.words.len() > 2);
        is_worded
            && !is_wrapped(*place)
            && line.words[0].sort == Sort::Text
            && !line.says_page
            && !has_numbers(line)
            && below.take_while(|line| !line.has_figures()).any(is_names)
    };
    let titles: Vec<usize> = (0..lines.len()).filter(is_title).collect();
    let is_numbered = |place: &&usize| {
        let line = &lines[**place];
        let is_sibling = |other: &PrintedLine| lead(other) == lead(line) && other.wording != line.wording;
        titles.iter().any(|&other| lines[other].start().abs_diff(line.start()) < 2 && is_sibling(&lines[other]))
    };
    let heads_rows = |place: &usize| {
        let mut below = lines[place + 1..].iter().take(2).take_while(|line| !is_names(line));
        is_names(&lines[*place]) && !is_wrapped(*place) && below.any(PrintedLine::has_figures)
    };
    let mut lone: Vec<usize> = titles.iter().copied().filter(|&place| lines[place].copies == 1).collect();
    // A title may have several lines.
    lone.dedup_by(|next, last| *next <= *last + REACH);
    [titles.iter().filter(is_numbered).copied().collect(), lone, (0..lines.len()).filter(heads_rows).collect()]
}

/// Whether one only continues the other, as on a new page.
fn are_alike(one: &PrintedLine, other: &PrintedLine) -> bool {
    one.words.iter().zip(&other.words).all(|(own, theirs)| one.text(own) == other.text(theirs))
}

/// By its first words, as far as they will be the same next month.
fn named(line: &PrintedLine) -> Match {
    let texts = line.words.iter().map(|word| line.text(word)).enumerate().take(6);
    let lasts = |(nth, text): &(usize, &str)| *nth < 2 || !(words::is_date(text) || text.contains(char::is_numeric));
    let pattern = Vec::from_iter(texts.take_while(lasts).map(|(_, text)| escaped(text))).join(r"\W+");
    only(regex(format!(r"^.?\W*{pattern}(\W|$)")))
}
