//! The likely fixes for a reject.

use fanfold_core::{Cause, Fault, Line};
use fanfold_mapping::{
    Change, Expect, Field, FieldType, Input, Mapping, Notation, Overflow, Place, Positions, PrinterCodes, Record,
    Unnamed, limits,
};
use fanfold_protocol::{Code, Diagnostic, Fix};
use fanfold_values::{Codec, Misfit};

use crate::expecting::expectation;
use crate::fit::Fitting;
use crate::guess::encoding;
use crate::guess::framing;
use crate::guess::grid::LineChars;
use crate::guessing::guess;
use crate::names::unused_field_name;
use crate::pointing::by_hand;
use crate::readings::describe;
use crate::sample::Sample;
use crate::sorting::sort_by_key;
use crate::stretches::Stretches;
use crate::trial::Trial;
use crate::values::{STUDIED, evidence_for, lines_of};

/// A rejected line, with what is known of the file.
pub struct Case<'a> {
    pub mapping: &'a Mapping,
    pub sample: &'a Sample,
    pub stretches: &'a Stretches,
    pub fault: &'a Fault,
    pub text: &'a str,
    /// The record type that took the line, and which of its lines this is, from 1.
    pub taken_by: Option<(usize, u32)>,
    pub index: u64,
}

/// Fixes for a file that `input` cannot read to its end.
pub fn framing_fixes(input: &Input) -> Vec<Fix> {
    let (label, input) = match input {
        _ if input.has_records() => ("Use line ends", input.with_line_ends()),
        Input { delimiter: Some(_), .. } => return Vec::new(),
        Input { max_line_length: None, .. } => {
            ("Wrap at 80", Input { max_line_length: Some(80), carriage_control: None, ..input.clone() })
        }
        _ => return Vec::new(),
    };
    vec![Fix { label: label.into(), change: Change::Input(input.into()) }]
}

/// For a file that the reader refuses, though it has lines.
pub fn failure_fixes(failure: &Diagnostic, mapping: &Mapping, sample: &Sample) -> Vec<Fix> {
    let fix = |label: &str, mapping: Mapping| Fix { label: label.into(), change: Change::Mapping(Box::new(mapping)) };
    let mut fixes = Vec::new();
    if failure.code == Code::OtherFile {
        fixes.extend(Fitting::new(sample, None).followed(mapping).map(|followed| fix("Follow the headings", followed)));
        let label = if failure.has_moved_columns() { Fix::ACCEPT_MOVED } else { "Read it all the same" };
        fixes.push(fix(label, with_headings_of(sample, mapping)));
    } else if mapping.input.delimiter.is_some()
        && let delimiter @ Some(_) = guess(sample).mapping.input.delimiter
    {
        let input = Input { delimiter, ..mapping.input.clone() };
        if input != mapping.input {
            fixes.push(Fix { label: "Use this file’s delimiter".into(), change: Change::Input(input.into()) });
        }
    }
    fixes
}

/// The mapping, expecting this file's headings. It leaves their lines out, as it did the old ones.
fn with_headings_of(sample: &Sample, mapping: &Mapping) -> Mapping {
    let accepted = Mapping { expect: expectation(mapping, sample), ..mapping.clone() };
    let counts = |mapping: &Mapping| {
        Trial::of_lines(mapping, sample, STUDIED).map_or((0, 0), |trial| (trial.read, trial.rejected))
    };
    accepted.expect.headings.iter().fold(accepted.clone(), |mapping, heading| {
        let words = heading.split(Expect::ANY).map(str::trim).max_by_key(|words| words.len()).unwrap_or_default();
        // A single word may be in a row too.
        let without = by_hand::without(&mapping, words).ok().filter(|_| words.contains(' '));
        let Some((without, _)) = without else { return mapping };
        let ((read, rejected), (now_read, now_rejected)) = (counts(&mapping), counts(&without));
        if now_read >= read && now_rejected < rejected { without } else { mapping }
    })
}

