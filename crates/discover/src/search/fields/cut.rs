//! A field before it has a type: where it is, what it holds and what it could be called.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_mapping::{Field, Place, Unnamed, limits, unused_name};
use fanfold_protocol::Diagnostic;

use crate::conditions::escaped;
use crate::guess::grid::{has_digit, is_number};
use crate::guess::words;
use crate::names::label_name;
use crate::readings::Evidence;
use crate::search::printout::word::Word;
use crate::search::printout::{PrintedLine, Printout};
use crate::search::shares::share_of;

/// Positions that a last field has to spare, for a longer value than any so far.
pub const ROOM: u32 = 20;

#[derive(Clone, Default)]
pub struct Cut<'a> {
    pub field: Field,
    pub name: Option<String>,
    /// One for each line, blank or not.
    pub values: Vec<&'a str>,
    /// Only texts can be joined, so one that takes more from another line gets no other type.
    pub stays_text: bool,
    pub is_labelled: bool,
    pub is_heading: bool,
    /// Where the shortest line that has a value ends.
    pub line_end: Option<u32>,
}

/// The fields, and where each stands on a usual row.
pub type Cuts<'a> = (Vec<Cut<'a>>, Vec<Range<u32>>);

impl<'a> Cut<'a> {
    pub fn new(place: Place, values: Vec<&'a str>) -> Self {
        Self { field: Field { place, ..Field::default() }, values, ..Self::default() }
    }

    pub fn of_span(range: Range<u32>, lines: &[&PrintedLine<'a>]) -> Self {
        let range = range.start.min(limits::POSITION - 1)..range.end.min(limits::POSITION);
        let mut cut = Self::new(Place::span(range.clone()), lines.iter().map(|line| line.value(&range)).collect());
        let filled = lines.iter().zip(&cut.values).filter(|(_, value)| !value.is_empty());
        cut.line_end = filled.map(|(line, _)| line.line().width()).min();
        let has_leader = |line: &&PrintedLine| {
            line.has_leader && line.value(&range).len() < line.line().trimmed(range.clone()).len()
        };
        if let Some(line) = lines.iter().find(|line| has_leader(line)) {
            let dots = line.line().trimmed(range.clone()).strip_suffix('.').unwrap_or_default();
            let blanks = " ".repeat(dots.len() - dots.trim_end().len());
            cut.field.extract = Some(format!(r"^(.*?)(?:\s*\.(?:{blanks}\.)+|\s+\.|^\.)?$"));
        }
        cut
    }

    fn filled(&self) -> impl Iterator<Item = &&'a str> + Clone {
        self.values.iter().filter(|value| !value.is_empty())
    }

