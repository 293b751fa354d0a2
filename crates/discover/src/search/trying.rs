//! A draft is tried with the real reader, and made plainer where that cannot read what the search has seen.

use fanfold_mapping::{FieldType, Mapping, Required};
use fanfold_protocol::Meaning;

use super::choice::Reading;
use super::context::Search;
use super::draft::aside;
use super::draft::builder::Fallback;
use super::draft::matcher::Matcher;
use super::draft::{self, Draft};
use super::fields::years;
use super::outline::{Outline, Role};
use super::printout::wording;
use super::questions;
use super::rows;
use super::rows::periods;
use super::rows::proposals;
use crate::guess::Guess;
use crate::trial::Trial;

/// Matches that may be added for lines which the reader would not leave out.
const NAMED: usize = 60;
/// A row this near the end of a sample's head may be cut off from its record, and so is not missed.
const HEAD_MARGIN: usize = 50;

struct Tried {
    draft: Draft,
    trial: Trial,
}

impl<'a, 'b> Search<'a, 'b> {
    /// Takes a reading of the studied lines over all of them, and makes its mapping.
    pub fn carry_out(&self, studied: &Reading) -> Option<(Guess, Reading<'a, 'b>)> {
        let (printout, rows, period) = (self.printout, &studied.outline.rows, studied.outline.period);
        let rows = if studied.odds.len() == printout.lines.len() {
            rows::Rows { places: studied.candidates.clone(), odds: studied.odds.clone(), period }
        } else if period > 1 {
            let (starts, period) = periods::find(printout).into_iter().find(|(starts, _)| starts.contains(&rows[0]))?;
            proposals::as_they_are(printout, starts, period)
        } else if studied.outline.is_form() {
            let label = wording::label(&printout.lines[rows[0]]);
            let starts =
                (0..printout.lines.len()).filter(|&place| wording::label(&printout.lines[place]) == label).collect();
            proposals::as_they_are(printout, starts, 1)
        } else {
            rows::extend(printout, &studied.candidates, &studied.odds, self.weights)
        };
        let reading = Reading::new(printout, rows, &self.line_hints, self.weights);
        let outline = &reading.outline;
        let Tried { draft: Draft { mapping, mut doubts, differing, .. }, trial } = self.try_out(outline)?;
        let mut questions: Vec<_> = differing
            .iter()
            .filter(|place| self.line_hints.iter().all(|(other, _)| other != *place))
            .take(1)
            .map(|&place| questions::of_differing_total((&printout.lines[place]).into()))
            .collect();
        let read: Vec<usize> = self.places(&trial.rows);
        let seen = outline.rows.iter().filter(|&&row| {
            printout.lines[row].run == 0
                && (printout.whole || printout.lines.get(row + HEAD_MARGIN).is_some_and(|next| next.run == 0))
        });
        let lost =
            seen.filter(|row| read.binary_search(row).is_err()).chain(read.iter().filter(|&&row| !outline.is_row(row)));
        let lost: Vec<usize> =
            lost.copied().filter(|place| trial.rejected == 0 && !outline.hinted.contains(place)).collect();
        questions.extend(lost.first().map(|&first| questions::of_line(printout, first, &lost)));
        // No mapping may go against a hint unasked.
        let is_defied =
            |(place, meaning): &&(usize, Meaning)| *meaning != Meaning::Detail && read.binary_search(place).is_ok();
        if self.line_hints.iter().any(|hint| is_defied(&hint)) {
            let is_open = |row: &&usize| self.line_hints.iter().all(|(place, _)| place != *row);
            let odd = read.iter().filter(is_open).min_by_key(|&&row| printout.lines[row].start());
            questions.extend(odd.map(|&row| questions::of_line(printout, row, &[row])));
        }
        questions.extend(questions::of_odd_lines(outline, &self.line_hints));
        questions.extend(questions::of_sign(outline, &mapping).filter(|_| self.columns.is_empty()));
        doubts.splice(0..0, trial.doubts());
        Some((Guess { mapping, doubts, questions }, reading))
    }

