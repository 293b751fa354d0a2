//! Changes to the steps.

use fanfold_mapping::expression::{Comparison, Criteria, Criterion, quoted_name};
use fanfold_mapping::{Aggregate, Computed, Field, FieldType, Format, Split, SplitRows, Step, sort_key, unused_name};
use fanfold_protocol::StepShapes;

use crate::{State, Tab};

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

impl State {
    /// The table that the steps act on, or that a first step would.
    pub fn stepped_table(&self) -> Option<String> {
        self.mapping.output.table.clone().filter(|_| !self.mapping.steps.is_empty()).or_else(|| self.shown_table())
    }

    pub fn pick_stepped_table(&mut self, name: Option<String>) {
        self.picked_table.clone_from(&name);
        self.edit(|mapping| mapping.output.table = name.filter(|_| !mapping.steps.is_empty()));
    }

    /// Past a step that is at fault, the last columns that are known.
    pub fn columns_before(&self, place: usize) -> Columns {
        let known = &self.seen.shapes.columns;
        known.get(place).or(known.last()).filter(|_| place > 0).cloned().unwrap_or_else(|| {
            let columns =
                self.table_named(self.stepped_table().as_deref()).into_iter().flat_map(|table| &table.columns);
            columns.map(|column| (column.name.clone(), column.column_type)).collect()
        })
    }

    pub fn result_columns(&self) -> Columns {
        self.columns_before(self.mapping.steps.len())
    }

    pub(crate) fn take_shapes(&mut self, shapes: StepShapes) {
        let before = self.result_columns();
        self.seen.shapes = shapes;
        if std::mem::take(&mut self.session.awaits_shapes) && self.mapping.output.format == Format::Fixed {
            let names = self.result_columns().into_iter().map(|(name, _)| name);
            self.open.new_columns.extend(names.filter(|name| before.iter().all(|(old, _)| old != name)));
        }
    }

    /// A column that the edit renames is renamed in the later steps, and in the layout.
    pub fn edit_steps(&mut self, change: impl FnOnce(&mut Vec<Step>)) {
        let (table, mut mapping) = (self.stepped_table(), self.mapping.clone());
        change(&mut mapping.steps);
        let changed = Vec::from_iter(
            (0..mapping.steps.len()).filter(|&place| self.mapping.steps.get(place) != mapping.steps.get(place)),
        );
        if let [place] = changed[..]
            && let Some((old, new)) = self.mapping.steps.get(place).and_then(|old| renamed(old, &mapping.steps[place]))
            && self.columns_before(place).iter().all(|(name, _)| *name != old)
        {
            mapping.rename_after(place + 1, |name| (name == old).then(|| new.clone()));
        }
        let needs_table = !mapping.steps.is_empty() || !mapping.output.fields.is_empty();
        mapping.output.table = table.filter(|_| needs_table && mapping.tables().len() > 1);
        if mapping.output.format == Format::Text {
            mapping.output.set_format(Format::Csv);
        }
        self.session.awaits_shapes = true;
        self.replace(None, mapping);
    }

    /// From a column's menu. A sort or a total that is there already takes the column.
    pub fn add_step_for(&mut self, new: NewStep, column: &Column) {
        let steps = &self.mapping.steps;
        let has_it = |place| self.columns_before(place).iter().any(|(name, _)| *name == column.name);
        let place = match new {
            _ if !column.is_as_read => None,
            NewStep::Sort | NewStep::SortDown if has_it(steps.len()) => None,
            _ => steps.iter().position(drops_columns),
        };
        let place = place.unwrap_or(steps.len());
        let step = made(new, column, &self.columns_before(place));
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
    pub fn show_step(&mut self, place: usize) {
        self.tab = Tab::Steps;
        match self.mapping.steps.len().checked_sub(1) {
            Some(last) => self.added_step = Some(place.min(last)),
            None => self.focus_viewer(),
        }
    }

    pub fn step_has_focus(&mut self) {
        self.added_step = None;
    }

    /// Whether a step gives a column of this name its values.
    pub(crate) fn is_made_by_step(&self, name: &str) -> bool {
        let has_it = |columns: &Columns| columns.iter().any(|(other, _)| other == name);
        let is_joined = self.seen.shapes.columns.iter().position(has_it).is_some_and(|place| place > 0);
        is_joined || self.mapping.steps.iter().flat_map(names_made).any(|made| made == name)
    }

    /// How many steps come before the first that is incomplete or at fault, if there is one.
    pub fn sound_steps(&self) -> Option<usize> {
        self.seen.shapes.mistake.as_ref().map(|_| self.seen.shapes.columns.len().saturating_sub(1))
    }

    pub fn add_step(&mut self, new: NewStep) {
        let columns = self.result_columns();
        let needs_text = matches!(new, NewStep::Split | NewStep::SplitRows);
        let suitable = columns.iter().find(|(_, found)| !needs_text || *found == FieldType::Text);
        let (name, column_type) = suitable.cloned().unwrap_or_default();
        let step = made(new, &Column { name, column_type, ..Column::default() }, &columns);
        self.edit_steps(|steps| steps.push(step));
        self.show_step(usize::MAX);
    }
}

fn names_made(step: &Step) -> Vec<&String> {
    match step {
        Step::Compute(computed) => vec![&computed.name],
        Step::Aggregate(aggregate) => aggregate.values.iter().map(|value| &value.name).collect(),
        Step::Split(split) => split.fields.iter().map(|field| &field.name).collect(),
        _ => Vec::new(),
    }
}

/// The old and the new name, if just one of the step's columns has another.
fn renamed(old: &Step, new: &Step) -> Option<(String, String)> {
    let (old, new) = (names_made(old), names_made(new));
    let mut pairs = old.iter().zip(&new).filter(|(one, other)| one != other && !other.is_empty());
    let (one, other) = pairs.next().filter(|_| old.len() == new.len() && pairs.next().is_none())?;
    Some(((*one).clone(), (*other).clone()))
}
