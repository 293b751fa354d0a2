//! Lines to rows: matching, nesting, totals, and the waiting that they need.
//!
//! The [`Window`](window::Window) keeps the next lines in view. For the first of them the classifier picks a record
//! type, and the [`Assembler`](assemble::Assembler) gathers its record's lines, cuts them, and does what the record
//! type's role asks. It has a file for each of those jobs. All that it remembers is in [`State`](state::State), so a
//! copy of that is a checkpoint. Where a later line changes earlier rows, their batch waits in the
//! [`WaitingBatches`](waiting::WaitingBatches) and is amended.

mod above;
mod assemble;
mod binding;
mod cells;
mod classify;
mod fill;
mod footings;
mod gather;
mod groups;
mod heading_check;
mod headings;
mod likeness;
mod occurrences;
mod odd_rows;
mod parts;
mod pieces;
mod reader;
mod rejecting;
mod run;
mod seam;
mod state;
mod strays;
mod tally;
mod totals;
mod usual;
mod values;
mod view;
mod waiting;
mod window;
mod years;

pub use reader::{RecordCheckpoint, RecordReader, Yield};
pub use seam::GuessedPiece;
pub use usual::Usual;
pub use waiting::WaitFor;
