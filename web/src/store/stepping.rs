//! Changes to the steps.

use fanfold_mapping::expression::{Comparison, Criteria, Criterion, quoted_name};
use fanfold_mapping::{Aggregate, Computed, Field, FieldType, Format, Split, SplitRows, Step, sort_key, unused_name};
use leptos::prelude::*;

use super::{Store, Tab};

/// The amounts that a new total sums.
const SUMMED: usize = 12;

pub type Columns = Vec<(String, FieldType)>;

/// A column that a step is made from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub name: String,
    pub column_type: FieldType,
    /// Whether it is of the table as read, not of the steps' result.
    pub is_as_read: bool,
    /// A value to start a filter with.
    pub example: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewStep {
    Filter,
    FilterRange,
    Compute,
    Select,
    Split,
    SplitRows,
    Sort,
    SortDown,
    Merge,
    Distinct,
    Total,
}

fn drops_columns(step: &Step) -> bool {
    matches!(step, Step::Aggregate(_) | Step::Select(_))
}

fn made(new: NewStep, column: &Column, columns: &Columns) -> Step {
    let name = column.name.clone();
    let unused = |wanted: &str| unused_name(wanted, |name| columns.iter().any(|(taken, _)| taken == name));
    let filter = |comparison, values| {
        let criteria = vec![Criterion { column: column.name.clone(), comparison, values }];
        Step::Filter(Criteria { any: false, criteria }.to_text(columns))
    };
    match new {
        NewStep::Filter => filter(Comparison::IS, vec![column.example.clone()]),
        // This file's own range, left standing, would drop rows of the next file.
        NewStep::FilterRange => filter(Comparison::BETWEEN, Vec::new()),
        NewStep::Compute => Step::Compute(Computed { name: unused("computed"), value: String::new() }),
        NewStep::Select => Step::Select(columns.iter().map(|(name, _)| name.clone()).collect()),
        NewStep::SplitRows => Step::SplitRows(SplitRows { field: name, at: Some(",".into()) }),
        NewStep::Split => {
            Step::Split(Split { fields: vec![Field::text(unused(&format!("{name}_1")), 0..1)], field: name })
        }
        NewStep::Sort => Step::Sort(vec![name]),
        NewStep::SortDown => Step::Sort(vec![name + " desc"]),
        NewStep::Merge => Step::Merge(vec![name]),
        NewStep::Distinct => Step::Distinct(Vec::new()),
        NewStep::Total => {
            let amounts = columns.iter().filter(|(other, found)| *found == FieldType::Decimal && *other != name);
            let sum =
                |(name, _): &(String, _)| Computed { name: name.clone(), value: format!("sum({})", quoted_name(name)) };
            let count = Computed { name: unused("rows"), value: "count(*)".into() };
            let values = std::iter::once(count).chain(amounts.take(SUMMED).map(sum)).collect();
            Step::Aggregate(Aggregate { by: vec![name], values })
        }
    }
}

impl Store {
    /// The table that the steps act on, or that a first step would.
    pub fn stepped_table(self) -> Option<String> {
        let chosen = self.mapping.with(|mapping| mapping.output.table.clone().filter(|_| !mapping.steps.is_empty()));
        chosen.or_else(|| self.shown_table())
    }

    /// Past a step that is at fault, the last columns that are known.
    pub fn columns_before(self, place: usize) -> Columns {
        let known = self.seen.shapes.with(|shapes| shapes.columns.get(place).or(shapes.columns.last()).cloned());
        known.filter(|_| place > 0).unwrap_or_else(|| {
            let columns = self.table_named(self.stepped_table()).unwrap_or_default().columns;
            columns.into_iter().map(|column| (column.name, column.column_type)).collect()
        })
    }

    pub fn result_columns(self) -> Columns {
        self.columns_before(self.mapping.with(|mapping| mapping.steps.len()))
    }

    pub fn edit_steps(self, change: impl FnOnce(&mut Vec<Step>)) {
        let table = untrack(|| self.stepped_table());
        self.edit(|mapping| {
            change(&mut mapping.steps);
            let needs_table = !mapping.steps.is_empty() || !mapping.output.fields.is_empty();
            mapping.output.table = table.filter(|_| needs_table && mapping.tables().len() > 1);
            if mapping.output.format == Format::Text {
                mapping.output.set_format(Format::Csv);
            }
        });
    }

    /// From a column's menu. A sort or a total that is there already takes the column.
    pub fn add_step_for(self, new: NewStep, column: &Column) {
        let steps = self.mapping.with_untracked(|mapping| mapping.steps.clone());
        let has_it = |place| untrack(|| self.columns_before(place)).iter().any(|(name, _)| *name == column.name);
        let place = match new {
            _ if !column.is_as_read => None,
            NewStep::Sort | NewStep::SortDown if has_it(steps.len()) => None,
            _ => steps.iter().position(drops_columns),
        };
        let place = place.unwrap_or(steps.len());
        let step = made(new, column, &untrack(|| self.columns_before(place)));
        let is_other = |key: &String| sort_key(key, |name| name == column.name).0 != column.name;
        self.edit_steps(|steps| match (step, steps.split_at_mut(place)) {
            (Step::Sort(mut keys), ([.., Step::Sort(earlier)], _)) => {
                keys.extend(earlier.drain(..).filter(is_other));
                *earlier = keys;
            }
            (Step::Aggregate(_), (_, [Step::Aggregate(Aggregate { by, values }), ..])) => {
                by.retain(is_other);
                by.push(column.name.clone());
                values.retain(|value| value.name != column.name);
            }
            (step, _) => steps.insert(place, step),
        });
        self.show_step(place);
    }

    /// Gives a step the focus, or else the last.
    pub fn show_step(self, place: usize) {
        self.tab.set(Tab::Steps);
        match self.mapping.with_untracked(|mapping| mapping.steps.len().checked_sub(1)) {
            Some(last) => self.added_step.set(Some(place.min(last))),
            None => self.focus_viewer(),
        }
    }

    /// Whether a step gives a column of this name its values.
    pub(super) fn is_made_by_step(self, name: &str) -> bool {
        let makes = |step: &Step| match step {
            Step::Compute(computed) => computed.name == name,
            Step::Aggregate(aggregate) => aggregate.values.iter().any(|value| value.name == name),
            Step::Split(split) => split.fields.iter().any(|field| field.name == name),
            _ => false,
        };
        let has_it = |columns: &Columns| columns.iter().any(|(other, _)| other == name);
        let is_joined = self.seen.shapes.read().columns.iter().position(has_it).is_some_and(|place| place > 0);
        is_joined || self.mapping.read().steps.iter().any(makes)
    }

    /// How many steps come before the first that is incomplete or at fault, if there is one.
    pub fn sound_steps(self) -> Option<usize> {
        self.seen.shapes.with(|shapes| shapes.mistake.as_ref().map(|_| shapes.columns.len().saturating_sub(1)))
    }

    pub fn add_step(self, new: NewStep) {
        let columns = untrack(|| self.result_columns());
        let suitable = columns
            .iter()
            .find(|(_, found)| !matches!(new, NewStep::Split | NewStep::SplitRows) || *found == FieldType::Text);
        let (name, column_type) = suitable.cloned().unwrap_or_default();
        let step = made(new, &Column { name, column_type, ..Column::default() }, &columns);
        self.edit_steps(|steps| steps.push(step));
        self.show_step(usize::MAX);
    }
}
