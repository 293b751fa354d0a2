//! One record type, compiled.

use std::cmp::Ordering;
use std::ops::Range;

use fanfold_mapping::{
    Condition, Field, FieldType, Input, Joint, RecordNode, Required, Role, Unmapped, heading_column, holders, limits,
    pages_and_footings, types_above_footing,
};
use fanfold_values::Expr;

use crate::cut::{FieldReader, QuickCutter, YearSource};
use crate::encoding::Encoding;
use crate::gaps::Gaps;
use crate::label::Label;
use crate::line::Line;
use crate::matcher::Matcher;
use crate::prefilter::RecordTypeSet;
use crate::repetition::Repetition;

#[derive(Debug)]
pub(crate) struct RecordType {
    pub name: String,
    pub role: Role,
    pub parent: Option<usize>,
    pub depth: usize,
    pub subtree: Range<usize>,
    /// The record type that takes its line: itself, unless it occurs in another's.
    pub line_owner: usize,
    pub repetition: Option<Repetition>,
    pub matcher: Matcher,
    /// The record types that are tried while it is the innermost open record.
    pub within: RecordTypeSet,
    pub until: Matcher,
    pub lines: usize,
    pub is_block: bool,
    /// Whether it has no match, and takes the lines that have its labels.
    pub goes_by_labels: bool,
    /// Whether any field floats or pushes.
    pub floats: bool,
    /// Whether it is one line, read by itself at the mapping's positions.
    pub is_simple: bool,
    /// Whether the indent of its last line is all that there is to know a damaged one by.
    pub tests_indent: bool,
    /// The record type that must be open for it to be tried.
    pub needs_open: Option<usize>,
    pub is_above: bool,
    /// For each line that the record or its match reaches: whether the match says what it is.
    pub tested_lines: Vec<bool>,
    pub tests_page_line: bool,
    /// Whether its match asks for a text or a digit on its first line.
    pub has_specific_match: bool,
    /// As that, but a negated test counts too.
    pub mentions_page_line: bool,
    pub counts_pages: bool,
    pub fields: Vec<FieldReader>,
    pub quick: Option<QuickCutter>,
    pub own_columns: usize,
    /// Its own columns, then those that only its parts fill.
    pub columns: Vec<FieldType>,
    /// For each line, the positions that must be blank; empty if unmapped text is ignored.
    pub gaps: Vec<Gaps>,
    pub rejects_unmapped: bool,
    pub has_parts: bool,
    /// For a part: the later ones that may read its line too.
    pub siblings: Vec<usize>,
    /// For a part: the parent's column for each of its own.
    pub joins: Vec<usize>,
    /// For each column: what stands between the texts that parts add to it.
    pub joints: Vec<Joint>,
    pub cuts_words: bool,
    pub key: Vec<usize>,
    /// Each fill-down value that stops at a new transaction, with the place of the field that starts one.
    pub fill_stops: Vec<(usize, usize)>,
    /// The footings that its rows wait for, each by its place in `Program::pages_and_footings`.
    pub footings: Vec<usize>,
    /// For a footing: the record types of those rows.
    pub rows_above: Vec<usize>,
    pub is_required: bool,
    /// The checks that must know how its rows are grouped, each with the columns of the key.
    pub grouped: Vec<(usize, Vec<usize>)>,
    /// Whether a total or a footing is due before it closes.
    pub awaits_closing_line: bool,
    /// The checks that count its rows, or add something up for each.
    pub feeds: Vec<(usize, Feed)>,
    /// The checks that start afresh when it opens.
    pub scoped_checks: Vec<usize>,
    /// The checks that are printed on it.
    pub printed_checks: Vec<usize>,
    /// The fill-down values that its opening forgets.
    pub child_fills: Vec<usize>,
    /// Roughly the bytes that one of its rows takes, written out, besides its values.
    pub weight: usize,
}

/// How many fields so far need to remember the row above.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub fills: usize,
    pub years: usize,
}

