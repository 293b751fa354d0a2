//! The viewer's geometry: from lines and positions to pixels, and back.

use std::ops::Range;

use fanfold_mapping::limits;
use fanfold_protocol::{Look, thousands};
use leptos::prelude::*;
use web_sys::MouseEvent;

use crate::controls::px;
use crate::scroller::Scroller;
use crate::store::Store;

const LINE_HEIGHT: f64 = 17.0;
/// With room for a binary field's value above its bytes.
const TALL_LINE_HEIGHT: f64 = 34.0;
pub const RULER_HEIGHT: f64 = 36.0;
/// Pixels for each position: as a rule, and where that would leave a few columns out of view.
const PITCH: f64 = 7.0;
pub const NARROW_PITCH: f64 = 6.0;
/// Room for two hex digits, and for a wide character.
const HEX_PITCH: f64 = 16.0;
const WIDE_PITCH: f64 = 14.0;
/// Pixels for a line's label, beside its number.
const FLAT_LABEL_WIDTH: f64 = 84.0;
const LABEL_WIDTH: f64 = 112.0;
/// Positions are drawn in blocks of so many, with some to spare on either side, so that a short scroll draws nothing.
const BLOCK: u32 = 50;

/// Where positions are on screen.
#[derive(Clone, Copy)]
pub struct Grid {
    /// Pixels for each position.
    pub pitch: Memo<f64>,
    /// Pixels left of the first position.
    pub gutter: Memo<f64>,
    pub number_width: Memo<f64>,
    /// The positions that are drawn.
    pub drawn: Memo<Range<u32>>,
    pub scroller: Scroller,
}

impl Grid {
    pub fn new(store: Store) -> Self {
        let (across, in_view) = (RwSignal::new((0.0, 0.0)), RwSignal::new(0));
        let number_width = store.watch(|state| 8.0 + PITCH * thousands(state.seen.extent.lines).len().max(3) as f64);
        let gutter = Memo::new(move |_| {
            number_width.get() + if store.mapping.read().is_flat() { FLAT_LABEL_WIDTH } else { LABEL_WIDTH }
        });
        let widest = store.watch(|state| state.seen.extent.widest);
        // Two hex digits stand in each position of a binary field.
        let (shows_hex, is_crowded) = (Memo::new(move |_| store.mapping.read().has_binary_fields()), is_crowded(store));
        let pitch = Memo::new(move |_| {
            let fits = |pitch: f64| gutter.get() + f64::from(widest.get()) * pitch <= across.get().1;
            if shows_hex.get() {
                HEX_PITCH
            } else if is_crowded.get() {
                WIDE_PITCH
            } else if !fits(PITCH) && fits(NARROW_PITCH) {
                NARROW_PITCH
            } else {
                PITCH
            }
        });
        let drawn = Memo::new(move |_| {
            let (left, width): (f64, f64) = across.get();
            let start = ((left / pitch.get()) as u32 / BLOCK).saturating_sub(1) * BLOCK;
            start..start + ((width / pitch.get()) as u32).next_multiple_of(BLOCK) + 3 * BLOCK
        });
        let width = Memo::new(move |_| {
            let (mapping, reached) = (store.mapping.read(), widest.get().max(store.cursor.get().position + 1));
            // The room that a text has to grow in is not worth a scroll bar.
            let starts = mapping
                .record_types()
                .into_iter()
                .flat_map(|record_type| &record_type.record.fields)
                .filter_map(|field| field.start());
            starts.fold(reached, u32::max).min(limits::POSITION)
        });
        let room = move || {
            let own = gutter.get() + f64::from(width.get()) * pitch.get();
            if own > across.get().1 { own + 4.0 * pitch.get() } else { own }
        };
        let scroller = Scroller {
            node: store.viewer,
            top: store.watch(|state| state.viewport.top).into(),
            scrolled: Callback::new(move |top| store.act(|state| state.scroll_to(top))),
            lines: store.watch(|state| state.seen.extent.lines).into(),
            line_height: Signal::derive(move || if shows_hex.get() { TALL_LINE_HEIGHT } else { LINE_HEIGHT }),
            heading_height: RULER_HEIGHT,
            content_width: Signal::derive(room),
            in_view,
            across,
        };
        Self { pitch, gutter, number_width, drawn, scroller }
    }

    pub fn x(self, position: u32) -> String {
        px(f64::from(position) * self.pitch.get())
    }

    /// The part of a range that is drawn, as a left edge and a width.
    pub fn span(self, range: &Range<u32>) -> Option<(String, String)> {
        let drawn = self.drawn.get();
        let (start, end) = (range.start.max(drawn.start), range.end.min(drawn.end));
        (start < end).then(|| (self.x(start), self.x(end - start)))
    }

    /// Where the pointer is: in positions from the first, and in lines from the first in view.
    pub fn locate(self, event: &MouseEvent) -> (f64, f64) {
        let Some(node) = self.scroller.node.get_untracked() else { return (0.0, 0.0) };
        let frame = node.get_bounding_client_rect();
        let x =
            f64::from(event.client_x()) - frame.left() + f64::from(node.scroll_left()) - self.gutter.get_untracked();
        (
            x / self.pitch.get_untracked(),
            (f64::from(event.client_y()) - frame.top() - RULER_HEIGHT) / self.scroller.line_height.get_untracked(),
        )
    }

    pub fn is_over_gutter(self, event: &MouseEvent) -> bool {
        let left = self.scroller.node.get_untracked().map_or(0.0, |node| node.get_bounding_client_rect().left());
        f64::from(event.client_x()) - left < self.gutter.get_untracked()
    }
}

/// Whether a wide character counts as one position, which needs them all to be wide. Once seen, it stays so.
fn is_crowded(store: Store) -> Memo<bool> {
    let crowding = Memo::new(move |earlier: Option<&(_, bool)>| {
        let state = store.state();
        let reading = (
            state.files.get(state.shown_file).cloned(),
            state.mapping.input.positions,
            state.mapping.input.encoding.clone(),
        );
        let mut runs = state.seen.lines.items.iter().flat_map(|line| &line.runs);
        let crowds = state.seen.checked_is_current && runs.any(|run| run.look == Look::Wide && run.width == 1);
        let was_crowded = earlier.is_some_and(|(read_as, crowds)| *crowds && *read_as == reading);
        (reading, crowds || was_crowded)
    });
    Memo::new(move |_| crowding.read().1)
}
