//! The dialogs that the menus open, and the choice between readings of a layout.

use fanfold_mapping::Mapping;
use fanfold_protocol::Imported;
use fanfold_state::LoadPurpose;
use fanfold_state::messages::capitalised;
use leptos::prelude::*;

use crate::controls::{button, button_if, close, modal};
use crate::help::{manual, shortcuts};
use crate::host::file_of;
use crate::results::column_menu;
use crate::store::{Dialog, Store};

/// Characters in a link, past which mail and chat programs are apt to cut it.
const LONG_LINK: usize = 2000;

pub fn dialogs(store: Store) -> impl IntoView {
    let choice = store.show(
        |state| state.readings_to_choose().cloned(),
        move |imported| imported.map(|imported| readings(store, imported)),
    );
    let opened = move || {
        let node = NodeRef::new();
        let done = move || {
            close(node);
            store.dialog.set(None);
        };
        Some(match store.dialog.get()? {
            Dialog::Column(column, left, top) => column_menu(store, (column, left, top), node, done),
            Dialog::Link => modal("Copy link", node, done, untrack(|| link(store, done))),
            Dialog::Paste => modal("Paste a layout", node, done, paste(store, done)),
            Dialog::Manual => modal("How to", node, done, manual(done)),
            Dialog::Shortcuts => modal("Keyboard shortcuts", node, done, shortcuts(store, done)),
        })
    };
    (choice, opened)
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
    let has_text = move || !text.read().trim().is_empty();
    let read = move |purpose| {
        let file = file_of(text.get_untracked().as_bytes(), "the pasted text");
        done();
        if let Some(file) = file {
            store.act(|state| state.load(file, Vec::new(), purpose));
        }
    };
    let line_type =
        untrack(|| store.with_record(|record| record.name.clone()).filter(|_| !store.mapping.read().is_flat()));
    let for_line_type = line_type.map(|name| {
        button_if(format!("Use it for “{name}” only"), "", has_text, move || read(LoadPurpose::LineType))
    });
    view! {
        <h2>"Paste a layout"</h2>
        <p>"Tables of names and positions or widths, from a PDF or a spreadsheet; a COBOL copybook; a SAS, SPSS or Stata setup; or a DataStage schema."</p>
        <textarea class="pasted" aria-label="Layout" rows="12" wrap="off" spellcheck="false" on:input=move |event| text.set(event_target_value(&event))></textarea>
        <div class="answers">{button_if("Use it", "primary", has_text, move || read(LoadPurpose::Reading))}{for_line_type}{button("Close", "", done)}</div>
    }
    .into_any()
}

fn readings(store: Store, imported: Imported) -> AnyView {
    let node = NodeRef::new();
    let choose = move |number: Option<usize>| {
        close(node);
        store.act(|state| state.choose_reading(number));
    };
    let reading = |(number, (label, mapping)): (usize, (String, Mapping))| {
        let fields = mapping.records.iter().flat_map(|record| &record.fields).filter(|field| !field.skip);
        let placed = fields
            .filter_map(|field| field.range().map(|range| format!("{} {}–{}", field.name, range.start + 1, range.end)));
        view! { <li>{button(capitalised(&label), "", move || choose(Some(number)))}<small>{placed.take(4).collect::<Vec<_>>().join(", ")}</small></li> }
    };
    let content = view! {
        <h2>{format!("The {} can be read in {} ways", imported.kind, imported.readings.len())}</h2>
        <p>"Nothing in the data settles it. Which is meant?"</p>
        <ul class="readings">{imported.readings.into_iter().enumerate().map(reading).collect_view()}</ul>
        <div class="answers">{button("Close", "", move || choose(None))}</div>
    };
    modal("Readings of the layout", node, move || choose(None), content.into_any())
}
