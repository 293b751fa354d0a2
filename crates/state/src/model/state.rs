//! The state itself, and the simplest questions about it.

use std::collections::BTreeMap;

use fanfold_mapping::{Mapping, Output};
use fanfold_protocol::Place;

use super::batch::Batch;
use super::command::{Command, File};
use super::cursor::{Cursor, Focus};
use super::download::{Download, DownloadPlan};
use super::early::EarlyEdits;
use super::history::History;
use super::opening::Opening;
use super::portal::Portal;
use super::screen::{Notice, Offer, OutputRecord, Tab, Viewport};
use super::seen::Seen;
use super::session::Session;
use super::set_aside::SetAside;
use super::shared::Shared;
use super::stored::StoredMappings;
use super::trial_run::TrialRun;
use super::work::WorkInProgress;

/// Where the page stands, and what it is there for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Its own site, which alone keeps things in the browser.
    #[default]
    Site,
    Edit,
    Preview,
    Import,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpenFile {
    pub name: String,
    pub size: u64,
    /// The size that the preview reads, which differs for gzip and documents.
    pub unpacked_size: u64,
    /// Of a document: how much has been made text, and its sheets.
    pub unpacked_share: f32,
    pub sheets: Vec<String>,
}

/// Views read its public fields. Only its methods change them.
#[derive(Clone, Default)]
pub struct State {
    pub mode: Mode,
    pub files: Vec<File>,
    pub shown_file: usize,
    /// The files, when a person last said that they are in the order of time.
    pub(crate) files_in_order: Vec<File>,
    /// The one on show.
    pub file: Option<OpenFile>,
    /// The files of each join, by its source.
    pub(crate) sources: BTreeMap<String, Vec<File>>,
    pub(crate) opening: Opening,
    pub(crate) session: Session,
    pub seen: Seen,

    pub mapping: Mapping,
    pub(crate) work: WorkInProgress,
    pub history: History,
    pub(crate) early: EarlyEdits,
    /// The settings that each other format last had.
    pub(crate) outputs: Vec<Output>,
    pub stored: Shared<StoredMappings>,
    pub portal: Portal,
    /// What was open before a join's file was.
    pub(crate) set_aside: Option<Shared<SetAside>>,

    pub viewport: Viewport,
    pub cursor: Cursor,
    pub focus: Focus,
    /// The text that a search or a problem last pointed at.
    pub found: Option<Place>,
    /// The meanings on offer for the cursor's line.
    pub offer: Option<Offer>,
    pub tab: Tab,
    pub(crate) picked_table: Option<String>,
    /// The step that is yet to be given the keyboard's focus.
    pub added_step: Option<usize>,
    /// The output record that is being worked on, and its field.
    pub(crate) picked_record: OutputRecord,
    pub written: Option<usize>,
    pub notice: Option<Notice>,

    pub download: Option<Download>,
    pub(crate) download_plan: DownloadPlan,
    pub(crate) trial_run: TrialRun,
    pub batch: Batch,
    pub(crate) commands: Vec<Command>,
}

impl State {
    pub fn new(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }

    pub fn can_edit(&self) -> bool {
        self.mode != Mode::Preview
    }

    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn is_delimited(&self) -> bool {
        self.mapping.input.delimiter.is_some()
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.notice = Some(Notice::Warning(message.into()));
    }

    pub fn dismiss(&mut self) {
        self.notice = None;
    }

    pub fn show_tab(&mut self, tab: Tab) {
        self.tab = tab;
    }

    pub fn has_tab(&self, tab: Tab) -> bool {
        let writes = matches!(self.mode, Mode::Site | Mode::Edit);
        match tab {
            Tab::Table | Tab::Problems => true,
            Tab::Record => self.mapping.record_types().iter().any(|record_type| record_type.depth > 0),
            Tab::Columns => self.can_edit(),
            Tab::Steps => writes || self.mapping.has_steps(),
            Tab::Output => writes && self.set_aside.is_none(),
            Tab::Files => self.files.len() > 1,
        }
    }

    /// The one that was chosen, while it is there.
    pub fn shown_tab(&self) -> Tab {
        if self.has_tab(self.tab) { self.tab } else { Tab::Table }
    }
}
