//! Where records end: at line ends, after a fixed length, or as each says.

use fanfold_mapping::{Input, LengthField, RecordPrefix, limits};
use leptos::prelude::*;

use crate::controls::{Bounds, choice, number, tick, when};
use crate::option_names::{PREFIXES, STORAGES};
use crate::store::Store;

/// A punched card's.
const USUAL_RECORD_LENGTH: u32 = 80;

#[derive(Clone, Copy, PartialEq)]
enum End {
    Line,
    Length,
    Prefix,
    Field,
}

const ENDS: [(End, &str); 4] = [
    (End::Line, "line ends"),
    (End::Length, "a fixed length"),
    (End::Prefix, "a length prefix"),
    (End::Field, "a length in the record"),
];

fn end_of(input: &Input) -> End {
    match input {
        Input { record_prefix: Some(_), .. } => End::Prefix,
        Input { length_field: Some(_), .. } => End::Field,
        Input { record_length: Some(_), .. } => End::Length,
        _ => End::Line,
    }
}

pub fn record_ends(store: Store, input: Memo<Input>) -> AnyView {
    let set = move |gesture, change: &dyn Fn(&mut Input)| store.act(|state| state.edit_input(gesture, change));
    let end = move || end_of(&input.read());
    let set_end = move |end: End| {
        let mapped = store.with_record(|record| record.boundaries(1).last().copied()).flatten();
        set(None, &|input| {
            *input = Input {
                record_length: (end == End::Length).then(|| mapped.unwrap_or(USUAL_RECORD_LENGTH)),
                record_prefix: (end == End::Prefix).then_some(RecordPrefix::Rdw),
                length_field: (end == End::Field).then_some(LengthField::DESCRIPTOR),
                binary: input.binary && end != End::Line,
                ..input.with_line_ends()
            }
        });
    };
    let length = move || {
        let enter = move |length| set(Some("Record length"), &|input| input.record_length = length);
        number("Record length", Bounds::new(1, limits::POSITION), move || input.read().record_length, enter)
    };
    let prefix = move || {
        let form = move || input.read().record_prefix.unwrap_or(RecordPrefix::Rdw);
        choice("Prefix", &PREFIXES, form, move |form| set(None, &|input| input.record_prefix = Some(form)))
    };
    let field = move || input.read().length_field.unwrap_or(LengthField::DESCRIPTOR);
    let set_field = move |gesture, change: &dyn Fn(&mut LengthField)| {
        set(gesture, &|input| input.length_field.iter_mut().for_each(change))
    };
    let count = move |label: &'static str, key: fn(&mut LengthField) -> &mut u32| {
        let enter = move |value: Option<u32>| set_field(Some(label), &|field| *key(field) = value.unwrap_or(1));
        number(label, Bounds::new(1, limits::POSITION), move || Some(*key(&mut field())), enter)
    };
    let in_record = move || {
        let set_add = move |add: Option<i64>| set_field(Some("add"), &|field| field.add = add.unwrap_or(0) as i32);
        vec![
            count("Length starts at", |field| &mut field.start),
            count("Its bytes", |field| &mut field.length),
            choice(
                "It is stored as",
                &STORAGES[..4],
                move || field().storage,
                move |storage| set_field(None, &|field| field.storage = storage),
            ),
            count("Multiply it by", |field| &mut field.times),
            number(
                "Add to it",
                Bounds::new(-i64::from(limits::POSITION), limits::POSITION),
                move || Some(i64::from(field().add)),
                set_add,
            ),
        ]
        .into_any()
    };
    let blocks = move || {
        let set_blocks = move |on: bool| set(None, &|input| input.block_prefix = on.then_some(RecordPrefix::Rdw));
        tick("Records are in blocks (BDW)", move || input.read().block_prefix.is_some(), set_blocks)
    };
    vec![
        choice("Records end at", &ENDS, end, set_end),
        when(move || end() == End::Length, length),
        when(move || end() == End::Prefix, prefix),
        when(move || end() == End::Field, in_record),
        when(move || input.read().states_lengths(), blocks),
    ]
    .into_any()
}
