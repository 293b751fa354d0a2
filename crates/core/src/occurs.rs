//! Where the fields of one line are, when its record has groups that occur.
//!
//! A mapping gives positions as in the first occurrence of a line that has them all. Walking a
//! record's members from left to right keeps the shift from those to the line's own.

use std::ops::Range;

use fanfold_mapping::Stored;

use crate::fault::{Cause, Fault};
use crate::line::Line;
use crate::record_type::RecordType;
use crate::repetition::{Member, Repetition};

/// One occurrence of a group. The line's own record counts as the first.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub record_type: usize,
    /// The occurrence that it is in; the first is in itself.
    pub holder: usize,
    /// Which occurrence it is, from 1.
    pub number: u32,
    /// Where its fields start in `ranges`.
    first_field: usize,
}

/// One line's occurrences, in document order.
#[derive(Debug, Default)]
pub struct Expansion {
    pub occurrences: Vec<Occurrence>,
    /// The positions of each occurrence's fields in turn.
    pub ranges: Vec<Range<u32>>,
    pub gaps: Vec<Range<u32>>,
    /// Why the positions from some point on cannot be trusted.
    pub fault: Option<Fault>,
    count: (Vec<u8>, Vec<u8>),
}

/// What a line is laid out by.
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub types: &'a [RecordType],
    pub line: &'a Line,
    /// Whether the line has its full length, with no blanks trimmed from its end.
    pub is_whole: bool,
    /// Whether occurrences that are stored but yield no row are listed too.
    pub wants_unused: bool,
}

impl Expansion {
    pub fn lay_out(&mut self, walk: Walk, record_type: usize) {
        self.occurrences.clear();
        self.ranges.clear();
        self.gaps.clear();
        self.fault = None;
        self.add_occurrence(walk, Occurrence { record_type, holder: 0, number: 1, first_field: 0 }, 0, true);
    }

    pub fn range(&self, occurrence: usize, place: usize) -> Range<u32> {
        self.ranges[self.occurrences[occurrence].first_field + place].clone()
    }

    /// Takes the shift at the occurrence's start, and gives the one at its end.
    fn add_occurrence(&mut self, walk: Walk, occurrence: Occurrence, mut shift: i64, is_used: bool) -> i64 {
        let (record_type, own) = (&walk.types[occurrence.record_type], self.occurrences.len());
        self.occurrences.push(occurrence);
        self.ranges.resize(occurrence.first_field + record_type.fields.len(), 0..0);
        for member in record_type.repetition.iter().flat_map(|repetition| &repetition.members) {
            match member {
                Member::Field(place, range) => self.ranges[occurrence.first_field + place] = shifted(range, shift),
                Member::Gap(gap) => self.gaps.push(shifted(gap, shift)),
                Member::Group(group) => shift = self.add_group(walk, *group, own, shift, is_used),
            }
        }
        shift
    }

    fn add_group(&mut self, walk: Walk, record_type: usize, holder: usize, mut shift: i64, is_used: bool) -> i64 {
        let Some(group @ Repetition { occurs: Some(occurs), .. }) = &walk.types[record_type].repetition else {
            return shift;
        };
        let used = match group.counter {
            _ if !is_used => 0,
            Some(counter) => self.count(walk, counter, holder, occurs.times),
            None => occurs.times,
        };
        let stored = if occurs.stored == Stored::Used { used } else { occurs.times };
        let visited = if walk.wants_unused && !group.has_shrinking_groups { stored } else { used };
        let length = i64::from(occurs.length);
        for number in 1..=visited {
            let positions = shifted(&occurs.first(), shift);
            let is_blank = || {
                group.counter.is_none()
                    && group.skips_blanks
                    && !walk.line.has_ink(walk.line.offsets(positions.clone()))
            };
            let is_row = number <= used && !is_blank();
            if is_row || walk.wants_unused {
                shift = self.add_occurrence(
                    walk,
                    Occurrence { record_type, holder, number, first_field: self.ranges.len() },
                    shift,
                    is_row,
                );
            }
            let needed = if walk.is_whole { shifted(&occurs.first(), shift).end } else { positions.start + 1 };
            if is_row && group.counter.is_some() && walk.line.width() < needed {
                self.fault.get_or_insert(Fault::new(Cause::MissingOccurrence {
                    record_type: record_type as u16,
                    number,
                    used,
                }));
            }
            shift += length;
        }
        shift - length * i64::from(visited + occurs.times - stored)
    }

    /// How many occurrences a field says there are; none if it does not say.
    fn count(&mut self, walk: Walk, (record_type, place): (usize, usize), mut occurrence: usize, most: u32) -> u32 {
        while self.occurrences[occurrence].record_type != record_type {
            occurrence = self.occurrences[occurrence].holder;
        }
        let (field, range) = (&walk.types[record_type].fields[place], self.range(occurrence, place));
        let (text, spare) = &mut self.count;
        let count = field.read_alone(walk.line, range.clone(), text, spare).map(|digits| {
            str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).filter(|count| *count <= most)
        });
        count.and_then(|count| count.ok_or(Cause::Count { most })).unwrap_or_else(|cause| {
            self.fault.get_or_insert_with(|| field.fault(cause, record_type, place, walk.line, range));
            0
        })
    }
}

fn shifted(range: &Range<u32>, by: i64) -> Range<u32> {
    let moved = |position: u32| (i64::from(position) + by).max(0) as u32;
    moved(range.start)..moved(range.end)
}
