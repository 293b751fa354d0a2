//! The Mapping and Help menus.

use fanfold_state::{LoadPurpose, Mode, State};
use leptos::prelude::*;

use crate::controls::{choice, file_button, text_box, when};
use crate::help::start_tour;
use crate::kept;
use crate::menu::Menu;
use crate::store::{Dialog, Store};

const THEME: &str = "theme";

pub fn mapping_menu(store: Store) -> AnyView {
    let menu = Menu::new(store);
    let load = move |files: Vec<_>| {
        files.into_iter().for_each(|file| store.act(|state| state.load(file, Vec::new(), LoadPurpose::Reading)));
        menu.is_open.set(false);
    };
    let for_file = move || {
        vec![menu.action("Guess afresh", State::guess_afresh), menu.action("Start empty", State::start_empty)]
            .into_any()
    };
    let exports = move || {
        let schema = menu.action("Save as schema", |state| state.export_layout(false));
        vec![schema, menu.action("Save to print", |state| state.export_layout(true))].into_any()
    };
    let is_site = store.mode == Mode::Site;
    let name = move || store.mapping.read().name.clone();
    let content = view! {
        <span aria-hidden="true">{if is_site { "Name it, to keep it in this browser" } else { "Name" }}</span>
        {text_box("Mapping name", "Monthly invoices", name, move |name| store.act(|state| state.name_mapping(&name)))}
        <span aria-hidden="true">"Notes"</span>
        <textarea
            aria-label="Notes"
            rows="2"
            prop:value=store.watch(|state| state.mapping.notes.clone())
            on:change=move |event| store.act(|state| state.edit(|mapping| mapping.notes = event_target_value(&event)))
        ></textarea>
        <div class="pairs">
            {menu.action("Save mapping", State::save_mapping)}
            {file_button("Load mapping", "", false, NodeRef::new(), load)}
            {store.when(State::has_file, for_file)}
            {is_site.then(|| menu.dialog("Copy link", Dialog::Link))}
        </div>
        <span aria-hidden="true">"Layouts: copybooks, SAS, SPSS, tables …"</span>
        <div class="pairs">
            {menu.dialog("Paste a layout", Dialog::Paste)}
            {when(move || !store.mapping.read().records.is_empty(), exports)}
        </div>
        {is_site.then(|| vec![kept::named(store, menu), kept::earlier(store, menu)])}
    };
    menu.view("Mapping", content.into_any())
}

/// The site's colour scheme, which is empty for the system's.
fn theme(store: Store) -> AnyView {
    let stored = store.with_host(|host| host.all_stored()).into_iter().find(|(key, _)| key == THEME);
    let theme = RwSignal::new(stored.map(|(_, scheme)| scheme).unwrap_or_default());
    store.with_host(|host| host.show_theme(&theme.read_untracked()));
    let themes =
        [("", "the system’s"), ("light", "light"), ("dark", "dark")].map(|(scheme, name)| (scheme.to_owned(), name));
    let set_theme = move |scheme: String| {
        store.with_host(|host| {
            host.store(THEME, Some(scheme.as_str()).filter(|scheme| !scheme.is_empty()));
            host.show_theme(&scheme);
        });
        theme.set(scheme);
    };
    choice("Theme", &themes, move || theme.get(), set_theme)
}

pub fn help_menu(store: Store) -> AnyView {
    let menu = Menu::new(store);
    let of_site = move || {
        view! {
            {menu.button("Take the tour", "", move || start_tour(store))}
            {menu.button("Save an offline copy", "", move || store.with_host(|host| host.save_offline_copy()))}
            <small>"This page as one file, with none of your data or mappings. It works with no network."</small>
            {theme(store)}
        }
    };
    let content = view! {
        {store.can_edit().then(|| menu.dialog("How to …", Dialog::Manual))}
        {menu.dialog("Keyboard shortcuts", Dialog::Shortcuts)}
        {(store.mode == Mode::Site).then(of_site)}
    };
    menu.view("Help", content.into_any())
}
