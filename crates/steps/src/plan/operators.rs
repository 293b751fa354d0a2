//! The operator for each step, and the columns that it leaves.

use fanfold_core::{Patch, Splitter, Table};
use fanfold_mapping::{self as mapping, Computed, Field, FieldType, Ignore, Mapping, Step, sort_key, unused_name};
use fanfold_protocol::{Diagnostic, Repair};
use fanfold_values::{Aggregation, Column, Expr, Meaning, column_named};

use super::feed::needs_layout;
use super::hidden_columns::{PACKED, RECORDS, mark_stale, untrimmed_name};
use crate::aggregate::Aggregate;
use crate::carry::Carry;
use crate::distinct::Distinct;
use crate::join::{Join, Sides};
use crate::key::{Key, KeyPart};
use crate::operator::Operator;
use crate::row_by_row::{Compute, Filter, Select, Split};
use crate::sort::Sort;
use crate::split_rows::SplitRows;

pub struct Planner<'a> {
    pub mapping: &'a Mapping,
    /// As it is read.
    pub table: &'a Table,
    pub columns: Vec<Column>,
    pub room: usize,
}

pub fn places(columns: &[Column], names: &[String]) -> Result<Vec<usize>, String> {
    let places: Vec<usize> = names.iter().map(|name| column_named(columns, name)).collect::<Result<_, _>>()?;
    match (1..places.len()).find(|&later| places[..later].contains(&places[later])) {
        Some(later) => Err(format!("the column \"{}\" is named twice", names[later])),
        None => Ok(places),
    }
}

