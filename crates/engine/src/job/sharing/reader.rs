//! One of several readers: it turns a piece into portions, and writes their rows too where it can.
//!
//! A piece of a report ends at a seam: the reader's state at the piece's last line. Rows before the seam may still wait
//! for a part or a total, so reading goes on past it until they are out. What is found past the seam belongs to the
//! next piece, and must be neither counted nor rejected here.

use std::sync::Arc;

use fanfold_core::{Batch, GuessedPiece, RecordCheckpoint, RecordReader, Scratch, Usual, Yield};
use fanfold_formats::{Spool, Writer};
use fanfold_protocol::{Diagnostic, Reject};
use fanfold_sources::Unpacker;

use super::bytes::Bytes;
use super::pieces::{Piece, Start};
use super::portion::{Portion, Unconfirmed};
use super::reading::Reading;
use crate::account::Account;

const READ_BYTES: usize = 64 << 10;
/// A portion is given when it holds about so much.
const PORTION_BYTES: usize = 512 << 10;
/// How far past its seam a piece is read, for the parts and footings of its last rows.
const PAST_SEAM: u64 = 1 << 20;
/// Bytes past a piece that show its last line to be whole, and not the file's last.
const PAST_END: u64 = 16;

pub struct PieceReader<'a> {
    reading: &'a Reading,
    scratch: Scratch,
    account: Account,
    writers: Vec<(Box<dyn Writer>, Spool)>,
    /// As far as portions have told of them.
    formulas_escaped: u64,
    buffer: Vec<u8>,
    piece: Piece,
    /// Of the piece in hand, or the last.
    records: Option<RecordReader>,
    /// None in the middle of a file, where no bytes are a gzip header.
    unpacker: Option<Unpacker>,
    offset: u64,
    /// Where the piece ends, from when that is reached until all rows before it are out.
    seam: Option<Box<RecordCheckpoint>>,
    /// What the first rows of a file have in common, with that file's place.
    usual: Option<(usize, Option<Arc<Usual>>)>,
}

impl<'a> PieceReader<'a> {
    pub fn new(reading: &'a Reading, mut scratch: Scratch) -> Result<Self, Diagnostic> {
        let writer = |table: &Option<String>| {
            let mut writer = fanfold_formats::writer(&reading.mapping, &reading.program, table.as_deref())?;
            // The job writes what a file opens with.
            writer.write(&Batch::default(), &mut Spool::default(), &mut scratch)?;
            Ok((writer, Spool::default()))
        };
        let writers: Vec<_> = reading.contents.iter().flatten().map(writer).collect::<Result<_, Diagnostic>>()?;
        Ok(Self {
            formulas_escaped: writers.iter().map(|(writer, _)| writer.formulas_escaped()).sum(),
            account: Account::new(&reading.mapping),
            buffer: vec![0; READ_BYTES],
            piece: Piece::default(),
            records: None,
            unpacker: None,
            seam: None,
            usual: None,
            offset: 0,
            reading,
            scratch,
            writers,
        })
    }

    fn usual_in(&mut self, file: usize, bytes: &mut impl Bytes) -> Option<Arc<Usual>> {
        if self.usual.as_ref().is_none_or(|(known, _)| *known != file) {
            self.usual = Some((file, self.reading.first_batch(file, bytes)?.usual()));
        }
        self.usual.as_ref()?.1.clone()
    }

    pub fn start(&mut self, piece: Piece, bytes: &mut impl Bytes) {
        let Reading { program, names, wait_for, part, .. } = self.reading;
        let (name, is_first) = (&names[piece.file], matches!(piece.start, Start::OfFile));
        let resume = |checkpoint| RecordReader::resume(program.clone(), name, *wait_for, checkpoint);
        let (mut records, end) = match &piece.start {
            Start::OfFile => (RecordReader::new(program.clone(), name, *wait_for), piece.end),
            Start::Cut(cut) => {
                let records = RecordReader::after_cut(program.clone(), name, *wait_for, *cut);
                (records.knowing(self.usual_in(piece.file, bytes)), piece.end)
            }
            Start::Seam(seam) => (resume((**seam).clone()), piece.end),
            Start::Guessed { offset, head, warm_up } => (resume(head.moved_to(*warm_up)), Some(*offset)),
        };
        if let Some(spent) = self.records.take() {
            records.reuse(spent);
        }
        match end {
            Some(end) if piece.has_seam => records.make_seam_at(end),
            Some(end) => records.lines().stop_at(end),
            None => {}
        }
        if part.is_some() {
            records.lines().number_by_offset();
        }
        self.offset = records.lines().wanted_offset();
        self.unpacker = is_first.then(|| Unpacker::new(program.document()));
        (self.piece, self.records, self.seam) = (piece, Some(records), None);
    }

