//! What the state has its host do.

use std::any::Any;
use std::sync::Arc;

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Imported, Options, Request};

/// A file, which only the host can read.
#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub size: u64,
    pub handle: Arc<dyn Any + Send + Sync>,
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.handle, &other.handle)
    }
}

/// The jobs that can run side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Download,
    Glimpse,
    Files,
}

#[derive(Clone, Debug)]
pub struct JobOrder {
    pub files: Vec<File>,
    pub mapping: Mapping,
    /// These may read those files of a batch that `mapping` does not fit.
    pub others: Vec<Mapping>,
    pub options: Options,
}

/// A question that needs no preview.
#[derive(Clone, Debug)]
pub enum Consultation {
    Unzip(Vec<File>),
    AreLayouts(Vec<File>),
    ReadText(File),
    /// `only` is a mapping and one of its kinds, if the layout is for that alone.
    ImportLayout {
        layout: File,
        data: Option<File>,
        only: Option<(Box<Mapping>, usize)>,
    },
    ExportLayout {
        mapping: Box<Mapping>,
        is_for_print: bool,
    },
}

/// The answer to a [`Consultation`].
#[derive(Clone, Debug)]
pub enum Verdict {
    Files(Vec<File>),
    AreLayouts(Vec<bool>),
    Text(String),
    Layout(Imported),
}

/// What a portal hears of.
#[derive(Clone, Debug, PartialEq)]
pub enum Told {
    Change(Box<Mapping>),
    Error(Diagnostic),
    Cancel,
}

#[derive(Clone, Debug)]
pub enum Command {
    /// End the preview, and start one of this file. It reports to [`State::hear`].
    Preview(Option<File>),
    Ask(Box<Request>),
    /// End the slot's job and let go of its results, and start this one. It reports to [`State::hear_job`].
    Job(Slot, Option<Box<JobOrder>>),
    /// Have a job's results deleted as soon as the browser has copied them.
    Release(Slot),
    SaveResult {
        stream: &'static str,
        name: String,
    },
    SaveText {
        text: String,
        name: String,
    },
    /// Answer through [`State::hear_verdict`], with this ticket.
    Consult(u32, Consultation),
    /// No value takes the key away. If the browser refuses, call [`State::hear_not_stored`].
    Store {
        key: String,
        value: Option<String>,
    },
    AddPassword(String),
    Tell(Told),
    FocusViewer,
}
