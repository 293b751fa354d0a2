//! Writes an expression out as SQL, with the values and conditions that it names.

use fanfold_mapping::limits;
use fanfold_protocol::Diagnostic;

use super::functions;
use super::operators;
use super::scope::{Referent, Scope, Stage};
use super::value::{Blank, Value, too_large};
use crate::diagnostics::refusal;
use crate::limits::WRITTEN_OUT_BYTES;
use crate::syntax::{DataType, Expression, Form, Function, Operator, Reference};

/// Operations and names within each other. It guards the stack, and lies past what a mapping takes.
const DEPTH: usize = 250;

impl<'a> Scope<'a> {
    pub fn evaluate(&self, expression: &Expression) -> Result<Value, Diagnostic> {
        self.value_of(expression, &mut Vec::new(), 0)
    }

    pub fn resolve(&self, reference: &Reference) -> Result<Value, Diagnostic> {
        let value = self.named(reference, &mut Vec::new(), 0)?;
        if value.data_type == DataType::Boolean { Err(super::value::no_value(reference.name.line)) } else { Ok(value) }
    }

    /// `open` holds the definitions that are being written out.
    fn value_of(&self, expression: &Expression, open: &mut Vec<&'a str>, depth: usize) -> Result<Value, Diagnostic> {
        let line = expression.line;
        if depth > DEPTH {
            return Err(too_large(line));
        }
        self.readings[0].count_terms(1, line)?;
        let mut of = |operand| self.value_of(operand, open, depth + 1);
        let value = match &expression.form {
            Form::Number(digits) if digits.bytes().filter(u8::is_ascii_digit).count() > limits::DIGITS => {
                Err(refusal(line, format!("a number may have at most {} digits.", limits::DIGITS)))
            }
            Form::Number(digits) => Ok(Value::new(DataType::Number, digits.clone(), Blank::Impossible)),
            Form::Literal(literal) => literal.decoded(self.readings[0].encoding, line).map(Value::of_text),
            // What is not worked out sets no user-defined value.
            Form::Binary(operator @ Operator::Logic(word), operands) => {
                let (left, needs_right) = (of(&operands[0])?, usize::from(*word == "OR"));
                let right = |branch| if branch == needs_right { of(&operands[1]) } else { Ok(left.clone()) };
                let right = self.user_values.either(&left, line, right)?[needs_right].clone();
                operators::binary(*operator, left, right, line)
            }
            Form::Call(Function::IfThenElse, operands) => {
                let test = of(&operands[0])?;
                let [then, otherwise] = self.user_values.either(&test, line, |branch| of(&operands[1 + branch]))?;
                functions::call(Function::IfThenElse, &[test, then, otherwise], self, line)
            }
            Form::Binary(operator, operands) => {
                operators::binary(*operator, of(&operands[0])?, of(&operands[1])?, line)
            }
            Form::Call(function, operands) => {
                functions::call(*function, &operands.iter().map(of).collect::<Result<Vec<_>, _>>()?, self, line)
            }
            Form::Reference(reference) => self.named(reference, open, depth + 1),
        }?;
        if value.sql.len() > WRITTEN_OUT_BYTES { Err(too_large(line)) } else { Ok(value) }
    }

    fn named(&self, reference: &Reference, open: &mut Vec<&'a str>, depth: usize) -> Result<Value, Diagnostic> {
        let (name, referents) = (&reference.name, self.referents(reference));
        let known = match (&self.stage, referents.as_slice()) {
            (Stage::Aggregated { groups, summaries }, _) => {
                let summary = self.summary_named(reference).map(|place| &summaries[place]);
                summary.or_else(|| groups.get(&referents.first().filter(|_| referents.len() == 1)?.identity()))
            }
            (Stage::Joined(keys), [left, right]) => {
                keys.iter().find(|key| key.sides == [left.identity(), right.identity()]).map(|key| &key.value)
            }
            _ => None,
        };
        let message = match (known, referents.as_slice()) {
            (Some(value), _) => return Ok(value.clone()),
            (_, []) => self.why_unknown(reference),
            (_, [Referent::Field(..)]) if matches!(self.stage, Stage::Aggregated { .. }) => {
                format!("{name} differs within a group. Add it to /GROUPBY, or name a /SUMMARY of it, such as FIRST.")
            }
            (_, [Referent::Field(reading, field)]) => return Ok(reading.value(field)),
            (_, [Referent::Definition(defined, _)]) if open.contains(&defined.text.as_str()) => {
                format!("{name} is defined in terms of itself.")
            }
            (_, [Referent::Definition(defined, expression)]) => {
                open.push(&defined.text);
                let value = self.value_of(expression, open, depth)?;
                open.pop();
                return Ok(value);
            }
            (_, [.., Referent::Field(..)]) => {
                format!("both sides have {name}. Write LEFTSIDE:{name} or RIGHTSIDE:{name}.")
            }
            _ => format!("{name} names a field and a value. Rename the value."),
        };
        Err(refusal(name.line, message))
    }
}
