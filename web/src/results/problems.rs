//! The rejects, gathered by cause, each with its likely fixes.

use fanfold_protocol::{Instance, Problem, Target, plural, thousands};
use fanfold_state::messages::advice;
use leptos::prelude::*;

use super::result::{partial, rejects};
use crate::controls::button;
use crate::problem_card::{fix_buttons, place_of, show};
use crate::store::Store;

/// Rejects of one sort that are listed before the rest are folded away.
const OPEN: usize = 3;

fn entry(store: Store, instance: &Instance) -> impl IntoView + use<> {
    let covered = instance.covers_from.map(|number| {
        button("Show its first line", "link", move || store.act(|state| state.seek(Target::Number(number))))
    });
    view! { <li>{show(store, instance, place_of(store, instance), "link")}<span>{advice(&instance.reason)}" "{covered}</span></li> }
}

/// Leads to where any problem can be mended: the choices for its line, and the settings of its column.
fn by_hand(store: Store, problem: &Problem) -> Option<AnyView> {
    let (place, field) = (problem.instances.first().filter(|_| store.can_edit())?.place.clone(), problem.field);
    Some(button(
        if field.is_some() { "Change the line or its column" } else { "Say what this line is" },
        "",
        move || {
            store.shows_panel.set(store.shows_panel.get_untracked() || field.is_some());
            store.focus_viewer();
            store.act(|state| {
                state.reveal(&place);
                if let Some((record_type, place)) = field {
                    state.focus_field(record_type, place);
                }
                state.offer_meanings();
            });
        },
    ))
}

pub fn problems(store: Store) -> AnyView {
    let problems = store.watch(|state| state.seen.checked.problems.clone());
    let problem = move |problem: &Problem| {
        let field = problem.field.and_then(|(record_type, place)| {
            store.mapping.with_untracked(|mapping| Some(mapping.record(record_type)?.fields.get(place)?.name.clone()))
        });
        let followers = (problem.followers > 0).then(|| {
            format!(
                ", and {} that depend on {}",
                thousands(problem.followers),
                if problem.count == 1 { "it" } else { "them" }
            )
        });
        let (open, folded) = problem.instances.split_at(problem.instances.len().min(OPEN));
        let folded = (!folded.is_empty()).then(|| {
            let all = problem.instances.len() as u64 == problem.count;
            let summary = format!("{} {}", if all { "The other" } else { "The next" }, folded.len());
            view! { <details class="more"><summary>{summary}</summary><ul>{folded.iter().map(|each| entry(store, each)).collect_view()}</ul></details> }
        });
        view! {
            <article class="problem">
                <h3>
                    <span>{field.map(|name| format!("{name}: "))}{plural(problem.count, "line")}<small>{followers}</small></span>
                    {fix_buttons(store, &problem.fixes)}
                    {by_hand(store, problem)}
                </h3>
                <ul>{open.iter().map(|each| entry(store, each)).collect_view()}</ul>
                {folded}
            </article>
        }
    };
    let remark = store.watch(|state| match (state.seen.checked.problems.is_empty(), state.seen.checked.done) {
        _ if state.seen.refusal.is_some() => Some("The mapping cannot run, so nothing has been checked."),
        (true, true) if state.unreadable().is_some() => None,
        (true, true) if state.batch.with_problems() > 0 => {
            Some("No problems in this file. The Files tab shows those that have some.")
        }
        (true, true) if state.mapping.has_steps() => {
            Some("No problems in reading the file. The Steps tab shows what then becomes of its rows.")
        }
        (true, true) => Some("No problems. Every line is accounted for."),
        (true, false) => Some("None so far. The rest of the file is being checked."),
        _ => None,
    });
    view! { <div class="scrolls" tabindex="0">{partial(store)}{rejects(store)}{move || problems.read().iter().map(problem).collect_view()}<p class="empty">{remark}</p></div> }.into_any()
}
