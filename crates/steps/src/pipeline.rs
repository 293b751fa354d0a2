//! Moves rows through the steps, one feed after another and a bounded piece at a time.
//!
//! The right side of a join is read whole before its left, so feeds come in order, with the main input last. Within a
//! feed, work is always taken from the furthest branch and stage that has any. So each holds one chunk at a time, which
//! is what bounds memory. An edit that pushes to a stage before its `pull` has given `Nothing` overwrites that chunk.

use fanfold_core::{Batch, Chunk, Scratch, packed_values};
use fanfold_mapping::{Mapping, Step, unused_name};
use fanfold_protocol::{Diagnostic, Reject, ResultCount, Summary};
use fanfold_values::Column;

use crate::operator::{Context, Operator, Pull};
use crate::plan::{Branch, Branches, End, Feed};
use crate::sorter::Sorter;

/// Offsets within a step's memory are of 32 bits.
const MOST_ROOM: usize = 1 << 30;

pub enum Flow {
    /// Rows of the written table at this place. Each table's come after all of those before it.
    Chunk(usize, Chunk),
    /// A pivot has found its columns. No rows have been given yet.
    Columns,
    Working,
    /// It needs the next batch of the feed in hand, or to hear that there is none.
    Hungry,
    /// That feed's rows have all passed.
    Drained,
}

pub struct Pipeline {
    feeds: Vec<Feed>,
    branches: Vec<Branch>,
    /// The branch of each written table, and its rows if they must wait their turn.
    outputs: Vec<(usize, Option<Sorter>)>,
    /// Whether a written table's columns are yet to be told by the data.
    awaits_columns: bool,
    /// The rows that steps have rejected, for the caller to take.
    pub rejects: Vec<Reject>,
    files: Vec<String>,
    current: usize,
    has_all_rows: bool,
}

impl Pipeline {
    /// `files` names the job's files, and `room` is the memory that all steps share.
    pub fn new(mapping: &Mapping, files: Vec<String>, room: usize) -> Result<Self, Diagnostic> {
        mapping.validate()?;
        let all =
            mapping.all_joins().into_iter().map(|join| &join.mapping).chain([mapping]).flat_map(Mapping::all_steps);
        let holding_steps = all.filter(|step| step.needs_other_rows() || matches!(step, Step::Join(_))).count();
        let room = (room / (holding_steps + mapping.results.len()).max(1)).min(MOST_ROOM);
        let mut planned = Branches::default();
        planned.add(mapping, None, room)?;
        let Branches { feeds, all: branches } = planned;
        let written =
            Vec::from_iter((0..branches.len()).filter(|&branch| matches!(branches[branch].end, Some(End::Output(_)))));
        let awaits_columns = written.iter().any(|&branch| branches[branch].packed().is_some());
        let waiting = |place: usize| (place > 0 || awaits_columns).then(|| Sorter::new(room / written.len()));
        let outputs = written.iter().enumerate().map(|(place, &branch)| (branch, waiting(place))).collect();
        Ok(Self {
            feeds,
            branches,
            outputs,
            awaits_columns,
            rejects: Vec::new(),
            files,
            current: 0,
            has_all_rows: false,
        })
    }

    /// What must be read, in this order. The main input is last.
    pub fn feeds(&self) -> &[Feed] {
        &self.feeds
    }

    /// The name and the columns of each written table. A pivot's own are among them only after [`Flow::Columns`].
    pub fn tables(&self) -> Vec<(String, Vec<Column>)> {
        let table = |branch: &Branch| {
            let mut columns = branch.shown_columns();
            if let Some(place) = branch.packed() {
                let cell = columns.remove(place);
                for (nth, found) in self.found_columns(branch).into_iter().enumerate() {
                    let name = unused_name(&found, |name| columns.iter().any(|column| column.name == name));
                    columns.insert(place + nth, Column { name, ..cell.clone() });
                }
            }
            (branch.name.clone(), columns)
        };
        self.outputs.iter().map(|(branch, _)| table(&self.branches[*branch])).collect()
    }

