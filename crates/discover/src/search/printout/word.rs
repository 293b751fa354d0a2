//! A line's words, as a reader sees them: an amount or a date is one word, though it has blanks inside.

use std::ops::Range;

use crate::guess::grid::{LineChars, has_digit, is_number, lettered_currency};
use crate::guess::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sort {
    Integer,
    /// A number with a fraction.
    Amount,
    /// A date, or anything else with a digit that is no quantity.
    Code,
    Text,
    /// Marks alone, or what stands in for a missing value.
    Filler,
}

impl Sort {
    pub const COUNT: usize = 5;

    pub fn is_number(self) -> bool {
        self <= Self::Amount
    }

    pub fn has_digits(self) -> bool {
        self <= Self::Code
    }

    /// With the two sorts of number as one.
    pub fn broad(self) -> Self {
        self.max(Self::Amount)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub start: u32,
    pub end: u32,
    /// Past its last digit, if it is a number; otherwise its end.
    pub edge: u32,
    pub sort: Sort,
    pub decimals: u8,
    /// A number's value in millionths, or 0.
    pub units: i64,
}

impl Word {
    const DECIMALS: u32 = 6;
    pub const ONE: i64 = 10_i64.pow(Self::DECIMALS);

    fn new(chars: &LineChars, range: Range<u32>, decimal_mark: u8) -> Self {
        let text = chars.text(range.clone());
        let plain = |sort| Self { start: range.start, end: range.end, edge: range.end, sort, decimals: 0, units: 0 };
        if !has_digit(text) {
            let is_text = text.contains(char::is_alphabetic) && !["NA", "N/A", "n/a", "NULL", "NaN"].contains(&text);
            return plain(if is_text { Sort::Text } else { Sort::Filler });
        }
        let Some((units, decimals, has_point)) = value(text, decimal_mark) else { return plain(Sort::Code) };
        let edge = range.clone().rfind(|&position| chars.at(position).is_ascii_digit()).map_or(range.end, |at| at + 1);
        Self { edge, decimals, units, ..plain(if has_point { Sort::Amount } else { Sort::Integer }) }
    }

    /// Of positions that may be only a part of a word.
    pub fn of(chars: &LineChars, range: Range<u32>) -> Self {
        Self::new(chars, range, b'.')
    }

    pub fn range(&self) -> Range<u32> {
        self.start..self.end
    }

    pub fn is_year(&self) -> bool {
        self.range().len() == 4 && (1900..2100).contains(&(self.units / Self::ONE))
    }

    pub fn overlaps(&self, range: &Range<u32>) -> bool {
        self.start < range.end && range.start < self.end
    }

    /// Whether the two could be values of one column.
    pub fn lines_up_with(&self, other: &Self) -> bool {
        let is_placed = self.start == other.start || self.edge == other.edge;
        if self.sort.is_number() && other.sort.is_number() {
            is_placed || self.overlaps(&other.range())
        } else if self.sort == other.sort {
            is_placed || (self.start + self.end).abs_diff(other.start + other.end) < 2
        } else {
            is_placed && self.sort.max(other.sort) == Sort::Filler
        }
    }

