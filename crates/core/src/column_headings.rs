//! Knowing the line of column headings, wherever its words stand.

use std::ops::Range;

use fanfold_mapping::Input;
use fanfold_values::is_blank;

use crate::borders::is_bar;
use crate::drift::Drift;
use crate::encoding::Encoding;
use crate::line::{Glyph, Line};
use crate::matcher::width_of_text;

#[derive(Debug)]
pub(crate) struct ColumnHeadings {
    words: Vec<String>,
    positions: Vec<Range<u32>>,
    has_borders: bool,
}

impl ColumnHeadings {
    pub fn new(text: &str, input: &Input, encoding: &Encoding) -> Self {
        let mut end = 0;
        let glyph = |character: char| {
            let width = width_of_text(character.encode_utf8(&mut [0; 4]), input, encoding);
            end += width;
            Glyph { character, position: end - width, width }
        };
        let (words, positions) = words_of(text.chars().map(glyph), input.borders);
        Self { words, positions, has_borders: input.borders }
    }

    /// Where the words are, if the line has these and no others.
    pub fn find(&self, line: &Line) -> Option<Vec<Range<u32>>> {
        let first = self.words.first()?;
        let glyphs = line.text().as_str().contains(first.as_str()).then(|| line.glyphs(line.control()))?;
        let (words, positions) = words_of(glyphs, self.has_borders);
        (words == self.words).then_some(positions)
    }

    /// `found` may have only the first of the words.
    pub fn drift(&self, found: &[Range<u32>]) -> Option<Drift> {
        Drift::between(&self.positions, found)
    }
}

fn words_of(glyphs: impl Iterator<Item = Glyph>, has_borders: bool) -> (Vec<String>, Vec<Range<u32>>) {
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
