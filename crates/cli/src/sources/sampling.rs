//! Looks into a source's text, for the guess and for `view`.

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use fanfold_engine::{Laid, Sample};
use fanfold_mapping::{DocumentSettings, limits};
use fanfold_protocol::Diagnostic;
use fanfold_sources::{Unpacker, is_document, open_document};

use super::Source;

/// Enough of a file's start to tell a PDF or a workbook.
const SIGNATURE_BYTES: usize = 8;
/// Bytes that are read at a time, to unpack and to peek.
const UNPACK_BYTES: usize = 64 << 10;
const PEEK_BYTES: usize = 1 << 20;

impl Source {
    /// Gives `take` the source's text, for as long as it asks for more.
    /// `raw` sees them as they were read. Says whether the source ended.
    pub fn unpack(
        &mut self,
        settings: DocumentSettings,
        mut raw: impl FnMut(&[u8]),
        mut take: impl FnMut(&[u8]) -> bool,
    ) -> Result<bool, Diagnostic> {
        let (mut unpacker, mut buffer, mut wanted) = (Unpacker::new(settings), vec![0; UNPACK_BYTES], true);
        while wanted && !unpacker.is_drained() {
            if !unpacker.advance(|plain| wanted = take(plain)).map_err(|error| error.in_file(&self.name))? {
                match self.read(&mut buffer)? {
                    [] => unpacker.finish(),
                    bytes => {
                        raw(bytes);
                        unpacker.feed(bytes, |plain| wanted = take(plain));
                    }
                }
            }
        }
        Ok(unpacker.is_drained())
    }

    /// Samples across a file that can seek, and the head of anything else. The source can still be read from its start.
    pub fn sample(&mut self, settings: &DocumentSettings) -> Result<Sample, Diagnostic> {
        // A file is opened again, so that a batch of thousands holds none of them.
        if self.can_start_again() { self.afresh().take_sample(settings) } else { self.take_sample(settings) }
    }

    /// Its first bytes, which it will give again.
    fn peek(&mut self, most: usize) -> Result<Vec<u8>, Diagnostic> {
        let (mut head, mut buffer) = (Vec::new(), vec![0; most.min(PEEK_BYTES)]);
        while head.len() < most && !self.has_ended {
            head.extend_from_slice(self.read(&mut buffer)?);
        }
        self.put_back(head.clone());
        Ok(head)
    }

    fn put_back(&mut self, bytes: Vec<u8>) {
        self.has_ended = false;
        self.reader = self.reader.take().map(|rest| Box::new(Cursor::new(bytes).chain(rest)) as Box<dyn Read + Send>);
    }

    fn take_sample(&mut self, settings: &DocumentSettings) -> Result<Sample, Diagnostic> {
        if is_document(&self.peek(SIGNATURE_BYTES)?) {
            let document = open_document(self.peek(limits::DOCUMENT_BYTES + 1)?);
            return document
                .and_then(|document| Sample::of_document(Laid::new(document), settings))
                .map_err(|error| error.in_file(&self.name));
        }
        let (mut consumed, mut head) = (Vec::new(), Vec::new());
        let ended = self.unpack(
            DocumentSettings::default(),
            |raw| consumed.extend_from_slice(raw),
            |plain| {
                head.extend_from_slice(plain);
                head.len() as u64 <= Sample::BYTES
            },
        )?;
        let seekable = self.path.as_ref().zip(self.size).filter(|_| !ended && !Unpacker::recognises(&consumed));
        let sample = match seekable {
            Some((path, size)) => spread_sample(path, size).map_err(|error| self.failed(error))?,
            None => {
                let mut sample = Sample::new(ended.then_some(head.len() as u64));
                sample.add(0, head);
                sample
            }
        };
        self.put_back(consumed);
        Ok(sample)
    }
}

fn spread_sample(path: &Path, size: u64) -> std::io::Result<Sample> {
    let mut file = File::open(path)?;
    let mut sample = Sample::new(Some(size));
    for range in Sample::ranges(size) {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut bytes)?;
        sample.add(range.start, bytes);
    }
    Ok(sample)
}
