//! The rules for `input` and `expect`.

use super::field;
use super::matching::conditions;
use super::report;
use super::verdict::{Verdict, at, require, within};
use crate::diagnostic::Diagnostic;
use crate::document::Pdf;
use crate::expect::Expect;
use crate::input::Input;
use crate::limits;
use crate::matching::Condition;

impl Input {
    pub fn validate(&self) -> Result<(), Diagnostic> {
        at("input", input(self))
    }
}

fn input(input: &Input) -> Verdict {
    within("record_length", input.record_length, limits::POSITION)?;
    if let Some(length) = input.length_field {
        at("length_field", within("start", Some(length.start), limits::POSITION))?;
        at("length_field", within("times", Some(length.times), limits::POSITION))?;
        at("length_field", field::place(&length.field()).and_then(|()| field::keys(&length.field())))?;
    }
    within("tab_size", input.tab_size, limits::TAB_SIZE)?;
    within("max_line_length", input.max_line_length, limits::MAX_LINE_LENGTH)?;
    for (key, added) in [("add_characters", input.add_characters), ("add_lines", input.add_lines)] {
        require(added <= limits::ADDED, format_args!("{key} may add at most {}", limits::ADDED))?;
    }
    require(
        input.carriage_control.is_none() || input.max_line_length.is_none(),
        "carriage_control needs whole lines, so it cannot go with max_line_length",
    )?;
    if let Some(settings) = &input.pdf {
        pdf(settings)?;
    }
    let widths = input.sheet.iter().flat_map(|sheet| sheet.widths.iter().flatten());
    room(widths.copied())?;
    require(input.skip_lines == 0 || input.add_lines <= 0, "skip_lines cannot go with a positive add_lines")?;
    framing(input)?;
    report::input(input)?;
    for (key, matching) in input.matches() {
        let tests_own_text = |test: &&Condition| test.field.is_none() && test.page_line.is_none() && test.line == 1;
        require(
            matching.conditions().iter().all(tests_own_text),
            format_args!("{key} may test only its own line's text"),
        )?;
        at(key, conditions(matching, &[]))?;
    }
    let Some(pages) = &input.pages else { return Ok(()) };
    require(pages.lines.is_some() == pages.matching.is_empty(), "pages takes either lines or match")?;
    within("pages.lines", pages.lines, limits::POSITION)?;
    require(
        pages.offset.unsigned_abs() <= limits::RECORD_LINES,
        format_args!("pages.offset may reach at most {} lines", limits::RECORD_LINES),
    )
}

fn pdf(pdf: &Pdf) -> Verdict {
    require(pdf.page_ranges().is_some(), "pdf.pages must be pages and ranges, such as 2-5,8,10-")?;
    require(pdf.stops.is_empty() || pdf.margin.is_some(), "pdf.stops needs a margin")?;
    let edges = pdf.margin.into_iter().chain(pdf.stops.iter().map(|stop| stop.until));
    require(edges.is_sorted_by(|left, right| left < right), "each stop's until must be past the one before it")?;
    room(pdf.stops.iter().map(|stop| stop.length))
}

fn room(lengths: impl Iterator<Item = u32>) -> Verdict {
    let most = limits::DOCUMENT_POSITIONS;
    require(
        lengths.map(u64::from).sum::<u64>() <= most.into(),
        format_args!("a document's columns may have at most {most} positions"),
    )
}

pub fn expect(expect: &Expect) -> Verdict {
    let most = limits::HEADING_LINES;
    require(expect.headings.len() <= most, format_args!("headings may have at most {most} lines"))?;
    require(expect.headings.iter().all(|line| !line.trim().is_empty()), "a line of headings cannot be blank")?;
    within("width", expect.width, limits::POSITION)
}

/// Each way of finding records and fields rules some keys out.
pub fn framing(input: &Input) -> Verdict {
    delimiter(input.delimiter)?;
    require(!input.binary || input.has_records(), "binary needs record_length, record_prefix or length_field")?;
    require(
        input.block_prefix.is_none() || input.states_lengths(),
        "block_prefix needs record_prefix or length_field",
    )?;
    let (length, prefix, delimited) = (
        ("record_length", input.record_length.is_some()),
        ("record_prefix", input.record_prefix.is_some()),
        ("delimiter", input.delimiter.is_some()),
    );
    let (wraps, prints) =
        (("max_line_length", input.max_line_length.is_some()), ("carriage_control", input.carriage_control.is_some()));
    let (codes, adds) =
        (("printer_codes", input.printer_codes.is_some()), ("a positive add_characters", input.add_characters > 0));
    let (flows, drifts, borders) = (
        ("side_by_side", input.side_by_side.is_some()),
        ("column_headings", input.column_headings.is_some()),
        ("borders", input.borders),
    );
    let page_length = ("pages.lines", input.pages.as_ref().is_some_and(|pages| pages.lines.is_some()));
    let ways: [(_, &[_]); 5] = [
        (("length_field", input.length_field.is_some()), &[length, prefix, delimited]),
        (flows, &[wraps, drifts, page_length]),
        (delimited, &[length, prefix, wraps, prints, flows, drifts, borders]),
        (prefix, &[length, wraps, adds]),
        (("binary data", input.binary), &[wraps, prints, codes, adds, flows, drifts, borders]),
    ];
    for ((way, _), others) in ways.into_iter().filter(|((_, is_set), _)| *is_set) {
        for (key, is_set) in others {
            require(!is_set, format_args!("{way} cannot go with {key}"))?;
        }
    }
    Ok(())
}

pub fn delimiter(delimiter: Option<char>) -> Verdict {
    require(
        delimiter.is_none_or(|c| c.is_ascii() && !c.is_ascii_alphanumeric() && !"\"\r\n".contains(c)),
        "delimiter must be an ASCII symbol, a tab or a space, and no quote",
    )
}
