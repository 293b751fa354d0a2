//! The table whose steps are on show, and changes to those steps.

use fanfold_mapping::expression::with_blanks_filled;
use fanfold_mapping::{Aggregate, Format, Ignore, Join, Mapping, Pivot, Step, means, sort_key};
use fanfold_protocol::{Repair, StepCount, StepShapes};

use crate::model::screen::Tab;
use crate::model::seen::Columns;
use crate::model::state::State;

impl State {
    /// The table or result whose steps are on show.
    pub fn stepped_table(&self) -> Option<String> {
        let mut picked = self.picked_table.iter().chain(&self.mapping.output.table);
        picked.find(|name| self.mapping.all_tables().contains(&name.as_str())).cloned().or_else(|| self.shown_table())
    }

    /// Whether that is a result of its own, and no table that is read.
    pub fn shows_result(&self) -> bool {
        self.stepped_table().is_some_and(|table| !self.mapping.tables().contains(&table.as_str()))
    }

    pub fn steps(&self) -> &[Step] {
        self.stepped_table().map_or(&[], |table| self.mapping.steps_of(&table))
    }

    pub fn shapes_of(&self, table: &str) -> Option<&StepShapes> {
        self.seen.shapes.iter().find(|shapes| shapes.table == table)
    }

    pub fn shapes(&self) -> Option<&StepShapes> {
        self.shapes_of(&self.stepped_table()?)
    }

    /// Past a step that is at fault, the last columns that are known.
    pub fn columns_before(&self, place: usize) -> Columns {
        self.shapes()
            .and_then(|shapes| shapes.columns.get(place).or(shapes.columns.last()))
            .cloned()
            .unwrap_or_default()
    }

    /// As its steps leave them.
    pub fn columns_of(&self, table: &str) -> Columns {
        self.shapes_of(table).and_then(|shapes| shapes.columns.last()).cloned().unwrap_or_default()
    }

    pub fn result_columns(&self) -> Columns {
        self.columns_before(usize::MAX)
    }

    pub fn right_columns(&self, place: usize) -> Columns {
        self.shapes().and_then(|shapes| shapes.right_columns.get(place)).cloned().unwrap_or_default()
    }

    pub(crate) fn take_shapes(&mut self, shapes: Vec<StepShapes>) {
        let before = self.written_table().columns;
        self.seen.shapes = shapes;
        if std::mem::take(&mut self.session.awaits_shapes) && self.mapping.output.format == Format::Fixed {
            let names = self.written_table().columns.into_iter().map(|column| column.name);
            self.work.new_columns.extend(names.filter(|name| before.iter().all(|old| old.name != *name)));
        }
    }

    /// A column that the edit renames is renamed in all that follows.
    pub fn edit_steps(&mut self, gesture: Option<&'static str>, change: impl FnOnce(&mut Vec<Step>)) {
        let Some(table) = self.stepped_table() else { return };
        let (old, mut steps, mut mapping) = (self.steps(), self.steps().to_vec(), self.mapping.clone());
        change(&mut steps);
        let changed = Vec::from_iter((0..steps.len()).filter(|&place| old.get(place) != steps.get(place)));
        mapping.set_steps(&table, steps.clone());
        if let [place] = changed[..]
            && let Some((old, new)) = old.get(place).and_then(|old| renamed(old, &steps[place]))
            && self.columns_before(place).iter().all(|(name, _)| *name != old)
        {
            let others = Vec::from_iter(self.columns_before(place).into_iter().map(|(name, _)| name));
            mapping.rename_after(&table, place + 1, &|name| means(name, &old, &others).then(|| new.clone()));
        }
        self.take_steps(gesture, mapping);
    }

    pub(crate) fn take_steps(&mut self, gesture: Option<&'static str>, mut mapping: Mapping) {
        match mapping.output.format {
            Format::Text => mapping.output.set_format(Format::Csv),
            Format::Fixed if mapping.only_table().is_none() && mapping.has_steps() => {
                mapping.choose_table(self.stepped_table())
            }
            _ => {}
        }
        self.session.awaits_shapes = true;
        self.replace(gesture, mapping);
    }

    /// Whether a table's rows end up in the order of this column.
    pub fn is_sorted_by(&self, table: &str, column: &str) -> bool {
        let order = self.mapping.steps_of(table).iter().rev().find_map(|step| match step {
            Step::Sort(keys) | Step::Merge(keys) => keys.first().map(|key| sort_key(key, |name| name == column).0),
            Step::Aggregate(Aggregate { by, .. }) | Step::Pivot(Pivot { by, .. }) => by.first().map(String::as_str),
            _ => None,
        });
        order == Some(column)
    }

