//! The changes that a person makes to a mapping. Each keeps the names that other keys refer to.
//!
//! Checks, keys, steps and output fields refer to columns by name, some from inside an expression. So a new key that
//! holds a name must be added to the renaming here, or in `results`. An edit does not validate: it may leave a mapping
//! half-made, for the person to finish.

mod boundaries;
mod output;
mod results;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use boundaries::parse_widths;
pub use tree::Placement;

use crate::check::Check;
use crate::diagnostic::Diagnostic;
use crate::expression::rename_columns;
use crate::field::{Field, Place, Unnamed};
use crate::input::Input;
use crate::limits;
use crate::mapping::{Mapping, Step};
use crate::names::{means, unused_name};
use crate::output::Output;
use crate::record::{Record, Role, Table};

/// A change that the engine proposes, such as the fix for a problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Input(Box<Input>),
    /// Replaces the field at `place`, or adds one if `place` is past the end.
    Field {
        record_type: usize,
        place: usize,
        field: Box<Field>,
    },
    Records(Vec<Record>),
    Output(Box<Output>),
    Mapping(Box<Mapping>),
}

impl Mapping {
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Input(input) => self.input = *input,
            Change::Mapping(mapping) => *self = *mapping,
            Change::Output(output) => self.output = *output,
            Change::Records(records) => self.records = records,
            Change::Field { record_type, place, field } => match self.record_mut(record_type) {
                Some(record) if place < record.fields.len() => record.fields[place] = *field,
                Some(record) => drop(record.insert_field(*field)),
                None => {}
            },
        }
        self.forget_missing();
    }

    pub fn rename_field(&mut self, record_type: usize, place: usize, name: &str) {
        let goes_by_name = self.input.delimiter.is_some() && self.input.header;
        let Some(record) = self.record_mut(record_type) else { return };
        let Some(field) = record.fields.get_mut(place) else { return };
        let old = std::mem::replace(&mut field.name, name.to_owned());
        field.unnamed = Unnamed(false);
        if goes_by_name && let Place::Column { number: None, name: column } = &mut field.place {
            *column = column.take().or(Some(old.clone())).filter(|column| column != name);
        }
        record.key.iter_mut().filter(|key| **key == old).for_each(|key| *key = name.to_owned());
        let stops = record.fields.iter_mut().filter_map(|field| field.fill_stops_at.as_mut());
        stops.filter(|stop| **stop == old).for_each(|stop| *stop = name.to_owned());
        record.rename_counter(&|counter| (counter == old).then(|| name.to_owned()));

        let types = self.record_types();
        let is_part = types[record_type].record.role == Role::Part;
        let owner = types[types[record_type].parent.filter(|_| is_part).unwrap_or(record_type)].record;
        if owner.columns().iter().any(|column| column.name == old) {
            return;
        }
        let owners = [Some(owner.name.clone()), owner.table_name().map(str::to_owned)];
        self.edit_references(|rows, field| {
            if let Some(field) = field.filter(|field| **field == old && owners.contains(&Some(rows.clone()))) {
                *field = name.to_owned();
            }
        });
        let others = self
            .record_types()
            .into_iter()
            .flat_map(|record_type| &record_type.record.fields)
            .map(|field| field.name.clone());
        let others = Vec::from_iter(others);
        self.rename_columns_of(record_type, &|column| means(column, &old, &others).then(|| name.to_owned()));
    }

    /// In each table that a record type's fields may be columns of.
    fn rename_columns_of(&mut self, record_type: usize, new_name: &dyn Fn(&str) -> Option<String>) {
        let types = self.record_types();
        let owner =
            types[record_type].parent.filter(|_| types[record_type].record.role == Role::Part).unwrap_or(record_type);
        let is_shared = matches!(types[record_type].record.role, Role::Page | Role::Footing);
        let below = if is_shared { &types[..] } else { &types[types[owner].subtree.clone()] };
        let tables = BTreeSet::from_iter(
            below.iter().filter_map(|record_type| record_type.record.table_name()).map(String::from),
        );
        tables.iter().for_each(|table| self.rename_after(table, 0, new_name));
    }

    /// Numbers the fields that nobody has named, `field_1` and so on, in their order.
    pub fn renumber_fields(&mut self, record_type: usize) {
        // Where a name joins two records' fields into one column, it is not ours to change.
        let is_part = |record: &Record| record.role == Role::Part;
        let shares_columns = |record: &Record| {
            is_part(record) || record.children.iter().any(is_part) || matches!(record.table, Table::Named(_))
        };
        let Some(record) = self.record_mut(record_type).filter(|record| !shares_columns(record)) else { return };
        let given: BTreeSet<String> =
            record.fields.iter().filter(|field| !field.unnamed.0).map(|field| field.name.clone()).collect();
        let mut renamed = BTreeMap::new();
        for (number, field) in (1..).zip(&mut record.fields).filter(|(_, field)| field.unnamed.0) {
            let name = unused_name(&Field::numbered_name(number), |name| given.contains(name));
            renamed.insert(std::mem::replace(&mut field.name, name), field.name.clone());
        }
        let rename = |name: &mut String| *name = renamed.get(name).unwrap_or(name).clone();
        record.key.iter_mut().for_each(rename);
        record.fields.iter_mut().filter_map(|field| field.fill_stops_at.as_mut()).for_each(rename);
        record.rename_counter(&|counter| renamed.get(counter).cloned());
        let owners = [Some(record.name.clone()), record.table_name().map(str::to_owned)];
        self.edit_references(|rows, field| {
            if let Some(field) = field
                && owners.contains(&Some(rows.clone()))
            {
                rename(field);
            }
        });
        self.rename_columns_of(record_type, &|column| renamed.get(column).cloned());
    }

    /// The mapping as it is saved or shown to a program, in which every name stands.
    pub fn with_final_names(&self) -> Self {
        let mut mapping = self.clone();
        let finalise = |fields: &mut [Field]| fields.iter_mut().for_each(|field| field.unnamed = Unnamed(false));
        mapping.edit_records(|record| finalise(&mut record.fields));
        for step in mapping.all_steps_mut() {
            match step {
                Step::Split(split) => finalise(&mut split.fields),
                Step::Join(join) => join.mapping = join.mapping.with_final_names(),
                _ => {}
            }
        }
        mapping
    }

    pub fn rename_record_type(&mut self, record_type: usize, name: &str) {
        let Some(record) = self.record_mut(record_type) else { return };
        let old = std::mem::replace(&mut record.name, name.to_owned());
        self.edit_records(|record| {
            if record.table == Table::Named(old.clone()) {
                record.table = Table::Named(name.to_owned());
            }
        });
        self.edit_references(|rows, _| {
            if *rows == old {
                *rows = name.to_owned();
            }
        });
        self.rename_table(&old, name);
    }

    /// Drops a chosen table, and keys, that an edit has taken away. A check stays, for validation
    /// to name: dropping it would end a proof in silence.
    pub fn forget_missing(&mut self) {
        self.input.section.take_if(|section| section.from.is_empty() && section.until.is_empty());
        let tables = Vec::from_iter(self.all_tables().into_iter().map(String::from));
        self.output.table.take_if(|table| !tables.contains(table));
        self.output.workbook.sheets.retain(|sheet| tables.contains(&sheet.table) && !sheet.is_plain());
        self.edit_records(|record| {
            let has = |key: &String| record.fields.iter().any(|field| !field.skip && field.name == *key);
            if !record.key.iter().all(has) {
                record.key.clear();
            }
        });
    }

    /// Moves every field and positioned match sideways.
    pub fn shift(&mut self, by: i32) -> Result<(), Diagnostic> {
        let mut shifted = self.clone();
        let mut fits = true;
        let mut move_start = |start: &mut Option<u32>| {
            if let Some(start) = start {
                *start = start.saturating_add_signed(by);
                fits &= (1..=limits::POSITION).contains(start);
            }
        };
        shifted.edit_records(|record| {
            for field in &mut record.fields {
                let mut start = field.start();
                move_start(&mut start);
                field.set_start(start);
            }
            if let Some(occurs) = &mut record.occurs {
                // Its fields lie within it, so they tell whether it fits.
                occurs.start = occurs.start.saturating_add_signed(by);
            }
            record.matching.edit_conditions(&mut |test| move_start(&mut test.start));
            record.until.edit_conditions(&mut |test| move_start(&mut test.start));
        });
        shifted
            .input
            .matches_mut()
            .for_each(|matching| matching.edit_conditions(&mut |test| move_start(&mut test.start)));
        for start in shifted.input.side_by_side.iter_mut().flat_map(|flow| &mut flow.starts) {
            *start = start.saturating_add_signed(by).max(1);
        }
        for line in &mut shifted.expect.headings {
            let indent = line.len() - line.trim_start_matches(' ').len();
            *line =
                " ".repeat(indent.saturating_add_signed(by as isize).min(limits::POSITION as usize)) + &line[indent..];
        }
        shifted.expect.width = self.expect.width.map(|width| width.saturating_add_signed(by).max(1));
        // The lines follow such headings wherever they go, so the mapping has nothing to gain.
        fits &= self.input.column_headings.is_none();
        if !fits {
            return Err(Diagnostic::mapping(format!("a shift by {by} would push a field or a match off the line")));
        }
        *self = shifted;
        Ok(())
    }

    /// Calls `edit` with the record's name, and the field's if any, wherever one record names another.
    fn edit_references(&mut self, mut edit: impl FnMut(&mut String, Option<&mut String>)) {
        self.edit_records(|record| {
            let mut summed = None;
            for text in record.fields.iter_mut().filter_map(|field| field.check.as_mut()) {
                edit_check(text, &mut |rows: &mut String, field: Option<&mut String>| {
                    edit(rows, field);
                    summed = summed.take().or(Some(rows.clone()).filter(|rows| *rows != record.name));
                });
            }
            if let Some(rows) = summed {
                record.by.iter_mut().for_each(|field| edit(&mut rows.clone(), Some(field)));
            }
            let mut edit_path = |path: &mut Option<String>| {
                if let Some((rows, field)) = path.as_deref().and_then(|path| path.split_once('.')) {
                    let (mut rows, mut field) = (rows.to_owned(), field.to_owned());
                    edit(&mut rows, Some(&mut field));
                    *path = Some(format!("{rows}.{field}"));
                }
            };
            for field in &mut record.fields {
                edit_path(&mut field.notation.year_from);
                edit_path(&mut field.notation.year_until);
            }
            record.matching.edit_conditions(&mut |test| edit_path(&mut test.field));
            record.until.edit_conditions(&mut |test| edit_path(&mut test.field));
        });
    }
}

fn edit_check(text: &mut String, edit: &mut impl FnMut(&mut String, Option<&mut String>)) {
    // A plain check's names need no quotes, so it may not parse as a formula, or mean something else as one.
    let is_formula = |check: &Check| matches!(check, Check::Sum { rows, field } if field.contains(&format!("{rows}.")));
    if let Some(before) = Check::parse(text).filter(|check| !is_formula(check)) {
        let mut check = before.clone();
        match &mut check {
            Check::Sum { rows, field } => edit(rows, Some(field)),
            Check::Count { rows } => edit(rows, None),
            Check::Lines => {}
        }
        if check != before {
            *text = check.to_string();
            return;
        }
    }
    rename_columns(text, &mut |before| {
        let mut parts = before.to_vec();
        match parts.as_mut_slice() {
            [rows] => edit(rows, None),
            [rows, field] => edit(rows, Some(field)),
            _ => {}
        }
        (parts != before).then_some(parts)
    });
}