impl Planner<'_> {
    fn visible(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|&column| !self.columns[column].is_hidden())
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    pub fn add_column(&mut self, column: Column) -> Result<(), String> {
        if self.place(&column.name).is_some() {
            return Err(format!("there is a column \"{}\" already; choose another name", column.name));
        }
        self.columns.push(column);
        Ok(())
    }

    /// `right` has the columns of a join's right side.
    pub fn operator(&mut self, step: &Step, right: &[Column]) -> Result<Box<dyn Operator>, Diagnostic> {
        let follows_pivot = self.place(PACKED).is_some();
        self.build_operator(step, right)
            .map_err(|why| if follows_pivot { why.with_repair(Repair::ListColumns) } else { why })
    }

    /// For a step that gives several rows of one.
    pub fn repeat_columns(&mut self) {
        self.columns = self.columns.iter().map(Column::repeated).collect();
    }

    fn build_operator(&mut self, step: &Step, right: &[Column]) -> Result<Box<dyn Operator>, Diagnostic> {
        Ok(match step {
            Step::Filter(text) => {
                let test = Expr::compile(text, &mut self.columns.as_slice())?;
                if test.value_type() != FieldType::Boolean {
                    return Err(format!(
                        "it needs a condition, such as amount > 0, but this is {}",
                        test.value_type().name()
                    )
                    .into());
                }
                Box::new(Filter { test, seen: 0 })
            }
            Step::Compute(computed) => Box::new(self.compute(computed)?),
            Step::Carry(Computed { name, value }) => {
                self.add_column(Column::new(name, FieldType::Text))?;
                let value = Expr::compile(value, &mut self.columns.as_slice())?;
                Box::new(Carry { name: name.clone(), value, carried: Vec::new(), seen: 0 })
            }
            Step::Select(names) => {
                let mut kept = places(&self.columns, names)?;
                kept.extend((0..self.columns.len()).filter(|&column| self.columns[column].is_hidden()));
                self.columns = kept.iter().map(|&column| self.columns[column].clone()).collect();
                Box::new(Select(kept))
            }
            Step::Split(split) => Box::new(self.split(split)?),
            Step::SplitRows(split) => {
                let column = column_named(&self.columns, &split.field)?;
                if self.columns[column].column_type != FieldType::Text {
                    return Err(format!("\"{}\" must be text to hold a list", split.field).into());
                }
                // Neither the records as they were read nor the column's untrimmed copy hold one item.
                let stale = [RECORDS.to_owned(), untrimmed_name(&self.columns[column].name)];
                self.columns.iter_mut().filter(|each| stale.contains(&each.name)).for_each(mark_stale);
                self.repeat_columns();
                Box::new(SplitRows::new(column, split.at.as_deref()))
            }
            Step::Sort(keys) | Step::Merge(keys) => {
                let part = |key: &String| {
                    let (name, descends) = sort_key(key, |name| self.place(name).is_some());
                    let column = column_named(&self.columns, name)?;
                    Ok(KeyPart { descends, ..KeyPart::new(column, self.columns[column].column_type) })
                };
                let key = Key::new(keys.iter().map(part).collect::<Result<_, String>>()?);
                Box::new(Sort::new(key, matches!(step, Step::Merge(_)), self.room))
            }
            Step::Distinct(names) => {
                let places = if names.is_empty() { self.visible().collect() } else { places(&self.columns, names)? };
                Box::new(Distinct::new(Key::ascending(&self.columns, &places), self.room))
            }
            Step::Aggregate(aggregate) => Box::new(self.aggregate(aggregate)?),
            Step::Join(join) => Box::new(self.join(join, right)?),
            Step::Pivot(pivot) => Box::new(self.pivot(pivot)?),
            Step::Unpivot(unpivot) => Box::new(self.unpivot(unpivot)?),
            Step::RunningTotal(window) | Step::Share(window) | Step::Previous(window) => {
                Box::new(self.window(step, window)?)
            }
            Step::Compare(compare) => Box::new(self.compare(compare)?),
        })
    }

    fn compute(&mut self, Computed { name, value }: &Computed) -> Result<Compute, Diagnostic> {
        let value = Expr::compile(value, &mut self.columns.as_slice())?;
        let meaning = Meaning::adds_up_if(value.adds_up(&|column| self.columns[column].adds_up()));
        let column = Column { meaning, ..Column::new(name, value.value_type()) };
        let place = self.place(name).unwrap_or(self.columns.len());
        let is_in_records = self.table.columns.iter().any(|column| column.name == *name);
        let patch = match self.place(RECORDS) {
            Some(records) if is_in_records => Some((records, self.patch(&column, place)?)),
            _ => None,
        };
        if let Some(untrimmed) = self.place(&untrimmed_name(name)) {
            mark_stale(&mut self.columns[untrimmed]);
        }
        self.columns.splice(place..self.columns.len().min(place + 1), [column]);
        Ok(Compute { name: name.clone(), value, place, patch, seen: 0 })
    }

    fn patch(&self, column: &Column, place: usize) -> Result<Patch, String> {
        let record_types = self.mapping.record_types();
        let mut feeders =
            record_types.iter().filter(|record_type| record_type.record.table_name() == Some(&self.table.name));
        let is_new_column = place >= self.columns.len();
        let record = match (feeders.next(), feeders.next()) {
            (Some(only), None) if !is_new_column => Some(only.record),
            _ => None,
        };
        let is_its_own =
            |field: &&Field| field.name == column.name && field.length().is_some() && field.extract.is_none();
        let field = record.filter(|record| !record.shrinks()).and_then(|record| record.fields.iter().find(is_its_own));
        let field = field.ok_or_else(|| {
            needs_layout(&format!("\"{}\" has no one place in the rows' lines", column.name)).to_string()
        })?;
        Patch::new(self.mapping, field, column)
    }

    fn split(&mut self, split: &mapping::Split) -> Result<Split, Diagnostic> {
        let (column, before) = (column_named(&self.columns, &split.field)?, self.columns.len());
        let Column { name, column_type, .. } = self.columns[column].clone();
        if column_type != FieldType::Text {
            return Err(format!(
                "\"{name}\" is {}, whose digits have no fixed places; read it as text",
                column_type.name()
            )
            .into());
        }
        for field in split.fields.iter().filter(|field| !field.skip) {
            let least_scale = field.notation.implied_decimals.unwrap_or(0).max(0) as usize;
            self.add_column(Column { least_scale, ..Column::new(&field.name, field.field_type) })?;
        }
        let splitter = Splitter::new(&split.fields, &self.mapping.input)?;
        Ok(Split {
            splitter,
            column,
            untrimmed: self.place(&untrimmed_name(&name)),
            width: self.columns.len() - before,
        })
    }

    fn aggregate(&mut self, aggregate: &mapping::Aggregate) -> Result<Aggregate, Diagnostic> {
        let by = places(&self.columns, &aggregate.by)?;
        let (mut aggregation, key) = (Aggregation::new(&self.columns, &by), Key::ascending(&self.columns, &by));
        self.columns = by.iter().map(|&column| self.columns[column].repeated()).collect();
        for Computed { name, value } in &aggregate.values {
            self.add_column(aggregation.add_result(name, value).map_err(|what| format!("value \"{name}\": {what}"))?)?;
        }
        Ok(Aggregate::new(aggregation, self.columns.iter().map(|column| column.name.clone()).collect(), key, self.room))
    }

    fn join(&mut self, join: &mapping::Join, right: &[Column]) -> Result<Join, Diagnostic> {
        let left_places = places(&self.columns, &join.on)?;
        let right_places = places(right, join.right_keys()).map_err(|what| format!("in {}, {what}", join.source))?;
        let (mut left_key, mut right_key) =
            (Key::ascending(&self.columns, &left_places), Key::ascending(right, &right_places));
        for (ours, theirs) in left_key.parts.iter_mut().zip(&mut right_key.parts) {
            let (column, types) = (&mut self.columns[ours.column], [ours.value_type, theirs.value_type]);
            let has_text = types.contains(&FieldType::Text);
            let is_code_and_number = has_text && types.iter().any(|each| each.is_exact());
            let common = match types {
                [one, other] if one == other => one,
                [one, other] if one.is_exact() && other.is_exact() => FieldType::Decimal,
                _ if is_code_and_number && join.ignore.contains(&Ignore::LeadingZeros) => FieldType::Text,
                _ => {
                    let (name, source, [one, other]) = (&column.name, &join.source, types.map(FieldType::name));
                    let why = Diagnostic::from(format!(
                        "\"{name}\" is {one} here and {other} in {source}; give both one type."
                    ));
                    return Err(if is_code_and_number { why.with_repair(Repair::IgnoreZeros) } else { why });
                }
            };
            if has_text {
                (ours.ignores, theirs.ignores) = (join.ignore.clone(), join.ignore.clone());
            }
            column.column_type = if join.kind.keeps_right() { common } else { types[0] };
        }
        let sides = Sides {
            kind: join.kind,
            left_key,
            right_key,
            left_width: self.columns.len(),
            others: (0..right.len()).filter(|column| !right_places.contains(column)).collect(),
        };
        // A right row by itself has no record.
        if join.kind.keeps_right()
            && let Some(records) = self.place(RECORDS)
        {
            mark_stale(&mut self.columns[records]);
        }
        for column in sides.others.iter().map(|&column| &right[column]) {
            let wanted = if self.place(&column.name).is_some() {
                format!("{}.{}", join.source, column.name)
            } else {
                column.name.clone()
            };
            self.columns
                .push(Column { name: unused_name(&wanted, |name| self.place(name).is_some()), ..column.repeated() });
        }
        Ok(Join::new(sides, self.room))
    }
}
