//! The manual's how-to pages, to read and to search.

use std::collections::BTreeSet;

use leptos::prelude::*;

use crate::controls::button;

/// `markup` is the manual's own, made when the page is built.
struct Section {
    page: &'static str,
    title: &'static str,
    markup: &'static str,
}

impl Section {
    /// Its text in small letters, less that of examples, which a search would find by chance.
    fn words(&self) -> String {
        let outside_examples =
            self.markup.split("<pre>").map(|part| part.split_once("</pre>").map_or(part, |(_, after)| after));
        let texts = outside_examples
            .flat_map(|part| part.split('<'))
            .map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
        Vec::from_iter(texts).join(" ").to_lowercase()
    }
}

/// A word in a title counts as so many in the text.
const TITLE_WEIGHT: usize = 100;

const SECTIONS: &[Section] = include!(concat!(env!("OUT_DIR"), "/manual.rs"));

/// The sections that have each of the words. Those with one in their title come first, then those that say them most.
fn found(search: &str) -> Vec<usize> {
    let search = search.to_lowercase();
    let weight = |(place, section): (usize, &Section)| {
        let (title, words) = (section.title.to_lowercase(), section.words());
        let count = |word| {
            Some(title.matches(word).count() * TITLE_WEIGHT + words.matches(word).count()).filter(|count| *count > 0)
        };
        Some((std::cmp::Reverse(search.split_whitespace().map(count).sum::<Option<usize>>()?), place))
    };
    let weighed: BTreeSet<_> = SECTIONS.iter().enumerate().filter_map(weight).collect();
    weighed.into_iter().map(|(_, place)| place).collect()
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
