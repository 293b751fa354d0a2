//! The columns that a portal wants, each with the field that is to fill it.

use fanfold_protocol::WantedColumn;
use leptos::prelude::*;

use crate::controls::{button, more, select_box};
use crate::store::{Matching, Side, Store, label_of};

/// `settings` say how the file is read, which most people need not see.
pub fn matching(store: Store, settings: AnyView) -> AnyView {
    let matchings = Memo::new(move |_| store.matchings());
    let list = move || {
        store
            .wanted
            .get()
            .into_iter()
            .enumerate()
            .map(|(place, want)| wanted(store, place, want, matchings))
            .collect_view()
    };
    view! {
        <h2>"Columns to import"</h2>
        {list}
        <p class="obstacle" role="status">{move || store.import_obstacle().unwrap_or("Ready to import.".into())}</p>
        {more("How the file is read", vec![settings])}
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
    let columns = Memo::new(move |_| {
        let (table, mapping, (first, rows)) = (
            store.table_named(store.shown_table()).unwrap_or_default(),
            store.mapping.read(),
            &*store.seen.rows.read(),
        );
        let describe = |(number, column): (usize, &fanfold_protocol::ColumnShape)| {
            let name = column
                .source(&mapping)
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
        table.columns.iter().enumerate().map(describe).collect::<Vec<_>>()
    });
    let options = move || {
        let each =
            columns.get().into_iter().enumerate().map(|(number, (name, example, _))| (Some(number), name + &example));
        std::iter::once((None, if want.required { "choose…" } else { "leave empty" }.to_owned())).chain(each).collect()
    };
    let help = move || match matching() {
        Matching::Matched(_) => None,
        Matching::Untyped(column) => {
            let (kind, field) = columns.read().get(column)?.2?;
            Some(button("Say how it is written", "", move || {
                store.focus_field(kind, field);
                store.side.set(Some(Side::Right));
            }))
        }
        Matching::Unmatched => {
            let likely = (*store.seen.likely_columns.read().get(place)?)?;
            Some(button(format!("Use {}?", columns.read().get(likely)?.0), "", move || {
                store.match_column(Some((place, Some(likely))))
            }))
        }
    };
    view! {
        <div class="wanted">
            <p><b>{label.clone()}</b>" "<small>{want.column_type.name()}{want.required.then_some(", required")}</small></p>
            {select_box(format!("Field for {label}"), options, chosen, move |column| store.match_column(Some((place, column))))}
            <div class="chips">{help}</div>
        </div>
    }
}
