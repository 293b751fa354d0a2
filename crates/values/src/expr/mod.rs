//! Expressions: checked against their columns' types once, then worked out for each row.

mod aggregate;
mod arithmetic;
mod compile;
mod functions;
mod value;

use std::cmp::Ordering;

use fanfold_mapping::expression::{Expression, Mistake, quoted_name};
use fanfold_mapping::{Diagnostic, FieldType, find_name, nearest};
use regex::bytes::Regex;

pub use aggregate::{Accumulator, Aggregation};
pub use value::{Value, shortest_moment};

use crate::codec::Codec;
use crate::column::Column;
use aggregate::AGGREGATES;
use arithmetic::Operator;
use value::{Cast, Outcome};

/// What names mean where an expression stands. Each is a numbered slot of some type.
pub trait Scope {
    fn column(&mut self, parts: &[String]) -> Result<(usize, FieldType), String>;

    /// Whether a function looks at other rows, so that [`aggregate`](Self::aggregate) must work it out.
    fn is_over_rows(&self, function: &str) -> bool {
        AGGREGATES.contains(&function)
    }

    fn aggregate(
        &mut self,
        function: &str,
        _operand: &Expression,
        call: &Expression,
    ) -> Result<(usize, FieldType), Mistake> {
        Err(call.mistake(format!("{function} is over many rows, and cannot stand here; use an aggregate step")))
    }
}

impl Scope for &[Column] {
    fn column(&mut self, parts: &[String]) -> Result<(usize, FieldType), String> {
        column_named(self, &parts.join(".")).map(|place| (place, self[place].column_type))
    }
}

/// The place of a column, whose name may differ in case, blanks and underscores.
pub fn column_named(columns: &[Column], name: &str) -> Result<usize, String> {
    let names = columns.iter().map(|column| column.name.as_str());
    find_name(name, names).filter(|&place| !columns[place].is_hidden()).ok_or_else(|| {
        let known: Vec<&str> =
            columns.iter().filter(|column| !column.is_hidden()).map(|column| column.name.as_str()).collect();
        let advice = match nearest(name, &known) {
            Some(nearest) => format!("did you mean {}?", quoted_name(nearest)),
            None => format!(
                "there are {}",
                known.iter().take(40).map(|name| quoted_name(name)).collect::<Vec<_>>().join(", ")
            ),
        };
        format!("there is no column \"{name}\"; {advice}")
    })
}

/// What an expression is worked out for.
pub struct Inputs<'a, 'b> {
    /// The canonical value in each slot.
    pub slots: &'b dyn Fn(usize) -> &'a [u8],
    pub row_number: u64,
}

#[derive(Clone, Debug)]
pub struct Expr {
    node: Node,
    /// None for a bare NULL, which suits any.
    value_type: Option<FieldType>,
}

#[derive(Clone, Debug)]
enum Node {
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
    /// Any subject, each test with its result, and the result otherwise.
    Case(Option<Box<Expr>>, Vec<[Expr; 2]>, Box<Expr>),
    Coalesce(Vec<Expr>),
    /// The operand that stands in this order to all others.
    Extreme(Ordering, Vec<Expr>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    Cast(Box<Expr>, Cast),
    Parse(Box<Expr>, Codec),
    Call(&'static functions::Function, Vec<Expr>),
}

impl Expr {
    /// A mistake comes back with an excerpt that points into the text.
    pub fn compile(text: &str, scope: &mut dyn Scope) -> Result<Self, Diagnostic> {
        Expression::parse(text)
            .and_then(|tree| compile::compile(&tree, scope))
            .map_err(|mistake| mistake.pointing_into(text))
    }

    pub fn of_tree(tree: &Expression, scope: &mut dyn Scope) -> Result<Self, Mistake> {
        compile::compile(tree, scope)
    }

    pub fn value_type(&self) -> FieldType {
        self.value_type.unwrap_or_default()
    }

    /// The slot, if the expression is nothing more.
    pub fn as_slot(&self) -> Option<usize> {
        if let Node::Slot(slot) = self.node { Some(slot) } else { None }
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
            Node::Arithmetic(operator, operands) => operator.apply(&of(&operands[0])?, &of(&operands[1])?)?,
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
            Node::Extreme(wanted, operands) => operands.iter().try_fold(Value::Null, |best, operand| {
                let value = of(operand)?;
                let is_better = best.is_null() || value.compare(&best, self.has_seconds()) == Some(*wanted);
                Ok::<_, Diagnostic>(if is_better { value } else { best })
            })?,
            Node::Parse(operand, codec) => functions::parse_moment(&of(operand)?, codec, self.value_type())?,
            Node::Call(function, operands) => {
                function.call(&operands.iter().map(of).collect::<Result<Vec<_>, _>>()?)?
            }
            _ => unreachable!("evaluate takes the other nodes"),
        })
    }
}
