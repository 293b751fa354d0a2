//! Formats that need no guessing. Each is a mapping in `formats/`, whose first record is its signature.
//!
//! A file with the signature is of that format however damaged it is, since a guess would read it with no checks.

use std::sync::LazyLock;

use fanfold_core::Line;
use fanfold_mapping::{Input, Mapping, Positions};
use fanfold_protocol::{Code, Diagnostic};

use super::Guess;
use super::lost_header::{self, first_of};
use crate::sample::Sample;
use crate::trial::Trial;

const FORMATS: &[&str] = &include!(concat!(env!("OUT_DIR"), "/formats.rs"));

/// The signature may stand under labels, or under lines that a transmission has added.
const FIRST_LINES: usize = 6;
/// Enough of a file for those, and for a trial.
const FIRST_BYTES: usize = 4 << 10;
const TRIED_BYTES: usize = 64 << 10;

static MAPPINGS: LazyLock<Vec<Mapping>> =
    LazyLock::new(|| FORMATS.iter().filter_map(|json| Mapping::from_json(json).ok()).collect());

pub fn recognise(sample: &Sample) -> Option<Guess> {
    let opening = Sample::of(sample.opening(FIRST_BYTES).head());
    let is_utf8 = std::str::from_utf8(sample.head()).err().is_none_or(|fault| fault.error_len().is_none());
    let saving = Saving { is_utf8, is_ascii: sample.head().is_ascii(), has_tabs: sample.head().contains(&b'\t') };
    let (tried, mut unsigned) = (sample.opening(TRIED_BYTES), Vec::new());
    for format in MAPPINGS.iter() {
        for input in saving.inputs(format) {
            let (input, lines) = first_records(format, input, &opening);
            let Some(line) = first_of(&format.records[0].matching, &lines, &input) else {
                unsigned.push((format, input, lines));
                continue;
            };
            let guess = with_signature(Mapping { input, ..format.clone() }, line, &tried);
            if guess.is_some() {
                return guess;
            }
        }
    }
    unsigned.iter().find_map(|(format, input, lines)| lost_header::recognise(format, input, lines, &tried))
}

/// The first lines that are short enough for the format, and the input that gives them.
fn first_records(format: &Mapping, mut input: Input, opening: &Sample) -> (Input, Vec<Line>) {
    let width = width(format);
    let is_short = |line: &Line| line.text().as_str().trim_end().chars().count() <= width as usize;
    let mut lines = opening.first_lines(&input, FIRST_LINES);
    // It may have no line ends.
    if lines.first().is_some_and(|first| !is_short(first)) {
        input = Input { record_length: Some(width), tab_size: None, ..input };
        lines = opening.first_lines(&input, 2);
    }
    lines.retain(|line| !line.is_blank() && is_short(line));
    (input, lines)
}

fn with_signature(mut mapping: Mapping, line: u64, sample: &Sample) -> Option<Guess> {
    let mut trial = Trial::new(&mapping, sample).ok()?;
    if let Some(last) = trial.faulty_lines.iter().filter(|faulty| **faulty < line).max() {
        mapping.input.add_lines = -(*last as i64);
        trial = Trial::new(&mapping, sample).ok()?;
    }
    // Other messages have MT940's first tag, and none of its other lines.
    if trial.rows.is_empty() && trial.totals_checked + trial.rejected == 0 {
        return None;
    }
    // A few rejects speak for themselves.
    let departure = trial.first_reject.as_ref().filter(|_| !trial.is_sound(2)).map(|reject| {
        let (line, why) = (reject.why.place.line.unwrap_or(line), &reject.why.message);
        let message = format!(
            "It starts as a file of the format “{}”, but departs from that in line {line}: {why}",
            mapping.name
        );
        Diagnostic::doubt(Code::Unsure, message)
    });
    Some(Guess { doubts: Vec::from_iter(departure), ..Guess::sure(mapping) })
}

/// The length of the format's records.
fn width(format: &Mapping) -> u32 {
    let record_types = format.record_types();
    record_types
        .iter()
        .flat_map(|record_type| &record_type.record.fields)
        .filter_map(|field| Some(field.range()?.end))
        .max()
        .unwrap_or(0)
}

/// What a file's bytes show of how it was saved.
struct Saving {
    is_utf8: bool,
    is_ascii: bool,
    has_tabs: bool,
}

impl Saving {
    fn inputs(&self, format: &Mapping) -> impl Iterator<Item = Input> {
        let own = Input { tab_size: self.has_tabs.then_some(8), ..format.input.clone() };
        let recoded =
            |label: &str| Input { encoding: Some(label.into()), positions: Positions::Characters, ..own.clone() };
        let likely = match (self.is_utf8, &own.encoding) {
            (true, Some(_)) if !self.is_ascii => recoded("utf-8"),
            (false, None) => recoded("windows-1252"),
            _ => own.clone(),
        };
        std::iter::once(likely).chain((!self.is_utf8).then(|| Input { tab_size: None, ..recoded("cp037") }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_is_a_valid_mapping_with_a_signature() {
        for json in FORMATS {
            let format = Mapping::from_json(json).unwrap();
            assert!(fanfold_core::Program::new(&format).is_ok() && !format.name.is_empty(), "{json}");
            assert!(
                format.records[0].matching.0.len() > 1,
                "{}: one condition is too little to know it by",
                format.name
            );
            assert!(format.has_checks(), "{}", format.name);
        }
    }
}
