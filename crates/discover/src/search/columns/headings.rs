//! The lines that name a table's columns.

use std::ops::Range;

use crate::guess::grid::{LineChars, overlap, runs};
use crate::search::printout::word::{Sort, Word};
use crate::search::printout::wording::label;
use crate::search::printout::{PrintedLine, Printout};
use crate::search::shares::{flag, share_of};
use crate::sorting::sort_by;

/// How far above the rows they are looked for.
pub const REACH: usize = 16;
/// Columns that one phrase may name.
const MOST_SHARING: usize = 3;

#[derive(Clone, Default)]
pub struct ColumnHeadings<'a, 'b> {
    /// From the top down.
    pub names: Vec<&'b PrintedLine<'a>>,
    /// Their places in the printout.
    pub places: Range<usize>,
    /// The one of them that names the most columns.
    best: usize,
    /// The pieces of an underline that has one for each column.
    pub strokes: Vec<Range<u32>>,
    pub is_underlined: bool,
    /// The line above them, which may name several columns at a time: `---- TAXES ----`.
    banner: Option<&'b PrintedLine<'a>>,
    /// From 0 to about 2: how well they suit the columns.
    pub fit: f32,
}

impl<'a, 'b> ColumnHeadings<'a, 'b> {
    /// Among the lines `above` a row.
    pub fn find(printout: &'b Printout<'a>, above: Range<usize>, columns: &[Range<u32>]) -> Self {
        let above = above.start.max(above.end.saturating_sub(REACH))..above.end;
        let mut scored: Vec<(f32, usize)> =
            above.clone().map(|place| (fit(printout, place, above.end, columns), place)).collect();
        sort_by(&mut scored, |one, other| other.0.total_cmp(&one.0));
        let mut likely = scored.into_iter().take_while(|(fit, _)| *fit > 0.0);
        let Some((fit, best)) = likely.find(|&(_, place)| !has_fellows(printout, place)) else {
            return Self::default();
        };

        let stacks = |place: &usize| {
            let line = &printout.lines[*place];
            let covered = |phrase: &Word| columns.iter().filter(|column| phrase.overlaps(column)).count();
            let is_placed =
                line.phrases.len() > 1 || (covered(&line.phrases[0]) <= 1 && line.start() >= columns[0].end);
            let is_narrow = |phrase: &Word| {
                phrase.range().len() <= 24
                    || covered(phrase) <= 1
                    || (line.text(phrase).starts_with('-') && line.phrases.len() > 1)
            };
            let is_stamp =
                |word: &Word| word.sort == Sort::Code && word.range().len() > 4 && line.text(word).contains(':');
            let is_title = line.words.iter().any(is_stamp)
                || (*place > best && line.start() < columns[0].start.min(printout.lines[best].start()));
            let comes_as_often = line.copies * 5 >= printout.lines[best].copies * 4;
            is_placed
                && comes_as_often
                && !is_title
                && line.phrases.iter().all(is_narrow)
                && !has_values(line)
                && !has_fellows(printout, *place)
        };
        let first =
            (above.start..best).rev().take_while(|place| printout.touches_above(place + 1) && stacks(place)).last();
        let last = (best + 1..above.end).take_while(|place| printout.touches_above(*place) && stacks(place)).last();
        let places = first.unwrap_or(best)..last.unwrap_or(best) + 1;
        let underline = printout.lines[places.end].rule_above;
        Self {
            names: printout.lines[places.clone()].iter().collect(),
            best: best - places.start,
            banner: places
                .start
                .checked_sub(1)
                .filter(|_| printout.touches_above(places.start))
                .map(|place| &printout.lines[place]),
            places,
            strokes: underline
                .map(|rule| strokes(&LineChars::new(rule)))
                .filter(|strokes| strokes.len() > 1)
                .unwrap_or_default(),
            is_underlined: underline.is_some(),
            fit,
        }
    }

    /// Whether they could be nothing else, and so show that another table starts.
    pub fn are_clear(&self) -> bool {
        let Some(names) = self.main().filter(|names| self.fit > 0.8 && !has_values(names)) else { return false };
        let good_fit = if names.words.len() > 3 { 1.1 } else { 1.2 };
        let has_many = names.phrases.len() > 2 || self.fit > good_fit;
        let is_wordy = has_many && share_of(&names.words, |word| word.sort.has_digits()) < 0.3;
        let is_prose =
            names.phrases.len() == 1 && names.words.iter().any(|word| names.text(word).starts_with(char::is_lowercase));
        !is_prose && (is_wordy || self.is_underlined)
    }

    /// Those of the `nth` line of records that have as many `lines` as there are of names. Otherwise all are every
    /// line's.
    pub fn of_line(&self, nth: usize, lines: usize) -> Self {
        match self.names.get(nth).filter(|_| self.names.len() == lines) {
            Some(names) => Self { names: vec![names], best: 0, ..self.clone() },
            None => self.clone(),
        }
    }

    pub fn main(&self) -> Option<&'b PrintedLine<'a>> {
        self.names.get(self.best).copied()
    }

