//! The live table. Only the rows and columns in view exist.

use std::collections::BTreeMap;
use std::ops::Range;

use fanfold_protocol::{Cell, ColumnShape, RowView, thousands};
use fanfold_state::{Column, Focus, Spot, Tie};
use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

use super::column_menu::opener;
use crate::controls::px;
use crate::scroller::Scroller;
use crate::store::Store;
use crate::words::{grouped, legible};

const ROW_HEIGHT: f64 = 23.0;
const HEADING_HEIGHT: f64 = 38.0;
const WIDEST_COLUMN: f64 = 340.0;
/// The line's number, and the gap that stands for the columns out of view.
const CELLS_BEFORE_COLUMNS: usize = 2;
/// The least that a column is wide, in pixels.
const NUMBER_COLUMN: f64 = 116.0;
const TEXT_COLUMN: f64 = 72.0;
/// Columns are drawn in blocks of so many, with one to spare on either side.
const BLOCK: usize = 8;

/// Roughly the pixels that a text needs, with its cell's padding.
fn room_for(text: &str) -> f64 {
    let width = |character: char| match character {
        ' ' | '.' | ',' | 'i' | 'l' | 'I' | ':' => 4.5,
        'A'..='Z' => 9.4,
        '\u{2E80}'..='\u{FF60}' => 13.5,
        _ => 8.4,
    };
    (20.0 + 0.94 * text.chars().map(width).sum::<f64>()).min(WIDEST_COLUMN).ceil()
}

pub fn table(store: Store) -> AnyView {
    let name = Memo::new(move |_| store.state().shown_table());
    let columns =
        store.watch(|state| state.table_named(state.shown_table().as_deref()).cloned().unwrap_or_default().columns);
    let (rows, in_view) = (store.watch(|state| (*state.seen.rows).clone()), RwSignal::new(0));
    // A column grows to its longest value so far, and does not shrink while it is scrolled through.
    let grown = RwSignal::new(BTreeMap::<usize, f64>::new());
    Effect::new(move || {
        columns.with(|_| ());
        grown.set(BTreeMap::new());
    });
    Effect::new(move || {
        let (first, rows) = &*rows.read();
        let mut grown = grown.write();
        for (column, cell) in rows.iter().flat_map(|row| (*first..).zip(&row.cells)) {
            let width = grown.entry(column).or_default();
            *width = width.max(room_for(&cell.text));
        }
    });
    let number_width = store.watch(|state| 20.0 + 8.0 * thousands(state.seen.extent.lines).len().max(3) as f64);
    // Where each column starts, and last where they end.
    let edges = Memo::new(move |_| {
        let mut edges = vec![number_width.get()];
        for (number, column) in columns.read().iter().enumerate() {
            let least = if column.column_type.is_number() { NUMBER_COLUMN } else { TEXT_COLUMN };
            let width = grown.read().get(&number).copied().unwrap_or(0.0).max(room_for(&column.name) + 4.0).max(least);
            edges.push(edges[number] + width);
        }
        edges
    });
    let across = RwSignal::new((0.0, 0.0));
    let drawn = Memo::new(move |_| {
        let ((left, width), edges) = (across.get(), edges.read());
        let column_at = |x: f64| edges.partition_point(|edge| *edge <= x);
        let start = (column_at(left) / BLOCK).saturating_sub(1) * BLOCK;
        let end = column_at(left + width).next_multiple_of(BLOCK) + BLOCK;
        start..end.min(edges.len() - 1)
    });
    let scroller = Scroller {
        node: NodeRef::new(),
        top: store.watch(|state| state.viewport.table_top).into(),
        scrolled: Callback::new(move |top| store.act(|state| state.scroll_table_to(top))),
        lines: store.watch(|state| state.seen.checked.unread_from.unwrap_or(state.seen.extent.lines)).into(),
        line_height: Signal::stored(ROW_HEIGHT),
        heading_height: HEADING_HEIGHT,
        content_width: Signal::derive(move || edges.read().last().copied().unwrap_or(0.0)),
        in_view,
        across,
    };
    let size = Memo::new(move |_| (in_view.get(), drawn.get()));
    Effect::new(move || {
        let (rows, columns) = size.get();
        store.act(|state| state.size_table(rows, columns));
    });

    let focused = Memo::new(move |_| {
        let Focus { record_type, field, .. } = store.focus.get();
        columns
            .read()
            .iter()
            .position(|column| field.is_some_and(|place| column.fields.contains(&(record_type, place))))
    });
    Effect::new(move || {
        let Some(column) = focused.get() else { return };
        if let Some(&[left, right]) = edges.read_untracked().get(column..column + 2) {
            scroller.reveal_across(left, right, number_width.get_untracked());
        }
    });
    let spot = Memo::new(move |_| store.spot());
    let unread_from = Memo::new(move |_| store.state().seen.checked.unread_from.unwrap_or(u64::MAX));
    let headings = move || {
        let (columns, edges, Range { start, end }) = (columns.read(), edges.read(), drawn.get());
        let heading = |(number, column): (usize, &ColumnShape)| {
            heading(store, number, column, edges[number + 1] - edges[number], focused.get() == Some(number))
        };
        view! {
            <tr>
                <th scope="col" style:width=px(edges[0])><small>"line"</small></th>
                <td class="gap" aria-hidden="true" style:width=px(edges[start.min(edges.len() - 1)] - edges[0])></td>
                {columns.iter().enumerate().take(end).skip(start).map(heading).collect_view()}
            </tr>
        }
    };
    let row = move |place: u32| {
        let shown = Memo::new(move |_| {
            let (first, rows) = &*rows.read();
            let row = rows.get(place as usize).filter(|row| row.index < unread_from.get())?;
            let spot = spot.get().filter(|spot| row.cells.iter().any(|cell| cell.source == Some(*spot)));
            Some((
                *first,
                RowView { number: untrack(|| store.state()).number_shown(row.index, row.number), ..row.clone() },
                spot,
            ))
        });
        move || {
            let (shown, columns, Range { start, end }) = (shown.read(), columns.read(), drawn.get());
            let ((first, row, spot), focused) = (shown.as_ref()?, focused.get());
            let cell = |(number, column)| {
                let value = usize::checked_sub(number, *first).and_then(|place| row.cells.get(place));
                cell(column, value, focused == Some(number), *spot)
            };
            Some(view! {
                <tr class:rejected=row.rejected>
                    <th scope="row" title=row.rejected.then_some("Rejected: this row will not be in the table")>{row.rejected.then_some("! ")}{thousands(row.number)}</th>
                    <td class="gap" aria-hidden="true"></td>
                    {columns.iter().enumerate().take(end).skip(start).map(cell).collect_view()}
                </tr>
            })
        }
    };
    let source_of = move |event: &MouseEvent| {
        let cell: Element = event_target(event);
        let column = drawn.get_untracked().start + place_of(&cell).checked_sub(CELLS_BEFORE_COLUMNS)?;
        let (first, rows) = &*rows.read_untracked();
        rows.get(place_of(&cell.parent_element()?))?.cells.get(column.checked_sub(*first)?)?.source
    };
    let click = move |event| source_of(&event).into_iter().for_each(|spot| store.act(|state| state.show_source(spot)));
    let width = move || edges.with(|edges| px(edges[drawn.get().end.min(edges.len() - 1)]));
    let grid = view! {
        <table class="grid" aria-label="Result" style:width=width>
            <thead>{headings}</thead>
            <tbody on:click=click on:pointermove=move |event| store.hover_over(source_of(&event)) on:pointerleave=move |_| store.hover_over(None)>
                <For each=move || 0..=in_view.get() key=|place| *place children=row />
            </tbody>
        </table>
    };
    let is_empty = move || store.state().is_mapped() && name.read().is_none();
    view! {
        <div class="table-frame" hidden=is_empty>{scroller.view("Result rows", grid.into_any())}</div>
        <p class="empty" hidden=move || !is_empty()>
            "No table yet. In a report, click a line that should be a row, and say so. In a plain file, click the ruler where each column ends."
        </p>
    }
    .into_any()
}

