//! Reads the rows of one file, a batch at a time.

use std::sync::Arc;

use fanfold_protocol::{Diagnostic, Reject};

use super::assemble::{Assembler, Buffers};
use super::hold::{Awaited, Hold, Patience};
use super::state::State;
use super::window::Window;
use crate::batch::{Amendment, Batch};
use crate::layout::Layout;
use crate::lines::{LineCheckpoint, LineReader, Next};
use crate::program::Program;
use crate::scratch::Scratch;

/// A batch is full at this size, which keeps it in the processor's cache.
const BATCH_BYTES: usize = 384 << 10;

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
    failure: Option<Diagnostic>,
    ended: bool,
    spare_batch: Option<Batch>,
    buffers: Buffers,
}

impl RecordReader {
    pub fn new(program: Arc<Program>, file: &str, patience: Patience) -> Self {
        let start = program.lines.checkpoint();
        Self::starting_at(program, file, patience, start)
    }

    /// Starts with no record open, which in mid-file is right only for a stateless program.
    pub fn starting_at(program: Arc<Program>, file: &str, patience: Patience, lines: LineCheckpoint) -> Self {
        let state = State::new(&program, lines.index);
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
            buffers: Buffers::default(),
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
            spent.state.batch.reset(&self.program.widths, self.state.batch.first);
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
    pub fn next(&mut self, scratch: &mut Scratch) -> Result<Yield, Diagnostic> {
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
                    let unfound = assembler.window.view.failure().or(assembler.state.columns.failure());
                    let unfound = unfound.or_else(|| assembler.failure_for_no_rows());
                    self.failure = self.failure.take().or(unfound.map(|error| error.in_file(&self.file)));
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

    fn release(&mut self, scratch: &mut Scratch) -> Result<Option<Yield>, Diagnostic> {
        let awaited = if self.ended { Awaited::default() } else { self.state.awaited(&self.program) };
        let Some(mut batch) = self.hold.release(awaited, self.state.batch.end(), scratch)? else { return Ok(None) };
        // Only now are the rows' values final.
        if let Some(Layout::Fields(layout)) = &self.program.layout
            && let Some(unfit) = layout.write(&mut batch)
            && self.first_reject.as_ref().is_none_or(|first| batch.lines[unfit].number < first.line())
        {
            self.first_reject = batch.reject(unfit, &self.program, &self.file);
        }
        Ok(Some(Yield::Batch(Box::new(batch))))
    }
}
