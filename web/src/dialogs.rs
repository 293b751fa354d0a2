//! The dialogs that the menus open, and the choice between readings of a layout.

use fanfold_mapping::Mapping;
use leptos::prelude::*;

use crate::controls::{button, button_if, close, modal};
use crate::host::text_file;
use crate::messages::capitalised;
use crate::panels::MEANINGS;
use crate::results::column_menu;
use crate::store::{Column, Purpose, Store};

/// Characters in a link, past which mail and chat programs are apt to cut it.
const LONG_LINK: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    /// With where its button is.
    Column(Column, f64, f64),
    Link,
    Shortcuts,
    Paste,
    Readings,
}

const MOVING: [(&str, &str); 7] = [
    ("Arrows, Home, End", "move in the text"),
    ("Page Up, Page Down", "by a screen"),
    ("Ctrl+← →", "by a field"),
    ("Ctrl+Home, Ctrl+End", "to the first or last line"),
    ("Ctrl+F, Ctrl+G", "find, go to line"),
    ("N", "to the next line with no kind"),
    ("?", "this list"),
];

const EDITING: [(&str, &str); 7] = [
    ("B", "add a boundary, or pick it up"),
    ("← →, then Enter", "move the boundary"),
    ("Shift+← →, then Enter", "make a field"),
    ("Delete", "remove the boundary or the field"),
    ("Ctrl+Z, Ctrl+Shift+Z", "undo, redo"),
    ("← →", "in the tree, fold and unfold"),
    ("Shift+arrows", "in the tree, move a kind of line"),
];

pub fn dialogs(store: Store) -> impl IntoView {
    move || {
        let node = NodeRef::new();
        let done = move || {
            close(node);
            store.dialog.set(None);
        };
        Some(match store.dialog.get()? {
            Dialog::Column(column, left, top) => column_menu(store, (column, left, top), node, done),
            Dialog::Link => modal("Copy link", node, done, untrack(|| link(store, done))),
            Dialog::Paste => modal("Paste a layout", node, done, paste(store, done)),
            Dialog::Readings => modal("Readings of the layout", node, done, readings(store, done)),
            Dialog::Shortcuts => modal("Keyboard shortcuts", node, done, shortcuts(store, done)),
        })
    }
}

fn link(store: Store, done: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let mapping = store.mapping.get();
    let texts = store.with_host(|host| host.texts_in(&mapping.to_json()));
    let made = RwSignal::new(None::<(String, bool)>);
    let copy = move || {
        store.with_host(|host| {
            host.copy_link(&mapping, move |link, is_copied| drop(made.try_set(Some((link, is_copied)))))
        })
    };
    let select = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let outcome = move || {
        let (link, is_copied) = made.get()?;
        let remark = if link.starts_with('#') {
            " This page is a file on your device, so it is only a link’s end: add it to the address of any Fanfold page."
        } else if link.len() > LONG_LINK {
            " It is long, and some mail programs may cut it. A saved mapping is safer."
        } else {
            ""
        };
        Some(view! {
            <p>{if is_copied { "The link is copied." } else { "The browser gives no clipboard here. Copy the link from this box." }}{remark}</p>
            <input type="text" class="link-box" readonly aria-label="Link" prop:value=link on:focus=select />
        })
    };
    view! {
        <h2>"Share this mapping as a link"</h2>
        <p>"The link holds the mapping, and no rows of the file. It does hold these texts, and names and matches may have come from the file:"</p>
        <ul class="texts" tabindex="0" aria-label="Texts in the link">{texts.into_iter().map(|text| view! { <li>{text}</li> }).collect_view()}</ul>
        <div role="status">{outcome}</div>
        <div class="answers">{button("Copy it", "primary", copy)}{button("Close", "", done)}</div>
    }
    .into_any()
}

fn paste(store: Store, done: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let text = RwSignal::new(String::new());
    let read = move || {
        let file = text_file(&text.get_untracked(), "the pasted text");
        done();
        file.inspect(|file| store.load(file, Vec::new(), Purpose::Reading));
    };
    view! {
        <h2>"Paste a layout"</h2>
        <p>"A table of names and positions or widths, from a PDF or a spreadsheet; a COBOL copybook; a SAS, SPSS or Stata setup; or a DataStage schema."</p>
        <textarea class="pasted" aria-label="Layout" rows="12" wrap="off" spellcheck="false" on:input=move |event| text.set(event_target_value(&event))></textarea>
        <div class="answers">{button_if("Use it", "primary", move || !text.read().trim().is_empty(), read)}{button("Close", "", done)}</div>
    }
    .into_any()
}

fn readings(store: Store, done: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let Some((imported, _)) = store.imported.get_value() else { return ().into_any() };
    let reading = |(number, (label, mapping)): (usize, (String, Mapping))| {
        let fields = mapping.records.iter().flat_map(|record| &record.fields).filter(|field| !field.skip);
        let placed = fields
            .filter_map(|field| field.range().map(|range| format!("{} {}–{}", field.name, range.start + 1, range.end)));
        let choose = move || {
            done();
            store.choose_reading(number);
        };
        view! { <li>{button(capitalised(&label), "", choose)}<small>{placed.take(4).collect::<Vec<_>>().join(", ")}</small></li> }
    };
    view! {
        <h2>{format!("The {} can be read in {} ways", imported.kind, imported.readings.len())}</h2>
        <p>"Nothing in the data settles it. Which is meant?"</p>
        <ul class="readings">{imported.readings.into_iter().enumerate().map(reading).collect_view()}</ul>
        <div class="answers">{button("Close", "", done)}</div>
    }
    .into_any()
}

fn shortcuts(store: Store, done: impl Fn() + Send + Sync + 'static) -> AnyView {
    let list = |title: &'static str, keys: Vec<(&'static str, String)>| {
        view! { <h3>{title}</h3><dl>{keys.into_iter().map(|(key, effect)| view! { <dt><kbd>{key}</kbd></dt><dd>{effect}</dd> }).collect_view()}</dl> }
    };
    let owned = |keys: &[(&'static str, &str)]| keys.iter().map(|(key, effect)| (*key, (*effect).to_owned())).collect();
    let meanings = MEANINGS.iter().map(|(_, name, key, _)| (*key, name.to_lowercase())).collect();
    view! {
        <h2>"Keyboard shortcuts"</h2>
        <div class="shortcuts" tabindex="0" role="group" aria-label="Keys">
            <p class="soft">"Tab reaches every control. These keys are for the text under the ruler; on a Mac, ⌘ is Ctrl."</p>
            {list("Moving about", owned(&MOVING))}
            {store.can_edit().then(|| (list("Fields", owned(&EDITING)), list("Saying what a line is", meanings)))}
        </div>
        <div class="answers">{button("Close", "primary", done)}</div>
    }
    .into_any()
}
