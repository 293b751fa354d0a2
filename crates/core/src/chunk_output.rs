//! Turns chunks back into batches, so that the writers take the result of steps as they take rows that are read.

use fanfold_mapping::{Field, FieldType, Input, Mapping, Notation, Output, Record};
use fanfold_values::Column;

use crate::batch::{Batch, Fate, LineEntry, NONE};
use crate::chunk::{Chunk, Origin};
use crate::fault::{Cause, Fault};
use crate::layout::Layout;
use crate::program::Program;

/// A mapping whose tables have these names and columns, so that any writer can take chunks of them.
pub fn mapping_of_columns(tables: &[(String, Vec<Column>)], output: Output) -> Mapping {
    let field = |column: &Column| Field {
        name: column.name.clone(),
        field_type: column.column_type,
        notation: Notation {
            implied_decimals: Some(column.least_scale as i8)
                .filter(|scale| *scale > 0 && column.column_type == FieldType::Decimal),
            ..Notation::default()
        },
        ..Field::default()
    };
    Mapping {
        input: Input { delimiter: Some(','), ..Input::default() },
        records: tables.iter().map(|(name, columns)| Record::new(name, columns.iter().map(field).collect())).collect(),
        output: Output { table: None, ..output },
        ..Mapping::default()
    }
}

impl Program {
    /// For the program of a [`mapping_of_columns`]: a batch with a line for each row of a table, which is a
    /// reject if the output cannot hold it. A column more than the table's holds finished records.
    pub fn batch_of(&self, table: usize, mut chunk: Chunk) -> (Batch, Vec<Origin>) {
        let mut batch = Batch::default();
        batch.reset(&self.widths, 0);
        let column_types = &self.types[table].columns;
        if chunk.columns.len() > column_types.len() {
            for row in 0..chunk.len() {
                batch.written.extend_from_slice(chunk.value(row, column_types.len()));
                batch.written_ends.push(batch.written.len() as u32);
            }
        }
        chunk.columns.truncate(column_types.len());
        batch.add_rows(table, 0, chunk.len());
        batch.lines.extend(chunk.origins.iter().zip(0..).map(|(origin, row)| LineEntry {
            number: origin.line,
            page: 0,
            starts_page: false,
            fate: Fate::Row,
            record_type: Some(table as u16),
            nth: 0,
            overprints: 0,
            text: origin.text,
            row,
            occurrences: 0,
            fault: NONE,
        }));
        if let Some(encoding) = &self.narrow_output {
            for row in 0..chunk.len() {
                let lacking = |column: usize| {
                    let value = Some(chunk.value(row, column)).filter(|value| !value.is_ascii())?;
                    let lacking = encoding.encode(&String::from_utf8_lossy(value), &mut Vec::new()).err()?;
                    Some(Fault::new(Cause::Unwritable(lacking)).in_field(table, column))
                };
                if let Some(fault) = (0..column_types.len()).find_map(lacking) {
                    batch.reject_line(row, fault);
                }
            }
        }
        (batch.text, batch.columns[table]) = (chunk.text, chunk.columns);
        batch.pad();
        if let Some(Layout::Fields(layout)) = &self.layout {
            layout.write(&mut batch);
        }
        (batch, chunk.origins)
    }
}
