//! The focused line type: its match and what it does.

use fanfold_mapping::{Occurs, Record, Required, Role, Table, Unmapped, limits};
use fanfold_state::LoadPurpose;
use fanfold_state::State;
use leptos::prelude::*;

use super::conditions::{WhichMatch, conditions};
use crate::controls::{
    Bounds, button, choice, file_button, more, number, optional_text, row, select_box, text_box, tick, when,
};
use crate::store::Store;

/// Each with whether it stands above its parent's line.
const ROLES: [((Role, bool), &str); 6] = [
    ((Role::Data, false), "a row, a heading or a total"),
    ((Role::Part, false), "more of the line above"),
    ((Role::Part, true), "the start of the row below"),
    ((Role::Page, false), "a page heading"),
    ((Role::Footing, false), "a footing for rows above"),
    ((Role::Ignore, false), "not needed"),
];

pub fn record_type(store: Store) -> AnyView {
    when(move || store.with_record(|_| ()).is_some(), move || settings(store))
}

fn edit(store: Store, gesture: Option<&'static str>, change: &dyn Fn(&mut Record)) {
    store.act(|state| _ = state.edit_record(gesture, change));
}

fn settings(store: Store) -> AnyView {
    let record = Memo::new(move |_| {
        store
            .with_record(|record| Record { children: Vec::new(), ..record.clone() })
            .unwrap_or(Record::new("", Vec::new()))
    });
    let set = move |change: &dyn Fn(&mut Record)| edit(store, None, change);
    let is_flat = move || store.mapping.with(|mapping| mapping.is_flat());
    let is_data = move || record.read().role == Role::Data;

    let name = move |label| {
        row(
            "Name",
            text_box(
                label,
                "",
                move || record.read().name.clone(),
                move |name| store.act(|state| state.rename_record_type(&name)),
            ),
        )
    };
    let unmapped = move || {
        let set_strict =
            move |on| set(&|record| record.unmapped = if on { Unmapped::Reject } else { Unmapped::Ignore });
        tick("Reject text outside the columns", move || record.read().unmapped == Unmapped::Reject, set_strict)
    };
    let plain = move || more("Rules for this table", vec![name("Table name"), unmapped(), new_group(store)]);

    let tables = move || {
        let own = record.read().name.clone();
        let others = store.mapping.with(|mapping| {
            mapping
                .tables()
                .into_iter()
                .filter(|name| *name != own)
                .map(|name| (Table::Named(name.into()), format!("the table {name}")))
                .collect::<Vec<_>>()
        });
        [(Table::Own, "its own table".to_owned()), (Table::None, "no table".to_owned())]
            .into_iter()
            .chain(others)
            .collect::<Vec<_>>()
    };
    let keys = move || {
        let record = record.read();
        let each = record.fields.iter().filter(|field| !field.skip).map(|field| vec![field.name.clone()]);
        let mut keys: Vec<Vec<String>> = std::iter::once(Vec::new()).chain(each).collect();
        keys.extend(Some(record.key.clone()).filter(|key| key.len() > 1));
        keys.into_iter()
            .map(|key| {
                (key.clone(), if key.is_empty() { "every line".into() } else { format!("a new {}", key.join(", ")) })
            })
            .collect::<Vec<_>>()
    };
    let for_data = move || {
        view! {
            {row("Rows go to", select_box("Rows go to", tables, move || record.read().table.clone(), move |table| set(&|record| record.table = table.clone())))}
            {row("A new one begins at", select_box("A new one begins at", keys, move || record.read().key.clone(), move |key| set(&|record| record.key = key.clone())))}
        }
        .into_any()
    };
    let full = move || {
        let set_role = move |(role, above)| store.act(|state| state.set_role(role, above));
        let set_lines =
            move |lines: Option<u32>| edit(store, Some("lines"), &|record| record.lines = lines.unwrap_or(1));
        let lines = move || {
            number("Lines it takes", Bounds::new(1, limits::RECORD_LINES), move || Some(record.read().lines), set_lines)
        };
        let set_block = move |on| {
            set(&|record| {
                (record.block, record.lines) = (on, 1);
                record.fields.iter_mut().for_each(|field| (field.line, field.lines) = (1, 1));
            })
        };
        let block = move || tick("Its labels may be on the lines below", move || record.read().block, set_block);
        let takes = move || match record.read() {
            record if !record.matching.is_empty() => "It takes a line that",
            record if record.goes_by_labels() => "It takes a line with one of its labels",
            _ => "It takes every line that is left",
        };
        let on_lines = move || {
            view! {
                {when(move || !record.read().block, lines)}
                {when(move || record.read().has_labels() || record.read().block, block)}
                <h3>{takes}</h3>
                {conditions(store, WhichMatch::RecordType)}
            }
            .into_any()
        };
        let until =
            move || view! { <h3>"It closes at a line that"</h3>{conditions(store, WhichMatch::Until)} }.into_any();
        let must_come = move || {
            let choices = [
                (Required::Always, "reject its rows"),
                (Required::UnlessAlone, "reject all but a lone row"),
                (Required::Never, "keep its rows"),
            ];
            choice(
                "If it never comes",
                &choices,
                move || record.read().required,
                move |required| set(&|record| record.required = required),
            )
        };
        let remove = move || {
            store.act(|state| state.edit(|mapping| mapping.remove_record_type(store.focus.get_untracked().record_type)))
        };
        let load = move |files: Vec<_>| {
            files.into_iter().for_each(|file| store.act(|state| state.load(file, Vec::new(), LoadPurpose::LineType)))
        };
        let rules = vec![
            choice("Role", &ROLES, move || (record.read().role, record.read().above), set_role),
            when(is_data, for_data),
            when(move || record.read().occurs.is_none(), on_lines),
            when(move || record.read().occurs.is_some(), move || occurrences(store, record)),
            when(move || record.read().role != Role::Ignore, unmapped),
            when(move || record.read().has_checks() || record.read().role == Role::Footing, must_come),
            when(move || record.read().has_checks() || !record.read().by.is_empty(), move || shared_key(store, record)),
            when(is_data, move || new_group(store)),
            when(is_data, until),
            file_button("Take its columns from a layout", "", false, NodeRef::new(), load),
            button("Remove this line type", "link", remove),
        ];
        view! {
            {row("Line type", text_box("Name of the line type", "", move || record.read().name.clone(), move |name| store.act(|state| state.rename_record_type(&name))))}
            <details class="more" open=store.shows_rules.get_untracked() on:toggle=move |event: web_sys::Event| store.shows_rules.set(event_target::<web_sys::Element>(&event).has_attribute("open"))>
                <summary>"Rules for this line type"</summary>{rules}
            </details>
        }
        .into_any()
    };
    view! { {when(is_flat, plain)}{when(move || !is_flat(), full)} }.into_any()
}

