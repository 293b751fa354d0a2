//! What becomes of a mapping when a person says what a line is.
//!
//! That is a hint, and the search makes the mapping again with it and the earlier ones. The fields and names that the
//! person has set are carried over. A mapping whose record types the person has made cannot be made again, and is
//! [`by_hand`]'s to change.
//!
//! A true hint must never make things worse, and a search may. So the real reader tries each way to follow the hint,
//! and the one that does the least harm is taken. That may be to change nothing.

pub mod by_hand;
mod outcome;

use fanfold_core::Line;
use fanfold_mapping::{Field, Input, Mapping, Record, RecordNode};
use fanfold_protocol::{Effect, Hint, Lesson, Meaning, Taught, plural};

use crate::guess::Guess;
use crate::guess::grid::overlap;
use crate::guess::typed::TypeCodes;
use crate::guessing::search_again;
use crate::sample::Sample;
use crate::search;
use crate::search::one_table;
use crate::stretches::Stretches;
use crate::title_columns;
use outcome::{Harm, Outcome};

/// A mapping as it stands, and the hints that it follows.
struct HintedMapping<'a> {
    mapping: &'a Mapping,
    sample: &'a Sample,
    now: Outcome<'a>,
    hints: Vec<Hint>,
}

/// `stretches` must hold the line `example` and its neighbours. `earlier` are the hints that were given before.
pub fn teach(
    mapping: &Mapping,
    sample: &Sample,
    stretches: &Stretches,
    example: &Line,
    lesson: Lesson,
    earlier: &[Hint],
) -> Result<Taught, String> {
    if example.is_blank() {
        return Err("This line is blank. Select a line with text.".into());
    }
    let (current, number) = (HintedMapping::new(mapping, sample, earlier), example.number);
    let written: Vec<&Line> = stretches.lines().filter(|line| !line.is_blank()).collect();
    let codes = TypeCodes::find(&written, &mapping.input).filter(|_| mapping.input.delimiter.is_none());
    let is_in_head = stretches.head().last().is_some_and(|last| example.index <= last.index);
    // The pieces of a wrapped line share its number.
    let takes_hints = is_in_head && !mapping.input.binary && mapping.input.max_line_length.is_none();
    let by_hand = || {
        if mapping.input.delimiter.is_some() {
            return Err(
                "In a delimited file, a line near the start can be a row, the names, a total or not needed.".into()
            );
        }
        by_hand::change(mapping, sample, stretches, example, lesson, codes.as_ref())
    };
    let taught = match lesson {
        Lesson::New(meaning) if takes_hints => {
            let may_search = codes.is_none() && search::printout::has_text(example);
            current.say(number, meaning, may_search, by_hand)?
        }
        Lesson::OnlyTable => current.only_table(number, stretches)?,
        Lesson::Column { start, end } => {
            let changed = title_columns::column(mapping, sample, number, start..end)?;
            current.changed((changed, 0), Some(Hint::Value { line: number, start: start + 1, length: end - start }))
        }
        Lesson::Without { start, end } => {
            current.changed(by_hand::without(mapping, example.trimmed(start..end))?, None)
        }
        _ => current.changed(by_hand()?, None),
    };
    Ok(current.with_effect(taught, lesson == Lesson::New(Meaning::Total)))
}

/// The same, for the answer to one of the guess's questions.
pub fn answer(
    mapping: &Mapping,
    sample: &Sample,
    stretches: &Stretches,
    hint: Hint,
    earlier: &[Hint],
) -> Result<Taught, String> {
    if let Hint::Line { line, meaning } = hint
        && let Some(example) = stretches.head().iter().find(|example| example.number == line)
    {
        return teach(mapping, sample, stretches, example, Lesson::New(meaning), earlier);
    }
    let current = HintedMapping::new(mapping, sample, earlier);
    let taught = current.guess_in_use().and_then(|before| current.searched(&hint, &before));
    let taught = taught.ok_or("The line types have been changed by hand. Move the boundary yourself.")?;
    Ok(current.with_effect(taught, false))
}

