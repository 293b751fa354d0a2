//! A join: its file, its keys, and which rows it keeps.

use fanfold_mapping::{Ignore, Join, JoinKind, Step};
use fanfold_protocol::{Matches, plural, thousands};
use leptos::prelude::*;

use super::card::Card;
use crate::column_pickers::column_box;
use crate::controls::{button, each, file_button, icon_button, named, select_box, tick, when};
use crate::lens::Lens;
use crate::store::Store;

const KINDS: [(JoinKind, &str); 6] = [
    (JoinKind::Left, "Keep all rows of the first file"),
    (JoinKind::Inner, "Keep rows that match"),
    (JoinKind::Right, "Keep all rows of the joined file"),
    (JoinKind::Full, "Keep all rows of both"),
    (JoinKind::LeftOnly, "Keep the first file’s rows with no match"),
    (JoinKind::RightOnly, "Keep the joined file’s rows with no match"),
];

pub fn matches_in_words(matches: Matches) -> String {
    let share = |matched, all| format!("{} of {}", thousands(matched), plural(all, "row"));
    let (left, right) = (share(matches.left_matched, matches.left), share(matches.right_matched, matches.right));
    format!("Matched: {left} of the first file, {right} of the joined file.")
}

fn file(store: Store, source: String) -> impl IntoView {
    let (name, own) = (source.clone(), source.clone());
    let names = move || Some(store.state().source_names(&name).join(", ")).filter(|names| !names.is_empty());
    view! {
        <div class="side-by-side">
            <span class="grow">{move || names().unwrap_or(format!("“{source}” needs its file"))}</span>
            {file_button("Open joined file", "", true, NodeRef::new(), move |files| store.act(|state| state.set_source(&own, files)))}
        </div>
    }
}

pub fn join(card: Card) -> AnyView {
    let store = card.store;
    let join = card.lens(|step| if let Step::Join(join) = step { Some(&mut **join) } else { None });
    let sources = Memo::new(move |_| {
        let join = join.get();
        std::iter::once(&join).chain(join.mapping.joins()).map(|join| join.source.clone()).collect::<Vec<_>>()
    });
    let right = store.watch(move |state| state.right_columns(card.place));
    let edit_keys = move |change: &dyn Fn(&mut Vec<String>, bool)| {
        join.edit(|join| {
            let mut right = join.right_keys().to_vec();
            change(&mut join.on, false);
            change(&mut right, true);
            join.right_on = if right == join.on { Vec::new() } else { right };
        })
    };
    let pair = move |place: usize| {
        let key = |is_right: bool| {
            let keys = move |join: Join| if is_right { join.right_keys().to_vec() } else { join.on };
            let set = move |name: String| {
                edit_keys(&|keys, side| {
                    keys.get_mut(place).filter(|_| side == is_right).map_or((), |key| key.clone_from(&name))
                })
            };
            Lens::new(move || keys(join.get()).get(place).cloned().unwrap_or_default(), set)
        };
        let remove = move || {
            let without =
                move |keys: &mut Vec<String>, _| drop(keys.drain(place.min(keys.len())..keys.len().min(place + 1)));
            icon_button("×", format!("Delete key {}", place + 1), move || edit_keys(&without))
        };
        view! {
            <div class="side-by-side">
                {column_box(format!("Key {} of the first file", place + 1), card.columns, key(false))}
                "="
                {column_box(format!("Key {} of the joined file", place + 1), right, key(true))}
                {when(move || join.get().on.len() > 1, remove)}
            </div>
        }
        .into_any()
    };
    let can_map =
        move || store.state().joining().is_none() && !store.state().source_names(&join.get().source).is_empty();
    let ignore = move |each: Ignore| {
        let set = move |on| {
            join.edit(|join| {
                join.ignore = Ignore::ALL
                    .into_iter()
                    .filter(|other| if *other == each { on } else { join.ignore.contains(other) })
                    .collect()
            })
        };
        tick(each.words(), move || join.get().ignore.contains(&each), set)
    };
    let form = move || {
        view! {
            {each(move || join.get().on.len(), pair)}
            <div class="links">"Ignore"{Ignore::ALL.map(ignore)}</div>
            {select_box("Rows to keep", || named(&KINDS), move || join.get().kind, move |kind| join.edit(|join| join.kind = kind))}
            <div class="links">
                {button("Add a key", "link", move || edit_keys(&|keys, _| keys.push(String::new())))}
                {when(can_map, move || button("Edit the joined file’s columns", "link", move || store.act(|state| state.edit_join(card.place))))}
            </div>
        }
    };
    view! { {move || sources.get().into_iter().map(|source| file(store, source)).collect_view()}{store.can_edit().then(form)} }.into_any()
}
