//! Makes mappings from the evidence in a file: the first guess, the types that a field's values
//! allow, fixes for problems, and matches for lines that a person points at.
//!
//! All suggesting happens here. The reader never guesses and never falls back.

mod columns_wanted;
mod fit;
mod fixes;
mod guess;
mod kinds;
mod pointing;
mod readings;
mod sample;
mod trial;

pub use columns_wanted::match_columns;
pub use fit::{fit, fits, would_lose_rows};
pub use fixes::{Case, fixes, framing_fixes};
pub use guess::{Guess, encoding, framing, heading};
pub use kinds::conditions::one_of;
pub use kinds::totals::check_offers;
pub use kinds::values::{evidence_for, lines_of};
pub use pointing::teach;
pub use readings::{Evidence, describe};
pub use sample::{Sample, Stretches};
pub use trial::Trial;

/// A mapping from the file alone.
pub fn guess(sample: &Sample) -> Guess {
    guess::delimited::guess(sample).unwrap_or_else(|| guess::guess(sample))
}

/// As [`guess`], for a person who has said what parts the fields, and perhaps whether they have a header.
pub fn guess_parted_by(sample: &Sample, delimiter: Option<char>, has_header: Option<bool>) -> Guess {
    delimiter
        .map_or_else(|| guess::guess(sample), |delimiter| guess::delimited::guess_with(sample, delimiter, has_header))
}
