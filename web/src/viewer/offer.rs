//! What can be said of the line that was clicked, beside that line.

use fanfold_protocol::Lesson;
use fanfold_state::{MEANINGS, State};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::grid::{Grid, RULER_HEIGHT};
use crate::controls::{icon_button, px, select_box};
use crate::store::Store;

/// Lines that it needs under the cursor's.
const HEIGHT: u64 = 6;

pub fn offer(store: Store, grid: Grid) -> AnyView {
    let is_open = |state: &State| {
        let in_view = state.viewport.top..state.viewport.top + u64::from(state.viewport.lines) + 1;
        state.offer.is_some() && in_view.contains(&state.cursor.index)
    };
    store.when(is_open, move || choices(store, grid))
}

fn choices(store: Store, grid: Grid) -> AnyView {
    let teach = move |lesson: Lesson| {
        store.focus_viewer();
        store.act(|state| state.teach(lesson));
    };
    let choice = move |lesson: Lesson, words: &'static str, key: Option<&'static str>| {
        let is_now = move || matches!(lesson, Lesson::New(meaning) if store.state().meaning_of(store.cursor.get().index) == Some(meaning));
        let consider = move || store.act(|state| state.consider(lesson));
        view! {
            <button type="button" class:link=key.is_none() aria-current=move || is_now().to_string() aria-keyshortcuts=key title=key.map(|key| format!("Key: {key}"))
                on:pointerenter=move |_| consider() on:focus=move |_| consider() on:click=move |_| teach(lesson)>{words}</button>
        }
    };
    let state = store.state();
    let meanings = MEANINGS.into_iter().filter(|(meaning, ..)| state.can_mean(*meaning));
    let meanings = meanings.map(|(meaning, words, key)| choice(Lesson::New(meaning), words, Some(key))).collect_view();
    let types = move || {
        let taker = store.state().seen.readings.get(store.cursor.get().index).and_then(|reading| reading.record_type);
        let option = |(number, record_type): (usize, &fanfold_mapping::RecordNode)| {
            if taker == Some(number) {
                (Some(Lesson::IsNot(number)), format!("not {}", record_type.record.name))
            } else {
                (Some(Lesson::Is(number)), record_type.record.name.clone())
            }
        };
        std::iter::once((None, "a line type…".to_owned()))
            .chain(store.mapping.read().record_types().iter().enumerate().map(option))
            .collect()
    };
    let has_types = !state.is_delimited() && !state.mapping.records.is_empty();
    let place =
        store.watch(|state| (state.cursor.index.saturating_sub(state.viewport.top), u64::from(state.viewport.lines)));
    let is_above = move || place.with(|(row, lines)| row + HEIGHT > *lines && *row >= HEIGHT);
    let top =
        move || px(RULER_HEIGHT + (place.get().0 + u64::from(!is_above())) as f64 * grid.scroller.line_height.get());
    let close = move || {
        store.focus_viewer();
        store.act(State::withdraw_offer);
    };
    let key = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close();
        }
    };
    view! {
        <div class="offer" class:above=is_above role="group" aria-label="Say what this line is" style:top=top on:keydown=key>
            <div class="chips">
                <span>"This line is"</span>{meanings}
            </div>
            <div class="chips">
                <p role="status" aria-label="What it would do">{move || store.state().offer_remark()}</p>
                {(!state.is_delimited()).then(|| choice(Lesson::OnlyTable, "Read only this table", None))}
                {has_types.then(|| select_box("Line type", types, || None, move |lesson| lesson.into_iter().for_each(teach)))}
                {icon_button("×", "Close the choices".into(), close)}
            </div>
        </div>
    }
    .into_any()
}