impl<'a> HintedMapping<'a> {
    fn new(mapping: &'a Mapping, sample: &'a Sample, earlier: &[Hint]) -> Self {
        let now = Outcome::new(mapping, sample);
        // One that was overruled by hand no longer holds.
        let hints = earlier.iter().filter(|hint| now.follows(hint)).cloned().collect();
        Self { mapping, sample, now, hints }
    }

    fn with(&self, hint: &Hint) -> Vec<Hint> {
        let stands = |other: &&Hint| other.line().is_none() || other.line() != hint.line();
        self.hints.iter().filter(stands).chain([hint]).cloned().collect()
    }

    /// For a change that no search has made.
    fn changed(&self, (mapping, record_type): (Mapping, usize), hint: Option<Hint>) -> Taught {
        let hints = hint.map_or_else(|| self.hints.clone(), |hint| self.with(&hint));
        Taught { mapping, record_type, effect: Effect::default(), hints, open: None }
    }

    fn with_effect(&self, taught: Taught, is_total: bool) -> Taught {
        let is_checked = taught.mapping.record(taught.record_type).is_some_and(Record::has_checks);
        let is_unchecked_total = is_total && !is_checked && self.mapping.input.delimiter.is_none();
        let effect = Effect { is_unchecked_total, ..self.now.effect(&Outcome::new(&taught.mapping, self.sample)) };
        Taught { effect, ..taught }
    }

    fn say(
        &self,
        number: u64,
        meaning: Meaning,
        may_search: bool,
        by_hand: impl FnOnce() -> Result<(Mapping, usize), String>,
    ) -> Result<Taught, String> {
        let hint = Hint::Line { line: number, meaning };
        let weighed = |taught: Taught| {
            let after = Outcome::new(&taught.mapping, self.sample);
            (Harm { defies: !after.follows(&hint), ..self.now.harm(&after, number, meaning) }, taught)
        };
        let in_use = may_search.then(|| self.guess_in_use()).flatten();
        let searched = in_use.as_ref().and_then(|before| self.searched(&hint, before)).map(weighed);
        if self.now.has(number, meaning) && !self.mapping.records.is_empty() {
            let is_same = |new: &Mapping| (&new.input, &new.records) == (&self.mapping.input, &self.mapping.records);
            let is_better = |new: &Mapping| self.now.is_bettered_by(&Outcome::new(new, self.sample));
            let better =
                searched.filter(|(harm, new)| is_same(&new.mapping) || (harm.is_none() && is_better(&new.mapping)));
            let same = || {
                self.changed((self.mapping.clone(), self.now.record_type_of(number).unwrap_or(0)), Some(hint.clone()))
            };
            return Ok(better.map_or_else(same, |(_, taught)| taught));
        }
        let own = || by_hand().map(|changed| weighed(self.changed(changed, Some(hint.clone()))));
        let (harm, taught) = match searched {
            Some(searched) if searched.0.is_none() => searched,
            Some(searched) => own().ok().filter(|own| own.0.rank() < searched.0.rank()).unwrap_or(searched),
            None => own()?,
        };
        if !harm.is_grave() {
            return Ok(taught);
        }
        // The record types that were made by hand are given up only where they cannot be built on.
        let fresh = (may_search && in_use.is_none())
            .then(|| self.searched(&hint, &search_again(&self.mapping.input, self.sample, &[]).mapping));
        let fresh = fresh.flatten().map(weighed).filter(|(harm, _)| !harm.defies && !harm.is_grave());
        fresh.map(|(_, taught)| taught).ok_or_else(|| {
            let lines = plural(harm.rejects, "more line");
            format!("To read it so would reject {lines}, so nothing changes. First say what the lines around it are.")
        })
    }

