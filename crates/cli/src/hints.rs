//! The options that tell the guess what lines are, and its questions in terms of them.

use std::fmt::Write;
use std::ops::Range;

use fanfold_protocol::{Code, Diagnostic, DiagnosticKind, Hint, Meaning, Question};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Hints for the guess, each of which may be given again")]
pub struct Hints {
    /// This line is a row, or one of a row's lines
    #[arg(long, value_name = "LINE")]
    row: Vec<u64>,
    /// This line is the heading of a group, whose values join the rows below it
    #[arg(long, value_name = "LINE")]
    heading: Vec<u64>,
    /// This line is more of the line above or below
    #[arg(long, value_name = "LINE")]
    more: Vec<u64>,
    /// This line is a total
    #[arg(long, value_name = "LINE")]
    total: Vec<u64>,
    /// This line names the columns, or heads each page
    #[arg(long, value_name = "LINE")]
    names: Vec<u64>,
    /// This line is not needed
    #[arg(long, value_name = "LINE")]
    ignore: Vec<u64>,
    /// Read only the table that has this line
    #[arg(long, value_name = "LINE")]
    only: Option<u64>,
    /// The rows have a column at these positions
    #[arg(long, value_name = "FROM-TO", value_parser = positions)]
    column: Vec<Range<u32>>,
}

fn positions(argument: &str) -> Result<Range<u32>, &'static str> {
    let (from, to) = argument.split_once('-').unwrap_or((argument, argument));
    let range = || Some(from.parse::<u32>().ok()?.checked_sub(1)?..to.parse().ok()?);
    range().filter(|range| !range.is_empty()).ok_or("write its first and last position, counting from 1, as in 12-30")
}

impl Hints {
    pub fn all(&self) -> Vec<Hint> {
        let lines = [
            (&self.row, Meaning::Detail),
            (&self.heading, Meaning::GroupHeading),
            (&self.more, Meaning::Continuation),
            (&self.total, Meaning::Total),
            (&self.names, Meaning::PageHeading),
            (&self.ignore, Meaning::Ignore),
        ];
        let lines =
            lines.into_iter().flat_map(|(lines, meaning)| lines.iter().map(move |&line| Hint::Line { line, meaning }));
        let columns = self.column.iter().map(|positions| Hint::column(positions.clone()));
        lines.chain(columns).chain(self.only.map(|only| Hint::Only { only })).collect()
    }
}

fn option(hint: &Hint) -> String {
    match hint {
        Hint::Column { start, length } | Hint::Value { start, length, .. } => {
            format!("--column {start}-{}", start + length - 1)
        }
        Hint::Only { only } => format!("--only {only}"),
        Hint::Line { line, meaning } => {
            let name = match meaning {
                Meaning::Detail => "row",
                Meaning::GroupHeading => "heading",
                Meaning::Continuation => "more",
                Meaning::Total => "total",
                Meaning::PageHeading => "names",
                Meaning::Ignore => "ignore",
            };
            format!("--{name} {line}")
        }
    }
}

/// Each question, and under it the options that answer it.
pub fn listed(questions: &[Question]) -> String {
    let mut text = String::new();
    for Question { message, answers, .. } in questions {
        let _ = write!(text, "\n{message}");
        answers.iter().for_each(|answer| _ = write!(text, "\n  {:16}{}", option(&answer.hint), answer.words));
    }
    text
}

pub fn unsure(questions: &[Question]) -> Diagnostic {
    let ways = "Add the options that answer, or --accept-guess to take the guess as it is.";
    let message = format!("the guess is unsure, so nothing is written.{}\n{ways}", listed(questions));
    Diagnostic::new(DiagnosticKind::Data, message).with_code(Code::Unsure)
}
