//! The manual's how-to pages, to read and to search.

use leptos::prelude::*;

use crate::controls::button;

/// `markup` is the manual's own, made when the page is built. `words` is its text in small letters.
struct Section {
    page: &'static str,
    title: &'static str,
    markup: &'static str,
    words: &'static str,
}

const SECTIONS: &[Section] = include!(concat!(env!("OUT_DIR"), "/manual.rs"));

/// The sections that have each of the words. Those with one in their title come first, then those that say them most.
fn found(search: &str) -> Vec<usize> {
    let search = search.to_lowercase();
    let counts = |place: usize| {
        let (section, title) = (&SECTIONS[place], SECTIONS[place].title.to_lowercase());
        search
            .split_whitespace()
            .map(move |word| title.matches(word).count() * 100 + section.words.matches(word).count())
    };
    let mut places: Vec<usize> = (0..SECTIONS.len()).filter(|&place| counts(place).all(|count| count > 0)).collect();
    places.sort_by_key(|&place| std::cmp::Reverse(counts(place).sum::<usize>()));
    places
}

pub fn manual(done: impl Fn() + Send + Sync + 'static) -> AnyView {
    let (search, picked) = (RwSignal::new(String::new()), RwSignal::new(None));
    let places = Memo::new(move |_| found(&search.read()));
    let shown = Memo::new(move |_| picked.get().or(places.read().first().copied()));
    let entry = move |place: usize| {
        let Section { page, title, .. } = SECTIONS[place];
        let is_searching = !search.read().trim().is_empty();
        view! {
            <li class:page=page == title && !is_searching>
                <button type="button" aria-current=move || (shown.get() == Some(place)).to_string() on:click=move |_| picked.set(Some(place))>
                    {title}{(is_searching && page != title).then(|| view! { <small>{page}</small> })}
                </button>
            </li>
        }
    };
    let text = move || match shown.get().map(|place| &SECTIONS[place]) {
        Some(section) => view! { <h3>{section.title}</h3><div inner_html=section.markup></div> }.into_any(),
        None => view! { <p>"Nothing has all those words. Try fewer."</p> }.into_any(),
    };
    let typed = move |event| {
        search.set(event_target_value(&event));
        picked.set(None);
    };
    view! {
        <div class="manual">
            <div class="bar"><h2>"How to"</h2><input type="search" aria-label="Search the manual" placeholder="Search" on:input=typed />{button("Close", "", done)}</div>
            <ul aria-label="Topics">{move || places.get().into_iter().map(entry).collect_view()}</ul>
            <article tabindex="0" aria-label="Topic">{text}</article>
        </div>
    }
    .into_any()
}
