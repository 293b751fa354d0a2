//! Scratch space in a file with no name, which goes however the process ends. Most jobs never make it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};

use fanfold_engine::{Scratch, ScratchFile};
use fanfold_protocol::Diagnostic;

use crate::report::host_error;

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Memory {
    /// Megabytes for rows that wait, as in a sort or a join; more go to a temporary file [default: 256 with steps]
    #[arg(long, value_name = "MB", value_parser = bytes_of_megabytes)]
    memory: Option<usize>,
}

impl Memory {
    pub fn scratch(self) -> Scratch {
        let scratch = Scratch::new(Some(Box::new(TemporaryFile::default())));
        match self.memory {
            Some(bytes) => scratch.with_budget(bytes),
            None => scratch,
        }
    }
}

fn bytes_of_megabytes(text: &str) -> Result<usize, &'static str> {
    let megabytes = text.parse().ok().filter(|megabytes: &f64| *megabytes > 0.0);
    megabytes.map(|megabytes| (megabytes * 1e6) as usize).ok_or("give a number of megabytes, such as 500")
}

#[derive(Default)]
struct TemporaryFile(Option<File>);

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
        self.at(offset).and_then(|file| file.write_all(bytes)).map_err(with_advice)
    }

    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), String> {
        self.at(offset).and_then(|file| file.read_exact(bytes)).map_err(|error| error.to_string())
    }
}

fn with_advice(error: std::io::Error) -> String {
    format!("{error}. Make room in {}, or set TMPDIR.", std::env::temp_dir().display())
}

/// For a temporary file that a command keeps beside its job's.
pub fn temporary_error(error: std::io::Error) -> Diagnostic {
    host_error("use a temporary file", with_advice(error))
}