/// The likeliest comes first.
pub fn fixes(case: &Case) -> Vec<Fix> {
    let input = &case.mapping.input;
    let set = |label: String, input: Input| Fix { label, change: Change::Input(input.into()) };
    let mut fixes = Vec::new();
    let is_first_line = case.index == input.lines_set_aside()
        && input.delimiter.is_none()
        && case.mapping.is_flat()
        && input.add_lines <= 0;
    if is_first_line
        && matches!(case.fault.cause, Cause::Value(_) | Cause::Unmapped)
        && !case.text.contains(|c: char| c.is_ascii_digit())
    {
        fixes.push(set("Remove this line".into(), Input { add_lines: input.add_lines - 1, ..input.clone() }));
    }
    if input.printer_codes.is_none() && case.text.contains('\x1B') {
        fixes
            .push(set("Strip printer codes".into(), Input { printer_codes: Some(PrinterCodes::Pcl), ..input.clone() }));
    }
    if !case.text.is_ascii()
        && !case.mapping.settled_input().binary
        && input.delimiter.is_none()
        && matches!(case.fault.cause, Cause::Value(_) | Cause::Unmapped | Cause::CutShort)
    {
        let guessed = framing::find(case.sample).input;
        if guessed.positions != input.positions && guessed.encoding_label() == input.encoding_label() {
            let unit = ["characters", "bytes", "display cells"][guessed.positions as usize];
            fixes.push(set(format!("Count {unit}"), Input { positions: guessed.positions, ..input.clone() }));
        }
    }
    match &case.fault.cause {
        Cause::RowInHeading => {
            let above = i64::try_from(case.index - u64::from(input.skip_lines)).unwrap_or(0);
            fixes.push(set("Read it as a row".into(), Input { add_lines: -above, header: false, ..input.clone() }));
            fixes.push(set("Skip it on purpose".into(), input.skipping_head()));
        }
        Cause::TotalLine => {
            fixes.push(set("Read it as a row".into(), Input { totals_are_rows: true, ..input.clone() }))
        }
        Cause::OtherDelimiter(found) => {
            fixes.push(set("Use this file’s delimiter".into(), Input { delimiter: Some(*found), ..input.clone() }))
        }
        Cause::Undecodable { .. } => {
            let (guessed, _) = encoding::label(case.sample);
            let label = if guessed == input.encoding_label() { "windows-1252".into() } else { guessed };
            if label != input.encoding_label() {
                fixes.push(set(format!("Read as {label}"), Input { encoding: Some(label), ..input.clone() }));
            }
        }
        Cause::Tab => fixes.extend(
            [8, 4].map(|size| set(format!("Tab stops every {size}"), Input { tab_size: Some(size), ..input.clone() })),
        ),
        Cause::SplitCharacter if input.positions != Positions::Characters => {
            fixes.push(set("Count characters".into(), Input { positions: Positions::Characters, ..input.clone() }));
        }
        Cause::LineEndInRecord => {
            fixes.extend(framing_fixes(input));
            fixes.push(set("Take every byte as data".into(), Input { binary: true, ..input.clone() }));
        }
        Cause::UnmappedCell(cell, name) => fixes.extend(cover_cell(case, *cell, name.as_deref()).unwrap_or_default()),
        Cause::Unfit { place: Some(place), why, .. } => {
            fixes.extend(mend_output(case.mapping, usize::from(*place), *why))
        }
        Cause::Unmapped => fixes.extend(cover(case).unwrap_or_default()),
        _ => fixes.extend(mend_field(case).unwrap_or_default()),
    }
    fixes
}

/// Fixes for text outside every field.
fn cover(case: &Case) -> Option<Vec<Fix>> {
    let (record_type, line) = case.taken_by?;
    let record: &Record = case.mapping.record(record_type)?;
    let text = case.fault.positions.clone();
    let boundaries = record.boundaries(line);
    let left = boundaries.iter().copied().rfind(|&boundary| boundary <= text.start);
    let right = boundaries.iter().copied().find(|&boundary| boundary >= text.end);

    // The other lines' text in the same gap needs covering too.
    let gap = left.unwrap_or(0)..right.unwrap_or(limits::POSITION);
    let extents = lines_of(case.mapping, record_type, line, case.sample, case.stretches)
        .into_iter()
        .filter_map(|other| LineChars::new(other).extent(gap.clone()));
    let has_labels = record.matching.conditions().iter().any(|test| test.text.is_some());
    let all = extents
        .filter(|_| !has_labels)
        .fold(text.clone(), |all, other| all.start.min(other.start)..all.end.max(other.end));

    let widen = |place: Option<usize>, touches: bool| {
        let place = place?;
        let mut field = record.fields[place].clone();
        let range = field.range()?;
        field.set_range(range.start.min(all.start)..range.end.max(all.end));
        Some((
            !touches,
            Fix {
                label: format!("Widen {}", field.name),
                change: Change::Field { record_type, place, field: Box::new(field) },
            },
        ))
    };
    let spread = Line::from_text(case.text);
    let is_inked = |position: u32| !spread.trimmed(position..position + 1).is_empty();
    let before = widen(
        left.and_then(|left| record.field_at(line, left.checked_sub(1)?)),
        left == Some(text.start) && text.start > 0 && is_inked(text.start - 1),
    );
    let after =
        widen(right.and_then(|right| record.field_at(line, right)), right == Some(text.end) && is_inked(text.end));
    let mut widenings: Vec<(bool, Fix)> = before.into_iter().chain(after).collect();
    sort_by_key(&mut widenings, |(apart, _)| *apart);

    let new = record.new_field(line, all.clone());
    let name = unused_field_name("left_out", &record.fields);
    let left_out = Field { skip: true, name, ..new.clone() };
    Some(widenings.into_iter().map(|(_, fix)| fix).chain(new_field(record_type, new, left_out)).collect())
}

