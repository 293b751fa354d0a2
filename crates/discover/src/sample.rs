//! The parts of a file that guesses are made from.
//!
//! A guess must take about as long for any size of file, so it never sees more than this. The windows show late values
//! and the last totals. Only the head has true line numbers, so hints and trials keep to it.
//!
//! Clones share their caches, so whatever changes a sample's bytes must start new ones, as [`Sample::add`] does.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use fanfold_core::{Line, LineReader, Next};
use fanfold_mapping::{Diagnostic, DocumentSettings, Input, Mapping, Output, Positions};
use fanfold_sources::{Document, Started};

use crate::caches::Caches;
use crate::stretches::Stretches;
use crate::trial::Trial;

const HEAD: u64 = 512 << 10;
const WINDOWS: u64 = 24;
const WINDOW: u64 = 32 << 10;

/// Short lines cost more for each byte; this many say enough.
const LINES: usize = 60_000;

/// A file's head and, if it can seek, windows spread over the rest.
#[derive(Clone, Default)]
pub struct Sample {
    pieces: Vec<(u64, Vec<u8>)>,
    /// Unknown for a stream that has not ended.
    size: Option<u64>,
    /// If it is the text of a document.
    laid: Option<Laid>,
    pub(crate) caches: Arc<Caches>,
}

/// A document, and how it was made text. Another mapping may need it made otherwise.
#[derive(Clone)]
pub struct Laid {
    document: Arc<Mutex<Box<dyn Document>>>,
    pub started: Started,
}

impl Laid {
    pub fn new(document: Box<dyn Document>) -> Self {
        Self { document: Arc::new(Mutex::new(document)), started: Started::default() }
    }

    pub fn start(&mut self, settings: &DocumentSettings) -> Result<(), Diagnostic> {
        self.started = self.document.lock().expect("no reader has panicked").start(settings)?;
        Ok(())
    }

    pub fn read(&self, text: &mut Vec<u8>) -> Result<f32, Diagnostic> {
        self.document.lock().expect("no reader has panicked").read(text)
    }
}

impl Sample {
    /// Bytes to take from the head of a source that cannot seek. A file of this size is read whole.
    pub const BYTES: u64 = 2 << 20;

    /// What to read of a file that can seek. The last range ends the file.
    pub fn ranges(size: u64) -> Vec<Range<u64>> {
        if size <= Self::BYTES {
            return std::iter::once(0..size).collect();
        }
        // Even offsets, so that UTF-16 keeps its step.
        let start = |number: u64| (size - WINDOW - (size - HEAD) / WINDOWS * (WINDOWS - number)) & !1;
        let window =
            |number: u64| start(number).max(HEAD)..if number == WINDOWS { size } else { start(number) + WINDOW };
        std::iter::once(0..HEAD).chain((1..=WINDOWS).map(window)).collect()
    }

    pub fn new(size: Option<u64>) -> Self {
        Self { size, ..Self::default() }
    }

    /// The head of the text that a document gives under these settings.
    pub fn of_document(mut laid: Laid, settings: &DocumentSettings) -> Result<Self, Diagnostic> {
        laid.start(settings)?;
        let (mut text, mut share) = (Vec::new(), 0.0);
        while share < 1.0 && text.len() as u64 <= Self::BYTES {
            share = laid.read(&mut text)?;
        }
        let size = (share >= 1.0).then_some(text.len() as u64);
        Ok(Self { pieces: vec![(0, text)], laid: Some(laid), ..Self::new(size) })
    }

    /// For a host that has made a document's text itself.
    pub fn with_document(self, laid: Laid) -> Self {
        Self { laid: Some(laid), ..self }
    }

    /// How its document was made text.
    pub fn started(&self) -> Option<&Started> {
        self.laid.as_ref().map(|laid| &laid.started)
    }

