//! `check`: what a printed total must equal.

use crate::expression::{Expression, Form};
use crate::record::Role;
use crate::record_tree::RecordNode;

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

    /// The numbers of the record types whose rows are added up.
    pub fn targets(&self, types: &[RecordNode]) -> Vec<usize> {
        let named = |record_type: &RecordNode| {
            let record = record_type.record;
            let names = [Some(record.name.as_str()), record.table_name()];
            record.role == Role::Data && self.rows().is_some() && names.contains(&self.rows())
        };
        (0..types.len()).filter(|&number| named(&types[number])).collect()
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
