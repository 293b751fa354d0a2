//! The focused field: where it is, how it is read, and what the file holds in it.

use fanfold_mapping::{Field, FieldType, Fill, Origin, limits};
use fanfold_protocol::{CheckOffer, Request, Suggestions, thousands};
use leptos::prelude::*;

use crate::controls::{Bounds, button, choice, more, number, optional_text, row, select_box, text_box, tick, when};
use crate::results::problem_card;
use crate::store::Store;

/// A decimal mark and a grouping.
type Notation = (Option<char>, Option<char>);

pub fn type_names() -> Vec<(FieldType, String)> {
    FieldType::ALL.map(|field_type| (field_type, field_type.name().to_owned())).into()
}

/// The focused field, and the way to change it.
#[derive(Clone, Copy)]
struct Form {
    store: Store,
    field: Memo<Field>,
    suggestions: Memo<Suggestions>,
}

impl Form {
    fn place(self) -> usize {
        self.store.focus.get_untracked().field.unwrap_or(usize::MAX)
    }

    fn set(self, change: impl FnOnce(&mut Field)) {
        self.store.edit_field(None, self.place(), change);
    }

    fn field_type(self) -> FieldType {
        self.field.read().field_type
    }

    fn number<N: Copy + TryFrom<i64> + TryInto<i64> + 'static>(
        self,
        label: &'static str,
        bounds: Bounds,
        key: fn(&mut Field) -> &mut Option<N>,
    ) -> AnyView {
        number(
            label,
            bounds,
            move || *key(&mut self.field.get()),
            move |value| self.store.edit_field(Some(label), self.place(), |field| *key(field) = value),
        )
    }

    fn text(self, label: &'static str, hint: &'static str, key: fn(&mut Field) -> &mut Option<String>) -> AnyView {
        optional_text(
            label,
            hint,
            move || key(&mut self.field.get()).take(),
            move |text| self.set(|field| *key(field) = text),
        )
    }

    fn tick(self, label: &'static str, key: fn(&mut Field) -> &mut bool) -> AnyView {
        tick(label, move || *key(&mut self.field.get()), move |on| self.set(|field| *key(field) = on))
    }
}

pub fn field(store: Store) -> AnyView {
    when(move || store.with_field(|_| ()).is_some(), move || settings(store))
}

fn settings(store: Store) -> AnyView {
    let focused = Memo::new(move |_| store.focus.with(|focus| Some((focus.kind, focus.field?))));
    store.keep_asking(move || focused.get().map(|(kind, place)| Request::Suggest { kind, place }));
    let form = Form {
        store,
        field: Memo::new(move |_| store.with_field(Field::clone).unwrap_or_default()),
        suggestions: Memo::new(move |_| {
            let suggested =
                store.seen.suggestions.get().filter(|(kind, place, _)| Some((*kind, *place)) == focused.get());
            suggested.map(|(.., suggestions)| suggestions).unwrap_or_default()
        }),
    };
    let field = form.field;
    let is_cut = move || field.read().from.is_none();

    let origins = [
        (None, "the text"),
        (Some(Origin::File), "the file’s name"),
        (Some(Origin::Line), "the line number"),
        (Some(Origin::Page), "the page number"),
    ];
    let set_origin = move |from: Option<Origin>| {
        form.set(|field| {
            *field = if from.is_some() {
                Field { name: field.name.clone(), from, ..Field::default() }
            } else {
                Field::text(field.name.clone(), 0..10)
            }
        });
    };
    let origin = move || choice("Comes from", &origins, move || field.read().from, set_origin);
    let problems = Memo::new(move |_| {
        store.seen.checked.with(|checked| {
            checked.problems.iter().filter(|problem| problem.field == focused.get()).cloned().collect::<Vec<_>>()
        })
    });
    view! {
        <h2>"Field"{button("Remove field", "link", move || store.remove_field(form.place()))}</h2>
        {row("Name", text_box("Field name", "", move || field.read().name.clone(), move |name| store.rename_field(form.place(), &name)))}
        {when(is_cut, move || reading(form, origin()))}
        {when(move || !is_cut(), origin)}
        {move || problems.read().iter().map(|problem| problem_card(store, problem)).collect_view()}
        {profile(store, focused)}
    }
    .into_any()
}

