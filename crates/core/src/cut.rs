//! Cuts one record's lines into checked values.

use std::ops::Range;

use fanfold_mapping::{Field, FieldType, Origin, limits};
use regex::bytes::Regex;

use crate::batch::Span;
use crate::fault::{Cause, Fault};
use crate::line::{Line, is_blank};
use crate::matcher::compile_regex;
use crate::scan::Padded;
use crate::value::Codec;

#[derive(Debug)]
pub(crate) struct FieldReader {
    pub source: Field,
    pub column: Option<usize>,
    /// Its number among the fields that fill down.
    pub fill: Option<usize>,
    pub range: Range<u32>,
    /// The first of the record's lines that it reads, from 0.
    pub nth: usize,
    /// Whether its value is just the trimmed text of one line.
    is_simple: bool,
    has_implied_decimals: bool,
    codec: Codec,
    extract: Option<Regex>,
}

/// A record's lines, each with the place of its text in the batch.
pub(crate) struct Source<'a> {
    pub lines: &'a [(&'a Line, usize)],
    pub file: &'a str,
    pub page: u64,
}

pub(crate) enum Cut {
    /// The positions hold nothing.
    Blank,
    /// A value, or a null that was written out.
    Value(Span),
}

impl FieldReader {
    pub fn new(field: &Field, column: Option<usize>, fill: Option<usize>) -> Result<Self, String> {
        let extract = field.extract.as_deref().map(|pattern| compile_regex(pattern, false)).transpose()?;
        if extract.as_ref().is_some_and(|regex| regex.captures_len() < 2) {
            return Err("extract needs a group in brackets around the value, as in REF-(\\d+)".into());
        }
        Ok(Self {
            range: field.range().unwrap_or_default(),
            nth: field.line as usize - 1,
            is_simple: field.from.is_none()
                && field.lines == 1
                && field.trim
                && extract.is_none()
                && field.null_values.is_empty(),
            has_implied_decimals: field.implied_decimals.is_some_and(|digits| digits > 0),
            codec: Codec::new(field)?,
            source: field.clone(),
            column,
            fill,
            extract,
        })
    }

    /// `spare` is a buffer for values that are not one run of a line's text.
    #[inline]
    pub fn read(&self, source: &Source, text: &mut Vec<u8>, spare: &mut Vec<u8>) -> Result<Cut, Cause> {
        if !self.is_simple {
            return self.read_elaborate(source, text, spare);
        }
        let (line, base) = source.lines[self.nth];
        let ink = line.trim(self.offsets(line)?);
        if ink.is_empty() {
            return Ok(Cut::Blank);
        }
        self.check(line.text().slice(ink.start, ink.end), base + ink.start, line, text)
    }

    #[inline]
    pub fn offsets(&self, line: &Line) -> Result<Range<usize>, Cause> {
        match (line.offset(self.range.start), line.offset(self.range.end)) {
            (Ok(start), Ok(end)) => Ok(start..end),
            _ => Err(Cause::SplitCharacter),
        }
    }

    #[inline]
    fn check(&self, value: Padded, at: usize, line: &Line, text: &mut Vec<u8>) -> Result<Cut, Cause> {
        let span = self.codec.read(value, at, text).map_err(Cause::Value)?;
        if self.has_implied_decimals && line.width() < self.range.end && self.is_cut_short(value, line) {
            return Err(Cause::CutShort);
        }
        Ok(Cut::Value(span))
    }

    /// Digits that the line's end may have cut off matter only where no point is printed.
    fn is_cut_short(&self, value: Padded, line: &Line) -> bool {
        let reaches_end = self.extract.is_none() || line.text().bytes().ends_with(value.bytes());
        reaches_end && !value.as_str().contains(self.source.decimal_mark.unwrap_or('.'))
    }

    fn read_elaborate(&self, source: &Source, text: &mut Vec<u8>, spare: &mut Vec<u8>) -> Result<Cut, Cause> {
        use std::io::Write;

        let start = text.len();
        let first = source.lines[self.nth].0;
        if let Some(origin) = self.source.from {
            match origin {
                Origin::File => text.write_all(source.file.as_bytes()),
                Origin::Line if first.number == 0 => Ok(()),
                Origin::Line => write!(text, "{}", first.number),
                Origin::Page => write!(text, "{}", source.page),
            }
            .expect("a Vec takes any bytes");
            return Ok(Cut::Value(Span::new(start..text.len())));
        }

        let keeps_blanks = !self.source.trim && self.source.field_type == FieldType::Text;
        spare.clear();
        for (line, _) in source.lines.iter().skip(self.nth).take(self.source.lines as usize) {
            let whole = self.offsets(line)?;
            let piece = if keeps_blanks { whole } else { line.trim(whole) };
            if !spare.is_empty() && (keeps_blanks || !piece.is_empty()) {
                spare.push(b' ');
            }
            spare.extend_from_slice(&line.text().bytes()[piece]);
            if keeps_blanks {
                let missing = self.range.end.saturating_sub(line.width().max(self.range.start));
                spare.resize(spare.len() + missing as usize, b' ');
            }
        }
        let mut value = Padded::pad(spare);
        if trimmed(value).is_empty() && (!keeps_blanks || self.fill.is_some() || self.source.required) {
            return Ok(Cut::Blank);
        }
        let means_null =
            |value: Padded| self.source.null_values.iter().any(|null| null.trim() == trimmed(value).as_str());
        if let Some(regex) = self.extract.as_ref().filter(|_| !means_null(value)) {
            let found = regex.captures(value.bytes()).ok_or(Cause::ExtractMissed)?;
            let group = found.iter().skip(1).flatten().next().map_or(0..0, |group| group.range());
            // A pattern that turns Unicode off can end a group inside a character.
            value.as_str().get(group.clone()).ok_or(Cause::SplitCharacter)?;
            value = value.slice(group.start, group.end);
            value = if keeps_blanks { value } else { trimmed(value) };
        }
        if value.is_empty() || means_null(value) {
            return Ok(Cut::Value(Span::NULL));
        }
        value.append_to(text);
        self.check(value, start, first, text)
    }

    /// A fault of this field, pointing at its text in `line`.
    #[cold]
    pub fn fault(&self, cause: Cause, kind: usize, place: usize, line: &Line) -> Fault {
        Fault::new(cause)
            .in_field(kind, place)
            .at(self.range.clone())
            .quoting(line.trim(line.offsets(self.range.clone())))
    }
}

fn trimmed(value: Padded) -> Padded {
    let text = value.as_str().trim_end_matches(is_blank);
    value.slice(text.len() - text.trim_start_matches(is_blank).len(), text.len())
}

/// The positions that none of `covered` holds, to the end of the longest line.
pub(crate) fn gaps_between(mut covered: Vec<Range<u32>>) -> Vec<Range<u32>> {
    const END: u32 = limits::LINE_BYTES as u32 * 2;
    covered.sort_by_key(|range| range.start);
    let mut gaps = Vec::new();
    let mut reach = 0;
    for range in covered.into_iter().chain(std::iter::once(END..END)) {
        if range.start > reach {
            gaps.push(reach..range.start);
        }
        reach = reach.max(range.end);
    }
    gaps
}

/// The first text that stands in a gap.
#[inline]
pub(crate) fn text_in(gaps: &[Range<u32>], line: &Line) -> Option<Range<usize>> {
    let reached = gaps.iter().take_while(|gap| gap.start < line.width());
    reached
        .map(|gap| line.trim(line.offsets(gap.start.max(line.control)..gap.end.max(line.control))))
        .find(|ink| !ink.is_empty())
}
