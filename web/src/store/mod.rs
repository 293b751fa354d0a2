//! All that the page knows, as signals. Each module here adds what can be done to one part of it.

mod asking;
mod downloading;
mod editing;
mod glimpsing;
mod history;
mod joining;
mod keeping;
mod navigation;
mod opening;
mod pointing;
mod portal;
mod session;
mod stepping;
mod writing;

use std::collections::BTreeMap;

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Fit, Hint, Imported, Place, Question, WantedColumn};
use leptos::prelude::*;

use asking::{Seen, Window};
pub use downloading::Download;
pub use glimpsing::Outcome;
use history::History;
use navigation::Scroll;
pub use opening::Purpose;
pub use pointing::{Cursor, Focus, Spot};
pub use portal::{Matching, label_of};
pub use stepping::{Column, Columns, NewStep};
pub use writing::Part;

use crate::dialogs::Dialog;
use crate::host::{Host, Job, Preview};

/// Where the app stands, and what it is there for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Its own page, which alone keeps things in the browser.
    #[default]
    Site,
    Edit,
    Preview,
    Import,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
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
    Fields,
    Problems,
    Steps,
    Output,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Info(String),
    Warning(String),
    /// What the guess has a person look at.
    Doubts(Vec<Diagnostic>),
    /// A layout was read, with these notes.
    Layout(Vec<String>),
    BadLayout(String),
    /// A kept mapping suits the new file, and is in use. These saved ones would suit it too.
    Kept {
        others: Vec<String>,
    },
    /// The mapping in hand does not suit the new file, so a guess is showing.
    Choice {
        fit: Fit,
        doubts: Vec<Diagnostic>,
    },
}

/// What belongs to the browser, and cannot be sent between threads.
#[derive(Default)]
struct Handles {
    host: Host,
    files: Vec<web_sys::File>,
    /// The layout that was loaded last.
    layout: Option<web_sys::File>,
    preview: Option<Preview>,
    job: Option<Job>,
    glimpse: Option<Job>,
    /// The files of each join, by its source.
    sources: BTreeMap<String, Vec<web_sys::File>>,
    /// What was open before a join's file was.
    set_aside: Option<joining::SetAside>,
}

#[derive(Clone, Copy, Default)]
pub struct Store {
    handles: StoredValue<Handles, LocalStorage>,
    pub mode: Mode,
    /// The one on show, of those that are open.
    pub file: RwSignal<Option<OpenFile>>,
    pub file_names: RwSignal<Vec<String>>,
    pub shown_file: RwSignal<usize>,
    pub mapping: RwSignal<Mapping>,
    /// The mapping that survives a reload and is tried on the next file.
    pub kept: RwSignal<Option<Mapping>>,
    /// The named mappings that the browser keeps.
    pub saved: RwSignal<Vec<Mapping>>,
    /// The columns that a portal wants.
    pub wanted: RwSignal<Vec<WantedColumn>>,
    /// Whether their sure matches are yet to be made in this mapping.
    owes_matches: StoredValue<bool>,
    /// The mapping as the portal last knew it.
    supplied: StoredValue<Mapping>,
    /// How many questions about dropped files were asked, and the last that was answered.
    openings: RwSignal<(u32, u32)>,
    pub imported: StoredValue<Option<(Imported, Purpose)>>,
    pub history: RwSignal<History>,
    /// Counts the mappings that the preview was given; 0 while a file awaits its first.
    pub revision: RwSignal<u32>,
    pub is_guessed: RwSignal<bool>,
    /// What the person has told the guess of this file, and what it still asks.
    hints: StoredValue<Vec<Hint>>,
    pub questions: RwSignal<Vec<Question>>,
    /// The questions that were open under each earlier mapping, for undo to bring back.
    answered: StoredValue<Vec<(Mapping, Vec<Question>)>>,
    glance: RwSignal<session::Glance>,
    /// Whether an edit came before the file had its mapping, and so was not made.
    pub missed_edit: RwSignal<bool>,
    /// Whether the next new types belong to the last edit, and need no step of undo.
    retype_amends: StoredValue<bool>,
    /// Whether the engine is working out an edit: new types, a lesson, or what the edited mapping expects.
    awaits_edit: RwSignal<bool>,
    /// What to say if the pending search finds nothing.
    if_not_found: RwSignal<Option<String>>,
    /// Whether the cursor is on a line whose kind is not known yet.
    awaits_reading: StoredValue<bool>,
    /// The text that a search or a problem last pointed at.
    pub found: RwSignal<Option<Place>>,
    pub seen: Seen,
    pub scroll: Scroll,
    pub cursor: RwSignal<Cursor>,
    pub focus: RwSignal<Focus>,
    /// Counts the changes to the files that a job would read.
    files_changed: RwSignal<u32>,
    /// While a join's file is being mapped: the name of the file that it is for.
    pub joining: RwSignal<Option<String>>,
    /// The step that is yet to be given the focus.
    pub added_step: RwSignal<Option<usize>>,
    /// Whether the steps are to be tried on all of a large file.
    pub wants_whole: RwSignal<bool>,
    /// The output record that is being worked on, and its field.
    written_part: RwSignal<Part>,
    pub written: RwSignal<Option<usize>>,
    /// Where there is no room for both panels: the one on show.
    pub side: RwSignal<Option<Side>>,
    pub dialog: RwSignal<Option<Dialog>>,
    hover: RwSignal<Option<Spot>>,
    pub tab: RwSignal<Tab>,
    pub picked_table: RwSignal<Option<String>>,
    pub notice: RwSignal<Option<Notice>>,
    pub download: RwSignal<Option<Download>>,
    pub viewer: NodeRef<leptos::html::Div>,
}

impl Store {
    pub fn new(host: Host, mode: Mode) -> Self {
        let store = Self { mode, ..Self::default() };
        store.handles.update_value(|handles| handles.host = host);
        store.side.set((mode == Mode::Import).then_some(Side::Left));
        if mode == Mode::Site {
            store.recall();
        } else {
            store.keep_portal_told();
        }
        store.keep_glimpsing();
        store
    }

    pub fn can_edit(self) -> bool {
        self.mode != Mode::Preview
    }

    pub fn has_file(self) -> bool {
        self.file.read().is_some()
    }

    pub fn is_delimited(self) -> bool {
        self.mapping.with(|mapping| mapping.input.delimiter.is_some())
    }

    pub fn stop_workers(self) {
        self.handles.update_value(|handles| (handles.preview, handles.job, handles.glimpse) = (None, None, None));
    }

    pub fn with_host<T>(self, act: impl FnOnce(&Host) -> T) -> T {
        self.handles.with_value(|handles| act(&handles.host))
    }

    pub fn warn(self, message: impl Into<String>) {
        self.notice.set(Some(Notice::Warning(message.into())));
    }
}
