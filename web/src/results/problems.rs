//! The rejects, gathered by cause, each with its likely fixes.

use fanfold_protocol::{Instance, Problem, Target, plural, thousands};
use leptos::prelude::*;

use super::result::{partial, rejects};
use crate::controls::button;
use crate::messages::advice;
use crate::notices::fix_buttons;
use crate::store::Store;

/// Rejects of one sort that are listed before the rest are folded away.
const OPEN: usize = 3;

fn place_of(instance: &Instance) -> String {
    let position = Some(&instance.place.positions).filter(|positions| !positions.is_empty());
    format!(
        "Line {}{}",
        thousands(instance.number),
        position.map_or(String::new(), |positions| format!(", position {}", positions.start + 1))
    )
}

fn show(store: Store, instance: &Instance, label: String, class: &'static str) -> AnyView {
    let place = instance.place.clone();
    button(label, class, move || store.reveal(&place))
}

fn entry(store: Store, instance: &Instance) -> impl IntoView + use<> {
    let covered = instance
        .covers_from
        .map(|number| button("Show its first line", "link", move || store.seek(Target::Number(number))));
    view! { <li>{show(store, instance, place_of(instance), "link")}<span>{advice(&instance.reason)}" "{covered}</span></li> }
}

pub fn problems(store: Store) -> AnyView {
    let problems = Memo::new(move |_| store.seen.checked.with(|checked| checked.problems.clone()));
    let problem = move |problem: &Problem| {
        let field = problem.field.and_then(|(kind, place)| {
            store.mapping.with_untracked(|mapping| Some(mapping.record(kind)?.fields.get(place)?.name.clone()))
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
                </h3>
                <ul>{open.iter().map(|each| entry(store, each)).collect_view()}</ul>
                {folded}
            </article>
        }
    };
    let remark = move || {
        store.seen.checked.with(|checked| match (checked.problems.is_empty(), checked.done) {
            _ if store.seen.refusal.with(Option::is_some) => {
                Some("The mapping cannot run, so nothing has been checked.")
            }
            (true, true) if !store.mapping.read().steps.is_empty() && store.unreadable().is_none() => {
                Some("No problems in reading the file. The Steps tab shows what then becomes of its rows.")
            }
            (true, true) if store.unreadable().is_none() => Some("No problems. Every line is accounted for."),
            (true, false) => Some("None so far. The rest of the file is being checked."),
            _ => None,
        })
    };
    view! { <div class="scrolls" tabindex="0">{partial(store)}{rejects(store)}{move || problems.read().iter().map(problem).collect_view()}<p class="empty">{remark}</p></div> }.into_any()
}

/// A field's first problem, small enough for the side panel.
pub fn problem_card(store: Store, problem: &Problem) -> Option<impl IntoView + use<>> {
    let first = problem.instances.first()?;
    let others = (problem.count > 1).then(|| format!(" and {} more", thousands(problem.count - 1)));
    Some(view! {
        <div class="card">
            <b class="bad">{place_of(first)}</b><small>{others}</small>
            <p>{advice(&first.reason)}</p>
            <div class="chips">{show(store, first, "Show".into(), "")}{fix_buttons(store, &problem.fixes)}</div>
        </div>
    })
}
