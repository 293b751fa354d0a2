//! Small raised text, such as the mark of a footnote. It must become neither a line nor a digit of a number.

use super::drawing::{SMALL_PRINT, Word};

fn is_raised_beside(small: &Word, word: &Word, gap: f32) -> bool {
    small.turns == word.turns
        && small.size < word.size * SMALL_PRINT
        && (0.15..0.65).contains(&((word.baseline - small.baseline) / word.size))
        && (-0.1..0.4).contains(&(gap / word.size))
}

fn superscript(character: char) -> char {
    character.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or(character)
}

/// Puts it on its neighbour's line. It joins a text, and stays apart from a figure.
pub fn lower(words: &mut Vec<Word>) {
    words.dedup_by(|next, last| {
        if is_raised_beside(last, next, next.left - last.right) {
            (last.text, last.baseline) = (last.text.chars().map(superscript).collect(), next.baseline);
        }
        if !is_raised_beside(next, last, next.left - last.right) {
            return false;
        }
        (next.text, next.baseline) = (next.text.chars().map(superscript).collect(), last.baseline);
        let is_ordinal = ["st", "nd", "rd", "th", "er", "e"].contains(&next.text.as_str());
        let joins = is_ordinal || last.text.contains(char::is_alphabetic);
        if joins {
            last.text += &next.text;
            last.right = next.right;
        }
        next.is_mark = !joins;
        joins
    });
}
