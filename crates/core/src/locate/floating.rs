//! Fields that stand after a label, or are the nth word.

use std::ops::Range;

use fanfold_mapping::{Field, FieldType, Words};

use super::found::{Found, Located};
use crate::cut::FieldReader;
use crate::fault::{Cause, Fault};
use crate::label::{Label, labels_on, phrases};
use crate::line::Line;
use crate::record_type::RecordType;

/// After so many blanks, a capital letter is taken to start a label.
const WIDE_GAP: usize = 3;

/// One record's lines. All ranges here are offsets into their text.
struct Search<'a> {
    lines: &'a [&'a Line],
    /// By line.
    labels: Vec<Vec<(&'a Label, Range<usize>)>>,
    /// By line: the text of spans, and of values that go on from above. A floating value ends where one starts.
    taken: Vec<Vec<Range<usize>>>,
}

pub fn locate(types: &[RecordType], readers: &[usize], lines: &[&Line], located: &mut Located) {
    let of_type = |&record_type: &usize| {
        types[record_type].fields.iter().enumerate().map(move |(place, field)| ((record_type, place), field))
    };
    let fields: Vec<_> = readers.iter().flat_map(of_type).filter(|(_, field)| field.source.place.floats()).collect();
    if fields.is_empty() {
        return;
    }
    let known = fields.iter().filter_map(|(_, field)| field.after.as_ref());
    let mut search = Search {
        lines,
        labels: lines.iter().map(|line| labels_on(line, known.clone())).collect(),
        taken: (0..lines.len())
            .map(|nth| located.covered(nth).map(|range| lines[nth].offsets(range)).collect())
            .collect(),
    };
    let start_of = |&((record_type, place), field): &((usize, usize), &'_ FieldReader)| {
        let twins =
            types[record_type].fields[..place].iter().filter(|other| is_twin(&other.source, &field.source)).count();
        Some((search.start_of(field, twins)?, (record_type, place), &types[record_type].fields[place]))
    };
    let mut starts: Vec<_> = fields.iter().filter_map(start_of).collect();
    starts.sort_by_key(|((nth, _), ..)| *nth);

    let mut words_taken: Vec<(usize, Range<usize>, Words)> = Vec::new();
    for ((nth, label), id, field) in starts {
        let line = lines[nth];
        let (mut value, closer) = search.value_after(nth, &label, field);
        located.labels.extend([Some(label.clone()), closer].into_iter().flatten().map(|at| (nth, line.positions(at))));
        if let Some(words) = field.source.place.words() {
            let picked = pick(line, value.clone(), words);
            // Words that are counted from opposite ends meet only where one is missing.
            let meets = |picked: &Range<usize>, (on, other, others): &(usize, Range<usize>, Words)| {
                let is_opposite = words.last.or(others.last).is_none() && (words.first < 0) != (others.first < 0);
                *on == nth && is_opposite && !picked.is_empty() && picked == other
            };
            let Some(picked) = picked.filter(|picked| !words_taken.iter().any(|taken| meets(picked, taken))) else {
                let fault = Fault::new(Cause::FewWords).in_field(id.0, id.1);
                located
                    .faults
                    .push((nth, fault.at(line.positions(line.trim(value.clone()))).quoting(line.trim(value))));
                continue;
            };
            words_taken.push((nth, picked.clone(), words));
            value = picked;
        }
        located.pieces.push(Found { field: id, nth, range: line.positions(line.trim(value)) });
        for below in (nth + 1..lines.len()).take(field.source.lines as usize - 1) {
            let Some(more) = search.more_of(nth, &label, below) else { break };
            located.pieces.push(Found { field: id, nth: below, range: lines[below].positions(more.clone()) });
            search.taken[below].push(more);
        }
    }
    if types[readers[0]].is_block {
        located.faults.extend(search.label_left_over(&located.labels));
    }
}

