//! Input files: patterns, standard input, and samples for the guess.

use std::fs::File;
use std::io::{Cursor, IsTerminal, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use fanfold_engine::{Laid, Sample};
use fanfold_mapping::{DocumentSettings, limits};
use fanfold_protocol::{Code, Diagnostic, DiagnosticKind};
use fanfold_sources::{Archive, Unpacker, is_document, open_document};

use crate::patterns;
use crate::report::host_error;

/// Stands for standard input among paths.
pub const STANDARD_INPUT: &str = "/dev/stdin";
/// Enough of a file's start to tell a PDF or a workbook.
const SIGNATURE_BYTES: usize = 8;
/// Bytes that are read at a time, to unpack and to peek.
const UNPACK_BYTES: usize = 64 << 10;
const PEEK_BYTES: usize = 1 << 20;

/// A file, or standard input. It is opened when it is first read, so there may be thousands.
pub struct Source {
    pub name: String,
    pub path: Option<PathBuf>,
    /// Known for an ordinary file.
    pub size: Option<u64>,
    pub has_ended: bool,
    stamp: Stamp,
    /// The zip at `path`, and which of its files this is.
    zipped: Option<(Arc<Mutex<Archive<File>>>, usize)>,
    reader: Option<Box<dyn Read + Send>>,
}

/// The sources that the arguments name: each pattern's matches and each zip's files in order, and `-` or nothing for standard input.
pub fn named(arguments: &[PathBuf]) -> Result<Vec<Source>, Diagnostic> {
    if arguments.is_empty() && std::io::stdin().is_terminal() {
        return Err(Diagnostic::mapping(
            "name a file, or pipe one in. Usage: fanfold convert [FILE...] [-m MAPPING] [-o OUT]; see --help.",
        ));
    }
    let standard_input = || Source {
        name: "standard input".into(),
        path: None,
        size: None,
        stamp: None,
        has_ended: false,
        zipped: None,
        reader: None,
    };
    let mut sources = Vec::new();
    for argument in arguments {
        match argument {
            _ if is_standard(argument) => sources.push(standard_input()),
            pattern if patterns::is_pattern(pattern) => sources.extend(matching(pattern)?),
            _ => sources.extend(files_at(argument)?),
        }
    }
    Ok(if arguments.is_empty() { vec![standard_input()] } else { sources })
}

/// Whether an argument asks for standard input or output.
pub fn is_standard(argument: &Path) -> bool {
    argument == Path::new("-")
}

/// What messages call an input.
pub fn name_of(argument: &Path) -> String {
    if is_standard(argument) { "standard input".into() } else { argument.display().to_string() }
}

/// A mapping, a layout or a task. Of a larger one than `most` bytes as UTF-8, it gives only enough to tell so.
pub fn read_limited(path: &Path, most: usize) -> std::io::Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if is_standard(path) { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
    // UTF-16 takes two bytes for each of those, and two for its mark.
    let mut bytes = Vec::new();
    reader.take(2 * (most as u64 + 2)).read_to_end(&mut bytes).map(|_| bytes)
}

/// JSON and DTL start in ASCII, so a NUL there shows UTF-16 that lacks its byte-order mark.
pub fn check_not_unmarked_utf16(document: &[u8]) -> Result<(), Diagnostic> {
    match document {
        [first, second, ..] if (*first == 0) != (*second == 0) => {
            Err(Diagnostic::mapping("this is UTF-16 with no byte-order mark. Save it as UTF-8."))
        }
        _ => Ok(()),
    }
}

pub fn names(sources: &[Source]) -> Vec<String> {
    sources.iter().map(|source| source.name.clone()).collect()
}

pub fn paths(sources: &[Source]) -> impl Iterator<Item = &Path> {
    sources.iter().map(|source| source.path.as_deref().unwrap_or(Path::new(STANDARD_INPUT)))
}

fn matching(pattern: &Path) -> Result<Vec<Source>, Diagnostic> {
    let failed = |error: &dyn std::fmt::Display| host_error(format_args!("read {}", pattern.display()), error);
    let paths = patterns::matching(pattern).map_err(|error| failed(&error))?;
    if paths.is_empty() {
        Err(failed(&"no file matches it"))
    } else {
        paths
            .iter()
            .map(|path| files_at(path))
            .collect::<Result<Vec<_>, _>>()
            .map(|all| all.into_iter().flatten().collect())
    }
}

/// The file, or those in it if it is a zip.
fn files_at(path: &Path) -> Result<Vec<Source>, Diagnostic> {
    let whole = Source::file(path)?;
    let opened = whole.size.and_then(|_| File::open(path).ok()).map_or(Ok(None), Archive::open);
    let Some(archive) = opened.map_err(|error| error.in_file(&whole.name))? else { return Ok(vec![whole]) };
    let (names, archive) = (archive.names.clone(), Arc::new(Mutex::new(archive)));
    let zipped = |(nth, name): (usize, String)| Source {
        name: format!("{}/{name}", whole.name),
        size: None,
        zipped: Some((archive.clone(), nth)),
        ..whole.afresh()
    };
    Ok(names.into_iter().enumerate().map(zipped).collect())
}

/// What shows that a file has changed: its size and its time. None if there is no ordinary file.
pub type Stamp = Option<(u64, Option<SystemTime>)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().filter(|found| found.is_file()).map(|found| (found.len(), found.modified().ok()))
}

