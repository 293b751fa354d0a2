//! The steps between the sources and any target: a sort, a merge, an aggregation or a join.

use std::collections::BTreeMap;

use fanfold_mapping::expression::quoted_name;
use fanfold_mapping::{Aggregate, Join, JoinKind, Mapping, Step};
use fanfold_protocol::Diagnostic;

use super::filter;
use super::functions::presence_column;
use super::reading::Reading;
use super::scope::{JoinKey, Scope, Stage};
use super::step_builder::StepBuilder;
use super::user_values::UserValues;
use super::value::{Blank, Value};
use crate::diagnostics::refusal;
use crate::plan::RIGHT_SIDE;
use crate::syntax::{DataType, Function, Reference, Statistic, Summary, Task, TaskType};

/// Gives what names mean after them.
pub fn add_steps<'a>(
    task: &'a Task,
    readings: &'a [Reading<'a>],
    builder: &mut StepBuilder,
) -> Result<Scope<'a>, Diagnostic> {
    let stage = match task.task_type {
        TaskType::Copy => filtered(task, &readings[0], builder)?.stage,
        TaskType::Sort { is_merge, drops_duplicates } => {
            sort(&filtered(task, &readings[0], builder)?, is_merge, drops_duplicates, builder)?;
            Stage::Source
        }
        TaskType::Aggregate => aggregate(&filtered(task, &readings[0], builder)?, builder)?,
        TaskType::Join { kind, drops_pairs, is_sorted } => join(task, readings, kind, drops_pairs, is_sorted, builder)?,
    };
    Ok(Scope { task, readings, stage, user_values: UserValues::default() })
}

fn filtered<'a>(task: &'a Task, reading: &'a Reading<'a>, builder: &mut StepBuilder) -> Result<Scope<'a>, Diagnostic> {
    let scope = Scope::of_source(task, reading);
    let filters = &task.sides[reading.side.unwrap_or(0)].filters;
    for filter in filters {
        filter::add_steps(filter, &scope, builder)?;
    }
    Ok(scope)
}

fn note_collation(task: &Task, data_type: &DataType, builder: &mut StepBuilder) {
    if *data_type == DataType::Text && !task.collates_as_ascii {
        builder.note(
            task.line,
            "text is put in order by code point, not by locale. Say so with /COLLATINGSEQUENCE DEFAULT ASCII.",
        );
    }
}

fn key_column(key: &Reference, value: &Value, builder: &mut StepBuilder) -> Result<String, Diagnostic> {
    builder.compute(&format!("{} as a key", key.name), value.key(), key.name.line)
}

fn sort(scope: &Scope, is_merge: bool, drops_duplicates: bool, builder: &mut StepBuilder) -> Result<(), Diagnostic> {
    let (task, mut columns, mut keys) = (scope.task, Vec::new(), Vec::new());
    for key in &task.keys {
        let value = scope.resolve(&key.field)?;
        note_collation(task, &value.data_type, builder);
        let column = key_column(&key.field, &value, builder)?;
        keys.push(if key.descends { format!("{column} desc") } else { column.clone() });
        columns.push(column);
    }
    if keys.is_empty() {
        note_collation(task, &DataType::Text, builder);
        keys.push(builder.compute(
            "record as a key",
            format!("concat('|', {})", scope.readings[0].record()),
            task.line,
        )?);
        columns.clone_from(&keys);
    }
    let distinct = drops_duplicates.then_some(Step::Distinct(columns));
    // A merge must see every record, to find one that is out of order.
    let steps = if is_merge { [Some(Step::Merge(keys)), distinct] } else { [distinct, Some(Step::Sort(keys))] };
    steps.into_iter().flatten().try_for_each(|step| builder.push(step, task.line))
}

fn aggregate(scope: &Scope, builder: &mut StepBuilder) -> Result<Stage, Diagnostic> {
    let (task, mut step, mut groups) = (scope.task, Aggregate::default(), BTreeMap::new());
    for group in &task.groups {
        let (name, value) = (&group.name, scope.resolve(group)?);
        if task.summaries.iter().any(|summary| summary.name.is(&name.text)) {
            return Err(refusal(name.line, format!("{name} names a group and a summary. Rename the summary.")));
        }
        note_collation(task, &value.data_type, builder);
        step.by.push(key_column(group, &value, builder)?);
        let first = SummaryBuilder { step: &mut step, builder, name: format!("group {name}"), line: name.line }
            .one("first", &value)?;
        groups.insert(scope.identity(group), first);
    }
    let summary = |Summary { name, of, length }: &Summary| {
        let mut summary_builder =
            SummaryBuilder { step: &mut step, builder, name: format!("summary {name}"), line: name.line };
        let value = match of {
            Some((statistic, field)) => summary_builder.statistic(*statistic, &scope.resolve(field)?, task)?,
            None => Value::new(DataType::Number, summary_builder.column("count(*)".into())?, Blank::Impossible),
        };
        match length {
            Some(_) => value.to_number(name.line).map(|number| Value { length: *length, written: None, ..number }),
            None => Ok(value),
        }
    };
    let summaries = task.summaries.iter().map(summary).collect::<Result<_, _>>()?;
    builder.push(Step::Aggregate(step), task.line)?;
    Ok(Stage::Aggregated { groups, summaries })
}

/// Adds one value to an aggregate step.
struct SummaryBuilder<'a, 'b> {
    step: &'a mut Aggregate,
    builder: &'a mut StepBuilder<'b>,
    name: String,
    line: u64,
}

