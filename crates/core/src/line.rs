//! One decoded line, and the way from its positions to its text.
//!
//! The text is UTF-8, whatever the file's encoding. Only the characters that do not take one byte and one position are
//! listed, so on most lines a position is an offset. *Ink* is whatever is not blank. It is kept as a bit for each byte,
//! so trimming a field takes a few instructions. A line is written and then sealed, which pads it and marks its ink.
//! Reading one that is not sealed gives the last line's length and ink.

use std::ops::Range;
use std::sync::Arc;

use fanfold_mapping::Positions;
use fanfold_values::scan::{self, PADDING};
use fanfold_values::{Padded, is_blank};

use crate::drift::Drift;
use crate::fault::{Cause, Fault};

/// The blanks that take several bytes.
const LONG_BLANKS: [&str; 2] = ["\u{A0}", "\u{3000}"];
/// The most room that a line keeps from a longer one before it, since lines are cloned.
const KEPT_BYTES: usize = 320;

/// What `input` makes of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    #[default]
    Body,
    Removed,
    Header,
}

/// A character that does not take one byte of text and one position. Most lines have none.
#[derive(Clone, Copy, Debug)]
struct Irregular {
    position: u32,
    offset: u32,
    width: u8,
    len: u8,
}

/// A character and the positions that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph {
    pub character: char,
    pub position: u32,
    pub width: u32,
}

/// A value of a delimited line, by offsets into the text, less any quotes around it.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub text: Range<usize>,
    /// Whether a quote in it is written twice.
    pub is_quoted: bool,
}

/// A buffer that a [`LineReader`](crate::LineReader) fills again and again. Positions are 0-based.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// Lines before this one, after wrapping and adding.
    pub index: u64,
    /// As an editor numbers it, or the record's number; 0 for a line that `add_lines` added.
    pub number: u64,
    pub standing: Standing,
    /// For a later piece of a wrapped line: the positions that earlier pieces took.
    pub wrapped_at: u64,
    /// Whether it ends with EBCDIC's new line, or has no end and the line above does.
    pub(crate) has_new_line: bool,
    /// Whether a form feed or printer control starts a page here.
    pub starts_page: bool,
    /// Lines that were printed over this one.
    pub overprints: u32,
    /// The first reason why the line cannot be trusted.
    pub flaw: Option<Box<Fault>>,
    pub(crate) control: u32,
    pub(crate) text: Vec<u8>,
    pub(crate) width: u32,
    /// In a binary file: the record's bytes, one for each position.
    pub(crate) raw: Vec<u8>,
    pub(crate) cells: Vec<Cell>,
    /// How far its page's columns stand from the mapping's.
    pub(crate) drift: Option<Arc<Drift>>,
    /// Whether it has drifted or has borders, so that its bytes alone no longer say what is where.
    pub(crate) is_adjusted: bool,
    len: usize,
    irregular: Vec<Irregular>,
    /// A bit for each byte of text that is not blank.
    ink: Vec<u8>,
}

impl Line {
    /// Bits of ink that one unaligned read is sure to give.
    pub(crate) const WORD: usize = 56;

    /// A line whose positions count characters.
    pub fn from_text(text: &str) -> Self {
        let mut line = Self::default();
        text.chars().for_each(|character| line.push(character, 1));
        line.seal();
        line
    }

    #[inline]
    pub(crate) fn clear_text(&mut self) {
        self.text.clear();
        self.irregular.clear();
        self.width = 0;
    }

    /// Makes the printable ASCII at the start of `source` this line's whole text, and gives its length.
    #[inline(always)]
    pub(crate) fn set_printable_start(&mut self, source: &[u8]) -> usize {
        self.irregular.clear();
        match scan::copy_and_mark_printable(source, &mut self.text, &mut self.ink) {
            Some(len) if len + PADDING <= self.text.len() && self.text.len() <= KEPT_BYTES => self.len = len,
            _ => self.make_room_for(source),
        }
        (self.width, self.standing) = (self.len as u32, Standing::Body);
        (self.wrapped_at, self.overprints, self.control, self.flaw) = (0, 0, 0, None);
        self.len
    }

