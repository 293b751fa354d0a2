//! Lines to rows: matching, nesting, totals, and the waiting that they need.

mod assemble;
mod cells;
mod classify;
mod hold;
mod occurrences;
mod run;
mod totals;
mod values;
mod window;

use std::sync::Arc;

use fanfold_mapping::{Role, limits};
use fanfold_protocol::{Error, Reject};

pub use hold::Patience;

use crate::batch::{Amendment, Batch, NONE};
use crate::checks::CheckProgram;
use crate::layout::Layout;
use crate::lines::{LineCheckpoint, LineReader, Next};
use crate::program::Program;
use crate::scratch::Scratch;
use crate::value::Decimal;
use assemble::Assembler;
use hold::{Awaited, Hold};
use totals::Tally;
use values::Filled;
use window::Window;

/// A batch is full at this size, which keeps it in the processor's cache.
const BATCH_BYTES: usize = 384 << 10;

/// A record whose children may still come.
#[derive(Clone, Debug, Default)]
struct Open {
    kind: usize,
    /// Its row in the batch being filled.
    row: u32,
    index: u64,
    number: u64,
    /// The number of the line for which it is rejected.
    rejected: Option<u64>,
    /// Whether a part has added to it since its own batch was sealed.
    changed_late: bool,
    /// Roughly the bytes that it and its ancestors add to each row under it.
    weight: usize,
    /// For a keyed record: its own values as first printed.
    printed: Vec<Vec<u8>>,
}

/// The page record in force, for one kind.
#[derive(Clone, Copy, Debug)]
struct PageRecord {
    row: u32,
    page: u64,
    rejected: Option<u64>,
}

/// All that earlier lines mean for later ones.
#[derive(Clone, Debug)]
struct State {
    open: Vec<Open>,
    pages: Vec<PageRecord>,
    tallies: Vec<Tally>,
    /// The sums as they were when each open record, by depth, and then each check's unproven rows began.
    marks: Vec<Vec<Decimal>>,
    fills: Vec<Filled>,
    /// Lines that kinds have taken, for `count(*)`.
    taken: u64,
    /// The line that nothing took, if no data record has come since.
    stray: Option<u64>,
    last_number: u64,
    /// The index of the latest line that started a data record.
    last_row: u64,
    /// By kind: whether a group has ended with nothing under its heading, which shows that it needs no total then.
    goes_without_total: Vec<bool>,
    columns: cells::Columns,
    batch: Batch,
}

/// A place between two batches.
#[derive(Clone, Debug)]
pub struct RecordCheckpoint {
    lines: LineCheckpoint,
    window: Window,
    state: State,
}

impl RecordCheckpoint {
    /// The index of the first line that a reader starting here will give.
    pub fn index(&self) -> u64 {
        self.state.batch.first
    }
}

pub enum Yield {
    Batch(Box<Batch>),
    /// Lines were read, and their rows must wait.
    Working,
    NeedBytes,
    End,
}

/// Reads one file's rows. It is fed through [`lines`](Self::lines).
pub struct RecordReader {
    program: Arc<Program>,
    file: String,
    lines: LineReader,
    window: Window,
    state: State,
    hold: Hold,
    first_reject: Option<Reject>,
    /// Why no more lines can be read. The lines before it are given first.
    failure: Option<Error>,
    ended: bool,
    spare_batch: Option<Batch>,
    buffers: assemble::Buffers,
}

impl RecordReader {
    pub fn new(program: Arc<Program>, file: &str, patience: Patience) -> Self {
        let start = program.lines.checkpoint();
        Self::starting_at(program, file, patience, start)
    }

