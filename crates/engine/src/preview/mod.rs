//! The live view of one file under a mapping that keeps changing.
//!
//! Requests for what is on screen come first. Between them run two passes over the whole file: the
//! [`Index`] of lines, and the [`Check`] of rows.
//!
//! The two are apart because the index depends on `input` alone, so it outlasts an edit of a field. Each request
//! becomes a task that works in short turns, and the most urgent one that can go on has the next turn. A new mapping
//! drops all tasks, and each reply names the revision that it is for. A long turn is felt as a stall in scrolling.

mod advice;
mod blocks;
mod check;
mod context;
mod distribution;
pub mod document;
mod findings;
mod index;
mod line_tasks;
mod output;
mod row_tasks;
mod row_views;
mod steps;

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use fanfold_core::{Program, Table};
use fanfold_discover::{Sample, Stretches, expectation};
use fanfold_mapping::{Expect, Format, Input, Mapping, Output};
use fanfold_protocol::{Diagnostic, Envelope, Reply, Request};

pub use row_views::table_shape;
pub use steps::step_shapes;

use blocks::{Blocks, Want};
use check::Check;
use context::{Context, Turn};
use distribution::DistributionTask;
use index::Index;
use line_tasks::LineTask;
use output::OutputTask;
use row_tasks::RowTask;

/// Bytes that a pass reads between reports.
const REPORT_EVERY: u64 = 24 << 20;

#[derive(Debug)]
pub enum PreviewStep {
    /// [`Preview::feed`] it these bytes. Requests may come in between.
    Need {
        offset: u64,
        len: u64,
    },
    Reply(Box<Envelope>),
    Working,
    /// Nothing is left to do until the next request.
    Idle,
}

enum Task {
    Lines(Box<LineTask>),
    Rows(Box<RowTask>),
    Output(Box<OutputTask>),
    Distribution(Box<DistributionTask>),
    Advice(Box<Request>),
    /// Works out what an edited mapping expects of other files, given what it did.
    Expect(Box<Expect>),
}

/// The sorts of task, most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Columns,
    Types,
    Lines,
    Readings,
    Rows,
    Probe,
    Expect,
    Teach,
    Family,
    Suggest,
    Output,
    Seek,
    Guess,
    Try,
    Review,
    Distribute,
}

impl Task {
    /// Those that put the first rows on screen need only the file's head.
    fn needs_sample(&self) -> bool {
        match self {
            Self::Lines(task) => task.teaches(),
            Self::Rows(_) => false,
            Self::Advice(request) => !matches!(**request, Request::QuickGuess { .. }),
            _ => true,
        }
    }
}

pub struct Preview {
    name: String,
    blocks: Blocks,
    sample: Sample,
    unsampled: VecDeque<Range<u64>>,
    /// The sample's lines under the current `input`.
    stretches: OnceCell<Stretches>,
    revision: u32,
    mapping: Mapping,
    tables: Vec<Table>,
    index: Option<Index>,
    check: Option<Check>,
    /// The offsets at which the index and the check last reported.
    index_reported: Option<u64>,
    check_reported: Option<u64>,
    /// By urgency; a request replaces an unanswered one of its sort.
    tasks: Vec<(Urgency, Task)>,
    replies: VecDeque<Reply>,
    resting: bool,
    index_goes_next: bool,
}

impl Preview {
    pub fn new(name: &str, size: u64) -> Self {
        Self {
            name: name.into(),
            blocks: Blocks::new(size),
            sample: Sample::new(Some(size)),
            unsampled: Sample::ranges(size).into_iter().filter(|range| !range.is_empty()).collect(),
            stretches: OnceCell::new(),
            revision: 0,
            mapping: Mapping::default(),
            tables: Vec::new(),
            index: None,
            check: None,
            index_reported: None,
            check_reported: None,
            tasks: Vec::new(),
            replies: VecDeque::new(),
            resting: false,
            index_goes_next: true,
        }
    }