/// Rows from a file that has changed may be of no version of it.
pub fn check_unchanged(sources: &[Source]) -> Result<(), Diagnostic> {
    let has_changed =
        |source: &&Source| source.stamp.is_some() && source.path.as_deref().and_then(stamp) != source.stamp;
    let Some(source) = sources.iter().find(has_changed) else { return Ok(()) };
    let message = "the file changed while it was read. Wait until it is whole, and convert it again.";
    Err(Diagnostic::new(DiagnosticKind::Data, message).with_code(Code::Changed).in_file(&source.name))
}

impl Source {
    pub fn file(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let metadata = path.metadata().map_err(|error| host_error(format_args!("read {name}"), error))?;
        if metadata.is_dir() {
            return Err(host_error(
                format_args!("read {name}"),
                format_args!("it is a folder; name its files, as in {}", path.join("*.txt").display()),
            ));
        }
        Ok(Self {
            name,
            path: Some(path.into()),
            size: metadata.is_file().then_some(metadata.len()),
            stamp: stamp(path),
            has_ended: false,
            zipped: None,
            reader: None,
        })
    }

    pub fn stream(name: String, reader: impl Read + Send + 'static) -> Self {
        Self {
            name,
            path: None,
            size: None,
            stamp: None,
            has_ended: false,
            zipped: None,
            reader: Some(Box::new(reader)),
        }
    }

    /// Unlike a pipe.
    pub fn can_start_again(&self) -> bool {
        self.stamp.is_some()
    }

    /// The same file, yet to be read.
    pub fn afresh(&self) -> Self {
        let (name, path, zipped) = (self.name.clone(), self.path.clone(), self.zipped.clone());
        Self { name, path, zipped, has_ended: false, reader: None, ..*self }
    }

    fn failed(&self, error: std::io::Error) -> Diagnostic {
        host_error(format_args!("read {}", self.name), error)
    }

    /// The next bytes; none at the end.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> Result<&'a [u8], Diagnostic> {
        if let Some((archive, nth)) = self.zipped.as_ref().filter(|_| self.reader.is_none()) {
            let bytes = archive.lock().expect("nothing here panics").read(*nth);
            self.reader = Some(Box::new(Cursor::new(bytes.map_err(|error| error.in_file(&self.name))?)));
        }
        let reader = match (&mut self.reader, &self.path) {
            (Some(reader), _) => reader,
            (None, Some(path)) => self.reader.insert(Box::new(File::open(path).map_err(|error| self.failed(error))?)),
            (None, None) => self.reader.insert(Box::new(std::io::stdin())),
        };
        let len = reader.read(buffer).map_err(|error| self.failed(error))?;
        self.has_ended = len == 0;
        if self.has_ended {
            self.close();
        }
        Ok(&buffer[..len])
    }

    pub fn close(&mut self) {
        self.reader = Some(Box::new(std::io::empty()));
    }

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
