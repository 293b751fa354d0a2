//! What names mean at one point of a task: in a source, after a join, or after aggregating.

use std::collections::BTreeMap;

use fanfold_mapping::{limits, suggestion};
use fanfold_protocol::Diagnostic;

use super::memory::Memory;
use super::reading::Reading;
use super::value::{Blank, Value, too_large};
use super::{functions, operators};
use crate::limits::WRITTEN_OUT_BYTES;
use crate::refusal;
use crate::syntax::{DataType, Expression, Form, Function, LayoutField, Name, Operator, Reference, Task};

/// Operations and names within each other. It guards the stack, and lies past what a mapping takes.
const DEPTH: usize = 250;

pub struct Scope<'a> {
    pub task: &'a Task,
    /// The sides that are in view.
    pub readings: &'a [Reading<'a>],
    pub stage: Stage,
    pub memory: Memory,
}

pub enum Stage {
    Source,
    Joined(Vec<JoinKey>),
    Aggregated {
        /// By what each stands for.
        groups: BTreeMap<String, Value>,
        summaries: Vec<Value>,
    },
}

pub struct JoinKey {
    /// What it stands for on each side.
    pub sides: [String; 2],
    /// From whichever side has it.
    pub value: Value,
}

enum Referent<'a> {
    Field(&'a Reading<'a>, &'a LayoutField),
    Definition(&'a Name, &'a Expression),
}

impl Referent<'_> {
    fn identity(&self) -> String {
        match self {
            Self::Field(reading, field) => reading.column(field),
            Self::Definition(name, _) => name.text.clone(),
        }
    }
}

impl<'a> Scope<'a> {
    pub fn of_source(task: &'a Task, reading: &'a Reading<'a>) -> Self {
        Self { task, readings: std::slice::from_ref(reading), stage: Stage::Source, memory: Memory::default() }
    }

    pub fn evaluate(&self, expression: &Expression) -> Result<Value, Diagnostic> {
        self.value_of(expression, &mut Vec::new(), 0)
    }

    pub fn resolve(&self, reference: &Reference) -> Result<Value, Diagnostic> {
        let value = self.named(reference, &mut Vec::new(), 0)?;
        if value.data_type == DataType::Truth { Err(super::value::no_value(reference.name.line)) } else { Ok(value) }
    }

    /// The field that the reference names, if it names a constant too.
    pub fn field_beside_constant(&self, reference: &Reference) -> Option<Value> {
        match (&self.stage, self.referents(reference).as_slice()) {
            (Stage::Source, [Referent::Field(reading, field), Referent::Definition(_, value)])
                if value.is_constant() =>
            {
                Some(reading.value(field))
            }
            _ => None,
        }
    }

    /// The same for every way of naming one field or value.
    pub fn identity(&self, reference: &Reference) -> String {
        self.referents(reference).first().map(Referent::identity).unwrap_or_default()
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
                let right = self.memory.either(&left, line, right)?[needs_right].clone();
                operators::binary(*operator, left, right, line)
            }
            Form::Call(Function::IfThenElse, operands) => {
                let test = of(&operands[0])?;
                let [then, otherwise] = self.memory.either(&test, line, |branch| of(&operands[1 + branch]))?;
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
                return self.value_of(expression, open, depth).inspect(|_| open.truncate(open.len() - 1));
            }
            (_, [.., Referent::Field(..)]) => {
                format!("both sides have {name}. Write LEFTSIDE:{name} or RIGHTSIDE:{name}.")
            }
            _ => format!("{name} names a field and a value. Rename the value."),
        };
        Err(refusal(name.line, message))
    }

    /// Fields first.
    fn referents(&self, reference: &Reference) -> Vec<Referent<'a>> {
        let is_meant = |reading: &&Reading| {
            let has_layout = |name: &Name| reading.layout.is_some_and(|layout| layout.name.is(&name.text));
            reference.side.is_none_or(|side| reading.side == Some(side))
                && reference.layout.as_ref().is_none_or(has_layout)
        };
        let field = |reading: &'a Reading<'a>| Some(Referent::Field(reading, reading.field(&reference.name)?));
        let definition =
            self.task.definitions.iter().find(|(name, _)| reference.is_bare() && name.is(&reference.name.text));
        let definition = definition.map(|(name, expression)| Referent::Definition(name, expression));
        self.readings.iter().filter(is_meant).filter_map(field).chain(definition).collect()
    }

    fn summary_named(&self, reference: &Reference) -> Option<usize> {
        self.task.summaries.iter().position(|summary| reference.is_bare() && summary.name.is(&reference.name.text))
    }

    fn why_unknown(&self, reference: &Reference) -> String {
        let Reference { side, layout, name } = reference;
        let fields = self.readings.iter().flat_map(Reading::fields).filter(|field| !field.is_filler);
        let definitions = self.task.definitions.iter().map(|(name, _)| name);
        let summaries = self.task.summaries.iter().map(|summary| &summary.name);
        let known: Vec<&Name> = fields.map(|field| &field.name).chain(definitions).chain(summaries).collect();
        let is_known = |text: &str| known.iter().any(|name| name.is(text));
        let advice = match self.readings {
            _ if self.summary_named(reference).is_some() => {
                return format!("{name} is a summary, so it is known only to a target. Use it after an /OUTFILE.");
            }
            [Reading { layout: None, .. }] => "name the source's LAYOUT in its /INFILE.".into(),
            _ if is_known(&name.text) => "check the side and the layout before it.".into(),
            _ if name.text.split_once('-').is_some_and(|(first, _)| is_known(first)) => {
                "to subtract, put blanks around the minus sign.".into()
            }
            _ => suggestion(&name.text, &known.iter().take(60).map(|name| name.text.as_str()).collect::<Vec<_>>()),
        };
        let place = match self.readings {
            [Reading { side: Some(side), .. }] => format!(" on the {}", Reference::SIDES[*side]),
            _ => String::new(),
        };
        let side = side.map_or(String::new(), |side| format!("{}:", Reference::SIDES[side]));
        let layout = layout.as_ref().map_or(String::new(), |layout| format!("{layout}."));
        format!("there is no field or value {side}{layout}{name}{place}; {advice}")
    }
}
