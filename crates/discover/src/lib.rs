//! Makes mappings from the evidence in a file: the guess, the types that a field's values allow, and fixes for
//! problems.
//!
//! All suggesting happens here. The reader never guesses and never falls back, and whatever is suggested is tried with
//! it. A guess takes a person's hints, and has questions where it is unsure.

mod balances;
mod checks;
mod columns_wanted;
mod expecting;
mod fit;
mod fixes;
mod following;
mod guess;
mod hashing;
mod hints;
mod memory;
mod names;
mod pointing;
mod readings;
mod recent;
mod review;
mod sample;
/// Public for the command that fits its weights.
#[doc(hidden)]
pub mod search;
mod sorting;
mod title;
mod total_row;
mod trial;
mod values;

use fanfold_mapping::{Input, Title, Workbook};
use fanfold_protocol::{Code, Diagnostic, DiagnosticKind, Hint, Question, Repair};

pub use checks::check_offers;
pub use columns_wanted::match_columns;
pub use expecting::expectation;
pub use fit::{Fitting, refusal};
pub use fixes::{Case, failure_fixes, fixes, framing_fixes};
pub use guess::document::which_sheet;
pub use guess::{Guess, encoding, framing, lengths};
pub use pointing::{answer, teach, titles::named_by_header};
pub use readings::{Evidence, describe};
pub use review::{review, unchecked_figures};
pub use sample::{Laid, Sample, Stretches};
pub use search::draft::matches::{any_of, one_of};
pub use search::{Heading, heading};
pub use title::printed_titles;
pub use trial::Trial;
pub use values::evidence_for;

/// A mapping from the file alone.
pub fn guess(sample: &Sample) -> Guess {
    complete_guess(sample, &[])
}

/// A mapping from the file, and from what a person has said of it.
pub fn guess_with(sample: &Sample, hints: &[Hint]) -> Result<Guess, Diagnostic> {
    fanfold_core::refusal_of_no_text(sample.head()).map_or(Ok(()), Err)?;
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
        Some(started) => guess::document::guess(sample, started, hints, completed),
        None => completed(guess::any_file(sample, hints), sample),
    }
}

/// What follows any search: the columns that a person has pointed at, what is expected, and the balances.
fn completed(guess: Guess, sample: &Sample, hints: &[Hint]) -> Guess {
    sample.memory.completions.recall((guess.clone(), hints.to_vec()), || complete(guess, sample, hints))
}

fn complete(mut guess: Guess, sample: &Sample, hints: &[Hint]) -> Guess {
    for hint in hints {
        if let Hint::Value { line, start, length } = *hint {
            let start = start.saturating_sub(1);
            let with_it = pointing::titles::column(&guess.mapping, sample, line, start..start.saturating_add(length));
            guess.mapping = with_it.unwrap_or(guess.mapping);
        }
    }
    expecting::complete(&mut guess, sample, hints);
    // No notation reads such a field, so it cannot be left to a note.
    let grave = guess.doubts.iter().find(|doubt| doubt.code == Code::Unsure);
    let ask = |doubt: &Diagnostic| Question {
        message: format!("{} Will that do?", doubt.message),
        wants_layout: doubt.repairs.contains(&Repair::GiveLayout),
        ..Question::default()
    };
    guess.questions.extend(grave.map(ask));
    balances::running::prove(&mut guess.mapping, sample);
    balances::closing::prove(&mut guess, sample, hints);
    guess.doubts.extend(review::empty_group(&guess.mapping, sample));
    // A report's workbook is for people. That of a plain table is as often for a program, which wants only the rows.
    if !guess.mapping.expect.headings.is_empty() && guess.mapping.has_checks() {
        let totals = total_row::suits_total_row(&guess.mapping, sample);
        guess.mapping.output.workbook = Workbook { title: Title::Printed(true), totals, ..Workbook::default() };
    }
    guess
}

/// As [`guess`], for a person who has corrected how the file's bytes become lines.
pub fn guess_again(input: &Input, sample: &Sample) -> Guess {
    let input = pointing::for_search(input);
    if input.delimiter.is_some() || sample.started().is_some() {
        return pointing::search_again(&input, sample, &[]);
    }
    let (stretches, decoding_doubts, length_doubts) = (sample.lines(&input), Vec::new(), Vec::new());
    let framed = framing::Framed { input, stretches, decoding_doubts, length_doubts };
    completed(guess::framed(sample, framed, &[]), sample, &[])
}

/// As [`guess`], for a person who has said what parts the fields, and perhaps whether they have a header.
pub fn guess_parted_by(sample: &Sample, delimiter: Option<char>, has_header: Option<bool>) -> Guess {
    let mut guess = match delimiter {
        Some(delimiter) => guess::delimited::guess_with(sample, delimiter, has_header, &[]),
        None => guess::lined_up(sample),
    };
    guess.mapping.input.set_document(sample.started().map(|started| started.settings.clone()).unwrap_or_default());
    guess
}
