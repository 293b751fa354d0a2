//! Reads one field's text as a checked value.

use std::ops::Range;

use fanfold_mapping::{Align, Field, FieldType, Input, Joint, Notation, Origin, Place, Stars, Storage};
use fanfold_values::{Codec, Padded, Span, Stored, compile_regex, is_blank};
use regex::bytes::Regex;

use crate::encoding::Encoding;
use crate::fault::{Cause, Fault};
use crate::label::Label;
use crate::line::Line;

#[derive(Debug)]
pub(crate) struct FieldReader {
    pub source: Field,
    pub column: Option<usize>,
    /// Its number among the fields that fill down.
    pub fill: Option<usize>,
    /// For a date that takes its year from a heading.
    pub year: Option<YearSource>,
    pub after: Option<Label>,
    pub before: Option<Label>,
    /// Its positions, if they are fixed.
    pub span: Option<Range<u32>>,
    /// The first of the record's lines that it reads, from 0.
    pub nth: usize,
    pub(super) has_implied_decimals: bool,
    pub(super) codec: Codec,
    pub stored: Option<Stored>,
    /// In a binary file, where text is decoded a field at a time: its encoding.
    pub(super) binary: Option<Encoding>,
    /// What fills the field besides blanks. Digits are part of the value.
    pub(super) pad: Option<char>,
    extract: Option<Regex>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct YearSource {
    /// Its number among such fields.
    pub number: usize,
    /// Each a record type and one of its columns.
    pub from: Option<(usize, usize)>,
    pub until: Option<(usize, usize)>,
}

/// What a field with `from` may be taken from.
pub(crate) struct Source<'a> {
    pub line: &'a Line,
    pub file: &'a str,
    pub page: u64,
    pub occurrence: u32,
}

/// Where a field's text is on one line.
#[derive(Clone)]
pub(crate) struct Piece<'a> {
    pub line: &'a Line,
    /// Which line of its record that is.
    pub nth: usize,
    pub range: Range<u32>,
    /// In a delimited file: the number of the cell that is there.
    pub cell: Option<usize>,
}

impl Piece<'_> {
    pub fn is_blank(&self) -> bool {
        self.line.trimmed(self.range.clone()).is_empty()
    }

    pub fn starts_at_edge(&self) -> bool {
        self.line.has_ink_at(self.range.start)
    }

    pub fn reaches_edge(&self) -> bool {
        !self.range.is_empty() && self.line.has_ink_at(self.range.end - 1)
    }
}

/// What stands between two pieces of a text. `is_cut` says that both touch the field's edge.
pub(crate) fn separator(joint: Joint, is_cut: bool) -> Option<u8> {
    match joint {
        Joint::MidWord if is_cut => None,
        Joint::Line => Some(b'\n'),
        _ => Some(b' '),
    }
}

impl Source<'_> {
    pub fn read(&self, origin: Origin, text: &mut Vec<u8>) -> Cut {
        use std::io::Write;

        let start = text.len();
        match origin {
            Origin::File => text.write_all(self.file.as_bytes()),
            Origin::Line if self.line.number == 0 => Ok(()),
            Origin::Line => write!(text, "{}", self.line.number),
            Origin::Page => write!(text, "{}", self.page),
            Origin::Occurrence => write!(text, "{}", self.occurrence),
            Origin::Text => text.write_all(self.line.text().bytes()),
        }
        .expect("a Vec takes any bytes");
        Cut::Value(Span::new(start..text.len()))
    }
}

pub(crate) enum Cut {
    /// The positions hold nothing.
    Blank,
    /// A value, or a null that was written out.
    Value(Span),
}

impl FieldReader {
    pub fn new(
        field: &Field,
        column: Option<usize>,
        fill: Option<usize>,
        input: &Input,
        encoding: &Encoding,
    ) -> Result<Self, String> {
        let extract = field.extract.as_deref().map(|pattern| compile_regex(pattern, false)).transpose()?;
        if extract.as_ref().is_some_and(|regex| regex.captures_len() < 2) {
            return Err("extract needs a group in brackets around the value, as in REF-(\\d+)".into());
        }
        let (after, before) = match &field.place {
            Place::Label { after, before, .. } => (after.as_deref().map(Label::new), before.as_deref().map(Label::new)),
            _ => (None, None),
        };
        let own = Encoding::of_field(field)?;
        let encoding = own.as_ref().unwrap_or(encoding);
        Ok(Self {
            year: None,
            after,
            before,
            span: field.range(),
            nth: field.line as usize - 1,
            has_implied_decimals: field.notation.implied_decimals.is_some_and(|digits| digits != 0),
            stored: encoding.stored(field)?,
            binary: input.binary.then(|| encoding.clone()),
            pad: field.notation.pad.filter(|&pad| !is_blank(pad) && !pad.is_ascii_digit()),
            codec: Codec::new(field)?,
            source: field.clone(),
            column,
            fill,
            extract,
        })
    }

