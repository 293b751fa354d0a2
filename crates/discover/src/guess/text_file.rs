//! What sort of file it is: delimited, of a known format, of several record types, or else a table or a report for the
//! [`search`].

use fanfold_mapping::{FieldType, RecordNode};
use fanfold_protocol::Hint;

use super::Guess;
use super::delimited;
use super::doubts;
use super::framing::{self, Framed};
use super::known;
use super::typed;
use crate::sample::Sample;
use crate::search;
use crate::stretches::Stretches;
use crate::trial::Trial;

pub fn any_file(sample: &Sample, hints: &[Hint]) -> Guess {
    if let Some(guess) = hints.is_empty().then(|| known::recognise(sample)).flatten() {
        return guess;
    }
    let lined_up = || framed(sample, framing::find(sample), hints);
    match delimited::guess(sample, hints) {
        Some(delimited) if delimited::may_be_print(&delimited.mapping, sample) => {
            Some(lined_up()).filter(|guess| reads_all(guess, sample)).unwrap_or(delimited)
        }
        Some(delimited) => delimited,
        None => lined_up(),
    }
}

fn reads_all(guess: &Guess, sample: &Sample) -> bool {
    Trial::new(&guess.mapping, sample).is_ok_and(|trial| trial.rejected == 0)
}

/// For a file whose fields go by position.
pub fn lined_up(sample: &Sample) -> Guess {
    known::recognise(sample).unwrap_or_else(|| framed(sample, framing::find(sample), &[]))
}

/// The same, once it is known how its bytes become lines.
pub fn framed(sample: &Sample, framed: Framed, hints: &[Hint]) -> Guess {
    let Framed { input, stretches, decoding_doubts, length_doubts } = framed;
    let mut doubts = [length_doubts, decoding_doubts].concat();
    if !input.binary {
        doubts.splice(0..0, doubts::of_framing(&stretches, &input));
    }
    let typed = if hints.is_empty() { typed::guess(sample, &stretches, &input) } else { None };
    let has_one_width = stretches.lines().all(|line| line.width() == stretches.runs[0][0].width());
    let words: usize = stretches.head().iter().map(|line| line.text().as_str().split_whitespace().count()).sum();
    let may_be_print = !has_one_width && words >= stretches.head().len() * 5;
    let touching = hints.is_empty().then(|| doubts::of_touching_fields(&stretches, &input)).flatten();
    let looks_like_records = has_one_width || typed.is_some();
    let starts_with_record = starts_with_code(&stretches);
    let searched = || search::guess(sample, &input, hints, || stretches);
    let mut guess = match typed {
        // The lines of a report may start with what looks like a code.
        Some(typed) if may_be_print && !typed.mapping.has_checks() => {
            Some(searched()).filter(|guess| guess.questions.is_empty() && reads_all(guess, sample)).unwrap_or(typed)
        }
        Some(typed) => typed,
        None => searched(),
    };
    if guess.mapping.input.binary {
        // A byte of a packed number may look like a digit.
        guess
            .mapping
            .edit_records(|record| record.fields.iter_mut().for_each(|field| *field = field.retyped(FieldType::Text)));
    }
    doubts.append(&mut guess.doubts);
    let has_heading = guess.mapping.input.lines_set_aside() > 0 || guess.mapping.input.pages.is_some();
    let is_named = |record_type: &RecordNode| record_type.record.fields.iter().any(|field| !field.unnamed.0);
    let is_headerless = !has_heading && (looks_like_records || !guess.mapping.record_types().iter().any(is_named));
    if is_headerless || starts_with_record {
        doubts.splice(0..0, touching);
    }
    Guess { doubts: doubts::shortened(doubts), ..guess }
}

/// Whether the first word is digits that run on into more, as a record's codes do. No title or heading starts so.
fn starts_with_code(stretches: &Stretches) -> bool {
    const DIGITS: usize = 4;
    const LENGTH: usize = 10;
    let first = stretches.head().iter().find_map(|line| line.text().as_str().split_whitespace().next());
    first.is_some_and(|word| {
        word.len() >= LENGTH
            && word.chars().all(char::is_alphanumeric)
            && word.bytes().take(DIGITS).all(|byte| byte.is_ascii_digit())
    })
}
