//! Keeps the start of a job's result, for a page to show.

use fanfold_core::Batch;
use fanfold_mapping::Mapping;
use fanfold_protocol::{Excerpt, Reject};

use crate::display::{OUTPUT_BYTES, output_view};

const ROWS: usize = 1000;
const ROW_BYTES: usize = 4 << 20;
const REJECTS: usize = 50;

#[derive(Default)]
pub struct ExcerptBuilder {
    pub found: Excerpt,
    row_bytes: usize,
    /// One byte more than is shown tells that there is more.
    output: Vec<u8>,
}

impl ExcerptBuilder {
    /// `result` describes the tables that the steps give. The rows of the first are kept.
    pub fn describe(&mut self, result: &Mapping) {
        self.found.columns =
            result.records[0].fields.iter().map(|field| (field.name.clone(), field.field_type)).collect();
    }

    pub fn add_rows(&mut self, batch: &Batch) {
        let width = self.found.columns.len();
        for row in batch.good_rows() {
            if self.found.rows.len() == ROWS || self.row_bytes > ROW_BYTES {
                return;
            }
            let values: Vec<String> = (0..width).map(|column| batch.value(row, column).as_str().into()).collect();
            self.row_bytes += values.iter().map(|value| value.len() + size_of::<String>()).sum::<usize>();
            self.found.rows.push(values);
        }
    }

    pub fn add_reject(&mut self, reject: Reject) {
        if self.found.rejects.len() < REJECTS {
            self.found.rejects.push(reject);
        }
    }

    pub fn wants_output(&self) -> bool {
        self.output.len() <= OUTPUT_BYTES
    }

    pub fn add_output(&mut self, bytes: &[u8]) {
        self.output.extend(bytes.iter().take((OUTPUT_BYTES + 1).saturating_sub(self.output.len())));
    }

    pub fn finish(&self, mapping: &Mapping, count: u64) -> Excerpt {
        let is_whole = self.wants_output() && !self.found.is_partial;
        Excerpt { output: output_view(self.output.clone(), is_whole, mapping), count, ..self.found.clone() }
    }
}