    /// The mark that ends every value, if there are enough to tell that it only parts them from their neighbour.
    fn separator(&self) -> Option<&'static str> {
        let ends_all =
            |mark: &&str| self.filled().all(|value| value.ends_with(mark) && (*mark != "/" || value.len() < 9));
        [",", ";", ":", "/"].into_iter().find(ends_all).filter(|_| self.filled().count() > 2)
    }

    /// Has the field leave out what is no part of its values: a separator, an ornament such as `***`, and a remark
    /// that a heading is continued. `separators` is how many of the line's fields have one.
    fn tidied(mut self, separators: usize) -> Self {
        if self.field.extract.is_some() || !self.filled().any(|value| value.contains(char::is_alphanumeric)) {
            return self;
        }
        let is_continued = self.is_heading && self.values.iter().any(|value| words::without_continued(value) != *value);
        if is_continued {
            self.values.iter_mut().for_each(|value| *value = words::without_continued(value));
        }
        let is_ornament = |word: &&str| self.is_heading && !word.contains(char::is_alphanumeric) && word.len() > 1;
        let first = self.filled().next().copied().unwrap_or_default();
        let before = first.split(' ').next().filter(is_ornament).into_iter().chain([":", ";"]);
        let before = before.into_iter().find(|mark| self.filled().all(|value| value.starts_with(mark))).unwrap_or("");
        let after = first
            .rsplit(' ')
            .next()
            .filter(is_ornament)
            .filter(|mark| self.filled().all(|value| value.ends_with(mark)));
        let after = after.or(self.separator().filter(|mark| separators > 1 || *mark != ",")).unwrap_or("");
        let is_quoted = |mark: &&str| {
            self.is_labelled
                && self
                    .filled()
                    .all(|value| value.len() > mark.len() && value.starts_with('"') && value.ends_with(mark))
        };
        let (before, after) = ["\"", "\","].into_iter().find(is_quoted).map_or((before, after), |mark| ("\"", mark));
        let (before, after) = self.wrapping().unwrap_or((before, after));
        self.name = label_name(before).or(self.name);
        if is_continued || !before.is_empty() || !after.is_empty() {
            let optional =
                |mark: &str| if mark.is_empty() { String::new() } else { format!(r"(?:\s*{}\s*)?", escaped(mark)) };
            let continued = if is_continued { words::CONTINUED } else { "" };
            self.field.extract = Some(format!("^{}(.*?){}{continued}$", optional(before), optional(after)));
            for value in &mut self.values {
                let rest = value.strip_prefix(before).unwrap_or(value);
                *value = rest.strip_suffix(after).unwrap_or(rest).trim();
            }
        }
        self
    }

    /// What all the values have around a number, as in `(c= 0.75)`, or the label that they all start with.
    fn wrapping(&self) -> Option<(&'a str, &'a str)> {
        let first = *self.filled().next().filter(|_| self.filled().count() > 2 && !self.is_labelled)?;
        let is_common = |before: &&str| !has_digit(before) && self.filled().all(|value| value.starts_with(before));
        let befores = first.match_indices(['=', ':', '(', '[']).map(|(at, _)| &first[..=at]);
        let before = befores.take_while(is_common).last().unwrap_or("");
        let after = &first[first.trim_end_matches([')', ']', ',', ';']).len()..];
        let is_wrapped_number =
            |value: &&str| value[before.len()..].strip_suffix(after).is_some_and(|inside| is_number(inside.trim()));
        // Brackets around a number alone may be its sign.
        let is_bracketed = before == "(" && after.starts_with(')');
        let is_label = before.ends_with([':', '=']) && before.len() > 2 && first[before.len()..].starts_with(' ');
        let has_wrapping = !before.is_empty() || !after.is_empty();
        if self.filled().all(is_wrapped_number) && !is_bracketed && has_wrapping {
            Some((before, after))
        } else {
            is_label.then_some((before, ""))
        }
    }

    pub fn is_empty(&self) -> bool {
        self.filled().next().is_none()
    }

    pub fn varies(&self) -> bool {
        self.values.iter().any(|value| *value != self.values[0])
    }

    /// Whether it only ever has one mark, such as a colon between two columns.
    pub fn is_decoration(&self) -> bool {
        let is_everywhere = self.values.len() > 2 && !self.varies() && self.name.is_none();
        (is_everywhere || self.is_heading) && self.filled().all(|value| !value.contains(char::is_alphanumeric))
    }
}

/// Gives the fields their types, and names that none of those `taken` has.
pub fn fields(
    cuts: &[Cut],
    taken: &mut BTreeSet<String>,
    printout: &Printout,
    doubts: &mut Vec<Diagnostic>,
) -> Vec<Field> {
    let separators = cuts.iter().filter_map(Cut::separator).count();
    let cuts: Vec<Cut> = cuts.iter().map(|cut| cut.clone().tidied(separators)).collect();
    let evidence: Vec<Evidence> =
        cuts.iter().map(|cut| Evidence::in_print(&cut.values, printout.is_tried_whole)).collect();
    let by_thousands = || evidence.iter().any(Evidence::has_thousands_commas).then_some('.');
    let file_mark = Evidence::file_mark(&evidence).or(printout.decimal_mark.map(char::from)).or_else(by_thousands);
    let mut count = taken.iter().filter(|name| !name.starts_with("label")).count();
    let field = |(cut, evidence): (&Cut, &Evidence)| {
        let skip = cut.field.skip || cut.is_decoration();
        count += usize::from(!skip);
        let wanted = if skip { Some("label".into()) } else { cut.name.clone() };
        let name = unused_name(wanted.as_ref().unwrap_or(&Field::numbered_name(count)), |name| {
            taken.contains(&name.to_lowercase())
        });
        taken.insert(name.to_lowercase());
        let field = Field { name, unnamed: Unnamed(wanted.is_none()), skip, ..cut.field.clone() };
        if skip || cut.stays_text {
            return field;
        }
        let verdict = evidence.verdict_for(&field.name, file_mark);
        doubts.extend(verdict.doubt(&field.name));
        let mut field = field.read_as(&verdict.reading);
        // A stored number must be whole, so it has no room to spare.
        if let Some((range, end)) = field.range().zip(cut.line_end).filter(|_| field.notation.storage.is_some()) {
            field.set_range(range.start..range.end.min(end));
        }
        field
    };
    cuts.iter().zip(&evidence).map(field).collect()
}

/// The sides towards which a wider value would grow.
#[derive(Clone, Copy, Default)]
struct Growth {
    left: bool,
    right: bool,
    is_number: bool,
}