    pub fn request(&mut self, request: Request) {
        let urgency = match request {
            Request::SetMapping { revision, mapping, is_edited } => {
                return self.set_mapping(revision, mapping, is_edited);
            }
            Request::SetOutput(output) => return self.mapping.output = output,
            Request::SetSteps(steps, results) => {
                (self.mapping.steps, self.mapping.results) = (steps, results);
                return self.replies.push_back(Reply::Steps(steps::step_shapes(&self.mapping)));
            }
            Request::Rest(resting) => return self.resting = resting,
            Request::QuickGuess { .. } | Request::PartBy { .. } | Request::NameColumns => Urgency::Columns,
            Request::Retype { .. } | Request::Match { .. } => Urgency::Types,
            Request::Lines { .. } => Urgency::Lines,
            Request::Readings { .. } => Urgency::Readings,
            Request::Rows { .. } => Urgency::Rows,
            Request::Probe { .. } => Urgency::Probe,
            Request::Teach { .. } | Request::Answer { .. } => Urgency::Teach,
            Request::Family { .. } => Urgency::Family,
            Request::Suggest { .. } => Urgency::Suggest,
            Request::Output { .. } => Urgency::Output,
            Request::Seek { .. } => Urgency::Seek,
            Request::Guess { .. } | Request::GuessAgain => Urgency::Guess,
            Request::Try { .. } => Urgency::Try,
            Request::Review(_) => Urgency::Review,
            Request::Distribute { .. } => Urgency::Distribute,
        };
        let task = match request {
            Request::Output { table } => Task::Output(Box::new(OutputTask::new(&self.mapping, &self.name, table))),
            Request::Distribute { record_type, place } => {
                Task::Distribution(Box::new(DistributionTask::new(record_type, place)))
            }
            request => (LineTask::new(&request).map(|task| Task::Lines(Box::new(task))))
                .or_else(|| RowTask::new(&request).map(|task| Task::Rows(Box::new(task))))
                .unwrap_or(Task::Advice(Box::new(request))),
        };
        self.tasks.retain(|(other, _)| *other != urgency);
        self.tasks.insert(self.tasks.partition_point(|(other, _)| *other < urgency), (urgency, task));
    }

    pub fn feed(&mut self, offset: u64, bytes: Vec<u8>) {
        if self.unsampled.pop_front_if(|range| *range == (offset..offset + bytes.len() as u64)).is_some() {
            self.sample.add(offset, bytes.clone());
        }
        self.blocks.add(offset, bytes);
    }

    fn set_mapping(&mut self, revision: u32, mut mapping: Mapping, is_edited: bool) {
        self.revision = revision;
        self.replies.clear();
        self.tasks.clear();
        if is_edited {
            self.tasks.push((Urgency::Expect, Task::Expect(Box::new(std::mem::take(&mut mapping.expect)))));
        }
        let input = mapping.settled_input();
        if input != self.mapping.settled_input() {
            self.stretches.take();
        }
        // These keys say what lines mean, not where they are.
        let framing =
            |input: &Input| Input { pages: None, blank_lines: Default::default(), max_rows: None, ..input.clone() };
        if self.index.as_ref().is_none_or(|index| framing(&index.input) != framing(&input)) {
            (self.index, self.index_reported) = (Index::new(&input).ok(), None);
        } else if let Some(index) = &mut self.index {
            index.input = input;
            self.replies.push_back(Reply::Extent(index.extent(self.blocks.size)));
        }
        self.mapping = mapping;
        (self.check, self.check_reported) = (None, None);
        let compiled =
            self.compile().map(|()| self.tables.iter().map(|table| table_shape(table, &self.mapping)).collect());
        self.replies.push_back(Reply::Compiled(compiled));
        self.replies.push_back(Reply::Steps(steps::step_shapes(&self.mapping)));
    }

    /// The check has yet to start, since tasks go before it.
    fn expect(&mut self, expect: &Expect) {
        self.mapping.expect = expect.clone();
        if self.check.is_some() && self.compile().is_err() {
            self.check = None;
        }
    }

