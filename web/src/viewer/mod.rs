//! The file's text under a ruler.

mod keys;
mod lines;
mod ruler;
mod toolbar;

use std::ops::Range;

use fanfold_mapping::limits;
use fanfold_protocol::{Look, Request, thousands};
use leptos::prelude::*;
use web_sys::MouseEvent;

use crate::controls::px;
use crate::scroller::Scroller;
use crate::store::{Mode, Store};

const LINE_HEIGHT: f64 = 21.0;
/// With room for a binary field's value above its bytes.
const TALL_LINE_HEIGHT: f64 = 34.0;
const RULER_HEIGHT: f64 = 48.0;
/// Lines that are fetched above and below those in view, so that a short scroll shows no gap.
const SPARE_LINES: u64 = 24;

/// Where positions are on screen.
#[derive(Clone, Copy)]
struct Grid {
    /// Pixels for each position.
    pitch: Memo<f64>,
    /// Pixels left of the first position.
    gutter: Memo<f64>,
    number_width: Memo<f64>,
    /// The positions that are drawn.
    drawn: Memo<Range<u32>>,
    scroller: Scroller,
}

impl Grid {
    fn new(store: Store) -> Self {
        let across = RwSignal::new((0.0, 0.0));
        // A wide character that counts as one position needs them all to be wide. Once seen, it stays so.
        let reading = Memo::new(move |_| {
            (
                store.file.with(|file| file.as_ref().map(|file| file.name.clone())),
                store.mapping.with(|mapping| (mapping.input.positions, mapping.input.encoding.clone())),
            )
        });
        let is_crowded = RwSignal::new(false);
        Effect::new(move || {
            reading.with(|_| ());
            is_crowded.set(false);
        });
        Effect::new(move || {
            let crowds = store.seen.lines.with(|lines| {
                lines.items.iter().flat_map(|line| &line.runs).any(|run| run.look == Look::Wide && run.width == 1)
            });
            is_crowded.update(|crowded| *crowded |= crowds);
        });
        // Two hex digits stand in each position of a binary field.
        let shows_hex = Memo::new(move |_| store.mapping.with(|mapping| mapping.has_binary_fields()));
        let pitch = Memo::new(move |_| {
            if shows_hex.get() {
                16.0
            } else if is_crowded.get() {
                14.0
            } else {
                8.0
            }
        });
        let number_width = Memo::new(move |_| {
            14.0 + 8.0 * store.seen.extent.with(|extent| thousands(extent.lines).len().max(3)) as f64
        });
        let gutter = Memo::new(move |_| {
            number_width.get() + if store.mapping.with(|mapping| mapping.is_flat()) { 84.0 } else { 136.0 }
        });
        let drawn = Memo::new(move |_| {
            let (left, width): (f64, f64) = across.get();
            let start = ((left / pitch.get()) as u32 / 50).saturating_sub(1) * 50;
            start..start + ((width / pitch.get()) as u32).next_multiple_of(50) + 150
        });
        let width = Memo::new(move |_| {
            let mapped = store.mapping.with(|mapping| {
                mapping
                    .kinds()
                    .iter()
                    .flat_map(|kind| &kind.record.fields)
                    .filter_map(|field| field.range())
                    .map(|range| range.end)
                    .max()
            });
            let widest = store
                .seen
                .extent
                .with(|extent| extent.widest)
                .max(mapped.unwrap_or(0))
                .max(store.cursor.get().position);
            widest.min(limits::POSITION) + 4
        });
        let scroller = Scroller {
            node: store.viewer,
            top: store.scroll.top.into(),
            scrolled: Callback::new(move |top| store.scroll_to(top)),
            lines: Memo::new(move |_| store.seen.extent.with(|extent| extent.lines)).into(),
            line_height: Signal::derive(move || if shows_hex.get() { TALL_LINE_HEIGHT } else { LINE_HEIGHT }),
            heading_height: RULER_HEIGHT,
            content_width: Signal::derive(move || gutter.get() + f64::from(width.get()) * pitch.get()),
            in_view: store.scroll.lines_in_view,
            across,
        };
        Self { pitch, gutter, number_width, drawn, scroller }
    }

    fn x(self, position: u32) -> String {
        px(f64::from(position) * self.pitch.get())
    }

    /// The part of a range that is drawn, as a left edge and a width.
    fn span(self, range: &Range<u32>) -> Option<(String, String)> {
        let drawn = self.drawn.get();
        let (start, end) = (range.start.max(drawn.start), range.end.min(drawn.end));
        (start < end).then(|| (self.x(start), self.x(end - start)))
    }

    /// Where the pointer is: in positions from the first, and in lines from the first in view.
    fn locate(self, event: &MouseEvent) -> (f64, f64) {
        let Some(node) = self.scroller.node.get_untracked() else { return (0.0, 0.0) };
        let frame = node.get_bounding_client_rect();
        let x =
            f64::from(event.client_x()) - frame.left() + f64::from(node.scroll_left()) - self.gutter.get_untracked();
        (
            x / self.pitch.get_untracked(),
            (f64::from(event.client_y()) - frame.top() - RULER_HEIGHT) / self.scroller.line_height.get_untracked(),
        )
    }

    fn is_over_gutter(self, event: &MouseEvent) -> bool {
        let left = self.scroller.node.get_untracked().map_or(0.0, |node| node.get_bounding_client_rect().left());
        f64::from(event.client_x()) - left < self.gutter.get_untracked()
    }
}

pub fn viewer(store: Store) -> impl IntoView {
    let grid = Grid::new(store);
    let wanted = move || {
        let first = (store.scroll.top.get() / 8 * 8).saturating_sub(SPARE_LINES);
        (first, store.scroll.lines_in_view.get() + 2 * SPARE_LINES as u32 + 8)
    };
    store.keep_asking(move || {
        Some(Request::Lines { first: wanted().0, count: wanted().1, positions: grid.drawn.get() })
    });
    store.keep_asking(move || Some(Request::Readings { first: wanted().0, count: wanted().1 }));

    let pointed_at = Memo::new(move |_| {
        let found = store
            .found
            .get()
            .filter(|found| found.positions.start == store.cursor.get().position)
            .map(|found| found.positions);
        let position = store.focus.get().boundary.unwrap_or(store.cursor.get().position);
        found.unwrap_or(position..position + 1)
    });
    Effect::new(move || {
        let (gutter, pitch, Range { start, end }) =
            (grid.gutter.get_untracked(), grid.pitch.get_untracked(), pointed_at.get());
        grid.scroller.reveal_across(gutter + f64::from(start) * pitch, gutter + f64::from(end) * pitch, gutter);
    });
    let has_file = Memo::new(move |_| store.has_file());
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
            style=("--line", move || px(grid.scroller.line_height.get()))
            style=("--gutter", move || px(grid.gutter.get()))
            style=("--number", move || px(grid.number_width.get()))
        >
            {toolbar::toolbar(store, find_box, line_box)}
            <div class="text-frame" on:keydown=move |event| keys::press(store, &event, find_box, line_box)>{grid.scroller.view("File viewer", content)}</div>
        </section>
    }
}
