//! Spans that have drifted with their page, or that a long value has pushed right.

use std::ops::Range;

use fanfold_mapping::FieldType;

use super::found::{Found, Located};
use crate::fault::{Cause, Fault};
use crate::gaps::{gaps_between, text_in};
use crate::line::Line;
use crate::record_type::RecordType;

/// Words past its field's end that a value may have.
const WORDS: usize = 20;
/// Blanks between two columns that a field which pushes may have been given.
const GUTTER: u32 = 2;

/// A field's place in its record type, and its positions.
type Placed = (usize, Range<u32>);

pub fn locate(types: &[RecordType], record_type: usize, nth: usize, line: &Line, located: &mut Located) {
    let fields = &types[record_type].fields;
    let on_line = |place: usize| Some((place, fields[place].source.range_on(nth as u32 + 1)?));
    let mut spans: Vec<Placed> = (0..fields.len()).filter_map(on_line).collect();
    spans.sort_by_key(|(_, range)| range.start);
    // The ends of fields that may have come to lie inside a value.
    let mut unsure = Vec::new();
    if let Some(drift) = &line.drift {
        let sided: Vec<_> = spans.iter().map(|(place, range)| (range.clone(), fields[*place].source.side())).collect();
        for ((place, range), moved) in spans.iter_mut().zip(drift.spans(&sided)) {
            if moved.len() != range.len() {
                unsure.extend([(*place, moved.start), (*place, moved.end)]);
            }
            *range = moved;
        }
    }
    for pusher in 0..spans.len() {
        if fields[spans[pusher].0].source.pushes {
            let (place, own) = spans[pusher].clone();
            let (by, end) = (push_of(&types[record_type], line, &spans[pusher..]), own.end);
            if by.is_none() {
                located.faults.push((nth, Fault::new(Cause::UnclearPush).in_field(record_type, place).at(own)));
            }
            let by = by.unwrap_or(0);
            for (_, range) in spans.iter_mut().filter(|(_, range)| range.end >= end) {
                let start = if range.start >= end { range.start + by } else { range.start };
                *range = start..range.end + by;
            }
            unsure.push((place, end + by));
        }
    }
    if let Some(&(place, at)) = unsure.iter().find(|(_, at)| line.cuts_word(*at)) {
        located.faults.push((nth, Fault::new(Cause::CutsWord).in_field(record_type, place).at(at..at + 1)));
    }
    located.pieces.extend(spans.into_iter().map(|(place, range)| Found { field: (record_type, place), nth, range }));
}

/// The least that the first span's value can have pushed the others by, such that they read well. None if they
/// read as well further on, with other numbers.
fn push_of(record_type: &RecordType, line: &Line, spans: &[Placed]) -> Option<u32> {
    let own = &spans[0].1;
    let later: Vec<&Placed> = spans.iter().filter(|(_, range)| range.start >= own.end).collect();
    // What follows the next field that pushes cannot be judged yet.
    let judged = later.iter().position(|(place, _)| record_type.fields[*place].source.pushes).unwrap_or(later.len());
    let fits = |by: &u32| {
        let moved = |range: &Range<u32>| range.start + by..range.end + by;
        let reads = |(place, range): &&Placed| {
            let (field, range) = (&record_type.fields[*place], moved(range));
            let is_whole = !line.cuts_word(range.start) && !line.cuts_word(range.end);
            is_whole && (field.column.is_none() || field.reads(line, range))
        };
        let mut covered: Vec<Range<u32>> = later[..judged].iter().map(|(_, range)| moved(range)).collect();
        covered.push(0..own.end + by);
        covered.extend(later.get(judged).map(|(_, next)| next.start + by..line.width().max(next.start + by)));
        let is_covered = !record_type.rejects_unmapped || text_in(&gaps_between(covered), line).is_none();
        !line.cuts_word(own.end + by) && is_covered && later[..judged].iter().all(reads)
    };
    // A value that took every word to the line's end would leave nothing to misfit, whatever the line held.
    let leaves_a_value = |end: u32| later.is_empty() || (end..line.width()).any(|at| line.has_ink_at(at));
    let ends = (0..).zip(ends_past(line, own)).filter(|&(nth, end)| nth == 0 || leaves_a_value(end));
    let with_gutter = |end: u32| (end..=end + GUTTER).take_while(move |&at| at == end || !line.has_ink_at(at - 1));
    let mut pushes = ends.flat_map(|(_, end)| with_gutter(end)).map(|end| end - own.end).peekable();
    if pushes.peek().is_none() {
        return Some(0);
    }
    let mut fitting = std::iter::once(0).chain(pushes).filter(fits);
    let Some(least) = fitting.next() else { return Some(0) };
    let numbers = |by: u32| {
        let typed =
            later[..judged].iter().filter(|(place, _)| record_type.fields[*place].source.field_type != FieldType::Text);
        typed.map(move |(_, range)| line.trimmed(range.start + by..range.end + by))
    };
    let is_rival = |by: u32| numbers(by).any(|number| !number.is_empty()) && !numbers(by).eq(numbers(least));
    (!fitting.any(is_rival)).then_some(least)
}

/// Where the value that starts in a span may end beyond it: after any word that follows with just one blank between.
fn ends_past(line: &Line, span: &Range<u32>) -> Vec<u32> {
    let (mut ends, mut reach) = (Vec::new(), None);
    for word in line.words(line.offsets(span.start..line.width().max(span.start))).map(|word| line.positions(word)) {
        let goes_on = word.start < span.end || reach == Some(word.start - 1);
        if !goes_on || ends.len() == WORDS {
            break;
        }
        reach = Some(word.end);
        ends.extend(Some(word.end).filter(|end| *end > span.end));
    }
    ends
}
