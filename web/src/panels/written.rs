//! The focused field of a fixed-width output.

use fanfold_mapping::{Align, Field, FieldType, Overflow, Sign, Writing, find_name, limits};
use fanfold_protocol::TableShape;
use fanfold_state::{FieldSource, OutputRecord};
use leptos::prelude::*;

use crate::controls::{Bounds, more, optional_text, row, select_box, text_box, tick, when};
use crate::field_form::{Form, type_names};
use crate::formula::formula_box;
use crate::store::Store;

fn edit(store: Store, gesture: Option<&'static str>, place: usize, change: impl FnOnce(&mut Field)) {
    store.act(|state| state.edit_written(gesture, |output| output.fields.get_mut(place).map_or((), change)));
}

/// The list of what the output's field at `place` could write.
pub fn source_box(store: Store, label: String, place: usize, field: Memo<Field>, table: Memo<TableShape>) -> AnyView {
    let names = Memo::new(move |_| table.read().columns.iter().map(|column| column.name.clone()).collect::<Vec<_>>());
    let totals = store
        .watch(|state| if state.output_record() == OutputRecord::Rows { Vec::new() } else { state.totals_to_write() });
    let current = move || match &*field.read() {
        Field { skip: true, .. } => FieldSource::Nothing,
        Field { writing: Writing { value: Some(value), .. }, .. } => {
            let mut known = totals.get().into_iter().map(|(source, _)| source);
            known
                .find(|source| matches!(source, FieldSource::Total(total, _) if total == value))
                .unwrap_or(FieldSource::Formula)
        }
        Field { writing: Writing { text: Some(_), .. }, .. } => FieldSource::Text,
        field => names.with(|names| {
            find_name(field.column_name(), names.iter().map(String::as_str))
                .map_or(FieldSource::Missing, |found| FieldSource::Column(names[found].clone()))
        }),
    };
    let options = move || {
        let missing = (current() == FieldSource::Missing).then(|| (FieldSource::Missing, "⚠ choose…".to_owned()));
        let columns = match store.state().output_record() {
            OutputRecord::Rows => {
                names.get().into_iter().map(|name| (FieldSource::Column(name.clone()), name)).collect()
            }
            _ => totals.get(),
        };
        missing
            .into_iter()
            .chain(columns)
            .chain([(FieldSource::Text, "a fixed text".into()), (FieldSource::Nothing, "only padding".into())])
            .collect()
    };
    let pick = move |source: FieldSource| store.act(|state| state.set_field_source(place, source));
    select_box(label, options, current, pick)
}

pub fn written(store: Store) -> AnyView {
    let at = move |place: usize| store.state().written_fields().get(place).cloned();
    let focused = Memo::new(move |_| store.state().written.filter(|&place| at(place).is_some()));
    let form = move |place| {
        let replace = move |gesture, changed| edit(store, gesture, place, |field| *field = changed);
        Form::new(move || typed(store, at(place).unwrap_or_default()), replace)
    };
    let help = "Select a field of the layout to set its padding, its sign and how its values are written.";
    let panel = move || match focused.get() {
        Some(place) => untrack(|| settings(store, form(place))),
        None => view! { <p class="soft">{help}</p> }.into_any(),
    };
    view! { <h2>"Output field"</h2>{panel} }.into_any()
}

/// With the type that it is written as, which may be its column's.
fn typed(store: Store, field: Field) -> Field {
    let table = store.state().written_table();
    let column = find_name(field.column_name(), table.columns.iter().map(|column| column.name.as_str()))
        .filter(|_| !field.skip && field.writing.text.is_none() && field.writing.value.is_none());
    Field {
        field_type: field.type_for(column.map_or(FieldType::Text, |column| table.columns[column].column_type)),
        ..field
    }
}

fn settings(store: Store, form: Form) -> AnyView {
    let field = form.field;
    let formula = move || {
        let columns = Memo::new(move |_| store.state().written_columns());
        let value = Memo::new(move |_| field.read().writing.value.clone().unwrap_or_default());
        let enter = Callback::new(move |text| form.set(|field| field.writing.value = Some(text)));
        formula_box("Formula".into(), value, columns, enter)
    };
    let is_text = move || form.field_type() == FieldType::Text;
    let constant = move || {
        row(
            "Text",
            text_box(
                "Fixed text",
                "",
                move || field.read().writing.text.clone().unwrap_or_default(),
                move |text| form.set(|field| field.writing.text = Some(text)),
            ),
        )
    };
    let padding = move || {
        let sides = [(None, "by its type"), (Some(Align::Left), "left"), (Some(Align::Right), "right")];
        let set_pad = move |text: Option<String>| {
            form.set(|field| field.notation.pad = text.and_then(|text| text.chars().next()))
        };
        view! { {form.choice("Align", &sides, |field| &mut field.notation.align)}{optional_text("Pad with", "blank", move || field.read().notation.pad.map(String::from), set_pad)} }.into_any()
    };
    let sign = move || {
        let signs = [
            (None, "-5 and 5"),
            (Some(Sign::Leading), "-5 and +5"),
            (Some(Sign::Trailing), "5- and 5+"),
            (Some(Sign::None), "unsigned"),
        ];
        form.choice("Sign", &signs, |field| &mut field.notation.sign)
    };
    let prints_point = move || {
        form.field_type() == FieldType::Decimal
            && field.read().notation.implied_decimals.is_none()
            && field.read().notation.storage.is_none()
    };
    let decimals = move || {
        form.number("Decimals", Bounds::new(0, limits::DIGITS as u32).or_empty("as they are"), |field| {
            &mut field.writing.decimals
        })
    };
    let cut = move || {
        let set =
            move |on| form.set(|field| field.writing.overflow = if on { Overflow::Truncate } else { Overflow::Reject });
        tick("Cut text that is too long", move || field.read().writing.overflow == Overflow::Truncate, set)
    };
    let null = optional_text(
        "Empty is written as",
        "blanks",
        move || field.read().notation.null_values.first().cloned(),
        move |text| form.set(|field| field.notation.null_values = text.into_iter().collect()),
    );
    view! {
        <p class="title">{move || field.read().name.clone()}</p>
        {when(move || field.read().writing.text.is_some(), constant)}
        {when(move || field.read().writing.value.is_some(), formula)}
        {row("Type", select_box("Written type", type_names, move || form.field_type(), move |field_type| form.set(|field| *field = field.retyped(field_type))))}
        {form.notation()}
        {when(prints_point, decimals)}
        {when(move || form.is_printed_number(), sign)}
        {when(move || field.read().notation.storage.is_none(), padding)}
        {when(move || !is_text(), move || form.storage())}
        {when(is_text, cut)}
        {more("More about this field", vec![form.symbols(), null, form.tick("It must have a value", |field| &mut field.required)])}
    }
    .into_any()
}
