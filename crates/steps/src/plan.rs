//! From a mapping's steps to operators, with every name and type checked before any data is read.

use std::sync::Arc;

use fanfold_core::{Chunk, Patch, Program, Splitter, Table};
use fanfold_mapping::{
    self as mapping, Computed, Field, FieldType, Mapping, Notation, Output, Role, Step, sort_key, unused_name,
};
use fanfold_protocol::Diagnostic;
use fanfold_values::{Aggregation, Column, Expr, column_named};

use crate::aggregate::Aggregate;
use crate::distinct::Distinct;
use crate::join::{Join, Sides};
use crate::key::{Key, KeyPart};
use crate::operator::Operator;
use crate::row_by_row::{Compute, Filter, Select, Split};
use crate::sort::Sort;
use crate::split_rows::SplitRows;

/// The hidden column of records that are written as they were read.
const RECORDS: &str = "\0";

/// What is read for the main input, or for one join's right side.
pub struct Feed {
    /// None for the main input.
    pub source: Option<String>,
    /// The mapping that reads, with no steps.
    pub mapping: Mapping,
    pub program: Arc<Program>,
    pub(crate) table: Table,
    pub keeps_records: bool,
}

pub struct Stage {
    pub name: &'static str,
    pub operator: Box<dyn Operator>,
    /// Those that it is given.
    pub columns: Vec<Column>,
    pub left_over: Option<Chunk>,
}

/// One feed, and the steps that its rows pass.
pub struct Branch {
    pub feed: Feed,
    pub stages: Vec<Stage>,
    /// The columns that come out, and their places among those of the last step, with any records last.
    pub columns: Vec<Column>,
    pub shown: Vec<usize>,
    /// For a right side: the branch and the stage of its join.
    pub joins: Option<(usize, usize)>,
}

/// The right sides, each after its own, and last the main input. Each step that keeps rows has `room`.
pub fn branches(mapping: &Mapping, room: usize) -> Result<Vec<Branch>, Diagnostic> {
    let mut branches = Vec::new();
    add_branch(mapping, None, room, &mut branches)?;
    Ok(branches)
}

fn add_branch(
    mapping: &Mapping,
    source: Option<&str>,
    room: usize,
    branches: &mut Vec<Branch>,
) -> Result<(), Diagnostic> {
    let feed = feed(mapping, source)?;
    let mut plan = Plan { mapping, feed: &feed, columns: feed.table.columns.clone(), room };
    plan.columns.extend(feed.keeps_records.then(|| Column::new(RECORDS, FieldType::Text)));
    let (mut stages, mut rights) = (Vec::new(), Vec::new());
    for (number, step) in mapping.steps.iter().enumerate() {
        let in_step = |what: Diagnostic| what.in_step(number + 1, step.name());
        let columns = plan.columns.clone();
        if let Step::Join(join) = step {
            add_branch(&join.mapping, Some(&join.source), room, branches)
                .map_err(|error| in_step(error.within("its mapping")))?;
            rights.push((branches.len() - 1, number));
        }
        let right = branches.last().map_or(&[][..], |right| &right.columns);
        stages.push(Stage {
            name: step.name(),
            operator: plan.operator(step, right).map_err(in_step)?,
            columns,
            left_over: None,
        });
    }
    let mut shown: Vec<usize> = plan.visible().collect();
    let columns = shown.iter().map(|&column| plan.columns[column].clone()).collect();
    if feed.keeps_records {
        shown.push(plan.records()?);
    }
    for (right, stage) in rights {
        branches[right].joins = Some((branches.len(), stage));
    }
    branches.push(Branch { feed, stages, columns, shown, joins: None });
    Ok(())
}

