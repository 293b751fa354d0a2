//! Changes to the output, and to its fixed-width layout.

use fanfold_mapping::{Control, Draft, Field, FieldType, Format, Mapping, Notation, Output, Writing, draft_layout};
use fanfold_protocol::{ColumnShape, TableShape};
use leptos::prelude::*;

use super::{Store, Tab};

/// One of the output's records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    Header(usize),
    #[default]
    Rows,
    Trailer(usize),
}

impl Part {
    fn control(self, output: &mut Output) -> Option<&mut Control> {
        match self {
            Self::Header(place) => output.header_records.get_mut(place),
            Self::Rows => None,
            Self::Trailer(place) => output.trailer_records.get_mut(place),
        }
    }
}

/// Room for a value that a step makes, which nothing has measured.
fn room_for(column: FieldType) -> u32 {
    match column {
        FieldType::Text => 40,
        FieldType::Boolean => 5,
        FieldType::Date => 10,
        FieldType::Datetime | FieldType::Float => 24,
        _ => 15,
    }
}

impl Store {
    /// The record whose fields are listed: the one that was picked, while it is there.
    pub fn part(self) -> Part {
        self.mapping.with(|mapping| match self.written_part.get() {
            Part::Header(place) if place >= mapping.output.header_records.len() => Part::Rows,
            Part::Trailer(place) if place >= mapping.output.trailer_records.len() => Part::Rows,
            picked => picked,
        })
    }

    pub fn pick_part(self, part: Part) {
        self.written.set(None);
        self.written_part.set(part);
    }

    pub fn with_written<T>(self, read: impl FnOnce(&[Field]) -> T) -> T {
        let (part, output) = (self.part(), &self.mapping.read().output);
        read(match part {
            Part::Header(place) => &output.header_records[place].fields,
            Part::Rows => &output.fields,
            Part::Trailer(place) => &output.trailer_records[place].fields,
        })
    }

    /// `change` finds the listed record's fields as the output's own.
    pub fn edit_written(self, gesture: Option<&'static str>, change: impl FnOnce(&mut Output)) {
        let part = untrack(|| self.part());
        let swap = |output: &mut Output| {
            let mut fields = std::mem::take(&mut output.fields);
            part.control(output).into_iter().for_each(|control| std::mem::swap(&mut control.fields, &mut fields));
            output.fields = fields;
        };
        self.edit_output(gesture, |output| {
            swap(output);
            change(output);
            swap(output);
            output.header_records.retain(|control| !control.fields.is_empty());
            output.trailer_records.retain(|control| !control.fields.is_empty());
        });
    }

    pub fn add_control(self, is_header: bool) {
        let code = Field {
            writing: Writing { text: Some(if is_header { "H" } else { "T" }.into()), ..Writing::default() },
            ..Field::text("record type", 0..1)
        };
        self.edit_output(None, |output| {
            let controls = if is_header { &mut output.header_records } else { &mut output.trailer_records };
            self.pick_part(if is_header { Part::Header(controls.len()) } else { Part::Trailer(controls.len()) });
            controls.push(Control { fields: vec![code] });
        });
    }

    pub fn edit_output(self, gesture: Option<&'static str>, change: impl FnOnce(&mut Output)) {
        self.edit_as(gesture, |mapping| change(&mut mapping.output));
    }

    /// The table that a layout is for.
    pub fn written_table(self) -> TableShape {
        let name = self.mapping.with(|mapping| mapping.output.table.clone()).or_else(|| self.shown_table());
        let (table, steps) = (self.table_named(name).unwrap_or_default(), &self.mapping.read().steps);
        if steps.is_empty() {
            return table;
        }
        let shape = |(name, column_type): (String, FieldType)| {
            let as_read = table.columns.iter().find(|column| column.name == name && column.column_type == column_type);
            let as_read = as_read.filter(|_| !self.is_made_by_step(&name)).cloned();
            as_read.unwrap_or(ColumnShape { name, column_type, fields: Vec::new() })
        };
        TableShape { columns: self.result_columns().into_iter().map(shape).collect(), name: table.name }
    }

