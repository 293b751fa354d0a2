//! Finds a record's lines, the record types that read them, and where on them its fields are.

use fanfold_mapping::{FieldType, Role, limits};

use super::assemble::{Assembler, Buffers};
use super::classify::Classifier;
use crate::cut::FieldReader;
use crate::fault::{Cause, Fault};
use crate::layout::Layout;
use crate::line::Line;
use crate::locate::{Located, locate};

impl Assembler<'_> {
    /// Finds the record types that read the record, its lines, and the flaws that those lines bring.
    #[inline]
    pub fn gather(&mut self, record_type: usize) {
        let (compiled, Buffers { places, faults, readers, located, .. }) =
            (&self.program.types[record_type], &mut *self.buffers);
        faults.clear();
        readers.clear();
        readers.push(record_type);
        places.clear();
        if located.is_some() {
            *located = None;
        }
        if compiled.is_simple && self.window.at(0).line.flaw.is_none() && !self.program.keeps_sources {
            places.push(0);
        } else {
            self.gather_general(record_type);
        }
    }

    #[inline(never)]
    fn gather_general(&mut self, record_type: usize) {
        let types = &self.program.types;
        if types[record_type].is_block {
            self.gather_block(record_type);
        }
        if types[record_type].tests_indent {
            self.state.indents[record_type] = Some(self.window.at(0).line.indent());
        }
        let classifier =
            Classifier { program: self.program, window: self.window, open: &self.state.open, batch: &self.state.batch };
        let Buffers { places, readers, .. } = &mut *self.buffers;
        readers.extend(types[record_type].siblings.iter().filter(|&&other| classifier.matches(other)));
        let longest = readers.iter().copied().max_by_key(|&reader| types[reader].lines).unwrap_or(record_type);
        match types[longest].lines {
            _ if types[record_type].is_block => {}
            1 => places.push(0),
            lines => places.extend(classifier.candidate(longest, 0).places().take(lines)),
        }
        let next = (1..places.len()).find(|&nth| !types[record_type].is_block && self.starts_next_record(longest, nth));
        let Buffers { places, faults, readers, value, .. } = &mut *self.buffers;
        places.truncate(next.unwrap_or(usize::MAX));
        for (nth, &place) in places.iter().enumerate() {
            let line = &self.window.at(place).line;
            if let Some(flaw) = &line.flaw {
                faults.push((nth, Fault::clone(flaw)));
            } else if let Some(Layout::Kept(layout)) = &self.program.layout {
                // Tried now, so that what depends on a line that cannot be written falls with it.
                value.clear();
                if layout.takes(record_type)
                    && let Err(fault) = layout.write(types, Some(record_type), nth, line, value)
                {
                    faults.push((nth, *fault));
                }
            }
        }
        if places.len() < types[longest].lines {
            let has = places.len() as u32;
            faults.push((0, Fault::new(next.map_or(Cause::MissingLines { has }, |_| Cause::NextRecord { has }))));
        }
        let has_drifted = places.iter().any(|&place| self.window.at(place).line.drift.is_some());
        let is_read = types[record_type].role != Role::Ignore || !types[record_type].printed_checks.is_empty();
        if is_read && (has_drifted || readers.iter().any(|&reader| types[reader].floats)) {
            self.locate(record_type);
        }
    }

    /// Whether the `nth` gathered line is a record of its own, which a count of lines would swallow.
    fn starts_next_record(&self, record_type: usize, nth: usize) -> bool {
        let (compiled, place) = (&self.program.types[record_type], self.buffers.places[nth]);
        let line = &self.window.at(place).line;
        // Lines of one record may be alike. Then the match, or a value of its own, shows that the line belongs.
        let proves = |field: &FieldReader| {
            let span = field.span.clone().filter(|span| field.nth == nth && !line.trimmed(span.clone()).is_empty());
            field.source.field_type != FieldType::Text && span.is_some_and(|span| field.reads(line, span))
        };
        let may_come = |other: usize| {
            self.classifier().is_available(other) || self.program.types[other].needs_open == Some(record_type)
        };
        !compiled.tested_lines[nth]
            && (0..self.program.types.len()).any(|other| may_come(other) && self.starts_row(other, place))
            && !compiled.fields.iter().any(proves)
    }

    #[inline(never)]
    fn locate(&mut self, record_type: usize) {
        let mut located = self.locate_on(&self.buffers.places);
        self.buffers.faults.append(&mut located.faults);
        self.state.batch.add_field_positions(
            located.positions(record_type, self.program.types[record_type].fields.len(), 0).into_iter(),
        );
        self.buffers.located = Some(located);
    }

    fn locate_on(&self, places: &[usize]) -> Located {
        let lines: Vec<&Line> = places.iter().map(|&place| &self.window.at(place).line).collect();
        locate(&self.program.types, &self.buffers.readers, &lines)
    }

    /// Its first line, and those up to its end that have a label or go on with a value. The others are read by
    /// themselves.
    fn gather_block(&mut self, record_type: usize) {
        let (classifier, most) = (self.classifier(), limits::BLOCK_LINES as usize);
        let candidate = classifier.candidate(record_type, 0);
        let within = candidate.places().take_while(|&place| place == 0 || !classifier.ends_block(record_type, place));
        let places: Vec<usize> = within.take(most + 1).collect();
        let located = self.locate_on(&places);
        let is_its_own = |nth: usize| {
            nth == 0 || located.covered(nth).next().is_some() || located.faults.iter().any(|(on, _)| *on == nth)
        };
        // After a blank line, one that nothing takes may start a block of some other kind, which has the same labels.
        let is_foreign = |&nth: &usize| {
            let is_blank = |nth: usize| self.window.at(places[nth]).line.is_blank();
            is_blank(nth - 1) && !is_blank(nth) && !is_its_own(nth) && !classifier.is_matched(places[nth])
        };
        let last = (0..places.len()).rfind(|&nth| is_its_own(nth)).unwrap_or(0);
        let foreign = (1..last).find(is_foreign).filter(|_| self.program.types[record_type].rejects_unmapped);
        let taken: Vec<usize> = (0..=last).filter(|&nth| is_its_own(nth) || foreign == Some(nth)).collect();
        if let Some(nth) = taken.iter().position(|&nth| foreign == Some(nth)) {
            self.buffers.faults.push((nth, Fault::new(Cause::ForeignLine)));
        }
        // With a match of its own, the block leaves its later labels to be rejects; with none, they would start
        // another.
        if places.len() > most && self.program.types[record_type].goes_by_labels {
            self.buffers.faults.push((0, Fault::new(Cause::BlockTooLong)));
        }
        self.buffers.places.extend(taken.iter().map(|&nth| places[nth]));
    }
}