    /// Fills a portion with what comes next in the piece that was started. Call it until one ends the piece.
    pub fn read(&mut self, portion: &mut Portion, bytes: &mut impl Bytes) {
        portion.spent.extend(portion.batches.drain(..));
        portion.texts.resize_with(self.writers.len(), Vec::new);
        portion.texts.iter_mut().for_each(Vec::clear);
        portion.guess = None;
        if let Start::Guessed { head, .. } = &self.piece.start {
            let (head, piece) = (head.clone(), self.piece.clone());
            // The file's end has its grand totals, and its own checks.
            let read = piece.end.and_then(|_| self.warm_up(bytes));
            portion.guess = Some(Box::new(Unconfirmed { head, piece, read }));
        }
        let mut records = self.records.take().expect("a piece was started");
        self.swap_texts(portion);
        let before = self.offset_within_piece();

        let outcome = self.fill(&mut records, portion, bytes);
        (portion.ends_piece, portion.failure) = (outcome != Ok(false), outcome.err());
        portion.seam = self.seam.take_if(|_| portion.ends_piece);
        portion.file = self.piece.file;
        portion.bytes_read = self.offset_within_piece() - before;
        portion.ends_file = portion.ends_piece && self.piece.next_number.is_none() && portion.seam.is_none();
        let next_number = self.piece.next_number.filter(|_| portion.ends_piece && self.reading.part.is_none());
        portion.numbers_used = next_number.map_or(0, |next| records.lines().checkpoint().number.saturating_sub(next));
        portion.summary = self.account.take();
        let escaped = self.writers.iter().map(|(writer, _)| writer.formulas_escaped()).sum();
        portion.summary.formulas_escaped = escaped - std::mem::replace(&mut self.formulas_escaped, escaped);
        self.swap_texts(portion);
        self.records = Some(records);
    }

    /// Reads up to a guessed piece, and starts it from the state that this leaves.
    fn warm_up(&mut self, bytes: &mut impl Bytes) -> Option<GuessedPiece> {
        let mut records = self.records.take()?;
        let seam = loop {
            let goes_on = match records.next(&mut self.scratch) {
                Ok(Yield::NeedBytes) => self.feed(&mut records, bytes).is_ok(),
                Ok(Yield::Batch(batch)) => {
                    records.recycle(*batch);
                    true
                }
                other => matches!(other, Ok(Yield::Working)),
            };
            if let seam @ Some(_) = records.take_seam() {
                break seam;
            } else if !goes_on {
                break None;
            }
        };
        self.records = Some(records);
        let (guessed, start) = GuessedPiece::new(*seam?);
        self.start(Piece { start: Start::Seam(Box::new(start)), ..self.piece.clone() }, bytes);
        Some(guessed)
    }

    fn offset_within_piece(&self) -> u64 {
        self.offset.min(self.piece.end.unwrap_or(u64::MAX))
    }

    fn bytes_written(&self) -> usize {
        self.writers.iter().map(|(_, spool)| spool.tail.len()).sum()
    }

    fn swap_texts(&mut self, portion: &mut Portion) {
        for ((_, spool), text) in self.writers.iter_mut().zip(&mut portion.texts) {
            std::mem::swap(&mut spool.tail, text);
        }
    }

