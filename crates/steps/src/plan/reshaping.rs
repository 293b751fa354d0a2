//! The operators for pivots, windows and comparisons.

use fanfold_mapping::expression::quoted_name;
use fanfold_mapping::{self as mapping, FieldType, Per, Step, unused_name};
use fanfold_protocol::Diagnostic;
use fanfold_values::{Aggregation, Column, Expr, Meaning, column_named};

use super::hidden_columns::PACKED;
use super::operators::{Planner, places};
use crate::aggregate::Aggregate;
use crate::compare::{Compare, Compared, Settings};
use crate::key::Key;
use crate::pivot::Pivot;
use crate::unpivot::Unpivot;
use crate::value_list::ValueList;
use crate::window::{Function, Window};

/// An expression over two values of one type, `a` and `b`.
fn of_pair(text: &str, column: &Column) -> Result<Expr, Diagnostic> {
    Expr::compile(text, &mut ["a", "b"].map(|name| Column::new(name, column.column_type)).as_slice())
}

fn wrong_type(column: &Column, wanted: &str) -> Diagnostic {
    format!("\"{}\" is {}, but {wanted} is needed; set its type", column.name, column.column_type.name()).into()
}

impl Planner<'_> {
    pub fn pivot(&mut self, pivot: &mapping::Pivot) -> Result<Pivot, Diagnostic> {
        let by = places(&self.columns, &pivot.by)?;
        let source = self.columns[column_named(&self.columns, &pivot.across)?].clone();
        let name = quoted_name(&source.name);
        let across = match pivot.per {
            None => name,
            Some(_) if !matches!(source.column_type, FieldType::Date | FieldType::Datetime) => {
                return Err(wrong_type(&source, "a date"));
            }
            Some(Per::Month) => format!("format_date({name}, '%Y-%m')"),
            Some(Per::Quarter) => format!("format_date({name}, '%Y-Q%q')"),
            Some(Per::Year) => format!("year({name})"),
        };
        let across = Expr::compile(&across, &mut self.columns.as_slice())?;

        let mut given = self.columns.clone();
        given.extend([FieldType::Boolean, across.value_type()].map(|of| Column::new(Column::HIDDEN, of)));
        let keys = [&by[..], &[given.len() - 2, given.len() - 1]].concat();
        let mut aggregation = Aggregation::new(&given, &keys);
        let cell = aggregation.add_result(PACKED, &pivot.value)?;
        let names = vec![pivot.value.clone(); keys.len() + 1];

        self.columns = by.iter().map(|&column| self.columns[column].repeated()).collect();
        let row_key = Key::ascending(&self.columns, &Vec::from_iter(0..by.len()));
        if pivot.columns.is_empty() {
            self.columns.push(cell.clone());
        }
        for name in pivot.columns.iter().chain(&pivot.total) {
            self.add_column(Column { name: name.clone(), ..cell.clone() })?;
        }
        Ok(Pivot {
            groups: Aggregate::new(aggregation, names, Key::ascending(&given, &keys), self.room),
            values: ValueList::new(&source.name, across.value_type()),
            listed: pivot.columns.clone(),
            has_total: pivot.total.is_some(),
            spreading: Default::default(),
            across,
            row_key,
        })
    }

    pub fn unpivot(&mut self, unpivot: &mapping::Unpivot) -> Result<Unpivot, Diagnostic> {
        let (mut groups, given) = (Vec::new(), self.columns.clone());
        for group in &unpivot.groups {
            let place = |name: &String| (!name.is_empty()).then(|| column_named(&given, name)).transpose();
            let columns: Vec<Option<usize>> = group.columns.iter().map(place).collect::<Result<_, _>>()?;
            let first = columns.iter().flatten().next().ok_or("each group needs a column")?;
            groups.push((group.label.clone().unwrap_or(given[*first].name.clone()), columns));
        }
        let taken = Vec::from_iter(groups.iter().flat_map(|(_, columns)| columns).flatten().copied());
        let kept = Vec::from_iter((0..given.len()).filter(|column| !taken.contains(column)));
        self.columns = kept.iter().map(|&column| given[column].repeated()).collect();
        self.add_column(Column::new(&unpivot.name, FieldType::Text))?;
        for (nth, name) in unpivot.values.iter().enumerate() {
            let mut sources = groups.iter().filter_map(|(_, columns)| Some(&given[columns[nth]?]));
            let first = sources.next().ok_or(format!("no group has a column for \"{name}\""))?;
            let column = sources.try_fold(Column { name: name.clone(), ..first.clone() }, |all, next| {
                let column_type = match [all.column_type, next.column_type] {
                    [one, other] if one == other => one,
                    [one, other] if one.is_exact() && other.is_exact() => FieldType::Decimal,
                    [one, _] => return Err(wrong_type(next, &format!("{}, like \"{}\",", one.name(), first.name))),
                };
                // Earnings and taxes each add up, but not together.
                Ok(Column { column_type, least_scale: all.least_scale.max(next.least_scale), ..all.repeated() })
            })?;
            self.add_column(column)?;
        }
        Ok(Unpivot::new(kept, groups))
    }

    pub fn window(&mut self, step: &Step, window: &mapping::Window) -> Result<Window, Diagnostic> {
        let (place, by) = (column_named(&self.columns, &window.of)?, places(&self.columns, &window.by)?);
        let mut column = Column { name: window.name.clone(), ..self.columns[place].repeated() };
        let sum = || {
            let mut sum = Aggregation::new(&[Column::new("a", column.column_type)], &[]);
            sum.add_result("sum", "sum(a)").map(|_| sum).map_err(|_| wrong_type(&self.columns[place], "a number"))
        };
        let function = match step {
            Step::RunningTotal(_) => Function::RunningTotal(sum()?),
            Step::Share(_) => {
                let (sum, share) = (sum()?, of_pair("a / nullif(b, 0)", &column)?);
                column = Column { meaning: Meaning::Share, ..Column::new(&window.name, share.value_type()) };
                Function::Share(sum, share)
            }
            _ => Function::Previous,
        };
        let key = Key::ascending(&self.columns, &by);
        self.add_column(column)?;
        Ok(Window::new(function, &window.name, place, key, self.room))
    }

    pub fn compare(&mut self, compare: &mapping::Compare) -> Result<Compare, Diagnostic> {
        let given = std::mem::take(&mut self.columns);
        let named = [std::slice::from_ref(&compare.period), &compare.on, &compare.show, &compare.columns].concat();
        let places = places(&given, &named)?;
        let (shown, compared) = places[1..].split_at(compare.on.len() + compare.show.len());
        let free = |wanted: &str| unused_name(wanted, |name| shown.iter().any(|&column| given[column].name == name));

        self.add_column(Column::new(free("Change"), FieldType::Text))?;
        for &column in shown {
            self.add_column(given[column].repeated())?;
        }
        let mut all = Vec::new();
        for &place in compared {
            let column = given[place].clone();
            let difference = column
                .column_type
                .is_number()
                .then(|| of_pair("coalesce(b, 0) - coalesce(a, 0)", &column))
                .transpose()?;
            // Before and after, and for a number the difference.
            let count = if difference.is_some() { 3 } else { 2 };
            for name in mapping::Compare::names_for(&column.name).into_iter().take(count) {
                self.add_column(Column { name, ..column.clone() })?;
            }
            all.push(Compared { place, column, difference });
        }
        if all.len() > 1 {
            self.add_column(Column::new(free("Changed in"), FieldType::Text))?;
        }
        let settings = Settings {
            period: given[places[0]].clone(),
            period_place: places[0],
            between: compare.between.clone(),
            key: Key::ascending(&given, &shown[..compare.on.len()]),
            shown: shown.into(),
            compared: all,
            width: self.columns.len(),
        };
        Ok(Compare::new(settings, self.room))
    }
}
