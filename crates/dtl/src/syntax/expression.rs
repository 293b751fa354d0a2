//! The expressions of conditions and values.

use std::ops::RangeInclusive;

use fanfold_protocol::Diagnostic;

use super::cursor::Cursor;
use super::tokens::{Literal, Name, Token};
use crate::limits::{LIST_ITEMS, OPERATIONS};

/// How tightly the operators that stand before a value bind.
const NOT: u8 = 3;
const SIGN: u8 = 8;
/// Each with how tightly it binds.
const OPERATORS: [(&str, Operator, u8); 15] = [
    ("OR", Operator::Logic("OR"), 1),
    ("AND", Operator::Logic("AND"), 2),
    ("=", Operator::Compare("="), 4),
    ("!=", Operator::Compare("<>"), 4),
    ("<", Operator::Compare("<"), 4),
    (">", Operator::Compare(">"), 4),
    ("<=", Operator::Compare("<="), 4),
    (">=", Operator::Compare(">="), 4),
    ("CT", Operator::Contains, 4),
    ("NC", Operator::Lacks, 4),
    ("||", Operator::Concatenate, 5),
    ("+", Operator::Arithmetic("+"), 6),
    ("-", Operator::Arithmetic("-"), 6),
    ("*", Operator::Arithmetic("*"), 7),
    ("/", Operator::Arithmetic("/"), 7),
];
/// Each with how many values it takes, and what those are.
const FUNCTIONS: [(&str, Function, RangeInclusive<usize>, &str); 13] = [
    ("IfThenElse", Function::IfThenElse, 3..=3, "a condition and two values"),
    ("ToText", Function::ToText, 1..=1, "one value, and no format"),
    ("ToNumber", Function::ToNumber, 1..=1, "one value, and no format"),
    ("ToDate", Function::ToDate, 2..=2, "a text and its pattern"),
    ("DateDiff", Function::DateDiff, 3..=3, "two dates and a unit"),
    ("IfEqualsAny", Function::IfEqualsAny, 3..=3, "a text, \"LIST\" and a list"),
    ("CRC32", Function::Crc32, 1..=2, "a text, and perhaps a number to divide by"),
    ("SourceName", Function::SourceName, 0..=0, "no value"),
    ("IfRecordOrigin", Function::IfRecordOrigin, 2..=LIST_ITEMS, "\"=\" or \"!=\", and paths of sources"),
    ("IfRecordJoined", Function::IfRecordJoined, 1..=1, "one value"),
    ("GetUserDefinedValue", Function::GetUserDefinedValue, 1..=1, "a name"),
    ("SetUserDefinedValue", Function::SetUserDefinedValue, 2..=2, "a name and a value"),
    ("EvaluateExpressionList", Function::EvaluateExpressionList, 1..=LIST_ITEMS, "one value or more"),
];

#[derive(Debug)]
pub struct Expression {
    pub line: u64,
    pub form: Form,
    depth: usize,
}

#[derive(Debug)]
pub enum Form {
    Number(String),
    Literal(Literal),
    Reference(Reference),
    Binary(Operator, Box<[Expression; 2]>),
    Call(Function, Vec<Expression>),
}

