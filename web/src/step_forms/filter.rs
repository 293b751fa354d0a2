//! A filter: columns compared with values, or else a formula.

use fanfold_mapping::expression::{Comparison, Criteria, Criterion};
use fanfold_mapping::{FieldType, Step};
use leptos::prelude::*;

use super::card::Card;
use crate::column_pickers::column_box;
use crate::controls::{button, each, icon_button, named, select_box, text_box, when};
use crate::lens::Lens;

pub fn filter(card: Card) -> AnyView {
    let text = card.lens(|step| if let Step::Filter(text) = step { Some(text) } else { None });
    let parsed = Memo::new(move |_| Criteria::parse(&text.get(), &card.columns.read()));
    let all = Lens::new(
        move || parsed.get().unwrap_or_default(),
        move |all: Criteria| text.set(all.to_text(&card.columns.get_untracked())),
    );
    let wants_formula = RwSignal::new(false);
    let is_formula = move || wants_formula.get() || parsed.read().is_none();
    let formula = move || {
        let back = move || button("Use the form", "link", move || wants_formula.set(false));
        vec![card.formula("Condition".into(), text), when(move || parsed.read().is_some(), back)].into_any()
    };
    let form = move || {
        let count = move || all.get().criteria.len();
        let which = move || {
            let ways = || named(&[(false, "Keep rows where all hold"), (true, "Keep rows where any holds")]);
            select_box("All or any", ways, move || all.get().any, move |any| all.edit(|all| all.any = any))
        };
        let add = move || {
            all.edit(|all| {
                let column = all.criteria.last().map(|last| last.column.clone()).unwrap_or_default();
                all.criteria.push(Criterion { column, comparison: Comparison::IS, values: Vec::new() });
            })
        };
        // A form that says something is shown as its formula, and an empty one gives way to Excel's kind.
        let write = move || {
            if untrack(|| card.missing_input()).is_some() { text.set("=".into()) } else { wants_formula.set(true) }
        };
        view! {
            {when(move || count() > 1, which)}
            {each(count, move |place| criterion(card, all, place))}
            <div class="links">{button("Add a condition", "link", add)}{button("Write a formula", "link", write)}</div>
        }
        .into_any()
    };
    vec![when(is_formula, formula), when(move || !is_formula(), form)].into_any()
}

fn criterion(card: Card, all: Lens<Criteria>, place: usize) -> AnyView {
    let label = move |what: &str| format!("{what} of condition {}", place + 1);
    let one = Memo::new(move |_| all.get().criteria.get(place).cloned());
    let column_type = move || one.get().map_or(FieldType::Text, |one| one.column_type(&card.columns.read()));
    let comparison = move || one.get().map_or(Comparison::IS, |one| one.comparison);
    let edit = move |change: &dyn Fn(&mut Criterion)| all.edit(|all| all.criteria.get_mut(place).map_or((), change));
    // One column's values are no use for another.
    let set_column = move |column: String| {
        edit(&|one| *one = Criterion { column: column.clone(), comparison: Comparison::IS, values: Vec::new() })
    };
    let column = Lens::new(move || one.get().map(|one| one.column).unwrap_or_default(), set_column);
    let comparisons = move || {
        let suitable = Comparison::ALL.into_iter().filter(|each| each.suits(column_type()) || *each == comparison());
        suitable.map(|each| (each, each.name_for(column_type()))).collect()
    };
    let value = move |nth: usize| {
        text_box(
            label(if nth == 0 { "Value" } else { "Second value" }),
            "value",
            move || one.get().and_then(|one| one.values.get(nth).cloned()).unwrap_or_default(),
            move |text: String| edit(&|one| one.values.get_mut(nth).map_or((), |value| value.clone_from(&text))),
        )
    };
    let hint = move || match column_type() {
        _ if comparison().takes_list() => "Part the values with ;",
        _ if comparison().values() == 0 => "",
        FieldType::Text if comparison().orders() => {
            "This column is text, so 9 comes after 10. If it holds amounts, set its type."
        }
        FieldType::Datetime => "Write 2026-01-31 for a whole day, or 2026-01-31 08:30:00",
        FieldType::Date => "Write dates as 2026-01-31",
        FieldType::Decimal => "Write numbers as 1234.5",
        _ => "",
    };
    let remove = move || {
        icon_button("×", format!("Delete condition {}", place + 1), move || {
            all.edit(|all| drop(all.criteria.remove(place)))
        })
    };
    view! {
        <div class="side-by-side">
            {column_box(label("Column"), card.columns, column)}
            {select_box(label("Comparison"), comparisons, comparison, move |new| edit(&|one| one.comparison = new))}
            {when(move || all.get().criteria.len() > 1, remove)}
        </div>
        <div class="side-by-side">{each(move || comparison().values(), value)}</div>
        <small class="hint">{hint}</small>
    }
    .into_any()
}
