//! Whether a file is a report, and not a plain table with gaps in it or a text with no order.

use fanfold_protocol::Meaning;

use super::kind::Kind;
use super::places::{membership, most};
use super::printed::{Mark, Printed, adding_up};
use super::survey::Survey;
use crate::guess::cells::Sort;
use crate::guess::words;

const MOST_KINDS: usize = 30;
/// With more kinds than this that have neither a label nor a role, the structure was not found.
const MOST_UNEXPLAINED: usize = 8;

pub fn shows_report(survey: &Survey, kinds: &[Kind]) -> bool {
    let (lines, table) = (&survey.lines, survey.table());
    let is_unexplained =
        |kind: &&Kind| kind.meaning == Meaning::Continuation && !lines[kind.lines[0]].first_word().ends_with(':');
    let is_orderly = table.lines.len() * 8 >= kinds.iter().map(|kind| kind.lines.len()).sum()
        && kinds.len() <= MOST_KINDS
        && kinds.iter().filter(is_unexplained).count() <= MOST_UNEXPLAINED;
    let last_heading = survey.column_headings.last().max(survey.page_headings.last());
    let has_pages = last_heading > table.lines.first()
        && (survey.pages.all.len() > survey.runs() || table.figure_columns().next().is_some());
    is_orderly && (has_pages || has_totals(survey, kinds) || has_groups_or_remarks(survey, kinds))
}

/// A total adds up, or else has nothing before its figures but words that say what it is.
fn has_totals(survey: &Survey, kinds: &[Kind]) -> bool {
    let (lines, table) = (&survey.lines, survey.table());
    let adds_up = adding_up(lines, &membership(&table.lines, lines.len()));
    let is_bare = |line: &Printed| {
        let mut texts = line.cells.iter().enumerate().filter(|(nth, cell)| !cell.is_number() && !line.is_inner(*nth));
        let label = line.row.text(line.opening().range.clone());
        let is_apart = line.is_spaced
            || !table.could_hold(line)
            || label.split_whitespace().all(words::is_total)
            || !table.is_sparse();
        line.mark == Mark::Total && texts.nth(1).is_none() && is_apart
    };
    let is_total = |place: usize| {
        let line = &lines[place];
        let is_telling = line.mark == Mark::Total || line.has_amount() || line.figures().count() > 1;
        table.has_figure_under(line) && ((adds_up[place] && is_telling) || is_bare(line))
    };
    // One line that is named and placed as the rows are needs both the word and the sum, or a row could be lost.
    let may_be_row = |kind: &Kind| {
        let &[place] = kind.lines.as_slice() else { return false };
        let (line, is_ruled_off) = (&lines[place], place > 0 && lines[place - 1].mark == Mark::Rule);
        let says_only_total = line.row.text(line.opening().range.clone()).split_whitespace().all(words::is_just_total);
        let is_like_rows = table.could_hold(line) && !line.is_spaced && !is_ruled_off && !line.opening().is_number();
        is_like_rows && !says_only_total && !(line.mark == Mark::Total && adds_up[place])
    };
    kinds.iter().any(|kind| kind.meaning == Meaning::Total && most(&kind.lines, is_total) && !may_be_row(kind))
}

/// These show a report only if no line could as well be a row with blanks in it.
fn has_groups_or_remarks(survey: &Survey, kinds: &[Kind]) -> bool {
    let (lines, table) = (&survey.lines, survey.table());
    let rows_are_spaced = most(&table.lines, |place| lines[place].is_spaced);
    let stands_out = |kind: &Kind| {
        let is_unlike_row = |place: usize| {
            let line = &lines[place];
            let is_words = line.is_one_phrase() && line.opening().sort == Sort::Words;
            // Words under a column of codes are a heading.
            let opens_otherwise = !table.is_piece_of_row(line)
                || most(&table.lines[..table.lines.len().min(50)], |row| lines[row].opening().sort == Sort::Code);
            (line.is_spaced && !rows_are_spaced)
                || !table.could_hold(line)
                || (is_words && opens_otherwise && !table.is_sparse())
        };
        most(&kind.lines, is_unlike_row)
    };
    let mut others = kinds[survey.tables.len()..].iter();
    let is_group_or_remark = |kind: &Kind| {
        matches!(kind.meaning, Meaning::GroupHeading | Meaning::Continuation)
            && kind.lines.len() > 1
            && stands_out(kind)
    };
    let odd_rows: usize = others.clone().filter(|kind| !stands_out(kind)).map(|kind| kind.lines.len()).sum();
    table.lines.len() > 3
        && table.figure_columns().next().is_some()
        && others.any(|kind| {
            is_group_or_remark(kind) && kind.lines.len() > odd_rows && (!table.is_sparse() || kind.lines.len() > 2)
        })
}
