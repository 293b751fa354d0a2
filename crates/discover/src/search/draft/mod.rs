//! An outline as a mapping: a record for each kind of line, a match that tells it from the others, and their tree.

pub mod aside;
pub mod figures;
pub mod footings;
pub mod heading_records;
pub mod matches;
pub mod row_records;
pub mod total_records;
pub mod totals;

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_core::{Line, LineTest};
use fanfold_mapping::{Condition, Field, Input, Mapping, Match, Record, Role, unused_name};
use fanfold_protocol::Diagnostic;

use crate::search::fields::cut::{self, Cut};
use crate::search::model::Weights;
use crate::search::outline::Outline;
use crate::search::outline::nesting::Nesting;
use crate::sorting::sort_by_key;
use aside::SetAside;
use matches::Matcher;

/// The name of the rows' record.
pub const ROWS: &str = "row";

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

/// What a draft is to go without, since the reader could not follow it.
#[derive(Default)]
pub struct Plainer {
    /// Totals among these kinds are not checked, and the lines of the others are one text each.
    pub kinds: Vec<usize>,
    /// Whether each heading is just carried until the next of its kind.
    pub has_no_levels: bool,
}

/// A record before it has its match and its children.
pub struct Entry {
    pub record: Record,
    pub lines: Vec<usize>,
    /// The entry that it stands under.
    pub parent: Option<usize>,
    /// Whether words that all its lines have will be on next month's too.
    pub has_fixed_words: bool,
}

pub struct Builder<'a, 'b, 'c> {
    pub outline: &'c Outline<'a, 'b>,
    pub plainer: &'c Plainer,
    pub weights: &'c Weights,
    /// The first is the rows'.
    pub entries: Vec<Entry>,
    /// The names of the table's columns, in small letters.
    pub names: BTreeSet<String>,
    pub doubts: Vec<Diagnostic>,
    /// The later lines of records that have several.
    pub inside: Vec<usize>,
}

/// `told` has the positions that a person has called columns.
pub fn draft(outline: &Outline, input: &Input, told: &[Range<u32>], plainer: &Plainer, weights: &Weights) -> Draft {
    let nesting = if plainer.has_no_levels { Nesting::default() } else { Nesting::new(outline) };
    let mut builder = Builder {
        outline,
        plainer,
        weights,
        entries: Vec::new(),
        names: BTreeSet::new(),
        doubts: Vec::new(),
        inside: Vec::new(),
    };
    let row = builder.add_rows(told, !input.has_records());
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
    let matcher = Matcher::new(outline.sheet, input);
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
    let edge = outline.rows.iter().find_map(|&row| outline.sheet.lines[row].cell(&column))?.edge;
    lines.iter().all(|&place| outline.sheet.lines[place].row.width() < edge).then(|| Condition::mask_at(edge - 1, "_"))
}

/// Has no record start on a rule, and makes skip fields of those between a record's lines.
fn mind_rules(entries: &mut [Entry], outline: &Outline, input: &Input) {
    let rules: Vec<&Line> = outline.sheet.rules.iter().copied().filter(|rule| !rule.is_blank()).collect();
    for Entry { record, .. } in entries.iter_mut() {
        let of_first_line = Match(record.matching.0.iter().filter(|test| test.line == 1).cloned().collect());
        if LineTest::new(&of_first_line, input).is_ok_and(|test| rules.iter().any(|rule| test.holds(rule))) {
            record.matching.0.push(Condition { not: true, ..matches::of_rules(&rules) });
        }
    }
    let [first, last] =
        [0, outline.period - 1].map(|offset| outline.sheet.lines[outline.rows[0] + offset].line().index);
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

impl Builder<'_, '_, '_> {
    /// Gives the entry's number.
    pub fn add(&mut self, mut record: Record, lines: &[usize], parent: Option<usize>) -> usize {
        let is_taken =
            |name: &str| name == aside::IGNORED || self.entries.iter().any(|entry| entry.record.name == name);
        record.name = unused_name(&record.name, is_taken);
        let has_fixed_words =
            !self.entries.is_empty() && (record.total || !record.matching.is_empty() || record.has_labels());
        self.entries.push(Entry { record, lines: lines.to_vec(), parent, has_fixed_words });
        self.entries.len() - 1
    }

    pub fn fields(&mut self, cuts: &[Cut]) -> Vec<Field> {
        cut::fields(cuts, &mut self.names, self.outline.sheet, &mut self.doubts)
    }
}
