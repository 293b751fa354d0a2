//! Makes one draft of several tables, each a record type that is known by its code: from the constants that the
//! specification gives, or from the data's first and last lines.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_core::Line;
use fanfold_discover::one_of;
use fanfold_mapping::{Condition, Input, Match, Record, unused_name};
use fanfold_protocol::Diagnostic;

use super::cells::Row;
use super::columns::Columns;
use super::sections::record_name;
use super::types::{QUOTES, is_constant};
use crate::draft::{Draft, add_record, table_name};
use crate::wording::listed;

const LONGEST_CODE: usize = 12;
/// Words after which a description gives a constant.
const LEADS: [&str; 14] = [
    "always", "value", "constant", "literal", "fixed", "be", "=", "is", "enter", "use", "type", "valor", "wert",
    "valeur",
];

/// What a specification says that some positions hold.
#[derive(Clone)]
pub struct Constant {
    range: Range<u32>,
    texts: Vec<String>,
}

/// One table, read one way.
#[derive(Clone)]
pub struct TableDraft {
    pub title: String,
    /// The layout's line of its first field.
    pub line: u64,
    pub draft: Draft,
    pub constants: Vec<Constant>,
}

/// The texts of a field's length that stand in quotes or after a word such as “always”.
fn stated(text: &str, length: usize) -> Vec<String> {
    let quoted = text.split(QUOTES).skip(1).step_by(2);
    let words: Vec<&str> = text.split([' ', ':', ',', ';', '(', ')']).filter(|word| !word.is_empty()).collect();
    let led = words.windows(2).filter(|pair| LEADS.contains(&pair[0].to_lowercase().as_str()));
    let bare = led.map(|pair| pair[1].trim_end_matches('.')).filter(|word| is_code(word));
    let texts: BTreeSet<&str> = quoted.chain(bare).filter(|text| text.chars().count() == length).collect();
    texts.into_iter().map(String::from).collect()
}

fn is_code(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit())
}

pub fn constants(columns: &Columns, ranges: &[Range<u32>], title: &str) -> Vec<Constant> {
    let of_field = |(nth, (row, range)): (usize, (&&Row, &Range<u32>))| {
        let others =
            (0..row.cells.len()).filter(|column| !columns.places_or_types(*column)).map(|column| row.cell(column));
        let mut texts = stated(&others.clone().collect::<Vec<_>>().join(" ; "), range.len());
        if texts.is_empty() {
            let quoted = columns.types.iter().map(|column| row.cell(*column)).filter(|cell| is_constant(cell));
            texts.extend(quoted.flat_map(|cell| stated(cell, range.len())));
        }
        let is_whole = |text: &&str| text.len() == range.len() && is_code(text);
        if texts.is_empty() {
            texts.extend(
                others
                    .filter(is_whole)
                    .filter(|cell| Some(*cell) != columns.name.map(|name| row.cell(name)))
                    .map(String::from),
            );
        }
        if texts.is_empty() && nth == 0 {
            texts = stated(title, range.len());
            let bracketed = title.split(['(', ')']).skip(1).step_by(2).chain([title]);
            texts.extend(bracketed.filter(is_whole).map(String::from));
            texts.dedup();
        }
        (range.len() <= LONGEST_CODE && !texts.is_empty()).then(|| Constant { range: range.clone(), texts })
    };
    columns.fields.iter().zip(ranges).enumerate().filter_map(of_field).collect()
}

/// For each table, the constants that set it apart from every other. One may have none.
fn by_constants(tables: &[TableDraft]) -> Option<Vec<Vec<&Constant>>> {
    let differ = |own: &Constant, other: &Constant| {
        let shared = own.range.len().min(other.range.len());
        let starts_alike = |text: &String| other.texts.iter().any(|theirs| text.get(..shared) == theirs.get(..shared));
        own.range.start == other.range.start && !own.texts.iter().any(starts_alike)
    };
    let (mut found, mut bare) = (Vec::new(), 0);
    for (place, table) in tables.iter().enumerate() {
        let others = tables.iter().enumerate().filter(|(other, _)| *other != place).map(|(_, other)| &other.constants);
        let apart =
            |theirs: &Vec<Constant>| table.constants.iter().find(|own| theirs.iter().any(|other| differ(own, other)));
        let mut own: Vec<&Constant> = others.filter_map(apart).collect();
        own.sort_by_key(|constant| constant.range.start);
        own.dedup_by_key(|constant| constant.range.start);
        bare += usize::from(own.is_empty());
        found.push(own);
    }
    let are_apart = |one: &Vec<&Constant>, other: &Vec<&Constant>| {
        one.is_empty() || other.is_empty() || one.iter().any(|own| other.iter().any(|theirs| differ(own, theirs)))
    };
    let all_apart = (0..found.len()).all(|place| found[..place].iter().all(|other| are_apart(&found[place], other)));
    (bare <= 1 && all_apart).then_some(found)
}

