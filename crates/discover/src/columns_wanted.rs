//! Matches a table's columns to those that a portal wants. A match is no more than a field with the
//! wanted name and type, so the mapping alone brings it back next time.

use fanfold_mapping::{Field, FieldType, Mapping, loose_name, unused_name};
use fanfold_protocol::{ColumnShape, Matched, TableShape, WantedColumn};

use crate::sample::Sample;
use crate::sorting::sort_by;
use crate::stretches::Stretches;
use crate::values::evidence_for;

/// `choice` is a person's, for one wanted column: the table's column, or none. Without one, the
/// columns that have a wanted name or label are matched.
pub fn match_columns(
    mapping: &Mapping,
    table: &TableShape,
    wanted: &[WantedColumn],
    choice: Option<(usize, Option<usize>)>,
    sample: &Sample,
    stretches: &Stretches,
) -> Matched {
    let named = |want: &WantedColumn| table.columns.iter().position(|column| column.name == want.name);
    let mut picks: Vec<Option<usize>> = wanted.iter().map(named).collect();
    match choice {
        Some((place, column)) => {
            picks.iter_mut().filter(|pick| **pick == column).for_each(|pick| *pick = None);
            picks[place] = column;
        }
        None => pick_more(
            &mut picks,
            |place, column| f64::from(u8::from(likeness(&wanted[place], &table.columns[column].name) == 1.0)),
            table,
        ),
    }

    let mut matched = mapping.clone();
    let is_taken = |name: &str| {
        wanted.iter().any(|want| want.name == name) || table.columns.iter().any(|column| column.name == name)
    };
    // Names are given up first, since two columns may swap theirs.
    for (number, column) in table.columns.iter().enumerate() {
        let has_lost = wanted.iter().zip(&picks).any(|(want, pick)| want.name == column.name && *pick != Some(number));
        if !has_lost {
            continue;
        }
        for &(record_type, place) in &column.fields {
            let former = column
                .source(mapping)
                .and_then(|field| field.column().map(String::from))
                .filter(|name| !is_taken(name));
            matched.rename_field(
                record_type,
                place,
                &former.unwrap_or_else(|| unused_name(&format!("column_{}", number + 1), is_taken)),
            );
            edit(&mut matched, (record_type, place), |field| Field { required: false, ..field.clone() });
        }
    }
    for (want, column) in wanted.iter().zip(&picks).filter_map(|(want, pick)| Some((want, &table.columns[(*pick)?]))) {
        for &(record_type, place) in &column.fields {
            matched.rename_field(record_type, place, &want.name);
            edit(&mut matched, (record_type, place), |field| match field.origin() {
                Some(_) => field.clone(),
                None => Field {
                    required: want.required,
                    ..with_type(field, want.column_type, || {
                        readings(mapping, column, want.column_type, sample, stretches)
                    })
                },
            });
        }
    }

    let sure = picks.clone();
    let suits = |place: usize, column: usize| {
        let (want, column) = (&wanted[place], &table.columns[column]);
        let can_be = want.column_type == column.column_type
            || !readings(mapping, column, want.column_type, sample, stretches).is_empty();
        let by_type =
            if want.column_type == column.column_type && want.column_type != FieldType::Text { 0.5 } else { 0.0 };
        if can_be { likeness(want, &column.name).max(by_type) } else { 0.0 }
    };
    pick_more(&mut picks, suits, table);
    Matched {
        mapping: matched,
        suggestions: picks.into_iter().zip(sure).map(|(pick, sure)| pick.filter(|_| sure.is_none())).collect(),
    }
}

/// Gives each wanted column that has no pick the free column that scores best, if one alone does and it scores at all.
fn pick_more(picks: &mut [Option<usize>], score: impl Fn(usize, usize) -> f64, table: &TableShape) {
    let free: Vec<usize> = (0..table.columns.len()).filter(|column| !picks.contains(&Some(*column))).collect();
    let open = (0..picks.len()).filter(|&place| picks[place].is_none());
    let mut scored: Vec<(f64, usize, usize)> = open
        .flat_map(|place| free.iter().map(move |&column| (place, column)))
        .map(|(place, column)| (score(place, column), place, column))
        .collect();
    scored.retain(|(score, ..)| *score > 0.0);
    sort_by(&mut scored, |one, other| other.0.total_cmp(&one.0));
    for &(score, place, column) in &scored {
        let has_rival = scored
            .iter()
            .any(|rival| (rival.0, rival.1) == (score, place) && rival.2 != column && !picks.contains(&Some(rival.2)));
        if picks[place].is_none() && !picks.contains(&Some(column)) && !has_rival {
            picks[place] = Some(column);
        }
    }
}

/// 1 for the wanted name or label in any case and spacing, less for a part or an abbreviation of it, and 0 otherwise.
fn likeness(want: &WantedColumn, name: &str) -> f64 {
    let name = loose_name(name);
    let abbreviates = |short: &str, long: &str| {
        let mut rest = long.chars();
        short.chars().count() > 1
            && short.chars().next() == long.chars().next()
            && short.chars().all(|letter| rest.any(|other| other == letter))
    };
    let to = |wanted: String| {
        if wanted == name {
            1.0
        } else if name.len().min(wanted.len()) > 2 && (wanted.contains(&name) || name.contains(&wanted)) {
            0.8
        } else if abbreviates(&name, &wanted) || abbreviates(&wanted, &name) {
            0.6
        } else {
            0.0
        }
    };
    [&want.name, &want.label]
        .into_iter()
        .filter(|text| !text.is_empty())
        .map(|text| to(loose_name(text)))
        .fold(0.0, f64::max)
}

fn readings(
    mapping: &Mapping,
    column: &ColumnShape,
    wanted: FieldType,
    sample: &Sample,
    stretches: &Stretches,
) -> Vec<Field> {
    column.fields.first().map_or(Vec::new(), |&(record_type, place)| {
        evidence_for(mapping, record_type, place, sample, stretches).lenient().readings_as(wanted)
    })
}

/// The field as `wanted`, in the one notation that suits its values. Where two do, it stays text for a person to
/// choose.
fn with_type(field: &Field, wanted: FieldType, readings: impl FnOnce() -> Vec<Field>) -> Field {
    if field.field_type == wanted {
        return field.clone();
    }
    match readings().as_slice() {
        [only] => field.read_as(only),
        [_, _, ..] => field.retyped(FieldType::Text),
        _ => field.retyped(wanted),
    }
}

fn edit(mapping: &mut Mapping, (record_type, place): (usize, usize), change: impl FnOnce(&Field) -> Field) {
    if let Some(field) = mapping.record_mut(record_type).and_then(|record| record.fields.get_mut(place)) {
        *field = change(field);
    }
}
