//! The columns that a portal wants, each with the field that is to fill it.

use fanfold_protocol::WantedColumn;
use fanfold_state::{Matching, State, label_of};
use leptos::prelude::*;

use crate::controls::{button, select_box};
use crate::store::Store;

pub fn matching(store: Store) -> AnyView {
    let matchings = store.watch(State::matchings);
    let list = move |all: Vec<WantedColumn>| {
        all.into_iter().enumerate().map(|(place, want)| wanted(store, place, want, matchings)).collect_view()
    };
    view! {
        <h2>"Columns to import"</h2>
        {store.show(|state| state.portal.wanted.clone(), list)}
        <p class="obstacle" role="status">{store.watch(|state| state.import_obstacle().unwrap_or("Ready to import.".into()))}</p>
    }
    .into_any()
}

fn wanted(store: Store, place: usize, want: WantedColumn, matchings: Memo<Vec<Matching>>) -> impl IntoView {
    let label = label_of(&want).to_owned();
    let matching = move || matchings.read().get(place).copied().unwrap_or(Matching::Unmatched);
    let chosen = move || {
        if let Matching::Matched(column) | Matching::Untyped(column) = matching() { Some(column) } else { None }
    };
    // A matched field has the portal's name, so each is shown by the file's own, and with a value.
    let columns = store.watch(|state| {
        let (table, (first, rows)) = (state.table_named(state.shown_table().as_deref()), &*state.seen.rows);
        let describe = |(number, column): (usize, &fanfold_protocol::ColumnShape)| {
            let name = column
                .source(&state.mapping)
                .filter(|field| field.column().is_some())
                .map_or(column.name.as_str(), |field| field.column_name());
            let example = rows
                .iter()
                .find_map(|row| row.cells.get(number.checked_sub(*first)?).filter(|cell| !cell.text.is_empty()));
            (
                name.to_owned(),
                example.map_or(String::new(), |cell| format!(": {}", cell.text.chars().take(24).collect::<String>())),
                column.fields.first().copied(),
            )
        };
        table.iter().flat_map(|table| &table.columns).enumerate().map(describe).collect::<Vec<_>>()
    });
    let options = move || {
        let each =
            columns.get().into_iter().enumerate().map(|(number, (name, example, _))| (Some(number), name + &example));
        std::iter::once((None, if want.required { "choose…" } else { "leave empty" }.to_owned())).chain(each).collect()
    };
    let likely = store.watch(move |state| *state.portal.likely_columns.get(place)?);
    let help = move || match matching() {
        Matching::Matched(_) => None,
        Matching::Untyped(column) => {
            let (record_type, field) = columns.read().get(column)?.2?;
            Some(button("Say how it is written", "", move || {
                store.act(|state| state.focus_field(record_type, field));
            }))
        }
        Matching::Unmatched => {
            let likely = likely.get()?;
            Some(button(format!("Use {}?", columns.read().get(likely)?.0), "", move || {
                store.act(|state| state.match_column(Some((place, Some(likely)))))
            }))
        }
    };
    view! {
        <div class="wanted">
            <p><b>{label.clone()}</b>" "<small>{want.column_type.name()}{want.required.then_some(", required")}</small></p>
            {select_box(format!("Field for {label}"), options, chosen, move |column| store.act(|state| state.match_column(Some((place, column)))))}
            <div class="chips">{help}</div>
        </div>
    }
}
