//! What becomes of each of several open files.

use fanfold_protocol::{Outcome, thousands};
use fanfold_state::messages::{in_open_file, sentence};
use fanfold_state::{State, has_problems};
use leptos::prelude::*;

use crate::controls::button;
use crate::store::Store;

pub fn files(store: Store) -> AnyView {
    let entry = move |(place, (name, outcome)): (usize, (String, Option<Outcome>))| {
        let open = move || store.act(|state| state.show_problems_of(place));
        let is_bad = outcome.as_ref().is_some_and(has_problems);
        let summary = outcome.as_ref().and_then(|outcome| outcome.summary.as_ref());
        let verdict = match (&outcome, summary) {
            (None, _) => "Not checked yet".into(),
            (Some(Outcome { failure: Some(failure), .. }), _) => sentence(&in_open_file(failure.clone())),
            (_, summary) => summary.and_then(|summary| summary.totals()).unwrap_or("No total is checked".into()),
        };
        let mapping =
            outcome.as_ref().and_then(|outcome| outcome.mapping.as_ref()).map(|name| format!("; read by “{name}”"));
        view! {
            <tr class:on=move || store.state().shown_file == place>
                <th scope="row">{button(name, "link", open)}</th>
                <td class="number">{summary.and(outcome.as_ref()).map(|outcome| thousands(outcome.rows))}</td>
                <td class="number" class:bad=is_bad>{summary.map(|summary| thousands(summary.all_rejected()))}</td>
                <td class:bad=is_bad && summary.is_none()>{verdict}{mapping}" "{is_bad.then(|| button("Show its problems", "link", open))}</td>
            </tr>
        }
    };
    let each = |state: &State| {
        let outcome = |place: usize| state.batch.outcomes.get(place).cloned();
        Vec::from_iter(state.files.iter().enumerate().map(|(place, file)| (file.name.clone(), outcome(place))))
    };
    let ask = move || {
        view! { <p class="partial">"These files are large. "{button("Check them all", "link", move || store.act(State::read_whole))}</p> }.into_any()
    };
    view! {
        <div class="scrolls" tabindex="0">
            {store.when(State::checks_only_on_request, ask)}
            <p class="empty bad">{move || store.state().batch.failure.as_ref().map(sentence)}</p>
            <table class="files" aria-label="Open files" aria-busy=move || (!store.state().batch.is_current).to_string()>
                <thead><tr><th scope="col">"File"</th><th scope="col" class="number">"Rows"</th><th scope="col" class="number">"Rejected"</th><th scope="col">"Outcome"</th></tr></thead>
                <tbody>{store.show(each, move |each| each.into_iter().enumerate().map(entry).collect_view())}</tbody>
            </table>
        </div>
    }
    .into_any()
}
