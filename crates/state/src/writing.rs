//! Changes to the output, and to its fixed-width layout.

use fanfold_mapping::{
    Control, Draft, Field, FieldType, Format, Mapping, Notation, Output, Writing, draft_layout, find_name,
};
use fanfold_protocol::{ColumnShape, TableShape};

use crate::model::command::Command;
use crate::model::screen::{OutputRecord, Tab};
use crate::model::seen::Columns;
use crate::model::state::State;
use crate::new_steps::sum_of;

const TOTAL_LENGTH: u32 = 12;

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

/// What an output field writes.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldSource {
    Column(String),
    /// A column that the table lacks.
    Missing,
    /// In a header or a trailer: a total of the rows, with its type.
    Total(String, FieldType),
    Formula,
    Text,
    Nothing,
}

/// `total`, written as the rows' field for its column is.
fn in_notation_of(total: &Field, row: &Field, total_type: FieldType) -> Field {
    let reading =
        Field::reading(row.type_for(total_type), Notation { null_values: Vec::new(), ..row.notation.clone() });
    let writing = Writing { decimals: row.writing.decimals, ..total.writing.clone() };
    Field { field_type: reading.field_type, notation: reading.notation, writing, ..total.clone() }
}

impl State {
    /// The record whose fields are listed: the one that was picked, while it is there.
    pub fn output_record(&self) -> OutputRecord {
        match self.picked_record {
            OutputRecord::Header(place) if place >= self.mapping.output.header_records.len() => OutputRecord::Rows,
            OutputRecord::Trailer(place) if place >= self.mapping.output.trailer_records.len() => OutputRecord::Rows,
            picked => picked,
        }
    }

    pub fn pick_output_record(&mut self, record: OutputRecord) {
        (self.written, self.picked_record) = (None, record);
    }

    pub fn pick_written(&mut self, place: usize) {
        self.written = Some(place);
    }

    pub fn written_fields(&self) -> &[Field] {
        let output = &self.mapping.output;
        match self.output_record() {
            OutputRecord::Header(place) => &output.header_records[place].fields,
            OutputRecord::Rows => &output.fields,
            OutputRecord::Trailer(place) => &output.trailer_records[place].fields,
        }
    }

    /// `change` finds the listed record's fields as the output's own. A sum that is written as its column is stays so.
    pub fn edit_written(&mut self, gesture: Option<&'static str>, change: impl FnOnce(&mut Output)) {
        let record = self.output_record();
        let swap = |output: &mut Output| {
            let mut fields = std::mem::take(&mut output.fields);
            if let Some(control) = record.control(output) {
                std::mem::swap(&mut control.fields, &mut fields);
            }
            output.fields = fields;
        };
        self.edit_output(gesture, |output| {
            let before = output.fields.clone();
            swap(output);
            change(output);
            swap(output);
            output.header_records.retain(|control| !control.fields.is_empty());
            output.trailer_records.retain(|control| !control.fields.is_empty());
            let controls = output.header_records.iter_mut().chain(&mut output.trailer_records);
            for total in controls.flat_map(|control| &mut control.fields).filter(|_| record == OutputRecord::Rows) {
                let is_summed = |row: &&Field| total.writing.value == Some(sum_of(row.column_name()));
                if let Some((old, new)) = before.iter().find(is_summed).zip(output.fields.iter().find(is_summed))
                    && in_notation_of(total, old, total.field_type) == *total
                {
                    *total = in_notation_of(total, new, total.field_type);
                }
            }
        });
    }

    /// What a header or a trailer could write, each with its words.
    pub fn totals_to_write(&self) -> Vec<(FieldSource, String)> {
        let amounts = self.written_table().columns.into_iter().filter(|column| column.column_type.is_exact());
        let sums = amounts.map(|column| {
            (FieldSource::Total(sum_of(&column.name), column.column_type), format!("sum of {}", column.name))
        });
        let count = (FieldSource::Total("count(*)".into(), FieldType::Integer), "count of rows".to_owned());
        std::iter::once(count).chain(sums).chain([(FieldSource::Formula, "a formula".into())]).collect()
    }

