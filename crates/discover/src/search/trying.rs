//! A draft is tried with the real reader, and made plainer where that cannot read what the search has seen.

use fanfold_mapping::{FieldType, Mapping, Required};
use fanfold_protocol::Meaning;

use super::Search;
use super::draft::matches::Matcher;
use super::draft::{self, Draft, Plainer, aside};
use super::fields::years;
use super::outline::{Outline, Role};
use crate::trial::Trial;

/// Matches that may be added for lines which the reader would not leave out.
const NAMED: usize = 60;

pub struct Tried {
    pub draft: Draft,
    pub trial: Trial,
}

impl Search<'_, '_> {
    /// None if no mapping can say what the outline does.
    pub(super) fn try_out(&self, outline: &Outline) -> Option<Tried> {
        let mut plainer = Plainer::default();
        let mut best = self.try_draft(outline, &plainer)?;
        for keeps_nesting in [true, false] {
            let faulty = self.places(&best.trial.faulty);
            let differing = if best.draft.agrees { self.places(&best.trial.differing) } else { Vec::new() };
            let has_fault = |kind: &usize| {
                let kind = &outline.kinds[*kind];
                kind.role != Role::Other
                    && faulty.iter().chain(&differing).any(|place| kind.lines.binary_search(place).is_ok())
            };
            let kinds: Vec<usize> = (0..outline.kinds.len()).filter(has_fault).collect();
            if kinds.is_empty() {
                break;
            }
            plainer = Plainer { kinds: [plainer.kinds, kinds].concat(), has_no_levels: !keeps_nesting };
            best = self
                .try_draft(outline, &plainer)
                .filter(|tried| tried.trial.rejected < best.trial.rejected)
                .unwrap_or(best);
        }
        Some(best)
    }

    /// The places in the sheet of the head's lines with these indexes.
    pub(super) fn places(&self, indexes: &[u64]) -> Vec<usize> {
        let place = |index: &u64| {
            self.sheet.lines.binary_search_by_key(&(0, *index), |line| (line.run, line.line().index)).ok()
        };
        indexes.iter().filter_map(place).collect()
    }

    fn try_draft(&self, outline: &Outline, plainer: &Plainer) -> Option<Tried> {
        let mut draft = draft::draft(outline, self.input, &self.columns, plainer, self.weights);
        let try_mapping = |mapping: &Mapping| Trial::new(mapping, self.sample).ok();
        let mut trial = try_mapping(&draft.mapping)?;

        // The reader rejects a line that is left out if it nearly fits, so such a line has to be named.
        let strays = aside::strays(outline, &draft.taken);
        let mut unnamed = self.places(&[&trial.faulty[..], &trial.rows].concat());
        unnamed.retain(|place| draft.taken.binary_search(place).is_err() && !strays.contains(place));
        if !unnamed.is_empty() {
            let matcher = Matcher::new(self.sheet, self.input);
            let names =
                aside::name(&unnamed, &draft.taken, &matcher.distinct(draft.taken.iter().copied()), &matcher, NAMED);
            aside::add_names(&mut draft.mapping, names);
            trial = try_mapping(&draft.mapping)?;
        }

        // A value that the type rejects is no damage if a person has called its line a row.
        if self.places(&trial.faulty).iter().any(|&place| self.said.contains(&(place, Meaning::Detail))) {
            let mut as_text = draft.mapping.clone();
            for &(kind, place) in &trial.faulty_fields {
                let field = as_text.record_mut(kind).and_then(|record| record.fields.get_mut(place));
                field
                    .filter(|field| field.check.is_none())
                    .into_iter()
                    .for_each(|field| *field = field.retyped(FieldType::Text));
            }
            // A column that a total adds up has to stay one of numbers.
            if let Some(tried) = try_mapping(&as_text) {
                (draft.mapping, trial) = (as_text, tried);
            }
        }

        // Each total that was seen agrees, so if the reader misses one, some groups go without.
        if draft.agrees && trial.unproven > 0 && trial.faulty.is_empty() {
            draft
                .mapping
                .edit_records(|record| record.required = if record.total { Required::Never } else { record.required });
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
