//! IBM's page 300: the Japanese characters of EBCDIC, in two bytes each.

use std::sync::LazyLock;

use super::symbol::Symbol;

pub const SHIFT_OUT: u8 = 0x0E;
pub const SHIFT_IN: u8 = 0x0F;
const BLANK: [u8; 2] = [0x40, 0x40];
const WIDE_BLANK: char = '\u{3000}';
/// The least of either byte of any other character.
const FIRST: u8 = 0x41;
const ROW: usize = 190;
/// The rows after IBM's are for characters that a site draws itself. They go in order to Unicode's private use area.
const PRIVATE: std::ops::Range<char> = '\u{E000}'..'\u{F112}';

/// The file has a line for each first byte, and U+FFFD where there is no character.
static CHARACTERS: LazyLock<Vec<char>> = LazyLock::new(|| {
    let row = |line: &'static str| line.chars().chain(std::iter::repeat(char::REPLACEMENT_CHARACTER)).take(ROW);
    include_str!("cp300.txt").lines().flat_map(row).chain(PRIVATE).collect()
});

/// The places in [`CHARACTERS`], in the order of their characters.
static SORTED: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut places: Vec<u16> = (0..CHARACTERS.len() as u16).collect();
    places.sort_by_key(|place| CHARACTERS[usize::from(*place)]);
    places
});

/// The first symbol and its length, or `None` if `bytes` ends before it does.
pub fn symbol(bytes: &[u8]) -> Option<(Symbol, usize)> {
    let character = match *bytes.first_chunk()? {
        BLANK => Some(WIDE_BLANK),
        [lead @ FIRST..=0xFE, last @ FIRST..=0xFE] => {
            CHARACTERS.get(usize::from(lead - FIRST) * ROW + usize::from(last - FIRST)).copied()
        }
        // What follows a stray byte may be a shift or a line end.
        _ => return Some((Symbol::Invalid, 1)),
    };
    Some((character.filter(|known| *known != char::REPLACEMENT_CHARACTER).map_or(Symbol::Invalid, Symbol::Char), 2))
}

pub fn bytes(character: char) -> Option<[u8; 2]> {
    match character {
        WIDE_BLANK => Some(BLANK),
        char::REPLACEMENT_CHARACTER => None,
        _ => {
            let found = SORTED.binary_search_by_key(&character, |place| CHARACTERS[usize::from(*place)]).ok()?;
            let place = usize::from(SORTED[found]);
            Some([FIRST + (place / ROW) as u8, FIRST + (place % ROW) as u8])
        }
    }
}
