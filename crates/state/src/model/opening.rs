//! Files that are being opened, while the host looks into them.

use fanfold_protocol::Imported;

use super::command::File;

/// What a mapping or a layout is loaded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadPurpose {
    Reading,
    Writing,
    /// The columns of the selected line type.
    LineType,
}

/// A mapping or a layout, with the data that is to be opened with it.
#[derive(Clone)]
pub struct Loading {
    pub file: File,
    pub data: Vec<File>,
    pub purpose: LoadPurpose,
}

/// What is to be done with the host's answer.
#[derive(Clone)]
pub enum Pending {
    Unzip,
    Sort { files: Vec<File>, small: Vec<File> },
    Read(Loading),
    Import(Loading),
    Export { name: String },
}

#[derive(Clone, Default)]
pub struct Opening {
    /// That of the last query. The answer to an earlier one is dropped.
    pub ticket: u32,
    pub pending: Option<Pending>,
    /// The layout that was loaded last.
    pub layout: Option<File>,
    pub imported: Option<(Imported, LoadPurpose)>,
    pub asks_reading: bool,
    /// Whether no data has been opened with that layout, or after it.
    pub came_alone: bool,
}

impl Opening {
    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    pub fn forget(&mut self) {
        (self.pending, self.came_alone) = (None, false);
    }
}
