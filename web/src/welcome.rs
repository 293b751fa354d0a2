//! What shows before a file is open.

use fanfold_protocol::plural;
use fanfold_state::{Mode, State, label_of};
use leptos::prelude::*;

use crate::controls::button;
use crate::help::start_tour;
use crate::notices::notices;
use crate::samples::{REGISTER, STATEMENT, STOCK, Sample};
use crate::store::Store;

/// Each with its sample, and that one's button.
const PROMISES: [(&str, &str, &Sample, &str); 3] = [
    (
        "Makes Excel files",
        "Numbers are numbers, dates are dates, and codes keep their zeros.",
        &STOCK,
        "A fixed-width stock list",
    ),
    (
        "Reads PDF",
        "Statements and reports, as well as text files and workbooks.",
        &STATEMENT,
        "A bank statement in PDF",
    ),
    (
        "Proves totals",
        "The rows are added up and held against each printed total.",
        &REGISTER,
        "A printed invoice register",
    ),
];

fn promises(store: Store) -> AnyView {
    let promise = |(title, text, sample, label): (&'static str, &'static str, &'static Sample, &'static str)| {
        view! { <li><h3>{title}</h3><p>{text}</p>{button(label, "", move || sample.open(store))}</li> }
    };
    let tour = move || view! { <p class="kept">"New here? "{button("Take a one-minute tour", "link", move || start_tour(store))}</p> };
    view! { <ul class="promises" aria-label="Samples to try">{PROMISES.map(promise)}</ul>{(store.mode == Mode::Site).then(tour)} }.into_any()
}

fn last_mapping(state: &State) -> Option<String> {
    let last = state.stored.last.as_ref().filter(|mapping| !mapping.records.is_empty() && state.mode == Mode::Site)?;
    let fields: usize = last.record_types().iter().map(|record_type| record_type.record.fields.len()).sum();
    let name = if last.name.is_empty() { String::new() } else { format!(" “{}”", last.name) };
    Some(format!(
        "Your mapping{name}, with {}, is ready for the next file that it fits. ",
        plural(fields as u64, "column")
    ))
}

pub fn welcome(store: Store, picker: NodeRef<leptos::html::Input>) -> AnyView {
    let (title, lead) = match store.mode {
        Mode::Preview => {
            return view! { <div class="welcome">{notices(store)}<p class="empty">"No file to show."</p></div> }
                .into_any();
        }
        Mode::Import => (
            "Import a file",
            "It may be fixed width, a report, CSV, Excel or PDF. Nothing is imported until you have checked it.",
        ),
        _ => (
            "Turn a report, a PDF or a fixed-width file into a table",
            "Fanfold reads it here, in your browser. Nothing is uploaded.",
        ),
    };
    let needs = move || {
        let labels = Vec::from_iter(store.state().portal.wanted.iter().map(label_of)).join(", ");
        view! { <p class="kept">"Columns to import: "{labels}</p> }
    };
    let kept = move |text: Option<String>| {
        text.map(|text| view! { <p class="kept">{text}{button("Forget it", "link", move || store.act(State::forget_last))}</p> })
    };
    view! {
        <div class="welcome" role=(store.mode == Mode::Site).then_some("main")>
            {notices(store)}
            <section>
                <h2>{title}</h2>
                <p class="lead">{lead}</p>
                <div class="drop-zone">
                    <div class="picture" aria-hidden="true">
                        <div><i>"K753-85"</i><i>"SEAL KIT    "</i><i>"20260216"</i><i>"   44.60-"</i></div>
                        <div><i>"T822-92"</i><i>"PUMP HOUSING"</i><i>"20260217"</i><i>"5,686.87 "</i></div>
                        <div><i>"B372-59"</i><i>"DRIVE BELT  "</i><i>"20260302"</i><i>"  167.28 "</i></div>
                    </div>
                    <p><b>"Drop a file here"</b>", or paste its text"</p>
                    <p class="soft">"If you have its layout or copybook, drop that with it."</p>
                    {button("Choose a file", "primary", move || picker.get_untracked().into_iter().for_each(|input| input.click()))}
                </div>
                {if store.mode == Mode::Import { needs.into_any() } else { promises(store) }}
                {store.show(last_mapping, kept)}
            </section>
        </div>
    }
    .into_any()
}
