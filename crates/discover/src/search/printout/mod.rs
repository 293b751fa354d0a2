//! The sampled lines that have something to read, each with what can be seen in it alone.
//!
//! A *place* is an index into [`Printout::lines`], which leaves out blank lines and rules. It is neither the line's
//! number nor its index in the file. A *position* counts along a line, from 0. *Ink* is whatever is not blank.
//!
//! The odds on rows are cached by [`Printout::digest`]. Whatever those odds come to depend on must go into the digest,
//! or one hint's search will be given another's odds.

pub mod shape;
pub mod word;
pub mod wording;

use std::ops::Range;
use std::sync::OnceLock;

use fanfold_core::Line;

use crate::cache::Cache;
use crate::guess::grid::{LineChars, is_number};
use crate::guess::words;
use crate::hashing::{HashMap, hash};
use word::{Sort, Word};

#[derive(Clone)]
pub struct PrintedLine<'a> {
    /// With blanks for its bars and dot leaders.
    pub chars: LineChars<'a>,
    pub words: Vec<Word>,
    pub phrases: Vec<Word>,
    /// Since the last line with text.
    pub blanks_above: u8,
    pub rule_above: Option<&'a Line>,
    pub starts_page: bool,
    /// The run of neighbouring lines that it is in. Only in run 0 do lines have their true numbers.
    pub run: usize,
    pub has_leader: bool,
    /// Whether its phrases were set apart by what laid it out, so that one blank never parts two values.
    pub is_typeset: bool,
    pub says_total: bool,
    /// Whether it speaks of a mean, a count, a balance or the like.
    pub says_summary: bool,
    pub says_page: bool,
    /// The same for lines that have the same words, however they are spaced.
    pub wording: u64,
    /// The same for lines that have the same sorts of phrase in the same order.
    pub order: u64,
    /// How many lines have its wording.
    pub copies: usize,
    /// What [`wording::lead`] and [`wording::says`] gave, since they are often asked.
    pub lead: OnceLock<u64>,
    pub says: OnceLock<u64>,
}

/// The odds on each line being one of some rows, before any hint, and a number that lines which fill the columns alike
/// share.
pub type RowOdds = (Vec<f32>, Vec<u64>);

/// By a printout's digest and the rows. There is room for every round of one search.
pub type RowOddsCache = Cache<(u64, Vec<usize>), RowOdds, 32>;

#[derive(Clone, Default)]
pub struct Printout<'a> {
    pub lines: Vec<PrintedLine<'a>>,
    /// The lines of nothing but marks.
    pub rules: Vec<&'a Line>,
    /// Whether these are all of the file's lines.
    pub whole: bool,
    /// Whether the reader will try the mapping on all of them, though these may be only some.
    pub is_tried_whole: bool,
    /// Where the columns of a workbook end, if the lines were made from one that has several.
    pub cell_ends: Vec<u32>,
    /// If any number shows it.
    pub decimal_mark: Option<u8>,
    /// What earlier searches have found with the fitted weights.
    pub row_odds: Option<&'a RowOddsCache>,
}

/// At most so many of the items, from all over.
pub fn spread<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|nth| items[nth * (items.len() - 1) / (count - 1).max(1)]).collect()
}

impl<'a> PrintedLine<'a> {
    pub fn new(line: &'a Line, decimal_mark: u8) -> Self {
        let mut chars = LineChars::new(line);
        let has_leader = erase_leaders(&mut chars);
        let words = word::words(&chars, decimal_mark);
        let phrases = word::phrases(&words);
        let texts = || words.iter().filter(|word| word.sort == Sort::Text).map(|word| chars.text(word.range()));
        let letters: String = texts().take_while(|text| text.len() == 1).collect();
        let is_page_number = |[label, number]: &[Word; 2]| {
            number.sort.has_digits() && label.sort == Sort::Text && words::is_page(chars.text(label.range()))
        };
        let is_dash = |word: &Word| chars.text(word.range()) == "-";
        // As in `- 3 -`.
        let is_between_dashes = match &words[..] {
            [rest @ .., open, number, close] => {
                is_dash(open)
                    && is_dash(close)
                    && number.sort == Sort::Integer
                    && close.end - open.start < 9
                    && rest.iter().all(|word| !word.sort.is_number() && !is_dash(word))
            }
            _ => false,
        };
        Self {
            says_total: texts().chain([letters.as_str()]).any(words::is_total),
            says_summary: words
                .iter()
                .filter(|word| word.sort != Sort::Filler)
                .take(4)
                .take_while(|word| word.sort == Sort::Text)
                .any(|word| words::is_summary(chars.text(word.range()))),
            says_page: is_between_dashes
                || words.array_windows().any(is_page_number)
                || words.array_windows().any(|[label, _, number]| is_page_number(&[*label, *number])),
            wording: chars.tokens().fold(0, |earlier, token| hash((earlier, chars.text(token)))),
            order: phrases.iter().fold(0, |earlier, phrase| hash((earlier, phrase.sort.broad()))),
            copies: 1,
            is_typeset: false,
            lead: OnceLock::new(),
            says: OnceLock::new(),
            blanks_above: 0,
            rule_above: None,
            starts_page: false,
            run: 0,
            has_leader,
            chars,
            words,
            phrases,
        }
    }

