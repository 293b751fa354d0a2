//! A run of lines and the rows read from them: columns of checked spans into one buffer.
//!
//! A batch stands alone. It starts with a copy of each record that was still open, so every row
//! finds its ancestors and its page in the same batch.

use std::ops::Range;

use fanfold_values::scan::PADDING;
use fanfold_values::{Decimal, Padded, Span};
use serde::{Deserialize, Serialize};

use crate::fault::Fault;

/// Stands for "none" in the `u32` links of lines and rows, of which there are too many for `Option`s.
pub(crate) const NONE: u32 = u32::MAX;

/// What became of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    /// It starts a data record.
    Row,
    /// It was read into a row that starts elsewhere: a part, a page, a later line, a repeated heading.
    Joined,
    Ignored,
    /// It is outside the section, or no record type wants it.
    LeftOut,
    Blank,
    Removed,
    Header,
    Rejected,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineEntry {
    pub number: u64,
    pub page: u64,
    pub starts_page: bool,
    pub fate: Fate,
    /// The record type that took it.
    pub record_type: Option<u16>,
    /// Which line of its record it is, from 0.
    pub nth: u16,
    pub overprints: u32,
    pub(crate) text: Span,
    /// The row that starts here, whatever its fate.
    pub(crate) row: u32,
    /// The rows that follow that one, for the groups that occur in the line.
    pub(crate) occurrences: u32,
    /// The first of its faults, which stand together.
    pub(crate) fault: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub record_type: u16,
    /// The index of its first line.
    pub index: u64,
    /// Its place in its record type's columns.
    pub(crate) slot: u32,
    pub(crate) parent: u32,
    /// Where in `page_rows` the page records in force are listed.
    pub(crate) pages: u32,
}

/// A printed total, and what the rows came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Total {
    /// The line being read when the total was settled: its own, or for a heading the last under it.
    pub settled_at: u64,
    pub number: u64,
    pub record_type: u16,
    pub place: u16,
    pub printed: Decimal,
    pub read: Option<Decimal>,
    pub agrees: bool,
    /// The numbers of the first and last line that it covers.
    pub lines: (u64, u64),
}

/// What a later line reveals about earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Amendment {
    pub(crate) lines: Range<u64>,
    pub(crate) change: Revision,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Revision {
    /// The lines of these record types are rejects after all.
    Reject { types: Range<usize>, fault: Fault },
    /// The final values of the record that starts at the first of the lines.
    Values { record_type: usize, values: Vec<Vec<u8>> },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// The index of the first line.
    pub first: u64,
    pub lines: Vec<LineEntry>,
    pub totals: Vec<Total>,
    #[serde(with = "serde_bytes")]
    pub(crate) text: Vec<u8>,
    pub(crate) rows: Vec<Row>,
    /// By record type, then column, then slot.
    pub(crate) columns: Vec<Vec<Vec<Span>>>,
    pub(crate) slots: Vec<u32>,
    pub(crate) page_rows: Vec<u32>,
    /// Each with its line's place in `lines`.
    pub(crate) faults: Vec<(u32, Fault)>,
    /// In a binary file: each line's bytes.
    pub(crate) raw: Vec<Span>,
    /// Where fields are not at their mapped positions: a line's place in `lines`, and where its fields start in
    /// `field_positions`.
    field_lists: Vec<(u32, u32)>,
    field_positions: Vec<Range<u32>>,
    /// For each later piece of a wrapped line: its place in `lines`, and the positions that earlier pieces took.
    pub(crate) wraps: Vec<(usize, u64)>,
    /// The records of a fixed-width output, and where each line's ends.
    #[serde(with = "serde_bytes")]
    pub(crate) written: Vec<u8>,
    pub(crate) written_ends: Vec<u32>,
    /// Bytes that writing the rows out may take, beyond the text.
    pub(crate) weight: usize,
}

