//! The focused field: where it is, how it is read, and what the file holds in it.

use fanfold_mapping::{Field, FieldType};
use fanfold_protocol::{CheckOffer, Suggestions};
use leptos::prelude::*;

use super::place;
use super::profile::profile;
use super::values;
use crate::controls::{button, more, optional_text, row, select_box, text_box, when};
use crate::field_form::{Form, type_names};
use crate::problem_card::problem_card;
use crate::store::Store;

fn focused_place(store: Store) -> usize {
    store.focus.get_untracked().field.unwrap_or(usize::MAX)
}

pub fn field(store: Store) -> AnyView {
    let form = Form::new(
        move || store.with_field(Field::clone).unwrap_or_default(),
        move |gesture, changed| {
            store.act(|state| state.edit_field(gesture, focused_place(store), |field| *field = changed))
        },
    );
    let suggestions = store.watch(|state| {
        let suggested = state.seen.suggestions.as_ref().filter(|(field, _)| Some(*field) == state.focused());
        suggested.map(|(_, suggestions)| suggestions.clone()).unwrap_or_default()
    });
    let field = form.field;
    let is_cut = move || field.read().origin().is_none();

    let origin = move || place::choose(store, form);
    let problems = store.watch(|state| {
        Vec::from_iter(state.seen.checked.problems.iter().filter(|problem| problem.field == state.focused()).cloned())
    });
    view! {
        <h2>"Column"{button("Remove column", "link", move || store.act(|state| state.remove_field(focused_place(store))))}</h2>
        {row("Name", text_box("Name of the column", "", move || field.read().name.clone(), move |name| store.act(|state| state.rename_field(focused_place(store), &name))))}
        {when(is_cut, move || reading(store, form, suggestions, origin()))}
        {when(move || !is_cut(), origin)}
        {move || problems.read().iter().map(|problem| problem_card(store, problem)).collect_view()}
        {profile(store)}
    }
    .into_any()
}

fn reading(store: Store, form: Form, suggestions: Memo<Suggestions>, origin: AnyView) -> AnyView {
    let field = form.field;
    // Elsewhere a storage is rare enough to be folded away.
    let is_mainframe =
        move || field.read().notation.storage.is_some() || store.mapping.with(|mapping| mapping.input.has_records());
    let nulls = text_box(
        "Means empty",
        "N/A; 9999",
        move || field.read().notation.null_values.join("; "),
        move |text| {
            form.set(|field| {
                field.notation.null_values =
                    text.split(';').map(str::trim).filter(|null| !null.is_empty()).map(String::from).collect()
            });
        },
    );
    let tolerance = move || {
        let set = move |text: Option<String>| {
            form.set(|field| {
                field.tolerance =
                    text.and_then(|text| text.trim().replace(',', ".").parse().ok()).filter(|gap: &f64| gap.is_finite())
            })
        };
        optional_text("May differ by", "0", move || field.read().tolerance.map(|gap| gap.to_string()), set)
    };
    let rest = vec![
        when(move || !is_mainframe(), move || form.storage()),
        form.symbols(),
        values::signs(form),
        when(
            move || form.field_type().is_exact(),
            move || form.text("Check formula", "sum(item.amount)", |field| &mut field.check),
        ),
        when(move || field.read().check.is_some(), tolerance),
        form.text("Extract", "REF-(\\d+)", |field| &mut field.extract),
        origin,
        values::wrapping(form),
        values::filling(store, form),
        form.tick("It must have a value", |field| &mut field.required),
        when(move || form.field_type() == FieldType::Text, move || form.tick("Trim blanks", |field| &mut field.trim)),
    ];
    view! {
        {place::settings(store, form)}
        {row("Type", select_box("Type", type_names, move || form.field_type(), move |field_type| store.act(|state| state.retype(vec![focused_place(store)], Some(field_type)))))}
        {other_readings(form, suggestions)}
        {when(is_mainframe, move || form.storage())}
        {form.notation()}
        {values::year(store, form)}
        {when(move || field.read().check.is_some() || !suggestions.read().checks.is_empty(), move || check(form, suggestions))}
        {row("Means empty", nulls)}
        {form.tick("Leave it out of the table", |field| &mut field.skip)}
        {more("More about this column", rest)}
    }
    .into_any()
}

/// The readings that the values allow, for a field that is still text or that could be another date.
fn other_readings(form: Form, suggestions: Memo<Suggestions>) -> impl IntoView {
    move || {
        let field = form.field.get();
        let is_of_use = |reading: &Field| {
            field.field_type == FieldType::Text
                || (reading.field_type == field.field_type && reading.notation.format != field.notation.format)
        };
        let offer = |(label, reading): (String, Field)| {
            button(label, "", move || form.set(|field| *field = field.read_as(&reading)))
        };
        let offers: Vec<AnyView> = suggestions
            .get()
            .readings
            .into_iter()
            .filter(|(_, reading)| is_of_use(reading))
            .take(5)
            .map(offer)
            .collect();
        (!offers.is_empty() && !field.skip).then(
            || view! { <div class="chips" role="group" aria-label="Could be"><small>"Could be"</small>{offers}</div> },
        )
    }
}

fn check(form: Form, suggestions: Memo<Suggestions>) -> AnyView {
    let current = move || form.field.read().check.clone();
    let set = move |check: Option<String>| {
        form.set(|field| (field.tolerance, field.check) = (field.tolerance.filter(|_| check.is_some()), check))
    };
    let options = move || {
        let mut checks: Vec<String> = suggestions
            .get()
            .checks
            .into_iter()
            .filter_map(|offer| offer.field.check)
            .chain(["count(*)".to_owned()])
            .collect();
        checks.extend(current().filter(|current| !checks.contains(current)));
        std::iter::once((None, "nothing".to_owned()))
            .chain(checks.into_iter().map(|check| (Some(check.clone()), check)))
            .collect::<Vec<_>>()
    };
    let offer = move || {
        let CheckOffer { field, tried, agreed, .. } =
            suggestions.get().checks.into_iter().find(|offer| offer.likely && current().is_none())?;
        let evidence = if tried == 0 {
            "It stands under that column.".into()
        } else {
            format!("It does in {agreed} of the {tried} totals tried.")
        };
        Some(view! {
            <div class="card good">
                <p>"This may equal "<b>{field.check.clone()}</b>". "{evidence}</p>
                {button("Check it", "", move || form.set(|current| *current = Field { check: field.check.clone(), ..current.read_as(&field) }))}
            </div>
        })
    };
    let choose = move || row("Must equal", select_box("Must equal", options, current, set));
    view! { {when(move || form.field_type().is_exact(), choose)}{offer} }.into_any()
}
