//! What a person has yet to settle: the guess's questions, its doubts, a workbook's sheet, rows that a join
//! repeats or misses, the order of two periods, and unwritten columns.

use fanfold_mapping::{Change, Ignore, Sheet};
use fanfold_protocol::{Choice, Code, Diagnostic, Hint, Question, Request, thousands};

use crate::effects::listed;
use crate::messages::{advice, capitalised};
use crate::model::screen::Tab;
use crate::model::state::{Mode, State};
use crate::model::work::JoinDoubts;
use crate::portal::Matching;

/// What an answer does.
#[derive(Clone, Debug, PartialEq)]
pub enum AnswerAction {
    Hint(Hint),
    /// Settles these doubts, with a change or with none.
    Settle(Vec<Diagnostic>, Option<Change>),
    /// Takes the guess's word on this question.
    Accept(Question),
    Sheet(String),
    /// Whether the new columns are to be in the layout.
    Write(bool),
    /// Whether a join is meant to repeat rows.
    Repeat(bool),
    /// What the join with this source is to ignore as well.
    Ignore(String, Vec<Ignore>),
    /// Whether the last two files are in the order of time.
    Periods(bool),
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpenQuestion {
    pub message: String,
    /// The numbers of the lines that it is about.
    pub lines: Vec<u64>,
    pub answers: Vec<(String, AnswerAction)>,
}

impl State {
    /// Those that the engine is to find ways to settle. An import needs only the columns that are wanted.
    pub(crate) fn doubts(&self) -> Vec<Diagnostic> {
        if self.mode != Mode::Import {
            return self.work.doubts.clone();
        }
        let untyped = self
            .portal
            .wanted
            .iter()
            .zip(self.matchings())
            .filter(|(_, matching)| matches!(matching, Matching::Untyped(_)));
        untyped.map(|(want, _)| Diagnostic::doubt(Code::UnsureType, "").in_field(Some(&want.name))).collect()
    }

    fn choices(&self) -> impl Iterator<Item = &Choice> {
        let doubts = self.doubts();
        let all = self.seen.review.iter().flat_map(|review| &review.choices);
        all.filter(move |choice| choice.doubts.iter().any(|doubt| doubts.contains(doubt)))
    }

    pub fn questions(&self) -> Vec<OpenQuestion> {
        let of_guess = |question: &Question| {
            let answers = question
                .answers
                .iter()
                .map(|answer| (capitalised(&answer.words), AnswerAction::Hint(answer.hint.clone())));
            let accept = if question.answers.is_empty() { "Yes" } else { "Leave it as it is" };
            let answers = answers.chain([(accept.into(), AnswerAction::Accept(question.clone()))]).collect();
            OpenQuestion { message: question.message.clone(), lines: question.lines.clone(), answers }
        };
        let of_choice = |Choice { doubts, message, lines, fixes }: &Choice| {
            let fixes = fixes
                .iter()
                .map(|fix| (fix.label.clone(), AnswerAction::Settle(doubts.clone(), Some(fix.change.clone()))));
            let leave = if doubts[0].code == Code::UnsureType { "Keep it as text" } else { "Leave it out" };
            let leave = (self.mode != Mode::Import).then(|| (leave.into(), AnswerAction::Settle(doubts.clone(), None)));
            OpenQuestion { message: message.clone(), lines: lines.clone(), answers: fixes.chain(leave).collect() }
        };
        let guessed = self.work.questions.iter().map(of_guess).chain(self.choices().map(of_choice));
        self.of_sheet()
            .into_iter()
            .chain(guessed)
            .chain(self.of_repeats())
            .chain(self.of_code_and_number())
            .chain(self.of_near_matches())
            .chain(self.of_periods())
            .chain(self.of_new_columns())
            .filter(|_| self.can_edit())
            .collect()
    }

    fn of_sheet(&self) -> Option<OpenQuestion> {
        let sheets = &self.file.as_ref().filter(|file| self.work.asks_sheet && file.sheets.len() > 1)?.sheets;
        Some(OpenQuestion {
            message: format!("Which sheet is to be read? “{}” is on show.", sheets[0]),
            lines: Vec::new(),
            answers: sheets.iter().map(|name| (name.clone(), AnswerAction::Sheet(name.clone()))).collect(),
        })
    }

    /// Of the joins that have not changed since.
    fn join_doubts(&self) -> impl Iterator<Item = &JoinDoubts> {
        self.mapping
            .joins()
            .into_iter()
            .filter_map(|join| self.work.joins.get(&join.source).filter(|doubts| doubts.join == *join))
    }

    fn of_near_matches(&self) -> Option<OpenQuestion> {
        let mut doubts = self.join_doubts().filter(|_| !self.work.accepts_near_matches);
        let (source, near) = doubts.find_map(|doubts| Some((&doubts.join.source, doubts.near_match.as_ref()?)))?;
        Some(OpenQuestion {
            message: format!(
                "Are “{}” and “{}” the same key? They differ only in {}.",
                near.left,
                near.right,
                near.differences()
            ),
            lines: Vec::new(),
            answers: vec![
                (
                    format!("Yes, ignore {}", near.differences()),
                    AnswerAction::Ignore(source.clone(), near.ignore.clone()),
                ),
                ("No".into(), AnswerAction::Ignore(source.clone(), Vec::new())),
            ],
        })
    }

