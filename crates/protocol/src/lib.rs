//! What crosses between the engine and its hosts: errors, the summary, the preview's requests
//! and replies, and a worker's steps and events.

mod doubt;
mod error;
mod job;
mod preview;
mod summary;
mod worker;

pub use doubt::Doubt;
pub use error::{Error, ErrorKind, Reject};
pub use job::{Destination, Glimpse, Options, stem_of};
pub use preview::*;
pub use summary::{KindCount, Matches, SourceSummary, StepCount, Summary, plural, thousands};
pub use worker::{Event, Finished, Guess, Step, Stream};
