//! Excel's functions of numbers, in exact decimals.

use std::sync::LazyLock;

use fanfold_mapping::FieldType::{self, Integer};
use fanfold_mapping::{Diagnostic, Field, Notation};

use crate::codec::Codec;
use crate::decimal::{Decimal, Rounding};
use crate::expr::arithmetic::Operator;
use crate::expr::functions::{Function, NUMBER, ROUNDING, TEXT, Takes, keeping_type, returning, rounded, variadic};
use crate::expr::value::{Outcome, Value, exact, whole};
use crate::text::quote;

pub const TWO: &[Takes] = &[Takes::Number; 2];
pub const DECIMAL: FieldType = FieldType::Decimal;

pub static FUNCTIONS: [Function; 13] = [
    variadic(returning(DECIMAL, &["SUM"], NUMBER, sum)),
    variadic(returning(DECIMAL, &["AVERAGE"], NUMBER, |of| Operator::Divide.apply(&sum(of)?, &filled(of)?))),
    variadic(returning(Integer, &["COUNTA"], &[Takes::Any], filled)),
    variadic(returning(DECIMAL, &["PRODUCT"], NUMBER, |of| {
        let mut factors = of.iter().filter(|factor| !factor.is_null()).map(Value::as_exact);
        let first = factors.next().unwrap_or_default();
        exact(factors.try_fold(first, Decimal::times_nearly))
    })),
    returning(Integer, &["QUOTIENT"], TWO, |of| Operator::DivideTo(0, Rounding::TowardsZero).apply(&of[0], &of[1])),
    keeping_type(&["ROUNDUP"], ROUNDING, |of| rounded(of, Rounding::AwayFromZero)),
    returning(DECIMAL, &["MROUND"], TWO, |of| to_multiple(of, Rounding::HalfAway)),
    returning(DECIMAL, &["CEILING"], TWO, |of| to_multiple(of, Rounding::Up)),
    returning(DECIMAL, &["FLOOR"], TWO, |of| to_multiple(of, Rounding::Down)),
    returning(DECIMAL, &["MOD"], TWO, |of| {
        let times = Operator::DivideTo(0, Rounding::Down).apply(&of[0], &of[1])?;
        Operator::Subtract.apply(&of[0], &Operator::Multiply.apply(&times, &of[1])?)
    }),
    returning(DECIMAL, &["POWER", "^"], TWO, power),
    returning(DECIMAL, &["SQRT"], NUMBER, |of| approximately(of[0].as_float().sqrt())),
    returning(DECIMAL, &["VALUE"], TEXT, |of| value_of(of[0].as_text().trim())),
];

fn sum(numbers: &[Value]) -> Outcome<'static> {
    exact(numbers.iter().try_fold(Decimal::default(), |sum, number| sum.checked_add(number.as_exact())))
}

fn filled(values: &[Value]) -> Outcome<'static> {
    whole(values.iter().filter(|value| !value.is_null()).count())
}

fn to_multiple(operands: &[Value], rounding: Rounding) -> Outcome<'static> {
    match [0, 1].map(|place| operands[place].as_exact().signum()) {
        [0, _] | [_, 0] => whole(0),
        signs if signs == [1, -1] || (signs == [-1, 1] && rounding == Rounding::HalfAway) => {
            Err("the number and its multiple must have the same sign.".into())
        }
        _ => {
            Operator::Multiply.apply(&Operator::DivideTo(0, rounding).apply(&operands[0], &operands[1])?, &operands[1])
        }
    }
}

/// Exact where that takes few digits, so that the result can still be multiplied.
fn power(operands: &[Value]) -> Outcome<'static> {
    const MOST_DECIMALS: u8 = 16;
    let (base, exponent) = (operands[0].as_exact().trimmed(0), operands[1].as_exact().trimmed(0));
    let times = Some(exponent).filter(|exponent| exponent.scale() == 0).and_then(|exponent| exponent.units_at(0));
    let product = times
        .filter(|times| (0..=127).contains(times))
        .and_then(|times| (0..times).try_fold(Decimal::from(1), |product, _| product.times(base)));
    match product.filter(|product| product.scale() <= MOST_DECIMALS) {
        Some(product) => exact(Some(product)),
        None => approximately(operands[0].as_float().powf(operands[1].as_float())),
    }
}

/// To the 15 digits that Excel keeps.
fn approximately(number: f64) -> Outcome<'static> {
    const DECIMALS: i32 = 14;
    let written = format!("{number:.0$e}", DECIMALS as usize);
    let (digits, exponent) = written.split_once('e').ok_or("the result is no number.")?;
    let (digits, exponent) = (Decimal::from_canonical(digits.as_bytes()), exponent.parse::<i32>().unwrap_or(0));
    let power = 10_i128.checked_pow(exponent.unsigned_abs()).map(Decimal::whole);
    let shifted = power.and_then(|power| match exponent {
        0.. => digits.times(power),
        _ => digits.divided(power, (DECIMALS - exponent).min(24), Rounding::HalfAway),
    });
    exact(shifted.map(|number| number.trimmed(0)))
}

fn value_of(text: &str) -> Outcome<'static> {
    static CODEC: LazyLock<Codec> = LazyLock::new(|| {
        let notation = Notation { grouping: Some(','), ..Notation::default() };
        Codec::new(&Field::reading(DECIMAL, notation)).expect("the notation is fixed")
    });
    let plain = text.strip_suffix('%').unwrap_or(text).replacen(['$', '€', '£', '¥'], "", 1);
    let number = Some(plain.trim()).filter(|plain| !plain.is_empty()).and_then(|plain| CODEC.parse(plain).ok());
    let number = number.ok_or_else(|| Diagnostic::from(format!("{} is no number like 1,234.50.", quote(text))))?;
    let number = Decimal::from_canonical(number.as_bytes());
    exact(if text.ends_with('%') { number.times(Decimal::from_canonical(b"0.01")) } else { Some(number) })
}
