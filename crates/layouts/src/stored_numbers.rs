//! What the data shows of numbers whose bytes nearly always read as something.

use fanfold_core::{FieldTest, blanks_as_number};
use fanfold_discover::Sample;
use fanfold_mapping::{ByteOrder, Field, Input, Notation, Storage};
use fanfold_protocol::Diagnostic;

use crate::draft::Draft;
use crate::tried_sample::{SampledField, TriedSample};
use crate::wording::listed;

/// The forms of floating point, the likelier first.
const FLOATS: [(Storage, ByteOrder, &str); 3] = [
    (Storage::Float, ByteOrder::Big, "IEEE floating point"),
    (Storage::Float, ByteOrder::Little, "IEEE floating point with the low byte first"),
    (Storage::HexFloat, ByteOrder::Big, "IBM’s hexadecimal floating point"),
];
/// The sizes of nearly all numbers that a business keeps.
const LIKELY: std::ops::Range<f64> = 1e-12..1e15;

/// Whether so many of all values are more than chance or damage.
fn is_telling(count: usize, all: usize) -> bool {
    (count >= 3 && count * 50 >= all) || count * 2 > all
}

pub fn settle(draft: &mut Draft, sample: &Sample) -> Result<(), Diagnostic> {
    let is_open = |field: &Field| match field.notation.storage {
        Some(Storage::Binary) => field.writing.digits.is_some(),
        storage => storage.is_some_and(Storage::is_float),
    };
    let record_types = draft.mapping.record_types();
    if !record_types.iter().flat_map(|record_type| &record_type.record.fields).any(is_open) {
        return Ok(());
    }
    let tried = TriedSample::new(&draft.mapping, sample)?;
    let sampled = tried.fields(&draft.mapping, is_open);
    let (mut integers, mut floats): (Vec<SampledField>, Vec<SampledField>) =
        sampled.into_iter().partition(|sampled| sampled.field.notation.storage == Some(Storage::Binary));
    draft.notes.extend(settle_floats(&mut floats, &tried.input));
    let mut nulls = Vec::new();
    for sampled in &mut integers {
        let is_faulty = tried.trial.faulty_fields.contains(&(sampled.record_type, sampled.place));
        if settle_blanks(sampled, is_faulty, &tried.input) {
            nulls.push(sampled.field.name.clone());
        }
    }
    if !nulls.is_empty() {
        draft.notes.push(format!("Where these binary fields hold blanks, they have no value: {}.", listed(nulls)));
    }
    for SampledField { record_type, place, field, .. } in integers.into_iter().chain(floats) {
        if let Some(record) = draft.mapping.record_mut(record_type) {
            record.fields[place] = field;
        }
    }
    Ok(())
}

/// All have one form: the layout's, unless another makes far fewer of the values unlikely, or gives them far fewer
/// digits, as amounts have. Gives a note on it.
fn settle_floats(floats: &mut [SampledField], input: &Input) -> Option<String> {
    let own = &floats.first()?.field.notation;
    let own =
        FLOATS.into_iter().find(|(storage, order, _)| Some(*storage) == own.storage && *order == own.byte_order)?;
    let in_form = |field: &Field, (storage, byte_order, _): (Storage, ByteOrder, &str)| {
        field.clone().with_notation(|notation| Notation { storage: Some(storage), byte_order, ..notation })
    };
    // The values that are unlikely, and the digits of all.
    let costs = |form| {
        let digits = |value: String| {
            let is_likely = value.parse().ok().is_none_or(|value: f64| value == 0.0 || LIKELY.contains(&value.abs()));
            is_likely.then(|| value.replace(['-', '.'], "").trim_matches('0').len())
        };
        let tests = floats
            .iter()
            .filter_map(|sampled| Some((sampled, FieldTest::new(&in_form(&sampled.field, form), input).ok()?)));
        let all = Vec::from_iter(
            tests.flat_map(|(sampled, test)| sampled.lines.iter().map(move |line| test.value(line).and_then(digits))),
        );
        (all.iter().filter(|digits| digits.is_none()).count(), all.into_iter().flatten().sum::<usize>())
    };
    let (best, all) =
        (FLOATS.into_iter().min_by_key(|form| costs(*form))?, floats.iter().map(|sampled| sampled.lines.len()).sum());
    let [(unlikely, digits), (least_unlikely, least_digits)] = [own, best].map(costs);
    let is_better = is_telling(unlikely - least_unlikely, all) || (all > 2 && least_digits * 2 < digits);
    let form = if is_better { best } else { own };
    floats.iter_mut().for_each(|sampled| sampled.field = in_form(&sampled.field, form));
    Some(format!("Read as {}: {}.", form.2, listed(floats.iter().map(|sampled| &sampled.field.name))))
}

/// A record that was cleared with blanks has them in its binary fields too, where they make a number such as 16448. That
/// is no value if it stands out from the others by its size, or by how often it comes. Says whether it does.
fn settle_blanks(SampledField { field, lines, .. }: &mut SampledField, is_faulty: bool, input: &Input) -> bool {
    let (blanks, range) = (blanks_as_number(field, input.encoding_label()), field.range().unwrap_or_default());
    let sizes = Vec::from_iter(lines.iter().map(|line| size(line.bytes(range.clone()))));
    let count = sizes.iter().filter(|size| **size == blanks).count();
    let limit = 10_u128.saturating_pow(field.writing.digits.unwrap_or(0).into()).min(blanks);
    let stands_out = range.len() > 2 || sizes.iter().all(|size| *size < limit || *size == blanks);
    if count == 0 && !is_faulty {
        return false;
    }
    if stands_out || (count > 2 && is_telling(count, sizes.len())) {
        field.notation.null_values.push(blanks.to_string());
        return true;
    }
    // The picture is no limit here.
    field.writing.digits = None;
    false
}

/// Of a signed number with its high byte first.
fn size(bytes: &[u8]) -> u128 {
    let sign = if bytes.first().is_some_and(|first| *first >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |number: i128, byte| number << 8 | i128::from(*byte)).unsigned_abs()
}
