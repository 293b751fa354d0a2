//! A mapping, compiled: names are numbers, patterns are built, and what each kind affects is listed.

use fanfold_mapping::{Field, Format, Input, Kind, Mapping, Match, OtherLines, shared_kinds};
use fanfold_protocol::{Code, Diagnostic};

use crate::checks::{CheckProgram, link_checks};
use crate::column_headings::ColumnHeadings;
use crate::encoding::Encoding;
use crate::expected::Expected;
use crate::kind::{Counts, KindProgram, link_children, tried_within};
use crate::layout::Layout;
use crate::lines::LineReader;
use crate::matcher::{Bounds, LineTest};
use crate::prefilter::{Kinds, Prefilter};

/// Blank lines that may stand around a page heading inside a record of several lines.
const BLANKS_AROUND_HEADING: usize = 24;
/// Lines of page headings that are allowed for there.
const MOST_HEADING_LINES: usize = 1000;

#[derive(Debug)]
pub struct Program {
    pub(crate) input: Input,
    pub(crate) lines: LineReader,
    pub(crate) kinds: Vec<KindProgram>,
    /// How many columns each kind has.
    pub(crate) widths: Vec<usize>,
    pub(crate) checks: Vec<CheckProgram>,
    /// The page headings and the footings.
    pub(crate) shared_kinds: Vec<usize>,
    pub(crate) page_start: Option<LineTest>,
    pub(crate) section: Option<Bounds>,
    pub(crate) column_headings: Option<ColumnHeadings>,
    pub(crate) expected: Expected,
    pub(crate) leaves_out: bool,
    /// Whether one of those three, or `borders`, has a say in what a line is.
    pub(crate) has_view: bool,
    /// The output's encoding, if it lacks characters.
    pub(crate) narrow_output: Option<Encoding>,
    /// How records are written, if the output is fixed width.
    pub(crate) layout: Option<Layout>,
    /// Whether a batch needs more of each line than its text.
    pub(crate) keeps_sources: bool,
    pub(crate) prefilter: Prefilter,
    /// The kinds that are tried while no record is open.
    pub(crate) outermost: Kinds,
    /// Lines that must be in view before one is read that may be of the kinds in `looking_ahead`.
    pub(crate) lookahead: usize,
    pub(crate) looking_ahead: Kinds,
    pub(crate) counts: Counts,
    pub(crate) has_until: bool,
    stateless: bool,
}

