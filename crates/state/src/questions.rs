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
pub enum Remedy {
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
pub struct Asked {
    pub message: String,
    /// The numbers of the lines that it is about.
    pub lines: Vec<u64>,
    pub answers: Vec<(String, Remedy)>,
}

impl State {
    /// Those that the engine is to find ways to settle. An import needs only the columns that are wanted.
    pub(crate) fn doubts(&self) -> Vec<Diagnostic> {
        if self.mode != Mode::Import {
            return self.open.doubts.clone();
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

    pub fn questions(&self) -> Vec<Asked> {
        let of_guess = |question: &Question| {
            let answers =
                question.answers.iter().map(|answer| (capitalised(&answer.words), Remedy::Hint(answer.hint.clone())));
            let accept = if question.answers.is_empty() { "Yes" } else { "Leave it as it is" };
            let answers = answers.chain([(accept.into(), Remedy::Accept(question.clone()))]).collect();
            Asked { message: question.message.clone(), lines: question.lines.clone(), answers }
        };
        let of_choice = |Choice { doubts, message, lines, fixes }: &Choice| {
            let fixes =
                fixes.iter().map(|fix| (fix.label.clone(), Remedy::Settle(doubts.clone(), Some(fix.change.clone()))));
            let leave = if doubts[0].code == Code::UnsureType { "Keep it as text" } else { "Leave it out" };
            let leave = (self.mode != Mode::Import).then(|| (leave.into(), Remedy::Settle(doubts.clone(), None)));
            Asked { message: message.clone(), lines: lines.clone(), answers: fixes.chain(leave).collect() }
        };
        let guessed = self.open.questions.iter().map(of_guess).chain(self.choices().map(of_choice));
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

    fn of_sheet(&self) -> Option<Asked> {
        let sheets = &self.file.as_ref().filter(|file| self.open.asks_sheet && file.sheets.len() > 1)?.sheets;
        Some(Asked {
            message: format!("Which sheet is to be read? “{}” is on show.", sheets[0]),
            lines: Vec::new(),
            answers: sheets.iter().map(|name| (name.clone(), Remedy::Sheet(name.clone()))).collect(),
        })
    }

    /// Of the joins that have not changed since.
    fn join_doubts(&self) -> impl Iterator<Item = &JoinDoubts> {
        self.mapping
            .joins()
            .into_iter()
            .filter_map(|join| self.open.joins.get(&join.source).filter(|doubts| doubts.join == *join))
    }

    fn of_near_matches(&self) -> Option<Asked> {
        let mut doubts = self.join_doubts().filter(|_| !self.open.accepts_near_matches);
        let (source, near) = doubts.find_map(|doubts| Some((&doubts.join.source, doubts.near_match.as_ref()?)))?;
        Some(Asked {
            message: format!(
                "Are “{}” and “{}” the same key? They differ only in {}.",
                near.left,
                near.right,
                near.differences()
            ),
            lines: Vec::new(),
            answers: vec![
                (format!("Yes, ignore {}", near.differences()), Remedy::Ignore(source.clone(), near.ignore.clone())),
                ("No".into(), Remedy::Ignore(source.clone(), Vec::new())),
            ],
        })
    }

    fn of_code_and_number(&self) -> Option<Asked> {
        let join = self.join_of_code_and_number()?;
        Some(Asked {
            message: "The key is a code in one file and a number in the other, so 0012 would not match 12.".into(),
            lines: Vec::new(),
            answers: vec![(
                "Ignore leading zeros".into(),
                Remedy::Ignore(join.source.clone(), vec![Ignore::LeadingZeros]),
            )],
        })
    }

    fn of_periods(&self) -> Option<Asked> {
        let [before, after] = self.unsure_periods()?;
        Some(Asked {
            message: "Which of the two files that are compared is the earlier?".into(),
            lines: Vec::new(),
            answers: vec![(before.into(), Remedy::Periods(true)), (after.into(), Remedy::Periods(false))],
        })
    }

    fn of_repeats(&self) -> Option<Asked> {
        let (before, after) =
            self.join_doubts().find_map(|doubts| doubts.repeats).filter(|_| !self.open.accepts_repeats)?;
        Some(Asked {
            message: format!(
                "The join makes {} rows of {}, since a key has several matches. Their amounts would be added up more than once.",
                thousands(after),
                thousands(before)
            ),
            lines: Vec::new(),
            answers: vec![
                ("Choose other keys".into(), Remedy::Repeat(false)),
                ("That is meant".into(), Remedy::Repeat(true)),
            ],
        })
    }

    fn of_new_columns(&self) -> Option<Asked> {
        let names = Some(self.unwritten_new_columns()).filter(|names| !names.is_empty())?;
        Some(Asked {
            message: format!("The fixed-width layout has no place for {}.", listed(&names)),
            lines: Vec::new(),
            answers: vec![
                ("Add it at the end".into(), Remedy::Write(true)),
                ("Leave it out".into(), Remedy::Write(false)),
            ],
        })
    }

    /// The doubts that no answer settles, each in words. They are only to be known.
    pub fn notes(&self) -> Vec<(String, Remedy)> {
        let is_asked = |doubt: &Diagnostic| self.choices().any(|choice| choice.doubts.contains(doubt));
        let notes = self
            .open
            .doubts
            .iter()
            .filter(|doubt| self.seen.review.is_some() && doubt.code != Code::EmptyGroup && !is_asked(doubt));
        let notes = notes.filter(|doubt| self.mode != Mode::Import || doubt.code != Code::UnsureType);
        notes.map(|doubt| (advice(doubt), Remedy::Settle(vec![doubt.clone()], None))).collect()
    }

    pub fn answer(&mut self, remedy: Remedy) {
        match remedy {
            Remedy::Hint(hint) => self.give_hint(hint),
            // Its change was made for a mapping that has been edited since.
            Remedy::Settle(_, Some(_)) if !self.seen.review_is_current => {}
            Remedy::Settle(doubts, change) => {
                match change {
                    Some(change) => self.edit(|mapping| mapping.apply(change)),
                    None => self.remember(None),
                }
                self.open.doubts.retain(|doubt| !doubts.contains(doubt));
                self.open.dismissed.extend(doubts.iter().map(|doubt| (doubt.code, doubt.place.field.clone())));
            }
            Remedy::Accept(question) => {
                self.remember(None);
                self.open.questions.retain(|other| *other != question);
                self.open.accepted.push(question);
            }
            Remedy::Sheet(name) => self.choose_sheet(name),
            Remedy::Repeat(true) => self.open.accepts_repeats = true,
            Remedy::Repeat(false) => self.show_tab(Tab::Steps),
            Remedy::Ignore(_, more) if more.is_empty() => self.open.accepts_near_matches = true,
            Remedy::Ignore(source, more) => self.ignore_in_join(&source, &more),
            Remedy::Periods(true) => self.confirm_periods(),
            Remedy::Periods(false) => self.swap_periods(),
            Remedy::Write(is_wanted) => self.place_new_columns(is_wanted),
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
        self.open.asks_sheet = false;
    }
}