    /// With only what it has in these positions, if that is anything.
    pub fn clipped(&self, range: &Range<u32>) -> Option<Self> {
        let clip = |word: &Word| match word.start.max(range.start)..word.end.min(range.end) {
            within if within == word.range() => Some(*word),
            within => Some(Word::of(&self.chars, self.chars.extent(within)?)),
        };
        let words: Vec<Word> = self.words_in(range).iter().filter_map(clip).collect();
        (!words.is_empty()).then(|| Self { phrases: word::phrases(&words), words, ..self.clone() })
    }

    pub fn line(&self) -> &'a Line {
        self.chars.line
    }

    pub fn start(&self) -> u32 {
        self.words[0].start
    }

    pub fn end(&self) -> u32 {
        self.words[self.words.len() - 1].end
    }

    pub fn text(&self, word: &Word) -> &'a str {
        self.chars.text(word.range())
    }

    /// What it has in these positions, less any leader.
    pub fn value(&self, range: &Range<u32>) -> &'a str {
        self.chars.extent(range.clone()).map_or("", |ink| self.chars.text(ink))
    }

    pub fn words_in(&self, range: &Range<u32>) -> &[Word] {
        let first = self.words.partition_point(|word| word.end <= range.start);
        &self.words[first..first + self.words[first..].partition_point(|word| word.start < range.end)]
    }

    /// Those words as one.
    pub fn cell(&self, range: &Range<u32>) -> Option<Word> {
        let (first, rest) = self.words_in(range).split_first()?;
        Some(rest.iter().fold(*first, Word::joined_to))
    }

    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = &Word> {
        self.words.iter().filter(|word| word.sort.is_number())
    }

    pub fn has_digits(&self) -> bool {
        self.words.iter().any(|word| word.sort.has_digits())
    }

    /// Whether it has a number that is no mere part of a phrase.
    pub fn has_figures(&self) -> bool {
        self.phrases.iter().any(|phrase| phrase.sort.is_number())
    }

    /// What lines of one type tend to have in common.
    pub fn shape_key(&self) -> (u32, u32, bool) {
        let first = self.words[0];
        (
            if first.sort.is_number() { first.edge } else { first.start },
            self.numbers().next_back().map_or(0, |last| last.edge),
            self.says_total,
        )
    }

    pub fn ink(&self) -> usize {
        self.words.iter().map(|word| word.range().len()).sum()
    }

    /// Whether a blank line, a rule or a new page parts it from the text above.
    pub fn stands_off(&self) -> bool {
        self.blanks_above > 0 || self.rule_above.is_some() || self.starts_page
    }

    /// The share of the two lines' phrases that line up with one in the other.
    pub fn likeness(&self, other: &Self) -> f32 {
        let (mut ours, mut theirs, mut paired) = (&self.phrases[..], &other.phrases[..], 0);
        while let ([one, our_rest @ ..], [another, their_rest @ ..]) = (ours, theirs) {
            let is_pair = one.lines_up_with(another);
            paired += 2 * usize::from(is_pair);
            ours = if is_pair || one.end <= another.end { our_rest } else { ours };
            theirs = if is_pair || another.end < one.end { their_rest } else { theirs };
        }
        paired as f32 / (self.phrases.len() + other.phrases.len()) as f32
    }

    /// The share of the two lines' words that both have.
    pub fn common_words(&self, other: &Self) -> f32 {
        let theirs: Vec<&str> = other.words.iter().take(100).map(|word| other.text(word)).collect();
        let common = self.words.iter().take(100).filter(|word| theirs.contains(&self.text(word))).count();
        common as f32 / self.words.len().max(theirs.len()).min(100) as f32
    }
}