    fn found_columns(&self, branch: &Branch) -> Vec<String> {
        branch.pivot.map_or(Vec::new(), |(branch, stage)| self.branches[branch].stages[stage].operator.found_columns())
    }

    /// Those that the first written table has had.
    pub fn rows(&self) -> u64 {
        self.branches[self.outputs[0].0].rows
    }

    /// The most rows that any step has given.
    pub fn most_rows(&self) -> u64 {
        self.branches.iter().flat_map(|branch| &branch.stages).map(|stage| stage.count.rows).max().unwrap_or(0)
    }

    /// Adds what the steps of a feed have counted to the summary of its lines.
    pub fn report(&self, feed: usize, summary: &mut Summary) {
        for branch in self.feeds[feed].branches.iter().map(|&branch| &self.branches[branch]) {
            let steps = Vec::from_iter(branch.stages.iter().map(|stage| stage.count.clone()));
            summary.rows_rejected += steps.iter().map(|step| step.rejected).sum::<u64>();
            if branch.is_result {
                summary.results.push(ResultCount { name: branch.name.clone(), rows: branch.rows, steps });
            } else {
                summary.steps.extend(steps);
            }
        }
    }

    /// Takes the good rows of a batch of the feed in hand, when it is hungry.
    pub fn push(&mut self, batch: &mut Batch, file: usize) {
        let feed = &self.feeds[self.current];
        let roots =
            Vec::from_iter(feed.branches.iter().copied().filter(|&branch| self.branches[branch].parent.is_none()));
        for (place, &root) in roots.iter().enumerate() {
            let mut copy = (place + 1 < roots.len()).then(|| batch.clone());
            let branch = &mut self.branches[root];
            branch.given =
                Some(Chunk::take(copy.as_mut().unwrap_or(batch), &branch.table, file as u32, feed.keeps_records));
        }
    }

    pub fn end_feed(&mut self) {
        self.has_all_rows = true;
    }

    /// Whether the feed in hand has given its last batch.
    pub fn has_all_rows(&self) -> bool {
        self.has_all_rows
    }

    /// Does a bounded piece of work, and says what the caller must do next.
    pub fn advance(&mut self, scratch: &mut Scratch) -> Result<Flow, Diagnostic> {
        // The last first, so that no branch is given rows while it has some to pass on.
        for place in (0..self.feeds[self.current].branches.len()).rev() {
            if let Some(flow) = self.advance_branch(self.feeds[self.current].branches[place], scratch)? {
                return Ok(flow);
            }
        }
        if !self.has_all_rows {
            return Ok(Flow::Hungry);
        }
        if self.current + 1 < self.feeds.len() {
            (self.current, self.has_all_rows) = (self.current + 1, false);
            return Ok(Flow::Drained);
        }
        if std::mem::take(&mut self.awaits_columns) {
            return Ok(Flow::Columns);
        }
        self.release(scratch)
    }

    /// Gives the rows that have waited.
    fn release(&mut self, scratch: &mut Scratch) -> Result<Flow, Diagnostic> {
        for place in 0..self.outputs.len() {
            let (branch, waiting) = &mut self.outputs[place];
            let branch = &self.branches[*branch];
            match waiting.as_mut().map_or(Ok(Pull::Nothing), |rows| rows.pull(branch.shown.len(), scratch))? {
                Pull::Chunk(chunk) => {
                    return Ok(Flow::Chunk(place, unpacked(chunk, branch.packed(), self.found_columns(branch).len())));
                }
                Pull::Working => return Ok(Flow::Working),
                Pull::Nothing => *waiting = None,
            }
        }
        Ok(Flow::Drained)
    }

