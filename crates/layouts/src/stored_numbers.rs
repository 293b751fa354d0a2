//! What the data shows of numbers whose bytes nearly always read as something.

use fanfold_core::blanks_as_number;
use fanfold_discover::{Sample, Trial};
use fanfold_mapping::{Field, Mapping, Storage};

use super::draft::{Draft, listed};
use super::settling::TRIED_LINES;

/// IEEE's bytes are no hexadecimal number one time in sixteen. Fewer such lines than this may be damage.
const LEAST_LINES: u64 = 3;
const LEAST_SHARE: u64 = 50;

/// Some programs write IEEE's floating point into an EBCDIC file.
pub fn settle_floats(draft: &mut Draft, sample: &Sample) {
    let (mut ieee, mut names) = (draft.mapping.clone(), Vec::new());
    ieee.edit_records(|record| {
        for field in record.fields.iter_mut().filter(|field| field.notation.storage == Some(Storage::HexFloat)) {
            field.notation.storage = Some(Storage::Float);
            names.push(field.name.clone());
        }
    });
    if names.is_empty() {
        return;
    }
    let trial = |mapping: &Mapping| Trial::of_lines(mapping, sample, TRIED_LINES).unwrap_or_default();
    let (as_hex, as_ieee) = (trial(&draft.mapping), trial(&ieee));
    let mended = as_hex.rejected.saturating_sub(as_ieee.rejected);
    let form = if mended >= LEAST_LINES && mended * LEAST_SHARE >= as_ieee.read {
        draft.mapping = ieee;
        "IEEE floating point, since many values cannot be IBM’s"
    } else {
        "IBM’s hexadecimal floating point"
    };
    draft.notes.push(format!("Read as {form}: {}.", listed(names)));
}

/// A record that was cleared with blanks has them in its binary fields too, where they make a number such as 16448.
/// That is no value if it is the only one too large for the picture. If there are others, the picture is no limit.
pub fn settle_blank_numbers(draft: &mut Draft, sample: &Sample) {
    let input = draft.mapping.settled_input();
    let blanks = |field: &Field| blanks_as_number(field, input.encoding_label());
    let limit = |field: &Field| 10_u128.checked_pow(field.writing.digits?.into());
    let is_open = |field: &Field| {
        field.notation.storage == Some(Storage::Binary) && limit(field).is_some_and(|limit| blanks(field) >= limit)
    };
    let kinds = draft.mapping.kinds();
    if !kinds.iter().flat_map(|kind| &kind.record.fields).any(is_open) {
        return;
    }
    let Ok(trial) = Trial::of_lines(&draft.mapping, sample, TRIED_LINES) else { return };
    let (stretches, mut nulls, mut unlimited) = (sample.lines(&input), Vec::new(), Vec::new());
    for &(kind, place) in &trial.faulty_fields {
        let Some(field) = kinds[kind].record.fields.get(place).filter(|field| is_open(field)) else { continue };
        let own = std::iter::successors(Some(kind), |kind| kinds[*kind].parent)
            .find(|kind| kinds[*kind].record.occurs.is_none());
        let lines = trial.taken_among(stretches.head()).filter(|(taken, _)| Some(taken.kind) == own);
        let mut values = lines.filter_map(|(_, line)| Some(size(line.bytes(field.range()?))));
        let has_others = values.any(|value| Some(value) >= limit(field) && value != blanks(field));
        if has_others { &mut unlimited } else { &mut nulls }.push((kind, place));
    }
    let mut names = Vec::new();
    for (kind, place) in nulls.iter().chain(&unlimited).copied() {
        let Some(field) = draft.mapping.record_mut(kind).map(|record| &mut record.fields[place]) else { continue };
        if nulls.contains(&(kind, place)) {
            field.notation.null_values.push(blanks(field).to_string());
            names.push(field.name.clone());
        } else {
            field.writing.digits = None;
        }
    }
    if !names.is_empty() {
        draft.notes.push(format!("Where these binary fields hold blanks, they have no value: {}.", listed(names)));
    }
}

/// Of a signed number with its high byte first.
fn size(bytes: &[u8]) -> u128 {
    let sign = if bytes.first().is_some_and(|first| *first >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |number: i128, byte| number << 8 | i128::from(*byte)).unsigned_abs()
}