impl Batch {
    /// Empties the batch, keeping its memory. `widths` has the number of columns of each record type.
    pub(crate) fn reset(&mut self, widths: &[usize], first: u64) {
        (self.first, self.weight) = (first, 0);
        self.lines.clear();
        self.totals.clear();
        self.text.clear();
        self.rows.clear();
        self.page_rows.clear();
        self.faults.clear();
        self.raw.clear();
        self.wraps.clear();
        self.field_lists.clear();
        self.field_positions.clear();
        self.written.clear();
        self.written_ends.clear();
        self.slots.clear();
        self.slots.resize(widths.len(), 0);
        self.columns.resize_with(widths.len(), Vec::new);
        for (columns, &width) in self.columns.iter_mut().zip(widths) {
            columns.resize_with(width, Vec::new);
            columns.iter_mut().for_each(Vec::clear);
        }
    }

    /// The index after the last line.
    pub fn end(&self) -> u64 {
        self.first + self.lines.len() as u64
    }

    /// Roughly the memory in use.
    #[inline]
    pub fn size(&self) -> usize {
        self.text.len()
            + self.weight
            + self.written.len()
            + self.field_positions.len() * size_of::<Range<u32>>()
            + self.lines.len() * size_of::<LineEntry>()
            + self.faults.len() * size_of::<Fault>()
    }

    pub(crate) fn pad(&mut self) {
        self.text.extend_from_slice(&[b' '; PADDING]);
    }

    #[inline]
    pub(crate) fn append(&mut self, bytes: &[u8]) -> Span {
        let start = self.text.len();
        self.text.extend_from_slice(bytes);
        Span::new(start..self.text.len())
    }

    /// Adds a row whose values are in its record type's columns already.
    #[inline]
    pub(crate) fn add_row(&mut self, record_type: usize, index: u64, parent: u32, pages: u32) -> u32 {
        self.rows.push(Row { record_type: record_type as u16, index, slot: self.slots[record_type], parent, pages });
        self.slots[record_type] += 1;
        self.rows.len() as u32 - 1
    }

    /// Adds rows with no parent for consecutive lines, and gives the first.
    pub(crate) fn add_rows(&mut self, record_type: usize, index: u64, count: usize) -> u32 {
        let (first, slot) = (self.rows.len() as u32, self.slots[record_type]);
        self.rows.extend((0..count as u32).map(|nth| Row {
            record_type: record_type as u16,
            index: index + u64::from(nth),
            slot: slot + nth,
            parent: NONE,
            pages: 0,
        }));
        self.slots[record_type] += count as u32;
        first
    }

    #[inline]
    pub(crate) fn cell(&mut self, row: u32, column: usize) -> &mut Span {
        let row = self.rows[row as usize];
        &mut self.columns[usize::from(row.record_type)][column][row.slot as usize]
    }

    /// A value, while the batch is still being filled.
    #[inline(always)]
    pub(crate) fn bytes(&self, row: u32, column: usize) -> &[u8] {
        let row = self.rows[row as usize];
        &self.text[self.columns[usize::from(row.record_type)][column][row.slot as usize].range()]
    }

