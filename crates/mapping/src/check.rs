//! `check`: what a printed total must equal.

use crate::expression::{Expression, Form};
use crate::{Kind, Mapping, Role};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    Sum { rows: String, field: String },
    Count { rows: String },
    Lines,
}

impl Check {
    pub fn parse(text: &str) -> Option<Self> {
        let (function, argument) = text.trim().strip_suffix(')')?.split_once('(')?;
        match (function.trim().to_ascii_lowercase().as_str(), argument.trim()) {
            ("count", "*") => Some(Self::Lines),
            ("count", rows) => Some(Self::Count { rows: rows.into() }),
            ("sum", column) => {
                let (rows, field) = column.split_once('.')?;
                Some(Self::Sum { rows: rows.into(), field: field.into() })
            }
            _ => None,
        }
    }

    /// Whether a formula is one sum or count of a name with no quotes.
    pub(crate) fn is_plain(formula: &Expression) -> bool {
        let Form::Call(function, operands) = &formula.form else { return false };
        ["sum", "count"].contains(&function.as_str())
            && matches!(operands.as_slice(), [Expression { form: Form::Name(parts), at, .. }] if parts.join(".").len() == at.len())
    }

    /// The table or record type whose rows are added up.
    pub fn rows(&self) -> Option<&str> {
        match self {
            Self::Sum { rows, .. } | Self::Count { rows } => Some(rows),
            Self::Lines => None,
        }
    }

    /// The numbers of the kinds whose rows are added up.
    pub fn targets(&self, kinds: &[Kind]) -> Vec<usize> {
        let named = |kind: &Kind| {
            let record = kind.record;
            let names = [Some(record.name.as_str()), record.table_name()];
            record.role == Role::Data && self.rows().is_some() && names.contains(&self.rows())
        };
        (0..kinds.len()).filter(|&number| named(&kinds[number])).collect()
    }
}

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
        self.kinds().iter().any(|kind| kind.record.has_checks())
    }

    pub fn checked_fields(&self) -> Vec<CheckedField> {
        let (kinds, mut found) = (self.kinds(), Vec::new());
        for (number, kind) in kinds.iter().enumerate() {
            for (own, text) in kind.record.fields.iter().filter_map(|field| Some((field, field.check.as_ref()?))) {
                found.push(CheckedField { rows: kind.record.name.clone(), field: own.name.clone(), is_added: false });
                match Check::plain(text, number, &kinds) {
                    Some(Check::Sum { rows, field }) => found.push(CheckedField { rows, field, is_added: true }),
                    Some(_) => {}
                    None => Expression::parse(text).iter().for_each(|formula| add_named(formula, true, &mut found)),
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

impl std::fmt::Display for Check {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Sum { rows, field } => write!(formatter, "sum({rows}.{field})"),
            Self::Count { rows } => write!(formatter, "count({rows})"),
            Self::Lines => formatter.write_str("count(*)"),
        }
    }
}
