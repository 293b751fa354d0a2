//! What has been worked out from a sample. Each hint starts from the search before it and repeats most of its steps,
//! and a hint that was tried is often given next.

use std::sync::Arc;

use fanfold_mapping::{Diagnostic, Input, Mapping};
use fanfold_protocol::Hint;

use crate::cache::Cache;
use crate::guess::Guess;
use crate::search::printout::RowOddsCache;
use crate::search::view::View;
use crate::trial::Trial;

/// Enough for each meaning of two lines, and the guess in use.
const GUESSES: usize = 16;
/// Enough for the steps of two guesses.
const TRIALS: usize = 32;

#[derive(Default)]
pub struct Caches {
    pub view: Cache<Input, Arc<View>, 1>,
    pub row_odds: RowOddsCache,
    pub searches: Cache<(Input, Vec<Hint>), Guess, GUESSES>,
    pub completions: Cache<(Guess, Vec<Hint>), Guess, GUESSES>,
    /// By the mapping and the number of lines.
    pub trials: Cache<(Mapping, u64), Result<Trial, Diagnostic>, TRIALS>,
}
