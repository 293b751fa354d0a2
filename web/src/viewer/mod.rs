//! The file's text under a ruler.

mod find;
mod grid;
mod keys;
mod lines;
mod marks;
mod offer;
mod ruler;

use std::ops::Range;

use fanfold_state::{Mode, State};
use leptos::prelude::*;

use crate::controls::px;
use crate::panels;
use crate::store::Store;
use grid::{Grid, NARROW_PITCH};

pub fn viewer(store: Store) -> impl IntoView {
    let grid = Grid::new(store);
    let size = Memo::new(move |_| (grid.scroller.in_view.get(), grid.drawn.get()));
    Effect::new(move || {
        let (lines, positions) = size.get();
        store.act(|state| state.size_viewer(lines, positions));
    });
    let pointed_at = store.watch(|state| {
        let found = state.found.clone().filter(|found| found.positions.start == state.cursor.position);
        let position = state.focus.boundary.unwrap_or(state.cursor.position);
        found.map_or(position..position + 1, |found| found.positions)
    });
    Effect::new(move || {
        let (gutter, pitch, Range { start, end }) =
            (grid.gutter.get_untracked(), grid.pitch.get_untracked(), pointed_at.get());
        grid.scroller.reveal_across(gutter + f64::from(start) * pitch, gutter + f64::from(end) * pitch, gutter);
    });
    let has_file = store.watch(State::has_file);
    Effect::new(move || {
        store.viewer.track();
        // A portal's own controls keep the focus, and its page does not scroll.
        if has_file.get() && store.mode == Mode::Site {
            store.focus_viewer();
        }
    });

    let content = view! { {ruler::ruler(store, grid)}{lines::lines(store, grid)} }.into_any();
    let (find_box, line_box) = (NodeRef::new(), NodeRef::new());
    view! {
        <section
            class="viewer"
            style=("--pitch", move || px(grid.pitch.get()))
            class:narrow=move || grid.pitch.get() == NARROW_PITCH
            style=("--line", move || px(grid.scroller.line_height.get()))
            style=("--gutter", move || px(grid.gutter.get()))
            style=("--number", move || px(grid.number_width.get()))
        >
            <div class="toolbar">{store.can_edit().then(|| panels::input(store))}{find::find(store, find_box, line_box)}</div>
            <div class="text-frame">
                <div on:keydown=move |event| keys::press(store, &event, find_box, line_box)>{grid.scroller.view("File viewer", content)}</div>
                {offer::offer(store, grid)}
            </div>
        </section>
    }
}
