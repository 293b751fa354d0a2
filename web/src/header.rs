//! The top bar: the files, undo, the menus, and the download or the import.

use fanfold_mapping::Format;
use fanfold_protocol::plural;
use leptos::prelude::*;

use crate::controls::{button, button_if, file_button, named, select_box, when};
use crate::menus::{help_menu, mapping_menu};
use crate::store::{Mode, Side, Store};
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
    let facts = move || {
        let size = store.file.with(|file| file.as_ref().map(|file| size_in_words(file.size)));
        let lines = store
            .seen
            .extent
            .with(|extent| (extent.done && extent.failure.is_none()).then(|| plural(extent.lines, "line")));
        let pages = store
            .seen
            .checked
            .with(|checked| (checked.done && checked.summary.pages > 1).then(|| plural(checked.summary.pages, "page")));
        [size, lines, pages].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    };
    let name = move || match store.file_names.get().as_slice() {
        [only] => view! { <b class="file-name" title=only.clone()>{only.clone()}</b> }.into_any(),
        all => {
            let options: Vec<_> = all
                .iter()
                .enumerate()
                .map(|(place, name)| (place, format!("{name} ({} of {})", place + 1, all.len())))
                .collect();
            select_box(
                "File shown",
                move || options.clone(),
                move || store.shown_file.get(),
                move |place| store.show_file(place),
            )
        }
    };
    view! { {name}<small class="file-facts">{facts}</small> }.into_any()
}

fn download(store: Store) -> AnyView {
    let format = move || store.mapping.with(|mapping| (mapping.output.format, mapping.output.is_for_excel()));
    let set_format = move |(format, is_for_excel): (Format, bool)| match (format, is_for_excel) {
        (_, true) => store.edit_output(None, |output| output.set_for_excel()),
        (Format::Csv, _) if store.mapping.with_untracked(|mapping| mapping.output.is_for_excel()) => {
            store.edit_output(None, |output| (output.bom, output.line_end) = (false, None));
        }
        _ => store.set_format(format),
    };
    view! {
        {select_box("Format", || named(&FORMATS), format, set_format)}
        {button_if("Download", "primary", move || store.can_download(), move || store.start_download())}
    }
    .into_any()
}

/// Where there is room for one panel only, this shows or hides one.
fn side_toggle(store: Store, side: Side, label: &'static str) -> impl IntoView {
    let is_shown = move || store.side.get() == Some(side);
    view! {
        <button type="button" class="side-toggle" aria-pressed=move || is_shown().to_string() on:click=move |_| store.side.set((!untrack(is_shown)).then_some(side))>
            {label}
        </button>
    }
}

pub fn header(store: Store, picker: NodeRef<leptos::html::Input>) -> impl IntoView {
    let has_file = move || store.has_file();
    let (is_site, imports) = (store.mode == Mode::Site, store.mode == Mode::Import);
    let toggles = move || {
        view! { {side_toggle(store, Side::Left, if imports { "Columns" } else { "Settings" })}{side_toggle(store, Side::Right, "Details")} }.into_any()
    };
    let import = move || {
        let is_ready = move || store.can_download() && store.import_obstacle().is_none();
        button_if("Import", "primary", is_ready, move || store.start_download())
    };
    let actions = move || {
        view! {
            {file_button("Open file", "", true, picker, move |files| store.open_all(files))}
            <span class="grow"></span>
            {is_site.then(|| view! { <span class="pill" title="This page’s own policy blocks every network request.">"Stays on this device"</span> })}
            <span class="tools">
                {when(has_file, toggles)}
                {button_if("Undo", "", move || store.history.with(|history| history.can_undo()), move || store.undo())}
                {button_if("Redo", "", move || store.history.with(|history| history.can_redo()), move || store.redo())}
                {(!imports).then(|| mapping_menu(store))}
                {help_menu(store)}
            </span>
            {imports.then(|| button("Cancel", "", move || store.cancel()))}
            {when(move || has_file() && store.joining.read().is_none(), move || if imports { import() } else { download(store) })}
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
