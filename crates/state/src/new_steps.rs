//! A new step: what it starts as, and where it goes. One that sums rows up starts a result, so that the detail stays.

use fanfold_mapping::expression::{Comparison, Criteria, Criterion, quoted_name};
use fanfold_mapping::{
    Aggregate, Compare, Computed, Field, FieldType, Format, Pivot, Split, SplitRows, Step, Unpivot, Window, Worksheet,
    sort_key, unused_name,
};

use crate::model::screen::Notice;
use crate::model::seen::Columns;
use crate::model::state::{Mode, State};

/// The amounts that a new total sums.
const SUMMED: usize = 12;
/// The columns of text that a new comparison shows beside its key.
const SHOWN: usize = 2;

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
    Pivot,
    Unpivot,
    RunningTotal,
    Share,
    Previous,
    Compare,
}

fn drops_columns(step: &Step) -> bool {
    matches!(step, Step::Aggregate(_) | Step::Select(_) | Step::Pivot(_) | Step::Unpivot(_) | Step::Compare(_))
}

pub(crate) fn sum_of(column: &str) -> String {
    format!("sum({})", quoted_name(column))
}

/// Those that are known to add up, or else all decimals.
fn amounts_in(columns: &Columns, sums: &[String]) -> Vec<String> {
    let has_known = columns.iter().any(|(name, _)| sums.contains(name));
    let is_amount = |(name, found): &&(String, FieldType)| {
        if has_known { sums.contains(name) } else { *found == FieldType::Decimal }
    };
    columns.iter().filter(is_amount).map(|(name, _)| name.clone()).collect()
}

fn made(new: NewStep, column: &Column, columns: &Columns, sums: &[String]) -> Step {
    let name = column.name.clone();
    let unused = |wanted: &str| unused_name(wanted, |name| columns.iter().any(|(taken, _)| taken == name));
    let filter = |comparison, values| {
        let criteria = vec![Criterion { column: column.name.clone(), comparison, values }];
        Step::Filter(Criteria { any: false, criteria }.to_text(columns))
    };
    let amounts = amounts_in(columns, sums);
    let window = |wanted: &str| Window { name: unused(wanted), of: column.name.clone(), by: Vec::new() };
    match new {
        NewStep::Filter => filter(Comparison::IS, vec![column.example.clone()]),
        // This file's own range, left standing, would drop rows of the next file.
        NewStep::FilterRange => filter(Comparison::BETWEEN, Vec::new()),
        NewStep::Compute => Step::Compute(Computed { name: unused("computed"), value: "=".into() }),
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
            let amounts = amounts.iter().filter(|other| **other != name);
            let sum = |name: &String| Computed { name: name.clone(), value: sum_of(name) };
            let count = Computed { name: unused("rows"), value: "count(*)".into() };
            let values = std::iter::once(count).chain(amounts.take(SUMMED).map(sum)).collect();
            Step::Aggregate(Aggregate { by: vec![name], values })
        }
        NewStep::Pivot => Step::Pivot(Pivot {
            value: amounts.first().map_or("count(*)".into(), |amount| sum_of(amount)),
            total: Some(unused("Total")),
            by: vec![name],
            ..Pivot::default()
        }),
        NewStep::Unpivot => {
            Step::Unpivot(Unpivot { name: unused("Type"), values: vec![unused("Value")], groups: Vec::new() })
        }
        NewStep::RunningTotal => Step::RunningTotal(window("Running total")),
        NewStep::Share => Step::Share(window("Share")),
        NewStep::Previous => Step::Previous(window(&format!("Previous {name}"))),
        NewStep::Compare => {
            let before_key = columns.iter().take_while(|(other, _)| *other != name);
            let show =
                before_key.filter(|(_, found)| *found == FieldType::Text).take(SHOWN).map(|(name, _)| name.clone());
            let columns = amounts.into_iter().take(1).collect();
            Step::Compare(Compare { show: show.collect(), columns, on: vec![name], ..Compare::default() })
        }
    }
}

impl State {
    /// The step that has put amounts of several types into one column.
    fn unpivot(&self) -> Option<&Unpivot> {
        self.steps()
            .iter()
            .rev()
            .find(|step| drops_columns(step) && !matches!(step, Step::Select(_)))
            .and_then(|step| if let Step::Unpivot(unpivot) = step { Some(unpivot) } else { None })
    }

    fn sums(&self) -> Vec<String> {
        let Some(unpivot) = self.unpivot() else {
            return self.shapes().map_or(Vec::new(), |shapes| shapes.sums.clone());
        };
        let amounts = self.result_columns().into_iter().filter(|(_, found)| found.is_number());
        amounts.map(|(name, _)| name).filter(|name| unpivot.values.contains(name)).collect()
    }

