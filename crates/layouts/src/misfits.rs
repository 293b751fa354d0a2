//! Signs that a layout is not the data's, though it reads the records without a fault.

use std::collections::BTreeSet;

use fanfold_core::{Encoding, FieldTest, Line};
use fanfold_discover::{Sample, Trial};
use fanfold_mapping::{Field, FieldType, Input, Mapping, Storage};
use fanfold_protocol::Diagnostic;

use crate::draft::Draft;
use crate::framing::{is_ebcdic, likely_encodings};
use crate::tried_sample::{MOST_REJECTED, SampledField, TRIED_LINES, TriedSample};

const LINES_FOR_GARBLING: usize = 200;
/// So many different binary numbers do not all have the bytes of printed or packed digits by chance.
const TELLING_VALUES: usize = 4;
/// Fewer packed ones will do if all take several bytes.
const TELLING_LONG_VALUES: usize = 3;
/// With no sign it takes more, since the binary numbers 0 to 9, and 16 times those, have such bytes too.
const TELLING_DIGIT_PAIRS: usize = 12;
/// One damaged value may be a packed number in EBCDIC by chance.
const TELLING_CONVERTED_VALUES: usize = 2;
/// What a program leaves in a field that it never sets: low values, blanks of ASCII or EBCDIC, and high values.
const FILLERS: [u8; 4] = [0x00, 0x20, 0x40, 0xFF];

pub fn misfit(draft: &Draft, tried: &TriedSample) -> Option<Diagnostic> {
    let refusal = |what: String, check: &str| {
        Diagnostic::mapping(format!(
            "{what}. Check that they belong together, and {check}. If the layout is sure to be right, import it with no data."
        ))
    };
    if let Some(name) = converted_as_text(&draft.mapping, tried) {
        return Some(Diagnostic::mapping(format!(
            "the data was sent as text, which has ruined the packed numbers in “{name}”. Ask for it again, in binary."
        )));
    }
    if let Some(what) = of_length(draft, tried) {
        return Some(refusal(what, "that the layout is whole"));
    }
    let what = of_binary_fields(&draft.mapping, tried)?;
    Some(refusal(what, "change that field’s usage if the data is right"))
}

/// A packed field whose bad values are good once their bytes are turned back into EBCDIC. The conversion has changed
/// its other values too, into numbers that pass.
fn converted_as_text(mapping: &Mapping, tried: &TriedSample) -> Option<String> {
    let ebcdic = Encoding::for_label("cp037").ok().filter(|_| !is_ebcdic(&tried.input))?;
    let is_packed =
        |bytes: &[u8]| bytes.split_last().is_some_and(|(last, rest)| has_sign(last) && rest.iter().all(has_two_digits));
    let was_packed = |bytes: &&&[u8]| {
        let (latin_1, mut original) = (String::from_iter(bytes.iter().copied().map(char::from)), Vec::new());
        ebcdic.encode(&latin_1, &mut original).is_ok() && is_packed(&original)
    };
    let fields = tried.fields(mapping, |field| !field.skip && field.notation.storage == Some(Storage::Packed));
    fields.into_iter().find_map(|SampledField { field, lines, .. }| {
        let range = field.range()?;
        let values = lines.iter().map(|line| line.bytes(range.clone()));
        let bad = BTreeSet::from_iter(values.filter(|bytes| !is_packed(bytes)));
        let mended = bad.iter().filter(was_packed).count();
        (mended >= TELLING_CONVERTED_VALUES && mended * 2 > bad.len()).then_some(field.name)
    })
}

fn of_length(draft: &Draft, tried: &TriedSample) -> Option<String> {
    let (period, length) = (draft.other_period?, draft.length);
    let has_types = draft.mapping.records.len() > 1 || !draft.others.is_empty();
    let is_explained = if length.is_multiple_of(period) {
        repeats_at(&draft.mapping, period, length)
    } else {
        // Records that come in turn, such as debits and credits, repeat only as a group.
        let come_in_turn = period.is_multiple_of(length) && (has_types || cuts_all_alike(&draft.mapping, tried));
        come_in_turn || !would_read_anything(&draft.mapping, tried.sample)
    };
    (!is_explained)
        .then(|| format!("the layout’s record has {length} positions, but the data repeats itself every {period}"))
}

/// Whether most of the layout's fields have a fellow `period` further on, or a table reaches that far.
fn repeats_at(mapping: &Mapping, period: u32, length: u32) -> bool {
    let record_types = mapping.record_types();
    let ranges = record_types.iter().flat_map(|record_type| &record_type.record.fields).filter_map(Field::range);
    let edges = BTreeSet::from_iter(ranges.flat_map(|range| [range.start, range.end]));
    let inner = edges.range(1..length - period);
    let mut tables = record_types.iter().filter_map(|record_type| record_type.record.occurs.as_ref());
    if tables.any(|occurs| occurs.times.saturating_mul(occurs.length) > period) {
        return true;
    }
    match inner.clone().count() {
        0 => edges.contains(&period),
        count => inner.filter(|edge| edges.contains(&(*edge + period))).count() * 2 > count,
    }
}

