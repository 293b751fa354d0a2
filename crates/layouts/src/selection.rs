//! The statements of a setup that choose rows. Each acts on what the earlier ones leave, so they are
//! applied up to the first that a mapping cannot follow, and the rest are named.

use std::cmp::Ordering;

use fanfold_mapping::{BlankLines, Mapping, Step, limits};

use crate::conditions::Variables;
use crate::tokens::Token;
use crate::wording::listed;

pub enum RowChoice<'a> {
    KeepIf(&'a [Token<'a>]),
    DropIf(&'a [Token<'a>]),
    /// So many of the rows that are left.
    First(u32),
    /// One that a mapping cannot follow.
    Other,
}

#[derive(Default)]
pub struct Selection<'a> {
    /// With their lines, in the order in which they act.
    pub choices: Vec<(u64, RowChoice<'a>)>,
    /// Steps that change values, each with the number of choices that come before it.
    pub steps: Vec<(usize, Step)>,
    /// How the language orders a missing number.
    pub missing: Option<Ordering>,
    /// Whether a statement has come after which rows or values may not be the file's.
    pub may_differ_from_file: bool,
}

impl<'a> Selection<'a> {
    pub fn add(&mut self, line: u64, choice: RowChoice<'a>) {
        self.choices.push((line, if self.may_differ_from_file { RowChoice::Other } else { choice }));
    }

    /// For a statement that changes what the conditions before it mean.
    pub fn give_up(&mut self) {
        // None is followed after one that cannot be.
        if let Some((_, first)) = self.choices.first_mut() {
            *first = RowChoice::Other;
        }
    }

    /// Gives notes on what was applied, and what was not.
    pub fn apply(&self, mapping: &mut Mapping) -> Vec<String> {
        let (mut followed, mut steps) = (0, self.steps.iter().peekable());
        for (_, choice) in &self.choices {
            while let Some((_, step)) = steps.next_if(|(before, _)| *before == followed) {
                mapping.steps.push(step.clone());
            }
            if self.follow(choice, mapping).is_none() {
                break;
            }
            followed += 1;
        }
        mapping.steps.extend(steps.map(|(_, step)| step.clone()));
        let lines =
            |choices: &[(u64, RowChoice)]| (!choices.is_empty()).then(|| listed(choices.iter().map(|(line, _)| line)));
        let applied = lines(&self.choices[..followed])
            .map(|lines| format!("Only the rows that the setup chooses on line {lines} are kept."));
        let named = lines(&self.choices[followed..]).map(|lines| {
            format!(
                "The setup chooses rows on line {lines}, and that is not applied. Add a filter step to leave rows out."
            )
        });
        applied.into_iter().chain(named).collect()
    }

    fn follow(&self, choice: &RowChoice, mapping: &mut Mapping) -> Option<()> {
        let [record] = mapping.records.as_slice() else { return None };
        let variables = Variables { fields: &record.fields, missing: self.missing };
        let filter = match choice {
            RowChoice::KeepIf(condition) => variables.translate(condition)?,
            RowChoice::DropIf(condition) => format!("NOT ({})", variables.translate(condition)?),
            RowChoice::First(rows @ 1..) if mapping.steps.is_empty() && mapping.input.max_rows.is_none() => {
                // The setup counts a blank line as a row.
                (mapping.input.max_rows, mapping.input.blank_lines) = (Some(u64::from(*rows)), BlankLines::Keep);
                return Some(());
            }
            RowChoice::First(rows) => format!("row_number() <= {rows}"),
            RowChoice::Other => return None,
        };
        (mapping.steps.len() < limits::STEPS).then(|| mapping.steps.push(Step::Filter(filter)))
    }
}
