//! Rows for a program, in which no number can be rounded: lines of JSON, the first of which lists each
//! column's name and type. Each later one is an array of rows, and a row an array of strings and nulls.

use fanfold_core::{Batch, Scratch, Table};
use fanfold_protocol::Diagnostic;

use crate::spool::Spool;
use crate::writer::Writer;

pub struct Rows {
    table: Table,
    needs_columns: bool,
}

impl Rows {
    pub fn new(table: Table) -> Self {
        Self { table, needs_columns: true }
    }

    fn write_columns_once(&mut self, out: &mut Vec<u8>) {
        if std::mem::take(&mut self.needs_columns) {
            let columns: Vec<[&str; 2]> =
                self.table.columns.iter().map(|column| [&column.name, column.column_type.name()]).collect();
            serde_json::to_writer(&mut *out, &columns).expect("a Vec takes any bytes");
            out.push(b'\n');
        }
    }
}

impl Writer for Rows {
    fn write(&mut self, batch: &Batch, out: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        self.write_columns_once(&mut out.tail);
        let mut rows = self.table.rows(batch);
        let row = |row| rows.values(row).map(|value| (!value.is_empty()).then(|| value.as_str())).collect();
        let all: Vec<Vec<Option<&str>>> = batch.good_rows().filter(|row| self.table.takes(row)).map(row).collect();
        serde_json::to_writer(&mut out.tail, &all).expect("a Vec takes any bytes");
        out.tail.push(b'\n');
        Ok(())
    }

    fn finish(&mut self, out: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        self.write_columns_once(&mut out.tail);
        Ok(())
    }
}