    /// The words from this one to `last`, as one.
    pub fn joined_to(self, last: &Self) -> Self {
        let sort = if self.sort.max(last.sort).has_digits() { Sort::Code } else { Sort::Text };
        Self { end: last.end, edge: last.end, sort, decimals: 0, units: 0, ..self }
    }
}

/// The value in millionths, its decimals, and whether it has a decimal mark. `usual_mark` settles `1,234`.
pub fn value(text: &str, usual_mark: u8) -> Option<(i64, u8, bool)> {
    let text = text[lettered_currency(text).map_or(0, str::len)..].trim_matches([' ', '*']);
    let text = text.strip_prefix("$*").map_or(text, |rest| rest.trim_start_matches('*'));
    let bare = ["DR", "Dr", "Cr"].iter().find_map(|mark| text.strip_suffix(mark)).unwrap_or(text);
    if !(is_number(bare) || (bare.contains([' ', '\u{A0}']) && is_number(&bare.replace([' ', '\u{A0}'], "")))) {
        return None;
    }
    let first = bare.find(|c: char| c.is_ascii_digit() || c == '.')?;
    let last = bare.rfind(|c: char| c.is_ascii_digit() || c == '.')?;
    let digits = &bare.as_bytes()[first..=last];
    if digits.iter().any(u8::is_ascii_alphabetic) {
        return Some((0, 0, true));
    }
    let groups: Vec<&[u8]> = digits.split(|byte| b".,".contains(byte)).collect();
    // India groups by two, but for the last three digits.
    let whole = digits.split(|byte| *byte == b'.').next().unwrap_or_default();
    let is_indian = whole
        .rsplit(|byte| *byte == b',')
        .enumerate()
        .all(|(nth, group)| if nth == 0 { group.len() == 3 } else { (1..=2).contains(&group.len()) });
    let is_indian = is_indian && whole.contains(&b',') && !digits[whole.len()..].contains(&b',');
    if groups.len() > 2 && !is_indian && groups[1..groups.len() - 1].iter().any(|group| group.len() != 3) {
        return None;
    }
    let point = digits.iter().rposition(|byte| b".,".contains(byte)).filter(|&at| {
        let repeats = digits[..at].contains(&digits[at]);
        !repeats && (digits.len() - at != 4 || digits[at] == usual_mark)
    });
    let decimals = point.map_or(0, |at| digits.len() - at - 1);
    let kept = &digits[..digits.len() - decimals.saturating_sub(Word::DECIMALS as usize)];
    let whole = kept.iter().filter(|byte| byte.is_ascii_digit());
    let units = whole.fold(0_i64, |units, digit| units.wrapping_mul(10).wrapping_add((digit - b'0').into()));
    let units = units.wrapping_mul(10_i64.pow(Word::DECIMALS.saturating_sub(decimals as u32)));
    let is_negative = text.contains(['-', '(']) || text.ends_with("CR") || text.ends_with("Cr");
    Some((if is_negative { units.wrapping_neg() } else { units }, decimals.min(99) as u8, point.is_some()))
}

pub fn words(chars: &LineChars, decimal_mark: u8) -> Vec<Word> {
    let tokens: Vec<Range<u32>> = chars.tokens().collect();
    let (mut found, mut rest) = (Vec::with_capacity(tokens.len()), &tokens[..]);
    while let Some(first) = rest.first() {
        let count = date_tokens(chars, rest)
            .or_else(|| clock_tokens(chars, rest))
            .or_else(|| number_tokens(chars, rest))
            .unwrap_or(1);
        found.push(Word::new(chars, first.start..rest[count - 1].end, decimal_mark));
        rest = &rest[count..];
    }
    found
}

/// The words, with text that goes on after one blank joined. An amount stays apart.
pub fn phrases(words: &[Word]) -> Vec<Word> {
    let mut phrases: Vec<Word> = Vec::with_capacity(words.len());
    for word in words {
        match phrases.last_mut() {
            Some(last) if last.end + 1 == word.start && last.sort == Sort::Text && word.sort != Sort::Amount => {
                *last = last.joined_to(word);
            }
            _ => phrases.push(*word),
        }
    }
    phrases
}

/// `3 Mar 2026`, `Mar 3, 2026` or `3/ 1/2026`.
fn date_tokens(chars: &LineChars, tokens: &[Range<u32>]) -> Option<usize> {
    let text = |place: usize| tokens.get(place).map_or("", |token| chars.text(token.clone()));
    let is_padded = |place: &usize| {
        let starts_with_digit = |place: usize| text(place).starts_with(|c: char| c.is_ascii_digit());
        text(place - 1).ends_with('/')
            && starts_with_digit(place - 1)
            && starts_with_digit(*place)
            && tokens[*place].start == tokens[place - 1].end + 1
    };
    if let Some(last) = (1..3).take_while(is_padded).last() {
        return Some(last + 1);
    }
    tokens.first_chunk::<3>().filter(|[first, _, year]| year.end - first.start <= 18 && year.len() == 4)?;
    let is_figure = |place: usize, most: usize| {
        let text = text(place).trim_end_matches(',');
        (1..=most).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_day_and_month = |day, month| is_figure(day, 2) && words::is_date(text(month));
    (is_figure(2, 4) && (is_day_and_month(0, 1) || is_day_and_month(1, 0))).then_some(3)
}

/// `8:35 AM`, or `2026-01-31 08:05:00` as ISO 8601 and databases write it.
fn clock_tokens(chars: &LineChars, tokens: &[Range<u32>]) -> Option<usize> {
    let [first, second] = tokens.first_chunk().filter(|[first, second]| first.end + 1 == second.start)?;
    let (first, second) = (chars.text(first.clone()).as_bytes(), chars.text(second.clone()).as_bytes());
    let has_half = matches!(second, b"AM" | b"PM") && first.contains(&b':');
    let is_moment = matches!(first, [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _])
        && matches!(second, [b'0'..=b'2', _, b':', _, _, b':', ..]);
    (has_half || is_moment).then_some(2)
}

/// `$  12.00`, `1 234,50` or `12.00 CR`.
fn number_tokens(chars: &LineChars, tokens: &[Range<u32>]) -> Option<usize> {
    let text = |place: usize| tokens.get(place).map_or("", |token| chars.text(token.clone()));
    let touches = |place: usize| tokens.get(place).is_some_and(|token| token.start == tokens[place - 1].end + 1);
    let digits = |place: usize| text(place).bytes().take_while(u8::is_ascii_digit).count();
    let is_opening = lettered_currency(text(0)) == Some(text(0))
        || (text(0).contains(['$', '€', '£', '¥', '(']) && text(0).chars().all(|c| "$€£¥(-".contains(c)));
    let first = usize::from(is_opening);
    if !is_number(text(first)) || (is_opening && tokens[1].end - tokens[0].start > 24) {
        return None;
    }
    let mut last = first;
    let head = text(first).trim_start_matches(['-', '(', '+']);
    if head.len() <= 3 && head.bytes().all(|byte| byte.is_ascii_digit()) {
        let whole_groups =
            (first + 1..).take_while(|&place| touches(place) && digits(place) == 3 && text(place).len() == 3);
        let next = first + 1 + whole_groups.count();
        let has_cents = |rest: &str| rest.starts_with(',') && rest.bytes().filter(u8::is_ascii_digit).count() < 3;
        if touches(next) && digits(next) == 3 && has_cents(&text(next)[3..]) && is_number(text(next)) {
            last = next;
        }
    }
    let has_suffix = touches(last + 1) && matches!(text(last + 1), "CR" | "DR" | "Cr" | "Dr" | "%" | "€" | ")");
    Some(last + 1 + usize::from(has_suffix))
}
