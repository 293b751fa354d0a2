//! Where the focused field is: at positions, in a column, by a label, as the nth word, or outside the text.

use fanfold_mapping::{Field, Joint, Origin, Place, Words, limits};
use leptos::prelude::*;

use crate::controls::{Bounds, named, number, optional_text, row, select_box, text_box, when};
use crate::field_form::{Form, LENGTH, START};
use crate::store::Store;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// A span, or a delimited column.
    Fixed,
    Label,
    Word,
    From(Origin),
}

const WAYS: [(Way, &str); 8] = [
    (Way::Fixed, "the text"),
    (Way::Label, "after a label"),
    (Way::Word, "a word of the line"),
    (Way::From(Origin::File), "the file’s name"),
    (Way::From(Origin::Line), "the line number"),
    (Way::From(Origin::Page), "the page number"),
    (Way::From(Origin::Occurrence), "the occurrence"),
    (Way::From(Origin::Text), "the whole line"),
];

fn way_of(field: &Field) -> Way {
    match field.place {
        Place::Span { .. } | Place::Column { .. } => Way::Fixed,
        Place::Label { .. } => Way::Label,
        Place::Words(_) => Way::Word,
        Place::From(origin) => Way::From(origin),
    }
}

pub fn choose(store: Store, form: Form) -> AnyView {
    let is_usable = move |way: Way| !store.state().is_delimited() || !matches!(way, Way::Label | Way::Word);
    let ways = move || named(&WAYS).into_iter().filter(|(way, _)| is_usable(*way)).collect();
    let set = move |way| form.set(|field| *field = untrack(|| placed(store, field, way)));
    row("Comes from", select_box("Comes from", ways, move || way_of(&form.field.read()), set))
}

/// A field that starts to float is found, on the selected line, where it stood.
fn placed(store: Store, field: &Field, way: Way) -> Field {
    let index = store.cursor.get().index;
    let own = store
        .focus
        .with(|focus| store.state().positions_of((index, focus.record_type, focus.field?)))
        .filter(|own| !own.is_empty());
    let before = store.state().text_at(index, 0..own.as_ref().map_or(0, |own| own.start));
    let place = match way {
        Way::From(origin) => return Field { name: field.name.clone(), place: Place::From(origin), ..Field::default() },
        Way::Fixed if store.state().is_delimited() => Place::default(),
        Way::Fixed => Place::span(own.unwrap_or(0..10)),
        Way::Word => Place::Words(Words { first: before.split_whitespace().count() as i32 + 1, last: None }),
        Way::Label => {
            let text = store.state().text_at(index, own.unwrap_or_default());
            // The field may have been drawn around its label too.
            let label = last_label(&before).or_else(|| last_label(&text[..=text.find(':')?]));
            Place::Label { after: Some(label.unwrap_or(field.name.clone())), before: None, words: None }
        }
    };
    let line = if store.with_record(|record| record.block) == Some(true) { 1 } else { field.line };
    let join = if field.join == Joint::MidWord { Joint::Space } else { field.join };
    Field { place, line, lines: 1, join, pushes: false, ..field.clone() }
}

/// The last words that stand together, with any colon that is set off from them.
fn last_label(text: &str) -> Option<String> {
    let letter = text.rfind(char::is_alphanumeric)?;
    let label = &text[text[..letter].rfind("  ").unwrap_or(0)..];
    Some(label.split_whitespace().collect::<Vec<_>>().join(" "))
}

pub fn settings(store: Store, form: Form) -> AnyView {
    let (field, positions) = (form.field, Bounds::new(1, limits::POSITION));
    let is = move |way: Way| move || way_of(&field.read()) == way;
    let span =
        move || vec![form.position("Start", positions, START), form.position("Length", positions, LENGTH)].into_any();
    let column = move || {
        let by_name = move || {
            let set = move |name: String| {
                form.set(|field| field.set_column(Some(name).filter(|name| !name.is_empty() && *name != field.name)))
            };
            row("Column", text_box("Column", "", move || field.read().column_name().to_owned(), set))
        };
        let goes_by_name = move || store.mapping.with(|mapping| mapping.input.header) && field.read().start().is_none();
        let by_number = move || form.position("Column number", positions.or_empty("the next"), START);
        vec![when(goes_by_name, by_name), when(move || !goes_by_name(), by_number)].into_any()
    };
    let count = move |label: &'static str, key: fn(&mut Field) -> &mut u32| {
        let set = move |value: Option<u32>| form.set_as(Some(label), |field| *key(field) = value.unwrap_or(1));
        number(label, Bounds::new(1, limits::RECORD_LINES), move || Some(*key(&mut field.get())), set)
    };
    let has_lines = move || store.with_record(|record| record.lines > 1) == Some(true);
    let may_go_on = move || has_lines() || (is(Way::Label)() && store.with_record(|record| record.block) == Some(true));
    vec![
        when(move || is(Way::Fixed)() && store.state().is_delimited(), column),
        when(move || is(Way::Fixed)() && !store.state().is_delimited(), span),
        when(is(Way::Label), move || labels(form)),
        when(move || field.read().place.floats(), move || words(form)),
        when(has_lines, move || count("On its line", |field| &mut field.line)),
        when(may_go_on, move || count("Lines joined", |field| &mut field.lines)),
    ]
    .into_any()
}

fn labels(form: Form) -> AnyView {
    let both = move || match form.field.get().place {
        Place::Label { after, before, .. } => [after, before],
        _ => [None, None],
    };
    let label = move |name, hint, side: usize| {
        let set = move |text: Option<String>| {
            let mut texts = untrack(both);
            texts[side] = text.filter(|text| !text.trim().is_empty());
            if let [after @ Some(_), before] | [after, before @ Some(_)] = texts {
                form.set(|field| field.place = Place::Label { after, before, words: field.place.words() });
            }
        };
        optional_text(name, hint, move || both()[side].take(), set)
    };
    vec![label("After the label", "the line’s start", 0), label("Up to the text", "the next label", 1)].into_any()
}

fn words(form: Form) -> AnyView {
    let words = move || form.field.read().place.words();
    let set = move |new: Option<Words>| {
        form.set_as(Some("word"), |field| match (&mut field.place, new) {
            (Place::Label { words, .. }, _) => *words = new,
            (place, Some(new)) => *place = Place::Words(new),
            _ => {}
        })
    };
    // The spin buttons pass through 0, which is no word.
    let past_zero = |new: i32, old: Option<i32>| {
        if new != 0 {
            new
        } else if old > Some(0) {
            -1
        } else {
            1
        }
    };
    let set_first = move |first: Option<i32>| {
        let old = untrack(words);
        set(first.map(|first| Words {
            first: past_zero(first, old.map(|old| old.first)),
            last: old.and_then(|old| old.last),
        }))
    };
    let set_last = move |last: Option<i32>| {
        set(untrack(words).map(|old| Words { last: last.map(|last| past_zero(last, old.last)), ..old }))
    };
    let bounds = Bounds::new(-(limits::FIELDS as i32), limits::FIELDS as i32);
    let last = move || number("Up to word", bounds.or_empty("just that"), move || words()?.last, set_last);
    view! {
        {number("Word", bounds.or_empty("all"), move || Some(words()?.first), set_first)}
        {when(move || words().is_some(), last)}
        <small>"Word 1 is the first, and −1 the last."</small>
    }
    .into_any()
}
