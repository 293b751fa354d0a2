//! Arithmetic on numbers that have no end, such as a third.
//!
//! They are carried with twice the digits that Excel shows, and are rounded only where the arithmetic ends. So three
//! thirds make one, wherever the brackets stand.

use super::numbers::{DECIMAL, TWO};
use crate::decimal::{Decimal, Rounding};
use crate::expr::arithmetic::{Operator, QUOTIENT_DECIMALS};
use crate::expr::functions::{Function, NUMBER, returning};
use crate::expr::tree::{Expr, Node};
use crate::expr::value::{Outcome, Value, exact};

/// Significant digits.
const CARRIED: i32 = 30;
const SHOWN: i32 = 15;

static OPERATORS: [Function; 4] = [
    returning(DECIMAL, &["carried +"], TWO, |of| sum(of[0].as_exact(), of[1].as_exact())),
    returning(DECIMAL, &["carried -"], TWO, |of| sum(of[0].as_exact(), of[1].as_exact().negated())),
    returning(DECIMAL, &["carried *"], TWO, |of| exact(of[0].as_exact().times_nearly(of[1].as_exact()))),
    returning(DECIMAL, &["carried /"], TWO, quotient),
];
static AS_SHOWN: Function = returning(DECIMAL, &["shown"], NUMBER, |of| shown(of[0].as_exact()));

fn sum(one: Decimal, other: Decimal) -> Outcome<'static> {
    let decimals = (CARRIED - one.magnitude().max(other.magnitude())).max(0);
    exact(
        one.checked_add(other)
            .and_then(Decimal::within_limit)
            .or_else(|| one.with_at_most(decimals).checked_add(other.with_at_most(decimals))),
    )
}

fn quotient(operands: &[Value]) -> Outcome<'static> {
    let (dividend, divisor) = (operands[0].as_exact(), operands[1].as_exact());
    let decimals = (CARRIED - dividend.magnitude() + divisor.magnitude()).clamp(0, CARRIED);
    let quotient = Operator::DivideTo(decimals, Rounding::HalfAway).apply(&operands[0], &operands[1])?;
    exact(Some(quotient.as_exact().trimmed(dividend.scale().min(QUOTIENT_DECIMALS))))
}

fn shown(number: Decimal) -> Outcome<'static> {
    const LEAST_DECIMALS: i32 = 4;
    let decimals = (SHOWN - number.magnitude()).clamp(LEAST_DECIMALS, QUOTIENT_DECIMALS.into());
    exact(Some(if number.scale() > QUOTIENT_DECIMALS { number.with_at_most(decimals).trimmed(0) } else { number }))
}

/// Has operands keep their further digits, and says whether any may have some.
pub fn any_carried<'a>(operands: impl IntoIterator<Item = &'a mut Expr>) -> bool {
    operands.into_iter().map(carry).filter(|has_more| *has_more).count() > 0
}

fn carry(expr: &mut Expr) -> bool {
    match &mut expr.node {
        _ if expr.value_type != Some(DECIMAL) => false,
        Node::Arithmetic(Operator::Divide, sides) => {
            *expr = carried("/", sides[0].clone(), sides[1].clone());
            true
        }
        Node::Call(function, operands) => match function.names[0] {
            "shown" => {
                *expr = operands.remove(0);
                true
            }
            "negate" | "abs" => any_carried(operands.iter_mut()),
            name => ["POWER", "SQRT"].contains(&name),
        },
        Node::Case(_, branches, otherwise) => {
            any_carried(branches.iter_mut().map(|[_, result]| result).chain([&mut **otherwise]))
        }
        Node::Coalesce(operands) | Node::Extreme(_, operands) => any_carried(operands.iter_mut()),
        Node::IfError(operands) => any_carried(operands.iter_mut()),
        // A power of constants is worked out already.
        Node::Constant(Value::Exact(number)) => number.scale() > QUOTIENT_DECIMALS,
        _ => false,
    }
}

/// One of the four operators, on operands that are carried.
pub fn carried(sign: &str, left: Expr, right: Expr) -> Expr {
    let function = OPERATORS.iter().find(|function| function.names[0].ends_with(sign)).expect("it is an operator");
    Expr { node: Node::Call(function, vec![left, right]), value_type: Some(DECIMAL) }
}

/// Where the arithmetic ends.
pub fn as_shown(carried: Expr) -> Expr {
    Expr { node: Node::Call(&AS_SHOWN, vec![carried]), value_type: Some(DECIMAL) }
}
