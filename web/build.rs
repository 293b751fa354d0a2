//! Turns the manual's how-to pages into the sections that Help shows, so that it works offline. Those about the
//! command line are left out.

use std::fmt::Write;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

const PAGES: [&str; 13] = [
    "page",
    "reports",
    "pdf-statement",
    "next-month",
    "bank-file",
    "copybook",
    "month-end",
    "documents",
    "steps",
    "formulas",
    "outputs",
    "layouts",
    "glossary",
];

fn starts_section(event: &Event) -> bool {
    matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. }))
}

fn words_of(events: &[Event]) -> String {
    events
        .iter()
        .filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(text.as_ref()) } else { None })
        .collect()
}

/// Less the pictures and the links, which would need a network.
fn offline(markdown: &str) -> Vec<Event<'_>> {
    let mut is_in_image = false;
    let stays = |event: &Event| match event {
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => {
            is_in_image = !is_in_image;
            false
        }
        Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link) | Event::Html(_) | Event::InlineHtml(_) => false,
        _ => !is_in_image,
    };
    Parser::new_ext(markdown, Options::ENABLE_TABLES).filter(stays).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut source = String::from("&[");
    for name in PAGES {
        let path = format!("../docs/{name}.md");
        println!("cargo::rerun-if-changed={path}");
        let markdown = std::fs::read_to_string(path)?;
        let (events, mut page) = (offline(&markdown), None);
        for section in events.chunk_by(|_, next| !starts_section(next)) {
            let end = section
                .iter()
                .position(|event| matches!(event, Event::End(TagEnd::Heading(_))))
                .ok_or("a page has no title")?;
            let (title, body, mut markup) = (words_of(&section[..end]), &section[end + 1..], String::new());
            if title.ends_with("on the command line") {
                continue;
            }
            html::push_html(&mut markup, body.iter().cloned());
            let page = page.get_or_insert(title.clone());
            write!(source, "Section {{ page: {page:?}, title: {title:?}, markup: {markup:?} }},")?;
        }
    }
    Ok(std::fs::write(format!("{}/manual.rs", std::env::var("OUT_DIR")?), source + "]")?)
}
