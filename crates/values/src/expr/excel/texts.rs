//! Excel's functions of text.

use fanfold_mapping::FieldType::{Boolean, Integer, Text};
use fanfold_mapping::{Diagnostic, FormatCode};

use super::format::formatted;
use crate::expr::functions::{
    Function, TEXT, TEXT_COUNT, TEXTS, Takes, characters, concatenated, last_optional, length, replaced, returning,
    variadic,
};
use crate::expr::value::{Outcome, Value, room_for, text, whole};
use crate::text::quote;

const FINDING: &[Takes] = &[Takes::Text, Takes::Text, Takes::Whole];
/// The most characters that Excel's `SEARCH` looks for.
const LONGEST_PATTERN: usize = 255;

pub static FUNCTIONS: [Function; 17] = [
    returning(Text, &["as text"], &[Takes::Any], |of| match &of[0] {
        Value::Exact(number) => text(number.trimmed(0).to_string()),
        Value::Boolean(truth) => text(if *truth { "TRUE" } else { "FALSE" }),
        other => text(other.as_text()),
    }),
    returning(Text, &["TEXT"], &[Takes::Any, Takes::Text], |of| {
        text(formatted(&of[0], &FormatCode::parse(&of[1].as_text())?))
    }),
    last_optional(returning(Text, &["LEFT"], TEXT_COUNT, |of| characters(&of[0], 0, at_least(0, of.get(1))?))),
    last_optional(returning(Text, &["RIGHT"], TEXT_COUNT, |of| {
        characters(&of[0], length(&of[0]) - at_least(0, of.get(1))?, i64::MAX)
    })),
    returning(Text, &["MID"], &[Takes::Text, Takes::Whole, Takes::Whole], |of| {
        stretch(of).and_then(|(start, end)| characters(&of[0], start, end))
    }),
    returning(Text, &["REPLACE"], &[Takes::Text, Takes::Whole, Takes::Whole, Takes::Text], |of| {
        let (start, end) = stretch(of)?;
        concatenated(&[characters(&of[0], 0, start)?, of[3].borrowed(), characters(&of[0], end, i64::MAX)?])
    }),
    returning(Text, &["TRIM"], TEXT, |of| {
        text(Vec::from_iter(of[0].as_text().split(' ').filter(|word| !word.is_empty())).join(" "))
    }),
    returning(Text, &["CLEAN"], TEXT, |of| text(of[0].as_text().replace(|sign| sign < ' ', ""))),
    returning(Text, &["CHAR"], &[Takes::Whole], |of| match of[0].as_count() {
        code @ (1..=127 | 160..=255) => text(char::from(code as u8)),
        _ => Err("the code must be from 1 to 127, or from 160 to 255.".into()),
    }),
    returning(Text, &["PROPER"], TEXT, proper),
    last_optional(returning(
        Text,
        &["SUBSTITUTE"],
        &[Takes::Text, Takes::Text, Takes::Text, Takes::Whole],
        substituted,
    )),
    last_optional(returning(Integer, &["FIND"], FINDING, |of| found(of, place_of_text))),
    last_optional(returning(Integer, &["SEARCH"], FINDING, |of| found(of, place_of_pattern))),
    returning(Boolean, &["EXACT"], TEXTS, |of| Ok(Value::Boolean(of[0].as_text() == of[1].as_text()))),
    returning(Text, &["REPT"], TEXT_COUNT, |of| {
        let (once, times) = (of[0].as_text(), at_least(0, of.get(1))? as usize);
        room_for(once.len().saturating_mul(times)).and_then(|()| text(once.repeat(times)))
    }),
    variadic(returning(Text, &["CONCAT", "CONCATENATE"], TEXT, concatenated)),
    variadic(returning(Text, &["TEXTJOIN"], &[Takes::Text, Takes::Truth, Takes::Text], |of| {
        let texts = of[2..].iter().filter(|value| of[1].truth() != Some(true) || !value.as_text().is_empty());
        concatenated(&Vec::from_iter(texts.flat_map(|value| [of[0].borrowed(), value.borrowed()]).skip(1)))
    })),
];

/// A count or a position, which is 1 if it is left out.
fn at_least(least: i64, count: Option<&Value>) -> Result<i64, Diagnostic> {
    match count.map_or(1, Value::as_count) {
        count if count < least => Err(format!("{count} stands where {least} or more is needed.").into()),
        count => Ok(count),
    }
}

/// From 0, by a start and a count.
fn stretch(operands: &[Value]) -> Result<(i64, i64), Diagnostic> {
    let start = at_least(1, operands.get(1))? - 1;
    Ok((start, start + at_least(0, operands.get(2))?))
}

fn proper(operands: &[Value]) -> Outcome<'static> {
    let (mut result, mut is_in_word) = (String::new(), false);
    for character in operands[0].as_text().chars() {
        if is_in_word {
            result.extend(character.to_lowercase())
        } else {
            result.extend(character.to_uppercase())
        }
        is_in_word = character.is_alphabetic();
    }
    text(result)
}

fn substituted(operands: &[Value]) -> Outcome<'static> {
    if operands.len() == 3 {
        return replaced(operands);
    }
    let (mut within, old) = (operands[0].as_text().into_owned(), operands[1].as_text());
    let nth = at_least(1, operands.get(3))? as usize - 1;
    if let Some((at, _)) = within.match_indices(&*old).nth(nth).filter(|_| !old.is_empty()) {
        within.replace_range(at..at + old.len(), &operands[2].as_text());
    }
    text(within)
}

/// `place` gives the characters before what is wanted.
fn found(operands: &[Value], place: fn(&str, &str) -> Option<usize>) -> Outcome<'static> {
    let (wanted, start) = (operands[0].as_text(), at_least(1, operands.get(2))?);
    let rest = characters(&operands[1], start - 1, i64::MAX)?;
    match place(&wanted, &rest.as_text()).filter(|_| start <= length(&operands[1]) + 1) {
        Some(before) => whole(start + before as i64),
        None => Err(format!("{} is not in {}.", quote(&wanted), quote(&operands[1].as_text())).into()),
    }
}

fn place_of_text(wanted: &str, within: &str) -> Option<usize> {
    within.find(wanted).map(|at| within[..at].chars().count())
}

/// In any case. `?` is any character and `*` any number of them, unless a `~` stands before.
fn place_of_pattern(wanted: &str, within: &str) -> Option<usize> {
    let small = |text: &str| Vec::from_iter(text.chars().filter_map(|character| character.to_lowercase().next()));
    let (within, wanted) = (small(within), Some(small(wanted)).filter(|wanted| wanted.len() <= LONGEST_PATTERN)?);
    let (mut pieces, mut signs) = (vec![Vec::new()], wanted.into_iter());
    while let Some(sign) = signs.next() {
        match sign {
            '*' => pieces.push(Vec::new()),
            '?' => pieces.last_mut()?.push(None),
            '~' => pieces.last_mut()?.push(signs.next().or(Some('~'))),
            _ => pieces.last_mut()?.push(Some(sign)),
        }
    }
    let (mut first, mut from) = (None, 0);
    for piece in pieces {
        let fits =
            |at: &usize| piece.iter().zip(&within[*at..]).all(|(own, other)| own.is_none_or(|own| own == *other));
        let at = (from..=within.len().checked_sub(piece.len())?).find(fits)?;
        (first, from) = (first.or(Some(at)), at + piece.len());
    }
    first
}
