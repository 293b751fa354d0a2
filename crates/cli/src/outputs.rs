//! Output files. Each takes its name only when the whole job has succeeded, so a failed job leaves
//! no output and any older one intact.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use fanfold_engine::ScratchFile;
use fanfold_protocol::Error;
use tempfile::NamedTempFile;

use crate::{Halt, host_error};

/// Unfinished files, for the handler of Ctrl-C to delete.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub enum Output {
    Standard,
    /// A device or a pipe, which cannot be replaced.
    Direct(File, PathBuf),
    Pending(NamedTempFile, PathBuf),
}

impl Output {
    pub fn create(path: &Path) -> Result<Self, Error> {
        Self::open(path).map_err(|error| host_error(format_args!("write {}", path.display()), error))
    }

    fn open(path: &Path) -> std::io::Result<Self> {
        let older = path.metadata().ok();
        if older.as_ref().is_some_and(|older| !older.is_file()) {
            return Ok(Self::Direct(File::options().write(true).open(path)?, path.into()));
        }
        if older.as_ref().is_some_and(|older| older.permissions().readonly()) {
            return Err(std::io::Error::other("the file is read-only"));
        }
        // Through a link, it is the file that is replaced.
        let path = if older.is_some() { path.canonicalize()? } else { path.into() };
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(
            older.map_or(std::os::unix::fs::PermissionsExt::from_mode(0o666), |older| older.permissions()),
        );
        let file = builder
            .prefix(".fanfold-")
            .suffix(".partial")
            .tempfile_in(folder_of(&path))
            .map_err(|error| std::io::Error::from(error.kind()))?;
        delete_on_interrupt(file.path());
        Ok(Self::Pending(file, path))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Halt> {
        let (written, path) = match self {
            Self::Standard => (std::io::stdout().write_all(bytes), Path::new("standard output")),
            Self::Direct(file, path) => (file.write_all(bytes), path.as_path()),
            Self::Pending(file, path) => (file.as_file_mut().write_all(bytes), path.as_path()),
        };
        written.map_err(|error| halt(path, &error))
    }

    pub fn commit(self) -> Result<(), Halt> {
        match self {
            Self::Standard => std::io::stdout().flush().map_err(|error| halt(Path::new("standard output"), &error)),
            Self::Direct(..) => Ok(()),
            Self::Pending(file, path) => file.persist(&path).map(drop).map_err(|failure| halt(&path, &failure.error)),
        }
    }
}

fn halt(path: &Path, error: &std::io::Error) -> Halt {
    match error.kind() {
        std::io::ErrorKind::BrokenPipe => Halt::PipeClosed,
        _ => host_error(format_args!("write {}", path.display()), error).into(),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn delete_on_interrupt(path: &Path) {
    static HANDLER: Once = Once::new();
    let unfinished = || UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
    unfinished().push(path.into());
    // Without the handler a `.partial` file is left, which harms nothing.
    HANDLER.call_once(|| {
        let _ = ctrlc::set_handler(move || {
            unfinished().iter().for_each(|path| drop(std::fs::remove_file(path)));
            std::process::exit(130);
        });
    });
}

/// Refuses to write over an input, or to write two things to one file.
pub fn check_distinct(outputs: &[&Path], inputs: &[&Path]) -> Result<(), Error> {
    let is_same = |one: &Path, other: &Path| match one.metadata() {
        Ok(found) => found.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false),
        Err(_) => {
            one.file_name() == other.file_name()
                && same_file::is_same_file(folder_of(one), folder_of(other)).unwrap_or(false)
        }
    };
    for (place, output) in outputs.iter().enumerate() {
        if inputs.iter().any(|input| is_same(output, input)) {
            return Err(Error::mapping(format!(
                "{} is read by this job, so it cannot be written too. Choose another name.",
                output.display()
            )));
        }
        if outputs[..place].iter().any(|earlier| is_same(output, earlier)) {
            return Err(Error::mapping(format!(
                "{} is named for two outputs. Choose another name for one.",
                output.display()
            )));
        }
    }
    Ok(())
}

/// Scratch space in a file with no name, which goes however the process ends. Most jobs never make it.
#[derive(Default)]
pub struct TemporaryFile(Option<File>);

impl TemporaryFile {
    fn at(&mut self, offset: u64) -> std::io::Result<&mut File> {
        let file = match &mut self.0 {
            Some(file) => file,
            absent => absent.insert(tempfile::tempfile()?),
        };
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }
}

impl ScratchFile for TemporaryFile {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<(), String> {
        let advice = |error| format!("{error}. Make room in {}, or set TMPDIR.", std::env::temp_dir().display());
        self.at(offset).and_then(|file| file.write_all(bytes)).map_err(advice)
    }

    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), String> {
        self.at(offset).and_then(|file| file.read_exact(bytes)).map_err(|error| error.to_string())
    }
}
