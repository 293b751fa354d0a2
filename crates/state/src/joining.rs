//! A join's other file: it is mapped where the first was, which is set aside meanwhile.

use fanfold_mapping::{Join, JoinKind, Mapping, Output, Step, find_name, unused_name};
use fanfold_protocol::stem_of;

use crate::model::command::File;
use crate::model::screen::Tab;
use crate::model::seen::Columns;
use crate::model::set_aside::SetAside;
use crate::model::state::State;

fn sorted(mut files: Vec<File>) -> Option<Vec<File>> {
    files.sort_by(|one, other| one.name.cmp(&other.name));
    Some(files).filter(|files| !files.is_empty())
}

/// A list keeps its name from month to month, but for a date, or the `(1)` of a second download.
fn letters_of(name: &str) -> String {
    name.to_lowercase().replace(|sign: char| !sign.is_alphabetic(), "")
}

impl State {
    /// While a join's file is being mapped: the name of the file that it is for.
    pub fn joining(&self) -> Option<&str> {
        self.set_aside.as_ref()?.files.first().map(|file| file.name.as_str())
    }

    pub fn source_names(&self, source: &str) -> Vec<String> {
        self.sources.get(source).into_iter().flatten().map(|file| file.name.clone()).collect()
    }

    /// The first join that has no file.
    pub fn missing_source(&self) -> Option<String> {
        self.mapping
            .joins()
            .into_iter()
            .map(|join| &join.source)
            .find(|source| !self.sources.contains_key(*source))
            .cloned()
    }

    pub fn set_source(&mut self, source: &str, files: Vec<File>) {
        self.sources.extend(sorted(files).map(|files| (source.into(), files)));
        self.portal.has_imported = false;
    }

    fn put_aside(&mut self, place: usize) {
        self.set_aside = Some(
            SetAside {
                table: self.stepped_table().unwrap_or_default(),
                columns: self.columns_before(place),
                right_columns: self.right_columns(place),
                files: self.files.clone(),
                mapping: std::mem::take(&mut self.mapping),
                work: std::mem::take(&mut self.work),
                stored: self.stored.clone(),
                history: std::mem::take(&mut self.history),
                place,
            }
            .into(),
        );
        self.stored.last = None;
    }

    pub fn add_join(&mut self, files: Vec<File>) {
        if let Some(files) = sorted(files) {
            self.put_aside(self.steps().len());
            self.open(files);
        }
    }

    pub fn edit_join(&mut self, place: usize) {
        let Some(Step::Join(join)) = self.steps().get(place).cloned() else { return };
        let Some(files) = self.sources.get(&join.source).cloned() else { return };
        self.put_aside(place);
        self.start_preview(files, 0);
        self.tab = Tab::Table;
        self.take_up(join.mapping);
    }

    /// Goes back to the first file, with the join as it was or else as it is now mapped.
    pub fn end_joining(&mut self, is_agreed: bool) {
        let Some(aside) = self.set_aside.take() else { return };
        let (mut right, files, right_columns) = (self.mapping.clone(), self.files.clone(), self.result_columns());
        right.choose_table(self.stepped_table().filter(|_| right.all_tables().len() > 1));
        right.output = Output { table: right.output.table, ..Output::default() };

        self.start_preview(aside.files.clone(), 0);
        self.show(aside.mapping.clone());
        (self.work, self.history, self.stored) = (aside.work.clone(), aside.history.clone(), aside.stored.clone());
        self.picked_table = Some(aside.table.clone());
        if is_agreed {
            let mut mapping = self.mapping.clone();
            let stem = files.first().map_or("", |file| stem_of(&file.name)).replace('=', "_");
            let source = aside.join(&mut mapping, right, &right_columns, &stem);
            self.set_source(&source, files);
            self.take_steps(None, mapping);
        }
        self.show_step(aside.place);
    }

    /// Of files that are dropped together, takes those that are named as a join's source is, and gives the others.
    pub(crate) fn take_sources(&mut self, mut files: Vec<File>) -> Vec<File> {
        let kept = self.stored.last.iter().chain(&self.stored.saved).flat_map(Mapping::all_joins);
        for source in Vec::from_iter(kept.map(|join| join.source.clone())) {
            let is_alike = |file: &File| letters_of(stem_of(&file.name)) == letters_of(&source);
            let has_same = files.iter().any(|file| stem_of(&file.name) == source);
            let is_own = |file: &File| if has_same { stem_of(&file.name) == source } else { is_alike(file) };
            let (own, others): (Vec<File>, Vec<File>) = files.iter().cloned().partition(is_own);
            if own.len() == 1 && !others.is_empty() {
                self.set_source(&source, own);
                files = others;
            }
        }
        files
    }
}

impl SetAside {
    /// Makes or changes the join, and gives its source.
    fn join(&self, mapping: &mut Mapping, right: Mapping, right_columns: &Columns, stem: &str) -> String {
        let mut steps = mapping.steps_of(&self.table).to_vec();
        if let Some(Step::Join(join)) = steps.get_mut(self.place) {
            let pairs = self
                .right_columns
                .iter()
                .zip(right_columns)
                .filter(|_| self.right_columns.len() == right_columns.len());
            let is_gone = |name: &String| right_columns.iter().all(|(other, _)| other != name);
            let renamed: Vec<_> =
                pairs.map(|((old, _), (new, _))| (old, new)).filter(|(old, _)| is_gone(old)).collect();
            let new_name = |name: &str| renamed.iter().find(|(old, _)| *old == name).map(|(_, new)| (*new).clone());
            let keys: Vec<String> = join.right_keys().iter().map(|key| new_name(key).unwrap_or(key.clone())).collect();
            (join.right_on, join.mapping) = (if keys == join.on { Vec::new() } else { keys }, right);
            let source = join.source.clone();
            let is_of_left = |name: &str| self.columns.iter().any(|(other, _)| other == name);
            mapping.set_steps(&self.table, steps);
            mapping.rename_after(&self.table, self.place + 1, &|name| new_name(name).filter(|_| !is_of_left(name)));
            return source;
        }
        let source = unused_name(stem, |name| mapping.all_joins().iter().any(|join| join.source == name));
        let (left_key, right_key) = likely_keys(&self.columns, right_columns, &right).unwrap_or_default();
        let right_on = if left_key == right_key { Vec::new() } else { vec![right_key] };
        // No row of the first file is lost unasked.
        let join = Join {
            source: source.clone(),
            mapping: right,
            on: vec![left_key],
            right_on,
            kind: JoinKind::Left,
            ignore: Vec::new(),
        };
        steps.push(Step::Join(Box::new(join)));
        mapping.set_steps(&self.table, steps);
        source
    }
}

/// The first name that both sides have, unless nobody gave it.
fn likely_keys(left: &Columns, right: &Columns, of_right: &Mapping) -> Option<(String, String)> {
    let record_types = of_right.record_types();
    let is_unnamed = |name: &str| {
        record_types
            .iter()
            .flat_map(|record_type| &record_type.record.fields)
            .any(|field| field.unnamed.0 && field.name == name)
    };
    right.iter().filter(|(name, _)| !is_unnamed(name)).find_map(|(name, _)| {
        let place = find_name(name, left.iter().map(|(name, _)| name.as_str()))?;
        Some((left[place].0.clone(), name.clone()))
    })
}
