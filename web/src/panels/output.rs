//! What the download holds, beyond its format.

use fanfold_mapping::{Format, Formulas, LineEnd, Output};
use leptos::prelude::*;

use super::encodings;
use crate::controls::{choice, more, optional_text, row, select_box, tick, when};
use crate::store::Store;

pub fn output(store: Store) -> impl IntoView {
    let output = Memo::new(move |_| store.mapping.with(|mapping| mapping.output.clone()));
    let set = move |change: &dyn Fn(&mut Output)| store.edit(|mapping| change(&mut mapping.output));
    let format = move || output.read().format;

    let tables = move || {
        let all = if format().nests() { "all, nested" } else { "all, as a zip" };
        let each = store.mapping.with(|mapping| {
            mapping.tables().into_iter().map(|name| (Some(name.to_owned()), name.to_owned())).collect::<Vec<_>>()
        });
        std::iter::once((None, all.to_owned())).chain(each).collect::<Vec<_>>()
    };
    let table = move || {
        row(
            "Tables",
            select_box(
                "Tables to write",
                tables,
                move || output.read().table.clone(),
                move |table| set(&|output| output.table = table.clone()),
            ),
        )
    };

    let delimiter = move || {
        let marks = [(None, "comma"), (Some(';'), "semicolon"), (Some('|'), "bar")];
        choice(
            "Separator",
            &marks,
            move || output.read().delimiter.filter(|mark| *mark != ','),
            move |mark| set(&|output| output.delimiter = mark),
        )
    };
    let for_tables = move || {
        let marks = [(None, "point"), (Some(','), "comma")];
        let escape = move |on| set(&|output| output.formulas = if on { Formulas::Escape } else { Formulas::Keep });
        vec![
            when(move || format() == Format::Csv, delimiter),
            choice(
                "Decimal mark",
                &marks,
                move || output.read().decimal_mark.filter(|mark| *mark != '.'),
                move |mark| set(&|output| output.decimal_mark = mark),
            ),
            optional_text(
                "Write dates as",
                "%Y-%m-%d",
                move || output.read().date_format.clone(),
                move |text| set(&|output| output.date_format = text.clone()),
            ),
            tick("Write column names", move || output.read().header, move |on| set(&|output| output.header = on)),
            tick("Keep formulas from running", move || output.read().formulas == Formulas::Escape, escape),
        ]
        .into_any()
    };
    let settings = move || {
        let label = move || output.read().encoding_label().to_lowercase();
        let set_label = move |label: String| {
            set(&|output| {
                (output.bom, output.encoding) =
                    (output.bom && label.starts_with("utf"), Some(label.clone()).filter(|label| label != "utf-8"))
            });
        };
        let ends = [(LineEnd::Lf, "LF"), (LineEnd::Crlf, "CRLF"), (LineEnd::Cr, "CR"), (LineEnd::None, "none")];
        let mark = move || tick("Byte-order mark", move || output.read().bom, move |on| set(&|output| output.bom = on));
        let rows = vec![
            row("Write in", select_box("Write in", move || encodings(&label()), label, set_label)),
            choice("Line ends", &ends, move || output.read().line_end, move |end| set(&|output| output.line_end = end)),
            when(move || format().is_delimited(), for_tables),
            when(move || label().starts_with("utf"), mark),
        ];
        more("Output settings", rows)
    };
    view! {
        <h2>
            "Output"
            <button
                type="button"
                class="link"
                title="Evidence to file: the input’s SHA-256, the mapping, the lines that each rule took, and every total as printed and as read"
                disabled=move || !store.can_download()
                on:click=move |_| store.save_audit()
            >
                "Save audit summary"
            </button>
        </h2>
        {when(move || tables().len() > 2 && format() != Format::Text, table)}
        {when(move || !format().nests(), settings)}
    }
}
