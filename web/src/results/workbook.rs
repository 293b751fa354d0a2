//! How a workbook looks: its own settings, and a card for each sheet.

use fanfold_mapping::{Orientation, Paper, Title, Workbook, Worksheet, limits};
use fanfold_state::State;
use fanfold_state::messages::sentence;
use leptos::prelude::*;

use super::result::{partial, rejects};
use crate::column_pickers::column_list;
use crate::controls::{button, choice, named, row, select_box, text_box, tick, when};
use crate::lens::Lens;
use crate::store::Store;

const AMOUNTS: [(Option<&str>, &str); 8] = [
    (None, "-1,234.50"),
    (Some("#,##0.00_);(#,##0.00)"), "(1,234.50)"),
    (Some("#,##0.00;[Red]-#,##0.00"), "-1,234.50 in red"),
    (Some("#,##0_);(#,##0)"), "(1,235)"),
    (Some("0.00"), "-1234.50"),
    (Some("\"$\"#,##0.00_);(\"$\"#,##0.00)"), "($1,234.50)"),
    (Some("\"£\"#,##0.00"), "-£1,234.50"),
    (Some("#,##0.00 \"€\""), "-1,234.50 €"),
];
const DATES: [(Option<&str>, &str); 5] = [
    (None, "2026-01-31"),
    (Some("mm\\/dd\\/yyyy"), "01/31/2026"),
    (Some("dd\\/mm\\/yyyy"), "31/01/2026"),
    (Some("dd\\.mm\\.yyyy"), "31.01.2026"),
    (Some("d mmm yyyy"), "31 Jan 2026"),
];
const PAPERS: [(Option<Paper>, &str); 5] = [
    (None, "the printer’s"),
    (Some(Paper::A4), "A4"),
    (Some(Paper::A3), "A3"),
    (Some(Paper::Letter), "Letter"),
    (Some(Paper::Legal), "Legal"),
];
const ORIENTATIONS: [(Option<Orientation>, &str); 3] =
    [(None, "as it fits"), (Some(Orientation::Portrait), "upright"), (Some(Orientation::Landscape), "on their side")];

fn lens(store: Store) -> Lens<Workbook> {
    Lens::new(
        move || store.mapping.read().output.workbook.clone(),
        move |workbook| store.act(|state| state.edit_output(None, |output| output.workbook = workbook)),
    )
}

fn format_choice(label: &'static str, usual: &'static [(Option<&str>, &str)], code: Lens<Option<String>>) -> AnyView {
    let options = move || {
        let mut all =
            Vec::from_iter(usual.iter().map(|(code, example)| (code.map(String::from), (*example).to_owned())));
        let own = code.get().filter(|own| usual.iter().all(|(known, _)| *known != Some(own)));
        all.extend(own.map(|own| (Some(own.clone()), own)));
        all
    };
    row(label, select_box(label, options, move || code.get(), move |new| code.set(new)))
}

pub fn settings(store: Store) -> AnyView {
    let workbook = lens(store);
    let title = move || {
        let text = move || if let Title::Text(text) = workbook.get().title { text } else { String::new() };
        let set = move |text: String| {
            let text = String::from_iter(text.trim().chars().take(limits::TITLE_CHARACTERS));
            workbook.edit(|workbook| {
                workbook.title = if text.is_empty() { Title::Printed(true) } else { Title::Text(text) }
            })
        };
        row("Title", text_box("Title", "as printed", text, set))
    };
    let has_checks = move || store.mapping.read().has_checks();
    let set_tie_out =
        move |on| workbook.edit(|workbook| workbook.tie_out = Some(on).filter(|on| *on != untrack(has_checks)));
    vec![
        tick(
            "A title on each sheet",
            move || workbook.get().has_title(),
            move |on| workbook.edit(|own| own.title = Title::Printed(on)),
        ),
        when(move || workbook.get().has_title(), title),
        tick(
            "A row of totals",
            move || workbook.get().totals,
            move |on| workbook.edit(|workbook| workbook.totals = on),
        ),
        tick("A tie-out sheet", move || workbook.get().tie_out.unwrap_or(has_checks()), set_tie_out),
        format_choice("Amounts", &AMOUNTS, workbook.part(|workbook| &mut workbook.amounts)),
        format_choice("Dates", &DATES, workbook.part(|workbook| &mut workbook.dates)),
        choice(
            "Paper",
            &PAPERS,
            move || workbook.get().paper,
            move |paper| workbook.edit(|workbook| workbook.paper = paper),
        ),
        choice(
            "Pages",
            &ORIENTATIONS,
            move || workbook.get().orientation,
            move |way| workbook.edit(|own| own.orientation = way),
        ),
    ]
    .into_any()
}

