//! Evidence for an auditor, as JSON: the mapping, each total, the inputs and the account of their lines.

use fanfold_core::{Batch, Total};
use fanfold_formats::Spool;
use fanfold_mapping::Mapping;
use fanfold_protocol::{Outcome, Summary};
use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub struct InputEntry {
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

#[derive(Serialize)]
struct TotalEntry<'a> {
    file: &'a str,
    line: u64,
    record: &'a str,
    field: &'a str,
    check: Option<&'a str>,
    first_line: u64,
    last_line: u64,
    /// Strings, because many JSON readers round numbers.
    printed: String,
    read: Option<String>,
    agrees: bool,
}

/// Totals are written as they come, since there may be millions.
pub struct Audit {
    pub out: Spool,
    inputs: Vec<InputEntry>,
    has_totals: bool,
}

impl Audit {
    pub fn new(mapping: &Mapping) -> Self {
        let mut audit = Self { out: Spool::default(), inputs: Vec::new(), has_totals: false };
        audit.member("{", "fanfold", &env!("CARGO_PKG_VERSION"));
        audit.member(",", "mapping", &mapping.with_final_names());
        audit.out.tail.extend_from_slice(b",\n  \"totals\": [");
        audit
    }

    pub fn add_input(&mut self, input: InputEntry) {
        self.inputs.push(input);
    }

    pub fn add_totals(&mut self, batch: &Batch, mapping: &Mapping, file: &str) {
        let record_types = mapping.record_types();
        for &Total { number, record_type, place, printed, read, agrees, lines, .. } in &batch.totals {
            let record = record_types[usize::from(record_type)].record;
            let field = &record.fields[usize::from(place)];
            let entry = TotalEntry {
                file,
                line: number,
                record: &record.name,
                field: &field.name,
                check: field.check.as_deref(),
                first_line: lines.0,
                last_line: lines.1,
                printed: printed.to_string(),
                read: read.map(|read| read.to_string()),
                agrees,
            };
            if self.has_totals {
                self.out.tail.push(b',');
            }
            self.has_totals = true;
            self.out.tail.extend_from_slice(b"\n    ");
            serde_json::to_writer(&mut self.out.tail, &entry).expect("a Vec takes any bytes");
        }
    }

    /// `outcomes` are those of a batch.
    pub fn finish(&mut self, summary: &Summary, outcomes: &[Outcome]) {
        self.out.tail.extend_from_slice(b"\n  ]");
        let inputs = std::mem::take(&mut self.inputs);
        self.member(",", "inputs", &inputs);
        if !outcomes.is_empty() {
            self.member(",", "files", &outcomes);
        }
        self.member(",", "summary", summary);
        self.out.tail.extend_from_slice(b"\n}\n");
    }

    fn member(&mut self, before: &str, key: &str, value: &impl Serialize) {
        let value = serde_json::to_string_pretty(value).expect("all keys are strings").replace('\n', "\n  ");
        self.out.tail.extend_from_slice(format!("{before}\n  \"{key}\": {value}").as_bytes());
    }
}
