//! What reports do to the focused field's values: signs and stars, a missing year, wrapping, and blanks that repeat.

use fanfold_mapping::{Field, FieldType, Fill, Joint, LeadingZeros, Stars, heading_columns};
use leptos::prelude::*;

use crate::controls::{named, row, select_box, tick, when};
use crate::field_form::Form;
use crate::store::Store;

pub fn signs(form: Form) -> AnyView {
    let both = move || {
        let set = move |on| form.set(|field| field.notation.stars = if on { Stars::Null } else { Stars::Reject });
        let zeros = move || {
            let set = move |on| {
                form.set(|field| {
                    field.notation.leading_zeros = if on { LeadingZeros::Drop } else { LeadingZeros::Reject }
                })
            };
            tick(
                "Zeros in front may be dropped",
                move || form.field.read().notation.leading_zeros == LeadingZeros::Drop,
                set,
            )
        };
        vec![
            when(move || form.field.read().field_type == FieldType::Integer, zeros),
            form.text("Positive mark", "none", |field| &mut field.notation.positive),
            tick("Stars mean empty", move || form.field.read().notation.stars == Stars::Null, set),
        ]
        .into_any()
    };
    when(move || form.is_printed_number(), both)
}

/// A choice among names, or of none.
fn name_box(
    label: &'static str,
    none: &'static str,
    names: Memo<Vec<String>>,
    form: Form,
    key: fn(&mut Field) -> &mut Option<String>,
) -> AnyView {
    let chosen = move || key(&mut form.field.get()).take();
    let options = move || {
        let mut names = names.get();
        names.extend(chosen().filter(|chosen| !names.contains(chosen)));
        std::iter::once((None, none.into())).chain(names.into_iter().map(|name| (Some(name.clone()), name))).collect()
    };
    row(label, select_box(label, options, chosen, move |name| form.set(|field| *key(field) = name)))
}

pub fn year(store: Store, form: Form) -> AnyView {
    let headings = move |types: &'static [FieldType]| {
        Memo::new(move |_| {
            let (mapping, record_type) = (store.mapping.read(), store.focus.get().record_type);
            let record_types = mapping.record_types();
            let all =
                if record_type < record_types.len() { heading_columns(&record_types, record_type) } else { Vec::new() };
            let suits = |(_, record_type, column): &(String, usize, usize)| {
                types.contains(&record_types[*record_type].record.columns()[*column].column_type())
            };
            all.into_iter().filter(suits).map(|(name, ..)| name).collect::<Vec<_>>()
        })
    };
    let lacks_year = move || {
        let Field { field_type, notation, .. } = form.field.get();
        let has_none = |format: &String| !["%Y", "%y", "%F", "%D"].iter().any(|year| format.contains(year));
        notation.takes_year()
            || (matches!(field_type, FieldType::Date | FieldType::Datetime)
                && notation.format.as_ref().is_some_and(has_none))
    };
    let both = move || {
        let (starts, ends) = (
            headings(&[FieldType::Date, FieldType::Datetime, FieldType::Integer]),
            headings(&[FieldType::Date, FieldType::Datetime]),
        );
        vec![
            name_box("Year from", "no heading", starts, form, |field| &mut field.notation.year_from),
            name_box("Year until", "no heading", ends, form, |field| &mut field.notation.year_until),
        ]
        .into_any()
    };
    when(lacks_year, both)
}

pub fn wrapping(form: Form) -> AnyView {
    let is_span = move || form.field.read().range().is_some();
    let both = move || {
        let joints = [(Joint::Space, "with a space"), (Joint::MidWord, "in mid-word"), (Joint::Line, "as lines")];
        let options =
            move || named(&joints).into_iter().filter(|(joint, _)| *joint != Joint::MidWord || is_span()).collect();
        let set = move |joint| form.set(|field| field.join = joint);
        vec![
            row("Lines join", select_box("Lines join", options, move || form.field.read().join, set)),
            when(is_span, move || form.tick("A long value pushes the rest right", |field| &mut field.pushes)),
        ]
        .into_any()
    };
    when(move || form.field_type() == FieldType::Text, both)
}

pub fn filling(store: Store, form: Form) -> AnyView {
    let fills = move || form.field.read().fill.is_some();
    let set = move |on: bool| form.set(|field| (field.fill, field.fill_stops_at) = (on.then_some(Fill::Down), None));
    let stop = move || {
        let others = Memo::new(move |_| {
            let own = form.field.read().name.clone();
            let fields = store.with_record(|record| record.fields.clone()).unwrap_or_default();
            fields
                .into_iter()
                .filter(|field| field.origin().is_none() && field.name != own)
                .map(|field| field.name)
                .collect()
        });
        name_box("Until a new", "heading", others, form, |field| &mut field.fill_stops_at)
    };
    vec![tick("A blank repeats the value above", fills, set), when(fills, stop)].into_any()
}
