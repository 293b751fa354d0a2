//! What every step's form works on.

use fanfold_mapping::Step;
use fanfold_mapping::expression::Criteria;
use fanfold_state::Columns;
use leptos::prelude::*;

use crate::formula::formula_box;
use crate::lens::Lens;
use crate::store::Store;

/// One step, and the columns that it is given.
#[derive(Clone, Copy)]
pub struct Card {
    pub store: Store,
    pub place: usize,
    pub step: Memo<Option<Step>>,
    pub columns: Memo<Columns>,
    /// What a formula goes through as it is typed is undone as one edit.
    is_typing: StoredValue<bool>,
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

    pub fn lens<T>(self, part: impl Fn(&mut Step) -> Option<&mut T> + Copy + Send + Sync + 'static) -> Lens<T>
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
    pub fn missing_input(self) -> Option<&'static str> {
        match self.step.get()? {
            Step::Filter(text) if text.trim() == "=" => Some("Enter a formula."),
            Step::Filter(text) => {
                let criteria = Criteria::parse(&text, &self.columns.read())?.criteria;
                let numbers = criteria.iter().filter(|one| one.column_type(&self.columns.read()).is_number());
                let mut signs = numbers.flat_map(|one| &one.values).flat_map(|value| value.chars());
                if criteria.iter().any(|one| one.values.iter().any(String::is_empty)) {
                    Some("Enter a value.")
                } else {
                    signs
                        .any(|sign| !"0123456789.-; ".contains(sign))
                        .then_some("Write the number with digits and a point only.")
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

    pub fn formula(self, label: String, text: Lens<String>) -> AnyView {
        let enter = Callback::new(move |typed| {
            self.is_typing.set_value(true);
            text.set(typed);
            self.is_typing.try_set_value(false);
        });
        formula_box(label, text.value, self.columns, enter)
    }
}
