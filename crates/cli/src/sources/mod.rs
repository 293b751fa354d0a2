//! Input files: patterns, zips and standard input.

mod sampling;

use std::fs::File;
use std::io::{Cursor, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use fanfold_protocol::{Code, Diagnostic, DiagnosticKind};
use fanfold_sources::Archive;

use crate::patterns;
use crate::report::host_error;

/// Stands for standard input among paths.
pub const STANDARD_INPUT: &str = "/dev/stdin";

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
}
