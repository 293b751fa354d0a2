//! Filters that are simple enough for a form: columns compared with values, all or any of which must hold.

use super::quoting::{quoted_name, quoted_text};
use super::syntax::{Expression, Form};
use crate::field_type::FieldType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    name: &'static str,
    /// `@` is the column, `?` a value, and `*` a list of them.
    template: &'static str,
}

const fn comparison(name: &'static str, template: &'static str) -> Comparison {
    Comparison { name, template }
}

impl Comparison {
    pub const IS: Self = comparison("is", "@ = ?");
    pub const BETWEEN: Self = comparison("is between", "@ BETWEEN ? AND ?");
    /// To a person an empty value "is not" any other, though in SQL it is unknown.
    pub const ALL: [Self; 13] = [
        Self::IS,
        comparison("is not", "coalesce(@ <> ?, true)"),
        comparison("is one of", "@ IN (*)"),
        comparison("is more than", "@ > ?"),
        comparison("is at least", "@ >= ?"),
        comparison("is less than", "@ < ?"),
        comparison("is at most", "@ <= ?"),
        Self::BETWEEN,
        comparison("contains", "contains(@, ?)"),
        comparison("does not contain", "coalesce(NOT contains(@, ?), true)"),
        comparison("starts with", "starts_with(@, ?)"),
        comparison("is empty", "@ IS NULL"),
        comparison("is not empty", "@ IS NOT NULL"),
    ];

    /// How many values a person enters for it.
    pub fn values(self) -> usize {
        self.template.matches(['?', '*']).count()
    }

    pub fn takes_list(self) -> bool {
        self.template.contains('*')
    }

    /// Whether it goes by which value comes first.
    pub fn orders(self) -> bool {
        self == Self::BETWEEN || ["@ <", "@ >"].iter().any(|start| self.template.starts_with(start))
    }

    /// In a text, 9 is not "more than" 10 but comes after it.
    pub fn name_for(self, column: FieldType) -> String {
        let words =
            [("is more than", "after"), ("is at least", "from"), ("is less than", "before"), ("is at most", "up to")];
        let word = words.into_iter().find(|(name, _)| *name == self.name).map_or("between", |(_, word)| word);
        if column == FieldType::Text && self.orders() { format!("in A–Z order, {word}") } else { self.name.into() }
    }