impl Search<'_> {
    /// The line that a field is on, and its label there, which is empty if it has none. `twins` have that label first.
    fn start_of(&self, field: &FieldReader, twins: usize) -> Option<(usize, Range<usize>)> {
        let mut lines = field.nth..self.lines.len();
        if let Some(after) = &field.after {
            let all = lines.flat_map(|nth| self.labels[nth].iter().map(move |(label, at)| (nth, label, at)));
            return all.filter(|(_, label, _)| **label == after).nth(twins).map(|(nth, _, at)| (nth, at.clone()));
        }
        lines.find_map(|nth| {
            let (line, mut start) = (self.lines[nth], self.lines[nth].body().start);
            if let Some(before) = &field.before {
                let end = before.find_in(line, line.body()).next()?.start;
                start = self.taken[nth].iter().map(|span| span.end).filter(|at| *at <= end).fold(start, usize::max);
            }
            Some((nth, start..start))
        })
    }

    /// What lies between a label and the next thing, and the field's own `before` if that is the next.
    fn value_after(
        &self,
        nth: usize,
        label: &Range<usize>,
        field: &FieldReader,
    ) -> (Range<usize>, Option<Range<usize>>) {
        let line = self.lines[nth];
        let mut value = label.end..line.body().end;
        if field.after.is_none() && field.before.is_none() {
            return (value, None);
        }
        let closer = field.before.as_ref().and_then(|before| before.find_in(line, value.clone()).next());
        let labels = self.labels[nth].iter().map(|(_, at)| at);
        let starts = labels.chain(&self.taken[nth]).chain(&closer).map(|at| at.start);
        value.end = starts.filter(|start| *start >= value.start).fold(value.end, usize::min);
        // A label that the mapping lacks is left over, to be rejected, rather than read into the value before it.
        if closer.is_none() {
            let takes_any_text = field.source.field_type == FieldType::Text && field.source.place.words().is_none();
            let leads_into_label =
                |phrase: &Range<usize>| self.labels[nth].iter().any(|(_, at)| at.start == phrase.end + 1);
            let may_be_label = |[last, next]: &&[Range<usize>; 2]| {
                let is_set_off = next.start - last.end >= WIDE_GAP
                    && line.text().as_str()[next.start..].starts_with(char::is_uppercase);
                has_colon(line, next) || (takes_any_text && (is_set_off || leads_into_label(next)))
            };
            value.end = phrases(line, value.clone())
                .array_windows()
                .find(may_be_label)
                .map_or(value.end, |[_, next]| next.start);
        }
        (value, closer)
    }

    /// The text on a line below that goes on with the value after a label: indented from it, and short of the next.
    fn more_of(&self, nth: usize, label: &Range<usize>, below: usize) -> Option<Range<usize>> {
        let (above, line) = (self.lines[nth], self.lines[below]);
        let next = self.labels[nth].iter().map(|(_, at)| at.start).find(|start| *start >= label.end);
        let label = above.positions(label.clone());
        let room = line.offsets(label.start..next.map_or(line.width().max(label.start), |next| above.position(next)));
        let has_label = self.labels[below].iter().any(|(_, at)| at.start < room.end && room.start < at.end);
        let text = line.trim(room);
        let first = phrases(line, text.clone()).into_iter().next()?;
        let indent = line.position(text.start);
        let may_be_label = indent < label.end && has_colon(line, &first);
        let is_cut = line.cuts_word(line.position(text.end));
        (indent > label.start && !has_label && !may_be_label && !is_cut).then_some(text)
    }

    /// In a block, a label that comes again would start another, which nothing has parted from this one.
    fn label_left_over(&self, used: &[(usize, Range<u32>)]) -> Option<(usize, Fault)> {
        let mut all =
            self.labels.iter().enumerate().flat_map(|(nth, labels)| labels.iter().map(move |(_, at)| (nth, at)));
        let (nth, at) = all.find(|&(nth, at)| !used.contains(&(nth, self.lines[nth].positions(at.clone()))))?;
        Some((nth, Fault::new(Cause::RepeatedLabel).at(self.lines[nth].positions(at.clone())).quoting(at.clone())))
    }
}

/// Fields that would read the same value in the same way are for a label that comes twice.
fn is_twin(one: &Field, other: &Field) -> bool {
    (&one.place, one.line, one.field_type, &one.extract) == (&other.place, other.line, other.field_type, &other.extract)
}

fn has_colon(line: &Line, phrase: &Range<usize>) -> bool {
    line.words(phrase.clone()).any(|word| line.text().bytes()[word.end - 1] == b':')
}

/// None if there are too few. Where there are none at all the value is empty, as it is where a run of words has none.
fn pick(line: &Line, within: Range<usize>, Words { first, last }: Words) -> Option<Range<usize>> {
    let words: Vec<Range<usize>> = line.words(within.clone()).collect();
    let place = |word: i32| if word > 0 { i64::from(word) - 1 } else { words.len() as i64 + i64::from(word) };
    let (from, to) = (place(first), place(last.unwrap_or(first)));
    if words.is_empty() || from == to + 1 {
        return Some(within.start..within.start);
    }
    let word = |place: i64| words.get(usize::try_from(place).ok()?);
    (from <= to).then_some(word(from)?.start..word(to)?.end)
}