    fn of_code_and_number(&self) -> Option<OpenQuestion> {
        let join = self.join_of_code_and_number()?;
        Some(OpenQuestion {
            message: "The key is a code in one file and a number in the other, so 0012 would not match 12.".into(),
            lines: Vec::new(),
            answers: vec![(
                "Ignore leading zeros".into(),
                AnswerAction::Ignore(join.source.clone(), vec![Ignore::LeadingZeros]),
            )],
        })
    }

    fn of_periods(&self) -> Option<OpenQuestion> {
        let [before, after] = self.unsure_periods()?;
        Some(OpenQuestion {
            message: "Which of the two files that are compared is the earlier?".into(),
            lines: Vec::new(),
            answers: vec![(before.into(), AnswerAction::Periods(true)), (after.into(), AnswerAction::Periods(false))],
        })
    }

    fn of_repeats(&self) -> Option<OpenQuestion> {
        let (before, after) =
            self.join_doubts().find_map(|doubts| doubts.repeats).filter(|_| !self.work.accepts_repeats)?;
        Some(OpenQuestion {
            message: format!(
                "The join makes {} rows of {}, since a key has several matches. Their amounts would be added up more than once.",
                thousands(after),
                thousands(before)
            ),
            lines: Vec::new(),
            answers: vec![
                ("Choose other keys".into(), AnswerAction::Repeat(false)),
                ("That is meant".into(), AnswerAction::Repeat(true)),
            ],
        })
    }

    fn of_new_columns(&self) -> Option<OpenQuestion> {
        let names = Some(self.unwritten_new_columns()).filter(|names| !names.is_empty())?;
        Some(OpenQuestion {
            message: format!("The fixed-width layout has no place for {}.", listed(&names)),
            lines: Vec::new(),
            answers: vec![
                ("Add it at the end".into(), AnswerAction::Write(true)),
                ("Leave it out".into(), AnswerAction::Write(false)),
            ],
        })
    }

    /// The doubts that no answer settles, each in words. They are only to be known.
    pub fn notes(&self) -> Vec<(String, AnswerAction)> {
        let is_asked = |doubt: &Diagnostic| self.choices().any(|choice| choice.doubts.contains(doubt));
        let notes = self
            .work
            .doubts
            .iter()
            .filter(|doubt| self.seen.review.is_some() && doubt.code != Code::EmptyGroup && !is_asked(doubt));
        let notes = notes.filter(|doubt| self.mode != Mode::Import || doubt.code != Code::UnsureType);
        notes.map(|doubt| (advice(doubt), AnswerAction::Settle(vec![doubt.clone()], None))).collect()
    }

    pub fn answer(&mut self, action: AnswerAction) {
        match action {
            AnswerAction::Hint(hint) => self.give_hint(hint),
            // Its change was made for a mapping that has been edited since.
            AnswerAction::Settle(_, Some(_)) if !self.seen.review_is_current => {}
            AnswerAction::Settle(doubts, change) => {
                match change {
                    Some(change) => self.edit(|mapping| mapping.apply(change)),
                    None => self.remember(None),
                }
                self.work.doubts.retain(|doubt| !doubts.contains(doubt));
                self.work.dismissed.extend(doubts.iter().map(|doubt| (doubt.code, doubt.place.field.clone())));
            }
            AnswerAction::Accept(question) => {
                self.remember(None);
                self.work.questions.retain(|other| *other != question);
                self.work.accepted.push(question);
            }
            AnswerAction::Sheet(name) => self.choose_sheet(name),
            AnswerAction::Repeat(true) => self.work.accepts_repeats = true,
            AnswerAction::Repeat(false) => self.show_tab(Tab::Steps),
            AnswerAction::Ignore(_, more) if more.is_empty() => self.work.accepts_near_matches = true,
            AnswerAction::Ignore(source, more) => self.ignore_in_join(&source, &more),
            AnswerAction::Periods(true) => self.confirm_periods(),
            AnswerAction::Periods(false) => self.swap_periods(),
            AnswerAction::Write(is_wanted) => self.place_new_columns(is_wanted),
        }
    }

    /// Another sheet is another table.
    pub fn choose_sheet(&mut self, name: String) {
        let shown = self.mapping.input.sheet.as_ref().and_then(|sheet| sheet.name.as_ref());
        if shown.or(self.file.as_ref().and_then(|file| file.sheets.first())) != Some(&name) {
            let mut mapping = self.mapping.clone();
            mapping.input.sheet = Some(Sheet { name: Some(name), widths: None });
            self.show(mapping);
            self.ask_for_edit(Request::Guess { in_hand: None, saved: Vec::new() });
        }
        self.work.asks_sheet = false;
    }
}
