//! The Mapping and Help menus.

use fanfold_mapping::{Input, Mapping};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::controls::{button, choice, file_button, icon_button, text_box, when};
use crate::dialogs::Dialog;
use crate::store::{Mode, Purpose, Store};

/// Closes a menu, and gives the focus back to its button.
#[derive(Clone, Copy)]
struct Menu {
    store: Store,
    is_open: RwSignal<bool>,
    opener: NodeRef<leptos::html::Button>,
}

impl Menu {
    fn new(store: Store) -> Self {
        Self { store, is_open: RwSignal::new(false), opener: NodeRef::new() }
    }

    fn close(self) {
        self.is_open.set(false);
        self.opener.get_untracked().inspect(|opener| drop(opener.focus()));
    }

    fn action(
        self,
        label: impl Into<String>,
        class: &'static str,
        act: impl Fn(Store) + Send + Sync + 'static,
    ) -> AnyView {
        button(label, class, move || {
            self.close();
            act(self.store);
        })
    }

    fn view(self, label: &'static str, content: AnyView) -> AnyView {
        let Self { is_open, opener, store } = self;
        let whole = NodeRef::<leptos::html::Div>::new();
        let leave = move |event: web_sys::FocusEvent| {
            let goes_to = event.related_target().and_then(|target| target.dyn_into::<web_sys::Node>().ok());
            if goes_to.is_some() && whole.get_untracked().is_some_and(|whole| !whole.contains(goes_to.as_ref())) {
                is_open.set(false);
            }
        };
        let toggle = move |_| {
            // Another tab may have kept a mapping meanwhile.
            store.recall_saved();
            is_open.update(|open| *open = !*open);
        };
        view! {
            <div class="menu" node_ref=whole on:focusout=leave on:keydown=move |event| if event.key() == "Escape" { self.close() }>
                <button type="button" class="opens" node_ref=opener aria-expanded=move || is_open.get().to_string() on:click=toggle>{label}</button>
                <div class="sheet" tabindex="-1" hidden=move || !is_open.get()>{content}</div>
            </div>
        }
        .into_any()
    }
}

pub fn mapping_menu(store: Store) -> AnyView {
    let menu = Menu::new(store);
    let load = move |files: Vec<_>| {
        files.iter().for_each(|file| store.load(file, Vec::new(), Purpose::Reading));
        menu.is_open.set(false);
    };
    let start_empty = |store: Store| {
        store.edit(|mapping| {
            *mapping =
                Mapping { input: Input { delimiter: None, ..mapping.input.without_head() }, ..Mapping::default() }
        });
        store.notice.set(None);
    };
    let for_file = move || {
        view! { {menu.action("Guess afresh", "", Store::guess_afresh)}{menu.action("Start empty", "", start_empty)} }
            .into_any()
    };
    let exports = move || {
        let export = |label, is_for_print| menu.action(label, "", move |store| store.export_layout(is_for_print));
        vec![export("Save as schema", false), export("Save to print", true)].into_any()
    };
    let is_site = store.mode == Mode::Site;
    let name = move || store.mapping.with(|mapping| mapping.name.clone());
    let content = view! {
        <span aria-hidden="true">{if is_site { "Name it, to keep it in this browser" } else { "Name" }}</span>
        {text_box("Mapping name", "Monthly invoices", name, move |name| store.name_mapping(&name))}
        <span aria-hidden="true">"Notes"</span>
        <textarea
            aria-label="Notes"
            rows="2"
            prop:value=move || store.mapping.with(|mapping| mapping.notes.clone())
            on:change=move |event| store.edit(|mapping| mapping.notes = event_target_value(&event))
        ></textarea>
        <div class="pairs">
            {menu.action("Save mapping", "", Store::save_mapping)}
            {file_button("Load mapping", "", false, NodeRef::new(), load)}
            {when(move || store.has_file(), for_file)}
            {is_site.then(|| menu.action("Copy link", "", |store| store.dialog.set(Some(Dialog::Link))))}
        </div>
        <span aria-hidden="true">"Layouts: copybooks, SAS, SPSS, tables …"</span>
        <div class="pairs">
            {menu.action("Paste a layout", "", |store| store.dialog.set(Some(Dialog::Paste)))}
            {when(move || !store.mapping.read().records.is_empty(), exports)}
        </div>
        {is_site.then(|| saved(menu))}
    };
    menu.view("Mapping", content.into_any())
}

fn saved(menu: Menu) -> impl IntoView {
    let store = menu.store;
    let entry = move |saved: Mapping| {
        let (name, forgotten, used) = (saved.name.clone(), saved.name.clone(), saved.clone());
        let is_changed = move || store.mapping.with(|mapping| mapping.name == saved.name && *mapping != saved);
        view! {
            <li>
                {menu.action(name.clone(), "link", move |store| store.take_up(used.clone()))}
                {when(is_changed, move || button("Keep changes", "", move || store.keep_by_name()))}
                {icon_button("×", format!("Forget {name}"), move || store.forget_named(&forgotten))}
            </li>
        }
    };
    let is_unkept = move || {
        store.mapping.with(|mapping| {
            !mapping.name.is_empty() && store.saved.with(|saved| saved.iter().all(|other| other.name != mapping.name))
        })
    };
    view! {
        {when(is_unkept, move || button("Keep it in this browser", "", move || store.keep_by_name()))}
        {when(move || !store.saved.read().is_empty(), move || view! {
            <span aria-hidden="true">"Kept in this browser"</span>
            <ul class="saved" aria-label="Kept in this browser">{move || store.saved.get().into_iter().map(entry).collect_view()}</ul>
        }.into_any())}
    }
}

pub fn help_menu(store: Store) -> AnyView {
    let menu = Menu::new(store);
    let shortcuts = move |store: Store| store.dialog.set(Some(Dialog::Shortcuts));
    if store.mode != Mode::Site {
        return icon_button("?", "Keyboard shortcuts".into(), move || shortcuts(store));
    }
    let theme = RwSignal::new(store.theme());
    let themes =
        [("", "the system’s"), ("light", "light"), ("dark", "dark")].map(|(scheme, name)| (scheme.to_owned(), name));
    let set_theme = move |scheme: String| {
        store.set_theme(&scheme);
        theme.set(scheme);
    };
    let content = view! {
        {menu.action("Keyboard shortcuts", "", shortcuts)}
        {menu.action("Save an offline copy", "", |store| store.with_host(|host| host.save_offline_copy()))}
        <small>"This page as one file, with none of your data or mappings. It works with no network."</small>
        {choice("Theme", &themes, move || theme.get(), set_theme)}
    };
    menu.view("Help", content.into_any())
}
