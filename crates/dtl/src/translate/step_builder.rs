//! The steps of one target while they are gathered, and the columns that they need.

use std::collections::BTreeSet;

use fanfold_mapping::expression::{Expression, Form};
use fanfold_mapping::{Computed, Step, limits, unused_name};
use fanfold_protocol::Diagnostic;

use super::notes::Notes;
use crate::diagnostics::refusal;

pub struct StepBuilder<'a> {
    steps: Vec<Step>,
    /// With those that were taken for a join's right side.
    count: usize,
    needed: BTreeSet<String>,
    made: BTreeSet<String>,
    notes: &'a mut Notes,
}

impl<'a> StepBuilder<'a> {
    pub fn new(notes: &'a mut Notes) -> Self {
        Self { steps: Vec::new(), count: 0, needed: BTreeSet::new(), made: BTreeSet::new(), notes }
    }

    pub fn note(&mut self, line: u64, note: impl Into<String>) {
        self.notes.insert((line, note.into()));
    }

    pub fn push(&mut self, step: Step, line: u64) -> Result<(), Diagnostic> {
        self.count += 1;
        if self.count > limits::STEPS {
            let message = format!(
                "a target may have at most {} filters, keys and changed fields together. Split the task.",
                limits::STEPS
            );
            return Err(refusal(line, message));
        }
        self.steps.push(step);
        Ok(())
    }

    pub fn filter(&mut self, sql: String, line: u64) -> Result<(), Diagnostic> {
        self.need(&sql, line)?;
        self.push(Step::Filter(sql), line)
    }

    /// A new column, for a step that the caller adds.
    pub fn define(&mut self, wanted: &str, sql: String, line: u64) -> Result<Computed, Diagnostic> {
        self.need(&sql, line)?;
        let name = unused_name(wanted, |name| self.made.contains(name));
        self.made.insert(name.clone());
        Ok(Computed { name, value: sql })
    }

    /// Gives the new column's name.
    pub fn compute(&mut self, wanted: &str, sql: String, line: u64) -> Result<String, Diagnostic> {
        let computed = self.define(wanted, sql, line)?;
        let name = computed.name.clone();
        self.push(Step::Compute(computed), line)?;
        Ok(name)
    }

    /// The name of a column that holds the expression's value. It is computed only if there is none.
    pub fn column(&mut self, wanted: &str, sql: String, line: u64) -> Result<String, Diagnostic> {
        match self.need(&sql, line)?.form {
            Form::Name(parts) => Ok(parts.concat()),
            _ => self.compute(wanted, sql, line),
        }
    }

    fn need(&mut self, sql: &str, line: u64) -> Result<Expression, Diagnostic> {
        let tree = Expression::parse(sql).map_err(|_| super::value::too_large(line))?;
        self.needed.extend(tree.names().into_iter().map(|(parts, _)| parts.concat()));
        Ok(tree)
    }

    pub fn take_steps(&mut self) -> Vec<Step> {
        std::mem::take(&mut self.steps)
    }

    pub fn finish(self) -> (Vec<Step>, BTreeSet<String>) {
        (self.steps, self.needed)
    }
}
