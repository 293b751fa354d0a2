//! What a mapping expects of a file, compiled, and how a line differs from its headings.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_mapping::{Expect, Input, Mapping, Role, loose_name};
use fanfold_values::quote;

use crate::column_headings::{words_in, words_of};
use crate::encoding::Encoding;
use crate::line::Line;
use crate::record_type::RecordType;

#[derive(Debug)]
pub(crate) struct Expected {
    pub headings: Vec<HeadingLine>,
    pub width: Option<u32>,
    /// By record type: the columns that were never empty.
    pub filled: Vec<Vec<usize>>,
    /// By record type: whether its lines are the rows, as against headings, parts and totals.
    pub is_row: Vec<bool>,
    /// Whether a file has to show something, so that one with no rows and no known heading is refused.
    pub wants_content: bool,
}

#[derive(Debug)]
pub(crate) struct HeadingLine {
    text: String,
    words: Vec<String>,
    positions: Vec<Range<u32>>,
    /// Whether the fields depend on where the words stand.
    is_placed: bool,
    /// Where the rows' fields are.
    columns: Vec<Range<u32>>,
    has_borders: bool,
    letters: u32,
}

/// How a line differs from a line of headings.
pub(crate) struct Difference {
    /// The words that they share.
    pub shared: usize,
    /// Whether that is all of them.
    pub has_same_words: bool,
    /// Whether one of them stands over another field than it did.
    pub has_moved_word: bool,
    pub message: String,
}

impl Expected {
    pub fn new(mapping: &Mapping, types: &[RecordType], input: &Input, encoding: &Encoding) -> Self {
        let (source, Expect { headings, width, filled }) = (mapping.record_types(), &mapping.expect);
        let holds_rows = |number: usize| {
            types[number].role == Role::Data && types[number].line_owner == number && !source[number].record.total
        };
        let is_row = |number: usize| holds_rows(number) && !types[number].subtree.clone().skip(1).any(holds_rows);
        let is_row: Vec<bool> = (0..types.len()).map(is_row).collect();
        let rows = types.iter().zip(&is_row).filter(|(_, is_row)| **is_row);
        let fields = rows.flat_map(|(record_type, _)| &record_type.fields);
        let columns = Vec::from_iter(fields.filter_map(|field| field.span.clone()));
        let is_placed = input.column_headings.is_none() && !columns.is_empty();
        let heading = |text: &String| {
            let (words, positions) = words_in(text, input, encoding);
            let (letters, columns) = (letters_in(text.as_bytes()), columns.clone());
            HeadingLine {
                text: text.clone(),
                words,
                positions,
                is_placed,
                columns,
                has_borders: input.borders,
                letters,
            }
        };
        let filled: BTreeSet<&str> = filled.iter().map(String::as_str).collect();
        let filled_of = |record_type: &RecordType| {
            let named = record_type
                .fields
                .iter()
                .filter(|field| filled.contains(&*format!("{}.{}", record_type.name, field.source.name)));
            named.filter_map(|field| field.column).collect()
        };
        Self {
            headings: headings.iter().map(heading).collect(),
            width: *width,
            filled: types.iter().map(filled_of).collect(),
            wants_content: !mapping.expect.is_empty()
                || input.lines_set_aside() > input.skip_lines.into()
                || types.iter().any(RecordType::is_heading),
            is_row,
        }
    }
}

/// A sum that is the same for the same words in any order, case and place.
fn letters_in(text: &[u8]) -> u32 {
    let letter = |byte: &u8| if (byte | 0x20).is_ascii_lowercase() { u32::from(byte | 0x20) } else { 0 };
    text.iter().map(letter).fold(0, u32::wrapping_add)
}

fn is_any(word: &str) -> bool {
    word.chars().all(|c| c == Expect::ANY)
}

impl HeadingLine {
    /// A quick test, for the lines that come once the headings have been seen.
    pub fn may_be_rearranged_on(&self, line: &Line) -> bool {
        let text = line.text().bytes();
        letters_in(text) == self.letters && self.letters > 0
    }

    pub fn is_printed_as(&self, line: &Line) -> bool {
        line.text().bytes().trim_ascii_end() == self.text.as_bytes()
    }

    pub fn quoted(&self) -> String {
        quote(&self.words.join(" "))
    }