impl Program {
    pub fn new(mapping: &Mapping) -> Result<Self, Diagnostic> {
        mapping.validate()?;
        let input = &mapping.settled_input();
        let mut lines = LineReader::new(&Input { binary: input.binary, ..mapping.input.clone() })?;
        let in_output = |what: String| {
            Diagnostic::mapping(format!("output: {what}")).with_code(Code::BadOutput).with_value("what", what)
        };
        let output = Encoding::for_label(mapping.output.encoding_label()).map_err(in_output)?;
        let page_match = input.pages.as_ref().map(|pages| &pages.matching).filter(|matching| !matching.is_empty());
        let page_start = page_match.map(|matching| LineTest::new(matching, input)).transpose();

        let source = mapping.kinds();
        let mut counts = Counts::default();
        let mut kinds = Vec::new();
        for number in 0..source.len() {
            let kind = KindProgram::new(number, &source, input, lines.encoding(), &mut counts);
            kinds.push(
                kind.map_err(|what| Diagnostic::mapping(format!("record \"{}\": {what}", source[number].record.name)))?,
            );
        }
        // A written record may be much longer than its line.
        let written = mapping.output_length().filter(|_| mapping.output.format == Format::Fixed).unwrap_or(0);
        kinds.iter_mut().for_each(|kind| kind.weight += written as usize);
        let conditions =
            source.iter().flat_map(|kind| [&kind.record.matching, &kind.record.until]).flat_map(Match::conditions);
        let gaps = kinds.iter().flat_map(|kind| &kind.gaps).flat_map(|gaps| &gaps.ranges).map(|gap| gap.start);
        lines.anchors = conditions.filter_map(|test| Some(test.start? - 1)).chain(gaps).collect();
        let layout = Layout::new(mapping, &kinds, lines.encoding(), &output).map_err(in_output)?;
        let checks = link_checks(&source, &mut kinds).map_err(Diagnostic::mapping)?;
        link_children(&mut kinds);
        let section = input.section.as_ref().map(|section| Bounds::new(&section.from, &section.until, input));
        let column_headings =
            input.column_headings.as_ref().map(|text| ColumnHeadings::new(text, input, lines.encoding()));
        let leaves_out = input.other_lines == OtherLines::LeaveOut;

        let reach = |kind: &KindProgram| kind.tested_lines.len();
        let headings: usize = kinds.iter().filter(|kind| kind.is_heading()).map(reach).sum();
        let room = |kind: &KindProgram| {
            if kind.is_heading() || reach(kind) == 1 {
                0
            } else {
                headings.min(MOST_HEADING_LINES) + BLANKS_AROUND_HEADING
            }
        };
        let from_page =
            |kind: &Kind| kind.record.fields.iter().any(|field| field.origin() == Some(fanfold_mapping::Origin::Page));
        let until_looks_ahead = kinds.iter().any(|kind| !kind.until.is_empty() && reach(kind) > 1);
        let looks_ahead = |&number: &usize| reach(&kinds[number]) > 1;
        Ok(Self {
            prefilter: Prefilter::new(kinds.iter().map(|kind| kind.matcher.requirement())),
            outermost: tried_within(None, &source),
            looking_ahead: if until_looks_ahead { Kinds::ALL } else { (0..kinds.len()).filter(looks_ahead).collect() },
            lookahead: kinds.iter().map(|kind| reach(kind) + room(kind)).max().unwrap_or(1),
            shared_kinds: shared_kinds(&source),
            has_view: input.borders || section.is_some() || column_headings.is_some() || leaves_out,
            section: section.transpose().map_err(|what| Diagnostic::mapping(format!("input: section: {what}")))?,
            column_headings,
            expected: Expected::new(mapping, &kinds, input, lines.encoding()),
            leaves_out,
            page_start: page_start.map_err(|what| Diagnostic::mapping(format!("input: pages.match: {what}")))?,
            narrow_output: Some(output).filter(|encoding| !encoding.is_unicode() && layout.is_none()),
            keeps_sources: input.binary || input.delimiter.is_some() || matches!(layout, Some(Layout::Kept(_))),
            stateless: mapping.is_flat()
                && input.pages.is_none()
                && input.delimiter.is_none()
                && counts.fills == 0
                && input.report_key().is_none()
                && !kinds[0].floats
                && checks.is_empty()
                && kinds[0].key.is_empty()
                && !from_page(&source[0]),
            has_until: kinds.iter().any(|kind| !kind.until.is_empty()),
            widths: kinds.iter().map(|kind| kind.columns.len()).collect(),
            input: input.clone(),
            layout,
            lines,
            kinds,
            checks,
            counts,
        })
    }

    /// Whether a line can be read with no knowledge of the lines above it.
    pub fn is_stateless(&self) -> bool {
        self.stateless
    }

    /// Whether a kind's lines are the rows, as against headings, parts and totals.
    pub fn is_row(&self, kind: usize) -> bool {
        self.expected.is_row[kind]
    }

    /// Roughly the bytes that a row of a kind takes, written out, besides its values.
    pub fn row_weight(&self, kind: usize) -> usize {
        self.kinds[kind].weight
    }

    /// What a fixed-width output starts with, besides a byte-order mark.
    pub fn fixed_header(&self) -> &[u8] {
        if let Some(Layout::Fields(layout)) = &self.layout { &layout.header } else { &[] }
    }

    /// The place of a page heading or a footing among all of those.
    pub(crate) fn shared_number(&self, kind: usize) -> usize {
        self.shared_kinds.partition_point(|&other| other < kind)
    }

    pub(crate) fn output_field(&self, place: u16) -> Option<&Field> {
        if let Some(Layout::Fields(layout)) = &self.layout { layout.field(place) } else { None }
    }
}