    #[inline]
    pub fn padded(&self, span: Span) -> Padded<'_> {
        span.within(&self.text)
    }

    /// What the spans of a finished batch point into.
    pub fn text(&self) -> Padded<'_> {
        Padded::new(&self.text, self.text.len() - PADDING)
    }

    /// One of a row's own columns.
    pub fn value(&self, row: &Row, column: usize) -> Padded<'_> {
        self.padded(self.columns[usize::from(row.record_type)][column][row.slot as usize])
    }

    pub fn text_of(&self, line: &LineEntry) -> Padded<'_> {
        self.padded(line.text)
    }

    /// The record that starts on a line, even a rejected one.
    #[inline]
    pub fn row_of(&self, line: &LineEntry) -> Option<&Row> {
        self.rows.get(line.row as usize)
    }

    /// That record, then each occurrence in it.
    #[inline]
    pub fn rows_of(&self, line: &LineEntry) -> &[Row] {
        self.rows.get(line.row as usize..).and_then(|rows| rows.get(..=line.occurrences as usize)).unwrap_or_default()
    }

    pub fn parent_of(&self, row: &Row) -> Option<&Row> {
        self.rows.get(row.parent as usize)
    }

    /// The lines that start good data rows.
    #[inline]
    pub fn good_lines(&self) -> impl Iterator<Item = &LineEntry> {
        self.lines.iter().filter(|line| line.fate == Fate::Row)
    }

    /// The good data rows, in document order.
    #[inline]
    pub fn good_rows(&self) -> impl Iterator<Item = &Row> {
        self.good_lines().flat_map(|line| self.rows_of(line))
    }

    pub fn has_rejects(&self) -> bool {
        !self.faults.is_empty()
    }

    /// A rejected line's faults; the first is the one to report.
    pub fn faults_of(&self, line: &LineEntry) -> impl Iterator<Item = &Fault> {
        let faults = self.faults.get(line.fault as usize..).unwrap_or_default();
        faults.iter().take_while(move |(place, _)| *place == faults[0].0).map(|(_, fault)| fault)
    }

    pub(crate) fn reject_line(&mut self, place: usize, fault: Fault) {
        (self.lines[place].fate, self.lines[place].fault) = (Fate::Rejected, self.faults.len() as u32);
        self.faults.push((place as u32, fault));
    }

    /// In a binary file, the bytes of the line at a place in `lines`.
    pub fn bytes_of(&self, place: usize) -> &[u8] {
        self.raw.get(place).map_or(&[], |span| &self.text[span.range()])
    }

    /// Notes where the fields of the line being read are.
    pub(crate) fn add_field_positions(&mut self, positions: impl Iterator<Item = Range<u32>>) {
        self.field_lists.push((self.lines.len() as u32, self.field_positions.len() as u32));
        self.field_positions.extend(positions);
    }

    /// For a line whose fields are not at their mapped positions, where each field of each of its rows is. `place` is
    /// the line's in `lines`.
    pub fn field_positions(&self, place: usize) -> &[Range<u32>] {
        let Ok(list) = self.field_lists.binary_search_by_key(&(place as u32), |(line, _)| *line) else { return &[] };
        let end = self.field_lists.get(list + 1).map_or(self.field_positions.len(), |(_, start)| *start as usize);
        &self.field_positions[self.field_lists[list].1 as usize..end]
    }

    /// What a fixed-width output has for the line at a place in `lines`.
    pub fn fixed_record(&self, place: usize) -> &[u8] {
        let start = place.checked_sub(1).map_or(0, |before| self.written_ends[before]);
        &self.written[start as usize..self.written_ends[place] as usize]
    }

    /// The good records of a fixed-width output.
    pub fn fixed_records(&self) -> impl Iterator<Item = &[u8]> {
        let starts = std::iter::once(&0).chain(&self.written_ends);
        let records = starts.zip(&self.written_ends).map(|(&start, &end)| &self.written[start as usize..end as usize]);
        records.zip(&self.lines).filter(|(_, line)| line.fate != Fate::Rejected).map(|(record, _)| record)
    }

    /// Drops the lines from `index` on.
    pub fn truncate(&mut self, index: u64) {
        self.lines.truncate(index.saturating_sub(self.first) as usize);
        self.totals.retain(|total| total.settled_at < index);
    }

    pub(crate) fn amend(&mut self, amendment: &Amendment) {
        let within = |index: u64| (index.clamp(self.first, self.end()) - self.first) as usize;
        let places = within(amendment.lines.start)..within(amendment.lines.end);
        if places.is_empty() {
            return;
        }
        match &amendment.change {
            Revision::Reject { types, fault } => {
                for place in places {
                    let line = &self.lines[place];
                    if matches!(line.fate, Fate::Row | Fate::Joined)
                        && line.record_type.is_some_and(|record_type| types.contains(&record_type.into()))
                    {
                        self.reject_line(place, fault.clone());
                    }
                }
            }
            Revision::Values { record_type, values } => {
                let is_record =
                    |row: &Row| row.index == amendment.lines.start && usize::from(row.record_type) == *record_type;
                let Some(row) = self.rows.iter().position(is_record) else { return };
                for (column, value) in values.iter().enumerate() {
                    *self.cell(row as u32, column) = self.append(value);
                }
                self.pad();
            }
        }
    }
}
