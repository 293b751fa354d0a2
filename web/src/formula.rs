//! A box for an expression, which completes names, lists Excel's functions, and is tried as it is typed.

use std::time::Duration;

use fanfold_mapping::expression::{EXCEL_FUNCTIONS, ExcelFunction, bracketed_name, is_excel, is_word, quoted_name};
use fanfold_state::Columns;
use leptos::prelude::*;
use web_sys::{HtmlTextAreaElement, KeyboardEvent};

use crate::controls::when;

const OFFERED: usize = 8;
/// The pause in typing after which a formula is tried.
const PAUSE: Duration = Duration::from_millis(500);

/// The start of a name that stands before the caret, with any opening mark. None within a text.
fn half_typed(before: &str) -> Option<&str> {
    let (of_text, of_name) = if is_excel(before) { ('"', ['[', ']']) } else { ('\'', ['"'; 2]) };
    let mut open = None;
    for (at, character) in before.char_indices() {
        open = match open {
            Some((_, closing)) => open.filter(|_| character != closing),
            None if character == of_text => Some((at, of_text)),
            None => (character == of_name[0]).then_some((at, of_name[1])),
        };
    }
    match open {
        Some((at, closing)) => (closing != of_text).then(|| &before[at..]),
        None => Some(&before[before.trim_end_matches(is_word).len()..]),
    }
}

/// Each as it is shown, and as it is written.
fn offers_for(before: &str, columns: &Columns) -> Vec<(String, String)> {
    // After a whole formula no name is being typed, and the list would only be in the way.
    let Some(typed) = half_typed(before).filter(|typed| !typed.is_empty() || ["", "="].contains(&before.trim())) else {
        return Vec::new();
    };
    let (start, written) = (
        typed.trim_start_matches(['"', '[']).to_lowercase(),
        if is_excel(before) { bracketed_name } else { quoted_name },
    );
    let columns = columns.iter().map(|(name, _)| (name.clone(), written(name)));
    let functions = EXCEL_FUNCTIONS.iter().filter(|_| is_excel(before) && typed.starts_with(char::is_alphabetic));
    let all = columns.chain(functions.map(|function| (format!("{}()", function.name), format!("{}(", function.name))));
    all.filter(|(name, written)| name.to_lowercase().starts_with(&start) && written != typed).take(OFFERED).collect()
}

pub fn formula_box(label: String, value: Memo<String>, columns: Memo<Columns>, enter: Callback<String>) -> AnyView {
    let node = NodeRef::<leptos::html::Textarea>::new();
    // What stands before the caret. None while the box is not in use.
    let before = RwSignal::new(None::<String>);
    let caret = |area: &HtmlTextAreaElement| area.selection_start().ok().flatten().unwrap_or(0);
    let look = move || {
        let Some(area) = node.get_untracked() else { return };
        let units: Vec<u16> = area.value().encode_utf16().take(caret(&area) as usize).collect();
        before.set(Some(String::from_utf16_lossy(&units)));
    };
    let offers = Memo::new(move |_| before.get().map_or(Vec::new(), |before| offers_for(&before, &columns.read())));
    let commit = move || {
        let text = node.try_get_untracked().flatten().map(|area| area.value());
        text.filter(|text| value.try_get_untracked().is_some_and(|value| value != *text))
            .map(|text| enter.try_run(text));
    };
    let timer = StoredValue::new(None::<TimeoutHandle>);
    let changed = move || {
        look();
        timer.get_value().inspect(TimeoutHandle::clear);
        timer.set_value(set_timeout_with_handle(commit, PAUSE).ok());
    };
    let typed =
        move || before.with_untracked(|before| half_typed(before.as_ref()?).map(String::from)).unwrap_or_default();
    let complete = move |written: &str| {
        let Some(area) = node.get_untracked() else { return };
        let end = if before.read_untracked().is_some() { caret(&area) } else { area.text_length() };
        let start = end - typed().encode_utf16().count() as u32;
        let after = start + written.encode_utf16().count() as u32;
        let _ = area
            .set_range_text_with_start_and_end(written, start, end)
            .and(area.set_selection_range(after, after))
            .and(area.focus());
        changed();
    };
    let key = move |event: KeyboardEvent| {
        let first = offers.get_untracked().into_iter().next().filter(|_| !typed().is_empty());
        match (event.key().as_str(), first) {
            _ if event.shift_key() || event.is_composing() => return,
            ("Tab", Some((_, written))) => complete(&written),
            ("Enter", _) => {
                before.set(None);
                commit();
            }
            ("Escape", _) => before.set(None),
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
        before.try_set(None);
        commit();
    };
    // The box keeps the focus, and its caret.
    let offer = move |(name, written): (String, String)| {
        view! { <button type="button" tabindex="-1" on:mousedown=|event| event.prevent_default() on:click=move |_| complete(&written)>{name}</button> }
    };
    let function = move |ExcelFunction { name, takes, gives }: &'static ExcelFunction| {
        view! {
            <li>
                <button type="button" class="link" on:mousedown=|event| event.prevent_default() on:click=move |_| complete(&format!("{name}("))>{format!("{name}({takes})")}</button>
                " "{*gives}
            </li>
        }
    };
    let functions = move || {
        view! { <details class="functions"><summary>"Functions"</summary><ul>{EXCEL_FUNCTIONS.iter().map(function).collect_view()}</ul></details> }.into_any()
    };
    view! {
        <div class="formula">
            <textarea rows="1" node_ref=node aria-label=label title="Write it as in Excel, with each column in square brackets. Tab completes a name." placeholder="=[Quantity]*[Price]" spellcheck="false" prop:value=value
                on:input=move |_| changed() on:click=move |_| look() on:keyup=moved on:keydown=key on:blur=leave></textarea>
            <div class="offers" role="status" aria-label="Names that fit">{move || offers.get().into_iter().map(offer).collect_view()}</div>
        </div>
        {when(move || is_excel(&value.read()), functions)}
    }
    .into_any()
}
