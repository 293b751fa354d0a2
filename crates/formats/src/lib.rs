//! The writers. Each turns batches into bytes, in bounded memory.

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