    /// Whether it is a part of the file's name, or that name as a number or a date.
    pub fn parses_origin(&self) -> bool {
        self.source.origin() == Some(Origin::File)
            && (self.extract.is_some() || self.source.field_type != FieldType::Text)
    }

    #[inline]
    pub fn offsets(&self, line: &Line, range: &Range<u32>) -> Result<Range<usize>, Cause> {
        match (line.offset(range.start), line.offset(range.end)) {
            (Ok(start), Ok(end)) => Ok(start..end),
            _ if self.binary.is_some() => Ok(line.offsets(range.clone())),
            _ => Err(Cause::SplitCharacter),
        }
    }

    fn check(
        &self,
        value: Padded,
        at: usize,
        line: &Line,
        range: &Range<u32>,
        text: &mut Vec<u8>,
    ) -> Result<Cut, Cause> {
        let span = self.codec.read(value, at, text).map_err(Cause::Value)?;
        if self.has_implied_decimals && line.width() < range.end && self.is_cut_short(value, line) {
            return Err(Cause::CutShort);
        }
        Ok(Cut::Value(span))
    }

    /// Digits that the line's end may have cut off matter only where no point is printed.
    fn is_cut_short(&self, value: Padded, line: &Line) -> bool {
        let reaches_end = self.extract.is_none() || line.text().bytes().ends_with(value.bytes());
        reaches_end && !value.as_str().contains(self.source.notation.decimal_mark.unwrap_or('.'))
    }