/// The fields that the rows under one total have in common.
fn shared_key(store: Store, record: Memo<Record>) -> AnyView {
    let options = move || {
        let (mapping, chosen) = (store.mapping.read(), record.get().by);
        let record_types = mapping.record_types();
        let parent = record_types.get(store.focus.get().record_type).and_then(|record_type| record_type.parent);
        let rows = record_types
            .iter()
            .filter(|record_type| record_type.parent == parent && record_type.record.table_name().is_some());
        let names = rows
            .flat_map(|record_type| &record_type.record.fields)
            .filter(|field| !field.skip && !chosen.contains(&field.name));
        // The key may be of several fields, so each choice adds one.
        let longer = names.map(|field| [chosen.clone(), vec![field.name.clone()]].concat());
        let all = std::iter::once(Vec::new()).chain(Some(chosen.clone()).filter(|by| !by.is_empty())).chain(longer);
        all.map(|by| (by.clone(), if by.is_empty() { "heading".into() } else { by.join(" and ") })).collect()
    };
    let set = move |by: Vec<String>| edit(store, None, &|record| record.by.clone_from(&by));
    row("A total for each", select_box("A total for each", options, move || record.get().by, set))
}

fn new_group(store: Store) -> AnyView {
    let make = move || store.act(State::make_group);
    when(move || store.state().has_boundaries(), move || button("Make the selected columns a table", "link", make))
}

fn occurrences(store: Store, record: Memo<Record>) -> AnyView {
    let edit = move |gesture, change: &dyn Fn(&mut Occurs)| {
        self::edit(store, gesture, &|record| record.occurs.iter_mut().for_each(change))
    };
    let count = move |label, most: u32, key: fn(&mut Occurs) -> &mut u32| {
        let set = move |value: Option<u32>| edit(Some(label), &|occurs| *key(occurs) = value.unwrap_or(1));
        number(label, Bounds::new(1, most), move || Some(*key(&mut record.get().occurs?)), set)
    };
    let set_counter = move |name: Option<String>| edit(None, &|occurs| occurs.depending_on = name.clone());
    view! {
        <h3>"It repeats within its parent’s line"</h3>
        {count("First starts at", limits::POSITION, |occurs| &mut occurs.start)}
        {count("Each takes", limits::POSITION, |occurs| &mut occurs.length)}
        {count("Times", limits::OCCURRENCES, |occurs| &mut occurs.times)}
        {optional_text("Counted by", "no column", move || record.get().occurs?.depending_on, set_counter)}
    }
    .into_any()
}
