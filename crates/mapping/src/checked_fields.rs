//! The fields that a mapping's checks name.

use crate::check::Check;
use crate::expression::{Expression, Form};
use crate::mapping::Mapping;

/// A field that a check names, by its record's or table's name and its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckedField {
    pub rows: String,
    pub field: String,
    /// Whether the check only adds or subtracts it, as against a price or an earlier balance.
    pub is_added: bool,
}

impl Mapping {
    pub fn has_checks(&self) -> bool {
        self.record_types().iter().any(|record_type| record_type.record.has_checks())
    }

    pub fn checked_fields(&self) -> Vec<CheckedField> {
        let (types, mut found) = (self.record_types(), Vec::new());
        for (number, record_type) in types.iter().enumerate() {
            for (own, text) in record_type.record.fields.iter().filter_map(|field| Some((field, field.check.as_ref()?)))
            {
                found.push(CheckedField {
                    rows: record_type.record.name.clone(),
                    field: own.name.clone(),
                    is_added: false,
                });
                match Check::plain(text, number, &types) {
                    Some(Check::Sum { rows, field }) => found.push(CheckedField { rows, field, is_added: true }),
                    Some(_) => {}
                    None => {
                        if let Ok(formula) = Expression::parse(text) {
                            add_named(&formula, true, &mut found);
                        }
                    }
                }
            }
        }
        found
    }
}

fn add_named(formula: &Expression, is_added: bool, found: &mut Vec<CheckedField>) {
    match &formula.form {
        Form::Name(parts) if parts.len() == 2 => {
            found.push(CheckedField { rows: parts[0].clone(), field: parts[1].clone(), is_added });
        }
        Form::Call(name, operands) => {
            let adds = is_added && ["sum", "+", "-", "negate", "coalesce"].contains(&name.as_str());
            operands.iter().for_each(|operand| add_named(operand, adds, found));
        }
        _ => {}
    }
}
