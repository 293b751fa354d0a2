//! The lines in view, with what each is, its fields and its faults.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_mapping::{Place, RecordNode};
use fanfold_protocol::{BinaryValue, LineFate, LineView, Look, Meaning, Reading, Run, thousands};
use fanfold_state::messages::advice;
use fanfold_state::{Cursor, Focus, State};
use leptos::prelude::*;
use web_sys::{Element, PointerEvent};

use super::grid::Grid;
use super::marks::marks;
use super::ruler::fields_on;
use crate::colours::{class_of, tint};
use crate::store::Store;
use crate::words::mark_for;

pub fn lines(store: Store, grid: Grid) -> impl IntoView {
    let is_pressed = StoredValue::new(false);
    let locate = move |event: &PointerEvent| {
        let (x, y) = grid.locate(event);
        (store.state().viewport.top + y.max(0.0) as u64, x.max(0.0) as u32)
    };
    let down = move |event: PointerEvent| {
        let ((index, position), held) = (locate(&event), store.cursor.get_untracked());
        if event.button() != 0 || store.state().seen.lines.get(index).is_none() {
            return;
        } else if grid.is_over_gutter(&event) {
            return store.act(|state| {
                state.move_cursor(Cursor { index, anchor: None, ..held });
                state.focus_position(None);
                state.offer_meanings();
            });
        }
        let anchor = held.anchor.or(Some(held.position)).filter(|_| event.shift_key());
        store.act(|state| state.move_cursor(Cursor { index, position, anchor }));
        is_pressed.set_value(true);
        let lines: Option<Element> = event.current_target().map(wasm_bindgen::JsCast::unchecked_into);
        lines.inspect(|lines| drop(lines.set_pointer_capture(event.pointer_id())));
    };
    let moved = move |event: PointerEvent| {
        let (index, position) = locate(&event);
        if !is_pressed.get_value() {
            store.hover_over(store.state().spot_at(index, position).filter(|_| !grid.is_over_gutter(&event)));
        } else if position != store.cursor.get_untracked().position {
            store.act(|state| state.select_to(position));
        }
    };
    let up = move |_| {
        if is_pressed.try_update_value(std::mem::take) == Some(true) {
            store.act(State::offer_meanings);
        }
    };

    let focus = Memo::new(move |_| Focus { boundary: None, ..store.focus.get() });
    let asked = store.watch(|state| BTreeSet::from_iter(state.questions().into_iter().flat_map(|asked| asked.lines)));
    // Each row of the screen is drawn again only when its own line has changed.
    let drawn = move |row: u32| {
        let shown = store.watch(move |state| {
            let index = state.viewport.top + u64::from(row);
            let line = state.seen.lines.get(index).cloned();
            let is_unread = state.seen.checked.unread_from.is_some_and(|from| index >= from) && line.is_some();
            Shown {
                reading: state.seen.readings.get(index).filter(|_| line.is_some() && !is_unread).cloned(),
                is_asked: line.as_ref().is_some_and(|line| asked.read().contains(&line.number)),
                line: line.map(|line| LineView { number: state.number_shown(index, line.number), ..line }),
                heads_page: state.heads_page(index),
                is_unread,
            }
        });
        move || {
            let mapping = store.mapping.read();
            Scene { grid, record_types: mapping.record_types(), is_flat: mapping.is_flat(), focus: focus.get() }
                .line(&shown.read())
        }
    };
    let waiting = store.watch(|State { seen, viewport, file, .. }| match &seen.extent {
        _ if seen.lines.get(viewport.top).is_some() || seen.failure.is_some() => None,
        extent if !extent.done => {
            let size = file.as_ref().map_or(1, |file| file.unpacked_size.max(1));
            Some(format!("Reading the file… {}%", extent.bytes_read * 100 / size))
        }
        extent => (extent.lines == 0 && extent.failure.is_none()).then(|| "The file has no lines.".into()),
    });
    view! {
        <div class="lines" on:pointerdown=down on:pointermove=moved on:pointerup=up on:pointerleave=move |_| store.hover_over(None)>
            <For each=move || 0..=grid.scroller.in_view.get() key=|row| *row children=drawn />
            {marks(store, grid)}
            {move || waiting.get().map(|text| view! { <p class="waiting">{text}</p> })}
        </div>
    }
}

/// What one row of the screen shows.
#[derive(PartialEq)]
struct Shown {
    line: Option<LineView>,
    reading: Option<Reading>,
    /// Whether the row limit ends the reading above it.
    is_unread: bool,
    /// Whether an open question is about it.
    is_asked: bool,
    heads_page: bool,
}

struct Scene<'a> {
    grid: Grid,
    record_types: Vec<RecordNode<'a>>,
    is_flat: bool,
    focus: Focus,
}

impl Scene<'_> {
    fn line(&self, Shown { line, reading, is_unread, is_asked, heads_page }: &Shown) -> impl IntoView + use<> {
        let (line, reading) = (line.as_ref(), reading.as_ref());
        let record = reading
            .and_then(|reading| self.record_types.get(reading.record_type?))
            .map(|record_type| record_type.record);
        let fate = reading.map(|reading| reading.fate);
        let is_focused = reading.is_some_and(|reading| reading.record_type == Some(self.focus.record_type));

        let meaning = record.map(|record| Meaning::of(record, 1));
        let (class, name) = match (fate, record.zip(meaning)) {
            _ if *is_unread => ("set-aside", "unread".into()),
            _ if *heads_page => ("set-aside", "page heading".into()),
            (Some(LineFate::Header), _) => ("set-aside", "names".into()),
            (Some(LineFate::Removed | LineFate::LeftOut | LineFate::Ignored), None)
            | (_, Some((_, Meaning::Ignore))) => ("set-aside", "not needed".into()),
            (Some(LineFate::Rejected), None) => ("stray", "what is it?".into()),
            (_, Some((record, meaning))) if !self.is_flat => (class_of(meaning), record.name.replace('_', " ")),
            _ => ("", String::new()),
        };
        let flag = match fate {
            Some(LineFate::Rejected) => "!",
            _ if *is_asked => "?",
            _ if meaning == Some(Meaning::Total) && record.is_some_and(|record| record.has_checks()) => "✓",
            _ => "",
        };
        let number = line.map(|line| if line.number == 0 { "+".into() } else { thousands(line.number) });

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
                let class = tint(field, nth, is_focused && self.focus.field == Some(place));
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
                class=format!("line {class}")
                class:asked=*is_asked
                class:rejected=fate == Some(LineFate::Rejected)
                class:page=reading.is_some_and(|reading| reading.starts_page)
            >
                <div class="gutter" title=reading.and_then(|reading| reading.reason.as_ref().map(advice))>
                    <span class="number">{number}</span>
                    <span class="kind">{name}</span>
                    <span class="flag">{flag}</span>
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
        // A long value is set smaller, so that it keeps off its neighbour.
        let room = value.positions.len() as f64 * self.grid.pitch.get() - 3.0;
        let pairs = value
            .hex
            .as_bytes()
            .chunks(2)
            .map(|pair| view! { <span>{String::from_utf8_lossy(pair).into_owned()}</span> });
        Some(view! {
            <span class="stored" style:left=self.grid.x(value.positions.start) style:width=width>
                <b style:font-size=format!("{:.1}px", (room / (0.61 * value.value.chars().count() as f64)).min(11.5))>{value.value.clone()}</b>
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
