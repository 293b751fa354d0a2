//! What a host asks of a job.

use std::collections::BTreeMap;

use fanfold_mapping::{Diagnostic, FieldType};
use serde::{Deserialize, Serialize};

use crate::preview::OutputView;
use crate::reject::Reject;
use crate::summary::Summary;
use crate::wording::{plural, thousands};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub destination: Destination,
    /// Whether to count rejects and go on. Otherwise the first one fails the job.
    pub keep_going: bool,
    /// Whether to write the list of rejects.
    pub list_rejects: bool,
    /// Whether that list is JSON Lines, for a program, not CSV.
    pub rejects_as_json: bool,
    /// Whether to write the list of lines that are left out.
    pub list_left_out: bool,
    /// Whether to write the audit summary.
    pub audit: bool,
    /// For each join's source: the places of its files among the job's. The others are the main input.
    pub sources: BTreeMap<String, Vec<usize>>,
    /// For a excerpt: the bytes of the main input after which reading stops.
    pub read_at_most: Option<u64>,
}

/// The start of a job's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub columns: Vec<(String, FieldType)>,
    /// The first of so many.
    pub rows: Vec<Vec<String>>,
    pub count: u64,
    /// The first of those that steps, the output or a right side reject.
    pub rejects: Vec<Reject>,
    pub output: OutputView,
    /// Whether some of the input was left unread.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    /// One file, which must be able to hold every table that is wanted.
    #[default]
    File,
    /// A file for each table.
    Folder,
    /// One file if that will do, and otherwise a zip.
    FileOrZip,
    /// One table's values, for a program.
    Rows,
    /// No tables: the job is run for its summary.
    Nowhere,
    /// None either, but a [`Excerpt`] is kept.
    Excerpt,
}

/// What became of one file of a batch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    /// The name of the mapping that read it, if the batch has several.
    pub mapping: Option<String>,
    pub rows: u64,
    /// A file has either this or a failure.
    pub summary: Option<Summary>,
    pub failure: Option<Diagnostic>,
}

impl Outcome {
    /// Its rows, rejects and totals, if it has not failed.
    pub fn counts(&self) -> Option<String> {
        let summary = self.summary.as_ref()?;
        let totals = summary.totals().map_or(String::new(), |totals| format!("; {totals}"));
        let mapping = self.mapping.as_ref().map_or(String::new(), |name| format!("; read by “{name}”"));
        Some(format!("{}, {} rejected{totals}{mapping}", plural(self.rows, "row"), thousands(summary.all_rejected())))
    }
}
