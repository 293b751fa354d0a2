//! Questions to the preview, and what it has said so far.

use fanfold_protocol::{
    Checked, Diagnostic, Distribution, Extent, Fix, LineView, Member, OutputView, Reading, Request, RowView,
    StepShapes, Suggestions, TableShape,
};
use leptos::prelude::*;

use super::session::Glance;
use super::{Outcome, Store};
use crate::messages::in_open_file;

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

/// What the engine has said of the open file.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub tables: RwSignal<Vec<TableShape>>,
    /// Why the mapping cannot run.
    pub refusal: RwSignal<Option<Diagnostic>>,
    /// Why the preview has stopped.
    pub failure: RwSignal<Option<Diagnostic>>,
    pub extent: RwSignal<Extent>,
    pub checked: RwSignal<Checked>,
    /// Whether `checked` is of the current mapping. An older one stays on show until it is replaced.
    pub checked_is_current: RwSignal<bool>,
    pub lines: RwSignal<Window<LineView>>,
    pub readings: RwSignal<Window<Reading>>,
    /// With the first column that they hold.
    pub rows: RwSignal<(usize, Vec<RowView>)>,
    pub family: RwSignal<(Vec<Member>, bool)>,
    /// The offset and the bytes under the cursor.
    pub probed: RwSignal<Option<(u64, Vec<u8>)>>,
    pub suggestions: RwSignal<Option<(usize, usize, Suggestions)>>,
    pub output: RwSignal<Option<Result<OutputView, Diagnostic>>>,
    pub distribution: RwSignal<Option<(usize, usize, Distribution)>>,
    pub shapes: RwSignal<StepShapes>,
    pub outcome: RwSignal<Outcome>,
    /// For each column that a portal wants and has not got: the table's that it may be.
    pub likely_columns: RwSignal<Vec<Option<usize>>>,
}

impl Store {
    pub fn ask(self, request: &Request) {
        self.handles.with_value(|handles| handles.preview.iter().for_each(|preview| preview.request(request)));
    }

    /// Asks now, and again whenever the mapping or something that `request` reads has changed.
    pub fn keep_asking(self, request: impl Fn() -> Option<Request> + Send + Sync + 'static) {
        let request = Memo::new(move |_| request());
        // Some lines are known for rejects only when the pass has come to the end.
        let is_checked = Memo::new(move |_| self.is_checked());
        Effect::new(move || {
            // A memo that is only tracked is never worked out, so it is read.
            is_checked.get();
            if self.revision.get() > 0
                && let Some(request) = request.get()
            {
                self.ask(&request);
            }
        });
    }

    /// Whether the whole file has been read with the current mapping.
    pub fn is_checked(self) -> bool {
        self.seen.checked_is_current.get() && self.seen.checked.with(|checked| checked.done)
    }

    /// Why the file cannot be read to its end, with the likely fixes.
    pub fn unreadable(self) -> Option<(Diagnostic, Vec<Fix>)> {
        let of_rows = || {
            self.seen.checked.with(|checked| checked.failure.clone()).map(|(error, fixes)| (in_open_file(error), fixes))
        };
        self.seen.extent.with(|extent| extent.failure.clone()).or_else(of_rows)
    }

    /// Whether the open file has had its mapping.
    pub fn is_mapped(self) -> bool {
        self.revision.get() > 0 && self.glance.get() == Glance::None
    }

    pub fn awaits_guess(self) -> bool {
        self.has_file() && !self.is_mapped() && self.seen.failure.read().is_none()
    }

    pub fn is_busy(self) -> bool {
        let (asked, answered) = self.openings.get();
        !self.is_checked() || !self.is_mapped() || self.awaits_edit.get() || self.is_seeking() || asked != answered
    }

    pub fn table_named(self, name: Option<String>) -> Option<TableShape> {
        self.seen.tables.with(|tables| tables.iter().find(|table| Some(&table.name) == name.as_ref()).cloned())
    }
}