/// Makes blanks of the dots that lead from a text to the next column.
fn erase_leaders(chars: &mut LineChars) -> bool {
    let text = chars.line.text().as_str();
    if !["....", ". . .", ".  ."].iter().any(|dots| text.contains(dots)) {
        return false;
    }
    let dots: Vec<u32> = (1..chars.width()).filter(|&at| chars.at(at) == '.').collect();
    let runs: Vec<&[u32]> =
        dots.chunk_by(|&one, &next| next - one <= 3 && chars.extent(one + 1..next).is_none()).collect();
    let mut found = false;
    for mut run in runs.into_iter().filter(|run| run[run.len() - 1] - run[0] >= 3) {
        // A dot that is out of step with the rest ends a word, as in `Ltd.`.
        if let [first, second, .., before, last] = *run
            && chars.inked(first - 1)
            && second - first != last - before
        {
            run = &run[1..];
        }
        // Dots between numbers stand for missing ones.
        let follows_text = chars.extent(run[0].saturating_sub(4)..run[0]).is_some();
        let next = chars.at(run[run.len() - 1] + 1);
        if follows_text && !next.is_alphabetic() {
            run.iter().for_each(|&dot| chars.erase(dot));
            found = true;
        }
    }
    found
}

impl<'a> Printout<'a> {
    pub fn new(runs: &'a [Vec<Line>], whole: bool) -> Self {
        Self::of_some(runs, whole, &|_| true)
    }

    /// With only the lines that are `wanted`, which spares the search for words in the others.
    pub fn of_some(runs: &'a [Vec<Line>], whole: bool, wanted: &dyn Fn(&Line) -> bool) -> Self {
        let decimal_mark = decimal_mark(runs.iter().flatten().take(2000));
        let mut printout = Self { whole, is_tried_whole: whole, decimal_mark, ..Self::default() };
        for (run, lines) in runs.iter().enumerate() {
            let (mut blanks_above, mut rule_above, mut starts_page) = (0_u8, None, false);
            for line in lines.iter().filter(|line| line.flaw.is_none()) {
                starts_page |= line.starts_page;
                if !wanted(line) {
                    (blanks_above, rule_above) = (0, None);
                    continue;
                }
                if is_rule(line) && line.text().as_str().contains(|c: char| !c.is_whitespace() && !"|│".contains(c)) {
                    printout.rules.push(line);
                    rule_above = rule_above.or(Some(line));
                    continue;
                }
                let printed = PrintedLine::new(line, decimal_mark.unwrap_or(b'.'));
                if printed.words.is_empty() {
                    blanks_above = blanks_above.saturating_add(1);
                    continue;
                }
                // A printer's control character may feed blank lines.
                blanks_above = blanks_above.saturating_add(match line.text().bytes() {
                    [b'0', ..] if line.control() > 0 => 1,
                    [b'-', ..] if line.control() > 0 => 2,
                    _ => 0,
                });
                printout.lines.push(PrintedLine { blanks_above, rule_above, starts_page, run, ..printed });
                (blanks_above, rule_above, starts_page) = (0, None, false);
            }
        }
        printout.mark_page_fractions();
        let mut copies: HashMap<u64, usize> = HashMap::default();
        printout.lines.iter().for_each(|line| *copies.entry(line.wording).or_default() += 1);
        printout.lines.iter_mut().for_each(|line| line.copies = copies[&line.wording]);
        printout
    }

    /// A browser ends each page with its number and their count, as in `2/6`.
    fn mark_page_fractions(&mut self) {
        let pages = self.lines.chunk_by_mut(|_, next| !next.starts_page).zip(1..);
        for (line, number) in pages.filter_map(|(lines, number)| Some((lines.last_mut()?, number))) {
            let fraction = line.phrases.last().and_then(|phrase| line.text(phrase).split_once('/'));
            let is_own = fraction.is_some_and(|(page, all)| {
                page == number.to_string() && all.parse().is_ok_and(|all: u32| all >= number)
            });
            line.says_page |= is_own && line.phrases.len() < 3;
        }
    }

