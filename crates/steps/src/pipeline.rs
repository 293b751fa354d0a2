//! Moves rows through the steps, one branch after another and a bounded piece at a time.

use fanfold_core::{Batch, Chunk, Scratch};
use fanfold_mapping::{Mapping, Step};
use fanfold_protocol::{Diagnostic, Reject, StepCount};
use fanfold_values::Column;

use crate::operator::{Context, Operator, Pull};
use crate::plan::{Branch, Feed, branches};

/// Offsets within a step's memory are of 32 bits.
const MOST_ROOM: usize = 1 << 30;

pub enum Flow {
    /// Rows of the result.
    Chunk(Chunk),
    Working,
    /// It needs the next batch of the feed in hand, or to hear that there is none.
    Hungry,
    /// That feed's rows have all passed.
    Drained,
}

pub struct Pipeline {
    branches: Vec<Branch>,
    /// By branch, then by step.
    pub counts: Vec<Vec<StepCount>>,
    /// The rows that steps have rejected, for the caller to take.
    pub rejects: Vec<Reject>,
    files: Vec<String>,
    current: usize,
    given: Option<Chunk>,
    /// How many of the current branch's steps have had their last row, counting the way out as one.
    ended: usize,
}

impl Pipeline {
    /// `files` names the job's files, and `room` is the memory that all steps share.
    pub fn new(mapping: &Mapping, files: Vec<String>, room: usize) -> Result<Self, Diagnostic> {
        mapping.validate()?;
        let all = mapping.steps.iter().chain(mapping.joins().into_iter().flat_map(|join| &join.mapping.steps));
        let keepers =
            all.filter(|step| !matches!(step, Step::Filter(_) | Step::Compute(_) | Step::Select(_) | Step::Split(_)));
        let branches = branches(mapping, (room / keepers.count().max(1)).min(MOST_ROOM))?;
        let counts = |branch: &Branch| {
            branch.stages.iter().map(|stage| StepCount { step: stage.name.into(), ..StepCount::default() }).collect()
        };
        Ok(Self {
            counts: branches.iter().map(counts).collect(),
            branches,
            rejects: Vec::new(),
            files,
            current: 0,
            given: None,
            ended: 0,
        })
    }

    /// What must be read, in this order. The main input is last.
    pub fn feeds(&self) -> impl Iterator<Item = &Feed> {
        self.branches.iter().map(|branch| &branch.feed)
    }

    /// Those of the result.
    pub fn columns(&self) -> &[Column] {
        self.branches.last().map_or(&[], |main| &main.columns)
    }

    /// Takes the good rows of a batch of the feed in hand, when it is hungry.
    pub fn push(&mut self, batch: &mut Batch, file: usize) {
        let feed = &self.branches[self.current].feed;
        self.given = Some(Chunk::take(batch, &feed.table, file as u32, feed.keeps_records));
    }

    pub fn end_feed(&mut self) {
        self.ended = self.ended.max(1);
    }

    /// Whether the feed in hand has given its last batch.
    pub fn has_all_rows(&self) -> bool {
        self.ended > 0
    }

    pub fn advance(&mut self, scratch: &mut Scratch) -> Result<Flow, Diagnostic> {
        if let Some(chunk) = self.given.take() {
            return self.pass(chunk, 0, scratch);
        }
        let (branch, stages) = (self.current, self.branches[self.current].stages.len());
        // The last first, so that no step is given rows while it has some to give.
        for stage in (0..stages).rev() {
            if let Some(chunk) = self.branches[branch].stages[stage].left_over.take() {
                return self.pass(chunk, stage, scratch);
            }
            let has_ended = stage < self.ended;
            match self.with_stage(branch, stage, scratch, |operator, context| operator.pull(has_ended, context))? {
                Pull::Chunk(chunk) => {
                    self.counts[branch][stage].rows += chunk.len() as u64;
                    return self.pass(chunk, stage + 1, scratch);
                }
                Pull::Nothing if !has_ended => {}
                Pull::Nothing if self.ended > stage + 1 => break,
                Pull::Nothing => {
                    self.ended += 1;
                    return Ok(Flow::Working);
                }
                Pull::Working => return Ok(Flow::Working),
            }
        }
        if self.ended <= stages {
            return Ok(Flow::Hungry);
        }
        if self.current + 1 < self.branches.len() {
            (self.current, self.ended) = (self.current + 1, 0);
        }
        Ok(Flow::Drained)
    }

    fn pass(&mut self, mut chunk: Chunk, first: usize, scratch: &mut Scratch) -> Result<Flow, Diagnostic> {
        let branch = self.current;
        for stage in first..self.branches[branch].stages.len() {
            match self.with_stage(branch, stage, scratch, |operator, context| operator.push(chunk, context))? {
                Some(given) => chunk = given,
                None => return Ok(Flow::Working),
            }
            self.counts[branch][stage].rows += chunk.len() as u64;
        }
        chunk.select(&self.branches[branch].shown);
        let Some((branch, stage)) = self.branches[branch].joins else { return Ok(Flow::Chunk(chunk)) };
        self.with_stage(branch, stage, scratch, |join, context| join.push_right(chunk, context)).map(|()| Flow::Working)
    }

    fn with_stage<T>(
        &mut self,
        branch: usize,
        place: usize,
        scratch: &mut Scratch,
        act: impl FnOnce(&mut dyn Operator, &mut Context) -> T,
    ) -> T {
        let (stage, count) = (&mut self.branches[branch].stages[place], &mut self.counts[branch][place]);
        let mut context = Context {
            scratch,
            files: &self.files,
            rejects: &mut self.rejects,
            count,
            number: place + 1,
            columns: &stage.columns,
            left_over: &mut stage.left_over,
        };
        act(stage.operator.as_mut(), &mut context)
    }
}