    /// The sample as a mapping with these settings would see the file.
    pub fn under(&self, settings: &DocumentSettings) -> Result<Cow<'_, Self>, Diagnostic> {
        match self.laid.as_ref().filter(|laid| laid.started.settings != *settings) {
            Some(laid) => Self::of_document(laid.clone(), settings).map(Cow::Owned),
            None => Ok(Cow::Borrowed(self)),
        }
    }

    /// A sample of a file that is all in memory.
    pub fn of(bytes: &[u8]) -> Self {
        let mut sample = Self::new(Some(bytes.len() as u64));
        for range in Self::ranges(bytes.len() as u64) {
            sample.add(range.start, bytes[range.start as usize..range.end as usize].to_vec());
        }
        sample
    }

    /// Pieces are added in order, the head first.
    pub fn add(&mut self, offset: u64, bytes: Vec<u8>) {
        self.pieces.push((offset, bytes));
        self.caches = Arc::default();
    }

    pub fn head(&self) -> &[u8] {
        self.pieces.first().map_or(&[], |(_, bytes)| bytes)
    }

    /// A sample of the same file, with at most so many of its first bytes.
    pub(crate) fn opening(&self, most: usize) -> Self {
        Self { pieces: vec![(0, self.head()[..self.head().len().min(most)].into())], ..Self::new(self.size) }
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.pieces.iter().map(|(_, bytes)| bytes.as_slice())
    }

    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// Whether the file is a whole number of such records, or its size is not known.
    pub fn may_divide_by(&self, length: u32) -> bool {
        self.size.is_none_or(|size| size.is_multiple_of(length.into()))
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.size == Some(self.head().len() as u64)
    }

    /// At most so many lines from the head.
    pub(crate) fn first_lines(&self, input: &Input, most: usize) -> Vec<Line> {
        LineReader::new(input).map_or(Vec::new(), |mut reader| read(&mut reader, self.head(), self.is_whole(), most))
    }

    /// The lines as `input` reads them. Settings that cannot read the file give none.
    pub fn lines(&self, input: &Input) -> Stretches {
        let Ok(mut head) = LineReader::new(input) else { return Stretches::default() };
        let budget = if self.pieces.len() > 1 { LINES / 4 } else { LINES };
        let mut runs = vec![read(&mut head, self.head(), self.is_whole(), budget)];
        let whole = self.is_whole() && runs[0].len() < budget;

        // A byte-order mark has spoken for the windows too, and the head's trimming is done.
        let encoding = head.encoding().clone();
        let middle = Input { encoding: Some(encoding.name().into()), add_characters: 0, ..input.without_head() };
        let counts_bytes =
            input.positions == Positions::Bytes || encoding.is_single_byte() || self.pieces().all(<[u8]>::is_ascii);
        // In mid-file nothing shows where a length prefix stands.
        for (offset, bytes) in self.pieces.iter().skip(1).filter(|_| !input.states_lengths()) {
            let Ok(mut reader) = LineReader::new(&middle) else { break };
            let ends_file = self.size == Some(offset + bytes.len() as u64);
            let budget = LINES / 32;
            match input.record_length.map(u64::from) {
                Some(length) if counts_bytes && input.max_line_length.is_none() => {
                    let first = (head.checkpoint().offset % length + length - offset % length) % length;
                    runs.push(read(&mut reader, bytes.get(first as usize..).unwrap_or_default(), ends_file, budget));
                }
                Some(_) => break,
                None => {
                    // The window starts in mid-line.
                    let lines = read(&mut reader, bytes, ends_file, if ends_file { usize::MAX } else { budget });
                    let from = lines.iter().position(|line| line.number > 1).unwrap_or(lines.len());
                    runs.push(lines[from.max(lines.len().saturating_sub(budget))..].to_vec());
                }
            }
        }
        Stretches { runs, whole }
    }
}

// These are here because a sample remembers its trials, while a trial needs only bytes.
impl Trial {
    pub fn new(mapping: &Mapping, sample: &Sample) -> Result<Self, Diagnostic> {
        Self::of_lines(mapping, sample, u64::MAX)
    }

    /// Stops soon after so many lines.
    pub fn of_lines(mapping: &Mapping, sample: &Sample, enough: u64) -> Result<Self, Diagnostic> {
        let unwritten = mapping.without_steps(Output::default());
        sample.caches.trials.get_or_compute((unwritten.clone(), enough), || {
            Self::run(&unwritten, sample.head(), sample.is_whole(), enough)
        })
    }
}

fn read(reader: &mut LineReader, bytes: &[u8], ends_file: bool, most: usize) -> Vec<Line> {
    reader.feed(bytes);
    if ends_file {
        reader.finish();
    }
    let mut line = Line::default();
    std::iter::from_fn(|| (reader.next(&mut line) == Ok(Next::Line)).then(|| line.clone())).take(most).collect()
}
