//! A mapping, compiled: names are numbers, patterns are built, and what each kind affects is listed.

use std::ops::Range;

use fanfold_mapping::{Field, FieldType, Format, Input, Kind, Mapping, Match, Role, Unmapped, holders};
use fanfold_protocol::{Error, Reject};

use crate::checks::{CheckProgram, Feed, link_checks};
use crate::cut::{FieldReader, QuickCutter};
use crate::encoding::Encoding;
use crate::fault::{Cause, Fault, hex};
use crate::gaps::Gaps;
use crate::layout::Layout;
use crate::line::Line;
use crate::lines::LineReader;
use crate::matcher::{LineTest, Matcher};
use crate::occurs::Repetition;
use crate::sieve::{Kinds, Sieve};

/// Blank lines that may stand around a page heading inside a record of several lines.
const BLANKS_AROUND_HEADING: usize = 24;

#[derive(Debug)]
pub struct Program {
    pub(crate) input: Input,
    pub(crate) lines: LineReader,
    pub(crate) kinds: Vec<KindProgram>,
    pub(crate) checks: Vec<CheckProgram>,
    /// The kinds whose role is `page`.
    pub(crate) page_kinds: Vec<usize>,
    pub(crate) page_start: Option<LineTest>,
    /// The output's encoding, if it lacks characters.
    pub(crate) narrow_output: Option<Encoding>,
    /// How records are written, if the output is fixed width.
    pub(crate) layout: Option<Layout>,
    /// Whether a batch needs more of each line than its text.
    pub(crate) keeps_sources: bool,
    pub(crate) sieve: Sieve,
    /// The kinds that are tried while no record is open.
    pub(crate) outermost: Kinds,
    /// Lines that must be in view before one is read that may be of the kinds in `looking_ahead`.
    pub(crate) lookahead: usize,
    pub(crate) looking_ahead: Kinds,
    pub(crate) fills: usize,
    pub(crate) has_until: bool,
    stateless: bool,
}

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

impl Program {
    pub fn new(mapping: &Mapping) -> Result<Self, Error> {
        mapping.validate()?;
        let input = &mapping.settled_input();
        let mut lines = LineReader::new(&Input { binary: input.binary, ..mapping.input.clone() })?;
        let in_output = |what| Error::mapping(format!("output: {what}"));
        let output = Encoding::for_label(mapping.output.encoding_label()).map_err(in_output)?;
        let page_match = input.pages.as_ref().map(|pages| &pages.matching).filter(|matching| !matching.is_empty());
        let page_start = page_match.map(|matching| LineTest::new(matching, input)).transpose();

        let source = mapping.kinds();
        let mut fills = 0;
        let mut kinds = Vec::new();
        for number in 0..source.len() {
            let kind = KindProgram::new(number, &source, input, lines.encoding(), &mut fills);
            kinds.push(
                kind.map_err(|what| Error::mapping(format!("record \"{}\": {what}", source[number].record.name)))?,
            );
        }
        link_children(&mut kinds);
        // A written record may be much longer than its line.
        let written = mapping.output_length().filter(|_| mapping.output.format == Format::Fixed).unwrap_or(0);
        kinds.iter_mut().for_each(|kind| kind.weight += written as usize);
        let conditions =
            source.iter().flat_map(|kind| [&kind.record.matching, &kind.record.until]).flat_map(Match::conditions);
        let gaps = kinds.iter().flat_map(|kind| &kind.gaps).flat_map(|gaps| &gaps.ranges).map(|gap| gap.start);
        lines.anchors = conditions.filter_map(|test| Some(test.start? - 1)).chain(gaps).collect();
        let layout = Layout::new(mapping, &kinds, lines.encoding(), &output).map_err(in_output)?;
        let checks = link_checks(&source, &mut kinds, input).map_err(Error::mapping)?;

        let reach = |kind: &KindProgram| kind.tested_lines.len();
        let headings: usize = kinds.iter().filter(|kind| kind.is_heading()).map(reach).sum();
        let room = |kind: &KindProgram| {
            if kind.is_heading() || reach(kind) == 1 { 0 } else { headings.min(1000) + BLANKS_AROUND_HEADING }
        };
        let from_page =
            |kind: &Kind| kind.record.fields.iter().any(|field| field.from == Some(fanfold_mapping::Origin::Page));
        let until_looks_ahead = kinds.iter().any(|kind| !kind.until.is_empty() && reach(kind) > 1);
        let looks_ahead = |&number: &usize| reach(&kinds[number]) > 1;
        Ok(Self {
            sieve: Sieve::new(kinds.iter().map(|kind| kind.matcher.gate())),
            outermost: tried_within(None, &source),
            looking_ahead: if until_looks_ahead { Kinds::ALL } else { (0..kinds.len()).filter(looks_ahead).collect() },
            lookahead: kinds.iter().map(|kind| reach(kind) + room(kind)).max().unwrap_or(1),
            page_kinds: (0..kinds.len()).filter(|&kind| kinds[kind].role == Role::Page).collect(),
            page_start: page_start.map_err(|what| Error::mapping(format!("input: pages.match: {what}")))?,
            narrow_output: Some(output).filter(|encoding| !encoding.is_unicode() && layout.is_none()),
            keeps_sources: input.binary || input.delimiter.is_some() || matches!(layout, Some(Layout::Kept(_))),
            stateless: mapping.is_flat()
                && input.pages.is_none()
                && input.delimiter.is_none()
                && fills == 0
                && checks.is_empty()
                && kinds[0].key.is_empty()
                && !from_page(&source[0]),
            has_until: kinds.iter().any(|kind| !kind.until.is_empty()),
            input: input.clone(),
            layout,
            lines,
            kinds,
            checks,
            fills,
        })
    }

