//! The lines in view, with their kinds, fields and faults, and the cursor over them.

use std::ops::Range;

use fanfold_mapping::{Kind, Place, Role};
use fanfold_protocol::{BinaryValue, LineFate, LineView, Look, Reading, Run, thousands};
use leptos::prelude::*;
use web_sys::{Element, PointerEvent};

use super::Grid;
use super::ruler::{fields_on, tint};
use crate::controls::px;
use crate::messages::advice;
use crate::store::{Cursor, Focus, Store};
use crate::words::mark_for;

pub fn lines(store: Store, grid: Grid) -> impl IntoView {
    let is_selecting = StoredValue::new(false);
    let locate = move |event: &PointerEvent| {
        let (x, y) = grid.locate(event);
        (store.scroll.top.get_untracked() + y.max(0.0) as u64, x.max(0.0) as u32)
    };
    let down = move |event: PointerEvent| {
        let (index, position) = locate(&event);
        if event.button() != 0 || store.seen.lines.with_untracked(|lines| lines.get(index).is_none()) {
            return;
        }
        let held = store.cursor.get_untracked();
        if grid.is_over_gutter(&event) {
            store.move_cursor(Cursor { index, anchor: None, ..held });
            return store.focus.update(|focus| focus.field = None);
        }
        store.move_cursor(Cursor {
            index,
            position,
            anchor: held.anchor.or(Some(held.position)).filter(|_| event.shift_key()),
        });
        is_selecting.set_value(true);
        let lines: Option<Element> = event.current_target().map(wasm_bindgen::JsCast::unchecked_into);
        lines.inspect(|lines| drop(lines.set_pointer_capture(event.pointer_id())));
    };
    let moved = move |event: PointerEvent| {
        let ((index, position), held) = (locate(&event), store.cursor.get_untracked());
        if !is_selecting.get_value() {
            store.hover_over(untrack(|| store.spot_at(index, position)).filter(|_| !grid.is_over_gutter(&event)));
        } else if position != held.position {
            store.cursor.set(Cursor { position, anchor: held.anchor.or(Some(held.position)), ..held });
        }
    };

    let focus = Memo::new(move |_| Focus { boundary: None, ..store.focus.get() });
    let unread_from = Memo::new(move |_| store.seen.checked.with(|checked| checked.unread_from));
    // Each row of the screen is drawn again only when its own line has changed.
    let drawn = move |row: u32| {
        let shown = Memo::new(move |_| {
            let index = store.scroll.top.get() + u64::from(row);
            (index, store.seen.lines.read().get(index).cloned(), store.seen.readings.read().get(index).cloned())
        });
        move || {
            let (mapping, (index, line, reading)) = (store.mapping.read(), &*shown.read());
            let scene = Scene {
                grid,
                kinds: mapping.kinds(),
                is_flat: mapping.is_flat(),
                focus: focus.get(),
                unread_from: unread_from.get(),
            };
            scene.line(*index, line.as_ref(), reading.as_ref())
        }
    };
    let waiting = move || {
        let (extent, top) = (store.seen.extent.read(), store.scroll.top.get());
        let size = store.file.with(|file| file.as_ref().map_or(1, |file| file.unpacked_size.max(1)));
        let text = match () {
            () if store.seen.lines.with(|lines| lines.get(top).is_some())
                || store.seen.failure.with(Option::is_some) =>
            {
                return None;
            }
            () if !extent.done => format!("Reading the file… {}%", extent.bytes_read * 100 / size),
            () if extent.lines == 0 && extent.failure.is_none() => "The file has no lines.".into(),
            () => return None,
        };
        Some(view! { <p class="waiting">{text}</p> })
    };
    view! {
        <div class="lines" on:pointerdown=down on:pointermove=moved on:pointerup=move |_| is_selecting.set_value(false) on:pointerleave=move |_| store.hover_over(None)>
            <For each=move || 0..=store.scroll.lines_in_view.get() key=|row| *row children=drawn />
            {marks(store, grid)}
            {waiting}
        </div>
    }
}

/// What is drawn over the text: the cursor, the selection, and the source of the table's cell.
fn marks(store: Store, grid: Grid) -> impl IntoView {
    let height = grid.scroller.line_height;
    let y = move |index: u64| {
        let row = index
            .checked_sub(store.scroll.top.get())
            .filter(|&row| row <= u64::from(store.scroll.lines_in_view.get()))?;
        Some(row as f64 * height.get())
    };
    let mark = move |class: &'static str, index: u64, range: &Range<u32>| {
        let (left, width) = grid.span(range)?;
        Some(view! { <span class=class style:top=px(y(index)?) style:left=left style:width=width></span> })
    };
    let spot = move || {
        let spot = store.spot()?;
        mark("mark spot", spot.0, &store.positions_of(spot)?)
    };
    let cursor = move || {
        let cursor = store.cursor.get();
        mark("mark cursor", cursor.index, &(cursor.position..cursor.position + 1))
    };
    let selection = move || {
        let cursor = store.cursor.get();
        let (left, width) = grid.span(&cursor.selection()?)?;
        let row = y(cursor.index)?;
        let is_low = row > f64::from(store.scroll.lines_in_view.get().saturating_sub(3)) * height.get();
        let make = move |_| {
            store.make_field();
            store.focus_viewer();
        };
        Some(view! {
            <span class="mark selection" style:left=left.clone() style:width=width></span>
            <button
                type="button"
                class="primary make-field"
                hidden=move || !store.has_boundaries()
                style:left=left
                style:top=px(if is_low { row - 32.0 } else { row + height.get() + 3.0 })
                on:pointerdown=|event| event.stop_propagation()
                on:click=make
            >
                "Make a field"
            </button>
        })
    };
    view! {
        {move || y(store.cursor.get().index).map(|top| view! { <span class="cursor-line" style:top=px(top)></span> })}
        <div class="marks">{spot}{move || store.found.get().and_then(|found| mark("mark found", found.index, &found.positions))}{selection}{cursor}</div>
    }
}

