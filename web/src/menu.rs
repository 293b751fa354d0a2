//! A button with a sheet of controls that drops from it.

use fanfold_state::State;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::controls::button;
use crate::store::{Dialog, Store};

/// A button, and the sheet that it opens.
#[derive(Clone, Copy)]
pub struct Menu {
    store: Store,
    pub is_open: RwSignal<bool>,
    opener: NodeRef<leptos::html::Button>,
}

impl Menu {
    pub fn new(store: Store) -> Self {
        Self { store, is_open: RwSignal::new(false), opener: NodeRef::new() }
    }

    /// Gives the focus back to its button.
    fn close(self) {
        self.is_open.set(false);
        self.opener.get_untracked().inspect(|opener| drop(opener.focus()));
    }

    /// One that closes the menu.
    pub fn button(
        self,
        label: impl Into<String>,
        class: &'static str,
        press: impl Fn() + Send + Sync + 'static,
    ) -> AnyView {
        button(label, class, move || {
            self.close();
            press();
        })
    }

    pub fn action(self, label: &'static str, action: fn(&mut State)) -> AnyView {
        self.button(label, "", move || self.store.act(action))
    }

    pub fn dialog(self, label: &'static str, dialog: Dialog) -> AnyView {
        self.button(label, "", move || self.store.dialog.set(Some(dialog.clone())))
    }

    pub fn view(self, label: &'static str, content: AnyView) -> AnyView {
        let Self { is_open, opener, store } = self;
        let whole = NodeRef::<leptos::html::Div>::new();
        let leave = move |event: web_sys::FocusEvent| {
            let goes_to = event.related_target().and_then(|target| target.dyn_into::<web_sys::Node>().ok());
            if goes_to.is_some() && whole.get_untracked().is_some_and(|whole| !whole.contains(goes_to.as_ref())) {
                is_open.set(false);
            }
        };
        // A click may move no focus, and a drop may have taken it away.
        let clicks = window_event_listener(leptos::ev::pointerdown, move |event| {
            let is_outside = |whole: &web_sys::HtmlDivElement| !event.composed_path().includes(whole, 0);
            if is_open.get_untracked() && whole.get_untracked().as_ref().is_some_and(is_outside) {
                is_open.set(false);
            }
        });
        on_cleanup(move || clicks.remove());
        let toggle = move |_| {
            store.recall();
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