    #[inline(never)]
    fn make_room_for(&mut self, source: &[u8]) {
        self.text.clear();
        self.text.extend_from_slice(&source[..scan::printable_prefix(source)]);
        self.seal();
    }

    pub(crate) fn push(&mut self, character: char, width: u32) {
        if width != 1 || !character.is_ascii() {
            let (offset, len) = (self.text.len() as u32, character.len_utf8() as u8);
            self.irregular.push(Irregular { position: self.width, offset, width: width as u8, len });
        }
        self.append(character);
        self.width += width;
    }

    /// Adds to the text alone.
    #[inline]
    pub(crate) fn append(&mut self, character: char) {
        let mut bytes = [0; 4];
        let end = self.text.len() + character.encode_utf8(&mut bytes).len();
        self.text.extend_from_slice(&bytes);
        self.text.truncate(end);
    }

    /// Positions that hold no text: a shift sequence, where positions count bytes.
    pub(crate) fn push_nothing(&mut self, width: u32) {
        self.irregular.push(Irregular {
            position: self.width,
            offset: self.text.len() as u32,
            width: width as u8,
            len: 0,
        });
        self.width += width;
    }

    pub(crate) fn push_blanks(&mut self, count: u32) {
        self.text.resize(self.text.len() + count as usize, b' ');
        self.width += count;
    }

    /// Notes a flaw in the `width` positions that come next.
    pub(crate) fn mark_flaw(&mut self, cause: Cause, width: u32) {
        self.flaw.get_or_insert_with(|| Box::new(Fault::new(cause).at(self.width..self.width + width)));
    }

    /// Ends the writing; only now may the line be read.
    #[inline]
    pub(crate) fn seal(&mut self) {
        self.len = self.text.len();
        self.text.extend_from_slice(&[b' '; PADDING]);
        scan::mark_ink(&self.text[..(self.len + 1).next_multiple_of(16)], &mut self.ink);
        for place in 0..self.irregular.len() {
            let Irregular { offset, len, .. } = self.irregular[place];
            if len > 0 {
                self.blank_out(offset as usize);
            }
        }
    }

    /// In a sealed line, takes the ink from the character at an offset if it is a blank.
    pub(crate) fn blank_out(&mut self, offset: usize) {
        if let Some(blank) = LONG_BLANKS.iter().find(|blank| self.text[offset..].starts_with(blank.as_bytes())) {
            self.take_ink(offset..offset + blank.len());
        }
    }

    /// In a sealed line, makes some of the text count as blank.
    pub(crate) fn take_ink(&mut self, offsets: Range<usize>) {
        offsets.for_each(|at| self.ink[at / 8] &= !(1 << (at % 8)));
    }

    /// Takes up the writing again.
    pub(crate) fn unseal(&mut self) {
        self.text.truncate(self.len);
    }

    /// In a binary file, the bytes at some positions; fewer past the record's end.
    pub fn bytes(&self, positions: Range<u32>) -> &[u8] {
        let within = |position: u32| self.raw.len().min(position as usize);
        &self.raw[within(positions.start)..within(positions.end)]
    }

    /// In a delimited file, how many values the line has.
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// A delimited value less its blanks, with any quotes inside it still doubled.
    pub fn cell(&self, number: usize) -> &str {
        self.trimmed(self.cell_positions(number))
    }

    pub fn cell_positions(&self, number: usize) -> Range<u32> {
        self.cells
            .get(number)
            .map_or(self.width..self.width, |cell| self.position(cell.text.start)..self.position(cell.text.end))
    }

    /// Appends a delimited value as it is meant.
    pub(crate) fn copy_cell(&self, number: usize, trims: bool, out: &mut Vec<u8>) {
        let Some(Cell { text, is_quoted }) = self.cells.get(number) else { return };
        let mut bytes = self.text[if trims { self.trim(text.clone()) } else { text.clone() }].iter();
        if !is_quoted {
            return out.extend_from_slice(bytes.as_slice());
        }
        while let Some(&byte) = bytes.next() {
            out.push(byte);
            if byte == b'"' {
                bytes.next();
            }
        }
    }

