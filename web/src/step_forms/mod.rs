//! A form for each kind of step.

mod card;
mod compare;
mod filter;
mod join;
mod pivot;
mod split;
mod total;
mod unpivot;

use fanfold_mapping::{Computed, Step, Window};
use leptos::prelude::*;

pub use card::Card;
pub use join::matches_in_words;

use crate::column_pickers::{column_box, column_list};
use crate::controls::{row, text_box};
use crate::lens::Lens;
use crate::words::legible;

fn keys_in(step: &mut Step) -> Option<&mut Vec<String>> {
    match step {
        Step::Select(keys) | Step::Sort(keys) | Step::Merge(keys) | Step::Distinct(keys) => Some(keys),
        Step::Aggregate(aggregate) => Some(&mut aggregate.by),
        _ => None,
    }
}

fn name_box(label: &'static str, name: Lens<String>) -> AnyView {
    row(label, text_box(label, "", move || name.get(), move |text| name.set(text.trim().into())))
}

/// The first values of a column that a step makes, which may be far to the right in the result.
fn first_values(card: Card, name: Lens<String>) -> AnyView {
    const SHOWN: usize = 5;
    let values = move || {
        let state = card.store.state();
        let (_, excerpt) = state.step_count(card.place).and(state.seen.trial.found.as_ref())?.as_ref().ok()?;
        let place = excerpt.columns.iter().position(|(other, _)| *other == name.get())?;
        let values = excerpt
            .rows
            .iter()
            .take(SHOWN)
            .map(|row| if row[place].is_empty() { "(empty)".into() } else { legible(&row[place]) });
        Some(format!("First rows: {}", Vec::from_iter(values).join(" · ")))
    };
    view! { <small class="hint" role="status" aria-label="First values">{values}</small> }.into_any()
}

fn compute(card: Card) -> AnyView {
    let computed: Lens<Computed> = card
        .lens(|step| if let Step::Compute(computed) | Step::Carry(computed) = step { Some(computed) } else { None });
    let (name, value) = (computed.part(|own| &mut own.name), computed.part(|own| &mut own.value));
    vec![name_box("Column name", name), card.formula("Formula".into(), value), first_values(card, name)].into_any()
}

fn window(card: Card) -> AnyView {
    let window: Lens<Window> = card.lens(|step| match step {
        Step::RunningTotal(window) | Step::Share(window) | Step::Previous(window) => Some(window),
        _ => None,
    });
    let name = window.part(|window| &mut window.name);
    vec![
        name_box("Column name", name),
        row("Of", column_box("Of".into(), card.columns, window.part(|window| &mut window.of))),
        column_list(card.columns, "Afresh for each", window.part(|window| &mut window.by), false),
        first_values(card, name),
    ]
    .into_any()
}

pub fn form(card: Card) -> AnyView {
    let list = |lead, sorts| column_list(card.columns, lead, card.lens(keys_in), sorts);
    match card.step.get_untracked() {
        Some(Step::Join(_)) => join::join(card),
        _ if !card.store.can_edit() => ().into_any(),
        Some(Step::Filter(_)) => filter::filter(card),
        Some(Step::Compute(_) | Step::Carry(_)) => compute(card),
        Some(Step::Select(_)) => list("Keep these, in this order", false),
        Some(Step::Split(_)) => split::split(card),
        Some(Step::SplitRows(_)) => split::split_rows(card),
        Some(Step::Sort(_)) => list("By", true),
        Some(Step::Merge(_)) => list("Each file is sorted by", true),
        Some(Step::Distinct(_)) => list("Keep the first of the rows that are alike in these; with none, in all", false),
        Some(Step::Aggregate(_)) => vec![list("A row for each", false), total::values(card)].into_any(),
        Some(Step::Pivot(_)) => pivot::pivot(card),
        Some(Step::Unpivot(_)) => unpivot::unpivot(card),
        Some(Step::RunningTotal(_) | Step::Share(_) | Step::Previous(_)) => window(card),
        Some(Step::Compare(_)) => compare::compare(card),
        None => ().into_any(),
    }
}
