//! The conditions of SAS, SPSS and Stata as filters: comparisons of a variable with a constant, joined by and, or and not.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use fanfold_mapping::expression::{Expression, quoted_name, quoted_text};
use fanfold_mapping::{Field, FieldType};

use crate::tokens::{Cursor, Token};

/// Each comparison in SQL, its spellings, and the orders for which it holds.
const COMPARISONS: [(&str, &[&str], &[Ordering]); 6] = [
    ("=", &["=", "==", "eq"], &[Equal]),
    ("<>", &["^=", "~=", "!=", "ne"], &[Less, Greater]),
    ("<", &["<", "lt"], &[Less]),
    ("<=", &["<=", "le"], &[Less, Equal]),
    (">", &[">", "gt"], &[Greater]),
    (">=", &[">=", "ge"], &[Greater, Equal]),
];

/// A longer condition would nest deeper than an expression may.
const MOST_TOKENS: usize = 2000;

pub struct Variables<'a> {
    pub fields: &'a [Field],
    /// How a missing number compares with any other. With None the outcome is unknown, as in SQL.
    pub missing: Option<Ordering>,
}

impl Variables<'_> {
    /// None if the condition has anything else in it.
    pub fn translate(&self, condition: &[Token]) -> Option<String> {
        if condition.len() > MOST_TOKENS {
            return None;
        }
        let (mut cursor, mut sql) = (Cursor::new(condition), String::new());
        while let Some(token) = cursor.take() {
            sql += &match token {
                _ if token.is_any(&["(", ")"]) => token.text.into(),
                _ if token.is_any(&["and", "&"]) => " AND ".into(),
                _ if token.is_any(&["or", "|"]) => " OR ".into(),
                // Before a bare name it would bind tighter than the comparison.
                _ if token.is_any(&["not", "^", "~", "!"]) && (cursor.sees(0, "(") || cursor.sees(1, "(")) => {
                    "NOT ".into()
                }
                _ if token.is_any(&["missing", "sysmis", "mi"]) && cursor.eat("(") => {
                    let name = quoted_name(&self.field(&cursor.take()?)?.name);
                    cursor.eat(")").then(|| format!("({name} IS NULL)"))?
                }
                _ => self.comparison(self.field(&token)?, &mut cursor)?,
            };
        }
        Expression::parse(&sql).is_ok().then_some(sql)
    }

    fn field(&self, name: &Token) -> Option<&Field> {
        let mut named = self.fields.iter().filter(|field| name.is(&field.name) && !field.skip);
        named.next().filter(|_| named.next().is_none())
    }

    fn comparison(&self, field: &Field, cursor: &mut Cursor) -> Option<String> {
        if cursor.eat("in") && cursor.eat("(") {
            let mut tests = Vec::new();
            while !cursor.eat(")") {
                tests.push(self.test(field, "=", cursor)?);
                cursor.eat(",");
            }
            return Some(format!("({})", tests.join(" OR ")));
        }
        let sign = cursor.take().filter(|token| !token.quoted)?.text.to_lowercase();
        let sign = if cursor.eat("=") { sign + "=" } else { sign };
        // To SAS, `<>` is the greater of two values.
        let sign = if sign == "<" && self.missing.is_none() && cursor.eat(">") { "ne" } else { &sign };
        self.test(field, sign, cursor)
    }

    /// Compares the field with the constant that comes next.
    fn test(&self, field: &Field, sign: &str, cursor: &mut Cursor) -> Option<String> {
        let (sql, _, orders) = COMPARISONS.iter().find(|(_, spellings, _)| spellings.contains(&sign))?;
        let (name, minus) = (quoted_name(&field.name), if cursor.eat("-") { "-" } else { "" });
        let constant = cursor.take()?;
        let is_digits = constant.text.replacen('.', "", 1).bytes().all(|byte| byte.is_ascii_digit());
        // The order of texts depends on the machine, and leading blanks are trimmed here.
        let is_plain_text = ["=", "<>"].contains(sql) && !constant.text.trim_end().starts_with(' ');
        let (constant, missing) = match (field.field_type, constant.quoted) {
            (FieldType::Text, true) if is_plain_text => {
                (Some(constant.text.trim_end()).filter(|text| !text.is_empty()).map(quoted_text), Some(Less))
            }
            (number, false) if number.is_number() && is_digits => {
                ((constant.text != ".").then(|| format!("{minus}{}", constant.text)), self.missing)
            }
            _ => return None,
        };
        match (constant, missing) {
            (Some(constant), Some(missing)) => {
                Some(format!("coalesce({name} {sql} {constant}, {})", orders.contains(&missing)))
            }
            (Some(constant), None) => Some(format!("{name} {sql} {constant}")),
            (None, _) => match (orders.contains(&Equal), orders.contains(&missing?.reverse())) {
                (true, false) => Some(format!("{name} IS NULL")),
                (false, true) => Some(format!("{name} IS NOT NULL")),
                _ => None,
            },
        }
    }
}
