//! SQL's operators and functions, given their compiled operands.

use std::cmp::Ordering;

use fanfold_mapping::FieldType::{Boolean, Date, Datetime, Decimal, Integer};
use fanfold_mapping::expression::{Expression, Form, Mistake};
use fanfold_mapping::{Field, Notation, suggestion};

use super::arithmetic::Operator;
use super::functions::{FUNCTIONS, Function, Takes};
use super::operand::{Compiled, Operand, all_taken_as, pair, typed, unified};
use super::scope::AGGREGATES;
use super::tree::{Expr, Inputs, Node};
use super::value::Value;
use crate::codec::Codec;
use crate::decimal::Rounding;
use crate::text::compile_regex;

/// The functions that this file knows by name.
const SPECIAL: [&str; 10] = [
    "coalesce",
    "ifnull",
    "nullif",
    "least",
    "greatest",
    "mod",
    "row_number",
    "regexp_like",
    "regexp_sum",
    "parse_date",
];

#[inline(never)]
pub fn call(name: &str, mut operands: Vec<Operand>, whole: &Expression) -> Compiled {
    let of_common_type = |node: &dyn Fn(Vec<Expr>) -> Node, operands| {
        unified(operands).map(|(exprs, value_type)| Expr { node: node(exprs), value_type })
    };
    match (name, operands.len()) {
        ("and" | "or", _) => {
            let operands = pair(all_taken_as(operands, Takes::Truth)?);
            typed(Node::Logic { decided_by: name == "or", operands }, Boolean)
        }
        ("not", _) => typed(Node::Not(Box::new(operands.remove(0).taken_as(Takes::Truth)?)), Boolean),
        ("is null", _) => typed(Node::IsNull(Box::new(operands.remove(0).expr)), Boolean),
        ("=" | "<>" | "<" | "<=" | ">" | ">=" | "in" | "between", _) => comparison(name, operands),
        ("like" | "ilike", _) | ("regexp_like", 2) => matching(name, operands),
        ("regexp_sum", 2) => {
            let regex =
                compile_regex(operands[1].literal()?.as_ref(), false).map_err(|what| operands[1].tree.mistake(what))?;
            typed(Node::SumOfMatches(Box::new(operands.remove(0).taken_as(Takes::Text)?), regex), Integer)
        }
        ("case" | "case of", _) => case(name == "case of", operands),
        ("+" | "-" | "*" | "/" | "%", _) | ("mod", 2) => arithmetic(name, operands, whole),
        ("positive", 1) => operands.remove(0).taken_as(Takes::Number),
        ("coalesce" | "ifnull", 2..) => of_common_type(&Node::Coalesce, operands),
        ("nullif", 2) => of_common_type(&Node::NullIf, operands),
        ("least", 2..) => of_common_type(&|exprs| Node::Extreme(Ordering::Less, exprs), operands),
        ("greatest", 2..) => of_common_type(&|exprs| Node::Extreme(Ordering::Greater, exprs), operands),
        ("row_number", 0) => typed(Node::RowNumber, Integer),
        ("parse_date", 2) => {
            let format = operands[1].literal()?;
            let field_type =
                if ["%H", "%I", "%T", "%R"].iter().any(|hour| format.contains(hour)) { Datetime } else { Date };
            let codec = Codec::new(&Field {
                field_type,
                notation: Notation { format: Some(format), ..Notation::default() },
                ..Field::default()
            });
            let codec = codec.map_err(|what| operands[1].tree.mistake(what))?;
            typed(Node::Parse(Box::new(operands.remove(0).expr), codec), field_type)
        }
        _ if SPECIAL.contains(&name) => Err(whole.mistake(format!("{name} has the wrong number of values"))),
        _ => function(name, operands, whole),
    }
}

fn comparison(name: &str, operands: Vec<Operand>) -> Compiled {
    let is_column = operands[0].expr.as_slot().is_some();
    let is_empty = |operand: &&Operand| match &operand.tree.form {
        Form::Text(text) => text.is_empty() && is_column,
        other => *other == Form::Null && name != "in",
    };
    if let Some(empty) = operands.iter().find(is_empty) {
        return Err(empty.tree.mistake("an empty value is null, which nothing equals; write IS NULL or IS NOT NULL"));
    }
    compared(name, operands)
}

pub fn compared(name: &str, operands: Vec<Operand>) -> Compiled {
    let (exprs, _) = unified(operands)?;
    let holds = match name {
        "in" => return typed(Node::In(exprs), Boolean),
        "between" => return typed(Node::Between(exprs), Boolean),
        "=" => Ordering::is_eq,
        "<>" => Ordering::is_ne,
        "<" => Ordering::is_lt,
        "<=" => Ordering::is_le,
        ">" => Ordering::is_gt,
        _ => Ordering::is_ge,
    };
    typed(Node::Compare(holds, pair(exprs)), Boolean)
}

fn matching(name: &str, mut operands: Vec<Operand>) -> Compiled {
    let (written, escape) = (operands[1].literal()?, operands.get(2).map(Operand::literal).transpose()?);
    let (mut pattern, mut characters) = (String::new(), written.chars());
    while let Some(character) = characters.next() {
        let is_escape = escape.as_ref().is_some_and(|escape| escape.starts_with(character));
        let escaped = if is_escape { characters.next() } else { None };
        pattern += &match (escaped, character) {
            (None, '%') => ".*".into(),
            (None, '_') => ".".into(),
            (escaped, _) => regex::escape(&escaped.unwrap_or(character).to_string()),
        };
    }
    let pattern = if name == "regexp_like" { written } else { format!("(?s)^{pattern}$") };
    let regex = compile_regex(&pattern, name == "ilike").map_err(|what| operands[1].tree.mistake(what))?;
    typed(Node::Matches(Box::new(operands.remove(0).taken_as(Takes::Text)?), regex), Boolean)
}

