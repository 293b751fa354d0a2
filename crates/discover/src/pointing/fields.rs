//! The fields of a new kind of line, with names from its labels and from the column headings.

use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Field, Match, Record, unused_name};
use fanfold_protocol::Meaning;

use super::corpus::{Corpus, Seen};
use crate::guess::columns::{self, Column};
use crate::guess::grid::{Class, Row, is_number, overlap};
use crate::guess::typed_fields;
use crate::readings::Evidence;

/// Takes a dot leader off the end of a text.
const WITHOUT_LEADER: &str = r"^(.*?)(?:\s*\.){2,}$|(.*)";

/// How far above a line its column headings may be.
const PAGE_LINES: usize = 80;

/// `Invoice No.` as `invoice_no`.
fn identifier(words: &str) -> Option<String> {
    let words: Vec<String> = words
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(3)
        .map(str::to_lowercase)
        .collect();
    Some(words.join("_"))
        .filter(|name| name.chars().count() > 1 && name.len() < 60 && name.contains(char::is_alphabetic))
}

pub fn kind_name(matching: &Match, meaning: Meaning) -> String {
    let label = matching.0.iter().find_map(|condition| identifier(condition.text.as_deref()?));
    let usable = label.filter(|name| !["con", "prn", "aux", "nul"].contains(&name.as_str()));
    match meaning {
        Meaning::Detail => "detail".into(),
        Meaning::GroupHeading => usable.unwrap_or("group".into()),
        Meaning::PageHeading => "page_heading".into(),
        Meaning::Continuation => "continuation".into(),
        Meaning::Total => {
            usable.map_or("total".into(), |name| if name.contains("total") { name } else { format!("{name}_total") })
        }
        Meaning::Ignore => "ignored".into(),
    }
}

pub fn cut(record: &mut Record, corpus: &Corpus, example: &Line, meaning: Meaning) {
    let is_claimed = corpus.claimed_by(&record.matching, example);
    let mut lines: Vec<&Line> = corpus
        .lines
        .iter()
        .filter(|seen| is_claimed(seen) && seen.row.line.flaw.is_none())
        .map(|seen| seen.row.line)
        .collect();
    if lines.is_empty() {
        lines.push(example);
    }
    let row = Row::new(example);
    let label_range = |start: u32, text: &str| {
        start..row.line.glyphs(start).take(text.chars().count()).last().map_or(start, |last| last.position + last.width)
    };
    let labels: Vec<Range<u32>> =
        record.matching.0.iter().filter_map(|test| Some(label_range(test.start? - 1, test.text.as_deref()?))).collect();
    let mut columns = columns::beside_labels(&lines, &labels, !corpus.has_type_codes);

    let headings =
        column_headings(corpus, example, &columns).filter(|_| matches!(meaning, Meaning::Detail | Meaning::Total));
    let ranges: Vec<Range<u32>> = columns.iter().map(|column| column.range.clone()).collect();
    let mut label = None;
    let mut columns_seen = 0;
    for column in &mut columns {
        let values: Vec<&str> =
            lines.iter().map(|line| line.trimmed(column.ink.clone())).filter(|value| !value.is_empty()).collect();
        let is_fixed = values.iter().all(|value| *value == values[0] && !value.contains(|c: char| c.is_ascii_digit()));
        let is_remark = values.len() < lines.len() && values.iter().all(|value| value.to_lowercase().contains("cont"));
        let is_label = is_fixed
            && (values.iter().all(|value| value.ends_with(':'))
                || (meaning != Meaning::Detail && values.len() > 2 && values.len() == lines.len()));
        if labels.iter().any(|label| overlap(label, &column.ink) > 0)
            || (meaning != Meaning::Continuation && (is_label || (is_fixed && is_remark)))
        {
            column.is_rule = true;
            label = values.first().and_then(|words| identifier(words));
            continue;
        }
        let above = headings.as_ref().and_then(|headings| {
            let nearest = headings
                .phrases()
                .filter(|phrase| {
                    overlap(phrase, &column.range) > 0
                        && ranges.iter().all(|other| overlap(phrase, other) <= overlap(phrase, &column.range))
                })
                .max_by_key(|phrase| overlap(phrase, &column.range));
            identifier(headings.text(nearest?))
        });
        let fallback = match meaning {
            Meaning::Continuation => Some("remark".into()),
            Meaning::GroupHeading if values.iter().all(|value| value.contains(char::is_alphabetic)) => {
                Some(if columns_seen == 0 { record.name.clone() } else { format!("{}_name", record.name) })
            }
            Meaning::Total if values.iter().all(|value| is_number(value)) => Some("total".into()),
            Meaning::GroupHeading if columns_seen == 0 => Some(record.name.clone()),
            _ => None,
        };
        columns_seen += 1;
        column.label = above.or(label.take().filter(|_| meaning != Meaning::Total)).or(fallback);
    }
    // The match itself accounts for its labels.
    columns.retain(|column| !labels.iter().any(|label| label.start <= column.ink.start && column.ink.end <= label.end));
    record.fields = typed_fields(&columns, &lines, |values| Evidence::new(values, true).forgiving(), &mut Vec::new());
    for place in 0..record.fields.len() {
        let range = record.fields[place].range().unwrap_or_default();
        if lines.iter().filter(|line| line.trimmed(range.clone()).replace(' ', "").ends_with("..")).count() * 2
            > lines.len()
        {
            record.fields[place].extract = Some(WITHOUT_LEADER.into());
        }
        if record.fields[place].skip {
            record.fields[place].name =
                unused_name("label", |name| record.fields.iter().any(|field| field.name == name));
        }
    }
    if meaning == Meaning::GroupHeading {
        record.key = repeated_key(record, corpus, &is_claimed).into_iter().collect();
    }
}

