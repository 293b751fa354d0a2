//! Masks and texts as rows of character classes, one for each position.

use fanfold_values::is_blank;
use fanfold_values::scan::ByteRanges;

use crate::line::Line;

#[derive(Clone, Copy, Debug)]
pub enum CharClass {
    Digit,
    Letter,
    Blank,
    Ink,
    Anything,
    Exactly(char),
    EitherCase(char),
}

/// Sixteen classes, to be tried on a plain line at once.
#[derive(Clone, Debug)]
pub struct Block {
    ranges: ByteRanges,
    /// A bit for each class that asks for a blank or for ink, and a bit for each that asks for ink.
    tests_ink: u64,
    ink: u64,
}

impl Block {
    pub fn new(classes: &[CharClass]) -> Option<Self> {
        let mut block = Self { ranges: ByteRanges::ANY, tests_ink: 0, ink: 0 };
        for (lane, class) in classes.iter().enumerate() {
            match *class {
                CharClass::Digit => block.ranges.set(lane, b'0'..=b'9', false),
                CharClass::Letter => block.ranges.set(lane, b'a'..=b'z', true),
                CharClass::Blank | CharClass::Ink => {
                    block.tests_ink |= 1 << lane;
                    block.ink |= u64::from(matches!(class, CharClass::Ink)) << lane;
                }
                CharClass::Anything => {}
                CharClass::Exactly(wanted) | CharClass::EitherCase(wanted) => {
                    let wanted = u8::try_from(wanted).ok().filter(u8::is_ascii)?;
                    let folds = matches!(class, CharClass::EitherCase(_)) && wanted.is_ascii_alphabetic();
                    let wanted = if folds { wanted.to_ascii_lowercase() } else { wanted };
                    block.ranges.set(lane, wanted..=wanted, folds);
                }
            }
        }
        Some(block)
    }

    #[inline(always)]
    pub fn fits(&self, line: &Line, at: usize) -> bool {
        self.ranges.hold(line.text().slice(at, at)) && line.ink_word(at, ByteRanges::LANES) & self.tests_ink == self.ink
    }
}

impl CharClass {
    #[inline(always)]
    pub fn fits(self, character: char) -> bool {
        #[inline(never)]
        fn differ_only_in_case(one: char, other: char) -> bool {
            one.to_lowercase().eq(other.to_lowercase())
        }

        match self {
            Self::Exactly(wanted) => character == wanted,
            Self::Blank => is_blank(character),
            Self::Digit => character.is_ascii_digit(),
            Self::Letter => character.is_alphabetic(),
            Self::Ink => !is_blank(character),
            Self::Anything => true,
            Self::EitherCase(wanted) => character == wanted || differ_only_in_case(character, wanted),
        }
    }
}

#[inline]
pub fn is_start(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(|byte| byte & 0xC0 != 0x80)
}

/// The bytes of `text` that the mask takes, if it fits the text's start. Past its end are blanks.
#[inline]
pub fn mask_length(classes: &[CharClass], text: &[u8]) -> Option<usize> {
    let mut at = 0;
    for class in classes {
        let (character, len) = match text.get(at) {
            None => (' ', 0),
            Some(&byte) if byte.is_ascii() => (byte.into(), 1),
            Some(&lead) => {
                let len = lead.leading_ones() as usize;
                (std::str::from_utf8(text.get(at..at + len)?).ok()?.chars().next()?, len)
            }
        };
        if !class.fits(character) {
            return None;
        }
        at += len;
    }
    Some(at)
}

/// How many of the classes say much of a line: a digit, or one very character.
pub fn specific_classes(classes: &[CharClass]) -> usize {
    classes
        .iter()
        .filter(|class| matches!(class, CharClass::Digit | CharClass::Exactly(_) | CharClass::EitherCase(_)))
        .count()
}

/// Whether a stretch of `text` would fit in any case, were about a quarter of it changed, added or dropped.
pub fn nearly_fits(classes: &[CharClass], text: impl Iterator<Item = char>) -> bool {
    let allowed = (specific_classes(classes) + 1) / 4;
    // For each count of classes: the fewest edits that make them fit the text so far, from any start.
    let mut edits: Vec<usize> = (0..=classes.len()).collect();
    for character in text {
        let mut diagonal = 0;
        for (count, &class) in (1..).zip(classes) {
            let class = if let CharClass::Exactly(wanted) = class { CharClass::EitherCase(wanted) } else { class };
            let changed = diagonal + usize::from(!class.fits(character));
            diagonal = edits[count];
            edits[count] = changed.min(edits[count] + 1).min(edits[count - 1] + 1);
        }
        if edits[classes.len()] <= allowed {
            return true;
        }
    }
    false
}

/// Whether a label such as `DEPT:` has been reworded: the text's first word starts as it does, and has its colon.
pub fn is_written_out(classes: &[CharClass], text: impl Iterator<Item = char>) -> bool {
    let word: Vec<char> = text.take_while(|character| !is_blank(*character)).collect();
    let starts_alike = classes.iter().zip(&word).take_while(|(class, character)| class.fits(**character)).count() >= 3;
    starts_alike
        && word.ends_with(&[':'])
        && matches!(classes.last(), Some(CharClass::Exactly(':') | CharClass::EitherCase(':')))
}

/// Whether the line has ink and blanks where the classes do, whatever its characters.
pub fn has_outline(classes: &[CharClass], text: impl Iterator<Item = char>) -> bool {
    classes.iter().zip(text).all(|(class, character)| match class {
        CharClass::Anything => true,
        _ => matches!(class, CharClass::Blank) == is_blank(character),
    })
}
