//! An encoding's single bytes, by a table.

use std::sync::Arc;

use super::double_byte::{self, SHIFT_IN, SHIFT_OUT};
use super::symbol::Symbol;

/// A byte with no character in its code page.
const HOLE: char = char::REPLACEMENT_CHARACTER;

#[derive(Debug)]
pub struct CodePage {
    pub characters: [char; 256],
    /// The way back, for the characters up to U+00FF.
    latin: [Option<u8>; 256],
    /// Each byte's character if that is printable ASCII, and otherwise 0xFF.
    printable: [u8; 256],
}

impl CodePage {
    pub fn new(mut characters: impl Iterator<Item = char>) -> Arc<Self> {
        let characters: [char; 256] = std::array::from_fn(|_| characters.next().unwrap_or(HOLE));
        let latin = std::array::from_fn(|code| {
            characters.iter().position(|&known| known as usize == code).map(|byte| byte as u8)
        });
        let printable = characters.map(|character| if matches!(character, ' '..='~') { character as u8 } else { 0xFF });
        Arc::new(Self { characters, latin, printable })
    }

    #[inline]
    pub fn symbol(&self, byte: u8, is_ebcdic: bool) -> Symbol {
        match self.character(byte) {
            HOLE => Symbol::Invalid,
            '\u{85}' if is_ebcdic => Symbol::Char('\n'),
            character => Symbol::Char(character),
        }
    }

    /// Appends `text`, with what the page lacks in double bytes between shifts.
    pub fn encode_with_shifts(&self, text: &str, out: &mut Vec<u8>) -> Result<(), char> {
        let mut is_shifted = false;
        for character in text.chars() {
            let single = self.byte(character).filter(|byte| ![SHIFT_OUT, SHIFT_IN].contains(byte));
            if std::mem::replace(&mut is_shifted, single.is_none()) != is_shifted {
                out.push(if is_shifted { SHIFT_OUT } else { SHIFT_IN });
            }
            match single {
                Some(byte) => out.push(byte),
                None => out.extend(double_byte::bytes(character).ok_or(character)?),
            }
        }
        out.extend(is_shifted.then_some(SHIFT_IN));
        Ok(())
    }

    pub fn character(&self, byte: u8) -> char {
        self.characters[usize::from(byte)]
    }

    /// It translates eight bytes before it looks at them, which spares a test for each.
    pub fn copy_printable(&self, bytes: &[u8], text: &mut Vec<u8>) -> usize {
        const ONES: u64 = u64::MAX / 0xFF;
        let ((blocks, rest), start) = (bytes.as_chunks::<8>(), text.len());
        for block in blocks {
            let word =
                block.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(self.printable[usize::from(byte)]));
            text.extend_from_slice(&word.to_le_bytes());
            let others = word & (ONES << 7);
            if others != 0 {
                text.truncate(text.len() - 8 + others.trailing_zeros() as usize / 8);
                return text.len() - start;
            }
        }
        text.extend(rest.iter().map(|&byte| self.printable[usize::from(byte)]).take_while(u8::is_ascii));
        text.len() - start
    }

    #[inline]
    pub fn byte(&self, character: char) -> Option<u8> {
        let search =
            || self.characters.iter().position(|&known| known == character && known != HOLE).map(|byte| byte as u8);
        self.latin.get(character as usize).copied().unwrap_or_else(search)
    }
}
