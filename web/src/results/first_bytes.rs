//! The start of the download, as it will be written.

use fanfold_mapping::{FieldType, Format, Output, Positions};
use fanfold_protocol::{Code, ColumnShape, Diagnostic, OutputView, TableShape};
use fanfold_state::messages::{capitalised, sentence};
use leptos::prelude::*;
use unicode_width::UnicodeWidthChar;

use super::result::{partial, rejects};
use crate::controls::{tick, when};
use crate::store::Store;
use crate::words::ticks;

/// Bytes that are shown in hex.
const HEX_BYTES: usize = 1024;
/// Positions that the ruler counts.
const RULER: u32 = 2000;
/// The last of the Latin letters, which any monospaced font has.
const LAST_EVEN: char = 'ɏ';

fn hex_dump(bytes: &[u8]) -> String {
    let line = |(number, bytes): (usize, &[u8])| {
        format!("{:04X}  {}\n", number * 16, bytes.iter().map(|byte| format!("{byte:02X} ")).collect::<String>())
    };
    bytes[..bytes.len().min(HEX_BYTES)].chunks(16).enumerate().map(line).collect()
}

/// The cells that a character takes on the grid. A combining mark has its own, as it has its own bytes.
fn cells(character: char) -> u32 {
    if character.width() == Some(2) { 2 } else { 1 }
}

/// Fonts draw East Asian characters at widths of their own, which would make even columns look ragged.
fn on_grid(text: &str) -> AnyView {
    let mut pieces = Vec::new();
    for piece in text.split_inclusive(|character| character > LAST_EVEN) {
        let uneven = piece.chars().next_back().filter(|last| *last > LAST_EVEN);
        pieces.push(piece[..piece.len() - uneven.map_or(0, char::len_utf8)].to_owned().into_any());
        pieces.extend(
            uneven.map(|sign| view! { <span class:double=cells(sign) == 2>{sign.to_string()}</span> }.into_any()),
        );
    }
    pieces.into_any()
}

/// A line's width, if each of its characters is drawn under the positions that it counts for.
fn true_width(line: &str, unit: Positions, record_length: Option<u32>) -> Option<u32> {
    let width = line.chars().map(cells).sum();
    let is_true = match unit {
        // No character has fewer bytes than cells, so if the sums agree then each does.
        Positions::Bytes => line.is_ascii() || Some(width) == record_length,
        Positions::Characters => line.chars().all(|character| cells(character) == 1),
        Positions::Cells => line.chars().all(|character| character.width() != Some(0)),
    };
    is_true.then_some(width)
}

/// What Parquet will call a column's type.
fn stored_as(column: &ColumnShape) -> &'static str {
    match column.column_type {
        FieldType::Text => "string",
        FieldType::Integer => "int64",
        FieldType::Float => "double",
        FieldType::Datetime => "timestamp",
        other => other.name(),
    }
}

pub fn first_bytes(store: Store, output: Memo<Output>) -> impl IntoView {
    let in_hex = RwSignal::new(false);
    let is_container = move || output.read().format.is_container();
    let contents = Memo::new(move |_| {
        let table = output.get().table;
        let describe = |table: &TableShape| {
            let widest = table.columns.iter().map(|column| column.name.chars().count()).max().unwrap_or(0);
            let columns =
                table.columns.iter().map(|column| format!("  {:widest$}  {}\n", column.name, stored_as(column)));
            format!("{}\n{}", table.name, columns.collect::<String>())
        };
        if store.state().needs_trial_run() {
            return describe(&store.state().written_table());
        }
        store
            .state()
            .seen
            .tables
            .iter()
            .filter(|each| table.as_ref().is_none_or(|name| *name == each.name))
            .map(describe)
            .collect::<String>()
    });
    let text = move |view: &OutputView| {
        if is_container() {
            contents.get()
        } else if in_hex.get() {
            hex_dump(&view.bytes)
        } else {
            view.lines.join("\n") + if view.is_whole { "" } else { "\n…" }
        }
    };
    let found = Memo::new(move |_| match store.state().missing_source() {
        Some(source) => {
            Some(Err(Diagnostic::mapping(format!("the join with “{source}” needs its file. Open it under Steps."))))
        }
        None if store.state().needs_trial_run() => {
            Some(store.state().seen.trial.clone().found?.map(|(_, excerpt)| excerpt.output))
        }
        None => store.state().seen.output.clone(),
    });
    let is_ruled = move || output.read().format == Format::Fixed && !in_hex.get();
    let body = move || {
        let text = text(&found.get()?.ok()?);
        Some(if is_ruled() { on_grid(&text) } else { text.into_any() })
    };
    let ruler = move || {
        let (length, unit) = store.mapping.with(|mapping| (mapping.output_length(), mapping.output_positions()));
        let lines = found.get()?.ok()?.lines;
        let widest = lines
            .iter()
            .try_fold(length.unwrap_or(0), |widest, line| Some(widest.max(true_width(line, unit, length)?)))?;
        is_ruled().then(|| ticks(1..=widest.min(RULER).div_ceil(10)))
    };
    let fault = move || {
        let error = found.get()?.err()?;
        let what = error.values.get("what").filter(|_| error.code == Code::BadOutput);
        let words = what.map_or_else(|| sentence(&error), |what| capitalised(what));
        Some(view! { <p class="bad" role="alert">{words}</p> })
    };
    let title = move || {
        if is_container() {
            "This format is compressed, so it has no text to show. It will hold:"
        } else {
            "The download starts like this"
        }
    };
    view! {
        <div class="first-bytes">
            <div class="caption">
                <small>{title}</small>
                {when(move || !is_container(), move || tick("Show bytes", move || in_hex.get(), move |on| in_hex.set(on)))}
            </div>
            {fault}
            {partial(store)}
            {rejects(store)}
            <pre data-ruler=ruler tabindex="0" role="group" aria-label="Start of the output">{body}</pre>
        </div>
    }
}
