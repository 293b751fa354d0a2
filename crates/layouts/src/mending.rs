//! Mends a field whose notation the data breaks, where a looser one reads every value.

use fanfold_discover::{Sample, Trial};
use fanfold_mapping::expression::quoted_name;
use fanfold_mapping::{Field, FieldType, Mapping, Notation, Sign, Step, Storage, Writing};
use fanfold_protocol::Diagnostic;

use crate::draft::Draft;
use crate::tried_sample::TRIED_LINES;
use crate::wording::listed;

/// Gives a field that the data breaks a neighbouring notation, if that reads every value.
pub fn mend_notations(draft: &mut Draft, sample: &Sample) -> Result<(), Diagnostic> {
    let faulty = Trial::of_lines(&draft.mapping, sample, TRIED_LINES)?.faulty_fields;
    let with_looser_notations = |&(record_type, place): &(usize, usize)| {
        let field = draft.mapping.record(record_type)?.fields.get(place)?;
        // A setup's test for `.` is not met by `.A`, so both cannot be null.
        let test = format!("{} IS ", quoted_name(&field.name));
        let is_tested = draft.mapping.steps.iter().any(|step| matches!(step, Step::Filter(sql) if sql.contains(&test)));
        let keeps_nulls = |other: &Field| !is_tested || other.notation.null_values == field.notation.null_values;
        Some((
            (record_type, place),
            Vec::from_iter(looser_notations(field).into_iter().filter(keeps_nulls)).into_iter(),
        ))
    };
    let mut open: Vec<_> = faulty.iter().filter_map(with_looser_notations).collect();
    let put = |mapping: &mut Mapping, (record_type, place): (usize, usize), field: &Field| {
        if let Some(record) = mapping.record_mut(record_type) {
            record.fields[place] = field.clone();
        }
    };
    let mut mended = Vec::new();
    loop {
        let round: Vec<_> = open.iter_mut().filter_map(|(at, others)| Some((*at, others.next()?))).collect();
        if round.is_empty() {
            break;
        }
        let mut changed = draft.mapping.clone();
        round.iter().for_each(|(at, field)| put(&mut changed, *at, field));
        let still = Trial::of_lines(&changed, sample, TRIED_LINES)?.faulty_fields;
        for (at, field) in round.into_iter().filter(|(at, _)| !still.contains(at)) {
            put(&mut draft.mapping, at, &field);
            open.retain(|(other, _)| *other != at);
            mended.push(field.name);
        }
    }
    if !mended.is_empty() {
        draft
            .notes
            .push(format!("Read as the data writes them, which is not quite as the layout says: {}.", listed(mended)));
    }
    Ok(())
}

/// Notations that read more than the field's own, yet give no value that it reads another meaning.
fn looser_notations(field: &Field) -> Vec<Field> {
    let signed = Field { notation: Notation { sign: None, ..field.notation.clone() }, ..field.clone() };
    match (field.notation.storage, &field.notation.format) {
        (Some(Storage::Zoned), None) if field.notation.sign == Some(Sign::None) => vec![signed.stored_as(None), signed],
        (Some(Storage::Zoned), None) => vec![signed.stored_as(None)],
        (Some(Storage::Packed), _) if field.notation.sign == Some(Sign::None) => vec![signed],
        (None, Some(format)) if field.field_type == FieldType::Date => {
            let mut dated = field.clone();
            dated.notation.null_values.push("0".repeat(field.length().unwrap_or(0).min(10) as usize));
            let parts: Vec<String> =
                format.split('%').filter_map(|part| part.chars().next()).map(|part| format!("%{part}")).collect();
            let marked = ["/", "-", ".", ""].map(|mark| parts.join(mark));
            let short = marked.clone().map(|format| format.replace("%Y", "%y"));
            let formats = std::iter::once(format.clone()).chain(marked).chain(short.iter().take(3).cloned());
            let other_formats = formats.clone().chain([short[3].clone()]).filter(|other| other != format).collect();
            let mixed = dated.clone().with_notation(|notation| Notation { other_formats, ..notation });
            let alone = |format| dated.clone().with_notation(|notation| Notation { format: Some(format), ..notation });
            formats.map(alone).chain([mixed]).collect()
        }
        (None, None) if field.field_type.is_number() => {
            let float = Field {
                field_type: FieldType::Float,
                notation: Notation { picture: None, ..field.notation.clone() },
                writing: Writing { decimals: None, ..field.writing.clone() },
                ..field.clone()
            };
            let may_float = field.field_type == FieldType::Decimal && field.notation.implied_decimals.is_none();
            with_special_missing(field).into_iter().chain(may_float.then_some(float)).collect()
        }
        _ => Vec::new(),
    }
}

/// Where a point is a missing number, so is a point with a letter: `.A` in SAS, and `.a` in Stata.
fn with_special_missing(field: &Field) -> Vec<Field> {
    let with = |letters: Vec<char>| {
        let mut field = field.clone();
        field.notation.null_values.extend(letters.iter().map(|letter| format!(".{letter}")));
        field
    };
    let has_point = field.notation.null_values.iter().any(|null| null == ".");
    [('A'..='Z').chain(['_']).collect(), ('a'..='z').collect()].into_iter().filter(|_| has_point).map(with).collect()
}
