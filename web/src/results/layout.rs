//! A fixed-width output's fields, as a list to edit.

use fanfold_mapping::{Field, limits};
use fanfold_protocol::TableShape;
use fanfold_state::{LoadPurpose, OutputRecord, State};
use leptos::prelude::*;

use super::fields::pager;
use crate::controls::{Bounds, button, file_button, icon_button, number_box, select_box, text_box, when};
use crate::panels::source_box;
use crate::store::Store;

pub fn layout(store: Store) -> AnyView {
    let count = store.watch(|state| state.written_fields().len());
    let table = Memo::new(move |_| store.state().written_table());
    let (places, pager) = pager(count, store.watch(|state| state.written).into());
    let start = move || button("Edit the layout", "", move || store.act(State::start_layout));
    let kept = move || {
        view! { <p class="empty">"Each record is written as it was read, with its padding, in the encoding that you choose."</p> }.into_any()
    };
    let as_read = move || {
        button("Write as read", "", move || {
            store.act(|state| {
                state.edit_output(None, |output| {
                    (output.fields, output.positions) = Default::default();
                    (output.header_records, output.trailer_records) = Default::default();
                })
            })
        })
    };
    let parts = move || {
        let output = &store.mapping.read().output;
        let headers = (0..output.header_records.len())
            .map(|place| (OutputRecord::Header(place), format!("Header {}", place + 1)));
        let trailers = (0..output.trailer_records.len())
            .map(|place| (OutputRecord::Trailer(place), format!("Trailer {}", place + 1)));
        headers.chain([(OutputRecord::Rows, "Each row".into())]).chain(trailers).collect::<Vec<_>>()
    };
    let picker = move || {
        select_box(
            "Record",
            parts,
            move || store.state().output_record(),
            move |part| store.act(|state| state.pick_output_record(part)),
        )
    };
    let controls = move || {
        let remove = move || {
            button("Delete this record", "link", move || {
                store.act(|state| state.edit_written(None, |output| output.fields.clear()))
            })
        };
        view! {
            <div class="field-tools">
                {button("Add a header record", "link", move || store.act(|state| state.add_control(true)))}
                {button("Add a trailer record", "link", move || store.act(|state| state.add_control(false)))}
                {when(move || store.state().output_record() != OutputRecord::Rows, remove)}
            </div>
        }
        .into_any()
    };
    let list = move || {
        view! {
            <table class="field-list" aria-label="Output layout">
                <thead><tr><th>"Name"</th><th>"Writes"</th><th>"Start"</th><th>"Length"</th><td></td></tr></thead>
                <tbody><For each=move || places.get() key=|place| *place children=move |place| field_row(store, place, table) /></tbody>
            </table>
        }
        .into_any()
    };
    view! {
        <div class="layout">
            <div class="field-tools">
                {when(move || parts().len() > 1, picker)}
                {when(move || count.get() == 0, start)}
                {when(move || count.get() > 0, move || button("Add a field", "", move || store.act(State::add_written_field)))}
                {when(move || count.get() > 0 && store.state().can_write_as_read(), as_read)}
                {button("Save layout", "", move || store.act(State::save_layout))}
                {file_button("Load layout", "", false, NodeRef::new(), move |files| files.into_iter().for_each(|file| store.act(|state| state.load(file, Vec::new(), LoadPurpose::Writing))))}
                {pager}
            </div>
            {when(move || count.get() == 0 && store.state().can_write_as_read(), kept)}
            {when(move || count.get() > 0, list)}
            {when(move || count.get() > 0, controls)}
        </div>
    }
    .into_any()
}

fn field_row(store: Store, place: usize, table: Memo<TableShape>) -> impl IntoView {
    let field = store.watch(move |state| state.written_fields().get(place).cloned().unwrap_or_default());
    let label = |what: &str| format!("{what} of output field {}", place + 1);
    let edit = move |gesture, change: &dyn Fn(&mut Field)| {
        store.act(|state| {
            state.edit_written(gesture, |output| output.fields.get_mut(place).into_iter().for_each(change))
        })
    };
    let rename = move |name: String| {
        edit(None, &|field| {
            let writes_column = !field.skip && field.writing.text.is_none() && field.writing.value.is_none();
            field.writing.column =
                Some(field.column_name().to_owned()).filter(|column| writes_column && *column != name);
            field.name = name.clone();
        });
    };
    let bounds = Bounds::new(1, limits::POSITION);
    let set_length = move |length: Option<u32>| {
        store.act(|state| state.edit_written(Some("length"), |output| output.set_length(place, length.unwrap_or(1))))
    };
    let swap = move |first: Option<usize>, lands_at: usize| {
        store.act(|state| {
            state.edit_written(None, |output| first.into_iter().for_each(|first| output.swap_fields(first)))
        });
        store.act(|state| state.pick_written(lands_at));
    };
    view! {
        <tr class:on=move || store.state().written == Some(place) on:focusin=move |_| store.act(|state| state.pick_written(place))>
            <td>{text_box(label("Name"), "", move || field.read().name.clone(), rename)}</td>
            <td>{source_box(store, label("Value"), place, field, table)}</td>
            <td>{number_box(label("Start"), bounds, move || field.read().start(), move |start| edit(Some("start"), &|field| field.set_start(start)))}</td>
            <td>{number_box(label("Length"), bounds, move || field.read().length(), set_length)}</td>
            <td class="actions">
                {icon_button("↑", format!("Move output field {} up", place + 1), move || swap(place.checked_sub(1), place.saturating_sub(1)))}
                {icon_button("↓", format!("Move output field {} down", place + 1), move || swap(Some(place), place + 1))}
                {icon_button("×", format!("Delete output field {}", place + 1), move || store.act(|state| state.edit_written(None, |output| output.remove_field(place))))}
            </td>
        </tr>
    }
}
