//! Bytes to lines: everything in `input` up to `header`.
//!
//! A line is read in one of three ways. `run` decodes many usual lines at once, `LineReader::next_plain` takes one of
//! printable ASCII, and the `scanner` takes any. A new key that shapes lines goes into the scanner, and must turn the
//! other two off in `LineReader::obey_mark`. All that one line leaves for the next belongs in [`LineCheckpoint`], or a
//! reader that resumes will differ.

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
