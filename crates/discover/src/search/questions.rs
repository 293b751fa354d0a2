//! What a person is asked when the search is not sure.

use std::fmt::{self, Display};

use fanfold_core::Line;
use fanfold_mapping::{Field, Mapping};
use fanfold_protocol::{Answer, Hint, Meaning, Question, plural};

use super::choice::Reading;
use super::odd_lines;
use super::outline::{LineClass, Outline};
use super::printout::{PrintedLine, Printout};
use crate::guess::doubts::quoted;

/// Questions about single lines that are asked at once.
const LINES: usize = 3;
/// Lines that a question lists.
const LISTED: usize = 100;

/// A line that is asked about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub line: &'a Line,
    /// Only the file's head has its true line numbers, and so can be given hints.
    pub has_number: bool,
}

impl<'a> From<&'a Line> for Subject<'a> {
    fn from(line: &'a Line) -> Self {
        Self { line, has_number: true }
    }
}

impl<'a> From<&PrintedLine<'a>> for Subject<'a> {
    fn from(printed: &PrintedLine<'a>) -> Self {
        Self { line: printed.line(), has_number: printed.run == 0 }
    }
}

impl Display for Subject<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.number() {
            Some(number) => write!(out, "line {number} ({})", quoted([self.line])),
            None => write!(out, "the line {}", quoted([self.line])),
        }
    }
}

impl Subject<'_> {
    fn number(self) -> Option<u64> {
        self.has_number.then_some(self.line.number)
    }

    fn answer(self, words: &str, meaning: Meaning) -> Option<Answer> {
        Some(Answer { words: words.into(), hint: Hint::Line { line: self.number()?, meaning } })
    }

    fn ask(self, message: String, answers: &[(&str, Meaning)]) -> Question {
        let answers = answers.iter().filter_map(|&(words, meaning)| self.answer(words, meaning)).collect();
        Question { message, lines: Vec::from_iter(self.number()), answers, wants_layout: false }
    }
}

fn numbers(printout: &Printout, places: &[usize]) -> Vec<u64> {
    places.iter().take(LISTED).filter_map(|&place| Subject::from(&printout.lines[place]).number()).collect()
}

/// `fellows` has the line and those like it.
pub fn of_line(printout: &Printout, place: usize, fellows: &[usize]) -> Question {
    let subject = Subject::from(&printout.lines[place]);
    let more = match fellows.len() {
        0 | 1 => String::new(),
        2 => " There is one more like it.".into(),
        count => format!(" There are {} more like it.", count - 1),
    };
    let mut answers = vec![
        ("a row", Meaning::Detail),
        ("a heading for the rows below", Meaning::GroupHeading),
        ("more of the line above or below", Meaning::Continuation),
    ];
    answers.extend(printout.lines[place].has_figures().then_some(("a total", Meaning::Total)));
    answers.push(("not needed", Meaning::Ignore));
    Question { lines: numbers(printout, fellows), ..subject.ask(format!("What is {subject}?{more}"), &answers) }
}

pub fn of_differing_total(subject: Subject) -> Question {
    let message = format!(
        "The total on {subject} is not the sum of its rows. Are rows missing, or is it another sort of figure?"
    );
    subject.ask(message, &[("it is a row", Meaning::Detail), ("it is not needed", Meaning::Ignore)])
}

pub fn of_likely_total(subject: Subject) -> Question {
    let message = format!("Is {subject} a row, or the total of those above it?");
    subject.ask(message, &[("a row", Meaning::Detail), ("a total", Meaning::Total)])
}

pub fn of_short_line(subject: Subject, usual: usize) -> Question {
    let values = plural(subject.line.cell_count() as u64, "value");
    let message = format!("Is {subject} whole? It has {values}, where the others have {usual}.");
    subject.ask(
        message,
        &[("it is a row whose last values are empty", Meaning::Detail), ("it is not needed", Meaning::Ignore)],
    )
}

pub fn of_first_line(subject: Subject) -> Question {
    let message = format!("Is {subject} a row, or the names of the columns?");
    subject.ask(message, &[("a row", Meaning::Detail), ("the names of the columns", Meaning::PageHeading)])
}

pub fn of_no_table() -> Question {
    Question { message: "No table was found. Is each line to be one text?".into(), ..Question::default() }
}

