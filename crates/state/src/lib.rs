//! All that the page knows, and all that can be done to it, as plain Rust.
//!
//! [`State`] is a state machine. A person's action or a worker's report is a method that changes it. Then
//! [`State::settle`] works out what the screen now needs, and gives the [`Command`]s that the host is to carry out.
//! The host tells their results through more methods. Nothing here touches a file, a clock or the DOM, so the tests
//! drive it natively, with the real engine as their host. Each module adds the methods for one subject.

mod asking;
mod batch;
mod command;
mod cursor;
mod downloading;
mod early;
mod editing;
mod effects;
mod glimpsing;
mod history;
mod joining;
mod keeping;
pub mod messages;
mod navigation;
mod new_steps;
mod opening;
mod periods;
mod portal;
mod proofs;
mod questions;
mod session;
mod shared;
mod stepping;
mod teaching;
mod writing;

use std::collections::BTreeMap;

use fanfold_mapping::{Mapping, Output};
use fanfold_protocol::{Fit, Place};

pub use asking::{Seen, Window};
pub use batch::{Batch, has_problems};
pub use command::{Command, Consultation, File, JobOrder, Slot, Told, Verdict};
pub use cursor::{Cursor, Focus, Spot};
pub use downloading::Download;
pub use glimpsing::Outcome;
pub use history::History;
pub use keeping::Keeping;
pub use navigation::Viewport;
pub use new_steps::{Column, NewStep};
pub use opening::Purpose;
pub use periods::{file_column, set_file_column};
pub use portal::{Matching, Portal, label_of};
pub use proofs::{Proof, Standing, Tie};
pub use questions::{Asked, Remedy};
pub use shared::Shared;
pub use stepping::Columns;
pub use teaching::{MEANINGS, Offer};
pub use writing::{Part, Takes};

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Table,
    Record,
    Columns,
    Problems,
    Steps,
    Output,
    Files,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Info(String),
    Warning(String),
    /// What the last change did, which undo takes back.
    Changed(String),
    /// A column was made on a total of this line type, which gives no table.
    OfTotal(usize),
    /// A layout was read, with these notes.
    Layout(Vec<String>),
    BadLayout(String),
    /// A kept mapping suits the new file, and is in use. These saved ones would suit it too.
    Kept {
        others: Vec<String>,
    },
    /// The mapping in hand does not suit the new file, so a guess is showing.
    Choice(Fit),
}

/// Views read its public fields. Only its methods change them.
#[derive(Clone, Default)]
pub struct State {
    pub mode: Mode,
    pub files: Vec<File>,
    pub shown_file: usize,
    /// The files, when a person last said that they are in the order of time.
    files_in_order: Vec<File>,
    /// The one on show.
    pub file: Option<OpenFile>,
    /// The files of each join, by its source.
    sources: BTreeMap<String, Vec<File>>,
    opening: opening::Opening,
    session: session::Session,
    pub seen: Seen,

    pub mapping: Mapping,
    open: questions::Open,
    pub history: History,
    early: early::Early,
    /// The settings that each other format last had.
    outputs: Vec<Output>,
    pub keeping: Shared<Keeping>,
    pub portal: Portal,
    /// What was open before a join's file was.
    set_aside: Option<Shared<joining::SetAside>>,

    pub viewport: Viewport,
    pub cursor: Cursor,
    pub focus: Focus,
    /// The text that a search or a problem last pointed at.
    pub found: Option<Place>,
    /// The meanings on offer for the cursor's line.
    pub offer: Option<Offer>,
    pub tab: Tab,
    picked_table: Option<String>,
    /// The step that is yet to be given the keyboard's focus.
    pub added_step: Option<usize>,
    /// The output record that is being worked on, and its field.
    written_part: Part,
    pub written: Option<usize>,
    pub notice: Option<Notice>,

    pub download: Option<Download>,
    delivery: downloading::Delivery,
    glimpse: glimpsing::Glimpsing,
    pub batch: Batch,
    commands: Vec<Command>,
}

impl State {
    pub fn new(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }

    /// To be called after each change. Gives what the host is to do, in order.
    pub fn settle(&mut self) -> Vec<Command> {
        self.ask_for_view();
        self.keep_glimpsing();
        self.keep_checking_files();
        self.keep_portal_told();
        std::mem::take(&mut self.commands)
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
            Tab::Record => self.mapping.kinds().iter().any(|kind| kind.depth > 0),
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
