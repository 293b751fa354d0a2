//! Controls that choose one column, or several in order.

use fanfold_mapping::sort_key;
use fanfold_state::Columns;
use leptos::prelude::*;

use crate::controls::{button, icon_button, select_box};
use crate::lens::Lens;

/// A choice among columns, which shows one that is gone as such.
pub fn column_box(label: String, columns: Memo<Columns>, chosen: Lens<String>) -> AnyView {
    let options = move || {
        let (names, chosen) = (columns.get().into_iter().map(|(name, _)| (name.clone(), name)), chosen.get());
        let is_gone = columns.read().iter().all(|(name, _)| *name != chosen);
        let shown = if chosen.is_empty() { "choose…".into() } else { format!("⚠ {chosen}") };
        is_gone.then_some((chosen, shown)).into_iter().chain(names).collect()
    };
    select_box(label, options, move || chosen.get(), move |name| chosen.set(name))
}

/// Columns in an order; for a sort, each with its way.
pub fn column_list(columns: Memo<Columns>, lead: &'static str, keys: Lens<Vec<String>>, sorts: bool) -> AnyView {
    let parted = move |key: &str| {
        let (name, descends) = sort_key(key, |name| !sorts || columns.read().iter().any(|(other, _)| other == name));
        (name.to_owned(), descends)
    };
    let chip = move |(place, key): (usize, String)| {
        let (name, descends) = parted(&key);
        let turned = if descends { name.clone() } else { format!("{name} desc") };
        let turn = move || keys.edit(|keys| keys[place] = turned.clone());
        view! {
            <li>
                {(place > 0).then(|| icon_button("‹", format!("Move {name} forward"), move || keys.edit(|keys| keys.swap(place - 1, place))))}
                <span>{name.clone()}</span>
                {sorts.then(|| button(if descends { "descending" } else { "ascending" }, "link", turn))}
                {icon_button("×", format!("Take {name} away"), move || keys.edit(|keys| drop(keys.remove(place))))}
            </li>
        }
    };
    let others = move || {
        let listed: Vec<String> = keys.get().iter().map(|key| parted(key).0).collect();
        let others = columns.get().into_iter().filter(|(name, _)| !listed.contains(name));
        std::iter::once((None, "add a column…".into()))
            .chain(others.map(|(name, _)| (Some(name.clone()), name)))
            .collect()
    };
    view! {
        <small>{lead}</small>
        <ul class="keys" aria-label=lead>
            {move || keys.get().into_iter().enumerate().map(chip).collect_view()}
            <li class="adds">{select_box("Add a column", others, || None, move |name: Option<String>| keys.edit(|keys| keys.extend(name)))}</li>
        </ul>
    }
    .into_any()
}
