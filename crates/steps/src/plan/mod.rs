//! From a mapping's steps to operators, with every name and type checked before any data is read.
//!
//! A feed is what one mapping reads. Each table that is needed of it is a branch, which starts from the feed or from an
//! earlier branch, and may end in the output or in a join.

mod feed;
mod hidden_columns;
mod operators;
mod reshaping;

use fanfold_core::{Chunk, Table};
use fanfold_mapping::{self as mapping, FieldType, Mapping, Step};
use fanfold_protocol::{Diagnostic, StepCount};
use fanfold_values::Column;

pub use feed::Feed;

use crate::operator::Operator;
use feed::{feed, needs_layout};
use hidden_columns::{PACKED, RECORDS};
use operators::Planner;

pub struct Stage {
    pub operator: Box<dyn Operator>,
    /// Those that it is given.
    pub columns: Vec<Column>,
    pub left_over: Option<Chunk>,
    pub count: StepCount,
}

pub struct Branch {
    pub name: String,
    /// Whether its steps are those of a result.
    pub is_result: bool,
    /// The table that is read for it.
    pub table: Table,
    /// None if it starts from that table.
    pub parent: Option<usize>,
    pub stages: Vec<Stage>,
    /// Those of the last step, with the hidden ones.
    pub columns: Vec<Column>,
    /// The places of those that come out, with any records last.
    pub shown: Vec<usize>,
    /// If one of those is packed: the branch and the stage of its pivot.
    pub pivot: Option<(usize, usize)>,
    pub end: Option<End>,
    pub given: Option<Chunk>,
    /// How many of its steps have had their last row, counting the way out as one.
    pub ended: usize,
    pub rows: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    /// The place among the written tables.
    Output(usize),
    /// The branch and the stage.
    Join(usize, usize),
}

impl Branch {
    pub fn is_drained(&self) -> bool {
        self.ended > self.stages.len()
    }

    /// The place of the packed column among those that come out.
    pub fn packed(&self) -> Option<usize> {
        self.shown.iter().position(|&column| self.columns[column].name == PACKED)
    }

    /// Those that come out, but for the records.
    pub fn shown_columns(&self) -> Vec<Column> {
        self.shown.iter().map(|&column| self.columns[column].clone()).filter(|column| column.name != RECORDS).collect()
    }
}

#[derive(Default)]
pub struct Branches {
    /// The right sides, each after its own, and last the main input.
    pub feeds: Vec<Feed>,
    pub all: Vec<Branch>,
}

impl Branches {
    /// Each step that keeps rows has `room`. Gives the branch of the last table that is written.
    pub fn add(&mut self, mapping: &Mapping, source: Option<&str>, room: usize) -> Result<usize, Diagnostic> {
        let (mut feed, written) = (feed(mapping, source)?, mapping.written_tables());
        for name in mapping.needed_tables() {
            let from = mapping.lineage(name).into_iter().nth_back(1);
            let parent = feed.branches.iter().copied().find(|&branch| Some(self.all[branch].name.as_str()) == from);
            let result = mapping.result_named(name).map(|result| &result.name);
            let mut branch =
                self.branch(mapping, &feed, name, parent, room).map_err(|error| error.in_result(result))?;
            branch.end = written.iter().position(|table| *table == name).map(End::Output);
            if feed.keeps_records && branch.end.is_some() {
                branch.shown.push(records(&branch)?);
            }
            feed.branches.push(self.all.len());
            self.all.push(branch);
        }
        self.feeds.push(feed);
        Ok(self.all.len() - 1)
    }

    fn branch(
        &mut self,
        mapping: &Mapping,
        feed: &Feed,
        name: &str,
        parent: Option<usize>,
        room: usize,
    ) -> Result<Branch, Diagnostic> {
        let (table, columns, mut pivot) = match parent.map(|parent| &self.all[parent]) {
            Some(Branch { table, columns, pivot, .. }) => (table.clone(), columns.clone(), *pivot),
            None => {
                let table = Table::with_meanings(&feed.mapping, name)?;
                let records = feed.keeps_records.then(|| Column::new(RECORDS, FieldType::Text));
                (table.clone(), table.columns.into_iter().chain(records).collect(), None)
            }
        };
        let mut planner = Planner { mapping, table: &table, columns, room };
        let (mut stages, mut rights, mut own_pivot) = (Vec::new(), Vec::new(), None);
        for (place, step) in mapping.steps_of(name).iter().enumerate() {
            let in_step = |what: Diagnostic| what.in_step(place + 1, step.name());
            let (columns, mut right) = (planner.columns.clone(), Vec::new());
            match step {
                Step::Join(join) => {
                    let side = self.right_side(join, room).map_err(|error| in_step(error.within("its mapping")))?;
                    right = self.all[side].shown_columns();
                    rights.push((side, place));
                }
                Step::Pivot(_) => own_pivot = Some(place),
                _ => {}
            }
            let count = StepCount { step: step.name().into(), ..StepCount::default() };
            stages.push(Stage {
                operator: planner.operator(step, &right).map_err(in_step)?,
                columns,
                left_over: None,
                count,
            });
        }
        let (columns, own) = (planner.columns, self.all.len());
        rights.into_iter().for_each(|(side, stage)| self.all[side].end = Some(End::Join(own, stage)));
        pivot = own_pivot.map(|stage| (own, stage)).or(pivot);
        let is_shown = |column: &usize| !columns[*column].is_hidden() || columns[*column].name == PACKED;
        Ok(Branch {
            name: name.into(),
            is_result: mapping.result_named(name).is_some(),
            shown: (0..columns.len()).filter(is_shown).collect(),
            end: None,
            given: None,
            ended: 0,
            rows: 0,
            table,
            parent,
            stages,
            columns,
            pivot,
        })
    }

    fn right_side(&mut self, join: &mapping::Join, room: usize) -> Result<usize, Diagnostic> {
        let side = self.add(&join.mapping, Some(&join.source), room)?;
        match self.all[side].packed() {
            Some(_) => Err("a pivot that is joined must list its columns".into()),
            None => Ok(side),
        }
    }
}

/// Where the records are, if they still hold all that the table does and no more.
fn records(Branch { columns, table, .. }: &Branch) -> Result<usize, Diagnostic> {
    let names = |columns: &[Column]| -> std::collections::BTreeSet<String> {
        columns.iter().filter(|column| !column.is_hidden()).map(|column| column.name.clone()).collect()
    };
    let place = columns.iter().position(|column| column.name == RECORDS);
    place
        .filter(|_| names(columns) == names(&table.columns))
        .ok_or_else(|| needs_layout("the steps change the table's columns"))
}
