//! The fields' tabs and the ruler, where boundaries are added and moved.

use fanfold_mapping::{Field, Record};
use fanfold_state::State;
use leptos::prelude::*;
use web_sys::{Element, PointerEvent};

use super::grid::Grid;
use crate::colours::tint;
use crate::store::Store;
use crate::words::ticks;

/// Pixels from a boundary within which it is grabbed.
const REACH: f64 = 3.5;

/// A record's fields on one of its lines, from left to right: each one's place, and the field.
pub fn fields_on(record: &Record, line: u32) -> Vec<(usize, &Field)> {
    let mut fields: Vec<_> =
        record.fields.iter().enumerate().filter(|(_, field)| field.range_on(line).is_some()).collect();
    // A field that lies inside another is drawn over it.
    fields.sort_by_key(|(_, field)| (field.start(), std::cmp::Reverse(field.length())));
    fields
}

pub fn ruler(store: Store, grid: Grid) -> impl IntoView {
    // The boundary that a click would add, or grab if it is there already.
    let aim = RwSignal::new(None::<(u32, bool)>);
    let is_dragging = StoredValue::new(false);
    let target = move |event: &PointerEvent| {
        let (x, y) = grid.locate(event);
        let nearest = x.round().max(0.0) as u32;
        let line = store.focus.get_untracked().line;
        let exists =
            untrack(|| store.with_record(|record| record.boundaries(line).contains(&nearest))).unwrap_or(false);
        let is_on_ticks = y > -1.0;
        let is_close = (x - f64::from(nearest)).abs() * grid.pitch.get_untracked() <= REACH;
        let is_aimed_at = is_on_ticks || (exists && is_close);
        let can_change = untrack(|| store.state().has_boundaries()) && !grid.is_over_gutter(event);
        (can_change && is_aimed_at).then_some((nearest, exists))
    };
    let down = move |event: PointerEvent| {
        if event.button() != 0 || grid.is_over_gutter(&event) {
            return;
        }
        store.act(State::end_gesture);
        store.act(State::clear_selection);
        if let Some((boundary, _)) = target(&event) {
            store.act(|state| state.pick_boundary(boundary));
            is_dragging.set_value(true);
            let ruler: Option<Element> = event.current_target().map(wasm_bindgen::JsCast::unchecked_into);
            ruler.inspect(|ruler| drop(ruler.set_pointer_capture(event.pointer_id())));
        } else {
            store.act(|state| state.focus_position(Some(grid.locate(&event).0 as u32)));
        }
    };
    let moved = move |event: PointerEvent| {
        if is_dragging.get_value() {
            store.act(|state| state.move_boundary(grid.locate(&event).0.round().max(0.0) as u32));
        }
        aim.set(target(&event).filter(|_| !is_dragging.get_value()));
    };
    let release = move |_| {
        is_dragging.set_value(false);
        store.act(State::end_gesture);
    };

    let tabs = move || {
        let focus = store.focus.get();
        store.with_record(|record| {
            let tab = |(nth, (place, field)): (usize, (usize, &Field))| {
                let (left, width) = grid.span(&field.range()?)?;
                let title = format!("{}: {} from {}, {}", field.name, field.length()?, field.start()?, if field.skip { "left out" } else { field.field_type.name() });
                let class = format!("tab {}", tint(field, nth, focus.field == Some(place)));
                Some(view! { <span class=class title=title style:left=left style:width=width>{field.name.clone()}</span> })
            };
            fields_on(record, focus.line).into_iter().enumerate().filter_map(tab).collect_view()
        })
    };
    let numbers = move || {
        let drawn = grid.drawn.get();
        let text = ticks(drawn.start / 10 + 1..=drawn.end / 10);
        view! { <span class="run" style:left=grid.x(drawn.start)>{text}</span> }
    };
    let guide = move |class: &'static str, boundary: Option<u32>| {
        boundary.map(|at| view! { <span class=class style:left=grid.x(at)></span> })
    };
    view! {
        <div
            class="ruler"
            class:grabs=move || aim.get().is_some_and(|(_, exists)| exists)
            on:pointerdown=down
            on:pointermove=moved
            on:pointerup=release
            on:pointercancel=release
            on:pointerleave=move |_| aim.set(None)
        >
            <div class="gutter">{move || store.with_record(|record| record.name.clone()).filter(|_| !store.mapping.with(|mapping| mapping.is_flat()))}</div>
            <div class="track">
                <div class="tabs">{tabs}</div>
                <div class="ticks" role="img" aria-label="Ruler">{numbers}</div>
                {move || guide("guide aim", aim.get().map(|(at, _)| at))}
                {move || guide("guide picked", store.focus.get().boundary)}
            </div>
        </div>
    }
}
