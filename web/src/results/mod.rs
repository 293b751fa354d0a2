//! The tabs under the viewer.

mod column_menu;
mod family;
mod fields;
mod first_bytes;
mod layout;
mod output;
mod problems;
mod result;
mod steps;
mod table;

use fanfold_protocol::thousands;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

pub use column_menu::column_menu;
pub use problems::problem_card;

use crate::controls::{select_box, when};
use crate::store::{Mode, Store, Tab};

/// The arrow keys go from tab to tab, and round.
fn step_through(event: &KeyboardEvent) {
    let tab: Element = event_target(event);
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or_else(|| tab.parent_element()?.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or_else(|| tab.parent_element()?.last_element_child()),
        _ => None,
    };
    if let Some(next) = next.and_then(|next| next.dyn_into::<HtmlElement>().ok()) {
        next.click();
        let _ = next.focus();
    }
}

pub fn results(store: Store) -> impl IntoView {
    let nests = move || store.mapping.with(|mapping| mapping.kinds().iter().any(|kind| kind.depth > 0));
    let writes = move || matches!(store.mode, Mode::Site | Mode::Edit);
    let steps = Memo::new(move |_| store.mapping.read().steps.len());
    let is_there = move |tab: Tab| match tab {
        Tab::Record => nests(),
        Tab::Steps => writes() || steps.get() > 0,
        Tab::Output => writes() && store.joining.read().is_none(),
        _ => true,
    };
    let shown = Memo::new(move |_| Some(store.tab.get()).filter(|tab| is_there(*tab)).unwrap_or(Tab::Table));
    let tab = move |tab: Tab, name: &'static str| {
        let count = move || {
            Some(store.seen.checked.with(|checked| checked.summary.rejected))
                .filter(|count| tab == Tab::Problems && *count > 0)
        };
        view! {
            <button type="button" role="tab" aria-selected=move || (shown.get() == tab).to_string() tabindex=move || if shown.get() == tab { "0" } else { "-1" } on:click=move |_| store.tab.set(tab)>
                {name}
                {move || count().map(|count| view! { " "<b class="bad">{thousands(count)}</b> })}
                {move || (tab == Tab::Steps && steps.get() > 0).then(|| format!(" {}", steps.get()))}
            </button>
        }
        .into_any()
    };
    let tables = move || {
        store.seen.tables.with(|tables| {
            tables.iter().map(|table| (Some(table.name.clone()), table.name.clone())).collect::<Vec<_>>()
        })
    };
    let switcher =
        move || select_box("Table shown", tables, move || store.shown_table(), move |name| store.pick_table(name));
    let panel = move || {
        let tab = shown.get();
        untrack(|| match tab {
            Tab::Table => table::table(store),
            Tab::Record => family::family(store),
            Tab::Fields => fields::fields(store),
            Tab::Problems => problems::problems(store),
            Tab::Steps => steps::steps(store),
            Tab::Output => output::output(store),
        })
    };
    view! {
        <section class="results">
            <div class="bar">
                <div role="tablist" aria-label="Results" on:keydown=|event| step_through(&event)>
                    {tab(Tab::Table, "Table")}
                    {when(nests, move || tab(Tab::Record, "Record"))}
                    {store.can_edit().then(|| tab(Tab::Fields, "Fields"))}
                    {tab(Tab::Problems, "Problems")}
                    {when(move || is_there(Tab::Steps), move || tab(Tab::Steps, "Steps"))}
                    {when(move || is_there(Tab::Output), move || tab(Tab::Output, "Output"))}
                </div>
                <small class="grow">{move || (shown.get() == Tab::Table && steps.get() > 0).then_some("As read, before the steps")}</small>
                {when(move || shown.get() == Tab::Table && tables().len() > 1, switcher)}
            </div>
            <div class="panel" role="tabpanel" aria-label=move || format!("{:?} tab", shown.get())>{panel}</div>
        </section>
    }
}
