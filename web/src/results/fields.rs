//! The focused record type's fields, as a list to edit.

use std::ops::Range;

use fanfold_mapping::{FieldType, limits, parse_widths};
use leptos::prelude::*;

use crate::controls::{Bounds, button, icon_button, number_box, select_box, text_box, tick_box, when};
use crate::field_form::{LENGTH, Position, START, type_names};
use crate::store::Store;

/// Fields that are listed at a time.
const PAGE: usize = 60;

/// The places of the fields that are listed, among them the `focused` one; and the buttons that turn the page.
pub fn pager(count: Memo<usize>, focused: Signal<Option<usize>>) -> (Memo<Range<usize>>, AnyView) {
    let wanted_page = RwSignal::new(0);
    Effect::new(move || focused.get().into_iter().for_each(|place| wanted_page.set(place / PAGE)));
    let page = Memo::new(move |_| wanted_page.get().min(count.get().saturating_sub(1) / PAGE));
    let places = Memo::new(move |_| page.get() * PAGE..count.get().min((page.get() + 1) * PAGE));
    let buttons = move || {
        view! {
            {icon_button("‹", "Earlier fields".into(), move || wanted_page.set(page.get_untracked().saturating_sub(1)))}
            <small>{move || format!("{}–{} of {}", places.get().start + 1, places.get().end, count.get())}</small>
            {icon_button("›", "Later fields".into(), move || wanted_page.set(page.get_untracked() + 1))}
        }
        .into_any()
    };
    (places, when(move || count.get() > PAGE, buttons))
}

pub fn fields(store: Store) -> AnyView {
    let count = Memo::new(move |_| store.with_record(|record| record.fields.len()).unwrap_or(0));
    let (places, pager) = pager(count, store.watch(|state| state.focus.field).into());

    // Widths say nothing of gaps, so they are shown only for fields that touch.
    let widths = move || {
        let line = store.focus.get().line;
        let widths = store.with_record(|record| {
            let boundaries = record.boundaries(line);
            let touch = boundaries.first() == Some(&0)
                && boundaries.len() == record.fields.iter().filter(|field| field.range_on(line).is_some()).count() + 1;
            boundaries.windows(2).filter(|_| touch).map(|pair| (pair[1] - pair[0]).to_string()).collect::<Vec<_>>()
        });
        widths.unwrap_or_default().join(",")
    };
    let set_widths = move |text: String| match parse_widths(&text) {
        Ok(widths) => store.act(|state| state.recut(|record, line| record.set_widths(line, &widths))),
        Err(error) => store.act(|state| state.warn(error.to_string())),
    };
    let add = move || {
        store.act(|state| {
            state.recut(|record, line| {
                let start = record.boundaries(line).last().copied().unwrap_or(0).min(limits::POSITION - 10);
                vec![record.insert_field(record.new_field(line, start..start + 10))]
            })
        });
    };
    view! {
        <div class="scrolls" class:delimited=move || store.state().is_delimited()>
            <div class="field-tools">
                {when(move || store.state().has_boundaries(), move || view! {
                    {button("Add a column", "", add)}
                    <span aria-hidden="true">"or type widths"</span>
                    {text_box("Widths", "7,6,8", widths, set_widths)}
                }.into_any())}
                {pager}
            </div>
            <table class="field-list" aria-label="Columns">
                <thead><tr><th>"Name"</th><th class="place">"Start"</th><th class="place">"Length"</th><th class="place">"End"</th><th>"Type"</th><th>"In table"</th><td></td></tr></thead>
                <tbody><For each=move || places.get() key=|place| *place children=move |place| field_row(store, place) /></tbody>
            </table>
        </div>
    }
    .into_any()
}

fn field_row(store: Store, place: usize) -> impl IntoView {
    let field =
        Memo::new(move |_| store.with_record(|record| record.fields.get(place).cloned()).flatten().unwrap_or_default());
    let label = |what: &str| format!("{what} of column {}", place + 1);
    let position = move |what: &'static str, (get, put): Position| {
        let set = move |number| store.act(|state| state.edit_field(Some(what), place, |field| put(field, number)));
        number_box(label(what), Bounds::new(1, limits::POSITION), move || get(&field.read()), set)
    };
    let swap = move |other: Option<usize>| store.act(|state| state.swap_fields(place, other));
    let retype = move |field_type: FieldType| store.act(|state| state.retype(vec![place], Some(field_type)));
    view! {
        <tr class:on=move || store.focus.get().field == Some(place) class:skipped=move || field.read().skip on:focusin=move |_| store.act(|state| state.focus_field(store.focus.get_untracked().record_type, place))>
            <td>{text_box(label("Name"), "", move || field.read().name.clone(), move |name| store.act(|state| state.rename_field(place, &name)))}</td>
            <td class="place">{position("Start", START)}</td>
            <td class="place">{position("Length", LENGTH)}</td>
            <td class="place soft">{move || field.read().range().map(|range| range.end)}</td>
            <td>{select_box(label("Type"), type_names, move || field.read().column_type(), retype)}</td>
            <td>{tick_box(format!("Column {} is in the table", place + 1), move || !field.read().skip, move |kept| store.act(|state| state.edit_field(None, place, |field| field.skip = !kept)))}</td>
            <td class="actions">
                {icon_button("↑", format!("Move column {} up", place + 1), move || swap(place.checked_sub(1)))}
                {icon_button("↓", format!("Move column {} down", place + 1), move || swap(Some(place + 1)))}
                {icon_button("×", format!("Delete column {}", place + 1), move || store.act(|state| state.remove_field(place)))}
            </td>
        </tr>
    }
}
