//! The tabs under the viewer.

mod family;
mod fields;
mod problems;
mod table;

use fanfold_protocol::thousands;
use leptos::prelude::*;

pub use problems::problem_card;

use crate::controls::{select_box, when};
use crate::store::{Store, Tab};

pub fn results(store: Store) -> impl IntoView {
    let nests = move || store.mapping.with(|mapping| mapping.kinds().iter().any(|kind| kind.depth > 0));
    let shown =
        Memo::new(move |_| Some(store.tab.get()).filter(|tab| *tab != Tab::Record || nests()).unwrap_or(Tab::Table));
    let tab = move |tab: Tab, name: &'static str| {
        let count = move || {
            Some(store.seen.checked.with(|checked| checked.summary.rejected))
                .filter(|count| tab == Tab::Problems && *count > 0)
        };
        view! {
            <button type="button" role="tab" aria-selected=move || (shown.get() == tab).to_string() on:click=move |_| store.tab.set(tab)>
                {name}
                {move || count().map(|count| view! { " "<b class="bad">{thousands(count)}</b> })}
            </button>
        }
        .into_any()
    };
    let tables = move || {
        store.seen.tables.with(|tables| {
            tables.iter().map(|table| (Some(table.name.clone()), table.name.clone())).collect::<Vec<_>>()
        })
    };
    let switcher = move || {
        select_box("Table shown", tables, move || store.shown_table(), move |name| store.picked_table.set(name))
    };
    let panel = move || {
        let tab = shown.get();
        untrack(|| match tab {
            Tab::Table => table::table(store),
            Tab::Record => family::family(store),
            Tab::Fields => fields::fields(store),
            Tab::Problems => problems::problems(store),
        })
    };
    view! {
        <section class="results">
            <nav>
                <div role="tablist" aria-label="Results">
                    {tab(Tab::Table, "Table")}
                    {when(nests, move || tab(Tab::Record, "Record"))}
                    {tab(Tab::Fields, "Fields")}
                    {tab(Tab::Problems, "Problems")}
                </div>
                {when(move || shown.get() == Tab::Table && tables().len() > 1, switcher)}
            </nav>
            <div class="panel" role="tabpanel">{panel}</div>
        </section>
    }
}
