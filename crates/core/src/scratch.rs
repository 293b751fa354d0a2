//! Spill space for what has to wait.

use std::borrow::Cow;

use fanfold_protocol::{Diagnostic, DiagnosticKind};

/// One temporary file, which the host opens before the job and deletes after it.
pub trait ScratchFile {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<(), String>;
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), String>;

    /// What was written at this offset will not be read again.
    fn release(&mut self, _offset: u64) {}
}

/// Where some bytes were put.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    offset: u64,
    len: usize,
}

/// Bytes that wait, in memory while the budget lasts.
#[derive(Debug)]
pub struct Kept(Result<Vec<u8>, Extent>);

pub struct Scratch {
    file: Option<Box<dyn ScratchFile>>,
    end: u64,
    /// Bytes that were put and not yet taken.
    stored: u64,
    in_memory: usize,
    budget: usize,
    is_budget_chosen: bool,
}

impl Scratch {
    const BUDGET_WITH_FILE: usize = 16 << 20;
    const BUDGET_FOR_STEPS: usize = 256 << 20;
    const BUDGET_WITHOUT_FILE: usize = 512 << 20;

    pub fn new(file: Option<Box<dyn ScratchFile>>) -> Self {
        let budget = if file.is_some() { Self::BUDGET_WITH_FILE } else { Self::BUDGET_WITHOUT_FILE };
        Self { file, end: 0, stored: 0, in_memory: 0, budget, is_budget_chosen: false }
    }

    pub fn with_budget(self, budget: usize) -> Self {
        Self { budget, is_budget_chosen: true, ..self }
    }

    /// Sets half of the budget aside for steps to work in, and gives it.
    pub fn make_room_for_steps(&mut self) -> usize {
        if !self.is_budget_chosen {
            self.budget = self.budget.max(Self::BUDGET_FOR_STEPS);
        }
        self.budget /= 2;
        self.budget
    }

    /// Bytes that waiting rows may take in memory before they are put here.
    pub(crate) fn budget(&self) -> usize {
        self.budget
    }

    pub fn keep<'a>(&mut self, bytes: impl Into<Cow<'a, [u8]>>) -> Result<Kept, Diagnostic> {
        let bytes = bytes.into();
        if self.in_memory + bytes.len() > self.budget {
            return self.put(&bytes).map(|extent| Kept(Err(extent)));
        }
        self.in_memory += bytes.len();
        Ok(Kept(Ok(bytes.into_owned())))
    }

    pub fn fetch(&mut self, kept: Kept) -> Result<Vec<u8>, Diagnostic> {
        kept.0.inspect(|bytes| self.in_memory -= bytes.len()).or_else(|extent| self.take(extent))
    }

    /// As [`fetch`](Self::fetch), but the bytes stay.
    pub fn copy(&mut self, kept: &Kept) -> Result<Vec<u8>, Diagnostic> {
        kept.0.clone().or_else(|extent| self.read(extent))
    }

    pub fn discard(&mut self, kept: Kept) {
        match kept.0 {
            Ok(bytes) => self.in_memory -= bytes.len(),
            Err(extent) => self.release(extent),
        }
    }

    pub(crate) fn put(&mut self, bytes: &[u8]) -> Result<Extent, Diagnostic> {
        let extent = Extent { offset: self.end, len: bytes.len() };
        self.file()?.write_at(extent.offset, bytes).map_err(failed)?;
        self.end += bytes.len() as u64;
        self.stored += bytes.len() as u64;
        Ok(extent)
    }

    fn read(&mut self, extent: Extent) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = vec![0; extent.len];
        self.file()?.read_at(extent.offset, &mut bytes).map_err(failed).map(|()| bytes)
    }

    /// When all is released, the file is used again from its start.
    fn release(&mut self, extent: Extent) {
        if let Some(file) = &mut self.file {
            file.release(extent.offset);
        }
        self.stored -= extent.len as u64;
        if self.stored == 0 {
            self.end = 0;
        }
    }

    pub(crate) fn take(&mut self, extent: Extent) -> Result<Vec<u8>, Diagnostic> {
        self.read(extent).inspect(|_| self.release(extent))
    }

    fn file(&mut self) -> Result<&mut Box<dyn ScratchFile>, Diagnostic> {
        self.file.as_mut().ok_or_else(|| {
            let message = format!(
                "more than {} MB of rows must wait, and there is no temporary storage here to keep them in. \
                 Open the page from a web server in an ordinary window, or use the command line.",
                self.budget >> 20
            );
            Diagnostic::new(DiagnosticKind::Host, message)
        })
    }
}

fn failed(what: String) -> Diagnostic {
    Diagnostic::new(DiagnosticKind::Host, format!("temporary storage failed: {what}"))
}