struct Scene<'a> {
    grid: Grid,
    kinds: Vec<Kind<'a>>,
    is_flat: bool,
    focus: Focus,
    unread_from: Option<u64>,
}

impl Scene<'_> {
    fn line(&self, index: u64, line: Option<&LineView>, reading: Option<&Reading>) -> impl IntoView + use<> {
        let is_unread = self.unread_from.is_some_and(|from| index >= from);
        let reading = reading.filter(|_| line.is_some() && !is_unread);
        let record = reading.and_then(|reading| self.kinds.get(reading.kind?)).map(|kind| kind.record);
        let fate = reading.map(|reading| reading.fate);
        let is_focused = reading.is_some_and(|reading| reading.kind == Some(self.focus.kind));

        let name = match (fate, record) {
            _ if is_unread && line.is_some() => "unread",
            (Some(LineFate::Removed), _) => "removed",
            (Some(LineFate::Header), _) => "header",
            (Some(LineFate::LeftOut), _) => "left out",
            (Some(LineFate::Ignored), None) => "rule",
            (Some(LineFate::Rejected), None) => "no kind",
            (_, Some(record)) if !self.is_flat => &record.name,
            _ => "",
        };
        let number = line.map(|line| match line.number {
            _ if line.wrapped => "↳".into(),
            0 => "+".into(),
            number => thousands(number),
        });
        let is_aside = is_unread
            || matches!(fate, Some(LineFate::Removed | LineFate::Header | LineFate::LeftOut | LineFate::Ignored))
            || record.is_some_and(|record| record.role == Role::Ignore);

        let binary = reading.map_or(&[][..], |reading| &reading.binary);
        let mut bands = Vec::new();
        if let (Some(record), Some(reading)) = (record, reading) {
            let in_cells = record
                .fields
                .iter()
                .enumerate()
                .take(reading.fields.len())
                .filter(|(_, field)| field.line == reading.nth || !matches!(field.place, Place::Column { .. }));
            let fields = if reading.fields.is_empty() { fields_on(record, reading.nth) } else { in_cells.collect() };
            for (nth, (place, field)) in fields.into_iter().enumerate() {
                let class = if is_focused { tint(field, nth, self.focus.field == Some(place)) } else { "other" };
                bands.extend(
                    reading
                        .fields
                        .get(place)
                        .cloned()
                        .or(field.range())
                        .filter(|range| !range.is_empty())
                        .filter(|_| is_focused || !field.skip)
                        .map(|range| (class, range)),
                );
            }
        }
        bands.extend(reading.iter().flat_map(|reading| &reading.faults).map(|range| ("faulty", range.clone())));
        let band = |(class, range): (&'static str, Range<u32>)| {
            self.grid.span(&range).map(|(left, width)| view! { <i class=class style:left=left style:width=width></i> })
        };

        view! {
            <div
                class="line"
                class:barred=(index / 3).is_multiple_of(2)
                class:set-aside=is_aside
                class:lit=is_focused && !self.is_flat
                class:stray=fate == Some(LineFate::Rejected) && record.is_none()
                class:page=reading.is_some_and(|reading| reading.starts_page)
            >
                <div class="gutter" title=reading.and_then(|reading| reading.reason.as_ref().map(advice))>
                    <span class="number">{number}</span>
                    <span class="kind">{name.to_owned()}</span>
                    <span class="flag">{(fate == Some(LineFate::Rejected)).then_some("!")}</span>
                </div>
                <div class="track">
                    {bands.into_iter().filter_map(band).collect_view()}
                    {line.iter().flat_map(|line| &line.runs).flat_map(|run| self.runs(run, binary)).collect_view()}
                    {binary.iter().filter_map(|value| self.binary(value)).collect_view()}
                </div>
            </div>
        }
    }

    fn binary(&self, value: &BinaryValue) -> Option<impl IntoView + use<>> {
        let (_, width) = self.grid.span(&value.positions)?;
        let pairs = value
            .hex
            .as_bytes()
            .chunks(2)
            .map(|pair| view! { <span>{String::from_utf8_lossy(pair).into_owned()}</span> });
        Some(view! {
            <span class="stored" style:left=self.grid.x(value.positions.start) style:width=width>
                <b>{value.value.clone()}</b>
                <span class="hex">{pairs.collect_view()}</span>
            </span>
        })
    }

    /// Less the positions of binary fields, whose bytes are no text.
    fn runs(&self, run: &Run, binary: &[BinaryValue]) -> Vec<impl IntoView + use<>> {
        let is_text = |position: u32| !binary.iter().any(|value| value.positions.contains(&position));
        match run.look {
            _ if binary.is_empty() => vec![self.run(run)],
            Look::Ascii => {
                let text = (run.position..)
                    .zip(run.text.chars())
                    .map(|(position, character)| if is_text(position) { character } else { ' ' });
                vec![self.run(&Run { text: text.collect(), ..run.clone() })]
            }
            _ => is_text(run.position).then(|| self.run(run)).into_iter().collect(),
        }
    }

    fn run(&self, run: &Run) -> impl IntoView + use<> {
        let (class, text) = match run.look {
            Look::Ascii => ("run", run.text.clone()),
            Look::Narrow | Look::Wide => ("run glyph", run.text.clone()),
            Look::Symbol => ("run glyph symbol", run.text.chars().map(mark_for).collect()),
        };
        view! { <span class=class style:left=self.grid.x(run.position) style:width=self.grid.x(run.width)>{text}</span> }
    }
}