    pub fn suits(self, column: FieldType) -> bool {
        column == FieldType::Text || !self.template.contains("(@, ")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Criterion {
    pub column: String,
    pub comparison: Comparison,
    /// A list is one value, parted by semicolons.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Criteria {
    pub any: bool,
    pub criteria: Vec<Criterion>,
}

type Columns<'a> = &'a [(String, FieldType)];

/// What is no number stays a text, for the type check to refuse.
fn literal(value: &str, column: FieldType) -> String {
    let unsigned = value.strip_prefix('-').unwrap_or(value);
    let is_bare = match Expression::parse(unsigned).map(|parsed| (parsed.at.len() == unsigned.len(), parsed.form)) {
        Ok((true, Form::Number(_))) => column.is_number(),
        Ok((true, Form::Boolean(_))) => column == FieldType::Boolean,
        _ => false,
    };
    if is_bare { value.into() } else { quoted_text(value) }
}

fn add_values(tree: &Expression, values: &mut Vec<String>) {
    match (&tree.form, tree.operands()) {
        (Form::Number(text) | Form::Text(text), _) => values.push(text.clone()),
        (Form::Boolean(truth), _) => values.push(truth.to_string()),
        (Form::Call(name, _), [Expression { form: Form::Number(digits), .. }]) if name == "negate" => {
            values.push(format!("-{digits}"));
        }
        (_, operands) => operands.iter().for_each(|operand| add_values(operand, values)),
    }
}

fn are_alike(one: &Expression, other: &Expression) -> bool {
    match (&one.form, &other.form) {
        (Form::Call(name, operands), Form::Call(other_name, others)) => {
            name == other_name
                && operands.len() == others.len()
                && operands.iter().zip(others).all(|(one, other)| are_alike(one, other))
        }
        (Form::Cast(one, to, _), Form::Cast(other, other_to, _)) => to == other_to && are_alike(one, other),
        (one, other) => one == other,
    }
}

impl Criterion {
    pub fn column_type(&self, columns: Columns) -> FieldType {
        columns.iter().find(|(name, _)| *name == self.column).map_or(FieldType::Text, |(_, found)| *found)
    }

    fn to_text(&self, columns: Columns) -> String {
        let (column, mut values) = (self.column_type(columns), self.values.iter());
        let mut each = self.values.iter().flat_map(|list| list.split(';'));
        let goes_by_day = column == FieldType::Datetime && each.any(|value| value.trim().len() == "2026-01-31".len());
        let part = |character| match character {
            '@' if goes_by_day => format!("CAST({} AS date)", quoted_name(&self.column)),
            '@' => quoted_name(&self.column),
            '?' => literal(values.next().map_or("", |value| value.trim()), column),
            '*' => {
                let list = values.next().map_or("", |list| list.trim_end_matches([';', ' ']));
                list.split(';').map(|value| literal(value.trim(), column)).collect::<Vec<_>>().join(", ")
            }
            other => other.into(),
        };
        self.comparison.template.chars().map(part).collect()
    }

    /// The one that would be written as this very expression.
    fn of(tree: &Expression, columns: Columns) -> Option<Self> {
        let (column, mut found) = (tree.names().first()?.0.join("."), Vec::new());
        add_values(tree, &mut found);
        let candidates = Comparison::ALL.into_iter().map(|comparison| {
            let values = if comparison.takes_list() {
                vec![found.join("; ")]
            } else {
                found.iter().take(comparison.values()).cloned().collect()
            };
            Self { column: column.clone(), comparison, values }
        });
        let is_it = |one: &Self| Expression::parse(&one.to_text(columns)).is_ok_and(|own| are_alike(&own, tree));
        candidates.into_iter().find(is_it)
    }
}

impl Criteria {
    /// None for a filter that only a formula can state.
    pub fn parse(text: &str, columns: Columns) -> Option<Self> {
        let whole = Expression::parse(text).ok()?;
        let any = matches!(&whole.form, Form::Call(name, _) if name == "or");
        let (mut rest, mut criteria) = (&whole, Vec::new());
        while let (Form::Call(name, _), [earlier, last]) = (&rest.form, rest.operands())
            && name == if any { "or" } else { "and" }
        {
            criteria.insert(0, Criterion::of(last, columns)?);
            rest = earlier;
        }
        criteria.insert(0, Criterion::of(rest, columns)?);
        Some(Self { any, criteria })
    }

    pub fn to_text(&self, columns: Columns) -> String {
        let each: Vec<String> = self.criteria.iter().map(|criterion| criterion.to_text(columns)).collect();
        each.join(if self.any { " OR " } else { " AND " })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn columns() -> Vec<(String, FieldType)> {
        vec![
            ("Net pay".into(), FieldType::Decimal),
            ("state".into(), FieldType::Text),
            ("at".into(), FieldType::Datetime),
        ]
    }

    #[test]
    fn every_comparison_reads_back_whatever_was_entered() {
        for comparison in Comparison::ALL {
            for (column, value) in [
                ("Net pay", "-1.50"),
                ("Net pay", "1,5"),
                ("Net pay", "(1)"),
                ("state", "007"),
                ("state", "O'x ? @"),
                ("state", ""),
            ] {
                let criterion =
                    Criterion { column: column.into(), comparison, values: vec![value.into(); comparison.values()] };
                let criteria = Criteria { any: true, criteria: vec![criterion.clone(), criterion] };
                assert_eq!(Criteria::parse(&criteria.to_text(&columns()), &columns()), Some(criteria));
            }
        }
    }

    #[test]
    fn a_form_is_offered_only_where_it_says_the_same() {
        let form = |text| Criteria::parse(text, &columns()).map(|criteria| criteria.to_text(&columns()));
        let tidy = "state IN ('NY', 'NJ') AND \"Net pay\" > 0";
        assert_eq!(form("state in ('NY','NJ') and \"Net pay\">0").as_deref(), Some(tidy));
        let whole_days = "CAST(at AS date) BETWEEN '2026-03-01' AND '2026-03-31'";
        assert_eq!(form(whole_days).as_deref(), Some(whole_days));
        for formula in [
            "at <= '2026-03-31'",
            "state <> 'NY'",
            "state IN ('a;b')",
            "state = ' a'",
            "state = 'a' OR state = 'b' AND true",
        ] {
            assert_eq!(form(formula), None, "{formula}");
        }
    }
}
