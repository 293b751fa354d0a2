//! The writers. Each turns batches into the bytes of one format, in bounded memory and with no I/O.
//!
//! A [`Writer`] appends to a [`Spool`], which the job drains. Values arrive as canonical text, so most are only copied.
//! A format that must know the whole table first, as Excel and Parquet must, holds its rows in scratch and writes them
//! from [`Writer::write_held`], a piece at a time.
//!
//! The bytes of a file depend on its rows alone: never on where batches end, or on how many threads helped. So pages
//! and blocks end by what they hold, and never at the end of a `write`. The loops over values are tuned: measure before
//! adding an allocation or a branch there.
//!
//! ```
//! use std::sync::Arc;
//!
//! use fanfold_core::{WaitFor, Program, RecordReader, Scratch, Yield};
//! use fanfold_formats::{Spool, writer};
//! use fanfold_mapping::Mapping;
//!
//! let mapping = Mapping::from_json(
//!     r#"{"version": 1, "records": [{"name": "row", "fields": [
//!         {"name": "who", "start": 1, "length": 8},
//!         {"name": "pay", "start": 9, "length": 6, "type": "decimal"}
//!     ]}]}"#,
//! )?;
//! let program = Arc::new(Program::new(&mapping)?);
//! let mut csv = writer(&mapping, &program, Some("row"))?;
//! let mut reader = RecordReader::new(program, "data.txt", WaitFor::Everything);
//! reader.lines().feed(b"Lee, Ann 10.50\n");
//! reader.lines().finish();
//!
//! let (mut out, mut scratch) = (Spool::default(), Scratch::new(None));
//! loop {
//!     match reader.next(&mut scratch)? {
//!         Yield::Batch(batch) => csv.write(&batch, &mut out, &mut scratch)?,
//!         Yield::Working | Yield::NeedBytes => {}
//!         Yield::End => break,
//!     }
//! }
//! csv.finish(&mut out, &mut scratch)?;
//! assert_eq!(out.tail, b"who,pay\n\"Lee, Ann\",10.50\n");
//! # Ok::<(), fanfold_protocol::Diagnostic>(())
//! ```

mod archive;
mod calendar;
mod controls;
mod deflate;
mod delimited;
mod fixed;
mod held;
mod helpers;
mod json;
mod left_out;
mod markup;
mod nested;
mod parquet;
mod rejects;
mod rows;
mod spool;
mod text;
mod transcoder;
mod writer;
mod xlsx;
mod xml;
mod zipper;

use fanfold_core::{Program, Table};
use fanfold_mapping::{Format, Mapping};
use fanfold_protocol::{Code, Diagnostic, Repair};

pub use archive::Archive;
pub use calendar::days;
pub use helpers::{Helpers, Task};
pub use left_out::LeftOutList;
pub use rejects::RejectList;
pub use rows::Rows;
pub use spool::Spool;
pub use writer::Writer;
pub use xlsx::cover::Cover;
pub use xlsx::{Cell, Listing, Look};

/// A writer of one table, flat; or with no table, of all that the format can hold.
pub fn writer(mapping: &Mapping, program: &Program, table: Option<&str>) -> Result<Box<dyn Writer>, Diagnostic> {
    let output = &mapping.output;
    Ok(match (output.format, table) {
        (Format::Text, _) => Box::new(text::Text::new(output)?),
        (Format::Csv | Format::Tsv, Some(table)) => {
            Box::new(delimited::Delimited::new(Table::flat(mapping, table)?, output)?)
        }
        (Format::Json | Format::Jsonl, Some(table)) => Box::new(json::Flat::new(Table::flat(mapping, table)?, output)),
        (Format::Json | Format::Jsonl, None) => Box::new(nested::Nested::new(mapping)?),
        (Format::Xml, table) => Box::new(xml::Xml::new(mapping, table)?),
        (Format::Xlsx, table) => {
            let names = table.map_or_else(|| mapping.tables(), |table| vec![table]);
            let tables = names.into_iter().map(|name| Table::with_meanings(mapping, name));
            Box::new(xlsx::Xlsx::new(tables.collect::<Result<_, _>>()?, &output.workbook)?)
        }
        (Format::Parquet, Some(table)) => Box::new(parquet::Parquet::new(Table::flat(mapping, table)?)),
        (Format::Fixed, _) => Box::new(fixed::Fixed::new(mapping, program)?),
        (flat, None) => {
            return Err(Diagnostic::mapping(format!(
                "the mapping has several tables ({}), and one .{} file holds one.",
                mapping.tables().join(", "),
                flat.extension()
            ))
            .with_code(Code::SeveralTables)
            .with_repair(Repair::ChooseTable));
        }
    })
}
