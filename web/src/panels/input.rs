//! How bytes become lines.

use fanfold_mapping::{BlankLines, CarriageControl, Condition, Input, Match, Pages, PrinterCodes, limits};
use leptos::prelude::*;

use super::conditions::{WhichMatch, conditions};
use super::record_ends::record_ends;
use super::shape::shape;
use crate::controls::{
    Bounds, choice, icon_button, marks_with, named, number, number_box, row, select_box, tick, when,
};
use crate::menu::Menu;
use crate::option_names::{UNITS, encodings};
use crate::store::Store;

/// A printer's eleven inches, at six lines each.
const USUAL_PAGE_LINES: u32 = 66;

#[derive(Clone, Copy, PartialEq)]
enum PageEnd {
    FormFeed,
    Lines,
    Text,
}

pub fn input(store: Store) -> impl IntoView {
    let input = Memo::new(move |_| store.mapping.with(|mapping| mapping.input.clone()));
    let set = move |change: &dyn Fn(&mut Input)| store.act(|state| state.edit_input(None, change));
    let count = move |label: &'static str, bounds: Bounds, key: fn(&mut Input) -> &mut Option<u32>| {
        number_box(
            label,
            bounds,
            move || *key(&mut input.get()),
            move |value| store.act(|state| state.edit_input(Some(label), |input| *key(input) = value)),
        )
    };
    let added = move |label: &'static str, key: fn(&mut Input) -> &mut i64| {
        let enter = move |value: Option<i64>| {
            store.act(|state| state.edit_input(Some(label), |input| *key(input) = value.unwrap_or(0)))
        };
        number_box(label, Bounds::new(i32::MIN, limits::ADDED), move || Some(*key(&mut input.get())), enter)
    };

    let label = move || input.read().encoding_label().to_lowercase();
    let encoding = select_box(
        "Encoding",
        move || encodings(&label()),
        label,
        move |label| set(&|input| input.encoding = Some(label.clone()).filter(|label| label != "utf-8")),
    );
    let partings = move || {
        let usual = [
            (None, "fixed width"),
            (Some(','), "commas"),
            (Some(';'), "semicolons"),
            (Some('\t'), "tabs"),
            (Some('|'), "bars"),
        ];
        marks_with(&usual, input.read().delimiter)
    };
    let set_header = move |on| store.act(|state| state.set_header(on));
    let is_fixed = move || input.read().delimiter.is_none();
    let is_text = move || input.read().document() == Default::default();
    let unit = move || {
        let value = move || store.mapping.read().settled_input().positions;
        short(
            "Count",
            select_box("Positions count", || named(&UNITS), value, move |value| set(&|input| input.positions = value)),
        )
    };
    let wrap = move || {
        let bounds = Bounds::new(1, limits::MAX_LINE_LENGTH).or_empty("off");
        short("Max line length", count("Max line length", bounds, |input| &mut input.max_line_length))
    };
    let for_fixed_width = move || {
        view! {
            {record_ends(store, input)}
            {pages(store, input)}
            {shift(store)}
        }
        .into_any()
    };

    let blanks = [(BlankLines::Skip, "skip"), (BlankLines::SkipEmpty, "skip if empty"), (BlankLines::Keep, "keep")];
    let controls = [
        (None, "none"),
        (Some(CarriageControl::Asa), "ASA, column 1"),
        (Some(CarriageControl::Overprint), "CR overprints"),
    ];
    let rest = vec![
        row(
            "Tab stops",
            count("Tab stops", Bounds::new(1, limits::TAB_SIZE).or_empty("none"), |input| &mut input.tab_size),
        ),
        choice(
            "Blank lines",
            &blanks,
            move || input.read().blank_lines,
            move |value| set(&|input| input.blank_lines = value),
        ),
        choice(
            "Printer control",
            &controls,
            move || input.read().carriage_control,
            move |value| set(&|input| input.carriage_control = value),
        ),
        number(
            "Row limit",
            Bounds::new(0, u32::MAX).or_empty("all rows"),
            move || input.read().max_rows,
            move |value| store.act(|state| state.edit_input(Some("rows"), |input| input.max_rows = value)),
        ),
        number(
            "Skip lines, even rows",
            Bounds::new(0, u32::MAX),
            move || Some(input.read().skip_lines),
            move |value| {
                store.act(|state| state.edit_input(Some("skip"), |input| input.skip_lines = value.unwrap_or(0)))
            },
        ),
        super::file_name::file_name(store),
        when(
            move || input.read().has_records(),
            move || {
                tick(
                    "Every byte is data",
                    move || store.mapping.with(|mapping| mapping.settled_input().binary),
                    move |on| set(&|input| input.binary = on),
                )
            },
        ),
        when(
            move || store.state().is_delimited(),
            move || tick("Quotes are data", move || input.read().unquoted, move |on| set(&|input| input.unquoted = on)),
        ),
        tick(
            "Strip printer and colour codes",
            move || input.read().printer_codes.is_some(),
            move |on| set(&|input| input.printer_codes = on.then_some(PrinterCodes::Pcl)),
        ),
    ];
    let separator = select_box(
        "Separator in the file",
        partings,
        move || input.read().delimiter,
        move |mark| store.act(|state| state.part_by(mark)),
    );
    let more = view! {
        <div>
            {row("Separator in the file", separator)}
            {tick("First line is column names", move || input.read().header, set_header)}
            {when(is_fixed, for_fixed_width)}
            {rest}
        </div>
        <div>{shape(store, input)}</div>
    };
    view! {
        <div class="settings" role="group" aria-label="Input settings">
            {super::document::document(store, input)}
            <span class="short" hidden=move || !is_text()><span aria-hidden="true">"Encoding"</span>{encoding}</span>
            {when(move || is_fixed() && is_text(), unit)}
            {when(is_fixed, move || short("Add/remove characters", added("Add/remove characters", |input| &mut input.add_characters)))}
            {when(is_fixed, move || short("lines", added("Add/remove lines", |input| &mut input.add_lines)))}
            {when(move || !is_fixed(), move || short("Add/remove lines", added("Add/remove lines", |input| &mut input.add_lines)))}
            {when(is_fixed, wrap)}
            {Menu::new(store).view("More", more.into_any())}
        </div>
    }
}