    /// The words over each column, from the top down. A phrase over several columns goes to each.
    pub fn of_columns(&self, columns: &[Range<u32>]) -> Vec<Option<String>> {
        if columns.is_empty() {
            return Vec::new();
        }
        let mut names: Vec<Vec<&str>> = vec![Vec::new(); columns.len()];
        for (nth, line) in self.names.iter().enumerate() {
            let words = named_words(line);
            let owners = if nth == self.best { self.owners_in_order(&words, columns) } else { Vec::new() };
            let mut at = 0;
            for phrase in words.chunk_by(|one, next| one.end + 1 == next.start) {
                let span = phrase[0].start..phrase[phrase.len() - 1].end;
                let under: Vec<usize> =
                    (0..columns.len()).filter(|&place| overlap(&columns[place], &span) > 0).collect();
                let is_at_edge =
                    |word: &Word| columns.iter().any(|column| column.start == word.start || column.end == word.end);
                let is_shared =
                    under.len() > 1 && phrase.len() <= 3 && share_of(phrase, is_at_edge) < 0.5 && nth < self.best;
                for word in phrase {
                    // Typeset words that stand together are one cell's.
                    let placed = if line.is_typeset { phrase[0].joined_to(&phrase[phrase.len() - 1]) } else { *word };
                    let own = [owners.get(at).copied().unwrap_or_else(|| self.owner(&placed, &span, columns))];
                    let takers = if is_shared { &under[..] } else { &own };
                    if takers.len() <= MOST_SHARING {
                        takers.iter().for_each(|&place| names[place].push(as_printed(line, word)));
                    }
                    at += 1;
                }
            }
        }
        let repeats = |place: usize| names.iter().filter(|other| **other == names[place]).count() > 1;
        let name = |place: usize| {
            let banner = self.banner_over(&columns[place]).filter(|_| repeats(place));
            (!names[place].is_empty())
                .then(|| Vec::from_iter(banner.into_iter().chain(names[place].iter().copied())).join(" "))
        };
        (0..columns.len()).map(name).collect()
    }

    /// The words between dashes that span a column.
    fn banner_over(&self, column: &Range<u32>) -> Option<&str> {
        let banner = self.banner?;
        let over = banner
            .words
            .chunk_by(|one, next| one.end + 1 == next.start)
            .find(|words| overlap(&(words[0].start..words[words.len() - 1].end), column) * 2 > column.len() as u32)?;
        let text = banner.chars.text(over[0].start..over[over.len() - 1].end);
        Some(text.strip_prefix("--")?.strip_suffix("--")?.trim_matches(['-', ' '])).filter(|words| !words.is_empty())
    }

    /// For the columns of other lines than the rows: the phrases that line up with them.
    pub fn over(&self, columns: &[Range<u32>]) -> Vec<Option<String>> {
        let name = |column: &Range<u32>| {
            let is_over =
                |phrase: &&Word| phrase.start == column.start || (phrase.end == column.end && phrase.start > 0);
            let phrases = self.names.iter().filter_map(|line| Some(line.text(line.phrases.iter().find(is_over)?)));
            Some(phrases.collect::<Vec<_>>().join(" ")).filter(|name| name.contains(char::is_alphabetic))
        };
        columns.iter().map(name).collect()
    }

    /// The column that a word is over, or else the one that its phrase is nearest to.
    fn owner(&self, word: &Word, phrase: &Range<u32>, columns: &[Range<u32>]) -> usize {
        let stroke = self.strokes.iter().find(|stroke| word.overlaps(stroke));
        let nearness = |column: &Range<u32>| {
            let distance = column.start.saturating_sub(word.end) + word.start.saturating_sub(column.end);
            let shares_stroke = stroke.is_some_and(|stroke| overlap(stroke, column) > 0);
            (shares_stroke, overlap(column, &word.range()), overlap(column, phrase) > 0, u32::MAX - distance)
        };
        (0..columns.len()).rev().max_by_key(|&place| nearness(&columns[place])).unwrap_or(0)
    }

    /// Names that are as many as the columns go to them in order, though they stand askew.
    fn owners_in_order(&self, words: &[Word], columns: &[Range<u32>]) -> Vec<usize> {
        let phrases: Vec<&[Word]> = words.chunk_by(|one, next| one.end + 1 == next.start).collect();
        let count = columns.len();
        if self.names.len() > 1 {
            Vec::new()
        } else if count == phrases.len() {
            phrases.iter().enumerate().flat_map(|(nth, phrase)| vec![nth; phrase.len()]).collect()
        } else if count == words.len() && phrases.len() * 2 < count {
            (0..count).collect()
        } else {
            Vec::new()
        }
    }
}

/// Less the dashes and the like around a name.
fn named_words(line: &PrintedLine) -> Vec<Word> {
    let is_name = |word: &&Word| {
        line.text(word).contains(|c: char| c.is_alphanumeric() || "#%$&/".contains(c))
            && !(line.text(word).starts_with('<') && line.text(word).ends_with('>'))
    };
    line.words.iter().filter(is_name).copied().collect()
}

