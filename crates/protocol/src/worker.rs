//! What the engine in a worker says to the script that drives it, and what that script reports to the page.

use fanfold_mapping::{Diagnostic, Mapping};
use serde::{Deserialize, Serialize};

use crate::hint::Question;
use crate::job::{Excerpt, Outcome};
use crate::preview::Envelope;
use crate::summary::Summary;

/// What a job or a preview needs or has, after one bounded piece of work.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Step {
    /// A job's `length` is any that suits the host.
    Need {
        source: usize,
        offset: u64,
        length: u64,
    },
    Reply {
        envelope: Box<Envelope>,
    },
    Output {
        stream: Stream,
    },
    Working {
        share_written: Option<f64>,
    },
    Done,
}

/// One of the files that a job writes.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stream {
    Table,
    Rejects,
    LeftOut,
    Audit,
}

/// What a worker reports.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Reply(Box<Envelope>),
    /// The size of the file as the preview reads it, unpacked.
    Size(u64),
    Progress {
        read: u64,
        share_written: Option<f64>,
    },
    Done(Box<Finished>),
    Failed(Diagnostic),
}

/// A job that has succeeded.
#[derive(Debug, Deserialize)]
pub struct Finished {
    /// One from each worker that read a part of the file.
    pub summaries: Vec<Summary>,
    /// For a batch: one for each file.
    #[serde(default)]
    pub outcomes: Vec<Outcome>,
    pub file_name: Option<String>,
    pub excerpt: Option<Excerpt>,
}

impl Finished {
    /// The account of the whole job.
    pub fn summary(&self) -> Summary {
        let mut parts = self.summaries.iter();
        let mut whole = parts.next().cloned().unwrap_or_default();
        for part in parts {
            whole.add(part);
        }
        whole
    }
}

/// A guess, as the JavaScript API gives it.
#[derive(Debug, Serialize)]
pub struct Guess {
    pub mapping: Mapping,
    /// What a person should look at, in sentences.
    pub doubts: Vec<String>,
    /// If there are any, the guess is unsure.
    pub questions: Vec<Question>,
}