    /// Keeps a new summary from adding those types together.
    fn part_by_type(&self, step: &mut Step) {
        let has_column = |unpivot: &&Unpivot| self.result_columns().iter().any(|(name, _)| *name == unpivot.name);
        let Some(Unpivot { name, .. }) = self.unpivot().filter(has_column) else { return };
        match step {
            Step::Aggregate(Aggregate { by, .. }) if !by.contains(name) => by.push(name.clone()),
            Step::Pivot(pivot) if !pivot.by.contains(name) => (pivot.across, pivot.total) = (name.clone(), None),
            _ => {}
        }
    }

    /// From a column's menu. A sort that is there already takes the column.
    pub fn add_step_for(&mut self, new: NewStep, column: &Column) {
        if column.is_as_read {
            self.picked_table = self.shown_table();
        }
        let steps = self.steps();
        let has_it = self.result_columns().iter().any(|(name, _)| *name == column.name);
        let place = match new {
            _ if !column.is_as_read => None,
            NewStep::Sort | NewStep::SortDown | NewStep::Total if has_it => None,
            _ => steps.iter().position(drops_columns),
        };
        let place = place.unwrap_or(steps.len());
        self.insert_step(place, made(new, column, &self.columns_before(place), &self.sums()));
    }

    pub fn add_step(&mut self, new: NewStep) {
        let columns = self.result_columns();
        let (name, column_type) = self.likely_column(new, &columns).or(columns.first()).cloned().unwrap_or_default();
        let step = made(new, &Column { name, column_type, ..Column::default() }, &columns, &self.sums());
        self.insert_step(self.steps().len(), step);
    }

    fn likely_column<'a>(&self, new: NewStep, columns: &'a Columns) -> Option<&'a (String, FieldType)> {
        let mut texts = columns.iter().filter(|(_, found)| *found == FieldType::Text);
        match new {
            NewStep::Split | NewStep::SplitRows => texts.next(),
            NewStep::Total | NewStep::Pivot => {
                texts.clone().find(|(name, _)| name.to_lowercase().contains("name")).or(texts.next())
            }
            NewStep::RunningTotal | NewStep::Share | NewStep::Previous => {
                let amount = amounts_in(columns, &self.sums()).into_iter().next();
                columns.iter().find(|(name, found)| amount.as_ref().map_or(found.is_number(), |amount| amount == name))
            }
            // As a rule, a row's own line starts with its number.
            NewStep::Compare => {
                let own = self.mapping.record(self.main_record_type()?)?.columns().first()?.name.clone();
                columns.iter().find(|(name, _)| *name == own)
            }
            _ => None,
        }
    }

    fn insert_step(&mut self, place: usize, mut step: Step) {
        let (Some(table), mut mapping) = (self.stepped_table(), self.mapping.clone()) else { return };
        if place == self.steps().len() {
            self.part_by_file(&mut step, &mut mapping);
            self.part_by_type(&mut step);
        }
        let takes_one_table =
            mapping.output.format == Format::Fixed || self.joining().is_some() || self.mode == Mode::Import;
        let result = match &step {
            _ if takes_one_table || self.shows_result() || place < self.steps().len() => None,
            Step::Aggregate(Aggregate { by, .. }) | Step::Pivot(Pivot { by, .. }) => {
                Some(format!("By {}", by.join(", ")))
            }
            Step::Compare(_) => Some("Changes".into()),
            _ => None,
        };
        let Some(result) = result else {
            let mut steps = self.steps().to_vec();
            insert(&mut steps, place, step);
            mapping.set_steps(&table, steps);
            self.take_steps(None, mapping);
            return self.show_step(place);
        };
        let needs_workbook =
            mapping.output.format == Format::Csv && mapping.only_table().is_some() && mapping.results.is_empty();
        if needs_workbook {
            mapping.output.set_format(Format::Xlsx);
        }
        let has_types = matches!(step, Step::Aggregate(_)) && self.unpivot().is_some();
        let result = mapping.add_result(&result, &table, vec![step]);
        if has_types {
            let sheet = Worksheet { table: result.clone(), sums: Some(Vec::new()), ..Worksheet::default() };
            mapping.output.workbook.set_sheet(sheet);
        }
        self.picked_table = Some(result);
        self.take_steps(None, mapping);
        self.notice = needs_workbook
            .then(|| Notice::Info("The download is now an Excel workbook, with the detail and this summary.".into()));
        self.show_step(0);
    }
}

/// A sort after a sort adds its key in front.
fn insert(steps: &mut Vec<Step>, place: usize, step: Step) {
    match (step, &mut steps[..place]) {
        (Step::Sort(mut keys), [.., Step::Sort(earlier)]) => {
            let column = |key: &str| sort_key(key, |_| false).0.to_owned();
            let new = column(&keys[0]);
            keys.extend(earlier.drain(..).filter(|key| column(key) != new));
            *earlier = keys;
        }
        (step, _) => steps.insert(place, step),
    }
}
