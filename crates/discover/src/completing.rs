//! What every guess gets once its records are found.

use fanfold_mapping::{Title, Workbook};
use fanfold_protocol::{Code, Diagnostic, Hint, Question, Repair};

use crate::balances;
use crate::empty_groups::empty_group;
use crate::expecting;
use crate::guess::Guess;
use crate::sample::Sample;
use crate::title_columns;
use crate::total_row;

/// What follows any search: the columns that a person has pointed at, what is expected, and the balances.
pub fn completed(guess: Guess, sample: &Sample, hints: &[Hint]) -> Guess {
    sample.caches.completions.get_or_compute((guess.clone(), hints.to_vec()), || complete(guess, sample, hints))
}

fn complete(mut guess: Guess, sample: &Sample, hints: &[Hint]) -> Guess {
    for hint in hints {
        if let Hint::Value { line, start, length } = *hint {
            let start = start.saturating_sub(1);
            let with_it = title_columns::column(&guess.mapping, sample, line, start..start.saturating_add(length));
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
    guess.doubts.extend(empty_group(&guess.mapping, sample));
    // A report's workbook is for people. That of a plain table is as often for a program, which wants only the rows.
    if !guess.mapping.expect.headings.is_empty() && guess.mapping.has_checks() {
        let totals = total_row::suits_total_row(&guess.mapping, sample);
        guess.mapping.output.workbook = Workbook { title: Title::Printed(true), totals, ..Workbook::default() };
    }
    guess
}
