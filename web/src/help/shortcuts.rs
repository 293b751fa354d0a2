//! The list of keys.

use fanfold_state::MEANINGS;
use leptos::prelude::*;

use crate::controls::button;
use crate::store::Store;

const MOVING: [(&str, &str); 8] = [
    ("Arrows, Home, End", "move in the text"),
    ("Page Up, Page Down", "by a screen"),
    ("Ctrl+← →", "by a column"),
    ("Ctrl+Home, Ctrl+End", "to the first or last line"),
    ("Ctrl+F, Ctrl+G", "find, go to line"),
    ("N", "to the next line that fits no type"),
    ("Q", "to the open question"),
    ("?", "this list"),
];

const EDITING: [(&str, &str); 7] = [
    ("B", "add a boundary, or pick it up"),
    ("← →, then Enter", "move the boundary"),
    ("Shift+← →, then Enter", "make a column"),
    ("Delete", "remove the boundary or the column"),
    ("Ctrl+Z, Ctrl+Shift+Z", "undo, redo"),
    ("← →", "among the line types, fold and unfold"),
    ("Shift+arrows", "among the line types, move one"),
];

pub fn shortcuts(store: Store, done: impl Fn() + Send + Sync + 'static) -> AnyView {
    let list = |title: &'static str, keys: Vec<(&'static str, &'static str)>| {
        view! { <h3>{title}</h3><dl>{keys.into_iter().map(|(key, effect)| view! { <dt><kbd>{key}</kbd></dt><dd>{effect}</dd> }).collect_view()}</dl> }
    };
    let meanings = std::iter::once(("Enter", "show the choices")).chain(MEANINGS.map(|(_, words, key)| (key, words)));
    view! {
        <h2>"Keyboard shortcuts"</h2>
        <div class="shortcuts" tabindex="0" role="group" aria-label="Keys">
            <p class="soft">"Tab reaches every control. These keys are for the text under the ruler; on a Mac, ⌘ is Ctrl."</p>
            {list("Moving about", MOVING.into())}
            {store.can_edit().then(|| (list("Columns", EDITING.into()), list("Saying what a line is", meanings.collect())))}
        </div>
        <div class="answers">{button("Close", "primary", done)}</div>
    }
    .into_any()
}