    /// Positions at the start that hold printer control.
    pub fn control(&self) -> u32 {
        self.control
    }

    /// Positions in the line.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    #[inline]
    pub fn text(&self) -> Padded<'_> {
        Padded::new(&self.text, self.len)
    }

    /// Whether every character takes one byte of text and one position, and is read where it stands.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.irregular.is_empty() & !self.is_adjusted
    }

    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        if self.control == 0 && self.cells.is_empty() {
            return !self.has_ink(0..self.len);
        }
        self.has_only_blank_values()
    }

    #[inline(never)]
    fn has_only_blank_values(&self) -> bool {
        if !self.cells.is_empty() {
            return self.cells.iter().all(|cell| !self.has_ink(cell.text.clone()));
        }
        !self.has_ink(self.offset(self.control).unwrap_or(0)..self.len)
    }

    #[inline(always)]
    pub(crate) fn has_ink(&self, offsets: Range<usize>) -> bool {
        self.ink_word(offsets.start, offsets.len().min(Self::WORD)) != 0
            || (offsets.len() > Self::WORD && !self.trim_long(offsets).is_empty())
    }

    #[inline(always)]
    pub(crate) fn ink_word(&self, at: usize, len: usize) -> u64 {
        let word = u64::from_le_bytes(self.ink[at / 8..at / 8 + 8].try_into().expect("the slice has eight bytes"));
        (word >> (at % 8)) & ((1 << len) - 1)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.width <= self.control
    }

    /// Where in the text a position starts; past the line's end, its end. A position inside a
    /// character gives that character's start as an error.
    #[inline]
    pub(crate) fn offset(&self, position: u32) -> Result<usize, usize> {
        if self.irregular.is_empty() { Ok((position as usize).min(self.len)) } else { self.irregular_offset(position) }
    }

    #[inline(never)]
    fn irregular_offset(&self, position: u32) -> Result<usize, usize> {
        let passed =
            self.irregular.partition_point(|wide| position > 0 && wide.position + u32::from(wide.width) <= position);
        if let Some(split) = self.irregular.get(passed).filter(|wide| wide.position < position) {
            return Err(split.offset as usize);
        }
        let offset = self.irregular[..passed].last().map_or(position, |wide| {
            wide.offset + u32::from(wide.len) + (position - wide.position - u32::from(wide.width))
        });
        Ok((offset as usize).min(self.len))
    }

    /// The position at which an offset into the text stands.
    pub fn position(&self, offset: usize) -> u32 {
        let passed = self.irregular.partition_point(|wide| (wide.offset as usize) < offset);
        self.irregular[..passed].last().map_or(offset as u32, |wide| {
            wide.position + u32::from(wide.width) + (offset as u32).saturating_sub(wide.offset + u32::from(wide.len))
        })
    }

    /// The text of some positions; a character that straddles an end goes with what follows it.
    #[inline(always)]
    pub(crate) fn offsets(&self, positions: Range<u32>) -> Range<usize> {
        let offset = |position| self.offset(position).unwrap_or_else(|start| start);
        offset(positions.start)..offset(positions.end)
    }

    /// The text of some positions, less the blanks at its ends.
    pub fn trimmed(&self, positions: Range<u32>) -> &str {
        let ink = self.trimmed_offsets(positions);
        self.text().slice(ink.start, ink.end).as_str()
    }

    /// Where that is in the line's text.
    pub fn trimmed_offsets(&self, positions: Range<u32>) -> Range<usize> {
        self.trim(self.offsets(positions))
    }

    /// From the first byte in `offsets` that is not blank to the last.
    #[inline(always)]
    pub(crate) fn trim(&self, offsets: Range<usize>) -> Range<usize> {
        if offsets.len() <= Self::WORD { self.trim_word(offsets.start, offsets.len()) } else { self.trim_long(offsets) }
    }

    #[inline(always)]
    pub(crate) fn trim_word(&self, at: usize, len: usize) -> Range<usize> {
        let ink = self.ink_word(at, len);
        // The extra bits spare both counts their test for zero.
        let end = (ink << 1 | 1).ilog2() as usize;
        at + (ink | 1 << end).trailing_zeros() as usize..at + end
    }

    #[inline(never)]
    fn trim_long(&self, offsets: Range<usize>) -> Range<usize> {
        let (mut first, mut last) = (offsets.start..offsets.start, offsets.end..offsets.end);
        let mut rest = offsets.clone();
        while first.is_empty() && !rest.is_empty() {
            let len = rest.len().min(Self::WORD);
            (first, rest.start) = (self.trim_word(rest.start, len), rest.start + len);
        }
        if first.is_empty() {
            return offsets.start..offsets.start;
        }
        while last.is_empty() && !rest.is_empty() {
            let len = rest.len().min(Self::WORD);
            (last, rest.end) = (self.trim_word(rest.end - len, len), rest.end - len);
        }
        first.start..if last.is_empty() { first.end } else { last.end }
    }

    /// The offsets of each run of ink within `offsets`.
    pub(crate) fn words(&self, mut offsets: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let start = offsets.find(|&at| self.has_ink(at..at + 1))?;
            let limit = offsets.end;
            Some(start..offsets.find(|&at| !self.has_ink(at..at + 1)).unwrap_or(limit))
        })
    }

    /// The offsets of all the text, less any printer control.
    pub(crate) fn body(&self) -> Range<usize> {
        self.offsets(self.control..self.control).start..self.len
    }

    pub(crate) fn positions(&self, offsets: Range<usize>) -> Range<u32> {
        self.position(offsets.start)..self.position(offsets.end)
    }

    pub(crate) fn has_ink_at(&self, position: u32) -> bool {
        self.has_ink(self.offsets(position..position.saturating_add(1)))
    }

    /// Whether a boundary has ink on both sides.
    pub(crate) fn cuts_word(&self, boundary: u32) -> bool {
        let at = self.offsets(boundary..boundary).start;
        boundary > self.control && at > 0 && at < self.len && self.ink_word(at - 1, 2) == 0b11
    }

    /// The first position with ink.
    pub(crate) fn indent(&self) -> u32 {
        self.position(self.trim(self.body()).start)
    }

    /// Where a position of the mapping is on this line.
    #[inline]
    pub(crate) fn drifted(&self, position: u32) -> u32 {
        self.drift.as_ref().map_or(position, |drift| drift.position(position))
    }

    /// The characters from the one at `position` on.
    pub fn glyphs(&self, position: u32) -> impl Iterator<Item = Glyph> {
        let start = self.offsets(position..position).start;
        let passed = self.irregular.partition_point(|wide| (wide.offset as usize) < start);
        let mut irregular = self.irregular[passed..].iter().peekable();
        let mut position = self.position(start);
        self.text().slice(start, self.len).as_str().char_indices().map(move |(offset, character)| {
            let mut width = 1;
            while let Some(wide) = irregular.next_if(|wide| wide.offset as usize == start + offset) {
                if wide.len == 0 {
                    position += u32::from(wide.width);
                } else {
                    width = wide.width.into();
                }
            }
            position += width;
            Glyph { character, position: position - width, width }
        })
    }
}

impl Glyph {
    pub fn is_blank(self) -> bool {
        is_blank(self.character)
    }
}

/// Positions that a character of `bytes` source bytes takes.
#[inline]
pub(crate) fn width_of(character: char, bytes: usize, unit: Positions) -> u32 {
    match unit {
        Positions::Characters => 1,
        Positions::Bytes => bytes as u32,
        // Fonts give the half-width voicing marks a cell, though Unicode calls them combining.
        Positions::Cells if matches!(character, '\u{FF9E}' | '\u{FF9F}' | '\u{AD}') => 1,
        Positions::Cells => unicode_width::UnicodeWidthChar::width(character).unwrap_or(1) as u32,
    }
}
