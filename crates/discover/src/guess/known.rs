//! Formats that need no guessing. Each is a mapping in `formats/`, whose first record is its signature.

use fanfold_core::LineTest;
use fanfold_mapping::{Input, Mapping, Positions};

use crate::sample::Sample;
use crate::trial::Trial;

const FORMATS: &[&str] = &include!(concat!(env!("OUT_DIR"), "/formats.rs"));

/// Enough of a file for its first record, and for a trial.
const FIRST_BYTES: usize = 1 << 10;
const TRIED_BYTES: usize = 64 << 10;

pub fn recognise(sample: &Sample) -> Option<Mapping> {
    let opening = Sample::of(sample.opening(FIRST_BYTES).head());
    let fits = |format: &Mapping, input: Input| {
        let lines = opening.first_lines(&input, 1);
        let first = lines.first().filter(|line| line.width() <= width(format))?;
        if !LineTest::new(&format.records.first()?.matching, &input).ok()?.holds(first) {
            return None;
        }
        let mapping = Mapping { input, ..format.clone() };
        let trial = Trial::new(&mapping, &sample.opening(TRIED_BYTES)).ok()?;
        // A damaged file is still of its format, and its rejects must show.
        (trial.is_sound(2) && !trial.faulty_lines.contains(&1)).then_some(mapping)
    };
    let mut formats = FORMATS.iter().filter_map(|json| Mapping::from_json(json).ok());
    formats.find_map(|format| ways_of_saving(&format).find_map(|input| fits(&format, input)))
}

/// The length of the format's records.
fn width(format: &Mapping) -> u32 {
    let kinds = format.kinds();
    kinds.iter().flat_map(|kind| &kind.record.fields).filter_map(|field| Some(field.range()?.end)).max().unwrap_or(0)
}

/// The format's own encoding, UTF-8 and EBCDIC, each with and without line ends.
fn ways_of_saving(format: &Mapping) -> impl Iterator<Item = Input> {
    let recoded =
        |label: &str| Input { encoding: Some(label.into()), positions: Positions::Characters, ..format.input.clone() };
    let framings =
        |input: Input| [Input { record_length: Some(width(format)), ..input.clone() }, input].into_iter().rev();
    [format.input.clone(), recoded("utf-8"), recoded("cp037")].into_iter().flat_map(framings)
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
        }
    }
}
