//! The text around the rows: titles, page headers and footers, parameters, notes and closing lines.

use crate::style::{Style, Theme, company};
use crate::text::{Align, pad, put, rule, width, wrap};
use crate::words::*;

/// The lines that head each page, with `~` for its number.
pub fn page_header(style: &Style, page_width: usize) -> Vec<String> {
    let dice = style.dice;
    let page = style.say("Page ~|Page: ~|Page No. ~|- ~ -;Página ~|Hoja ~;Seite ~|Blatt: ~;Page ~;Pág. ~|Folha: ~");
    let date = style.say("|Run Date: |Date |Printed ;Fecha: ;Datum: ;Le ;Data: ") + &style.date(style.dates, 335);
    let time = style.date(dice.word("H:M:S|H:M|h:M P"), 0);
    let (title, owner, program) = (style.fill(TITLES), company(style), dice.code("@@%##@"));
    let spaced: String = title.to_uppercase().chars().flat_map(|letter| [letter, ' ']).collect();
    let title = if width(&spaced) < page_width / 2 && dice.chance(15) { spaced.trim().into() } else { title };
    let across = |left: &str, middle: &str, right: &str| {
        let line = put(left, page_width.saturating_sub(width(middle)) / 2, middle);
        put(&line, page_width.saturating_sub(width(right) + 2), right)
    };
    let mut lines = match dice.range(0, 5) {
        0 => vec![across(&date, &title, &page)],
        1 => vec![across(&program, &owner, &page), across(&date, &title, &time)],
        2 => vec![across("", &owner, ""), across("", &title, ""), across(&date, "", &page)],
        3 => vec![across(&owner, "", &format!("{date} {time}")), across(&title, "", &page)],
        4 => vec![format!("{title}   {date}   {page}")],
        _ => {
            vec![across(&date, &owner, &page), across(&time, &title, &program), across("", &style.fill(PARAMETERS), "")]
        }
    };
    lines.extend(dice.chance(15).then(|| rule(dice.word("=|-|*"), page_width)));
    lines.extend(vec![String::new(); dice.pick(&[0, 1, 1, 1, 2])]);
    lines
}

fn prose(style: &Style, page_width: usize) -> Vec<String> {
    let sentences = style.dice.shuffled(style.list(PROSE).split('|'));
    let text = sentences[..style.dice.range(1, sentences.len().min(5))].join(" ");
    wrap(&style.case(&style.dice.code(&text)), page_width.clamp(50, 90))
}

pub fn parameters(style: &Style) -> Vec<String> {
    let (dice, form) = (style.dice, style.dice.range(0, 3));
    let line = |pair: &str| {
        let pair = style.case(&dice.code(pair));
        let (label, value) = pair.split_once(": ").unwrap_or_default();
        match form {
            0 => format!("{label:>22}: {value}"),
            1 => format!("{label:.<22} {value}"),
            2 => format!("{label:<16} = {value}"),
            _ => pair.clone(),
        }
    };
    let pairs = dice.shuffled(style.list(PARAMETERS).split('|'));
    pairs.into_iter().take(dice.range(2, 7)).map(line).chain([String::new()]).collect()
}

/// What comes before a table that has no page header.
pub fn opening(style: &Style, page_width: usize) -> Vec<String> {
    let (dice, mut lines) = (style.dice, Vec::new());
    if style.theme == Theme::System && style.depth == 0 && dice.chance(70) {
        return vec![dice.word(PROMPTS).into()];
    }
    if dice.chance(75) {
        let (title, align) = (style.fill(TITLES), dice.pick(&[Align::Left, Align::Centre]));
        lines.push(pad(&title, page_width, align));
        lines.extend(dice.chance(30).then(|| pad(&rule(dice.word("=|-"), width(&title)), page_width, align)));
        lines
            .extend(dice.chance(35).then(|| pad(&style.date(&format!("{} H:M", style.dates), 335), page_width, align)));
        lines.extend(dice.chance(85).then(String::new));
    }
    if dice.chance(25) {
        lines.extend(prose(style, page_width).into_iter().chain([String::new()]));
    }
    if dice.chance(20) {
        lines.extend(parameters(style));
    }
    if style.theme == Theme::Science && dice.chance(30) {
        lines.iter_mut().for_each(|line| line.insert_str(0, "# "));
    }
    lines
}

pub fn closing(style: &Style, page_width: usize) -> Vec<String> {
    let (dice, mut lines) = (style.dice, Vec::new());
    for choice in (0..5).filter(|&choice| dice.chance([22, 12, 10, 8, 22][choice])) {
        lines.extend((choice > 0 || dice.chance(70)).then(String::new));
        match choice {
            0 => lines.push(style.fill(COUNTS).replace('~', &style.rows.to_string())),
            1 => lines.extend(prose(style, page_width)),
            2 if style.language == 0 => lines.push(style.say(LEGENDS)),
            // It stays much shorter than the main table, so that there is no doubt which is wanted.
            3 if style.language == 0 && style.rows > 11 => {
                lines.extend(
                    [
                        "Run statistics|Timing:|Job summary|",
                        "Stage        Seconds   Calls|Step            Time   Pages",
                    ]
                    .map(|list| style.say(list)),
                );
                let stages = ["Read", "Sort", "Merge", "Print"].into_iter().take(dice.range(2, 4));
                lines.extend(stages.map(|stage| format!("{:<15}{}", style.case(stage), dice.code("%#.##     %##"))));
            }
            4 => lines.push(pad(&style.say(ENDINGS), page_width, dice.pick(&[Align::Left, Align::Centre]))),
            _ => {}
        }
    }
    lines
}
