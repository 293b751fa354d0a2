//! Finding a text, and going to a line.

use fanfold_protocol::Target;
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::store::Store;

pub fn find(store: Store, find_box: NodeRef<Input>, line_box: NodeRef<Input>) -> impl IntoView {
    let find_key = move |event: KeyboardEvent| match (event.key().as_str(), event_target_value(&event)) {
        ("Enter", text) if !text.is_empty() => {
            store.act(|state| state.seek(Target::Text { text, backward: event.shift_key() }))
        }
        ("Escape", _) => store.focus_viewer(),
        _ => {}
    };
    let line_key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" => match event_target_value(&event).replace([',', '.', ' '], "").parse() {
            Ok(number) => {
                store.act(|state| state.go_to_line(number));
                store.focus_viewer();
            }
            Err(_) => store.act(|state| state.warn("Type a line’s number, such as 1200.")),
        },
        "Escape" => store.focus_viewer(),
        _ => {}
    };
    view! {
        <span class="finders">
            <input type="search" class="find" aria-label="Find" placeholder="Find" title="Enter finds the next, and Shift+Enter the one before" spellcheck="false" node_ref=find_box on:keydown=find_key />
            <input type="text" class="go-to" inputmode="numeric" aria-label="Go to line" placeholder="Go to line" node_ref=line_box on:keydown=line_key />
        </span>
    }
}