    fn compile(&mut self) -> Result<(), Diagnostic> {
        // A layout or a step that is half made is its own tab's concern, and hides no rows.
        let with = |output: Output| Program::new(&self.mapping.without_steps(output));
        let program = Arc::new(match self.mapping.output.format {
            _ if self.mapping.has_steps() => with(Output::default()),
            Format::Xlsx => with(Output { workbook: Default::default(), ..self.mapping.output.clone() }),
            Format::Fixed => with(self.mapping.output.clone()).or_else(|_| with(Output::default())),
            _ => with(self.mapping.output.clone()),
        }?);
        self.tables =
            self.mapping.tables().into_iter().map(|name| Table::flat(&self.mapping, name)).collect::<Result<_, _>>()?;
        self.check = Some(Check::new(program, &self.mapping, &self.name));
        Ok(())
    }

    pub fn step(&mut self) -> PreviewStep {
        if let Some(reply) = self.replies.pop_front() {
            return PreviewStep::Reply(Box::new(Envelope { revision: self.revision, reply }));
        }
        match self.work() {
            Ok(true) => PreviewStep::Working,
            Ok(false) => PreviewStep::Idle,
            Err(Want { offset, len }) => PreviewStep::Need { offset, len },
        }
    }

    /// Gives one task or one pass a turn, and says whether any had work to do.
    fn work(&mut self) -> Result<bool, Want> {
        let unsampled = self.unsampled.front().map(|range| Want { offset: range.start, len: range.end - range.start });
        // Every task needs the file's head.
        if let Some(want) = unsampled
            && want.offset == 0
        {
            return Err(want);
        }
        let context =
            Context { mapping: &self.mapping, sample: &self.sample, blocks: &self.blocks, stretches: &self.stretches };
        let (mut awaits_index, mut awaits_check) = (false, false);
        for place in 0..self.tasks.len() {
            if let Some(want) = unsampled
                && self.tasks[place].1.needs_sample()
            {
                return Err(want);
            }
            let turn = match (&mut self.tasks[place].1, &self.index, &self.check) {
                (Task::Expect(before), ..) => {
                    let edited = Mapping { expect: (**before).clone(), ..self.mapping.clone() };
                    Turn::Answers(Reply::Expects(expectation(&edited, &self.sample)))
                }
                (Task::Advice(request), ..) => Turn::Answers(advice::answer(request, &context)),
                (Task::Output(task), ..) => task.step(&context),
                (Task::Lines(task), Some(index), _) => task.step(index, &context),
                (Task::Rows(task), Some(index), Some(check)) => task.step(index, check, &self.tables, &context),
                (Task::Distribution(task), _, Some(check)) if !self.resting && check.is_done() => {
                    task.step(check, &context)
                }
                // The mapping does not compile, and its reply has said so; or it is not the task's time.
                _ => continue,
            };
            match turn {
                Turn::Answers(reply) => {
                    self.tasks.remove(place);
                    if let Reply::Expects(expect) = &reply {
                        self.expect(expect);
                    }
                    self.replies.push_back(reply);
                    return Ok(true);
                }
                Turn::Wants(want) => return Err(want),
                Turn::Working => return Ok(true),
                Turn::AwaitsIndex => awaits_index = true,
                Turn::AwaitsCheck => awaits_check = true,
            }
        }

        if let Some(want) = unsampled {
            return Err(want);
        }
        let index = self.index.as_mut().filter(|index| !index.is_done() && (awaits_index || !self.resting));
        let check = self.check.as_mut().filter(|check| !check.is_done() && (awaits_check || !self.resting));
        let is_due = |reported: Option<u64>, offset: u64| {
            offset > 0 && reported.is_none_or(|reported| offset.abs_diff(reported) >= REPORT_EVERY)
        };
        self.index_goes_next = awaits_index || !self.index_goes_next;
        match (index, check) {
            (Some(index), check) if self.index_goes_next || check.is_none() => {
                index.step(&self.blocks)?;
                if index.is_done() || is_due(self.index_reported, index.frontier().offset) {
                    self.index_reported = Some(index.frontier().offset);
                    self.replies.push_back(Reply::Extent(index.extent(self.blocks.size)));
                }
            }
            (_, Some(check)) => {
                check.step(&context)?;
                if check.is_done() || (check.has_findings() && is_due(self.check_reported, check.bytes_read())) {
                    self.check_reported = Some(check.bytes_read());
                    self.replies.push_back(Reply::Checked(check.report(&self.mapping)));
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
