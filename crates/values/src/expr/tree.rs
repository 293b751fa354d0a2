//! A compiled expression, and working it out for one row.

use std::cell::Cell;
use std::cmp::Ordering;

use fanfold_mapping::{Diagnostic, FieldType};
use regex::bytes::Regex;

use super::arithmetic::Operator;
use super::functions;
use super::value::{Cast, Outcome, Value};
use crate::codec::Codec;

/// What an expression is worked out for.
pub struct Inputs<'a, 'b> {
    /// The canonical value in each slot.
    slots: &'b dyn Fn(usize) -> &'a [u8],
    row_number: u64,
    has_lost_value: Cell<bool>,
}

impl<'a, 'b> Inputs<'a, 'b> {
    #[inline]
    pub fn new(slots: &'b dyn Fn(usize) -> &'a [u8], row_number: u64) -> Self {
        Self { slots, row_number, has_lost_value: Cell::new(false) }
    }

    /// Whether `result`, the last that was worked out, is null though a value was added to a null on the way.
    #[inline]
    pub fn has_emptied(&self, result: &Value) -> bool {
        self.has_lost_value.take() && result.is_null()
    }

    #[inline]
    fn note_sum(&self, left: &Value, right: &Value) {
        if left.is_null() != right.is_null() {
            self.has_lost_value.set(true);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub(super) node: Node,
    /// None for a bare NULL, which suits any.
    pub(super) value_type: Option<FieldType>,
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    Slot(usize),
    Constant(Value<'static>),
    RowNumber,
    Not(Box<Expr>),
    IsNull(Box<Expr>),
    /// OR, which a true operand decides, or AND.
    Logic {
        decided_by: bool,
        operands: Box<[Expr; 2]>,
    },
    Compare(fn(Ordering) -> bool, Box<[Expr; 2]>),
    /// These three have their subject first.
    In(Vec<Expr>),
    Between(Vec<Expr>),
    NullIf(Vec<Expr>),
    Matches(Box<Expr>, Regex),
    SumOfMatches(Box<Expr>, Regex),
    /// Any subject, each test with its result, and the result otherwise.
    Case(Option<Box<Expr>>, Vec<[Expr; 2]>, Box<Expr>),
    Coalesce(Vec<Expr>),
    /// The second, if the first cannot be worked out.
    IfError(Box<[Expr; 2]>),
    /// The operand that stands in this order to all others.
    Extreme(Ordering, Vec<Expr>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    Cast(Box<Expr>, Cast),
    Parse(Box<Expr>, Codec),
    Call(&'static functions::Function, Vec<Expr>),
}

impl Expr {
    pub fn value_type(&self) -> FieldType {
        self.value_type.unwrap_or_default()
    }

    /// The slot, if the expression is nothing more.
    pub fn as_slot(&self) -> Option<usize> {
        if let Node::Slot(slot) = self.node { Some(slot) } else { None }
    }

    /// Whether it only adds and subtracts slots that add up, so that its own total means something.
    pub fn adds_up(&self, slot_adds_up: &dyn Fn(usize) -> bool) -> bool {
        let all = |operands: &[Self]| operands.iter().all(|operand| operand.adds_up(slot_adds_up));
        match &self.node {
            Node::Slot(slot) => slot_adds_up(*slot),
            Node::Arithmetic(Operator::Add | Operator::Subtract, operands) => all(operands.as_slice()),
            Node::Coalesce(operands) => all(&operands[..1]),
            Node::Call(function, operands) => ["negate", "SUM"].contains(&function.names[0]) && all(operands),
            _ => false,
        }
    }

    fn has_seconds(&self) -> bool {
        matches!(self.value_type, Some(FieldType::Time | FieldType::Datetime))
    }

    /// The value, or why the row is a reject.
    pub fn evaluate<'a>(&'a self, inputs: &Inputs<'a, '_>) -> Outcome<'a> {
        let of = |operand: &'a Self| operand.evaluate(inputs);
        let logical = |truth: Option<bool>| truth.map_or(Value::Null, Value::Boolean);
        Ok(match &self.node {
            Node::Slot(slot) => Value::read(self.value_type(), (inputs.slots)(*slot)),
            Node::Constant(value) => value.borrowed(),
            Node::RowNumber => Value::Exact(inputs.row_number.into()),
            Node::Not(operand) => logical(of(operand)?.truth().map(|truth| !truth)),
            Node::IsNull(operand) => Value::Boolean(match of(operand)? {
                Value::Text(text) => text.is_empty(),
                other => other.is_null(),
            }),
            Node::Logic { decided_by, operands } => logical(match of(&operands[0])?.truth() {
                left if left == Some(*decided_by) => left,
                left => of(&operands[1])?.truth().filter(|right| right == decided_by || left.is_some()),
            }),
            Node::Compare(holds, operands) => {
                logical(of(&operands[0])?.compare(&of(&operands[1])?, operands[0].has_seconds()).map(holds))
            }
            Node::Arithmetic(operator, operands) => {
                let (left, right) = (of(&operands[0])?, of(&operands[1])?);
                if matches!(operator, Operator::Add | Operator::Subtract) {
                    inputs.note_sum(&left, &right);
                }
                operator.apply(&left, &right)?
            }
            Node::Cast(operand, cast) => cast.apply(of(operand)?)?,
            _ => return self.evaluate_rest(inputs),
        })
    }

    #[inline(never)]
    fn evaluate_rest<'a>(&'a self, inputs: &Inputs<'a, '_>) -> Outcome<'a> {
        let of = |operand: &'a Self| operand.evaluate(inputs);
        let order = |subject: &Value<'a>, other: &'a Self| {
            Ok::<_, Diagnostic>(subject.compare(&of(other)?, other.has_seconds()))
        };
        Ok(match &self.node {
            Node::In(operands) => {
                let (subject, mut otherwise) = (of(&operands[0])?, Value::Boolean(false));
                for candidate in &operands[1..] {
                    match order(&subject, candidate)? {
                        Some(Ordering::Equal) => return Ok(Value::Boolean(true)),
                        None => otherwise = Value::Null,
                        Some(_) => {}
                    }
                }
                otherwise
            }
            Node::Between(operands) => {
                let subject = of(&operands[0])?;
                match (order(&subject, &operands[1])?, order(&subject, &operands[2])?) {
                    (Some(Ordering::Less), _) | (_, Some(Ordering::Greater)) => Value::Boolean(false),
                    (Some(_), Some(_)) => Value::Boolean(true),
                    _ => Value::Null,
                }
            }
            Node::NullIf(operands) => {
                let subject = of(&operands[0])?;
                if order(&subject, &operands[1])? == Some(Ordering::Equal) { Value::Null } else { subject }
            }
            Node::SumOfMatches(operand, pattern) => functions::sum_of_matches(&of(operand)?.as_text(), pattern)?,
            Node::Matches(operand, pattern) => match of(operand)? {
                Value::Text(text) => Value::Boolean(pattern.is_match(text.as_bytes())),
                _ => Value::Null,
            },
            Node::Case(subject, branches, otherwise) => {
                let subject = subject.as_deref().map_or(Ok(Value::Boolean(true)), of)?;
                for [test, result] in branches {
                    if order(&subject, test)? == Some(Ordering::Equal) {
                        return of(result);
                    }
                }
                of(otherwise)?
            }
            Node::Coalesce(operands) => {
                operands.iter().map(of).find(|value| !matches!(value, Ok(Value::Null))).unwrap_or(Ok(Value::Null))?
            }
            Node::IfError(operands) => of(&operands[0]).or_else(|_| of(&operands[1]))?,
            Node::Extreme(wanted, operands) => operands.iter().try_fold(Value::Null, |best, operand| {
                let value = of(operand)?;
                let is_better = best.is_null() || value.compare(&best, self.has_seconds()) == Some(*wanted);
                Ok::<_, Diagnostic>(if is_better { value } else { best })
            })?,
            Node::Parse(operand, codec) => functions::parse_moment(&of(operand)?, codec, self.value_type())?,
            Node::Call(function, operands) => {
                let values = operands.iter().map(of).collect::<Result<Vec<_>, _>>()?;
                if function.names[0] == "||" {
                    inputs.note_sum(&values[0], &values[1]);
                }
                function.call(&values)?
            }
            _ => unreachable!("evaluate takes the other nodes"),
        })
    }
}
