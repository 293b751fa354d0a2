//! The values that a total works out for each group.

use fanfold_mapping::expression::quoted_name;
use fanfold_mapping::{Computed, Step, unused_name};
use leptos::prelude::*;

use super::card::Card;
use crate::column_pickers::column_box;
use crate::controls::{button, each, icon_button, named, select_box, text_box, when};
use crate::lens::Lens;

const ROWS: &str = "count(*)";
const FORMULA: &str = "";
const FUNCTIONS: [(&str, &str); 9] = [
    (ROWS, "count of rows"),
    ("sum", "sum of"),
    ("avg", "average of"),
    ("min", "smallest"),
    ("max", "largest"),
    ("first", "first"),
    ("last", "last"),
    ("count", "count of"),
    (FORMULA, "a formula"),
];

fn call(function: &str, column: &str) -> String {
    if function == ROWS { ROWS.into() } else { format!("{function}({})", quoted_name(column)) }
}

fn usual_name(function: &str, column: &str) -> String {
    match function {
        ROWS => "rows".into(),
        FORMULA => "value".into(),
        "sum" => column.into(),
        _ => format!("{function}_{column}"),
    }
}

/// With a name that no other column of the result has.
fn name_among(card: Card, wanted: &str, but: usize) -> String {
    let Some(Step::Aggregate(total)) = card.step.get_untracked() else { return wanted.into() };
    let others = total.values.iter().enumerate().filter(|(place, _)| *place != but).map(|(_, value)| &value.name);
    unused_name(wanted, |name| others.clone().chain(&total.by).any(|other| other == name))
}

pub fn values(card: Card) -> AnyView {
    let values = card.lens(|step| if let Step::Aggregate(total) = step { Some(&mut total.values) } else { None });
    let add = move || {
        let name = name_among(card, &usual_name(ROWS, ""), usize::MAX);
        values.edit(|values| values.push(Computed { name, value: ROWS.into() }))
    };
    view! {
        {each(move || values.get().len(), move |place| value(card, values, place))}
        <div class="links">{button("Add a value", "link", add)}</div>
    }
    .into_any()
}

/// The choice of what is worked out over some rows: a function with its column, or else a formula. `set` is told the
/// new text, and the usual names of the old and the new.
pub fn function_boxes(
    card: Card,
    number: usize,
    text: Lens<String>,
    set: impl Fn(String, [String; 2]) + Copy + Send + Sync + 'static,
) -> [AnyView; 2] {
    let label = move |what: &str| format!("{what} of value {number}");
    let wants_formula = RwSignal::new(false);
    let plain = Memo::new(move |_| {
        let (text, columns) = (text.get(), card.columns.read());
        let mut pairs =
            FUNCTIONS.iter().flat_map(|(function, _)| columns.iter().map(move |(name, _)| (*function, name)));
        let found = pairs.find(|(function, name)| text.starts_with(function) && call(function, name) == text);
        found.filter(|_| !wants_formula.get()).map(|(function, name)| (function, name.clone())).unwrap_or_default()
    });
    let set = move |function: &str, column: &str| {
        let (before, of) = plain.get_untracked();
        wants_formula.set(function == FORMULA);
        let value = if function == FORMULA { untrack(|| text.get()) } else { call(function, column) };
        set(value, [usual_name(before, &of), usual_name(function, column)]);
    };
    let pick = move |function: &'static str| {
        let (before, column) = plain.get_untracked();
        let amount = card.columns.get_untracked().into_iter().rfind(|(_, found)| found.is_number());
        let column = amount.filter(|_| [ROWS, FORMULA].contains(&before)).map_or(column, |(name, _)| name);
        set(function, &column);
    };
    let column = Lens::new(move || plain.get().1, move |name: String| set(plain.get_untracked().0, &name));
    let boxes = vec![
        select_box(label("Function"), || named(&FUNCTIONS), move || plain.get().0, pick),
        when(
            move || ![ROWS, FORMULA].contains(&plain.get().0),
            move || column_box(label("Column"), card.columns, column),
        ),
    ];
    [boxes.into_any(), when(move || plain.get().0 == FORMULA, move || card.formula(label("Formula"), text))]
}

fn value(card: Card, values: Lens<Vec<Computed>>, place: usize) -> AnyView {
    let label = move |what: &str| format!("{what} of value {}", place + 1);
    let part = |key: fn(&mut Computed) -> &mut String| {
        Lens::new(
            move || values.get().get_mut(place).map(key).cloned().unwrap_or_default(),
            move |text| values.edit(|values| values.get_mut(place).map_or((), |value| *key(value) = text)),
        )
    };
    let (name, text) = (part(|value| &mut value.name), part(|value| &mut value.value));
    // A name that nobody chose must not outlive what it stood for.
    let set = move |value: String, [before, after]: [String; 2]| {
        let own = untrack(|| name.get());
        let is_usual = own
            .strip_prefix(&before)
            .is_some_and(|number| number.chars().all(|sign| sign == '_' || sign.is_ascii_digit()));
        let name = if is_usual { name_among(card, &after, place) } else { own };
        values.edit(|values| values.get_mut(place).map_or((), |old| *old = Computed { name, value }));
    };
    let [boxes, formula] = function_boxes(card, place + 1, text, set);
    view! {
        <div class="side-by-side">
            {text_box(label("Name"), "", move || name.get(), move |text| name.set(text.trim().into()))}
            {boxes}
            {icon_button("×", format!("Delete value {}", place + 1), move || values.edit(|values| drop(values.remove(place))))}
        </div>
        {formula}
    }
    .into_any()
}
