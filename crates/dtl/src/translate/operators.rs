//! What the operators do to values, and which types they take.

use fanfold_protocol::Diagnostic;

use super::value::{Blank, Value};
use crate::diagnostics::refusal;
use crate::syntax::{DataType, Operator};

pub fn binary(operator: Operator, left: Value, right: Value, line: u64) -> Result<Value, Diagnostic> {
    let boolean = |sql| Value::new(DataType::Boolean, sql, Blank::Null);
    let blank = if left.blank.max(right.blank) == Blank::Null { Blank::Null } else { Blank::Impossible };
    Ok(match operator {
        Operator::Logic(word) => boolean(format!("({} {word} {})", condition(&left, line)?, condition(&right, line)?)),
        Operator::Compare(sign) => {
            let (left, right) = of_one_type(left, right, line)?;
            let is_empty =
                |value: &Value| value.constant.as_ref().is_some_and(|text| text.trim_end_matches(' ').is_empty());
            if blank == Blank::Null && (is_empty(&left) || is_empty(&right)) {
                return Err(refusal(
                    line,
                    "an empty NULLIFEMPTY field is null, which nothing equals. Take NULLIFEMPTY away.",
                ));
            }
            boolean(format!("({} {sign} {})", left.compared(), right.compared()))
        }
        Operator::Contains | Operator::Lacks => {
            let test = format!("contains({}, {})", text(&left, line)?, text(&right, line)?);
            boolean(if operator == Operator::Lacks { format!("(NOT {test})") } else { test })
        }
        Operator::Arithmetic(sign) => {
            let sql = format!("({} {sign} {})", left.to_number(line)?.operand(), right.to_number(line)?.operand());
            Value::new(DataType::Number, sql, blank)
        }
        Operator::Concatenate => {
            let sql = format!("concat({}, {})", text(&left, line)?, text(&right, line)?);
            let length = left.length.zip(right.length).map(|(left, right)| left.saturating_add(right));
            Value { length, ..Value::new(DataType::Text, sql, Blank::Impossible) }
        }
    })
}

pub fn choice(test: &Value, then: Value, otherwise: Value, line: u64) -> Result<Value, Diagnostic> {
    let (then, otherwise) = of_one_type(then, otherwise, line)?;
    let blank = then.blank.max(otherwise.blank);
    let branch = |value: &Value| if blank == Blank::Null { value.operand() } else { value.sql.clone() };
    let sql = format!("CASE WHEN {} THEN {} ELSE {} END", condition(test, line)?, branch(&then), branch(&otherwise));
    let length = then.length.zip(otherwise.length).map(|(one, other)| one.max(other));
    Ok(Value { length, ..Value::new(then.data_type, sql, blank) })
}

pub fn condition(value: &Value, line: u64) -> Result<String, Diagnostic> {
    match &value.data_type {
        DataType::Boolean => Ok(value.sql.clone()),
        other => Err(refusal(
            line,
            format!("a condition is needed here, but this is {}. Compare it with something.", other.described()),
        )),
    }
}

fn text(value: &Value, line: u64) -> Result<String, Diagnostic> {
    match &value.data_type {
        DataType::Text => Ok(value.operand()),
        other => {
            Err(refusal(line, format!("CT, NC and || need texts, but this is {}. Use ToText.", other.described())))
        }
    }
}

/// Two values of one type. A text in quotes may stand for a date in the other's pattern.
pub fn of_one_type(one: Value, other: Value, line: u64) -> Result<(Value, Value), Diagnostic> {
    let suited = |value: Value, to: &DataType| match (&value.constant, to) {
        (Some(text), DataType::Datetime(pattern)) => {
            let sql = pattern
                .constant(text)
                .ok_or_else(|| refusal(line, format!("\"{text}\" is no date. Write it as {pattern}.")))?;
            Ok::<_, Diagnostic>(Value { length: value.length, ..Value::new(to.clone(), sql, Blank::Impossible) })
        }
        _ => Ok(value),
    };
    let one = suited(one, &other.data_type)?;
    let other = suited(other, &one.data_type)?;
    if one.data_type.compares_with(&other.data_type) {
        return Ok((one, other));
    }
    let [one, other] = [one, other].map(|value| value.data_type.described());
    Err(refusal(line, format!("{one} does not go with {other}. Use ToNumber or ToText, or change the field's type.")))
}