pub fn sheets(store: Store) -> AnyView {
    let tables = |state: &State| Vec::from_iter(state.mapping.written_tables().into_iter().map(String::from));
    let failure = move || {
        let state = store.state();
        let of_steps = state.seen.trial.found.as_ref().and_then(|found| found.as_ref().err());
        of_steps
            .or(state.seen.output.as_ref().filter(|_| !state.needs_trial_run()).and_then(|view| view.as_ref().err()))
            .map(sentence)
    };
    view! {
        <div class="sheets" role="group" aria-label="Sheets" tabindex="0">
            {partial(store)}{rejects(store)}
            <p class="bad" role="status">{failure}</p>
            {store.show(tables, move |tables| tables.into_iter().map(|table| sheet(store, table)).collect_view())}
        </div>
    }
    .into_any()
}

fn sheet(store: Store, table: String) -> AnyView {
    let (workbook, label, table) = (lens(store), format!("Sheet of {table}"), StoredValue::new(table));
    let sheet = Lens::new(
        move || workbook.get().sheet(&table.read_value()),
        move |sheet| workbook.edit(|all| all.set_sheet(sheet)),
    );
    let columns = store.watch(move |state| state.columns_of(&table.read_value()));
    let numbers = Memo::new(move |_| Vec::from_iter(columns.get().into_iter().filter(|(_, found)| found.is_number())));
    let usual =
        move || store.state().shapes_of(&table.read_value()).map(|shapes| shapes.sums.clone()).unwrap_or_default();
    let sums = Lens::new(
        move || sheet.get().sums.unwrap_or_else(usual),
        move |sums| sheet.edit(|sheet| sheet.sums = Some(sums)),
    );
    let name = text_box(
        "Sheet name",
        "",
        move || workbook.get().sheet_name(&table.read_value()),
        move |name: String| {
            sheet.edit(|sheet| sheet.name = Some(name.trim().to_owned()).filter(|name| !name.is_empty()))
        },
    );
    let groups = move || {
        let mut names = Vec::from_iter(columns.get().into_iter().map(|(name, _)| name));
        names.extend(sheet.get().subtotals.filter(|own| !names.contains(own)));
        [named(&[(None, "none")]), names.into_iter().map(|name| (Some(name.clone()), name)).collect()].concat()
    };
    let subtotals = sheet.part(|sheet: &mut Worksheet| &mut sheet.subtotals);
    let adds_up = move || !numbers.read().is_empty() && (workbook.get().totals || subtotals.get().is_some());
    let unsorted = move |state: &State| {
        let table = table.read_value();
        state.mapping.output.workbook.sheet(&table).subtotals.filter(|column| !state.is_sorted_by(&table, column))
    };
    let sorting = move |column: String| {
        let sort = move || store.act(|state| state.sort_by(&table.get_value(), &column));
        view! { <small>"Where its values alternate, each run gets a subtotal. "{button("Sort by it", "link", sort)}</small> }
    };
    view! {
        <section class="step" aria-label=label>
            {row("Sheet name", name)}
            {row("Subtotal at each new", select_box("Subtotal at each new", groups, move || subtotals.get(), move |name| subtotals.set(name)))}
            {store.show(unsorted, move |column| column.map(sorting))}
            {when(adds_up, move || column_list(numbers, "Add up", sums, false))}
        </section>
    }
    .into_any()
}
