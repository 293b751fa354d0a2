//! What is drawn over the text: the cursor, the selection, and the source of the table's cell.

use std::ops::Range;

use fanfold_state::State;
use leptos::prelude::*;

use super::grid::Grid;
use crate::controls::{button, px};
use crate::store::Store;

pub fn marks(store: Store, grid: Grid) -> impl IntoView {
    let (height, in_view, top) = (grid.scroller.line_height, grid.scroller.in_view, grid.scroller.top);
    let y = move |index: u64| {
        let row = index.checked_sub(top.get()).filter(|&row| row <= u64::from(in_view.get()))?;
        Some(row as f64 * height.get())
    };
    let mark = move |class: &'static str, index: u64, range: &Range<u32>| {
        let (left, width) = grid.span(range)?;
        Some(view! { <span class=class style:top=px(y(index)?) style:left=left style:width=width></span> })
    };
    let spot = Memo::new(move |_| store.spot().and_then(|spot| Some((spot.0, store.state().positions_of(spot)?))));
    let found = store.watch(|state| state.found.clone());
    let cursor = move || {
        let cursor = store.cursor.get();
        mark("mark cursor", cursor.index, &(cursor.position..cursor.position + 1))
    };
    let has_boundaries = store.watch(State::has_boundaries);
    let selection = move || {
        let cursor = store.cursor.get();
        let ((left, width), row) = (grid.span(&cursor.selection()?)?, y(cursor.index)?);
        let is_low = row > f64::from(in_view.get().saturating_sub(3)) * height.get();
        let action = |label, class, action: fn(&mut State)| {
            button(label, class, move || {
                store.focus_viewer();
                store.act(action);
            })
        };
        Some(view! {
            <span class="mark selection" style:left=left.clone() style:width=width></span>
            <span
                class="selection-tools"
                hidden=!has_boundaries.get()
                style=("--left", left)
                style:top=px(if is_low { row - 32.0 } else { row + height.get() + 3.0 })
                on:pointerdown=|event| event.stop_propagation()
                on:keydown=|event| event.stop_propagation()
            >
                {action("Make a column", "primary", State::make_column)}
                {action("Leave out lines with this text", "", State::drop_lines_with_selection)}
            </span>
        })
    };
    view! {
        {move || y(store.cursor.get().index).map(|top| view! { <span class="cursor-line" style:top=px(top)></span> })}
        <div class="marks">
            {move || spot.get().and_then(|(index, positions)| mark("mark spot", index, &positions))}
            {move || found.get().and_then(|found| mark("mark found", found.index, &found.positions))}
            {selection}{cursor}
        </div>
    }
}