fn feed(mapping: &Mapping, source: Option<&str>) -> Result<Feed, Diagnostic> {
    let name = mapping.only_table().unwrap_or_default();
    let keeps_records = source.is_none() && mapping.output.keeps_records();
    let output = if keeps_records { mapping.output.clone() } else { Output::default() };
    let mut reading =
        Mapping { steps: Vec::new(), output: Output { table: Some(name.into()), ..output }, ..mapping.clone() };
    let is_split = |field: &Field| {
        let names_it = |step: &Step| matches!(step, Step::Split(split) if mapping::loose_name(&split.field) == mapping::loose_name(&field.name));
        mapping.steps.iter().any(names_it)
    };
    reading.edit_records(|record| {
        let is_trimmed = |field: &&Field| {
            field.length().is_some() && field.column_type() == FieldType::Text && field.extract.is_none() && !field.skip
        };
        let twin = |field: &Field| Field {
            name: format!("{}{}", field.name, Column::HIDDEN),
            trim: false,
            notation: Notation { pad: None, ..field.notation.clone() },
            ..field.clone()
        };
        let twins: Vec<Field> =
            record.fields.iter().filter(is_trimmed).filter(|field| is_split(field)).map(twin).collect();
        record.fields.extend(twins);
    });
    let is_one_line = |kind: &mapping::Kind| {
        kind.record.lines == 1
            && kind.record.occurs.is_none()
            && kind.record.children.iter().all(|child| child.role != Role::Part)
    };
    if keeps_records && !mapping.kinds().iter().filter(|kind| kind.record.table_name() == Some(name)).all(is_one_line) {
        return Err(needs_layout("the table's rows are not one line each"));
    }
    let (program, table) = (Arc::new(Program::new(&reading)?), Table::flat(&reading, name)?);
    Ok(Feed { source: source.map(String::from), mapping: reading, program, table, keeps_records })
}

fn needs_layout(why: &str) -> Diagnostic {
    Diagnostic::mapping(format!(
        "output: {why}, so records cannot be written as they were read; give the output its fields"
    ))
}

struct Plan<'a> {
    mapping: &'a Mapping,
    feed: &'a Feed,
    columns: Vec<Column>,
    room: usize,
}

fn places(columns: &[Column], names: &[String]) -> Result<Vec<usize>, String> {
    let places: Vec<usize> = names.iter().map(|name| column_named(columns, name)).collect::<Result<_, _>>()?;
    match (1..places.len()).find(|&later| places[..later].contains(&places[later])) {
        Some(later) => Err(format!("the column \"{}\" is named twice", names[later])),
        None => Ok(places),
    }
}

fn ascending(columns: &[Column], places: &[usize]) -> Key {
    Key::new(
        places
            .iter()
            .map(|&column| KeyPart { column, value_type: columns[column].column_type, descends: false })
            .collect(),
    )
}

