//! Translates a task in the Connect ETL task language (DTL) to a mapping for each of its targets.
//!
//! Whatever cannot be translated so that the result is right is refused, with its line. This crate
//! opens no file: the host runs the mappings, and holds each source to its [`Framing`].

mod dates;
mod diagnostics;
mod encoding;
mod framing;
pub mod limits;
mod plan;
mod surroundings;
mod syntax;
mod translate;

use fanfold_protocol::Diagnostic;

pub use diagnostics::in_task_terms;
pub use framing::{Framing, FramingCheck};
pub use plan::{OlderFile, Plan, RIGHT_SIDE, Source, Target};
pub use surroundings::Surroundings;

use diagnostics::refusal;
use limits::TASK_BYTES;

/// Every error has the line of the task that is at fault.
pub fn translate(task: &str, surroundings: Surroundings) -> Result<Plan, Diagnostic> {
    if task.len() > TASK_BYTES {
        return Err(refusal(1, format!("a task may hold at most {TASK_BYTES} bytes. Is this a data file?")));
    }
    translate::plan(&syntax::parse(task, surroundings)?)
}
