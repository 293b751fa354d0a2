//! Finds a function by the name that Excel has for it.

use fanfold_mapping::FieldType::{Boolean, Text};

use super::dates;
use super::numbers;
use super::texts;
use crate::expr::functions::{FUNCTIONS, Function, Takes, returning, variadic};
use crate::expr::operand::Compiled;
use crate::expr::sql::called;
use crate::expr::tree::Expr;
use crate::expr::value::Value;

/// Functions that SQL has too, with the same meaning.
const SHARED: [(&str, &str); 18] = [
    ("&", "||"),
    ("negate", "negate"),
    ("ROUND", "round"),
    ("ROUNDDOWN", "trunc"),
    ("TRUNC", "trunc"),
    ("INT", "floor"),
    ("ABS", "abs"),
    ("SIGN", "sign"),
    ("LEN", "length"),
    ("UPPER", "upper"),
    ("LOWER", "lower"),
    ("YEAR", "year"),
    ("MONTH", "month"),
    ("DAY", "day"),
    ("ISOWEEKNUM", "week"),
    ("HOUR", "hour"),
    ("MINUTE", "minute"),
    ("SECOND", "second"),
];

static LOGIC: [Function; 3] = [
    variadic(returning(Boolean, &["AND"], &[Takes::Truth], |of| {
        Ok(Value::Boolean(of.iter().filter_map(Value::truth).all(|truth| truth)))
    })),
    variadic(returning(Boolean, &["OR"], &[Takes::Truth], |of| {
        Ok(Value::Boolean(of.iter().filter_map(Value::truth).any(|truth| truth)))
    })),
    variadic(returning(Text, &["no choice"], &[Takes::Any], |_| {
        Err("none of the choices applies. Add one for all other rows.".into())
    })),
];

pub fn named(name: &str) -> Option<&'static Function> {
    let name = SHARED.iter().find(|(excel, _)| *excel == name).map_or(name, |(_, sql)| sql);
    let tables = [&LOGIC[..], &numbers::FUNCTIONS, &texts::FUNCTIONS, &dates::FUNCTIONS, &FUNCTIONS];
    tables.into_iter().flatten().find(|function| function.names.contains(&name))
}

/// A call of a function that is known, with operands that suit it.
pub fn call(name: &str, exprs: Vec<Expr>) -> Compiled {
    called(named(name).expect("the name is in a table"), exprs)
}
