//! One of several readers: it turns a piece into portions, and writes their rows too where it can.

use std::sync::Arc;

use fanfold_core::{Batch, Patience, RecordReader, Scratch, Usual, Yield};
use fanfold_formats::{Spool, Writer};
use fanfold_protocol::Diagnostic;
use fanfold_sources::Unpacker;

use super::{Bytes, Piece, Portion, Reading};
use crate::account::Account;

const READ_BYTES: usize = 64 << 10;
/// A portion is given when it holds about so much.
const PORTION_BYTES: usize = 512 << 10;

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
            piece: Piece { file: 0, start: None, end: None, next_number: None },
            records: None,
            unpacker: None,
            usual: None,
            offset: 0,
            reading,
            scratch,
            writers,
        })
    }

    /// Reads a file's first batch. If that fails, so does its first piece.
    fn usual_in(&mut self, file: usize, bytes: &mut impl Bytes) -> Option<Arc<Usual>> {
        if self.usual.as_ref().is_none_or(|(known, _)| *known != file) {
            let mut head = RecordReader::new(self.reading.program.clone(), "", Patience::Parts);
            while head.usual().is_none() {
                if let Yield::NeedBytes = head.next(&mut self.scratch).ok()? {
                    match bytes.read_at(file, head.lines().wanted_offset(), &mut self.buffer).ok()? {
                        0 => head.lines().finish(),
                        len => head.lines().feed(&self.buffer[..len]),
                    }
                }
            }
            self.usual = Some((file, head.usual()));
        }
        self.usual.as_ref()?.1.clone()
    }

    pub fn start(&mut self, piece: Piece, bytes: &mut impl Bytes) {
        let Reading { program, names, patience, part, .. } = self.reading;
        let mut records = match piece.start {
            Some(cut) => RecordReader::after_cut(program.clone(), &names[piece.file], *patience, cut)
                .knowing(self.usual_in(piece.file, bytes)),
            None => RecordReader::new(program.clone(), &names[piece.file], *patience),
        };
        self.records.take().into_iter().for_each(|spent| records.reuse(spent));
        piece.end.into_iter().for_each(|end| records.lines().stop_at(end));
        if part.is_some() {
            records.lines().number_by_offset();
        }
        if piece.start.is_some() {
            self.account.start_after_cut()
        } else {
            self.account.start_file()
        }
        (self.offset, self.unpacker) =
            (records.lines().wanted_offset(), piece.start.is_none().then(|| Unpacker::new(program.document())));
        (self.piece, self.records) = (piece, Some(records));
    }

    /// Fills a portion with what comes next in the piece that was started. Call it until one ends the piece.
    pub fn read(&mut self, portion: &mut Portion, bytes: &mut impl Bytes) {
        let mut records = self.records.take().expect("a piece was started");
        portion.batch.take().into_iter().for_each(|spent| records.recycle(*spent));
        portion.texts.resize_with(self.writers.len(), Vec::new);
        self.swap_texts(portion);
        let within_piece = |reader: &Self| reader.offset.min(reader.piece.end.unwrap_or(u64::MAX));
        let before = within_piece(self);

        let outcome = self.fill(&mut records, portion, bytes);
        (portion.ends_piece, portion.failure) = (outcome != Ok(false), outcome.err());
        (portion.file, portion.bytes_read) = (self.piece.file, within_piece(self) - before);
        portion.ends_file = portion.ends_piece && self.piece.next_number.is_none();
        let next_number = self.piece.next_number.filter(|_| portion.ends_piece && self.reading.part.is_none());
        portion.numbers_used = next_number.map_or(0, |next| records.lines().checkpoint().number.saturating_sub(next));
        portion.summary = self.account.take();
        let escaped = self.writers.iter().map(|(writer, _)| writer.formulas_escaped()).sum();
        portion.summary.formulas_escaped = escaped - std::mem::replace(&mut self.formulas_escaped, escaped);
        self.swap_texts(portion);
        self.records = Some(records);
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
        let Reading { program, names, keep_going, lists_rejects, contents, .. } = self.reading;
        let fatal = |records: &RecordReader| records.first_reject().filter(|_| !keep_going).cloned();
        loop {
            let mut batch = match records.next(&mut self.scratch)? {
                Yield::Batch(batch) => batch,
                Yield::Working => {
                    fatal(records).map_or(Ok(()), |reject| Err(Diagnostic::from(reject)))?;
                    continue;
                }
                Yield::NeedBytes => {
                    self.feed(records, bytes)?;
                    continue;
                }
                Yield::End => return Ok(true),
            };
            self.account.add(&mut batch);
            let fatal = fatal(records);
            let must_stop = fatal.is_some();
            portion.rejects.extend(fatal);
            if *keep_going && *lists_rejects {
                portion.rejects.extend(batch.rejects(program, &names[self.piece.file]));
            }
            if contents.is_none() || must_stop {
                portion.batch = Some(batch);
                return Ok(must_stop);
            }
            for (writer, spool) in &mut self.writers {
                writer.write(&batch, spool, &mut self.scratch)?;
            }
            records.recycle(*batch);
            let written: usize = self.writers.iter().map(|(_, spool)| spool.tail.len()).sum();
            if written >= PORTION_BYTES || !portion.rejects.is_empty() {
                return Ok(false);
            }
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
        // A few bytes past the piece tell that its last line is whole, and not the file's last.
        let wanted = self.piece.end.map_or(u64::MAX, |end| end.saturating_sub(self.offset) + 16);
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