pub fn case(has_subject: bool, mut operands: Vec<Operand>) -> Compiled {
    let (otherwise, mut results) = (operands.pop(), Vec::new());
    let mut tests: Vec<Operand> = operands.drain(..usize::from(has_subject)).collect();
    for (place, operand) in operands.into_iter().enumerate() {
        if place % 2 == 0 {
            tests.push(operand);
        } else {
            results.push(operand);
        }
    }
    results.extend(otherwise);
    let mut tests = if has_subject { unified(tests)?.0 } else { all_taken_as(tests, Takes::Truth)? };
    let (mut results, value_type) = unified(results)?;
    let (subject, otherwise) = (has_subject.then(|| Box::new(tests.remove(0))), Box::new(results.remove(tests.len())));
    Ok(Expr {
        node: Node::Case(subject, tests.into_iter().zip(results).map(Into::into).collect(), otherwise),
        value_type,
    })
}

pub fn arithmetic(name: &str, mut operands: Vec<Operand>, whole: &Expression) -> Compiled {
    match (name, [0, 1].map(|side| operands[side].expr.value_type)) {
        ("+", [Some(Date | Datetime), _]) => return function("add_days", operands, whole),
        ("+", [_, Some(Date | Datetime)]) => {
            operands.reverse();
            return function("add_days", operands, whole);
        }
        ("-", [Some(Date | Datetime), Some(Integer)]) => return function("subtract days", operands, whole),
        ("-", [Some(Date), _] | [_, Some(Date)]) => return function("subtract dates", operands, whole),
        _ => {}
    }
    let numbers =
        operands.into_iter().map(|operand| Ok(Operand { tree: operand.tree, expr: operand.taken_as(Takes::Number)? }));
    let (exprs, common) = unified(numbers.collect::<Result<_, Mistake>>()?)?;
    let operator = match name {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        _ => Operator::Remainder,
    };
    let common = common.unwrap_or(Integer);
    typed(
        Node::Arithmetic(operator, pair(exprs)),
        if operator == Operator::Divide && common == Integer { Decimal } else { common },
    )
}

pub fn function(name: &str, operands: Vec<Operand>, whole: &Expression) -> Compiled {
    let Some(function) = FUNCTIONS.iter().find(|function| function.names.contains(&name)) else {
        let all = FUNCTIONS.iter().map(|function| function.names[0]).chain(SPECIAL).chain(AGGREGATES);
        let known: Vec<&str> = all.filter(|name| !name.contains([' ', '|'])).collect();
        return Err(whole.mistake(format!("there is no function {name}; {}", suggestion(name, &known))));
    };
    if !function.takes_count(operands.len()) {
        let takes: Vec<&str> = function.takes.iter().map(|takes| takes.name()).collect();
        return Err(whole.mistake(format!("{name} takes {}", takes.join(", then "))));
    }
    if function.names[0] == "format_date" {
        let format = Value::Text(operands[1].literal()?.into());
        function
            .call(&[Value::Text("2026-01-31".into()), format])
            .map_err(|what| operands[1].tree.mistake(what.to_string()))?;
    }
    let taken = operands.into_iter().zip(function.wants()).map(|(operand, wanted)| operand.taken_as(wanted));
    called(function, taken.collect::<Result<_, _>>()?)
}

/// A call whose operands have the types that the function takes.
pub fn called(function: &'static Function, exprs: Vec<Expr>) -> Compiled {
    let gains_decimals = function.rounding().is_some() && exprs.len() > 1 && exprs[0].value_type == Some(Integer);
    let value_type = if gains_decimals { Some(Decimal) } else { function.gives.or(exprs[0].value_type) };
    if let Some(rounded) = function.rounding().and_then(|rounding| rounded_quotient(&exprs, rounding)) {
        return Ok(Expr { node: rounded, value_type });
    }
    let is_constant = exprs.iter().all(|expr| matches!(expr.node, Node::Constant(_)));
    let expr = Expr { node: Node::Call(function, exprs), value_type };
    // So that a negative number is a constant too.
    if is_constant && let Ok(Value::Exact(number)) = expr.evaluate(&Inputs::new(&|_| &[], 0)) {
        return Ok(Expr { node: Node::Constant(Value::Exact(number)), value_type });
    }
    Ok(expr)
}

/// Rounding a rounded quotient could give another digit than rounding the true one.
fn rounded_quotient(operands: &[Expr], rounding: Rounding) -> Option<Node> {
    let decimals = match operands.get(1).map(|decimals| &decimals.node) {
        None => 0,
        Some(Node::Constant(decimals @ Value::Exact(_))) => decimals.as_count().clamp(-99, 99) as i32,
        Some(_) => return None,
    };
    match &operands[0] {
        Expr { node: Node::Arithmetic(Operator::Divide, sides), value_type: Some(Decimal) } => {
            Some(Node::Arithmetic(Operator::DivideTo(decimals, rounding), sides.clone()))
        }
        _ => None,
    }
}
