//! What the file's own totals prove.

use fanfold_state::{Proof, ProofStatus, State};
use leptos::prelude::*;

use crate::controls::button;
use crate::store::Store;

pub fn proofs(store: Store) -> AnyView {
    let entry = move |Proof { status, words, line }| {
        let class = match status {
            ProofStatus::Proven => "proven",
            ProofStatus::Differs => "differs",
            ProofStatus::Unchecked => "unchecked",
        };
        let show = line.map(|number| button("Show", "link", move || store.act(|state| state.go_to_line(number))));
        view! { <li class=class><span>{words}" "{show}</span></li> }
    };
    let read_as =
        |name: String| (!name.is_empty()).then(|| view! { <p class="soft">{format!("Read as “{name}”")}</p> });
    view! {
        <div class="proofs">
            {store.show(|state| state.mapping.name.clone(), read_as)}
            <h2>"What is proven"</h2>
            <ul aria-label="What is proven">{store.show(State::proofs, move |proofs| proofs.into_iter().map(entry).collect_view())}</ul>
        </div>
    }
    .into_any()
}