    /// The same for printouts in which the search sees the same.
    pub fn digest(&self) -> u64 {
        let of_line = |line: &PrintedLine| {
            let setting = (line.blanks_above, line.rule_above.is_some(), line.starts_page, line.run, line.is_typeset);
            let places = line.words.iter().fold(0, |earlier, word| hash((earlier, word.start, word.end)));
            hash((line.line().text().bytes(), places, line.copies, line.says_page, setting))
        };
        hash((self.decimal_mark, Vec::from_iter(self.lines.iter().map(of_line))))
    }

    /// Whether a stroke stands under each phrase of the line, and nowhere else.
    pub fn is_underlined(&self, place: usize) -> bool {
        let rule = self.lines.get(place + 1).and_then(|next| next.rule_above);
        let phrases = self.lines[place].phrases.iter().map(Word::range);
        rule.is_some_and(|rule| phrases.len() > 1 && LineChars::new(rule).tokens().eq(phrases))
    }

    /// A text's value in millionths, and its decimals.
    pub fn number(&self, text: &str) -> Option<(i64, u8)> {
        word::value(text, self.decimal_mark.unwrap_or(b'.')).map(|(units, decimals, _)| (units, decimals))
    }

    pub fn pick(&self, places: &[usize]) -> Vec<&PrintedLine<'a>> {
        places.iter().map(|&place| &self.lines[place]).collect()
    }

    /// Whether the line at `place` comes straight under the one before it.
    pub fn touches_above(&self, place: usize) -> bool {
        (1..self.lines.len()).contains(&place)
            && !self.lines[place].stands_off()
            && self.lines[place].run == self.lines[place - 1].run
    }
}

/// Whether it has marks and nothing else, but perhaps an X at each joint.
pub fn is_rule(line: &Line) -> bool {
    let text = line.text().as_str().get(line.control() as usize..).unwrap_or_default();
    let has_joints = text.contains("---X") || text.contains("X---");
    let is_mark = |c: char| !c.is_alphanumeric() || (has_joints && c == 'X');
    text.chars().all(is_mark) && !text.trim().is_empty()
}

pub fn has_text(line: &Line) -> bool {
    !line.is_blank() && !is_rule(line)
}

/// The mark that more numbers have before their last one or two digits.
fn decimal_mark<'a>(lines: impl Iterator<Item = &'a Line>) -> Option<u8> {
    let mut commas = 0_i32;
    for word in lines.flat_map(|line| line.text().as_str().split_ascii_whitespace()) {
        let word = word.trim_end_matches(['-', '+']);
        // Dollars and pounds have a point, and so has a number with two commas.
        commas -= i32::from(
            word.starts_with(['$', '£']) || (word.matches(',').count() > 1 && is_number(word) && word.len() > 8),
        );
        if let [.., b'0'..=b'9', mark @ (b'.' | b','), b'0'..=b'9', b'0'..=b'9'] = word.as_bytes()
            && word.bytes().filter(|byte| byte == mark).count() == 1
        {
            commas += if *mark == b',' { 1 } else { -1 };
        }
    }
    match commas {
        ..0 => Some(b'.'),
        0 => None,
        1.. => Some(b','),
    }
}

/// Whether many of the lines have a bar in the same place, or at both ends.
pub fn has_borders<'a>(lines: impl Iterator<Item = &'a Line>) -> bool {
    const BARS: [char; 5] = ['|', '¦', '│', '║', '┃'];
    let (mut counts, mut framed, mut written) = (HashMap::<u32, usize>::default(), 0, 0);
    for line in lines.filter(|line| !is_rule(line)) {
        let text = line.text().as_str().trim();
        written += 1;
        if text.contains(BARS) {
            framed += usize::from(text.starts_with(BARS) && text.ends_with(BARS));
            let chars = LineChars::new(line);
            let stands_free = |at: &u32| {
                BARS.contains(&chars.at(*at))
                    && (*at == 0 || !chars.inked(at - 1) || !chars.inked(at + 1))
                    && chars.at(at + 1) != '-'
            };
            (0..chars.width()).filter(stands_free).for_each(|at| *counts.entry(at).or_default() += 1);
        }
    }
    counts.into_values().map(|count| count * 2).chain([framed * 6]).any(|count| count > written && count > 2)
}