impl SummaryBuilder<'_, '_> {
    fn column(&mut self, sql: String) -> Result<String, Diagnostic> {
        let computed = self.builder.define(&self.name, sql, self.line)?;
        let column = quoted_name(&computed.name);
        self.step.values.push(computed);
        Ok(column)
    }

    /// The value in one of the group's records, with a field's characters as they were read.
    fn one(&mut self, function: &str, value: &Value) -> Result<Value, Diagnostic> {
        let column = self.column(format!("{function}({})", value.written.as_ref().unwrap_or(&value.sql)))?;
        Ok(if value.written.is_some() { value.read_from(column) } else { value.with_sql(column) })
    }

    fn statistic(&mut self, statistic: Statistic, value: &Value, task: &Task) -> Result<Value, Diagnostic> {
        match statistic {
            Statistic::First => self.one("first", value),
            Statistic::Last => self.one("last", value),
            Statistic::Minimum | Statistic::Maximum => {
                note_collation(task, &value.data_type, self.builder);
                let extreme =
                    format!("{}({})", if statistic == Statistic::Minimum { "min" } else { "max" }, value.key());
                let unmarked =
                    if value.data_type == DataType::Text { format!("substr({extreme}, 2)") } else { extreme };
                Ok(value.with_sql(self.column(unmarked)?))
            }
            Statistic::Total | Statistic::Average => {
                let number = value.to_number(self.line)?;
                let (sql, blank) = match (statistic, number.operand()) {
                    (Statistic::Average, operand) => (format!("avg({operand})"), Blank::Null),
                    (_, operand) if number.blank == Blank::Null => (format!("sum({operand})"), Blank::Null),
                    (_, operand) => (format!("coalesce(sum({operand}), 0)"), Blank::Impossible),
                };
                Ok(Value::new(DataType::Number, self.column(sql)?, blank))
            }
        }
    }
}

/// One side of a join, once its steps have made its keys.
struct Keyed {
    columns: Vec<String>,
    keys: Vec<(String, Value)>,
    /// A column that is null only where the side has no record.
    presence: Option<String>,
}

fn keyed(task: &Task, reading: &Reading, marks_presence: bool, builder: &mut StepBuilder) -> Result<Keyed, Diagnostic> {
    let (scope, side) = (filtered(task, reading, builder)?, reading.side.unwrap_or(0));
    let (mut columns, mut keys) = (Vec::new(), Vec::new());
    for key in &task.sides[side].join_keys {
        let value = scope.resolve(key)?;
        columns.push(key_column(key, &value, builder)?);
        keys.push((scope.identity(key), value));
    }
    let presence = marks_presence.then(|| builder.compute(&presence_column(side), "1".into(), task.line));
    Ok(Keyed { columns, keys, presence: presence.transpose()? })
}

fn join(
    task: &Task,
    readings: &[Reading],
    kind: JoinKind,
    drops_pairs: bool,
    is_sorted: bool,
    builder: &mut StepBuilder,
) -> Result<Stage, Diagnostic> {
    let tests_sides = task.calls(Function::IfRecordJoined);
    let right = keyed(task, &readings[1], drops_pairs || tests_sides, builder)?;
    let mapping = Mapping { steps: builder.take_steps(), ..Mapping::default() };
    let left = keyed(task, &readings[0], kind.keeps_right() || tests_sides, builder)?;
    let line = task.sides[1].join_keys[0].name.line;
    if left.keys.len() != right.keys.len() {
        let message = format!(
            "the left side has {} /JOINKEYS and the right side {}. Give both as many.",
            left.keys.len(),
            right.keys.len()
        );
        return Err(refusal(line, message));
    }
    let presence = left.presence.as_deref().map(quoted_name);
    let key = |((ours, left), (theirs, right)): ((String, Value), (String, Value))| {
        if !left.data_type.compares_with(&right.data_type) {
            let [left, right] = [left, right].map(|value| value.data_type.described());
            return Err(refusal(line, format!("{ours} is {left}, but {theirs} is {right}. Give both keys one type.")));
        }
        let value = presence.as_ref().map_or_else(|| left.clone(), |presence| either(presence, &left, &right));
        Ok(JoinKey { sides: [ours, theirs], value })
    };
    let keys: Vec<JoinKey> = left.keys.into_iter().zip(right.keys).map(key).collect::<Result<_, _>>()?;

    let join = Join {
        source: RIGHT_SIDE.into(),
        mapping,
        on: left.columns.clone(),
        right_on: right.columns,
        kind,
        ignore: Vec::new(),
    };
    builder.push(Step::Join(Box::new(join)), task.line)?;
    if drops_pairs && let Some((left, right)) = left.presence.zip(right.presence) {
        builder.filter(format!("{} IS NULL OR {} IS NULL", quoted_name(&left), quoted_name(&right)), task.line)?;
    }
    if is_sorted {
        keys.iter().for_each(|key| note_collation(task, &key.value.data_type, builder));
        builder.push(Step::Sort(left.columns), task.line)?;
    }
    Ok(Stage::Joined(keys))
}

/// The left key, or where the left side has no record the right one.
fn either(presence: &str, left: &Value, right: &Value) -> Value {
    let choice = |ours: &str, theirs: &str| format!("CASE WHEN {presence} IS NULL THEN {theirs} ELSE {ours} END");
    let is_same_format = left.data_type == right.data_type && left.length == right.length;
    match left.written.as_ref().zip(right.written.as_ref()) {
        Some((ours, theirs)) if is_same_format => left.read_from(choice(ours, theirs)),
        _ => Value {
            length: left.length.zip(right.length).map(|(ours, theirs)| ours.max(theirs)),
            ..left.with_sql(choice(&left.sql, &right.sql))
        },
    }
}