    /// None if no mapping can say what the outline does.
    fn try_out(&self, outline: &Outline) -> Option<Tried> {
        let mut fallback = Fallback::default();
        let mut best = self.try_draft(outline, &fallback)?;
        for keeps_nesting in [true, false] {
            let faulty = self.places(&best.trial.faulty);
            let differing = if best.draft.agrees { self.places(&best.trial.differing) } else { Vec::new() };
            let has_fault = |line_type: &usize| {
                let line_type = &outline.line_types[*line_type];
                line_type.role != Role::Other
                    && faulty.iter().chain(&differing).any(|place| line_type.lines.binary_search(place).is_ok())
            };
            let line_types: Vec<usize> = (0..outline.line_types.len()).filter(has_fault).collect();
            if line_types.is_empty() {
                break;
            }
            fallback =
                Fallback { line_types: [fallback.line_types, line_types].concat(), has_no_levels: !keeps_nesting };
            best = self
                .try_draft(outline, &fallback)
                .filter(|tried| tried.trial.rejected < best.trial.rejected)
                .unwrap_or(best);
        }
        Some(best)
    }

    /// The places in the printout of the head's lines with these indexes.
    fn places(&self, indexes: &[u64]) -> Vec<usize> {
        let place = |index: &u64| {
            self.printout.lines.binary_search_by_key(&(0, *index), |line| (line.run, line.line().index)).ok()
        };
        indexes.iter().filter_map(place).collect()
    }

    fn try_draft(&self, outline: &Outline, fallback: &Fallback) -> Option<Tried> {
        let mut draft = draft::draft(outline, self.input, &self.columns, fallback, self.weights);
        let try_mapping = |mapping: &Mapping| Trial::new(mapping, self.sample).ok();
        let mut trial = try_mapping(&draft.mapping)?;

        // The reader rejects a line that is left out if it nearly fits, so such a line has to be named.
        let strays = aside::strays(outline, &draft.taken);
        let mut unnamed = self.places(&[&trial.faulty[..], &trial.rows].concat());
        unnamed.retain(|place| draft.taken.binary_search(place).is_err() && !strays.contains(place));
        if !unnamed.is_empty() {
            let matcher = Matcher::new(self.printout, self.input);
            let names =
                aside::name(&unnamed, &draft.taken, &matcher.distinct(draft.taken.iter().copied()), &matcher, NAMED);
            aside::add_names(&mut draft.mapping, names);
            trial = try_mapping(&draft.mapping)?;
        }

        // A value that the type rejects is no damage if a person has called its line a row.
        if self.places(&trial.faulty).iter().any(|&place| self.line_hints.contains(&(place, Meaning::Detail))) {
            let mut as_text = draft.mapping.clone();
            for &(record_type, place) in &trial.faulty_fields {
                let field = as_text.record_mut(record_type).and_then(|record| record.fields.get_mut(place));
                if let Some(field) = field.filter(|field| field.check.is_none()) {
                    *field = field.retyped(FieldType::Text);
                }
            }
            // A column that a total adds up has to stay one of numbers.
            if let Some(tried) = try_mapping(&as_text) {
                (draft.mapping, trial) = (as_text, tried);
            }
        }

        // Each total that was seen agrees, so if the reader misses one, some groups go without.
        if draft.agrees && trial.unproven > 0 && trial.faulty.is_empty() {
            draft.mapping.edit_records(|record| {
                if record.total {
                    record.required = Required::Never;
                }
            });
            trial = try_mapping(&draft.mapping)?;
        }

        let dated = years::given(&draft.mapping, outline);
        if let Some(mapping) =
            dated.filter(|mapping| try_mapping(mapping).is_some_and(|dated| dated.rejected == trial.rejected))
        {
            draft.mapping = mapping;
        }
        Some(Tried { draft, trial })
    }
}
