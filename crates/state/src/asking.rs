//! What the screen needs of the preview, and what that has said so far.

use fanfold_mapping::Field;
use fanfold_protocol::{
    Checked, Diagnostic, Distribution, Extent, Fix, LineView, Member, OutputView, Reading, Request, Review, RowView,
    StepShapes, Suggestions, TableShape,
};

use crate::messages::in_open_file;
use crate::{Mode, Outcome, Shared, State, Tab};

/// Lines that are fetched above and below those in view, so that a short scroll shows no gap.
const SPARE_LINES: u32 = 24;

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
    /// These two come with the kind and the place of their field.
    pub suggestions: Option<((usize, usize), Suggestions)>,
    pub distribution: Option<((usize, usize), Distribution)>,
    pub output: Option<Result<OutputView, Diagnostic>>,
    pub shapes: Vec<StepShapes>,
    pub outcome: Outcome,
}

impl State {
    /// Asks for whatever the screen needs and has not been asked for under this mapping.
    pub(crate) fn ask_for_view(&mut self) {
        let wanted = if self.session.revision > 0 { self.wanted() } else { Vec::new() };
        let asked = std::mem::replace(&mut self.session.asked, wanted.clone());
        wanted.into_iter().filter(|request| !asked.contains(request)).for_each(|request| self.ask(request));
    }

    fn wanted(&self) -> Vec<Request> {
        let (view, tab, index) = (&self.viewport, self.shown_tab(), self.cursor.index);
        let first = (view.top / 8 * 8).saturating_sub(SPARE_LINES.into());
        let count = view.lines + 2 * SPARE_LINES + 8;
        let rows =
            |table| Request::Rows { table, first: view.table_top, count: view.rows, columns: view.columns.clone() };
        let field = self.focused().filter(|_| self.can_edit());
        let wanted = [
            Some(Request::Lines { first, count, positions: view.positions.clone() }),
            Some(Request::Readings { first, count }),
            self.shown_table().filter(|_| tab == Tab::Table || self.mode == Mode::Import).map(rows),
            Some(Request::Probe { index, position: self.cursor.position }),
            (tab == Tab::Record).then_some(Request::Family { index }),
            field.map(|(kind, place)| Request::Suggest { kind, place }),
            field.filter(|_| self.is_checked()).map(|(kind, place)| Request::Distribute { kind, place }),
            (tab == Tab::Output && !self.needs_glimpse()).then(|| Request::Output { table: self.shown_table() }),
            self.trial(),
            self.is_mapped().then(|| Request::Review(self.doubts())),
        ];
        wanted.into_iter().flatten().collect()
    }

    /// Whether the whole file has been read with the current mapping.
    pub fn is_checked(&self) -> bool {
        self.seen.checked_is_current && self.seen.checked.done
    }

    /// Why the file cannot be read to its end, with the likely fixes.
    pub fn unreadable(&self) -> Option<(Diagnostic, Vec<Fix>)> {
        let of_rows = || self.seen.checked.failure.clone().map(|(error, fixes)| (in_open_file(error), fixes));
        self.seen.extent.failure.clone().or_else(of_rows)
    }

    pub fn is_busy(&self) -> bool {
        let is_settled = self.is_checked() && self.is_mapped() && self.seen.review_is_current;
        !is_settled || self.session.awaits_edit || self.is_seeking() || self.opening.is_pending()
    }

    pub fn table_named(&self, name: Option<&str>) -> Option<&TableShape> {
        self.seen.tables.iter().find(|table| Some(table.name.as_str()) == name)
    }

    pub fn field(&self, (kind, place): (usize, usize)) -> Option<&Field> {
        self.mapping.record(kind)?.fields.get(place)
    }
}
