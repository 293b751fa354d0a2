//! A mapping's `steps`: filters, formulas, sorts, summaries and joins, in bounded memory.
//!
//! `plan` turns each step into an operator, and checks every name and type before any data is read. A [`Pipeline`] then
//! moves chunks of rows through the operators. It has no I/O and no threads: each call of [`Pipeline::advance`] does a
//! bounded piece of work and says what it needs, so that a browser can stop a job at any time.
//!
//! A step that must see every row keeps to its share of memory, its `room`, and spills the rest through the one
//! `Sorter`. No result may depend on the room, or on where chunks end. That is what an edit most easily breaks, since
//! small tests never spill: the path that spills must give the same rows, in the same order, as the one that does not.
//!
//! ```
//! use std::sync::Arc;
//!
//! use fanfold_core::{WaitFor, RecordReader, Scratch, Yield};
//! use fanfold_mapping::Mapping;
//! use fanfold_steps::{Flow, Pipeline};
//!
//! let mapping = Mapping::from_json(
//!     r#"{
//!         "version": 1,
//!         "records": [{"name": "row", "fields": [{"name": "n", "start": 1, "length": 2, "type": "integer"}]}],
//!         "steps": [{"filter": "n > 1"}, {"sort": ["n desc"]}]
//!     }"#,
//! )?;
//! let mut pipeline = Pipeline::new(&mapping, vec!["data.txt".into()], 1 << 20)?;
//! let mut reader = RecordReader::new(Arc::clone(&pipeline.feeds()[0].program), "data.txt", WaitFor::Everything);
//! reader.lines().feed(b" 2\n 1\n10\n");
//! reader.lines().finish();
//!
//! let (mut scratch, mut values) = (Scratch::new(None), Vec::new());
//! loop {
//!     match pipeline.advance(&mut scratch)? {
//!         Flow::Hungry => match reader.next(&mut scratch)? {
//!             Yield::Batch(mut batch) => pipeline.push(&mut batch, 0),
//!             Yield::End => pipeline.end_feed(),
//!             Yield::Working | Yield::NeedBytes => {}
//!         },
//!         Flow::Chunk(_, chunk) => values.extend((0..chunk.len()).map(|row| chunk.value(row, 0).to_vec())),
//!         Flow::Columns | Flow::Working => {}
//!         Flow::Drained => break,
//!     }
//! }
//! assert_eq!(values, ["10".as_bytes(), "2".as_bytes()]);
//! # Ok::<(), fanfold_protocol::Diagnostic>(())
//! ```

mod aggregate;
mod carry;
mod compare;
mod distinct;
mod join;
mod key;
mod key_table;
mod operator;
mod pipeline;
mod pivot;
mod plan;
mod row_by_row;
mod row_cursor;
mod sort;
mod sorter;
mod split_rows;
mod unpivot;
mod value_list;
mod window;

pub use pipeline::{Flow, Pipeline};
pub use plan::Feed;