/// The texts are SQL's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Logic(&'static str),
    Compare(&'static str),
    Arithmetic(&'static str),
    Contains,
    Lacks,
    Concatenate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Not,
    Negate,
    IfThenElse,
    ToText,
    ToNumber,
    ToDate,
    DateDiff,
    IfEqualsAny,
    Crc32,
    SourceName,
    IfRecordOrigin,
    IfRecordJoined,
    GetUserDefinedValue,
    SetUserDefinedValue,
    EvaluateExpressionList,
}

/// `[LEFTSIDE: | RIGHTSIDE:][layout.]name`
#[derive(Clone, Debug)]
pub struct Reference {
    /// 0 for the left, 1 for the right.
    pub side: Option<usize>,
    pub layout: Option<Name>,
    pub name: Name,
}

impl Reference {
    pub const SIDES: [&str; 2] = ["LEFTSIDE", "RIGHTSIDE"];

    pub fn is_bare(&self) -> bool {
        self.side.is_none() && self.layout.is_none()
    }
}

impl Expression {
    pub fn is_constant(&self) -> bool {
        matches!(self.form, Form::Number(_) | Form::Literal(_))
    }

    pub fn calls(&self, wanted: Function) -> bool {
        matches!(self.form, Form::Call(function, _) if function == wanted)
            || self.form.operands().iter().any(|operand| operand.calls(wanted))
    }
}

impl Form {
    fn operands(&self) -> &[Expression] {
        match self {
            Self::Binary(_, operands) => &**operands,
            Self::Call(_, operands) => operands,
            _ => &[],
        }
    }
}

impl Cursor {
    pub fn reference(&mut self) -> Result<Reference, Diagnostic> {
        let mut name = self.name()?;
        let side = Reference::SIDES.iter().position(|side| name.is(side) && self.take(":"));
        if side.is_some() {
            name = self.name()?;
        }
        let layout = if self.take(".") { Some(std::mem::replace(&mut name, self.name()?)) } else { None };
        Ok(Reference { side, layout, name })
    }

    pub fn expression(&mut self) -> Result<Expression, Diagnostic> {
        self.binding(0, 0)
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn binding(&mut self, least: u8, nesting: usize) -> Result<Expression, Diagnostic> {
        if nesting > OPERATIONS {
            return Err(self.too_deep());
        }
        let mut left = self.operand(nesting + 1)?;
        while let Some(&(_, operator, binding)) =
            OPERATORS.iter().find(|(word, _, binding)| *binding >= least && self.take(word))
        {
            let (line, right) = (self.last_line(), self.binding(binding + 1, nesting + 1)?);
            left = self.checked_node(line, Form::Binary(operator, Box::new([left, right])))?;
        }
        Ok(left)
    }

    fn operand(&mut self, nesting: usize) -> Result<Expression, Diagnostic> {
        let line = self.line();
        for (sign, function, binding) in
            [("NOT", Function::Not, NOT), ("-", Function::Negate, SIGN), ("+", Function::ToNumber, SIGN)]
        {
            if self.take(sign) {
                let operand = self.binding(binding, nesting)?;
                return self.checked_node(line, Form::Call(function, vec![operand]));
            }
        }
        if self.take("(") {
            let inner = self.binding(0, nesting)?;
            self.expect(")")?;
            return Ok(inner);
        }
        let form = match self.peek().clone() {
            Token::Number(digits) => {
                self.advance();
                Form::Number(digits)
            }
            Token::Literal(_) => Form::Literal(self.literal()?),
            Token::Word(_) | Token::Name(_) => match self.reference()? {
                reference if reference.is_bare() && self.take("(") => self.call(&reference.name, nesting)?,
                reference => Form::Reference(reference),
            },
            _ => return Err(self.lacks("a value")),
        };
        self.checked_node(line, form)
    }

    fn call(&mut self, name: &Name, nesting: usize) -> Result<Form, Diagnostic> {
        let Some((name, function, counts, takes)) = FUNCTIONS.into_iter().find(|(known, ..)| name.is(known)) else {
            let known = FUNCTIONS.map(|(known, ..)| known).join(", ");
            return Err(self.refusal(format_args!("Fanfold has no function {name}. It has {known}.")));
        };
        let operands = if self.is_at(")") { Vec::new() } else { self.list(|cursor| cursor.binding(0, nesting))? };
        self.expect(")")?;
        if !counts.contains(&operands.len()) {
            return Err(self.refusal(format_args!("Fanfold reads {name} with {takes}.")));
        }
        Ok(Form::Call(function, operands))
    }

    fn checked_node(&self, line: u64, form: Form) -> Result<Expression, Diagnostic> {
        let depth = 1 + form.operands().iter().map(|operand| operand.depth).max().unwrap_or(0);
        if depth > OPERATIONS { Err(self.too_deep()) } else { Ok(Expression { line, form, depth }) }
    }

    fn too_deep(&self) -> Diagnostic {
        self.refusal(format_args!(
            "an expression may nest or chain at most {OPERATIONS} operations. Group them in brackets."
        ))
    }
}
