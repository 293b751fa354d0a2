//! The repair for an SQL sum that one empty value makes empty.

use std::ops::Range;

use super::syntax::{Expression, Form};
use crate::field_type::FieldType;
use crate::names::find_name;

/// The expression with each empty value counted as 0 in `+` and `-`, and as no text in `||`.
pub fn with_blanks_filled(text: &str, columns: &[(String, FieldType)]) -> String {
    let mut insertions = Vec::new();
    let mut fill = |at: &Range<usize>, blank: &str| {
        insertions.extend([(at.start, "coalesce(".to_owned()), (at.end, format!(", {blank})"))]);
    };
    if let Ok(tree) = Expression::parse(text) {
        find(&tree, columns, &mut fill);
    }
    insertions.sort_by_key(|(at, _)| *at);
    let mut filled = text.to_owned();
    insertions.iter().rev().for_each(|(at, words)| filled.insert_str(*at, words));
    filled
}

fn operator(tree: &Expression) -> &str {
    if let Form::Call(name, _) = &tree.form { name } else { "" }
}

fn find(tree: &Expression, columns: &[(String, FieldType)], fill: &mut impl FnMut(&Range<usize>, &str)) {
    let types_in = |tree: &Expression| {
        let place = |parts: &[String]| find_name(&parts.join("."), columns.iter().map(|(name, _)| name.as_str()));
        Vec::from_iter(tree.names().into_iter().filter_map(|(parts, _)| Some(columns[place(parts)?].1)))
    };
    for operand in tree.operands() {
        let (types, inner) = (types_in(operand), operator(operand));
        let may_be_empty = !types.is_empty() && !["coalesce", "ifnull"].contains(&inner);
        match operator(tree) {
            "+" | "-" if may_be_empty && !["+", "-"].contains(&inner) && types.iter().all(|of| of.is_number()) => {
                fill(&operand.at, "0");
            }
            "||" if may_be_empty && inner != "||" && types.iter().all(|of| *of == FieldType::Text) => {
                fill(&operand.at, "''");
            }
            _ => {}
        }
        find(operand, columns, fill);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_that_are_added_and_texts_that_are_joined_are_filled() {
        let columns = [("a b", FieldType::Decimal), ("c", FieldType::Integer), ("day", FieldType::Date)];
        let columns =
            Vec::from_iter(columns.into_iter().chain([("t", FieldType::Text)]).map(|(name, of)| (name.into(), of)));
        for (text, filled) in [
            ("\"a b\"+c - 1", "coalesce(\"a b\", 0)+coalesce(c, 0) - 1"),
            ("(c + 1) / c - c", "coalesce((coalesce(c, 0) + 1) / c, 0) - coalesce(c, 0)"),
            ("sum(c) - coalesce(c, 1)", "coalesce(sum(c), 0) - coalesce(c, 1)"),
            ("day + 30", "day + 30"),
            ("t || ' ' || t", "coalesce(t, '') || ' ' || coalesce(t, '')"),
        ] {
            assert_eq!(with_blanks_filled(text, &columns), filled);
        }
    }
}