    /// The type of an output field says how one column is written, so it goes when the field takes something else.
    pub fn set_field_source(&mut self, place: usize, source: FieldSource) {
        let (table, rows) = (self.written_table(), self.mapping.output.fields.clone());
        let type_of = |name: &str| {
            Some(table.columns[find_name(name, table.columns.iter().map(|column| column.name.as_str()))?].column_type)
        };
        self.edit_written(None, |output| {
            let Some(field) = output.fields.get_mut(place) else { return };
            let is_new = field.skip && field.name == "filler" && field.length() == Some(1);
            let keeps_type = match &source {
                FieldSource::Column(name) => {
                    type_of(name) == type_of(field.column_name()).or(type_of(name))
                        || type_of(name) == Some(field.field_type)
                }
                source => *source == FieldSource::Formula,
            };
            if !keeps_type {
                *field = field.retyped(FieldType::Text);
            }
            field.skip = source == FieldSource::Nothing;
            field.writing.text = (source == FieldSource::Text).then(String::new);
            (field.writing.value, field.writing.column) = ((source == FieldSource::Formula).then(String::new), None);
            match source {
                FieldSource::Column(name) => field.writing.column = Some(name).filter(|name| *name != field.name),
                FieldSource::Total(total, total_type) => {
                    let row = rows.iter().find(|row| !row.skip && sum_of(row.column_name()) == total);
                    *field =
                        row.map_or_else(|| field.retyped(total_type), |row| in_notation_of(field, row, total_type));
                    field.writing.value = Some(total.clone());
                    if is_new {
                        field.name = total;
                        output.set_length(place, TOTAL_LENGTH);
                    }
                }
                _ => {}
            }
        });
    }

    pub fn add_control(&mut self, is_header: bool) {
        let writing = Writing { text: Some(if is_header { "H" } else { "T" }.into()), ..Writing::default() };
        let code = Field { writing, ..Field::text("record type", 0..1) };
        let output = &self.mapping.output;
        self.pick_output_record(if is_header {
            OutputRecord::Header(output.header_records.len())
        } else {
            OutputRecord::Trailer(output.trailer_records.len())
        });
        self.edit_output(None, |output| {
            let controls = if is_header { &mut output.header_records } else { &mut output.trailer_records };
            controls.push(Control { fields: vec![code] });
        });
    }

    pub fn edit_output(&mut self, gesture: Option<&'static str>, change: impl FnOnce(&mut Output)) {
        self.edit_as(gesture, |mapping| change(&mut mapping.output));
    }

    /// The table that a layout or an import is for.
    pub(crate) fn written_name(&self) -> Option<String> {
        self.mapping.output.table.clone().or_else(|| self.stepped_table())
    }

    pub fn written_columns(&self) -> Columns {
        self.columns_of(&self.written_name().unwrap_or_default())
    }

    pub fn written_table(&self) -> TableShape {
        let name = self.written_name().unwrap_or_default();
        let table = self.table_named(Some(self.mapping.lineage(&name)[0])).cloned().unwrap_or_default();
        if !self.mapping.has_steps() {
            return table;
        }
        let shape = |(name, column_type): (String, FieldType)| {
            let as_read = table.columns.iter().find(|column| column.name == name && column.column_type == column_type);
            let as_read = as_read.filter(|_| !self.is_made_by_step(&name)).cloned();
            as_read.unwrap_or(ColumnShape { name, column_type, fields: Vec::new() })
        };
        TableShape { columns: self.columns_of(&name).into_iter().map(shape).collect(), name }
    }

    /// Whether the records as they were read hold the written table, no more and no less.
    pub fn can_write_as_read(&self) -> bool {
        let written = self.written_table();
        let read = self.table_named(Some(self.mapping.lineage(&written.name)[0])).map(TableShape::types);
        !self.is_delimited() && read.is_none_or(|read| read == written.types())
    }

    /// A format that was in use before gets back its encoding and its line ends.
    pub fn set_format(&mut self, format: Format, is_for_excel: bool) {
        let (mut mapping, old) = (self.mapping.clone(), self.mapping.output.clone());
        let is_it = |output: &Output| (output.format, output.is_for_excel()) == (format, is_for_excel);
        let output = &mut mapping.output;
        match self.outputs.iter().rfind(|output| is_it(output)).cloned() {
            _ if is_it(&old) => {}
            Some(Output { encoding, bom, line_end, header, delimiter, .. }) => {
                *output = Output { format, encoding, bom, line_end, header, delimiter, ..old.clone() };
            }
            None if is_for_excel => output.set_for_excel(),
            None if format == old.format => (output.bom, output.line_end) = (false, None),
            None => output.set_format(format),
        }
        if format == Format::Fixed {
            self.tab = Tab::Output;
            if mapping.has_steps() && mapping.only_table().is_none() {
                mapping.choose_table(self.stepped_table());
            }
            if !self.can_write_as_read() && old.fields.is_empty() {
                self.lay_out(&mut mapping);
            }
        }
        self.outputs.retain(|other| (other.format, other.is_for_excel()) != (old.format, old.is_for_excel()));
        self.outputs.push(old);
        self.replace(None, mapping);
    }

