//! Translates a task in the Connect ETL task language (DTL) to a mapping for each of its targets.
//!
//! Whatever cannot be translated so that the result is right is refused, with its line. This crate
//! opens no file: the host runs the mappings, and holds each source to its [`Framing`].

mod dates;
mod encoding;
mod framing;
pub mod limits;
mod syntax;
mod translate;

use fanfold_mapping::{Advice, Mapping};
use fanfold_protocol::{Error, ErrorKind};

pub use framing::{Framing, FramingCheck};
use limits::TASK_BYTES;

/// The name under which a join's mapping asks for the files of its right side.
pub const RIGHT_SIDE: &str = "right";

#[derive(Debug)]
pub struct Plan {
    /// Every target's mapping reads all of them, in this order.
    pub sources: Vec<Source>,
    pub targets: Vec<Target>,
    /// Choices that the task left open, and that the vendor's product may make otherwise.
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct Source {
    /// The task's line that names it.
    pub line: u64,
    /// `-` for standard input.
    pub path: String,
    pub is_pattern: bool,
    pub is_right_side: bool,
    pub framing: Framing,
}

#[derive(Debug)]
pub struct Target {
    /// The task's line that names it.
    pub line: u64,
    /// `-` for standard output.
    pub path: String,
    pub older_file: OlderFile,
    pub framing: Framing,
    pub mapping: Mapping,
}

/// What becomes of a file that has the target's name already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OlderFile {
    #[default]
    Refuse,
    Overwrite,
    Append,
}

/// `variable` gives the value of a `$NAME` in a path. Every error has the line of the task that is at fault.
pub fn translate(task: &str, variable: &dyn Fn(&str) -> Option<String>) -> Result<Plan, Error> {
    if task.len() > TASK_BYTES {
        return Err(refusal(1, format!("a task may hold at most {TASK_BYTES} bytes. Is this a data file?")));
    }
    translate::plan(&syntax::parse(task, variable)?)
}

/// An error of a running mapping, less the step that it names, and with its advice in terms that a task can follow.
pub fn in_task_terms(error: Error) -> Error {
    let reword = |advice| {
        Some(match advice {
            Advice::LengthenOrCut => "Lengthen it; a value is never cut or rounded to fit.",
            Advice::SortInstead => "Use /TASKTYPE SORT instead.",
            Advice::SetEncoding => "Name the ENCODING that the file was saved in.",
            Advice::MoveBoundary => "Check the layout, whose lengths are bytes.",
            Advice::GuardDivisor => "Test the divisor with IfThenElse.",
            Advice::UseLineEndsOrStorage => "If the file has line ends, write STLF or STREAM CRLF.",
            Advice::CoverText | Advice::CoverColumn => "Lengthen the field, or end the layout with a FILLER.",
            Advice::UseLineEnds => "Write STLF or STREAM CRLF.",
            Advice::CheckRecordLength => "The file is cut off, or its FIXED length is wrong.",
            Advice::EndLines => "If the file has no line ends, write FIXED and its length; or check the ENCODING.",
            _ => return None,
        })
    };
    let step = error.message.split_once(": ").filter(|(place, _)| place.starts_with("step "));
    let message = Advice::reworded(step.map_or(&error.message, |(_, what)| what), reword);
    // A task has no way to go on after a reject.
    let kind = if error.kind == ErrorKind::Reject { ErrorKind::Data } else { error.kind };
    Error { kind, message, ..error }
}

fn refusal(line: u64, message: impl Into<String>) -> Error {
    Error { line: Some(line), ..Error::mapping(message) }
}
