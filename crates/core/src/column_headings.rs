//! Knowing the line of column headings, wherever its words stand.

use std::ops::Range;

use fanfold_mapping::Input;
use fanfold_values::is_blank;

use crate::borders::is_bar;
use crate::drift::Drift;
use crate::encoding::Encoding;
use crate::label::is_same_but_for_a_slip;
use crate::line::{Glyph, Line};
use crate::matcher::width_of_text;

/// Room for a date beside the headings.
const MORE_DIGITS: usize = 8;

#[derive(Debug)]
pub(crate) struct ColumnHeadings {
    words: Vec<String>,
    positions: Vec<Range<u32>>,
    digits: usize,
    has_borders: bool,
}

impl ColumnHeadings {
    pub fn new(text: &str, input: &Input, encoding: &Encoding) -> Self {
        let (words, positions) = in_small_letters(words_in(text, input, encoding));
        Self { words, positions, digits: digits_in(text), has_borders: input.borders }
    }

    /// Where the words are, if the line has these and no others, in any case.
    pub fn find(&self, line: &Line) -> Option<Vec<Range<u32>>> {
        let (words, positions) = self.words_on(line)?;
        (words == self.words).then_some(positions)
    }

    /// Whether the line has most of the words and little else, and not all of them where `drift` has them.
    pub fn are_altered_on(&self, line: &Line, drift: Option<&Drift>) -> bool {
        let Some((words, positions)) = self.words_on(line) else { return false };
        let mut spare: Vec<_> = words.iter().zip(positions).collect();
        let (mut shared, mut has_moved) = (0, false);
        for (wanted, expected) in self.words.iter().zip(&self.positions) {
            let Some(nth) = spare.iter().position(|(word, _)| is_same_but_for_a_slip(word, wanted)) else { continue };
            let expected = drift.map_or(expected.start, |drift| drift.position(expected.start));
            (shared, has_moved) = (shared + 1, has_moved | (spare.remove(nth).1.start != expected));
        }
        let has_most_words = shared > 1 && shared * 2 > self.words.len();
        let has_little_else = spare.len() <= (self.words.len() / 3).max(1);
        has_moved && has_most_words && has_little_else
    }

    /// None for a line with many more digits than the headings, as most rows have.
    fn words_on(&self, line: &Line) -> Option<Words> {
        let may_be_them = digits_in(line.text().as_str()) <= self.digits + MORE_DIGITS && !line.is_blank();
        may_be_them.then(|| in_small_letters(words_of(line.glyphs(line.control()), self.has_borders)))
    }

    /// `found` may have only the first of the words.
    pub fn drift(&self, found: &[Range<u32>]) -> Option<Drift> {
        Drift::between(&self.positions, found)
    }
}

fn digits_in(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// With the positions of each.
type Words = (Vec<String>, Vec<Range<u32>>);

fn in_small_letters((words, positions): Words) -> Words {
    (words.iter().map(|word| word.to_lowercase()).collect(), positions)
}

/// As they would stand on a line of the file.
pub(crate) fn words_in(text: &str, input: &Input, encoding: &Encoding) -> Words {
    let mut end = 0;
    let glyph = |character: char| {
        let width = width_of_text(character.encode_utf8(&mut [0; 4]), input, encoding);
        end += width;
        Glyph { character, position: end - width, width }
    };
    words_of(text.chars().map(glyph), input.borders)
}

pub(crate) fn words_of(glyphs: impl Iterator<Item = Glyph>, has_borders: bool) -> Words {
    let (mut words, mut positions) = (Vec::<String>::new(), Vec::<Range<u32>>::new());
    for Glyph { character, position, width } in glyphs {
        if is_blank(character) || (has_borders && is_bar(character)) {
            continue;
        }
        match words.last_mut().zip(positions.last_mut().filter(|last| last.end == position)) {
            Some((word, range)) => {
                word.push(character);
                range.end += width;
            }
            None => {
                words.push(character.into());
                positions.push(position..position + width);
            }
        }
    }
    (words, positions)
}
