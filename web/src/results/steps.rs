//! The Steps tab: a card for each step, beside their result.

use fanfold_mapping::Step;
use fanfold_protocol::{StepCount, plural};
use fanfold_state::messages::advice;
use fanfold_state::{NewStep, State};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::result::result;
use crate::controls::{button, file_button, icon_button, row, select_box, when};
use crate::step_forms::{self, Card};
use crate::store::Store;

const NEW: [(NewStep, &str); 9] = [
    (NewStep::Filter, "Filter"),
    (NewStep::Sort, "Sort"),
    (NewStep::Total, "Total"),
    (NewStep::Compute, "Compute"),
    (NewStep::Select, "Choose columns"),
    (NewStep::Split, "Split"),
    (NewStep::SplitRows, "List to rows"),
    (NewStep::Distinct, "Drop repeats"),
    (NewStep::Merge, "Merge sorted files"),
];

fn title(step: &Step) -> &'static str {
    match step {
        Step::Filter(_) => "Filter",
        Step::Compute(_) => "Compute",
        Step::Select(_) => "Choose columns",
        Step::Split(_) => "Split",
        Step::SplitRows(_) => "List to rows",
        Step::Sort(_) => "Sort",
        Step::Merge(_) => "Merge sorted files",
        Step::Distinct(_) => "Drop repeats",
        Step::Aggregate(_) => "Total",
        Step::Join(_) => "Join",
    }
}

pub fn steps(store: Store) -> AnyView {
    let titles = move || store.mapping.read().steps.iter().map(title).enumerate().collect::<Vec<_>>();
    let tables = move || {
        store.mapping.with(|mapping| {
            mapping.tables().into_iter().map(|name| (Some(name.into()), name.into())).collect::<Vec<_>>()
        })
    };
    let table = move || {
        let pick = move |name: Option<String>| store.act(|state| state.pick_stepped_table(name));
        row(
            "Steps take one table:",
            select_box("Table for the steps", tables, move || store.state().stepped_table(), pick),
        )
    };
    let adders = move || {
        let has_several = move || store.state().files.len() > 1;
        let add = move |(new, label): (NewStep, &'static str)| {
            when(
                move || new != NewStep::Merge || has_several(),
                move || button(label, "", move || store.act(|state| state.add_step(new))),
            )
        };
        let join = move || {
            file_button("Join a file", "", true, NodeRef::new(), move |files| store.act(|state| state.add_join(files)))
        };
        view! {
            <div class="chips" role="group" aria-label="Add a step">
                <small>"Add"</small>{NEW.map(add)}{when(move || store.state().joining().is_none(), join)}
            </div>
        }
        .into_any()
    };
    view! {
        <div class="steps">
            <div class="cards" role="group" aria-label="Steps" tabindex="0">
                {when(move || store.can_edit() && tables().len() > 1, table)}
                <For each=titles key=|key| *key children=move |(place, title)| card(store, place, title) />
                {when(move || store.can_edit() && !store.state().columns_before(0).is_empty(), adders)}
            </div>
            {result(store)}
        </div>
    }
    .into_any()
}

fn card(store: Store, place: usize, title: &'static str) -> impl IntoView {
    let (card, number) = (Card::new(store, place), place + 1);
    let count = Memo::new(move |_| {
        let outcome = &store.state().seen.outcome;
        let is_sound = store.state().sound_steps().is_none_or(|sound| place < sound);
        let (summary, glimpse) = outcome.found.as_ref().filter(|_| outcome.is_current && is_sound)?.as_ref().ok()?;
        Some((summary.steps.get(place)?.clone(), glimpse.is_partial))
    });
    let rows = move || {
        let (StepCount { rows, .. }, is_partial) = count.get()?;
        Some(plural(rows, "row") + if is_partial { " so far" } else { "" })
    };
    let matches = move || {
        let matches = count.get()?.0.matches?;
        Some(view! { <p class:bad=matches.left_matched == 0>{step_forms::matches_in_words(matches)}</p> })
    };
    let own_mistake =
        store.watch(move |state| state.seen.shapes.mistake.clone().filter(|_| state.sound_steps() == Some(place)));
    let mistake = move || {
        let mistake = &own_mistake.get()?;
        Some(match card.lack() {
            Some(lack) => view! { <p class="soft">{lack}</p> }.into_any(),
            None => {
                view! { <div role="alert"><p class="bad">{advice(mistake)}</p><pre>{mistake.excerpt.clone()}</pre></div> }
                    .into_any()
            }
        })
    };
    let swap = move |other: usize| {
        if other < store.mapping.read_untracked().steps.len() {
            store.act(|state| state.edit_steps(|steps| steps.swap(place, other)));
            store.act(|state| state.show_step(other));
        }
    };
    let delete = move || {
        store.act(|state| state.edit_steps(|steps| drop(steps.remove(place))));
        store.act(|state| state.show_step(place));
    };
    let actions = store.can_edit().then(|| {
        vec![
            icon_button("↑", format!("Move step {number} up"), move || swap(place.saturating_sub(1))),
            icon_button("↓", format!("Move step {number} down"), move || swap(place + 1)),
            icon_button("×", format!("Delete step {number}"), delete),
        ]
    });
    let node = NodeRef::<leptos::html::Section>::new();
    // A card whose place another kind of step has taken is about to go.
    let is_current = move || store.mapping.read_untracked().steps.get(place).map(self::title) == Some(title);
    let is_added = store.watch(move |state| state.added_step == Some(place));
    Effect::new(move || {
        let Some(section) = node.get().filter(|_| is_added.get() && is_current()) else {
            return;
        };
        store.act(State::step_has_focus);
        let first = untrack(|| card.lack()).and_then(|_| section.query_selector("textarea, input[type=text]").ok()?);
        let _ = first.map_or(section, JsCast::unchecked_into).focus();
    });
    view! {
        <section class="step" node_ref=node tabindex="-1" aria-label=format!("Step {number}")>
            <h3>{format!("{number}. {title}")}<small class="grow">{rows}</small>{actions}</h3>
            {step_forms::form(card)}
            {matches}
            {mistake}
        </section>
    }
}
