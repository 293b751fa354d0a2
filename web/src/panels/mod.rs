//! The side panel, and the input's settings.

mod conditions;
mod document;
mod field;
mod file_name;
mod input;
mod matching;
mod place;
mod profile;
mod proofs;
mod record_ends;
mod record_type;
mod record_types;
mod shape;
mod values;
mod written;

use fanfold_mapping::Format;
use fanfold_state::{Mode, State, Tab};
use leptos::prelude::*;

pub use input::input;
pub use written::source_box;

use crate::store::Store;

/// What holds for the whole file stands above, and stays where it is. What is selected comes below.
pub fn side_panel(store: Store) -> AnyView {
    let is_of_output = |state: &State| {
        state.shown_tab() == Tab::Output
            && state.mapping.output.format == Format::Fixed
            && !state.mapping.output.fields.is_empty()
    };
    let selected = move |(is_of_output, has_field): (bool, bool)| match (is_of_output, has_field) {
        (true, _) => written::written(store),
        (_, true) => vec![field::field(store), record_type::record_type(store)].into_any(),
        _ => {
            let help = "Click a line to say what it is. Select text to make it a column. Click the ruler to cut a column in two.";
            view! { <p class="soft">{help}</p>{record_type::record_type(store)} }.into_any()
        }
    };
    view! {
        <section class="aside" aria-label="Details">
            <div class="whole" tabindex="-1">
                {(store.mode == Mode::Import).then(|| matching::matching(store))}
                {proofs::proofs(store)}
                {record_types::record_types(store)}
            </div>
            <div class="selected" tabindex="-1">{store.show(move |state| (is_of_output(state), state.focused().is_some()), selected)}</div>
        </section>
    }
    .into_any()
}
