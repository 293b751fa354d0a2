//! A box for an expression, which completes the names of columns.

use fanfold_mapping::expression::{is_word, quoted_name};
use fanfold_state::Columns;
use leptos::prelude::*;
use web_sys::{HtmlTextAreaElement, KeyboardEvent};

const OFFERED: usize = 8;

/// The start of a name that stands before the caret, with any opening quote. None within a text.
fn half_typed(before: &str) -> Option<&str> {
    let mut open = None;
    for (at, character) in before.char_indices().filter(|(_, character)| matches!(character, '\'' | '"')) {
        open = open.map_or(Some((at, character)), |(_, quote)| open.filter(|_| quote != character));
    }
    match open {
        Some((at, quote)) => (quote == '"').then(|| &before[at..]),
        None => Some(&before[before.trim_end_matches(is_word).len()..]),
    }
}

pub fn formula_box(
    label: String,
    hint: &'static str,
    value: Memo<String>,
    columns: Memo<Columns>,
    enter: Callback<String>,
) -> AnyView {
    let node = NodeRef::<leptos::html::Textarea>::new();
    // None while the box is not in use.
    let typed = RwSignal::new(None::<String>);
    let caret = |area: &HtmlTextAreaElement| area.selection_start().ok().flatten().unwrap_or(0);
    let look = move || {
        let Some(area) = node.get_untracked() else { return };
        let before: Vec<u16> = area.value().encode_utf16().take(caret(&area) as usize).collect();
        typed.set(half_typed(&String::from_utf16_lossy(&before)).map(String::from));
    };
    let offers = Memo::new(move |_| {
        // After a whole formula no name is being typed, and the list would only be in the way.
        let Some(typed) = typed.get().filter(|typed| !typed.is_empty() || value.read().is_empty()) else {
            return Vec::new();
        };
        let (start, names) =
            (typed.trim_start_matches('"').to_lowercase(), columns.get().into_iter().map(|(name, _)| name));
        names
            .filter(|name| name.to_lowercase().starts_with(&start) && quoted_name(name) != typed)
            .take(OFFERED)
            .collect()
    });
    let complete = move |name: &str| {
        let (Some(area), Some(typed)) = (node.get_untracked(), typed.get_untracked()) else { return };
        let (name, end) = (quoted_name(name), caret(&area));
        let start = end - typed.encode_utf16().count() as u32;
        let after = start + name.encode_utf16().count() as u32;
        let _ = area.set_range_text_with_start_and_end(&name, start, end).and(area.set_selection_range(after, after));
        look();
    };
    let commit = move || {
        let text = node.try_get_untracked().flatten().map(|area| area.value());
        text.filter(|text| value.try_get_untracked().is_some_and(|value| value != *text))
            .map(|text| enter.try_run(text));
    };
    let key = move |event: KeyboardEvent| {
        let first = offers
            .get_untracked()
            .into_iter()
            .next()
            .filter(|_| typed.get_untracked().is_some_and(|typed| !typed.is_empty()));
        match (event.key().as_str(), first) {
            _ if event.shift_key() || event.is_composing() => return,
            ("Tab", Some(name)) => complete(&name),
            ("Enter", _) => {
                typed.set(None);
                commit();
            }
            ("Escape", _) => typed.set(None),
            _ => return,
        }
        event.prevent_default();
    };
    let moved = move |event: KeyboardEvent| {
        if event.key().starts_with("Arrow") {
            look();
        }
    };
    let leave = move |_| {
        typed.try_set(None);
        commit();
    };
    let offer = move |name: String| {
        let label = name.clone();
        // The box keeps the focus, and its caret.
        view! { <button type="button" tabindex="-1" on:mousedown=|event| event.prevent_default() on:click=move |_| complete(&name)>{label}</button> }
    };
    view! {
        <div class="formula">
            <textarea rows="1" node_ref=node aria-label=label title="Tab completes a column’s name. Enter applies the formula." placeholder=hint spellcheck="false" prop:value=value
                on:input=move |_| look() on:click=move |_| look() on:keyup=moved on:keydown=key on:blur=leave></textarea>
            <div class="offers" role="status" aria-label="Columns that fit">{move || offers.get().into_iter().map(offer).collect_view()}</div>
        </div>
    }
    .into_any()
}
