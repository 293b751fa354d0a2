//! What to make of items that share their positions: views of one value, or record types. Where neither the copybook nor
//! the data tells, a person is asked.
//!
//! An *area* is some positions, and each item that describes them is a *view*. Areas are decided one at a time,
//! outermost first. One whose views are record types splits the record type in hand, and its sampled records with it,
//! so an inner area is judged only by the records that have it. Choices are kept by an area's address, so the tree must
//! not be moved or copied while they are in use.

use std::collections::BTreeMap;

use fanfold_core::Line;
use fanfold_mapping::{Field, FieldType, Match, Sign, Storage};

use super::codes::{self, Codes};
use super::storage::{Area, Node};
use super::view_tests::{SampleRecords, ViewTest, only_view};
use crate::wording::listed;

/// No more record types are made once there are so many.
const MOST_RECORD_TYPES: usize = 100;
/// A text up to this long is worth a column beside its parts, as a date is.
const SHORT_TEXT: u32 = 30;
/// Views of one area that are each offered alone.
const MOST_ANSWERS: usize = 12;

#[derive(Clone, PartialEq)]
pub enum ViewChoice {
    Views(Vec<usize>),
    /// Every view, with numbers as they are written.
    AsText,
}

/// One record type: a choice for each area that it has, and how its records are known.
#[derive(Clone, Default)]
pub struct RecordType<'a> {
    /// By the address of each area.
    choices: BTreeMap<usize, ViewChoice>,
    pub matching: Match,
    /// The view that gives it a table of its own.
    pub table: Option<&'a Node<'a>>,
    /// The last view that sets it apart.
    pub name: Option<&'a str>,
}

impl<'a> RecordType<'a> {
    pub fn choice(&self, area: &Area) -> Option<&ViewChoice> {
        self.choices.get(&std::ptr::from_ref(area).addr())
    }

    fn with(&self, area: &'a Area<'a>, choice: ViewChoice) -> Self {
        let mut record_type = self.clone();
        record_type.choices.insert(std::ptr::from_ref(area).addr(), choice);
        record_type
    }

    /// The first area with several views and no choice yet, and whether it is in an item that occurs.
    fn undecided(&self, area: &'a Area<'a>, repeats: bool) -> Option<(&'a Area<'a>, bool)> {
        let views = match self.choice(area) {
            None if area.views.len() > 1 => return Some((area, repeats)),
            None => &[0][..],
            Some(ViewChoice::Views(views)) => views,
            Some(ViewChoice::AsText) => &[],
        };
        let within = |view: &'a Node<'a>| {
            view.areas.iter().find_map(|inner| self.undecided(inner, repeats || view.item.times.is_some()))
        };
        views.iter().find_map(|view| within(&area.views[*view]))
    }

    /// The fields that every record of this record type has, outside any OCCURS.
    fn fields(&self, area: &'a Area<'a>, found: &mut Vec<&'a Node<'a>>) {
        let views = match self.choice(area) {
            None if area.views.len() == 1 => &[0][..],
            Some(ViewChoice::Views(views)) => views,
            _ => &[],
        };
        for view in views.iter().map(|view| &area.views[*view]).filter(|view| view.item.times.is_none()) {
            if view.reading.is_some() {
                found.push(view);
            }
            view.areas.iter().for_each(|inner| self.fields(inner, found));
        }
    }
}

/// One way to read a copybook.
#[derive(Default)]
pub struct Reading<'a> {
    pub record_types: Vec<RecordType<'a>>,
    pub notes: Vec<String>,
    /// What it takes for each area that a person must be asked about.
    pub answers: Vec<String>,
    /// The most answers that any of those has, besides keeping its views as text.
    pub choices: usize,
}

/// What may be done with an area of several views.
#[derive(Clone)]
enum Answer {
    Views(Vec<usize>),
    Codes(Codes),
    /// Record types, whose codes a person will fill in.
    AwaitCodes,
    AsText,
}

/// An area that is to be decided for one record type.
struct Question<'a, 'b> {
    area: &'a Area<'a>,
    record_type: RecordType<'a>,
    lines: Vec<&'b Line>,
    /// The views that could be record types.
    views: Vec<usize>,
    /// The fields outside the area.
    shared: Vec<&'a Node<'a>>,
    /// Whether it is half the record or more, so that each view has its own table.
    is_major: bool,
}

