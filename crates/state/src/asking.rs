//! What the screen needs of the preview, and what that has said so far.

use fanfold_mapping::{Field, Mapping, Place};
use fanfold_protocol::{Diagnostic, Fix, Request, TableShape};

use crate::messages::in_open_file;
use crate::model::command::Command;
use crate::model::screen::Tab;
use crate::model::state::{Mode, State};

/// Lines that are fetched above and below those in view, so that a short scroll shows no gap.
const SPARE_LINES: u32 = 24;
/// Lines are asked for from a multiple of this, so that not every step of a scroll asks anew.
const LINE_BLOCK: u32 = 8;

/// The name and the place of each field of a table.
fn columns(mapping: &Mapping) -> Vec<(&str, &Place)> {
    mapping.table_fields().into_iter().map(|field| (field.name.as_str(), &field.place)).collect()
}

impl State {
    pub(crate) fn ask(&mut self, request: Request) {
        self.commands.push(Command::Ask(Box::new(request)));
    }

    /// Asks for whatever the screen needs and has not been asked for under this mapping.
    pub(crate) fn ask_for_view(&mut self) {
        let wanted = if self.session.revision > 0 { self.wanted() } else { Vec::new() };
        let asked = std::mem::replace(&mut self.session.asked, wanted.clone());
        wanted.into_iter().filter(|request| !asked.contains(request)).for_each(|request| self.ask(request));
    }

    fn wanted(&self) -> Vec<Request> {
        let (view, tab, index) = (&self.viewport, self.shown_tab(), self.cursor.index);
        let block = u64::from(LINE_BLOCK);
        let first = (view.top / block * block).saturating_sub(SPARE_LINES.into());
        let count = view.lines + 2 * SPARE_LINES + LINE_BLOCK;
        let rows =
            |table| Request::Rows { table, first: view.table_top, count: view.rows, columns: view.columns.clone() };
        let field = self.focused().filter(|_| self.can_edit());
        let wanted = [
            Some(Request::Lines { first, count, positions: view.positions.clone() }),
            Some(Request::Readings { first, count }),
            self.shown_table().filter(|_| tab == Tab::Table || self.mode == Mode::Import).map(rows),
            Some(Request::Probe { index, position: self.cursor.position }),
            (tab == Tab::Record).then_some(Request::Family { index }),
            field.map(|(record_type, place)| Request::Suggest { record_type, place }),
            field.filter(|_| self.is_checked()).map(|(record_type, place)| Request::Distribute { record_type, place }),
            (tab == Tab::Output && !self.needs_trial_run()).then(|| Request::Output { table: self.shown_table() }),
            self.effect_request(),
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
        let (why, mut fixes) = self.seen.extent.failure.clone().or_else(of_rows)?;
        // Columns must move just once: accepting the headings moves none, and following them undoes a correction.
        if why.has_moved_columns() {
            let differs = |was: &Mapping| was.input != self.mapping.input || columns(was) != columns(&self.mapping);
            let is_corrected = self.session.refused.as_ref().is_some_and(differs);
            fixes.retain(|fix| (fix.label == Fix::ACCEPT_MOVED) == is_corrected);
        }
        Some((why, fixes))
    }

    pub fn is_busy(&self) -> bool {
        let is_settled = self.is_checked() && self.is_mapped() && self.seen.review_is_current;
        !is_settled || self.session.awaits_edit || self.is_seeking() || self.opening.is_pending()
    }

    pub fn table_named(&self, name: Option<&str>) -> Option<&TableShape> {
        self.seen.tables.iter().find(|table| Some(table.name.as_str()) == name)
    }

    pub fn field(&self, (record_type, place): (usize, usize)) -> Option<&Field> {
        self.mapping.record(record_type)?.fields.get(place)
    }
}
