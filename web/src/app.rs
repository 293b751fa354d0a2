//! The frame: the layout, dropping and pasting, and the shortcuts that work everywhere.

use std::time::Duration;

use fanfold_state::{Mode, State, Tab};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent, Element, HtmlElement, KeyboardEvent, PointerEvent};

use crate::controls::{files_in, when};
use crate::dialogs::dialogs;
use crate::download;
use crate::header;
use crate::help;
use crate::host::file_of;
use crate::notices;
use crate::panels;
use crate::results;
use crate::status;
use crate::store::{Dialog, Store};
use crate::viewer;
use crate::welcome;

/// After this, the first screen has been painted.
const FIRST_PAINT: Duration = Duration::from_millis(50);

/// Whether the event is aimed at a box that has its own use for keys and pastes.
fn is_in_text_box(event: &web_sys::Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| {
        target.matches("textarea, input[type=text], input[type=search], input[type=number]").unwrap_or(false)
    })
}

fn brings_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

fn workspace(store: Store) -> AnyView {
    let tab = store.watch(State::shown_tab);
    view! {
        <div class="workspace">
            {store.when(State::has_file, move || notices::notices(store))}
            <div class="main" class:writes=move || matches!(tab.get(), Tab::Steps | Tab::Output) role=(store.mode == Mode::Site).then_some("main")>
                {viewer::viewer(store)}
                {results::results(store)}
            </div>
            {store.can_edit().then(|| panels::side_panel(store))}
            {status::status(store)}
        </div>
    }
    .into_any()
}

/// A box is left only after a press has had its effect, and what was typed would then land on what the press selected.
fn leave_text_box(root: NodeRef<leptos::html::Div>, event: &PointerEvent) {
    let focused = root.get_untracked().and_then(|root| root.query_selector(":is(input, textarea):focus").ok()?);
    let is_in_text = event_target::<Element>(event).closest(".text-frame").is_ok_and(|frame| frame.is_some());
    if is_in_text && let Some(input) = focused {
        let _ = input.unchecked_ref::<HtmlElement>().blur();
    }
}

pub fn app(store: Store) -> impl IntoView {
    let is_dropping = RwSignal::new(false);
    let picker = NodeRef::<leptos::html::Input>::new();
    let root = NodeRef::<leptos::html::Div>::new();
    let is_open = store.watch(State::has_file);
    let has_file = move || is_open.get();

    let drag_over = move |event: DragEvent| {
        if brings_files(&event) && store.can_edit() {
            event.prevent_default();
            is_dropping.set(true);
        }
    };
    let drop = move |event: DragEvent| {
        is_dropping.set(false);
        if brings_files(&event) {
            event.prevent_default();
            store.open(files_in(event.data_transfer().and_then(|data| data.files())));
        }
    };
    let paste = move |event: ClipboardEvent| {
        let Some(data) = event.clipboard_data().filter(|_| !is_in_text_box(&event)) else { return };
        let text = data.get_data("text/plain").unwrap_or_default();
        // With a file open, a stray paste of a word should not replace it.
        let is_data = if untrack(has_file) { text.trim().contains('\n') } else { !text.trim().is_empty() };
        let files = files_in(data.files());
        store.open(if files.is_empty() && is_data {
            file_of(text.as_bytes(), "pasted.txt").into_iter().collect()
        } else {
            files
        });
    };
    let shortcut = move |event: KeyboardEvent| {
        if event.key() == "?" && !is_in_text_box(&event) {
            return store.dialog.set(Some(Dialog::Shortcuts));
        }
        if !(event.ctrl_key() || event.meta_key()) || is_in_text_box(&event) {
            return;
        }
        match (event.key().to_lowercase().as_str(), event.shift_key()) {
            ("z", false) => store.act(State::undo),
            ("z", true) | ("y", _) => store.act(State::redo),
            _ => return,
        }
        event.prevent_default();
        // What had the focus may go with the change.
        request_animation_frame(move || {
            let root = root.try_get_untracked().flatten().filter(|root| root.matches(":focus-within") == Ok(false));
            let _ = root.map(|root| root.focus());
        });
    };

    // The workspace is slow to draw for the first time, so the site draws it unseen while a file is being chosen.
    let is_prepared = RwSignal::new(false);
    if store.mode == Mode::Site {
        set_timeout(move || _ = is_prepared.try_set(true), FIRST_PAINT);
    }
    view! {
        <div
            class="app"
            node_ref=root
            class:working=has_file
            class:imports=store.mode == Mode::Import
            class:bare=!store.can_edit()
            class:shows-panel=store.shows_panel
            data-lit=move || help::lit_by_tour(store)
            tabindex="-1"
            on:dragenter=drag_over
            on:dragover=drag_over
            on:drop=drop
            on:paste=paste
            on:keydown=shortcut
            on:pointerdown:capture=move |event| leave_text_box(root, &event)
            on:focusout=move |_| queue_microtask(move || store.act(State::end_gesture))
        >
            {header::header(store, picker)}
            {when(move || has_file() || is_prepared.get(), move || workspace(store))}
            {when(move || !has_file(), move || welcome::welcome(store, picker))}
            {download::progress(store)}
            {dialogs(store)}
            <div class="drop-cover" hidden=move || !is_dropping.get() on:dragleave=move |_| is_dropping.set(false)>
                <p>"Drop it here. It stays on this device."</p>
            </div>
        </div>
    }
}
