//! Bytes to lines: everything in `input` up to `header`.

mod checkpoint;
mod cuts;
mod delimited;
mod framed;
mod length_field;
mod lengths;
mod no_text;
mod overprint;
mod pcl;
mod reader;
mod run;
mod scanner;
mod side_by_side;

pub use checkpoint::LineCheckpoint;
pub use no_text::refusal_of_no_text;
pub use reader::{LineReader, Next};
pub(crate) use run::{Run, RunLine};
