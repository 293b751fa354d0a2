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
pub enum JobKind {
    Download,
    Trial,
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
pub enum HostQuery {
    Unzip(Vec<File>),
    AreLayouts(Vec<File>),
    ReadText(File),
    /// `only` is a mapping and one of its record types, if the layout is for that alone.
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

/// The answer to a [`HostQuery`].
#[derive(Clone, Debug)]
pub enum HostReply {
    Files(Vec<File>),
    AreLayouts(Vec<bool>),
    Text(String),
    Layout(Imported),
}

/// What a portal hears of.
#[derive(Clone, Debug, PartialEq)]
pub enum PortalEvent {
    Change(Box<Mapping>),
    Error(Diagnostic),
    Cancel,
}

#[derive(Clone, Debug)]
pub enum Command {
    /// End the preview, and start one of this file. It reports to [`State::hear`].
    Preview(Option<File>),
    Ask(Box<Request>),
    /// End the job of this kind and let go of its results, and start this one. It reports to [`State::hear_job`].
    Job(JobKind, Option<Box<JobOrder>>),
    /// Have a job's results deleted as soon as the browser has copied them.
    Release(JobKind),
    SaveResult {
        stream: &'static str,
        name: String,
    },
    SaveText {
        text: String,
        name: String,
    },
    /// Answer through [`State::hear_host_reply`], with this ticket.
    Query(u32, HostQuery),
    /// No value takes the key away. If the browser refuses, call [`State::hear_not_stored`].
    Store {
        key: String,
        value: Option<String>,
    },
    AddPassword(String),
    Tell(PortalEvent),
    FocusViewer,
}
