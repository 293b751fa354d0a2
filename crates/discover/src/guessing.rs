//! The ways to ask for a guess: from the file alone, with hints, or with some settings given.

use fanfold_mapping::Input;
use fanfold_protocol::{Code, Diagnostic, DiagnosticKind, Hint};

use crate::completing::completed;
use crate::guess::Guess;
use crate::guess::delimited;
use crate::guess::document;
use crate::guess::framing;
use crate::guess::text_file;
use crate::hints;
use crate::sample::Sample;
use crate::search;

/// A mapping from the file alone.
pub fn guess(sample: &Sample) -> Guess {
    complete_guess(sample, &[])
}

/// A mapping from the file, and from what a person has said of it.
pub fn guess_with(sample: &Sample, hints: &[Hint]) -> Result<Guess, Diagnostic> {
    if let Some(refusal) = fanfold_core::refusal_of_no_text(sample.head()) {
        return Err(refusal);
    }
    if sample.is_whole() && sample.head().trim_ascii().is_empty() {
        let message = "the file is empty. It may be a failed export, so get a fresh copy.";
        return Err(Diagnostic::new(DiagnosticKind::Data, message).with_code(Code::NoRows));
    }
    let guess = complete_guess(sample, hints);
    if let Some(doubt) = guess.doubts.iter().find(|doubt| doubt.code == Code::NotText && hints.is_empty()) {
        return Err(doubt.clone().with_kind(DiagnosticKind::Data));
    }
    hints::check(hints, sample, &guess.mapping.input).map_err(Diagnostic::mapping)?;
    Ok(guess)
}

fn complete_guess(sample: &Sample, hints: &[Hint]) -> Guess {
    let completed = |guess: Guess, sample: &Sample| completed(guess, sample, hints);
    match sample.started() {
        Some(started) => document::guess(sample, started, hints, completed),
        None => completed(text_file::any_file(sample, hints), sample),
    }
}

/// As [`guess`], for a person who has corrected how the file's bytes become lines.
pub fn guess_again(input: &Input, sample: &Sample) -> Guess {
    let input = for_search(input);
    if input.delimiter.is_some() || sample.started().is_some() {
        return search_again(&input, sample, &[]);
    }
    let (stretches, decoding_doubts, length_doubts) = (sample.lines(&input), Vec::new(), Vec::new());
    let framed = framing::Framed { input, stretches, decoding_doubts, length_doubts };
    completed(text_file::framed(sample, framed, &[]), sample, &[])
}

/// As [`guess`], for a person who has said what parts the fields, and perhaps whether they have a header.
pub fn guess_parted_by(sample: &Sample, delimiter: Option<char>, has_header: Option<bool>) -> Guess {
    let mut guess = match delimiter {
        Some(delimiter) => delimited::guess_with(sample, delimiter, has_header, &[]),
        None => text_file::lined_up(sample),
    };
    guess.mapping.input.set_document(sample.started().map(|started| started.settings.clone()).unwrap_or_default());
    guess
}

/// The mapping's way of turning bytes into lines, which the person may have corrected, less what a search decides.
fn for_search(input: &Input) -> Input {
    let Input { section, other_lines, column_headings, side_by_side, borders, totals_are_rows, .. } = Input::default();
    Input { section, other_lines, column_headings, side_by_side, borders, totals_are_rows, ..input.without_head() }
}

pub fn search_again(input: &Input, sample: &Sample, hints: &[Hint]) -> Guess {
    let mut guess = match (input.delimiter, for_search(input)) {
        (Some(delimiter), _) => delimited::guess_with(sample, delimiter, None, hints),
        (None, input) => search::guess(sample, &input, hints, || sample.lines(&input)),
    };
    guess.mapping.input.set_document(input.document());
    document::give_room(&mut guess.mapping, sample);
    completed(guess, sample, hints)
}