    pub fn sort_by(&mut self, table: &str, column: &str) {
        let (mut mapping, sort) = (self.mapping.clone(), Step::Sort(vec![column.into()]));
        mapping.set_steps(table, [self.mapping.steps_of(table), &[sort]].concat());
        self.take_steps(None, mapping);
    }

    pub fn rename_result(&mut self, wanted: &str) {
        let Some(old) = self.stepped_table().filter(|old| self.shows_result() && old != wanted.trim()) else { return };
        let mut others = self.mapping.clone();
        others.remove_result(&old);
        // A result's own name is not taken, so that its case can be changed.
        let keeps_name = others.free_table_name(wanted).to_lowercase() == old.to_lowercase();
        let rivals = if keeps_name { &others } else { &self.mapping };
        let name = rivals.free_table_name(wanted);
        self.edit(|mapping| mapping.rename_table(&old, &name));
        self.picked_table = Some(name);
    }

    pub fn remove_result(&mut self) {
        if let Some(name) = self.stepped_table().filter(|_| self.shows_result()) {
            self.edit(|mapping| mapping.remove_result(&name));
        }
    }

    /// Gives a step the focus, or else the last.
    pub fn show_step(&mut self, place: usize) {
        self.tab = Tab::Steps;
        match self.steps().len().checked_sub(1) {
            Some(last) => self.added_step = Some(place.min(last)),
            None => self.focus_viewer(),
        }
    }

    pub fn step_has_focus(&mut self) {
        self.added_step = None;
    }

    /// Whether a step gives a column of this name its values.
    pub(crate) fn is_made_by_step(&self, name: &str) -> bool {
        let has_it = |columns: &Columns| columns.iter().any(|(other, _)| other == name);
        let is_joined = |shapes: &StepShapes| shapes.columns.iter().position(has_it).is_some_and(|place| place > 0);
        let is_made = |step: &Step| step.names_made().iter().any(|made| *made == name);
        let own = self.mapping.tables().into_iter().flat_map(|table| self.mapping.steps_of(table)).any(is_made);
        own || self.seen.shapes.iter().any(is_joined)
    }

    /// How many steps come before the first that is incomplete or at fault, if there is one.
    pub fn sound_steps(&self) -> Option<usize> {
        self.shapes().filter(|shapes| shapes.mistake.is_some()).map(|shapes| shapes.columns.len().saturating_sub(1))
    }

    /// What a step did when it was last tried, and whether that was on a part of the file.
    pub fn step_count(&self, place: usize) -> Option<(&StepCount, bool)> {
        let (outcome, is_sound) = (&self.seen.trial, self.sound_steps().is_none_or(|sound| place < sound));
        let (summary, excerpt) = outcome.found.as_ref().filter(|_| outcome.is_current && is_sound)?.as_ref().ok()?;
        Some((summary.steps_of(&self.mapping, &self.stepped_table()?).get(place)?, excerpt.is_partial))
    }

    /// Mends a step whose sums a blank has emptied.
    pub fn fill_blanks(&mut self, place: usize) {
        let columns = self.columns_before(place);
        self.edit_steps(None, |steps| {
            let expressions = steps.get_mut(place).into_iter().flat_map(Step::expressions);
            expressions.for_each(|text| *text = with_blanks_filled(text, &columns));
        });
    }

    /// One that cannot run until it ignores leading zeros.
    pub(crate) fn join_of_code_and_number(&self) -> Option<&Join> {
        self.seen.shapes.iter().find_map(|shapes| {
            shapes.mistake.as_ref().filter(|mistake| mistake.repairs.contains(&Repair::IgnoreZeros))?;
            let step = self.mapping.steps_of(&shapes.table).get(shapes.columns.len().checked_sub(1)?)?;
            if let Step::Join(join) = step { Some(&**join) } else { None }
        })
    }

    pub(crate) fn ignore_in_join(&mut self, source: &str, more: &[Ignore]) {
        self.edit(|mapping| {
            let joins =
                mapping.all_steps_mut().filter_map(|step| if let Step::Join(join) = step { Some(join) } else { None });
            for join in joins.filter(|join| join.source == source) {
                join.ignore =
                    Ignore::ALL.into_iter().filter(|each| more.contains(each) || join.ignore.contains(each)).collect();
            }
        });
    }
}

/// The old and the new name, if just one of the step's columns has another.
fn renamed(old: &Step, new: &Step) -> Option<(String, String)> {
    let (old, new) = (old.names_made(), new.names_made());
    let mut pairs = old.iter().zip(&new).filter(|(one, other)| one != other && !other.is_empty());
    let (one, other) = pairs.next().filter(|_| old.len() == new.len() && pairs.next().is_none())?;
    Some(((*one).clone(), (*other).clone()))
}
