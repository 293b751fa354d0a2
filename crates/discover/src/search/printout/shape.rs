//! Classes of character, and the shapes that texts make of them.

/// A blank, a digit, a point or a comma, a small letter, a capital, and anything else, numbered from 0.
pub const CLASSES: usize = 6;

#[inline(always)]
pub fn class(character: char) -> usize {
    const OF_ASCII: [u8; 128] = {
        let (mut classes, mut byte) = ([0; 128], 0);
        while byte < 128 {
            classes[byte as usize] = match byte {
                b' ' => 0,
                b'0'..=b'9' => 1,
                b'.' | b',' => 2,
                b'a'..=b'z' => 3,
                b'A'..=b'Z' => 4,
                _ => 5,
            };
            byte += 1;
        }
        classes
    };
    match character {
        '\0'..='\x7f' => OF_ASCII[character as usize].into(),
        _ if character.is_lowercase() => 3,
        _ if character.is_alphabetic() => 4,
        _ => 5,
    }
}

/// The same for texts that have the same runs of digits, capitals, small letters and marks.
pub fn shape(text: &str) -> u64 {
    let add = |runs: u64, class: u64| if runs % 8 == class { runs } else { runs * 8 + class };
    text.chars().take(12).map(|character| class(character) as u64 + 1).fold(0, add)
}
