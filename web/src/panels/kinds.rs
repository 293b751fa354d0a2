//! The tree of kinds, and the buttons that say what the selected line is.

use std::collections::BTreeSet;

use fanfold_mapping::{Kind, Placement, Role};
use fanfold_protocol::{KindCount, Lesson, Meaning, Target, thousands};
use leptos::prelude::*;
use web_sys::{DragEvent, Element, KeyboardEvent};

use crate::controls::{Bounds, button, icon_button, number_box, px, row, select_box, when};
use crate::store::{Focus, Store};

/// Each with its button, its key in the viewer, and what it does.
pub const MEANINGS: [(Meaning, &str, &str, &str); 6] = [
    (Meaning::Detail, "Detail", "D", "Each such line is a row of the table."),
    (Meaning::GroupHeading, "Group heading", "G", "Its fields join each row under it."),
    (Meaning::Continuation, "Continuation", "C", "Its fields join the record above it."),
    (Meaning::PageHeading, "Page heading", "P", "It is printed on every page, and may fall anywhere."),
    (Meaning::Total, "Total", "T", "Its numbers are checked against the rows."),
    (Meaning::Ignore, "Ignore", "I", "Such lines are counted and dropped."),
];

fn has_tree(store: Store) -> bool {
    store.mapping.with(|mapping| !mapping.is_flat() && !mapping.records.is_empty())
}

pub fn kinds(store: Store) -> AnyView {
    when(move || !store.is_delimited() || has_tree(store), move || kinds_of_line(store).into_any())
}

fn kinds_of_line(store: Store) -> impl IntoView {
    let has_strays = move || {
        store.seen.checked.with(|checked| {
            checked.summary.rejected > checked.summary.kinds.iter().map(|kind| kind.rejected).sum::<u64>()
        })
    };
    let next_stray = move || {
        button("Next with no kind", "link", move || {
            store.seek(Target::Stray);
            store.focus_viewer();
        })
    };
    let distance = RwSignal::new(1);
    let shift = view! {
        <span class="stepper">
            {icon_button("←", "Shift all fields left".into(), move || store.shift(-distance.get_untracked()))}
            {number_box("Positions to shift by", Bounds::new(1, 9999), move || Some(distance.get()), move |by| distance.set(by.unwrap_or(1)))}
            {icon_button("→", "Shift all fields right".into(), move || store.shift(distance.get_untracked()))}
        </span>
    };
    view! {
        <h2>"Kinds of line"{when(has_strays, next_stray)}</h2>
        {when(move || has_tree(store), move || tree(store))}
        <div hidden=move || store.is_delimited()>{lessons(store)}{row("Shift everything", shift.into_any())}</div>
    }
}

fn lessons(store: Store) -> impl IntoView {
    let teach = move |lesson: Lesson| {
        store.teach(lesson);
        store.focus_viewer();
    };
    let meanings = MEANINGS.map(|(meaning, name, key, help)| {
        view! { <button type="button" title=format!("{help} Key: {key}") on:click=move |_| teach(Lesson::New(meaning))>{name}</button> }
    });
    let line = move || {
        store.seen.lines.with(|lines| {
            lines.get(store.cursor.get().index).map(|line| format!("Line {} is:", thousands(line.number)))
        })
    };
    let taker = Memo::new(move |_| store.seen.readings.with(|readings| readings.get(store.cursor.get().index)?.kind));
    let others = move || {
        let mut options = vec![(None, "choose…".to_owned())];
        store.mapping.with(|mapping| {
            for (number, kind) in mapping.kinds().iter().enumerate() {
                let name = &kind.record.name;
                options.push(if taker.get() == Some(number) {
                    (Some(Lesson::IsNot(number)), format!("not {name}"))
                } else {
                    (Some(Lesson::Is(number)), name.clone())
                });
            }
        });
        options
    };
    let refine = move || {
        row("Or it is", select_box("Or it is", others, || None, move |lesson| lesson.into_iter().for_each(teach)))
    };
    view! {
        <div class="lessons" role="group" aria-label="Say what the selected line is">
            <small>{move || line().unwrap_or("The selected line is:".into())}</small>
            <div class="pairs">{meanings.into_iter().collect_view()}</div>
            {when(move || has_tree(store), refine)}
        </div>
    }
}

/// The kinds whose children are out of sight, by name.
#[derive(Clone, Copy)]
struct Folds {
    names: RwSignal<BTreeSet<String>>,
    /// For each kind: the one that stands for it in the tree, which is itself unless it is folded away.
    shown_as: Memo<Vec<usize>>,
}

impl Folds {
    fn new(store: Store) -> Self {
        let names = RwSignal::new(BTreeSet::new());
        let shown_as = Memo::new(move |_| {
            let mapping = store.mapping.read();
            let kinds = mapping.kinds();
            let outermost_fold = |number: usize| {
                let lineage = std::iter::successors(Some(number), |&kind| kinds[kind].parent);
                lineage.filter(|&kind| names.read().contains(&kinds[kind].record.name)).last().unwrap_or(number)
            };
            (0..kinds.len()).map(outermost_fold).collect()
        });
        Self { names, shown_as }
    }

    fn shown_as(self, kind: usize) -> usize {
        self.shown_as.read().get(kind).copied().unwrap_or(kind)
    }

    fn set(self, name: &str, is_folded: bool) {
        self.names.update(|names| _ = if is_folded { names.insert(name.into()) } else { names.remove(name) });
    }
}

