//! How like a record type's lines another line is, which tells a damaged row or heading from a remark.

use std::ops::Range;

use fanfold_mapping::{FieldType, Role};

use super::assemble::Assembler;
use super::view::Seen;
use crate::cut::{FieldReader, Piece};
use crate::fault::Cause;
use crate::label::{labels_on, phrases};
use crate::locate::locate;

/// Of a line's numbers, so many are tried as a row's values.
const NUMBERS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    None,
    /// Nothing speaks against it.
    Possible,
    /// It has the record type's label but for a slip, or several values of the right types.
    Likely,
}

/// What a record type's fields make of a line.
#[derive(Default)]
struct FieldCounts {
    fields: usize,
    /// Those that are not blank.
    written: usize,
    /// Fields that hold a whole value of their type.
    filled: usize,
    /// Of the fields that are not text: how many there are, and how many hold a good value and a bad one.
    typed: usize,
    good: usize,
    bad: usize,
    has_loose_text: bool,
}

impl Assembler<'_> {
    /// `at` is the line's place in the window.
    fn count_fields_as(&self, record_type: usize, at: usize) -> FieldCounts {
        let (compiled, line) = (&self.program.types[record_type], &self.window.at(at).line);
        let located = locate(&self.program.types, &[record_type], &[line]);
        let has_loose_text = !compiled.gaps.is_empty()
            && self.loose_text(&[record_type], line, 0, located.covered(0).collect()).is_some();
        let mut counts = FieldCounts { has_loose_text, ..FieldCounts::default() };
        let is_read = |place: &usize| {
            let field = &compiled.fields[*place];
            field.column.is_some() && field.nth == 0 && field.source.origin().is_none()
        };
        for place in (0..compiled.fields.len()).filter(is_read) {
            let field = &compiled.fields[place];
            let is_typed = field.source.field_type != FieldType::Text;
            (counts.fields, counts.typed) = (counts.fields + 1, counts.typed + usize::from(is_typed));
            let cell = self.state.header.cell_of(record_type, place);
            let found = || Some(located.pieces_of((record_type, place)).first()?.range.clone());
            let piece = cell.map(|cell| line.cell_positions(cell)).or_else(found).map(|range| Piece {
                line,
                nth: 0,
                range,
                cell,
            });
            let Some(piece) = piece.filter(|piece| !piece.is_blank()) else { continue };
            counts.written += 1;
            let is_whole = cell.is_some() || !(line.cuts_word(piece.range.start) || line.cuts_word(piece.range.end));
            let is_good = field.read(std::iter::once(piece), &mut Vec::new(), &mut Vec::new()).is_ok();
            counts.filled += usize::from(is_good && (is_typed || is_whole));
            counts.good += usize::from(is_good && is_typed);
            counts.bad += usize::from(!is_good);
        }
        counts
    }

    /// Whether a line in view would be a good record of the record type, by more than that text reads anything.
    pub fn starts_row(&self, record_type: usize, at: usize) -> bool {
        let (compiled, line) = (&self.program.types[record_type], &self.window.at(at).line);
        if compiled.role != Role::Data || compiled.line_owner != record_type || line.is_blank() || line.flaw.is_some() {
            return false;
        }
        // Most lines fail here, at little cost.
        let typed = compiled.fields.iter().find(|field| field.nth == 0 && field.source.field_type != FieldType::Text);
        let first = typed.and_then(|field| Some((field, field.span.clone()?)));
        if !self.classifier().matches_at(record_type, at) || first.is_some_and(|(field, span)| !field.reads(line, span))
        {
            return false;
        }
        let FieldCounts { fields, written, typed, good, bad, has_loose_text, .. } =
            self.count_fields_as(record_type, at);
        let is_proven = if typed > 0 { good > 0 } else { compiled.has_specific_match };
        is_proven && bad == 0 && !has_loose_text && written * 2 > fields
    }

    /// Whether the line has a row's values in their order, wherever they stand. A heading has too few to be told so.
    fn is_moved_row(&self, record_type: usize) -> bool {
        let (compiled, line) = (&self.program.types[record_type], &self.window.at(0).line);
        let is_heading = compiled.subtree.clone().skip(1).any(|below| self.program.types[below].role == Role::Data);
        if compiled.role != Role::Data || is_heading || self.program.input.binary {
            return false;
        }
        let is_placed = |field: &&FieldReader| field.column.is_some() && field.nth == 0 && field.span.is_some();
        let mut fields: Vec<&FieldReader> = compiled.fields.iter().filter(is_placed).collect();
        fields.sort_by_key(|field| field.span.as_ref().map(|span| span.start));
        let typed: Vec<_> = fields.iter().filter(|field| field.source.field_type != FieldType::Text).collect();
        let reads = |field: &FieldReader, offsets: &Range<usize>| field.reads(line, line.positions(offsets.clone()));

        let phrases = phrases(line, line.body());
        let has_a_phrase_for_each = fields.len() > 1
            && phrases.len() == fields.len()
            && fields.iter().zip(&phrases).all(|(field, phrase)| reads(field, phrase));
        let text = line.text().bytes();
        let has_digit = |word: &Range<usize>| text[word.clone()].iter().any(u8::is_ascii_digit);
        let words: Vec<Range<usize>> = line.words(line.body()).filter(has_digit).take(NUMBERS).collect();
        // Amounts and dates tell more than bare digits, which any title may have.
        let is_telling = |word: &Range<usize>| !text[word.clone()].iter().all(u8::is_ascii_digit);
        let (mut rest, mut found, mut telling) = (&words[..], 0, 0);
        for field in &typed {
            let first = |wanted: bool| rest.iter().position(|word| is_telling(word) == wanted && reads(field, word));
            let Some(nth) = first(true).or_else(|| first(false)) else { continue };
            telling += usize::from(is_telling(&rest[nth]));
            (rest, found) = (&rest[nth + 1..], found + 1);
        }
        let has_most = found * 2 > typed.len() && (telling > 0 || found > 2);
        has_most || telling > 1 || (has_a_phrase_for_each && (!typed.is_empty() || compiled.matcher.is_empty()))
    }

    /// Of the line in view, to a record type or to any that occurs in its lines.
    pub fn likeness(&self, record_type: usize) -> Likeness {
        let (compiled, line) = (&self.program.types[record_type], &self.window.at(0).line);
        let labels = compiled.fields.iter().filter_map(|field| field.after.as_ref());
        if compiled.matcher.nearly_holds(line, &self.classifier().candidate(record_type, 0))
            || !labels_on(line, labels.clone()).is_empty()
            || labels.into_iter().any(|label| label.is_nearly_on(line))
        {
            return Likeness::Likely;
        }
        // No position after a tab can be trusted, so nothing can be ruled out.
        let has_tab = line.flaw.as_ref().is_some_and(|flaw| flaw.cause == Cause::Tab);
        let has_outline = compiled.matcher.outline_holds(line)
            && self.state.indents[record_type].is_none_or(|indent| indent == line.indent());
        let by_fields = |reader: usize| {
            let FieldCounts { fields, filled, typed, good, bad, has_loose_text, .. } = self.count_fields_as(reader, 0);
            let is_mostly_right = good > 0 && filled * 2 > fields;
            let has_a_value = if typed > 0 { good > 0 } else { filled > 0 };
            let lacks_only_its_label = has_outline && !has_loose_text && bad == 0 && has_a_value;
            if good > 1 && (bad == 0 || is_mostly_right) {
                Likeness::Likely
            } else if is_mostly_right || lacks_only_its_label || has_tab || self.is_moved_row(reader) {
                Likeness::Possible
            } else {
                Likeness::None
            }
        };
        let readers = compiled.subtree.clone().filter(|&reader| self.program.types[reader].line_owner == record_type);
        readers.map(by_fields).max().unwrap_or(Likeness::None)
    }

    /// Whether a record type takes the line only because it takes any. Nothing in the line is like the record type's
    /// own, and it either cannot be read or is known to be the section's title.
    pub fn is_taken_by_default(&self, record_type: usize) -> bool {
        let compiled = &self.program.types[record_type];
        let is_unreadable = || {
            let counts = self.count_fields_as(record_type, 0);
            counts.bad > 0 || counts.has_loose_text
        };
        compiled.matcher.is_empty()
            && compiled.role != Role::Ignore
            && (self.window.at(0).seen == Seen::Opening || is_unreadable())
            && self.likeness(record_type) == Likeness::None
    }
}
