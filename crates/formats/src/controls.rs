//! The header and trailer records of a fixed-width file, whose totals are over the rows that it holds.

use fanfold_core::{Batch, Chunk, Origin, Program, Table, mapping_of_columns};
use fanfold_mapping::{Control, Field, FieldType, Mapping, Output, Writing};
use fanfold_protocol::{Diagnostic, DiagnosticKind, Reject};
use fanfold_values::{Accumulator, Aggregation, Column, Inputs};

pub struct Controls {
    table: Table,
    headers: Vec<Record>,
    trailers: Vec<Record>,
    rows: u64,
}

/// It is written as the one row of a table of its values.
struct Record {
    title: String,
    /// Of the fields that have a value.
    names: Vec<String>,
    aggregation: Aggregation,
    gathered: Vec<Accumulator>,
    program: Program,
}

impl Controls {
    pub fn new(mapping: &Mapping) -> Result<Option<Self>, Diagnostic> {
        if mapping.output.controls().next().is_none() {
            return Ok(None);
        }
        let Some(name) = mapping.only_table() else { return Ok(None) };
        let table = Table::flat(mapping, name)?;
        let records = |noun: &str, controls: &[Control]| {
            let record = |(number, control)| Record::new(format!("{noun} record {number}"), control, &table, mapping);
            (1..).zip(controls).map(record).collect::<Result<Vec<_>, _>>()
        };
        let (headers, trailers) =
            (records("header", &mapping.output.header_records)?, records("trailer", &mapping.output.trailer_records)?);
        Ok(Some(Self { table, headers, trailers, rows: 0 }))
    }

    pub fn headers_need_rows(&self) -> bool {
        self.headers.iter().any(|record| !record.gathered.is_empty())
    }

    pub fn add(&mut self, batch: &Batch) -> Result<(), Diagnostic> {
        let (mut rows, mut values, mut operands) = (self.table.rows(batch), Vec::new(), Vec::new());
        for (line, row) in batch.good_lines().flat_map(|line| batch.rows_of(line).iter().map(move |row| (line, row))) {
            if !self.table.takes(row) {
                continue;
            }
            self.rows += 1;
            values.clear();
            values.extend(rows.values(row));
            for Record { title, aggregation, gathered, .. } in self.headers.iter_mut().chain(&mut self.trailers) {
                let value_at = |column: usize| values[column].bytes();
                let inputs = Inputs::new(&value_at, self.rows);
                operands.resize(operands.len().max(gathered.len()), Vec::new());
                for (operand, text) in aggregation.operands().zip(&mut operands) {
                    text.clear();
                    operand
                        .evaluate(&inputs)
                        .map_err(|why| Diagnostic::data(line.number, format!("{title}: {why}")))?
                        .append_to(text);
                }
                aggregation.add(gathered, operands.iter().map(Vec::as_slice));
            }
        }
        Ok(())
    }

    pub fn write_headers(&self, out: &mut Vec<u8>) -> Result<(), Diagnostic> {
        self.headers.iter().try_for_each(|record| record.write(out))
    }

    pub fn write_trailers(&self, out: &mut Vec<u8>) -> Result<(), Diagnostic> {
        self.trailers.iter().try_for_each(|record| record.write(out))
    }
}

impl Record {
    fn new(title: String, control: &Control, table: &Table, mapping: &Mapping) -> Result<Self, Diagnostic> {
        let at_fault =
            |what: &str| Diagnostic::mapping(format!("output: {title}: {}", what.trim_start_matches("output: ")));
        let mut aggregation = Aggregation::new(&table.columns, &[]);
        aggregation.empty_sum_is_zero = true;
        let (mut fields, mut columns, mut names) = (control.fields.clone(), Vec::new(), Vec::new());
        for Field { name, writing: Writing { value, column, .. }, .. } in &mut fields {
            let Some(value) = value.take() else { continue };
            let value_type = aggregation
                .add_result(name, &value)
                .map_err(|what| at_fault(&format!("field \"{name}\": {what}")))?
                .column_type;
            columns.push(Column::new(column.insert(columns.len().to_string()).as_str(), value_type));
            names.push(name.clone());
        }
        // A table needs a column.
        columns.push(Column::new("none", FieldType::Text));
        let (record_prefix, line_end) = mapping.output_framing();
        let output = Output {
            fields,
            record_prefix,
            line_end: Some(line_end),
            positions: Some(mapping.output_positions()),
            record_length: mapping.output_length(),
            header: Some(false),
            header_records: Vec::new(),
            trailer_records: Vec::new(),
            ..mapping.output.clone()
        };
        let program = Program::new(&mapping_of_columns(&[("control".into(), columns)], output))
            .map_err(|error| at_fault(&error.to_string()))?;
        let gathered = vec![Accumulator::default(); aggregation.operands().len()];
        Ok(Self { title, names, aggregation, gathered, program })
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), Diagnostic> {
        let failed = |why: Diagnostic| why.with_kind(DiagnosticKind::Data).within(&self.title);
        let values = self.aggregation.results(&self.gathered);
        let (values, _) =
            values.map_err(|(place, why)| failed(why.in_field(place.map(|place| self.names[place].as_str()))))?;
        let mut chunk = Chunk::new(values.len() + 1);
        chunk.push(Origin::default(), values.iter().map(Vec::as_slice).chain([&[][..]]));
        let (batch, _) = self.program.batch_of(0, chunk);
        out.extend_from_slice(batch.fixed_record(0));
        let Some(Reject { mut why, .. }) = batch.reject(0, &self.program, "") else { return Ok(()) };
        (why.place.file, why.place.line) = (None, None);
        Err(failed(why))
    }
}
