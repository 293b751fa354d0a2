//! Reads the rows of one file, a batch at a time.

use std::sync::Arc;

use fanfold_protocol::{Code, Diagnostic, Reject};

use super::assemble::{Assembler, Buffers};
use super::odd_rows::{self, End};
use super::state::State;
use super::usual::{Usual, unexpected};
use super::waiting::{Awaited, WaitFor, WaitingBatches};
use super::window::Window;
use crate::batch::{Amendment, Batch};
use crate::fault::Fault;
use crate::layout::Layout;
use crate::lines::{LineCheckpoint, LineReader, Next};
use crate::program::Program;
use crate::scratch::Scratch;

/// A batch is full at this size, which keeps it in the processor's cache.
const BATCH_BYTES: usize = 384 << 10;

/// A place between two batches.
#[derive(Clone, Debug)]
pub struct RecordCheckpoint {
    pub(super) lines: LineCheckpoint,
    pub(super) window: Window,
    pub(super) state: State,
}

impl RecordCheckpoint {
    /// The index of the first line that a reader starting here will give.
    pub fn index(&self) -> u64 {
        self.state.batch.first
    }

    /// Where in the file such a reader wants its first bytes.
    pub fn offset(&self) -> u64 {
        self.lines.offset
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
    waiting: WaitingBatches,
    first_reject: Option<Reject>,
    /// Why no more lines can be read. The lines before it are given first.
    failure: Option<Diagnostic>,
    ended: bool,
    /// The offset past which a batch is to end, and then the checkpoint there.
    seam_offset: u64,
    seam: Option<Box<RecordCheckpoint>>,
    spare_batch: Option<Batch>,
    buffers: Buffers,
}

impl RecordReader {
    pub fn new(program: Arc<Program>, file: &str, wait_for: WaitFor) -> Self {
        let start = program.lines.checkpoint();
        Self::starting_at(program, file, wait_for, start)
    }

    /// Starts with no record open, which in mid-file is right only for a stateless program.
    pub fn starting_at(program: Arc<Program>, file: &str, wait_for: WaitFor, lines: LineCheckpoint) -> Self {
        let state = State::new(&program, lines.index);
        let window = Window::new(&program);
        Self::resume(program, file, wait_for, RecordCheckpoint { lines, window, state })
    }

    pub fn resume(program: Arc<Program>, file: &str, wait_for: WaitFor, checkpoint: RecordCheckpoint) -> Self {
        Self {
            file: file.into(),
            lines: program.lines.resume(checkpoint.lines),
            window: checkpoint.window,
            state: checkpoint.state,
            waiting: WaitingBatches::new(wait_for),
            first_reject: None,
            failure: None,
            ended: false,
            seam_offset: u64::MAX,
            seam: None,
            spare_batch: None,
            buffers: Buffers::default(),
            program,
        }
    }

    /// Starts at a cut in the middle of a page. See [`Program::why_uncuttable`].
    pub fn after_cut(program: Arc<Program>, file: &str, wait_for: WaitFor, lines: LineCheckpoint) -> Self {
        let mut reader = Self::starting_at(program, file, wait_for, lines);
        reader.window.begin_page();
        reader
    }

