//! A join's other file: it is mapped where the first was, which is set aside meanwhile.

use fanfold_mapping::{Join, Mapping, Output, Step, find_name, unused_name};
use fanfold_protocol::stem_of;
use leptos::prelude::*;
use web_sys::File;

use super::{Columns, History, Store, Tab};

pub(super) struct SetAside {
    files: Vec<File>,
    mapping: Mapping,
    kept: Option<Mapping>,
    history: History,
    /// The join's place among the steps; past their end for a new one.
    place: usize,
    table: Option<String>,
    columns: Columns,
}

impl Store {
    pub fn source_names(self, source: &str) -> Vec<String> {
        self.files_changed.track();
        self.handles.with_value(|handles| handles.sources.get(source).into_iter().flatten().map(File::name).collect())
    }

    /// The first join that has no file.
    pub fn missing_source(self) -> Option<String> {
        let is_missing = |join: &&Join| self.source_names(&join.source).is_empty();
        self.mapping.with(|mapping| mapping.joins().into_iter().find(is_missing).map(|join| join.source.clone()))
    }

    pub fn set_source(self, source: &str, mut files: Vec<File>) {
        if !files.is_empty() {
            files.sort_by_key(File::name);
            self.handles.update_value(|handles| drop(handles.sources.insert(source.into(), files)));
            self.files_changed.update(|count| *count += 1);
        }
    }

    fn set_aside(self, place: usize) {
        let aside = SetAside {
            files: self.handles.with_value(|handles| handles.files.clone()),
            mapping: self.mapping.get_untracked(),
            kept: self.kept.get_untracked(),
            history: self.history.get_untracked(),
            table: untrack(|| self.stepped_table()),
            columns: untrack(|| self.columns_before(place)),
            place,
        };
        self.joining.set(aside.files.first().map(File::name));
        self.handles.update_value(|handles| handles.set_aside = Some(aside));
        self.history.set(History::default());
        self.mapping.set(Mapping::default());
        self.kept.set(None);
    }

    pub fn add_join(self, mut files: Vec<File>) {
        if !files.is_empty() {
            files.sort_by_key(File::name);
            self.set_aside(self.mapping.with_untracked(|mapping| mapping.steps.len()));
            self.open(files);
        }
    }

    pub fn edit_join(self, place: usize) {
        let Some(Step::Join(join)) = self.mapping.with_untracked(|mapping| mapping.steps.get(place).cloned()) else {
            return;
        };
        let Some(files) = self.handles.with_value(|handles| handles.sources.get(&join.source).cloned()) else { return };
        self.set_aside(place);
        self.start_preview(files, 0);
        self.tab.set(Tab::Table);
        self.take_up(join.mapping);
    }

    /// Goes back to the first file, with the join as it was or else as it is now mapped.
    pub fn end_joining(self, is_agreed: bool) {
        let Some(aside) = self.handles.try_update_value(|handles| handles.set_aside.take()).flatten() else { return };
        let (mut right, files) =
            (self.mapping.get_untracked(), self.handles.with_value(|handles| handles.files.clone()));
        let right_columns = untrack(|| self.result_columns());
        let table = untrack(|| self.stepped_table()).filter(|_| right.tables().len() > 1);
        right.output = Output { table, ..Output::default() };
        let stem = stem_of(&files.first().map(File::name).unwrap_or_default()).replace('=', "_");

        self.joining.set(None);
        self.start_preview(aside.files, 0);
        self.show(aside.mapping, false);
        self.history.set(aside.history);
        self.kept.set(aside.kept);
        self.edit(|mapping| match mapping.steps.get_mut(aside.place) {
            _ if !is_agreed => {}
            Some(Step::Join(join)) => {
                self.set_source(&join.source, files);
                join.mapping = right;
            }
            _ => {
                let source = unused_name(&stem, |name| mapping.joins().iter().any(|join| join.source == name));
                self.set_source(&source, files);
                let (left_key, right_key) = likely_keys(&aside.columns, &right_columns, &right).unwrap_or_default();
                let right_on = if left_key == right_key { Vec::new() } else { vec![right_key] };
                // No row of the first file is lost unasked.
                let kind = fanfold_mapping::JoinKind::Left;
                mapping.output.table = aside.table.filter(|_| mapping.tables().len() > 1);
                mapping.steps.push(Step::Join(Box::new(Join {
                    source,
                    mapping: right,
                    on: vec![left_key],
                    right_on,
                    kind,
                })));
            }
        });
        self.show_step(aside.place);
    }
}

/// The first name that both sides have, unless nobody gave it.
fn likely_keys(left: &Columns, right: &Columns, of_right: &Mapping) -> Option<(String, String)> {
    let kinds = of_right.kinds();
    let is_unnamed = |name: &str| {
        kinds.iter().flat_map(|kind| &kind.record.fields).any(|field| field.unnamed.0 && field.name == name)
    };
    right.iter().filter(|(name, _)| !is_unnamed(name)).find_map(|(name, _)| {
        let place = find_name(name, left.iter().map(|(name, _)| name.as_str()))?;
        Some((left[place].0.clone(), name.clone()))
    })
}
