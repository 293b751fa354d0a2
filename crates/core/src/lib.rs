//! Bytes to rows, with no I/O.
//!
//! A [`LineReader`] turns bytes into [`Line`]s as `input` says. A [`RecordReader`] runs a compiled
//! mapping, a [`Program`], over those lines and fills [`Batch`]es. Both are fed chunks of any size,
//! give the same result for any chunking, and can resume from a checkpoint.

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
pub use records::{GuessedPiece, Patience, RecordCheckpoint, RecordReader, Usual, Yield};
pub use scratch::{Kept, Scratch, ScratchFile};
pub use split::Splitter;
pub use tables::{Table, TableRows};
