//! Names for kinds and fields, from labels and from column headings.

use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Field, Match, unused_name};
use fanfold_protocol::Meaning;

use crate::guess::columns::{self, Column};
use crate::guess::grid::Row;
use crate::guess::heading::is_rule;

/// `Invoice No.` as `invoice_no`.
pub fn identifier(words: &str) -> Option<String> {
    let words = words.replace('%', " percent ");
    let is_accent = |c: char| ('\u{300}'..='\u{36F}').contains(&c);
    let words = words.split(|c: char| !c.is_alphanumeric() && !is_accent(c)).filter(|word| !word.is_empty());
    let name = words.take(4).map(str::to_lowercase).collect::<Vec<_>>().join("_");
    Some(name).filter(|name| (1..60).contains(&name.len()))
}

/// As [`identifier`], if it will do as the name of a table's file.
pub fn table_name(words: &str) -> Option<String> {
    let is_device = |name: &str| {
        ["con", "prn", "aux", "nul", "com", "lpt"].contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    identifier(words).filter(|name| name.chars().count() > 1 && name.contains(char::is_alphabetic) && !is_device(name))
}

pub fn unused_field_name(wanted: &str, fields: &[Field]) -> String {
    unused_name(wanted, |name| fields.iter().any(|field| field.name == name))
}

pub fn kind_name(matching: &Match, meaning: Meaning) -> String {
    let mut labels = matching.0.iter().filter(|condition| !condition.not);
    let label = labels.find_map(|condition| table_name(condition.text.as_deref()?));
    match meaning {
        Meaning::Detail => "detail".into(),
        Meaning::GroupHeading => label.unwrap_or("group".into()),
        Meaning::PageHeading => "page_heading".into(),
        Meaning::Continuation => "continuation".into(),
        Meaning::Total => {
            label.map_or("total".into(), |name| if name.contains("total") { name } else { format!("{name}_total") })
        }
        Meaning::Ignore => "ignored".into(),
    }
}

/// Of the lines above some columns, those that name them: the best, last, under any that are stacked on it.
///
/// Headings are most often meant for the rows, so for other lines they `must_line_up`.
pub fn column_headings<'a>(above: &[&'a Line], columns: &[Column], must_line_up: bool) -> Vec<Row<'a>> {
    let mut rows: Vec<Row> = above.iter().filter(|line| !is_rule(line)).map(|line| Row::new(line)).collect();
    rows.iter_mut().for_each(Row::erase_bars);
    let columns: Vec<&Column> = columns.iter().filter(|column| !column.is_rule).collect();
    let named = |row: &Row| columns.iter().filter(|column| row.extent(column.range.clone()).is_some()).count();
    let aligned = |row: &Row| {
        let at_edge = |column: &&&Column| {
            row.tokens().any(|word| word.start == column.ink.start || word.end.abs_diff(column.ink.end) <= 2)
        };
        columns.iter().filter(at_edge).count()
    };
    let best = (0..rows.len())
        .filter(|&place| !must_line_up || aligned(&rows[place]) * 4 >= columns.len().max(2) * 3)
        .filter(|&place| named(&rows[place]) * 2 >= columns.len() && rows[place].tokens().count() > 1)
        .max_by_key(|&place| named(&rows[place]) + aligned(&rows[place]) * 2);
    let Some(best) = best else { return Vec::new() };
    let touch = |upper: usize| rows[upper].line.index + 1 == rows[upper + 1].line.index;
    let stacks = |upper: usize| {
        let stands_over = |words: &Range<u32>| {
            let lines_up = |below: Range<u32>| {
                below.start == words.start
                    || below.end == words.end
                    || (below.start + below.end).abs_diff(words.start + words.end) <= 3
            };
            rows[best].tokens().chain(rows[best].phrases()).any(lines_up)
        };
        rows[upper].phrases().filter(stands_over).count() * 4 >= rows[upper].phrases().count() * 3
    };
    let first = (best.saturating_sub(2)..best).rev().take_while(|&upper| touch(upper) && stacks(upper)).last();
    rows[first.unwrap_or(best)..=best].to_vec()
}

/// Each column's name, from the words over it.
pub fn of_columns(columns: &[Column], headings: &[Row], lines: &[&Line]) -> Vec<Option<String>> {
    // A dot leader is no part of what a heading stands over.
    let rows: Vec<Row> = lines.iter().map(|line| Row::new(line)).collect();
    let without_leader = |column: &Column| {
        let last = column.ink.clone().rfind(|&position| rows.iter().any(|row| !" .".contains(row.at(position))));
        Column { ink: column.ink.start..last.map_or(column.ink.end, |last| last + 1), ..column.clone() }
    };
    let mut words = vec![String::new(); columns.len()];
    for heading in headings {
        let mut named: Vec<Column> = columns.iter().map(without_leader).collect();
        columns::label(&mut named, heading);
        for (words, column) in words.iter_mut().zip(named) {
            *words += &format!(" {}", column.label.unwrap_or_default());
        }
    }
    words.iter().map(|words| identifier(words)).collect()
}
