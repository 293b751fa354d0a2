//! What crosses between the engine and its hosts: diagnostics, the summary, the preview's requests
//! and replies, and a worker's steps and events.

mod correction;
mod file_names;
mod hint;
mod job;
mod preview;
mod reject;
mod summary;
mod wording;
mod worker;

pub use correction::*;
pub use fanfold_mapping::{Code, Diagnostic, DiagnosticKind, Repair};
pub use file_names::{name_of, stem_of};
pub use hint::{Answer, Hint, Meaning, Question};
pub use job::{Destination, Glimpse, Options, Outcome};
pub use preview::*;
pub use reject::{ListedReject, Reject};
pub use summary::{Changes, KindCount, Matches, NearMatch, ResultCount, SourceSummary, StepCount, Summary};
pub use wording::{plural, thousands};
pub use worker::{Event, Finished, Guess, Step, Stream};
