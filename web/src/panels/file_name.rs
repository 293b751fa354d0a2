//! A column from the file's name, or from a part of it such as its month.

use fanfold_mapping::{Field, Mapping, Origin, Place, unused_name};
use leptos::prelude::*;

use crate::controls::{row, select_box};
use crate::store::Store;

/// No column; or one with the whole name; or the `extract` of a part.
type Choice = Option<Option<String>>;

fn is_file_name(field: &Field) -> bool {
    field.origin() == Some(Origin::File)
}

fn chosen(mapping: &Mapping) -> Choice {
    mapping
        .kinds()
        .iter()
        .flat_map(|kind| &kind.record.fields)
        .find(|field| is_file_name(field))
        .map(|field| field.extract.clone())
}

/// Each is shown as what it gives for `name`.
fn choices(name: &str, now: Choice) -> Vec<(Choice, String)> {
    let mut all = vec![(None, "none".to_owned()), (Some(None), name.to_owned())];
    let digits = name.trim_start_matches(|c: char| !c.is_ascii_digit());
    let digits =
        digits.split(|c: char| !c.is_ascii_digit() && c != '-').next().unwrap_or_default().trim_end_matches('-');
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let words = stem
        .split(['_', ' ', '.'])
        .enumerate()
        .map(|(nth, word)| (format!("^(?:[^_ .]*[_ .]){{{nth}}}([^_ .]+)"), word));
    for (extract, part) in [(r"(\d(?:[\d-]*\d)?)".to_owned(), digits)].into_iter().chain(words) {
        if !part.is_empty() && all.iter().all(|(_, other)| other != part) {
            all.push((Some(Some(extract)), part.into()));
        }
    }
    if all.iter().all(|(choice, _)| *choice != now) {
        all.push((now, "as the mapping says".into()));
    }
    all
}

fn choose(mapping: &mut Mapping, choice: &Choice) {
    if chosen(mapping).is_some() {
        return mapping.edit_records(|record| {
            record.fields.retain(|field| choice.is_some() || !is_file_name(field));
            record
                .fields
                .iter_mut()
                .filter(|field| is_file_name(field))
                .for_each(|field| field.extract = choice.clone().flatten());
        });
    }
    let Some(extract) = choice else { return };
    mapping.edit_records(|record| {
        // A heading's rows have the column already.
        if record.table_name().is_some() && record.children.iter().all(|child| child.table_name().is_none()) {
            let name = unused_name("file", |name| record.fields.iter().any(|field| field.name == name));
            record.fields.push(Field {
                name,
                place: Place::From(Origin::File),
                extract: extract.clone(),
                ..Field::default()
            });
        }
    });
}

pub fn file_name(store: Store) -> AnyView {
    const LABEL: &str = "Column from the file’s name";
    let now = move || store.mapping.with(chosen);
    let options = move || choices(&store.state().file.clone().map(|file| file.name).unwrap_or_default(), now());
    row(
        LABEL,
        select_box(LABEL, options, now, move |choice| {
            store.act(|state| state.edit(|mapping| choose(mapping, &choice)))
        }),
    )
    .into_any()
}