fn growth(column: &Range<u32>, lines: &[&PrintedLine], names: Option<&PrintedLine>) -> Growth {
    let within = |line: &&PrintedLine| {
        let (cell, ink) = (line.cell(column)?, line.chars.extent(column.clone())?);
        Some(if cell.range() == ink { cell } else { Word::of(&line.chars, ink) })
    };
    let cells: Vec<Word> = lines.iter().filter_map(within).collect();
    let Some(first) = cells.first() else { return Growth { left: true, right: true, is_number: false } };
    let is_number = share_of(&cells, |cell| cell.sort.is_number()) > 0.5;
    let same_start = cells.iter().all(|cell| cell.start == first.start);
    let same_end = cells.iter().all(|cell| cell.edge == first.edge || (is_number && !cell.sort.is_number()));
    let name_sits_left =
        names.is_some_and(|names| names.words.iter().any(|name| name.start == first.start && name.end > first.end));
    let (left, right) = match (same_start, same_end) {
        (true, true) if is_number => (!name_sits_left, name_sits_left),
        // Dates and codes are as wide as they will ever be.
        (true, true) => {
            (false, cells.len() < 20 || (cells.len() < 1000 && !cells.iter().all(|cell| cell.sort.has_digits())))
        }
        (true, false) => (false, true),
        (false, true) => (true, false),
        (false, false) => (true, true),
    };
    Growth { left, right, is_number }
}

/// Lets each column own the blanks that a wider value would fill, `within` some positions.
///
/// Where a wrong guess could put a number's digit or sign into its neighbour unseen, one blank stays outside both,
/// so that a value which reaches it is a reject.
pub fn widened(
    columns: &[Range<u32>],
    lines: &[&PrintedLine],
    names: Option<&PrintedLine>,
    within: Range<u32>,
) -> Vec<Range<u32>> {
    let growths: Vec<Growth> = columns.iter().map(|column| growth(column, lines, names)).collect();
    let mut ranges = columns.to_vec();
    for n in 1..columns.len() {
        let (before, after) = (growths[n - 1], growths[n]);
        let blanks = columns[n - 1].end..columns[n].start;
        if let Some(bar) = bar_in(&blanks, lines) {
            (ranges[n - 1].end, ranges[n].start) = (bar.start, bar.end);
            continue;
        }
        let (gap, shared) = (blanks.len() as u32, blanks.len().saturating_sub(1) as u32);
        let (to_before, to_after) = match (before.right, after.left) {
            (true, true) => (shared / 2, shared - shared / 2),
            (true, false) => (if before.is_number { shared } else { gap }, 0),
            // A number may come with a sign after it, though none has so far.
            (false, true) if before.is_number => (u32::from(gap > 3), shared - u32::from(gap > 3)),
            (false, true) => (0, gap),
            (false, false) => (u32::from(before.is_number && gap > 1), 0),
        };
        ranges[n - 1].end += to_before;
        ranges[n].start -= to_after;
    }
    if let (Some(first), Some(Growth { left: true, .. })) = (ranges.first_mut(), growths.first()) {
        first.start = bar_in(&(within.start..first.start), lines).map_or(within.start, |bar| bar.end).min(first.start);
    }
    if let (Some(last), Some(growth)) = (ranges.last_mut(), growths.last()) {
        let widest = lines.iter().map(|line| line.chars.width()).max().unwrap_or(0);
        let is_padded =
            lines.len() > 20 && !lines[0].is_typeset && lines.iter().all(|line| line.chars.width() == widest);
        let room = if is_padded {
            0
        } else if growth.right {
            (last.len() as u32).max(ROOM)
        } else {
            u32::from(growth.is_number)
        };
        let end = if growth.right { widest.max(last.end + room) } else { last.end + room };
        last.end = bar_in(&(last.end..widest), lines).map_or(end, |bar| bar.start).min(within.end).max(last.end);
    }
    // A leader belongs to the text before it.
    for n in (0..ranges.len()).filter(|_| lines.iter().any(|line| line.has_leader)) {
        let blanks = columns[n].end..columns.get(n + 1).map_or(within.end.min(1000), |next| next.start);
        let dot = |line: &&PrintedLine| blanks.clone().rfind(|&at| line.line().trimmed(at..at + 1) == ".");
        if let Some(last) = lines.iter().take(500).filter_map(dot).max() {
            ranges[n].end = ranges[n].end.max(last + 1);
            if let Some(next) = ranges.get_mut(n + 1) {
                next.start = next.start.max(last + 1);
            }
        }
    }
    ranges
}

/// Where the first line has bars among these blanks.
fn bar_in(blanks: &Range<u32>, lines: &[&PrintedLine]) -> Option<Range<u32>> {
    let glyphs = lines.first()?.line().glyphs(blanks.start).take_while(|glyph| glyph.position < blanks.end);
    let bars: Vec<_> = glyphs.filter(|glyph| !glyph.is_blank() && glyph.character != '.').collect();
    Some(bars.first()?.position..bars.last().map(|bar| bar.position + bar.width)?)
}