    /// Takes over the memory of a reader of the same program that has done its work.
    pub fn reuse(&mut self, mut spent: Self) {
        if self.state.batch.rows.is_empty() {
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

    /// Ends a batch as soon as the lines up to an offset have been in view, for another reader to go on from there.
    pub fn make_seam_at(&mut self, offset: u64) {
        self.seam_offset = offset;
    }

    /// That place, once it is reached. The batches before it may still wait for later lines.
    pub fn take_seam(&mut self) -> Option<Box<RecordCheckpoint>> {
        self.seam.take()
    }

    pub fn lines(&mut self) -> &mut LineReader {
        &mut self.lines
    }

    /// The first reject found that does not follow from another. Its batch may not be out yet.
    pub fn first_reject(&self) -> Option<&Reject> {
        self.first_reject.as_ref()
    }

    /// Under [`WaitFor::NearLines`]: what came too late for the batches that it concerns.
    pub fn far_amendments(&self) -> &[Amendment] {
        &self.waiting.far
    }

    /// Makes the far amendments of an earlier reading known in advance.
    pub fn amend_in_advance(&mut self, amendments: Vec<Amendment>) {
        self.waiting.far = amendments;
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
            debug_assert!(self.waiting.is_empty());
            return self.failure.clone().map_or(Ok(Yield::End), Err);
        }
        let mut assembler = Assembler {
            program: &self.program,
            file: &self.file,
            window: &mut self.window,
            state: &mut self.state,
            waiting: &mut self.waiting,
            first_reject: &mut self.first_reject,
            buffers: &mut self.buffers,
        };
        let (mut end, mut is_at_seam) = (End::Later, false);
        loop {
            let fullness =
                if assembler.state.batch.lines.is_empty() { 0 } else { assembler.state.batch.size() / BATCH_BYTES };
            let may_run = fullness == 0 && assembler.state.heading_check.is_settled && !self.program.keeps_sources;
            if may_run && self.program.is_stateless() && assembler.take_run(&mut self.lines) {
                continue;
            }
            let is_stuck = assembler.state.header.has_given_up() || assembler.state.heading_check.refusal.is_some();
            match assembler.window.fill(&mut self.lines, &self.program) {
                // The batch that ends the file is to have its last row, so blank lines do not start another.
                Ok(Next::Line) if fullness > usize::from(assembler.window.at(0).line.is_blank()) && !is_stuck => break,
                Ok(Next::Line) if !is_stuck => {
                    assembler.take_line();
                    if self.lines.offset() >= self.seam_offset {
                        (is_at_seam, self.seam_offset) = (true, u64::MAX);
                        break;
                    }
                }
                Ok(Next::NeedBytes) if !is_stuck => return Ok(Yield::NeedBytes),
                Ok(_) => {
                    let is_at_end = self.lines.reads_to_end() && self.failure.is_none() && !is_stuck;
                    let refusal =
                        assembler.state.heading_check.refusal.clone().or_else(|| assembler.state.header.failure());
                    let refusal = refusal.or_else(|| assembler.window.view.failure());
                    let refusal = refusal.or_else(|| assembler.failure_for_no_rows());
                    let refusal = refusal.or_else(|| assembler.failure_for_no_content().filter(|_| is_at_end));
                    self.failure = self.failure.take().or(refusal.map(|error| error.in_file(&self.file)));
                    assembler.end_file(self.failure.is_none());
                    if is_at_end {
                        end = if self.lines.checkpoint().lacks_line_end { End::InLine } else { End::AfterLine };
                    }
                    self.ended = true;
                    break;
                }
                Err(error) => {
                    self.failure = Some(error.in_file(&self.file));
                    assembler.window.end(&self.program);
                }
            }
        }
        self.judge_rows(end);
        let sealed = self.state.seal(&self.program, self.spare_batch.take().unwrap_or_default());
        self.waiting.push(sealed, scratch)?;
        if is_at_seam {
            self.seam = self.checkpoint().map(Box::new);
        }
        Ok(self.release(scratch)?.unwrap_or(Yield::Working))
    }

    /// Holds the rows of the full batch against what the mapping expects, and against the file's first rows.
    fn judge_rows(&mut self, end: End) {
        let (program, State { batch, usual, .. }) = (&*self.program, &mut self.state);
        if batch.first == 0 {
            *usual = Some(Arc::new(Usual::new(batch, program)));
            if let Some(refusal) = unexpected(batch, program).filter(|_| self.failure.is_none()) {
                (self.failure, self.ended) = (Some(refusal.in_file(&self.file)), true);
            }
        }
        let odd = usual.as_ref().map_or(Vec::new(), |usual| odd_rows::find(batch, usual, end, program));
        for (place, cause) in odd {
            batch.reject_line(place, Fault::new(cause));
            if self.first_reject.as_ref().is_none_or(|first| batch.lines[place].number < first.line()) {
                self.first_reject = batch.reject(place, program, &self.file);
            }
        }
        // Another file's lines would only hide what is wrong.
        if self.failure.as_ref().is_some_and(|failure| failure.code == Code::OtherFile) && batch.first == 0 {
            self.first_reject = None;
        }
    }

    /// What the file's first rows have in common, once their batch is full.
    pub fn usual(&self) -> Option<Arc<Usual>> {
        self.state.usual.clone()
    }

    /// Tells that to a reader that starts in mid-file.
    pub fn knowing(mut self, usual: Option<Arc<Usual>>) -> Self {
        self.state.usual = usual;
        self
    }

    fn release(&mut self, scratch: &mut Scratch) -> Result<Option<Yield>, Diagnostic> {
        let awaited = if self.ended { Awaited::default() } else { self.state.awaited(&self.program) };
        let Some(mut batch) = self.waiting.release(awaited, self.state.batch.end(), scratch)? else { return Ok(None) };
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
