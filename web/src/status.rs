//! The bottom bar: the rows, the totals, what is open, the account of every line, and what is under the cursor.

use fanfold_protocol::{Summary, plural, thousands};
use fanfold_state::messages::advice;
use fanfold_state::{Mode, State, Tab};
use leptos::prelude::*;

use crate::controls::button;
use crate::store::Store;

pub fn status(store: Store) -> impl IntoView {
    let to = move |tab: Tab, label: String| button(label, "link bad", move || store.act(|state| state.show_tab(tab)));
    let summary = |state: &State| {
        let checked = &state.seen.checked;
        (checked.summary.lines > 0 || checked.done).then(|| (checked.summary.clone(), remark(state)))
    };
    let account = move |found: Option<(Summary, Option<String>)>| {
        let (summary, remark) = found?;
        let accounts: String =
            summary.accounts().iter().map(|(count, fate)| format!("{} {fate} + ", thousands(*count))).collect();
        let rejected = format!("{} rejected", thousands(summary.rejected));
        let totals = summary.totals().map(|totals| {
            if summary.totals_agreed < summary.totals_checked {
                to(Tab::Problems, totals)
            } else {
                view! { <span class="good">{totals}</span> }.into_any()
            }
        });
        Some(view! {
            <span>
                <span class="fates"><b>{plural(summary.lines, "line")}</b>" = "{accounts}</span>
                {if summary.rejected > 0 { to(Tab::Problems, rejected) } else { rejected.into_any() }}
            </span>
            {remark.map(|remark| view! { <span>{remark}</span> })}
            {totals}
        })
    };
    let files = |state: &State| {
        Some((state.files.len() as u64, state.batch.with_problems(), state.batch.is_current))
            .filter(|(count, ..)| *count > 1)
    };
    let of_files = move |files: Option<(u64, usize, bool)>| {
        let (count, bad, is_current) = files?;
        let verdict = match (bad, is_current) {
            (_, false) => "not all checked yet".into(),
            (0, _) => "none has problems".into(),
            (1, _) => "1 has problems".into(),
            (bad, _) => format!("{bad} have problems"),
        };
        let class = if bad > 0 { "link bad" } else { "link" };
        Some(button(format!("{}: {verdict}", plural(count, "file")), class, move || {
            store.act(|state| state.show_tab(Tab::Files))
        }))
    };
    let asked = |count: usize| (count > 0).then(|| view! { <b class="asked">{plural(count as u64, "question")}</b> });
    view! {
        <div class="footer" role=(store.mode == Mode::Site).then_some("contentinfo")>
            {store.show(files, of_files)}
            <div class="account" role="status" aria-label="Account of lines" aria-busy=move || store.state().is_busy().to_string()>
                {store.show(summary, account)}
                {store.show(after_reading, |words| words.map(|(words, is_bad)| view! { <span class:bad=is_bad>{words}</span> }))}
            </div>
            {store.show(|state| state.questions().len(), asked)}
            <span class="grow"></span>
            <span class="place" role="status" aria-label="Cursor">{store.watch(place)}</span>
            <span class="unseen" role="status" aria-label="Under the cursor">{store.watch(under_cursor)}</span>
        </div>
    }
}

fn remark(state: &State) -> Option<String> {
    let (checked, size) = (&state.seen.checked, state.file.as_ref().map_or(0, |file| file.unpacked_size));
    if !checked.done {
        Some(format!("so far · checking, {}%", checked.bytes_read * 100 / size.max(1)))
    } else if state.unreadable().is_some() {
        Some("before the line that cannot be read".into())
    } else {
        checked.summary.stopped_early.then(|| "stopped at the row limit".into())
    }
}

/// With whether it is bad news.
fn after_reading(state: &State) -> Option<(String, bool)> {
    match state.seen.trial.rejected() {
        Some(0) => None,
        Some(count) => Some((format!("{} rejected after reading", plural(count, "row")), true)),
        None => state.mapping.has_steps().then(|| ("before the steps".into(), false)),
    }
}

fn place(state: &State) -> String {
    if state.awaits_guess() {
        return "Guessing the columns…".into();
    } else if state.focus.boundary.is_some() {
        return "Drag the boundary or press ← →. Delete removes it.".into();
    }
    let cursor = state.cursor;
    let line = state.seen.lines.get(cursor.index).map(|line| match state.number_shown(cursor.index, line.number) {
        0 => "added line".into(),
        number => format!("line {}", thousands(number)),
    });
    let position = cursor.selection().map_or(format!("position {}", cursor.position + 1), |range| {
        format!("positions {}–{} ({})", range.start + 1, range.end, range.len())
    });
    let bytes = state.seen.probed.as_ref().map(|(offset, bytes)| {
        let hex: Vec<String> = bytes.iter().map(|byte| format!("0x{byte:02X}")).collect();
        format!("byte{} {} at offset {}", if bytes.len() > 1 { "s" } else { "" }, hex.join(" "), thousands(*offset))
    });
    [line, Some(position), bytes].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// What the viewer shows by place and colour, in words for a screen reader.
fn under_cursor(state: &State) -> Option<String> {
    let cursor = state.cursor;
    let spot = state.spot_at(cursor.index, cursor.position);
    let positions = cursor.selection().or_else(|| state.positions_of(spot?)).unwrap_or(0..u32::MAX);
    let reading = state.seen.readings.get(cursor.index)?;
    let stored = reading.binary.iter().find(|value| value.positions == positions).map(|value| value.value.clone());
    let names = reading.record_type.and_then(|record_type| state.mapping.record(record_type)).map(|record| {
        let field = spot.and_then(|(.., place)| record.fields.get(place));
        field.map_or(format!("{}: ", record.name), |field| format!("{}, {}: ", record.name, field.name))
    });
    let text = stored.unwrap_or_else(|| state.text_at(cursor.index, positions).trim().into());
    let reject = reading.reason.as_ref().map_or(String::new(), |reason| format!(". Rejected: {}", advice(reason)));
    Some(format!("{}{text}{reject}", names.unwrap_or_default()))
}
