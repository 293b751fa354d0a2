//! A job's steps, and the way from their result to the writers.

use std::sync::Arc;

use fanfold_core::{Batch, Chunk, Fate, Program, Scratch, mapping_of_columns};
use fanfold_mapping::{Mapping, Output};
use fanfold_protocol::{Diagnostic, Reject};
use fanfold_steps::{Flow, Pipeline};

/// Roughly the most padding and names that are written for one chunk.
const WRITTEN_BYTES: usize = 8 << 20;

pub struct Stepping {
    pub pipeline: Pipeline,
    /// Describes the result as a table that was read, so that any writer can take it.
    pub result: Mapping,
    pub program: Arc<Program>,
    left_over: Option<Chunk>,
    /// Result rows that the output cannot hold.
    pub unfit: u64,
    /// Where records are written as they were read, so is the line of column names, once.
    owes_header: bool,
}

impl Stepping {
    pub fn new(mapping: &Mapping, names: &[String], scratch: &mut Scratch) -> Result<Self, Diagnostic> {
        let room = scratch.make_room_for_steps();
        let pipeline = Pipeline::new(mapping, names.into(), room)?;
        let result =
            mapping_of_columns(mapping.only_table().unwrap_or_default(), pipeline.columns(), mapping.output.clone());
        let keeps_records = mapping.output.keeps_records();
        let program = Program::new(&Mapping {
            output: if keeps_records { Output::default() } else { result.output.clone() },
            ..result.clone()
        })?;
        Ok(Self { pipeline, result, program: Arc::new(program), left_over: None, unfit: 0, owes_header: keeps_records })
    }

    /// As the pipeline's, with the result in chunks that stay small when they are written.
    pub fn advance(&mut self, scratch: &mut Scratch) -> Result<Flow, Diagnostic> {
        let mut flow =
            self.left_over.take().map_or_else(|| self.pipeline.advance(scratch), |rows| Ok(Flow::Chunk(rows)))?;
        if let Flow::Chunk(chunk) = &mut flow {
            self.left_over = chunk.split_off(WRITTEN_BYTES.div_ceil(self.program.row_weight().max(1)));
        }
        Ok(flow)
    }

    /// For a batch of the main input.
    pub fn header_in<'a>(&mut self, batch: &'a Batch) -> Option<&'a [u8]> {
        let place = batch.lines.iter().take_while(|_| self.owes_header).position(|line| line.fate == Fate::Header)?;
        self.owes_header = false;
        Some(batch.fixed_record(place))
    }

    /// Rows of the result as a batch, and those of them that the output cannot hold.
    pub fn batch_of(&mut self, chunk: Chunk, names: &[String]) -> (Batch, Vec<Reject>) {
        let (batch, origins) = self.program.batch_of(chunk);
        let reject = |place: usize| {
            let mut reject = batch.reject(place, &self.program, names.get(origins[place].file as usize)?)?;
            if let Some(row) = batch.row_of(&batch.lines[place]).filter(|_| reject.text.is_empty()) {
                let values = (0..self.pipeline.columns().len()).map(|column| batch.value(row, column).as_str());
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