impl RecordType {
    pub(crate) fn new(
        number: usize,
        types: &[RecordNode],
        input: &Input,
        encoding: &Encoding,
        counts: &mut Counts,
    ) -> Result<Self, String> {
        let RecordNode { record, parent, depth, subtree } = types[number].clone();
        let resolve = |path: &str| {
            std::iter::successors(Some(number), |&record_type| types[record_type].parent).find_map(|record_type| {
                let field = path.strip_prefix(&types[record_type].record.name)?.strip_prefix('.')?;
                Some((types[record_type].depth, column_named(&types[record_type], field)?))
            })
        };
        let matcher =
            Matcher::new(&record.matching, input, encoding, &resolve).map_err(|what| format!("match: {what}"))?;
        let until = Matcher::new(&record.until, input, encoding, &resolve).map_err(|what| format!("until: {what}"))?;

        let mut fields = Vec::new();
        let mut own_columns = 0;
        for field in &record.fields {
            let column = (!field.skip).then_some(own_columns);
            let fill = field.fill.and(column).map(|_| counts.fills);
            own_columns += usize::from(column.is_some());
            counts.fills += usize::from(fill.is_some());
            let mut reader = FieldReader::new(field, column, fill, input, encoding)
                .map_err(|what| format!("field \"{}\": {what}", field.name))?;
            let heading = |path: &Option<String>| heading_column(types, number, path.as_ref()?);
            let (from, until) = (heading(&field.notation.year_from), heading(&field.notation.year_until));
            reader.year = field.notation.takes_year().then_some(YearSource { number: counts.years, from, until });
            counts.years += usize::from(reader.year.is_some());
            fields.push(reader);
        }

        let labels: Vec<Label> =
            fields.iter().filter_map(|field| field.after.clone().or(field.before.clone())).collect();
        let goes_by_labels = record.goes_by_labels();
        let matcher = if goes_by_labels { Matcher::of_labels(labels) } else { matcher };

        let gaps_on = |nth: u32| {
            let mut covered: Vec<Range<u32>> =
                record.fields.iter().filter_map(|field| field.range_on(nth + 1)).collect();
            matcher.covers(nth as usize, None::<&Line>, &mut covered);
            Gaps::between(covered)
        };
        let rejects_unmapped = record.unmapped == Unmapped::Reject;
        let mut matched = Vec::new();
        matcher.covers(0, None::<&Line>, &mut matched);
        let repetition = Repetition::new(number, types, matched);
        let watched =
            if rejects_unmapped && input.delimiter.is_none() && repetition.is_none() { record.lines } else { 0 };
        let conditions = record.matching.conditions();
        let reach = conditions
            .iter()
            .chain(&record.until.conditions())
            .map(|test| test.line)
            .fold(if record.block { limits::BLOCK_LINES + 1 } else { record.lines }, u32::max);
        let columns = record.columns();
        let in_parent =
            |field: &&Field| column_named(&types[parent.filter(|_| record.role == Role::Part)?], &field.name);
        let is_sibling = |other: &usize| {
            let RecordNode { record: beside, parent: its_parent, .. } = types[*other];
            its_parent == parent && [record.role, beside.role] == [Role::Part; 2] && beside.above == record.above
        };
        let siblings: Vec<usize> =
            (number + 1..parent.map_or(0, |parent| types[parent].subtree.end)).filter(is_sibling).collect();
        let floats = record.fields.iter().any(|field| field.place.floats() || field.pushes);
        let tests_indent =
            (subtree.len() > 1 || record.role == Role::Page) && !matcher.is_empty() && !matcher.has_outline();
        let parts = record.children.iter().filter(|child| child.role == Role::Part);
        let joining: Vec<&Field> = record
            .fields
            .iter()
            .chain(parts.flat_map(|part| &part.fields))
            .filter(|field| field.join != Joint::Space)
            .collect();
        let joint = |column: &&Field| {
            joining.iter().find(|field| field.name == column.name).map_or(Joint::Space, |field| field.join)
        };
        let fill_stop = |field: &FieldReader| {
            let name = field.source.fill_stops_at.as_ref()?;
            Some((field.fill?, record.fields.iter().position(|other| other.name == *name)?))
        };
        let shared = pages_and_footings(types);
        let is_footing = |record_type: usize| types[record_type].record.role == Role::Footing;
        let is_awaited = |other: usize| is_footing(other) && types_above_footing(types, other).contains(&number);
        let is_at_fixed_positions = !floats && input.column_headings.is_none();
        let is_simple = record.lines == 1 && siblings.is_empty() && is_at_fixed_positions && !tests_indent;
        Ok(Self {
            name: record.name.clone(),
            role: record.role,
            within: tried_within(Some(number), types),
            is_block: record.block,
            goes_by_labels,
            floats,
            is_simple,
            tests_indent,
            needs_open: needs_open(number, types),
            is_above: record.above,
            siblings,
            joints: columns.iter().map(joint).collect(),
            fill_stops: fields.iter().filter_map(fill_stop).collect(),
            footings: (0..shared.len()).filter(|&nth| is_awaited(shared[nth])).collect(),
            rows_above: if is_footing(number) { types_above_footing(types, number) } else { Vec::new() },
            is_required: record.required != Required::Never && input.max_rows.is_none(),
            grouped: Vec::new(),
            cuts_words: joining.iter().any(|field| field.join == Joint::MidWord),
            awaits_closing_line: false,
            quick: QuickCutter::new(&fields).filter(|_| repetition.is_none() && !floats),
            line_owner: holders(types, number).last().unwrap_or(number),
            repetition,
            own_columns,
            rejects_unmapped,
            gaps: (0..watched).map(gaps_on).collect(),
            lines: record.lines as usize,
            tested_lines: (1..=reach).map(|line| conditions.iter().any(|test| test.line == line)).collect(),
            tests_page_line: conditions.iter().any(|test| test.page_line.is_some() && !test.not),
            has_specific_match: record.matching.0.iter().any(is_specific),
            counts_pages: conditions.iter().any(|test| test.every_pages.is_some()),
            mentions_page_line: conditions.iter().any(|test| test.page_line.is_some()),
            has_parts: record.children.iter().any(|child| child.role == Role::Part && !child.above),
            joins: columns.iter().filter_map(in_parent).collect(),
            key: record.key.iter().filter_map(|name| column_named(&types[number], name)).collect(),
            weight: columns.iter().map(|field| size_of::<fanfold_values::Span>() + field.name.len()).sum(),
            columns: columns.iter().map(|field| field.column_type()).collect(),
            feeds: Vec::new(),
            scoped_checks: Vec::new(),
            printed_checks: Vec::new(),
            child_fills: Vec::new(),
            parent,
            depth,
            subtree,
            matcher,
            until,
            fields,
        })
    }