/// With the dash after it, if it starts a range such as `31 - 60`.
fn as_printed<'a>(line: &PrintedLine<'a>, word: &Word) -> &'a str {
    let with_dash = line.chars.text(word.start..word.end + 2);
    let starts_range = word.sort == Sort::Integer
        && with_dash.ends_with(" -")
        && line.words.iter().any(|next| next.start == word.end + 3 && next.sort == Sort::Integer);
    if starts_range { with_dash } else { line.text(word) }
}

fn strokes(rule: &LineChars) -> Vec<Range<u32>> {
    let line = rule.line.text().as_str();
    let is_dash = |c: char| !(c.is_whitespace() || "+|X┼┬┴╋╪╬├┤:".contains(c) || (c == '-' && line.contains("=-=")));
    let dashes = rule.line.glyphs(rule.line.control()).filter(|glyph| is_dash(glyph.character));
    let inked: Vec<u32> = dashes.map(|glyph| glyph.position).collect();
    runs(rule.width(), |position| inked.binary_search(&position).is_ok()).collect()
}

/// Whether it has an amount, a page number or a label with its value, as column headings do not.
fn has_values(line: &PrintedLine) -> bool {
    let is_label = |[label, value]: &[Word; 2]| {
        line.text(label).ends_with(':')
            && label.sort == Sort::Text
            && (value.sort.has_digits() || value.start == label.end + 1)
    };
    let has_dotted_label = line.has_leader && label(line).is_some();
    line.says_page
        || has_dotted_label
        || line.words.array_windows().any(is_label)
        || line.phrases.iter().any(|word| word.sort == Sort::Amount)
}

/// Above 0 if the line at `place` could name the columns, and higher the better it does.
fn fit(printout: &Printout, place: usize, first_row: usize, columns: &[Range<u32>]) -> f32 {
    let line = &printout.lines[place];
    let words = named_words(line);
    let apart: Vec<&[Word]> = words.chunk_by(|one, next| one.end + 1 == next.start).collect();
    let is_near = |column: &Range<u32>, word: &Word| word.overlaps(&(column.start.saturating_sub(2)..column.end + 2));
    let is_aligned =
        |column: &Range<u32>, word: &Word| word.start == column.start || word.end.abs_diff(column.end) <= 1;
    let named = share_of(columns, |column| words.iter().any(|word| is_near(column, word)));
    let aligned = share_of(columns, |column| words.iter().any(|word| is_aligned(column, word)));
    let parted = apart.len().min(columns.len()) as f32 / apart.len().max(columns.len()) as f32;
    let wordy = share_of(&words, |word| line.text(word).contains(char::is_alphabetic));
    let is_prose = apart.len() == 1 && columns.len() > 1 && (aligned < 0.6 || words.len() > columns.len() * 2);
    let is_underlined = printout.lines[place + 1].rule_above.is_some();
    let is_sentence = words.len() > 6
        && apart.len() < 3
        && line.value(&(0..line.end())).contains(". ")
        && share_of(&words, |word| line.text(word).starts_with(char::is_lowercase)) > 0.6;
    let has_amounts = share_of(&words, |word| word.sort == Sort::Amount) > 0.5;
    let is_unlike_names = (wordy < 0.5 && aligned < 0.7) || words.len() < columns.len().min(2);
    if is_prose || is_sentence || has_amounts || line.says_page || is_unlike_names {
        return 0.0;
    }
    let distance = (first_row - place) as f32 / REACH as f32;
    named + aligned.max(parted) + (wordy + flag(is_underlined) - distance) / 2.0 - flag(has_values(line)) - 1.2
}

/// Whether most lines of its shape say something else, as the headings of groups do.
fn has_fellows(printout: &Printout, place: usize) -> bool {
    let line = &printout.lines[place];
    let is_alike = |other: &&PrintedLine| {
        other.phrases.len().abs_diff(line.phrases.len()) <= 1
            && other.start().abs_diff(line.start()) <= 1
            && other.likeness(line) > 0.75
    };
    let has_digits = line.has_digits();
    let is_underlined = printout.lines[place + 1].rule_above.is_some() && line.phrases.len() > 1;
    let alike = printout
        .lines
        .iter()
        .enumerate()
        .skip(place.saturating_sub(300).max(1))
        .take(1000)
        .filter(|(nth, other)| *nth != place && is_alike(other));
    // Rows of text have the shape of their headings too, but they come together.
    let is_lone = |(nth, _): &(usize, &PrintedLine)| {
        !is_alike(&&printout.lines[nth - 1]) && !printout.lines.get(nth + 1).is_some_and(|next| is_alike(&next))
    };
    // A short line with digits in it is the same only if they are.
    let is_same = |other: &PrintedLine| {
        other.common_words(line) > 0.6 && (other.wording == line.wording || !has_digits || line.words.len() > 5)
    };
    let (same, other): (Vec<_>, Vec<_>) = alike.filter(is_lone).partition(|(_, other)| is_same(other));
    let benefit = if !has_digits && line.phrases.len() > 2 { 3 } else { 0 };
    other.len() > same.len() + benefit && (has_digits || !is_underlined)
}