/// The nearest line above that has a word over the most columns.
fn column_headings<'a>(corpus: &Corpus<'a>, example: &Line, columns: &[Column]) -> Option<Row<'a>> {
    let is_words =
        |row: &&Row| row.phrases().count() > 1 && (0..row.width()).all(|position| row.class(position) != Class::Digit);
    let named = |row: &Row| {
        columns
            .iter()
            .filter(|column| {
                !row.text(column.range.clone()).is_empty()
                    && row.text(column.range.clone()).contains(char::is_alphabetic)
            })
            .count()
    };
    let candidates =
        corpus.lines[..corpus.place_of(example)?].iter().rev().take(PAGE_LINES).map(|seen| &seen.row).filter(is_words);
    candidates.min_by_key(|row| std::cmp::Reverse(named(row))).filter(|row| named(row) * 2 >= columns.len()).cloned()
}

/// The first field, if a heading is sometimes printed again after a page break, and only then.
fn repeated_key(record: &Record, corpus: &Corpus, is_heading: &impl Fn(&Seen) -> bool) -> Option<String> {
    let read: Vec<&Field> = record.fields.iter().filter(|field| !field.skip).collect();
    let values = |place: usize| {
        read.iter().map(|field| corpus.lines[place].row.text(field.range().unwrap_or_default())).collect::<Vec<_>>()
    };
    let places: Vec<usize> = (0..corpus.lines.len())
        .filter(|&place| corpus.lines[place].run == 0 && is_heading(&corpus.lines[place]))
        .collect();
    let repeats: Vec<&[usize]> =
        places.windows(2).filter(|pair| values(pair[0]).first() == values(pair[1]).first()).collect();
    let has_page_break = |lines: &[Seen]| lines.iter().any(|seen| seen.row.line.starts_page);
    // With no form feeds, a page's heading is still a line or more that repeats the file's first.
    let has_title = |lines: &[Seen]| {
        lines.iter().any(|seen| {
            corpus
                .written()
                .next()
                .is_some_and(|first| first.row.text(0..20) == seen.row.text(0..20) && !seen.row.line.is_blank())
        })
    };
    let is_continued = |pair: &&[usize]| {
        let between = &corpus.lines[pair[0] + 1..=pair[1]];
        values(pair[0]) == values(pair[1])
            && if has_page_break(&corpus.lines) { has_page_break(between) } else { has_title(between) }
    };
    read.first().filter(|_| !repeats.is_empty() && repeats.iter().all(is_continued)).map(|field| field.name.clone())
}
