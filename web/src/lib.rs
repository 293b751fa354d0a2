//! The page. It draws what the engine's worker tells it, and edits the mapping; it reads no data itself.

mod app;
mod controls;
mod dialogs;
mod download;
mod formula;
mod header;
mod host;
mod menus;
mod messages;
mod notices;
mod panels;
mod results;
mod scroller;
mod status;
mod step_forms;
mod store;
mod viewer;
mod welcome;
mod words;

use std::any::Any;

use fanfold_mapping::Mapping;
use wasm_bindgen::prelude::*;

use store::{Mode, Store};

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
        mapping.map(|mapping| self.store.supply_mapping(mapping)).map_err(|error| error.to_string())
    }

    #[wasm_bindgen(js_name = setFile)]
    pub fn set_file(&self, file: Option<web_sys::File>, as_it_is: bool) {
        self.store.supply_file(file, as_it_is);
    }

    #[wasm_bindgen(js_name = setSources)]
    pub fn set_sources(&self, sources: Vec<String>, files: Vec<web_sys::File>) {
        self.store.supply_sources(sources.into_iter().zip(files));
    }

    /// A person wrote these, and only as text would a misspelt key be seen.
    #[wasm_bindgen(js_name = setColumns)]
    pub fn set_columns(&self, json: &str) -> Result<(), String> {
        self.store.supply_columns(serde_json::from_str(json).map_err(|error| format!("columns: {error}"))?)
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, json: &str) {
        self.store.open_link(json);
    }

    pub fn warn(&self, message: &str) {
        self.store.warn(message);
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.store.stop_workers();
    }
}