    fn only_table(&self, number: u64, stretches: &Stretches) -> Result<Taught, String> {
        let printout = search::printout::Printout::new(&stretches.runs, stretches.whole);
        let (section, _) = one_table::find(&printout, number).ok_or("No other table was found in this file.")?;
        let hint = Hint::Only { only: number };
        let searched = self.guess_in_use().and_then(|before| self.searched(&hint, &before));
        let input = Input { section: Some(section), ..self.mapping.input.without_head() };
        let narrowed = self.changed((Mapping { input, ..self.mapping.clone() }, 0), Some(hint));
        // The rest of the file may have shown more of the table's columns than the table does alone.
        let proof = |taught: &Taught| {
            let tally = Outcome::new(&taught.mapping, self.sample).tally();
            if tally.rejected == 0 { tally.totals_agreed } else { 0 }
        };
        Ok(searched.filter(|searched| proof(searched) >= proof(&narrowed)).unwrap_or(narrowed))
    }

    /// The guess with one more hint. What the mapping has and `before` has not is the person's own.
    fn searched(&self, hint: &Hint, before: &Mapping) -> Option<Taught> {
        let (mapping, sample, hints) = (self.mapping, self.sample, self.with(hint));
        let Guess { mapping: mut after, questions, doubts } = search_again(&mapping.input, sample, &hints);
        let counterparts = self.now.counterparts(&Outcome::new(&after, sample));
        let guessed = before.record_types();
        for (record_type, counterpart) in counterparts {
            let record = mapping.record(record_type)?;
            let own = |field: &&Field| guessed.iter().all(|guessed| !guessed.record.fields.contains(field));
            record.fields.iter().filter(own).for_each(|field| carry_over(field, &mut after, counterpart));
            if before.record_type_named(&record.name).is_none() && after.record_type_named(&record.name).is_none() {
                after.rename_record_type(counterpart, &record.name);
            }
        }
        after.forget_missing();
        after.validate().ok()?;
        let line = if let Hint::Only { only } = hint { Some(*only) } else { hint.line() };
        let record_type = line.and_then(|number| Outcome::new(&after, sample).record_type_of(number)).unwrap_or(0);
        Some(Taught { mapping: after, record_type, effect: Effect::default(), hints, open: Some((questions, doubts)) })
    }

    /// The guess from which the mapping has its record types, unless they are made by hand. The last hints may have
    /// left it as it was.
    fn guess_in_use(&self) -> Option<Mapping> {
        const TRIED: usize = 4;
        if self.mapping.records.is_empty() {
            return Some(self.mapping.clone());
        }
        let counts = (1..=self.hints.len()).rev().take(TRIED).chain([0]);
        let mut guesses =
            counts.map(|count| search_again(&self.mapping.input, self.sample, &self.hints[..count]).mapping);
        guesses.find(|guess| self.mapping.is_flat() || structure(guess) == structure(self.mapping))
    }
}

/// The record types, less their names and fields.
fn structure(mapping: &Mapping) -> Vec<impl PartialEq> {
    let of = |record_type: &RecordNode| {
        (record_type.depth, record_type.record.role, record_type.record.lines, record_type.record.matching.clone())
    };
    mapping.record_types().iter().map(of).collect()
}

/// Puts a field in place of those that the record type has there. Checks of the first of them follow.
fn carry_over(field: &Field, mapping: &mut Mapping, record_type: usize) {
    let is_in_the_way = |other: &Field| match field.range().zip(other.range()) {
        Some((own, theirs)) => other.line == field.line && overlap(&own, &theirs) > 0,
        None => other.place == field.place,
    };
    let first = mapping.record(record_type).and_then(|record| record.fields.iter().position(is_in_the_way));
    if let Some(place) = first {
        mapping.rename_field(record_type, place, &field.name);
    }
    if !field.field_type.is_exact() {
        // Only numbers add up.
        let sum = format!(".{})", field.name);
        mapping.edit_records(|record| {
            record.fields.iter_mut().for_each(|field| drop(field.check.take_if(|check| check.ends_with(&sum))))
        });
    }
    if let Some(record) = mapping.record_mut(record_type) {
        record.fields.retain(|other| !is_in_the_way(other));
        record.fields.insert(first.unwrap_or(record.fields.len()), field.clone());
    }
}
