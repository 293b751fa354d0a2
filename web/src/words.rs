//! Sizes, numbers, rulers and unprintable characters, as they are shown.

use std::ops::RangeInclusive;

pub fn size_in_words(bytes: u64) -> String {
    let (unit, name) = [(1_000_000_000, "GB"), (1_000_000, "MB"), (1000, "kB")]
        .into_iter()
        .find(|(unit, _)| bytes >= *unit)
        .unwrap_or((1, "bytes"));
    let tenths = (bytes * 10 + unit / 2) / unit;
    if tenths < 100 && unit > 1 {
        format!("{}.{} {name}", tenths / 10, tenths % 10)
    } else {
        format!("{} {name}", (tenths + 5) / 10)
    }
}

/// A number as the engine writes it, with thousands marks. A date or any other text is let be.
pub fn grouped(number: &str) -> String {
    let (sign, rest) = number.split_at(usize::from(number.starts_with('-')));
    let (whole, fraction) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
    if !whole.bytes().all(|byte| byte.is_ascii_digit()) {
        return number.into();
    }
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{sign}{}{fraction}", groups.join(","))
}

/// A ruler over these tens of positions. Each number ends at the position that it names.
pub fn ticks(tens: RangeInclusive<u32>) -> String {
    let decade = |tens: u32| {
        let number = (tens * 10).to_string();
        "····+·····".chars().take(10 - number.len()).chain(number.chars()).collect::<String>()
    };
    tens.map(decade).collect()
}

/// What stands for a control character, or for its picture, which few fonts have and none can fit in one position.
pub fn mark_for(character: char) -> char {
    match character {
        '\0' | '␀' => '·',
        '\t' | '␉' => '→',
        '\n' | '\r' | '␊' | '␍' => '¶',
        '␁'..='␟' | '␡' => '¤',
        _ if character.is_control() => '¤',
        _ => character,
    }
}

/// A value, with its control characters made visible.
pub fn legible(value: &str) -> String {
    value.chars().map(|character| if character.is_control() { mark_for(character) } else { character }).collect()
}
