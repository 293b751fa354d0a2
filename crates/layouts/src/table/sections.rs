//! Parts a specification into its tables, one for each record type, and finds their titles.
//!
//! A table starts at a line of headings, at a row whose positions start again, or where a column names another record
//! type. Under headings that are only repeated on a new page, it goes on.

use std::ops::Range;

use super::cells::{Position, Row};
use super::columns::Columns;
use super::headings::{Heading, numeric_words};

/// Words by which a title names a record type.
const RECORD_WORDS: [&str; 8] =
    ["record", "header", "detail", "trailer", "segment", "satz", "registro", "enregistrement"];
/// These name one only at the start of a column's heading.
const WEAK_RECORD_WORDS: [&str; 4] = ["rec", "footer", "line", "row"];
const LONGEST_TITLE: usize = 80;
/// Lines above a table's headings among which its title is looked for.
const TITLE_LINES: usize = 12;

/// The lines from some headings to the end of their table, counted from 0.
pub struct Stretch {
    pub title: String,
    pub lines: Range<usize>,
    /// Where it ends if what follows its rows closely is no part of it.
    pub least_end: usize,
}

/// One record type's rows, under their headings.
pub struct Section {
    pub title: String,
    pub rows: Vec<Row>,
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(['\t', '|', ';', ',', ' ', '"']).filter(|word| !word.is_empty())
}

fn is_blank(line: &str) -> bool {
    words(line).next().is_none()
}

fn numbers(line: &str) -> Vec<u64> {
    let positions = words(line).filter_map(Position::parse).take(8);
    positions.flat_map(|position| [Some(position.first), position.last]).flatten().map(u64::from).collect()
}

fn is_heading(line: &str) -> bool {
    let words: Vec<&str> = words(line).take(30).collect();
    let meant = words.iter().filter(|word| Heading::of(word).is_some()).count();
    meant > 1 && meant * 2 >= words.len() && numbers(line).is_empty() && !numeric_words(&words.join(" ")).is_empty()
}

/// Whether a row could place its field just after that of the row above.
fn follows(above: &[u64], own: &[u64]) -> bool {
    let is_sum = |number: u64| (0..above.len()).any(|at| above[..at].iter().any(|other| above[at] + other == number));
    own.len() > 1 && own.iter().any(|number| above.contains(&number.wrapping_sub(1)) || is_sum(*number))
}

/// Just past the last of the lines that follows on from a row above it.
fn rows_end(lines: &[&str], within: Range<usize>) -> Option<usize> {
    let rows: Vec<(usize, Vec<u64>)> =
        within.map(|at| (at, numbers(lines[at]))).filter(|(_, numbers)| numbers.len() > 1).collect();
    let mut last: Option<&(usize, Vec<u64>)> = None;
    for (place, row @ (at, own)) in rows.iter().enumerate() {
        let mut above = Vec::from_iter(&rows[place.saturating_sub(3)..place]);
        // Numbers in the text under a table may follow on by chance, but not from its last row, in the rows' own shape.
        if let Some(last @ (end, _)) = last {
            let is_same_table = other_text(lines, *end..*at).is_none();
            above.retain(|(line, _)| is_same_table && !lines[*line..*at].iter().any(|line| is_blank(line)));
            above.push(last);
        }
        let is_next = above.iter().any(|(_, above)| follows(above, own));
        if is_next && (own.len() >= rows[0].1.len() || last.is_none_or(|(end, _)| *at <= end + 2)) {
            last = Some(row);
        }
    }
    last.map(|(at, _)| at + 1)
}

/// Where a table gives way to another table or to prose: a blank line, then two lines with no number.
fn other_text(lines: &[&str], within: Range<usize>) -> Option<usize> {
    let first_row = within.clone().find(|at| !numbers(lines[*at]).is_empty())?;
    (first_row..within.end).filter(|at| is_blank(lines[*at])).find(|at| {
        let next = lines[*at..within.end].iter().skip_while(|line| is_blank(line)).take(2);
        next.filter(|line| !is_blank(line) && numbers(line).is_empty()).count() == 2
    })
}

fn title_among<'a>(lines: impl DoubleEndedIterator<Item = &'a str>) -> String {
    let plain = lines.rev().map(|line| words(line).collect::<Vec<_>>().join(" "));
    let is_title = |line: &String| {
        line.contains(char::is_alphabetic)
            && line.chars().count() <= LONGEST_TITLE
            && !line.ends_with('.')
            && !is_heading(line)
    };
    let titles: Vec<String> = plain.filter(|line| !line.is_empty()).take(TITLE_LINES).filter(is_title).collect();
    let names_record = |line: &&String| {
        let lower = line.to_lowercase();
        RECORD_WORDS.iter().any(|word| lower.contains(word)) && !lower.contains("length")
    };
    titles.iter().find(names_record).or(titles.first()).cloned().unwrap_or_default()
}

/// The text with every other line emptied, so that each keeps its number.
pub fn only(lines: &[&str], kept: Range<usize>) -> String {
    "\n".repeat(kept.start) + &lines[kept].join("\n")
}

