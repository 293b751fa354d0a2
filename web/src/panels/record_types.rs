//! The tree of line types.

use std::collections::BTreeSet;

use fanfold_mapping::{Placement, RecordNode, Role};
use fanfold_protocol::{KindCount, Meaning, Target, thousands};
use fanfold_state::State;
use leptos::prelude::*;
use web_sys::{DragEvent, Element, KeyboardEvent};

use crate::colours::class_of;
use crate::controls::{button, px};
use crate::store::Store;

pub fn record_types(store: Store) -> AnyView {
    let has_strays = |state: &State| {
        let summary = &state.seen.checked.summary;
        summary.rejected > summary.kinds.iter().map(|count| count.rejected).sum::<u64>()
    };
    let next_stray = move || {
        button("Next that fits none", "link", move || {
            store.act(|state| state.seek(Target::Stray));
            store.focus_viewer();
        })
    };
    let has_tree = |state: &State| !state.mapping.is_flat() && !state.mapping.records.is_empty();
    store.when(has_tree, move || {
        view! { <h2>"Line types"{store.when(has_strays, next_stray)}</h2>{tree(store)} }.into_any()
    })
}

/// The record types whose children are out of sight, by name.
#[derive(Clone, Copy)]
struct Folds {
    names: RwSignal<BTreeSet<String>>,
    /// For each record type: the one that stands for it in the tree, which is itself unless it is folded away.
    shown_as: Memo<Vec<usize>>,
}

impl Folds {
    fn new(store: Store) -> Self {
        let names = RwSignal::new(BTreeSet::new());
        let shown_as = Memo::new(move |_| {
            let mapping = store.mapping.read();
            let record_types = mapping.record_types();
            let outermost_fold = |number: usize| {
                let lineage = std::iter::successors(Some(number), |&record_type| record_types[record_type].parent);
                lineage
                    .filter(|&record_type| names.read().contains(&record_types[record_type].record.name))
                    .last()
                    .unwrap_or(number)
            };
            (0..record_types.len()).map(outermost_fold).collect()
        });
        Self { names, shown_as }
    }

    fn shown_as(self, record_type: usize) -> usize {
        self.shown_as.read().get(record_type).copied().unwrap_or(record_type)
    }

    fn set(self, name: &str, is_folded: bool) {
        self.names.update(|names| _ = if is_folded { names.insert(name.into()) } else { names.remove(name) });
    }
}

fn tree(store: Store) -> AnyView {
    let folds = Folds::new(store);
    let focused = Memo::new(move |_| folds.shown_as(store.focus.get().record_type));
    let dragged = StoredValue::new(None::<usize>);
    let aim = RwSignal::new(None::<Placement>);
    let node = move |number: usize, record_type: &RecordNode, (tally, is_bad): (String, bool)| {
        let takes_children = record_type.record.role == Role::Data;
        let over = move |event: DragEvent| {
            let Some(target) = event
                .current_target()
                .map(wasm_bindgen::JsCast::unchecked_into::<Element>)
                .filter(|_| dragged.get_value().is_some())
            else {
                return;
            };
            event.prevent_default();
            let frame = target.get_bounding_client_rect();
            aim.set(Some(match (f64::from(event.client_y()) - frame.top()) / frame.height() {
                0.25..0.75 if takes_children => Placement::Inside(Some(number)),
                ..0.5 => Placement::Before(number),
                _ => Placement::After(number),
            }));
        };
        let start = move |event: DragEvent| {
            dragged.set_value(Some(number));
            // Firefox starts no drag that carries nothing.
            event.data_transfer().inspect(|data| drop(data.set_data("application/x-fanfold-kind", "")));
        };
        let name = record_type.record.name.clone();
        let is_open = (!record_type.record.children.is_empty()).then(|| !folds.names.read().contains(&name));
        let fold = move |_| is_open.into_iter().for_each(|is_open| folds.set(&name, is_open));
        view! {
            <div
                role="treeitem"
                aria-selected=move || (focused.get() == number).to_string()
                aria-expanded=is_open.map(|is_open| is_open.to_string())
                id=format!("kind-{number}")
                draggable="true"
                class:before=move || aim.get() == Some(Placement::Before(number))
                class:after=move || aim.get() == Some(Placement::After(number))
                class:inside=move || aim.get() == Some(Placement::Inside(Some(number)))
                style:padding-left=px(12 * record_type.depth as u32)
                on:click=move |_| store.act(|state| state.focus_record_type(number))
                on:dragstart=start
                on:dragover=over
            >
                <span class=class_of(Meaning::of(record_type.record, 1))>{record_type.record.name.replace('_', " ")}</span>
                " "
                <small class:bad=is_bad>{tally}</small>
                <i aria-hidden="true" on:click=fold></i>
            </div>
        }
        .attr("aria-level", record_type.depth + 1)
    };
    let counts = store.watch(|state| state.seen.checked.summary.kinds.clone());
    let nodes = move || {
        let counts = counts.read();
        let count_of = |record_type: &RecordNode| counts.iter().find(|count| count.name == record_type.record.name);
        let mapping = store.mapping.read();
        let record_types = mapping.record_types();
        let tally_of =
            |record_type: &RecordNode| count_of(record_type).map(|count| tally(record_type, count)).unwrap_or_default();
        // Bad news is not folded away.
        let news = |number: usize| {
            let stands_for =
                (number..record_types.len()).take_while(|&record_type| folds.shown_as(record_type) == number);
            let worst = stands_for.map(|record_type| tally_of(&record_types[record_type])).find(|(_, is_bad)| *is_bad);
            worst.unwrap_or_else(|| tally_of(&record_types[number]))
        };
        let shown = record_types.iter().enumerate().filter(|&(number, _)| folds.shown_as(number) == number);
        shown.map(|(number, record_type)| node(number, record_type, news(number))).collect_view()
    };
    let end = move || {
        dragged.set_value(None);
        aim.set(None);
    };
    let drop = move |event: DragEvent| {
        if let (Some(record_type), Some(placement)) = (dragged.get_value(), aim.get_untracked()) {
            event.prevent_default();
            store.act(|state| state.move_record_type(record_type, placement));
        }
        end();
    };
    view! {
        <div
            class="tree"
            role="tree"
            tabindex="0"
            aria-label="Line types"
            title="Drag to rearrange, or press Shift with an arrow key"
            aria-activedescendant=move || format!("kind-{}", focused.get())
            on:keydown=move |event| untrack(|| press(store, folds, &event))
            on:drop=drop
            on:dragend=move |_| end()
        >
            {nodes}
        </div>
    }
    .into_any()
}

