//! The outputs of one job. A file takes its name only when the whole job has succeeded, so a failed job leaves no
//! output and any older one intact.

mod distinct;
mod paths;
mod unfinished;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fanfold_engine::Stream;
use fanfold_protocol::Diagnostic;

use crate::report::{Halt, host_error};
pub use distinct::check_distinct;
pub use paths::{STANDARD_OUTPUT, name_of};
use unfinished::Unfinished;

/// Files that stay open. A job may write thousands, so the others are opened for each write.
const OPEN_FILES: usize = 64;

pub struct Outputs {
    /// In the order in which they take their names.
    all: Vec<(String, Output)>,
    places: HashMap<Stream, usize>,
    /// It is dropped after the files in it.
    _folder: Option<NewFolder>,
}

enum Output {
    File(Unfinished),
    /// A device, a pipe or a file that the shell has opened, none of which can be replaced.
    InPlace(Box<dyn Write>),
    /// That of a job in a batch that has failed.
    Discarded,
}

impl Outputs {
    pub fn create(named: &[(Stream, &Path)], folder: Option<NewFolder>) -> Result<Self, Diagnostic> {
        let open = |(place, (_, path)): (usize, &(Stream, &Path))| {
            let name = name_of(path);
            match Output::open(path, place < OPEN_FILES) {
                Ok(output) => Ok((name, output)),
                Err(error) => Err(host_error(format_args!("write {name}"), error)),
            }
        };
        let all = named.iter().enumerate().map(open).collect::<Result<_, _>>()?;
        let places = named.iter().enumerate().map(|(place, (stream, _))| (*stream, place)).collect();
        Ok(Self { all, places, _folder: folder })
    }

    pub fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), Halt> {
        let has_several = self.all.len() > 1;
        let (name, output) = &mut self.all[self.places[&stream]];
        let written = match output {
            Output::File(file) => file.write(bytes),
            Output::InPlace(sink) => write_now(sink, bytes),
            Output::Discarded => Ok(()),
        };
        written.map_err(|error| match Halt::writing(&name, &error) {
            // To end quietly would say that the others were written.
            Halt::PipeClosed if has_several => {
                host_error(format_args!("write {name}"), "it was closed, so the other outputs are not written either")
                    .into()
            }
            halt => halt,
        })
    }

    /// Any older file of its name stays.
    pub fn discard(&mut self, stream: Stream) {
        self.all[self.places[&stream]].1 = Output::Discarded;
    }

    /// What may still need room on a disk is done for all files before the first takes its name.
    pub fn commit(self) -> Result<(), Halt> {
        let mut finished = Vec::new();
        for (name, output) in self.all {
            if let Output::File(file) = output {
                finished.push((file.finish().map_err(|error| Halt::writing(&name, &error))?, name));
            }
        }
        finished.into_iter().try_for_each(|(file, name)| file.take_name().map_err(|error| Halt::writing(name, &error)))
    }
}

impl Output {
    fn open(path: &Path, stays_open: bool) -> io::Result<Self> {
        let is_among = |names: [&str; 2]| names.iter().any(|name| path == Path::new(name));
        let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc");
        Ok(match path.metadata().ok() {
            _ if is_among([STANDARD_OUTPUT, "/dev/fd/1"]) => Self::InPlace(Box::new(io::stdout())),
            _ if is_among(["/dev/stderr", "/dev/fd/2"]) => Self::InPlace(Box::new(io::stderr())),
            Some(older) if is_descriptor || !older.is_file() => {
                Self::InPlace(Box::new(File::options().write(true).append(older.is_file()).open(path)?))
            }
            older => Self::File(Unfinished::create(path, older, stays_open)?),
        })
    }
}

/// A folder that was made for a job. It goes again if it stays empty.
pub struct NewFolder(Vec<PathBuf>);

impl NewFolder {
    pub fn make(path: &Path) -> Result<Self, Diagnostic> {
        let made = Self(path.ancestors().take_while(|folder| !folder.exists()).map(PathBuf::from).collect());
        std::fs::create_dir_all(path)
            .map_err(|error| host_error(format_args!("make the folder {}", path.display()), error))?;
        Ok(made)
    }
}

impl Drop for NewFolder {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| drop(std::fs::remove_dir(folder)));
    }
}

pub fn print(bytes: &[u8]) -> Result<(), Halt> {
    write_now(&mut io::stdout(), bytes).map_err(|error| Halt::writing("standard output", &error))
}

fn write_now(sink: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    sink.write_all(bytes).and_then(|()| sink.flush())
}
