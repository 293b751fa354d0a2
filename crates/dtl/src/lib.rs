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

use fanfold_mapping::Mapping;
use fanfold_protocol::{Code, Diagnostic, DiagnosticKind, Repair};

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

/// What a task takes from outside itself.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The value of a `$NAME`.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// The text of the file that a `/DATADICTIONARY` names.
    pub dictionary: &'a dyn Fn(&str) -> Result<String, Diagnostic>,
}

/// Every error has the line of the task that is at fault.
pub fn translate(task: &str, surroundings: Surroundings) -> Result<Plan, Diagnostic> {
    if task.len() > TASK_BYTES {
        return Err(refusal(1, format!("a task may hold at most {TASK_BYTES} bytes. Is this a data file?")));
    }
    translate::plan(&syntax::parse(task, surroundings)?)
}

/// What went wrong in a running mapping, less the step that it names, and with its repairs in terms that a task can follow.
pub fn in_task_terms(mut error: Diagnostic) -> Diagnostic {
    // A source's one record type takes every other line.
    if error.code == Code::NoRecordType {
        error.message = "the layout ends inside a number.".into();
        error.repairs = vec![Repair::CoverText];
    }
    error.message = error.advice(|repair, _| in_task_words(repair).map(String::from));
    (error.repairs, error.place.step) = (Vec::new(), None);
    // A task has no way to go on after a reject.
    if error.kind == DiagnosticKind::Reject { error.with_kind(DiagnosticKind::Data) } else { error }
}

fn in_task_words(repair: Repair) -> Option<&'static str> {
    Some(match repair {
        Repair::LengthenOrCut => "Lengthen it; a value is never cut or rounded to fit.",
        Repair::SortInstead => "Use /TASKTYPE SORT instead.",
        Repair::SetEncoding => "Name the ENCODING that the file was saved in.",
        Repair::MoveBoundary => "Check the layout, whose lengths are bytes.",
        Repair::GuardDivisor => "Test the divisor with IfThenElse.",
        Repair::UseLineEndsOrStorage => "If the file has line ends, write STLF or STREAM CRLF.",
        Repair::CoverText | Repair::CoverColumn => "Lengthen the field, or end the layout with a FILLER.",
        Repair::UseLineEnds => "Write STLF or STREAM CRLF.",
        Repair::CheckRecordLength => "The file is cut off, or its FIXED length is wrong.",
        Repair::EndLines => "If the file has no line ends, write FIXED and its length; or check the ENCODING.",
        _ => return None,
    })
}

fn refusal(line: u64, message: impl Into<String>) -> Diagnostic {
    Diagnostic::mapping(message).on_line(line)
}
