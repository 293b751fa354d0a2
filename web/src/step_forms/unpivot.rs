//! Columns to rows: a line for each group of columns, under the names of the columns that they become.

use fanfold_mapping::{ColumnGroup, Step, Unpivot, unused_name};
use fanfold_state::Columns;
use leptos::prelude::*;

use super::card::Card;
use crate::controls::{button, each, icon_button, select_box, text_box, when};
use crate::lens::Lens;

/// Of names such as `TAXES AMOUNT` and `TAXES CODE`: the first word, if other columns start with it too.
fn family_of(name: &str, columns: &Columns) -> Option<(String, Vec<(String, String)>)> {
    let (first, _) = name.split_once(' ')?;
    let member =
        |(name, _): &(String, _)| Some((name.strip_prefix(first)?.strip_prefix(' ')?.to_owned(), name.clone()));
    Some((first.to_owned(), Vec::from_iter(columns.iter().filter_map(member)))).filter(|(_, members)| members.len() > 1)
}

/// A column brings those of its family, if another family has the same members.
fn add_group(unpivot: &mut Unpivot, name: String, columns: &Columns) {
    let parts = |members: &[(String, String)]| Vec::from_iter(members.iter().map(|(part, _)| part.clone()));
    let has_twin = |(first, members): &(String, Vec<_>)| {
        columns
            .iter()
            .filter_map(|(other, _)| family_of(other, columns))
            .any(|(other, own)| other != *first && parts(&own) == parts(members))
    };
    let group = match family_of(&name, columns).filter(has_twin) {
        Some((label, members)) if unpivot.groups.is_empty() || members.len() == unpivot.values.len() => {
            if unpivot.groups.is_empty() {
                unpivot.values = parts(&members);
            }
            ColumnGroup { label: Some(label), columns: members.into_iter().map(|(_, name)| name).collect() }
        }
        _ => {
            let mut columns = vec![name];
            columns.resize(unpivot.values.len(), String::new());
            ColumnGroup { label: None, columns }
        }
    };
    unpivot.groups.push(group);
}

pub fn unpivot(card: Card) -> AnyView {
    let unpivot: Lens<Unpivot> = card.lens(|step| if let Step::Unpivot(unpivot) = step { Some(unpivot) } else { None });
    let width = move || unpivot.get().values.len();
    let value = move |nth: usize| {
        let set = move |text: String| {
            unpivot.edit(|own| own.values.get_mut(nth).map_or((), |name| *name = text.trim().into()))
        };
        text_box(
            format!("Name of new column {}", nth + 1),
            "",
            move || unpivot.get().values.get(nth).cloned().unwrap_or_default(),
            set,
        )
    };
    let resize = move |width: usize| {
        unpivot.edit(|Unpivot { values, groups, .. }| {
            values.resize(width, unused_name("Value", |name| values.iter().any(|other| other == name)));
            groups.iter_mut().for_each(|group| group.columns.resize(width, String::new()));
        })
    };
    let others = move || {
        let taken = Vec::from_iter(unpivot.get().groups.into_iter().flat_map(|group| group.columns));
        let others = card.columns.get().into_iter().filter(|(name, _)| !taken.contains(name));
        std::iter::once((None, "add a column…".into()))
            .chain(others.map(|(name, _)| (Some(name.clone()), name)))
            .collect()
    };
    let add = move |name: Option<String>| {
        name.into_iter().for_each(|name| unpivot.edit(|own| add_group(own, name, &card.columns.get_untracked())))
    };
    view! {
        <small>"The new columns, and under them a line for each row that is made"</small>
        <div class="side-by-side new-columns">
            {text_box("Name of the labels’ column", "", move || unpivot.get().name, move |text: String| unpivot.edit(|own| own.name = text.trim().into()))}
            {each(width, value)}
        </div>
        {each(move || unpivot.get().groups.len(), move |place| group(card, unpivot, place))}
        <div class="links">
            {select_box("Add a column", others, || None, add)}
            {button("Another new column", "link", move || resize(untrack(width) + 1))}
            {when(move || width() > 1, move || button("One fewer", "link", move || resize(untrack(width) - 1)))}
        </div>
    }
    .into_any()
}

fn group(card: Card, unpivot: Lens<Unpivot>, place: usize) -> AnyView {
    let own = Lens::new(
        move || unpivot.get().groups.get(place).cloned().unwrap_or_default(),
        move |group| unpivot.edit(|all| all.groups.get_mut(place).map_or((), |old| *old = group)),
    );
    let label = move || {
        let ColumnGroup { label, columns } = own.get();
        label.or(columns.into_iter().find(|name| !name.is_empty())).unwrap_or_default()
    };
    let options = move || {
        std::iter::once((String::new(), "none".into()))
            .chain(card.columns.get().into_iter().map(|(name, _)| (name.clone(), name)))
            .collect()
    };
    let column = move |nth: usize| {
        let set = move |name| own.edit(|own| own.columns.get_mut(nth).map_or((), |old| *old = name));
        select_box(
            format!("Column {} of line {}", nth + 1, place + 1),
            options,
            move || own.get().columns.get(nth).cloned().unwrap_or_default(),
            set,
        )
    };
    view! {
        <div class="side-by-side">
            {text_box(format!("Label of line {}", place + 1), "", label, move |text: String| own.edit(|own| own.label = Some(text).filter(|text| !text.is_empty())))}
            {each(move || own.get().columns.len(), column)}
            {icon_button("×", format!("Delete line {}", place + 1), move || unpivot.edit(|all| drop(all.groups.remove(place))))}
        </div>
    }
    .into_any()
}