    /// Says whether the piece has ended.
    fn fill(
        &mut self,
        records: &mut RecordReader,
        portion: &mut Portion,
        bytes: &mut impl Bytes,
    ) -> Result<bool, Diagnostic> {
        let mut batch_bytes = 0;
        while !portion.has_given_up() {
            let next = records.next(&mut self.scratch)?;
            if self.seam.is_none() {
                self.seam = records.take_seam().filter(|_| self.fatal_reject(records).is_none());
            }
            // What is past the seam is the next piece's to find.
            let fatal = if self.seam.is_none() { self.fatal_reject(records).cloned() } else { None };
            let mut batch = match next {
                Yield::Batch(batch) => batch,
                Yield::Working => match fatal {
                    Some(reject) => return Err(reject.into()),
                    None => continue,
                },
                Yield::NeedBytes => {
                    self.give_up_distant_seam(records, portion);
                    self.feed(records, bytes)?;
                    continue;
                }
                Yield::End => break,
            };
            self.account.add(&mut batch);
            let has_failed = fatal.is_some();
            let reaches_seam = self.seam.as_ref().is_some_and(|seam| seam.index() == batch.end());
            self.note_rejects(&batch, fatal, batch_bytes, portion);

            let must_pass_batch = self.reading.contents.is_none() || has_failed;
            if must_pass_batch {
                batch_bytes += batch.size();
                portion.batches.push_back(batch);
                if let Some(spent) = portion.spent.pop_back() {
                    records.recycle(*spent);
                }
            } else {
                for (writer, spool) in &mut self.writers {
                    writer.write(&batch, spool, &mut self.scratch)?;
                }
                records.recycle(*batch);
            }

            if has_failed || reaches_seam {
                break;
            }
            // A guessed piece is confirmed as a whole, so it stays in one portion.
            let is_full = must_pass_batch || self.bytes_written() >= PORTION_BYTES || !portion.rejects.is_empty();
            if is_full && portion.guess.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The reject that fails the job, if there is one.
    fn fatal_reject<'r>(&self, records: &'r RecordReader) -> Option<&'r Reject> {
        records.first_reject().filter(|_| !self.reading.keep_going)
    }

    /// Where rows wait too long past the seam, pieces are of no use. This one then runs to the file's end.
    fn give_up_distant_seam(&mut self, records: &mut RecordReader, portion: &mut Portion) {
        let is_far_past_end = self.piece.end.is_some_and(|end| self.offset > end + PAST_SEAM);
        if self.piece.has_seam && is_far_past_end {
            (self.seam, self.piece.end) = (None, None);
            records.make_seam_at(u64::MAX);
            if let Some(guess) = &mut portion.guess {
                guess.read = None;
            }
        }
    }

    /// A guess is given up at any reject. Otherwise the portion takes those that the job will list or fail on.
    fn note_rejects(&self, batch: &Batch, fatal: Option<Reject>, batch_bytes: usize, portion: &mut Portion) {
        let Reading { program, names, keep_going, lists_rejects, .. } = self.reading;
        if let Some(guess) = &mut portion.guess {
            guess.add(batch, fatal.is_some(), self.bytes_written() + batch_bytes);
        } else if *keep_going && *lists_rejects {
            portion.rejects.extend(batch.rejects(program, &names[self.piece.file]));
        } else {
            portion.rejects.extend(fatal);
        }
    }

    fn feed(&mut self, records: &mut RecordReader, bytes: &mut impl Bytes) -> Result<(), Diagnostic> {
        let (lines, file) = (records.lines(), self.piece.file);
        if let Some(unpacker) = &mut self.unpacker {
            let unpacked = unpacker.advance(|plain| lines.feed(plain));
            if unpacker.is_drained() {
                lines.finish();
            }
            if unpacked.map_err(|error| error.in_file(&self.reading.names[file]))? {
                return Ok(());
            }
        }
        // Past the piece's end, each read is about twice the last.
        let wanted = self.piece.end.map_or(u64::MAX, |end| end.abs_diff(self.offset) + PAST_END);
        let buffer = &mut self.buffer[..wanted.min(READ_BYTES as u64) as usize];
        let len = bytes.read_at(file, self.offset, buffer)?;
        self.offset += len as u64;
        match (&mut self.unpacker, &buffer[..len]) {
            (Some(unpacker), []) => unpacker.finish(),
            (Some(unpacker), read) => unpacker.feed(read, |plain| lines.feed(plain)),
            (None, []) => lines.finish(),
            (None, read) => lines.feed(read),
        }
        Ok(())
    }
}