fn cover_cell(case: &Case, cell: u32, name: Option<&str>) -> Option<Vec<Fix>> {
    let (record_type, _) = case.taken_by?;
    let record = case.mapping.record(record_type)?;
    let own = unused_field_name(name.unwrap_or(&Field::numbered_name(cell as usize + 1)), &record.fields);
    let column = name.filter(|name| *name != own).map(String::from);
    let place = Place::Column { number: name.is_none().then_some(cell + 1), name: column };
    let field = Field { name: own, unnamed: Unnamed(name.is_none()), place, ..Field::default() };
    Some(new_field(record_type, field.clone(), Field { skip: true, ..field }).into())
}

fn new_field(record_type: usize, kept: Field, left_out: Field) -> [Fix; 2] {
    // A place past the last adds a field.
    let place = usize::from(u16::MAX);
    [("Make a column", kept), ("Leave it out", left_out)].map(|(label, field)| Fix {
        label: label.into(),
        change: Change::Field { record_type, place, field: Box::new(field) },
    })
}

/// Fixes for a value that a field of the output cannot hold.
fn mend_output(mapping: &Mapping, place: usize, why: Misfit) -> Vec<Fix> {
    let (Some(field), Misfit::TooLong { needs }) = (mapping.output.fields.get(place), why) else { return Vec::new() };
    let (mut longer, mut cutting) = (mapping.output.clone(), mapping.output.clone());
    longer.set_length(place, needs);
    cutting.fields[place].writing.overflow = Overflow::Truncate;
    let cut = (field.field_type == FieldType::Text)
        .then(|| Fix { label: format!("Cut {} to fit", field.name), change: Change::Output(Box::new(cutting)) });
    [Fix { label: format!("Lengthen {} to {needs}", field.name), change: Change::Output(Box::new(longer)) }]
        .into_iter()
        .chain(cut)
        .collect()
}

fn mend_field(case: &Case) -> Option<Vec<Fix>> {
    let (record_type, place) =
        case.fault.field.map(|(record_type, place)| (usize::from(record_type), usize::from(place)))?;
    let field = case.mapping.record(record_type)?.fields.get(place)?;
    let fix = |label: String, field: Field| Fix {
        label,
        change: Change::Field { record_type, place, field: Box::new(field) },
    };
    let as_text = fix("Read as text".into(), field.retyped(FieldType::Text));
    let value = case.fault.quoted_text(case.text);
    Some(match case.fault.cause {
        Cause::Required => vec![fix("Allow it to be empty".into(), Field { required: false, ..field.clone() })],
        Cause::KeyDiffers { .. } => vec![fix(
            format!("Leave {} out", field.name),
            Field { skip: true, check: None, tolerance: None, ..field.clone() },
        )],
        Cause::CutShort | Cause::RepeatedValue => vec![as_text],
        Cause::Value(_) => {
            let evidence = evidence_for(case.mapping, record_type, place, case.sample, case.stretches).lenient();
            let types = [field.field_type]
                .into_iter()
                .chain((field.field_type == FieldType::Integer).then_some(FieldType::Decimal));
            let mut readings: Vec<Field> =
                types.flat_map(|field_type| evidence.clone().with(value).readings_as(field_type)).collect();
            readings.retain(|reading| Codec::new(reading).is_ok_and(|codec| codec.parse(value).is_ok()));
            let likeliest = readings.first().map(|reading| reading.field_type);
            readings.retain(|reading| Some(reading.field_type) == likeliest);
            let keeping_scale = |reading: &Field| {
                field.read_as(reading).with_notation(|notation| Notation {
                    implied_decimals: field.notation.implied_decimals,
                    ..notation
                })
            };
            let mut fixes: Vec<Fix> = readings
                .iter()
                .take(3)
                .map(|reading| fix(format!("Read as {}", describe(reading)), keeping_scale(reading)))
                .collect();
            // Anything with a digit that counts may be a damaged amount, which must not become null.
            if !value.contains(|c: char| ('1'..='8').contains(&c))
                && value.chars().count() <= 12
                && field.extract.is_none()
            {
                let null_values = [field.notation.null_values.clone(), vec![value.to_owned()]].concat();
                fixes.push(fix(
                    format!("“{value}” means empty"),
                    Field { notation: Notation { null_values, ..field.notation.clone() }, ..field.clone() },
                ));
            }
            fixes.push(as_text);
            fixes
        }
        _ => Vec::new(),
    })
}