/// A header is the data's first line and a trailer its last, if no other line has their codes.
fn by_data(tables: &[TableDraft], code: &Range<u32>, lines: &[Line]) -> Option<Vec<Vec<Constant>>> {
    let code_of = |line: &Line| format!("{:width$}", line.trimmed(code.clone()), width = code.len());
    let own = |line: &Line| {
        let is_alone = lines.iter().filter(|other| code_of(other) == code_of(line)).count() == 1;
        is_alone.then(|| vec![Constant { range: code.clone(), texts: vec![code_of(line)] }])
    };
    let of_table = |table: &TableDraft| match table.title.to_lowercase() {
        title if title.contains("header") => own(lines.first()?),
        title if title.contains("trailer") || title.contains("footer") => own(lines.last()?),
        _ => Some(Vec::new()),
    };
    let found: Vec<Vec<Constant>> = tables.iter().map(of_table).collect::<Option<_>>()?;
    let codes: BTreeSet<Option<&String>> = found.iter().map(|own| Some(&own.first()?.texts[0])).collect();
    (codes.len() == tables.len() && lines.len() > tables.len()).then_some(found)
}

/// `lines` gives the data's lines, for records of some length.
pub fn draft(tables: &[TableDraft], lines: impl Fn(u32) -> Vec<Line>) -> Result<Draft, Diagnostic> {
    let length = tables.iter().map(|table| table.draft.length).max().unwrap_or(0);
    let first_field = |table: &TableDraft| table.draft.mapping.records[0].fields.first()?.range();
    let code = tables.iter().filter_map(first_field).min_by_key(Range::len).unwrap_or(0..1);
    let stated =
        by_constants(tables).map(|all| Vec::from_iter(all.into_iter().map(|own| own.into_iter().cloned().collect())));
    let source = if stated.is_some() { "the layout" } else { "the data’s first and last lines" };
    let codes: Option<Vec<Vec<Constant>>> = stated.or_else(|| by_data(tables, &code, &lines(length)));

    let (mut records, mut whole, mut known) = (Vec::<Record>::new(), Draft::default(), Vec::new());
    let mut order: Vec<usize> = (0..tables.len()).collect();
    // One that takes any other line must come last.
    order.sort_by_key(|place| codes.as_ref().is_some_and(|codes| codes[*place].is_empty()));
    for place in order {
        let TableDraft { title, line, draft, .. } = &tables[place];
        let wanted = table_name(&record_name(title));
        let name = unused_name(&wanted, |name| records.iter().any(|record| record.name == name));
        let matching = match codes.as_ref().map(|codes| &codes[place]) {
            Some(own) => {
                let texts = own.iter().map(|constant| format!("“{}”", constant.texts.join("” or “")));
                let texts = texts.collect::<Vec<_>>().join(" and ");
                known.push(format!("{name} for {}", if own.is_empty() { "any other line" } else { &texts }));
                own.iter().flat_map(|constant| one_of(constant.range.start, &constant.texts).0).collect()
            }
            None => vec![Condition::text_at(code.start, format!("<code of {name}>"))],
        };
        whole.notes.extend(draft.notes.iter().map(|note| format!("{name}: {note}")));
        whole.loosely_typed.extend(draft.loosely_typed.iter().map(|(_, field)| (records.len(), field.clone())));
        add_record(
            &mut records,
            Record { name, matching: Match(matching), ..draft.mapping.records[0].clone() },
            *line,
        )?;
    }
    let lead = match codes {
        Some(_) => format!("The record types, going by {source}: {}. Check that.", known.join("; ")),
        None => format!(
            "Nothing shows how to tell {} apart. Put each one’s code in its match.",
            listed(records.iter().map(|record| &record.name))
        ),
    };
    whole.notes.insert(0, lead);
    let label =
        tables.iter().map(|table| &table.draft.label).max_by_key(|label| label.len()).cloned().unwrap_or_default();
    Ok(Draft { label, loosely_typed: whole.loosely_typed, ..Draft::new(Input::default(), records, whole.notes) })
}