/// With the value that is pointed at, or else the first in view.
fn described(store: Store, number: usize, shape: &ColumnShape) -> Column {
    let (first, rows) = &*store.state().seen.rows;
    let cells = rows.iter().filter(|row| !row.rejected).filter_map(|row| row.cells.get(number.checked_sub(*first)?));
    let (cells, spot): (Vec<&Cell>, _) = (cells.filter(|cell| !cell.text.is_empty()).collect(), store.spot());
    let example = cells.iter().find(|cell| cell.source == spot).or(cells.first());
    Column {
        name: shape.name.clone(),
        column_type: shape.column_type,
        is_as_read: true,
        example: example.map(|cell| cell.text.clone()).unwrap_or_default(),
    }
}

fn heading(store: Store, number: usize, column: &ColumnShape, width: f64, is_focused: bool) -> impl IntoView + use<> {
    let (field, shape) = (column.fields.first().copied(), column.clone());
    let focus = move |_| {
        field.into_iter().for_each(|(record_type, place)| store.act(|state| state.focus_field(record_type, place)))
    };
    let (own, type_name) = (column.clone(), column.column_type.name());
    let (tie, name) = (store.watch(move |state| state.tie_of(&own)), column.name.clone());
    let standing = move || match tie.get() {
        Some(Tie { differs: true, .. }) => view! { <span class="bad">"✗ differs"</span> }.into_any(),
        Some(Tie { sum, .. }) => {
            let words = format!("✓ {}", sum.map_or("ties".into(), |sum| grouped(&sum)));
            view! { <span class="good" title="It agrees with the file’s own totals">{words}</span> }.into_any()
        }
        None => type_name.into_any(),
    };
    let menu = opener(store, &name, move || described(store, number, &shape));
    view! {
        <th scope="col" class:number=column.column_type.is_number() class:on=is_focused style:width=px(width) title=column.name.clone() on:click=focus>
            {column.name.clone()}
            <small>{standing}{menu}</small>
        </th>
    }
}

fn cell(column: &ColumnShape, cell: Option<&Cell>, is_focused: bool, spot: Option<Spot>) -> impl IntoView + use<> {
    let classes = [
        ("number ", column.column_type.is_number()),
        ("on ", is_focused),
        ("faulty ", cell.is_some_and(|cell| cell.faulty)),
        ("spot", spot.is_some() && cell.is_some_and(|cell| cell.source == spot)),
    ];
    let class: String = classes.into_iter().filter_map(|(name, applies)| applies.then_some(name)).collect();
    view! { <td class=class>{cell.map(|cell| legible(&cell.text)).unwrap_or_default()}</td> }
}

/// Among its siblings.
fn place_of(element: &Element) -> usize {
    std::iter::successors(element.previous_element_sibling(), Element::previous_element_sibling).count()
}
