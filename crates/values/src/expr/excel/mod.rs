//! Excel's formulas, as the same expressions that SQL's become.
//!
//! Excel brings each value to the type that is needed, and a blank to 0 or to no text. Here a column has one type, so
//! those conversions are chosen once, and wrapped around the operands. What Excel would get silently wrong, such as a
//! number compared with a text, is a mistake.

mod carry;
mod convert;
mod dates;
mod format;
mod lookup;
mod numbers;
mod texts;

use std::cmp::Ordering;

use fanfold_mapping::FieldType::{Boolean, Date, Datetime, Float, Integer, Text, Time};
use fanfold_mapping::expression::{EXCEL_FUNCTIONS, Expression, Form, Mistake};
use fanfold_mapping::{FormatCode, suggestion};

pub use format::formatted;

use super::functions::Takes;
use super::operand::{Compiled, Operand, pair, typed, unified};
use super::sql::{arithmetic, called, case, compared};
use super::tree::{Expr, Node};
use super::value::Value;
use carry::{any_carried, as_shown, carried};
use convert::{constant, or_else};
use lookup::{call, named};

const SECONDS_IN_DAY: u64 = 86_400;

/// With one value, these are over a whole column, as in a table of Excel's.
pub const OVER_ROWS: [(&str, &str); 6] =
    [("SUM", "sum"), ("AVERAGE", "avg"), ("MIN", "min"), ("MAX", "max"), ("COUNT", "count"), ("COUNTA", "count")];

#[inline(never)]
pub fn operation<'a>(name: &str, mut operands: Vec<Operand<'a>>, whole: &'a Expression) -> Compiled {
    let is_moment = operands.first().is_some_and(|first| first.expr.value_type().is_temporal());
    match (name, operands.len()) {
        ("+" | "-" | "*" | "/", _) => calculation(name, operands, whole),
        ("%", _) => {
            operands.push(Operand { expr: constant(100), tree: whole });
            calculation("/", operands, whole)
        }
        ("=" | "<>" | "<" | "<=" | ">" | ">=", _) => compared(name, convert::comparable(operands)?),
        ("IF", 2 | 3) | ("SWITCH", 3..) | ("CHOOSE", 2..) => choice(name, operands, whole),
        ("IFS", count @ 2..) if count % 2 == 0 => choice(name, operands, whole),
        ("IFERROR", 2) => {
            let (exprs, value_type) = unified(convert::of_one_type(operands)?)?;
            Ok(Expr { node: Node::IfError(pair(exprs)), value_type })
        }
        ("NOT", 1) => typed(Node::Not(Box::new(or_else(operands.remove(0).truth()?, Value::Boolean(false)))), Boolean),
        ("ISBLANK" | "ISNUMBER" | "ISTEXT" | "ISERROR", 1) => test(name, operands.remove(0).expr),
        ("MIN" | "MAX", 2..) => extreme(name, operands, is_moment),
        ("INT", 1) if is_moment => operands.remove(0).cast(Date, None),
        ("VALUE", 1) => operands.remove(0).number(),
        ("DATEVALUE", 1) => operands.remove(0).cast(Date, None),
        ("TEXT", 2) => as_text(operands),
        ("COUNT", 2..) => {
            operands.retain(|operand| !matches!(operand.expr.value_type(), Text | Boolean));
            if operands.is_empty() { Ok(constant(0)) } else { function("COUNTA", operands, whole) }
        }
        _ => function(name, operands, whole),
    }
}

fn function(name: &str, operands: Vec<Operand>, whole: &Expression) -> Compiled {
    let Some(function) = named(name).filter(|function| function.takes_count(operands.len())) else {
        return Err(whole.mistake(why_not(name)));
    };
    let keeps_blanks = function.is_variadic;
    let taken = operands.into_iter().zip(function.wants()).map(|(operand, wanted)| match wanted {
        Takes::Any if keeps_blanks => Ok(operand.expr),
        Takes::Any | Takes::Text => operand.text(),
        Takes::Truth => operand.truth(),
        Takes::Number if keeps_blanks => operand.listed_number(),
        Takes::Number => operand.exact_number(),
        Takes::Whole => operand.whole_number(),
        Takes::Day | Takes::Clock => operand.moment(wanted),
    });
    let mut taken: Vec<Expr> = taken.collect::<Result<_, _>>()?;
    match function.names[0] {
        "POWER" | "SQRT" => drop(any_carried(&mut taken)),
        "SUM" if any_carried(&mut taken) => {
            return Ok(as_shown(
                taken
                    .into_iter()
                    .fold(constant(0), |sum, term| carried("+", sum, or_else(term, Value::Exact(0.into())))),
            ));
        }
        _ => {}
    }
    called(function, taken)
}

fn why_not(name: &str) -> String {
    if let Some(function) = EXCEL_FUNCTIONS.iter().find(|function| function.name == name) {
        return format!("write it as {name}({})", function.takes);
    }
    let advice = match name {
        "TODAY" | "NOW" => "write the day, as in DATE(2026, 1, 31), so that the result is the same each time".into(),
        "VLOOKUP" | "XLOOKUP" | "HLOOKUP" | "LOOKUP" | "INDEX" | "MATCH" => "a join step looks values up".into(),
        "SUMIF" | "SUMIFS" | "COUNTIF" | "COUNTIFS" | "SUBTOTAL" => "a step that totals or pivots does that".into(),
        "IFNA" | "ISNA" => "a join leaves a blank where nothing matches, so use ISBLANK".into(),
        _ => suggestion(name, &EXCEL_FUNCTIONS.map(|function| function.name)),
    };
    format!("there is no function {name}; {advice}")
}

