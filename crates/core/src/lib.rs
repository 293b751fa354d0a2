//! Bytes to rows, with no I/O.
//!
//! A [`LineReader`] turns bytes into [`Line`]s as `input` says. A [`RecordReader`] runs a compiled
//! mapping, a [`Program`], over those lines and fills [`Batch`]es. Both are fed chunks of any size,
//! give the same result for any chunking, and can resume from a checkpoint.

mod batch;
mod checks;
mod chunk;
mod cut;
mod cuttable;
mod encoding;
mod expr;
mod fault;
mod gaps;
mod header;
mod layout;
mod line;
mod lines;
mod matcher;
mod occurs;
mod program;
mod reasons;
mod records;
mod scan;
mod scratch;
mod sieve;
mod split;
mod tables;
mod value;

pub use batch::{Amendment, Batch, Fate, LineEntry, Row, Span, Total};
pub use chunk::{Chunk, Origin, mapping_of_columns, pack_value, packed_values};
pub use cut::FieldTest;
pub use encoding::Encoding;
pub use expr::{Accumulator, Aggregation, Expr, Inputs, Value, column_named, shortest_moment};
pub use fault::{Cause, Fault, Misfit, hex};
pub use gaps::gaps_between;
pub use header::{TITLE_LINES, column_names, find_cells};
pub use layout::Patch;
pub use line::{Glyph, Line, Standing};
pub use lines::{LineCheckpoint, LineReader, Next};
pub use matcher::LineTest;
pub use program::Program;
pub use records::{Patience, RecordCheckpoint, RecordReader, Yield};
pub use scan::Padded;
pub use scratch::{Kept, Scratch, ScratchFile};
pub use split::Splitter;
pub use tables::{Column, Table, TableRows};
pub use value::{Codec, Decimal, ValueFault};
