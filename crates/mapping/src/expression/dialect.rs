//! What depends on which of the two syntaxes a text is in.

use super::excel::{self, bracketed_name, is_excel};
use super::quoting::quoted_name;
use super::sql;
use super::syntax::{Expression, Mistake};
use crate::limits;

impl Expression {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        if text.len() > limits::EXPRESSION_BYTES {
            let most = limits::EXPRESSION_BYTES;
            return Err(Mistake::new(0..0, format!("an expression may hold at most {most} bytes")));
        }
        if is_excel(text) { excel::parse(text) } else { sql::parse(text) }
    }
}

/// Rewrites the names for which `new_name` has others. A text that does not parse stays as it is.
pub(crate) fn rename_columns(text: &mut String, new_name: &mut dyn FnMut(&[String]) -> Option<Vec<String>>) {
    let Ok(expression) = Expression::parse(text) else { return };
    let mut names = expression.names();
    names.sort_by_key(|(_, at)| std::cmp::Reverse(at.start));
    let written = if is_excel(text) { bracketed_name } else { quoted_name };
    for (parts, at) in names {
        if let Some(parts) = new_name(parts) {
            text.replace_range(at, &parts.iter().map(|part| written(part)).collect::<Vec<_>>().join("."));
        }
    }
}