    /// Whether a line can be read with no knowledge of the lines above it.
    pub fn is_stateless(&self) -> bool {
        self.stateless
    }

    /// Roughly the bytes that a row of the first kind takes, written out, besides its values.
    pub fn row_weight(&self) -> usize {
        self.kinds.first().map_or(0, |kind| kind.weight)
    }

    /// What a fixed-width output starts with, besides a byte-order mark.
    pub fn fixed_header(&self) -> &[u8] {
        if let Some(Layout::Fields(layout)) = &self.layout { &layout.header } else { &[] }
    }

    pub(crate) fn output_field(&self, place: u16) -> Option<&Field> {
        if let Some(Layout::Fields(layout)) = &self.layout { layout.field(place) } else { None }
    }

    /// A binary record is listed by its `raw` bytes, which its text would not give back.
    pub(crate) fn reject(&self, fault: &Fault, file: &str, line: u64, text: &str, raw: &[u8]) -> Reject {
        // A missing total's field is the total's, and would mislead beside this line's number.
        let field = match fault.cause {
            Cause::NoTotal { .. } => None,
            Cause::Unfit { place: Some(place), .. } => self.output_field(place),
            _ => fault.field_in(self),
        };
        let (field, mut reason) = (field.map(|field| field.name.clone()), fault.reason(text, self));
        if field.is_some()
            && fault.field.is_some_and(|(kind, _)| self.kinds[usize::from(kind)].host != usize::from(kind))
        {
            reason = format!("in its occurrence at position {}, {reason}", fault.positions.start + 1);
        }
        Reject { file: file.into(), line, field, reason, text: if raw.is_empty() { text.into() } else { hex(raw) } }
    }
}

impl KindProgram {
    fn new(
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
            weight: columns.iter().map(|field| size_of::<crate::Span>() + field.name.len()).sum(),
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
fn tried_within(innermost: Option<usize>, kinds: &[Kind]) -> Kinds {
    let is_open = |parent: usize| innermost.is_some_and(|innermost| kinds[parent].subtree.contains(&innermost));
    (0..kinds.len())
        .filter(|&kind| kinds[kind].record.occurs.is_none() && kinds[kind].parent.is_none_or(is_open))
        .collect()
}

fn link_children(kinds: &mut [KindProgram]) {
    for number in 0..kinds.len() {
        if let Some(parent) = kinds[number].parent {
            let fills: Vec<usize> = kinds[number].fields.iter().filter_map(|field| field.fill).collect();
            kinds[parent].child_fills.extend(fills);
        }
    }
}
