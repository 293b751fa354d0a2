//! Fills one row: cuts each field, fills down, and looks for text that no field covers.

use std::sync::LazyLock;

use super::assemble::{Assembler, Buffers};
use crate::batch::{LineEntry, Span};
use crate::cut::{Cut, FieldReader, Source, gaps_between, text_in};
use crate::fault::{Cause, Fault};
use crate::line::Line;

/// Stands for the lines that a record lacks at the end of a file.
static MISSING_LINE: LazyLock<Line> = LazyLock::new(|| Line::from_text(""));

/// The value that a blank will repeat.
#[derive(Clone, Debug, Default)]
pub struct Filled {
    value: Vec<u8>,
    /// The rejected line that may have held a newer value.
    spoiled_by: Option<u64>,
}

impl Filled {
    pub fn forget(&mut self) {
        self.value.clear();
        self.spoiled_by = None;
    }

    pub fn spoil(&mut self, line: u64) {
        self.spoiled_by = Some(line);
    }

    /// `doubt` says that the positions of line `number` cannot be trusted.
    fn apply(&mut self, cut: Result<Cut, Cause>, number: u64, doubt: bool, text: &mut Vec<u8>) -> Result<Cut, Cause> {
        match &cut {
            Ok(Cut::Blank) => {
                let start = text.len();
                text.extend_from_slice(&self.value);
                return self
                    .spoiled_by
                    .map_or(Ok(Cut::Value(Span::new(start..text.len()))), |line| Err(Cause::Because { line }));
            }
            Ok(Cut::Value(value)) if !doubt => {
                self.forget();
                self.value.extend_from_slice(&text[value.range()]);
            }
            _ => self.spoil(number),
        }
        cut
    }
}

impl Assembler<'_> {
    /// Adds a row of `kind` from the gathered lines, and its faults to the record's.
    #[inline]
    pub fn cut(&mut self, kind: usize, parent: u32, entry: &LineEntry) -> u32 {
        let program = &self.program.kinds[kind];
        for nth in 0..program.gaps.len().min(self.buffers.places.len()) {
            if text_in(&program.gaps[nth], &self.window.at(self.buffers.places[nth]).line).is_some() {
                self.check_coverage(nth);
            }
        }

        let batch = &mut self.state.batch;
        let Buffers { places, faults, value: spare, .. } = &mut *self.buffers;
        let first = (&self.window.at(0).line, entry.text.range().start);
        let several: Vec<(&Line, usize)>;
        let lines = if program.lines == 1 {
            std::slice::from_ref(&first)
        } else {
            let line = |nth: usize| places.get(nth).map_or(&*MISSING_LINE, |&place| &self.window.at(place).line);
            let later = (1..program.lines).map(|nth| (line(nth), batch.append(line(nth).text().bytes()).range().start));
            several = std::iter::once(first).chain(later).collect();
            &several
        };
        let source = Source { lines, file: self.file, page: entry.page };
        let doubt = !faults.is_empty();
        let has_wide_text = lines.iter().any(|(line, _)| !line.is_plain());
        let narrow_output = self.program.narrow_output.as_ref();

        let columns = &mut batch.columns[kind];
        let (mut filled, mut weight) = (0, program.weight);
        for (place, field) in program.fields.iter().enumerate() {
            let mut refuse = |cause| note_fault(faults, field, cause, (kind, place), lines);
            let Some(column) = field.column else {
                if has_wide_text && let Err(cause) = field.offsets(lines[field.nth].0) {
                    refuse(cause);
                }
                continue;
            };
            let mut cut = field.read(&source, &mut batch.text, spare);
            if let Some(fill) = field.fill {
                cut = self.state.fills[fill].apply(cut, lines[field.nth].0.number, doubt, &mut batch.text);
            }
            let value = match cut {
                Ok(Cut::Value(value)) if !field.source.required || !value.is_null() => value,
                Ok(Cut::Blank) if !field.source.required => Span::NULL,
                unusable => {
                    refuse(unusable.err().unwrap_or(Cause::Required));
                    Span::NULL
                }
            };
            if let Some(encoding) = narrow_output
                && !batch.text[value.range()].is_ascii()
            {
                spare.clear();
                if let Err(character) = encoding.encode(&String::from_utf8_lossy(&batch.text[value.range()]), spare) {
                    refuse(Cause::Unwritable(character));
                }
            }
            columns[column].push(value);
            weight += value.range().len();
            filled += 1;
        }
        columns[filled..].iter_mut().for_each(|of_parts| of_parts.push(Span::NULL));
        // Fields may overlap, and a flat row repeats its ancestors, so the text's size is no measure of the output's.
        batch.weight += weight + self.state.open[..program.depth].iter().map(|open| open.weight).sum::<usize>();
        self.buffers.weight = weight;

        let (index, pages) = (self.now(), self.state.page_list());
        if !self.buffers.faults.is_empty() {
            self.note_first_fault();
        }
        self.state.batch.add_row(kind, index, parent, pages)
    }

    /// Looks again at a line with text in a gap, now counting what sibling parts and the
    /// alternatives of a match cover.
    #[cold]
    fn check_coverage(&mut self, nth: usize) {
        let mut covered = Vec::new();
        for &reader in &self.buffers.readers {
            let kind = &self.program.kinds[reader];
            covered.extend(kind.fields.iter().filter_map(|field| field.source.range_on(nth as u32 + 1)));
            kind.matcher.covers(nth, Some(&self.classifier().candidate(reader, 0)), &mut covered);
        }
        let line = &self.window.at(self.buffers.places[nth]).line;
        let known = self.buffers.faults.iter().any(|(on, fault)| *on == nth && fault.cause == Cause::Unmapped);
        if let Some(text) = text_in(&gaps_between(covered), line).filter(|_| !known) {
            let fault =
                Fault::new(Cause::Unmapped).at(line.position(text.start)..line.position(text.end)).quoting(text);
            self.buffers.faults.push((nth, fault));
        }
    }
}

#[cold]
fn note_fault(
    faults: &mut Vec<(usize, Fault)>,
    field: &FieldReader,
    cause: Cause,
    (kind, place): (usize, usize),
    lines: &[(&Line, usize)],
) {
    let fault = field.fault(cause, kind, place, lines[field.nth].0);
    // A fault of the line's own is reported before one that it only inherits.
    let inherited =
        faults.iter().position(|(_, other)| other.follows().is_some()).filter(|_| fault.follows().is_none());
    faults.insert(inherited.unwrap_or(faults.len()), (field.nth, fault));
}