/// `fixed_part` is where the positions start to depend on a count. Wherever a person must be asked, it takes the answer
/// at `place`, or the last if there are fewer. With no place it keeps the views as text.
pub fn reading<'a>(records: &'a Area<'a>, data: SampleRecords, fixed_part: u32, place: Option<usize>) -> Reading<'a> {
    let (mut reading, mut waiting) = (Reading::default(), vec![(RecordType::default(), data.lines.to_vec())]);
    while let Some((record_type, lines)) = waiting.pop() {
        let Some((area, repeats)) = record_type.undecided(records, false) else {
            reading.record_types.push(record_type);
            continue;
        };
        let detailed: Vec<usize> = (0..area.views.len()).filter(|view| !is_plain_text(&area.views[*view])).collect();
        let (all, layouts) =
            (0..area.views.len(), |view: &usize| detailed.contains(view) || names_text(&area.views[*view]));
        let views = [detailed.clone(), all.clone().filter(layouts).collect()].into_iter().find(|views| views.len() > 1);
        let views = views.unwrap_or_else(|| all.collect());
        let has_room = !repeats && reading.record_types.len() + waiting.len() + views.len() < MOST_RECORD_TYPES;
        let (mut shared, is_major) = (Vec::new(), area.extent().len() * 2 >= records.extent().len() && !repeats);
        record_type.fields(records, &mut shared);
        let question = Question { area, record_type, lines, views, shared, is_major };

        let is_in_place = !repeats && area.extent().start <= fixed_part;
        let evidence = SampleRecords { lines: if is_in_place { &question.lines } else { &[] }, ..data };
        let answer = match question.answers(&detailed, evidence, has_room, fixed_part) {
            answers if answers.len() == 1 => answers[0].clone(),
            answers => {
                let answer = place.map_or(Answer::AsText, |place| answers[place.min(answers.len() - 1)].clone());
                reading.choices = reading.choices.max(answers.len());
                push_new(&mut reading.answers, question.label(&answer));
                answer
            }
        };
        if let Some(note) = question.note(&answer) {
            push_new(&mut reading.notes, note);
        }
        waiting.extend(question.split(answer));
    }
    reading
}

fn push_new(texts: &mut Vec<String>, text: String) {
    if !texts.contains(&text) {
        texts.push(text);
    }
}

impl<'a, 'b> Question<'a, 'b> {
    /// One, if no person need be asked.
    fn answers(&self, detailed: &[usize], evidence: SampleRecords, has_room: bool, fixed_part: u32) -> Vec<Answer> {
        let Self { area, views, .. } = self;
        let agreeing = agreeing_views(area, detailed, evidence);
        let may_have_codes =
            has_room && (agreeing.is_none() || views.iter().any(|view| names_text(&area.views[*view])));
        let found =
            if may_have_codes { codes::find(area, views, &self.shared, evidence, fixed_part) } else { Vec::new() };
        if let [only] = found.as_slice() {
            return vec![Answer::Codes(only.clone())];
        }
        // With one layout for most of the record, those that it rejects are damaged.
        let without_rejects = || {
            let tests =
                Vec::from_iter(detailed.iter().map(|view| ViewTest::new(&area.views[*view], 0, evidence.input)));
            let is_read = |line: &&Line| tests.iter().all(|test| test.reads_numbers(line));
            let lines = Vec::from_iter(evidence.lines.iter().copied().filter(is_read));
            agreeing_views(area, detailed, SampleRecords { lines: &lines, ..evidence }).filter(|_| self.is_major)
        };
        if let Some(kept) = agreeing.or_else(without_rejects) {
            return vec![Answer::Views(kept)];
        }
        let tests: Vec<ViewTest> =
            views.iter().map(|view| ViewTest::new(&area.views[*view], 0, evidence.input)).collect();
        if let Some(only) = only_view(&tests, evidence.lines) {
            return vec![Answer::Views(vec![views[only]])];
        }
        let may_await = has_room && self.is_major && views.iter().all(|view| area.views[*view].reading.is_none());
        let is_worse_as_text = |(_, reading): (&Node, &Field)| {
            let is_signed = reading.notation.storage.is_some() && reading.notation.sign != Some(Sign::None);
            reading.is_binary() || is_signed || reading.notation.implied_decimals.is_some()
        };
        if found.is_empty() && !may_await && !area.views.iter().flat_map(Node::leaves).any(is_worse_as_text) {
            return vec![Answer::AsText];
        }
        let alone = views.iter().take(MOST_ANSWERS).map(|view| Answer::Views(vec![*view]));
        found.into_iter().map(Answer::Codes).chain(alone).chain(may_await.then_some(Answer::AwaitCodes)).collect()
    }

    fn names(&self, views: &[usize]) -> String {
        listed(views.iter().map(|view| self.area.views[*view].name()))
    }

