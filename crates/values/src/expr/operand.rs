//! Bringing the operands of an operator or a function to the types that it takes.

use fanfold_mapping::FieldType::{self, Date, Datetime, Decimal, Float, Integer, Text};
use fanfold_mapping::expression::{Expression, Form, Mistake};

use super::functions::Takes;
use super::tree::{Expr, Node};
use super::value::{Cast, Value};

pub type Compiled = Result<Expr, Mistake>;

/// A compiled operand, with its text to point at.
pub struct Operand<'a> {
    pub expr: Expr,
    pub tree: &'a Expression,
}

pub fn typed(node: Node, value_type: FieldType) -> Compiled {
    Ok(Expr { node, value_type: Some(value_type) })
}

impl Operand<'_> {
    pub fn constant(&self) -> Option<&Value<'static>> {
        if let Node::Constant(value) = &self.expr.node { Some(value) } else { None }
    }

    pub fn literal(&self) -> Result<String, Mistake> {
        let Form::Text(text) = &self.tree.form else {
            return Err(self.tree.mistake("this must be a text in single quotes"));
        };
        Ok(text.clone())
    }

    pub fn cast(self, to: FieldType, digits: Option<(u8, u8)>) -> Compiled {
        let from = self.expr.value_type.unwrap_or(to);
        if digits.is_none() && (from == to || (from, to) == (Integer, Decimal)) {
            return typed(self.expr.node, to);
        }
        let impossible =
            || self.tree.mistake(format!("{} cannot be cast to {}; cast it to text first", from.name(), to.name()));
        let cast = Cast::new(from, to, digits).ok_or_else(impossible)?;
        match self.expr.node {
            Node::Constant(value) => {
                typed(Node::Constant(cast.apply(value).map_err(|what| self.tree.mistake(what.to_string()))?), to)
            }
            _ => typed(Node::Cast(Box::new(self.expr), cast), to),
        }
    }

    pub fn taken_as(self, wanted: Takes) -> Compiled {
        match (self.expr.value_type, wanted) {
            (Some(Text), Takes::Day) if self.constant().is_some() => self.cast(Date, None),
            (Some(found), _) if !wanted.allows(found) => Err(self.tree.mistake(format!(
                "this is {}, but {} is needed; CAST it, or set its field's type",
                found.name(),
                wanted.name()
            ))),
            _ => Ok(self.expr),
        }
    }
}

/// Brings operands to one type. A text in quotes may stand for a date or a time.
pub fn unified(operands: Vec<Operand>) -> Result<(Vec<Expr>, Option<FieldType>), Mistake> {
    let has_moment = operands.iter().any(|operand| operand.expr.value_type().is_temporal());
    let mut common: Option<FieldType> = None;
    for operand in operands.iter().filter(|operand| !(has_moment && matches!(operand.tree.form, Form::Text(_)))) {
        common = match (common, operand.expr.value_type) {
            (known, None) | (None, known) => known,
            (Some(one), Some(other)) => Some(match (one, other) {
                _ if one == other => one,
                _ if one.is_exact() && other.is_exact() => Decimal,
                _ if one.is_number() && other.is_number() => Float,
                (Date, Datetime) | (Datetime, Date) => Datetime,
                _ => {
                    let advice = match (one, other) {
                        (Text, Integer | Decimal) if operand.constant().is_some() => {
                            "put it in single quotes, or CAST the other"
                        }
                        (Date, _) if operand.constant().is_some() => "write a date as '2026-01-31'",
                        _ => "CAST one, or set its field's type",
                    };
                    let what = format!("this is {}, but what it goes with is {}; {advice}", other.name(), one.name());
                    return Err(operand.tree.mistake(what));
                }
            }),
        };
    }
    let bring = |operand: Operand| match common {
        Some(Datetime) if matches!(&operand.tree.form, Form::Text(text) if !text.contains(':')) => {
            Operand { tree: operand.tree, expr: operand.cast(Date, None)? }.cast(Datetime, None)
        }
        Some(common) => operand.cast(common, None),
        None => Ok(operand.expr),
    };
    Ok((operands.into_iter().map(bring).collect::<Result<_, _>>()?, common))
}

pub fn pair(exprs: Vec<Expr>) -> Box<[Expr; 2]> {
    exprs.try_into().expect("the parser gives an operator two operands")
}

pub fn all_taken_as(operands: Vec<Operand>, wanted: Takes) -> Result<Vec<Expr>, Mistake> {
    operands.into_iter().map(|operand| operand.taken_as(wanted)).collect()
}
