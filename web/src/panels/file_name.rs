//! A column from the file's name, or from a part of it such as its month.

use fanfold_state::{file_column, set_file_column};
use leptos::prelude::*;

use crate::controls::{row, select_box};
use crate::store::Store;

/// No column; or one with the whole name; or the `extract` of a part.
type Choice = Option<Option<String>>;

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

pub fn file_name(store: Store) -> AnyView {
    const LABEL: &str = "Column from the file’s name";
    let now = move || store.mapping.with(|mapping| file_column(mapping).map(|field| field.extract.clone()));
    let options = move || choices(&store.state().file.clone().map(|file| file.name).unwrap_or_default(), now());
    row(
        LABEL,
        select_box(LABEL, options, now, move |choice| {
            store.act(|state| state.edit(|mapping| set_file_column(mapping, &choice, "file")))
        }),
    )
    .into_any()
}
