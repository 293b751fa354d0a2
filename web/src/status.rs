//! The bottom bar: the account of every line, and what is under the cursor.

use fanfold_protocol::{Request, plural, thousands};
use leptos::prelude::*;

use crate::controls::button;
use crate::messages::advice;
use crate::store::{Mode, Store, Tab};

pub fn status(store: Store) -> impl IntoView {
    store.keep_asking(move || {
        store.cursor.with(|cursor| Some(Request::Probe { index: cursor.index, position: cursor.position }))
    });
    let to_problems = move |label: String| button(label, "link bad", move || store.tab.set(Tab::Problems));

    let account = move || {
        let size = store.file.with(|file| file.as_ref().map_or(0, |file| file.unpacked_size));
        let is_broken = store.unreadable().is_some();
        store.seen.checked.with(|checked| {
            let summary = &checked.summary;
            let accounts: String =
                summary.accounts().iter().map(|(count, fate)| format!("{} {fate} + ", thousands(*count))).collect();
            let rejected = format!("{} rejected", thousands(summary.rejected));
            let unchecked: u64 = store.mapping.with(|mapping| {
                mapping.kinds().iter().zip(&summary.kinds).filter(|(kind, _)| kind.record.is_unchecked_total()).map(|(_, count)| count.rows).sum()
            });
            let remark = match () {
                () if !checked.done => Some(format!("so far · checking, {}%", checked.bytes_read * 100 / size.max(1))),
                () if is_broken => Some("before the line that cannot be read".into()),
                () => summary.stopped_early.then(|| "stopped at the row limit".into()),
            };
            let totals = summary.totals().map(|totals| {
                if summary.totals_agreed < summary.totals_checked {
                    to_problems(totals)
                } else {
                    view! { <span class="good">{totals}</span> }.into_any()
                }
            });
            (summary.lines > 0 || checked.done).then(|| {
                view! {
                    <span>
                        <b>{plural(summary.lines, "line")}</b>" = "{accounts}
                        {if summary.rejected > 0 { to_problems(rejected) } else { rejected.into_any() }}
                    </span>
                    {remark.map(|remark| view! { <span>{remark}</span> })}
                    {totals}
                    {move || after_reading(store)}
                    {(unchecked > 0).then(|| view! { <span class="bad">{format!("{} not checked", plural(unchecked, "total line"))}</span> })}
                }
            })
        })
    };
    let place = move || {
        let cursor = store.cursor.get();
        let line = store.seen.lines.with(|lines| lines.get(cursor.index).map(|line| line.number));
        let line =
            line.map(|number| if number == 0 { "added line".into() } else { format!("line {}", thousands(number)) });
        let position = cursor.selection().map_or(format!("position {}", cursor.position + 1), |range| {
            format!("positions {}–{} ({})", range.start + 1, range.end, range.len())
        });
        let bytes = store.seen.probed.get().map(|(offset, bytes)| {
            let hex: Vec<String> = bytes.iter().map(|byte| format!("0x{byte:02X}")).collect();
            format!("byte{} {} at offset {}", if bytes.len() > 1 { "s" } else { "" }, hex.join(" "), thousands(offset))
        });
        [line, Some(position), bytes].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    };
    view! {
        <div class="footer" role=(store.mode == Mode::Site).then_some("contentinfo")>
            <div class="account" role="status" aria-label="Account of lines" aria-busy=move || store.is_busy().to_string()>{account}</div>
            <span class="grow"></span>
            <span class="place" role="status" aria-label="Cursor">{place}</span>
            <span class="unseen" role="status" aria-label="Under the cursor">{move || under_cursor(store)}</span>
        </div>
    }
}

fn after_reading(store: Store) -> Option<AnyView> {
    match store.seen.outcome.read().rejected() {
        Some(0) => None,
        Some(count) => Some(
            view! { <span class="bad">{format!("{} rejected after reading", plural(count, "row"))}</span> }.into_any(),
        ),
        None => (!store.mapping.read().steps.is_empty()).then(|| view! { <span>"before the steps"</span> }.into_any()),
    }
}

/// What the viewer shows by place and colour, in words for a screen reader.
fn under_cursor(store: Store) -> Option<String> {
    let cursor = store.cursor.get();
    let spot = store.spot_at(cursor.index, cursor.position);
    let positions = cursor.selection().or_else(|| store.positions_of(spot?)).unwrap_or(0..u32::MAX);
    let reading = store.seen.readings.with(|readings| readings.get(cursor.index).cloned())?;
    let stored = reading.binary.iter().find(|value| value.positions == positions).map(|value| value.value.clone());
    let names = store.mapping.with(|mapping| {
        let record = mapping.record(reading.kind?)?;
        Some(
            spot.and_then(|(.., place)| record.fields.get(place))
                .map_or(record.name.clone(), |field| format!("{}, {}", record.name, field.name)),
        )
    });
    let text = stored.unwrap_or_else(|| store.text_at(cursor.index, positions).trim().into());
    let reject = reading.reason.map_or(String::new(), |reason| format!(". Rejected: {}", advice(&reason)));
    Some(format!("{}{text}{reject}", names.map_or(String::new(), |names| names + ": ")))
}