    /// `spare` is a buffer for the value, which may not be one run of a line's text.
    pub fn read<'a>(
        &self,
        pieces: impl Iterator<Item = Piece<'a>> + Clone,
        text: &mut Vec<u8>,
        spare: &mut Vec<u8>,
    ) -> Result<Cut, Cause> {
        let start = text.len();
        let Some(first) = pieces.clone().next() else { return Ok(Cut::Blank) };
        let keeps_blanks = !self.source.trim && self.source.field_type == FieldType::Text;
        spare.clear();
        if let Some(stored) = &self.stored {
            return self.read_stored(stored, &first, text, spare);
        }
        let mut reached_edge = false;
        for piece in pieces {
            let joint = spare.len();
            self.copy_text(&piece, !keeps_blanks, spare)?;
            if joint > 0 && (keeps_blanks || spare.len() > joint) {
                let separator = separator(self.source.join, reached_edge && piece.starts_at_edge());
                spare.splice(joint..joint, separator);
            }
            reached_edge = self.source.join == Joint::MidWord && piece.reaches_edge();
            if keeps_blanks {
                let missing = piece.range.end.saturating_sub(piece.line.width().max(piece.range.start));
                spare.resize(spare.len() + missing as usize, b' ');
            }
        }
        let mut value = self.unpadded(Padded::pad(spare));
        if trimmed(value).is_empty() && (!keeps_blanks || self.fill.is_some() || self.source.required) {
            return Ok(Cut::Blank);
        }
        let Notation { null_values, stars, .. } = &self.source.notation;
        let means_null = |value: Padded| {
            let value = trimmed(value).as_str();
            null_values.iter().any(|null| null.trim() == value) || (*stars == Stars::Null && is_stars(value))
        };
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
        self.check(value, start, first.line, &first.range, text)
    }

    /// The value at `range` on one line, in place of what `text` held.
    pub fn read_alone<'a>(
        &self,
        line: &Line,
        range: Range<u32>,
        text: &'a mut Vec<u8>,
        spare: &mut Vec<u8>,
    ) -> Result<&'a [u8], Cause> {
        text.clear();
        Ok(match self.read(std::iter::once(Piece { line, nth: 0, range, cell: None }), text, spare)? {
            Cut::Value(value) => &text[value.range()],
            Cut::Blank => &[],
        })
    }

    /// Whether the line is blank at `range`, or holds a value of the field's type there.
    pub fn reads(&self, line: &Line, range: Range<u32>) -> bool {
        self.read_alone(line, range, &mut Vec::new(), &mut Vec::new()).is_ok()
    }

    /// Appends the field's text on one line.
    fn copy_text(&self, piece: &Piece, trims: bool, out: &mut Vec<u8>) -> Result<(), Cause> {
        let Piece { line, range, cell, .. } = piece;
        match (*cell, &self.binary) {
            (Some(cell), _) => line.copy_cell(cell, trims, out),
            (None, Some(encoding)) => {
                let (start, bytes) = (out.len(), line.bytes(range.clone()));
                encoding
                    .decode(bytes, out)
                    .map_err(|at| Cause::Undecodable { byte: bytes[at], encoding: encoding.name().into() })?;
                if trims {
                    let ink = ink_of(std::str::from_utf8(&out[start..]).expect("it was just decoded"));
                    out.truncate(start + ink.end);
                    out.drain(start..start + ink.start);
                }
            }
            (None, None) => {
                let whole = self.offsets(line, range)?;
                out.extend_from_slice(&line.text().bytes()[if trims { line.trim(whole) } else { whole }]);
            }
        }
        Ok(())
    }

    fn unpadded<'a>(&self, value: Padded<'a>) -> Padded<'a> {
        let Some(pad) = self.pad else { return value };
        trimmed(match self.source.side() {
            Align::Left => value.slice(0, value.as_str().trim_end_matches(pad).len()),
            Align::Right => value.slice(value.len() - value.as_str().trim_start_matches(pad).len(), value.len()),
        })
    }

    fn read_stored(
        &self,
        stored: &Stored,
        piece: &Piece,
        text: &mut Vec<u8>,
        spare: &mut Vec<u8>,
    ) -> Result<Cut, Cause> {
        let Piece { line, range, .. } = piece;
        let (start, raw) = (text.len(), line.bytes(range.clone()));
        match stored.storage {
            Storage::Zoned => self.copy_text(piece, true, text)?,
            _ => text.extend_from_slice(raw),
        }
        let means_null = |value: &[u8]| {
            self.source
                .notation
                .null_values
                .iter()
                .any(|null| without_zeros(null.trim().as_bytes()) == without_zeros(value))
        };
        if text.len() == start || stored.is_blank(raw) {
            return Ok(Cut::Blank);
        }
        if stored.storage == Storage::Zoned && means_null(&text[start..]) {
            return Ok(Cut::Value(Span::NULL));
        }
        if line.width() < range.end {
            return Err(Cause::CutShort);
        }
        let fault = || Cause::Stored(if self.source.is_binary() { raw.into() } else { Vec::new() });
        stored.read(&text[start..], spare).ok_or_else(fault)?;
        if means_null(spare) {
            return Ok(Cut::Value(Span::NULL));
        }
        if stored.is_blanks_as_number(raw, spare) {
            return Err(Cause::BlanksAsNumber);
        }
        let digits = Padded::pad(spare);
        text.truncate(start);
        digits.append_to(text);
        self.codec.read(digits, start, text).map(Cut::Value).map_err(|_| fault())
    }

    /// A fault of this field's value, pointing at its positions if they are fixed.
    #[cold]
    pub fn fault_in_value(&self, cause: Cause, record_type: usize, place: usize) -> (usize, Fault) {
        let fault = Fault::new(cause).in_field(record_type, place);
        (self.nth, self.span.clone().into_iter().fold(fault, Fault::at))
    }

    /// A fault of this field, pointing at its text in `line`.
    #[cold]
    pub fn fault(&self, cause: Cause, record_type: usize, place: usize, line: &Line, positions: Range<u32>) -> Fault {
        Fault::new(cause).in_field(record_type, place).quoting(line.trim(line.offsets(positions.clone()))).at(positions)
    }
}

/// As Fortran and spreadsheets print a number that is too large for its column.
pub(crate) fn is_stars(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte == b'*')
}

fn trimmed(value: Padded) -> Padded {
    let ink = ink_of(value.as_str());
    value.slice(ink.start, ink.end)
}

fn ink_of(text: &str) -> Range<usize> {
    let text = text.trim_end_matches(is_blank);
    text.len() - text.trim_start_matches(is_blank).len()..text.len()
}

fn without_zeros(digits: &[u8]) -> &[u8] {
    &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..]
}
