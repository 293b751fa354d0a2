//! The open questions, each with buttons for its answers, and the notes that need none.

use fanfold_protocol::plural;
use fanfold_state::{AnswerAction, OpenQuestion, State};
use leptos::prelude::*;

use crate::controls::{button, card, icon_button};
use crate::store::Store;

pub fn questions(store: Store) -> AnyView {
    let list = move |mut all: Vec<OpenQuestion>| {
        let title = match all.len() {
            0 => return None,
            1 => "One thing to check".into(),
            count => format!("{count} things to check"),
        };
        // An answer often settles the later ones.
        let later = all.split_off(1);
        let later = (!later.is_empty()).then(|| {
            let summary = plural(later.len() as u64, "more question");
            view! { <details class="more"><summary>{summary}</summary>{later.into_iter().map(|asked| question(store, asked)).collect_view()}</details> }
        });
        Some(view! { <h2>{title}</h2>{all.into_iter().map(|asked| question(store, asked)).collect_view()}{later} })
    };
    let note = move |(text, action): (String, AnswerAction)| {
        card(
            false,
            vec![text],
            vec![icon_button("×", "Dismiss".into(), move || store.act(|state| state.answer(action.clone())))],
        )
    };
    vec![
        store.show(State::questions, list),
        store.show(State::notes, move |notes| notes.into_iter().map(note).collect_view()),
    ]
    .into_any()
}

fn question(store: Store, OpenQuestion { message, lines, answers }: OpenQuestion) -> AnyView {
    let show =
        lines.first().map(|&number| button("Show me", "link", move || store.act(|state| state.go_to_line(number))));
    let answer = |(words, action): (String, AnswerAction)| {
        let class = if matches!(action, AnswerAction::Accept(_) | AnswerAction::Settle(_, None)) { "link" } else { "" };
        button(words, class, move || {
            store.act(|state| state.answer(action.clone()));
            store.focus_viewer();
        })
    };
    view! {
        <div class="notice question" role="group" aria-label="Question">
            <div role="status"><p>{message}" "{show}</p></div>
            {answers.into_iter().map(answer).collect_view()}
        </div>
    }
    .into_any()
}