    /// Whether the records as they were read hold the written table, no more and no less.
    pub fn can_write_as_read(self) -> bool {
        !self.is_delimited() && self.columns_before(0) == self.result_columns()
    }

    pub fn set_format(self, format: Format) {
        let needs_layout = format == Format::Fixed
            && !untrack(|| self.can_write_as_read())
            && self.mapping.with_untracked(|mapping| mapping.output.fields.is_empty());
        self.edit(|mapping| {
            mapping.output.set_format(format);
            if needs_layout {
                self.lay_out(mapping);
            }
        });
        if format == Format::Fixed {
            self.tab.set(Tab::Output);
        }
    }

    fn drafted(self, columns: &[ColumnShape], mapping: &Mapping, may_stay: bool) -> Vec<Field> {
        let profiles = &self.seen.checked.read_untracked().profiles;
        // A spreadsheet's commas and currency signs are for people, and a fixed-width file is for a program.
        let as_written = |field: &Field| match mapping.input.delimiter {
            Some(_) => Field {
                notation: Notation { grouping: None, currency: None, negative: None, ..field.notation.clone() },
                ..field.clone()
            },
            None => field.clone(),
        };
        let source = |column: &ColumnShape| {
            let longest = |&(kind, place): &(usize, usize)| Some(profiles.get(kind)?.get(place)?.longest);
            column.source(mapping).map_or(
                (Field { field_type: column.column_type, ..Field::default() }, room_for(column.column_type)),
                |field| (as_written(field), column.fields.iter().filter_map(longest).sum()),
            )
        };
        let sources: Vec<(Field, u32)> = columns.iter().map(source).collect();
        let drafts =
            columns.iter().zip(&sources).map(|(column, (field, longest))| (column.name.as_str(), field, *longest));
        draft_layout(&drafts.collect::<Vec<Draft>>(), may_stay)
    }

    /// Starts the layout as a copy of the input's fields.
    pub fn lay_out(self, mapping: &mut Mapping) {
        let table = untrack(|| self.written_table());
        let (fields, positions) = (self.drafted(&table.columns, mapping, true), mapping.output_positions());
        mapping.output.table = (mapping.tables().len() > 1).then_some(table.name);
        (mapping.output.fields, mapping.output.positions) =
            (fields, Some(positions).filter(|unit| *unit != Default::default()));
    }

    /// Adds a field at the record's end: for a column that has none yet, or else a filler.
    pub fn add_written_field(self) {
        let table = untrack(|| self.written_table());
        let (mapping, is_of_rows) = (self.mapping.get_untracked(), untrack(|| self.part()) == Part::Rows);
        self.edit_written(None, |Output { fields, .. }| {
            let is_unwritten = |column: &ColumnShape| fields.iter().all(|field| field.column_name() != column.name);
            let unwritten = table.columns.into_iter().find(|column| is_of_rows && is_unwritten(column));
            let drafted = self.drafted(unwritten.as_slice(), &mapping, false).pop();
            let mut field = drafted.unwrap_or(Field { skip: true, ..Field::text("filler", 0..1) });
            let start = fields.iter().filter_map(Field::range).map(|range| range.end).max().unwrap_or(0);
            field.set_range(start..start + field.length().unwrap_or(1));
            self.written.set(Some(fields.len()));
            fields.push(field);
        });
    }

    pub fn save_layout(self) {
        let layout =
            self.mapping.with_untracked(|mapping| mapping.output_as_mapping(&untrack(|| self.written_table()).types()));
        self.with_host(|host| host.save_text(&layout.to_json(), &format!("{}.layout.fanfold.json", self.file_stem())));
    }

    pub(super) fn write_as(self, layout: &Mapping) {
        let table = untrack(|| self.written_table()).name;
        let mut outcome = Ok(());
        self.edit(|mapping| {
            outcome = mapping.write_as(layout);
            mapping.output.table =
                (mapping.tables().len() > 1 && outcome.is_ok()).then_some(table).or(mapping.output.table.take());
        });
        self.pick_part(Part::Rows);
        outcome.unwrap_or_else(|error| self.warn(format!("The layout was not loaded: {error}.")));
    }
}
