//! Expressions over many rows: what each row gives them, and what a group has gathered.

use std::cmp::Ordering;

use fanfold_mapping::expression::{Expression, Form, Mistake};
use fanfold_mapping::{Diagnostic, FieldType};

use super::arithmetic::quotient;
use super::scope::{Scope, column_named};
use super::tree::{Expr, Inputs, Node};
use super::value::{Outcome, Value, compare_canonical, exact, float};
use crate::column::{Column, Meaning};
use crate::decimal::Decimal;

/// The place of a result that cannot be worked out, if it is one's fault, and why.
type Fault = (Option<usize>, Diagnostic);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    Rows,
    Count,
    Sum,
    Average,
    Extreme(Ordering),
    First,
    Last,
}

#[derive(Clone, Debug)]
struct Term {
    function: Function,
    /// What each row gives it.
    operand: Expr,
}

/// What one group has gathered for one term.
#[derive(Clone, Debug, Default)]
pub struct Accumulator {
    count: u64,
    has_overflowed: bool,
    sum: Decimal,
    float_sum: f64,
    chosen: Vec<u8>,
}

impl Accumulator {
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.chosen.capacity()
    }
}

#[derive(Clone, Debug)]
pub struct Aggregation {
    columns: Vec<Column>,
    by: Vec<usize>,
    terms: Vec<Term>,
    /// Their slots are the terms' results.
    results: Vec<Expr>,
    /// SQL's is null, which a bank file has no use for.
    pub empty_sum_is_zero: bool,
}

impl Scope for Aggregation {
    fn column(&mut self, parts: &[String]) -> Result<(usize, FieldType), String> {
        let column = column_named(&self.columns, &parts.join("."))?;
        if !self.by.contains(&column) {
            return Err("this differs from row to row; put it in a function such as sum, max or first".into());
        }
        Ok(self.term(Function::First, self.reading(column)))
    }

    fn aggregate(&mut self, name: &str, tree: &Expression, _: &Expression) -> Result<(usize, FieldType), Mistake> {
        if (name, &tree.form) == ("count", &Form::Star) {
            return Ok(self.term(Function::Rows, self.reading(0)));
        }
        let operand = Expr::of_tree(tree, &mut self.columns.as_slice())?;
        let function = match name {
            "sum" | "avg" if !operand.value_type().is_number() => {
                let found = operand.value_type().name();
                return Err(tree
                    .mistake(format!("this is {found}, but {name} needs a number; CAST it, or set its field's type")));
            }
            "count" => Function::Count,
            "sum" => Function::Sum,
            "avg" => Function::Average,
            "min" => Function::Extreme(Ordering::Less),
            "max" => Function::Extreme(Ordering::Greater),
            "first" => Function::First,
            _ => Function::Last,
        };
        Ok(self.term(function, operand))
    }
}

impl Aggregation {
    /// Its first results are the columns `by`.
    pub fn new(columns: &[Column], by: &[usize]) -> Self {
        let mut aggregation = Self {
            columns: columns.into(),
            by: by.into(),
            terms: Vec::new(),
            results: Vec::new(),
            empty_sum_is_zero: false,
        };
        for &column in by {
            let (slot, slot_type) = aggregation.term(Function::First, aggregation.reading(column));
            aggregation.results.push(Expr { node: Node::Slot(slot), value_type: Some(slot_type) });
        }
        aggregation
    }

    fn reading(&self, column: usize) -> Expr {
        Expr { node: Node::Slot(column), value_type: Some(self.columns[column].column_type) }
    }

    fn term(&mut self, function: Function, operand: Expr) -> (usize, FieldType) {
        let result_type = match (function, operand.value_type()) {
            (Function::Rows | Function::Count, _) => FieldType::Integer,
            (Function::Average, FieldType::Integer) => FieldType::Decimal,
            (_, own) => own,
        };
        self.terms.push(Term { function, operand });
        (self.terms.len() - 1, result_type)
    }

    /// Gives the column that the result makes.
    pub fn add_result(&mut self, name: &str, text: &str) -> Result<Column, Diagnostic> {
        let result = Expr::compile(text, self)?;
        let is_sum =
            |term: usize| matches!(self.terms[term].function, Function::Rows | Function::Count | Function::Sum);
        let column =
            Column { meaning: Meaning::adds_up_if(result.adds_up(&is_sum)), ..Column::new(name, result.value_type()) };
        self.results.push(result);
        Ok(column)
    }

    /// What to work out for each row: an operand for each accumulator of a group.
    pub fn operands(&self) -> impl ExactSizeIterator<Item = &Expr> {
        self.terms.iter().map(|term| &term.operand)
    }

    /// Adds a row, by the canonical values of its operands. Gives the bytes by which the group has grown.
    #[inline]
    pub fn add<'a>(&self, group: &mut [Accumulator], values: impl Iterator<Item = &'a [u8]>) -> usize {
        let mut grown = 0;
        for ((term, gathered), value) in self.terms.iter().zip(group).zip(values) {
            let value_type = term.operand.value_type();
            let is_chosen = match term.function {
                Function::Rows => false,
                Function::First => gathered.count == 0,
                Function::Last => true,
                _ if value.is_empty() => continue,
                Function::Count => false,
                Function::Sum | Function::Average if value_type == FieldType::Float => {
                    gathered.float_sum += Value::read(value_type, value).as_float();
                    false
                }
                Function::Sum | Function::Average => {
                    gathered.has_overflowed |= !gathered.sum.accumulate(&Decimal::from_canonical(value));
                    false
                }
                Function::Extreme(wanted) => {
                    gathered.count == 0 || compare_canonical(value_type, value, &gathered.chosen) == wanted
                }
            };
            gathered.count += 1;
            if is_chosen {
                let before = gathered.chosen.capacity();
                value.clone_into(&mut gathered.chosen);
                grown += gathered.chosen.capacity() - before;
            }
        }
        grown
    }

    /// A group's canonical values, and whether a null has emptied one.
    pub fn results(&self, group: &[Accumulator]) -> Result<(Vec<Vec<u8>>, bool), Fault> {
        let terms =
            self.terms.iter().zip(group).map(|(term, gathered)| self.total(term, gathered).map(Value::into_canonical));
        let terms: Vec<Vec<u8>> = terms.collect::<Result<_, _>>().map_err(|why| (None, why))?;
        let slots = |slot: usize| terms[slot].as_slice();
        let (inputs, mut values, mut is_emptied) = (Inputs::new(&slots, 1), Vec::new(), false);
        for (place, result) in self.results.iter().enumerate() {
            let value = result.evaluate(&inputs).map_err(|why| (Some(place), why))?;
            is_emptied |= inputs.has_emptied(&value);
            values.push(value.into_canonical());
        }
        Ok((values, is_emptied))
    }

    fn total<'a>(&self, term: &Term, gathered: &'a Accumulator) -> Outcome<'a> {
        let (count, is_float) = (Decimal::from(gathered.count), term.operand.value_type() == FieldType::Float);
        let sum = Some(gathered.sum).filter(|_| !gathered.has_overflowed);
        match term.function {
            Function::Rows | Function::Count => exact(Some(count)),
            _ if gathered.count == 0 && !(term.function == Function::Sum && self.empty_sum_is_zero) => Ok(Value::Null),
            Function::Sum if is_float => float(gathered.float_sum),
            Function::Sum => exact(sum),
            Function::Average if is_float => float(gathered.float_sum / gathered.count as f64),
            Function::Average => exact(sum.and_then(|sum| quotient(sum, count))),
            _ => Ok(Value::read(FieldType::Text, &gathered.chosen)),
        }
    }
}
