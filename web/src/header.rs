//! The top bar: the file, undo, the mapping's menu and the download.

use fanfold_mapping::{Format, Mapping};
use fanfold_protocol::plural;
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

use crate::app::files_in;
use crate::controls::{button, named, select_box, text_box, when};
use crate::store::Store;

const FORMATS: [(Format, &str); 5] = [
    (Format::Csv, "CSV"),
    (Format::Tsv, "TSV"),
    (Format::Json, "JSON"),
    (Format::Jsonl, "JSON Lines"),
    (Format::Text, "Plain text"),
];

pub fn size_in_words(bytes: u64) -> String {
    let (unit, name) = [(1_000_000_000, "GB"), (1_000_000, "MB"), (1000, "kB")]
        .into_iter()
        .find(|(unit, _)| bytes >= *unit)
        .unwrap_or((1, "bytes"));
    let tenths = (bytes * 10 + unit / 2) / unit;
    if tenths < 100 && unit > 1 {
        format!("{}.{} {name}", tenths / 10, tenths % 10)
    } else {
        format!("{} {name}", (tenths + 5) / 10)
    }
}

/// The chosen files. The input is cleared, so that the same file can be chosen again.
fn chosen(event: &web_sys::Event) -> Vec<File> {
    let input: HtmlInputElement = event_target(event);
    let files = files_in(input.files());
    input.set_value("");
    files
}

pub fn header(store: Store, picker: NodeRef<leptos::html::Input>) -> impl IntoView {
    let has_file = move || store.file.with(Option::is_some);
    let about_file = move || {
        let file = store.file.get()?;
        let lines = store
            .seen
            .extent
            .with(|extent| (extent.done && extent.failure.is_none()).then(|| plural(extent.lines, "line")));
        let pages = store
            .seen
            .checked
            .with(|checked| (checked.done && checked.summary.pages > 1).then(|| plural(checked.summary.pages, "page")));
        let facts: Vec<String> = [Some(size_in_words(file.size)), lines, pages].into_iter().flatten().collect();
        Some(
            view! { <b class="file-name" title=file.name.clone()>{file.name.clone()}</b><small class="file-facts">{facts.join(" · ")}</small> },
        )
    };
    let actions = move || {
        let format = move || store.mapping.with(|mapping| mapping.output.format);
        let set_format =
            move |format| store.edit(|mapping| (mapping.output.format, mapping.output.delimiter) = (format, None));
        view! {
            {select_box("Format", || named(&FORMATS), format, set_format)}
            <button type="button" class="primary" disabled=move || !store.can_download() on:click=move |_| store.start_download()>"Download"</button>
        }
        .into_any()
    };
    view! {
        <header>
            <h1>"Fanfold"</h1>
            {about_file}
            <label class="button">
                "Open file"
                <input type="file" aria-label="Open file" multiple node_ref=picker on:change=move |event| store.open_all(chosen(&event)) />
            </label>
            <span class="grow"></span>
            <span class="pill" title="This page’s own policy blocks every network request.">"Stays on this device"</span>
            <button type="button" disabled=move || !store.history.with(|history| history.can_undo()) on:click=move |_| store.undo()>"Undo"</button>
            <button type="button" disabled=move || !store.history.with(|history| history.can_redo()) on:click=move |_| store.redo()>"Redo"</button>
            {mapping_menu(store)}
            {when(has_file, actions)}
        </header>
    }
}

fn mapping_menu(store: Store) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let menu = NodeRef::<leptos::html::Div>::new();
    let action = move |label: &'static str, act: fn(Store)| {
        button(label, "", move || {
            act(store);
            is_open.set(false);
        })
    };
    let load = move |event| {
        chosen(&event).iter().for_each(|file| store.load_mapping(file, None));
        is_open.set(false);
    };
    let start_empty = |store: Store| {
        store.edit(|mapping| {
            let input = fanfold_mapping::Input { add_lines: 0, header: false, ..mapping.input.clone() };
            *mapping = Mapping { input, ..Mapping::default() };
        });
        store.notice.set(None);
    };
    let for_file =
        move || view! { {action("Guess afresh", Store::guess_afresh)}{action("Start empty", start_empty)} }.into_any();
    let name = move || store.mapping.with(|mapping| mapping.name.clone());
    let leave = move |event: web_sys::FocusEvent| {
        let goes_to =
            event.related_target().and_then(|target| wasm_bindgen::JsCast::dyn_into::<web_sys::Node>(target).ok());
        if goes_to.is_some() && menu.get_untracked().is_some_and(|menu| !menu.contains(goes_to.as_ref())) {
            is_open.set(false);
        }
    };
    view! {
        <div class="menu" node_ref=menu on:focusout=leave on:keydown=move |event| if event.key() == "Escape" { is_open.set(false) }>
            <button type="button" class="opens" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|open| *open = !*open)>
                "Mapping"
            </button>
            <div class="sheet" tabindex="-1" hidden=move || !is_open.get()>
                <span aria-hidden="true">"Name"</span>
                {text_box("Mapping name", "Monthly invoices", name, move |name| store.edit(|mapping| mapping.name = name))}
                <span aria-hidden="true">"Notes"</span>
                <textarea
                    aria-label="Notes"
                    rows="3"
                    prop:value=move || store.mapping.with(|mapping| mapping.notes.clone())
                    on:change=move |event| store.edit(|mapping| mapping.notes = event_target_value(&event))
                ></textarea>
                <div class="pairs">
                    {action("Save mapping", Store::save_mapping)}
                    <label class="button">"Load mapping"<input type="file" aria-label="Load mapping" accept=".json,application/json" on:change=load /></label>
                    {when(move || store.file.with(Option::is_some), for_file)}
                </div>
            </div>
        </div>
    }
}
