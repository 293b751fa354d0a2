//! Fills one row: cuts each field, fills down, and looks for text that no field covers.

use std::ops::Range;

use fanfold_mapping::{Origin, limits};
use fanfold_values::Span;

use super::assemble::{Assembler, Buffers};
use super::pieces::RecordLines;
use crate::batch::LineEntry;
use crate::cut::{Cut, Piece, Source};
use crate::fault::{Cause, Fault};
use crate::gaps::{gaps_between, text_in};
use crate::line::Line;

impl Assembler<'_> {
    /// Adds a row of `record_type` from the gathered lines, and its faults to the record's.
    #[inline]
    pub fn cut(&mut self, record_type: usize, parent: u32, entry: &LineEntry) -> u32 {
        let compiled = &self.program.types[record_type];
        let is_located = self.buffers.located.is_some();
        if is_located {
            if compiled.rejects_unmapped {
                (0..self.buffers.places.len()).for_each(|nth| self.check_coverage(nth));
            }
        } else {
            if compiled.gaps.first().is_some_and(|gaps| gaps.hold_text(&self.window.at(0).line)) {
                self.check_coverage(0);
            }
            for (nth, gaps) in compiled.gaps.iter().enumerate().skip(1) {
                if self.buffers.places.get(nth).is_some_and(|&place| gaps.hold_text(&self.window.at(place).line)) {
                    self.check_coverage(nth);
                }
            }
        }
        if self.state.header.binding.is_some() {
            self.check_cells(record_type);
        }

        let (line, batch) = (&self.window.at(0).line, &mut self.state.batch);
        // Only other text than ASCII can be lacking in the output's encoding.
        let quick = compiled
            .quick
            .as_ref()
            .filter(|_| !is_located && (self.program.narrow_output.is_none() || line.is_plain()));
        let size = quick.and_then(|quick| {
            quick.cut(line, entry.text.range().start, &mut batch.text, &mut batch.columns[record_type])
        });
        let weight = compiled.weight + size.unwrap_or_else(|| self.cut_general(record_type, entry.page));
        let weight = weight + self.inherited_weight(record_type);
        let batch = &mut self.state.batch;
        batch.columns[record_type][compiled.own_columns..].iter_mut().for_each(|of_parts| of_parts.push(Span::NULL));
        // Fields may overlap, and a flat row repeats its ancestors, so the text's size is no measure of the output's.
        batch.weight += weight;
        self.buffers.weight = weight;

        let (index, pages) = (self.now(), self.state.page_list());
        if !self.buffers.faults.is_empty() {
            self.note_first_fault();
        }
        self.state.batch.add_row(record_type, index, parent, pages)
    }

    #[inline]
    pub fn inherited_weight(&self, record_type: usize) -> usize {
        let ancestors = self.state.open.len().min(self.program.types[record_type].depth);
        self.state.open[..ancestors].last().map_or(0, |parent| parent.weight)
    }

    /// Fills the record's own columns, whatever its fields and lines are like, and gives the values' lengths together.
    #[inline(never)]
    fn cut_general(&mut self, record_type: usize, page: u64) -> usize {
        let (doubt, slot) = (!self.buffers.faults.is_empty(), self.state.batch.slots[record_type] as usize);
        for &(fill, place) in &self.program.types[record_type].fill_stops {
            let cell = self.state.header.cell_of(record_type, place);
            if self.lines().pieces(record_type, place, cell, None).any(|piece| !piece.is_blank()) {
                self.state.fills[fill].forget();
            }
        }
        let mut size = 0;
        for (place, field) in self.program.types[record_type].fields.iter().enumerate() {
            let value =
                if size > limits::ROW_BYTES { Span::NULL } else { self.cut_field(record_type, place, page, doubt) };
            if let Some(column) = field.column {
                let column = &mut self.state.batch.columns[record_type][column];
                column.truncate(slot);
                column.push(value);
                size += value.len();
            }
        }
        if size > limits::ROW_BYTES {
            self.buffers.faults.push((0, Fault::new(Cause::RowTooLong)));
        }
        size
    }

    pub fn lines(&self) -> RecordLines<'_> {
        let Buffers { places, located, .. } = &*self.buffers;
        RecordLines { program: self.program, window: self.window, places, located: located.as_ref() }
    }

    /// A fault gives null, and joins the record's.
    fn cut_field(&mut self, record_type: usize, place: usize, page: u64, doubt: bool) -> Span {
        let field = &self.program.types[record_type].fields[place];
        let Buffers { places, faults, value: spare, expansion, occurrence, located, .. } = &mut *self.buffers;
        let lines = RecordLines { program: self.program, window: self.window, places, located: located.as_ref() };
        let cell = self.state.header.cell_of(record_type, place);
        let pieces = lines.pieces(record_type, place, cell, occurrence.map(|nth| expansion.range(nth, place)));
        let (first, text) = (lines.line(field.nth), &mut self.state.batch.text);

        let mut cut = match (field.source.origin(), field.column) {
            // A skip field gives no value, but its ends must not split a character.
            (_, None) => match pieces.clone().next() {
                Some(piece) => field.offsets(piece.line, &piece.range).map(|_| Cut::Value(Span::NULL)),
                None => Ok(Cut::Value(Span::NULL)),
            },
            (Some(Origin::File), _) if field.parses_origin() => {
                let name = Line::from_text(fanfold_protocol::name_of(self.file));
                field.read(
                    std::iter::once(Piece { line: &name, nth: 0, range: 0..name.width(), cell: None }),
                    text,
                    spare,
                )
            }
            (Some(origin), _) => {
                let occurrence = occurrence.map_or(1, |nth| expansion.occurrences[nth].number);
                Ok(Source { line: first, file: self.file, page, occurrence }.read(origin, text))
            }
            (None, _) => field.read(pieces.clone(), text, spare),
        };
        if let (Some(source), &Ok(Cut::Value(date))) = (field.year, &cut)
            && !date.is_null()
        {
            cut = self.state.give_year(self.program, record_type, source, date).and(cut);
        }
        let text = &mut self.state.batch.text;
        if let Some(fill) = field.fill {
            cut = self.state.fills[fill].apply(cut, first.number, doubt, text);
        }
        let value = cut.map(|cut| if let Cut::Value(value) = cut { value } else { Span::NULL }).and_then(|value| {
            match &self.program.narrow_output {
                _ if value.is_null() && field.source.required && field.column.is_some() => Err(Cause::Required),
                Some(encoding) => {
                    spare.clear();
                    encoding
                        .encode(&String::from_utf8_lossy(&text[value.range()]), spare)
                        .map(|()| value)
                        .map_err(Cause::Unwritable)
                }
                None => Ok(value),
            }
        });
        value.unwrap_or_else(|cause| {
            let (nth, fault) = match pieces.clone().next() {
                _ if field.parses_origin() => (0, Fault::new(Cause::FileName).in_field(record_type, place)),
                Some(piece) => (piece.nth, field.fault(cause, record_type, place, piece.line, piece.range)),
                None => field.fault_in_value(cause, record_type, place),
            };
            // A fault of the line's own is reported before one that it only inherits.
            let inherited =
                faults.iter().position(|(_, other)| other.follows().is_some()).filter(|_| fault.follows().is_none());
            faults.insert(inherited.unwrap_or(faults.len()), (nth.min(places.len() - 1), fault));
            Span::NULL
        })
    }

    /// Looks at a line that may have text in a gap, now counting what sibling parts and the
    /// alternatives of a match cover.
    #[cold]
    fn check_coverage(&mut self, nth: usize) {
        let Buffers { readers, places, located, faults, .. } = &*self.buffers;
        let covered = match located {
            Some(located) => located.covered(nth).collect(),
            None => {
                let fields = readers.iter().flat_map(|&reader| &self.program.types[reader].fields);
                fields.filter_map(|field| field.source.range_on(nth as u32 + 1)).collect()
            }
        };
        let line = &self.window.at(places[nth]).line;
        let is_known = |cause: &Cause| {
            matches!(
                cause,
                Cause::Unmapped | Cause::FewWords | Cause::ForeignLine | Cause::RepeatedLabel | Cause::CutsWord
            )
        };
        let known = faults.iter().any(|(on, fault)| *on == nth && is_known(&fault.cause));
        if let Some(text) = self.loose_text(readers, line, nth, covered).filter(|_| !known) {
            self.buffers.faults.push((nth, Fault::unmapped(line, text)));
        }
    }

    /// The first text on line `nth` of a record that is neither `covered` nor a label of its readers' matches.
    pub fn loose_text(
        &self,
        readers: &[usize],
        line: &Line,
        nth: usize,
        mut covered: Vec<Range<u32>>,
    ) -> Option<Range<usize>> {
        let mut labels = Vec::new();
        for &reader in readers {
            let candidate = self.classifier().candidate(reader, 0);
            self.program.types[reader].matcher.covers(nth, Some(&candidate), &mut labels);
        }
        let drifted = |label: Range<u32>| line.drifted(label.start)..line.drifted(label.start) + label.len() as u32;
        covered.extend(labels.into_iter().map(drifted));
        text_in(&gaps_between(covered), line)
    }
}