    /// Starts with no record open, which in mid-file is right only for a stateless program.
    pub fn starting_at(program: Arc<Program>, file: &str, patience: Patience, lines: LineCheckpoint) -> Self {
        let mut state = State {
            open: Vec::new(),
            pages: vec![PageRecord { row: NONE, page: 0, rejected: None }; program.page_kinds.len()],
            tallies: vec![Tally::default(); program.checks.len()],
            marks: vec![Vec::new(); limits::DEPTH + program.checks.len()],
            fills: vec![Filled::default(); program.fills],
            taken: 0,
            stray: None,
            last_number: 0,
            last_row: 0,
            goes_without_total: vec![false; program.kinds.len()],
            columns: cells::Columns::new(&program),
            batch: Batch::default(),
        };
        state.batch.reset(&program, lines.index);
        state.list_pages();
        let window = Window::new(&program);
        Self::resume(program, file, patience, RecordCheckpoint { lines, window, state })
    }

    pub fn resume(program: Arc<Program>, file: &str, patience: Patience, checkpoint: RecordCheckpoint) -> Self {
        Self {
            file: file.into(),
            lines: program.lines.resume(checkpoint.lines),
            window: checkpoint.window,
            state: checkpoint.state,
            hold: Hold::new(patience),
            first_reject: None,
            failure: None,
            ended: false,
            spare_batch: None,
            buffers: assemble::Buffers::default(),
            program,
        }
    }

    /// Starts at a cut in the middle of a page. See [`Program::why_uncuttable`].
    pub fn after_cut(program: Arc<Program>, file: &str, patience: Patience, lines: LineCheckpoint) -> Self {
        let mut reader = Self::starting_at(program, file, patience, lines);
        reader.window.begin_page();
        reader
    }

    /// Takes over the memory of a reader of the same program that has done its work.
    pub fn reuse(&mut self, mut spent: Self) {
        if self.state.batch.rows.is_empty() && spent.ended {
            spent.state.batch.reset(&self.program, self.state.batch.first);
            self.state.batch = spent.state.batch;
            self.state.list_pages();
        }
        self.lines.reuse(spent.lines);
        (self.buffers, self.spare_batch) = (spent.buffers, spent.spare_batch);
    }

    /// Where the reader stands, if that is between two batches.
    pub fn checkpoint(&self) -> Option<RecordCheckpoint> {
        let clean = self.state.batch.lines.is_empty() && self.failure.is_none() && !self.ended;
        clean.then(|| RecordCheckpoint {
            lines: self.lines.checkpoint(),
            window: self.window.clone(),
            state: self.state.clone(),
        })
    }

    pub fn lines(&mut self) -> &mut LineReader {
        &mut self.lines
    }

    /// The first reject found that does not follow from another. Its batch may not be out yet.
    pub fn first_reject(&self) -> Option<&Reject> {
        self.first_reject.as_ref()
    }

    /// Under [`Patience::NearLines`]: what came too late for the batches that it concerns.
    pub fn far_amendments(&self) -> &[Amendment] {
        &self.hold.far
    }

    /// Makes the far amendments of an earlier reading known in advance.
    pub fn foretell(&mut self, amendments: Vec<Amendment>) {
        self.hold.far = amendments;
    }

    /// Gives a batch's memory back for use again.
    pub fn recycle(&mut self, batch: Batch) {
        self.spare_batch = Some(batch);
    }

    /// Does at most one batch's work.
    pub fn next(&mut self, scratch: &mut Scratch) -> Result<Yield, Error> {
        if let Some(batch) = self.release(scratch)? {
            return Ok(batch);
        }
        if self.ended {
            debug_assert!(self.hold.is_empty());
            return self.failure.clone().map_or(Ok(Yield::End), Err);
        }
        let mut assembler = Assembler {
            program: &self.program,
            file: &self.file,
            window: &mut self.window,
            state: &mut self.state,
            hold: &mut self.hold,
            first_reject: &mut self.first_reject,
            buffers: &mut self.buffers,
        };
        while assembler.state.batch.size() < BATCH_BYTES || assembler.state.batch.lines.is_empty() {
            if self.program.is_stateless() && !self.program.keeps_sources && assembler.take_run(&mut self.lines) {
                continue;
            }
            match assembler.window.fill(&mut self.lines, &self.program) {
                Ok(Next::Line) if !assembler.state.columns.is_hopeless() => assembler.take_line(),
                Ok(Next::NeedBytes) => return Ok(Yield::NeedBytes),
                Ok(Next::Line | Next::End) => {
                    let no_header = assembler.state.columns.failure().map(|error| error.in_file(&self.file));
                    self.failure = self.failure.take().or(no_header);
                    assembler.end_file(self.failure.is_none());
                    self.ended = true;
                    break;
                }
                Err(error) => {
                    self.failure = Some(error.in_file(&self.file));
                    assembler.window.end(&self.program);
                }
            }
        }
        let sealed = self.state.seal(&self.program, self.spare_batch.take().unwrap_or_default());
        self.hold.push(sealed, scratch)?;
        Ok(self.release(scratch)?.unwrap_or(Yield::Working))
    }

