//! User-defined values, which last from one record to the next.
//!
//! While a target's fields are translated, each such value is an expression over the record and over what the record
//! before left. A `carry` step then hands it on.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use fanfold_mapping::Step;
use fanfold_mapping::expression::{Expression, quoted_name};
use fanfold_protocol::Diagnostic;

use super::operators::choice;
use super::step_builder::StepBuilder;
use super::value::{Blank, Value};
use crate::diagnostics::refusal;
use crate::limits::WRITTEN_OUT_BYTES;
use crate::syntax::DataType;

#[derive(Default)]
pub struct UserValues {
    /// Whether a `/REFORMAT` is being translated.
    pub is_open: Cell<bool>,
    /// Those that have been set for this record.
    set: RefCell<BTreeMap<String, Value>>,
    /// Those that have been read, each with a line that does so.
    read: RefCell<BTreeMap<String, u64>>,
}

fn column(name: &str) -> String {
    format!("last {name}")
}

fn carried(name: &str) -> Value {
    Value::new(DataType::Text, quoted_name(&column(name)), Blank::Zero)
}

impl UserValues {
    fn check_open(&self, line: u64) -> Result<(), Diagnostic> {
        let message =
            "Fanfold keeps user-defined values only in the /REFORMAT of one target. Use a task of its own for this.";
        if self.is_open.get() { Ok(()) } else { Err(refusal(line, message)) }
    }

    pub fn get(&self, name: &str, line: u64) -> Result<Value, Diagnostic> {
        self.check_open(line)?;
        self.read.borrow_mut().insert(name.into(), line);
        Ok(self.set.borrow().get(name).cloned().unwrap_or_else(|| carried(name)))
    }

    pub fn set(&self, name: &str, value: Value, line: u64) -> Result<Value, Diagnostic> {
        self.check_open(line)?;
        self.set.borrow_mut().insert(name.into(), value.with_sql(value.sql.clone()));
        Ok(value)
    }

    /// Translates two values of which the test picks one, and keeps only what that one sets.
    pub fn either<T>(
        &self,
        test: &Value,
        line: u64,
        mut translate: impl FnMut(usize) -> Result<T, Diagnostic>,
    ) -> Result<[T; 2], Diagnostic> {
        let before = self.set.borrow().clone();
        let first = translate(0)?;
        let then = self.set.replace(before);
        let second = translate(1)?;
        let otherwise = self.set.take();
        for name in then.keys().chain(otherwise.keys()) {
            let [then, otherwise] =
                [&then, &otherwise].map(|set| set.get(name).cloned().unwrap_or_else(|| carried(name)));
            let value = if then.sql == otherwise.sql { then } else { choice(test, then, otherwise, line)? };
            if value.sql.len() > WRITTEN_OUT_BYTES {
                return Err(super::value::too_large(line));
            }
            self.set.borrow_mut().insert(name.clone(), value);
        }
        Ok([first, second])
    }

    /// Says whether there were any. Each comes after those that it is worked out from.
    pub fn add_steps(&self, builder: &mut StepBuilder) -> Result<bool, Diagnostic> {
        let (set, mut waiting) = (self.set.take(), self.read.take());
        let is_used = !set.is_empty() || !waiting.is_empty();
        while let Some((name, line)) = waiting.first_key_value().map(|(name, line)| (name.clone(), *line)) {
            let awaits_other = |name: &String| {
                let tree = set.get(name).and_then(|value| Expression::parse(&value.sql).ok());
                let named = Vec::from_iter(tree.iter().flat_map(Expression::names).map(|(parts, _)| parts.concat()));
                waiting.keys().any(|other| other != name && named.contains(&column(other)))
            };
            let circle = || {
                refusal(
                    line,
                    format!(
                        "{name} and another user-defined value are each set from the other's last one. Fanfold cannot keep those."
                    ),
                )
            };
            let name = waiting.keys().find(|name| !awaits_other(name)).ok_or_else(circle)?.clone();
            let line = waiting.remove(&name).unwrap_or(line);
            let never_set =
                || refusal(line, format!("nothing that this target writes sets the user-defined value {name}."));
            let computed = builder.define(&column(&name), set.get(&name).ok_or_else(never_set)?.sql.clone(), line)?;
            builder.push(Step::Carry(computed), line)?;
        }
        Ok(is_used)
    }
}
