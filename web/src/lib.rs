//! The page. It draws what the engine's worker tells it, and edits the mapping; it reads no data itself.

mod app;
mod controls;
mod download;
mod header;
mod host;
mod notices;
mod panels;
mod results;
mod scroller;
mod status;
mod store;
mod viewer;
mod welcome;

use wasm_bindgen::prelude::*;

/// Draws the app inside `parent`, which may stand in a shadow root.
#[wasm_bindgen]
pub fn mount(parent: web_sys::HtmlElement, host: host::Host) {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to(parent, move || app::app(store::Store::new(host))).forget();
}
