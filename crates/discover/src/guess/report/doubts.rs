//! What a person should know about the kinds that were found, each with a line to look at.

use fanfold_mapping::{Input, Match};
use fanfold_protocol::{Diagnostic, Meaning};

use super::kind::{Kind, Order, has_subtotals};
use super::printed::Mark;
use super::survey::Survey;
use crate::guess::cells::Sort;
use crate::guess::doubts::of_lines;
use crate::guess::hidden_totals::{self, Figures, LEFT_AMONG_ROWS};
use crate::kinds::conditions::test;

pub fn of_kinds(kinds: &[Kind], survey: &Survey, row_match: &Match, input: &Input) -> Vec<Diagnostic> {
    let passes_for_row = test(row_match, input);
    let doubt = |kind: &Kind| {
        let lines = || survey.lines_at(&kind.lines).into_iter();
        let first = &survey.lines[kind.lines[0]];
        let is_unlabelled = first.mark == Mark::Plain && first.opening().sort != Sort::Amount;
        let what = match kind.meaning {
            Meaning::Total if lines().all(&passes_for_row) => LEFT_AMONG_ROWS,
            Meaning::Total if is_unlabelled && survey.table().could_hold(first) => "Taken for a total, not a row",
            Meaning::GroupHeading if kind.stands_for.is_some() => {
                "Taken for a heading that ends the group above it, though it is unlike the others"
            }
            Meaning::Detail if kind.stands_for.is_some() => "Taken for a row, though it is unlike the others",
            Meaning::Detail if kind.is_apart => "Kept in a table of its own, since it is unlike the rows",
            _ => return None,
        };
        Some(of_lines(what, lines()))
    };
    kinds.iter().filter_map(doubt).collect()
}

/// Rare remarks between two rows, where no total would show that a group ends at them.
pub fn of_remarks(kinds: &[Kind], survey: &Survey, order: &Order) -> Option<Diagnostic> {
    let headings = kinds.iter().filter(|kind| kind.meaning == Meaning::GroupHeading).map(|kind| kind.lines.len());
    let groups = headings.max().filter(|_| !has_subtotals(kinds))?;
    let could_be_heading = |place: &usize| {
        !survey.lines[*place].has_amount()
            && order.before(*place).find(|&above| kinds[above].meaning != Meaning::Continuation) == Some(0)
            && order.after(*place).next() == Some(0)
    };
    let rare = kinds.iter().filter(|kind| kind.meaning == Meaning::Continuation && kind.lines.len() <= groups);
    let places: Vec<usize> = rare.flat_map(|kind| kind.lines.iter().copied().filter(could_be_heading)).collect();
    let what = "Taken for a remark on the row above it, though it could be the heading of the rows below";
    (!places.is_empty()).then(|| of_lines(what, survey.lines_at(&places)))
}

/// For a report in which no checked total would show a sum that is counted as a row.
pub fn of_rows(survey: &Survey) -> Option<Diagnostic> {
    let rows = &survey.table().lines;
    let figures = |(nth, &place): (usize, &usize)| {
        let line = &survey.lines[place];
        Figures { amounts: line.amounts(), opens_run: nth > 0 && (line.is_spaced || rows[nth - 1] + 1 != place) }
    };
    hidden_totals::doubt(&survey.lines_at(rows), &rows.iter().enumerate().map(figures).collect::<Vec<_>>())
}
