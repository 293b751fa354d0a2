//! Pads, places and wraps text by characters.

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
    Centre,
}

pub fn width(text: &str) -> usize {
    text.chars().count()
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| width(text)).max().unwrap_or(0)
}

pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn pad(text: &str, width: usize, align: Align) -> String {
    match align {
        Align::Left => format!("{text:<width$}"),
        Align::Right => format!("{text:>width$}"),
        Align::Centre => format!("{text:^width$}"),
    }
}

pub fn indent(by: usize, text: &str) -> String {
    " ".repeat(by) + text
}

/// The line with `text` added at `start`, or two blanks on if the line reaches that far.
pub fn put(line: &str, start: usize, text: &str) -> String {
    let line = line.trim_end();
    let start = if line.is_empty() { start } else { start.max(width(line) + 2) };
    pad(line, start, Align::Left) + text
}

pub fn rule(pattern: &str, width: usize) -> String {
    pattern.chars().cycle().take(width).collect()
}

/// Breaks at blanks only, so a long word overruns.
pub fn wrap(text: &str, limit: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line) + 1 + width(word) <= limit => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}
