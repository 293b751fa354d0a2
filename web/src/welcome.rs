//! What shows before a file is open.

use fanfold_protocol::plural;
use leptos::prelude::*;

use crate::controls::button;
use crate::notices::notices;
use crate::store::{Mode, Store, label_of};

/// Each sample's button, file name, text and mapping.
const SAMPLES: [(&str, &str, &str, &str); 2] = [
    (
        "A fixed-width stock list",
        "stock.txt",
        include_str!("../samples/stock.txt"),
        include_str!("../samples/stock.json"),
    ),
    (
        "A printed invoice register",
        "register.txt",
        include_str!("../samples/register.txt"),
        include_str!("../samples/register.json"),
    ),
];

pub fn welcome(store: Store, picker: NodeRef<leptos::html::Input>) -> AnyView {
    let samples =
        SAMPLES.map(|(label, name, text, mapping)| button(label, "", move || store.open_sample(name, text, mapping)));
    let kept = move || {
        let kept = store.kept.get().filter(|mapping| !mapping.records.is_empty() && store.mode == Mode::Site)?;
        let fields: usize = kept.kinds().iter().map(|kind| kind.record.fields.len()).sum();
        let name = if kept.name.is_empty() { String::new() } else { format!(" “{}”", kept.name) };
        let text = format!(
            "Your mapping{name}, with {}, is ready for the next file that it fits. ",
            plural(fields as u64, "field")
        );
        Some(view! { <p class="kept">{text}{button("Forget it", "link", move || store.forget_kept())}</p> })
    };
    let (title, lead) = match store.mode {
        Mode::Preview => {
            return view! { <div class="welcome">{notices(store)}<p class="empty">"No file to show."</p></div> }
                .into_any();
        }
        Mode::Import => (
            "Import a file",
            "It may be fixed width, a print report or CSV. Nothing is imported until you have checked it.",
        ),
        _ => (
            "Turn a fixed-width file or a print report into a table",
            "Fanfold reads it here, in your browser. Nothing is uploaded, and size does not matter.",
        ),
    };
    let needs = move || {
        let labels = store.wanted.with(|wanted| wanted.iter().map(label_of).collect::<Vec<_>>().join(", "));
        view! { <p class="kept">"Columns to import: "{labels}</p> }.into_any()
    };
    let below = match store.mode {
        Mode::Import => needs.into_any(),
        _ => view! { <p class="samples"><span>"No file at hand? Try"</span>{samples.into_iter().collect_view()}</p> }
            .into_any(),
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
                {below}
                {kept}
            </section>
        </div>
    }
    .into_any()
}
