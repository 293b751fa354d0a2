//! What a portal supplies, what it is told, and the matching of its columns.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Matched, Request, WantedColumn};

use crate::model::command::{Command, File, PortalEvent};
use crate::model::history::History;
use crate::model::screen::Notice;
use crate::model::state::{Mode, State};

/// How far a wanted column is from being imported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matching {
    Unmatched,
    /// To this column of the table, which is not yet read as the wanted type.
    Untyped(usize),
    Matched(usize),
}

pub fn label_of(want: &WantedColumn) -> &str {
    if want.label.is_empty() { &want.name } else { &want.label }
}

impl State {
    pub fn supply_mapping(&mut self, mapping: Option<Mapping>) {
        self.end_joining(false);
        self.notice = None;
        self.show(mapping.clone().unwrap_or_default());
        (self.history, self.portal.mapping, self.stored.last) = (History::default(), self.mapping.clone(), mapping);
    }

    /// Without `as_it_is`, the mapping in hand is used only if it fits.
    pub fn supply_file(&mut self, file: Option<File>, as_it_is: bool) {
        self.end_joining(false);
        match file {
            Some(file) if !as_it_is => self.open(vec![file]),
            file => {
                self.start_preview(file.into_iter().collect(), 0);
                self.portal.owes_matches = true;
                self.send_mapping(false);
            }
        }
    }

    /// Each file comes with the source of the join that it is for.
    pub fn supply_sources(&mut self, files: impl Iterator<Item = (String, File)>) {
        self.sources.clear();
        self.portal.has_imported = false;
        files.for_each(|(source, file)| self.sources.entry(source).or_default().push(file));
    }

    pub fn supply_columns(&mut self, columns: Vec<WantedColumn>) -> Result<(), String> {
        for (place, WantedColumn { name, .. }) in columns.iter().enumerate() {
            if name.trim() != name || name.is_empty() || columns[..place].iter().any(|earlier| earlier.name == *name) {
                return Err(format!("columns: “{name}” is no name of its own, with no blank at either end"));
            }
        }
        (self.portal.wanted, self.portal.owes_matches, self.portal.has_imported) = (columns, true, false);
        self.ask_for_sure_matches();
        Ok(())
    }

    pub(crate) fn keep_portal_told(&mut self) {
        if self.mode == Mode::Site {
            return;
        }
        let is_the_portals = self.can_edit() && self.set_aside.is_none() && self.early.base.is_none();
        let is_settled = !self.session.awaits_edit || self.seen.failure.is_some();
        if is_the_portals && is_settled && self.portal.mapping != self.mapping {
            self.portal.mapping = self.mapping.clone();
            self.commands.push(Command::Tell(PortalEvent::Change(Box::new(self.mapping.with_final_names()))));
        }
        // Where the user can edit, a mapping that cannot run is theirs to mend.
        let stuck =
            || self.seen.refusal.clone().or(self.unreadable().map(|(error, _)| error)).filter(|_| !self.can_edit());
        let failure = self.seen.failure.clone().or_else(stuck);
        if failure != self.portal.failure {
            if let Some(error) = &failure {
                self.tell_error(error);
            }
            self.portal.failure = failure;
        }
    }

    pub(crate) fn tell_error(&mut self, error: &Diagnostic) {
        if self.mode != Mode::Site {
            self.commands.push(Command::Tell(PortalEvent::Error(error.clone())));
        }
    }

    /// Ends a download, or an import that has not finished.
    pub fn cancel(&mut self) {
        let is_news = match self.mode {
            Mode::Import => !self.portal.has_imported,
            mode => mode == Mode::Edit && self.is_downloading(),
        };
        self.end_download();
        if is_news {
            self.commands.push(Command::Tell(PortalEvent::Cancel));
        }
    }

    pub(crate) fn ask_for_sure_matches(&mut self) {
        if self.mode == Mode::Import && self.portal.owes_matches && self.session.revision > 0 {
            self.match_column(None);
        }
    }

    /// `choice` is a wanted column and the table's column for it, or none.
    pub fn match_column(&mut self, choice: Option<(usize, Option<usize>)>) {
        let Some(table) = self.shown_table() else { return };
        (self.portal.owes_matches, self.session.awaits_edit) = (choice.is_none(), true);
        self.ask(Request::Match { table, wanted: self.portal.wanted.clone(), choice });
    }

    pub(crate) fn take_matches(&mut self, Matched { mapping, suggestions }: Matched) {
        self.portal.likely_columns = suggestions;
        if !std::mem::take(&mut self.portal.owes_matches) {
            return self.replace(None, mapping);
        }
        // The sure matches are part of opening the file: no step of undo, and no answer to its notice.
        if self.mapping != mapping {
            let (notice, last) = (self.notice.take(), self.stored.last.clone());
            self.adopt(mapping, false);
            if matches!(notice, Some(Notice::Choice(_))) {
                self.stored.last = last;
            }
            self.notice = notice;
        }
    }

    pub fn pick_table(&mut self, name: Option<String>) {
        (self.picked_table, self.portal.owes_matches) = (name, true);
        self.ask_for_sure_matches();
    }

    pub fn matchings(&self) -> Vec<Matching> {
        let columns = self.table_named(self.shown_table().as_deref()).map_or(&[][..], |table| &table.columns);
        let matching = |want: &WantedColumn| match columns.iter().position(|column| column.name == want.name) {
            None => Matching::Unmatched,
            Some(place) if columns[place].column_type == want.column_type => Matching::Matched(place),
            Some(place) => Matching::Untyped(place),
        };
        self.portal.wanted.iter().map(matching).collect()
    }

    /// What stands in the way of importing.
    pub fn import_obstacle(&self) -> Option<String> {
        if self.portal.has_imported {
            return Some("This file has been imported.".into());
        } else if self.seen.refusal.is_some() {
            return Some("The mapping cannot run.".into());
        }
        let (matchings, given) = (self.matchings(), self.written_columns());
        let obstacle = |(want, matching): (&WantedColumn, &Matching)| {
            let label = label_of(want);
            match matching {
                Matching::Unmatched if want.required => Some(format!("Choose which of the file’s columns is {label}.")),
                Matching::Untyped(_) => Some(format!("Say how {label} is written.")),
                Matching::Matched(_) if !given.contains(&(want.name.clone(), want.column_type)) => {
                    Some(format!("The steps drop or retype {label}. Change them, under Steps."))
                }
                _ => None,
            }
        };
        let is_unreadable = self.unreadable().is_some() || self.seen.failure.is_some();
        let is_any = matchings.iter().any(|matching| *matching != Matching::Unmatched);
        (self.portal.wanted.iter().zip(&matchings).find_map(obstacle))
            .or_else(|| (!is_any).then(|| "Choose at least one of the file’s columns.".into()))
            .or_else(|| is_unreadable.then(|| "The file cannot be read to its end.".into()))
            .or_else(|| self.is_busy().then(|| "The file is being checked…".into()))
    }
}
