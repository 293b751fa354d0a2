//! Lines to rows: matching, nesting, totals, and the waiting that they need.

mod assemble;
mod cells;
mod classify;
mod columns;
mod fill;
mod hold;
mod occurrences;
mod reader;
mod run;
mod state;
mod tally;
mod totals;
mod values;
mod window;

pub use hold::Patience;
pub use reader::{RecordCheckpoint, RecordReader, Yield};
