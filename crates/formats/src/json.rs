//! One table as a JSON array or as JSON Lines. Numbers keep their exact digits.

use fanfold_core::{Batch, Scratch, Table};
use fanfold_mapping::{FieldType, Format, Output};
use fanfold_protocol::Diagnostic;
use fanfold_values::Padded;

use crate::spool::Spool;
use crate::writer::Writer;

/// Writes the members of one table's objects.
pub struct Members(Vec<(Vec<u8>, FieldType)>);

impl Members {
    pub fn new(table: &Table) -> Self {
        let member = |(place, column): (usize, &fanfold_values::Column)| {
            let opening = if place == 0 { "{" } else { "," };
            ([opening.as_bytes(), &key(&column.name)].concat(), column.column_type)
        };
        Self(table.columns.iter().enumerate().map(member).collect())
    }

    /// Writes an object, all but its closing brace.
    #[inline]
    pub fn open<'a>(&self, values: impl Iterator<Item = Padded<'a>>, out: &mut Vec<u8>) {
        for (value, (key, column_type)) in values.zip(&self.0) {
            out.extend_from_slice(key);
            if value.is_empty() {
                out.extend_from_slice(b"null");
            } else if column_type.is_number() || *column_type == FieldType::Boolean {
                value.append_to(out);
            } else if value.holds_control_or([b'"', b'\\']) {
                serde_json::to_writer(&mut *out, value.as_str()).expect("a Vec takes any bytes");
            } else {
                out.push(b'"');
                value.append_to(out);
                out.push(b'"');
            }
        }
    }
}

/// `"name":`
pub fn key(name: &str) -> Vec<u8> {
    format!("{}:", serde_json::Value::from(name)).into_bytes()
}

pub struct Flat {
    table: Table,
    members: Members,
    is_array: bool,
    has_rows: bool,
}

impl Flat {
    pub fn new(table: Table, output: &Output) -> Self {
        Self { members: Members::new(&table), table, is_array: output.format == Format::Json, has_rows: false }
    }
}

impl Writer for Flat {
    fn write(&mut self, batch: &Batch, out: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        if batch.lines.is_empty() {
            return Ok(());
        }
        let out = &mut out.tail;
        let mut rows = self.table.rows(batch);
        for row in batch.good_rows().filter(|row| self.table.takes(row)) {
            if self.is_array {
                out.extend_from_slice(if self.has_rows { b",\n" } else { b"[\n" });
            }
            self.has_rows = true;
            self.members.open(rows.values(row), out);
            out.extend_from_slice(if self.is_array { b"}" } else { b"}\n" });
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        if self.is_array {
            out.tail.extend_from_slice(if self.has_rows { b"\n]\n" } else { b"[]\n" });
        }
        Ok(())
    }
}