impl Plan<'_> {
    fn visible(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|&column| !self.columns[column].is_hidden())
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    fn add_column(&mut self, column: Column) -> Result<(), String> {
        if self.place(&column.name).is_some() {
            return Err(format!("there is a column \"{}\" already; choose another name", column.name));
        }
        self.columns.push(column);
        Ok(())
    }

    /// Where the records are, if they still hold all that the table does and no more.
    fn records(&self) -> Result<usize, Diagnostic> {
        let names = |columns: &[Column]| -> std::collections::BTreeSet<String> {
            columns.iter().filter(|column| !column.is_hidden()).map(|column| column.name.clone()).collect()
        };
        let is_same = names(&self.columns) == names(&self.feed.table.columns);
        self.place(RECORDS).filter(|_| is_same).ok_or_else(|| needs_layout("the steps change the table's columns"))
    }

    fn operator(&mut self, step: &Step, right: &[Column]) -> Result<Box<dyn Operator>, Diagnostic> {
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
                // Neither the records as they were read nor the column's untrimmed twin hold one item.
                let stale = [RECORDS.to_owned(), format!("{}{}", self.columns[column].name, Column::HIDDEN)];
                self.columns
                    .iter_mut()
                    .filter(|each| stale.contains(&each.name))
                    .for_each(|each| each.name.push(Column::HIDDEN));
                Box::new(SplitRows::new(column, split.at.as_deref()))
            }
            Step::Sort(keys) | Step::Merge(keys) => {
                let part = |key: &String| {
                    let (name, descends) = sort_key(key, |name| self.place(name).is_some());
                    let column = column_named(&self.columns, name)?;
                    Ok(KeyPart { column, value_type: self.columns[column].column_type, descends })
                };
                let key = Key::new(keys.iter().map(part).collect::<Result<_, String>>()?);
                Box::new(Sort::new(key, matches!(step, Step::Merge(_)), self.room))
            }
            Step::Distinct(names) => {
                let places = if names.is_empty() { self.visible().collect() } else { places(&self.columns, names)? };
                Box::new(Distinct::new(ascending(&self.columns, &places), self.room))
            }
            Step::Aggregate(aggregate) => Box::new(self.aggregate(aggregate)?),
            Step::Join(join) => Box::new(self.join(join, right)?),
        })
    }

    fn compute(&mut self, Computed { name, value }: &Computed) -> Result<Compute, Diagnostic> {
        let value = Expr::compile(value, &mut self.columns.as_slice())?;
        let (column, place) = (Column::new(name, value.value_type()), self.place(name).unwrap_or(self.columns.len()));
        let is_in_records = self.feed.table.columns.iter().any(|column| column.name == *name);
        let patch = self
            .place(RECORDS)
            .filter(|_| is_in_records)
            .map(|records| Ok::<_, String>((records, self.patch(&column, place)?)));
        let patch = patch.transpose()?;
        // Its untrimmed twin no longer is one.
        if let Some(twin) = self.place(&format!("{name}{}", Column::HIDDEN)) {
            self.columns[twin].name.push(Column::HIDDEN);
        }
        self.columns.splice(place..self.columns.len().min(place + 1), [column]);
        Ok(Compute { name: name.clone(), value, place, patch, seen: 0 })
    }

    fn patch(&self, column: &Column, place: usize) -> Result<Patch, String> {
        let kinds = self.mapping.kinds();
        let mut feeders = kinds.iter().filter(|kind| kind.record.table_name() == Some(&self.feed.table.name));
        let record =
            feeders.next().filter(|_| feeders.next().is_none() && place < self.columns.len()).map(|kind| kind.record);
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
            untrimmed: self.place(&format!("{name}{}", Column::HIDDEN)),
            width: self.columns.len() - before,
        })
    }

    fn aggregate(&mut self, aggregate: &mapping::Aggregate) -> Result<Aggregate, Diagnostic> {
        let by = places(&self.columns, &aggregate.by)?;
        let (mut aggregation, key) = (Aggregation::new(&self.columns, &by), ascending(&self.columns, &by));
        self.columns = by.iter().map(|&column| self.columns[column].clone()).collect();
        for Computed { name, value } in &aggregate.values {
            let value_type = aggregation.add_result(value).map_err(|what| format!("value \"{name}\": {what}"))?;
            self.add_column(Column::new(name, value_type))?;
        }
        Ok(Aggregate::new(aggregation, self.columns.iter().map(|column| column.name.clone()).collect(), key, self.room))
    }

    fn join(&mut self, join: &mapping::Join, right: &[Column]) -> Result<Join, Diagnostic> {
        let left_places = places(&self.columns, &join.on)?;
        let right_places = places(right, join.right_keys()).map_err(|what| format!("in {}, {what}", join.source))?;
        for (&ours, &theirs) in left_places.iter().zip(&right_places) {
            let (ours, theirs) = (&mut self.columns[ours], &right[theirs]);
            let (one, other) = (ours.column_type, theirs.column_type);
            if one != other && !(one.is_exact() && other.is_exact()) {
                let (name, source) = (&ours.name, &join.source);
                return Err(format!(
                    "\"{name}\" is {} here and {} in {source}; give both one type",
                    one.name(),
                    other.name()
                )
                .into());
            }
            ours.column_type = if one != other && join.kind.keeps_right() { FieldType::Decimal } else { one };
        }
        let sides = Sides {
            kind: join.kind,
            left_key: ascending(&self.columns, &left_places),
            right_key: ascending(right, &right_places),
            left_width: self.columns.len(),
            others: (0..right.len()).filter(|column| !right_places.contains(column)).collect(),
        };
        // A right row by itself has no record.
        if let Some(records) = self.place(RECORDS).filter(|_| join.kind.keeps_right()) {
            self.columns[records].name.push(Column::HIDDEN);
        }
        for column in sides.others.iter().map(|&column| &right[column]) {
            let wanted = if self.place(&column.name).is_some() {
                format!("{}.{}", join.source, column.name)
            } else {
                column.name.clone()
            };
            self.columns
                .push(Column { name: unused_name(&wanted, |name| self.place(name).is_some()), ..column.clone() });
        }
        Ok(Join::new(sides, self.room))
    }
}
