//! Gives each part of an expression its type, or says what is wrong with it.

use fanfold_mapping::Diagnostic;
use fanfold_mapping::FieldType::{Boolean, Decimal, Float, Integer, Text};
use fanfold_mapping::expression::{Expression, Form, Mistake};

use super::excel::{self, OVER_ROWS};
use super::operand::{Compiled, Operand, typed};
use super::scope::Scope;
use super::sql;
use super::tree::{Expr, Node};
use super::value::Value;

impl Expr {
    /// A mistake comes back with an excerpt that points into the text.
    pub fn compile(text: &str, scope: &mut dyn Scope) -> Result<Self, Diagnostic> {
        Expression::parse(text).and_then(|tree| compile(&tree, scope)).map_err(|mistake| mistake.pointing_into(text))
    }

    pub fn of_tree(tree: &Expression, scope: &mut dyn Scope) -> Result<Self, Mistake> {
        compile(tree, scope)
    }
}

fn compile(tree: &Expression, scope: &mut dyn Scope) -> Compiled {
    match &tree.form {
        Form::Null => Ok(Expr { node: Node::Constant(Value::Null), value_type: None }),
        Form::Boolean(truth) => typed(Node::Constant(Value::Boolean(*truth)), Boolean),
        Form::Text(text) => typed(Node::Constant(Value::Text(text.clone().into())), Text),
        Form::Number(digits) => {
            let number_type = if digits.contains(['e', 'E']) {
                Float
            } else if digits.contains('.') {
                Decimal
            } else {
                Integer
            };
            let expr = typed(Node::Constant(Value::Text(digits.clone().into())), Text)?;
            Operand { expr, tree }.cast(number_type, None)
        }
        Form::Name(parts) => {
            let (slot, slot_type) = scope.column(parts).map_err(|what| tree.mistake(what))?;
            typed(Node::Slot(slot), slot_type)
        }
        Form::Star => Err(tree.mistake("* stands only in count(*)")),
        Form::Cast(operand, to, digits) => Operand { expr: compile(operand, scope)?, tree }.cast(*to, *digits),
        Form::Excel(name, operands) => compile_excel(name, operands, tree, scope),
        Form::Call(name, operands) if scope.is_over_rows(name) => {
            let [operand] = operands.as_slice() else {
                return Err(tree.mistake(format!("{name} takes one value; to compare several, use least or greatest")));
            };
            scope.aggregate(name, operand, tree).and_then(|(slot, slot_type)| typed(Node::Slot(slot), slot_type))
        }
        Form::Call(name, trees) => {
            let mut operands = Vec::new();
            for tree in trees {
                operands.push(Operand { expr: compile(tree, scope)?, tree });
            }
            sql::call(name, operands, tree)
        }
    }
}

fn compile_excel(name: &str, trees: &[Expression], whole: &Expression, scope: &mut dyn Scope) -> Compiled {
    if let (Some((_, function)), [operand]) = (OVER_ROWS.iter().find(|(excel, _)| *excel == name), trees) {
        return scope.aggregate(function, operand, whole).and_then(|(slot, of)| typed(Node::Slot(slot), of));
    }
    let mut operands = Vec::new();
    for tree in trees {
        operands.push(Operand { expr: compile(tree, scope)?, tree });
    }
    excel::operation(name, operands, whole)
}
