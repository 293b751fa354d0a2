//! A form for each kind of step.

mod compare;
mod filter;
mod join;
mod pivot;
mod split;
mod total;
mod unpivot;

use fanfold_mapping::expression::Criteria;
use fanfold_mapping::{Computed, Step, Window, sort_key};
use fanfold_state::Columns;
use leptos::prelude::*;

pub use join::matches_in_words;

use crate::controls::{self, button, icon_button, row, select_box, text_box};
use crate::formula::formula_box;
use crate::store::Store;
use crate::words::legible;

/// One step, and the columns that it is given.
#[derive(Clone, Copy)]
pub struct Card {
    store: Store,
    place: usize,
    step: Memo<Option<Step>>,
    columns: Memo<Columns>,
    /// What a formula goes through as it is typed is undone as one edit.
    is_typing: StoredValue<bool>,
}

/// A part of the mapping, and the way to change it.
pub struct Lens<T: Send + Sync + 'static> {
    value: Memo<T>,
    replace: Callback<T>,
}

impl<T: Send + Sync> Copy for Lens<T> {}

impl<T: Send + Sync> Clone for Lens<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Clone + PartialEq + Send + Sync> Lens<T> {
    pub fn new(value: impl controls::Read<T>, replace: impl controls::Write<T>) -> Self {
        Self { value: Memo::new(move |_| value()), replace: Callback::new(replace) }
    }

    pub fn get(self) -> T {
        self.value.get()
    }

    pub fn edit(self, change: impl FnOnce(&mut T)) {
        let mut value = self.value.get_untracked();
        change(&mut value);
        self.set(value);
    }

    pub fn set(self, value: T) {
        self.replace.run(value);
    }

    pub fn part<P: Clone + PartialEq + Send + Sync>(self, part: fn(&mut T) -> &mut P) -> Lens<P> {
        Lens::new(move || part(&mut self.get()).clone(), move |value| self.edit(|whole| *part(whole) = value))
    }
}

impl Card {
    pub fn new(store: Store, place: usize) -> Self {
        let step = store.watch(move |state| state.steps().get(place).cloned());
        Self {
            store,
            place,
            step,
            columns: Memo::new(move |_| store.state().columns_before(place)),
            is_typing: StoredValue::new(false),
        }
    }

    fn lens<T>(self, part: impl Fn(&mut Step) -> Option<&mut T> + Copy + Send + Sync + 'static) -> Lens<T>
    where
        T: Clone + Default + PartialEq + Send + Sync,
    {
        let replace = move |value: T| {
            self.store.act(|state| {
                state.edit_steps(self.is_typing.get_value().then_some("formula"), |steps| {
                    steps.get_mut(self.place).and_then(part).map_or((), |old| *old = value)
                })
            })
        };
        Lens::new(move || self.step.get().as_mut().and_then(part).map(std::mem::take).unwrap_or_default(), replace)
    }

    /// What a person has yet to enter, which is no mistake.
    pub fn lack(self) -> Option<&'static str> {
        match self.step.get()? {
            Step::Filter(text) if text.trim() == "=" => Some("Enter a formula."),
            Step::Filter(text) => {
                let criteria = Criteria::parse(&text, &self.columns.read())?.criteria;
                let numbers = criteria.iter().filter(|one| one.column_type(&self.columns.read()).is_number());
                let mut signs = numbers.flat_map(|one| &one.values).flat_map(|value| value.chars());
                match criteria.iter().any(|one| one.values.iter().any(String::is_empty)) {
                    true => Some("Enter a value."),
                    false => signs
                        .any(|sign| !"0123456789.-; ".contains(sign))
                        .then_some("Write the number with digits and a point only."),
                }
            }
            Step::Compute(computed) => ["", "="].contains(&computed.value.trim()).then_some("Enter a formula."),
            Step::Pivot(pivot) => pivot.across.is_empty().then_some("Choose the column whose values go across."),
            Step::Unpivot(unpivot) => unpivot.groups.is_empty().then_some("Choose the columns that become rows."),
            Step::Compare(compare) => {
                compare.on.is_empty().then_some("Choose the column that tells which rows are the same.")
            }
            Step::Join(join) => join
                .on
                .iter()
                .chain(&join.right_on)
                .any(String::is_empty)
                .then_some("Choose the columns that must be equal."),
            _ => None,
        }
    }

    fn formula(self, label: String, text: Lens<String>) -> AnyView {
        let enter = Callback::new(move |typed| {
            self.is_typing.set_value(true);
            text.set(typed);
            self.is_typing.try_set_value(false);
        });
        formula_box(label, text.value, self.columns, enter)
    }
}

/// A choice among columns, which shows one that is gone as such.
fn column_box(label: String, columns: Memo<Columns>, chosen: Lens<String>) -> AnyView {
    let options = move || {
        let (names, chosen) = (columns.get().into_iter().map(|(name, _)| (name.clone(), name)), chosen.get());
        let is_gone = columns.read().iter().all(|(name, _)| *name != chosen);
        let shown = if chosen.is_empty() { "choose…".into() } else { format!("⚠ {chosen}") };
        is_gone.then_some((chosen, shown)).into_iter().chain(names).collect()
    };
    select_box(label, options, move || chosen.get(), move |name| chosen.replace.run(name))
}

/// A view for each of so many places, which lasts while its place does.
fn each(count: impl controls::Read<usize>, view: impl Fn(usize) -> AnyView + Send + Sync + 'static) -> AnyView {
    let (count, view) = (Signal::derive(count), Callback::new(view));
    view! { <For each=move || 0..count.get() key=|place| *place children=move |place| view.run(place) /> }.into_any()
}

/// Columns in an order; for a sort, each with its way.
pub fn column_list(columns: Memo<Columns>, lead: &'static str, keys: Lens<Vec<String>>, sorts: bool) -> AnyView {
    let parted = move |key: &str| {
        let (name, descends) = sort_key(key, |name| !sorts || columns.read().iter().any(|(other, _)| other == name));
        (name.to_owned(), descends)
    };
    let chip = move |(place, key): (usize, String)| {
        let (name, descends) = parted(&key);
        let turned = if descends { name.clone() } else { format!("{name} desc") };
        let turn = move || keys.edit(|keys| keys[place] = turned.clone());
        view! {
            <li>
                {(place > 0).then(|| icon_button("‹", format!("Move {name} forward"), move || keys.edit(|keys| keys.swap(place - 1, place))))}
                <span>{name.clone()}</span>
                {sorts.then(|| button(if descends { "descending" } else { "ascending" }, "link", turn))}
                {icon_button("×", format!("Take {name} away"), move || keys.edit(|keys| drop(keys.remove(place))))}
            </li>
        }
    };
    let others = move || {
        let listed: Vec<String> = keys.get().iter().map(|key| parted(key).0).collect();
        let others = columns.get().into_iter().filter(|(name, _)| !listed.contains(name));
        std::iter::once((None, "add a column…".into()))
            .chain(others.map(|(name, _)| (Some(name.clone()), name)))
            .collect()
    };
    view! {
        <small>{lead}</small>
        <ul class="keys" aria-label=lead>
            {move || keys.get().into_iter().enumerate().map(chip).collect_view()}
            <li class="adds">{select_box("Add a column", others, || None, move |name: Option<String>| keys.edit(|keys| keys.extend(name)))}</li>
        </ul>
    }
    .into_any()
}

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
        let (_, glimpse) = state.step_count(card.place).and(state.seen.outcome.found.as_ref())?.as_ref().ok()?;
        let place = glimpse.columns.iter().position(|(other, _)| *other == name.get())?;
        let values = glimpse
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
