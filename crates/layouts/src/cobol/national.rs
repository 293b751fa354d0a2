//! What the two bytes of a character are in `PIC N` and `PIC G`, which depends on the compiler and its options.

use fanfold_core::Encoding;
use fanfold_discover::Sample;
use fanfold_discover::encoding::japanese_page;
use fanfold_mapping::{FieldType, Input};

use super::storage::{Area, Node};

pub const KANJI: &str = "cp300";
const ON_MAINFRAMES: [&str; 2] = ["utf-16be", KANJI];
const ELSEWHERE: [&str; 3] = ["utf-16be", "utf-16le", "shift_jis"];
const TRIED_LINES: usize = 200;
const EBCDIC_BLANK: u8 = 0x40;

/// The encoding in which such items hold the most everyday characters, if they hold any.
pub fn encoding(records: &Area, sample: &Sample, input: &Input, is_mainframe: bool) -> Option<&'static str> {
    let leaves = records.views.iter().flat_map(Node::leaves);
    let items: Vec<&Node> = leaves
        .filter(|(_, reading)| reading.notation.encoding.is_some() && reading.field_type == FieldType::Text)
        .map(|(item, _)| item)
        .collect();
    if items.is_empty() {
        return None;
    }
    let stretches = sample.lines(&input.settled());
    let score = |label: &&str| {
        let Ok(encoding) = Encoding::for_label(label) else { return 0 };
        let of_value = |bytes: &[u8]| {
            let mut text = Vec::new();
            encoding.decode(bytes, &mut text).map_or(-1, |()| String::from_utf8_lossy(&text).chars().map(worth).sum())
        };
        let lines = stretches.lines().take(TRIED_LINES);
        lines.flat_map(|line| items.iter().map(|item| of_value(line.bytes(item.range.clone())))).sum::<i64>()
    };
    let encodings = if is_mainframe { &ON_MAINFRAMES[..] } else { &ELSEWHERE };
    let scores = encodings.iter().rev().map(|label| (*label, score(label)));
    scores.max_by_key(|(_, score)| *score).filter(|(_, score)| *score > 0).map(|(label, _)| label)
}

/// A file with kanji has a Japanese page for its other texts.
pub fn page_beside_kanji(records: &Area, sample: &Sample, input: &Input) -> &'static str {
    let leaves = records.views.iter().flat_map(Node::leaves);
    let texts =
        Vec::from_iter(leaves.filter(|(_, reading)| reading.field_type == FieldType::Text && !reading.is_binary()));
    let stretches = sample.lines(&input.settled());
    let values = stretches
        .lines()
        .take(TRIED_LINES)
        .flat_map(|line| texts.iter().map(|(item, _)| line.bytes(item.range.clone())));
    japanese_page(&Vec::from_iter(values).join(&EBCDIC_BLANK))
}

/// Nearly any two bytes are some kanji, so those say nothing.
fn worth(character: char) -> i64 {
    match character {
        '\0'..' ' => -1,
        ' '..='~' | '\u{3000}'..='\u{30FF}' | '\u{FF01}'..='\u{FF5E}' => 1,
        _ => 0,
    }
}
