//! The menu on a column's heading, which adds steps.

use fanfold_mapping::FieldType;
use fanfold_state::{Column, Mode, NewStep};
use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

use crate::controls::{self, button, px};
use crate::store::{Dialog, Store};

const CHOICES: [(NewStep, &str); 8] = [
    (NewStep::Sort, "Sort ascending"),
    (NewStep::SortDown, "Sort descending"),
    (NewStep::Filter, "Filter by value"),
    (NewStep::FilterRange, "Filter by range"),
    (NewStep::Total, "Total by this column"),
    (NewStep::Share, "Share of the total"),
    (NewStep::RunningTotal, "Running total"),
    (NewStep::Split, "Split into fixed-width fields"),
];

pub fn opener(store: Store, name: &str, column: impl controls::Read<Column>) -> Option<AnyView> {
    let open = move |event: MouseEvent| {
        event.stop_propagation();
        let edges = event_target::<Element>(&event).get_bounding_client_rect();
        store.dialog.set(Some(Dialog::Column(untrack(&column), edges.left(), edges.bottom())));
    };
    let label = format!("Sort, filter or total by {name}");
    matches!(store.mode, Mode::Site | Mode::Edit).then(|| {
        view! { <button type="button" class="icon" aria-haspopup="dialog" aria-label=label.clone() title=label on:click=open>"▾"</button> }.into_any()
    })
}

/// It stands under the point (`left`, `top`) of the window, as far as there is room.
pub fn column_menu(
    store: Store,
    (column, left, top): (Column, f64, f64),
    node: NodeRef<leptos::html::Dialog>,
    done: impl Fn() + Copy + Send + Sync + 'static,
) -> AnyView {
    let suits = |(new, _): &(NewStep, _)| match new {
        NewStep::Split => column.column_type == FieldType::Text,
        NewStep::Share | NewStep::RunningTotal => column.column_type.is_number(),
        _ => true,
    };
    let choice = |(new, label): (NewStep, &'static str)| {
        let column = column.clone();
        button(label, "", move || {
            done();
            store.act(|state| state.add_step_for(new, &column));
        })
    };
    let choices: Vec<_> = CHOICES.into_iter().filter(suits).map(choice).collect();
    let outside = move |event: MouseEvent| {
        if event_target::<Element>(&event).tag_name() == "DIALOG" {
            done();
        }
    };
    node.on_load(|dialog| drop(dialog.show_modal()));
    view! {
        <dialog class="column-menu" node_ref=node aria-label=column.name style=("--left", px(left)) style=("--top", px(top)) on:click=outside on:cancel=move |_: web_sys::Event| done()>
            {choices}
        </dialog>
    }
    .into_any()
}
