//! Translates a task in the Connect ETL task language (DTL) to a mapping for each of its targets.
//!
//! A task is never run as such. `syntax` parses it to a tree, and `translate` makes ordinary mappings of that, so a
//! task gets the same reader, steps and writers as any other job. This crate opens no file: the host runs the mappings,
//! and holds each source to its [`Framing`].
//!
//! Whatever cannot be translated so that the result is right is refused, with its line. So accept a new keyword only
//! together with what it means: one that is parsed and then ignored gives a wrong file with no warning. Where a task
//! leaves a choice open, the [`Plan`] has a note on it.
//!
//! ```
//! use fanfold_dtl::{Surroundings, translate};
//!
//! let task = "/DTL
//!     /TASKTYPE SORT
//!     /INFILE $MONTH.txt LAYOUT sale
//!     /RECORDLAYOUT sale {shop CHARACTER 4, amount EN 6}
//!     /KEYS amount DESCENDING
//!     /OUTFILE sorted.txt
//!     /END";
//! let surroundings = Surroundings { variable: &|_| Some("may".into()), dictionary: &|_| Err("there is none".into()) };
//!
//! let plan = translate(task, surroundings)?;
//! assert_eq!(plan.sources[0].path, "may.txt");
//! assert!(plan.targets[0].mapping.steps.iter().any(|step| step.name() == "sort"));
//!
//! let refused = translate(&task.replace("/KEYS amount", "/KEYS price"), surroundings).unwrap_err();
//! assert_eq!(refused.place.line, Some(5));
//! # Ok::<(), fanfold_protocol::Diagnostic>(())
//! ```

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
