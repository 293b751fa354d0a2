//! What the preview has said of the open file.

use fanfold_mapping::FieldType;
use fanfold_protocol::{
    Checked, Diagnostic, Distribution, Extent, LineView, Member, OutputView, Reading, Review, RowView, StepShapes,
    Suggestions, TableShape,
};

use super::shared::Shared;
use super::trial_run::TrialResult;

/// Consecutive lines' worth of something.
#[derive(Clone, Debug, PartialEq)]
pub struct Window<T> {
    pub first: u64,
    pub items: Vec<T>,
}

impl<T> Default for Window<T> {
    fn default() -> Self {
        Self { first: 0, items: Vec::new() }
    }
}

impl<T> Window<T> {
    pub fn get(&self, index: u64) -> Option<&T> {
        self.items.get(usize::try_from(index.checked_sub(self.first)?).ok()?)
    }
}

/// What the engine has said of the open file. What it said under an older mapping stays on show until it is replaced.
#[derive(Clone, Default)]
pub struct Seen {
    pub tables: Vec<TableShape>,
    /// Why the mapping cannot run.
    pub refusal: Option<Diagnostic>,
    /// Why the preview has stopped.
    pub failure: Option<Diagnostic>,
    pub extent: Extent,
    pub checked: Shared<Checked>,
    pub checked_is_current: bool,
    pub review: Option<Review>,
    pub review_is_current: bool,
    pub lines: Shared<Window<LineView>>,
    pub readings: Shared<Window<Reading>>,
    /// With the first column that they hold.
    pub rows: Shared<(usize, Vec<RowView>)>,
    /// With whether it is cut short.
    pub family: (Vec<Member>, bool),
    /// The offset and the bytes under the cursor.
    pub probed: Option<(u64, Vec<u8>)>,
    /// These two come with the record type and the place of their field.
    pub suggestions: Option<((usize, usize), Suggestions)>,
    pub distribution: Option<((usize, usize), Distribution)>,
    pub output: Option<Result<OutputView, Diagnostic>>,
    pub shapes: Vec<StepShapes>,
    pub trial: TrialResult,
}

pub type Columns = Vec<(String, FieldType)>;
