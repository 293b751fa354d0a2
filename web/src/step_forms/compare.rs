//! A comparison: what tells the periods apart, its key, and the columns that are compared.

use fanfold_mapping::{Compare, Step};
use fanfold_state::State;
use leptos::prelude::*;

use super::card::Card;
use crate::column_pickers::{column_box, column_list};
use crate::controls::{button, file_button, row};
use crate::lens::Lens;

pub fn compare(card: Card) -> AnyView {
    let compare: Lens<Compare> = card.lens(|step| if let Step::Compare(compare) = step { Some(compare) } else { None });
    let store = card.store;
    let earlier = move || {
        file_button("Open the earlier file", "", true, NodeRef::new(), move |files| {
            store.act(|state| state.add_earlier_files(files))
        })
    };
    view! {
        <div class="links">
            {store.when(|state| state.files.len() == 1, earlier)}
            {store.when(State::can_swap_periods, move || button("Swap the two files", "link", move || store.act(State::swap_periods)))}
        </div>
        {column_list(card.columns, "Rows are the same by", compare.part(|compare| &mut compare.on), false)}
        {column_list(card.columns, "Compare", compare.part(|compare| &mut compare.columns), false)}
        {column_list(card.columns, "Show too", compare.part(|compare| &mut compare.show), false)}
        {row("Periods differ in", column_box("Periods differ in".into(), card.columns, compare.part(|compare| &mut compare.period)))}
    }
    .into_any()
}
