//! What a portal supplies, what it is told, and the matching of its columns.

use fanfold_bridge::to_js;
use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Matched, Request, WantedColumn};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::File;

use super::{History, Mode, Notice, Store};

/// How far a wanted column is from being imported.
#[derive(Clone, Copy, PartialEq)]
pub enum Matching {
    Unmatched,
    /// To this column of the table, which is not yet read as the wanted type.
    Untyped(usize),
    Matched(usize),
}

pub fn label_of(want: &WantedColumn) -> &str {
    if want.label.is_empty() { &want.name } else { &want.label }
}

impl Store {
    pub fn supply_mapping(self, mapping: Option<Mapping>) {
        self.end_joining(false);
        self.notice.set(None);
        self.show(mapping.clone().unwrap_or_default(), false);
        self.history.set(History::default());
        self.supplied.set_value(self.mapping.get_untracked());
        self.kept.set(mapping);
    }

    /// Without `as_it_is`, the mapping in hand is used only if it fits.
    pub fn supply_file(self, file: Option<File>, as_it_is: bool) {
        self.end_joining(false);
        match file {
            Some(file) if !as_it_is => self.open(vec![file]),
            file => {
                self.start_preview(file.into_iter().collect(), 0);
                self.owes_matches.set_value(true);
                self.send_mapping();
            }
        }
    }

    /// Each file comes with the source of the join that it is for.
    pub fn supply_sources(self, files: impl Iterator<Item = (String, File)>) {
        self.handles.update_value(|handles| {
            handles.sources.clear();
            files.for_each(|(source, file)| handles.sources.entry(source).or_default().push(file));
        });
        self.files_changed.update(|count| *count += 1);
    }

    pub fn supply_columns(self, columns: Vec<WantedColumn>) -> Result<(), String> {
        for (place, column) in columns.iter().enumerate() {
            if column.name.trim() != column.name
                || column.name.is_empty()
                || columns[..place].iter().any(|earlier| earlier.name == column.name)
            {
                return Err(format!("columns: “{}” is no name of its own, with no blank at either end", column.name));
            }
        }
        self.wanted.set(columns);
        self.owes_matches.set_value(true);
        self.ask_for_sure_matches();
        Ok(())
    }

    pub(super) fn keep_portal_told(self) {
        Effect::new(move || {
            let mapping = self.mapping.get();
            let is_the_portals = self.can_edit() && self.joining.with(Option::is_none);
            let is_settled = !self.awaits_edit.get() || self.seen.failure.read().is_some();
            if is_the_portals && is_settled && self.supplied.with_value(|supplied| *supplied != mapping) {
                self.with_host(|host| host.tell("change", to_js(&mapping.with_final_names())));
                self.supplied.set_value(mapping);
            }
        });
        // Where the user can edit, a mapping that cannot run is theirs to mend.
        let stuck =
            move || self.seen.refusal.get().or(self.unreadable().map(|(error, _)| error)).filter(|_| !self.can_edit());
        let failure = Memo::new(move |_| self.seen.failure.get().or_else(stuck));
        Effect::new(move || failure.get().iter().for_each(|error| self.tell_error(error)));
    }

    pub(super) fn tell_error(self, error: &Diagnostic) {
        if self.mode != Mode::Site {
            self.with_host(|host| host.tell("error", to_js(error)));
        }
    }

    /// Ends a download, or an import whether it has begun or not.
    pub fn cancel(self) {
        let was_running = untrack(|| self.is_downloading());
        self.end_download();
        if self.mode == Mode::Import || (self.mode == Mode::Edit && was_running) {
            self.with_host(|host| host.tell("cancel", JsValue::NULL));
        }
    }

    pub(super) fn ask_for_sure_matches(self) {
        if self.mode == Mode::Import && self.owes_matches.get_value() && self.revision.get_untracked() > 0 {
            self.match_column(None);
        }
    }

    /// `choice` is a wanted column and the table's column for it, or none.
    pub fn match_column(self, choice: Option<(usize, Option<usize>)>) {
        let Some(table) = untrack(|| self.shown_table()) else { return };
        self.owes_matches.set_value(choice.is_none());
        self.awaits_edit.set(true);
        self.ask(&Request::Match { table, wanted: self.wanted.get_untracked(), choice });
    }

    pub(super) fn take_matches(self, Matched { mapping, suggestions }: Matched) {
        self.seen.likely_columns.set(suggestions);
        if !self.owes_matches.get_value() {
            return self.edit(|current| *current = mapping);
        }
        // The sure matches are part of opening the file: no step of undo, and no answer to its notice.
        self.owes_matches.set_value(false);
        if self.mapping.with_untracked(|current| *current != mapping) {
            let (notice, kept) = (self.notice.get_untracked(), self.kept.get_untracked());
            let is_undecided = matches!(notice, Some(Notice::Choice { .. }));
            self.adopt(mapping);
            if is_undecided {
                self.kept.set(kept);
            }
            if !matches!(notice, Some(Notice::Doubts(_))) {
                self.notice.set(notice);
            }
        }
    }

    pub fn pick_table(self, name: Option<String>) {
        self.picked_table.set(name);
        self.owes_matches.set_value(true);
        self.ask_for_sure_matches();
    }

    pub fn matchings(self) -> Vec<Matching> {
        let columns = self.table_named(self.shown_table()).unwrap_or_default().columns;
        let matching = |want: &WantedColumn| match columns.iter().position(|column| column.name == want.name) {
            None => Matching::Unmatched,
            Some(place) if columns[place].column_type == want.column_type => Matching::Matched(place),
            Some(place) => Matching::Untyped(place),
        };
        self.wanted.with(|wanted| wanted.iter().map(matching).collect())
    }

    /// What stands in the way of importing.
    pub fn import_obstacle(self) -> Option<String> {
        if self.seen.refusal.read().is_some() {
            return Some("The mapping cannot run.".into());
        }
        let (wanted, matchings) = (self.wanted.get(), self.matchings());
        let given = self.result_columns();
        let obstacle = |(want, matching): (&WantedColumn, &Matching)| {
            let label = label_of(want);
            match matching {
                Matching::Unmatched if want.required => Some(format!("Choose a field for {label}.")),
                Matching::Untyped(_) => Some(format!("Say how {label} is written.")),
                Matching::Matched(_) if !given.contains(&(want.name.clone(), want.column_type)) => {
                    Some(format!("The steps drop or retype {label}. Change them, under Steps."))
                }
                _ => None,
            }
        };
        let is_unreadable = self.unreadable().is_some() || self.seen.failure.read().is_some();
        let is_any = matchings.iter().any(|matching| *matching != Matching::Unmatched);
        (wanted.iter().zip(&matchings).find_map(obstacle))
            .or_else(|| (!is_any).then(|| "Choose a field for at least one column.".into()))
            .or_else(|| is_unreadable.then(|| "The file cannot be read to its end.".into()))
            .or_else(|| self.is_busy().then(|| "The file is being checked…".into()))
    }
}
