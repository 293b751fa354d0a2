//! A job's steps, and the way from their result to the writers.

use std::sync::Arc;

use fanfold_core::{Batch, Chunk, Fate, Program, Scratch, mapping_of_columns};
use fanfold_mapping::{Mapping, Output, Workbook};
use fanfold_protocol::{Diagnostic, Reject};
use fanfold_steps::{Flow, Pipeline};
use fanfold_values::{Column, Meaning};

/// Roughly the most padding and names that are written for one chunk.
const WRITTEN_BYTES: usize = 8 << 20;

pub struct StepRunner {
    pub pipeline: Pipeline,
    /// Describes the results as tables that were read, so that any writer can take them.
    pub result: Mapping,
    pub program: Arc<Program>,
    left_over: Option<Flow>,
    /// Result rows that the output cannot hold.
    pub unfit: u64,
    /// Where records are written as they were read, so is the line of column names, once.
    owes_header: bool,
}

impl StepRunner {
    pub fn new(mapping: &Mapping, names: &[String], scratch: &mut Scratch) -> Result<Self, Diagnostic> {
        let room = scratch.make_room_for_steps();
        let pipeline = Pipeline::new(mapping, names.into(), room)?;
        let (result, program) = described(&pipeline, mapping, None)?;
        Ok(Self { pipeline, result, program, left_over: None, unfit: 0, owes_header: mapping.output.keeps_records() })
    }

    /// After a pivot has found its columns.
    pub fn describe_again(&mut self, mapping: &Mapping) -> Result<(), Diagnostic> {
        described(&self.pipeline, mapping, Some(&self.result)).map(|both| (self.result, self.program) = both)
    }

    /// As the pipeline's, with the result in chunks that stay small when they are written.
    pub fn advance(&mut self, scratch: &mut Scratch) -> Result<Flow, Diagnostic> {
        let mut flow = self.left_over.take().map_or_else(|| self.pipeline.advance(scratch), Ok)?;
        if let Flow::Chunk(table, chunk) = &mut flow {
            let rest = chunk.split_off(WRITTEN_BYTES.div_ceil(self.program.row_weight(*table).max(1)));
            self.left_over = rest.map(|rest| Flow::Chunk(*table, rest));
        }
        Ok(flow)
    }

    /// For a batch of the main input.
    pub fn header_in<'a>(&mut self, batch: &'a Batch) -> Option<&'a [u8]> {
        let place = batch.lines.iter().take_while(|_| self.owes_header).position(|line| line.fate == Fate::Header)?;
        self.owes_header = false;
        Some(batch.fixed_record(place))
    }

    /// Rows of a table as a batch, and those of them that the output cannot hold.
    pub fn batch_of(&mut self, table: usize, chunk: Chunk, names: &[String]) -> (Batch, Vec<Reject>) {
        let (batch, origins) = self.program.batch_of(table, chunk);
        let reject = |place: usize| {
            let mut reject = batch.reject(place, &self.program, names.get(origins[place].file as usize)?)?;
            if let Some(row) = batch.row_of(&batch.lines[place]).filter(|_| reject.text.is_empty()) {
                let values =
                    (0..self.result.records[table].fields.len()).map(|column| batch.value(row, column).as_str());
                reject.text = values.collect::<Vec<_>>().join("|");
            }
            Some(reject)
        };
        let rejects: Vec<Reject> = (0..batch.lines.len())
            .filter(|&place| batch.lines[place].fate == Fate::Rejected)
            .filter_map(reject)
            .collect();
        self.unfit += rejects.len() as u64;
        (batch, rejects)
    }
}

/// `before` is the description from before the pivots found their columns.
fn described(
    pipeline: &Pipeline,
    mapping: &Mapping,
    before: Option<&Mapping>,
) -> Result<(Mapping, Arc<Program>), Diagnostic> {
    let mut tables = pipeline.tables();
    // A pivot with no rows of its own has no column until it has found some.
    for (_, columns) in tables.iter_mut().filter(|(_, columns)| columns.is_empty()) {
        columns.push(Column::new("(empty)", Default::default()));
    }
    let workbook = with_meanings(&mapping.output.workbook, &tables, before);
    let result = mapping_of_columns(&tables, Output { workbook, ..mapping.output.clone() });
    let output = if mapping.output.keeps_records() { Output::default() } else { result.output.clone() };
    let program = Program::new(&Mapping { output, ..result.clone() })?;
    Ok((result, Arc::new(program)))
}

/// Says of these tables what the steps know: which columns add up, and which are shares.
fn with_meanings(workbook: &Workbook, tables: &[(String, Vec<Column>)], before: Option<&Mapping>) -> Workbook {
    let sheet = |(table, columns): &(String, Vec<Column>)| {
        let named =
            |meaning| columns.iter().filter(move |column| column.meaning == meaning).map(|column| column.name.clone());
        let mut sheet = workbook.sheet(table);
        // No list can have the columns that a pivot finds.
        let planned = before.into_iter().flat_map(|before| &before.records).filter(|record| record.name == *table);
        let is_found =
            |name: &String| planned.clone().any(|record| record.fields.iter().all(|field| field.name != *name));
        let is_chosen = sheet.sums.is_some();
        sheet.sums.get_or_insert_default().extend(named(Meaning::AddsUp).filter(|name| !is_chosen || is_found(name)));
        named(Meaning::Share).for_each(|share| _ = sheet.formats.entry(share).or_insert("0.00%".into()));
        sheet
    };
    Workbook { sheets: tables.iter().map(sheet).collect(), ..workbook.clone() }
}
