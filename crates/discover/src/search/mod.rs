//! One search, for tables and reports alike, from a file's lines and a person's hints to a mapping.
//!
//! 1. [`printout`] sees the lines as words, with rules, bars and leaders as decoration.
//! 2. [`rows`] proposes sets of rows: lines of one shape, lines that come at even steps, and lines with one label.
//! 3. For each set, [`outline`] finds what the other lines mean. A line has to earn a meaning, or it is set aside.
//! 4. [`choice`] weighs the whole readings, and [`draft`] makes a mapping of the best, with its totals checked.
//! 5. The real reader tries that mapping. Where it or the weights leave doubt, [`questions`] are asked.
//!
//! A hint is one more constraint on the same steps. What cannot be settled by rule is weighed by a [`model`].

pub mod choice;
pub mod columns;
pub mod context;
pub(crate) mod draft;
mod drift;
pub mod features;
pub(crate) mod fields;
pub mod model;
mod odd_lines;
pub(crate) mod one_table;
pub mod outline;
pub mod printout;
mod proofs;
pub mod questions;
pub mod rows;
pub mod shares;
mod side_by_side;
pub mod sums;
pub(crate) mod table_heading;
mod trying;
pub mod view;
pub mod weights;

use std::sync::Arc;

use fanfold_core::Line;
use fanfold_mapping::{Field, Input, Mapping, Record, Unnamed, limits};
use fanfold_protocol::Hint;

use crate::guess::Guess;
use crate::names::ROWS;
use crate::sample::Sample;
use crate::stretches::Stretches;
use crate::trial::Trial;
use choice::Reading;
use context::Search;
use printout::Printout;
use view::View;
use weights::Weights;

/// The odds on a reading above which nothing is asked.
pub const SURE: f32 = 0.8;
/// A reading whose odds are this far behind the best is not offered.
const RIVAL: f32 = 4.0;
/// A reading with this many times the rows of the best is offered, though the two share lines.
const MORE_ROWS: f32 = 1.5;

/// `lines` are the sample's, as `input` reads them.
pub fn guess(sample: &Sample, input: &Input, hints: &[Hint], lines: impl FnOnce() -> Stretches) -> Guess {
    let view = || Arc::new(View::new(lines(), input.clone()));
    let search = || guess_in(sample, &sample.caches.view.get_or_compute(input.clone(), view), hints);
    sample.caches.searches.get_or_compute((input.clone(), hints.to_vec()), search)
}

fn guess_in(sample: &Sample, view: &View, hints: &[Hint]) -> Guess {
    let narrowed = view.narrowed(hints);
    let view = narrowed.as_ref().unwrap_or(view);
    // A part of a long file will do if the reader then finds nothing amiss in the rest.
    let reads_all = |guess: &Guess| {
        guess.questions.is_empty()
            && Trial::new(&guess.mapping, sample).is_ok_and(|trial| trial.rejected == 0 && !trial.broke_off)
    };
    let of_part = view.thinned(hints).map(|part| guess_from(sample, &part, hints));
    of_part.filter(reads_all).unwrap_or_else(|| guess_from(sample, view, hints))
}

fn guess_from(sample: &Sample, view: &View, hints: &[Hint]) -> Guess {
    let row_odds = Some(&sample.caches.row_odds);
    let printout = Printout { is_tried_whole: sample.is_whole(), row_odds, ..view.printout() };
    Search::new(sample, view, &printout, hints, Weights::fitted()).best(hints).unwrap_or_else(|| {
        let width = view.runs.iter().flatten().map(Line::width).max().unwrap_or(0).clamp(1, limits::POSITION);
        let field = Field { unnamed: Unnamed(true), ..Field::text(Field::numbered_name(1), 0..width) };
        let records = vec![Record::new(ROWS, vec![field])];
        let mapping = Mapping { input: Input { borders: false, ..view.input.clone() }, records, ..Mapping::default() };
        Guess {
            questions: Vec::from_iter((!printout.lines.is_empty()).then(questions::of_no_table)),
            ..Guess::sure(mapping)
        }
    })
}

impl Search<'_, '_> {
    fn best(&self, hints: &[Hint]) -> Option<Guess> {
        let studied = self.studied();
        let readings = choice::readings(&studied, &self.line_hints, self.weights);
        let weighed = choice::weighed(&readings, self.weights);
        let (odds, best, (mut guess, whole)) =
            weighed.iter().find_map(|&(odds, reading)| Some((odds, reading, self.carry_out(reading)?)))?;
        let as_hint =
            |(place, meaning): (usize, _)| Hint::Line { line: self.printout.lines[place].line().number, meaning };
        let proven: Vec<Hint> = proofs::corrections(&whole.outline).into_iter().map(as_hint).collect();
        if !proven.is_empty() {
            return Some(guess_from(self.sample, self.view, &[hints, &proven].concat()));
        }
        let again = |(stretches, input): (Stretches, Input)| {
            let guess = guess_from(self.sample, &View::new(stretches, input), hints);
            Trial::new(&guess.mapping, self.sample)
                .is_ok_and(|trial| trial.faulty.is_empty() && !trial.broke_off && !trial.rows.is_empty())
                .then_some(guess)
        };
        if let Some(guess) = drift::undone(&whole.outline, &self.view.runs, self.input).and_then(again) {
            return Some(guess);
        }
        match side_by_side::find(&whole.outline).filter(|_| self.input.side_by_side.is_none()) {
            Some(records) if records.go_across => records.across(&mut guess.mapping),
            Some(records) => {
                let input = records.downwards(&whole.outline, self.input);
                if let Some(guess) = again((self.sample.lines(&input), input)) {
                    return Some(guess);
                }
            }
            None => {}
        }
        // In a document, the rows of a second table are not left out unasked.
        let is_typeset = self.printout.lines[0].is_typeset;
        // A PDF's table that has no headings may be several side by side.
        let is_unnamed_pdf = is_typeset && self.input.pdf.is_some() && whole.outline.headings.main().is_none();
        if odds < SURE || is_unnamed_pdf || (is_typeset && !whole.other_tables.is_empty()) {
            let uses = best.uses();
            let is_rival = |rival: &&Reading| {
                (rival.outline.rows.len() > 2 && !uses[rival.outline.rows[0]])
                    || rival.features.rows > best.features.rows * MORE_ROWS
            };
            let rivals =
                weighed.iter().filter(|(theirs, _)| *theirs > odds - RIVAL).map(|(_, rival)| *rival).filter(is_rival);
            // Each is named by a row that the best lacks.
            let named = |rival: &Reading| {
                Some((*rival.outline.rows.iter().find(|&&row| !best.outline.is_row(row))?, rival.outline.rows.len()))
            };
            let is_chosen = |&row: &usize| hints.contains(&Hint::Only { only: self.printout.lines[row].line().number });
            let mut rivals: Vec<_> = rivals.filter_map(named).chain(whole.other_tables.iter().copied()).collect();
            if whole.outline.rows.iter().any(is_chosen) {
                rivals.clear();
            }
            let particular = questions::of_reading(&whole, &rivals, &self.line_hints);
            // The weights hold any prose against a reading, and a typeset page has more of it than a report in print.
            let is_plain = is_typeset && !is_unnamed_pdf && odds > 0.0 && whole.outline.rows.len() > 20;
            let is_vague = particular.is_empty() && self.line_hints.is_empty() && !is_plain;
            guess.questions.extend(particular.into_iter().chain(is_vague.then(|| questions::of_rows(&whole.outline))));
        }
        questions::drop_repeats(&mut guess.questions);
        Some(guess)
    }
}
