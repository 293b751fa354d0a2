//! Saying what a line is: the meanings on offer, what each would do, and making the choice.

use std::ops::Range;

use fanfold_mapping::{Record, Role, Table, Unmapped};
use fanfold_protocol::{Effect, Hint, Lesson, LineFate, Meaning, Request, Taught};

use crate::effects::in_words;
use crate::messages::advice;
use crate::model::cursor::Focus;
use crate::model::screen::{Notice, Offer};
use crate::model::state::State;

/// Each with its words, and its key in the viewer.
pub const MEANINGS: [(Meaning, &str, &str); 6] = [
    (Meaning::Detail, "a row", "D"),
    (Meaning::GroupHeading, "a heading for the rows below", "G"),
    (Meaning::Continuation, "more of the line above or below", "C"),
    (Meaning::Total, "a total", "T"),
    (Meaning::PageHeading, "a page heading", "P"),
    (Meaning::Ignore, "not needed", "I"),
];

/// Positions that a new column may take on either side of the selection.
const ROOM: usize = 20;
/// Fewer than are known above the view, so that a label does not change as the text scrolls.
const PAGE_HEADING_LINES: usize = 20;

impl State {
    /// Offers the meanings for the cursor's line, if it has text.
    pub fn offer_meanings(&mut self) {
        let is_blank = self.seen.readings.get(self.cursor.index).is_some_and(|reading| reading.fate == LineFate::Blank);
        self.offer = (self.can_edit() && !is_blank && self.cursor.anchor.is_none()).then(Offer::default);
    }

    pub fn withdraw_offer(&mut self) {
        self.offer = None;
    }

    pub fn consider(&mut self, lesson: Lesson) {
        if let Some(offer) = &mut self.offer {
            offer.considered = Some(lesson);
        }
    }

    /// The request for the effect of the lesson that is being considered.
    pub(crate) fn effect_request(&self) -> Option<Request> {
        let Offer { considered, tried } = self.offer.as_ref().filter(|_| self.is_mapped())?;
        let lesson = considered.filter(|lesson| tried.iter().all(|(other, _)| other != lesson))?;
        Some(Request::Try { index: self.cursor.index, lesson, earlier: self.work.hints.clone() })
    }

    pub(crate) fn take_effect(&mut self, index: u64, lesson: Lesson, effect: Result<Effect, String>) {
        if let Some(offer) = self.offer.as_mut().filter(|_| index == self.cursor.index) {
            offer.tried.push((lesson, effect.map_or_else(|why| why, |effect| in_words(lesson, &effect))));
        }
    }

    /// What stands under the meanings on offer.
    pub fn offer_remark(&self) -> Option<String> {
        let Offer { considered, tried } = self.offer.as_ref()?;
        let reason = || self.seen.readings.get(self.cursor.index)?.reason.as_ref().map(advice);
        Some(match considered {
            Some(lesson) => tried
                .iter()
                .find(|(other, _)| other == lesson)
                .map_or("Working it out…".into(), |(_, words)| words.clone()),
            None => reason().unwrap_or("Point at a choice to see what it would do.".into()),
        })
    }

    /// What a line in view is now. None if that is not known, or it fits no line type.
    pub fn meaning_of(&self, index: u64) -> Option<Meaning> {
        let reading = self.seen.readings.get(index)?;
        match (reading.record_type.and_then(|record_type| self.mapping.record(record_type)), reading.fate) {
            _ if self.heads_page(index) => Some(Meaning::PageHeading),
            (Some(record), _) => Some(Meaning::of(record, reading.nth)),
            (None, LineFate::Header) => Some(Meaning::PageHeading),
            (None, LineFate::Ignored | LineFate::LeftOut | LineFate::Removed) => Some(Meaning::Ignore),
            (None, _) => None,
        }
    }

    /// Whether the line is among those that are set aside at the top of a page.
    pub fn heads_page(&self, index: u64) -> bool {
        let fate = |index: u64| self.seen.readings.get(index).map(|reading| reading.fate);
        let is_aside = |&above: &u64| matches!(fate(above), Some(LineFate::Ignored | LineFate::Blank));
        let starts_page =
            |above: u64| above == 0 || self.seen.readings.get(above).is_some_and(|reading| reading.starts_page);
        self.seen.checked.summary.pages > 1
            && fate(index) == Some(LineFate::Ignored)
            && (0..=index).rev().take(PAGE_HEADING_LINES).take_while(is_aside).any(starts_page)
    }

    /// A delimited file has no groups.
    pub fn can_mean(&self, meaning: Meaning) -> bool {
        !self.is_delimited() || !matches!(meaning, Meaning::GroupHeading | Meaning::Continuation)
    }

    /// Says this of the cursor's line.
    pub fn teach(&mut self, lesson: Lesson) {
        self.offer = None;
        if let Some(refusal) = &self.seen.refusal {
            return self.warn(format!("Mend the mapping first. {}", advice(refusal)));
        }
        self.session.lesson = Some(lesson);
        self.ask_for_edit(Request::Teach { index: self.cursor.index, lesson, earlier: self.work.hints.clone() });
    }

