//! What a reader hands to the job.

use std::collections::VecDeque;
use std::sync::Arc;

use fanfold_core::{Batch, GuessedPiece, RecordCheckpoint};
use fanfold_protocol::{Diagnostic, Reject, Summary};

use super::pieces::Piece;

/// A guessed piece is one portion, and is given up if that outgrows this.
const GUESSED_BYTES: usize = 64 << 20;

/// What some lines of a piece came to. One that the job has accepted can be given to a reader to fill again.
#[derive(Default)]
pub struct Portion {
    pub(super) file: usize,
    pub(super) summary: Summary,
    pub(super) rejects: Vec<Reject>,
    /// The rows, as each output file has them; or else in batches.
    pub(super) texts: Vec<Vec<u8>>,
    pub(super) batches: VecDeque<Box<Batch>>,
    /// Those that the job has taken, whose memory is used again.
    pub(super) spent: VecDeque<Box<Batch>>,
    pub(super) guess: Option<Box<Unconfirmed>>,
    /// The state in which it ends its piece, if the next one depends on that.
    pub(super) seam: Option<Box<RecordCheckpoint>>,
    /// By how much the numbers of later pieces' lines are too low on account of this one.
    pub(super) numbers_used: u64,
    pub(super) failure: Option<Diagnostic>,
    pub(super) ends_file: bool,
    /// Bytes of the file that it took.
    pub(super) bytes_read: u64,
    pub ends_piece: bool,
}

impl Portion {
    /// Whether it was read from a guess that its reader has given up.
    pub(super) fn has_given_up(&self) -> bool {
        self.guess.as_ref().is_some_and(|guess| guess.read.is_none())
    }
}

/// What a portion has if it is a whole piece that was read from a guess.
pub(super) struct Unconfirmed {
    pub head: Arc<RecordCheckpoint>,
    pub piece: Piece,
    /// None if the reader gave up.
    pub read: Option<GuessedPiece>,
}

impl Unconfirmed {
    /// A reject's numbers and its reason may be of the guess's making, so it ends the guess.
    pub fn add(&mut self, batch: &Batch, has_failed: bool, bytes_held: usize) {
        if has_failed || batch.has_rejects() || bytes_held > GUESSED_BYTES {
            self.read = None;
        }
        if let Some(read) = &mut self.read {
            read.add(batch);
        }
    }
}
