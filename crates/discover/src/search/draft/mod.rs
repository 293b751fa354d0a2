//! An outline as a mapping: a record for each line type, a match that tells it from the others, and their tree.
//!
//! The records come first, from a [`Builder`], and the matches last, since each match has to turn away the lines of all
//! the other records. The first entry is always the rows'.
//!
//! A draft is only what the search believes. The real reader tries it, and what that cannot follow is drafted again
//! with a [`Fallback`].

pub mod aside;
pub mod builder;
pub mod figures;
pub mod footings;
pub mod heading_records;
pub mod matcher;
pub mod matches;
pub mod row_records;
pub mod total_records;
pub mod totals;

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_core::{Line, LineTest};
use fanfold_mapping::{Condition, Field, Input, Mapping, Match, Record, Role};
use fanfold_protocol::Diagnostic;

use crate::search::fields::cut;
use crate::search::outline::Outline;
use crate::search::outline::nesting::Nesting;
use crate::search::weights::Weights;
use crate::sorting::sort_by_key;
use aside::SetAside;
use builder::{Builder, Entry, Fallback};
use matcher::Matcher;

pub struct Draft {
    pub mapping: Mapping,
    pub doubts: Vec<Diagnostic>,
    /// Lines that call themselves totals, and are not quite the sums of their rows.
    pub differing: Vec<usize>,
    /// Whether every total that it checks was seen to agree.
    pub agrees: bool,
    /// The lines that records take, other than to ignore them.
    pub taken: Vec<usize>,
}

/// `hinted` has the positions that a person has called columns.
pub fn draft(outline: &Outline, input: &Input, hinted: &[Range<u32>], fallback: &Fallback, weights: &Weights) -> Draft {
    let nesting = if fallback.has_no_levels { Nesting::default() } else { Nesting::new(outline) };
    let mut builder = Builder {
        outline,
        fallback,
        weights,
        entries: Vec::new(),
        names: BTreeSet::new(),
        doubts: Vec::new(),
        inside: Vec::new(),
    };
    let row = builder.add_rows(hinted, !input.has_records());
    let levels = builder.add_headings(&nesting);
    builder.entries[0].parent = levels.last().copied();
    let totals = builder.add_totals(&nesting, &levels, &row);
    builder.check_headings(&nesting, &levels, &row);
    builder.add_footing();
    let Builder { mut entries, mut doubts, inside: mut taken, .. } = builder;

    taken.extend(entries.iter().flat_map(|entry| &entry.lines));
    taken.sort_unstable();
    taken.dedup();
    let mut mapping = Mapping { input: input.clone(), ..Mapping::default() };
    let matcher = Matcher::new(outline.printout, input);
    let set_aside = aside::plan(outline, &taken, &matcher, &mut mapping.input, &mut doubts);
    tell_apart(&mut entries, outline, &taken, &set_aside, &matcher);
    // Tried first, it would take those of a record's later lines that are like the lines outside.
    let is_ignored_last = outline.period > 1;
    if is_ignored_last {
        mind_rules(&mut entries, outline, input);
    }
    mapping.records = tree(&entries, None);
    let place = if is_ignored_last { mapping.records.len() } else { 0 };
    mapping.records.splice(place..place, set_aside.record);
    let differing = totals.iter().filter_map(|total| total.differing).collect();
    Draft { mapping, doubts, differing, agrees: totals.iter().all(|total| total.agrees), taken }
}

/// Completes each match, so that it takes no other record's lines and none that nothing names.
fn tell_apart(entries: &mut [Entry], outline: &Outline, taken: &[usize], set_aside: &SetAside, matcher: &Matcher) {
    let shapes: Vec<Vec<usize>> = entries.iter().map(|entry| matcher.distinct(entry.lines.iter().copied())).collect();
    let ignored = matcher.distinct(set_aside.section.clone().filter(|place| taken.binary_search(place).is_err()));
    for (nth, entry) in entries.iter_mut().enumerate() {
        let others = shapes.iter().enumerate().filter(|(other, _)| *other != nth).flat_map(|(_, lines)| lines);
        let ignored = if nth == 0 && outline.period > 1 { &ignored } else { &set_aside.left_out };
        let unwanted: Vec<usize> = others.chain(ignored).copied().collect();
        let (mut known, of_later_lines): (Vec<_>, Vec<_>) =
            entry.record.matching.0.drain(..).partition(|condition| condition.line == 1);
        if nth > 0 && !entry.has_fixed_words {
            known.extend(lacks_figures(outline, &entry.lines));
        }
        entry.record.matching = matcher.separate(known, &entry.lines, &unwanted, entry.has_fixed_words).0;
        entry.record.matching.0.extend(of_later_lines);
    }
}

/// That the lines are blank where the rows' last number ends, so that a row which is out of place is no such line.
fn lacks_figures(outline: &Outline, lines: &[usize]) -> Option<Condition> {
    let column = outline.template.number_columns().pop()?;
    let edge = outline.rows.iter().find_map(|&row| outline.printout.lines[row].cell(&column))?.edge;
    lines
        .iter()
        .all(|&place| outline.printout.lines[place].chars.width() < edge)
        .then(|| Condition::mask_at(edge - 1, "_"))
}

/// Has no record start on a rule, and makes skip fields of those between a record's lines.
fn mind_rules(entries: &mut [Entry], outline: &Outline, input: &Input) {
    let rules: Vec<&Line> = outline.printout.rules.iter().copied().filter(|rule| !rule.is_blank()).collect();
    for Entry { record, .. } in entries.iter_mut() {
        let of_first_line = Match(record.matching.0.iter().filter(|test| test.line == 1).cloned().collect());
        if LineTest::new(&of_first_line, input).is_ok_and(|test| rules.iter().any(|rule| test.holds(rule))) {
            record.matching.0.push(Condition { not: true, ..matches::of_rules(&rules) });
        }
    }
    let [first, last] =
        [0, outline.period - 1].map(|offset| outline.printout.lines[outline.rows[0] + offset].line().index);
    for rule in rules.iter().filter(|rule| (first..last).contains(&rule.index)) {
        let line = (rule.index - first) as u32 + 1;
        entries[0].record.fields.push(Field {
            line,
            skip: true,
            ..Field::text(format!("rule_{line}"), 0..rule.width() + cut::ROOM)
        });
    }
}

/// Headings that are carried and parts come first, and totals after what they add up.
fn tree(entries: &[Entry], parent: Option<usize>) -> Vec<Record> {
    let children = entries.iter().enumerate().filter(|(_, entry)| entry.parent == parent);
    let mut records: Vec<Record> =
        children.map(|(nth, entry)| Record { children: tree(entries, Some(nth)), ..entry.record.clone() }).collect();
    sort_by_key(&mut records, |record| {
        (record.total || record.role == Role::Footing, record.role == Role::Data && !record.total)
    });
    records
}