/// Whether each of several fields holds the same sort of value in nearly every record, as it would not if every other
/// record were the rest of a longer one.
fn cuts_all_alike(mapping: &Mapping, tried: &TriedSample) -> bool {
    let is_alike = |SampledField { field, lines, .. }: &SampledField| {
        let (Some(range), Ok(test)) = (field.range(), FieldTest::new(field, &tried.input)) else { return false };
        if field.field_type != FieldType::Text {
            return lines.iter().all(|line| test.passes_picture(line));
        }
        let filled = Vec::from_iter(lines.iter().filter(|line| !line.trimmed(range.clone()).is_empty()));
        let mostly_start_with = |sort: fn(char) -> bool| {
            let count =
                filled.iter().filter(|line| line.trimmed(range.start..range.start + 1).starts_with(sort)).count();
            count * 10 >= filled.len() * 9
        };
        (mostly_start_with(char::is_alphabetic) || mostly_start_with(char::is_numeric))
            && !filled.iter().any(|line| is_garbled(line.trimmed(range.clone())))
    };
    let fields = tried.fields(mapping, |field| !field.skip);
    fields.len() > 2 && fields.iter().all(is_alike)
}

/// Whether the records pass even when all are out of step, so that it says nothing that they pass as they are.
fn would_read_anything(mapping: &Mapping, sample: &Sample) -> bool {
    let shifted = Mapping { input: Input { add_characters: -1, ..mapping.input.clone() }, ..mapping.clone() };
    Trial::of_lines(&shifted, sample, TRIED_LINES).is_ok_and(|trial| trial.share_rejected() <= MOST_REJECTED)
}

/// Any bytes are some binary number, and those of digits even suit its picture.
fn of_binary_fields(mapping: &Mapping, tried: &TriedSample) -> Option<String> {
    if !tried.input.binary {
        return None;
    }
    // The data's own encoding, lest the layout pass in the other.
    let encoding = Encoding::for_label(likely_encodings(tried.sample)[0]).ok()?;
    let is_binary = |field: &Field| {
        !field.skip && field.notation.storage.is_some_and(|storage| storage == Storage::Binary || storage.is_float())
    };
    tried.fields(mapping, is_binary).into_iter().find_map(|SampledField { field, lines, .. }| {
        let range = field.range()?;
        let values = Vec::from_iter(lines.iter().map(|line| line.bytes(range.clone())));
        let test = FieldTest::new(&field, &tried.input).ok()?;
        let are_too_long = !lines.iter().any(|line| test.passes_picture(line));
        let found = printed_digits(&values, &encoding).or_else(|| packed_digits(&values, are_too_long))?;
        Some(format!("the layout has a binary number in “{}”, but the data has {found}", field.name))
    })
}

fn printed_digits(values: &[&[u8]], encoding: &Encoding) -> Option<String> {
    let as_digits = |bytes: &&[u8]| -> Option<String> {
        let digits = bytes.iter().map(|byte| encoding.character_of(*byte).filter(char::is_ascii_digit));
        digits.collect::<Option<String>>().filter(|digits| digits.len() > 1)
    };
    let texts = values.iter().map(as_digits).collect::<Option<BTreeSet<String>>>()?;
    let example = texts.last().filter(|_| texts.len() >= TELLING_VALUES)?;
    Some(format!("digits there, such as “{example}”"))
}

fn has_two_digits(byte: &u8) -> bool {
    byte >> 4 < 10 && byte & 0xF < 10
}

fn has_sign(byte: &u8) -> bool {
    byte >> 4 < 10 && matches!(byte & 0xF, 0xC | 0xD | 0xF)
}

/// A packed number has two digits in each byte, but a digit and a sign in its last. The field may hold only part of it.
/// One value is enough if as binary numbers they all `are_too_long` for the field's picture.
fn packed_digits(values: &[&[u8]], are_too_long: bool) -> Option<String> {
    let (length, mut start) = (values.iter().map(|value| value.len()).min()?, 0);
    for last in 0..length {
        let filled = values.iter().filter(|value| !FILLERS.contains(&value[last]));
        let bytes = BTreeSet::from_iter(filled.clone().map(|value| value[last]));
        let numbers = BTreeSet::from_iter(filled.map(|value| &value[start..=last]));
        let are_digits = bytes.iter().all(has_two_digits);
        let are_long = numbers.iter().all(|number| number.iter().rev().skip(1).any(|byte| *byte != 0));
        let fills_field = start == 0 && last + 1 == length;
        let telling = if are_too_long && fills_field {
            1
        } else if are_long {
            TELLING_LONG_VALUES
        } else {
            TELLING_VALUES
        };
        let ends_in_sign = bytes.iter().all(has_sign) && numbers.len() >= telling;
        let runs_past_field = are_digits && last + 1 == length && bytes.len() >= TELLING_DIGIT_PAIRS;
        if ends_in_sign || runs_past_field {
            let example = String::from_iter(numbers.last()?.iter().map(|byte| format!("{byte:02X}")));
            return Some(format!("packed digits (COMP-3) there, such as hexadecimal {example}"));
        }
        if !are_digits {
            start = last + 1;
        }
    }
    None
}

/// The share of binary records with control characters in a text, as the wrong encoding gives.
pub fn share_garbled(mapping: &Mapping, tried: &TriedSample) -> f64 {
    if !tried.input.binary {
        return 0.0;
    }
    let record_types = mapping.record_types();
    let has_garbled_text = |record_type: usize, line: &Line| {
        let texts = record_types[record_type]
            .record
            .columns()
            .into_iter()
            .filter(|field| field.field_type == FieldType::Text && !field.is_binary());
        texts.filter_map(Field::range).any(|range| is_garbled(line.trimmed(range)))
    };
    let lines = Vec::from_iter(tried.taken().take(LINES_FOR_GARBLING));
    lines.iter().filter(|(record_type, line)| has_garbled_text(*record_type, line)).count() as f64
        / lines.len().max(1) as f64
}

/// Low values only pad a text.
pub fn is_garbled(text: &str) -> bool {
    text.contains(|c: char| c.is_control() && c != '\0')
}