    fn label(&self, answer: &Answer) -> String {
        let all = self.names(&self.views);
        match answer {
            Answer::Views(views) => format!("of {all}, every record has {}", self.names(views)),
            Answer::Codes(codes) => codes.in_words(self.area, &self.views),
            Answer::AwaitCodes => format!("{all} are record types, whose codes are yet to be put in their matches"),
            Answer::AsText if self.area.views.iter().any(Node::is_binary) => {
                format!("{all} are all kept as text, without their packed and binary items")
            }
            Answer::AsText => format!("{all} are all kept as text"),
        }
    }

    fn note(&self, answer: &Answer) -> Option<String> {
        let what = match answer {
            Answer::Views(kept) if kept.len() == self.area.views.len() => return None,
            Answer::Views(kept) => format!("They are read as {}.", self.names(kept)),
            Answer::Codes(codes) => {
                format!("Going by {}, {}. Check that.", codes.source(), codes.in_words(self.area, &self.views))
            }
            Answer::AwaitCodes => "To read them as record types, put each one’s code in its match.".into(),
            Answer::AsText => "Nothing shows which applies to a record, so all are kept as text.".into(),
        };
        let names = listed(self.area.views.iter().map(Node::name));
        Some(format!("Line {}: {names} share their positions. {what}", self.area.views[1].item.line))
    }

    /// The record types that the answer makes, each with its records. The first to be tried comes last.
    fn split(self, answer: Answer) -> Vec<(RecordType<'a>, Vec<&'b Line>)> {
        let Self { area, record_type, lines, views, is_major, .. } = &self;
        let codes = match answer {
            Answer::Views(kept) => return vec![(record_type.with(area, ViewChoice::Views(kept)), self.lines)],
            Answer::AsText => return vec![(record_type.with(area, ViewChoice::AsText), self.lines)],
            Answer::AwaitCodes => Codes::unknown(&self.shared, views.len()),
            Answer::Codes(codes) => codes,
        };
        let of_view = |place: usize| {
            let node = &area.views[views[place]];
            let mut chosen =
                RecordType { name: Some(node.name()), ..record_type.with(area, ViewChoice::Views(vec![views[place]])) };
            if *is_major {
                chosen.table = Some(node);
            }
            chosen.matching.0.extend(codes.conditions(place, node));
            (chosen, lines.iter().copied().filter(|line| codes.view_of(line) == Some(place)).collect())
        };
        let with_codes = (0..views.len()).rev().filter(|place| codes.default != Some(*place));
        codes.default.into_iter().chain(with_codes).map(of_view).collect()
    }
}

/// Whether it says no more of its positions than that they hold text.
fn is_plain_text(view: &Node) -> bool {
    if view.leaves().all(|(leaf, _)| leaf.item.name.is_none()) {
        return true;
    }
    let mut leaves = view.leaves();
    let (Some((_, only)), None) = (leaves.next(), leaves.next()) else { return false };
    only.field_type == FieldType::Text
        && !only.skip
        && view.nodes(&|_| true).iter().all(|node| node.item.times.is_none())
}

/// Whether it is a group of one named text, which may be a record type as well as a spare name.
fn names_text(view: &Node) -> bool {
    view.reading.is_none() && is_plain_text(view) && view.leaves().any(|(leaf, _)| leaf.item.name.is_some())
}

/// The views to read, if they are just ways to look at one value and the data bears that out.
fn agreeing_views(area: &Area, detailed: &[usize], data: SampleRecords) -> Option<Vec<usize>> {
    let views = || detailed.iter().map(|view| &area.views[*view]);
    let is_digits = |view: &Node| {
        view.leaves().all(|(_, reading)| !reading.is_binary() && reading.notation.implied_decimals.is_none())
    };
    // A whole number and its parts, as of a date.
    let agree =
        detailed.len() <= 1 || (views().all(is_digits) && views().filter(|view| view.reading.is_none()).count() <= 1);
    // Any bytes make a binary number, so the data could not show that they were text.
    let is_unprovable = |view: &usize| {
        *view > 0
            && area.views[0].item.name.is_some()
            && area.views[*view]
                .reading
                .as_ref()
                .is_some_and(|reading| reading.notation.storage == Some(Storage::Binary))
    };
    let reads_all = |view: &Node| {
        let test = ViewTest::new(view, 0, data.input);
        data.lines.iter().all(|line| test.reads_numbers(line) && !test.mistakes_text(line))
    };
    if !agree || detailed.iter().any(is_unprovable) || !views().all(reads_all) {
        return None;
    }
    let named = area.views.iter().position(|view| view.leaves().any(|(leaf, _)| leaf.item.name.is_some())).unwrap_or(0);
    let keeps_text =
        detailed.is_empty() || (area.extent().len() <= SHORT_TEXT as usize && !views().any(Node::is_binary));
    Some((0..area.views.len()).filter(|view| detailed.contains(view) || (*view == named && keeps_text)).collect())
}
