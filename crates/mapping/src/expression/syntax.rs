//! The tree that an expression is parsed into, and a mistake that points into its text.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic};
use crate::field_type::FieldType;

/// Characters of an expression that are shown on either side of a mistake's start.
const SHOWN: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    /// Its bytes in the text.
    pub at: Range<usize>,
    pub form: Form,
    pub(super) depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Null,
    Boolean(bool),
    Number(String),
    Text(String),
    /// The parts between its dots.
    Name(Vec<String>),
    /// The argument of `count(*)`.
    Star,
    /// A function or an operator, in lower case. `case` has each test and its result, and last the
    /// result otherwise; `case of` has its subject before those.
    Call(String, Vec<Expression>),
    /// One of Excel's functions in capitals, or one of its operators. `negate` is its minus sign.
    Excel(String, Vec<Expression>),
    /// With the digits in all and the decimals among them, if they are given.
    Cast(Box<Expression>, FieldType, Option<(u8, u8)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    at: Range<usize>,
    what: String,
}

impl Mistake {
    pub fn new(at: Range<usize>, what: impl Into<String>) -> Self {
        Self { at, what: what.into() }
    }

    /// What is wrong, then the text, then a line that points into it.
    pub fn pointing_into(&self, text: &str) -> Diagnostic {
        let flat =
            |part: &str| -> Vec<char> { part.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).collect() };
        let (before, rest) = (flat(&text[..self.at.start]), flat(&text[self.at.start..]));
        let (before, rest) = (&before[before.len().saturating_sub(SHOWN)..], &rest[..rest.len().min(SHOWN)]);
        let marks = "^".repeat(text[self.at.clone()].chars().count().clamp(1, SHOWN));
        let line: String = before.iter().chain(rest).collect();
        let mut diagnostic = Diagnostic::mapping(&self.what).with_code(Code::Expression);
        diagnostic.excerpt = Some(format!("  {line}\n  {}{marks}", " ".repeat(before.len())));
        diagnostic
    }
}

impl Expression {
    pub fn mistake(&self, what: impl Into<String>) -> Mistake {
        Mistake::new(self.at.clone(), what)
    }

    pub(super) fn operands(&self) -> &[Self] {
        match &self.form {
            Form::Call(_, operands) | Form::Excel(_, operands) => operands,
            Form::Cast(operand, ..) => std::slice::from_ref(operand),
            _ => &[],
        }
    }

    /// How often it calls any of these functions or operators.
    pub fn calls(&self, names: &[&str]) -> usize {
        let is_one = matches!(&self.form, Form::Call(name, _) | Form::Excel(name, _) if names.contains(&name.as_str()));
        usize::from(is_one) + self.operands().iter().map(|operand| operand.calls(names)).sum::<usize>()
    }

    /// The names in it, from left to right, each with where it stands.
    pub fn names(&self) -> Vec<(&[String], Range<usize>)> {
        match &self.form {
            Form::Name(parts) => vec![(parts, self.at.clone())],
            _ => self.operands().iter().flat_map(Self::names).collect(),
        }
    }
}
