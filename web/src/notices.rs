//! Messages above the viewer.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Answer, Code, Fit, Fix, Question, Target, plural};
use leptos::prelude::*;

use crate::controls::{button, button_if, icon_button, when};
use crate::messages::{advice, capitalised, on_the_page, sentence};
use crate::store::{Notice, Store};

pub fn fix_buttons(store: Store, fixes: &[Fix]) -> Vec<AnyView> {
    fixes
        .iter()
        .filter(|_| store.can_edit())
        .cloned()
        .map(|Fix { label, change }| button(label, "", move || store.apply_fix(change.clone())))
        .collect()
}

fn banner(is_fault: bool, paragraphs: Vec<String>, actions: Vec<AnyView>) -> AnyView {
    view! {
        <div class="notice" class:fault=is_fault role=if is_fault { "alert" } else { "status" }>
            <div tabindex="0">{paragraphs.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}</div>
            {actions}
        </div>
    }
    .into_any()
}

pub fn notices(store: Store) -> impl IntoView {
    let failure = move || {
        let failure = store.seen.failure.get()?;
        if failure.code == Code::Password {
            return Some(password(store, advice(&failure)));
        }
        let again = button("Try again", "", move || store.show_file(store.shown_file.get_untracked()));
        Some(banner(true, vec![format!("{} Your mapping is kept.", advice(&failure))], vec![again]))
    };
    let unpacking = move || {
        let share =
            store.file.with(|file| file.as_ref().map(|file| file.unpacked_share)).filter(|share| *share < 1.0)?;
        let text = format!("Reading the file: {}%", (share * 100.0) as u32);
        store.seen.failure.read().is_none().then(|| banner(false, vec![text], Vec::new()))
    };
    let refusal = move || {
        let text = format!("The mapping cannot run: {}", store.seen.refusal.get()?.worded(on_the_page));
        Some(banner(
            true,
            vec![text],
            store
                .history
                .read()
                .can_undo()
                .then(|| button("Take back the last change", "", move || store.undo()))
                .into_iter()
                .collect(),
        ))
    };
    let unreadable = Memo::new(move |_| store.unreadable());
    let unreadable =
        move || unreadable.get().map(|(error, fixes)| banner(true, vec![sentence(&error)], fix_buttons(store, &fixes)));
    let joining = move || {
        let text = format!("Check the fields of this file. It will be joined to {}.", store.joining.get()?);
        let is_ready =
            move || store.is_mapped() && store.seen.refusal.read().is_none() && !store.columns_before(0).is_empty();
        let agree = button_if("Join it", "primary", is_ready, move || store.end_joining(true));
        Some(banner(false, vec![text], vec![agree, button("Go back", "", move || store.end_joining(false))]))
    };
    let missed_edit = move || {
        let text = "That change was not made, because the file was still being guessed. Make it again.";
        banner(true, vec![text.into()], vec![icon_button("×", "Dismiss".into(), move || store.missed_edit.set(false))])
    };
    view! { <div class="notices">{when(move || store.missed_edit.get(), missed_edit)}{joining}{unpacking}{failure}{refusal}{unreadable}{move || question(store)}{move || store.notice.get().map(|notice| passing(store, notice))}</div> }
}

fn password(store: Store, why: String) -> AnyView {
    let typed = NodeRef::<leptos::html::Input>::new();
    let give = move || typed.get_untracked().into_iter().for_each(|input| store.give_password(&input.value()));
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" {
            give()
        }
    };
    let input =
        view! { <input type="password" aria-label="Password" autocomplete="off" node_ref=typed on:keydown=on_key /> };
    banner(false, vec![why], vec![input.into_any(), button("Open it", "primary", give)])
}

/// The first of the guess's questions. Its answer may settle the others.
fn question(store: Store) -> Option<AnyView> {
    let Question { message, lines, answers } = store.questions.read().first()?.clone();
    let show = lines.first().map(|&number| button("Show me", "", move || store.seek(Target::Number(number))));
    let answer = |Answer { words, hint }| button(capitalised(&words), "", move || store.answer(hint.clone()));
    let answers = answers.into_iter().filter(|_| store.can_edit()).map(answer);
    let accept = button("Leave it as it is", "", move || store.questions.update(|questions| drop(questions.remove(0))));
    Some(
        view! {
            <div class="notice question" role="group" aria-label="Question">
                <p role="status"><b>"The guess is unsure. "</b>{message}</p>
                <div>{show}{answers.collect_view()}{accept}</div>
            </div>
        }
        .into_any(),
    )
}

fn passing(store: Store, notice: Notice) -> AnyView {
    let dismiss = icon_button("×", "Dismiss".into(), move || store.notice.set(None));
    let yours = store.kept.with_untracked(|kept| match kept.as_ref().map(|kept| kept.name.as_str()) {
        None | Some("") => "Your last mapping".to_owned(),
        Some(name) => format!("Your mapping “{name}”"),
    });
    let as_data = || button("Open it as data", "", move || store.open_layout_as_data());
    match notice {
        Notice::Info(text) => banner(false, vec![text], vec![dismiss]),
        Notice::Warning(text) => banner(true, vec![text], vec![dismiss]),
        Notice::Doubts(doubts) => {
            banner(false, doubts.into_iter().map(|doubt| advice(&doubt)).collect(), vec![dismiss])
        }
        Notice::Layout(notes) if store.file.with_untracked(Option::is_some) => banner(false, notes, vec![dismiss]),
        Notice::Layout(notes) => banner(false, notes, vec![as_data(), dismiss]),
        Notice::BadLayout(text) => banner(true, vec![text], vec![as_data(), dismiss]),
        Notice::Kept { others } => {
            let other = |name: String| {
                button(format!("Use “{name}”"), "", move || {
                    store.saved_named(&name).into_iter().for_each(|saved| store.take_up(saved))
                })
            };
            let actions = others
                .into_iter()
                .take(3)
                .map(other)
                .chain([button("Guess afresh", "", move || store.guess_afresh()), dismiss]);
            let steps = Some(store.mapping.read_untracked().steps.len() as u64).filter(|count| *count > 0);
            let steps = steps.map_or(String::new(), |count| format!(", with its {}", plural(count, "step")));
            banner(false, vec![format!("{yours} fits this file, so it is in use{steps}.")], actions.collect())
        }
        Notice::Choice { fit, doubts } => {
            let mut actions = vec![
                button("Keep my mapping", "", move || store.insist_on_kept()),
                button("Use the fresh guess", "", move || {
                    let questions = store.questions.get_untracked();
                    store.accept_guess(store.mapping.get_untracked(), doubts.clone());
                    store.questions.set(questions);
                }),
            ];
            let mut text = vec![format!("{yours} does not fit this file, so this is a fresh guess.")];
            if let Fit::Poor { why, followed } = fit {
                text.extend(why.map(|why| capitalised(&why.message)));
                let follow = |followed: Box<Mapping>| {
                    button("Follow the headings", "primary", move || store.take_up((*followed).clone()))
                };
                actions.splice(0..0, followed.map(follow));
            }
            banner(false, text, actions)
        }
    }
}
