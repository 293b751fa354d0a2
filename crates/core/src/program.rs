//! A mapping, compiled: names are numbers, patterns are built, and what each record type affects is listed.

use fanfold_mapping::{Field, Format, Input, Mapping, Match, OtherLines, RecordNode, pages_and_footings};
use fanfold_protocol::{Code, Diagnostic};

use crate::checks::{CheckProgram, link_checks};
use crate::column_headings::ColumnHeadings;
use crate::encoding::Encoding;
use crate::expected::Expected;
use crate::layout::Layout;
use crate::lines::LineReader;
use crate::matcher::{Bounds, LineTest};
use crate::prefilter::{Prefilter, RecordTypeSet};
use crate::record_type::{Counts, RecordType, link_children, tried_within};

/// Blank lines that may stand around a page heading inside a record of several lines.
const BLANKS_AROUND_HEADING: usize = 24;
/// Lines of page headings that are allowed for there.
const MOST_HEADING_LINES: usize = 1000;

#[derive(Debug)]
pub struct Program {
    pub(crate) input: Input,
    pub(crate) lines: LineReader,
    /// The record types, by number.
    pub(crate) types: Vec<RecordType>,
    /// How many columns each record type has.
    pub(crate) widths: Vec<usize>,
    pub(crate) checks: Vec<CheckProgram>,
    /// The page headings and the footings.
    pub(crate) pages_and_footings: Vec<usize>,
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
    /// The record types that are tried while no record is open.
    pub(crate) outermost: RecordTypeSet,
    /// Lines that must be in view before one is read that may be of the record types in `looking_ahead`.
    pub(crate) lookahead: usize,
    pub(crate) looking_ahead: RecordTypeSet,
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

        let source = mapping.record_types();
        let mut counts = Counts::default();
        let mut types = Vec::new();
        for number in 0..source.len() {
            let record_type = RecordType::new(number, &source, input, lines.encoding(), &mut counts);
            types.push(
                record_type.map_err(|what| {
                    Diagnostic::mapping(format!("record \"{}\": {what}", source[number].record.name))
                })?,
            );
        }
        // A written record may be much longer than its line.
        let written = mapping.output_length().filter(|_| mapping.output.format == Format::Fixed).unwrap_or(0);
        types.iter_mut().for_each(|record_type| record_type.weight += written as usize);
        let conditions = source
            .iter()
            .flat_map(|record_type| [&record_type.record.matching, &record_type.record.until])
            .flat_map(Match::conditions);
        let gaps =
            types.iter().flat_map(|record_type| &record_type.gaps).flat_map(|gaps| &gaps.ranges).map(|gap| gap.start);
        lines.anchors = conditions.filter_map(|test| Some(test.start? - 1)).chain(gaps).collect();
        let layout = Layout::new(mapping, &types, lines.encoding(), &output).map_err(in_output)?;
        let checks = link_checks(&source, &mut types).map_err(Diagnostic::mapping)?;
        link_children(&mut types);
        let section = input.section.as_ref().map(|section| Bounds::new(&section.from, &section.until, input));
        let column_headings =
            input.column_headings.as_ref().map(|text| ColumnHeadings::new(text, input, lines.encoding()));
        let leaves_out = input.other_lines == OtherLines::LeaveOut;

        let reach = |record_type: &RecordType| record_type.tested_lines.len();
        let headings: usize = types.iter().filter(|record_type| record_type.is_heading()).map(reach).sum();
        let room = |record_type: &RecordType| {
            if record_type.is_heading() || reach(record_type) == 1 {
                0
            } else {
                headings.min(MOST_HEADING_LINES) + BLANKS_AROUND_HEADING
            }
        };
        let from_page = |record_type: &RecordNode| {
            record_type.record.fields.iter().any(|field| field.origin() == Some(fanfold_mapping::Origin::Page))
        };
        let until_looks_ahead = types.iter().any(|record_type| !record_type.until.is_empty() && reach(record_type) > 1);
        let looks_ahead = |&number: &usize| reach(&types[number]) > 1;
        Ok(Self {
            prefilter: Prefilter::new(types.iter().map(|record_type| record_type.matcher.requirement())),
            outermost: tried_within(None, &source),
            looking_ahead: if until_looks_ahead {
                RecordTypeSet::ALL
            } else {
                (0..types.len()).filter(looks_ahead).collect()
            },
            lookahead: types.iter().map(|record_type| reach(record_type) + room(record_type)).max().unwrap_or(1),
            pages_and_footings: pages_and_footings(&source),
            has_view: input.borders || section.is_some() || column_headings.is_some() || leaves_out,
            section: section.transpose().map_err(|what| Diagnostic::mapping(format!("input: section: {what}")))?,
            column_headings,
            expected: Expected::new(mapping, &types, input, lines.encoding()),
            leaves_out,
            page_start: page_start.map_err(|what| Diagnostic::mapping(format!("input: pages.match: {what}")))?,
            narrow_output: Some(output).filter(|encoding| !encoding.is_unicode() && layout.is_none()),
            keeps_sources: input.binary || input.delimiter.is_some() || matches!(layout, Some(Layout::Kept(_))),
            stateless: mapping.is_flat()
                && input.pages.is_none()
                && input.delimiter.is_none()
                && counts.fills == 0
                && input.report_key().is_none()
                && !types[0].floats
                && checks.is_empty()
                && types[0].key.is_empty()
                && !from_page(&source[0]),
            has_until: types.iter().any(|record_type| !record_type.until.is_empty()),
            widths: types.iter().map(|record_type| record_type.columns.len()).collect(),
            input: input.clone(),
            layout,
            lines,
            types,
            checks,
            counts,
        })
    }

    /// Whether a line can be read with no knowledge of the lines above it.
    pub fn is_stateless(&self) -> bool {
        self.stateless
    }

    /// Whether a record type's lines are the rows, as against headings, parts and totals.
    pub fn is_row(&self, record_type: usize) -> bool {
        self.expected.is_row[record_type]
    }

    /// Roughly the bytes that a row of a record type takes, written out, besides its values.
    pub fn row_weight(&self, record_type: usize) -> usize {
        self.types[record_type].weight
    }

    /// What a fixed-width output starts with, besides a byte-order mark.
    pub fn fixed_header(&self) -> &[u8] {
        if let Some(Layout::Fields(layout)) = &self.layout { &layout.header } else { &[] }
    }

    /// The place of a page heading or a footing among all of those.
    pub(crate) fn shared_number(&self, record_type: usize) -> usize {
        self.pages_and_footings.partition_point(|&other| other < record_type)
    }

    pub(crate) fn output_field(&self, place: u16) -> Option<&Field> {
        if let Some(Layout::Fields(layout)) = &self.layout { layout.field(place) } else { None }
    }
}
