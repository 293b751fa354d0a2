//! Cutting a record into fields. A boundary is the number of positions to its left, and `line` is
//! the 1-based line of the record.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::field::{Field, Unnamed};
use crate::field_type::FieldType;
use crate::limits;
use crate::record::Record;

impl Record {
    /// Every place on the line where a field starts or ends, in order.
    pub fn boundaries(&self, line: u32) -> Vec<u32> {
        let mut all: Vec<u32> = self.ranges(line).flat_map(|(_, range)| [range.start, range.end]).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The narrowest field over a position.
    pub fn field_at(&self, line: u32, position: u32) -> Option<usize> {
        self.span_at(line, position).map(|(place, _)| place)
    }

    fn span_at(&self, line: u32, position: u32) -> Option<(usize, Range<u32>)> {
        self.ranges(line).filter(|(_, range)| range.contains(&position)).min_by_key(|(_, range)| range.len())
    }

    /// Splits the field at `boundary`, or makes one of the free positions before it. Gives the
    /// fields whose text has changed.
    pub fn add_boundary(&mut self, line: u32, boundary: u32) -> Vec<usize> {
        if boundary == 0 || self.boundaries(line).contains(&boundary) {
            return Vec::new();
        }
        let Some((place, whole)) = self.span_at(line, boundary) else {
            let start = self.boundaries(line).into_iter().rfind(|&other| other < boundary).unwrap_or(0);
            return vec![self.insert_field(self.new_field(line, start..boundary))];
        };
        let right = Field { skip: self.fields[place].skip, ..self.new_field(line, boundary..whole.end) };
        self.resize(place, whole.start..boundary);
        self.fields.insert(place + 1, right);
        vec![place, place + 1]
    }

    /// Moves a boundary as far towards `to` as leaves each field a position, and gives where it ends up.
    pub fn move_boundary(&mut self, line: u32, from: u32, to: u32) -> u32 {
        let all = self.boundaries(line);
        let ends_at = |boundary: u32| self.ranges(line).any(|(_, range)| range == (boundary..from));
        let starts_at = |boundary: u32| self.ranges(line).any(|(_, range)| range == (from..boundary));
        let least = all.iter().rfind(|&&other| other < from).map_or(0, |&other| other + u32::from(ends_at(other)));
        let most = all
            .iter()
            .find(|&&other| other > from)
            .map_or(limits::POSITION, |&other| other - u32::from(starts_at(other)));
        let to = to.clamp(least, most.max(least));
        let moved = |edge: u32| if edge == from { to } else { edge };
        for (place, range) in self.ranges(line).collect::<Vec<_>>() {
            self.fields[place].set_range(moved(range.start)..moved(range.end));
        }
        to
    }

    /// Joins the fields on either side of a boundary, and gives the joined one. With a field on one
    /// side only, nothing changes.
    pub fn remove_boundary(&mut self, line: u32, boundary: u32) -> Option<usize> {
        let neighbour = |edge: fn(&Range<u32>) -> u32, other_side: &dyn Fn(u32) -> bool| {
            let on_that_side = self.ranges(line).filter(|(_, range)| other_side(edge(range)));
            on_that_side.min_by_key(|(_, range)| (edge(range).abs_diff(boundary), range.len()))
        };
        let (left, left_range) = neighbour(|range| range.end, &|end| end <= boundary)?;
        let (right, right_range) = neighbour(|range| range.start, &|start| start >= boundary)?;
        let (kept, gone) = if self.fields[left].skip { (right, left) } else { (left, right) };
        self.resize(kept, left_range.start..right_range.end);
        self.fields.remove(gone);
        Some(kept - usize::from(gone < kept))
    }

    /// Makes a field of `range`, which other fields give up, and gives its place.
    pub fn make_field(&mut self, line: u32, range: Range<u32>) -> usize {
        if let Some(place) = self.fields.iter().position(|field| field.range_on(line).as_ref() == Some(&range)) {
            self.fields[place].skip = false;
            return place;
        }
        let overlapped: Vec<_> =
            self.ranges(line).filter(|(_, other)| other.start < range.end && range.start < other.end).collect();
        for (place, other) in overlapped.into_iter().rev() {
            match (other.start < range.start, range.end < other.end) {
                (false, false) => drop(self.fields.remove(place)),
                (true, false) => self.resize(place, other.start..range.start),
                (false, true) => self.resize(place, range.end..other.end),
                (true, true) => {
                    self.add_boundary(line, range.end);
                    self.resize(place, other.start..range.start);
                }
            }
        }
        self.insert_field(self.new_field(line, range))
    }

    /// Takes a column away. Its text stays covered, by a `skip` field, unless other fields cover it
    /// or it was a `skip` field already.
    pub fn remove_field(&mut self, place: usize) {
        let Some(field) = self.fields.get(place) else { return };
        let mut others: Vec<_> =
            self.ranges(field.line).filter(|(other, _)| *other != place).map(|(_, range)| range).collect();
        others.sort_by_key(|range| range.start);
        let is_covered = |range: Range<u32>| {
            let extend =
                |reach: u32, other: &Range<u32>| if other.start <= reach { reach.max(other.end) } else { reach };
            others.iter().fold(range.start, extend) >= range.end
        };
        let needs_no_cover = field.range().map_or(!field.place.floats(), is_covered);
        if field.skip || needs_no_cover {
            self.fields.remove(place);
        } else {
            self.fields[place] = Field { skip: true, check: None, tolerance: None, ..field.clone() };
        }
    }

    /// Replaces the line's fields with touching ones of these widths, and gives those that are new or have other text.
    /// One that stays where it was keeps its settings, and one that keeps most of its positions its name.
    pub fn set_widths(&mut self, line: u32, widths: &[u32]) -> Vec<usize> {
        let ranges: Vec<Range<u32>> =
            widths.iter().scan(0, |end, width| Some(std::mem::replace(end, *end + width)..*end)).collect();
        let before: Vec<Range<u32>> = self.ranges(line).map(|(_, range)| range).collect();
        let is_mostly = |old: &Range<u32>, new: &Range<u32>| {
            let shared = old.end.min(new.end).saturating_sub(old.start.max(new.start)) as usize;
            shared * 2 > old.len().max(new.len())
        };
        let mut free = ranges.clone();
        self.fields.retain_mut(|field| {
            let Some(old) = field.range_on(line) else { return true };
            let Some(nth) = free.iter().position(|new| is_mostly(&old, new)) else { return false };
            let new = free.remove(nth);
            if new != old {
                *field = field.retyped(FieldType::Text);
                field.set_range(new);
            }
            true
        });
        for range in free {
            self.insert_field(self.new_field(line, range));
        }
        self.ranges(line).filter(|(_, range)| !before.contains(range)).map(|(place, _)| place).collect()
    }

    /// A text field with a name that no other has.
    pub fn new_field(&self, line: u32, range: Range<u32>) -> Field {
        let taken: std::collections::BTreeSet<&str> = self.fields.iter().map(|field| field.name.as_str()).collect();
        let mut names = (1..).map(Field::numbered_name);
        let name = names.find(|name| !taken.contains(name.as_str())).expect("the numbers never end");
        Field { line, unnamed: Unnamed(true), ..Field::text(name, range) }
    }

    /// Adds a field before the first one that stands after it, and gives its place.
    pub fn insert_field(&mut self, field: Field) -> usize {
        let is_later =
            |other: &Field| field.start().is_some() && (other.line, other.start()) > (field.line, field.start());
        let place = self.fields.iter().position(is_later).unwrap_or(self.fields.len());
        self.fields.insert(place, field);
        place
    }

    /// The old type was true of other text, so the field becomes text again.
    fn resize(&mut self, place: usize, range: Range<u32>) {
        self.fields[place] = self.fields[place].retyped(FieldType::Text);
        self.fields[place].set_range(range);
    }

    fn ranges(&self, line: u32) -> impl Iterator<Item = (usize, Range<u32>)> {
        self.fields.iter().enumerate().filter_map(move |(place, field)| Some((place, field.range_on(line)?)))
    }
}

/// Reads widths as people type or paste them: `7,6,8`, `7 6 8`, or one to a line.
pub fn parse_widths(text: &str) -> Result<Vec<u32>, Diagnostic> {
    let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c)).filter(|word| !word.is_empty());
    let width = |word: &str| {
        let width = word.parse().ok().filter(|width| (1..=limits::POSITION).contains(width));
        width.ok_or_else(|| Diagnostic::mapping(format!("“{word}” is not a width. Type whole numbers, such as 7,6,8.")))
    };
    let widths = words.map(width).collect::<Result<Vec<u32>, _>>()?;
    let total: u64 = widths.iter().copied().map(u64::from).sum();
    if widths.is_empty() || widths.len() > limits::FIELDS || total > u64::from(limits::POSITION) {
        let (fields, positions) = (limits::FIELDS, limits::POSITION);
        return Err(Diagnostic::mapping(format!(
            "Type 1 to {fields} widths, such as 7,6,8, that add up to at most {positions}."
        )));
    }
    Ok(widths)
}
