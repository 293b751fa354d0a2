//! The job's side of several readers: it checks each guessed piece, and reads it again if the guess was wrong.

use fanfold_core::{RecordCheckpoint, Scratch};
use fanfold_protocol::Diagnostic;

use super::bytes::Bytes;
use super::pieces::{Piece, Start};
use super::portion::{Portion, Unconfirmed};
use super::reader::PieceReader;
use super::reading::Reading;
use crate::job::Job;

/// After so many wrong guesses in a row, the rest of the file is read as one piece.
const MISSES: u32 = 4;

pub struct Joiner<'a> {
    reading: &'a Reading,
    own: PieceReader<'a>,
    is_reading: bool,
    portion: Portion,
    /// Where the last piece has truly ended.
    seam: Option<Box<RecordCheckpoint>>,
    misses: u32,
    /// Guesses that have proved right.
    pub hits: u64,
}

impl<'a> Joiner<'a> {
    pub fn new(reading: &'a Reading, scratch: Scratch) -> Result<Self, Diagnostic> {
        let own = PieceReader::new(reading, scratch)?;
        Ok(Self { reading, own, is_reading: false, portion: Portion::default(), seam: None, misses: 0, hits: 0 })
    }

    /// Meets the job's need of a shared file, and gives the number of its bytes that this took. `exchange` replaces a
    /// spent portion with the readers' next.
    pub fn supply<B: Bytes>(
        &mut self,
        job: &mut Job,
        bytes: &mut B,
        exchange: impl FnOnce(&mut Portion, &mut B) -> Result<(), Diagnostic>,
    ) -> Result<u64, Diagnostic> {
        if self.portion.batches.is_empty() {
            if self.is_reading {
                self.own.read(&mut self.portion, bytes);
                self.is_reading = !self.portion.ends_piece;
            } else {
                exchange(&mut self.portion, bytes)?;
            }
            if let Some(again) = self.portion.guess.take().and_then(|guess| self.check(*guess)) {
                self.own.start(again, bytes);
                self.portion.spent.extend(self.portion.batches.drain(..));
                self.is_reading = true;
                return Ok(0);
            }
            self.seam = self.portion.seam.take();
        }
        let bytes_read = self.portion.bytes_read;
        job.accept(&mut self.portion).map(|()| bytes_read)
    }

    /// Mends the portion's numbers if the guess was right, or else gives the piece that is to be read in its place.
    fn check(&mut self, Unconfirmed { head, piece, read }: Unconfirmed) -> Option<Piece> {
        let right = self.seam.take().expect("a guessed piece follows a seam");
        let whole = read.zip(self.portion.seam.take()).filter(|_| self.portion.failure.is_none());
        match whole.and_then(|(read, end)| read.confirm(&head, &right, *end, &self.reading.program)) {
            Some((renumbering, end)) => {
                self.portion.batches.iter_mut().for_each(|batch| renumbering.mend(batch));
                (self.portion.seam, self.misses, self.hits) = (Some(Box::new(end)), 0, self.hits + 1);
                None
            }
            None => {
                self.misses += 1;
                Some(Piece { start: Start::Seam(right), end: piece.end.filter(|_| self.misses < MISSES), ..piece })
            }
        }
    }
}
