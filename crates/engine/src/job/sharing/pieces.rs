//! Cuts the main input into pieces, by looking only at each file's head and at the bytes around each cut.
//!
//! Where no line depends on another, a piece starts at a cut between two lines. In a report it starts from a guess: the
//! state after the file's head, warmed up on the lines just before the cut. A file that allows neither is one piece.

use std::sync::Arc;

use fanfold_core::{Line, LineCheckpoint, LineReader, Next, RecordCheckpoint, RecordReader, Scratch, WaitFor, Yield};
use fanfold_protocol::Diagnostic;
use fanfold_sources::Unpacker;

use super::bytes::{Bytes, fill};
use super::part::refusal;
use super::reading::Reading;

/// Bytes that are looked at in one go.
const WINDOW: usize = 4 << 10;
/// By how much windows overlap, so that none parts a CR from its LF.
const OVERLAP: usize = 4;
/// A file that shows no cut by here is not searched further.
const LONGEST_HEAD: u64 = 8 << 20;
/// A file's last piece is at least a whole piece divided by this.
const LAST_PIECE_DIVISOR: u64 = 16;
/// A reader warms up on a piece's length divided by this.
const WARM_UP_DIVISOR: u64 = 16;
/// Bytes of warming up that are sure to have a new page.
const LEAST_WARM_UP: u64 = 16 << 10;

/// Whole lines of one file.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub(super) file: usize,
    pub(super) start: Start,
    /// None at the end of the file.
    pub(super) end: Option<u64>,
    /// The number that each later piece gives its first line. None if no piece starts at a cut after this one.
    pub(super) next_number: Option<u64>,
    /// Whether the next piece depends on the state in which this one ends.
    pub(super) has_seam: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Start {
    #[default]
    OfFile,
    /// Where no line depends on another. Only its offset is exact.
    Cut(LineCheckpoint),
    /// Where the piece before has ended.
    Seam(Box<RecordCheckpoint>),
    /// At an offset, in a state that is guessed from the file's head and the lines from `warm_up` on.
    Guessed { offset: u64, head: Arc<RecordCheckpoint>, warm_up: u64 },
}

/// Finds the cuts in one file.
struct Cutter {
    file: usize,
    size: u64,
    lines: LineReader,
    first: LineCheckpoint,
    /// The state after the file's first batch, if pieces start from a guess.
    head: Option<Arc<RecordCheckpoint>>,
}

enum Head {
    Read(Box<Cutter>),
    /// The file ends in its head, or cannot be read past it.
    IsAll,
    Uncuttable(&'static str),
}

/// What is yet to be cut of one file.
struct Rest {
    cutter: Box<Cutter>,
    start: u64,
    end: Option<u64>,
}

/// The pieces, in order. There is at least one for each file.
pub struct Pieces<'a> {
    reading: &'a Reading,
    piece_bytes: u64,
    can_cut: bool,
    guesses: bool,
    files: std::slice::Iter<'a, usize>,
    rest: Option<Rest>,
}

impl Reading {
    /// Pieces of about so many bytes.
    pub fn pieces(&self, piece_bytes: u64) -> Pieces<'_> {
        let can_cut = self.program.why_uncuttable().is_none();
        // Several files are read side by side as it is.
        let guesses = !can_cut && self.files.len() == 1 && self.program.may_guess_at_cuts(self.keep_going);
        Pieces {
            reading: self,
            piece_bytes,
            can_cut: can_cut || guesses,
            guesses,
            files: self.files.iter(),
            rest: None,
        }
    }

    /// A reader that has come to the end of a file's first batch. If that fails, so does the file's first piece.
    pub(super) fn first_batch(&self, file: usize, bytes: &mut impl Bytes) -> Option<RecordReader> {
        let mut head = RecordReader::new(self.program.clone(), &self.names[file], WaitFor::Parts);
        let (mut scratch, mut window) = (Scratch::new(None), [0; WINDOW]);
        while head.usual().is_none() {
            if let Yield::NeedBytes = head.next(&mut scratch).ok()? {
                match fill(bytes, file, head.lines().wanted_offset(), &mut window).ok()? {
                    [] => head.lines().finish(),
                    more => head.lines().feed(more),
                }
            }
        }
        Some(head)
    }

    fn head(&self, file: usize, size: u64, guesses: bool, bytes: &mut impl Bytes) -> Result<Head, Diagnostic> {
        let (mut lines, mut line, mut window) = (self.program.line_reader(), Line::default(), [0; WINDOW]);
        if Unpacker::recognises(fill(bytes, file, 0, &mut window)?) {
            return Ok(Head::Uncuttable("gzip, a PDF or a workbook can be read only from its start"));
        }
        loop {
            match lines.next(&mut line) {
                Ok(Next::Line) => {}
                Ok(Next::NeedBytes) if lines.wanted_offset() > LONGEST_HEAD => {
                    return Ok(Head::Uncuttable("no line of data ends near the file's start"));
                }
                Ok(Next::NeedBytes) => match fill(bytes, file, lines.wanted_offset(), &mut window)? {
                    [] => lines.finish(),
                    more => lines.feed(more),
                },
                // The reader of the first piece will meet the same error.
                Ok(Next::End) | Err(_) => return Ok(Head::IsAll),
            }
            if let Some(first) = lines.first_cut() {
                // A byte-order mark may have changed the encoding.
                if let Some(why) = lines.why_uncuttable().filter(|_| !guesses) {
                    return Ok(Head::Uncuttable(why));
                }
                let head = guesses.then(|| self.first_batch(file, bytes)?.checkpoint()).flatten();
                return Ok(match head.filter(|head| head.is_past_head(&self.program)).map(Arc::new) {
                    None if guesses => Head::IsAll,
                    head => Head::Read(Box::new(Cutter { file, size, lines, first, head })),
                });
            }
        }
    }
}

