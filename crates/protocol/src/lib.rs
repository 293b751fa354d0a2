//! What crosses between the engine and its hosts: diagnostics, the summary, the preview's requests and replies, and a
//! worker's steps and events.
//!
//! The page and the engine are separate WebAssembly modules, and this crate lets them share types without the page
//! linking the engine. So it holds plain data, and the wording that every host must have alike. The scripts match on
//! serialized names, and the types that derive `JsonSchema` are the JavaScript API. Renaming a field or a variant can
//! break those, though all the Rust still compiles.
//!
//! ```
//! use fanfold_protocol::Summary;
//!
//! // Two readers have each read a piece of one file.
//! let mut whole = Summary { lines: 1000, read: 990, blank: 10, ..Summary::default() };
//! whole.add(&Summary { lines: 245, read: 244, rejected: 1, ..Summary::default() });
//!
//! assert_eq!(whole.account(), "1,245 lines = 1,234 read + 10 blank + 1 rejected");
//! ```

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
pub use job::{Destination, Excerpt, Options, Outcome};
pub use preview::*;
pub use reject::{ListedReject, Reject};
pub use summary::{Changes, KindCount, Matches, NearMatch, ResultCount, SourceSummary, StepCount, Summary};
pub use wording::{plural, thousands};
pub use worker::{Event, Finished, Guess, Step, Stream};