fn tree(store: Store) -> AnyView {
    let folds = Folds::new(store);
    let focused = Memo::new(move |_| folds.shown_as(store.focus.get().kind));
    let dragged = StoredValue::new(None::<usize>);
    let aim = RwSignal::new(None::<Placement>);
    let node = move |number: usize, kind: &Kind, (tally, is_bad): (String, bool)| {
        let takes_children = kind.record.role == Role::Data;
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
        let name = kind.record.name.clone();
        let is_open = (!kind.record.children.is_empty()).then(|| !folds.names.read().contains(&name));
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
                style:padding-left=px(14 * kind.depth as u32)
                on:click=move |_| store.focus.set(Focus::on_kind(number))
                on:dragstart=start
                on:dragover=over
            >
                <span>{kind.record.name.clone()}</span>
                " "
                <small class:bad=is_bad>{tally}</small>
                <i aria-hidden="true" on:click=fold></i>
            </div>
        }
        .attr("aria-level", kind.depth + 1)
    };
    let counts = Memo::new(move |_| store.seen.checked.with(|checked| checked.summary.kinds.clone()));
    let nodes = move || {
        let counts = counts.read();
        let count_of = |kind: &Kind| counts.iter().find(|count| count.name == kind.record.name);
        let mapping = store.mapping.read();
        let kinds = mapping.kinds();
        let tally_of = |kind: &Kind| count_of(kind).map(|count| tally(kind, count)).unwrap_or_default();
        // Bad news is not folded away.
        let news = |number: usize| {
            let stands_for = (number..kinds.len()).take_while(|&kind| folds.shown_as(kind) == number);
            let worst = stands_for.map(|kind| tally_of(&kinds[kind])).find(|(_, is_bad)| *is_bad);
            worst.unwrap_or_else(|| tally_of(&kinds[number]))
        };
        let shown = kinds.iter().enumerate().filter(|&(number, _)| folds.shown_as(number) == number);
        shown.map(|(number, kind)| node(number, kind, news(number))).collect_view()
    };
    let end = move || {
        dragged.set_value(None);
        aim.set(None);
    };
    let drop = move |event: DragEvent| {
        if let (Some(kind), Some(placement)) = (dragged.get_value(), aim.get_untracked()) {
            event.prevent_default();
            store.move_kind(kind, placement);
        }
        end();
    };
    view! {
        <div
            class="tree"
            role="tree"
            tabindex="0"
            aria-label="Kinds of line"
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

/// What stands beside a kind's name, and whether it is bad news.
fn tally(kind: &Kind, count: &KindCount) -> (String, bool) {
    let records = thousands(count.lines / u64::from(kind.record.lines.max(1)));
    match (count.totals_differ, count.rejected, kind.record.role) {
        (1, ..) => ("1 differs".into(), true),
        (2.., ..) => (format!("{} differ", thousands(count.totals_differ)), true),
        (_, 1.., _) => (format!("{} rejected", thousands(count.rejected)), true),
        (.., Role::Data) if kind.record.has_checks() && count.rows > 0 => {
            (format!("{} ✓", thousands(count.rows)), false)
        }
        (.., Role::Data) if kind.record.is_unchecked_total() => (format!("{} unchecked", thousands(count.rows)), true),
        (.., Role::Data) => (thousands(count.rows), false),
        (.., Role::Ignore) => (format!("{} ignored", thousands(count.lines)), false),
        (.., Role::Part) => (format!("{records} joined"), false),
        (.., Role::Page | Role::Footing) => (records, false),
    }
}

fn press(store: Store, folds: Folds, event: &KeyboardEvent) {
    let kind = folds.shown_as(store.focus.get().kind);
    let fold = |is_folded| {
        let name = store
            .mapping
            .with(|mapping| Some(mapping.record(kind).filter(|record| !record.children.is_empty())?.name.clone()));
        name.inspect(|name| folds.set(name, is_folded));
    };
    let go_to = |other: Option<usize>| store.focus.set(Focus::on_kind(other.unwrap_or(kind)));
    let is_shown = |other: &usize| folds.shown_as(*other) == *other;
    let (count, parent, earlier, later) = store.mapping.with_untracked(|mapping| {
        let kinds = mapping.kinds();
        let parent = kinds.get(kind).and_then(|kind| kind.parent);
        let is_sibling = |other: &usize| kinds[*other].parent == parent;
        (kinds.len(), parent, (0..kind.min(kinds.len())).rfind(is_sibling), (kind + 1..kinds.len()).find(is_sibling))
    });
    let place =
        |placement: Option<Placement>| placement.into_iter().for_each(|placement| store.move_kind(kind, placement));
    match (event.key().as_str(), event.shift_key()) {
        ("ArrowUp", true) => place(earlier.map(Placement::Before)),
        ("ArrowDown", true) => place(later.map(Placement::After)),
        ("ArrowRight", true) => place(earlier.map(|sibling| Placement::Inside(Some(sibling)))),
        ("ArrowLeft", true) => place(parent.map(Placement::After)),
        ("ArrowUp", _) => go_to((0..kind).rfind(is_shown)),
        ("ArrowDown", _) => go_to((kind + 1..count).find(is_shown)),
        ("ArrowLeft", _) => fold(true),
        ("ArrowRight", _) => fold(false),
        ("Delete" | "Backspace", _) => store.edit(|mapping| mapping.remove_kind(kind)),
        _ => return,
    }
    event.prevent_default();
}
