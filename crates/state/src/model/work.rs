//! The hints, questions and answers that go with the mapping in hand.

use std::collections::BTreeMap;
use std::ops::Range;

use fanfold_mapping::{Field, FieldType, Join, Mapping, RecordNode};
use fanfold_protocol::{Code, Diagnostic, Hint, NearMatch, Question};

/// What goes with a mapping while it is being worked on, and is undone with it.
#[derive(Clone, Debug, Default)]
pub struct WorkInProgress {
    /// Tells the mappings that were shown apart. An edit keeps it.
    pub origin: u32,
    pub hints: Vec<Hint>,
    pub questions: Vec<Question>,
    pub doubts: Vec<Diagnostic>,
    pub accepted: Vec<Question>,
    /// The fields whose doubts were dismissed, or the codes where there is no field.
    pub dismissed: Vec<(Code, Option<String>)>,
    pub asks_sheet: bool,
    /// Columns that a step made after the layout was, and that nobody has placed or declined.
    pub new_columns: Vec<String>,
    /// By source.
    pub joins: BTreeMap<String, JoinDoubts>,
    pub accepts_repeats: bool,
    pub accepts_near_matches: bool,
    pub has_own_input: bool,
    pub is_worked_on: bool,
}

impl WorkInProgress {
    /// Without a new guess, only the questions about the hinted lines are settled.
    pub fn learn(&mut self, hints: Vec<Hint>, guessed: Option<(Vec<Question>, Vec<Diagnostic>)>) {
        let has_answer = |question: &Question| question.answers.iter().any(|answer| hints.contains(&answer.hint));
        let is_answered = |question: &Question| {
            let is_of_one_line = question.answers.windows(2).all(|pair| pair[0].hint.line() == pair[1].hint.line());
            let is_about = |line: u64| is_of_one_line && question.lines.contains(&line);
            has_answer(question) || hints.iter().filter_map(Hint::line).any(is_about)
        };
        // The text and the Problems tab show what became of lines, and go on showing it rightly after an edit.
        let is_news = |doubt: &Diagnostic| {
            !matches!(doubt.code, Code::UnsureLines | Code::UnsureTotal | Code::Unsure)
                && !self.dismissed.contains(&(doubt.code, doubt.place.field.clone()))
        };
        match guessed {
            Some((questions, doubts)) => {
                self.questions = questions
                    .into_iter()
                    .filter(|question| !self.accepted.contains(question) && !has_answer(question))
                    .collect();
                self.doubts = doubts.into_iter().filter(is_news).collect();
            }
            None => self.questions.retain(|question| !is_answered(question)),
        }
        self.hints = hints;
    }

    /// Keeps the questions and doubts that an edit has not answered, under their fields' new names.
    pub fn follow(&mut self, old: &Mapping, new: &Mapping) {
        let (before, after) = (old.record_types(), new.record_types());
        self.questions.retain(|question| !question.wants_layout || !parts_a_field(&before, &after));
        self.doubts.retain_mut(|doubt| {
            let Some(name) = doubt.place.field.clone() else {
                return doubt.code == Code::EmptyGroup || old.input == new.input;
            };
            let named = |record_types: &[RecordNode]| {
                record_types.iter().enumerate().find_map(|(record_type, own)| {
                    Some((record_type, own.record.fields.iter().position(|field| field.name == name)?))
                })
            };
            let field = named(&after)
                .or_else(|| named(&before))
                .and_then(|(record_type, place)| new.record(record_type)?.fields.get(place));
            doubt.place.field = field.map(|field| field.name.clone());
            field.is_some_and(|field| {
                !field.skip && (doubt.code != Code::UnsureType || field.field_type == FieldType::Text)
            })
        });
    }
}

/// Whether positions that were one field now hold more fields than they did.
fn parts_a_field(before: &[RecordNode], after: &[RecordNode]) -> bool {
    before.iter().zip(after).any(|(old, new)| {
        old.record.fields.iter().filter_map(Field::range).any(|whole| {
            let is_within = |part: &Range<u32>| part.start < whole.end && whole.start < part.end && *part != whole;
            let parts = |record_type: &RecordNode| {
                record_type.record.fields.iter().filter_map(Field::range).filter(is_within).count()
            };
            parts(new) > parts(old).max(1)
        })
    })
}

/// What is in doubt of a join, as it was when it was last tried.
#[derive(Clone, Debug)]
pub struct JoinDoubts {
    pub join: Join,
    /// If it repeats rows: those that it would give if it did not, and those that it gives.
    pub repeats: Option<(u64, u64)>,
    pub near_match: Option<NearMatch>,
}