/// The tables that have headings. `rows_of` cuts a text into rows.
pub fn stretches(lines: &[&str], rows_of: impl Fn(&str) -> Vec<Row>) -> Vec<Stretch> {
    let has_rows = |at: usize| {
        lines[at + 1..].iter().filter(|line| !line.trim().is_empty()).take(3).any(|line| !numbers(line).is_empty())
    };
    let mut starts: Vec<usize> = (0..lines.len()).filter(|at| is_heading(lines[*at]) && has_rows(*at)).collect();
    // Headings may take two lines.
    starts.dedup_by(|later, earlier| *later == *earlier + 1);
    starts.truncate(4 * fanfold_mapping::limits::KINDS);
    let (mut found, mut last_start) = (Vec::<Stretch>::new(), 0);
    for (start, limit) in starts.iter().copied().zip(starts.iter().copied().skip(1).chain([lines.len()])) {
        let least_end = rows_end(lines, start..limit);
        let first_blank = |end: usize| (end..limit).find(|at| is_blank(lines[*at]));
        let end = least_end.map_or_else(|| other_text(lines, start..limit), first_blank).unwrap_or(limit);
        let last_row = (start..end).rfind(|at| !numbers(lines[*at]).is_empty()).map_or(end, |at| at + 1);
        let least_end = least_end.unwrap_or(last_row);
        let title = title_among(lines[found.last().map_or(0, |last| last.least_end)..start].iter().copied());
        let rows = rows_of(&only(lines, start..least_end));
        let Some(columns) = Columns::find(&rows) else { continue };
        let starts_anew = columns.starts().next().map_or(!title.is_empty(), |first| first <= 1 || first < last_start);
        last_start = columns.starts().last().unwrap_or(0);
        match found.last_mut() {
            Some(last) if !starts_anew => (last.lines.end, last.least_end) = (end, least_end),
            _ => found.push(Stretch { title, lines: start..end, least_end }),
        }
    }
    found
}

/// The record types in one table's rows.
pub fn sections(mut rows: Vec<Row>, title: &str) -> Vec<Section> {
    let whole = |rows| vec![Section { title: title.into(), rows }];
    let Some(columns) = Columns::find(&rows) else { return whole(rows) };
    let names_records = |cell: &String| {
        let lower = cell.to_lowercase();
        let mut words = lower.split([' ', '_']);
        words.next().is_some_and(|word| RECORD_WORDS.contains(&word) || WEAK_RECORD_WORDS.contains(&word))
            && words.all(|word| ["type", "name", "id", "code"].contains(&word))
    };
    let (fields, starts) = (&columns.fields, Vec::from_iter(columns.starts()));
    let changes = |column: usize| {
        let mut named = Vec::from_iter((0..fields.len()).filter(|at| !fields[*at].cell(column).is_empty()));
        named.dedup_by_key(|at| fields[*at].cell(column));
        Some((column, named)).filter(|(_, named)| named.len() > 1 && named.len() * 2 <= fields.len() && named[0] == 0)
    };
    let by_column = columns.heading.and_then(|heading| heading.cells.iter().position(names_records)).and_then(changes);
    let restarts =
        |at: &usize| *at == 0 || (*at > 1 && starts[*at] == starts[0] && starts[at - 1] > starts[0] && starts[0] <= 1);
    let firsts = by_column
        .clone()
        .map_or_else(|| (0..starts.len().saturating_sub(1)).filter(restarts).collect(), |(_, named)| named);
    if firsts.len() < 2 {
        return whole(rows);
    }
    let heading_end = columns.heading.map_or(0, |heading| heading.line);
    let part = |(nth, first): (usize, &usize)| {
        let above = first.checked_sub(1).map_or(0, |above| fields[above].line);
        let between = rows.iter().filter(|row| (above + 1..fields[*first].line).contains(&row.line));
        let own = match &by_column {
            Some((column, _)) => fields[*first].cell(*column).into(),
            None => title_among(between.map(|row| row.text.as_str())),
        };
        let last = firsts.get(nth + 1).map_or(u64::MAX, |next| fields[next - 1].line);
        (if own.is_empty() && nth == 0 { title.into() } else { own }, fields[*first].line..=last)
    };
    let parts: Vec<_> = firsts.iter().enumerate().map(part).collect();
    if let Some((column, _)) = by_column {
        rows.iter_mut().filter_map(|row| row.cells.get_mut(column)).for_each(String::clear);
    }
    let own_rows = |lines: &std::ops::RangeInclusive<u64>| {
        rows.iter()
            .filter(|row| {
                (heading_end.saturating_sub(1)..=heading_end).contains(&row.line) || lines.contains(&row.line)
            })
            .cloned()
            .collect()
    };
    parts.into_iter().map(|(title, lines)| Section { title, rows: own_rows(&lines) }).collect()
}

/// `header` for “3.1 Header Record Layout”.
pub fn record_name(title: &str) -> String {
    let lower = title.to_lowercase();
    let lower = lower.split(['(', '[']).next().unwrap_or_default();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let says_little = |word: &&str| ["record", "records", "layout", "format", "table", "type", "the"].contains(word);
    let words: Vec<&str> = words.filter(|word| !says_little(word)).collect();
    match words.iter().position(|word| word.len() > 1 && word.contains(char::is_alphabetic)) {
        Some(first) => words[first..].iter().take(4).copied().collect::<Vec<_>>().join("_"),
        None => ["record"].into_iter().chain(words).collect::<Vec<_>>().join("_"),
    }
}
