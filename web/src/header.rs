//! The top bar: the files, undo, the menus, and the download or the import.

use fanfold_mapping::Format;
use fanfold_protocol::plural;
use fanfold_state::{Mode, State};
use leptos::prelude::*;

use crate::controls::{button_if, file_button, named, select_box, when};
use crate::menus::{help_menu, mapping_menu};
use crate::store::Store;
use crate::words::size_in_words;

/// Each with whether it is the preset for Excel.
const FORMATS: [((Format, bool), &str); 10] = [
    ((Format::Csv, false), "CSV"),
    ((Format::Xlsx, false), "Excel"),
    ((Format::Csv, true), "CSV for Excel"),
    ((Format::Tsv, false), "TSV"),
    ((Format::Json, false), "JSON"),
    ((Format::Jsonl, false), "JSON Lines"),
    ((Format::Xml, false), "XML"),
    ((Format::Parquet, false), "Parquet"),
    ((Format::Fixed, false), "Fixed width"),
    ((Format::Text, false), "Plain text"),
];

fn about_file(store: Store) -> AnyView {
    let facts = store.watch(|state| {
        let (extent, checked) = (&state.seen.extent, &state.seen.checked);
        let size = state.file.as_ref().map(|file| size_in_words(file.size));
        let lines = (extent.done && extent.failure.is_none()).then(|| plural(extent.lines, "line"));
        let pages = (checked.done && checked.summary.pages > 1).then(|| plural(checked.summary.pages, "page"));
        [size, pages.or(lines)].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    });
    let name = move |names: Vec<String>| match &names[..] {
        [only] => view! { <b class="file-name" title=only.clone()>{only.clone()}</b> }.into_any(),
        all => {
            let option = |(place, name)| (place, format!("{name} ({} of {})", place + 1, all.len()));
            let options: Vec<_> = all.iter().enumerate().map(option).collect();
            let show = move |place| store.act(|state| state.show_file(place));
            select_box("File shown", move || options.clone(), move || store.state().shown_file, show)
        }
    };
    let names = |state: &State| state.files.iter().map(|file| file.name.clone()).collect();
    view! { {store.show(names, name)}<small class="file-facts">{facts}</small> }.into_any()
}

fn download(store: Store) -> AnyView {
    let format = move || store.mapping.with(|mapping| (mapping.output.format, mapping.output.is_for_excel()));
    let set_format = move |(format, is_for_excel)| store.act(|state| state.set_format(format, is_for_excel));
    view! {
        <span class="download">
            {select_box("Format", || named(&FORMATS), format, set_format)}
            {button_if("Download", "primary", move || store.state().can_download(), move || store.act(State::start_download))}
        </span>
    }
    .into_any()
}

/// Where there is no room for the side panel beside the text, this shows or hides it.
fn panel_toggle(store: Store) -> AnyView {
    let is_shown = store.shows_panel;
    view! {
        <button type="button" class="panel-toggle" aria-pressed=move || is_shown.get().to_string() on:click=move |_| is_shown.set(!is_shown.get_untracked())>
            {if store.mode == Mode::Import { "Columns" } else { "Details" }}
        </button>
    }
    .into_any()
}

pub fn header(store: Store, picker: NodeRef<leptos::html::Input>) -> impl IntoView {
    let has_file = move || store.state().has_file();
    let (is_site, imports) = (store.mode == Mode::Site, store.mode == Mode::Import);
    let import = move || {
        let is_ready = move || store.state().can_download() && store.state().import_obstacle().is_none();
        button_if("Import", "primary", is_ready, move || store.act(State::start_download))
    };
    let actions = move || {
        view! {
            {file_button("Open file", "", true, picker, move |files| store.open(files))}
            <span class="grow"></span>
            {is_site.then(|| view! { <span class="pill" title="This page’s own policy blocks every network request.">"Stays on this device"</span> })}
            <span class="tools">
                {when(has_file, move || panel_toggle(store))}
                {button_if("Undo", "", move || store.state().history.can_undo(), move || store.act(State::undo))}
                {button_if("Redo", "", move || store.state().history.can_redo(), move || store.act(State::redo))}
                {(!imports).then(|| mapping_menu(store))}
                {help_menu(store)}
            </span>
            {imports.then(|| button_if("Cancel", "", move || !store.state().portal.has_imported, move || store.act(State::cancel)))}
            {when(move || has_file() && store.state().joining().is_none(), move || if imports { import() } else { download(store) })}
        }
    };
    view! {
        <div class="header" role=is_site.then_some("banner")>
            {is_site.then(|| view! { <h1>"Fanfold"</h1> })}
            {when(has_file, move || about_file(store))}
            {store.can_edit().then(actions)}
            {(!store.can_edit()).then(|| view! { <span class="grow"></span>{help_menu(store)} })}
        </div>
    }
}