    fn drafted(&self, columns: &[ColumnShape], may_stay: bool) -> Vec<Field> {
        let (profiles, mapping) = (&self.seen.checked.profiles, &self.mapping);
        // A spreadsheet's commas and currency signs are for people, and a fixed-width file is for a program.
        let as_written = |field: &Field| match mapping.input.delimiter {
            Some(_) => Field {
                notation: Notation { grouping: None, currency: None, negative: None, ..field.notation.clone() },
                ..field.clone()
            },
            None => field.clone(),
        };
        let source = |column: &ColumnShape| {
            let longest = |&(record_type, place): &(usize, usize)| Some(profiles.get(record_type)?.get(place)?.longest);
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

    fn lay_out(&self, mapping: &mut Mapping) {
        let table = self.written_table();
        let positions = Some(mapping.output_positions()).filter(|unit| *unit != Default::default());
        (mapping.output.fields, mapping.output.positions) = (self.drafted(&table.columns, true), positions);
        mapping.choose_table((mapping.all_tables().len() > 1).then_some(table.name));
    }

    /// Starts the layout as a copy of the input's fields.
    pub fn start_layout(&mut self) {
        let mut mapping = self.mapping.clone();
        self.lay_out(&mut mapping);
        self.replace(None, mapping);
    }

    fn unwritten_columns(&self) -> Vec<ColumnShape> {
        let is_written =
            |column: &ColumnShape| self.mapping.output.fields.iter().any(|field| field.column_name() == column.name);
        self.written_table().columns.into_iter().filter(|column| !is_written(column)).collect()
    }

    pub(crate) fn unwritten_new_columns(&self) -> Vec<String> {
        if self.work.new_columns.is_empty() || self.mapping.output.format != Format::Fixed {
            return Vec::new();
        }
        self.unwritten_columns()
            .into_iter()
            .map(|column| column.name)
            .filter(|name| self.work.new_columns.contains(name))
            .collect()
    }

    pub(crate) fn place_new_columns(&mut self, are_wanted: bool) {
        let (mut columns, names) = (self.unwritten_columns(), self.unwritten_new_columns());
        columns.retain(|column| names.contains(&column.name));
        match (are_wanted, self.mapping.output.fields.is_empty()) {
            (false, _) => self.remember(None),
            (true, true) => self.start_layout(),
            (true, false) => {
                self.pick_output_record(OutputRecord::Rows);
                self.append_written(self.drafted(&columns, false));
            }
        }
        self.work.new_columns.clear();
    }

    /// Adds a field at the record's end: for a column that has none yet, or else a filler.
    pub fn add_written_field(&mut self) {
        let unwritten =
            self.unwritten_columns().into_iter().next().filter(|_| self.output_record() == OutputRecord::Rows);
        let drafted = self.drafted(unwritten.as_slice(), false).pop();
        self.append_written(vec![drafted.unwrap_or(Field { skip: true, ..Field::text("filler", 0..1) })]);
    }

    fn append_written(&mut self, new: Vec<Field>) {
        self.written = Some(self.written_fields().len());
        self.edit_written(None, |Output { fields, .. }| {
            for mut field in new {
                let start = fields.iter().filter_map(Field::range).map(|range| range.end).max().unwrap_or(0);
                field.set_range(start..start + field.length().unwrap_or(1));
                fields.push(field);
            }
        });
    }

    pub fn save_layout(&mut self) {
        let text = self.mapping.output_as_mapping(&self.written_table().types()).to_json();
        self.commands.push(Command::SaveText { text, name: format!("{}.layout.fanfold.json", self.file_stem()) });
    }

    pub(crate) fn write_as(&mut self, layout: &Mapping) {
        let (table, mut outcome) = (self.written_table().name, Ok(()));
        self.edit(|mapping| {
            outcome = mapping.write_as(layout);
            if mapping.all_tables().len() > 1 && outcome.is_ok() {
                mapping.choose_table(Some(table));
            }
        });
        self.pick_output_record(OutputRecord::Rows);
        if let Err(error) = outcome {
            self.warn(format!("The layout was not loaded: {error}."));
        }
    }
}
