//! What the person has brought on screen, and the notice that stands over it.

use std::ops::Range;

use fanfold_mapping::{Control, Output};
use fanfold_protocol::{Fit, Lesson};

/// Where the viewer and the table stand, and how much they show.
#[derive(Clone, Debug, PartialEq)]
pub struct Viewport {
    pub top: u64,
    pub lines: u32,
    pub positions: Range<u32>,
    pub table_top: u64,
    pub rows: u32,
    pub columns: Range<usize>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { top: 0, lines: 24, positions: 0..300, table_top: 0, rows: 5, columns: 0..24 }
    }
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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offer {
    /// The lesson that the pointer or the keyboard is on.
    pub considered: Option<Lesson>,
    /// Those whose effects are known, in words.
    pub(crate) tried: Vec<(Lesson, String)>,
}

/// One of the output's records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputRecord {
    Header(usize),
    #[default]
    Rows,
    Trailer(usize),
}

impl OutputRecord {
    pub(crate) fn control(self, output: &mut Output) -> Option<&mut Control> {
        match self {
            Self::Header(place) => output.header_records.get_mut(place),
            Self::Rows => None,
            Self::Trailer(place) => output.trailer_records.get_mut(place),
        }
    }
}