impl Cutter {
    /// The first cut after an offset, unless the file ends first.
    fn cut_after(&self, offset: u64, bytes: &mut impl Bytes) -> Result<Option<u64>, Diagnostic> {
        if offset < self.first.offset {
            return Ok(Some(self.first.offset));
        }
        let mut window = [0; WINDOW];
        for at in (offset..self.size).step_by(WINDOW - OVERLAP) {
            if let Some(cut) = self.lines.cut_after(at, fill(bytes, self.file, at, &mut window)?) {
                return Ok(Some(cut).filter(|cut| *cut < self.size));
            }
        }
        Ok(None)
    }
}

impl Pieces<'_> {
    pub fn next(&mut self, bytes: &mut impl Bytes) -> Result<Option<Piece>, Diagnostic> {
        if self.rest.is_none() {
            let Some(&file) = self.files.next() else { return Ok(None) };
            if let Some(only) = self.open(file, bytes)? {
                return Ok(Some(only));
            }
        }
        let Some(Rest { cutter, start, end }) = self.rest.take() else { return Ok(None) };
        let from = cutter.head.as_ref().map_or(start, |head| start.max(head.offset()));
        // A file's last row is judged with the blank lines after it, so the last piece must not be a scrap.
        let last = end.unwrap_or(cutter.size.saturating_sub(self.piece_bytes / LAST_PIECE_DIVISOR));
        let cut = cutter.cut_after(from + self.piece_bytes, bytes)?.filter(|cut| *cut < last);
        let mut checkpoint = cutter.first;
        checkpoint.offset = start;
        let piece = Piece {
            file: cutter.file,
            start: match cutter.head.clone() {
                _ if start == 0 => Start::OfFile,
                Some(head) => {
                    let warm_up_bytes = LEAST_WARM_UP.max(self.piece_bytes / WARM_UP_DIVISOR);
                    let warm_up = cutter.cut_after(start.saturating_sub(warm_up_bytes), bytes)?;
                    Start::Guessed { offset: start, head, warm_up: warm_up.unwrap_or(start) }
                }
                None => Start::Cut(checkpoint),
            },
            end: cut.or(end),
            next_number: cut.filter(|_| !self.guesses).map(|_| cutter.first.number),
            has_seam: self.guesses,
        };
        self.rest = cut.map(|start| Rest { cutter, start, end });
        Ok(Some(piece))
    }

    /// Whether all pieces have been given.
    pub fn is_empty(&self) -> bool {
        self.rest.is_none() && self.files.len() == 0
    }

    /// Gives a file's only piece, or else makes ready to cut it.
    fn open(&mut self, file: usize, bytes: &mut impl Bytes) -> Result<Option<Piece>, Diagnostic> {
        let (size, whole) = (bytes.size(file)?, Piece { file, ..Piece::default() });
        let nothing = Piece { end: Some(0), ..whole.clone() };
        if self.reading.part.is_none() && (!self.can_cut || size <= self.piece_bytes) {
            return Ok(Some(whole));
        }
        let (cutter, part) = match (self.reading.head(file, size, self.guesses, bytes)?, self.reading.part) {
            (Head::Read(cutter), part) => (cutter, part.unwrap_or_default()),
            (Head::Uncuttable(why), Some(_)) => {
                return Err(refusal(why).in_file(&self.reading.names[file]));
            }
            (_, Some(part)) if !part.is_first() => return Ok(Some(nothing)),
            _ => return Ok(Some(whole)),
        };
        let [from, to] = part.bounds(size);
        let start = if part.is_first() { Some(0) } else { cutter.cut_after(from, bytes)? };
        let end = cutter.cut_after(to, bytes)?;
        self.rest = start.map(|start| Rest { cutter, start, end });
        Ok(start.is_none().then_some(nothing))
    }
}
