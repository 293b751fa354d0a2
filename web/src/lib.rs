//! The page's views. They draw the state of `fanfold-state`, and turn clicks and keys into its methods.
//!
//! The whole state is one signal, in `store`. A view reads it through a memo, so that it is drawn again only when its
//! own part has changed. One that reads the signal itself is rebuilt on every action, and its controls lose the focus.
//!
//! The page has a budget of size, and Leptos makes new code for each type of view and closure. So views are functions
//! that mostly return `AnyView`, and a generic control hands its work to a plain function at once.

mod app;
mod colours;
mod column_pickers;
mod controls;
mod dialogs;
mod download;
mod field_form;
mod formula;
mod header;
mod help;
mod host;
mod kept;
mod lens;
mod menu;
mod menus;
mod notices;
mod option_names;
mod panels;
mod problem_card;
mod questions;
mod results;
mod samples;
mod scroller;
mod status;
mod step_forms;
mod store;
mod viewer;
mod welcome;
mod words;

use std::any::Any;

use fanfold_mapping::Mapping;
use fanfold_state::Mode;
use wasm_bindgen::prelude::*;

use host::wrapped;
use store::Store;

/// The mounted app. Freeing it takes it off the page and ends its workers.
#[wasm_bindgen]
pub struct App {
    store: Store,
    _mounted: Box<dyn Any>,
}

/// Draws the app inside `parent`, which may stand in a shadow root.
#[wasm_bindgen]
pub fn mount(parent: web_sys::HtmlElement, host: host::Host, mode: &str) -> App {
    console_error_panic_hook::set_once();
    let mode = match mode {
        "site" => Mode::Site,
        "preview" => Mode::Preview,
        "import" => Mode::Import,
        _ => Mode::Edit,
    };
    let made = std::rc::Rc::new(std::cell::Cell::new(None));
    let mounted = leptos::mount::mount_to(parent, {
        let made = made.clone();
        move || {
            let store = Store::new(host, mode);
            made.set(Some(store));
            app::app(store)
        }
    });
    App { store: made.get().expect("the view is built at once"), _mounted: Box::new(mounted) }
}

#[wasm_bindgen]
impl App {
    #[wasm_bindgen(js_name = setMapping)]
    pub fn set_mapping(&self, json: &str) -> Result<(), String> {
        let mapping = (json != "null").then(|| Mapping::from_draft_json(json)).transpose();
        mapping.map(|mapping| self.store.act(|state| state.supply_mapping(mapping))).map_err(|error| error.to_string())
    }

    #[wasm_bindgen(js_name = setFile)]
    pub fn set_file(&self, file: Option<web_sys::File>, as_it_is: bool) {
        self.store.act(|state| state.supply_file(file.map(wrapped), as_it_is));
    }

    #[wasm_bindgen(js_name = setSources)]
    pub fn set_sources(&self, sources: Vec<String>, files: Vec<web_sys::File>) {
        self.store.act(|state| state.supply_sources(sources.into_iter().zip(files.into_iter().map(wrapped))));
    }

    /// A person wrote these, and only as text would a misspelt key be seen.
    #[wasm_bindgen(js_name = setColumns)]
    pub fn set_columns(&self, json: &str) -> Result<(), String> {
        let (columns, mut outcome) = (serde_json::from_str(json).map_err(|error| format!("columns: {error}"))?, Ok(()));
        self.store.act(|state| outcome = state.supply_columns(columns));
        outcome
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, json: &str) {
        self.store.act(|state| state.open_link(json));
    }

    pub fn warn(&self, message: &str) {
        self.store.act(|state| state.warn(message));
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.store.stop_workers();
    }
}
