//! The tabs under the viewer.

mod column_menu;
mod family;
mod fields;
mod files;
mod first_bytes;
mod layout;
mod output;
mod problems;
mod result;
mod steps;
mod table;
mod workbook;

use fanfold_protocol::{plural, thousands};
use fanfold_state::{State, Tab};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

pub use column_menu::column_menu;

use crate::controls::{select_box, when};
use crate::store::Store;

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

const TABS: [(Tab, &str); 7] = [
    (Tab::Table, "Table"),
    (Tab::Record, "Record"),
    (Tab::Columns, "Columns"),
    (Tab::Problems, "Problems"),
    (Tab::Steps, "Steps"),
    (Tab::Output, "Output"),
    (Tab::Files, "Files"),
];

/// What stands after a tab's name, and whether it is bad news.
fn count_of(state: &State, tab: Tab) -> Option<(String, bool)> {
    let summary = &state.seen.checked.summary;
    let (count, is_bad) = match tab {
        Tab::Table => {
            let (table, record_types) = (state.shown_table(), state.mapping.record_types());
            let own = record_types
                .iter()
                .zip(&summary.kinds)
                .filter(|(record_type, _)| table.is_some() && record_type.record.table_name() == table.as_deref());
            let rows =
                own.map(|(_, count)| count.rows).reduce(|sum, rows| sum + rows).filter(|_| state.seen.checked.done)?;
            let whose = if state.files.len() > 1 { " of this file" } else { "" };
            return Some((format!(" · {}{whose}", plural(rows, "row")), false));
        }
        Tab::Problems => (summary.rejected, true),
        Tab::Steps => (state.mapping.all_steps().count() as u64, false),
        Tab::Files => (state.batch.with_problems() as u64, true),
        _ => return None,
    };
    (count > 0).then(|| (format!(" {}", thousands(count)), is_bad))
}

pub fn results(store: Store) -> impl IntoView {
    let shown = store.watch(State::shown_tab);
    let tab = move |(tab, name): (Tab, &'static str)| {
        let count = store.watch(move |state| count_of(state, tab));
        let button = move || {
            view! {
                <button type="button" role="tab" aria-selected=move || (shown.get() == tab).to_string() tabindex=move || if shown.get() == tab { "0" } else { "-1" } on:click=move |_| store.act(|state| state.show_tab(tab))>
                    {name}{move || count.get().map(|(count, is_bad)| view! { <span class:bad=is_bad>{count}</span> })}
                </button>
            }
            .into_any()
        };
        when(move || store.state().has_tab(tab), button)
    };
    let tables = move || {
        Vec::from_iter(store.state().seen.tables.iter().map(|table| (Some(table.name.clone()), table.name.clone())))
    };
    let switcher = move || {
        select_box(
            "Table shown",
            tables,
            move || store.state().shown_table(),
            move |name| store.act(|state| state.pick_table(name)),
        )
    };
    let panel = move |tab| match tab {
        Tab::Table => table::table(store),
        Tab::Record => family::family(store),
        Tab::Columns => fields::fields(store),
        Tab::Problems => problems::problems(store),
        Tab::Steps => steps::steps(store),
        Tab::Output => output::output(store),
        Tab::Files => files::files(store),
    };
    let is_as_read = move || shown.get() == Tab::Table && store.mapping.read().has_steps();
    view! {
        <section class="results">
            <div class="bar">
                <div role="tablist" aria-label="Results" on:keydown=|event| step_through(&event)>{TABS.map(tab)}</div>
                {when(move || shown.get() == Tab::Steps, move || steps::table_buttons(store))}
                <small class="grow">{move || is_as_read().then_some("As read, before the steps")}</small>
                {when(move || shown.get() == Tab::Table && tables().len() > 1, switcher)}
            </div>
            <div class="panel" role="tabpanel" aria-label=move || format!("{:?} tab", shown.get())>{store.show(State::shown_tab, panel)}</div>
        </section>
    }
}
