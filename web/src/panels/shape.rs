//! The shape of a report: its section, its borders, pages that drift, and columns side by side.

use fanfold_mapping::{Condition, Input, Match, OtherLines, Section, SideBySide, limits, parse_widths};
use fanfold_state::{Mode, State};
use leptos::prelude::*;

use super::conditions::{WhichMatch, conditions};
use crate::controls::{button_if, row, text_box, tick, when};
use crate::store::Store;

pub fn shape(store: Store, input: Memo<Input>) -> AnyView {
    let set = move |change: &dyn Fn(&mut Input)| store.act(|state| state.edit_input(None, change));
    let selected_line =
        move || untrack(|| store.state().text_at(store.cursor.get().index, 0..limits::MATCH_CHARACTERS as u32));
    // These settings start from the line that is selected.
    let with_line = move |change: &dyn Fn(&mut Input, String)| match selected_line().trim_end() {
        "" => store.act(|state| state.warn("First select the line in the text.")),
        line => set(&|input| change(input, line.into())),
    };
    let set_section = move |on| {
        if on {
            with_line(&|input, line| {
                let opening = line.trim().split("  ").next().map(String::from);
                input.section = Some(Section {
                    from: Match(vec![Condition { text: opening, ..Condition::default() }]),
                    ..Section::default()
                })
            })
        } else {
            set(&|input| input.section = None)
        }
    };
    let set_headings = move |on| {
        if on {
            with_line(&|input, line| input.column_headings = Some(line))
        } else {
            set(&|input| input.column_headings = None)
        }
    };
    let set_columns = move |on: bool| {
        let second = store.cursor.get_untracked().position.max(1) + 1;
        set(&|input| input.side_by_side = on.then(|| SideBySide { starts: vec![1, second], ..SideBySide::default() }))
    };
    let set_others =
        move |on| set(&|input| input.other_lines = if on { OtherLines::LeaveOut } else { OtherLines::Reject });
    let has_section = move || input.read().section.is_some();
    let has_columns = move || input.read().side_by_side.is_some();
    let headings = move || view! { <small class="quoted">{move || input.get().column_headings}</small> }.into_any();
    let for_fixed_width = move || {
        vec![
            tick(
                "Rules and bars are decoration",
                move || input.read().borders,
                move |on| set(&|input| input.borders = on),
            ),
            tick(
                "Pages drift; follow the selected column headings",
                move || input.read().column_headings.is_some(),
                set_headings,
            ),
            when(move || input.read().column_headings.is_some(), headings),
            tick("Columns side by side, the second from the cursor", has_columns, set_columns),
            when(has_columns, move || columns(store, input)),
        ]
        .into_any()
    };
    let has_left_out = move || store.state().seen.checked.summary.left_out > 0;
    let list = move || {
        button_if(
            "Save the lines left out",
            "link",
            move || store.state().can_download(),
            move || store.act(State::save_left_out),
        )
    };
    let all = vec![
        tick("Only a section, from the selected line", has_section, set_section),
        when(has_section, move || {
            bounds(store, "It starts", WhichMatch::SectionFrom, "It ends", WhichMatch::SectionUntil)
        }),
        tick("Leave out all other lines", move || input.read().other_lines == OtherLines::LeaveOut, set_others),
        when(move || has_left_out() && store.mode != Mode::Import, list),
        when(move || !store.state().is_delimited(), for_fixed_width),
    ];
    view! { <h3>"Shape of the report"</h3>{all} }.into_any()
}

fn bounds(store: Store, starts: &'static str, from: WhichMatch, ends: &'static str, until: WhichMatch) -> AnyView {
    let one = |lead: &str, which| {
        let title = format!("{lead} at a line that");
        view! { <div role="group" aria-label=title.clone()><h3>{title.clone()}</h3>{conditions(store, which)}</div> }
            .into_any()
    };
    vec![one(starts, from), one(ends, until)].into_any()
}

fn columns(store: Store, input: Memo<Input>) -> AnyView {
    let starts = move || {
        let starts = input.get().side_by_side.map(|flow| flow.starts).unwrap_or_default();
        starts.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
    };
    let set = move |text: String| match parse_widths(&text) {
        Ok(starts) => store.act(|state| {
            state.edit_input(None, |input| input.side_by_side.iter_mut().for_each(|flow| flow.starts = starts.clone()))
        }),
        Err(_) => store.act(|state| state.warn("Type the position at which each column starts, such as 1, 41.")),
    };
    vec![
        row("Columns start at", text_box("Columns start at", "1, 41", starts, set)),
        bounds(store, "They start", WhichMatch::ColumnsFrom, "They end", WhichMatch::ColumnsUntil),
    ]
    .into_any()
}
