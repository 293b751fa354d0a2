//! What the names in an expression stand for.

use fanfold_mapping::expression::{Expression, Mistake, quoted_name};
use fanfold_mapping::{FieldType, find_name, nearest};

use crate::column::Column;

/// Columns that a message lists.
const MOST_LISTED: usize = 40;

pub const AGGREGATES: [&str; 7] = ["count", "sum", "avg", "min", "max", "first", "last"];

/// What names mean where an expression stands. Each is a numbered slot of some type.
pub trait Scope {
    fn column(&mut self, parts: &[String]) -> Result<(usize, FieldType), String>;

    /// Whether a function looks at other rows, so that [`aggregate`](Self::aggregate) must work it out.
    fn is_over_rows(&self, function: &str) -> bool {
        AGGREGATES.contains(&function)
    }

    fn aggregate(
        &mut self,
        function: &str,
        _operand: &Expression,
        call: &Expression,
    ) -> Result<(usize, FieldType), Mistake> {
        Err(call.mistake(format!(
            "{function} is over many rows, and cannot stand here; use an aggregate step for a total, or a share step"
        )))
    }
}

impl Scope for &[Column] {
    fn column(&mut self, parts: &[String]) -> Result<(usize, FieldType), String> {
        column_named(self, &parts.join(".")).map(|place| (place, self[place].column_type))
    }
}

/// The place of a column, whose name may differ in case, blanks and underscores.
pub fn column_named(columns: &[Column], name: &str) -> Result<usize, String> {
    let names = columns.iter().map(|column| column.name.as_str());
    find_name(name, names).filter(|&place| !columns[place].is_hidden()).ok_or_else(|| {
        let known: Vec<&str> =
            columns.iter().filter(|column| !column.is_hidden()).map(|column| column.name.as_str()).collect();
        let advice = match nearest(name, &known) {
            Some(nearest) => format!("did you mean {}?", quoted_name(nearest)),
            None => format!("there are {}", known[..known.len().min(MOST_LISTED)].join(", ")),
        };
        format!("there is no column \"{name}\"; {advice}")
    })
}