/// About lines that a mistake would turn into a wrong figure or a wrong group, whatever the odds on the reading.
pub fn of_odd_lines(outline: &Outline, line_hints: &[(usize, Meaning)]) -> Vec<Question> {
    let lines = &outline.printout.lines;
    let is_open = |place: &usize| line_hints.iter().all(|(other, _)| other != place);
    let names = odd_lines::doubtful_names(outline).filter(is_open).map(|place| of_first_line((&lines[place]).into()));
    let total = odd_lines::doubtful_totals(outline)
        .into_iter()
        .find(is_open)
        .map(|place| of_likely_total((&lines[place]).into()));
    let mut headings = [
        odd_lines::dropped_figures(outline),
        odd_lines::dropped_texts(outline),
        odd_lines::doubtful_headings(outline),
        odd_lines::named_amounts(outline),
        odd_lines::late_headings(outline),
    ]
    .concat();
    headings.retain(|place| line_hints.iter().all(|(other, _)| lines[*other].start() != lines[*place].start()));
    let heading = headings.first().map(|&place| of_line(outline.printout, place, &headings));
    [names, total, heading].into_iter().flatten().collect()
}

pub fn of_sign(outline: &Outline, mapping: &Mapping) -> Option<Question> {
    let rows =
        mapping.record_types().into_iter().rfind(|record_type| record_type.record.table_name().is_some())?.record;
    let numbers = rows.fields.iter().filter(|field| field.field_type.is_number() && field.line == 1);
    let (row, [left, right], at) =
        odd_lines::doubtful_sign(outline, &Vec::from_iter(numbers.filter_map(Field::range)))?;
    let subject = Subject::from(&outline.printout.lines[row]);
    let answers = [("the number before it", left.start..at + 1), ("the number after it", at..right.end)];
    Some(Question {
        answers: answers.map(|(words, positions)| Answer { words: words.into(), hint: Hint::column(positions) }).into(),
        ..subject.ask(format!("On {subject}, which number has the minus at position {}?", at + 1), &[])
    })
}

/// The questions that would settle a reading. `rivals` has the first row of each other table, and how many it has.
pub fn of_reading(reading: &Reading, rivals: &[(usize, usize)], line_hints: &[(usize, Meaning)]) -> Vec<Question> {
    let (outline, printout) = (&reading.outline, reading.outline.printout);
    let mut questions = Vec::new();
    if !rivals.is_empty() && !line_hints.iter().any(|(_, meaning)| *meaning == Meaning::Detail) {
        let tables: Vec<(usize, usize)> =
            std::iter::once((outline.rows[0], outline.rows.len())).chain(rivals.iter().copied()).take(5).collect();
        let answer = |&(first, rows): &(usize, usize)| {
            let subject = Subject::from(&printout.lines[first]);
            subject.answer(&format!("{} like {subject}", plural(rows as u64, "row")), Meaning::Detail)
        };
        let firsts: Vec<usize> = tables.iter().map(|(first, _)| *first).collect();
        let message = "Which lines are the rows of the table?".into();
        questions.push(Question {
            message,
            lines: numbers(printout, &firsts),
            answers: tables.iter().filter_map(answer).collect(),
            wants_layout: false,
        });
    }
    let span = outline.rows[0]..outline.rows[outline.rows.len() - 1] + 2;
    let is_lost = |place: &usize| span.contains(place) && outline.classes[*place] == LineClass::Other;
    let mut open: Vec<usize> =
        reading.doubtful().into_iter().chain(reading.unexplained().into_iter().filter(is_lost)).collect();
    open.retain(|place| {
        line_hints
            .iter()
            .all(|(other, _)| printout.lines[*other].likeness(&printout.lines[*place]) < 1.0 && other != place)
    });
    for _ in 0..LINES {
        let Some(&first) = open.first() else { break };
        let is_fellow = |other: &mut usize| {
            *other == first
                || (printout.lines[*other].likeness(&printout.lines[first]) > 0.8
                    && outline.is_row(*other) == outline.is_row(first))
        };
        let mut fellows: Vec<usize> = open.extract_if(.., is_fellow).collect();
        fellows.sort_unstable();
        fellows.dedup();
        questions.push(of_line(printout, first, &fellows));
    }
    questions
}

/// For a reading that is unsure though no line is in doubt.
pub fn of_rows(Outline { printout, rows, .. }: &Outline) -> Question {
    let first = Subject::from(&printout.lines[rows[0]]);
    let message = format!("Are the rows of the table the {} like {first}?", plural(rows.len() as u64, "line"));
    Question { lines: numbers(printout, rows), ..first.ask(message, &[("yes", Meaning::Detail)]) }
}

/// Keeps one answer for each hint, and one question about each line.
pub fn drop_repeats(questions: &mut Vec<Question>) {
    let mut subjects = Vec::new();
    questions.retain_mut(|question| {
        let mut hints = Vec::new();
        question.answers.retain(|answer| is_new(&mut hints, answer.hint.clone()));
        is_new(&mut subjects, [hints.first(), hints.last()].map(|hint| hint.and_then(Hint::line)))
    });
}

fn is_new<T: PartialEq>(seen: &mut Vec<T>, item: T) -> bool {
    let is_new = !seen.contains(&item);
    seen.push(item);
    is_new
}
