//! Above the ruler: what can be done now, find, and go to line.

use fanfold_protocol::Target;
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::controls::icon_button;
use crate::messages::advice;
use crate::store::Store;

pub fn toolbar(store: Store, find_box: NodeRef<Input>, line_box: NodeRef<Input>) -> impl IntoView {
    let hint = Memo::new(move |_| {
        let cursor = store.cursor.get();
        let rejected = store.seen.readings.with(|readings| {
            readings.get(cursor.index).and_then(|reading| Some((reading.kind, reading.reason.clone()?)))
        });
        match rejected {
            _ if store.awaits_guess() => "Guessing the fields…".into(),
            _ if store.is_seeking() => "Searching…".into(),
            None if !store.has_boundaries() => String::new(),
            Some((_, reason)) if !store.has_boundaries() => advice(&reason),
            _ if store.focus.get().boundary.is_some() => "Drag the boundary or press ← →. Delete removes it.".into(),
            _ if cursor.anchor.is_some() => "Enter makes a field of the selection.".into(),
            Some((None, _)) => "No kind takes this line. Say what it is, on the left. N jumps to the next.".into(),
            Some((_, reason)) => advice(&reason),
            None => "Click the ruler or press B to add a boundary. Select text to make a field.".to_owned(),
        }
    });
    let find = move |backward: bool| {
        if let Some(text) = find_box.get_untracked().map(|input| input.value()).filter(|text| !text.is_empty()) {
            store.seek(Target::Text { text, backward });
        }
    };
    let find_key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" => find(event.shift_key()),
        "Escape" => store.focus_viewer(),
        _ => {}
    };
    let line_key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" => match event_target_value(&event).replace([',', '.', ' '], "").parse() {
            Ok(number) => {
                store.seek(Target::Number(number));
                store.focus_viewer();
            }
            Err(_) => store.warn("Type a line’s number, such as 1200."),
        },
        "Escape" => store.focus_viewer(),
        _ => {}
    };
    view! {
        <div class="toolbar">
            <small class="hint" title=hint>{hint}</small>
            <input type="search" class="find" aria-label="Find" placeholder="Find" spellcheck="false" node_ref=find_box on:keydown=find_key />
            {icon_button("↑", "Previous match".into(), move || find(true))}
            {icon_button("↓", "Next match".into(), move || find(false))}
            <input type="text" class="go-to" inputmode="numeric" aria-label="Go to line" placeholder="Go to line" node_ref=line_box on:keydown=line_key />
        </div>
    }
}
