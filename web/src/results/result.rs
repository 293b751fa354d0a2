//! What the steps give: the first rows, how much of the file they are from, and what was rejected.

use fanfold_protocol::{Excerpt, Reject, plural, thousands};
use fanfold_state::messages::{on_the_page, sentence};
use fanfold_state::{Column, State, TrialResult};
use leptos::prelude::*;

use super::column_menu::opener;
use crate::controls::button;
use crate::store::Store;
use crate::words::legible;

const ROWS: usize = 200;
const COLUMNS: usize = 60;

/// Says so while only a part of the file has been read.
pub fn partial(store: Store) -> impl IntoView {
    let state = Memo::new(move |_| {
        let TrialResult { found, progress, .. } = &store.state().seen.trial;
        found.as_ref()?.as_ref().ok().filter(|(_, excerpt)| excerpt.is_partial).map(|_| *progress)
    });
    move || {
        let rest = match state.get()? {
            Some(share) => format!("Reading all of it, {share}%").into_any(),
            None => button("Read all of it", "link", move || store.act(State::read_whole)),
        };
        Some(view! { <p class="partial"><b>"Partial: "</b>"this is from the start of the file only. "{rest}</p> })
    }
}

pub fn rejects(store: Store) -> impl IntoView {
    let found = Memo::new(move |_| {
        let outcome = store.state().seen.trial.clone();
        Some((outcome.rejected().filter(|count| *count > 0)?, outcome.found?.ok()?.1.rejects))
    });
    let entry = |reject: Reject| {
        view! { <li>{reject.why.worded(on_the_page)}</li> }
    };
    move || {
        let (count, first) = found.get()?;
        Some(view! {
            <details class="rejects">
                <summary class="bad">{format!("{} rejected after reading", plural(count, "row"))}</summary>
                <ul tabindex="0">{first.into_iter().map(entry).collect_view()}</ul>
            </details>
        })
    }
}

pub fn result(store: Store) -> AnyView {
    let shown = store.watch(|state| {
        let has_none = state.steps().is_empty() && !state.shows_result();
        (state.seen.trial.found.clone(), state.missing_source(), has_none, state.shapes().cloned())
    });
    let body = move || {
        let (found, missing, has_none, _) = shown.get();
        let remark = |text: String| view! { <p class="empty">{text}</p> }.into_any();
        Some(match (missing, found) {
            _ if has_none => remark(
                "Steps filter, sort, total and join the rows before they are written. Add one here, or from the ▾ on a column of the table.".into(),
            ),
            (Some(source), _) => remark(format!("The join with “{source}” needs its file.")),
            (_, Some(Err(error))) => view! { <p class="empty bad" role="alert">{sentence(&error)}</p> }.into_any(),
            (_, Some(Ok((_, excerpt)))) => untrack(|| grid(store, &excerpt)),
            (_, None) => return None,
        })
    };
    let is_busy = move || {
        let outcome = &store.state().seen.trial;
        (!outcome.is_current || outcome.progress.is_some()).to_string()
    };
    view! { <div class="result" role="group" aria-label="After the steps" aria-busy=is_busy>{partial(store)}{rejects(store)}{body}</div> }.into_any()
}

fn grid(store: Store, excerpt: &Excerpt) -> AnyView {
    let (columns, count, known) = (&excerpt.columns, excerpt.count, store.state().result_columns());
    let heading = |(place, (name, column_type)): (usize, &(String, _))| {
        let example = excerpt.rows.iter().map(|row| &row[place]).find(|value| !value.is_empty()).cloned();
        let column = Column {
            name: name.clone(),
            column_type: *column_type,
            example: example.unwrap_or_default(),
            ..Column::default()
        };
        // No step can name a column that a pivot has found.
        let menu = known.iter().any(|(other, _)| other == name).then(|| opener(store, name, move || column.clone()));
        view! {
            <th scope="col" class:number=column_type.is_number()>
                {name.clone()}<small>{column_type.name()}{menu}</small>
            </th>
        }
    };
    let row = |(number, values): (u64, &Vec<String>)| {
        let cells = values.iter().zip(columns).take(COLUMNS);
        let cells = cells.map(|(value, (_, found))| view! { <td class:number=found.is_number()>{legible(value)}</td> });
        view! { <tr><th scope="row">{thousands(number)}</th>{cells.collect_view()}</tr> }
    };
    let shown = excerpt.rows.len().min(ROWS) as u64;
    let mut caption = plural(count, "row");
    if shown < count {
        caption = format!("The first {shown} of {caption}");
    }
    if let Some(sound) = store.state().sound_steps() {
        caption += &format!(", before step {}", sound + 1);
    }
    if columns.len() > COLUMNS {
        caption += &format!(", the first {COLUMNS} of {} columns", thousands(columns.len() as u64));
    }
    view! {
        <small class="caption" role="status">{caption}</small>
        <div class="scrolls" tabindex="0" role="group" aria-label="Rows after the steps">
            <table class="grid">
                <thead><tr><th scope="col"><small>"row"</small></th>{columns.iter().enumerate().take(COLUMNS).map(heading).collect_view()}</tr></thead>
                <tbody>{(1..).zip(&excerpt.rows).take(ROWS).map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
