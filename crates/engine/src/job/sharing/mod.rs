//! Several readers for one job, with the same result as one.
//!
//! [`Job::reading`] gives a [`Reading`], which cuts the main input into [`Pieces`]. The host hands these to
//! [`PieceReader`]s, on any threads, and gives the [`Portion`]s that they yield to a [`Joiner`] in the pieces'
//! order. A reader cannot know its first line's number, so the job corrects the numbers as the portions come.
//!
//! Where lines depend on those above, as in a report, a reader starts from a guess, which the joiner checks.

mod joiner;
mod part;
mod pieces;
mod reader;

use std::collections::VecDeque;
use std::sync::Arc;

use fanfold_core::{Batch, Patience, Program, RecordCheckpoint};
use fanfold_formats::Helpers;
use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Reject, Summary};

pub use joiner::Joiner;
pub use part::Part;
pub use pieces::{Piece, Pieces};
pub use reader::PieceReader;

use super::{Covering, Job};

/// The host's way into the job's files, which must be ordinary ones.
pub trait Bytes {
    fn size(&mut self, file: usize) -> Result<u64, Diagnostic>;

    /// Reads from an offset, and gives the number of bytes: 0 at the end only.
    fn read_at(&mut self, file: usize, offset: u64, buffer: &mut [u8]) -> Result<usize, Diagnostic>;
}

/// All that a reader needs to know of a job.
pub struct Reading {
    /// The places of the main input's files among the job's.
    files: Vec<usize>,
    names: Vec<String>,
    mapping: Mapping,
    program: Arc<Program>,
    patience: Patience,
    keep_going: bool,
    lists_rejects: bool,
    /// If readers write their own rows: what each output file holds.
    contents: Option<Vec<Option<String>>>,
    /// If only a part is wanted. Its lines' numbers are then byte offsets.
    part: Option<Part>,
}

/// What some lines of a piece came to. One that the job has accepted can be given to a reader to fill again.
#[derive(Default)]
pub struct Portion {
    file: usize,
    summary: Summary,
    rejects: Vec<Reject>,
    /// The rows, as each output file has them; or else in batches.
    texts: Vec<Vec<u8>>,
    batches: VecDeque<Box<Batch>>,
    /// Those that the job has taken, whose memory is used again.
    spent: VecDeque<Box<Batch>>,
    guess: Option<Box<joiner::Guess>>,
    /// The state in which it ends its piece, if the next one depends on that.
    seam: Option<Box<RecordCheckpoint>>,
    /// By how much the numbers of later pieces' lines are too low on account of this one.
    numbers_used: u64,
    failure: Option<Diagnostic>,
    ends_file: bool,
    /// Bytes of the file that it took.
    bytes_read: u64,
    pub ends_piece: bool,
}

#[derive(Default)]
pub(super) struct Sharing {
    /// What the line numbers of the piece in hand lack.
    lag: u64,
}

impl Reading {
    pub fn files(&self) -> &[usize] {
        &self.files
    }
}

impl Job {
    /// Before the first step: how other readers could read the main input, if they can.
    pub fn reading(&self) -> Option<Reading> {
        let main = self.inputs.last()?;
        // A digest or a title needs each file's bytes in order, and a limit needs the rows before.
        let is_serial = self.digest.is_some()
            || self.covering.as_ref().is_some_and(Covering::needs_text)
            || self.glimpse.is_some()
            || main.mapping.input.max_rows.is_some();
        let open = self.file.iter().filter(|_| self.inputs.len() == 1).map(|file| file.number);
        // The lines that are left out are listed from the batches.
        let lists_lines = self.left_out.is_some() && main.mapping.input.leaves_lines_out();
        let writes = self.steps.is_none() && self.files.are_joinable() && !lists_lines;
        (!is_serial).then(|| Reading {
            files: open.chain(main.unopened.iter().copied()).collect(),
            names: self.names.clone(),
            mapping: main.mapping.clone(),
            program: main.program.clone(),
            patience: main.patience(self.options.keep_going),
            keep_going: self.options.keep_going,
            lists_rejects: self.lists_rejects(),
            contents: writes.then(|| self.files.contents().into()),
            part: None,
        })
    }

    /// From now on, a need of one of the [reading](Self::reading)'s files is met with [`accept`](Self::accept).
    pub fn share(&mut self) {
        self.sharing = Some(Sharing::default());
    }

    /// Lets the writers share out their own work.
    pub fn take_helpers(&mut self, helpers: Helpers) {
        self.files.take_helpers(helpers);
    }

    /// Takes the next portion; or of a guessed piece, which has several batches, one more.
    pub fn accept(&mut self, portion: &mut Portion) -> Result<(), Diagnostic> {
        let sharing = self.sharing.as_mut().expect("the job is shared");
        let lag = sharing.lag;
        sharing.lag = if portion.ends_file { 0 } else { lag + portion.numbers_used };
        let catch_up = |why: &mut Diagnostic| why.place.line = why.place.line.map(|line| line + lag);
        if let Some(mut failure) = portion.failure.take() {
            catch_up(&mut failure);
            return Err(failure);
        }
        portion.rejects.iter_mut().for_each(|reject| catch_up(&mut reject.why));
        let mut batch = portion.batches.pop_front();
        batch.iter_mut().flat_map(|batch| &mut batch.lines).for_each(|line| line.number += lag);

        self.inputs[self.current].account.summary.add(&std::mem::take(&mut portion.summary));
        self.bytes_fed += std::mem::take(&mut portion.bytes_read);
        self.pass_on(batch.as_deref_mut(), std::mem::take(&mut portion.rejects), portion.file)?;
        portion.spent.extend(batch);
        if !portion.texts.is_empty() {
            self.files.append(&mut portion.texts, &mut self.scratch)?;
        }
        if portion.ends_file {
            self.close_file();
        }
        Ok(())
    }
}
