//! What needs a person's eye: faults, questions, and what the last change did.

use fanfold_protocol::{Code, Fit, plural};
use fanfold_state::messages::{advice, capitalised, on_the_page, sentence};
use fanfold_state::{Mode, Notice, State};
use leptos::prelude::*;

use crate::controls::{button, button_if, card, icon_button, when};
use crate::help;
use crate::problem_card::fix_buttons;
use crate::questions;
use crate::store::Store;

pub fn notices(store: Store) -> AnyView {
    let failure = store.show(
        |state| state.seen.failure.clone(),
        move |failure| {
            let failure = failure?;
            if failure.code == Code::Password {
                return Some(password(store, advice(&failure)));
            }
            let again = button("Try again", "", move || store.act(|state| state.show_file(state.shown_file)));
            Some(card(true, vec![format!("{} Your mapping is kept.", advice(&failure))], vec![again]))
        },
    );
    let unpacking = store.show(
        |state| {
            state
                .file
                .as_ref()
                .map(|file| (file.unpacked_share * 100.0) as u32)
                .filter(|share| *share < 100 && state.seen.failure.is_none())
        },
        |share| share.map(|share| card(false, vec![format!("Reading the file: {share}%")], Vec::new())),
    );
    let refusal = store.show(
        |state| Some((state.seen.refusal.as_ref()?.worded(on_the_page), state.history.can_undo())),
        move |refusal| {
            let (why, can_undo) = refusal?;
            let undo = can_undo.then(|| button("Take back the last change", "", move || store.act(State::undo)));
            Some(card(true, vec![format!("The mapping cannot run: {why}")], undo.into_iter().collect()))
        },
    );
    let unreadable = store.show(State::unreadable, move |unreadable| {
        unreadable.map(|(error, fixes)| card(true, vec![sentence(&error)], fix_buttons(store, &fixes)))
    });
    let joining =
        store.show(|state| state.joining().map(String::from), move |name| name.map(|name| joining(store, &name)));
    view! {
        <div class="notices" role="group" aria-label="Messages and questions" tabindex="-1">
            {when(move || store.tour.read().is_some() && store.state().has_file(), move || help::tour(store))}
            {joining}{unpacking}{failure}{refusal}{unreadable}
            {store.show(|state| state.notice.clone(), move |notice| notice.map(|notice| passing(store, notice)))}
            {store.when(State::has_file, move || questions::questions(store))}
        </div>
    }
    .into_any()
}

fn joining(store: Store, name: &str) -> AnyView {
    let is_ready =
        store.watch(|state| state.is_mapped() && state.seen.refusal.is_none() && !state.columns_before(0).is_empty());
    let end = move |is_agreed| move || store.act(|state| state.end_joining(is_agreed));
    let actions =
        vec![button_if("Join it", "primary", move || is_ready.get(), end(true)), button("Go back", "", end(false))];
    card(false, vec![format!("Check the columns of this file. It will be joined to {name}.")], actions)
}

fn password(store: Store, why: String) -> AnyView {
    let typed = NodeRef::<leptos::html::Input>::new();
    // A portal's own controls keep the focus.
    typed.on_load(move |input| {
        if store.mode == Mode::Site {
            request_animation_frame(move || drop(input.focus()));
        }
    });
    let give = move || {
        typed.get_untracked().into_iter().for_each(|input| store.act(|state| state.give_password(&input.value())))
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" {
            give()
        }
    };
    let input =
        view! { <input type="password" aria-label="Password" autocomplete="off" node_ref=typed on:keydown=on_key /> };
    card(false, vec![why], vec![input.into_any(), button("Open it", "primary", give)])
}

fn passing(store: Store, notice: Notice) -> AnyView {
    let state = store.state();
    let action = |label: &str, class, action: fn(&mut State)| button(label, class, move || store.act(action));
    let dismiss = icon_button("×", "Dismiss".into(), move || store.act(State::dismiss));
    let yours = match state.kept_mapping().map(|kept| kept.name.as_str()) {
        None | Some("") => "Your last mapping".to_owned(),
        Some(name) => format!("Your mapping “{name}”"),
    };
    let as_data = || action("Open it as data", "", State::open_layout_as_data);
    let take_up = |label: String, class, mapping: fanfold_mapping::Mapping| {
        button(label, class, move || store.act(|state| state.take_up(mapping.clone())))
    };
    match notice {
        Notice::Info(text) => card(false, vec![text], vec![dismiss]),
        Notice::Warning(text) => card(true, vec![text], vec![dismiss]),
        Notice::Changed(text) => card(false, vec![text], vec![action("Take it back", "link", State::undo), dismiss]),
        Notice::OfTotal(record_type) => {
            let text = "A total is not put on the rows, where it would be added up twice. To check its figure, set “Must equal” below.";
            let list = button("Give these totals their own table", "", move || {
                store.act(|state| state.list_totals(record_type))
            });
            card(false, vec![text.into()], vec![list, dismiss])
        }
        Notice::Layout(notes) if state.has_file() => card(false, notes, vec![dismiss]),
        Notice::Layout(notes) => card(false, notes, vec![as_data(), dismiss]),
        Notice::BadLayout(text) => card(true, vec![text], vec![as_data(), dismiss]),
        Notice::Kept { others } => {
            let others = others.iter().filter_map(|name| state.stored.named(name)).take(3);
            let others = others.map(|other| take_up(format!("Use “{}”", other.name), "", other.clone()));
            let steps = Some(state.mapping.all_steps().count() as u64).filter(|count| *count > 0);
            let steps = steps.map_or(String::new(), |count| format!(", with its {}", plural(count, "step")));
            let actions = others.chain([action("Guess afresh", "", State::guess_afresh), dismiss]).collect();
            card(false, vec![format!("{yours} fits this file, so it is in use{steps}.")], actions)
        }
        Notice::Choice(fit) => {
            let mut actions = vec![
                action("Keep my mapping", "", State::insist_on_kept),
                action("Use the fresh guess", "", State::accept_guess),
            ];
            let mut text = vec![format!("{yours} does not fit this file, so this is a fresh guess.")];
            if let Fit::Poor { why, followed } = fit {
                text.extend(why.map(|why| match why.place.line {
                    Some(line) => format!("Line {line}: {}", why.message),
                    None => capitalised(&why.message),
                }));
                actions
                    .splice(0..0, followed.map(|_| action("Follow the headings", "primary", State::follow_headings)));
            }
            card(false, text, actions)
        }
    }
}
