//! The Steps tab: a card for each step, beside their result.

use fanfold_mapping::Step;
use fanfold_protocol::{StepCount, plural};
use fanfold_state::messages::{advice, capitalised};
use fanfold_state::{NewStep, State};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::result::result;
use crate::controls::{button, file_button, icon_button, text_box, when};
use crate::step_forms::{self, Card};
use crate::store::Store;

const NEW: [(NewStep, &str); 15] = [
    (NewStep::Filter, "Filter"),
    (NewStep::Sort, "Sort"),
    (NewStep::Total, "Total"),
    (NewStep::Pivot, "Pivot"),
    (NewStep::Compare, "Compare periods"),
    (NewStep::Compute, "Compute"),
    (NewStep::Share, "Share of the total"),
    (NewStep::RunningTotal, "Running total"),
    (NewStep::Previous, "Previous row"),
    (NewStep::Unpivot, "Columns to rows"),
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
        Step::Pivot(_) => "Pivot",
        Step::Unpivot(_) => "Columns to rows",
        Step::RunningTotal(_) => "Running total",
        Step::Share(_) => "Share of the total",
        Step::Previous(_) => "Previous row",
        Step::Carry(_) => "Carry to the next row",
        Step::Compare(_) => "Compare periods",
    }
}

/// The choice of the table whose steps are on show, if there are several.
pub fn table_buttons(store: Store) -> AnyView {
    let tables = |state: &State| {
        let named = |table: &str| (table.to_owned(), state.mapping.output.workbook.sheet_name(table));
        Vec::from_iter(state.mapping.all_tables().into_iter().map(named))
    };
    let one = move |(table, name): (String, String)| {
        let own = Some(table);
        let is_on = store.watch({
            let own = own.clone();
            move |state| state.stepped_table() == own
        });
        view! { <button type="button" aria-pressed=move || is_on.get().to_string() on:click=move |_| store.act(|state| state.pick_table(own.clone()))>{name}</button> }
    };
    store.show(tables, move |tables| {
        (tables.len() > 1).then(|| view! { <div class="tables" role="group" aria-label="Table for the steps">{tables.into_iter().map(one).collect_view()}</div> })
    })
}

fn about_result(store: Store) -> AnyView {
    let name = move || store.state().stepped_table().unwrap_or_default();
    let source = move || {
        let (state, name) = (store.state(), name());
        let from = state.mapping.lineage(&name).into_iter().nth_back(1).unwrap_or_default();
        format!("It starts from the rows of “{}”.", state.mapping.output.workbook.sheet_name(from))
    };
    view! {
        <div class="side-by-side">
            {text_box("Name of the result", "", name, move |name: String| store.act(|state| state.rename_result(&name)))}
            {button("Delete this result", "link", move || store.act(State::remove_result))}
        </div>
        <small>{source}</small>
    }
    .into_any()
}

pub fn steps(store: Store) -> AnyView {
    let titles = store.watch(|state| {
        let table = state.stepped_table();
        Vec::from_iter(state.steps().iter().enumerate().map(|(place, step)| (table.clone(), place, title(step))))
    });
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
                {store.when(|state| state.can_edit() && state.shows_result(), move || about_result(store))}
                <For each=move || titles.get() key=Clone::clone children=move |(_, place, title)| card(store, place, title) />
                {when(move || store.can_edit() && !store.state().columns_before(0).is_empty(), adders)}
            </div>
            {result(store)}
        </div>
    }
    .into_any()
}

fn card(store: Store, place: usize, title: &'static str) -> impl IntoView {
    let (card, number) = (Card::new(store, place), place + 1);
    let count =
        store.watch(move |state| state.step_count(place).map(|(count, is_partial)| (count.clone(), is_partial)));
    let rows = move || {
        let (StepCount { rows, .. }, is_partial) = count.get()?;
        Some(plural(rows, "row") + if is_partial { " so far" } else { "" })
    };
    let outcome = move || {
        let StepCount { matches, changes, emptied, .. } = count.get()?.0;
        let words =
            matches.map(step_forms::matches_in_words).or(changes.map(|changes| capitalised(&format!("{changes}."))));
        let repair = store
            .can_edit()
            .then(|| button("Count blanks as nothing", "", move || store.act(|state| state.fill_blanks(place))));
        let emptied = (emptied > 0).then(|| view! {
            <p class="bad" role="alert">{format!("In {}, a blank has made the result empty. ", plural(emptied, "row"))}{repair}</p>
        });
        Some(
            view! { {words.map(|words| view! { <p class:bad=matches.is_some_and(|matches| matches.left_matched == 0)>{words}</p> })}{emptied} },
        )
    };
    let own_mistake =
        store.watch(move |state| state.shapes()?.mistake.clone().filter(|_| state.sound_steps() == Some(place)));
    let mistake = move || {
        let mistake = &own_mistake.get()?;
        Some(match card.missing_input() {
            Some(missing_input) => view! { <p class="soft">{missing_input}</p> }.into_any(),
            None => {
                view! { <div role="alert"><p class="bad">{advice(mistake)}</p><pre>{mistake.excerpt.clone()}</pre></div> }
                    .into_any()
            }
        })
    };
    let swap = move |other: usize| {
        if other < untrack(|| store.state().steps().len()) {
            store.act(|state| state.edit_steps(None, |steps| steps.swap(place, other)));
            store.act(|state| state.show_step(other));
        }
    };
    let delete = move || {
        store.act(|state| state.edit_steps(None, |steps| drop(steps.remove(place))));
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
    let is_current = move || untrack(|| store.state().steps().get(place).map(self::title)) == Some(title);
    let is_added = store.watch(move |state| state.added_step == Some(place));
    Effect::new(move || {
        let Some(section) = node.get().filter(|_| is_added.get() && is_current()) else {
            return;
        };
        store.act(State::step_has_focus);
        let first = untrack(|| card.missing_input()).and_then(|_| {
            ["textarea", "input[type=text]"].into_iter().find_map(|sort| section.query_selector(sort).ok()?)
        });
        let area = first.as_ref().and_then(|first| first.dyn_ref::<web_sys::HtmlTextAreaElement>().cloned());
        let _ = first.map_or(section, JsCast::unchecked_into).focus();
        // After the `=` that a formula starts with.
        area.inspect(|area| drop(area.set_selection_range(1, 1)));
    });
    view! {
        <section class="step" node_ref=node tabindex="-1" aria-label=format!("Step {number}")>
            <h3>{format!("{number}. {title}")}<small class="grow">{rows}</small>{actions}</h3>
            {step_forms::form(card)}
            {outcome}
            {mistake}
        </section>
    }
}
