//! What a person should know about the kinds that were found, each with a line to look at.

use fanfold_mapping::{Input, Match};
use fanfold_protocol::{Doubt, Meaning};

use super::kind::Kind;
use super::printed::Mark;
use super::survey::Survey;
use crate::guess::cells::Sort;
use crate::guess::doubts::of_lines;
use crate::kinds::conditions::test;

pub fn of_kinds(kinds: &[Kind], survey: &Survey, row_match: &Match, input: &Input) -> Vec<Doubt> {
    let passes_for_row = test(row_match, input);
    let doubt = |kind: &Kind| {
        let lines = || survey.lines_at(&kind.lines).into_iter();
        let first = &survey.lines[kind.lines[0]];
        let is_unlabelled = first.mark == Mark::Plain && first.opening().sort != Sort::Amount;
        let what = match kind.meaning {
            Meaning::Total if lines().all(&passes_for_row) => "Left among the rows, though it seems to be their total",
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
