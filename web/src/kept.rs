//! The lists of mappings that the browser keeps.

use fanfold_mapping::Mapping;
use fanfold_state::State;
use leptos::prelude::*;

use crate::controls::{button, icon_button};
use crate::menu::Menu;
use crate::store::Store;

/// By its name, or else its first columns.
fn described(mapping: &Mapping) -> String {
    let record_types = mapping.record_types();
    let rows = record_types
        .iter()
        .rfind(|record_type| record_type.record.table_name().is_some())
        .into_iter()
        .flat_map(|record_type| &record_type.record.fields);
    match mapping.name.as_str() {
        "" => Vec::from_iter(rows.take(4).map(|field| field.name.as_str())).join(", ") + " …",
        name => format!("{name}, as it was"),
    }
}

/// One that is deleted keeps its row, so that a second click cannot hit the next.
pub fn named(store: Store, menu: Menu) -> AnyView {
    let names = |state: &State| {
        let saved = state.stored.saved.iter().map(|mapping| (mapping.name.clone(), true));
        let mut names =
            Vec::from_iter(saved.chain(state.stored.forgotten.iter().map(|mapping| (mapping.name.clone(), false))));
        names.sort();
        names
    };
    let entry = move |(name, is_kept): (String, bool)| {
        let with_name = |action: fn(&mut State, &str)| {
            let name = name.clone();
            move || store.act(|state| action(state, &name))
        };
        let take_up = with_name(|state, name| {
            state.stored.named(name).cloned().into_iter().for_each(|saved| state.take_up(saved))
        });
        if is_kept {
            view! { <li>{menu.button(name.clone(), "link", take_up)}{icon_button("×", format!("Forget {name}"), with_name(State::forget_named))}</li> }.into_any()
        } else {
            view! { <li class="forgotten">{button(format!("Bring back {name}"), "link", with_name(State::bring_back))}<small>"deleted"</small></li> }.into_any()
        }
    };
    let is_unkept = |state: &State| !state.mapping.name.is_empty() && state.stored.named(&state.mapping.name).is_none();
    view! {
        {store.show(names, move |names| (!names.is_empty()).then(|| view! {
            <span aria-hidden="true">"Kept in this browser"</span>
            <ul class="saved" aria-label="Kept in this browser">{names.into_iter().map(entry).collect_view()}</ul>
        }))}
        {store.when(is_unkept, move || button("Keep this one in the browser", "", move || store.act(State::keep_by_name)))}
    }
    .into_any()
}

pub fn earlier(store: Store, menu: Menu) -> AnyView {
    let labels = |state: &State| {
        let others = state.stored.earlier.iter().rev().filter(|(_, mapping)| *mapping != state.mapping);
        Vec::from_iter(others.map(|(number, mapping)| (*number, described(mapping))))
    };
    let entry = move |(number, label): (u32, String)| {
        let take_up = move |state: &mut State| {
            let found = state.stored.earlier.iter().find(|(other, _)| *other == number).cloned();
            found.into_iter().for_each(|(_, mapping)| state.take_up(mapping));
        };
        view! { <li>{menu.button(label, "link", move || store.act(take_up))}</li> }
    };
    let list = move |labels: Vec<(u32, String)>| {
        (!labels.is_empty()).then(|| view! {
            <span class="title">"Earlier work"{button("Forget it all", "link", move || store.act(State::forget_earlier))}</span>
            <ul class="saved" aria-label="Earlier work">{labels.into_iter().map(entry).collect_view()}</ul>
        })
    };
    let bring_back =
        move || button("Bring back the earlier work", "link", move || store.act(State::bring_back_earlier));
    vec![store.show(labels, list), store.when(|state| !state.stored.forgotten_earlier.is_empty(), bring_back)]
        .into_any()
}