    /// None if the line has these headings.
    pub fn difference(&self, line: &Line) -> Option<Difference> {
        let (words, positions) = words_of(line.glyphs(line.control()), self.has_borders);
        let is_same = |wanted: &str, found: &str| is_any(wanted) || wanted.to_lowercase() == found.to_lowercase();
        let agrees = |nth: &usize| self.words.get(*nth).zip(words.get(*nth)).is_some_and(|(a, b)| is_same(a, b));
        let Some(nth) = (0..words.len().max(self.words.len())).find(|nth| !agrees(nth)) else {
            let nth = (0..words.len())
                .find(|&nth| self.is_pinned(nth) && positions[nth].start != self.positions[nth].start)?;
            let (from, to) = (self.positions[nth].start + 1, positions[nth].start + 1);
            let message = format!("the columns have moved: {} is at position {to}, not {from}.", quote(&words[nth]));
            return Some(Difference { shared: words.len(), has_same_words: true, has_moved_word: true, message });
        };
        let found: BTreeSet<String> = words.iter().map(|word| word.to_lowercase()).collect();
        let fixed = self.words.iter().filter(|word| !is_any(word));
        let shared = fixed.clone().filter(|word| found.contains(&word.to_lowercase())).count();
        let has_same_words = shared == fixed.count() && words.len() == self.words.len();
        let what = match (words.get(nth), self.words.get(nth)) {
            (Some(found), Some(wanted)) => {
                format!("{} stands where the mapping expects {}", quote(found), quote(wanted))
            }
            (Some(found), None) => format!("{} is new", quote(found)),
            _ => format!("{} is missing", quote(&self.words[nth])),
        };
        let lead = if has_same_words { "the columns have changed places" } else { "the column headings differ" };
        let has_moved_word = self.is_placed && shared > 0 && self.has_moved_word(&words, &positions);
        Some(Difference { shared, has_same_words, has_moved_word, message: format!("{lead}: {what}.") })
    }

    fn has_moved_word(&self, words: &[String], positions: &[Range<u32>]) -> bool {
        let column_under = |word: &Range<u32>| {
            let overlap = |column: &&Range<u32>| word.end.min(column.end).saturating_sub(word.start.max(column.start));
            self.columns.iter().filter(|column| overlap(column) > 0).max_by_key(overlap)
        };
        let columns_under = |wanted: &str, words: &[String], positions: &[Range<u32>]| {
            let found = words.iter().zip(positions).filter(|(word, _)| word.to_lowercase() == wanted);
            Vec::from_iter(found.map(|(_, position)| column_under(position)))
        };
        self.words.iter().map(|word| word.to_lowercase()).any(|word| {
            let (was, is) =
                (columns_under(&word, &self.words, &self.positions), columns_under(&word, words, positions));
            !is.is_empty() && is.iter().all(|column| !was.contains(column))
        })
    }

    /// A word that changes may push its neighbours along.
    fn is_pinned(&self, nth: usize) -> bool {
        let pushes = |other: usize| {
            let (left, right) = (nth.min(other), nth.max(other));
            is_any(&self.words[other]) && (other == nth || self.positions[left].end + 1 == self.positions[right].start)
        };
        self.is_placed && !(nth.saturating_sub(1)..(nth + 2).min(self.words.len())).any(pushes)
    }
}

/// What a line says of a record type's fields, by their names alone. It is all that there is to go by with no `expect`.
impl RecordType {
    /// Whether the line has the names of several fields, or of all.
    pub fn is_named_on(&self, line: &Line) -> bool {
        let words: BTreeSet<String> =
            line.text().as_str().split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect();
        let is_there = |name: &str| {
            name.split(|c: char| !c.is_alphanumeric())
                .any(|word| !word.is_empty() && words.contains(&word.to_lowercase()))
        };
        self.fields.iter().filter(|field| is_there(&field.source.name)).count() >= self.fields.len().clamp(1, 2)
    }

    /// If fields stand under each other's names, says so of the first.
    pub fn crossed_names(&self, line: &Line) -> Option<String> {
        let placed = self.fields.iter().filter(|field| field.nth == 0 && field.column.is_some());
        let placed = placed.filter_map(|field| Some((&field.source.name, line.trimmed(field.span.clone()?))));
        let names: BTreeSet<String> = placed.clone().map(|(name, _)| loose_name(name)).collect();
        let headings: BTreeSet<String> = placed.clone().map(|(_, above)| loose_name(above)).collect();
        let mut crossed = placed.filter(|(name, above)| {
            let (name, above) = (loose_name(name), loose_name(above));
            name != above && !above.is_empty() && names.contains(&above) && headings.contains(&name)
        });
        let ((name, above), _) = crossed.next().zip(crossed.next())?;
        Some(format!("the columns have changed places: {} stands over the field \"{name}\".", quote(above)))
    }
}
