//! Bytes to rows, with no I/O.
//!
//! A [`LineReader`] turns bytes into [`Line`]s as `input` says. A [`RecordReader`] runs a compiled
//! mapping, a [`Program`], over those lines and fills [`Batch`]es. Both are fed chunks of any size,
//! give the same result for any chunking, and can resume from a checkpoint.
//!
//! The preview, the download and the command line all run this reader, which is why it owns no file, clock or thread.
//! Each call does bounded work, and says when it needs bytes. Most stages have a quick path for the usual line, and a
//! general one for any line. A quick path may decline, but must never give another result. Keep allocation out of it:
//! buffers are filled again for each line, and a value is a span of its batch's text.
//!
//! To read the code, go the way the data does: `lines`, `program`, `records`, `batch`, `tables`. A line's *index*
//! counts the lines that the reader has given, from 0, and its *number* is the one that an editor shows. *Positions*
//! count what the mapping says, from 0 here and from 1 there, and *offsets* count bytes.
//!
//! ```
//! use std::sync::Arc;
//!
//! use fanfold_core::{WaitFor, Program, RecordReader, Scratch, Yield};
//! use fanfold_mapping::Mapping;
//!
//! let mapping = Mapping::from_json(
//!     r#"{"version": 1, "records": [{"name": "row", "fields": [
//!         {"name": "name", "start": 1, "length": 6},
//!         {"name": "pay", "start": 7, "length": 6, "type": "decimal", "implied_decimals": 2}]}]}"#,
//! )?;
//! let mut reader = RecordReader::new(Arc::new(Program::new(&mapping)?), "pay.txt", WaitFor::Everything);
//! let mut chunks = ["Ada   012", "550\nGrace 009900\n"].into_iter();
//!
//! let (mut scratch, mut pay) = (Scratch::new(None), Vec::new());
//! loop {
//!     match reader.next(&mut scratch)? {
//!         Yield::NeedBytes => match chunks.next() {
//!             Some(chunk) => reader.lines().feed(chunk.as_bytes()),
//!             None => reader.lines().finish(),
//!         },
//!         Yield::Batch(batch) => pay.extend(batch.good_rows().map(|row| batch.value(row, 1).as_str().to_owned())),
//!         Yield::Working => {}
//!         Yield::End => break,
//!     }
//! }
//! assert_eq!(pay, ["125.50", "99.00"]);
//! # Ok::<(), fanfold_mapping::Diagnostic>(())
//! ```

mod batch;
mod borders;
mod checks;
mod chunk;
mod chunk_output;
mod column_headings;
mod cut;
mod cuttable;
mod drift;
mod encoding;
mod expected;
mod fault;
mod gaps;
mod header;
mod label;
mod layout;
mod line;
mod lines;
mod locate;
mod mask;
mod matcher;
mod misfit;
mod occurs;
mod prefilter;
mod program;
mod reasons;
mod record_type;
mod records;
mod rejects;
mod renumbering;
mod repetition;
mod scratch;
mod split;
mod tables;
mod total_words;

pub use batch::{Amendment, Batch, Fate, LineEntry, Row, Total};
pub use borders::blank_borders;
pub use chunk::{Chunk, Origin, pack_value, packed_values};
pub use chunk_output::mapping_of_columns;
pub use cut::FieldTest;
pub use encoding::Encoding;
pub use fault::{Cause, Fault};
pub use gaps::gaps_between;
pub use header::{TITLE_LINES, column_names, find_cells};
pub use layout::Patch;
pub use line::{Glyph, Line, Standing};
pub use lines::{LineCheckpoint, LineReader, Next, refusal_of_no_text};
pub use matcher::{Bounds, LineTest};
pub use program::Program;
pub use reasons::blanks_as_number;
pub use records::{GuessedPiece, RecordCheckpoint, RecordReader, Usual, WaitFor, Yield};
pub use scratch::{Kept, Scratch, ScratchFile};
pub use split::Splitter;
pub use tables::{Table, TableRows};
