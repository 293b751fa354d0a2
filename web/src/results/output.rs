//! The Output tab, and its settings.

use fanfold_mapping::{Format, Formulas, LineEnd, Output, Positions, RecordPrefix, limits};
use fanfold_state::State;
use leptos::prelude::*;

use super::first_bytes::first_bytes;
use super::layout::layout;
use super::workbook;
use crate::controls::{
    Bounds, button_if, choice, marks_with, named, number, optional_text, row, select_box, tick, when,
};
use crate::option_names::{PREFIXES, UNITS, encodings};
use crate::store::Store;

pub fn output(store: Store) -> AnyView {
    let output = Memo::new(move |_| store.mapping.with(|mapping| mapping.output.clone()));
    let is_fixed = move || output.read().format == Format::Fixed;
    let is_workbook = move || output.read().format == Format::Xlsx;
    view! {
        <div class="output" class:has-layout=is_fixed>
            <div class="settings" role="group" aria-label="Output settings">{settings(store, output)}</div>
            {when(is_workbook, move || workbook::sheets(store))}
            {when(move || !is_workbook(), move || first_bytes(store, output).into_any())}
            {when(is_fixed, move || layout(store))}
        </div>
    }
    .into_any()
}

fn settings(store: Store, output: Memo<Output>) -> impl IntoView {
    let set = move |change: &dyn Fn(&mut Output)| store.act(|state| state.edit_output(None, change));
    let format = move || output.read().format;
    let tables = move || {
        let all = match format() {
            Format::Xlsx => Some("all, a sheet each"),
            Format::Fixed => (output.read().keeps_records() && !store.mapping.read().has_steps()).then_some("all"),
            nesting if nesting.nests() => Some(if store.mapping.read().has_steps() { "all" } else { "all, nested" }),
            _ => Some("all, as a zip"),
        };
        let each = store.mapping.with(|mapping| {
            mapping.all_tables().into_iter().map(|name| (Some(name.to_owned()), name.to_owned())).collect::<Vec<_>>()
        });
        all.map(|all| (None, all.to_owned())).into_iter().chain(each).collect::<Vec<_>>()
    };
    let table = move || {
        row(
            "Tables",
            select_box(
                "Tables to write",
                tables,
                move || output.read().table.clone(),
                move |table| store.act(|state| state.edit(|mapping| mapping.choose_table(table))),
            ),
        )
    };
    let has_tables = move || store.mapping.with(|mapping| mapping.all_tables().len() > 1) && format() != Format::Text;
    let per_file = move || {
        tick("An output for each file", move || output.read().per_file, move |on| set(&|output| output.per_file = on))
    };

    let for_csv = move || {
        let delimiters = [(None, "comma"), (Some(';'), "semicolon"), (Some('|'), "bar")];
        let delimiter = move || {
            choice(
                "Separator",
                &delimiters,
                move || output.read().delimiter.filter(|mark| *mark != ','),
                move |mark| set(&|output| output.delimiter = mark),
            )
        };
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
            tick("Keep formulas from running", move || output.read().formulas == Formulas::Escape, escape),
        ]
        .into_any()
    };
    let for_fixed = move || {
        let pad = move || output.read().pad.filter(|pad| *pad != ' ');
        let pads =
            move || marks_with(&[(None, "blanks"), (Some('\0'), "NUL"), (Some('0'), "zeros"), (Some('*'), "*")], pad());
        let length =
            move |length| store.act(|state| state.edit_output(Some("length"), |output| output.record_length = length));
        vec![
            choice(
                "Count in",
                &UNITS,
                move || store.mapping.with(|mapping| mapping.output_positions()),
                move |unit| set(&|output| output.positions = Some(unit)),
            ),
            row("Fill with", select_box("Fill with", pads, pad, move |pad| set(&|output| output.pad = pad))),
            number(
                "Fill records to",
                Bounds::new(1, limits::POSITION).or_empty("their end"),
                move || output.read().record_length,
                length,
            ),
        ]
        .into_any()
    };
    let has_names = move || format().is_delimited() || (format() == Format::Fixed && !output.read().keeps_records());
    let names = move || {
        let set_header =
            move |on| set(&|output| output.header = Some(on).filter(|on| *on == (output.format == Format::Fixed)));
        tick("Write column names", move || output.read().has_header(), set_header)
    };
    view! {
        {when(has_tables, table)}
        {when(move || store.state().files.len() > 1, per_file)}
        {when(move || format().is_plain_text(), move || text_settings(store, output))}
        {when(move || format().is_delimited(), for_csv)}
        {when(move || format() == Format::Fixed, for_fixed)}
        {when(has_names, names)}
        {when(move || format() == Format::Xlsx, move || workbook::settings(store))}
        <p title="Evidence to file: the input’s SHA-256, the mapping, the lines that each rule took, and every total as printed and as read">
            {button_if("Save audit summary", "link", move || store.state().can_download(), move || store.act(State::save_audit))}
        </p>
    }
}

fn text_settings(store: Store, output: Memo<Output>) -> AnyView {
    let set = move |change: &dyn Fn(&mut Output)| store.act(|state| state.edit_output(None, change));
    let label = move || output.read().encoding_label().to_lowercase();
    let set_label = move |label: String| {
        // Whoever asks for a fixed-width file in one of these counts its bytes.
        let counts_bytes = ["shift_jis", "euc-jp", "gbk", "gb18030", "big5", "euc-kr"].contains(&label.as_str());
        set(&|output| {
            output.bom &= label.starts_with("utf");
            output.encoding = Some(label.clone()).filter(|label| label != "utf-8");
            output.positions =
                output.positions.or((counts_bytes && output.format == Format::Fixed).then_some(Positions::Bytes));
        });
    };
    type Framing = (Option<RecordPrefix>, LineEnd);
    let framings = move || {
        let format = output.read().format;
        let ends = [
            (LineEnd::Lf, "LF"),
            (LineEnd::Crlf, "CRLF"),
            (LineEnd::Cr, "CR"),
            (LineEnd::Nel, "NEL, for EBCDIC"),
            (LineEnd::None, "none"),
        ];
        let ends = ends
            .into_iter()
            .filter(|(end, _)| *end != LineEnd::None || !format.is_delimited())
            .map(|(end, name)| ((None, end), name));
        let prefixes = PREFIXES
            .into_iter()
            .filter(|_| format == Format::Fixed)
            .map(|(form, name)| ((Some(form), LineEnd::None), name));
        named(&ends.chain(prefixes).collect::<Vec<(Framing, _)>>())
    };
    let framing = move || match output.read().format {
        Format::Fixed => store.mapping.with(|mapping| mapping.output_framing()),
        _ => (None, output.read().line_end.unwrap_or_default()),
    };
    let set_framing =
        move |(prefix, end): Framing| set(&|output| (output.record_prefix, output.line_end) = (prefix, Some(end)));
    let mark = move || tick("Byte-order mark", move || output.read().bom, move |on| set(&|output| output.bom = on));
    view! {
        {row("Write in", select_box("Write in", move || encodings(&label()), label, set_label))}
        {row("Line ends", select_box("Line ends", framings, framing, set_framing))}
        {when(move || label().starts_with("utf"), mark)}
    }
    .into_any()
}
