//! The five operators, on two exact numbers or two floats.

use super::value::{Outcome, Value, exact, float};
use crate::decimal::{Decimal, Rounding};
use fanfold_mapping::{Diagnostic, Repair};

/// A quotient is rounded to so many decimals, unless its dividend has more.
pub const QUOTIENT_DECIMALS: u8 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// A quotient that is rounded to the decimals that are wanted, and not first to others.
    DivideTo(i32, Rounding),
    Remainder,
}

pub fn quotient(dividend: Decimal, divisor: Decimal) -> Option<Decimal> {
    let (own, most) = (dividend.scale(), dividend.scale().max(QUOTIENT_DECIMALS));
    let at = |decimals: u8| dividend.divided(divisor, decimals.into(), Rounding::HalfAway);
    // A large quotient has no room for the decimals, and needs none if it comes out even.
    let even = || at(own).filter(|quotient| quotient.times(divisor) == Some(dividend));
    at(most).map(|quotient| quotient.trimmed(own)).or_else(even)
}

impl Operator {
    #[inline]
    pub fn apply(self, left: &Value, right: &Value) -> Outcome<'static> {
        let divides = !matches!(self, Self::Add | Self::Subtract | Self::Multiply);
        let by_zero = || Err(Diagnostic::from("it divides by zero.").with_repair(Repair::GuardDivisor));
        match (left, right) {
            (Value::Exact(_), Value::Exact(right)) if divides && right.signum() == 0 => by_zero(),
            (Value::Float(_), Value::Float(0.0)) if divides => by_zero(),
            (&Value::Exact(left), &Value::Exact(right)) => exact(match self {
                Self::Add => left.checked_add(right),
                Self::Subtract => left.checked_add(right.negated()),
                Self::Multiply => left.times(right),
                Self::Divide => quotient(left, right),
                Self::DivideTo(decimals, rounding) => left.divided(right, decimals, rounding),
                Self::Remainder => left.remainder(right),
            }),
            (Value::Float(left), Value::Float(right)) => float(match self {
                Self::Add => left + right,
                Self::Subtract => left - right,
                Self::Multiply => left * right,
                Self::Divide | Self::DivideTo(..) => left / right,
                Self::Remainder => left % right,
            }),
            _ => Ok(Value::Null),
        }
    }
}
