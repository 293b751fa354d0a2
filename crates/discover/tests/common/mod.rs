//! Reading a file with a mapping, as a job would.
#![allow(dead_code, reason = "each test file uses a part")]

use std::sync::Arc;

use fanfold_core::{Program, RecordReader, Scratch, Table, WaitFor, Yield};
use fanfold_discover::{Guess, Sample, guess};
use fanfold_mapping::Mapping;

pub const REGISTER: &str = include_str!("../../../../web/samples/register.txt");

/// One of the made-up reports in `tests/accounts`.
pub fn account_file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/accounts/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub agreeing_totals: usize,
    pub first_reject: Option<String>,
}

impl Reading {
    /// The rows, with `|` between cells. Any reject fails the test.
    #[track_caller]
    pub fn joined(&self) -> Vec<String> {
        assert_eq!(self.first_reject, None);
        self.rows.iter().map(|row| row.join("|")).collect()
    }
}

pub fn guessed(bytes: impl AsRef<[u8]>) -> Guess {
    guess(&Sample::of(bytes.as_ref()))
}

/// The doubts and the questions.
pub fn said(guess: &Guess) -> String {
    let doubts = guess.doubts.iter().map(|doubt| doubt.to_string());
    doubts.chain(guess.questions.iter().map(|question| question.message.clone())).collect::<Vec<_>>().join("\n")
}

/// The table that one CSV would hold.
pub fn main_table(mapping: &Mapping, bytes: impl AsRef<[u8]>) -> Reading {
    let tables = mapping.tables();
    let only = Some(tables[0]).filter(|_| tables.len() == 1);
    let table =
        mapping.output.table.as_deref().or(only).unwrap_or_else(|| panic!("no one table in {}", mapping.to_json()));
    read(mapping, table, bytes.as_ref())
}

pub fn converted(bytes: impl AsRef<[u8]>) -> Reading {
    main_table(&guessed(&bytes).mapping, &bytes)
}

pub fn read(mapping: &Mapping, table: &str, bytes: &[u8]) -> Reading {
    let mut reader = RecordReader::new(Arc::new(Program::new(mapping).unwrap()), "", WaitFor::Everything);
    reader.lines().feed(bytes);
    reader.lines().finish();
    let table = Table::flat(mapping, table).unwrap();
    let names = table.columns.iter().map(|column| column.name.clone()).collect();
    let (mut rows, mut agreeing_totals, mut failure) = (Vec::new(), 0, None);
    loop {
        match reader.next(&mut Scratch::new(None)) {
            Ok(Yield::Batch(batch)) => {
                agreeing_totals += batch.totals.iter().filter(|total| total.agrees).count();
                let mut view = table.rows(&batch);
                for row in batch.good_rows().filter(|row| table.takes(row)) {
                    rows.push(view.values(row).map(|value| value.as_str().to_owned()).collect());
                }
            }
            Ok(Yield::Working) => {}
            Ok(Yield::NeedBytes | Yield::End) => break,
            Err(error) => {
                failure = Some(error.to_string());
                break;
            }
        }
    }
    let reject = reader.first_reject().map(|reject| format!("line {}: {}", reject.line(), reject.why.message));
    Reading { names, rows, agreeing_totals, first_reject: reject.or(failure) }
}
