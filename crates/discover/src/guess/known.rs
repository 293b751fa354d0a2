//! Formats that need no guessing. Each is a mapping in `formats/`, whose first record is its signature.
//!
//! A file with the signature is of that format however damaged it is, since a guess would read it with no checks.

use fanfold_core::{Line, LineTest};
use fanfold_mapping::{Input, Mapping, Positions, Record, Required};
use fanfold_protocol::{Code, Diagnostic};

use super::Guess;
use crate::sample::Sample;
use crate::trial::Trial;

const FORMATS: &[&str] = &include!(concat!(env!("OUT_DIR"), "/formats.rs"));

/// The signature may stand under labels, or under lines that a transmission has added.
const FIRST_LINES: usize = 6;
/// Enough of a file for those, and for a trial.
const FIRST_BYTES: usize = 4 << 10;
const TRIED_BYTES: usize = 64 << 10;

pub fn recognise(sample: &Sample) -> Option<Guess> {
    let (opening, tried) = (Sample::of(sample.opening(FIRST_BYTES).head()), sample.opening(TRIED_BYTES));
    let fits = |format: &Mapping, input: Input| {
        let lines = Vec::from_iter(opening.first_lines(&input, FIRST_LINES).into_iter().filter(|line| !line.is_blank()));
        let mapping = || Mapping { input: input.clone(), ..format.clone() };
        let is_short = |line: &&Line| line.text().as_str().trim_end().chars().count() <= width(format) as usize;
        let is_of = |record: &Record, line: &Line| {
            let test = LineTest::new(&record.matching, &input);
            test.is_ok_and(|test| test.holds(line))
        };
        let signature = LineTest::new(&format.records[0].matching, &input).ok()?;
        match lines.iter().take_while(is_short).find(|line| signature.holds(line)) {
            Some(line) => with_signature(mapping(), line.number, &tried),
            None => {
                let first = lines.first().filter(|line| input.record_length.is_none() && line.width() == width(format))?;
                let mut groups = format.records.iter().filter(|record| !record.children.is_empty());
                groups.any(|group| is_of(group, first)).then(|| without_header(mapping(), &tried))?
            }
        }
    };
    let mut formats = FORMATS.iter().filter_map(|json| Mapping::from_json(json).ok());
    formats.find_map(|format| ways_of_saving(&format, sample).find_map(|input| fits(&format, input)))
}

fn with_signature(mut mapping: Mapping, line: u64, sample: &Sample) -> Option<Guess> {
    let mut trial = Trial::new(&mapping, sample).ok()?;
    if trial.faulty_lines.iter().any(|faulty| *faulty < line) {
        mapping.input.add_lines = 1 - line as i64;
        trial = Trial::new(&mapping, sample).ok()?;
    }
    // Other messages have MT940's first tag, and none of its other lines.
    if trial.rows.is_empty() && trial.totals_checked + trial.rejected == 0 {
        return None;
    }
    // A few rejects speak for themselves.
    let departure = trial.first_reject.as_ref().filter(|_| !trial.is_sound(2)).map(|reject| {
        let (line, why) = (reject.why.place.line.unwrap_or(line), &reject.why.message);
        let message = format!("It starts as a file of the format “{}”, but departs from that in line {line}: {why}", mapping.name);
        Diagnostic::doubt(Code::Unsure, message)
    });
    Some(Guess { doubts: Vec::from_iter(departure), ..Guess::sure(mapping) })
}

/// Batches that were cut from a file are known by their own totals.
fn without_header(mut mapping: Mapping, sample: &Sample) -> Option<Guess> {
    let trailers = mapping.records.iter_mut().filter(|record| record.has_checks());
    trailers.for_each(|trailer| trailer.required = Required::Never);
    let trial = Trial::new(&mapping, sample).ok()?;
    (trial.faulty_lines.is_empty() && trial.totals_agreed > 1).then(|| Guess::sure(mapping))
}

/// The length of the format's records.
fn width(format: &Mapping) -> u32 {
    let kinds = format.kinds();
    kinds.iter().flat_map(|kind| &kind.record.fields).filter_map(|field| Some(field.range()?.end)).max().unwrap_or(0)
}

/// In the encoding that its bytes suggest and in EBCDIC, each with and without line ends.
fn ways_of_saving(format: &Mapping, sample: &Sample) -> impl Iterator<Item = Input> {
    let own = Input { tab_size: sample.head().contains(&b'\t').then_some(8), ..format.input.clone() };
    let recoded = |label: &str| Input { encoding: Some(label.into()), positions: Positions::Characters, ..own.clone() };
    let is_utf8 = std::str::from_utf8(sample.head()).err().is_none_or(|fault| fault.error_len().is_none());
    let likely = match (is_utf8, &own.encoding) {
        (true, Some(_)) if !sample.head().is_ascii() => recoded("utf-8"),
        (false, None) => recoded("windows-1252"),
        _ => own.clone(),
    };
    let length = Some(width(format));
    let framings = move |input: Input| [input.clone(), Input { record_length: length, tab_size: None, ..input }];
    [likely, Input { tab_size: None, ..recoded("cp037") }].into_iter().flat_map(framings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_is_a_valid_mapping_with_a_signature() {
        for json in FORMATS {
            let format = Mapping::from_json(json).unwrap();
            assert!(fanfold_core::Program::new(&format).is_ok() && !format.name.is_empty(), "{json}");
            assert!(!format.records[0].matching.0.is_empty() && format.has_checks(), "{}", format.name);
        }
    }
}