fn calculation(sign: &str, mut operands: Vec<Operand>, whole: &Expression) -> Compiled {
    let types = [0, 1].map(|side| operands[side].expr.value_type());
    if sign == "+" && types[1].is_temporal() {
        operands.reverse();
    }
    let (right, left) = (operands.remove(1), operands.remove(0));
    let operand = |expr| Operand { expr, tree: whole };
    match (sign, left.expr.value_type(), right.expr.value_type()) {
        ("-", Date, Date | Text) | ("-", Text, Date) => {
            call("subtract dates", vec![left.moment(Takes::Day)?, right.moment(Takes::Day)?])
        }
        ("-", Date | Datetime, Date | Datetime) | ("-", Time, Time) => {
            let seconds = or_else(call("seconds between", vec![left.expr, right.expr])?, Value::Exact(0.into()));
            arithmetic("/", vec![operand(seconds), operand(constant(SECONDS_IN_DAY))], whole)
        }
        ("+" | "-", Date, _) | ("+" | "-", Datetime, Integer) => {
            call(if sign == "+" { "add_days" } else { "subtract days" }, vec![left.expr, right.whole_number()?])
        }
        _ => {
            let mut sides = [left.number()?, right.number()?];
            if sides.iter().any(|side| side.value_type == Some(Float)) || !any_carried(&mut sides) {
                return arithmetic(sign, sides.map(operand).into(), whole);
            }
            let [left, right] = sides;
            Ok(as_shown(carried(sign, left, right)))
        }
    }
}

/// `IF`, `IFS`, `SWITCH` and `CHOOSE`, which are all a `CASE`.
fn choice<'a>(name: &str, operands: Vec<Operand<'a>>, whole: &'a Expression) -> Compiled {
    let (mut operands, made) = (operands.into_iter(), |expr| Operand { expr, tree: whole });
    let has_subject = matches!(name, "SWITCH" | "CHOOSE");
    let (mut tests, mut results) = (Vec::from_iter(operands.by_ref().take(has_subject.into())), Vec::new());
    while operands.len() > usize::from(name != "CHOOSE") {
        tests.extend(if name == "CHOOSE" { Some(made(constant(tests.len() as u64))) } else { operands.next() });
        results.extend(operands.next());
    }
    let each = |convert: fn(Operand<'a>) -> Compiled, tests: Vec<Operand<'a>>| -> Result<Vec<_>, Mistake> {
        tests.into_iter().map(|test| convert(test).map(made)).collect()
    };
    let mut tests = match name {
        "SWITCH" => convert::comparable(tests),
        "CHOOSE" => each(Operand::whole_number, tests),
        _ => each(Operand::truth, tests),
    }?
    .into_iter();
    // A column has one type, so only a test can give the FALSE that Excel does.
    let lacking = match name {
        "IF" if results[0].expr.value_type == Some(Boolean) => Node::Constant(Value::Boolean(false)),
        "IF" => Node::Constant(Value::Null),
        _ => call("no choice", vec![constant(0)])?.node,
    };
    results.push(operands.next().unwrap_or(made(Expr { node: lacking, value_type: None })));
    let mut all = Vec::from_iter(tests.by_ref().take(has_subject.into()));
    for result in convert::of_one_type(results)? {
        all.extend(tests.next().into_iter().chain([result]));
    }
    case(has_subject, all)
}

fn test(name: &str, value: Expr) -> Compiled {
    let truth = |truth| Expr { node: Node::Constant(Value::Boolean(truth)), value_type: Some(Boolean) };
    let has_type = match name {
        "ISNUMBER" => !matches!(value.value_type(), Text | Boolean),
        "ISTEXT" => value.value_type() == Text,
        _ => false,
    };
    let is_blank = typed(Node::IsNull(Box::new(value)), Boolean)?;
    let answer = match name {
        "ISBLANK" => is_blank.node,
        _ if has_type => Node::Not(Box::new(is_blank)),
        // It is worked out only to see whether it can be.
        _ => Node::Logic { decided_by: false, operands: Box::new([is_blank, truth(false)]) },
    };
    typed(Node::IfError(Box::new([typed(answer, Boolean)?, truth(name == "ISERROR")])), Boolean)
}

fn extreme(name: &str, operands: Vec<Operand>, is_moment: bool) -> Compiled {
    let taken = operands.into_iter().map(|operand| {
        let tree = operand.tree;
        Ok(Operand { expr: if is_moment { operand.moment(Takes::Day)? } else { operand.listed_number()? }, tree })
    });
    let (exprs, value_type) = unified(taken.collect::<Result<_, Mistake>>()?)?;
    let order = if name == "MIN" { Ordering::Less } else { Ordering::Greater };
    let extreme = Expr { node: Node::Extreme(order, exprs), value_type };
    Ok(if is_moment { extreme } else { or_else(extreme, Value::Exact(0.into())) })
}

fn as_text(mut operands: Vec<Operand>) -> Compiled {
    let (format, value) = (operands.remove(1), operands.remove(0));
    let Form::Text(code) = &format.tree.form else {
        return Err(format.tree.mistake("this must be a format in double quotes, such as \"#,##0.00\""));
    };
    let is_for_dates = FormatCode::parse(code).map_err(|what| format.tree.mistake(what))?.is_for_dates();
    let value = if !is_for_dates {
        value.exact_number()?
    } else if value.expr.value_type == Some(Time) {
        value.expr
    } else {
        value.moment(Takes::Day)?
    };
    call("TEXT", vec![value, format.expr])
}
