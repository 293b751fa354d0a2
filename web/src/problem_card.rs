//! A problem in short, with the buttons that show it and fix it.

use fanfold_protocol::{Fix, Instance, Problem, thousands};
use fanfold_state::messages::advice;
use leptos::prelude::*;

use crate::controls::button;
use crate::store::Store;

pub fn fix_buttons(store: Store, fixes: &[Fix]) -> Vec<AnyView> {
    let fix = |Fix { label, change }| button(label, "", move || store.act(|state| state.apply_fix(change.clone())));
    fixes.iter().filter(|_| store.can_edit()).cloned().map(fix).collect()
}

pub fn place_of(store: Store, instance: &Instance) -> String {
    let position = Some(&instance.place.positions).filter(|positions| !positions.is_empty());
    format!(
        "Line {}{}",
        thousands(untrack(|| store.state()).number_shown(instance.place.index, instance.number)),
        position.map_or(String::new(), |positions| format!(", position {}", positions.start + 1))
    )
}

pub fn show(store: Store, instance: &Instance, label: String, class: &'static str) -> AnyView {
    let place = instance.place.clone();
    button(label, class, move || store.act(|state| state.reveal(&place)))
}

/// A field's first problem, small enough for the side panel.
pub fn problem_card(store: Store, problem: &Problem) -> Option<impl IntoView + use<>> {
    let first = problem.instances.first()?;
    let others = (problem.count > 1).then(|| format!(" and {} more", thousands(problem.count - 1)));
    Some(view! {
        <div class="card">
            <b class="bad">{place_of(store, first)}</b><small>{others}</small>
            <p>{advice(&first.reason)}</p>
            <div class="chips">{show(store, first, "Show".into(), "")}{fix_buttons(store, &problem.fixes)}</div>
        </div>
    })
}
