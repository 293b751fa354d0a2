//! How Excel brings a value to the type that is needed.

use fanfold_mapping::FieldType::{Boolean, Date, Datetime, Decimal, Float, Integer, Text, Time};
use fanfold_mapping::expression::{Form, Mistake, bracketed_name};

use super::lookup::call;
use crate::expr::functions::Takes;
use crate::expr::operand::{Compiled, Operand};
use crate::expr::sql::compared;
use crate::expr::tree::{Expr, Node};
use crate::expr::value::Value;

pub fn constant(number: u64) -> Expr {
    Expr { node: Node::Constant(Value::Exact(number.into())), value_type: Some(Integer) }
}

/// With `blank` in place of null. Excel's arithmetic gives no nulls, and must stay in sight of `ROUND`.
pub fn or_else(expr: Expr, blank: Value<'static>) -> Expr {
    if matches!(expr.node, Node::Arithmetic(..)) || matches!(&expr.node, Node::Constant(value) if !value.is_null()) {
        return expr;
    }
    let blank = if expr.value_type == Some(Float) { Value::Float(0.0) } else { blank };
    let value_type = expr.value_type;
    Expr { node: Node::Coalesce(vec![expr, Expr { node: Node::Constant(blank), value_type }]), value_type }
}

impl<'a> Operand<'a> {
    fn with(&self, expr: Expr) -> Self {
        Self { expr, tree: self.tree }
    }

    fn then(self, convert: impl FnOnce(Self) -> Compiled) -> Result<Self, Mistake> {
        let tree = self.tree;
        convert(self).map(|expr| Self { expr, tree })
    }

    fn is_no_text(&self) -> bool {
        matches!(self.constant(), Some(Value::Text(text)) if text.is_empty())
    }

    fn is_not(&self, wanted: &str) -> Mistake {
        let found = self.expr.value_type().name();
        self.tree.mistake(match &self.tree.form {
            Form::Text(text) => {
                format!("this is text, but {wanted} is needed; a column is written {}", bracketed_name(text))
            }
            Form::Name(_) => format!("this column is {found}, but {wanted} is needed; set its type"),
            _ => format!("this is {found}, but {wanted} is needed"),
        })
    }

    pub fn number(self) -> Compiled {
        let number = match self.expr.value_type.unwrap_or(Integer) {
            Date | Datetime | Time => return Err(self.is_not("a number")),
            Text => {
                let (mistake, is_constant) = (self.is_not("a number"), self.constant().is_some());
                let number = call("VALUE", vec![self.expr])?;
                if is_constant && !matches!(number.node, Node::Constant(_)) {
                    return Err(mistake);
                }
                number
            }
            Boolean => self.cast(Integer, None)?,
            own => self.cast(own, None)?,
        };
        Ok(or_else(number, Value::Exact(0.into())))
    }

    fn exact(self) -> Compiled {
        if self.expr.value_type == Some(Float) { self.cast(Decimal, None) } else { Ok(self.expr) }
    }

    pub fn exact_number(self) -> Compiled {
        self.then(Self::number)?.exact()
    }

    /// In a list such as that of `SUM`, where a blank stays one. Excel would pass over a text there without a word.
    pub fn listed_number(self) -> Compiled {
        match self.expr.value_type {
            Some(Boolean) => self.cast(Integer, None),
            Some(found) if !found.is_number() => Err(self.is_not("a number")),
            _ => self.exact(),
        }
    }

    pub fn whole_number(self) -> Compiled {
        self.then(Self::exact_number)?.then(|number| call("trunc", vec![number.expr]))?.cast(Integer, None)
    }

    pub fn text(self) -> Compiled {
        let text = if self.expr.value_type == Some(Text) { self.expr } else { call("as text", vec![self.expr])? };
        Ok(or_else(text, Value::Text("".into())))
    }

    pub fn truth(self) -> Compiled {
        match self.expr.value_type.unwrap_or(Boolean) {
            Boolean => self.cast(Boolean, None),
            number if number.is_number() => {
                let zero = self.with(constant(0));
                compared("<>", vec![self, zero])
            }
            _ => Err(self.is_not("a test such as [Amount]>0")),
        }
    }

    /// A blank stays one, where Excel would count from the year 1900.
    pub fn moment(self, wanted: Takes) -> Compiled {
        match self.expr.value_type {
            Some(Text) if wanted == Takes::Day && self.constant().is_some() => self.cast(Date, None),
            Some(found) if !wanted.allows(found) => Err(self.is_not(wanted.name())),
            _ => Ok(self.expr),
        }
    }
}

/// Texts are compared in any case. A blank is 0, no text or FALSE, and comes before any date.
pub fn comparable(operands: Vec<Operand>) -> Result<Vec<Operand>, Mistake> {
    let is_typed = |operand: &&Operand| !matches!(operand.tree.form, Form::Text(_));
    let of = operands.iter().filter(is_typed).find_map(|operand| operand.expr.value_type).unwrap_or(Text);
    // `[Amount]=""` asks whether it is blank.
    let of = if operands.iter().any(Operand::is_no_text) { Text } else { of };
    let has_time = operands.iter().any(|operand| operand.expr.value_type == Some(Datetime));
    let is_blank_test = operands.len() == 2 && operands.iter().any(Operand::is_no_text);
    let convert = |operand: Operand| match (of, operand.expr.value_type.unwrap_or(of)) {
        (Text, own) if own == Text || is_blank_test => call("lower", vec![operand.text()?]),
        (Boolean, Boolean) => Ok(or_else(operand.expr, Value::Boolean(false))),
        (_, own) if of.is_number() && own.is_number() => operand.number(),
        (Date | Datetime, Date | Datetime | Text) => {
            let moment = operand.then(|operand| operand.moment(Takes::Day))?;
            Ok(or_else(moment.cast(if has_time { Datetime } else { Date }, None)?, Value::Text("".into())))
        }
        (Time, Time | Text) => Ok(or_else(operand.cast(Time, None)?, Value::Text("".into()))),
        (_, own) => {
            let advice = match of {
                Text => "put it in double quotes, or take VALUE of the other",
                Date | Datetime => "write a date as DATE(2026, 1, 31)",
                _ => "take VALUE of a text, or leave out its quotes",
            };
            Err(operand.tree.mistake(format!(
                "this is {}, but it is compared with {}; {advice}",
                own.name(),
                of.name()
            )))
        }
    };
    operands.into_iter().map(|operand| operand.then(convert)).collect()
}

/// The results of a choice. `""` is a blank of any type, and results of unlike types are all text.
pub fn of_one_type(mut results: Vec<Operand>) -> Result<Vec<Operand>, Mistake> {
    let family = |operand: &Operand| match operand.expr.value_type.filter(|_| !operand.is_no_text())? {
        Integer | Float => Some(Decimal),
        Datetime => Some(Date),
        other => Some(other),
    };
    let families = Vec::from_iter(results.iter().filter_map(family));
    if families.iter().any(|other| *other != families[0]) {
        return results.into_iter().map(|result| result.then(Operand::text)).collect();
    }
    for blank in results.iter_mut().filter(|result| result.is_no_text() && !families.contains(&Text)) {
        blank.expr = Expr { node: Node::Constant(Value::Null), value_type: None };
    }
    Ok(results)
}