/// What stands beside a record type's name, and whether it is bad news.
fn tally(record_type: &RecordNode, count: &KindCount) -> (String, bool) {
    let records = thousands(count.lines / u64::from(record_type.record.lines.max(1)));
    match (count.totals_differ, count.rejected, record_type.record.role) {
        (1, ..) => ("1 differs".into(), true),
        (2.., ..) => (format!("{} differ", thousands(count.totals_differ)), true),
        (_, 1.., _) => (format!("{} rejected", thousands(count.rejected)), true),
        (.., Role::Data) if record_type.record.has_checks() && count.rows > 0 => {
            (format!("{} ✓", thousands(count.rows)), false)
        }
        (.., Role::Data) if record_type.record.is_unchecked_total() => {
            (format!("{} unchecked", thousands(count.rows)), true)
        }
        (.., Role::Data) => (thousands(count.rows), false),
        (.., Role::Ignore) => (thousands(count.lines), false),
        (.., Role::Part | Role::Page | Role::Footing) => (records, false),
    }
}

fn press(store: Store, folds: Folds, event: &KeyboardEvent) {
    let record_type = folds.shown_as(store.focus.get().record_type);
    let fold = |is_folded| {
        let name = store.mapping.with(|mapping| {
            Some(mapping.record(record_type).filter(|record| !record.children.is_empty())?.name.clone())
        });
        name.inspect(|name| folds.set(name, is_folded));
    };
    let go_to = |other: Option<usize>| store.act(|state| state.focus_record_type(other.unwrap_or(record_type)));
    let is_shown = |other: &usize| folds.shown_as(*other) == *other;
    let (count, parent, earlier, later) = store.mapping.with_untracked(|mapping| {
        let record_types = mapping.record_types();
        let parent = record_types.get(record_type).and_then(|record_type| record_type.parent);
        let is_sibling = |other: &usize| record_types[*other].parent == parent;
        (
            record_types.len(),
            parent,
            (0..record_type.min(record_types.len())).rfind(is_sibling),
            (record_type + 1..record_types.len()).find(is_sibling),
        )
    });
    let place = |placement: Option<Placement>| {
        placement.into_iter().for_each(|placement| store.act(|state| state.move_record_type(record_type, placement)))
    };
    match (event.key().as_str(), event.shift_key()) {
        ("ArrowUp", true) => place(earlier.map(Placement::Before)),
        ("ArrowDown", true) => place(later.map(Placement::After)),
        ("ArrowRight", true) => place(earlier.map(|sibling| Placement::Inside(Some(sibling)))),
        ("ArrowLeft", true) => place(parent.map(Placement::After)),
        ("ArrowUp", _) => go_to((0..record_type).rfind(is_shown)),
        ("ArrowDown", _) => go_to((record_type + 1..count).find(is_shown)),
        ("ArrowLeft", _) => fold(true),
        ("ArrowRight", _) => fold(false),
        ("Delete" | "Backspace", _) => store.act(|state| state.edit(|mapping| mapping.remove_record_type(record_type))),
        _ => return,
    }
    event.prevent_default();
}