    fn release(&mut self, scratch: &mut Scratch) -> Result<Option<Yield>, Error> {
        let awaited = if self.ended { Awaited::default() } else { self.state.awaited(&self.program) };
        let Some(mut batch) = self.hold.release(awaited, self.state.batch.end(), scratch)? else { return Ok(None) };
        // Only now are the rows' values final.
        if let Some(Layout::Fields(layout)) = &self.program.layout
            && let Some(unfit) = layout.write(&mut batch)
            && self.first_reject.as_ref().is_none_or(|first| batch.lines[unfit].number < first.line)
        {
            self.first_reject = batch.reject(unfit, &self.program, &self.file);
        }
        Ok(Some(Yield::Batch(Box::new(batch))))
    }
}

impl State {
    fn awaited(&self, program: &Program) -> Awaited {
        let first_open =
            |wanted: &dyn Fn(usize) -> bool| self.open.iter().find(|open| wanted(open.kind)).map(|open| open.index);
        let heading =
            first_open(&|kind| program.kinds[kind].prints.iter().any(|&check| program.checks[check].on_heading));
        let headings = heading.into_iter().chain(self.bare_heading(program).map(|(open, _)| open.index));
        Awaited {
            parts: first_open(&|kind| program.kinds[kind].has_parts),
            totals: self
                .tallies
                .iter()
                .filter_map(|tally| tally.unproven)
                .map(|(index, _)| index)
                .chain(headings)
                .min(),
        }
    }

    /// The open record that has nothing under it yet, and a total that it needs.
    fn bare_heading<'a>(&self, program: &'a Program) -> Option<(&Open, &'a CheckProgram)> {
        let is_bare = |open: &&Open| open.index == self.last_row && !self.goes_without_total[open.kind];
        let open = self.open.last().filter(is_bare).filter(|open| open.rejected.is_none())?;
        let mut checks = program.kinds[open.kind].scopes.iter().map(|&check| &program.checks[check]);
        let has_own_row = |kind: usize| program.kinds[kind].role == Role::Data && program.kinds[kind].host == kind;
        Some((open, checks.find(|check| check.required && has_own_row(check.kind))?))
    }

    /// Notes the page records that rows will join from here on.
    fn list_pages(&mut self) {
        self.batch.page_rows.extend(self.pages.iter().map(|page| page.row));
    }

    /// Where the latest list of page records starts.
    #[inline]
    fn page_list(&self) -> u32 {
        (self.batch.page_rows.len() - self.pages.len()) as u32
    }

    /// Gives the full batch, and starts `next` with a copy of each record that is still in force.
    fn seal(&mut self, program: &Program, mut next: Batch) -> Batch {
        next.reset(program, self.batch.end());
        let mut sealed = std::mem::replace(&mut self.batch, next);
        let mut copy = |row: u32, parent: u32| {
            let Some(&source) = sealed.rows.get(row as usize) else { return NONE };
            let kind = usize::from(source.kind);
            for column in 0..program.kinds[kind].columns.len() {
                let value = self.batch.append(sealed.bytes(row, column));
                self.batch.columns[kind][column].push(value);
            }
            self.batch.add_row(kind, source.index, parent, 0)
        };
        for page in &mut self.pages {
            page.row = copy(page.row, NONE);
        }
        let mut parent = NONE;
        for open in &mut self.open {
            open.row = copy(open.row, parent);
            parent = open.row;
        }
        self.list_pages();
        sealed.pad();
        sealed
    }
}
