//! How far a download or an import has come.

use fanfold_protocol::Outcome;

#[derive(Clone, Debug, PartialEq)]
pub enum Download {
    /// Questions are open: how many, and the first.
    Unsure {
        count: usize,
        first: String,
    },
    /// There are rejects: how many, if that is known, and the first.
    Rejecting {
        rejected: Option<u64>,
        first: String,
    },
    Running {
        size: u64,
        read: u64,
        share_written: Option<f64>,
    },
    /// Each saved file's stream and name.
    Done {
        summary: String,
        files: Vec<(&'static str, String)>,
        /// For a batch: one for each input.
        outcomes: Vec<Outcome>,
    },
    Failed(String),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Wanted {
    #[default]
    WholeTable,
    GoodRowsAndRejects,
    LeftOut,
    Audit,
}

/// What the running job is for. Other files may have been opened by the time that it ends.
#[derive(Clone, Default)]
pub struct DownloadPlan {
    pub wanted: Wanted,
    pub stem: String,
    pub input_names: Vec<String>,
    /// Whether a download was asked for before it was known what there is to ask.
    pub awaits_review: bool,
}
