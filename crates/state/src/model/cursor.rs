//! The places in the text and in the mapping that the person is at.

use std::ops::Range;

/// A place in the viewer. With an anchor, the positions from it to the cursor are selected.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cursor {
    pub index: u64,
    pub position: u32,
    pub anchor: Option<u32>,
}

impl Cursor {
    pub fn selection(self) -> Option<Range<u32>> {
        self.anchor.map(|anchor| anchor.min(self.position)..anchor.max(self.position) + 1)
    }
}

/// The part of the mapping that is being worked on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    pub record_type: usize,
    /// The line of the record whose fields the ruler shows, from 1.
    pub line: u32,
    pub field: Option<usize>,
    pub boundary: Option<u32>,
}

impl Default for Focus {
    fn default() -> Self {
        Self::on_record_type(0)
    }
}

impl Focus {
    pub fn on_record_type(record_type: usize) -> Self {
        Self { record_type, line: 1, field: None, boundary: None }
    }
}

/// One value's source: its line's index, its record type and its field's place.
pub type Spot = (u64, usize, usize);