    /// Whether it stands outside the tree of open records: a page heading or an ignored line.
    pub fn is_heading(&self) -> bool {
        matches!(self.role, Role::Page | Role::Ignore)
    }
}

/// Whether a condition asks for a text or a digit on the record's first line.
fn is_specific(test: &Condition) -> bool {
    let has_digit = test.mask.as_ref().is_some_and(|mask| mask.contains('#'));
    let has_text = test.text.as_ref().is_some_and(|text| !text.trim().is_empty());
    test.line == 1 && !test.not && (has_digit || has_text)
}

pub(crate) fn column_named(record_type: &RecordNode, name: &str) -> Option<usize> {
    record_type.record.columns().iter().position(|column| column.name == name)
}

/// Its parent; but a part above comes while that one is yet to open.
fn needs_open(record_type: usize, types: &[RecordNode]) -> Option<usize> {
    let parent = types[record_type].parent?;
    if types[record_type].record.above { types[parent].parent } else { Some(parent) }
}

/// The record types that take a line of their own, and need `innermost` to be open, an ancestor of it, or none.
pub(crate) fn tried_within(innermost: Option<usize>, types: &[RecordNode]) -> RecordTypeSet {
    let is_open = |parent: usize| innermost.is_some_and(|innermost| types[parent].subtree.contains(&innermost));
    (0..types.len())
        .filter(|&record_type| {
            types[record_type].record.occurs.is_none() && needs_open(record_type, types).is_none_or(is_open)
        })
        .collect()
}

/// Notes what record types need because of others, once their checks are linked.
pub(crate) fn link_children(types: &mut [RecordType]) {
    for number in 0..types.len() {
        let record_type = &mut types[number];
        record_type.awaits_closing_line = !record_type.scoped_checks.is_empty();
        let fills: Vec<usize> = record_type.fields.iter().filter_map(|field| field.fill).collect();
        if let Some(parent) = record_type.parent {
            types[parent].awaits_closing_line |= types[number].role == Role::Footing;
            types[parent].child_fills.extend(fills);
        }
    }
}

/// What a row adds to a tally.
#[derive(Clone, Debug)]
pub enum Feed {
    One,
    Column(usize),
    /// One, if the column has a value.
    Filled(usize),
    /// The value replaces the tally if it stands in this order to it. The next tally is the column's `Filled`.
    Extreme(usize, Ordering),
    Computed(Box<Expr>),
}