fn reading(form: Form, origin: AnyView) -> AnyView {
    let Form { store, field, .. } = form;
    let positions = Bounds::new(1, limits::POSITION);
    let on_lines = move || {
        let lines = Bounds::new(1, limits::RECORD_LINES);
        let set = move |gesture, key: fn(&mut Field) -> &mut u32, value: Option<u32>| {
            store.edit_field(Some(gesture), form.place(), |field| *key(field) = value.unwrap_or(1))
        };
        view! {
            {number("On its line", lines, move || Some(field.read().line), move |value| set("line", |field| &mut field.line, value))}
            {number("Lines joined", lines, move || Some(field.read().lines), move |value| set("lines", |field| &mut field.lines, value))}
        }
        .into_any()
    };
    let dates = move || {
        let century =
            move || form.number("Years start at", Bounds::new(0, 9900).or_empty("1950"), |field| &mut field.first_year);
        let has_short_year =
            move || field.read().format.as_ref().is_some_and(|format| format.contains("%y") || format.contains("%D"));
        view! { {form.text("Written as", "%Y-%m-%d", |field| &mut field.format)}{when(has_short_year, century)} }
            .into_any()
    };
    let nulls = text_box(
        "Means empty",
        "N/A; 9999",
        move || field.read().null_values.join("; "),
        move |text| {
            form.set(|field| {
                field.null_values =
                    text.split(';').map(str::trim).filter(|null| !null.is_empty()).map(String::from).collect()
            });
        },
    );
    let signs = move || {
        view! { {form.text("Currency sign", "none", |field| &mut field.currency)}{form.text("Negative mark", "- or ( )", |field| &mut field.negative)} }.into_any()
    };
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
        when(move || form.field_type().is_number(), signs),
        when(move || field.read().check.is_some(), tolerance),
        form.text("Extract", "REF-(\\d+)", |field| &mut field.extract),
        origin,
        tick(
            "A blank repeats the value above",
            move || field.read().fill.is_some(),
            move |on| form.set(|field| field.fill = on.then_some(Fill::Down)),
        ),
        form.tick("It must have a value", |field| &mut field.required),
        when(move || form.field_type() == FieldType::Text, move || form.tick("Trim blanks", |field| &mut field.trim)),
    ];
    view! {
        {form.number("Start", positions, |field| &mut field.start)}
        {form.number("Length", positions, |field| &mut field.length)}
        {when(move || store.with_record(|record| record.lines > 1) == Some(true), on_lines)}
        {row("Type", select_box("Type", type_names, move || form.field_type(), move |field_type| store.retype(vec![form.place()], Some(field_type))))}
        {other_readings(form)}
        {when(move || form.field_type().is_number(), move || notation(form))}
        {when(move || form.field_type() == FieldType::Decimal, move || form.number("Implied decimals", Bounds::new(0, limits::DIGITS as u32).or_empty("none"), |field| &mut field.implied_decimals))}
        {when(move || form.field_type().is_temporal(), dates)}
        {when(move || field.read().check.is_some() || !form.suggestions.read().checks.is_empty(), move || check(form))}
        {row("Means empty", nulls)}
        {form.tick("Leave it out of the table", |field| &mut field.skip)}
        {more("More about this field", rest)}
    }
    .into_any()
}

/// The readings that the values allow, for a field that is still text or that could be another date.
fn other_readings(form: Form) -> impl IntoView {
    move || {
        let field = form.field.get();
        let is_of_use = |reading: &Field| {
            field.field_type == FieldType::Text
                || (reading.field_type == field.field_type && reading.format != field.format)
        };
        let offer = |(label, reading): (String, Field)| {
            button(label, "", move || form.set(|field| *field = field.read_as(&reading)))
        };
        let offers: Vec<AnyView> = form
            .suggestions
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

fn notation(form: Form) -> AnyView {
    let current = move || -> Notation {
        (form.field.read().decimal_mark.filter(|mark| *mark != '.'), form.field.read().grouping)
    };
    let options = move || {
        let is_integer = form.field_type() == FieldType::Integer;
        let mut all: Vec<Notation> = match is_integer {
            true => [None, Some(','), Some('.'), Some(' '), Some('\'')].map(|grouping| (None, grouping)).into(),
            false => vec![
                (None, None),
                (None, Some(',')),
                (Some(','), None),
                (Some(','), Some('.')),
                (Some(','), Some(' ')),
                (None, Some(' ')),
                (None, Some('\'')),
            ],
        };
        all.extend(Some(current()).filter(|current| !all.contains(current)));
        let example = |(mark, grouping): Notation| {
            let fraction = if is_integer { String::new() } else { format!("{}56", mark.unwrap_or('.')) };
            format!("1{}234{fraction}", grouping.map(String::from).unwrap_or_default())
        };
        all.into_iter().map(|notation| (notation, example(notation))).collect::<Vec<_>>()
    };
    row(
        "Looks like",
        select_box("Looks like", options, current, move |notation| {
            form.set(|field| (field.decimal_mark, field.grouping) = notation)
        }),
    )
}

fn check(form: Form) -> AnyView {
    let current = move || form.field.read().check.clone();
    let set = move |check: Option<String>| {
        form.set(|field| (field.tolerance, field.check) = (field.tolerance.filter(|_| check.is_some()), check))
    };
    let options = move || {
        let mut checks: Vec<String> = form
            .suggestions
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
            form.suggestions.get().checks.into_iter().find(|offer| offer.likely && current().is_none())?;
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
    let choose = move || {
        view! { <div class="wide">{row("Must equal", select_box("Must equal", options, current, set))}</div> }
            .into_any()
    };
    view! { {when(move || form.field_type().is_exact(), choose)}{offer} }.into_any()
}

fn profile(store: Store, focused: Memo<Option<(usize, usize)>>) -> impl IntoView {
    move || {
        let (kind, place) = focused.get()?;
        let checked = store.seen.checked.read();
        let profile =
            checked.profiles.get(kind)?.get(place).filter(|profile| profile.values + profile.empty > 0)?.clone();
        let bounds = profile.range.into_iter().flat_map(|(least, most)| [("Smallest", least), ("Largest", most)]);
        let facts =
            [("Values", thousands(profile.values)), ("Empty", thousands(profile.empty))].into_iter().chain(bounds);
        Some(view! {
            <h2>{if checked.done { "In the whole file" } else { "So far" }}</h2>
            <dl>{facts.map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> }).collect_view()}</dl>
        })
    }
}