/// A control in the row of settings, after the words that are shown for it.
fn short(words: &'static str, control: AnyView) -> AnyView {
    view! { <span class="short"><span aria-hidden="true">{words}</span>{control}</span> }.into_any()
}

fn shift(store: Store) -> AnyView {
    let distance = RwSignal::new(1);
    let by = move |sign: i32| move || store.act(|state| state.shift(sign * distance.get_untracked()));
    let stepper = view! {
        <span class="stepper">
            {icon_button("←", "Shift all columns left".into(), by(-1))}
            {number_box("Positions to shift by", Bounds::new(1, 9999), move || Some(distance.get()), move |by| distance.set(by.unwrap_or(1)))}
            {icon_button("→", "Shift all columns right".into(), by(1))}
        </span>
    };
    row("Shift everything", stepper.into_any())
}

fn pages(store: Store, input: Memo<Input>) -> impl IntoView {
    let ending = move || {
        input
            .read()
            .pages
            .as_ref()
            .map_or(PageEnd::FormFeed, |pages| if pages.lines.is_some() { PageEnd::Lines } else { PageEnd::Text })
    };
    let set_ending = move |ending| {
        let page = Condition { text: Some("PAGE".into()), ignore_case: true, ..Condition::default() };
        let pages = match ending {
            PageEnd::FormFeed => None,
            PageEnd::Lines => Some(Pages { lines: Some(USUAL_PAGE_LINES), ..Pages::default() }),
            PageEnd::Text => Some(Pages { matching: Match(vec![page]), ..Pages::default() }),
        };
        store.act(|state| state.edit_input(None, |input| input.pages = pages));
    };
    let edit = move |gesture, change: &dyn Fn(&mut Pages)| {
        store.act(|state| state.edit_input(Some(gesture), |input| input.pages.iter_mut().for_each(change)))
    };
    let by_lines = move || {
        number(
            "Lines on a page",
            Bounds::new(1, limits::POSITION),
            move || input.read().pages.as_ref()?.lines,
            move |lines| edit("page", &|pages| pages.lines = lines),
        )
    };
    let by_text = move || {
        let above = move || Some(-input.read().pages.as_ref()?.offset);
        let set_above = move |lines: Option<i32>| edit("offset", &|pages| pages.offset = -lines.unwrap_or(0));
        let reach = i64::from(limits::RECORD_LINES);
        view! { {conditions(store, WhichMatch::Pages)}{number("Lines above it", Bounds::new(-reach, reach), above, set_above)} }.into_any()
    };
    view! {
        {choice("Pages start at", &[(PageEnd::FormFeed, "form feeds"), (PageEnd::Lines, "a line count"), (PageEnd::Text, "a text")], ending, set_ending)}
        {when(move || ending() == PageEnd::Lines, by_lines)}
        {when(move || ending() == PageEnd::Text, by_text)}
    }
}
