//! Splits of a text column: into fixed-width fields, or into rows.

use fanfold_mapping::{Field, Split, Step, limits, parse_widths, unused_name};
use leptos::prelude::*;

use super::card::Card;
use crate::column_pickers::column_box;
use crate::controls::{Bounds, each, icon_button, more, number_box, optional_text, row, select_box, text_box, when};
use crate::field_form::{Form, LENGTH, Position, START, type_names};
use crate::lens::Lens;

pub fn split(card: Card) -> AnyView {
    let split = card.lens(|step| if let Step::Split(split) = step { Some(split) } else { None });
    let column = Lens::new(move || split.get().field, move |name| split.edit(|split| split.field = name));
    let widths = move || {
        split
            .get()
            .fields
            .iter()
            .filter_map(|field| field.length())
            .map(|length| length.to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    let set_widths = move |text: String| match parse_widths(&text) {
        Err(error) => card.store.act(|state| state.warn(error.to_string())),
        Ok(widths) => split.edit(|Split { field, fields }| {
            let mut end = 0;
            fields.truncate(widths.len());
            for (place, width) in widths.into_iter().enumerate() {
                if place == fields.len() {
                    let is_taken = |name: &str| fields.iter().any(|other| other.name == name);
                    fields.push(Field::text(unused_name(&format!("{field}_{}", place + 1), is_taken), 0..1));
                }
                fields[place].set_range(end..end + width);
                end += width;
            }
        }),
    };
    view! {
        {row("Column", column_box("Column to split".into(), card.columns, column))}
        {row("Widths", text_box("Widths of the parts", "3,4", widths, set_widths))}
        <small>"Each part’s name, start, length and type"</small>
        {each(move || split.get().fields.len(), move |place| part(split, place))}
    }
    .into_any()
}

fn part(split: Lens<Split>, place: usize) -> AnyView {
    let label = |what: &str| format!("{what} of part {}", place + 1);
    let form = Form::new(
        move || split.get().fields.get(place).cloned().unwrap_or_default(),
        move |_, changed| split.edit(|split| split.fields.get_mut(place).map_or((), |field| *field = changed)),
    );
    let position = |what, (get, put): Position| {
        let set = move |number| form.set(|field| put(field, number));
        number_box(label(what), Bounds::new(1, limits::POSITION), move || get(&form.field.read()), set)
    };
    view! {
        <div class="side-by-side">
            {text_box(label("Name"), "", move || form.field.get().name, move |name| form.set(|field| field.name = name.trim().into()))}
            {position("Start", START)}
            {position("Length", LENGTH)}
            {select_box(label("Type"), type_names, move || form.field_type(), move |new| form.set(|field| *field = field.retyped(new)))}
            {icon_button("×", format!("Delete part {}", place + 1), move || split.edit(|split| drop(split.fields.remove(place))))}
        </div>
        {when(move || form.field_type() != Default::default(), move || more("How it is written", vec![form.notation()]))}
    }
    .into_any()
}

/// A list in a cell, as rows.
pub fn split_rows(card: Card) -> AnyView {
    let split = card.lens(|step| if let Step::SplitRows(split) = step { Some(split) } else { None });
    let column = Lens::new(move || split.get().field, move |name| split.edit(|split| split.field = name));
    let at =
        optional_text("Items end at", "line ends", move || split.get().at, move |at| split.edit(|split| split.at = at));
    vec![row("Column", column_box("Column with the list".into(), card.columns, column)), at].into_any()
}
