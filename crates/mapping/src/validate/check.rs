//! The rules for a field's `check`.

use super::verdict::{Verdict, require};
use crate::check::Check;
use crate::diagnostic::Diagnostic;
use crate::expression::Expression;
use crate::field::Field;
use crate::names::suggestion;
use crate::record::Role;
use crate::record_tree::RecordNode;

pub fn check(field: &Field, number: usize, types: &[RecordNode]) -> Verdict {
    let Some(text) = &field.check else { return require(field.tolerance.is_none(), "tolerance needs a check") };
    require(!field.skip, "a skip field is not read, so it cannot have a check")?;
    require(
        field.tolerance.is_none_or(|tolerance| (0.0..1e15).contains(&tolerance)),
        "tolerance must be from 0 to 1e15",
    )?;
    match (Check::parse(text).map(|check| plain_check(&check, number, types)), Expression::parse(text)) {
        (Some(Ok(())), _) => Ok(()),
        // A formula is checked where it is compiled.
        (Some(Err(what)), Ok(formula)) if Check::is_plain(&formula) => Err(what),
        (_, Ok(_)) => Ok(()),
        (Some(Err(what)), Err(_)) if !text.contains(['\'', '"', '+', '*', '%']) => Err(what),
        (_, Err(mistake)) => Err(mistake.pointing_into(text).within("check")),
    }
}

impl Check {
    /// The check on a field of this record type, if it is one sum or count, whose names need no quotes.
    pub fn plain(text: &str, record_type: usize, types: &[RecordNode]) -> Option<Self> {
        Self::parse(text).filter(|check| plain_check(check, record_type, types).is_ok())
    }

    pub fn validate(&self, record_type: usize, types: &[RecordNode]) -> Result<(), Diagnostic> {
        plain_check(self, record_type, types)
    }
}

fn plain_check(check: &Check, number: usize, types: &[RecordNode]) -> Verdict {
    let Some(rows) = check.rows() else { return Ok(()) };
    let targets = check.targets(types);
    if targets.is_empty() {
        let names: Vec<&str> = types
            .iter()
            .filter(|record_type| record_type.record.role == Role::Data)
            .map(|record_type| record_type.record.name.as_str())
            .collect();
        return Err(format!("check names no data record or table \"{rows}\"; {}", suggestion(rows, &names)).into());
    }
    if let Some(parent) = types[number].parent {
        require(
            targets.iter().any(|target| types[parent].subtree.contains(target)),
            format_args!(
                "check adds up \"{rows}\", which is not under \"{}\"; move the total beside it",
                types[parent].record.name
            ),
        )?;
    }
    let Check::Sum { field: summed, .. } = check else { return Ok(()) };
    let columns: Vec<&Field> = targets.iter().flat_map(|&target| types[target].record.columns()).collect();
    let mut named = columns.iter().filter(|column| column.name == *summed).peekable();
    if named.peek().is_none() {
        let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
        return Err(format!("check: \"{rows}\" has no field \"{summed}\"; {}", suggestion(summed, &names)).into());
    }
    require(
        named.all(|column| column.column_type().is_exact()),
        format_args!("check can add up {rows}.{summed} only if its type is integer or decimal"),
    )
}
