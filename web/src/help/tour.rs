//! A short tour of the workspace, on a sample.

use leptos::prelude::*;

use crate::controls::button;
use crate::samples::REGISTER;
use crate::store::Store;

/// Each with the part of the workspace that is lit.
const STOPS: [(&str, &str); 5] = [
    (
        "text",
        "This is a report as it was printed. Beside each line stands what Fanfold takes it for. Its columns are tinted.",
    ),
    (
        "table",
        "This is the table that you will get. Each row has its customer and its invoice. Click a cell to see where it comes from.",
    ),
    (
        "proofs",
        "The report’s own totals prove the table. One that differs, and any figure that is not checked, is named here.",
    ),
    (
        "text",
        "If a line is read wrongly, click it and say what it is. Point at a choice to see what it would do. To make a column, select its text. Undo takes back anything.",
    ),
    (
        "download",
        "Choose a format, and press Download. Next month, drop the new report: Fanfold remembers how to read it.",
    ),
];

pub fn start_tour(store: Store) {
    REGISTER.open(store);
    store.tour.set(Some(0));
}

pub fn lit_by_tour(store: Store) -> Option<&'static str> {
    store.tour.get().map(|stop| STOPS[stop].0)
}

pub fn tour(store: Store) -> AnyView {
    let stop = move || store.tour.get().unwrap_or(0);
    let next = move |_| store.tour.set(Some(stop() + 1).filter(|next| *next < STOPS.len()));
    view! {
        <div class="notice tour" role="group" aria-label="Tour">
            <div role="status"><b>{move || format!("Tour, {} of {}", stop() + 1, STOPS.len())}</b><p>{move || STOPS[stop()].1}</p></div>
            <button type="button" class="primary" on:click=next>{move || if stop() + 1 < STOPS.len() { "Next" } else { "Finish" }}</button>
            {button("End the tour", "link", move || store.tour.set(None))}
        </div>
    }
    .into_any()
}
