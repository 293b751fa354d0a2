//! How a download or an import is going, and the choice about its rejects.

use fanfold_protocol::{DiagnosticKind, Outcome, plural};
use fanfold_state::messages::{in_open_file, sentence};
use fanfold_state::{Download, Mode, State};
use leptos::prelude::*;

use crate::controls::{button, close, icon_button, modal};
use crate::store::Store;
use crate::words::size_in_words;

pub fn progress(store: Store) -> impl IntoView {
    // Progress changes many times a second, and must not rebuild the button that cancels it.
    let stage = store.watch(|state| match &state.download {
        Some(Download::Running { .. }) => Some(Download::Running { size: 0, read: 0, share_written: None }),
        other => other.clone(),
    });
    let imports = store.mode == Mode::Import;
    let close = move || icon_button("×", "Close".into(), move || store.act(State::end_download));
    move || {
        Some(match stage.get()? {
            Download::Unsure { count, first } => open_questions(store, count, first),
            Download::Rejecting { rejected, first } => question(store, rejected, first),
            Download::Running { .. } => {
                let state = store.watch(|state| match state.download {
                    Some(Download::Running { share_written: Some(share), .. }) => (format!("writing, {}%", (share * 100.0) as u32), (share * 1000.0) as u64),
                    Some(Download::Running { size, read, .. }) => (format!("{} of {}", size_in_words(read), size_in_words(size)), read * 1000 / size.max(1)),
                    _ => Default::default(),
                });
                view! {
                    <div class="toast" role="status" aria-label="Conversion">
                        <p><b>{if imports { "Importing" } else { "Converting" }}</b>" "<span aria-hidden="true">{move || state.get().0}</span></p>
                        {(!imports).then(|| button("Cancel", "", move || store.act(State::cancel)))}
                        <progress max="1000" aria-label="Progress" value=move || state.get().1></progress>
                    </div>
                }
                .into_any()
            }
            Download::Done { files, outcomes, .. } if !outcomes.is_empty() => batch(store, &files, &outcomes),
            Download::Done { summary, files, .. } => {
                let names: Vec<&str> = files.iter().map(|(_, name)| name.as_str()).collect();
                let again = save_again(store, &files);
                view! {
                    <div class="toast" role="status" aria-label="Conversion">
                        <p><b>{if imports { "Imported".into() } else { format!("Saved {}", names.join(" and ")) }}</b></p>
                        {close()}
                        <p class="soft">{summary}</p>
                        {again}
                    </div>
                }
                .into_any()
            }
            Download::Failed(why) => view! {
                <div class="toast fault" role="alert"><p><b>{if imports { "The import did not finish" } else { "Nothing was saved" }}</b></p>{close()}<p>{why}</p><p>"Your mapping is kept."</p></div>
            }
            .into_any(),
        })
    }
}

fn save_again(store: Store, files: &[(&'static str, String)]) -> Option<AnyView> {
    let again = |(stream, name): &(&'static str, String)| {
        let (stream, name) = (*stream, name.clone());
        button(format!("Save the {stream} again"), "link", move || {
            store.act(|state| state.save_again(stream, name.clone()))
        })
    };
    (files.len() > 1).then(|| view! { <p class="again">{files.iter().map(again).collect_view()}</p> }.into_any())
}

/// What became of each file. Those that failed come first.
fn batch(store: Store, files: &[(&'static str, String)], outcomes: &[Outcome]) -> AnyView {
    let (failed, converted): (Vec<&Outcome>, Vec<&Outcome>) =
        outcomes.iter().partition(|outcome| outcome.failure.is_some());
    let names: Vec<&str> = files.iter().map(|(_, name)| name.as_str()).collect();
    let title = match failed.len() as u64 {
        _ if converted.is_empty() => "No file could be converted".into(),
        0 => format!("Saved {}", names.join(" and ")),
        count => format!("Saved {}, without {} that failed", names.join(" and "), plural(count, "file")),
    };
    let entry = |outcome: &&Outcome| {
        let why = outcome.failure.clone().map(|failure| sentence(&in_open_file(failure)));
        let has_failed = why.is_some();
        view! { <li class:failed=has_failed><b>{outcome.name.clone()}</b>" "{why.or(outcome.counts())}</li> }
    };
    let has_rejects = failed.iter().flat_map(|outcome| &outcome.failure).any(|why| why.kind == DiagnosticKind::Reject);
    let go_on = has_rejects
        .then(|| view! { <p>{button("Take the good rows and the rejects", "", move || store.act(State::take_good_rows))}</p> });
    view! {
        <div class="toast batch" class:fault=!failed.is_empty() role=if failed.is_empty() { "status" } else { "alert" } aria-label="Conversion">
            <p><b>{title}</b></p>
            {icon_button("×", "Close".into(), move || store.act(State::end_download))}
            <ul tabindex="0" aria-label="Files">{failed.iter().chain(&converted).map(entry).collect_view()}</ul>
            {go_on}
            {save_again(store, files)}
        </div>
    }
    .into_any()
}

fn answer(store: Store, dialog: NodeRef<leptos::html::Dialog>, action: fn(&mut State)) -> impl Fn() + Send + Sync {
    move || {
        close(dialog);
        store.act(action);
    }
}

fn open_questions(store: Store, count: usize, first: String) -> AnyView {
    let dialog = NodeRef::new();
    let title = if count == 1 { "A question is open".into() } else { format!("{count} questions are open") };
    let go_on = if store.mode == Mode::Import { "Import anyway" } else { "Download anyway" };
    let content = view! {
        <h2>{title}</h2>
        <p class="quote asked">{first}</p>
        <p>"The table may be wrong until you have answered."</p>
        <div class="answers">
            {button("Go back and answer", "primary", answer(store, dialog, State::end_download))}
            {button(go_on, "", answer(store, dialog, State::download_anyway))}
        </div>
    };
    modal("Open questions", dialog, move || store.act(State::end_download), content.into_any())
}

fn question(store: Store, rejected: Option<u64>, first: String) -> AnyView {
    let dialog = NodeRef::new();
    let title = match rejected {
        Some(1) => "1 line is rejected".into(),
        Some(count) => format!("{} are rejected", plural(count, "line")),
        None => "Some lines are rejected".into(),
    };
    let (advice, go_on) = match store.mode {
        Mode::Import => (
            "Mend it, or import the good rows. The site is told of each reject and its reason.",
            "Import the good rows",
        ),
        _ => (
            "Mend it, or take the good rows with a list of each reject and its reason.",
            "Take the good rows and the rejects",
        ),
    };
    let content = view! {
        <h2>{title}</h2>
        <p class="quote">{first}</p>
        <p>"A line that cannot be read is left out of the table. A total that differs may be wrong in the file itself. "{advice}</p>
        <div class="answers">
            {button("Fix them", "primary", answer(store, dialog, State::go_to_first_problem))}
            {button(go_on, "", answer(store, dialog, State::take_good_rows))}
        </div>
    };
    modal("Rejected lines", dialog, move || store.act(State::end_download), content.into_any())
}
