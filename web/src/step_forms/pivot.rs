//! A pivot: its rows, the column that goes across, and what each cell holds.

use fanfold_mapping::{FieldType, Per, Pivot, Step};
use leptos::prelude::*;

use super::card::Card;
use super::total::function_boxes;
use crate::column_pickers::{column_box, column_list};
use crate::controls::{button, choice, row, tick, when};
use crate::lens::Lens;

const PERIODS: [(Option<Per>, &str); 4] =
    [(None, "day"), (Some(Per::Month), "month"), (Some(Per::Quarter), "quarter"), (Some(Per::Year), "year")];

pub fn pivot(card: Card) -> AnyView {
    let pivot: Lens<Pivot> = card.lens(|step| if let Step::Pivot(pivot) = step { Some(pivot) } else { None });
    let is_date = move |name: &str| {
        card.columns
            .read()
            .iter()
            .any(|(other, found)| other == name && matches!(found, FieldType::Date | FieldType::Datetime))
    };
    let across = Lens::new(
        move || pivot.get().across,
        move |name: String| {
            let per = untrack(|| is_date(&name)).then_some(Per::Month);
            pivot.edit(|pivot| (pivot.across, pivot.per, pivot.columns) = (name, per, Vec::new()))
        },
    );
    let per = move || {
        choice(
            "For each",
            &PERIODS,
            move || pivot.get().per,
            move |per| pivot.edit(|pivot| (pivot.per, pivot.columns) = (per, Vec::new())),
        )
    };
    let value = pivot.part(|pivot| &mut pivot.value);
    let [boxes, formula] = function_boxes(card, 1, value, move |text, _| value.set(text));
    let fix = move || {
        let state = untrack(|| card.store.state());
        let (known, found) =
            (state.result_columns(), state.seen.trial.found.iter().flatten().flat_map(|(_, excerpt)| &excerpt.columns));
        let found = found.filter(|column| !known.contains(column)).map(|(name, _)| name.clone()).collect();
        pivot.edit(|pivot| pivot.columns = found);
    };
    let is_fixed = move || !pivot.get().columns.is_empty();
    let set_total = move |on: bool| pivot.edit(|pivot| pivot.total = on.then(|| "Total".into()));
    view! {
        {column_list(card.columns, "A row for each", pivot.part(|pivot| &mut pivot.by), false)}
        {row("A column for each", column_box("A column for each".into(), card.columns, across))}
        {when(move || is_date(&across.get()), per)}
        <div class="side-by-side"><span>"Cells"</span>{boxes}</div>
        {formula}
        {tick("A last column for the whole row", move || pivot.get().total.is_some(), set_total)}
        <div class="links" title="Later steps can use only fixed columns. A row that has none of them is then rejected.">
            {when(move || !is_fixed(), move || button("Fix its columns", "link", fix))}
            {when(is_fixed, move || button("Let the rows tell its columns", "link", move || pivot.edit(|pivot| pivot.columns.clear())))}
        </div>
    }
    .into_any()
}
