//! Batches that wait for a later line: a part that adds to their rows, or a total that proves them.
//!
//! Rows are given in order, so all later batches wait too. Past the budget, the oldest go to [`Scratch`]. An amendment
//! to one of those is kept, and applied when the batch comes back.

use std::collections::VecDeque;

use fanfold_protocol::{Diagnostic, DiagnosticKind};

use crate::batch::{Amendment, Batch};
use crate::scratch::{Extent, Scratch};

/// Lines for which a preview waits.
const NEAR: u64 = 2000;

/// What rows wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitFor {
    /// Their parts and their totals: every row that comes out is final.
    Everything,
    /// Their parts only. Enough for a job that any reject will fail.
    Parts,
    /// Whatever comes within a few pages. What comes later is kept as [`Amendment`]s, which make a
    /// second reading exact with no waiting.
    NearLines,
}

/// The first line that something is still awaited for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Awaited {
    pub parts: Option<u64>,
    pub totals: Option<u64>,
}

#[derive(Debug)]
pub struct WaitingBatches {
    wait_for: WaitFor,
    /// The oldest batches, each with the index after its last line.
    spilled: VecDeque<(Extent, u64)>,
    in_memory: VecDeque<Batch>,
    /// Amendments to batches that were not in memory, in the order made.
    pub far: Vec<Amendment>,
}

impl WaitingBatches {
    pub fn new(wait_for: WaitFor) -> Self {
        Self { wait_for, spilled: VecDeque::new(), in_memory: VecDeque::new(), far: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.spilled.is_empty() && self.in_memory.is_empty()
    }

    pub fn push(&mut self, batch: Batch, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.in_memory.push_back(batch);
        let mut size: usize = self.in_memory.iter().map(Batch::size).sum();
        while size > scratch.budget()
            && self.in_memory.len() > 1
            && let Some(oldest) = self.in_memory.pop_front()
        {
            let bytes = postcard::to_allocvec(&oldest).map_err(damaged)?;
            self.spilled.push_back((scratch.put(&bytes)?, oldest.end()));
            size -= oldest.size();
        }
        Ok(())
    }

    pub fn amend(&mut self, amendment: Amendment) {
        let start = amendment.lines.start;
        self.in_memory
            .iter_mut()
            .rev()
            .take_while(|batch| batch.end() > start)
            .for_each(|batch| batch.amend(&amendment));
        let is_far = match self.wait_for {
            WaitFor::NearLines => amendment.lines.end - start >= NEAR && !self.knows(&amendment),
            _ => self.spilled.back().is_some_and(|(_, end)| *end > start),
        };
        if is_far {
            self.far.push(amendment);
        }
    }

    fn knows(&self, amendment: &Amendment) -> bool {
        self.far.iter().any(|known| known.lines.start == amendment.lines.start && known.change == amendment.change)
    }

    /// The oldest batch, if it need wait no longer. `now` is the index of the next line.
    pub fn release(&mut self, awaited: Awaited, now: u64, scratch: &mut Scratch) -> Result<Option<Batch>, Diagnostic> {
        let Some(end) = self.spilled.front().map(|(_, end)| *end).or(self.in_memory.front().map(Batch::end)) else {
            return Ok(None);
        };
        let waits_for = |line: Option<u64>| line.is_some_and(|line| line < end);
        let waits = match self.wait_for {
            WaitFor::Everything => waits_for(awaited.parts) || waits_for(awaited.totals),
            WaitFor::Parts => waits_for(awaited.parts),
            WaitFor::NearLines => (waits_for(awaited.parts) || waits_for(awaited.totals)) && now < end + NEAR,
        };
        if waits {
            return Ok(None);
        }
        let mut batch = match self.spilled.pop_front() {
            Some((extent, _)) => postcard::from_bytes(&scratch.take(extent)?).map_err(damaged)?,
            None => self.in_memory.pop_front().unwrap_or_default(),
        };
        self.far.iter().for_each(|amendment| batch.amend(amendment));
        if self.wait_for != WaitFor::NearLines {
            self.far.retain(|amendment| amendment.lines.end > end);
        }
        Ok(Some(batch))
    }
}

fn damaged(error: postcard::Error) -> Diagnostic {
    Diagnostic::new(DiagnosticKind::Host, format!("temporary storage is damaged: {error}"))
}
