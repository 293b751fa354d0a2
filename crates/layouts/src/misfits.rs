//! Signs that a layout is not the data's, though it reads the records without a fault.

use std::collections::BTreeSet;

use fanfold_core::{Encoding, Line};
use fanfold_discover::{Sample, Trial};
use fanfold_mapping::{Field, FieldType, Input, Mapping, Storage};
use fanfold_protocol::Diagnostic;

use super::draft::Draft;
use super::settling::TRIED_LINES;

const GLANCED_LINES: usize = 200;
/// So many bytes of different binary numbers are not all letters and digits by chance.
const TELLING_BYTES: usize = 6;

pub fn misfit(draft: &Draft, trial: &Trial, sample: &Sample) -> Option<Diagnostic> {
    let what = of_length(draft, sample).or_else(|| of_binary_fields(&draft.mapping, trial, sample))?;
    Some(Diagnostic::mapping(format!("{what}. Check that they belong together, and that the layout is whole.")))
}

fn of_length(draft: &Draft, sample: &Sample) -> Option<String> {
    let (period, length) = (draft.other_period?, draft.length);
    let has_types = draft.mapping.records.len() > 1 || !draft.others.is_empty();
    let is_explained = if length.is_multiple_of(period) {
        repeats_at(&draft.mapping, period, length)
    } else {
        // Record types that come in turn repeat only as a group.
        (has_types && period.is_multiple_of(length)) || !would_read_anything(&draft.mapping, sample)
    };
    (!is_explained)
        .then(|| format!("the layout’s record has {length} positions, but the data repeats itself every {period}"))
}

/// Whether the layout has several sets of fields in a record, each as long as `period`.
fn repeats_at(mapping: &Mapping, period: u32, length: u32) -> bool {
    let kinds = mapping.kinds();
    let ranges = kinds.iter().flat_map(|kind| &kind.record.fields).filter_map(Field::range);
    let edges = BTreeSet::from_iter(ranges.flat_map(|range| [range.start, range.end]));
    kinds.iter().any(|kind| kind.record.occurs.is_some())
        || (0..=length).step_by(period as usize).all(|edge| edges.contains(&edge))
}

/// Whether the records pass even when all are out of step, so that it says nothing that they pass as they are.
fn would_read_anything(mapping: &Mapping, sample: &Sample) -> bool {
    let shifted = Mapping { input: Input { add_characters: -1, ..mapping.input.clone() }, ..mapping.clone() };
    Trial::of_lines(&shifted, sample, TRIED_LINES).is_ok_and(|trial| trial.share_rejected() <= 0.5)
}

/// Any bytes are some binary number, and those of digits even suit its picture.
fn of_binary_fields(mapping: &Mapping, trial: &Trial, sample: &Sample) -> Option<String> {
    let input = Some(mapping.settled_input()).filter(|input| input.binary)?;
    let stretches = sample.lines(&input);
    // In both, lest the layout pass in the encoding that the data has not.
    let families = ["cp037", "windows-1252"].map(|label| Encoding::for_label(label).ok());
    let as_text = |bytes: &[u8]| {
        families.iter().flatten().find_map(|encoding| {
            let plain = |byte: &u8| encoding.character_of(*byte).filter(|c| c.is_ascii_alphanumeric() || *c == ' ');
            bytes.iter().map(plain).collect::<Option<String>>()
        })
    };
    mapping.kinds().iter().enumerate().find_map(|(kind, own)| {
        let taken = trial.taken_among(stretches.head()).filter(|(taken, _)| taken.kind == kind);
        let lines = Vec::from_iter(taken.map(|(_, line)| line).take(GLANCED_LINES));
        let mut numbers =
            own.record.columns().into_iter().filter(|field| field.notation.storage == Some(Storage::Binary));
        numbers.find_map(|field| {
            let range = field.range().filter(|range| range.len() > 1)?;
            let texts = lines.iter().map(|line| as_text(line.bytes(range.clone())));
            let texts = texts.collect::<Option<BTreeSet<String>>>()?;
            let (name, example) = (&field.name, texts.last()?);
            (texts.len() * range.len() >= TELLING_BYTES && texts.len() > 1).then(|| {
                format!("the layout has a binary number in “{name}”, but the data has text there, such as “{example}”")
            })
        })
    })
}

/// The share of binary records with control characters in a text, as the wrong encoding gives.
pub fn share_garbled(mapping: &Mapping, trial: &Trial, sample: &Sample) -> f64 {
    let (input, kinds) = (mapping.settled_input(), mapping.kinds());
    let stretches = if input.binary { sample.lines(&input) } else { Default::default() };
    let has_garbled_text = |kind: usize, line: &Line| {
        let texts = kinds[kind]
            .record
            .columns()
            .into_iter()
            .filter(|field| field.field_type == FieldType::Text && !field.is_binary());
        texts.filter_map(Field::range).any(|range| is_garbled(line.trimmed(range)))
    };
    let lines = Vec::from_iter(trial.taken_among(stretches.head()).take(GLANCED_LINES));
    lines.iter().filter(|(taken, line)| has_garbled_text(taken.kind, line)).count() as f64 / lines.len().max(1) as f64
}

/// Low values only pad a text.
pub fn is_garbled(text: &str) -> bool {
    text.contains(|c: char| c.is_control() && c != '\0')
}
