//! The fields of a new kind of line, with names from its labels and from the column headings.

use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Field, Match, Record, unused_name};
use fanfold_protocol::Meaning;

use super::corpus::Corpus;
use crate::guess::columns::{self, Column};
use crate::guess::grid::{Class, Row, is_number, overlap};
use crate::guess::typed_fields;
use crate::readings::Evidence;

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
        Meaning::Total => usable.unwrap_or("total".into()),
        Meaning::Ignore => "ignored".into(),
    }
}

pub fn cut(record: &mut Record, corpus: &Corpus, example: &Line, meaning: Meaning) {
    let test = corpus.test(&record.matching);
    let was =
        corpus.written().find(|seen| seen.row.line.text().bytes() == example.text().bytes()).and_then(|seen| seen.kind);
    let taken =
        corpus.written().filter(|seen| (seen.kind.is_none() || seen.kind == was) && seen.row.line.flaw.is_none());
    let mut lines: Vec<&Line> = taken.map(|seen| seen.row.line).filter(|line| test(line)).collect();
    if lines.is_empty() {
        lines.push(example);
    }
    let row = Row::new(example);
    let label_range = |start: u32, text: &str| {
        start..row.line.glyphs(start).take(text.chars().count()).last().map_or(start, |last| last.position + last.width)
    };
    let labels: Vec<Range<u32>> =
        record.matching.0.iter().filter_map(|test| Some(label_range(test.start? - 1, test.text.as_deref()?))).collect();
    let mut columns = columns::beside_labels(&lines, &labels);

    let headings = column_headings(corpus, &columns).filter(|_| matches!(meaning, Meaning::Detail | Meaning::Total));
    let mut label = None;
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
                .filter(|phrase| overlap(phrase, &column.ink) > 0)
                .max_by_key(|phrase| overlap(phrase, &column.ink));
            identifier(headings.text(nearest?))
        });
        let fallback = match meaning {
            Meaning::Continuation => Some("remark".into()),
            Meaning::GroupHeading if values.iter().all(|value| value.contains(char::is_alphabetic)) => {
                Some(format!("{}_name", record.name))
            }
            Meaning::Total if values.iter().all(|value| is_number(value)) => Some("total".into()),
            _ => None,
        };
        column.label = above.or(label.take().filter(|_| meaning != Meaning::Total)).or(fallback);
    }
    // The match itself accounts for its labels.
    columns.retain(|column| !labels.iter().any(|label| label.start <= column.ink.start && column.ink.end <= label.end));
    record.fields = typed_fields(&columns, &lines, |values| Evidence::new(values, true).forgiving(), &mut Vec::new());
    for place in 0..record.fields.len() {
        if record.fields[place].skip {
            record.fields[place].name =
                unused_name("label", |name| record.fields.iter().any(|field| field.name == name));
        }
    }
    if meaning == Meaning::GroupHeading {
        record.key = repeated_key(record, corpus, &test).into_iter().collect();
    }
}

/// The line of words that has one over the most columns.
fn column_headings<'a>(corpus: &Corpus<'a>, columns: &[Column]) -> Option<Row<'a>> {
    let is_words =
        |row: &&Row| row.phrases().count() > 1 && (0..row.width()).all(|position| row.class(position) != Class::Digit);
    let named = |row: &Row| {
        columns
            .iter()
            .filter(|column| {
                !row.text(column.ink.clone()).is_empty() && row.text(column.ink.clone()).contains(char::is_alphabetic)
            })
            .count()
    };
    let candidates = corpus.written().take(30).map(|seen| &seen.row).filter(is_words);
    candidates.min_by_key(|row| std::cmp::Reverse(named(row))).filter(|row| named(row) * 2 >= columns.len()).cloned()
}

/// The first field, if a heading is sometimes printed again with the same values, as after a page break.
fn repeated_key(record: &Record, corpus: &Corpus, test: &impl Fn(&Line) -> bool) -> Option<String> {
    let read: Vec<&Field> = record.fields.iter().filter(|field| !field.skip).collect();
    let values = |line: &Line| {
        read.iter().map(|field| line.trimmed(field.range().unwrap_or_default()).to_owned()).collect::<Vec<_>>()
    };
    let headings: Vec<Vec<String>> = corpus
        .written()
        .filter(|seen| seen.run == 0 && test(seen.row.line))
        .map(|seen| values(seen.row.line))
        .collect();
    let repeats: Vec<&[Vec<String>]> = headings.windows(2).filter(|pair| pair[0].first() == pair[1].first()).collect();
    read.first()
        .filter(|_| !repeats.is_empty() && repeats.iter().all(|pair| pair[0] == pair[1]))
        .map(|field| field.name.clone())
}