    /// None if it has nothing to do.
    fn advance_branch(&mut self, branch: usize, scratch: &mut Scratch) -> Result<Option<Flow>, Diagnostic> {
        let has_no_more =
            self.branches[branch].parent.map_or(self.has_all_rows, |parent| self.branches[parent].is_drained());
        let own = &mut self.branches[branch];
        if let Some(chunk) = own.given.take() {
            return self.pass(branch, chunk, 0, scratch).map(Some);
        }
        if own.is_drained() {
            return Ok(None);
        }
        if own.ended == 0 && has_no_more {
            own.ended = 1;
            return Ok(Some(Flow::Working));
        }
        // The last first, so that no step is given rows while it has some to give.
        for stage in (0..own.stages.len()).rev() {
            if let Some(chunk) = self.branches[branch].stages[stage].left_over.take() {
                return self.pass(branch, chunk, stage, scratch).map(Some);
            }
            let has_ended = stage < self.branches[branch].ended;
            match self.with_stage(branch, stage, scratch, |operator, context| operator.pull(has_ended, context))? {
                Pull::Chunk(chunk) => {
                    self.branches[branch].stages[stage].count.rows += chunk.len() as u64;
                    return self.pass(branch, chunk, stage + 1, scratch).map(Some);
                }
                Pull::Nothing if !has_ended => continue,
                Pull::Nothing => self.branches[branch].ended += 1,
                Pull::Working => {}
            }
            return Ok(Some(Flow::Working));
        }
        Ok(None)
    }

    /// Pushes a chunk through a branch's stages from the `first` on, and then to wherever the branch leads.
    fn pass(
        &mut self,
        branch: usize,
        mut chunk: Chunk,
        first: usize,
        scratch: &mut Scratch,
    ) -> Result<Flow, Diagnostic> {
        for stage in first..self.branches[branch].stages.len() {
            match self.with_stage(branch, stage, scratch, |operator, context| operator.push(chunk, context))? {
                Some(given) => chunk = given,
                None => return Ok(Flow::Working),
            }
            self.branches[branch].stages[stage].count.rows += chunk.len() as u64;
        }
        let children = self.branches.iter_mut().filter(|child| child.parent == Some(branch));
        children.for_each(|child| child.given = Some(chunk.clone()));
        self.branches[branch].rows += chunk.len() as u64;
        chunk.select(&self.branches[branch].shown);
        match self.branches[branch].end {
            Some(End::Join(branch, stage)) => {
                self.with_stage(branch, stage, scratch, |join, context| join.push_right(chunk, context))?
            }
            Some(End::Output(place)) => match &mut self.outputs[place].1 {
                Some(waiting) => {
                    // With equal keys, a sorter is a queue that can spill.
                    for row in 0..chunk.len() {
                        waiting.add(&[], scratch, |out| chunk.pack(row, out))?;
                    }
                }
                None => return Ok(Flow::Chunk(place, chunk)),
            },
            None => {}
        }
        Ok(Flow::Working)
    }

    fn with_stage<T>(
        &mut self,
        branch: usize,
        place: usize,
        scratch: &mut Scratch,
        act: impl FnOnce(&mut dyn Operator, &mut Context) -> T,
    ) -> T {
        let Branch { stages, name, is_result, .. } = &mut self.branches[branch];
        let stage = &mut stages[place];
        let mut context = Context {
            scratch,
            files: &self.files,
            rejects: &mut self.rejects,
            count: &mut stage.count,
            number: place + 1,
            columns: &stage.columns,
            result: is_result.then_some(name),
            left_over: &mut stage.left_over,
        };
        act(stage.operator.as_mut(), &mut context)
    }
}

/// With so many columns in place of the one that they are packed in.
fn unpacked(mut chunk: Chunk, packed: Option<usize>, count: usize) -> Chunk {
    let Some(packed) = packed else { return chunk };
    let mut columns = vec![Vec::new(); count];
    for row in 0..chunk.len() {
        let all = chunk.value(row, packed).to_vec();
        let mut cells = packed_values(&all);
        columns.iter_mut().for_each(|column| column.push(chunk.add(cells.next().unwrap_or_default())));
    }
    chunk.columns.splice(packed..=packed, columns);
    chunk
}