    pub(crate) fn give_hint(&mut self, hint: Hint) {
        self.session.lesson = if let Hint::Line { meaning, .. } = hint { Some(Lesson::New(meaning)) } else { None };
        self.ask_for_edit(Request::Answer { hint, earlier: self.work.hints.clone() });
    }

    /// On a line that gives values it is one more field. Any other line has first to be read.
    pub fn make_column(&mut self) {
        let Some(range) = self.cursor.selection().filter(|_| self.has_boundaries()) else { return };
        self.cursor.anchor = None;
        let meaning = self.meaning_of(self.cursor.index);
        let is_read =
            self.seen.readings.get(self.cursor.index).and_then(|reading| self.mapping.record(reading.record_type?));
        let is_read = is_read.is_some_and(|record| record.role != Role::Ignore);
        if !is_read && matches!(meaning, Some(Meaning::Ignore | Meaning::PageHeading)) {
            return self.teach(Lesson::Column { start: range.start, end: range.end });
        } else if meaning.is_none() && !self.mapping.is_flat() && !self.mapping.records.is_empty() {
            self.warn("First say what this line is.");
            return self.offer_meanings();
        }
        let remark = (meaning == Some(Meaning::Total)).then_some(Notice::OfTotal(self.focus.record_type));
        if let Some(place) = self.number_in(&range) {
            self.focus_field(self.focus.record_type, place);
            self.notice = remark.or(Some(Notice::Changed("That is a column already.".into())));
            return;
        }
        let range = self.with_room(range);
        self.recut(|record, line| vec![record.make_field(line, range)]);
        self.session.remark = remark;
    }

    /// The column of numbers whose digits on this line are just those that are selected. To cut it to the selection
    /// would take the signs and the first digits off other lines' numbers.
    fn number_in(&self, selected: &Range<u32>) -> Option<usize> {
        let digits = |range: Range<u32>| self.text_at(self.cursor.index, range).matches(char::is_numeric).count();
        let wanted = digits(selected.clone());
        let is_selected = |own: Range<u32>| {
            let shared = own.start.max(selected.start)..own.end.min(selected.end);
            wanted > 0 && digits(shared) == wanted && digits(own) == wanted
        };
        self.record()?.fields.iter().position(|field| {
            field.field_type.is_number() && !field.skip && field.range_on(self.focus.line).is_some_and(is_selected)
        })
    }

    /// Where text outside the columns is no reject, a longer value would be cut short unseen. So a new column there takes
    /// whole words, and the blanks beside them.
    fn with_room(&self, selected: Range<u32>) -> Range<u32> {
        let Some(record) = self.record().filter(|record| record.unmapped == Unmapped::Ignore) else { return selected };
        let is_free = |at: &u32| {
            record.fields.iter().filter_map(|field| field.range_on(self.focus.line)).all(|own| !own.contains(at))
        };
        let is_inked = |at: &u32| !self.text_at(self.cursor.index, *at..at + 1).trim().is_empty();
        let reach = |edge: u32, beyond: &mut dyn Iterator<Item = u32>| {
            let beyond: Vec<u32> = beyond.take(ROOM).take_while(is_free).collect();
            let word = beyond.iter().take_while(|at| is_inked(&edge) && is_inked(at)).count();
            // One blank is left to the neighbour.
            (word + beyond[word..].iter().take_while(|at| !is_inked(at)).count().saturating_sub(1)) as u32
        };
        let before = reach(selected.start, &mut (0..selected.start).rev());
        selected.start - before..selected.end + reach(selected.end - 1, &mut (selected.end..))
    }

    /// Gives a line type a table of its own, and shows that.
    pub fn list_totals(&mut self, record_type: usize) {
        self.edit(|mapping| {
            if let Some(record) = mapping.record_mut(record_type) {
                (record.role, record.table) = (Role::Data, Table::Own);
            }
        });
        self.pick_table(self.mapping.record(record_type).and_then(Record::table_name).map(String::from));
    }

    /// Leaves out each line that has the selected text.
    pub fn drop_lines_with_selection(&mut self) {
        if let Some(range) = self.cursor.selection() {
            self.cursor.anchor = None;
            self.teach(Lesson::Without { start: range.start, end: range.end });
        }
    }

    pub(crate) fn take_lesson(&mut self, Taught { mapping, record_type, effect, hints, open }: Taught) {
        let mut taught = self.mapping.clone();
        (taught.input, taught.records) = (mapping.input, mapping.records);
        if taught == self.mapping {
            // An answer that changes nothing can be taken back too.
            self.remember(None);
        }
        self.replace(None, taught);
        self.work.learn(hints, open);
        // Lines that are left out have no columns to show.
        let has_columns = self.mapping.record(record_type).is_some_and(|record| record.role != Role::Ignore);
        self.focus = Focus::on_record_type(self.main_record_type().filter(|_| !has_columns).unwrap_or(record_type));
        self.notice = self.session.lesson.take().map(|lesson| Notice::Changed(in_words(lesson, &effect)));
    }
}
