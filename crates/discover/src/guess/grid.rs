//! A line as one character for each position.

use std::ops::Range;

use fanfold_core::Line;

const NO_BREAK_SPACE: char = '\u{A0}';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Blank,
    Digit,
    Letter,
    Sign,
    Other,
}

impl Class {
    pub fn of(character: char) -> Self {
        match character {
            ' ' => Self::Blank,
            '0'..='9' => Self::Digit,
            '+' | '-' => Self::Sign,
            _ if character.is_alphabetic() => Self::Letter,
            _ => Self::Other,
        }
    }
}

/// A wide character fills each of its positions, and every blank is a space.
#[derive(Clone, Debug)]
pub struct LineChars<'a> {
    pub line: &'a Line,
    /// The line's, which is asked for too often to be checked as UTF-8 each time.
    text: &'a str,
    cells: Vec<char>,
    /// Whether some character of the line is a border, and so a blank here.
    pub has_borders: bool,
}

impl<'a> LineChars<'a> {
    pub fn new(line: &'a Line) -> Self {
        let text = line.text().as_str();
        // Most lines have neither a border nor any blank but a space.
        if line.is_plain()
            && line.control() == 0
            && text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'{'))
        {
            return Self { line, text, cells: text.bytes().map(char::from).collect(), has_borders: false };
        }
        let (mut cells, mut has_borders) = (vec![' '; line.width() as usize], false);
        for glyph in line.glyphs(line.control()).filter(|glyph| !glyph.is_blank()) {
            let is_border = !matches!(glyph.character, '\0'..='{')
                && line.trimmed(glyph.position..glyph.position + glyph.width).is_empty();
            if is_border {
                has_borders = true;
                continue;
            }
            cells[glyph.position as usize..][..glyph.width as usize].fill(glyph.character);
        }
        if !line.is_plain() {
            // A no-break space between groups of digits is a part of their amount.
            let is_digit = |cells: &[char], at: usize| cells.get(at).is_some_and(char::is_ascii_digit);
            for glyph in
                line.glyphs(line.control()).filter(|glyph| glyph.character == NO_BREAK_SPACE && glyph.position > 0)
            {
                let at = glyph.position as usize;
                let next = at + glyph.width as usize;
                if is_digit(&cells, at - 1) && (next..next + 4).position(|at| !is_digit(&cells, at)) == Some(3) {
                    cells[at..next].fill(NO_BREAK_SPACE);
                }
            }
        }
        Self { line, text, cells, has_borders }
    }

    pub fn into_cells(self) -> Vec<char> {
        self.cells
    }

    pub fn width(&self) -> u32 {
        self.cells.len() as u32
    }

    // The page has this crate built for size, where nothing else is inlined.
    #[inline(always)]
    pub fn at(&self, position: u32) -> char {
        if (position as usize) < self.cells.len() { self.cells[position as usize] } else { ' ' }
    }

    pub fn class(&self, position: u32) -> Class {
        Class::of(self.at(position))
    }

    #[inline(always)]
    pub fn inked(&self, position: u32) -> bool {
        self.at(position) != ' '
    }

    pub fn erase(&mut self, position: u32) {
        if let Some(cell) = self.cells.get_mut(position as usize) {
            *cell = ' ';
        }
    }

    pub fn text(&self, range: Range<u32>) -> &'a str {
        &self.text[self.line.trimmed_offsets(range)]
    }

    /// From the first position in `range` that is not blank to the last.
    pub fn extent(&self, range: Range<u32>) -> Option<Range<u32>> {
        let mut inked = (range.start..range.end.min(self.width())).filter(|&position| self.inked(position));
        let first = inked.next()?;
        Some(first..inked.next_back().unwrap_or(first) + 1)
    }

    /// The runs of positions between blanks.
    pub fn tokens(&self) -> impl Iterator<Item = Range<u32>> {
        runs(self.width(), |position| self.inked(position))
    }

    pub fn has_digit(&self, mut range: Range<u32>) -> bool {
        range.any(|position| self.at(position).is_ascii_digit())
    }

    pub fn is_number(&self, range: Range<u32>) -> bool {
        is_number(self.text(range))
    }
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The currency's sign that an amount starts with, if that has letters in it.
pub fn lettered_currency(text: &str) -> Option<&'static str> {
    let is_sign = |sign: &&str| {
        text.strip_prefix(sign)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' ') || rest.contains(['.', ',']))
    };
    ["R$", "US$", "S/.", "S/", "Rs.", "Rs", "RS"].into_iter().find(is_sign)
}

/// Whether a text has the look of a number, in any notation.
pub fn is_number(text: &str) -> bool {
    // Most values are plainly words or plainly digits.
    match text.as_bytes() {
        [b'R' | b'S' | b'U', ..] => return lettered_currency(text).is_some_and(|sign| is_number(&text[sign.len()..])),
        [] | [b'A'..=b'Z' | b'a'..=b'z', ..] => return false,
        bytes if bytes.iter().all(u8::is_ascii_digit) => return true,
        _ => {}
    }
    let digits = text
        .strip_suffix("CR")
        .unwrap_or(text)
        .trim_matches(|c| matches!(c, ' ' | '+' | '-' | '(' | ')' | '$' | '€' | '£' | '¥' | '%'));
    let is_exponent = |text: &str| text.strip_prefix(['+', '-']).is_some_and(|power| power.parse::<u16>().is_ok());
    let digits =
        digits.split_once(['E', 'e', 'D']).filter(|(_, power)| is_exponent(power)).map_or(digits, |(size, _)| size);
    digits.contains(|c: char| c.is_ascii_digit()) && digits.chars().all(|c| matches!(c, '0'..='9' | '.' | ',' | '\''))
}

/// The runs of positions below `width` for which `holds`.
pub fn runs(width: u32, holds: impl Fn(u32) -> bool) -> impl Iterator<Item = Range<u32>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = (from..width).find(|&position| holds(position))?;
        from = (start..width).find(|&position| !holds(position)).unwrap_or(width);
        Some(start..from)
    })
}

pub fn overlap(one: &Range<u32>, other: &Range<u32>) -> u32 {
    one.end.min(other.end).saturating_sub(one.start.max(other.start))
}
