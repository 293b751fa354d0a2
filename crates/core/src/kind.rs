//! One record type, compiled.

use std::ops::Range;

use fanfold_mapping::{Field, FieldType, Input, Kind, Role, Unmapped, holders};
use fanfold_values::Expr;

use crate::cut::{FieldReader, QuickCutter};
use crate::encoding::Encoding;
use crate::gaps::Gaps;
use crate::line::Line;
use crate::matcher::Matcher;
use crate::repetition::Repetition;
use crate::sieve::Kinds;

#[derive(Debug)]
pub(crate) struct KindProgram {
    pub name: String,
    pub role: Role,
    pub parent: Option<usize>,
    pub depth: usize,
    pub subtree: Range<usize>,
    /// The kind that takes its line: itself, unless it occurs in another's.
    pub host: usize,
    pub repetition: Option<Repetition>,
    pub matcher: Matcher,
    /// The kinds that are tried while it is the innermost open record.
    pub within: Kinds,
    pub until: Matcher,
    pub lines: usize,
    /// For each line that the record or its match reaches: whether the match says what it is.
    pub tested_lines: Vec<bool>,
    pub tests_page_line: bool,
    /// As that, but a negated test counts too.
    pub mentions_page_line: bool,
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
    pub key: Vec<usize>,
    /// The checks that count its rows, or add something up for each.
    pub feeds: Vec<(usize, Feed)>,
    /// The checks that start afresh when it opens.
    pub scopes: Vec<usize>,
    /// The checks that are printed on it.
    pub prints: Vec<usize>,
    /// The fill-down values that its opening forgets.
    pub child_fills: Vec<usize>,
    /// Roughly the bytes that one of its rows takes, written out, besides its values.
    pub weight: usize,
}

impl KindProgram {
    pub(crate) fn new(
        number: usize,
        kinds: &[Kind],
        input: &Input,
        encoding: &Encoding,
        fills: &mut usize,
    ) -> Result<Self, String> {
        let Kind { record, parent, depth, subtree } = kinds[number].clone();
        let resolve = |path: &str| {
            std::iter::successors(Some(number), |&kind| kinds[kind].parent).find_map(|kind| {
                let field = path.strip_prefix(&kinds[kind].record.name)?.strip_prefix('.')?;
                Some((kinds[kind].depth, column_named(&kinds[kind], field)?))
            })
        };
        let matcher =
            Matcher::new(&record.matching, input, encoding, &resolve).map_err(|what| format!("match: {what}"))?;
        let until = Matcher::new(&record.until, input, encoding, &resolve).map_err(|what| format!("until: {what}"))?;

        let mut fields = Vec::new();
        let mut own_columns = 0;
        for field in &record.fields {
            let column = (!field.skip).then_some(own_columns);
            let fill = field.fill.and(column).map(|_| *fills);
            own_columns += usize::from(column.is_some());
            *fills += usize::from(fill.is_some());
            fields.push(
                FieldReader::new(field, column, fill, input, encoding)
                    .map_err(|what| format!("field \"{}\": {what}", field.name))?,
            );
        }

        let gaps_on = |nth: u32| {
            let mut covered: Vec<Range<u32>> =
                record.fields.iter().filter_map(|field| field.range_on(nth + 1)).collect();
            matcher.covers(nth as usize, None::<&Line>, &mut covered);
            Gaps::between(covered)
        };
        let rejects_unmapped = record.unmapped == Unmapped::Reject;
        let mut matched = Vec::new();
        matcher.covers(0, None::<&Line>, &mut matched);
        let repetition = Repetition::new(number, kinds, matched);
        let watched =
            if rejects_unmapped && input.delimiter.is_none() && repetition.is_none() { record.lines } else { 0 };
        let conditions = record.matching.conditions();
        let reach =
            conditions.iter().chain(&record.until.conditions()).map(|test| test.line).fold(record.lines, u32::max);
        let columns = record.columns();
        let in_parent =
            |field: &&Field| column_named(&kinds[parent.filter(|_| record.role == Role::Part)?], &field.name);
        Ok(Self {
            name: record.name.clone(),
            role: record.role,
            within: tried_within(Some(number), kinds),
            siblings: (number + 1..parent.map_or(0, |parent| kinds[parent].subtree.end))
                .filter(|&other| {
                    kinds[other].parent == parent && [record.role, kinds[other].record.role] == [Role::Part; 2]
                })
                .collect(),
            quick: QuickCutter::new(&fields).filter(|_| repetition.is_none()),
            host: holders(kinds, number).last().unwrap_or(number),
            repetition,
            own_columns,
            rejects_unmapped,
            gaps: (0..watched).map(gaps_on).collect(),
            lines: record.lines as usize,
            tested_lines: (1..=reach).map(|line| conditions.iter().any(|test| test.line == line)).collect(),
            tests_page_line: conditions.iter().any(|test| test.page_line.is_some() && !test.not),
            mentions_page_line: conditions.iter().any(|test| test.page_line.is_some()),
            has_parts: record.children.iter().any(|child| child.role == Role::Part),
            joins: columns.iter().filter_map(in_parent).collect(),
            key: record.key.iter().filter_map(|name| column_named(&kinds[number], name)).collect(),
            weight: columns.iter().map(|field| size_of::<fanfold_values::Span>() + field.name.len()).sum(),
            columns: columns.iter().map(|field| field.column_type()).collect(),
            feeds: Vec::new(),
            scopes: Vec::new(),
            prints: Vec::new(),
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

pub(crate) fn column_named(kind: &Kind, name: &str) -> Option<usize> {
    kind.record.columns().iter().position(|column| column.name == name)
}

/// The kinds that take a line of their own, and whose parent is `innermost`, an ancestor of it, or none.
pub(crate) fn tried_within(innermost: Option<usize>, kinds: &[Kind]) -> Kinds {
    let is_open = |parent: usize| innermost.is_some_and(|innermost| kinds[parent].subtree.contains(&innermost));
    (0..kinds.len())
        .filter(|&kind| kinds[kind].record.occurs.is_none() && kinds[kind].parent.is_none_or(is_open))
        .collect()
}

pub(crate) fn link_children(kinds: &mut [KindProgram]) {
    for number in 0..kinds.len() {
        if let Some(parent) = kinds[number].parent {
            let fills: Vec<usize> = kinds[number].fields.iter().filter_map(|field| field.fill).collect();
            kinds[parent].child_fills.extend(fills);
        }
    }
}

/// What a row adds to a tally.
#[derive(Clone, Debug)]
pub enum Feed {
    One,
    Column(usize),
    Computed(Box<Expr>),
}
